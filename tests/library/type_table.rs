//! Keeps the table in `docs/types.md` true. With `UPDATE_DOCS=1` it rewrites the table.

use schemagen::{Format, Schema};
use schemagen_tests::random_schema::SCALARS;

use crate::columns;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/types.md");
const HEADER: &str =
    "| Type | BigQuery | Spark | Arrow | Avro | JSON Schema | Iceberg | Rust | PySpark | C# |\n";
const NESTED: [&str; 4] =
    ["ARRAY<DATE>", "ARRAY<ARRAY<DATE>>", "MAP<STRING, DATE>", "STRUCT<x: DATE>"];

/// The type that a format writes for the only field, and a mark if it reports a loss.
fn cell(schema: &Schema, format: Format) -> String {
    let written = format.write_text(schema).unwrap();
    let text = written.output.split_whitespace().collect::<Vec<_>>().join(" ");
    let text = text.replace("( ", "(").replace("< ", "<").replace(" >", ">");
    let between = |open, close| text.split_once(open).unwrap().1.split_once(close).unwrap().0;
    let class = |name: &str| name.split('(').next().unwrap().to_owned();
    let shown = match format {
        Format::BigQueryDdl => between("(a ", " );").trim_end_matches(" NOT NULL").to_owned(),
        Format::Spark => {
            let ddl = Format::SparkDdl.write_text(schema).unwrap().output;
            ddl["a ".len()..].replace(" NOT NULL\n", "")
        }
        Format::ArrowJson => {
            let arrow = schemagen::to_arrow(schema).unwrap().output;
            match arrow.field(0).data_type() {
                nested if nested.is_nested() => class(&nested.to_string()),
                scalar => scalar.to_string(),
            }
        }
        Format::Avro => word(&text, "/fields/0/type", &["logicalType", "type"]),
        Format::JsonSchema => word(&text, "/properties/a", &["format", "contentEncoding", "type"]),
        Format::Iceberg => word(&text, "/fields/0/type", &["type"]),
        Format::Rust => between("pub a: ", ", }").replace("std::collections::", ""),
        Format::PySpark => class(between("\"a\", ", "nullable=")),
        _ => class(between("\"a\", new ", "isNullable")),
    };
    format!("`{shown}`{}", if written.is_lossy() { " !" } else { "" })
}

/// The first of `keys` that the type at `pointer` has.
fn word(json: &str, pointer: &str, keys: &[&str]) -> String {
    let root: serde_json::Value = json.parse().unwrap();
    let node = root.pointer(pointer).unwrap();
    match keys.iter().find_map(|key| node.get(key)).unwrap_or(node) {
        serde_json::Value::Array(words) if words.len() > 2 => "any".to_owned(),
        serde_json::Value::String(name) => name.clone(),
        other => other.to_string().replace(['"', '[', ']'], "").replace(',', " or "),
    }
}

#[test]
fn the_page_shows_what_the_writers_do() {
    use Format::{ArrowJson, Avro, BigQueryDdl, CSharp, Iceberg, JsonSchema, PySpark, Rust, Spark};
    let mut table = format!("{HEADER}{}|\n", "| --- ".repeat(10));
    for data_type in SCALARS.iter().chain(&NESTED) {
        let schema = columns(&format!("a: {data_type} NOT NULL"));
        let cells =
            [BigQueryDdl, Spark, ArrowJson, Avro, JsonSchema, Iceberg, Rust, PySpark, CSharp]
                .map(|to| cell(&schema, to));
        table += &format!("| `{data_type}` | {} |\n", cells.join(" | "));
    }
    let page = std::fs::read_to_string(PAGE).unwrap();
    let (before, rest) = page.split_at(page.find(HEADER).unwrap());
    let (shown, after) = rest.split_at(rest.find("\n\n").unwrap() + 1);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(PAGE, format!("{before}{table}{after}")).unwrap();
    }
    assert_eq!(shown, table, "run this test with UPDATE_DOCS=1");
}
