//! The `SparkSchema` derive. Use it through `schemagen-rs`, with the feature `derive`.
//!
//! serde's own parser reads the type, `attributes` reads ours, and `describe` emits the code.
//! Mistakes gather in one context and come out together.

mod attributes;
mod describe;
mod enums;
mod fields;

use proc_macro::TokenStream;
use proc_macro2::{Ident, Span};
use quote::quote;
use serde_derive_internals::ast::Container;
use serde_derive_internals::{Ctxt, Derive};
use syn::{DeriveInput, parse_macro_input};

/// Describes the JSON that serde writes for a type. See the `SparkSchema` trait.
#[proc_macro_derive(SparkSchema, attributes(spark, serde))]
pub fn derive_spark_schema(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    let mistakes = Ctxt::new();
    let container = Container::from_ast(
        &mistakes,
        &input,
        Derive::Serialize,
        &Ident::new("__private", Span::call_site()),
    );
    let implementation = container.map(|container| describe::implementation(&container, &mistakes));
    match mistakes.check() {
        Ok(()) => quote!(#implementation),
        Err(errors) => {
            // So that each use of the type does not add an error of its own.
            let (errors, placeholder) =
                (errors.into_compile_error(), describe::placeholder(&input));
            quote!(#errors #placeholder)
        }
    }
    .into()
}
