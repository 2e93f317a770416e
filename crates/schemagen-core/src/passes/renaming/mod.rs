//! `--rename`, `--drop` and `--fix-names`.

mod clauses;
mod facts;
mod plan;

use std::collections::HashMap;

use self::plan::{Fate, Plan, clash_with};
use super::Adjustments;
use super::set::spellings;
use crate::{Engine, Error, ErrorKind, Path, Rename, Result, Schema, TypeOverride};

/// The fields to rename or to leave out. Every path is the input's, so their order does not matter.
#[derive(Debug, Clone, Default)]
pub struct Renaming {
    /// `--rename`.
    pub renames: Vec<Rename>,
    /// `--drop`.
    pub drops: Vec<Path>,
    /// `--fix-names`: rename each other field whose name the engine forbids.
    pub fix_names: bool,
    /// Whose rules for names apply. With `None`, any name is allowed.
    pub engine: Option<Engine>,
}

impl Renaming {
    /// Whether nothing is asked for.
    pub fn is_empty(&self) -> bool {
        self.renames.is_empty() && self.drops.is_empty() && !self.fix_names
    }

    /// Changes the schemas, and adds a note for each change. A path is applied to those that have
    /// it, and one that fits none is an error. After an error they are as they were.
    pub fn apply(&self, schemas: &mut [Schema]) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let plans = self.plans(schemas)?;
        let has_several = plans.len() > 1;
        Error::all(plans.iter().flat_map(|plan| {
            plan.clashes().into_iter().map(|clash| match &plan.table {
                Some(table) if has_several => clash.in_table(table),
                _ => clash,
            })
        }))?;
        for (schema, plan) in schemas.iter_mut().zip(&plans) {
            facts::carry_out(plan, schema);
            clauses::follow_in_references(&plans, schema);
        }
        Ok(())
    }

    /// Applies the adjustments first. A `--set` whose path no input has comes last, since a writer
    /// knows only the new names when it suggests one.
    pub fn apply_after(
        &self,
        adjustments: &Adjustments,
        schemas: &mut [Schema],
        engines: &[Engine],
    ) -> Result<()> {
        if self.is_empty() {
            return adjustments.apply(schemas, engines);
        }
        let matching = adjustments.matching;
        Adjustments { matching, overrides: Vec::new() }.apply(schemas, engines)?;
        let ignores_case = engines.iter().any(|engine| engine.rules().ignores_case());
        let is_in_input = |wanted: &TypeOverride| {
            schemas.iter().any(|one| spellings(&one.fields, &wanted.path, ignores_case).is_ok())
        };
        let (first, last) = adjustments.overrides.iter().cloned().partition(is_in_input);
        Adjustments { matching: None, overrides: first }.apply(schemas, engines)?;
        self.apply(schemas)?;
        Adjustments { matching: None, overrides: last }.apply(schemas, engines)
    }

    /// For schemas that are to be merged: two forbidden names must not become one across them.
    pub(crate) fn refuse_to_join(&self, schemas: &[Schema]) -> Result<()> {
        if !self.fix_names {
            return Ok(());
        }
        // A path that fits no schema is reported when it is applied.
        let (plans, mut first_names) = (self.plans(schemas).unwrap_or_default(), HashMap::new());
        for plan in &plans {
            for path in &plan.fixed {
                let Some(moved) = plan.moved(path) else { continue };
                let first = first_names.entry(moved.clone()).or_insert(path.last_word());
                if *first != path.last_word() {
                    return Err(clash_with(first, moved.last_word(), path.clone()));
                }
            }
        }
        Ok(())
    }

    fn plans(&self, schemas: &[Schema]) -> Result<Vec<Plan>> {
        for Rename { path, name } in &self.renames {
            if let Some(rule) = self.engine.and_then(|one| one.rules().broken_name_rule(name)) {
                let message = format!("it cannot be renamed to `{name}`: {rule}");
                return Err(Error::new(ErrorKind::Usage, message).at(path.clone()));
            }
        }
        let mut plans: Vec<_> = schemas.iter().map(|one| Plan::new(one, self.engine)).collect();
        let renames = self.renames.iter().map(|one| (&one.path, Fate::Renamed(one.name.clone())));
        for (path, fate) in renames.chain(self.drops.iter().map(|path| (path, Fate::Dropped))) {
            let found: Vec<_> = plans.iter().map(|plan| plan.find(path)).collect();
            if let Some(Err(first)) = found.first().filter(|_| found.iter().all(Result::is_err)) {
                return Err(first.clone());
            }
            for (plan, paths) in plans.iter_mut().zip(found) {
                plan.decide(paths.unwrap_or_default(), &fate)?;
            }
        }
        if self.fix_names {
            plans.iter_mut().for_each(Plan::fix_names);
        }
        Ok(plans)
    }
}
