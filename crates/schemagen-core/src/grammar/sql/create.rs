//! The rest of a `CREATE TABLE` after its name, in one dialect.

use std::collections::HashSet;

use super::ROOT;
use super::clauses::Clauses;
use super::columns::{apply_table_rules, column_named, judge_tags, passed_template};
use super::constraints::{sees_table_constraint, table_constraint};
use super::dialect::engine_of;
use super::header::Header;
use super::names::table_name;
use crate::syntax::Parser;
use crate::text::fold_case;
use crate::{Error, Field, Loss, OptionForm, Result, Schema, Table, TableName};

const FROM_QUERY: &str = "its columns come from a query";

/// Reads the columns and the clauses. `copied` are the columns of a table that this one is `LIKE`.
pub(super) fn create(
    mut parser: Parser,
    header: &Header,
    name: &TableName,
    copied: Option<&Schema>,
) -> Result<Schema> {
    let mut schema = copied.cloned().unwrap_or_default();
    let mut table = schema.table.take().unwrap_or_else(|| Table::new(parser.dialect()));
    table.name = Some(name.clone());
    // A copy has its own files.
    table.options.retain(|option| option.form != OptionForm::Kind && option.name != "LOCATION");
    for kind in &header.kinds {
        table.add_option(OptionForm::Kind, kind, "");
    }
    let mut fields = Vec::new();
    if copied.is_none() {
        // A column may be called `select` too.
        let may_be_query = parser.sees_any(&["( SELECT", "( WITH"]);
        let listed = column_list(&mut parser, &mut table, &mut schema.losses);
        // A loop is the cause of whatever else is wrong.
        let conditions = judge_tags(&parser)?;
        fields = listed
            .map_err(|error| if may_be_query { Error::no_schema(FROM_QUERY) } else { error })?;
        schema.losses.extend(conditions);
    }
    let mut clauses =
        Clauses { parser: &mut parser, table: &mut table, losses: &mut schema.losses };
    let partition_columns = clauses.read_all()?;
    // INFORMATION_SCHEMA has a partition column in both lists.
    if !partition_columns.is_empty() {
        let listed = schema.fields.iter().chain(&fields);
        let names: HashSet<_> = listed.map(|field| fold_case(&field.name)).collect();
        let is_new = |column: &Field| !names.contains(&fold_case(&column.name));
        fields.extend(partition_columns.into_iter().filter(is_new));
    }
    super::carried::restore(&mut table);
    schema.fields.extend(apply_table_rules(fields, &table));
    table.normalize(&schema.fields);
    schema.table = Some(table);
    Ok(schema.with_engine(engine_of(parser.dialect())))
}

/// Passes `LIKE other`, or a clone, and returns the other table's name.
pub(super) fn eat_source_table(parser: &mut Parser) -> Option<TableName> {
    let mut ahead = parser.clone();
    ahead.eat_any(&["LIKE", "CLONE", "SHALLOW CLONE", "DEEP CLONE", "COPY"])?;
    let name = table_name(&mut ahead).ok()?;
    if ahead.eat_any(&["VERSION AS OF", "TIMESTAMP AS OF", "FOR SYSTEM_TIME AS OF"]).is_some() {
        while !ahead.sees_any(&["OPTIONS", "TBLPROPERTIES", "LOCATION"]) && ahead.skip(ROOT).is_ok()
        {
        }
    }
    *parser = ahead;
    Some(name)
}

fn column_list(
    parser: &mut Parser,
    table: &mut Table,
    losses: &mut Vec<Loss>,
) -> Result<Vec<Field>> {
    if !parser.eat("(") {
        return Err(no_columns(parser));
    }
    let (mut fields, mut has_untyped, mut template) = (Vec::new(), None, None);
    while !parser.eat(")") {
        let mut ahead = parser.clone();
        if let Some(placeholder) = ahead.placeholder()
            && (ahead.sees_any(&[",", ")", "{", "${", "CONSTRAINT"]) || ahead.gap().contains('\n'))
        {
            losses.push(passed_template(ROOT, placeholder));
            (*parser, template) = (ahead, template.or(Some(placeholder)));
            parser.eat(",");
            continue;
        }
        if sees_table_constraint(parser) {
            table.constraints.push(table_constraint(parser)?);
        } else {
            // Athena, and Spark in its ANSI mode, quote a name so.
            let name =
                if parser.sees("\"") { parser.one_string(ROOT)? } else { parser.name(ROOT)? };
            parser.eat(":");
            if sees_no_type(parser) {
                has_untyped.get_or_insert_with(|| (parser.clone(), name));
                while !parser.sees_any(&[",", ")"]) {
                    parser.skip(ROOT)?;
                }
            } else {
                fields.push(column_named(parser, &name, table, losses)?);
            }
        }
        // A pipeline's expectations may go without commas.
        if !parser.sees("CONSTRAINT") {
            parser.end_item(")", ROOT)?;
        }
    }
    match (has_untyped, template) {
        (Some((at, name)), _) if !fields.is_empty() && !has_query(parser.clone()) => {
            Err(at.expected("a type", &ROOT.field(&name)))
        }
        (None, _) if !fields.is_empty() => Ok(fields),
        (None, Some(template)) => {
            Err(Error::no_schema(format!("its columns come from the template `{template}`")))
        }
        _ => Err(no_columns(parser)),
    }
}

fn sees_no_type(parser: &Parser) -> bool {
    parser.sees_any(&[",", ")", "COMMENT", "OPTIONS ("])
}

fn has_query(mut parser: Parser) -> bool {
    while !parser.sees_any(&["AS", "SELECT", "( SELECT"]) {
        if !parser.eat("STORED AS") && parser.skip(ROOT).is_err() {
            return false;
        }
    }
    true
}

fn no_columns(parser: &Parser) -> Error {
    Error::no_schema(if has_query(parser.clone()) {
        FROM_QUERY
    } else {
        "the statement lists no columns with their types"
    })
}
