//! Merges all that the schemas have at each path at once, so that their order does not matter.

use crate::engines::{Alteration, EngineRules, TypeInField};
use crate::grammar::marker::{SQL_TYPE, keep_spelling};
use crate::lattice::Values;
use crate::text::shortened;
use crate::{
    DataType, Element, Engine, Error, ErrorKind, Field, Loss, LossKind, Path, Remedy, Result,
    Schema, Step, Trail, group_fields,
};

/// What one of the schemas has at a path.
#[derive(Clone, Copy)]
struct Part<'a> {
    /// Which of them.
    input: usize,
    field: &'a Field,
    data_type: &'a DataType,
}

pub(super) struct Merger<'a> {
    names: &'a [String],
    schemas: &'a [Schema],
    engines: &'a [Engine],
    losses: Vec<Loss>,
    conflicts: Vec<(Path, String)>,
}

impl<'a> Merger<'a> {
    /// The merged fields, and what the merge lost.
    pub fn run(
        names: &'a [String],
        schemas: &'a [Schema],
        engines: &'a [Engine],
    ) -> Result<(Vec<Field>, Vec<Loss>)> {
        let mut merger =
            Self { names, schemas, engines, losses: Vec::new(), conflicts: Vec::new() };
        let roots: Vec<_> = schemas.iter().map(|schema| &schema.fields[..]).enumerate().collect();
        let fields = merger.fields(&roots, &Trail::ROOT, false);
        let mut conflicts = merger.conflicts.into_iter();
        let Some((path, mut message)) = conflicts.next() else {
            return Ok((fields, merger.losses));
        };
        if conflicts.len() > 0 {
            message += &format!(" (and {} more)", conflicts.len());
        }
        Err(Error::new(ErrorKind::Conflict, message)
            .with_remedy(Remedy::ChooseType(path.clone()))
            .at(path))
    }

    fn rules(&self) -> impl Iterator<Item = &'static dyn EngineRules> + use<'a> {
        self.engines.iter().map(|engine| engine.rules())
    }

    /// Each struct stands with the number of its schema.
    fn fields(
        &mut self,
        structs: &[(usize, &'a [Field])],
        parent: &Trail,
        is_in_array: bool,
    ) -> Vec<Field> {
        let lists: Vec<_> = structs.iter().map(|(_, fields)| *fields).collect();
        let groups = group_fields(&lists, self.rules().any(|rules| rules.ignores_case()));
        let mut merged = Vec::with_capacity(groups.len());
        let mut is_out_of_order = vec![false; structs.len()];
        for (position, group) in groups.iter().enumerate() {
            let mut parts = Vec::with_capacity(group.len());
            for &(index, field) in group {
                is_out_of_order[index] |= lists[index].element_offset(field) != Some(position);
                parts.push(Part { input: structs[index].0, field, data_type: &field.data_type });
            }
            let trail = &parent.field(&parts[0].field.name);
            let first_lacking = first_lacking(group, structs.len());
            let field = self.field(&parts, first_lacking.is_some(), trail, is_in_array);
            if let Some(index) = first_lacking {
                self.note_obstacle(Alteration::Add(&field), structs[index].0, trail, "lacks it");
            }
            merged.push(field);
        }
        for (index, _) in is_out_of_order.iter().enumerate().filter(|(_, is_out)| **is_out) {
            self.note_obstacle(
                Alteration::Move,
                structs[index].0,
                parent,
                "has its columns at other positions",
            );
        }
        merged
    }

    fn field(
        &mut self,
        parts: &[Part<'a>],
        is_lacking: bool,
        trail: &Trail,
        is_in_array: bool,
    ) -> Field {
        let mut field = Field::new(&parts[0].field.name, self.data_type(parts, trail, is_in_array));
        let is_list = matches!(field.data_type, DataType::List(_));
        let hides_null_lists = |part: &Part| self.schemas[part.input].hides_null_lists();
        // Rows may leave a repeated column out, though it is never null.
        let may_be_absent = |part: &Part| {
            let was_repeated = matches!(part.data_type, DataType::List(_) | DataType::Map(..))
                && (hides_null_lists(part) || self.rules().any(|rules| !rules.has_null_arrays()));
            part.field.nullable || was_repeated && !field.data_type.is_nested()
        };
        let stays_repeated = is_list
            && self.rules().any(|rules| !rules.has_null_arrays())
            && self.schemas[0].hides_null_lists()
            && parts.iter().all(hides_null_lists);
        field.nullable = !stays_repeated && (is_lacking || parts.iter().any(may_be_absent));
        for part in parts {
            self.add_attributes(&mut field, part, trail);
        }
        keep_spelling(&mut field, parts.iter().map(|part| part.field));
        field
    }

    fn add_attributes(&mut self, field: &mut Field, part: &Part, trail: &Trail) {
        let file = &self.names[part.input];
        if part.field.name != field.name && !self.rules().all(|rules| rules.ignores_case()) {
            let what = format!("{file} spells it `{}`", part.field.name);
            let why = "the names of one of the schemas ignore case, so these share a column";
            self.losses.push(Loss::new(LossKind::Reshaped, trail, what, why));
        }
        if field.description.is_none() {
            field.description.clone_from(&part.field.description);
        }
        for (key, value) in part.field.metadata.iter().filter(|(key, _)| *key != SQL_TYPE) {
            let kept = field.metadata.entry(key).or_insert_with(|| value.clone());
            if kept != value && key != "description" {
                let what = format!("`{}` of {file} is dropped", shortened(key, 60));
                self.losses.push(Loss::new(
                    LossKind::Attribute,
                    trail,
                    what,
                    "an earlier schema has another value",
                ));
            }
        }
    }

    fn data_type(&mut self, parts: &[Part<'a>], trail: &Trail, is_in_array: bool) -> DataType {
        if let [only] = parts {
            return only.data_type.clone();
        }
        let (nulls, others): (Vec<Part>, Vec<Part>) =
            parts.iter().partition(|part| *part.data_type == DataType::Null);
        let takes_nulls = |part: &Part| {
            nulls.is_empty()
                || self.rules().all(|rules| rules.reads(part.data_type, &DataType::Null))
        };
        if others.first().is_some_and(takes_nulls)
            && let Some(nested) = self.nested(&others, trail, is_in_array)
        {
            self.note_retyping(&nested, &nulls, trail, is_in_array);
            return nested;
        }
        let first = parts[0].data_type;
        let is_same = |part: &Part| {
            part.data_type == first
                && part.field.metadata.get(SQL_TYPE) == parts[0].field.metadata.get(SQL_TYPE)
        };
        if parts.iter().all(is_same) {
            return first.clone();
        }
        let Some(wide) = self.narrowest(parts, is_in_array) else {
            self.add_conflict(parts, trail, is_in_array);
            return first.clone();
        };
        self.note_retyping(&wide, parts, trail, is_in_array);
        wide
    }

    /// The merged struct, list or map, if all parts are of one of these kinds.
    fn nested(&mut self, parts: &[Part<'a>], trail: &Trail, is_in_array: bool) -> Option<DataType> {
        let (mut structs, mut elements, mut keys, mut values) = (vec![], vec![], vec![], vec![]);
        for &part in parts {
            match part.data_type {
                DataType::Struct(fields) => structs.push((part.input, &fields[..])),
                DataType::List(element) => elements.push((part, &**element)),
                DataType::Map(key, value) => {
                    keys.push(Part { data_type: key, ..part });
                    values.push((part, &**value));
                }
                _ => return None,
            }
        }
        if structs.len() == parts.len() {
            Some(DataType::Struct(self.fields(&structs, trail, is_in_array)))
        } else if elements.len() == parts.len() {
            Some(DataType::List(self.element(&elements, &trail.step(Step::Element))))
        } else if values.len() == parts.len() {
            let key = self.data_type(&keys, &trail.step(Step::Key), true);
            Some(DataType::Map(Box::new(key), self.element(&values, &trail.step(Step::Value))))
        } else {
            None
        }
    }

    fn element(&mut self, elements: &[(Part<'a>, &'a Element)], trail: &Trail) -> Box<Element> {
        let parts: Vec<_> = elements
            .iter()
            .map(|&(part, element)| Part { data_type: &element.data_type, ..part })
            .collect();
        let nullable = elements.iter().any(|(_, element)| element.nullable);
        Box::new(Element { data_type: self.data_type(&parts, trail, true), nullable })
    }

    /// The narrowest type that reads the JSON of every part: if there is one, a type to which
    /// each table can also change in place.
    fn narrowest(&self, parts: &[Part], is_in_array: bool) -> Option<DataType> {
        let mut types = Values::of_all(parts.iter().map(|part| part.data_type)).types();
        types.retain(|wide| {
            self.rules().all(|rules| parts.iter().all(|part| rules.reads(wide, part.data_type)))
        });
        let is_smooth = |wide: &&DataType| self.first_obstacle(wide, parts, is_in_array).is_none();
        types.iter().find(is_smooth).or(types.first()).cloned()
    }

    /// The first part whose table cannot change to `wide`, and why.
    fn first_obstacle<'p>(
        &self,
        wide: &DataType,
        parts: &[Part<'p>],
        is_in_array: bool,
    ) -> Option<(Part<'p>, &'static str)> {
        let mut spelt = Field::new("", wide.clone());
        keep_spelling(&mut spelt, parts.iter().map(|part| part.field));
        parts.iter().find_map(|part| {
            let old = TypeInField { data_type: part.data_type, field: Some(part.field) };
            let change = Alteration::Retype {
                old,
                new: TypeInField { data_type: wide, field: Some(&spelt) },
                is_in_array,
            };
            Some((*part, self.rules().find_map(|rules| rules.obstacle(change))?))
        })
    }

    fn note_retyping(&mut self, wide: &DataType, parts: &[Part], trail: &Trail, is_in_array: bool) {
        if parts.is_empty() {
            return;
        }
        if let Some((part, why)) = self.first_obstacle(wide, parts, is_in_array) {
            let what = format!(
                "{} has {}, and the result {}",
                self.names[part.input],
                shown(part.data_type),
                shown(wide)
            );
            self.losses.push(Loss::new(LossKind::Breaking, trail, what, why));
        }
        for part in parts {
            if let (
                DataType::Timestamp { zone: Some(zone), .. },
                DataType::Timestamp { zone: Some(kept), .. },
            ) = (part.data_type, wide)
                && zone != kept
            {
                let what = format!("the zone {zone} of {} is dropped", self.names[part.input]);
                self.losses.push(Loss::new(
                    LossKind::Attribute,
                    trail,
                    what,
                    "the schemas name different zones",
                ));
            }
        }
    }

    fn note_obstacle(&mut self, change: Alteration, input: usize, trail: &Trail, what: &str) {
        if let Some(why) = self.rules().find_map(|rules| rules.obstacle(change)) {
            let what = format!("{} {what}", self.names[input]);
            self.losses.push(Loss::new(LossKind::Breaking, trail, what, why));
        }
    }

    /// Names the first part that those before it cannot be merged with, and one of those.
    fn add_conflict(&mut self, parts: &[Part], trail: &Trail, is_in_array: bool) {
        let conflicts = |parts: &[Part]| {
            let is_one_kind = parts.iter().all(|part| {
                std::mem::discriminant(part.data_type) == std::mem::discriminant(parts[0].data_type)
            });
            !(is_one_kind && parts[0].data_type.is_nested())
                && self.narrowest(parts, is_in_array).is_none()
        };
        // More parts never end a conflict, so a binary search finds where it begins.
        let (mut agreeing, mut conflicting) = (1, parts.len());
        while agreeing + 1 < conflicting {
            let middle = agreeing.midpoint(conflicting);
            if conflicts(&parts[..middle]) {
                conflicting = middle;
            } else {
                agreeing = middle;
            }
        }
        let (earlier, later) = (&parts[..agreeing], parts[conflicting - 1]);
        let other = earlier.iter().find(|part| conflicts(&[**part, later])).unwrap_or(&parts[0]);
        let cause = match Values::of_all([other.data_type, later.data_type]).types()[..] {
            [] => "neither holds the other",
            _ => "no one type reads the data of both",
        };
        let [first, second] = [*other, later]
            .map(|part| format!("{} has {}", self.names[part.input], shown(part.data_type)));
        self.conflicts.push((trail.into(), format!("{first} and {second}, and {cause}")));
    }
}

/// The first of `count` structs that has no field in `group`, which is in the structs' order.
fn first_lacking(group: &[(usize, &Field)], count: usize) -> Option<usize> {
    let mut present = group.iter().map(|(index, _)| *index);
    (0..count).find(|index| present.next() != Some(*index))
}

fn shown(data_type: &DataType) -> String {
    shortened(&data_type.to_string(), 60).into_owned()
}
