//! An `ALTER TABLE` in one file changes the table that another file creates.

use std::collections::HashMap;
use std::path::Path;

use super::{Entry, Naming, Tables};
use crate::grammar::sql::Alteration;
use crate::text::{fold_case, natural_order};

/// The files that change tables which they do not create.
#[derive(Default)]
pub(super) struct Migrations(Vec<(String, Vec<Alteration>)>);

impl Migrations {
    pub fn add(&mut self, file: String, alterations: Vec<Alteration>) {
        if !alterations.is_empty() {
            self.0.push((file, alterations));
        }
    }

    /// Runs the files in the order of their names.
    pub fn apply(mut self, tables: &mut Tables) {
        if self.0.is_empty() {
            return;
        }
        self.0.sort_by_cached_key(|(file, _)| natural_order(file));
        let mut by_last_part = HashMap::<String, Vec<usize>>::new();
        for (at, entry) in
            tables.entries.iter().enumerate().filter(|(_, one)| one.naming == Naming::Table)
        {
            by_last_part.entry(fold_case(entry.name.last())).or_default().push(at);
        }
        for (file, alterations) in self.0 {
            for alteration in alterations {
                let candidates = by_last_part.get(&fold_case(alteration.table.last()));
                let meant = meant(
                    &tables.entries,
                    candidates.map_or(&[], Vec::as_slice),
                    &alteration,
                    &file,
                );
                if meant.is_empty() || meant.len() > 1 && !alteration.changes_columns() {
                    tables.notes.push(alteration.note(&file));
                    continue;
                }
                for &at in &meant {
                    let entry = &mut tables.entries[at];
                    let outcome = match &mut entry.schema {
                        Ok(_) if meant.len() > 1 => Err(alteration.ambiguity()),
                        Ok(schema) => alteration.apply(schema).and_then(|()| schema.check_limits()),
                        Err(_) => Ok(()),
                    };
                    if let Err(error) = outcome {
                        entry.schema = Err(error.in_file(&file).in_table(&entry.name));
                    }
                    if let Some(new) = alteration.new_name() {
                        entry.name = entry.name.renamed(&new);
                        let same_word = by_last_part.entry(fold_case(new.last())).or_default();
                        same_word.extend(Some(at).filter(|at| !same_word.contains(at)));
                    }
                }
            }
        }
    }
}

/// The table that was created last before `file` in its folder. Failing that, all that are in its
/// folder, or else all others that have the very same name.
fn meant(
    entries: &[Entry],
    candidates: &[usize],
    alteration: &Alteration,
    file: &str,
) -> Vec<usize> {
    let agrees =
        |at: &usize| entries[*at].file != file && entries[*at].name.agrees_with(&alteration.table);
    let is_neighbour =
        |at: &usize| Path::new(&entries[*at].file).parent() == Path::new(file).parent();
    let (neighbours, mut others): (Vec<_>, Vec<_>) =
        candidates.iter().copied().filter(agrees).partition(is_neighbour);
    let (own_order, order_of) =
        (natural_order(file), |at: &usize| natural_order(&entries[*at].file));
    if let Some(latest) =
        neighbours.iter().copied().filter(|at| order_of(at) < own_order).max_by_key(order_of)
    {
        return vec![latest];
    }
    others.retain(|at| {
        entries[*at].counts() && entries[*at].name.0.len() == alteration.table.0.len()
    });
    if neighbours.is_empty() { others } else { neighbours }
}
