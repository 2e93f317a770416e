//! One column of a table in either dialect, with the constraints that follow its type.

use super::ROOT;
use super::bigquery_column::{bigquery_clauses, bigquery_column_named};
use super::constraints::{column_constraint, traits};
use crate::syntax::{Dialect, Parser};
use crate::text::shortened;
use crate::{
    Collation, DataType, Error, Field, Loss, LossKind, OptionForm, Result, Rule, Schema, Table,
    Trail,
};

/// Where a table keeps the collation of its strings. BigQuery and Spark each have their words.
pub(super) const DEFAULT_COLLATIONS: [&str; 2] = ["DEFAULT COLLATE", "DEFAULT COLLATION"];

/// Reads what follows a column's name. Its constraints go to `table`.
pub(super) fn column_named(
    parser: &mut Parser,
    name: &str,
    table: &mut Table,
    losses: &mut Vec<Loss>,
) -> Result<Field> {
    let is_bigquery = parser.dialect() == Dialect::BigQuery;
    let mut field = if is_bigquery {
        bigquery_column_named(parser, name, ROOT, losses)?
    } else {
        parser.column_named(name, ROOT)?
    };
    let trail = &ROOT.field(name);
    loop {
        let start = parser.offset();
        if let Some(constraint) =
            column_constraint(parser, name).map_err(|error| error.at(trail))?
        {
            table.constraints.push(constraint);
        } else if !is_bigquery && !field.nullable && parser.sees_any(&["ENABLE", "DISABLE"]) {
            if traits(parser).iter().any(|word| word == "DISABLE") {
                let why = "Hive does not enforce it, so the column may hold nulls";
                losses.push(Loss::new(
                    LossKind::Attribute,
                    trail,
                    "`NOT NULL DISABLE` is dropped",
                    why,
                ));
                field.nullable = true;
            }
        } else if parser.eat("NULL") {
            // It only says what is so anyway.
        } else if let Some(placeholder) = parser.placeholder() {
            losses.push(passed_template(trail, placeholder));
        } else if is_bigquery {
            bigquery_clauses(parser, &mut field, trail, losses)?;
        } else {
            parser.column_clauses(&mut field, trail)?;
        }
        if parser.offset() == start {
            return Ok(field);
        }
    }
}

pub(super) fn passed_template(trail: &Trail, placeholder: &str) -> Loss {
    let what = format!("`{}` is passed over", shortened(placeholder, 60));
    Loss::new(LossKind::Attribute, trail, what, "a template may stand for more columns or rules")
}

/// What the Jinja tags that a parser has passed mean for the columns that it read.
pub(super) fn judge_tags(parser: &Parser) -> Result<Option<Loss>> {
    if parser.tags().generating > 0 {
        let error = Error::schema("a template's loop or include makes some of the columns");
        return Err(error.with_hint("render the template first"));
    }
    let (what, why) = ("every branch of `{% if %}` is read", "a template may leave some out");
    Ok((parser.tags().conditions > 0).then(|| Loss::new(LossKind::Attribute, ROOT, what, why)))
}

/// Gives new columns the table's default collation, and those of Spark's primary key `NOT NULL`.
pub(super) fn apply_table_rules(new_columns: Vec<Field>, table: &Table) -> Vec<Field> {
    let named = DEFAULT_COLLATIONS.iter().find_map(|name| table.option(OptionForm::Clause, name));
    let default = named.and_then(|name| Collation::parse(name.trim_matches(['\'', '"', '`'])));
    let mut schema = Schema::new(new_columns);
    if default.is_some() {
        rewrite_collations(&mut schema, |collation| collation.or_else(|| default.clone()));
    }
    forget_binary_collations(&mut schema);
    require_keys(&mut schema.fields, table);
    schema.fields
}

/// Spark's parser makes the columns of a primary key non-nullable. BigQuery's does not.
pub(super) fn require_keys(fields: &mut [Field], table: &Table) {
    let mut keys =
        table.constraints.iter().filter(|constraint| constraint.rule == Rule::PrimaryKey);
    let Some(key) = keys.next_back().filter(|_| table.dialect == Dialect::Spark) else { return };
    if key.traits.iter().any(|word| word == "DISABLE") {
        return;
    }
    let names: std::collections::HashSet<_> = key.columns.iter().map(crate::Path::folded).collect();
    for field in fields {
        field.nullable &= !names.contains(&crate::Path::of_column(&field.name).folded());
    }
}

/// To compare by bytes is what a string does anyway. It is spelt out only to escape a default.
pub(super) fn forget_binary_collations(schema: &mut Schema) {
    rewrite_collations(schema, |collation| collation.filter(|named| !named.is_binary()));
}

fn rewrite_collations(
    schema: &mut Schema,
    change: impl Fn(Option<Collation>) -> Option<Collation>,
) {
    schema.rewrite(|trail, field| {
        field.rewrite_types(trail, |_, data_type| {
            if let DataType::String(text) = data_type {
                text.collation = change(text.collation.take());
            }
        });
    });
}
