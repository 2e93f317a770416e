//! Keys and other rules, in the list of columns or after one column's type.

use super::ROOT;
use super::names::{column_paths, table_name};
use crate::syntax::{Dialect, Parser};
use crate::{Constraint, Path, Result, Rule};

/// What may follow a constraint.
const TRAITS: [&str; 17] = [
    "NOT ENFORCED",
    "ENFORCED",
    "RELY",
    "NORELY",
    "DEFERRABLE",
    "INITIALLY DEFERRED",
    "ENABLE",
    "DISABLE",
    "VALIDATE",
    "NOVALIDATE",
    "MATCH FULL",
    "ON UPDATE NO ACTION",
    "ON DELETE NO ACTION",
    "ON UPDATE CASCADE",
    "ON DELETE CASCADE",
    "ON VIOLATION DROP ROW",
    "ON VIOLATION FAIL UPDATE",
];

/// Whether a constraint comes next, and not a column that is called `check` or `constraint`.
pub(super) fn sees_table_constraint(parser: &Parser) -> bool {
    let mut ahead = parser.clone();
    if ahead.eat("CONSTRAINT") {
        ahead.eat("IF NOT EXISTS");
        if table_name(&mut ahead).is_err() {
            return false;
        }
    }
    ahead.sees_any(&["PRIMARY KEY", "FOREIGN KEY", "UNIQUE (", "CHECK (", "EXPECT ("])
}

/// Reads a constraint that names its columns.
pub(super) fn table_constraint(parser: &mut Parser) -> Result<Constraint> {
    let name = constraint_name(parser)?;
    let (columns, rule) = match parser.eat_any(&["PRIMARY KEY", "FOREIGN KEY", "UNIQUE"]) {
        Some("PRIMARY KEY") => {
            // Generators of DDL for many databases leave SQL Server's word in.
            parser.eat("NONCLUSTERED");
            (column_paths(parser)?, Rule::PrimaryKey)
        }
        Some("UNIQUE") => (column_paths(parser)?, Rule::Unique),
        Some(_) => (column_paths(parser)?, references(parser)?),
        None => (Vec::new(), condition(parser)?),
    };
    Ok(Constraint { name, traits: traits(parser), ..Constraint::new(columns, rule) })
}

/// Reads the rule that follows the type of `column`, if one does.
pub(super) fn column_constraint(parser: &mut Parser, column: &str) -> Result<Option<Constraint>> {
    let name = constraint_name(parser)?;
    let rule = if parser.eat("PRIMARY KEY") {
        Rule::PrimaryKey
    } else if parser.eat("UNIQUE") {
        Rule::Unique
    } else if parser.eat("FOREIGN KEY") || parser.sees("REFERENCES") {
        references(parser)?
    } else if parser.sees("CHECK (") {
        condition(parser)?
    } else if parser.sees_any(&["GENERATED", "MASK"]) {
        Rule::OfColumn(generation_or_mask(parser)?.to_owned())
    } else if name.is_some() && !parser.sees("NOT NULL") {
        return Err(parser.expected("a constraint", ROOT));
    } else {
        return Ok(None);
    };
    let constraint = Constraint::new(vec![Path::of_column(column)], rule);
    Ok(Some(Constraint { name, traits: traits(parser), ..constraint }))
}

fn constraint_name(parser: &mut Parser) -> Result<Option<String>> {
    if !parser.eat("CONSTRAINT") {
        return Ok(None);
    }
    parser.eat("IF NOT EXISTS");
    // A template may make the name.
    Ok(Some(table_name(parser)?.to_string()))
}

fn references(parser: &mut Parser) -> Result<Rule> {
    parser.expect("REFERENCES", ROOT)?;
    let table = table_name(parser)?;
    let columns = if parser.sees("(") { column_paths(parser)? } else { Vec::new() };
    Ok(Rule::ForeignKey(table, columns))
}

fn condition(parser: &mut Parser) -> Result<Rule> {
    let start = parser.offset();
    parser.word();
    parser.skip(ROOT)?;
    Ok(Rule::Condition(parser.since(start).to_owned()))
}

/// The text of `GENERATED …` or `MASK …`.
pub(super) fn generation_or_mask<'a>(parser: &mut Parser<'a>) -> Result<&'a str> {
    let start = parser.offset();
    if parser.eat("MASK") {
        table_name(parser)?;
        parser.eat("USING COLUMNS");
    } else {
        parser.eat("GENERATED");
        parser.eat_any(&["ALWAYS", "BY DEFAULT"]);
        parser.expect("AS", ROOT)?;
        if !parser.eat("IDENTITY") && !parser.sees("(") {
            return Err(parser.expected("`IDENTITY` or `(`", ROOT));
        }
    }
    if parser.sees("(") {
        parser.skip(ROOT)?;
    }
    parser.eat("STORED");
    Ok(parser.since(start))
}

pub(super) fn traits(parser: &mut Parser) -> Vec<String> {
    let is_bigquery = parser.dialect() == Dialect::BigQuery;
    let words = std::iter::from_fn(|| parser.eat_any(&TRAITS));
    // BigQuery enforces no key, and its writer always says so.
    words.filter(|word| !(is_bigquery && *word == "NOT ENFORCED")).map(str::to_owned).collect()
}
