//! One struct as source that rustfmt leaves as it is.

use crate::{Error, ErrorKind, Result};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use super::docs::doc_lines;
use super::plan::{Member, Struct};

/// rustfmt breaks an attribute whose arguments are wider than this, and prettyplease a little later.
const ARGUMENTS_WIDTH: usize = 70;

pub(super) fn print(planned: &Struct, has_raw_json: bool) -> Result<String> {
    let usual = ["Debug", "Clone", "PartialEq", "serde::Serialize", "serde::Deserialize"];
    let mut derives =
        Vec::from_iter(usual.into_iter().filter(|derive| !has_raw_json || *derive != "PartialEq"));
    for derive in &planned.derives {
        parse::<syn::Path>(derive, "derive")?;
        if !derives.iter().any(|known| known.rsplit("::").next() == derive.rsplit("::").next()) {
            derives.push(derive);
        }
    }
    let name = format_ident!("{}", planned.name);
    let mut attributes = vec![format!("#[derive({})]", derives.join(", "))];
    let lints = [
        (
            "clippy::type_complexity",
            planned.members.iter().any(|member| member.rust.matches('<').count() > 3),
        ),
        (
            "clippy::upper_case_acronyms",
            planned.name.len() > 2 && planned.name.bytes().all(|byte| byte.is_ascii_uppercase()),
        ),
        (
            "non_camel_case_types",
            planned.name.contains('_') || planned.name.starts_with(char::is_lowercase),
        ),
    ];
    attributes
        .extend(lints.iter().filter(|lint| lint.1).map(|(lint, _)| format!("#[allow({lint})]")));
    let (members, lines): (Vec<_>, Vec<_>) =
        planned.members.iter().map(member).collect::<Result<_>>()?;
    let file = syn::parse2(quote!(pub struct #name { #(#members),* })).map_err(|error| {
        Error::new(ErrorKind::Usage, format!("a Rust type or attribute is not valid: {error}"))
    })?;
    let source = prettyplease::unparse(&file);
    // The two formatters break long lines differently, so rustfmt is told to leave those be.
    let is_broken = source.lines().count() > lines.iter().sum::<usize>() + 2;
    attributes.extend(
        (is_broken || attributes[0].len() > 95 || planned.name.len() > 80)
            .then(|| "#[rustfmt::skip]".to_owned()),
    );
    Ok(format!("{}\n{}", attributes.join("\n"), source.trim_end()))
}

/// The field, and the lines it takes if none is broken.
fn member(member: &Member) -> Result<(TokenStream, usize)> {
    let docs = member.description.as_deref().map(doc_lines).unwrap_or_default();
    let rename =
        (member.identifier.unraw() != member.key).then(|| format!("rename = {:?}", member.key));
    let mut attributes = packed(
        "serde",
        rename.into_iter().chain(member.serde.iter().map(|argument| (*argument).to_owned())),
    );
    if let Some(hints) = &member.spark {
        let is_documented_as_is =
            |description: &&String| !description.is_empty() && **description == docs.join("\n");
        let arguments = [
            hints.data_type.as_ref().map(|data_type| format!("r#type = {data_type:?}")),
            hints.is_never_null.then(|| "nullable = false".to_owned()),
            member
                .description
                .as_ref()
                .filter(|text| !is_documented_as_is(text))
                .map(|text| format!("description = {text:?}")),
            hints.metadata.as_ref().map(|metadata| format!("metadata = {metadata:?}")),
        ];
        attributes.extend(packed("spark", arguments.into_iter().flatten()));
    }
    attributes.extend(member.attributes.iter().cloned());
    let lines = docs.len() + attributes.len() + 1;
    let docs =
        docs.iter().map(|line| if line.is_empty() { String::new() } else { format!(" {line}") });
    let (identifier, attributes, rust) =
        (&member.identifier, tokens(&attributes.join(" "))?, tokens(&member.rust)?);
    Ok((quote!(#(#[doc = #docs])* #attributes pub #identifier: #rust), lines))
}

/// As few attributes as hold the arguments, each on one line if it can be.
fn packed(name: &str, arguments: impl Iterator<Item = String>) -> Vec<String> {
    let mut groups = Vec::<String>::new();
    for argument in arguments {
        match groups.last_mut().filter(|group| group.len() + 2 + argument.len() <= ARGUMENTS_WIDTH)
        {
            Some(group) => *group += &format!(", {argument}"),
            None => groups.push(argument),
        }
    }
    groups.into_iter().map(|group| format!("#[{name}({group})]")).collect()
}

fn tokens(text: &str) -> Result<TokenStream> {
    parse(text, "type or attribute")
}

fn parse<T: syn::parse::Parse>(text: &str, what: &str) -> Result<T> {
    syn::parse_str(text)
        .map_err(|_| Error::new(ErrorKind::Usage, format!("`{text}` is not a Rust {what}")))
}
