//! The grammar of `CREATE TABLE`, which BigQuery and Spark share but for their types and clauses.

use super::columns::{bigquery_column, collation, dropped_constraint};
use super::opening::eat_create_table;
use crate::syntax::{Dialect, Parser};
use crate::{DataType, Error, Field, Loss, Result, Schema, Trail};

const ROOT: &Trail = &Trail::ROOT;

/// Reads a text that is one `CREATE TABLE`, its columns alone or, for Spark, `struct<…>`.
pub fn read_table(text: &str, dialect: Dialect) -> Result<Schema> {
    let mut reader = TableReader { parser: Parser::new(text, dialect), losses: Vec::new() };
    let fields = if dialect == Dialect::Spark && reader.parser.eat("STRUCT <") {
        reader.parser.members(ROOT, Parser::column)?
    } else if eat_create_table(&mut reader.parser) {
        reader.table()?
    } else {
        reader.columns(ColumnList::Bare)?
    };
    reader.parser.expect_end(ROOT)?;
    Ok(Schema::new(fields).with_losses(reader.losses))
}

/// Where a list of columns stands.
#[derive(Clone, Copy, PartialEq)]
enum ColumnList {
    /// It is the whole text.
    Bare,
    Table,
    Partitions,
}

impl ColumnList {
    /// The token that ends it, and what to call all that may follow a column.
    fn closer(self) -> (&'static str, &'static str) {
        match self {
            Self::Bare => (";", "`,`"),
            Self::Table | Self::Partitions => (")", "`,` or `)`"),
        }
    }
}

struct TableReader<'a> {
    parser: Parser<'a>,
    losses: Vec<Loss>,
}

impl TableReader<'_> {
    /// The columns of the rest of a `CREATE TABLE`, with those that its partitions add.
    fn table(&mut self) -> Result<Vec<Field>> {
        while !self.parser.eat("(") {
            if self.parser.at_end()
                || ["AS", "OPTIONS (", ";"].iter().any(|next| self.parser.sees(next))
            {
                return Err(self.parser.expected("a list of columns", ROOT));
            }
            self.parser.skip(ROOT)?;
        }
        let mut schema = Schema::new(self.columns(ColumnList::Table)?);
        while !self.parser.at_end() && !self.parser.sees("CREATE") && !self.parser.eat(";") {
            if self.parser.eat("DEFAULT COLLATE") || self.parser.eat("DEFAULT COLLATION") {
                self.collate_by_default(&mut schema)?;
            } else if self.parser.eat("WITH PARTITION COLUMNS (")
                || self.parser.eat("PARTITIONED BY (")
            {
                schema.fields.extend(self.columns(ColumnList::Partitions)?);
            } else {
                self.parser.skip(ROOT)?;
            }
        }
        if !self.parser.at_end() {
            let error = Error::schema("a second statement follows; give one CREATE TABLE a file");
            return Err(self.parser.locate(error, ROOT));
        }
        Ok(schema.fields)
    }

    /// Columns, and what closes them.
    fn columns(&mut self, list: ColumnList) -> Result<Vec<Field>> {
        let (closer, after_column) = list.closer();
        let mut fields = Vec::new();
        loop {
            if list != ColumnList::Bare && self.sees_constraint() {
                let constraint = self.skip_item()?;
                self.losses.push(dropped_constraint(ROOT, &constraint));
            } else if list == ColumnList::Partitions && self.sees_reference() {
                self.skip_item()?;
            } else if self.parser.dialect() == Dialect::BigQuery {
                fields.push(bigquery_column(&mut self.parser, ROOT, &mut self.losses)?);
            } else {
                fields.push(self.parser.column(ROOT)?);
            }
            let has_comma = self.parser.eat(",");
            if self.parser.eat(closer) || list == ColumnList::Bare && self.parser.at_end() {
                return Ok(fields);
            } else if !has_comma {
                return Err(self.parser.expected(after_column, ROOT));
            }
        }
    }

    /// Passes one item of a list in brackets, and returns its text.
    fn skip_item(&mut self) -> Result<String> {
        let start = self.parser.offset();
        while !self.parser.sees(",") && !self.parser.sees(")") {
            self.parser.skip(ROOT)?;
        }
        Ok(self.parser.since(start).to_owned())
    }

    fn sees_constraint(&self) -> bool {
        let mut ahead = self.parser.clone();
        let is_named = ahead.eat("CONSTRAINT");
        if is_named && ahead.name(ROOT).is_err() {
            return false;
        }
        ahead.sees("PRIMARY KEY") || ahead.sees("FOREIGN KEY") || is_named && ahead.sees("CHECK")
    }

    /// One of Spark's partitions that only refers to a column.
    fn sees_reference(&self) -> bool {
        let mut ahead = self.parser.clone();
        ahead.name(ROOT).is_ok() && [",", ")", "(", "."].iter().any(|next| ahead.sees(next))
    }

    fn collate_by_default(&mut self, schema: &mut Schema) -> Result<()> {
        let default = collation(&mut self.parser, ROOT, &mut self.losses)?;
        schema.rewrite(|_, field| {
            if let DataType::String(text) = field.data_type.innermost_mut()
                && text.collation.is_none()
            {
                text.collation.clone_from(&default);
            }
        });
        Ok(())
    }
}
