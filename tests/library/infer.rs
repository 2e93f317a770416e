//! The default rules of inference, and its flags.

use schemagen::scan::{Infer, Input};
use schemagen::{Format, LossKind, Schema};

use crate::{inferred, spelt, text_of, with_options};

/// The type of `a` in records that each have one of the values.
fn type_of(infer: &Infer, values: &[&str]) -> String {
    let lines: String = values.iter().map(|value| format!("{{\"a\":{value}}}\n")).collect();
    inferred(infer, lines).unwrap().fields[0].data_type.to_string()
}

#[test]
fn no_value_is_lost() {
    let forty_digits = "1234567890".repeat(4);
    for (values, expected) in [
        (&["1", "2.5"][..], "DOUBLE"),
        (&["1", "\"x\""], "JSON"),
        (&["1", "\"\""], "JSON"),
        (&["null"], "STRING"),
        (&["{}"], "JSON"),
        (&["[]"], "ARRAY<STRING NOT NULL>"),
        (&["9223372036854775807"], "BIGINT"),
        (&["9223372036854775808"], "DECIMAL(19,0)"),
        (&["9007199254740992", "0.5"], "DOUBLE"),
        (&["9007199254740993", "0.5"], "DECIMAL(17,1)"),
        (&["0.30000000000000004"], "DOUBLE"),
        (&["0.123456789012345678"], "DECIMAL(18,18)"),
        (&["1e400"], "JSON"),
        (&["1e-400"], "JSON"),
        (&[&forty_digits], "JSON"),
        (&["NaN", "1"], "DOUBLE"),
        (&[r#"{"2024-01-01":1}"#, r#"{"2024-01-02":2}"#], "MAP<STRING, BIGINT NOT NULL>"),
        (&[r#"{"200":1,"404":2}"#], "STRUCT<`200`: BIGINT, `404`: BIGINT>"),
    ] {
        assert_eq!(type_of(&Infer::default(), values), expected, "{values:?}");
    }
}

#[test]
fn dates_need_every_value_to_be_one() {
    for (values, expected) in [
        (&[r#""2024-02-29""#, "null"][..], "DATE"),
        (&[r#""2024-02-29""#, r#""2023-02-29""#], "STRING"),
        (&[r#""2024-03-01T08:30:00.123456Z""#, r#""2024-03-01 08:30:00 UTC""#], "TIMESTAMP"),
        (&[r#""2024-03-01T08:30:00.123456789Z""#], "STRING"),
        (&[r#""2024-03-01T08:30:00""#], "TIMESTAMP_NTZ"),
        (&[r#""2024-03-01T08:30:00""#, r#""2024-03-01T08:30:00Z""#], "STRING"),
        (&[r#""2024""#], "STRING"),
    ] {
        assert_eq!(
            type_of(&Infer { dates: true, ..Infer::default() }, values),
            expected,
            "{values:?}"
        );
    }
}

#[test]
fn named_attributes_stay_a_struct_and_rare_keys_become_a_map() {
    let type_with = |keys: usize| {
        let values = Vec::from_iter((0..keys).map(|key| format!("{{\"attr_{key}\":1}}")));
        type_of(&Infer::default(), &Vec::from_iter(values.iter().map(String::as_str)))
    };
    assert!(type_with(600).starts_with("STRUCT<attr_0: BIGINT"));
    assert_eq!(type_with(3000), "MAP<STRING, BIGINT NOT NULL>");
    assert_eq!(type_with(25_000), "MAP<STRING, BIGINT NOT NULL>");
}

#[test]
fn keep_order_and_required() {
    let infer = Infer { keep_order: true, required: true, ..Infer::default() };
    let schema = inferred(&infer, r#"{"z":1,"m":null,"b":1} {"b":2,"m":1,"a":1,"z":2}"#).unwrap();
    assert_eq!(spelt(&schema), "z: BIGINT NOT NULL, m: BIGINT, b: BIGINT NOT NULL, a: BIGINT");
}

#[test]
fn stats_count_and_place_conflicts() {
    let infer = Infer { stats: true, ..Infer::default() };
    let found = infer.run([Input::text("{\"a\":1}\n{}\n{\"a\":null}\n{\"a\":\"x\"}")]).unwrap();
    let [a] = &found.stats.unwrap().paths[..] else { panic!("there is one path") };
    assert_eq!((a.present, a.possible, a.nulls), (3, 4, 1));
    let first_lines = a.types.iter().map(|(kind, _, first)| (*kind, first.as_ref().unwrap().line));
    assert_eq!(Vec::from_iter(first_lines), [("integer", 1), ("string", 4)]);
}

fn report(data: &str, format: Format) -> String {
    let written = format.write_text(&inferred(&Infer::default(), data).unwrap()).unwrap();
    written.losses.iter().map(ToString::to_string).collect()
}

#[test]
fn each_engine_is_told_what_it_needs() {
    for (data, format, advice) in [
        ("{\n\"a\": 1\n}", Format::Spark, "multiLine=true"),
        ("{\n\"a\": 1\n}\n{\n\"a\": 1\n}", Format::Spark, "one record a line"),
        ("{\"a\": 1} {\"a\": 1}", Format::Spark, "one record a line"),
        ("[{\"a\": 1}]", Format::BigQuery, "one record a line"),
        ("{\"id\": 1}\n{\"ID\": 1}", Format::Spark, "spark.sql.caseSensitive"),
        ("{\"id\": 1}\n{\"ID\": 1}", Format::BigQuery, "shares the column"),
        ("{\"a\": 1, \"a\": 2}", Format::Spark, "the key comes again"),
    ] {
        assert!(report(data, format).contains(advice), "{data}: {}", report(data, format));
    }
    assert_eq!(report("{\"a\": 1}\r\n\r\n{\"a\": 1}\r\n", Format::Spark), "");
}

#[test]
fn a_malformed_record_is_an_error_unless_a_mode_is_given() {
    let data = "{\"a\": 1}\n{\"b\": {\"c\": tru}}\n{\"a\": 2}\n";
    let error = inferred(&Infer::default(), data).unwrap_err();
    assert_eq!(error.to_string(), "data:2:13: field b.c: expected a JSON value");

    let dropped = inferred(&with_options(&[("mode", "DROPMALFORMED")]), data).unwrap();
    assert_eq!(spelt(&dropped), "a: BIGINT");
    assert_eq!(dropped.losses[0].kind, LossKind::Malformed);
    assert_eq!(dropped.losses[0].what, "1 malformed record skipped");
    let kept = inferred(&with_options(&[("mode", "permissive")]), data).unwrap();
    assert_eq!(spelt(&kept), "_corrupt_record: STRING, a: BIGINT");
}

#[test]
fn an_option_that_would_change_the_schema_unseen_is_refused() {
    let mut options = Infer::default().scan.options;
    assert!(options.set("samplingRatio", "0.1").is_err());
    assert!(options.set("multilin", "true").unwrap_err().message().contains("`multiLine`"));
}

#[test]
fn a_base_changes_only_as_the_data_forces() {
    let base = "z INT NOT NULL COMMENT 'kept', n INT NOT NULL, d DATE, gone INT NOT NULL";
    let infer = Infer { base: Some(Schema::parse(base, None).unwrap()), ..Infer::default() };
    let grown = inferred(&infer, r#"{"z":1,"n":3000000000,"d":"2024-01-01","new":true}"#).unwrap();
    assert_eq!(
        text_of(&grown, Format::SparkDdl),
        "z INT NOT NULL COMMENT 'kept',n BIGINT NOT NULL,d DATE,gone INT,new BOOLEAN\n"
    );
}
