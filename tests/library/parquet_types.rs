//! The types that Parquet's annotations and Arrow's extensions name.

use arrow_schema::{DataType as Arrow, Field as ArrowField};
use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::Type;
use schemagen::Schema;

use crate::spelt;

fn read(columns: Vec<Type>) -> Schema {
    let root =
        Type::group_type_builder("m").with_fields(columns.into_iter().map(Into::into).collect());
    let writer =
        SerializedFileWriter::new(Vec::new(), root.build().unwrap().into(), Default::default());
    Schema::from_reader(&writer.unwrap().into_inner().unwrap()[..], None).unwrap()
}

fn parsed(columns: &str) -> Vec<Type> {
    let root = parse_message_type(&format!("message m {{ {columns} }}")).unwrap();
    root.get_fields().iter().map(|column| Type::clone(column)).collect()
}

fn group(name: &str, annotation: Option<LogicalType>, members: Vec<Type>) -> Type {
    let members = members.into_iter().map(Into::into).collect();
    let builder = Type::group_type_builder(name).with_repetition(Repetition::OPTIONAL);
    builder.with_logical_type(annotation).with_fields(members).build().unwrap()
}

#[test]
fn a_shredded_variant_is_one_value_and_the_columns_after_it_keep_their_types() {
    let members = "required binary metadata; optional binary value; optional group typed_value { optional int96 t; }";
    let variant = group("v", Some(LogicalType::variant(None)), parsed(members));
    let mut columns = vec![group("s", None, vec![variant])];
    columns.extend(parsed("repeated binary kinds (ENUM); optional binary raw; optional int96 at;"));
    assert_eq!(
        spelt(&read(columns)),
        "s: STRUCT<v: VARIANT>, kinds: ARRAY<STRING NOT NULL> NOT NULL, raw: BINARY, at: TIMESTAMP_LTZ(9)"
    );
}

#[test]
fn a_spatial_column_keeps_its_reference_system_or_says_that_it_does_not() {
    let column = |name, annotation| {
        Type::primitive_type_builder(name, Physical::BYTE_ARRAY)
            .with_logical_type(Some(annotation))
            .build()
            .unwrap()
    };
    let schema = read(vec![
        column("a", LogicalType::geography(None, None)),
        column("b", LogicalType::geometry(Some("srid:3857".into()))),
        column("c", LogicalType::geometry(Some("projjson:key".into()))),
    ]);
    assert_eq!(spelt(&schema), "a: GEOGRAPHY(4326), b: GEOMETRY(3857), c: GEOMETRY(ANY)");
    assert_eq!(Vec::from_iter(schema.losses.iter().map(|loss| loss.path.to_string())), ["c"]);
}

#[test]
fn an_extension_of_arrow_is_the_type_that_it_names() {
    let members = |names: &[&str], data_type: Arrow| {
        Arrow::Struct(
            names.iter().map(|name| ArrowField::new(*name, data_type.clone(), true)).collect(),
        )
    };
    for (extension, stored, expected) in [
        ("arrow.bool8", Arrow::Int8, "a: BOOLEAN"),
        ("google:sqlType:range", members(&["start", "end"], Arrow::Date32), "a: RANGE<DATE>"),
        (
            "arrow.parquet.variant",
            members(&["metadata", "value", "typed_value"], Arrow::Binary),
            "a: VARIANT",
        ),
    ] {
        let metadata = std::collections::HashMap::from([(
            "ARROW:extension:name".to_owned(),
            extension.to_owned(),
        )]);
        let field = ArrowField::new("a", stored, true).with_metadata(metadata);
        let schema = schemagen::from_arrow(&arrow_schema::Schema::new(vec![field])).unwrap();
        assert_eq!((spelt(&schema).as_str(), schema.fields[0].metadata.len()), (expected, 0));
    }
}
