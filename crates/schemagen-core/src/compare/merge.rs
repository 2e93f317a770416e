//! The narrowest schema that holds several.

use super::merger::Merger;
use crate::passes::{Adjustments, Renaming};
use crate::{Engine, Error, ErrorKind, LossKind, Observations, Result, Rows, Schema, TypeOverride};

/// Merges schemas, each with the name that messages are to call it by. The first one's order and
/// descriptions are kept, and a field that some lack becomes nullable. `overrides` are applied
/// first, which settles conflicts.
pub fn merge(schemas: Vec<(String, Schema)>, overrides: &[TypeOverride]) -> Result<Schema> {
    let adjustments = Adjustments { overrides: overrides.to_vec(), ..Adjustments::default() };
    Merge { adjustments, ..Merge::default() }.run(schemas)
}

/// How to [`merge`] schemas.
#[derive(Debug, Clone, Default)]
pub struct Merge {
    /// The engine that is to read the data of every schema under the result. `None` means the
    /// engine of each.
    pub engine: Option<Engine>,
    /// Applied to the schemas before they are merged.
    pub adjustments: Adjustments,
    /// Applied next, so that fields of different names can be merged.
    pub renaming: Renaming,
}

impl Merge {
    /// The types of the result do not depend on the order of the schemas.
    pub fn run(&self, named_schemas: Vec<(String, Schema)>) -> Result<Schema> {
        let (names, mut schemas): (Vec<_>, Vec<_>) = named_schemas.into_iter().unzip();
        let named = self.engine.or(self.adjustments.engine());
        let mut engines: Vec<_> = schemas
            .iter()
            .map(|schema| schema.engine_or_own(named.or(schema.home_engine())))
            .collect();
        engines.sort();
        engines.dedup();
        self.renaming.refuse_to_join(&schemas)?;
        self.renaming.apply_after(&self.adjustments, &mut schemas, &engines)?;
        let Some(first) = schemas.first() else {
            return Err(Error::new(ErrorKind::Usage, "there is no schema to merge"));
        };
        let mut merged = first.with_fields(Vec::new());
        // The default engine applies anyway, but must not take the others' types for its own.
        if schemas.iter().any(|schema| schema.engine != first.engine) {
            merged.engine = first.engine.filter(|engine| *engine != Default::default());
        }
        // Otherwise the writers see to it, for all of the result.
        if !merged.hides_null_lists()
            && engines.iter().any(|engine| engine.rules().has_null_arrays())
        {
            for schema in schemas.iter_mut().filter(|schema| schema.hides_null_lists()) {
                schema.allow_unstated_nulls();
            }
        }
        let (fields, losses) = Merger::run(&names, &schemas, &engines)?;
        merged.fields = fields;
        gather_facts(&mut merged, schemas);
        merged.losses.extend(losses);
        merged.check_limits()?;
        Ok(merged)
    }
}

/// If the rows of one schema exist, so do some of the result's.
fn gather_facts(merged: &mut Schema, schemas: Vec<Schema>) {
    (merged.observed, merged.declared) = (None, Vec::new());
    // An enum does not hold the strings of a schema that has none.
    let are_all_declared = schemas.iter().all(|schema| !schema.declared.is_empty());
    let mut said = std::collections::HashSet::new();
    for schema in schemas {
        for declaration in schema.declared {
            if are_all_declared {
                merged.declared.push(declaration);
            } else {
                merged.losses.extend(declaration.losses);
            }
        }
        if !merged.rows.exist() && schema.rows.exist() {
            merged.rows = Rows::Existing;
        }
        if let Some(table) = schema
            .table
            .filter(|table| !merged.table.as_ref().is_some_and(|kept| kept.has_clauses_of(table)))
        {
            merged
                .losses
                .extend(table.losses_if_dropped("a merged table has the clauses of the first"));
        }
        for loss in schema.losses {
            // What is said of a whole schema, or was asked of all, is said once.
            let may_repeat = !loss.path.is_root() && loss.kind != LossKind::Renamed;
            if may_repeat || said.insert((loss.path.clone(), loss.what.clone(), loss.why.clone())) {
                merged.losses.push(loss);
            }
        }
        merged.engine_losses.extend(schema.engine_losses);
        if let Some(observed) = schema.observed {
            gather_observations(merged.observed.get_or_insert_default(), observed);
        }
    }
}

fn gather_observations(all: &mut Observations, more: Observations) {
    for partition in more.partitions {
        match all.partitions.iter_mut().find(|known| known.name == partition.name) {
            Some(known) => {
                known.data_type =
                    crate::lattice::join_or_json(&[&known.data_type, &partition.data_type])
            }
            None => all.partitions.push(partition),
        }
    }
    all.odd_numbers.extend(more.odd_numbers);
    all.twins_together.extend(more.twins_together);
    all.oddities.extend(more.oddities);
}
