//! What changed between two schemas, and whether an engine takes the change in its stride.

use std::collections::HashMap;
use std::mem::discriminant;

use super::{Change, ChangeKind, Diff};
use crate::formats::{InputFormat, bigquery, spark};
use crate::sql::SQL_TYPE;
use crate::{
    DataType, Element, Engine, Field, LossKind, Origin, Result, Schema, Step, Trail, pair_fields,
};

const REWRITE: &str = "BigQuery must rewrite the table";

/// Compares two schemas of any formats, by the rules of `engine` or else of the old one's own.
///
/// What merely follows from the formats, such as `int` being `INT64` in BigQuery, is no change.
pub fn diff(old: &Schema, new: &Schema, engine: Option<Engine>) -> Diff {
    let engine = engine.unwrap_or(old.origin.engine());
    let has_bigquery =
        engine == Engine::BigQuery || [old.origin, new.origin].contains(&Origin::BigQuery);
    let mut differ = Differ { engine, ignores_array_nulls: has_bigquery, changes: Vec::new() };
    let converted =
        (old.origin != new.origin).then(|| as_stored_in(new.origin, old).ok()).flatten();
    let fresh_losses =
        converted.iter().flat_map(|converted| converted.losses.iter().skip(old.losses.len()));
    let rounded: Vec<_> = fresh_losses
        .filter(|loss| loss.kind == LossKind::Precision)
        .map(|loss| loss.path.clone())
        .collect();
    let stored_new = (converted.is_none() && old.origin != new.origin)
        .then(|| as_stored_in(old.origin, new).ok())
        .flatten();
    let sides = [converted.as_ref().unwrap_or(old), stored_new.as_ref().unwrap_or(new)];
    let fitted =
        sides.map(|side| (engine == Engine::BigQuery).then(|| bigquery::fit(side).ok()).flatten());
    let [left, right] = [0, 1].map(|side| fitted[side].as_ref().unwrap_or(sides[side]));
    differ.fields(&left.fields, &right.fields, &Trail::ROOT, false);
    for path in rounded {
        if let (Some(was), Some(is)) = (old.type_at(&path), new.type_at(&path))
            && !is.holds(was)
            && left.type_at(&path) == right.type_at(&path)
        {
            let (old, new) = (Some(was.to_string()), Some(is.to_string()));
            differ.changes.push(Change {
                path,
                kind: ChangeKind::Retyped,
                old,
                new,
                breaks: Some("time finer than a microsecond is lost"),
            });
        }
    }
    Diff { engine, changes: differ.changes }
}

/// The schema as it comes back from a file of the given origin.
fn as_stored_in(origin: Origin, schema: &Schema) -> Result<Schema> {
    match origin {
        Origin::BigQuery => bigquery::fit(schema),
        Origin::Spark => spark::write(schema).and_then(|text| {
            Ok(Schema::parse(&text.output, Some(InputFormat::Spark))?.with_losses(text.losses))
        }),
        #[cfg(feature = "arrow")]
        Origin::Arrow => {
            use crate::formats::arrow::{from_arrow, to_arrow};
            to_arrow(schema)
                .and_then(|arrow| Ok(from_arrow(&arrow.output)?.with_losses(arrow.losses)))
        }
        _ => Err(crate::Error::unsupported("no file has this origin")),
    }
}

struct Differ {
    engine: Engine,
    ignores_array_nulls: bool,
    changes: Vec<Change>,
}

impl Differ {
    fn note(
        &mut self,
        trail: &Trail,
        kind: ChangeKind,
        (old, new): (Option<String>, Option<String>),
        breaks: Option<&'static str>,
    ) {
        self.changes.push(Change { path: trail.into(), kind, old, new, breaks });
    }

    fn fields(&mut self, old: &[Field], new: &[Field], parent: &Trail, is_in_array: bool) {
        let is_bigquery = self.engine == Engine::BigQuery;
        let pairs = pair_fields(old, new, is_bigquery);
        let positions: HashMap<_, _> =
            new.iter().enumerate().map(|(at, field)| (std::ptr::from_ref(field), at)).collect();
        let position = |field: &Field| positions[&std::ptr::from_ref(field)];
        let kept: Vec<_> =
            pairs.iter().filter_map(|pair| pair.0.and(pair.1)).map(position).collect();
        let (unmoved, last_kept) = (longest_rising(&kept), kept.iter().max());
        for (index, pair) in pairs.into_iter().enumerate() {
            match pair {
                (Some(was), Some(is)) => {
                    let trail = &parent.field(&was.name);
                    if unmoved.binary_search(&position(is)).is_err() {
                        let places = (
                            Some(format!("position {}", index + 1)),
                            Some(format!("position {}", position(is) + 1)),
                        );
                        self.note(
                            trail,
                            ChangeKind::Reordered,
                            places,
                            is_bigquery.then_some(REWRITE),
                        );
                    }
                    self.field(was, is, trail, is_in_array);
                }
                (Some(was), None) => {
                    self.note(
                        &parent.field(&was.name),
                        ChangeKind::Removed,
                        (Some(self.describe(&was.data_type)), None),
                        Some("its data is lost"),
                    );
                }
                (None, Some(is)) => {
                    let breaks = if !is.nullable && !self.hides_nulls(is) {
                        Some("old rows have no value for a required field")
                    } else {
                        (is_bigquery && Some(&position(is)) < last_kept)
                            .then_some("BigQuery adds a column only at the end")
                    };
                    self.note(
                        &parent.field(&is.name),
                        ChangeKind::Added,
                        (None, Some(self.describe(&is.data_type))),
                        breaks,
                    );
                }
                (None, None) => {}
            }
        }
    }

    fn hides_nulls(&self, field: &Field) -> bool {
        self.ignores_array_nulls && matches!(field.data_type, DataType::List(_))
    }

    fn field(&mut self, old: &Field, new: &Field, trail: &Trail, is_in_array: bool) {
        self.types(&old.data_type, &new.data_type, trail, is_in_array);
        if !self.hides_nulls(old) && !self.hides_nulls(new) {
            self.nullability(old.nullable, new.nullable, trail);
        }
        let [was, is] = [old, new].map(|field| field.documentation().unwrap_or_default());
        if was != is {
            self.note(
                trail,
                ChangeKind::Redescribed,
                (Some(format!("{was:?}")), Some(format!("{is:?}"))),
                None,
            );
        }
        let keys = old
            .metadata
            .keys()
            .chain(new.metadata.keys().filter(|key| !old.metadata.contains_key(*key)));
        for key in keys.filter(|key| {
            *key != SQL_TYPE
                && *key != "description"
                && old.metadata.get(*key) != new.metadata.get(*key)
        }) {
            let shown = |field: &Field| {
                Some(
                    field
                        .metadata
                        .get(key)
                        .map_or_else(|| format!("no {key}"), |value| format!("{key} = {value}")),
                )
            };
            self.note(trail, ChangeKind::Metadata, (shown(old), shown(new)), None);
        }
    }

    fn nullability(&mut self, was: bool, is: bool, trail: &Trail) {
        if was != is {
            let shown = |nullable| Some(if nullable { "nullable" } else { "required" }.to_owned());
            self.note(
                trail,
                ChangeKind::Nullability,
                (shown(was), shown(is)),
                was.then_some("old rows may hold nulls"),
            );
        }
    }

    fn types(&mut self, old: &DataType, new: &DataType, trail: &Trail, is_in_array: bool) {
        match (old, new) {
            (DataType::Struct(old), DataType::Struct(new)) => {
                self.fields(old, new, trail, is_in_array)
            }
            (DataType::List(old), DataType::List(new)) => {
                self.elements(old, new, &trail.step(Step::Element), self.ignores_array_nulls)
            }
            (DataType::Map(old_key, old), DataType::Map(new_key, new)) => {
                self.types(old_key, new_key, &trail.step(Step::Key), true);
                self.elements(old, new, &trail.step(Step::Value), false);
            }
            _ if old == new => {}
            _ => {
                let breaks = if !new.holds(old) {
                    Some("the new type does not hold every old value")
                } else {
                    (self.engine == Engine::BigQuery && (is_in_array || !can_alter(old, new)))
                        .then_some(REWRITE)
                };
                self.note(
                    trail,
                    ChangeKind::Retyped,
                    (Some(self.describe(old)), Some(self.describe(new))),
                    breaks,
                );
            }
        }
    }

    fn elements(&mut self, old: &Element, new: &Element, trail: &Trail, ignores_nulls: bool) {
        self.types(&old.data_type, &new.data_type, trail, true);
        if !ignores_nulls {
            self.nullability(old.nullable, new.nullable, trail);
        }
    }

    /// A type in the engine's own words.
    fn describe(&self, data_type: &DataType) -> String {
        match data_type {
            DataType::Struct(_) => "STRUCT".to_owned(),
            DataType::List(element) => format!("ARRAY<{}>", self.describe(&element.data_type)),
            DataType::String(text) if text.collation.is_some() => data_type.to_string(),
            _ => self.engine.type_name(data_type),
        }
    }
}

/// Whether BigQuery's `ALTER COLUMN` makes this widening.
fn can_alter(old: &DataType, new: &DataType) -> bool {
    match (old, new) {
        (DataType::String(old), DataType::String(new)) => old.collation == new.collation,
        (DataType::Binary(_), _) => discriminant(old) == discriminant(new),
        _ => old.as_decimal().is_some() && matches!(new, DataType::Decimal(_) | DataType::Float64),
    }
}

/// A longest rising subsequence: the fields that stayed, so that moving one reports just that one.
fn longest_rising(values: &[usize]) -> Vec<usize> {
    let (mut tails, mut lengths) = (Vec::new(), Vec::with_capacity(values.len()));
    for &value in values {
        let length = tails.partition_point(|tail| *tail < value);
        tails.resize(tails.len().max(length + 1), value);
        tails[length] = value;
        lengths.push(length + 1);
    }
    let mut wanted = tails.len();
    for (&value, length) in values.iter().zip(lengths).rev() {
        if length == wanted {
            wanted -= 1;
            tails[wanted] = value;
        }
    }
    tails
}
