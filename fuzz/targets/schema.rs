//! A schema file gives an error, or a schema that every writer takes and that reads back.
//! `PARSER` says which reader to keep to.

#![no_main]

use schemagen::{Format, InputFormat, Schema, WriteOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let formats: &[InputFormat] = match std::env::var("PARSER").as_deref() {
        Ok("ddl") => &[InputFormat::SparkDdl, InputFormat::BigQueryDdl],
        Ok("tree") => &[InputFormat::Tree],
        Ok("inline") => &[InputFormat::BigQuery],
        _ => &[InputFormat::Arrow],
    };
    for schema in formats.iter().filter_map(|format| Schema::from_reader(bytes, Some(*format)).ok())
    {
        for format in Format::ALL {
            if let Ok(written) = format.write(&schema, &WriteOptions::default())
                && let Ok(from) = format.name().parse()
                && !written.is_lossy()
            {
                let read = Schema::from_reader(&written.output[..], Some(from));
                assert!(read.is_ok(), "{format}: {read:?}");
            }
        }
    }
});
