//! The schema of what serde writes for a Rust type.

/// Implements the trait for types that all write the same plain value.
macro_rules! plain {
    ($data_type:expr => $($rust:ty),+) => {$(
        impl crate::SparkSchema for $rust {
            fn element() -> crate::Element {
                crate::Element { data_type: $data_type, nullable: false }
            }
        }
    )+};
}

/// Implements the trait for a type that is built around `T`, given `T`'s element.
macro_rules! around {
    ($build:expr => $([$($generics:tt)*] $rust:ty),+) => {$(
        impl<$($generics)*> crate::SparkSchema for $rust where T: crate::SparkSchema {
            const RECURSIVE_TYPES_HAVE_NO_SCHEMA: usize = T::RECURSIVE_TYPES_HAVE_NO_SCHEMA;

            fn element() -> crate::Element {
                $build(T::element())
            }
        }
    )+};
}

mod foreign;
mod outline;
mod standard;
pub mod support;

use self::outline::Outline;
use crate::{Element, Field, Format, Rows, Schema};

/// A type whose JSON, as serde_json writes it, loads whole under a known schema.
///
/// With the feature `derive`, `#[derive(SparkSchema)]` implements it, and follows serde's
/// attributes. For a type with a hand-written `Serialize`, implement [`element`](Self::element).
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no known schema",
    note = "derive `SparkSchema` for it, turn on schemagen's feature for its crate, or state the type with #[spark(r#type = \"...\")]"
)]
pub trait SparkSchema {
    #[doc(hidden)]
    const OUTLINE: Outline = Outline::PLAIN;

    /// The depth of nesting. For a type that holds itself this is a cycle, and rustc's error
    /// about that shows this name.
    #[doc(hidden)]
    const RECURSIVE_TYPES_HAVE_NO_SCHEMA: usize = 0;

    /// The type of one value, and whether it can be null.
    fn element() -> Element;

    /// Whether a value can be null. This must not describe the parts of a type, since a field with
    /// a stated type asks it, and those parts may lead back to that field.
    #[doc(hidden)]
    fn is_nullable() -> bool {
        Self::RECURSIVE_TYPES_HAVE_NO_SCHEMA == 0 && Self::element().nullable
    }

    /// The fields that `#[serde(flatten)]` inlines.
    #[doc(hidden)]
    fn flattened() -> Vec<Field> {
        support::fields_of(Self::element())
    }

    /// The schema of a table with one such value a row. This does not compile for a type that
    /// serde does not always write as an object with fixed keys.
    fn schema() -> Schema {
        const {
            let _ = Self::RECURSIVE_TYPES_HAVE_NO_SCHEMA;
            assert!(
                Self::OUTLINE.is_record && Self::OUTLINE.keys.are_fixed(),
                "a row must be an object with fixed keys; put this type in a struct"
            );
        }
        Schema::new(support::fields_of(Self::element())).with_rows(Rows::Existing)
    }

    /// The schema as the JSON that Spark's `StructType.fromJson` takes.
    ///
    /// # Panics
    ///
    /// If the type is past the [limits](crate::limits) of a schema. [`Format::write_text`]
    /// returns that as an error, and the losses too.
    fn spark_json() -> String {
        Format::Spark
            .write_text(&Self::schema())
            .expect("the type is within a schema's limits")
            .output
    }
}
