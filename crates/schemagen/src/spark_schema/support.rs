//! What derived code calls. None of it is public interface.
#![allow(missing_docs)]

use std::marker::PhantomData;
pub use std::option::Option::{None, Some};
pub use std::vec::Vec;

use schemagen_core::lattice::join_or_json;

pub use super::SparkSchema;
pub use super::outline::{Keys, Outline, one_deeper};
use crate::DataType;
pub use crate::{Element, Field};

pub enum Entry {
    /// Its name, value, description, and metadata as JSON.
    Field(&'static str, Element, Option<&'static str>, &'static str),
    Tag(&'static str),
    Flatten(fn() -> Vec<Field>),
}

pub fn fields(entries: &[Entry]) -> Vec<Field> {
    let expand = |entry: &Entry| match entry {
        Entry::Field(name, element, description, metadata) => vec![Field {
            description: description.map(str::to_owned),
            metadata: metadata.parse().unwrap_or_default(),
            ..Field::new(*name, element.data_type.clone()).with_nullable(element.nullable)
        }],
        Entry::Tag(name) => vec![Field::new(*name, DataType::STRING).with_nullable(false)],
        Entry::Flatten(inlined) => inlined(),
    };
    entries.iter().flat_map(expand).collect()
}

fn never_null(data_type: DataType) -> Element {
    Element { data_type, nullable: false }
}

pub fn null() -> Element {
    Element { data_type: DataType::Null, nullable: true }
}

pub fn string() -> Element {
    never_null(DataType::STRING)
}

pub fn json() -> Element {
    never_null(DataType::Json)
}

pub fn record(fields: Vec<Field>) -> Element {
    never_null(DataType::Struct(fields))
}

pub fn list(element: Element) -> Element {
    never_null(DataType::List(Box::new(element)))
}

/// JSON's keys are strings, whatever they were in Rust.
pub fn map(value: Element) -> Element {
    never_null(DataType::Map(Box::new(DataType::STRING), Box::new(value)))
}

/// The derive has parsed `text` once already.
pub fn stated(text: &str, nullable: bool) -> Element {
    Element { data_type: text.parse().unwrap_or(DataType::Json), nullable }
}

pub fn with_nullable(element: Element, nullable: bool) -> Element {
    Element { nullable, ..element }
}

pub fn optional(fields: Vec<Field>) -> Vec<Field> {
    fields.into_iter().map(|field| field.with_nullable(true)).collect()
}

pub fn fields_of(element: Element) -> Vec<Field> {
    if let DataType::Struct(fields) = element.data_type { fields } else { Vec::new() }
}

/// What holds each of the alternatives.
pub fn either(alternatives: &[Element]) -> Element {
    let types: Vec<_> = alternatives.iter().map(|alternative| &alternative.data_type).collect();
    let nullable =
        alternatives.is_empty() || alternatives.iter().any(|alternative| alternative.nullable);
    Element { data_type: join_or_json(&types), nullable }
}

/// An array if its items are of one type, else JSON.
pub fn tuple(items: &[Element]) -> Element {
    if items.windows(2).all(|pair| pair[0].data_type == pair[1].data_type) {
        list(either(items))
    } else {
        json()
    }
}

/// Asks a type whether it can be null, if it implements the trait: method lookup finds
/// [`NullableIfKnown`] before it takes another reference to find [`NullableOtherwise`].
pub struct Probe<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> Probe<T> {
    pub const NEW: Self = Self(PhantomData);
}

pub trait NullableIfKnown {
    fn nullable(&self) -> bool;
}

impl<T: SparkSchema + ?Sized> NullableIfKnown for Probe<T> {
    fn nullable(&self) -> bool {
        T::is_nullable()
    }
}

pub trait NullableOtherwise {
    fn nullable(&self) -> bool {
        false
    }
}

impl<T: ?Sized> NullableOtherwise for &Probe<T> {}
