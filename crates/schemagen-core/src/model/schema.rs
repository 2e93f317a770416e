use std::collections::{HashMap, VecDeque};
use std::str::FromStr;

use serde_json::Value;

use super::DataType;
use crate::text::{choose, fold_case};
use crate::{Error, Loss, Result, Trail};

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
}

/// Where a schema came from, which decides how freely a writer may reshape it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Origin {
    /// Built in code.
    #[default]
    Declared,
    /// Read from a BigQuery format.
    BigQuery,
    /// Read from a Spark format.
    Spark,
    /// Read from Arrow or Parquet.
    Arrow,
    /// Inferred from JSON rows.
    Inferred,
    /// Derived from the Rust type that writes the JSON rows.
    Derived,
}

impl Origin {
    /// Whether the schema describes JSON rows that exist, so that no writer may reshape them.
    pub fn describes_rows(self) -> bool {
        matches!(self, Self::Inferred | Self::Derived)
    }

    /// The engine whose rules apply unless the user names one.
    pub fn engine(self) -> Engine {
        if self == Self::BigQuery { Engine::BigQuery } else { Engine::Spark }
    }
}

/// A system that loads data under a schema.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    /// Apache Spark's JSON reader.
    Spark,
    /// A BigQuery load job or table.
    BigQuery,
}

impl Engine {
    /// A type in this engine's own words, where it has any for it.
    pub fn type_name(self, data_type: &DataType) -> String {
        let bigquery =
            crate::sql::BigQueryType::for_model(data_type).filter(|_| self == Self::BigQuery);
        bigquery.map_or_else(|| data_type.to_string(), |bigquery| bigquery.to_string())
    }
    /// The name that `--engine` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Spark => "spark",
            Self::BigQuery => "bigquery",
        }
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        choose("engine", word, &[Self::Spark, Self::BigQuery].map(|engine| (engine.name(), engine)))
    }
}

/// The fields of a table. Two schemas are equal if their fields are.
#[derive(Debug, Clone, Default)]
pub struct Schema {
    /// The columns, in order.
    pub fields: Vec<Field>,
    /// Where it came from.
    pub origin: Origin,
    /// What was lost on the way into this schema. Every writer passes it on.
    pub losses: Vec<Loss>,
    /// For an inferred schema, how its rows are stored.
    pub storage: Storage,
}

/// What the files of an inferred schema add to their rows.
#[derive(Debug, Clone, Default)]
pub struct Storage {
    /// The columns of `key=value` folders. Only Spark has them, since they are not in the rows.
    pub partitions: Vec<Field>,
    /// What each engine needs to read the files. Its writers report these.
    pub notes: Vec<(Engine, Loss)>,
    /// The fields with a number that serde_json alone would misread: JSON with more digits than
    /// 64 bits keep, and integers with a `-0`.
    pub odd_numbers: Vec<crate::Path>,
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.fields == other.fields
    }
}

impl Eq for Schema {}

/// Called with each type, and with its field unless it is part of a list or a map.
type Visit<'v, 'a> = dyn FnMut(&Trail, &'a DataType, Option<&'a Field>) -> Result<()> + 'v;

impl Schema {
    /// A schema built in code.
    pub fn new(fields: Vec<Field>) -> Self {
        Self::with_origin(Origin::Declared, fields)
    }

    /// A schema that came from `origin`.
    pub fn with_origin(origin: Origin, fields: Vec<Field>) -> Self {
        Self { fields, origin, ..Self::default() }
    }

    /// The same schema with these losses.
    pub fn with_losses(self, losses: Vec<Loss>) -> Self {
        Self { losses, ..self }
    }

    /// The losses so far, and the notes for `engine`.
    pub(crate) fn losses_for(&self, engine: Engine) -> Vec<Loss> {
        let notes =
            self.storage.notes.iter().filter(|(meant, _)| *meant == engine).map(|(_, note)| note);
        self.losses.iter().chain(notes).cloned().collect()
    }

    /// Visits every type, parents first, until one visit fails.
    pub fn try_visit<'a>(&'a self, visit: &mut Visit<'_, 'a>) -> Result<()> {
        visit_fields(&self.fields, &Trail::ROOT, visit)
    }

    /// Visits every type, parents first.
    pub fn visit<'a>(&'a self, mut visit: impl FnMut(&Trail, &'a DataType, Option<&'a Field>)) {
        let _always_ok = self.try_visit(&mut |trail, data_type, field| {
            visit(trail, data_type, field);
            Ok(())
        });
    }

    /// The type at a path, if there is one.
    pub fn type_at(&self, path: &crate::Path) -> Option<&DataType> {
        let mut steps = path.0.iter();
        let named = |fields: &'_ [Field], step: &crate::Step| {
            fields
                .iter()
                .position(|field| matches!(step, crate::Step::Field(name) if *name == field.name))
        };
        let first = &self.fields[named(&self.fields, steps.next()?)?].data_type;
        steps.try_fold(first, |data_type, step| match data_type {
            DataType::Struct(fields) => Some(&fields[named(fields, step)?].data_type),
            _ => data_type.parts().find(|(part, _)| part.owned() == *step).map(|(_, inner)| inner),
        })
    }

    /// Rewrites every field, children first.
    pub fn rewrite(&mut self, mut change: impl FnMut(&Trail, &mut Field)) {
        rewrite_fields(&mut self.fields, &Trail::ROOT, &mut change);
    }
}

impl Field {
    /// Rewrites this field's type and the lists and maps in it, outermost first, but not the
    /// fields of a struct. `trail` leads to this field.
    pub fn rewrite_types(&mut self, trail: &Trail, mut change: impl FnMut(&Trail, &mut DataType)) {
        fn walk(
            data_type: &mut DataType,
            trail: &Trail,
            change: &mut dyn FnMut(&Trail, &mut DataType),
        ) {
            change(trail, data_type);
            data_type.parts_mut().for_each(|(step, part)| walk(part, &trail.step(step), change));
        }
        walk(&mut self.data_type, trail, &mut change);
    }
}

fn visit_fields<'a>(fields: &'a [Field], trail: &Trail, visit: &mut Visit<'_, 'a>) -> Result<()> {
    fields.iter().try_for_each(|field| {
        visit_type(&field.data_type, Some(field), &trail.field(&field.name), visit)
    })
}

fn visit_type<'a>(
    data_type: &'a DataType,
    field: Option<&'a Field>,
    trail: &Trail,
    visit: &mut Visit<'_, 'a>,
) -> Result<()> {
    visit(trail, data_type, field)?;
    match data_type {
        DataType::Struct(fields) => visit_fields(fields, trail, visit),
        _ => data_type
            .parts()
            .try_for_each(|(step, part)| visit_type(part, None, &trail.step(step), visit)),
    }
}

fn rewrite_fields(fields: &mut [Field], trail: &Trail, change: &mut dyn FnMut(&Trail, &mut Field)) {
    for field in fields {
        let name = field.name.clone();
        let trail = trail.field(&name);
        field.rewrite_types(&trail, |trail, data_type| {
            if let DataType::Struct(children) = data_type {
                rewrite_fields(children, trail, change);
            }
        });
        change(&trail, field);
    }
}

/// Pairs fields by name: those of `left` in order, then those that only `right` has.
/// Repeated names pair in the order they come.
pub(crate) fn pair_fields<'a>(
    left: &'a [Field],
    right: &'a [Field],
    ignore_case: bool,
) -> Vec<(Option<&'a Field>, Option<&'a Field>)> {
    if left.len() == right.len() && left.iter().zip(right).all(|(a, b)| a.name == b.name) {
        return left.iter().zip(right).map(|(a, b)| (Some(a), Some(b))).collect();
    }
    let key = |field: &Field| if ignore_case { fold_case(&field.name) } else { field.name.clone() };
    let mut positions = HashMap::<_, VecDeque<_>>::with_capacity(right.len());
    for (position, field) in right.iter().enumerate() {
        positions.entry(key(field)).or_default().push_back(position);
    }
    let mut unpaired: Vec<_> = right.iter().map(Some).collect();
    let mut take = |field| unpaired[positions.get_mut(&key(field))?.pop_front()?].take();
    let mut pairs: Vec<_> = left.iter().map(|field| (Some(field), take(field))).collect();
    pairs.extend(unpaired.into_iter().flatten().map(|field| (None, Some(field))));
    pairs
}
