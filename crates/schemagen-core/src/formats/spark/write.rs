//! Writes `StructType.json()`.

use crate::engines::spark::{COLLATIONS, fit_for_json};
use crate::grammar::json_out::Json;
use crate::grammar::struct_type::{stored_metadata, type_name};
use crate::{DataType, Field, Metadata, Result, Schema, Spatial, WriteOptions, Written};

/// The schema as the JSON that `StructType.fromJson` takes.
pub(super) fn write(schema: &Schema, _: &WriteOptions) -> Result<Written> {
    let fitted = fit_for_json(schema);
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
