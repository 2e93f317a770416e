//! Enums, in each of serde's four layouts.

use quote::quote;
use serde_derive_internals::ast::{Style, Variant};
use serde_derive_internals::attr::TagType;

use crate::attributes::{Attributes, VARIANT_KEYS};
use crate::describe::{Describer, Description, stated_description};

impl<'a> Describer<'a> {
    /// Whatever holds every variant. Fields that only some have are nullable, and conflicts are JSON.
    pub fn enumeration(&mut self, variants: &'a [Variant<'a>]) -> Description {
        let descriptions: Vec<_> =
            variants.iter().filter_map(|variant| self.variant(variant)).collect();
        let (elements, flattened) = (
            descriptions.iter().map(|description| &description.element),
            descriptions.iter().map(|description| &description.flattened),
        );
        let nullables = descriptions.iter().map(|description| &description.nullable);
        let outlines = descriptions.iter().map(|description| &description.outline);
        let keys = descriptions.iter().map(|description| &description.keys);
        let keys = quote!(__::Keys::Either(&[#(#keys),*]));
        Description {
            element: quote!(__::either(&[#(#elements),*])),
            nullable: quote!(false #(|| (#nullables))*),
            flattened: quote!(__::fields_of(__::either(&[#(__::record(#flattened)),*]))),
            outline: quote!(__::Outline { is_record: true #(&& #outlines.is_record)*, keys: #keys }),
            keys,
        }
    }

    fn variant(&mut self, variant: &'a Variant<'a>) -> Option<Description> {
        let own = Attributes::parse(&variant.original.attrs, VARIANT_KEYS, self.mistakes);
        if own.skip || own.has_bad_type || variant.attrs.skip_serializing() {
            return None;
        }
        // serde writes a newtype variant whose field is skipped as a unit variant.
        let is_emptied = matches!((variant.style, &variant.fields[..]), (Style::Newtype, [only]) if only.attrs.skip_serializing());
        let style = if is_emptied { Style::Unit } else { variant.style };
        let content = match (&own.data_type, variant.attrs.serialize_with()) {
            (Some(stated), _) => stated_description(stated, quote!(false)),
            (None, Some(function)) => {
                self.unknowable(function);
                return None;
            }
            (None, None) => self.content(style, &variant.fields),
        };
        let is_unit = matches!(style, Style::Unit) && variant.attrs.serialize_with().is_none();
        let Description { element, flattened, keys, .. } = &content;
        let name = &variant.attrs.name().serialize_name().value;
        Some(match self.container.attrs.tag() {
            _ if variant.attrs.untagged() => content,
            TagType::None => content,
            TagType::External => {
                let description = own
                    .description
                    .map_or_else(|| quote!(__::None), |text| quote!(__::Some(#text)));
                let keyed = Description::record(
                    quote!(__::fields(&[__::Entry::Field(#name, #element, #description, "")])),
                    quote!(__::Keys::One(#name)),
                );
                // A unit variant is its name, except when it is flattened.
                if is_unit {
                    Description {
                        flattened: keyed.flattened,
                        keys: keyed.keys,
                        ..Description::plain(quote!(__::string()))
                    }
                } else {
                    keyed
                }
            }
            TagType::Internal { tag } => {
                let all_keys = quote!(__::Keys::All(&[__::Keys::One(#tag), #keys]));
                if matches!(style, Style::Newtype) {
                    let message =
                        "this variant has a field with the name of the tag; rename one of them";
                    self.require(
                        variant.ident.span(),
                        &quote!(!__::Keys::One(#tag).repeat_in(&#all_keys)),
                        message,
                    );
                }
                let tagged = Description::record(
                    quote!(__::fields(&[__::Entry::Tag(#tag), __::Entry::Flatten(|| #flattened)])),
                    all_keys,
                );
                // The tag may stand among the keys of a map.
                let element = tagged.element;
                Description {
                    element: quote!(if const { #keys.are_fixed() } { #element } else { __::json() }),
                    ..tagged
                }
            }
            TagType::Adjacent { tag, content: key } => {
                let entry =
                    (!is_unit).then(|| quote!(__::Entry::Field(#key, #element, __::None, "")));
                Description::record(
                    quote!(__::fields(&[__::Entry::Tag(#tag), #entry])),
                    quote!(__::Keys::All(&[__::Keys::One(#tag), __::Keys::One(#key)])),
                )
            }
        })
    }
}
