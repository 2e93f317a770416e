//! The list of columns in BigQuery's `CREATE TABLE`.

use crate::engines::TypeInField;
use crate::engines::bigquery::{DEFAULT, ROUNDING_MODE};
use crate::grammar::marker::SQL_TYPE;
use crate::grammar::sql::quoting::{name, string};
use crate::syntax::{Dialect, is_one_expression};
use crate::{DataType, Engine, Field, Loss, OptionForm, Rule, Step, Table, Trail};

/// All between the brackets: the columns, and then the keys.
pub(super) fn list(
    fields: &[&Field],
    table: &Table,
    keys: &[String],
    losses: &mut Vec<Loss>,
) -> String {
    let mut printer = Printer { text: String::new(), table, losses };
    printer.columns(fields.iter().copied(), &Trail::ROOT, 1);
    let keys: String = keys.iter().map(|key| format!(",\n  {key}")).collect();
    format!("{}{keys}\n", printer.text)
}

struct Printer<'a> {
    text: String,
    table: &'a Table,
    losses: &'a mut Vec<Loss>,
}

impl Printer<'_> {
    fn columns<'f>(
        &mut self,
        fields: impl Iterator<Item = &'f Field>,
        parent: &Trail,
        indent: usize,
    ) {
        for (index, field) in fields.enumerate() {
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
    }

    fn single(&mut self, field: &Field, trail: &Trail, indent: usize) {
        match field.data_type.innermost() {
            DataType::Struct(members) => {
                self.text += "STRUCT<";
                self.columns(members.iter(), trail, indent + 1);
                self.text += &format!("\n{}>", "  ".repeat(indent));
            }
            data_type => {
                self.text += &Engine::BigQuery
                    .rules()
                    .type_name(TypeInField { data_type, field: Some(field) });
                let is_plain_string =
                    matches!(data_type, DataType::String(text) if text.collation.is_none());
                if is_plain_string
                    && self.table.option(OptionForm::Clause, "DEFAULT COLLATE").is_some()
                {
                    // Or else it would get the table's.
                    self.text += " COLLATE ''";
                }
            }
        }
    }

    fn clauses(&mut self, field: &Field, trail: &Trail) {
        for constraint in
            self.table.constraints.iter().filter(|_| self.table.dialect == Dialect::BigQuery)
        {
            if let Rule::OfColumn(clause) = &constraint.rule
                && constraint.path() == trail.into()
            {
                self.text += &format!(" {clause}");
            }
        }
        let mut options = Vec::from_iter(
            field.description.as_deref().map(|text| format!("description = {}", string(text))),
        );
        for (key, value) in &field.metadata {
            match (key.as_str(), value.as_str()) {
                (SQL_TYPE, _) => {}
                (ROUNDING_MODE, Some(mode)) => {
                    options.push(format!("rounding_mode = {}", string(mode)))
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
