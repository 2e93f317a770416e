//! The grammar of a column: a name, a type and what may follow it.

use super::{BigQueryType, Dialect, Parser};
use crate::{Collation, DataType, Error, Field, Result, Step, Trail};

/// The metadata key under which Spark keeps a column's default.
pub(crate) const SPARK_DEFAULT: &str = "CURRENT_DEFAULT";

impl Parser<'_> {
    pub fn column(&mut self, parent: &Trail) -> Result<Field> {
        let name = self.name(parent)?;
        let trail = &parent.field(&name);
        self.count_field(trail)?;
        if self.dialect == Dialect::BigQuery {
            return self.bigquery_column(&name, trail);
        }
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

    /// The members of a struct, and its closing `>`.
    pub fn members(&mut self, trail: &Trail) -> Result<Vec<Field>> {
        let mut fields = Vec::new();
        while !self.eat(">") {
            if !fields.is_empty() && !self.eat(",") {
                return Err(self.expected("`,` or `>`", trail));
            }
            fields.push(self.column(trail)?);
        }
        Ok(fields)
    }

    fn bigquery_column(&mut self, name: &str, trail: &Trail) -> Result<Field> {
        let is_array = self.open("ARRAY", trail)?;
        let element_trail = trail.step(Step::Element);
        let inner = if is_array { &element_trail } else { trail };
        let mut field = Field::new(name, DataType::Null);
        if is_array && self.sees("ARRAY") {
            return Err(self.locate(Error::schema("BigQuery has no array of arrays"), trail));
        } else if self.open("STRUCT", inner)? {
            field.data_type = DataType::Struct(self.members(inner)?);
        } else {
            let start = self.clone();
            self.bigquery_type(inner)?
                .assign_to(&mut field)
                .map_err(|error| start.locate(error, trail))?;
        }
        if is_array {
            self.bigquery_clauses(&mut field, trail)?;
            self.expect(">", trail)?;
            field.data_type = DataType::list(field.data_type, false);
            field.nullable = false;
        }
        self.bigquery_clauses(&mut field, trail)?;
        Ok(field)
    }

    /// A scalar type with its parameters.
    pub fn bigquery_type(&mut self, trail: &Trail) -> Result<BigQueryType> {
        if self.peek_word().is_empty() {
            return Err(self.expected("a type", trail));
        }
        let mut parsed =
            BigQueryType::named(self.peek_word()).map_err(|error| self.locate(error, trail))?;
        self.word();
        if parsed.name == "RANGE" && self.eat("<") {
            parsed = parsed.of(self.peek_word()).map_err(|error| self.locate(error, trail))?;
            self.word();
            self.expect(">", trail)?;
        } else if self.eat("(") {
            parsed.size = Some(self.number(trail)?);
            parsed.scale = self.eat(",").then(|| self.number(trail)).transpose()?;
            self.expect(")", trail)?;
        }
        Ok(parsed)
    }

    fn bigquery_clauses(&mut self, field: &mut Field, trail: &Trail) -> Result<()> {
        loop {
            if self.eat("NOT NULL") {
                field.nullable = false;
            } else if self.eat("COLLATE") {
                let collation = Collation::parse(&self.string(trail)?);
                if let DataType::String(text) = field.data_type.innermost_mut() {
                    text.collation = collation;
                }
            } else if self.eat("DEFAULT") {
                field
                    .metadata
                    .insert("defaultValueExpression".into(), self.expression(trail)?.into());
            } else if self.eat("OPTIONS (") {
                self.bigquery_options(field, trail)?;
            } else if self.eat("REFERENCES") {
                // Keys belong to the table, not to its list of fields.
                while !self.eat("NOT ENFORCED") {
                    self.skip(trail)?;
                }
            } else if !self.eat("PRIMARY KEY NOT ENFORCED") {
                return Ok(());
            }
        }
    }

    fn bigquery_options(&mut self, field: &mut Field, trail: &Trail) -> Result<()> {
        while !self.eat(")") {
            let option = self.name(trail)?.to_ascii_lowercase();
            self.expect("=", trail)?;
            match option.as_str() {
                _ if self.eat("NULL") => {}
                "description" => field.description = Some(self.string(trail)?),
                "rounding_mode" => {
                    drop(field.metadata.insert("roundingMode".into(), self.string(trail)?.into()))
                }
                _ => drop(field.metadata.insert(option, self.expression(trail)?.into())),
            }
            if !self.eat(",") && !self.sees(")") {
                return Err(self.expected("`,` or `)`", trail));
            }
        }
        Ok(())
    }

    /// The source text of an expression, up to whatever may follow one in a column.
    fn expression(&mut self, trail: &Trail) -> Result<&str> {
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
pub(crate) fn is_one_expression(text: &str, dialect: Dialect) -> bool {
    Parser::new(text, dialect)
        .expression(&Trail::ROOT)
        .is_ok_and(|expression| expression == text.trim())
}
