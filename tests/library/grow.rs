//! `infer --base`, and `--set` where the data has been read.

use schemagen::scan::{Infer, Input, Shape};
use schemagen::{Adjustments, Engine, Format, LossKind, Schema};

use crate::{columns, inferred, spelt, text_of};

fn grown(base: &str, engine: Engine, rows: &str) -> Schema {
    let base = Schema::parse(base, None).unwrap_or_else(|_| columns(base));
    inferred(&Infer { base: Some(base), engine: Some(engine), ..Infer::default() }, rows).unwrap()
}

fn reported(schema: &Schema) -> Vec<String> {
    schema
        .losses
        .iter()
        .map(|loss| format!("{} {}: {}", loss.kind.name(), loss.path, loss.what))
        .collect()
}

#[test]
fn a_record_with_keys_that_bigquery_cannot_have_becomes_json() {
    for rows in [
        r#"{"u": {"id": 1, "@t": 2}}"#,
        r#"{"u": {"id": 1, "ID": 2}}"#,
        r#"{"u": {"x": {}, "X": 2}}"#,
        r#"{"u": {"10001": 1, "10002": 2}}"#,
    ] {
        assert_eq!(
            spelt(&grown("u STRUCT<id INT64>", Engine::BigQuery, rows)),
            "u: JSON",
            "{rows}"
        );
    }
    let apart = "{\"u\": {\"id\": 1}}\n{\"u\": {\"ID\": 2}}";
    assert_eq!(
        spelt(&grown("u STRUCT<id INT64 NOT NULL>", Engine::BigQuery, apart)),
        "u: STRUCT<id: BIGINT NOT NULL>"
    );
}

#[test]
fn a_struct_whose_known_keys_look_like_ids_stays() {
    let base = "m: STRUCT<`10001`: INT, `10002`: INT>";
    assert_eq!(spelt(&grown(base, Engine::Spark, r#"{"m": {"10001": 1, "10002": 2}}"#)), base);
}

#[test]
fn for_rust_and_arrow_each_type_must_itself_hold_the_values() {
    for (base, value, expected) in [
        ("UINT8", "1000", "SMALLINT"),
        ("UINT8", "-1", "SMALLINT"),
        ("UINT8", "255", "UINT8"),
        ("UINT32", "4294967296", "BIGINT"),
        ("STRING(2)", "\"abc\"", "STRING"),
        ("STRING", "1", "JSON"),
        ("TIME_OF_DAY", "\"soon\"", "STRING"),
        ("TIMESTAMP_LTZ(3)", "\"2024-03-01T08:30:00.123456Z\"", "TIMESTAMP_LTZ(9)"),
    ] {
        let schema =
            grown(&format!("a: {base} NOT NULL"), Engine::Typed, &format!("{{\"a\": {value}}}"));
        assert_eq!(spelt(&schema), format!("a: {expected} NOT NULL"), "{base} with {value}");
    }
}

#[test]
fn a_partition_column_changes_only_if_it_cannot_hold_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let leaf = folder.path().join("day=2024-03-01/hour=07/n=300/new=x");
    std::fs::create_dir_all(&leaf).unwrap();
    std::fs::write(leaf.join("a.json"), r#"{"id": 1}"#).unwrap();
    let base = Schema::parse("id INT, day STRING NOT NULL, hour TINYINT, n TINYINT", None).ok();
    let schema =
        Infer { base, ..Infer::default() }.run([Input::path(folder.path())]).unwrap().schema;
    assert_eq!(
        text_of(&schema, Format::SparkDdl),
        "id INT,day STRING NOT NULL,hour TINYINT,n INT,new STRING\n"
    );
    assert_eq!(
        reported(&schema),
        ["grown n: retyped: TINYINT -> INT", "grown new: added: STRING, from folders"]
    );
}

#[test]
fn each_change_is_listed_and_one_of_sort_is_a_loss() {
    let rows = r#"{"a": "N/A", "b": 3000000000, "d": true}"#;
    let schema = grown("a BIGINT, b INT, c INT NOT NULL", Engine::Spark, rows);
    assert_eq!(
        reported(&schema),
        [
            "retyped a: retyped: BIGINT -> STRING",
            "grown b: retyped: INT -> BIGINT",
            "grown c: nullability: required -> nullable",
            "grown d: added: BOOLEAN",
        ]
    );
    assert!(Format::Spark.write_text(&schema).unwrap().is_lossy());
    assert!(!Format::Spark.write_text(&grown("b INT", Engine::Spark, rows)).unwrap().is_lossy());
}

#[test]
fn a_bignumeric_stays_one() {
    let schema = grown("CREATE TABLE t (a BIGNUMERIC(10, 2))", Engine::BigQuery, r#"{"a": 1.005}"#);
    assert!(text_of(&schema, Format::BigQueryDdl).contains("a BIGNUMERIC(11, 3)"));
}

#[test]
fn a_base_grows_from_shapes_that_were_read_apart() {
    let base = Schema::parse("a INT NOT NULL, d DATE, n DECIMAL(3,1)", None).ok();
    let infer = Infer { base, ..Infer::default() };
    let rows =
        [r#"{"a": 1, "n": "1.25"}"#, r#"{"a": 3000000000, "d": "2024-03-01"}"#, r#"{"n": 100}"#];
    let mut merged = Shape::default();
    for (order, row) in (0..).zip(rows) {
        let message = infer.shape_of([Input::text(row)]).unwrap().to_message().unwrap();
        merged.merge(Shape::from_message(&message).unwrap(), order);
    }
    let schema = infer.schema_of(&merged, Vec::new()).unwrap();
    assert_eq!(spelt(&schema), "a: BIGINT, d: DATE, n: DECIMAL(5,2)");
    assert_eq!(schema, inferred(&infer, rows.join("\n")).unwrap());
}

#[test]
fn set_is_a_loss_only_if_the_engine_would_lose_a_value_of_the_data() {
    for (value, set, loses_in_spark, loses_in_bigquery) in [
        ("1", "a=int", false, false),
        ("2147483647", "a=int", false, false),
        ("2147483648", "a=int", true, false),
        ("19.99", "a=decimal(4,2)", false, false),
        ("19.995", "a=decimal(4,2)", true, true),
        (r#""2024-03-01""#, "a=date", false, false),
        (r#""soon""#, "a=date", true, true),
        (r#"{"b": 1}"#, "a=string", false, true),
        (r#"{"b": 1}"#, "a=map<string,int>", false, false),
        (r#"{"b": 1, "c": 1}"#, "a=struct<b:int>", true, true),
        (r#"[{"b": 1}]"#, "a.b=tinyint", false, false),
        (r#"[{"b": 300}]"#, "a[].b=tinyint", true, false),
        (r#"{"10001": 1, "10002": 300}"#, "a{}=tinyint", true, false),
    ] {
        let adjustments = Adjustments { overrides: vec![set.parse().unwrap()], matching: None };
        let rows = format!("{{\"a\": {value}}}\n").repeat(3);
        let schema = inferred(&Infer { adjustments, ..Infer::default() }, rows).unwrap();
        let loses = |format: Format| {
            format
                .write_text(&schema)
                .unwrap()
                .losses
                .iter()
                .any(|loss| loss.kind == LossKind::Narrowed)
        };
        assert_eq!(
            (loses(Format::Spark), loses(Format::BigQuery)),
            (loses_in_spark, loses_in_bigquery),
            "{set} for {value}"
        );
    }
}

#[test]
fn a_half_float_keeps_only_what_sixteen_bits_hold() {
    for value in ["0", "0.1", "-1.25", "2048", "65504", "0.333", "0.0009765625"] {
        let rows = format!(r#"{{"a": {value}}}"#);
        assert_eq!(spelt(&grown("a: FLOAT16", Engine::Typed, &rows)), "a: FLOAT16", "{value}");
    }
    for value in ["2049", "70000", "1e30", "0.12345", "1e-10"] {
        let rows = format!(r#"{{"a": {value}}}"#);
        assert_ne!(spelt(&grown("a: FLOAT16", Engine::Typed, &rows)), "a: FLOAT16", "{value}");
    }
}

#[test]
fn for_bigquery_a_set_reaches_every_spelling_of_a_name() {
    let overrides = vec!["u.id=DOUBLE".parse().unwrap()];
    let adjustments = Adjustments { overrides, ..Adjustments::default() };
    let infer = Infer { engine: Some(Engine::BigQuery), adjustments, ..Infer::default() };
    let schema = inferred(&infer, r#"{"u": {"id": 1}} {"u": {"Id": 2}} {"U": {"ID": 3}}"#).unwrap();
    assert_eq!(spelt(&schema), "U: STRUCT<ID: DOUBLE>, u: STRUCT<Id: DOUBLE, id: DOUBLE>");
    assert_eq!(reported(&schema), [""; 0]);
}

#[test]
fn a_base_grows_to_a_type_that_the_table_takes_in_place() {
    for (base, value, expected) in [
        ("a BIGINT", "1.005", "a: DECIMAL(23,3)"),
        ("a BIGINT", r#""12""#, "a: DECIMAL(20,0)"),
        ("a SMALLINT", "1.5", "a: DOUBLE"),
    ] {
        let schema = grown(base, Engine::Spark, &format!(r#"{{"a": {value}}}"#));
        assert_eq!(spelt(&schema), expected);
        let changes = schemagen::diff(&Schema::parse(base, None).unwrap(), &schema, None);
        assert!(!changes.is_breaking(), "{base}");
    }
}

#[test]
fn a_set_beside_a_base_is_a_loss_only_for_rows_that_it_cannot_hold() {
    for (base, set, rows, is_lossy) in [
        ("a BIGINT", "a=string", r#"{"a": "N/A"}"#, false),
        ("a:INTEGER", "a=json", r#"{"a": "N/A"}"#, false),
        ("a:INTEGER", "a=string", r#"{"a": "N/A"}"#, true),
        ("a BIGINT", "a=int", r#"{"a": 1}"#, true),
        ("a INT", "a=bigint", r#"{"a": "N/A"}"#, true),
        ("a INT", "a=bigint", r#"{"b": 1}"#, false),
        ("a INT", "b=tinyint", r#"{"b": 1}"#, false),
        ("a INT", "b=tinyint", r#"{"b": 300}"#, true),
        ("m MAP<STRING, INT>", "m{}=bigint", r#"{"m": {"k": 1.5}}"#, true),
    ] {
        let base = Schema::parse(base, None).unwrap();
        let (engine, format) = (base.engine, Format::own_of(base.engine));
        let adjustments =
            Adjustments { overrides: vec![set.parse().unwrap()], ..Adjustments::default() };
        let infer = Infer { base: Some(base), engine, adjustments, ..Infer::default() };
        let written = format.write_text(&inferred(&infer, rows).unwrap()).unwrap();
        assert_eq!(written.is_lossy(), is_lossy, "{set} {rows}: {:?}", written.losses);
    }
}
