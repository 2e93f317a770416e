//! `#[spark(...)]`, and doc comments.

use schemagen_model::text::unknown;
use schemagen_model::{DataType, Metadata};
use serde_derive_internals::Ctxt;
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::parse::ParseStream;
use syn::{Attribute, Error, Expr, ExprLit, Ident, Lit, LitBool, LitStr, Meta, Result, Token};

pub const FIELD_KEYS: &[&str] =
    &["r#type", "rename", "skip", "nullable", "description", "metadata"];
pub const VARIANT_KEYS: &[&str] = &["r#type", "skip"];
/// For a type, and for a field that has no name.
pub const TYPE_KEYS: &[&str] = &["r#type", "nullable"];

#[derive(Default)]
pub struct Attributes {
    /// As written, and as parsed.
    pub data_type: Option<(String, DataType)>,
    pub rename: Option<LitStr>,
    pub skip: bool,
    pub nullable: Option<bool>,
    pub description: Option<String>,
    pub metadata: Metadata,
    /// A type was stated but is wrong, which has been reported.
    pub has_bad_type: bool,
}

impl Attributes {
    pub fn parse(attributes: &[Attribute], allowed: &[&str], mistakes: &Ctxt) -> Self {
        let mut parsed = Self { description: documentation(attributes), ..Self::default() };
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("spark")) {
            let outcome = attribute.parse_nested_meta(|meta| {
                if let Err(error) = parsed.argument(&meta, allowed) {
                    mistakes.syn_error(error);
                    while !meta.input.is_empty() && !meta.input.peek(Token![,]) {
                        meta.input.parse::<proc_macro2::TokenTree>()?;
                    }
                }
                Ok(())
            });
            outcome.unwrap_or_else(|error| mistakes.syn_error(error));
        }
        parsed
    }

    fn argument(&mut self, meta: &ParseNestedMeta, allowed: &[&str]) -> Result<()> {
        let key = meta.path.require_ident()?.unraw().to_string().replace("type", "r#type");
        let text = || meta.value()?.parse::<LitStr>();
        match key.as_str() {
            key if !FIELD_KEYS.contains(&key) => {
                return Err(meta.error(unknown("spark attribute", key, allowed)));
            }
            key if !allowed.contains(&key) => {
                return Err(meta.error(format!(
                    "`{key}` does not apply here; only {} may",
                    allowed.join(" and ")
                )));
            }
            "r#type" => {
                self.has_bad_type = true;
                let text = text()?;
                let parsed =
                    text.value().parse().map_err(|error| Error::new(text.span(), error))?;
                (self.data_type, self.has_bad_type) = (Some((text.value(), parsed)), false);
            }
            "rename" => self.rename = Some(text()?),
            "skip" => self.skip = true,
            "nullable" => {
                self.nullable =
                    Some(!meta.input.peek(Token![=]) || meta.value()?.parse::<LitBool>()?.value)
            }
            "description" => self.description = Some(text()?.value()),
            _ if meta.input.peek(Token![=]) => {
                let text = text()?;
                let parsed: Metadata = text.value().parse().map_err(|error| {
                    Error::new(text.span(), format!("expected a JSON object: {error}"))
                })?;
                self.metadata.extend(parsed);
            }
            _ => {
                let entries;
                syn::parenthesized!(entries in meta.input);
                self.metadata.extend(
                    entries.parse_terminated(metadata_entry, Token![,])?.into_iter().flatten(),
                );
            }
        }
        Ok(())
    }
}

/// `unit = "m"`, `max = 10` or `"odd key" = true`.
fn metadata_entry(input: ParseStream) -> Result<Metadata> {
    let key = if input.peek(LitStr) {
        input.parse::<LitStr>()?.value()
    } else {
        Ident::parse_any(input)?.unraw().to_string()
    };
    input.parse::<Token![=]>()?;
    let value = match input.parse()? {
        Lit::Str(text) => text.value().into(),
        Lit::Bool(flag) => flag.value.into(),
        Lit::Int(number) => number.base10_parse::<i64>()?.into(),
        Lit::Float(number) => number.base10_parse::<f64>()?.into(),
        other => return Err(Error::new(other.span(), "expected a string, a number or a boolean")),
    };
    Ok(Metadata::from_iter([(key, value)]))
}

fn documentation(attributes: &[Attribute]) -> Option<String> {
    let comments = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            _ => None,
        },
        _ => None,
    });
    let text = Vec::from_iter(comments).join("\n");
    let lines: Vec<_> =
        text.lines().map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end()).collect();
    Some(lines.join("\n").trim().to_owned()).filter(|text| !text.is_empty())
}
