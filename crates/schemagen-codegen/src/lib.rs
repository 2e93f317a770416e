//! Source code from a schema: [`rust`] structs, and [`pyspark`] and [`csharp`] `StructType`s.
//! [`Builder`] generates Rust from `build.rs`.

mod builder;
mod expression;
mod naming;

pub mod csharp;
pub mod pyspark;
pub mod rust;

pub use builder::Builder;
pub use schemagen_core::{Error, Result};

fn render(template: &impl askama::Template) -> Result<String> {
    template.render().map_err(|error| Error::unsupported(error.to_string()))
}

fn bad_name(name: &str, what: &str) -> Error {
    Error::new(schemagen_core::ErrorKind::Usage, format!("`{name}` cannot be the name of {what}"))
}
