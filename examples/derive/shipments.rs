//! Prints rows, and their schema for BigQuery and for PySpark: `cargo run --example shipments`.

use schemagen::{Format, SparkSchema};
use serde::Serialize;

#[derive(Serialize, SparkSchema)]
struct Shipment {
    /// The number on the label.
    id: u64,
    #[spark(r#type = "decimal(8,3)", metadata(unit = "kg"))]
    weight: f64,
    #[serde(flatten)]
    status: Status,
}

#[derive(Serialize, SparkSchema)]
#[serde(tag = "status", rename_all = "snake_case")]
enum Status {
    Packed,
    Delivered { on: chrono::NaiveDate },
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let delivered = Status::Delivered { on: "2026-03-04".parse()? };
    for (id, status) in (1..).zip([Status::Packed, delivered]) {
        println!("{}", serde_json::to_string(&Shipment { id, weight: 1.25, status })?);
    }
    for format in [Format::BigQuery, Format::PySpark] {
        println!("\n{}", format.write_text(&Shipment::schema())?.output);
    }
    Ok(())
}

#[test]
fn the_table_has_not_drifted() -> schemagen::Result<()> {
    let table = schemagen::Schema::parse(include_str!("shipments.sql"), None)?;
    let drift = schemagen::diff(&table, &Shipment::schema(), None);
    assert!(drift.changes.is_empty(), "{:#?}", drift.changes);
    Ok(())
}
