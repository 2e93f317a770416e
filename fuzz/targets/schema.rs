//! A schema file gives an error, or a schema that every writer takes and that reads back.
//! `PARSER` says which reader to keep to.

#![no_main]

use schemagen::{Format, Schema, WriteOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let formats: &[Format] = match std::env::var("PARSER").as_deref() {
        Ok("ddl") => &[Format::SparkDdl, Format::BigQueryDdl],
        Ok("tree") => &[Format::Tree],
        Ok("inline") => &[Format::BigQuery],
        _ => &[Format::Arrow],
    };
    for schema in formats.iter().filter_map(|format| Schema::from_reader(bytes, Some(*format)).ok())
    {
        for &format in Format::ALL {
            if let Ok(written) = format.write(&schema, &WriteOptions::default())
                && format.is_readable()
                && !written.is_lossy()
            {
                let read = Schema::from_reader(&written.output[..], Some(format));
                assert!(read.is_ok(), "{format}: {read:?}");
            }
        }
    }
});
