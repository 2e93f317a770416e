//! A damaged schema file gives a schema or an error, and never a panic.

use std::sync::Arc;

use parquet::arrow::ArrowWriter;
use schemagen::{Format, Schema, WriteOptions};
use schemagen_tests::random_json::damaged;
use schemagen_tests::random_schema::schema;

use crate::{columns, spelt, text_of};

fn parquet(schema: &Schema) -> Vec<u8> {
    let arrow = Arc::new(schemagen::to_arrow(schema).unwrap().output);
    ArrowWriter::try_new(Vec::new(), arrow, None).and_then(ArrowWriter::into_inner).unwrap()
}

/// Whether it was refused. What is read must also be safe to write.
fn is_refused(bytes: &[u8]) -> bool {
    let write_all = |schema: Schema| {
        Format::ALL.iter().filter(|to| to.write(&schema, &WriteOptions::default()).is_ok()).count()
    };
    Schema::from_reader(bytes, None).map(write_all).is_err()
}

#[test]
fn binary_files_survive_any_one_byte_changed_or_a_cut() {
    const COLUMNS: &str = "a: DECIMAL(12,2) NOT NULL COMMENT 'x', b: ARRAY<STRUCT<c: TIMESTAMP>>, d: MAP<STRING, UINT64>";
    let schema = columns(COLUMNS);
    let arrow = Format::Arrow.write(&schema, &WriteOptions::default()).unwrap().output;
    for file in [arrow, parquet(&schema)] {
        assert_eq!(spelt(&Schema::from_reader(&file[..], None).unwrap()), COLUMNS);
        let mut refused = 0;
        for at in 0..file.len() {
            for byte in [0, 0x7f, 0xff, file[at] ^ 1] {
                refused +=
                    usize::from(is_refused(&[&file[..at], &[byte], &file[at + 1..]].concat()));
            }
            // A stream is whole without its last eight bytes, which only mark its end.
            assert!(at + 8 >= file.len() || is_refused(&file[..at]), "cut at {at}");
        }
        assert!(refused > file.len() / 4, "{refused} of {}", file.len());
    }
}

#[test]
fn text_files_survive_random_damage() {
    use Format::{ArrowJson, BigQuery, BigQueryDdl, JsonSchema, Spark, SparkDdl, Tree};
    for format in [BigQuery, BigQueryDdl, Spark, SparkDdl, Tree, ArrowJson, JsonSchema] {
        let is_hostile = !matches!(format, BigQuery | BigQueryDdl);
        let files = (0..200).map(|seed| damaged(&text_of(&schema(seed, is_hostile), format), seed));
        assert!(files.filter(|file| is_refused(file)).count() > 50, "{format}");
    }
}
