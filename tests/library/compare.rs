//! `diff` and `merge`.

use schemagen::{
    ChangeKind, DataType, Engine, ErrorKind, Format, LossKind, Merge, Schema, TypeOverride,
    WriteOptions, diff, merge,
};
use schemagen_tests::random_schema::schema;

use crate::{columns, spelt, text_of};

fn merged(schemas: &[&Schema], overrides: &[TypeOverride]) -> schemagen::Result<Schema> {
    let named =
        (1..).zip(schemas).map(|(number, schema)| (format!("file{number}"), (*schema).clone()));
    merge(named.collect(), overrides)
}

#[test]
fn each_engine_has_its_own_idea_of_breaking() {
    use ChangeKind::{Added, Nullability, Redescribed, Removed, Reordered, Retyped};
    for (old, new, kind, breaks_spark, breaks_bigquery) in [
        ("a INT", "a INT, b INT", Added, false, false),
        ("a INT", "b INT, a INT", Added, false, true),
        ("a INT", "a INT, b INT NOT NULL", Added, true, true),
        ("a INT, b INT", "a INT", Removed, true, true),
        ("a INT, b INT, c INT", "b INT, c INT, a INT", Reordered, false, true),
        ("a INT NOT NULL", "a INT", Nullability, false, false),
        ("a INT", "a INT NOT NULL", Nullability, true, true),
        ("a INT", "a INT COMMENT 'x'", Redescribed, false, false),
        ("a BIGINT", "a DOUBLE", Retyped, true, true),
        ("a BIGINT", "a DECIMAL(38,9)", Retyped, false, false),
        ("a BIGINT", "a STRING", Retyped, true, true),
        ("a DATE", "a TIMESTAMP", Retyped, true, true),
        ("a DECIMAL(10,0)", "a BIGINT", Retyped, true, true),
        ("a BIGINT", "a DECIMAL(19,0)", Retyped, true, false),
        ("a BIGINT", "a DECIMAL(20,0)", Retyped, false, false),
        ("a DECIMAL(2,0)", "a DOUBLE", Retyped, true, false),
        ("a INT", "a INT, b VARCHAR(3)", Added, true, false),
        ("a INT", "a INT, `x.y` INT", Added, false, true),
        ("a INT", "a INT, A INT", Added, true, true),
        ("a ARRAY<STRUCT<b BIGINT>>", "a ARRAY<STRUCT<b DECIMAL(38,9)>>", Retyped, false, true),
    ] {
        for (engine, breaks) in [(Engine::Spark, breaks_spark), (Engine::BigQuery, breaks_bigquery)]
        {
            let changes = diff(&columns(old), &columns(new), Some(engine)).changes;
            let found =
                Vec::from_iter(changes.iter().map(|change| (change.kind, change.breaks.is_some())));
            assert_eq!(found, [(kind, breaks)], "{old} -> {new}, {engine:?}");
        }
    }
}

#[test]
fn a_conversion_differs_by_no_more_than_its_report() {
    use Format::{Arrow, BigQuery, BigQueryDdl, Spark, SparkDdl, Tree};
    let stored = |schema: &Schema, format: Format| {
        let written = format.write(schema, &WriteOptions::default()).unwrap();
        (Schema::from_reader(&written.output[..], None).unwrap(), written.losses)
    };
    for seed in 0..600 {
        let (old, _) = stored(&schema(seed, false), [BigQuery, Spark, Arrow][seed as usize % 3]);
        for format in [BigQuery, BigQueryDdl, Spark, SparkDdl, Tree, Arrow] {
            let (new, losses) = stored(&old, format);
            for change in diff(&old, &new, None).changes {
                let is_reported = losses.iter().any(|loss| {
                    change.path.0.starts_with(&loss.path.0)
                        || loss.path.0.starts_with(&change.path.0)
                });
                // Spark does not read its own text for an interval under another interval type,
                // and Arrow's keys cannot be void.
                let is_unreadable = matches!(
                    old.type_at(&change.path),
                    Some(DataType::Null | DataType::Interval(_) | DataType::Duration(_))
                );
                assert!(
                    is_reported || is_unreadable && change.breaks.is_some(),
                    "seed {seed}, {:?} to {format}: {change}",
                    old.engine
                );
            }
        }
    }
}

#[test]
fn a_merge_holds_each_input_and_is_idempotent() {
    let mut merges = 0;
    for seed in 0..2000 {
        let (left, right) = (schema(seed, false), schema(seed + 1, false));
        assert_eq!(merged(&[&left, &left], &[]).unwrap(), left);
        let Ok(both) = merged(&[&left, &right], &[]) else { continue };
        assert_eq!(
            merged(&[&both, &right, &left], &[]).unwrap().fields,
            both.fields,
            "seed {seed}"
        );
        assert!(
            DataType::Struct(both.fields.clone()).holds(&DataType::Struct(left.fields)),
            "seed {seed}"
        );
        assert!(
            DataType::Struct(both.fields).holds(&DataType::Struct(right.fields)),
            "seed {seed}"
        );
        merges += 1;
    }
    assert!(merges > 1000, "{merges}");
}

#[test]
fn a_merge_is_the_narrowest_in_the_first_ones_order() {
    let left = columns("b INT NOT NULL COMMENT 'first', c DECIMAL(5,2), d UINT8 NOT NULL");
    let right = columns("a DATE NOT NULL, c INT, b BIGINT NOT NULL COMMENT 'second'");
    assert_eq!(
        spelt(&merged(&[&left, &right], &[]).unwrap()),
        "b: BIGINT NOT NULL COMMENT 'first', c: DECIMAL(12,2), d: UINT8, a: DATE"
    );
}

#[test]
fn a_conflict_names_both_files_and_set_settles_it() {
    let schemas =
        [&columns("x INT"), &columns("a STRUCT<b BIGINT>"), &columns("a STRUCT<b DOUBLE>")];
    let error = merged(&schemas, &[]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Conflict);
    assert!(
        error.to_string().starts_with("field a.b: file2 has BIGINT and file3 has DOUBLE"),
        "{error}"
    );
    let settled = merged(&schemas, &["a.b=string".parse().unwrap()]).unwrap();
    assert_eq!(spelt(&settled), "x: INT, a: STRUCT<b: STRING>");
}

fn table(columns: &str) -> Schema {
    Schema::parse(&format!("CREATE TABLE t ({columns})"), Some(Format::BigQueryDdl)).unwrap()
}

#[test]
fn diff_says_what_bigquery_would_refuse() {
    for (old, new, expected) in [
        (
            table("a INT64"),
            columns("a INT, `x.y` INT"),
            "`x.y`: added: INT64 (BigQuery allows no `.` in a name; rename it, or write the schema with --fix-names)",
        ),
        (
            columns("`x.y` INT"),
            columns("`x.y` INT"),
            "`x.y`: refused (BigQuery allows no `.` in a name; rename it, or write the schema with --fix-names)",
        ),
        (
            table("a BIGNUMERIC(10,2)"),
            table("a NUMERIC(10,2)"),
            "a: retyped: BIGNUMERIC(10, 2) -> NUMERIC(10, 2) (BigQuery must rewrite the table)",
        ),
        (
            table("a BIGNUMERIC(10,2)"),
            table("a NUMERIC(12,2)"),
            "a: retyped: BIGNUMERIC(10, 2) -> NUMERIC(12, 2) (BigQuery must rewrite the table)",
        ),
        (
            table("a NUMERIC(10,2)"),
            table("a BIGNUMERIC(10,2)"),
            "a: retyped: NUMERIC(10, 2) -> BIGNUMERIC(10, 2)",
        ),
        (
            table("a INT64"),
            table("a INT64, b INT64 DEFAULT 0"),
            "b: added: INT64 (BigQuery needs two steps: add the column, then set its default)",
        ),
        (
            columns("a TIMESTAMP_LTZ(9)"),
            table("a TIMESTAMP"),
            "a: retyped: TIMESTAMP_LTZ(9) -> TIMESTAMP (time finer than a microsecond is lost)",
        ),
    ] {
        let changes = diff(&old, &new, Some(Engine::BigQuery)).changes;
        assert_eq!(Vec::from_iter(changes.iter().map(ToString::to_string)), [expected]);
    }
}

#[test]
fn a_merge_reads_the_old_data_of_each_in_either_order() {
    for (left, right, expected) in [
        (columns("a DECIMAL(10,0)"), columns("a BIGINT"), "a: DECIMAL(20,0)"),
        (table("a NUMERIC(10,0)"), table("a INT64"), "a: DECIMAL(19,0)"),
        (columns("a SMALLINT"), columns("a FLOAT"), "a: DOUBLE"),
        (table("b ARRAY<JSON>"), table("b JSON NOT NULL"), "b: JSON"),
        (table("a STRING"), table("a STRING COLLATE 'und:ci'"), "a: STRING COLLATE UNICODE_CI"),
        (Schema::parse("a:INTEGER", None).unwrap(), columns("A BIGINT"), "a: BIGINT"),
    ] {
        for order in [[&left, &right], [&right, &left]] {
            assert_eq!(spelt(&merged(&order, &[]).unwrap()).replace("A:", "a:"), expected);
        }
    }
    for (left, right) in [
        ("a DATE", "a TIMESTAMP"),
        ("a BIGINT", "a STRING"),
        ("a STRING COLLATE UNICODE_CI", "a STRING COLLATE UTF8_LCASE"),
    ] {
        let error = merged(&[&columns(left), &columns(right)], &[]).unwrap_err();
        assert!(
            error.message().ends_with("neither holds the other; choose with --set 'a=TYPE'"),
            "{error}"
        );
    }
}

#[test]
fn the_engine_of_a_merge_says_whether_case_matters() {
    let inputs = vec![("t".to_owned(), table("a INT64")), ("s".to_owned(), columns("A BIGINT"))];
    for (engine, expected) in
        [(Engine::BigQuery, "a: BIGINT"), (Engine::Spark, "a: BIGINT, A: BIGINT")]
    {
        let both = Merge { engine: Some(engine), ..Merge::default() }.run(inputs.clone()).unwrap();
        assert_eq!(spelt(&both), expected);
    }
}

#[test]
fn a_merge_says_what_it_drops_and_what_a_table_cannot_take_in_place() {
    use LossKind::{Attribute, Breaking};
    for (left, right, kind, what) in [
        (
            table("a INT64, b DATE"),
            table("b DATE, a INT64"),
            Breaking,
            "file2 has its columns at other positions",
        ),
        (
            table("a ARRAY<INT64>"),
            table("a ARRAY<NUMERIC>"),
            Breaking,
            "file1 has BIGINT, and the result DECIMAL(38,9)",
        ),
        (table("a INT64"), table("a INT64, b INT64 DEFAULT 0"), Breaking, "file1 lacks it"),
        (
            table("a INT64 DEFAULT 1"),
            table("a INT64 DEFAULT 2"),
            Attribute,
            "`defaultValueExpression` of file2 is dropped",
        ),
        (
            columns("a TIMESTAMP AT TIME ZONE 'Asia/Tokyo'"),
            columns("a TIMESTAMP"),
            Attribute,
            "the zone Asia/Tokyo of file1 is dropped",
        ),
    ] {
        let losses = merged(&[&left, &right], &[]).unwrap().losses;
        assert_eq!(
            Vec::from_iter(losses.iter().map(|loss| (loss.kind, &*loss.what))),
            [(kind, what)]
        );
    }
}

#[test]
fn a_merge_keeps_a_bignumeric() {
    let (big, plain) = (table("a BIGNUMERIC(10,2)"), table("a NUMERIC(12,2)"));
    for order in [[&big, &plain], [&plain, &big]] {
        let both = merged(&order, &[]).unwrap();
        assert!(
            text_of(&both, Format::BigQueryDdl).contains("a BIGNUMERIC(12, 2)")
                && both.losses.is_empty()
        );
    }
}
