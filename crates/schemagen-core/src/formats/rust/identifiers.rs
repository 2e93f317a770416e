//! Rust's rules for names.

use proc_macro2::{Ident, Span};

use crate::grammar::source_code::naming::{self, Scope, snake_case};

/// These can be raw identifiers.
const KEYWORDS: [&str; 48] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];
/// A struct of one of these names would hide what generated code, or code beside it, means by it.
pub(super) const RESERVED_TYPES: [&str; 22] = [
    "Self",
    "Option",
    "Some",
    "None",
    "Result",
    "Ok",
    "Err",
    "String",
    "Vec",
    "Box",
    "Default",
    "Clone",
    "Copy",
    "Debug",
    "From",
    "Into",
    "Iterator",
    "Send",
    "Sync",
    "Sized",
    "Serialize",
    "Deserialize",
];

/// These cannot be raw identifiers.
const PATH_KEYWORDS: [&str; 3] = ["self", "super", "crate"];

/// A name for a module that `mod` takes.
pub(super) fn module_name(stem: &str) -> String {
    naming::module_name(stem, |name| KEYWORDS.contains(&name) || PATH_KEYWORDS.contains(&name))
}

/// What to call a file that is `include!`d, for a table of any name.
pub fn included_file_stem(table: &str) -> String {
    if crate::text::is_identifier(table) { table.to_owned() } else { snake_case(table) }
}

/// An identifier for each name of one struct. A name that is one already keeps it.
pub(super) fn field_identifiers(names: &[&str]) -> Vec<Ident> {
    let mut scope = Scope::default();
    let wanted = names.iter().map(|name| match snake_case(name) {
        word if PATH_KEYWORDS.contains(&&*word) => word + "_",
        word => word,
    });
    let claimed: Vec<_> = wanted
        .zip(names)
        .map(|(word, name)| (word == *name && scope.try_take(&word), word))
        .collect();
    let words = claimed.into_iter().map(|(is_own, word)| {
        if is_own { word } else { scope.take(&word, if word.ends_with('_') { "" } else { "_" }) }
    });
    words
        .map(|word| {
            if KEYWORDS.contains(&&*word) {
                Ident::new_raw(&word, Span::call_site())
            } else {
                Ident::new(&word, Span::call_site())
            }
        })
        .collect()
}

pub(super) fn is_type_name(name: &str) -> bool {
    crate::text::is_identifier(name)
        && syn::parse_str::<Ident>(name).is_ok()
        && name != "gen"
        && !RESERVED_TYPES.contains(&name)
}
