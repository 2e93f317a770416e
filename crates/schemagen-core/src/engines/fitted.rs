//! A schema in an engine's own types.

use crate::text::shortened;
use crate::{Error, Result, Schema};

/// A schema as an engine would have it, and all that it refuses in it.
#[derive(Debug)]
pub struct Fitted {
    /// What is refused stays as it was.
    pub schema: Schema,
    /// Each names a field and a rule.
    pub refusals: Vec<Error>,
}

impl Fitted {
    pub(super) fn accepted(schema: Schema) -> Self {
        Self { schema, refusals: Vec::new() }
    }

    /// The schema, or an error that names every field that is refused.
    pub fn into_result(self) -> Result<Schema> {
        const SHOWN: usize = 100;
        let mut refusals = self.refusals.into_iter();
        let Some(first) = refusals.next() else { return Ok(self.schema) };
        let mut others: Vec<_> = refusals
            .filter_map(|error| Some(shortened(&error.path()?.to_string(), 80).into_owned()))
            .collect();
        if others.is_empty() {
            return Err(first);
        }
        if others.len() > SHOWN {
            let more = others.split_off(SHOWN).len();
            others.push(format!("and {more} more"));
        }
        Err(first.with_hint(&format!("also refused: {}", others.join(", "))))
    }
}
