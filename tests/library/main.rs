//! The library, as its users call it. One binary, since each takes long to link.

mod agreement;
mod architecture;
mod avro;
mod bigquery;
mod bigquery_loads;
mod builder;
mod check;
mod clauses;
mod compare;
mod damaged;
mod derive;
mod detection;
mod doubles;
mod grow;
mod infer;
mod inputs;
mod json_schema;
mod lakehouse;
mod limits;
mod parquet_types;
mod pasted;
mod recorded;
mod round_trip;
mod scanner;
mod scripts;
mod spark_reads;
mod stored;
mod type_table;

use schemagen::scan::{Infer, Input};
use schemagen::{DataType, Format, Result, Schema};

/// A schema from columns in the type syntax of `--set`.
fn columns(text: &str) -> Schema {
    let Ok(DataType::Struct(fields)) = format!("STRUCT<{text}>").parse() else {
        panic!("these are not columns: {text}")
    };
    Schema::new(fields)
}

/// The inverse of [`columns`].
fn spelt(schema: &Schema) -> String {
    let text = DataType::Struct(schema.fields.clone()).to_string();
    text["STRUCT<".len()..text.len() - 1].to_owned()
}

fn text_of(schema: &Schema, format: Format) -> String {
    format.write_text(schema).unwrap().output
}

fn inferred(infer: &Infer, data: impl AsRef<[u8]>) -> Result<Schema> {
    Ok(infer.run([Input::reader("data", data.as_ref())])?.schema)
}

fn with_options(options: &[(&str, &str)]) -> Infer {
    let mut infer = Infer::default();
    for (name, value) in options {
        infer.scan.options.set(name, value).unwrap();
    }
    infer
}

/// A new folder with these files in it.
fn folder_of(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}
