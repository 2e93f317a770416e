//! What changed between two sources, either of which may hold many tables.

use std::collections::HashMap;

use super::{Change, ChangeKind, Diff, TableDiff, TableStatus, diff};
use crate::text::fold_case;
use crate::{Engine, Entry, Error, Loss, LossKind, Path, Result, Tables};

/// Compares the tables that have the same names, and lists those that are added or dropped. One
/// table is compared with one other whatever they are called, and so is the `table` that is named.
pub fn diff_tables(
    old: Tables,
    new: Tables,
    table: Option<&str>,
    engine: Option<Engine>,
) -> Result<Diff> {
    let (old, new) = match table.is_none() && old.has_named_files() && new.has_named_files() {
        true => (old.into_named_files(), new.into_named_files()),
        false => (old, new),
    };
    let is_named_in_one = table.is_some_and(|name| old.has(name) || new.has(name));
    let [old, new] = [old, new].map(|side| match table {
        Some(name) if !(is_named_in_one && side.is_one_unnamed()) => side.pick(name)?.readable(),
        _ => side.readable(),
    });
    let (old, new) = Error::both(old, new)?;
    let notes: Vec<_> = [&old, &new].into_iter().flat_map(notes_of).collect();
    let is_one = |side: &Tables| side.entries.len() == 1 && !side.is_searched;
    if is_one(&old) && is_one(&new) && old.entries[0].is_dropped == new.entries[0].is_dropped {
        let mut diff = diff(&old.only()?, &new.only()?, engine);
        diff.notes.splice(..0, notes);
        return Ok(diff);
    }
    let first_engine = old
        .entries
        .iter()
        .flat_map(|entry| &entry.schema)
        .find_map(|one| one.table_format().or(one.home_engine()));
    let mut all =
        Diff { notes, ..Diff::new(engine.or(first_engine).unwrap_or_default(), Vec::new()) };
    let (old_names, new_names) = (old.distinct_names(), new.distinct_names());
    let partners = partners(&old.entries, &new.entries);
    let mut is_added: Vec<_> = new.entries.iter().map(|entry| !entry.is_dropped).collect();
    for ((was, name), partner) in old.entries.iter().zip(old_names).zip(partners) {
        if let Some(at) = partner {
            // A table that only the old script drops is there again, and so is added.
            is_added[at] = was.is_dropped && !new.entries[at].is_dropped;
        }
        let is_kept = |at: &usize| was.is_dropped == new.entries[*at].is_dropped;
        let Some(at) = partner.filter(is_kept) else {
            if was.is_dropped {
                continue;
            }
            let dropped = Change::new(Path::ROOT, ChangeKind::TableDropped)
                .breaking(Some("its data is lost"));
            all.add_table(name, TableStatus::Dropped, vec![dropped]);
            continue;
        };
        let [was, is] =
            [was, &new.entries[at]].map(|entry| entry.schema.as_ref().map_err(Clone::clone));
        let Diff { changes, notes, .. } = diff(was?, is?, engine);
        all.notes.extend(
            notes
                .into_iter()
                .map(|note| Loss { what: format!("{} (in {name})", note.what), ..note }),
        );
        let status = if changes.is_empty() { TableStatus::Unchanged } else { TableStatus::Changed };
        all.add_table(name, status, changes);
    }
    for (name, _) in new_names.into_iter().zip(is_added).filter(|(_, is_added)| *is_added) {
        all.add_table(
            name,
            TableStatus::Added,
            vec![Change::new(Path::ROOT, ChangeKind::TableAdded)],
        );
    }
    Ok(all)
}

/// What was passed over or guessed, since a change may lie there.
fn notes_of(tables: &Tables) -> Vec<Loss> {
    let mut notes = tables.notes.clone();
    for entry in &tables.entries {
        let of_rows = entry.schema.iter().filter(|schema| schema.rows.exist());
        let dropped = of_rows
            .flat_map(|schema| &schema.losses)
            .filter(|loss| loss.kind == LossKind::Attribute);
        for loss in dropped {
            let what = format!("{} (in {})", loss.what, entry.title());
            notes.push(Loss::new(
                LossKind::Skipped,
                loss.path.clone(),
                what,
                "only fields and their types are compared",
            ));
        }
        let losses = entry.schema.iter().flat_map(|schema| &schema.losses);
        for note in losses.filter(|loss| matches!(loss.kind, LossKind::Dialect | LossKind::Skipped))
        {
            notes.push(Loss {
                what: format!("{} (in {})", note.what, entry.title()),
                ..note.clone()
            });
        }
    }
    notes
}

impl Diff {
    fn add_table(&mut self, name: String, status: TableStatus, changes: Vec<Change>) {
        let is_breaking = changes.iter().any(|change| change.breaks.is_some());
        self.changes.extend(
            changes.into_iter().map(|change| Change { table: Some(name.clone()), ..change }),
        );
        self.tables.push(TableDiff { name, status, is_breaking });
    }
}

/// For each old table, where the new one is that it became. Those that are surely the same are
/// paired first.
fn partners(old: &[Entry], new: &[Entry]) -> Vec<Option<usize>> {
    let (mut partners, mut is_taken) = (vec![None; old.len()], vec![false; new.len()]);
    let mut pair_by = |key: fn(&Entry) -> String, are_same: fn(&Entry, &Entry) -> bool| {
        let mut groups = HashMap::<String, [Vec<usize>; 2]>::new();
        for (at, entry) in old.iter().enumerate().filter(|(at, _)| partners[*at].is_none()) {
            groups.entry(key(entry)).or_default()[0].push(at);
        }
        for (at, entry) in new.iter().enumerate().filter(|(at, _)| !is_taken[*at]) {
            groups.entry(key(entry)).or_default()[1].push(at);
        }
        for [olds, news] in groups.values() {
            if let (&[was], &[is]) = (&olds[..], &news[..])
                && are_same(&old[was], &new[is])
            {
                (partners[was], is_taken[is]) = (Some(is), true);
            }
        }
    };
    pair_by(|entry| entry.long_name().to_string(), |was, is| was.name == is.name);
    pair_by(|entry| entry.name.to_string(), |_, _| true);
    pair_by(
        |entry| fold_case(entry.name.last()),
        |was, is| was.name.agrees_with(&is.name) || was.is_variable() && is.is_variable(),
    );
    // A schema that is named after its file may have become a statement, or the other way round.
    pair_by(
        |entry| entry.relative.with_extension("").display().to_string(),
        |was, is| was.is_alone && is.is_alone && !(was.has_own_name() && is.has_own_name()),
    );
    partners
}
