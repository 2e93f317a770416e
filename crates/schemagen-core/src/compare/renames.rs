//! Where a table knows its columns by ids, those say which field became which, and not the names.

use std::collections::{HashMap, HashSet};

use super::{Change, ChangeKind};
use crate::engines::ColumnIds;
use crate::{DataType, Field, Path, Schema, Trail};

/// Gives the fields of `old` their new names and takes out those that are gone, so that the rest
/// can be compared by name. Returns those changes. `describe` names the type of a field.
pub(super) fn follow(
    old: &mut Schema,
    new: &Schema,
    ids: &[ColumnIds; 2],
    describe: &dyn Fn(&Field) -> String,
) -> Vec<Change> {
    let mut follower = Follower { ids, describe, moves: HashMap::new(), changes: Vec::new() };
    follower.fields(&mut old.fields, &new.fields, [&Trail::ROOT; 2]);
    for column in old.table.iter_mut().flat_map(|table| table.columns_mut()) {
        if let Some(moved) = follower.moves.get(column) {
            column.clone_from(moved);
        }
    }
    follower.changes
}

struct Follower<'a> {
    ids: &'a [ColumnIds; 2],
    describe: &'a dyn Fn(&Field) -> String,
    /// The new path for each old one.
    moves: HashMap<Path, Path>,
    changes: Vec<Change>,
}

impl Follower<'_> {
    /// A field that was added since the schema was read has only its name.
    fn id(&self, side: usize, trail: &Trail, field: &Field) -> String {
        let path = Path::from(&trail.field(&field.name)).to_string();
        self.ids[side].get(&path).unwrap_or(&field.name).clone()
    }

    fn fields(
        &mut self,
        old: &mut Vec<Field>,
        new: &[Field],
        [old_parent, new_parent]: [&Trail; 2],
    ) {
        let mut by_id: HashMap<_, _> =
            new.iter().map(|field| (self.id(1, new_parent, field), field)).collect();
        let new_names: HashSet<_> = new.iter().map(|field| &field.name).collect();
        old.retain_mut(|field| {
            let (name, is_name_kept) = (field.name.clone(), new_names.contains(&field.name));
            let was = &old_parent.field(&name);
            let Some(later) = by_id.remove(&self.id(0, old_parent, field)) else {
                let why = if is_name_kept {
                    "its data is lost: the column of that name has another id"
                } else {
                    "its data is lost"
                };
                self.changes.push(
                    Change::new(was.into(), ChangeKind::Removed)
                        .from((self.describe)(field))
                        .breaking(Some(why)),
                );
                return false;
            };
            let is = &new_parent.field(&later.name);
            if name != later.name {
                let breaks = is_name_kept.then_some("its old name now shows another column's data");
                self.changes.push(
                    Change::new(is.into(), ChangeKind::Renamed)
                        .from(&name)
                        .to(&later.name)
                        .breaking(breaks),
                );
                field.name.clone_from(&later.name);
            }
            self.moves.insert(was.into(), is.into());
            self.types(&mut field.data_type, &later.data_type, [was, is]);
            true
        });
    }

    fn types(&mut self, old: &mut DataType, new: &DataType, [was, is]: [&Trail; 2]) {
        if let (DataType::Struct(old), DataType::Struct(new)) = (&mut *old, new) {
            return self.fields(old, new, [was, is]);
        }
        for ((step, old), (new_step, new)) in old.parts_mut().zip(new.parts()) {
            if step == new_step {
                self.types(old, new, [&was.step(step), &is.step(step)]);
            }
        }
    }
}
