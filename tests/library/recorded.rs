//! Answers recorded from Spark 4.3.

use base64::prelude::{BASE64_STANDARD, Engine};
use schemagen::scan::Infer;
use schemagen::{Format, Schema};
use serde_json::Value;

use crate::{inferred, text_of};

fn cases(lines: &str) -> impl Iterator<Item = Value> {
    lines.lines().map(|line| line.parse().unwrap())
}

fn spark_json(schema: &Schema) -> Value {
    text_of(schema, Format::Spark).parse().unwrap()
}

#[test]
fn like_spark_infers_what_spark_did() {
    for case in cases(include_str!("../cases/spark-infer.jsonl")) {
        let data = match case["input"].as_str() {
            Some(text) => text.into(),
            None => BASE64_STANDARD.decode(case["input_base64"].as_str().unwrap()).unwrap(),
        };
        let mut infer = Infer { like_spark: true, ..Infer::default() };
        let found = (case["options"].as_object().unwrap().iter())
            .try_for_each(|(name, value)| infer.scan.options.set(name, value.as_str().unwrap()))
            .and_then(|()| inferred(&infer, data));
        // An accident is an answer that depends on the order of the records.
        if case.get("accident").is_none() {
            let found = found.ok().map(|schema| spark_json(&schema));
            assert_eq!(found.as_ref(), case.get("schema"), "{}", case["name"]);
        }
    }
}

#[test]
fn ddl_and_tree_are_sparks_byte_for_byte() {
    for case in cases(include_str!("../cases/spark-types.jsonl")) {
        let (name, text) = (&case["name"], |key: &str| case[key].as_str().unwrap());
        let schema = Schema::parse(&case["schema"].to_string(), Some(Format::Spark)).unwrap();
        assert_eq!(text_of(&schema, Format::Tree).trim_end(), text("tree").trim_end(), "{name}");
        if let Some(from_ddl) = case.get("ddl_schema") {
            assert_eq!(text_of(&schema, Format::SparkDdl), format!("{}\n", text("ddl")), "{name}");
            let parsed = Schema::parse(text("ddl"), Some(Format::SparkDdl)).unwrap();
            assert_eq!(&spark_json(&parsed), from_ddl, "{name}");
        }
    }
}
