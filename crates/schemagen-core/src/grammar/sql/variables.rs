//! Spark fills in `${name}` wherever it stands in a statement, even in a string.

pub const VARIABLE: &str = "${";
/// A property's value keeps this, so that only a template of the user's own is written as one.
pub const ESCAPED_VARIABLE: &str = "$\\{";

/// Keeps Spark from putting a variable's value, or a secret of its environment, into a string.
pub fn escape_variables(text: &str) -> String {
    text.replace(VARIABLE, ESCAPED_VARIABLE)
}

pub fn unescape_variables(text: &str) -> String {
    text.replace(ESCAPED_VARIABLE, VARIABLE)
}
