//! The names that BigQuery takes.

use unicode_properties::{
    GeneralCategory as Category, GeneralCategoryGroup as Group, UnicodeGeneralCategory,
};

const MAX_CHARACTERS: usize = 300;
const FORBIDDEN_PREFIXES: [&str; 9] = [
    "_TABLE_",
    "_FILE_",
    "_PARTITION",
    "_ROW_TIMESTAMP",
    "__ROOT__",
    "_COLIDENTIFIER",
    "_CHANGE_SEQUENCE_NUMBER",
    "_CHANGE_TYPE",
    "_CHANGE_TIMESTAMP",
];

/// The rule that a column name breaks, if any.
pub(super) fn broken_rule(name: &str) -> Option<String> {
    if name.is_empty() {
        Some("BigQuery allows no empty name".to_owned())
    } else if name.chars().count() > MAX_CHARACTERS {
        Some(format!("BigQuery allows a name of at most {MAX_CHARACTERS} characters"))
    } else if let Some(prefix) = forbidden_prefix(name) {
        Some(format!("BigQuery allows no name that starts with {prefix}"))
    } else {
        name.chars()
            .find(|c| !is_allowed(*c))
            .map(|c| format!("BigQuery allows no `{c}` in a name"))
    }
}

/// Any text as a name.
pub(super) fn allowed(text: &str) -> String {
    let mut name = text.replace(|c| !is_allowed(c), "_");
    if name.is_empty() || forbidden_prefix(&name).is_some() {
        name.insert(0, '_');
    }
    name.chars().take(MAX_CHARACTERS).collect()
}

fn forbidden_prefix(name: &str) -> Option<&'static str> {
    FORBIDDEN_PREFIXES.into_iter().find(|prefix| {
        name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    })
}

fn is_allowed(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || "_&%=+:'<>#| \t".contains(c)
        || matches!(c.general_category_group(), Group::Letter | Group::Number | Group::Mark)
        || matches!(
            c.general_category(),
            Category::ConnectorPunctuation | Category::DashPunctuation | Category::SpaceSeparator
        )
}
