//! The grammar of a column in Spark's dialect: a name, a type and what may follow it.

use super::{Dialect, Parser};
use crate::{Field, Result, Trail};

/// The metadata key under which Spark keeps a column's default.
pub const SPARK_DEFAULT: &str = "CURRENT_DEFAULT";

const NOT_IN_BARE_NAME: [char; 9] = [',', '<', '>', '(', '`', '\'', '"', '\n', '\r'];

impl<'a> Parser<'a> {
    /// A column.
    pub fn column(&mut self, parent: &Trail) -> Result<Field> {
        let name = self.name(parent)?;
        self.eat(":");
        self.column_named(&name, parent)
    }

    /// A member of a struct. Hive and `dtypes` do not quote its name, whatever that holds.
    pub fn member(&mut self, parent: &Trail) -> Result<Field> {
        let is_comment = |text: &&str| text.contains("--") || text.contains("/*");
        let mut ahead = self.clone();
        match ahead.text_before_colon(&NOT_IN_BARE_NAME).filter(|text| !is_comment(text)) {
            Some(name) => {
                *self = ahead;
                self.column_named(name, parent)
            }
            None => self.column(parent),
        }
    }

    /// The type of a column, and what may follow it.
    pub fn column_named(&mut self, name: &str, parent: &Trail) -> Result<Field> {
        let trail = &parent.field(name);
        self.count_field(trail)?;
        let mut field = Field::new(name, self.data_type(trail)?);
        self.column_clauses(&mut field, trail)?;
        Ok(field)
    }

    /// Any `NOT NULL`, `COMMENT` and `DEFAULT` that come next.
    pub fn column_clauses(&mut self, field: &mut Field, trail: &Trail) -> Result<()> {
        loop {
            if self.eat("NOT NULL") {
                field.nullable = false;
            } else if self.eat("COMMENT") {
                field.description = Some(self.string(trail)?);
            } else if self.eat("DEFAULT") {
                field.metadata.insert(SPARK_DEFAULT.into(), self.expression(trail)?.into());
            } else {
                return Ok(());
            }
        }
    }

    /// The members of a struct, each read by `column`, and its closing `>`.
    pub fn members(
        &mut self,
        trail: &Trail,
        mut column: impl FnMut(&mut Self, &Trail) -> Result<Field>,
    ) -> Result<Vec<Field>> {
        let mut fields = Vec::new();
        while !self.eat(">") {
            if !fields.is_empty() && !self.eat(",") {
                return Err(self.expected("`,` or `>`", trail));
            }
            fields.push(column(self, trail)?);
        }
        Ok(fields)
    }

    /// The source text of an expression, up to whatever may follow one in a column.
    pub fn expression(&mut self, trail: &Trail) -> Result<&'a str> {
        const ENDS: [&str; 8] =
            [",", ")", ";", ">", "NOT NULL", "OPTIONS", "COMMENT", "PRIMARY KEY"];
        // An expression may start with one of these, as a name.
        const LATER_ENDS: [&str; 8] =
            ["GENERATED", "CONSTRAINT", "REFERENCES", "UNIQUE", "CHECK", "MASK", "FIRST", "AFTER"];
        let start = self.offset();
        let is_over = |parser: &Self| {
            parser.at_end()
                || parser.sees_any(&ENDS)
                || parser.offset() > start && parser.sees_any(&LATER_ENDS)
        };
        let mut type_depth = 0;
        while type_depth > 0 || !is_over(self) {
            if self.eat("ARRAY <") || self.eat("STRUCT <") || self.eat("RANGE <") {
                type_depth += 1;
            } else if self.eat(">") {
                type_depth -= 1;
            } else {
                self.skip(trail)?;
            }
        }
        Some(self.since(start))
            .filter(|text| !text.is_empty())
            .ok_or_else(|| self.expected("an expression", trail))
    }
}

/// Whether `text` can follow `DEFAULT` without changing the rest of the statement.
pub fn is_one_expression(text: &str, dialect: Dialect) -> bool {
    Parser::new(text, dialect)
        .expression(&Trail::ROOT)
        .is_ok_and(|expression| expression == text.trim())
}
