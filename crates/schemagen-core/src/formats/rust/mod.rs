//! Rust structs that read and write a schema's JSON rows with serde.
//!
//! `plan` names the structs and chooses their types, and `print` turns each into source.

mod docs;
mod identifiers;
mod plan;
mod print;
mod types;

use std::collections::BTreeSet;

use super::registry::{Descriptor, Render, Writer};
use crate::grammar::source_code::render;
use crate::{Path, Result, Rows, Schema, WriteOptions, Written};
use askama::Template;

pub use self::identifiers::included_file_stem;
use self::identifiers::module_name;
use self::types::{Crate, Helper};

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "rust",
    engine: None,
    extensions: &[],
    holds_data: false,
    reader: None,
    writer: Some(Writer { file_stem: module_name, ..Writer::new(&["rs"], Render::Text(write)) }),
};

/// How to shape the structs.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The root struct's name, exactly.
    pub name: Option<String>,
    /// Any text to make that name of if there is none: `orders` gives `Orders`.
    pub table: Option<String>,
    /// More derives for every struct. `SparkSchema` also brings the attributes that it needs.
    pub derives: Vec<String>,
    /// More derives for the struct at a path.
    pub derives_at: Vec<(Path, String)>,
    /// A Rust type of the user's own for the values at a path.
    pub types_at: Vec<(Path, String)>,
    /// More attributes for the field at a path.
    pub attributes_at: Vec<(Path, String)>,
}

#[derive(Template)]
#[template(path = "rust.rs.txt")]
struct RustModule {
    dependencies: Vec<String>,
    structs: Vec<String>,
    helpers: BTreeSet<Helper>,
    writes_decimals_as_numbers: bool,
}

impl RustModule {
    fn uses(&self, helper: Helper) -> bool {
        self.helpers.contains(&helper)
    }
}

/// A module that can be a file of its own or be `include!`d.
#[derive(Debug)]
pub struct Generated {
    /// Its source.
    pub source: String,
    /// Without serde_json's feature `float_roundtrip`, it may read a number as its neighbour.
    pub needs_exact_floats: bool,
}

fn write(schema: &Schema, options: &WriteOptions) -> Result<Written> {
    let WriteOptions { name, table, derives, .. } = options.clone();
    let written = generate(schema, &Options { name, table, derives, ..Options::default() })?;
    Ok(written.map(|generated| generated.source))
}

/// The structs for a schema.
pub fn generate(schema: &Schema, options: &Options) -> Result<Written<Generated>> {
    schema.check_limits()?;
    let plan = plan::plan(schema, options)?;
    let module = RustModule {
        dependencies: Crate::dependency_lines(&plan.crates),
        structs: plan
            .structs
            .iter()
            .map(|planned| print::print(planned, plan.has_raw_json))
            .collect::<Result<_>>()?,
        helpers: plan.helpers,
        writes_decimals_as_numbers: schema.rows == Rows::Inferred,
    };
    let needs_exact_floats = plan.crates.contains(&Crate::ExactFloats);
    Ok(Written {
        output: Generated { source: render(&module)?, needs_exact_floats },
        losses: plan.losses,
    })
}
