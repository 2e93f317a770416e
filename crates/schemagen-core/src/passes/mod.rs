//! Options that turn one schema into another before it is written, checked or merged.

mod matching;
mod renaming;
mod set;

pub use matching::Match;
pub use renaming::Renaming;

pub use crate::grammar::marker::keep_spelling;

use crate::{Engine, Result, Schema, TypeOverride};

/// What the user asks to have changed. Every command applies it in the order of these fields.
#[derive(Debug, Clone, Default)]
pub struct Adjustments {
    /// `--match`.
    pub matching: Option<Match>,
    /// `--set`.
    pub overrides: Vec<TypeOverride>,
}

impl Adjustments {
    /// The engine that these are for, if they say.
    pub fn engine(&self) -> Option<Engine> {
        self.matching.map(|_| Match::ENGINE)
    }

    /// Changes the schemas, for use with `engines`. Each override is applied to those that have
    /// its path, and one that fits none is an error.
    pub fn apply(&self, schemas: &mut [Schema], engines: &[Engine]) -> Result<()> {
        if let Some(way) = self.matching {
            for schema in &mut *schemas {
                schema.match_with(way);
            }
        }
        for wanted in &self.overrides {
            let (mut is_applied, mut first_error) = (false, None);
            for schema in &mut *schemas {
                match schema.set_for(wanted, engines, |_, _| None) {
                    Ok(()) => is_applied = true,
                    Err(error) => first_error = first_error.or(Some(error)),
                }
            }
            if let Some(error) = first_error.filter(|_| !is_applied) {
                return Err(error);
            }
        }
        if !self.overrides.is_empty() {
            schemas.iter().try_for_each(Schema::check_limits)?;
        }
        Ok(())
    }
}
