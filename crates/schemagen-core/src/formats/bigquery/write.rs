//! Writes the bare array of fields that `bq mk` and `bq load` take.

use crate::engines::bigquery::{ATTRIBUTES, CASE_INSENSITIVE};
use crate::grammar::bigquery_type::BigQueryType;
use crate::grammar::json_out::Json;
use crate::{DataType, Engine, Field, Result, Schema, WriteOptions, Written};

/// The schema as a JSON field list, with the type names that `bq show` prints.
pub(super) fn write(schema: &Schema, _: &WriteOptions) -> Result<Written> {
    let fitted = Engine::BigQuery.rules().fit(schema).into_result()?;
    Ok(Written { output: fields(&fitted.fields).to_text()?, losses: fitted.losses })
}

fn fields(fields: &[Field]) -> Json<'_> {
    Json::Array(fields.iter().map(field).collect())
}

fn field(field: &Field) -> Json<'_> {
    let scalar = BigQueryType::for_field(field);
    let mode = match (&field.data_type, field.nullable) {
        (DataType::List(_), _) => "REPEATED",
        (_, true) => "NULLABLE",
        (_, false) => "REQUIRED",
    };
    let type_name = scalar.map_or("RECORD", |scalar| scalar.name);
    let mut members = vec![
        ("name", Json::Text(&field.name)),
        ("type", Json::Text(type_name)),
        ("mode", Json::Text(mode)),
    ];
    members.extend(
        field.description.as_deref().map(|description| ("description", Json::Text(description))),
    );
    if let Some(scalar) = scalar {
        let size_key = match scalar.name {
            "STRING" | "BYTES" => "maxLength",
            "TIMESTAMP" => "timestampPrecision",
            _ => "precision",
        };
        members.extend(scalar.size.map(|size| (size_key, Json::of(size.to_string()))));
        members.extend(scalar.scale.map(|scale| ("scale", Json::of(scale.to_string()))));
        members.extend(
            scalar
                .bound
                .map(|bound| ("rangeElementType", Json::Object(vec![("type", Json::Text(bound))]))),
        );
    }
    if matches!(field.data_type.innermost(), DataType::String(text) if text.collation.is_some()) {
        members.push(("collation", Json::Text(CASE_INSENSITIVE)));
    }
    members.extend(
        ATTRIBUTES
            .into_iter()
            .filter_map(|key| Some((key, Json::Borrowed(field.metadata.get(key)?)))),
    );
    if let DataType::Struct(children) = field.data_type.innermost() {
        members.push(("fields", fields(children)));
    }
    Json::Object(members)
}
