//! Changes the fields, and all that a schema says about them by their paths.

use std::mem::take;

use super::clauses::follow_in_sql;
use super::plan::{Fate, Plan};
use crate::{DataType, Declaration, Field, Loss, LossKind, Observations, Path, Schema, Trail};

pub(super) fn carry_out(plan: &Plan, schema: &mut Schema) {
    if plan.is_empty() {
        return;
    }
    change_fields(plan, &mut schema.fields, &Trail::ROOT);
    if let Some(observed) = &mut schema.observed {
        follow_in_observations(plan, observed);
    }
    for declaration in &mut schema.declared {
        follow_in_declaration(plan, declaration);
    }
    schema.losses.retain_mut(|loss| follow_in_loss(plan, loss));
    schema.engine_losses.retain_mut(|(_, loss)| follow_in_loss(plan, loss));
    follow_in_sql(plan, schema);
    schema.losses.extend(plan.notes());
}

fn change_fields(plan: &Plan, fields: &mut Vec<Field>, parent: &Trail) {
    fields.retain_mut(|field| {
        let name = field.name.clone();
        let trail = &parent.field(&name);
        match plan.fate(&trail.into()) {
            Some(Fate::Dropped) => return false,
            Some(Fate::Renamed(name)) => field.name.clone_from(name),
            None => {}
        }
        field.rewrite_types(trail, |trail, data_type| {
            if let DataType::Struct(children) = data_type {
                change_fields(plan, children, trail);
            }
        });
        true
    });
}

/// Moves a path, and says whether its field is still there.
pub(super) fn follow(plan: &Plan, path: &mut Path) -> bool {
    plan.moved(path).map(|moved| *path = moved).is_some()
}

/// The note of an earlier change tells of that one's input.
fn follow_in_loss(plan: &Plan, loss: &mut Loss) -> bool {
    loss.kind == LossKind::Renamed || follow(plan, &mut loss.path)
}

fn follow_in_observations(plan: &Plan, observed: &mut Observations) {
    change_fields(plan, &mut observed.partitions, &Trail::ROOT);
    observed.odd_numbers.retain_mut(|path| follow(plan, path));
    observed.twins_together.retain_mut(|path| follow(plan, path));
    observed.oddities.retain_mut(|(path, _)| follow(plan, path));
}

fn follow_in_declaration(plan: &Plan, declaration: &mut Declaration) {
    declaration.losses.retain_mut(|loss| follow_in_loss(plan, loss));
    declaration.overridden.retain_mut(|path| follow(plan, path));
    let now_renamed = plan.fates().map(|(path, _)| (path.clone(), path.last_word().to_owned()));
    // What an earlier change has renamed comes last, and so keeps the name that it had first.
    for (path, name) in now_renamed.chain(take(&mut declaration.former_names)) {
        if let Some(moved) = plan.moved(&path) {
            declaration.former_names.insert(moved, name);
        }
    }
}
