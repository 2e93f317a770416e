//! Texts that two formats share, and schemas as people paste them.

use schemagen::{Format, InputFormat, Origin, Schema};

use crate::{columns, spelt, text_of};

#[test]
fn each_text_is_read_in_its_own_dialect() {
    use Origin::{BigQuery, Spark};
    for (text, origin, expected) in [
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
        ("# root\n#  |-- a: long (nullable = true)\n", Spark, "a: BIGINT"),
        (
            "- name: 007\n  type: BOOL\n  description: 1.10\n",
            BigQuery,
            "`007`: BOOLEAN COMMENT '1.10'",
        ),
    ] {
        let schema = Schema::parse(text, None).expect(text);
        assert_eq!((schema.origin, &*spelt(&schema)), (origin, expected), "{text}");
    }
}

#[test]
fn nothing_is_passed_over_in_silence() {
    for (text, format, message) in [
        ("CREATE TABLE a (x INT64)\nCREATE TABLE b (y INT64)", None, "a second statement"),
        ("CREATE TABLE t (a INT) USING parquet", Some(InputFormat::BigQuery), "is Spark's"),
        ("CREATE TABLE t (a INT64, b)", None, "expected a type"),
        ("# a: comment", None, "expected a name"),
        ("// a note\n[]", None, "starts with `// a note`"),
    ] {
        let error = Schema::parse(text, format).unwrap_err();
        assert!(error.message().contains(message), "{text}: {error}");
    }
}

#[test]
fn a_name_that_opens_with_a_nul_is_not_taken_for_utf16() {
    let schema = columns("`\0a`: INT");
    assert_eq!(
        Schema::from_reader(text_of(&schema, Format::SparkDdl).as_bytes(), None),
        Ok(schema)
    );
}
