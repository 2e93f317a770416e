//! A named column.

use std::borrow::Cow;
use std::collections::HashMap;

use serde_json::Value;

use crate::text::fold_case;
use crate::{DataType, Trail};

/// What a field carries besides its type: Spark's and Arrow's metadata, and BigQuery's policy
/// tags, defaults and the like under their own names.
pub type Metadata = serde_json::Map<String, Value>;

/// A named column, or a member of a struct.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Field {
    /// Any text; each writer applies its own rules.
    pub name: String,
    /// Its type.
    pub data_type: DataType,
    /// Whether it may be null or missing.
    pub nullable: bool,
    /// BigQuery's description, Spark's comment.
    pub description: Option<String>,
    /// All else.
    pub metadata: Metadata,
}

impl Field {
    /// A nullable field.
    pub fn new(name: impl Into<String>, data_type: DataType) -> Self {
        Self {
            name: name.into(),
            data_type,
            nullable: true,
            description: None,
            metadata: Metadata::new(),
        }
    }

    /// The same field, nullable or not.
    pub fn with_nullable(self, nullable: bool) -> Self {
        Self { nullable, ..self }
    }

    /// The same field with a description.
    pub fn with_description(self, description: impl Into<String>) -> Self {
        Self { description: Some(description.into()), ..self }
    }

    /// The description or, failing that, the one that Spark's BigQuery connector keeps in metadata.
    pub fn documentation(&self) -> Option<&str> {
        self.description.as_deref().or_else(|| self.metadata.get("description")?.as_str())
    }

    /// Rewrites this field's type and the lists and maps in it, outermost first, but not the
    /// fields of a struct. `trail` leads to this field.
    pub fn rewrite_types(&mut self, trail: &Trail, mut change: impl FnMut(&Trail, &mut DataType)) {
        rewrite_type(&mut self.data_type, trail, &mut change);
    }
}

fn rewrite_type(
    data_type: &mut DataType,
    trail: &Trail,
    change: &mut dyn FnMut(&Trail, &mut DataType),
) {
    change(trail, data_type);
    for (step, part) in data_type.parts_mut() {
        rewrite_type(part, &trail.step(step), change);
    }
}

/// Groups the fields of several structs by name, in the order in which the names first come.
/// Each field stands with the index of its struct. Repeated names match in the order they come.
pub fn group_fields<'a>(
    structs: &[&'a [Field]],
    ignore_case: bool,
) -> Vec<Vec<(usize, &'a Field)>> {
    let Some(first) = structs.first() else { return Vec::new() };
    let has_same_names = |other: &&[Field]| {
        other.len() == first.len() && other.iter().zip(*first).all(|(a, b)| a.name == b.name)
    };
    if structs.iter().all(has_same_names) {
        let group = |position| structs.iter().map(|fields| &fields[position]).enumerate().collect();
        return (0..first.len()).map(group).collect();
    }
    let mut groups: Vec<Vec<(usize, &Field)>> = Vec::new();
    // A name's first, second and later use in a struct each have a group.
    let mut positions = HashMap::<(Cow<str>, usize), usize>::new();
    for (index, fields) in structs.iter().enumerate() {
        let mut uses = HashMap::<Cow<str>, usize>::with_capacity(fields.len());
        for field in *fields {
            let name: Cow<str> = if ignore_case {
                fold_case(&field.name).into()
            } else {
                field.name.as_str().into()
            };
            let used = uses.entry(name.clone()).or_default();
            *used += 1;
            let position = *positions.entry((name, *used)).or_insert(groups.len());
            if position == groups.len() {
                groups.push(Vec::new());
            }
            groups[position].push((index, field));
        }
    }
    groups
}
