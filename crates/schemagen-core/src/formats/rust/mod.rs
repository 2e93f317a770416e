//! Rust structs that read and write a schema's JSON rows with serde.
//!
//! `plan` names the structs and chooses their types, and `print` turns each into source.

mod docs;
mod identifiers;
mod package;
mod plan;
mod print;
mod types;

use std::collections::BTreeSet;

use super::registry::{Descriptor, Packager, Render, Writer};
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
    also_holds: None,
    readers: &[],
    writer: Some(Writer {
        file_stem: module_name,
        package: Some(Packager {
            stem: package::module_name,
            folder_index: Some(package::INDEX),
            write: package::write,
        }),
        ..Writer::new(&["rs"], Render::Text(write))
    }),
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
    items: Vec<String>,
}

/// The module that spells values in JSON.
#[derive(Default, Template)]
#[template(path = "wire.rs.txt")]
struct Wire {
    helpers: BTreeSet<Helper>,
    writes_decimals_as_numbers: bool,
}

impl Wire {
    fn uses(&self, helper: Helper) -> bool {
        self.helpers.contains(&helper)
    }

    /// As a file of its own, without the `mod wire {` around it.
    fn as_file(&self) -> Result<String> {
        let inline = render(self)?;
        let lines: Vec<_> =
            inline.lines().map(|line| line.strip_prefix("    ").unwrap_or(line)).collect();
        let [comment, _opening, body @ .., _closing] = &lines[..] else { return Ok(inline) };
        let items = vec![comment.replacen("///", "//!", 1), body.join("\n")];
        render(&RustModule { dependencies: Vec::new(), items })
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
    Ok(generate(schema, &options_for(options))?.map(|generated| generated.source))
}

fn options_for(options: &WriteOptions) -> Options {
    let WriteOptions { name, table, derives, .. } = options.clone();
    Options { name, table, derives, ..Options::default() }
}

/// The structs for a schema.
pub fn generate(schema: &Schema, options: &Options) -> Result<Written<Generated>> {
    schema.check_limits()?;
    let plan = plan::plan(schema, options)?;
    let mut items = structs_of(&plan)?;
    if !plan.helpers.is_empty() {
        let writes_decimals_as_numbers = schema.rows == Rows::Inferred;
        items.push(render(&Wire { helpers: plan.helpers, writes_decimals_as_numbers })?);
    }
    let source =
        render(&RustModule { dependencies: Crate::dependency_lines(&plan.crates), items })?;
    let needs_exact_floats = plan.crates.contains(&Crate::ExactFloats);
    Ok(Written { output: Generated { source, needs_exact_floats }, losses: plan.losses })
}

fn structs_of(plan: &plan::Plan) -> Result<Vec<String>> {
    plan.structs.iter().map(|planned| print::print(planned, plan.has_raw_json)).collect()
}
