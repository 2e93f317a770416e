//! Names that differ only by case, which to BigQuery are one.

use std::collections::{HashMap, HashSet};

use super::fit::Fitter;
use crate::lattice::join_or_json;
use crate::text::fold_case;
use crate::{Error, Field, Loss, LossKind, Path, Remedy, Trail};

const RULE: &str = "BigQuery's column names ignore case and must differ";

impl Fitter {
    /// Whether an object of the rows may have two of `fields` whose names differ only by case.
    pub fn has_twins_together(&self, fields: &[Field], trail: &Trail) -> bool {
        let mut names = HashSet::new();
        self.may_meet(trail) && !fields.iter().all(|field| names.insert(fold_case(&field.name)))
    }

    fn may_meet(&self, object: &Trail) -> bool {
        match &self.twins_together {
            Some(paths) => !paths.is_empty() && paths.contains(&Path::from(object).folded()),
            None => true,
        }
    }

    /// Twins in rows that exist share the first one's column. Others are refused.
    pub fn without_case_twins(&mut self, fields: Vec<Field>, parent: &Trail) -> Vec<Field> {
        let mut positions = HashMap::with_capacity(fields.len());
        let mut kept = Vec::<Field>::with_capacity(fields.len());
        for field in fields {
            let position = *positions.entry(fold_case(&field.name)).or_insert(kept.len());
            let Some(first) = kept.get_mut(position) else {
                kept.push(field);
                continue;
            };
            let trail = &parent.field(&field.name);
            if !self.keeps_rows {
                let message = format!("{RULE}, but `{}` is there already", first.name);
                self.refusals
                    .push(Error::unsupported(message).with_remedy(Remedy::Rename).at(trail));
                kept.push(field);
                continue;
            }
            self.losses.push(if self.may_meet(parent) {
                let what = format!(
                    "shares the column `{}`, and a row that has both does not load",
                    first.name
                );
                Loss::new(LossKind::Unreadable, trail, what, RULE).with_remedy(Remedy::Rename)
            } else {
                let what = format!("shares the column `{}`, so no row may have both", first.name);
                Loss::new(LossKind::Reshaped, trail, what, RULE)
            });
            first.data_type = join_or_json(&[&first.data_type, &field.data_type]);
            first.nullable = true;
        }
        kept
    }
}
