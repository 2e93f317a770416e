//! Writes `StructType.json()`.

use super::{COLLATIONS, COMMENT, fit_for_json};
use crate::formats::json_out::Json;
use crate::{DataType, Field, Metadata, Result, Schema, Spatial, Written};

/// The schema as the JSON that `StructType.fromJson` takes.
pub fn write(schema: &Schema) -> Result<Written> {
    let fitted = fit_for_json(schema)?;
    Ok(Written { output: struct_type(&fitted.fields).to_text()?, losses: fitted.losses })
}

fn struct_type(fields: &[Field]) -> Json<'_> {
    Json::Object(vec![
        ("type", Json::Text("struct")),
        ("fields", Json::Array(fields.iter().map(field).collect())),
    ])
}

fn field(field: &Field) -> Json<'_> {
    let mut metadata = stored_metadata(field);
    let mut collations = Metadata::new();
    gather_collations(&field.data_type, &field.name, &mut collations);
    if !collations.is_empty() {
        metadata.insert(COLLATIONS.into(), collations.into());
    }
    Json::Object(vec![
        ("name", Json::Text(&field.name)),
        ("type", data_type(&field.data_type)),
        ("nullable", Json::of(field.nullable)),
        ("metadata", Json::of(metadata)),
    ])
}

/// A `StructField`'s metadata: the field's own, with its description as the comment.
pub fn stored_metadata(field: &Field) -> Metadata {
    let mut metadata = field.metadata.clone();
    metadata
        .extend(field.description.as_deref().map(|comment| (COMMENT.to_owned(), comment.into())));
    metadata
}

fn gather_collations(data_type: &DataType, place: &str, collations: &mut Metadata) {
    if let DataType::String(text) = data_type
        && let Some(collation) = text.collation.as_ref().filter(|collation| !collation.is_binary())
    {
        let provider = if collation.name().starts_with("UTF8_") { "spark" } else { "icu" };
        collations.insert(place.to_owned(), format!("{provider}.{collation}").into());
    }
    for (step, part) in data_type.parts() {
        gather_collations(part, &format!("{place}.{}", step.word()), collations);
    }
}

fn data_type(of: &DataType) -> Json<'_> {
    match of {
        DataType::Struct(fields) => struct_type(fields),
        DataType::List(element) => Json::Object(vec![
            ("type", Json::Text("array")),
            ("elementType", data_type(&element.data_type)),
            ("containsNull", Json::of(element.nullable)),
        ]),
        DataType::Map(key, value) => Json::Object(vec![
            ("type", Json::Text("map")),
            ("keyType", data_type(key)),
            ("valueType", data_type(&value.data_type)),
            ("valueContainsNull", Json::of(value.nullable)),
        ]),
        DataType::String(text)
            if text.collation.as_ref().is_some_and(|collation| !collation.is_binary()) =>
        {
            Json::Text("string")
        }
        DataType::Spatial(spatial) => Json::of(spatial_name(*spatial)),
        other => Json::of(type_name(other)),
    }
}

/// Spark's `typeName` for one of its own types, such as `long` or `decimal(12,2)`.
pub fn type_name(data_type: &DataType) -> String {
    match data_type {
        DataType::Int8 => "byte".into(),
        DataType::Int16 => "short".into(),
        DataType::Int32 => "integer".into(),
        DataType::Int64 => "long".into(),
        DataType::List(_) => "array".into(),
        DataType::Map(..) => "map".into(),
        DataType::Struct(_) => "struct".into(),
        DataType::String(text) if let Some(collation) = &text.collation => {
            let plain = DataType::String(crate::Text { length: text.length, collation: None });
            format!("{} collate {collation}", type_name(&plain))
        }
        other => other.to_string().to_ascii_lowercase(),
    }
}

fn spatial_name(spatial: Spatial) -> String {
    let system = match spatial.srid {
        None => "SRID:ANY".into(),
        Some(0) => "SRID:0".into(),
        Some(4326) => "OGC:CRS84".into(),
        Some(4269) => "OGC:CRS83".into(),
        Some(4267) => "OGC:CRS27".into(),
        Some(srid @ 37_000..200_000) => format!("ESRI:{srid}"),
        Some(srid) => format!("EPSG:{srid}"),
    };
    if spatial.spherical {
        format!("geography({system}, SPHERICAL)")
    } else {
        format!("geometry({system})")
    }
}
