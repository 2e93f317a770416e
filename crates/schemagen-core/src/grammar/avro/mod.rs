//! Avro's own types, which say more than ours do. Its format and its engine both work on them.

mod defaults;
mod logical;
mod parse;
mod print;
mod to_model;

use serde_json::Value;

pub use logical::{COLLATION, from_scalar};
pub use parse::{definitions, parse};
pub use to_model::{Linker, member_name};

use crate::Metadata;

/// A schema with every named type that it refers to.
#[derive(Clone, Default)]
pub struct Avro {
    pub root: Type,
    pub named: Vec<Named>,
}

#[derive(Clone, Default)]
pub struct Type {
    pub kind: Kind,
    /// `logicalType`, and whatever else stands beside `type`. A named type has its own.
    pub properties: Metadata,
}

#[derive(Clone, Default)]
pub enum Kind {
    #[default]
    Null,
    /// One of [`PRIMITIVES`].
    Primitive(&'static str),
    Array(Box<Type>),
    Map(Box<Type>),
    Union(Vec<Type>),
    /// An index into [`Avro::named`].
    Named(usize),
}

pub const PRIMITIVES: [&str; 7] = ["boolean", "int", "long", "float", "double", "bytes", "string"];

#[derive(Clone, Default)]
pub struct Named {
    /// With its namespace.
    pub name: String,
    /// Full names.
    pub aliases: Vec<String>,
    pub doc: Option<String>,
    pub properties: Metadata,
    pub body: Body,
    /// It is a record that a protocol throws.
    pub is_error: bool,
}

#[derive(Clone)]
pub enum Body {
    Record(Vec<RecordField>),
    /// The symbols, and the default.
    Enum(Vec<String>, Option<String>),
    Fixed(u64),
}

impl Default for Body {
    fn default() -> Self {
        Self::Record(Vec::new())
    }
}

#[derive(Clone, Default)]
pub struct RecordField {
    pub name: String,
    pub of: Type,
    pub doc: Option<String>,
    pub default: Option<Value>,
    pub aliases: Vec<String>,
    pub order: Option<String>,
    pub properties: Metadata,
}

pub const FIELD_KEYS: [&str; 6] = ["name", "type", "doc", "default", "aliases", "order"];

impl From<Kind> for Type {
    fn from(kind: Kind) -> Self {
        Self { kind, properties: Metadata::new() }
    }
}

impl Type {
    /// The members of a union, or else the type itself.
    pub fn branches(&self) -> &[Self] {
        if let Kind::Union(branches) = &self.kind { branches } else { std::slice::from_ref(self) }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Null)
    }

    pub fn is_nullable(&self) -> bool {
        self.branches().iter().any(Self::is_null)
    }

    /// The branches but for null.
    pub fn members(&self) -> Vec<&Self> {
        self.branches().iter().filter(|branch| !branch.is_null()).collect()
    }
}

impl Avro {
    pub fn named(&self, of: &Type) -> Option<&Named> {
        if let Kind::Named(index) = of.kind { self.named.get(index) } else { None }
    }

    /// The word that no two members of a union may share.
    pub fn branch_name(&self, of: &Type) -> &str {
        match of.kind {
            Kind::Null => "null",
            Kind::Primitive(name) => name,
            Kind::Array(_) => "array",
            Kind::Map(_) => "map",
            Kind::Union(_) => "union",
            Kind::Named(index) => &self.named[index].name,
        }
    }
}

impl Named {
    pub fn fields(&self) -> &[RecordField] {
        if let Body::Record(fields) = &self.body { fields } else { &[] }
    }
}

/// The namespace of a full name, which may be empty, and the rest.
pub fn split_name(full: &str) -> (&str, &str) {
    full.rsplit_once('.').unwrap_or(("", full))
}

/// A name with a dot in it is full already.
pub fn full_name(namespace: &str, name: &str) -> String {
    if name.contains('.') || namespace.is_empty() {
        name.trim_start_matches('.').to_owned()
    } else {
        format!("{namespace}.{name}")
    }
}
