//! What the BigQuery formats read, and what they refuse to write.

use schemagen::scan::Infer;
use schemagen::{ErrorKind, Format, LossKind, Match, Schema};

use crate::{columns, inferred, spelt, text_of};

fn read(text: &str) -> Schema {
    Schema::parse(text, None).unwrap()
}

fn as_table(schema: &Schema) -> String {
    spelt(&read(&text_of(schema, Format::BigQuery)))
}

#[test]
fn every_wrapper_and_spelling_gives_one_schema() {
    let list = r#"[{"name": "a", "type": "INTEGER"}, {"name": "b", "type": "FLOAT"}]"#;
    for text in [
        list,
        &format!(r#"{{"fields": {list}}}"#),
        &format!(r#"{{"type": "TABLE", "schema": {{"fields": {list}}}}}"#),
        &format!(r#"{{"BigQuery Schema": {list}}}"#),
        r#"[{"Name": "a", "TYPE": "int64", "mode": "Nullable", "fields": []},
            {"name": "b", "type": "Double", "description": null}]"#,
        "fields:\n- name: a\n  type: INTEGER\n- name: b\n  type: FLOAT\n",
        "- {name: a, type: integer}\r\n- {name: b, type: float}\r\n",
        "a:INTEGER,b:FLOAT",
        "create or replace table `p.d.t` (a int64, b float64,) partition by _PARTITIONDATE;",
    ] {
        assert_eq!(spelt(&read(text)), "a: BIGINT, b: DOUBLE", "{text}");
    }
}

#[test]
fn attributes_come_back_from_spark_and_arrow() {
    let table = read(
        r#"[{"name": "a", "type": "STRING", "maxLength": "5", "collation": "und:ci",
             "policyTags": {"names": ["tag"]}, "defaultValueExpression": "'x'"},
            {"name": "b", "type": "BIGNUMERIC", "precision": "10", "scale": "2",
             "roundingMode": "ROUND_HALF_EVEN", "mode": "REPEATED"}]"#,
    );
    for format in [Format::Spark, Format::ArrowJson] {
        let back = read(&text_of(&table, format));
        assert_eq!(text_of(&back, Format::BigQuery), text_of(&table, Format::BigQuery));
    }
}

#[test]
fn a_marker_counts_only_on_the_type_it_was_written_with() {
    let spark = text_of(&read("a:JSON"), Format::Spark);
    assert_eq!(spelt(&read(&spark)), "a: JSON");
    assert_eq!(as_table(&read(&spark.replace("\"string\"", "\"long\""))), "a: BIGINT");
}

#[test]
fn a_declared_schema_is_reshaped_and_an_inferred_one_is_not() {
    assert_eq!(
        as_table(&columns("a: ARRAY<ARRAY<INT>>")),
        "a: ARRAY<STRUCT<element: ARRAY<BIGINT NOT NULL> NOT NULL> NOT NULL> NOT NULL"
    );
    assert_eq!(
        as_table(&columns("a: MAP<INT, DATE>")),
        "a: ARRAY<STRUCT<key: BIGINT NOT NULL, value: DATE> NOT NULL> NOT NULL"
    );
    let rows =
        r#"{"a": [[1]], "b": [1, null], "c": {"2024-01-01": 1, "2024-01-02": 2}, "d": {"$": 1}}"#;
    let schema = inferred(&Infer::default(), rows).unwrap();
    assert_eq!(as_table(&schema), "a: JSON, b: JSON, c: JSON, d: JSON");
}

#[test]
fn what_bigquery_forbids_is_an_error_that_names_field_and_rule() {
    let wide = Vec::from_iter((0..10_001).map(|number| format!("c{number}: INT"))).join(",");
    let deep = format!("{}INT{}", "STRUCT<a: ".repeat(16), ">".repeat(16));
    for (text, path, rule) in [
        ("s: STRUCT<`a.b`: INT>", "s.`a.b`", "no `.` in a name"),
        ("_partitiontime: INT", "_partitiontime", "starts with _PARTITION"),
        ("id: INT, ID: INT", "ID", "ignore case"),
        (&wide, "c10000", "10,000 columns"),
        (&format!("a: {deep}"), &["a"; 16].join("."), "15 levels"),
    ] {
        let error = Format::BigQuery.write_text(&columns(text)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert_eq!(error.path().unwrap().to_string(), path);
        assert!(error.message().contains(rule), "{error}");
    }
}

#[test]
fn match_gives_the_connectors_or_the_exports_types() {
    let table = read(
        "CREATE TABLE t (id INT64, at TIME, tags ARRAY<STRUCT<key STRING NOT NULL, value INT64>>)",
    );
    let matched = |way| {
        let mut schema = table.clone();
        schema.match_with(way);
        text_of(&schema, Format::SparkDdl)
    };
    assert_eq!(
        matched(Match::Connector),
        "id BIGINT,at BIGINT,tags MAP<STRING, BIGINT> NOT NULL\n"
    );
    assert!(matched(Match::Export).starts_with("id DECIMAL(19,0),at STRING,tags ARRAY<"));
}

#[test]
fn set_reports_a_narrowing_and_refuses_an_unknown_path() {
    let mut schema = columns("lines: ARRAY<STRUCT<qty: BIGINT NOT NULL>>");
    schema.set(&"lines[].qty=int".parse().unwrap()).unwrap();
    assert_eq!(spelt(&schema), "lines: ARRAY<STRUCT<qty: INT NOT NULL>>");
    assert_eq!(schema.losses[0].kind, LossKind::Narrowed);
    let error = schema.set(&"lines[].qyt=int".parse().unwrap()).unwrap_err();
    assert!(error.message().ends_with("did you mean `qty`?"), "{error}");
}

#[test]
fn a_mistake_is_placed_and_the_nearest_word_named() {
    for (text, message) in [
        (
            "[\n{\"name\": \"a\", \"type\": \"RECORD\", \"fields\": [\n{\"name\": \"b\", \"type\": \"STRNG\"}]}]",
            "line 3: field a.b: unknown type `STRNG`; did you mean `STRING`?",
        ),
        (
            "- name: a\n  type: DATE\n  mode: REQUIERD\n",
            "line 3: field a: unknown mode `REQUIERD`; did you mean `REQUIRED`?",
        ),
        (
            "a INT,\nb ARRAY<BIGNIT>",
            "line 2:9: field b[]: unknown type `BIGNIT`; did you mean `BIGINT`?",
        ),
    ] {
        assert_eq!(Schema::parse(text, None).unwrap_err().to_string(), message);
    }
}

#[test]
fn every_refused_field_is_named() {
    let error = Format::BigQuery
        .write_text(&columns("`a.b`: INT, s: STRUCT<`@t`: INT>, S: INT"))
        .unwrap_err();
    assert!(
        error.to_string().starts_with("field S: ")
            && error.message().ends_with("also refused: `a.b`, s.`@t`"),
        "{error}"
    );
}

#[test]
fn twins_share_a_column_unless_one_object_has_both() {
    let filler = "{\"s\": {\"label\": 1}}\n{\"s\": {\"Label\": 2}}\n".repeat(50);
    for (last_row, expected) in [
        ("{}", "s: STRUCT<Label: BIGINT>"),
        (r#"{"s": {"label": 1, "Label": 2}}"#, "s: JSON"),
        (r#"{"s": {"Label": null, "LABEL": 2}}"#, "s: JSON"),
        (r#"{"s": {"É": [], "é": {}}}"#, "s: JSON"),
    ] {
        let schema = inferred(&Infer::default(), format!("{filler}{last_row}")).unwrap();
        assert_eq!(as_table(&schema), expected, "{last_row}");
    }
    let at_root = inferred(&Infer::default(), r#"{"e": 1, "E": 2}"#).unwrap();
    assert_eq!(Format::BigQuery.write_text(&at_root).unwrap().losses[0].kind, LossKind::Unreadable);
}

#[test]
fn a_string_set_over_another_type_is_a_loss_where_the_load_would_fail() {
    for (old, loses_in_bigquery) in
        [("STRUCT<b: INT>", true), ("ARRAY<DATE>", true), ("BIGINT", true), ("DATE", false)]
    {
        let mut schema = columns(&format!("a: {old}"));
        schema.set(&"a=string".parse().unwrap()).unwrap();
        let loses = |format: Format| format.write_text(&schema).unwrap().is_lossy();
        assert_eq!(
            (loses(Format::Spark), loses(Format::BigQuery)),
            (false, loses_in_bigquery),
            "{old}"
        );
    }
}
