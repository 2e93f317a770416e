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
