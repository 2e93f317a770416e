//! Structs, and variants with named fields.

use std::collections::HashSet;

use quote::quote;
use serde_derive_internals::ast::Field;
use syn::spanned::Spanned;

use crate::attributes::{Attributes, FIELD_KEYS};
use crate::describe::{Describer, Description, with_nullable};

impl<'a> Describer<'a> {
    /// `tag` is a key that serde writes before the fields.
    pub fn named_fields(&mut self, fields: &'a [Field<'a>], tag: Option<&str>) -> Description {
        let mut names: HashSet<String> = tag.map(str::to_owned).into_iter().collect();
        let mut keys = Vec::from_iter(tag.map(|tag| quote!(__::Keys::One(#tag))));
        let mut entries = Vec::from_iter(tag.map(|tag| quote!(__::Entry::Tag(#tag))));
        let mut flattened = Vec::new();
        for field in fields {
            let own = Attributes::parse(&field.original.attrs, FIELD_KEYS, self.mistakes);
            if own.skip || field.attrs.skip_serializing() {
                continue;
            }
            let may_be_absent = field.attrs.skip_serializing_if().map(|_| true);
            let value = with_nullable(self.value_of(field, &own), own.nullable.or(may_be_absent));
            if field.attrs.flatten() {
                let inlined = value.flattened;
                entries.push(quote!(__::Entry::Flatten(|| #inlined)));
                keys.push(value.keys.clone());
                flattened.push((field.ty.span(), value.keys));
                continue;
            }
            let name = own.rename.as_ref().map_or_else(
                || field.attrs.name().serialize_name().value.clone(),
                syn::LitStr::value,
            );
            if !names.insert(name.clone()) {
                self.mistakes.error_spanned_by(
                    &field.member,
                    format!("two fields are named `{name}`; rename one, or skip it"),
                );
            }
            let description =
                own.description.map_or_else(|| quote!(__::None), |text| quote!(__::Some(#text)));
            let metadata = if own.metadata.is_empty() {
                String::new()
            } else {
                serde_json::Value::from(own.metadata).to_string()
            };
            let element = value.element;
            entries.push(quote!(__::Entry::Field(#name, #element, #description, #metadata)));
            keys.push(quote!(__::Keys::One(#name)));
        }
        let keys = quote!(__::Keys::All(&[#(#keys),*]));
        for (span, own_keys) in flattened {
            let no_fields = "this has no fixed fields to flatten; give it a field of its own, or #[spark(skip)] it";
            self.require(span, &quote!(#own_keys.are_fixed()), no_fields);
            self.require(
                span,
                &quote!(!#own_keys.repeat_in(&#keys)),
                "a flattened field has the name of another; rename one, or skip it",
            );
        }
        Description::record(quote!(__::fields(&[#(#entries),*])), keys)
    }
}
