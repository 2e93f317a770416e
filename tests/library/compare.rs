//! `diff` and `merge`.

use schemagen::{
    ChangeKind, DataType, Engine, ErrorKind, Format, Schema, TypeOverride, WriteOptions, diff,
    merge,
};
use schemagen_tests::random_schema::schema;

use crate::{columns, spelt};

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
        ("a BIGINT", "a STRING", Retyped, false, true),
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
                assert!(is_reported, "seed {seed}, {:?} to {format}: {change}", old.origin);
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
        assert_eq!(merged(&[&both, &right, &left], &[]).unwrap(), both, "seed {seed}");
        let changes = diff(&left, &both, Some(Engine::Spark));
        assert!(!changes.is_breaking(), "seed {seed}: {changes:?}");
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
