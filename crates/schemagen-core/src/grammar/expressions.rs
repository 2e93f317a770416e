//! The names in the SQL expressions of a table's clauses.

use std::ops::Range;

use crate::syntax::{Dialect, Parser};
use crate::text::backticked;
use crate::{Partitioning, Rule, Table, Trail};

/// The new name for a column, if it has one.
type NewName<'f, 'a> = &'f dyn Fn(&str) -> Option<&'a str>;

pub fn rename_in_expressions(table: &mut Table, new_name: NewName) {
    let dialect = table.dialect;
    for constraint in &mut table.constraints {
        if let Rule::Condition(text) | Rule::OfColumn(text) = &mut constraint.rule {
            *text = renamed_in(text, new_name, dialect);
        }
    }
    for level in &mut table.partitioning {
        if let Partitioning::Other(text) = level {
            *text = renamed_in(text, new_name, dialect);
        }
    }
    for option in table.options.iter_mut().filter(|option| option.names_columns()) {
        option.value = renamed_in(&option.value, new_name, dialect);
    }
}

/// The text with new names for its columns.
pub fn renamed_in(text: &str, new_name: NewName, dialect: Dialect) -> String {
    let (mut renamed, mut copied) = (String::new(), 0);
    for Mention { name, is_nested, span } in mentions(text, dialect) {
        if let Some(new) = new_name(&name).filter(|_| !is_nested) {
            renamed += &text[copied..span.start];
            renamed += &backticked(new);
            copied = span.end;
        }
    }
    renamed + &text[copied..]
}

/// What may be the name of a field.
pub struct Mention {
    pub name: String,
    /// It follows a dot, and so is no column's.
    pub is_nested: bool,
    span: Range<usize>,
}

/// A bracket that is open.
struct Call {
    /// The word before it, in capitals.
    function: String,
    commas: usize,
}

/// Only a name in brackets is a field's, unless it is a function's, a type's or a unit's.
pub fn mentions(text: &str, dialect: Dialect) -> Vec<Mention> {
    let (mut parser, mut mentions) = (Parser::new(text, dialect), Vec::new());
    let (mut calls, mut previous) = (Vec::<Call>::new(), String::new());
    while !parser.at_end() {
        let (start, mut ahead) = (parser.offset(), parser.clone());
        if parser.sees("(") {
            calls.push(Call { function: previous.clone(), commas: 0 });
        } else if parser.sees(")") {
            calls.pop();
        } else if let Some(call) = calls.last_mut() {
            call.commas += usize::from(parser.sees(","));
            // As in `CAST(x AS date)` and `INTERVAL 1 day`.
            let follows_word_or_value = previous == "AS"
                || previous.starts_with(|c: char| c.is_ascii_digit())
                || previous.ends_with(['\'', '"']);
            if !follows_word_or_value
                && !call.wants_unit(&previous, dialect)
                && !parser.sees_string()
                && let Ok(name) = ahead.name(&Trail::ROOT)
                && !ahead.sees("(")
                && !ahead.sees_string()
            {
                let span = start..start + ahead.since(start).len();
                mentions.push(Mention { name, is_nested: previous == ".", span });
            }
        }
        if parser.skip_token(&Trail::ROOT).is_err() {
            break;
        }
        previous = parser.since(start).to_ascii_uppercase();
    }
    mentions
}

impl Call {
    /// Whether a word such as `day` stands here for a unit of time.
    fn wants_unit(&self, previous: &str, dialect: Dialect) -> bool {
        let function = self.function.as_str();
        match (dialect, self.commas) {
            _ if function == "EXTRACT" => previous == "(",
            (Dialect::BigQuery, 1) => function.ends_with("_TRUNC") || function == "LAST_DAY",
            (Dialect::BigQuery, 2) => function.ends_with("_DIFF"),
            (_, 0) => matches!(function, "TIMESTAMPADD" | "TIMESTAMPDIFF"),
            _ => false,
        }
    }
}
