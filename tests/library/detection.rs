//! Texts that two formats share, and schemas as people paste them.

use schemagen::{Engine, Format, Schema};

use crate::{columns, spelt, text_of};

#[test]
fn each_text_is_read_in_its_own_dialect() {
    use Engine::{BigQuery, Spark};
    for (text, engine, expected) in [
        ("CREATE TABLE t (a INT, f FLOAT)", BigQuery, "a: BIGINT, f: DOUBLE"),
        (
            "CREATE TABLE t (a INT, using INT) CLUSTER BY using",
            BigQuery,
            "a: BIGINT, using: BIGINT",
        ),
        ("CREATE TABLE t (a INT, f FLOAT) USING parquet", Spark, "a: INT, f: FLOAT"),
        ("CREATE TABLE t (a INT) PARTITIONED BY (a, days(a), d DATE);", Spark, "a: INT, d: DATE"),
        ("CREATE TABLE t (a MAP<STRING, INT>)", Spark, "a: MAP<STRING, INT>"),
        (
            "CREATE EXTERNAL TABLE t (a BOOL) WITH PARTITION COLUMNS (d DATE)",
            BigQuery,
            "a: BOOLEAN, d: DATE",
        ),
        ("DROP TABLE IF EXISTS t;\nCREATE TABLE t (a INT64);", BigQuery, "a: BIGINT"),
        ("a INT, f FLOAT;", Spark, "a: INT, f: FLOAT"),
        ("a INT64, n NUMERIC", BigQuery, "a: BIGINT, n: DECIMAL(38,9)"),
        ("a: int, f: float", Spark, "a: INT, f: FLOAT"),
        ("a:integer,f:float", BigQuery, "a: BIGINT, f: DOUBLE"),
        (
            "- name: a\n  type: BOOL\n  description: !include-text\n    file: x\n",
            BigQuery,
            "a: BOOLEAN",
        ),
        (
            r#"{"job": 1, "table": {"schema": [{"name": "a", "type": "BOOL"}]}}"#,
            BigQuery,
            "a: BOOLEAN",
        ),
        ("# root\n#  |-- a: long (nullable = true)\n", Spark, "a: BIGINT"),
        (
            "- name: 007\n  type: BOOL\n  description: 1.10\n",
            BigQuery,
            "`007`: BOOLEAN COMMENT '1.10'",
        ),
    ] {
        let schema = Schema::parse(text, None).expect(text);
        assert_eq!((schema.engine, &*spelt(&schema)), (Some(engine), expected), "{text}");
    }
}

#[test]
fn nothing_is_passed_over_in_silence() {
    for (text, format, message) in [
        ("CREATE TABLE a (x INT64)\nCREATE TABLE b (y INT64)", None, "there are 2 tables: a, b"),
        (
            "CREATE TABLE t (a INT) USING parquet",
            Some(Format::BigQuery),
            "USING shows that this is Spark's",
        ),
        ("CREATE TABLE t (a INT64, b)", None, "expected a type"),
        ("# a: comment", None, "starts with `# a: comment`"),
        ("// a note\n[]", None, "starts with `// a note`"),
    ] {
        let error = Schema::parse(text, format).unwrap_err();
        assert!(error.message().contains(message), "{text}: {error}");
    }
}

#[test]
fn a_name_that_opens_with_a_nul_is_not_taken_for_utf16() {
    let schema = columns("`\0a`: INT");
    let read = Schema::from_reader(text_of(&schema, Format::SparkDdl).as_bytes(), None).unwrap();
    assert_eq!(read.fields, schema.fields);
}

#[test]
fn another_schema_language_is_refused_by_its_name() {
    let avro = r#"{"type": "record", "name": "U", "fields": [{"name": "n", "type": "int"}]}"#;
    for (text, name) in [
        (r#"{"schemaType": "PROTOBUF", "schema": "message A {}"}"#, "Protobuf"),
        (
            r#"{"type": "struct", "fields": [{"type": "int32", "optional": false, "field": "n"}]}"#,
            "Kafka Connect",
        ),
        ("id,name\n1,Ann\n", "CSV"),
        ("\"order id\";\"total\"\r\n1;\"2;5\"\r\n", "CSV"),
        ("order id,total\n1,2\n", "CSV"),
    ] {
        for format in [None, Some(Format::BigQuery), Some(Format::Spark)] {
            let error = Schema::parse(text, format).unwrap_err();
            assert!(
                error.message().contains(name) && error.remedy() != Some(&schemagen::Remedy::Infer),
                "{text}, {format:?}: {error}"
            );
        }
    }
    let json_schema = r#"{"type": "object", "properties": {"fields": {"type": "array"}}}"#;
    for (text, name) in [(avro, "the avro format"), (json_schema, "the json-schema format")] {
        for format in [Format::BigQuery, Format::Spark] {
            assert!(Schema::parse(text, Some(format)).unwrap_err().message().contains(name));
        }
    }
    let either = format!("[{avro}]");
    assert_eq!(spelt(&Schema::parse(&either, Some(Format::Avro)).unwrap()), "n: INT NOT NULL");
    assert!(Schema::parse(&either, None).unwrap_err().message().contains("--from bigquery"));
    assert_eq!(
        spelt(&Schema::parse(&either, Some(Format::BigQuery)).unwrap()),
        "U: STRUCT<n: BIGINT>"
    );
}

#[test]
fn what_a_reader_drops_is_a_loss() {
    let arrow = r#"{"fields": [{"name": "a", "nullable": true, "type": TYPE, "children": [{"name": "item", "type": {"name": "bool"}}]}]}"#;
    for (text, what) in [
        (
            r#"{"type": "struct", "fields": [{"name": "a", "type": "long", "nulable": false}]}"#,
            "`nulable` is ignored (did you mean `nullable`?)",
        ),
        (
            r#"{"type": "struct", "fields": [{"name": "a", "type": {"type": "array", "elementType": "long", "containsNul": false}}]}"#,
            "`containsNul` is ignored (did you mean `containsNull`?)",
        ),
        (r#"{"type": "struct", "fields": [], "comment": "x"}"#, "`comment` is ignored"),
        (
            r#"{"fields": [{"name": "a", "type": "STRING"}], "primaryKey": "a"}"#,
            "`primaryKey` is ignored",
        ),
        (
            r#"{"schema": {"fields": [{"name": "a", "type": "STRING"}]}, "tableConstraints": {"primaryKey": {}}}"#,
            "`tableConstraints` is dropped",
        ),
        ("CREATE TABLE t (a STRING COLLATE 'de:ci')", "the collation de:ci is dropped"),
        ("CREATE TABLE t (a STRING) DEFAULT COLLATE 'de:ci'", "the collation de:ci is dropped"),
        ("CREATE TABLE t (a INT64 PRIMARY KEY NOT ENFORCED)", "`PRIMARY KEY (a)` is dropped"),
        (
            "CREATE TABLE t (a INT64 REFERENCES u(b) NOT ENFORCED)",
            "`FOREIGN KEY (a) REFERENCES u (b)` is dropped",
        ),
        (
            "CREATE TABLE t (a INT64, PRIMARY KEY (a)\n NOT ENFORCED)",
            "`PRIMARY KEY (a)` is dropped",
        ),
        (
            "CREATE TABLE t (a INT, CONSTRAINT c CHECK (a > 0)) USING delta",
            "`CONSTRAINT c CHECK (a > 0)` is dropped",
        ),
        (
            &arrow.replace("TYPE", r#"{"name": "fixedsizelist", "listSize": 3}"#),
            "the fixed size of 3 is dropped",
        ),
        (&arrow.replace("TYPE", r#"{"name": "list"}, "doc": "x""#), "`doc` is ignored"),
    ] {
        let losses =
            Format::Spark.write_text(&Schema::parse(text, None).expect(text)).unwrap().losses;
        let found = Vec::from_iter(
            losses.iter().filter(|loss| !loss.kind.is_note()).map(|loss| (loss.kind, &*loss.what)),
        );
        assert_eq!(found, [(schemagen::LossKind::Attribute, what)], "{text}");
    }
}

#[test]
fn equal_schemas_write_the_same_bytes() {
    let read = |text| Schema::parse(text, None).unwrap();
    let (table, ddl, spark) = (read("a:INTEGER"), read("a INT64"), read("a BIGINT"));
    assert_eq!(table, ddl);
    assert_eq!(text_of(&table, Format::Rust), text_of(&ddl, Format::Rust));
    assert_ne!(text_of(&table, Format::Rust), text_of(&spark, Format::Rust));
    assert!(table != spark && table.fields == spark.fields);
}

#[test]
fn settings_beside_a_table_are_noted_and_sparks_fields_are_not_taken_for_bigquerys() {
    let beside = r#"{"job": 1, "table": {"schema": [{"name": "a", "type": "BOOL"}]}}"#;
    assert_eq!(Schema::parse(beside, None).unwrap().losses[0].what, "`job` is dropped");
    let sparks = r#"{"table": {"fields": [{"name": "a", "type": "float", "nullable": false}]}}"#;
    assert!(Schema::parse(sparks, None).is_err());
}
