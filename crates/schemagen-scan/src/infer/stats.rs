//! How often each path is present and null, and where its types conflict.

use std::fmt;

use schemagen_core::text::{counted, printable};
use schemagen_core::{DataType, Path, Schema, Step, Trail};

use super::maps::find_maps;
use super::shape::{Seen, Shape};
use crate::pool::{Ledger, Location};
use crate::scanner::Kind;

/// What was seen at each path. `Display` prints a table.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The records read.
    pub records: u64,
    /// In the schema's order.
    pub paths: Vec<PathStats>,
}

/// What was seen at one path.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct PathStats {
    /// Where.
    pub path: Path,
    /// How many values there were, nulls included.
    pub present: u64,
    /// How many there could have been: the objects around a field, or else `present`.
    pub possible: u64,
    /// How many were null.
    pub nulls: u64,
    /// Each JSON type, how often it came and, if types conflict, where it came first.
    pub types: Vec<(&'static str, u64, Option<Location>)>,
}

impl Stats {
    pub(super) fn new(shape: &Shape, schema: &Schema, ledger: &Ledger) -> Self {
        let mut root = shape.root.clone();
        if shape.has_maps {
            find_maps(&mut root);
        }
        let mut stats = Self { records: ledger.records, paths: Vec::new() };
        stats.add_inner(&root, &DataType::Struct(schema.fields.clone()), &Trail::ROOT, ledger);
        stats
    }

    fn add_inner(&mut self, node: &Seen, data_type: &DataType, trail: &Trail, ledger: &Ledger) {
        let mut add = |inner: Option<&Seen>, inner_type, step, possible: Option<u64>| {
            let Some(inner @ Seen { tally, .. }) = inner else { return };
            let kinds = || tally.kinds().filter(|kind| *kind != Kind::Null);
            let conflicts =
                kinds().count() > 1 && matches!(inner_type, &DataType::Json | &DataType::String(_));
            let types = kinds().map(|kind| {
                (
                    kind.name(),
                    tally.count(kind),
                    ledger.locate(tally.first[kind as usize]).filter(|_| conflicts),
                )
            });
            let (trail, present) =
                (&trail.step(step), tally.total() - possible.map_or(0, |_| tally.repeats));
            self.paths.push(PathStats {
                path: trail.into(),
                present,
                possible: possible.unwrap_or(present),
                nulls: tally.count(Kind::Null),
                types: types.collect(),
            });
            self.add_inner(inner, inner_type, trail, ledger);
        };
        match data_type {
            DataType::Struct(fields) => {
                let objects = Some(node.tally.count(Kind::Object));
                for field in fields {
                    add(
                        node.members.get(&field.name),
                        &field.data_type,
                        Step::Field(&*field.name),
                        objects,
                    );
                }
            }
            DataType::List(element) => {
                add(node.elements.as_deref(), &element.data_type, Step::Element, None)
            }
            DataType::Map(_, value) => {
                add(node.map_values.as_deref(), &value.data_type, Step::Value, None)
            }
            _ => {}
        }
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<_> = self
            .paths
            .iter()
            .map(|stats| printable(&stats.path.to_string()).into_owned())
            .collect();
        let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0).clamp(4, 60);
        writeln!(
            f,
            "{}\n{:width$}  {:>10} {:>6}  {:>10}  types",
            counted(self.records, "record"),
            "path",
            "present",
            "",
            "null"
        )?;
        for (name, stats) in names.iter().zip(&self.paths) {
            // Rounded down, so that 100% means always.
            let share =
                (stats.present * 1000).checked_div(stats.possible).unwrap_or(0) as f64 / 10.0;
            write!(f, "{name:width$}  {:>10} {share:>5.1}%  {:>10}", stats.present, stats.nulls)?;
            for (index, (kind, count, first)) in stats.types.iter().enumerate() {
                write!(f, "{}{kind}", if index == 0 { "  " } else { ", " })?;
                if let Some(first) = first {
                    write!(f, " ({count}, first at {first})")?;
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
