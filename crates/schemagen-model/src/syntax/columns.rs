//! The grammar of a column in Spark's dialect: a name, a type and what may follow it.

use super::{Dialect, Parser};
use crate::{Field, Result, Trail};

/// The metadata key under which Spark keeps a column's default.
pub const SPARK_DEFAULT: &str = "CURRENT_DEFAULT";

impl Parser<'_> {
    /// A column, or a member of a struct.
    pub fn column(&mut self, parent: &Trail) -> Result<Field> {
        let name = self.name(parent)?;
        let trail = &parent.field(&name);
        self.count_field(trail)?;
        self.eat(":");
        let mut field = Field::new(&name, self.data_type(trail)?);
        loop {
            if self.eat("NOT NULL") {
                field.nullable = false;
            } else if self.eat("COMMENT") {
                field.description = Some(self.string(trail)?);
            } else if self.eat("DEFAULT") {
                field.metadata.insert(SPARK_DEFAULT.into(), self.expression(trail)?.into());
            } else {
                return Ok(field);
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
    pub fn expression(&mut self, trail: &Trail) -> Result<&str> {
        const ENDS: [&str; 8] =
            [",", ")", ";", ">", "NOT NULL", "OPTIONS", "COMMENT", "PRIMARY KEY"];
        let start = self.offset();
        let mut type_depth = 0;
        while type_depth > 0 || !(self.at_end() || ENDS.iter().any(|end| self.sees(end))) {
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
