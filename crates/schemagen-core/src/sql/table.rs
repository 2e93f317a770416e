//! The grammar of `CREATE TABLE`, which BigQuery and Spark share but for their types and clauses.

use super::Parser;
use crate::{Collation, DataType, Error, Field, Result, Schema, Trail};

const ROOT: &Trail = &Trail::ROOT;

/// Clauses that BigQuery lacks.
const SPARK_CLAUSES: [&str; 8] = [
    "USING",
    "STORED AS",
    "ROW FORMAT",
    "PARTITIONED BY",
    "CLUSTERED BY",
    "LOCATION",
    "TBLPROPERTIES",
    "COMMENT",
];

/// Where a list of columns stands.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum List {
    /// It is the whole text.
    Bare,
    Table,
    Partitions,
}

impl Parser<'_> {
    /// Passes all up to the name of the table, if this is a `CREATE TABLE`.
    pub fn eat_create_table(&mut self) -> bool {
        let mut ahead = self.clone();
        while ahead.sees("DROP TABLE") || ahead.sees("USE") {
            while !ahead.eat(";") {
                if ahead.skip(ROOT).is_err() {
                    return false;
                }
            }
        }
        let is_create = ahead.eat("CREATE");
        for optional in ["OR REPLACE", "TEMP", "TEMPORARY", "EXTERNAL"] {
            ahead.eat(optional);
        }
        let is_table = is_create && ahead.eat("TABLE");
        if is_table {
            *self = ahead;
        }
        is_table
    }

    /// Whether the rest of a `CREATE TABLE` has a clause that only Spark and Hive do.
    pub fn has_spark_clause(mut self) -> bool {
        let mut is_past_columns = false;
        while !(is_past_columns && SPARK_CLAUSES.iter().any(|clause| self.sees(clause))) {
            is_past_columns |= self.sees("(");
            // What follows these may be a column of any name.
            let is_bigquerys =
                ["PARTITION BY", "CLUSTER BY", "AS"].iter().any(|clause| self.sees(clause));
            if is_bigquerys || self.skip(ROOT).is_err() {
                return false;
            }
        }
        true
    }

    /// The columns of the rest of a `CREATE TABLE`, with those that its partitions add.
    pub fn table(&mut self) -> Result<Vec<Field>> {
        while !self.eat("(") {
            if self.at_end() || self.sees("AS") || self.sees("OPTIONS (") || self.sees(";") {
                return Err(self.expected("a list of columns", ROOT));
            }
            self.skip(ROOT)?;
        }
        let mut schema = Schema::new(self.columns(List::Table)?);
        while !self.at_end() && !self.sees("CREATE") && !self.eat(";") {
            if self.eat("DEFAULT COLLATE") || self.eat("DEFAULT COLLATION") {
                let name = if self.sees_string() { self.string(ROOT)? } else { self.name(ROOT)? };
                collate_by_default(&mut schema, Collation::parse(&name));
            } else if self.eat("WITH PARTITION COLUMNS (") || self.eat("PARTITIONED BY (") {
                schema.fields.extend(self.columns(List::Partitions)?);
            } else {
                self.skip(ROOT)?;
            }
        }
        if !self.at_end() {
            return Err(self.locate(
                Error::schema("a second statement follows; give one CREATE TABLE a file"),
                ROOT,
            ));
        }
        Ok(schema.fields)
    }

    /// Columns, and what closes them.
    pub fn columns(&mut self, list: List) -> Result<Vec<Field>> {
        let close = (list != List::Bare).then_some(")");
        let mut fields = Vec::new();
        let is_closed = |parser: &Self| {
            close.map_or_else(|| parser.at_end() || parser.sees(";"), |close| parser.sees(close))
        };
        loop {
            if close.is_some() && self.sees_no_column(list) {
                while !self.sees(",") && !is_closed(self) {
                    self.skip(ROOT)?;
                }
            } else {
                fields.push(self.column(ROOT)?);
            }
            let has_comma = self.eat(",");
            if is_closed(self) {
                self.eat(close.unwrap_or(";"));
                return if close.is_some() {
                    Ok(fields)
                } else {
                    self.expect_end(ROOT).map(|()| fields)
                };
            } else if !has_comma {
                return Err(self.expected(if close.is_some() { "`,` or `)`" } else { "`,`" }, ROOT));
            }
        }
    }

    /// A constraint, or one of Spark's partitions that only refers to a column.
    fn sees_no_column(&self, list: List) -> bool {
        let (mut ahead, is_named) = (self.clone(), self.sees("CONSTRAINT"));
        if ahead.sees("PRIMARY KEY") || ahead.sees("FOREIGN KEY") {
            return true;
        } else if ahead.name(ROOT).is_err() {
            return false;
        }
        let is_reference =
            list == List::Partitions && [",", ")", "(", "."].iter().any(|next| ahead.sees(next));
        is_reference
            || is_named
                && ahead.name(ROOT).is_ok()
                && ["PRIMARY KEY", "FOREIGN KEY", "CHECK"].iter().any(|next| ahead.sees(next))
    }
}

fn collate_by_default(schema: &mut Schema, collation: Option<Collation>) {
    schema.rewrite(|_, field| {
        if let DataType::String(text) = field.data_type.innermost_mut() {
            text.collation = text.collation.take().or_else(|| collation.clone());
        }
    });
}
