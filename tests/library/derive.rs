//! `#[derive(SparkSchema)]`. The engine tests load the gallery's rows in Spark.

use schemagen::scan::{Check, Input};
use schemagen::{Engine, SparkSchema};
use schemagen_tests::gallery;
use serde_json::json;

use crate::spelt;

#[test]
fn each_type_of_the_gallery_has_its_schema() {
    for exhibit in gallery::all() {
        assert_eq!(
            spelt(&exhibit.schema),
            format!("value: {}", exhibit.expected),
            "{}",
            exhibit.name
        );
    }
}

#[test]
fn the_gallerys_rows_meet_each_engines_rules() {
    for exhibit in gallery::all() {
        // BigQuery takes no number for a string, so there a 128-bit integer needs a stated type.
        // Nor is it known to take the offset with seconds that the crate `time` writes.
        let is_for_spark_only =
            exhibit.name.ends_with("128") || exhibit.name.ends_with("::OffsetDateTime");
        let engines = [Engine::Spark, Engine::BigQuery];
        for &engine in &engines[..if is_for_spark_only { 1 } else { 2 }] {
            let check = Check { engine: Some(engine), ..Check::default() };
            let report = check.run(&exhibit.schema, [Input::text(&exhibit.rows.join("\n"))]);
            assert_eq!(report.unwrap().findings, [], "{}, {engine:?}", exhibit.name);
        }
    }
}

#[test]
fn spark_attributes_need_no_serde_derive() {
    #[derive(SparkSchema)]
    #[allow(dead_code, reason = "only its schema is used")]
    struct Reading {
        /// Above the sea.
        ///
        /// Never negative.
        #[spark(rename = "alt", metadata(unit = "m", max = 9000, exact = false))]
        altitude: f32,
        #[spark(skip)]
        handle: std::fs::File,
    }
    let comment = "Above the sea.\n\nNever negative.";
    let metadata = json!({"comment": comment, "unit": "m", "max": 9000, "exact": false});
    let field = json!({"name": "alt", "type": "float", "nullable": false, "metadata": metadata});
    let written: serde_json::Value = Reading::spark_json().parse().unwrap();
    assert_eq!(written, json!({"type": "struct", "fields": [field]}));
}
