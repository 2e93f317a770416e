//! What changed between two schemas, and whether an engine takes the change in its stride.

use std::collections::{HashMap, HashSet};
use std::mem::discriminant;

use super::order::longest_rising;
use super::{Change, ChangeKind, Diff, renames};
use crate::engines::{Alteration, Altered, EngineRules, Fitted, TypeInField};
use crate::grammar::marker::SQL_TYPE;
use crate::{
    DataType, Element, Engine, Field, Loss, LossKind, Partitioning, Path, Schema, Step, Trail,
    group_fields,
};

/// Compares two schemas of any formats, by the rules of `engine` or else of the old one's own.
/// Two Avro schemas are compared by Avro's, and a Delta or Iceberg table by its own.
///
/// What merely follows from the formats, such as `int` being `INT64` in BigQuery, is no change.
pub fn diff(old: &Schema, new: &Schema, engine: Option<Engine>) -> Diff {
    let shared = old.home_engine().filter(|home| Some(*home) == new.home_engine());
    let engine = engine.or(old.table_format()).or(shared).or(old.engine).unwrap_or_default();
    let rules = engine.rules();
    if let Some((changes, notes)) = rules.own_diff(old, new) {
        return Diff { notes, ..Diff::new(engine, changes) };
    }
    let (mut old_table, mut new_table) = (rules.as_table(old), rules.as_table(new));
    let mut differ = Differ {
        rules,
        old,
        new,
        crosses_formats: old.engine != new.engine,
        new_rules: new.engine.map(Engine::rules),
        is_positional: old.table.as_ref().is_some_and(|table| rules.reads_by_position(table)),
        changes: Vec::new(),
    };
    old_table.schema.table.clone_from(&old.table);
    if let Some(ids) = rules.column_ids(old, new) {
        let describe = |field: &Field| differ.describe(&field.data_type, field);
        differ.changes = renames::follow(&mut old_table.schema, &new_table.schema, &ids, &describe);
    }
    if [old, new]
        .iter()
        .filter_map(|schema| schema.engine)
        .any(|own| own.rules().moves_partitions_last())
    {
        let partitions: Vec<_> = [old, new]
            .iter()
            .flat_map(|schema| &schema.table)
            .flat_map(|table| &table.partitioning)
            .collect();
        move_last(&mut old_table.schema.fields, &partitions);
        move_last(&mut new_table.schema.fields, &partitions);
    }
    differ.fields(&old_table.schema.fields, &new_table.schema.fields, &Trail::ROOT, false);
    let mut changes = std::mem::take(&mut differ.changes);
    add_rounded_times(&mut changes, old, new, &old_table.schema);
    add_refusals(&mut changes, &old_table, &new_table);
    // A list of columns says nothing of a table's clauses, and so changes none.
    if let (Some(mut was), Some(mut is)) = (old_table.schema.table, new.table.clone()) {
        // A record has a name, and says nothing of how its rows are stored.
        if !old.says_how_it_is_stored() || !new.says_how_it_is_stored() {
            for table in [&mut was, &mut is] {
                (table.partitioning, table.clustering, table.options) = Default::default();
            }
        }
        changes.extend(super::clauses::changes(&was, &is, &|change| {
            differ.obstacle(change, &Trail::ROOT)
        }));
    }
    Diff::new(engine, changes)
}

/// Where a partition column stands is no change, if the engine moves it.
fn move_last(fields: &mut [Field], partitions: &[&Partitioning]) {
    let is_by = |level: &Partitioning, name: &str| matches!(level, Partitioning::Column(column) if column.only_name() == Some(name));
    fields
        .sort_by_cached_key(|field| partitions.iter().position(|level| is_by(level, &field.name)));
}

/// The engine's form of the old schema hides that the new one keeps fewer digits of a second.
fn add_rounded_times(changes: &mut Vec<Change>, old: &Schema, new: &Schema, old_table: &Schema) {
    let rounded: Vec<_> =
        old_table.losses.iter().filter(|loss| loss.kind == LossKind::Precision).collect();
    if rounded.is_empty() {
        return;
    }
    let (old_types, new_types) = (old.types_by_path(), new.types_by_path());
    let changed: HashSet<Path> = changes.iter().map(|change| change.path.clone()).collect();
    for path in rounded.iter().map(|loss| &loss.path).filter(|path| !changed.contains(path)) {
        if let (Some(was), Some(is)) = (old_types.get(path), new_types.get(path))
            && !is.holds(was)
        {
            let change = Change::new(path.clone(), ChangeKind::Retyped).from(was).to(is);
            changes.push(change.breaking(Some("time finer than a microsecond is lost")));
        }
    }
}

/// Whatever the engine refuses in the new schema is breaking. What it cannot read is breaking
/// unless it could not before.
fn add_refusals(changes: &mut Vec<Change>, old: &Fitted, new: &Fitted) {
    // Two losses at one path have one cause if they have the same sort of remedy.
    let cause = |loss: &Loss| (loss.path.clone(), loss.remedy.as_ref().map(discriminant));
    let known: HashSet<_> = unreadable(old).map(cause).collect();
    let mut refusals = Vec::new();
    for loss in unreadable(new).filter(|loss| !known.contains(&cause(loss))) {
        refusals.push((loss.path.clone(), loss.why.clone()));
    }
    for error in &new.refusals {
        refusals.push((error.path().cloned().unwrap_or_default(), error.message().to_owned()));
    }
    if refusals.is_empty() {
        return;
    }
    let positions: HashMap<Path, usize> = (changes.iter().enumerate())
        .filter(|(_, change)| matches!(change.kind, ChangeKind::Added | ChangeKind::Retyped))
        .map(|(position, change)| (change.path.clone(), position))
        .collect();
    for (path, why) in refusals {
        match positions.get(&path) {
            Some(&position) => changes[position].breaks = Some(why),
            None => changes.push(Change::new(path, ChangeKind::Refused).breaking(Some(&why))),
        }
    }
}

fn unreadable(table: &Fitted) -> impl Iterator<Item = &Loss> {
    table.schema.losses.iter().filter(|loss| loss.kind == LossKind::Unreadable)
}

struct Differ<'s> {
    rules: &'static dyn EngineRules,
    old: &'s Schema,
    new: &'s Schema,
    /// The two schemas are not of one engine, so some differences are no changes.
    crosses_formats: bool,
    new_rules: Option<&'static dyn EngineRules>,
    /// The old files have no names in them.
    is_positional: bool,
    changes: Vec<Change>,
}

/// Where two types are being compared.
#[derive(Clone, Copy)]
struct FieldPair<'a> {
    trail: &'a Trail<'a>,
    old_field: &'a Field,
    new_field: &'a Field,
    is_in_array: bool,
}

impl Differ<'_> {
    fn obstacle(&self, change: Alteration, trail: &Trail) -> Option<&'static str> {
        self.rules.obstacle_in(Altered { old: self.old, new: self.new, trail }, change)
    }

    fn fields(&mut self, old: &[Field], new: &[Field], parent: &Trail, is_in_array: bool) {
        let groups = group_fields(&[old, new], self.rules.ignores_case());
        let position = |field: &Field| new.element_offset(field).unwrap_or_default();
        let kept: Vec<_> =
            groups.iter().filter_map(|group| Some(position(group.get(1)?.1))).collect();
        let (unmoved, last_kept) = (longest_rising(&kept), kept.iter().copied().max());
        for (index, group) in groups.iter().enumerate() {
            let trail = &parent.field(&group[0].1.name);
            match group[..] {
                [(_, old_field), (_, new_field)] => {
                    if unmoved.binary_search(&position(new_field)).is_err() {
                        let change = Change::new(trail.into(), ChangeKind::Reordered)
                            .from(format!("position {}", index + 1))
                            .to(format!("position {}", position(new_field) + 1));
                        self.changes
                            .push(change.breaking(self.obstacle_to_shift(Alteration::Move, trail)));
                    }
                    self.field(FieldPair { trail, old_field, new_field, is_in_array });
                }
                [(0, removed)] => {
                    let was = self.describe(&removed.data_type, removed);
                    let change = Change::new(trail.into(), ChangeKind::Removed).from(was);
                    self.changes.push(change.breaking(Some("its data is lost")));
                }
                [(_, added), ..] => self.added(added, Some(position(added)) < last_kept, trail),
                [] => {}
            }
        }
    }

    fn added(&mut self, field: &Field, is_inserted: bool, trail: &Trail) {
        let breaks = if !self.may_be_absent(field) && !self.rules.fills_old_rows(field) {
            Some("old rows have no value for a required field")
        } else if is_inserted && let Some(why) = self.obstacle_to_shift(Alteration::Insert, trail) {
            Some(why)
        } else {
            self.obstacle(Alteration::Add(field), trail)
        };
        let change =
            Change::new(trail.into(), ChangeKind::Added).to(self.describe(&field.data_type, field));
        self.changes.push(change.breaking(breaks));
    }

    fn obstacle_to_shift(&self, change: Alteration, trail: &Trail) -> Option<&'static str> {
        let by_position = self.is_positional.then_some("the old files are read by position");
        by_position.or(self.obstacle(change, trail))
    }

    fn may_be_absent(&self, field: &Field) -> bool {
        field.nullable
            || !self.rules.has_null_arrays() && matches!(field.data_type, DataType::List(_))
    }

    fn field(&mut self, spot: FieldPair) {
        let FieldPair { trail, old_field: old, new_field: new, .. } = spot;
        self.types(&old.data_type, &new.data_type, spot);
        let is_unstated =
            self.cannot_be_required(&new.data_type, matches!(new.data_type, DataType::List(_)));
        self.nullability(self.may_be_absent(old), self.may_be_absent(new), is_unstated, trail);
        let [was, is] = [old, new].map(|field| field.documentation().unwrap_or_default());
        if was != is {
            let change = Change::new(trail.into(), ChangeKind::Redescribed);
            self.changes.push(change.from(format!("{was:?}")).to(format!("{is:?}")));
        }
        let added_keys = new.metadata.keys().filter(|key| !old.metadata.contains_key(*key));
        for key in old.metadata.keys().chain(added_keys) {
            let [was, is] = [old, new].map(|field| field.metadata.get(key));
            if was != is && key != SQL_TYPE && key != "description" {
                let [was, is] = [was, is].map(|value| match value {
                    Some(value) => format!("{key} = {value}"),
                    None => format!("no {key}"),
                });
                let change = Change::new(trail.into(), ChangeKind::Metadata).from(was).to(is);
                self.changes.push(change.breaking(self.obstacle(Alteration::Metadata(key), trail)));
            }
        }
    }

    /// Whether a nullable type may only follow from the new schema's format. `is_of_list` is true
    /// for a list and for its elements.
    fn cannot_be_required(&self, new: &DataType, is_of_list: bool) -> bool {
        let hides_null_lists = self.new_rules.is_some_and(|rules| !rules.has_null_arrays());
        self.crosses_formats && (*new == DataType::Null || is_of_list && hides_null_lists)
    }

    fn nullability(&mut self, was: bool, is: bool, is_unstated: bool, trail: &Trail) {
        if was == is || is && is_unstated {
            return;
        }
        let [old, new] = [was, is].map(|nullable| if nullable { "nullable" } else { "required" });
        let change = Change::new(trail.into(), ChangeKind::Nullability).from(old).to(new);
        let breaks = if was {
            Some("old rows may hold nulls")
        } else {
            self.obstacle(Alteration::Relax, trail)
        };
        self.changes.push(change.breaking(breaks));
    }

    fn types(&mut self, old: &DataType, new: &DataType, spot: FieldPair) {
        let inside = |trail| FieldPair { trail, is_in_array: true, ..spot };
        match (old, new) {
            (DataType::Struct(old), DataType::Struct(new)) => {
                self.fields(old, new, spot.trail, spot.is_in_array)
            }
            (DataType::List(old), DataType::List(new)) => {
                self.elements(old, new, true, inside(&spot.trail.step(Step::Element)));
            }
            (DataType::Map(old_key, old), DataType::Map(new_key, new)) => {
                let (keys, values) = (spot.trail.step(Step::Key), spot.trail.step(Step::Value));
                self.types(old_key, new_key, inside(&keys));
                self.elements(old, new, false, inside(&values));
            }
            _ => self.retyped(old, new, spot),
        }
    }

    fn elements(&mut self, old: &Element, new: &Element, is_of_list: bool, spot: FieldPair) {
        self.types(&old.data_type, &new.data_type, spot);
        let is_unstated = self.cannot_be_required(&new.data_type, is_of_list);
        self.nullability(old.nullable, new.nullable, is_unstated, spot.trail);
    }

    fn retyped(&mut self, old: &DataType, new: &DataType, spot: FieldPair) {
        let FieldPair { trail, old_field, new_field, is_in_array } = spot;
        if old == new && old_field.metadata.get(SQL_TYPE) == new_field.metadata.get(SQL_TYPE) {
            return;
        }
        // Only Iceberg's own schemas can say that a string is a UUID.
        if old == new
            && self.rules.loader().is_some()
            && self.old.home_engine() != self.new.home_engine()
        {
            return;
        }
        let (was, is) = (self.describe(old, old_field), self.describe(new, new_field));
        if old == new && was == is || old != new && self.follows_from_format(old, new) {
            return;
        }
        let change = Alteration::Retype {
            old: TypeInField { data_type: old, field: Some(old_field) },
            new: TypeInField { data_type: new, field: Some(new_field) },
            is_in_array,
        };
        let (obstacle, converts_old_values) =
            (self.obstacle(change, trail), self.rules.loader().is_some());
        let breaks = if converts_old_values {
            obstacle
        } else if !new.holds(old) {
            Some("the new type does not hold every old value")
        } else if !self.rules.reads(new, old) {
            Some("not all old JSON reads under the new type")
        } else {
            obstacle
        };
        self.changes
            .push(Change::new(trail.into(), ChangeKind::Retyped).from(was).to(is).breaking(breaks));
    }

    /// Whether `new` is just how the new schema's format has `old`, and reads all that it did.
    fn follows_from_format(&self, old: &DataType, new: &DataType) -> bool {
        if !self.crosses_formats || !self.rules.reads(new, old) {
            return false;
        }
        let is_stand_in = self.new_rules.is_some_and(|rules| rules.fit_type(old) == *new);
        let is_same_to_engine = self.rules.fit_type(old) == self.rules.fit_type(new);
        if new.holds(old) {
            is_stand_in || is_same_to_engine || has_same_values(old, new)
        } else {
            is_stand_in && is_same_to_engine
        }
    }

    /// A type in the engine's own words.
    fn describe(&self, data_type: &DataType, field: &Field) -> String {
        match data_type {
            DataType::Struct(_) => "STRUCT".to_owned(),
            DataType::List(element) => {
                format!("ARRAY<{}>", self.describe(&element.data_type, field))
            }
            _ => self.rules.type_name(TypeInField { data_type, field: Some(field) }),
        }
    }
}

/// For a `new` type that holds the `old` one. Few formats can say that a length is fixed.
fn has_same_values(old: &DataType, new: &DataType) -> bool {
    match (old, new) {
        (DataType::String(old), DataType::String(new)) => {
            old.length.limit() == new.length.limit() && old.collation == new.collation
        }
        _ => old.holds(new),
    }
}
