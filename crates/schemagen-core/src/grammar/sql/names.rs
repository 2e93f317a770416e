//! The names of tables, which templates fill, and references to columns.

use super::ROOT;
use crate::syntax::{Parser, template_length};
use crate::{Path, Result, Schema, Step, TableName, WriteOptions};

/// Reads `db.t`, `` `my-project.d.t` ``, `{{ var('ds') }}.t_${day}`, `IDENTIFIER(…)` and the like.
pub(super) fn table_name(parser: &mut Parser) -> Result<TableName> {
    if parser.eat("IDENTIFIER (") {
        return computed_name(parser);
    }
    let mut text = String::new();
    loop {
        let rest = parser.rest();
        let is_in_word = |c: char| c.is_alphanumeric() || "_-.@$:#%*".contains(c);
        if rest.starts_with('`') {
            text += &parser.name(ROOT)?;
        } else if rest.starts_with('"') && (text.is_empty() || text.ends_with('.')) {
            text += &parser.string(ROOT)?;
        } else if let Some(length) = template_length(rest).or_else(|| bracketed_length(rest)) {
            text += rest[..length].trim_matches(['[', ']']);
            parser.advance(length);
        } else if let Some(c) = rest.chars().next().filter(|c| is_in_word(*c)) {
            let length = parser.peek_word().len().max(c.len_utf8());
            text += &rest[..length];
            parser.advance(length);
        } else if text.is_empty() {
            return Err(parser.expected("the name of a table", ROOT));
        } else {
            break;
        }
        let is_joined = parser.gap().is_empty() || text.ends_with('.') || parser.sees(".");
        if !is_joined {
            break;
        }
    }
    Ok(TableName::parse(&text))
}

/// `<your-project>` is a placeholder for people, and `[p:d.t]` is BigQuery's old way to quote.
fn bracketed_length(text: &str) -> Option<usize> {
    let closer = match text.chars().next()? {
        '<' => '>',
        '[' => ']',
        _ => return None,
    };
    let (end, last) = text.char_indices().take(200).find(|(_, c)| [closer, '\n'].contains(c))?;
    (last == closer).then_some(end + 1)
}

/// The rest of `IDENTIFIER(:catalog || '.db.t')`. What is not a literal becomes a placeholder.
fn computed_name(parser: &mut Parser) -> Result<TableName> {
    let mut text = String::new();
    while !parser.eat(")") {
        if parser.sees_string() {
            text += &parser.string(ROOT)?;
        } else if !parser.eat("||") {
            let start = parser.offset();
            while !parser.sees_any(&["||", ")"]) {
                parser.skip(ROOT)?;
            }
            text += &format!("{{{}}}", parser.since(start).trim_start_matches(':'));
        }
    }
    Ok(TableName::parse(&text))
}

/// Reads `a` or `a.b`.
pub(super) fn column_path(parser: &mut Parser) -> Result<Path> {
    let mut steps = vec![Step::Field(parser.name(ROOT)?)];
    while parser.eat(".") {
        steps.push(Step::Field(parser.name(ROOT)?));
    }
    Ok(Path(steps))
}

/// Reads `a, b`, with or without brackets around it.
pub(super) fn column_paths(parser: &mut Parser) -> Result<Vec<Path>> {
    let is_bracketed = parser.eat("(");
    let mut paths = Vec::new();
    loop {
        paths.push(column_path(parser)?);
        // Databricks marks the time in a key.
        parser.eat("TIMESERIES");
        if !parser.eat(",") {
            break;
        }
    }
    if is_bracketed {
        parser.expect(")", ROOT)?;
    }
    Ok(paths)
}

/// The name to write in place of the table's own: the one that was given, or else one made up if
/// it has none.
pub fn made_up_name(schema: &Schema, options: &WriteOptions) -> Option<String> {
    let has_own = schema.table.as_ref().is_some_and(|table| table.name.is_some());
    let stem = options.table.as_deref().unwrap_or("my_table");
    let made_up = || stem.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
    options.name.clone().or_else(|| (!has_own).then(made_up))
}
