//! Writes the inputs that the engine tests take from the Rust tests, to the folder given.

use std::fs;
use std::path::PathBuf;

use schemagen::{Format, WriteOptions};
use schemagen_tests::random_json::{Layout, records};
use schemagen_tests::{gallery, random_schema};
use serde_json::json;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder")?);
    for folder in ["schemas", "data"] {
        fs::create_dir_all(root.join(folder))?;
    }
    for seed in 0..90 {
        let format = [Format::Spark, Format::Arrow, Format::BigQuery][seed as usize % 3];
        let schema = random_schema::schema(seed, format != Format::BigQuery);
        let file = root.join(format!("schemas/random_{seed}.{}", format.extension()));
        fs::write(file, format.write(&schema, &WriteOptions::default())?.output)?;
    }
    for seed in 0..500 {
        fs::write(root.join(format!("data/{seed}.jsonl")), records(seed, Layout::Lines))?;
    }
    let mut exhibits = Vec::new();
    for gallery::Exhibit { name, schema, rows, .. } in gallery::all() {
        let json_schema = Format::JsonSchema.write_text(&schema)?.output;
        let schema = Format::Spark.write_text(&schema)?.output;
        exhibits.push(
            json!({"name": name, "schema": schema, "json_schema": json_schema, "rows": rows}),
        );
    }
    fs::write(root.join("gallery.json"), json!(exhibits).to_string())?;
    fs::write(root.join("scalars.json"), json!(random_schema::SCALARS).to_string())?;
    Ok(fs::write(root.join("hostile.json"), json!(random_schema::HOSTILE_TEXTS).to_string())?)
}
