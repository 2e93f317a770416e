//! Markers in Spark and Arrow metadata, as format 1 wrote them. These files never change.

use schemagen::{Format, Schema};

use crate::text_of;

#[test]
fn markers_of_format_1_give_back_the_table() {
    let table: serde_json::Value = serde_json::from_str(include_str!("stored/table.json")).unwrap();
    for file in ["format_1.spark.json", "format_1.arrows"] {
        let path = format!("{}/library/stored/{file}", env!("CARGO_MANIFEST_DIR"));
        let written = text_of(&Schema::from_path(path, None).unwrap(), Format::BigQuery);
        assert_eq!(serde_json::from_str::<serde_json::Value>(&written).unwrap(), table, "{file}");
    }
}

#[test]
fn the_markers_in_avro_and_json_schema_come_back() {
    let avro = r#"{"type": "record", "name": "R", "fields": [
        {"name": "a", "type": {"type": "string", "sqlType": "STRING(9)", "collation": "UNICODE_CI"}},
        {"name": "b", "type": {"type": "int", "spark.sql.catalyst.type": "interval year to month"}}]}"#;
    let json_schema = r#"{"type": "object", "required": ["a", "b"], "properties": {
        "a": {"type": "string", "x-schemagen-type": "STRING(9) COLLATE UNICODE_CI"},
        "b": {"type": "string", "x-schemagen-type": "INTERVAL YEAR TO MONTH"}}}"#;
    for text in [avro, json_schema] {
        assert_eq!(
            crate::spelt(&Schema::parse(text, None).unwrap()),
            "a: STRING(9) COLLATE UNICODE_CI NOT NULL, b: INTERVAL YEAR TO MONTH NOT NULL"
        );
    }
}
