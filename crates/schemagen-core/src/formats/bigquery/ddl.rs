//! `CREATE TABLE`, read and written.

use super::names::needs_quotes;
use super::{CASE_INSENSITIVE, DEFAULT, ROUNDING_MODE, fit, is_collated};
use crate::sql::{BigQueryType, Dialect, List, Parser, SQL_TYPE, is_one_expression};
use crate::text::is_unprintable;
use crate::{DataType, Error, Field, Loss, Origin, Result, Schema, Step, Trail, Written};

/// Reads one `CREATE TABLE` statement, or its columns alone.
pub fn read_ddl(text: &str) -> Result<Schema> {
    let mut parser = Parser::new(text, Dialect::BigQuery);
    let fields = if !parser.eat_create_table() {
        parser.columns(List::Bare)?
    } else if parser.clone().has_spark_clause() {
        return Err(Error::schema(
            "this CREATE TABLE is Spark's, not BigQuery's; `schemagen convert` detects it",
        ));
    } else {
        parser.table()?
    };
    Ok(Schema::with_origin(Origin::BigQuery, fields))
}

/// The schema as a `CREATE TABLE` statement for `table`, which may be `dataset.table`.
pub fn write_ddl(schema: &Schema, table: &str) -> Result<Written> {
    let fitted = fit(schema)?;
    let mut writer =
        Writer { text: format!("CREATE TABLE {} (", name(table)), losses: fitted.losses };
    writer.columns(&fitted.fields, &Trail::ROOT, 1);
    Ok(Written { output: writer.text + ");\n", losses: writer.losses })
}

struct Writer {
    text: String,
    losses: Vec<Loss>,
}

impl Writer {
    fn columns(&mut self, fields: &[Field], parent: &Trail, indent: usize) {
        for (index, field) in fields.iter().enumerate() {
            self.text += if index == 0 { "\n" } else { ",\n" };
            self.text += &format!("{}{} ", "  ".repeat(indent), name(&field.name));
            let trail = &parent.field(&field.name);
            if let DataType::List(_) = field.data_type {
                self.text += "ARRAY<";
                self.single(field, &trail.step(Step::Element), indent);
                self.text += ">";
            } else {
                self.single(field, trail, indent);
            }
            self.clauses(field, trail);
        }
        self.text += &format!("\n{}", "  ".repeat(indent - 1));
    }

    fn single(&mut self, field: &Field, trail: &Trail, indent: usize) {
        if let DataType::Struct(members) = field.data_type.innermost() {
            self.text += "STRUCT<";
            self.columns(members, trail, indent + 1);
            self.text += ">";
        }
        self.text.extend(BigQueryType::for_field(field).map(|scalar| scalar.to_string()));
        self.text.extend(is_collated(field).then(|| format!(" COLLATE '{CASE_INSENSITIVE}'")));
    }

    fn clauses(&mut self, field: &Field, trail: &Trail) {
        let mut options = Vec::from_iter(
            field.description.as_deref().map(|text| format!("description = {}", quoted(text, '"'))),
        );
        for (key, value) in &field.metadata {
            match (key.as_str(), value.as_str()) {
                (SQL_TYPE, _) => {}
                (ROUNDING_MODE, Some(mode)) => {
                    options.push(format!("rounding_mode = {}", quoted(mode, '"')))
                }
                (DEFAULT, Some(default))
                    if trail.depth() == 1 && is_one_expression(default, Dialect::BigQuery) =>
                {
                    self.text += &format!(" DEFAULT {}", default.trim());
                }
                _ => self.losses.push(Loss::of_metadata(trail, key, "CREATE TABLE cannot say it")),
            }
        }
        if !field.nullable && !matches!(field.data_type, DataType::List(_)) {
            self.text += " NOT NULL";
        }
        if !options.is_empty() {
            self.text += &format!(" OPTIONS ({})", options.join(", "));
        }
    }
}

fn name(name: &str) -> String {
    if needs_quotes(name) { quoted(name, '`') } else { name.to_owned() }
}

fn quoted(text: &str, quote: char) -> String {
    let mut literal = String::from(quote);
    for c in text.chars() {
        match c {
            '\n' | '\r' | '\t' | '\\' => literal.extend(c.escape_default()),
            _ if c == quote => literal.extend(['\\', c]),
            _ if is_unprintable(c) => literal += &format!("\\u{:04x}", u32::from(c)),
            _ => literal.push(c),
        }
    }
    literal.push(quote);
    literal
}
