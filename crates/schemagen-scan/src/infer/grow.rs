//! Changes stated types as little as lets an engine read what was seen.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use schemagen_core::engines::{EngineRules, Refused};
use schemagen_core::passes::keep_spelling;
use schemagen_core::{
    DataType, Element, Field, Loss, LossKind, Observations, Path, Remedy, Result, Schema, Step,
    Trail,
};

use super::Infer;
use super::expectation::Expectation;
use super::maps::{find_maps, has_data_for_keys};
use super::shape::Seen;
use super::tally::Traits;
use super::to_schema::Typer;
use crate::columns::Holds;
use crate::scanner::{Kind, NodeId};

pub(super) struct Grower<'a> {
    rules: &'static dyn EngineRules,
    expectation: &'a Expectation,
    /// What each of its columns refused.
    refused: Option<&'a BTreeMap<u32, Refused>>,
    /// Gives new fields their types.
    typer: Typer<'a>,
}

impl<'a> Grower<'a> {
    pub fn new(
        infer: &'a Infer,
        expectation: &'a Expectation,
        refused: Option<&'a BTreeMap<u32, Refused>>,
    ) -> Self {
        Self {
            rules: expectation.columns.engine.rules(),
            expectation,
            refused,
            typer: Typer::new(infer),
        }
    }

    /// Whether a type takes all that was seen as it is.
    pub fn takes(mut self, data_type: &DataType, column: NodeId, seen: &Seen) -> bool {
        let mut grown = data_type.clone();
        self.data_type(&mut grown, column, seen, &Trail::ROOT.field("")).is_ok()
            && grown == *data_type
    }

    /// Grows a table's columns, of which those at `from_folders` need not be in the rows. Returns
    /// what was observed of the new ones, and what no change can mend.
    pub fn root(
        &mut self,
        fields: &mut Vec<Field>,
        seen: &Seen,
        from_folders: &[usize],
    ) -> Result<(Observations, Vec<Loss>)> {
        let nullable: Vec<_> =
            from_folders.iter().map(|position| fields[*position].nullable).collect();
        self.fields(fields, NodeId::ROOT, seen, &Trail::ROOT)?;
        for (position, nullable) in from_folders.iter().zip(nullable) {
            fields[*position].nullable = nullable;
        }
        let mut problems = Vec::new();
        if self.has_one_key_twice(seen) {
            let what = "a record has keys that differ only by case";
            let why =
                format!("the names of {} ignore case, so it does not load", self.rules.title());
            problems.push(
                Loss::new(LossKind::Unreadable, Path::ROOT, what, why).with_remedy(Remedy::Rename),
            );
        }
        Ok((std::mem::take(&mut self.typer.observed), problems))
    }

    fn has_one_key_twice(&self, object: &Seen) -> bool {
        self.rules.ignores_case() && object.tally.traits.has(Traits::TWINS_TOGETHER)
    }

    fn fields(
        &mut self,
        fields: &mut Vec<Field>,
        column: NodeId,
        object: &Seen,
        parent: &Trail,
    ) -> Result<()> {
        let mut known: HashMap<NodeId, Cow<Seen>> = HashMap::new();
        let mut unknown = Seen { tally: object.tally.clone(), ..Seen::default() };
        for (name, member) in &object.members {
            match self.expectation.member(column, name) {
                Some(id) if let Some(twin) = known.get_mut(&id) => {
                    twin.to_mut().merge(member.clone(), true)
                }
                Some(id) => {
                    known.insert(id, Cow::Borrowed(member));
                }
                None => {
                    unknown.members.insert(name.clone(), member.clone());
                }
            }
        }
        let nothing = Cow::Owned(Seen::default());
        for (field, id) in fields.iter_mut().zip(&self.expectation.columns.get(column).members) {
            let seen = known.get(id).unwrap_or(&nothing);
            // Twins in one object count twice.
            let is_counted_right =
                matches!(seen, Cow::Borrowed(_)) || !self.has_one_key_twice(object);
            let is_always_there = is_counted_right && seen.tally.is_in_every(&object.tally);
            self.field(field, *id, seen, is_always_there, parent)?;
        }
        find_maps(&mut unknown);
        let mut added = Schema::new(self.typer.fields(&unknown, parent)?);
        added.rewrite(|trail, field| {
            field.rewrite_types(trail, |_, data_type| self.adopt(data_type))
        });
        // Old rows have no value for a new field.
        fields.extend(added.fields.into_iter().map(|field| field.with_nullable(true)));
        Ok(())
    }

    /// Makes an inferred type what its writers would, since the grown schema is not inferred.
    fn adopt(&self, data_type: &mut DataType) {
        match data_type {
            DataType::Json => *data_type = self.rules.any_value_type(),
            DataType::List(inner) | DataType::Map(_, inner) => {
                inner.nullable |= self.rules.has_null_arrays()
            }
            _ => {}
        }
    }

    fn field(
        &mut self,
        field: &mut Field,
        column: NodeId,
        seen: &Seen,
        is_always_there: bool,
        parent: &Trail,
    ) -> Result<()> {
        // If it stops being a list, the rows that lack it must still load.
        let may_be_absent =
            !self.rules.has_null_arrays() && matches!(field.data_type, DataType::List(_));
        field.nullable |= may_be_absent || !is_always_there;
        let may_be_marked = !field.metadata.is_empty() && !field.data_type.innermost().is_nested();
        let before = may_be_marked.then(|| field.clone());
        self.data_type(&mut field.data_type, column, seen, &parent.field(&field.name))?;
        if let Some(before) = &before {
            keep_spelling(field, [before].into_iter());
        }
        Ok(())
    }

    fn data_type(
        &mut self,
        data_type: &mut DataType,
        column: NodeId,
        seen: &Seen,
        trail: &Trail,
    ) -> Result<()> {
        let (holds, inner) = (
            self.expectation.columns.get(column).holds,
            self.expectation.columns.get(column).inner,
        );
        let has_only = |wanted| seen.tally.kinds().all(|kind| kind == wanted || kind == Kind::Null);
        match (holds, &mut *data_type) {
            _ if has_only(Kind::Null) => {}
            (Holds::Anything, _) => {}
            (_, DataType::Null) if holds == Holds::Scalar => {
                *data_type = self.inferred_type(seen, trail)?
            }
            (Holds::Scalar, _) => self.scalar(data_type, column, seen),
            (_, DataType::List(element)) if has_only(Kind::Array) => {
                if let Some(elements) = &seen.elements {
                    self.element(element, inner, elements, &trail.step(Step::Element))?;
                }
            }
            (_, DataType::Map(_, value)) if has_only(Kind::Object) => {
                let mut map = seen.clone();
                map.become_map();
                if let Some(values) = &map.map_values {
                    self.element(value, inner, values, &trail.step(Step::Value))?;
                }
            }
            (_, DataType::Struct(fields))
                if has_only(Kind::Object) && self.can_be_struct(column, seen) =>
            {
                self.fields(fields, column, seen, trail)?;
            }
            (_, DataType::Range(bound)) if self.takes_range(bound, column, seen, trail)? => {}
            _ => *data_type = self.rules.any_value_type(),
        }
        Ok(())
    }

    fn element(
        &mut self,
        element: &mut Element,
        column: NodeId,
        seen: &Seen,
        trail: &Trail,
    ) -> Result<()> {
        element.nullable |= seen.tally.has(Kind::Null);
        self.data_type(&mut element.data_type, column, seen, trail)
    }

    fn scalar(&self, data_type: &mut DataType, column: NodeId, seen: &Seen) {
        let columns = &self.expectation.columns;
        let mut refused =
            self.refused.and_then(|all| all.get(&column.0)).copied().unwrap_or_default();
        if seen.tally.has(Kind::Array) || seen.tally.has(Kind::Object) {
            refused.add_nested();
        }
        if refused.is_empty() {
            return;
        }
        let wider = refused.type_for_table(&columns.get(column).data_type, columns.engine);
        // Folders may have widened the type already.
        let holds_both = self.rules.reads(&wider, data_type);
        *data_type = if holds_both { wider } else { self.rules.any_value_type() };
    }

    /// For a column that has had only nulls.
    fn inferred_type(&mut self, seen: &Seen, trail: &Trail) -> Result<DataType> {
        let mut holder = Seen { elements: Some(Box::new(seen.clone())), ..Seen::default() };
        find_maps(&mut holder);
        let found = self.typer.data_type(holder.elements.as_deref().unwrap_or(seen), trail)?;
        let mut alone = Schema::new(vec![Field::new("", found.unwrap_or(DataType::Json))]);
        alone.rewrite(|trail, field| {
            field.rewrite_types(trail, |_, data_type| self.adopt(data_type))
        });
        Ok(alone.fields.swap_remove(0).data_type)
    }

    /// New keys that are data have no place in a struct.
    fn can_be_struct(&self, column: NodeId, object: &Seen) -> bool {
        let has_new_keys =
            || object.members.keys().any(|name| self.expectation.member(column, name).is_none());
        object.map_values.is_none()
            && !self.has_one_key_twice(object)
            && !(has_data_for_keys(object) && has_new_keys())
    }

    fn takes_range(
        &mut self,
        bound: &DataType,
        column: NodeId,
        seen: &Seen,
        trail: &Trail,
    ) -> Result<bool> {
        let as_struct = DataType::range_as_struct(bound);
        let mut grown = as_struct.clone();
        self.data_type(&mut grown, column, seen, trail)?;
        Ok(grown == as_struct)
    }
}
