//! A schema file gives an error, or a schema that every writer takes and that reads back.
//! `PARSER` says which reader to keep to.

#![no_main]

use schemagen::{Format, Schema, Tables, WriteOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let formats: &[_] = match std::env::var("PARSER").as_deref() {
        Ok("ddl") => &[None, Some(Format::SparkDdl), Some(Format::BigQueryDdl)],
        Ok("tree") => &[Some(Format::Tree)],
        Ok("python") => &[Some(Format::PySpark)],
        Ok("avro") => &[Some(Format::Avro)],
        Ok("json_schema") => &[Some(Format::JsonSchema)],
        Ok("iceberg") => &[Some(Format::Iceberg)],
        Ok("inline") => &[Some(Format::BigQuery)],
        _ => &[Some(Format::Arrow)],
    };
    let sources = formats.iter().filter_map(|format| Tables::from_reader(bytes, *format).ok());
    for schema in sources.flat_map(|tables| tables.entries).filter_map(|entry| entry.schema.ok()) {
        for &format in Format::ALL {
            if let Ok(written) = format.write(&schema, &WriteOptions::default())
                && let read_as = if format == Format::SparkSql { Format::SparkDdl } else { format }
                && read_as.is_readable()
                && !written.is_lossy()
                && !schema.fields.is_empty()
            {
                let read = Schema::from_reader(&written.output[..], Some(read_as));
                assert!(read.is_ok(), "{format}: {read:?}");
            }
        }
    }
});
