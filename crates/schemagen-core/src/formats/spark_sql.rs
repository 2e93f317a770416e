//! `CREATE TABLE` for Spark and Databricks. `spark-ddl` reads it.

use std::collections::HashMap;

use super::registry::{Descriptor, Render, Writer};
use crate::engines::spark::{CatalogTable, Use, fit_for_ddl};
use crate::grammar::sql::made_up_name;
use crate::grammar::sql::variables::{ESCAPED_VARIABLE, VARIABLE, escape_variables};
use crate::schema::listed;
use crate::syntax::{Dialect, Quoted, SparkColumns};
use crate::text::backticked;
use crate::{
    Engine, Error, Field, OptionForm, Remedy, Result, Rule, Schema, Table, TableName, TableOption,
    WriteOptions, Written,
};

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "spark-sql",
    engine: Some(Engine::Spark),
    extensions: &[],
    also_holds: None,
    readers: &[],
    writer: Some(Writer {
        declared_name: Some(name_to_write),
        ..Writer::new(&["sql", "hql"], Render::Text(write))
    }),
};

fn write(schema: &Schema, options: &WriteOptions) -> Result<Written> {
    refuse_unwritable(schema)?;
    let mut fitted = fit_for_ddl(&schema.columns_alone(), Use::Table);
    let name = name_to_write(schema, options).map(|name| TableName::parse(&name));
    let CatalogTable { table, mut losses } =
        CatalogTable::fit(schema.table.as_ref(), name, &fitted);
    fitted.losses.append(&mut losses);

    let mut items = columns(&fitted.fields, &table);
    let keys = table.constraints.iter().filter(|one| !matches!(one.rule, Rule::OfColumn(_)));
    items.extend(keys.map(ToString::to_string));
    let kinds = table.options_in(Dialect::Spark, OptionForm::Kind);
    let kind: String = kinds.iter().map(|kind| format!("{kind} ")).collect();
    let name = table.name.iter().flat_map(|name| &name.0).map(|part| name_part(part));
    let (name, items) = (name.collect::<Vec<_>>().join("."), items.join(",\n  "));
    let clauses: String = clauses(&table).iter().map(|clause| format!("\n{clause}")).collect();
    let output = format!("CREATE {kind}TABLE {name} (\n  {items}\n){clauses};\n");
    Ok(Written { output, losses: fitted.losses })
}

/// Spark's own catalog takes fewer characters than a file's name may have.
fn name_to_write(schema: &Schema, options: &WriteOptions) -> Option<String> {
    let plain = |name: String| name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    options.name.clone().or_else(|| made_up_name(schema, options).map(plain))
}

fn refuse_unwritable(schema: &Schema) -> Result<()> {
    let mut refusals = Vec::new();
    if schema.fields.is_empty() {
        refusals.push(Error::unsupported("a table needs at least one column"));
    }
    schema.visit(|trail, _, field| {
        if field.is_some_and(|field| field.name.contains(VARIABLE)) {
            let error =
                Error::unsupported("in a statement, Spark takes `${` in a name for a variable");
            refusals.push(error.with_remedy(Remedy::Rename).at(trail));
        }
    });
    Error::all(refusals)
}

/// A template stays as it was, so that it can still be filled.
fn name_part(part: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_${}:".contains(c);
    if part.contains(VARIABLE) && part.chars().all(is_plain) {
        part.to_owned()
    } else {
        backticked(part).into_owned()
    }
}

fn columns(fields: &[Field], table: &Table) -> Vec<String> {
    let mut rules = HashMap::<&str, String>::new();
    for constraint in &table.constraints {
        if let (Rule::OfColumn(clause), [column]) = (&constraint.rule, &constraint.columns[..]) {
            *rules.entry(column.only_name().unwrap_or_default()).or_default() +=
                &format!(" {clause}");
        }
    }
    let column = |field: &Field| {
        escape_variables(&SparkColumns(std::slice::from_ref(field)).to_string())
            + rules.get(field.name.as_str()).map_or("", String::as_str)
    };
    fields.iter().map(column).collect()
}

fn clauses(table: &Table) -> Vec<String> {
    let own = table.options_in(Dialect::Spark, OptionForm::Clause);
    // Only the format has a fixed place.
    let (format, others): (Vec<_>, Vec<_>) =
        own.into_iter().partition(|clause| clause.name == "USING");
    let mut clauses: Vec<_> = format.iter().map(ToString::to_string).collect();
    clauses.extend(pairs("OPTIONS", &table.options_in(Dialect::Spark, OptionForm::Option)));
    if !table.partitioning.is_empty() {
        clauses.push(format!("PARTITIONED BY ({})", listed(&table.partitioning)));
    }
    if !table.clustering.is_empty() {
        clauses.push(format!("CLUSTER BY ({})", listed(&table.clustering)));
    }
    clauses.extend(others.iter().map(ToString::to_string));
    clauses.extend(table.description.as_deref().map(|text| format!("COMMENT {}", string(text))));
    clauses.extend(pairs("TBLPROPERTIES", &table.options_in(Dialect::Spark, OptionForm::Property)));
    clauses
}

fn pairs(clause: &str, options: &[&TableOption]) -> Option<String> {
    let pairs: Vec<_> =
        options.iter().map(|one| format!("{} = {}", string(&one.name), value(one))).collect();
    (!pairs.is_empty()).then(|| format!("{clause} (\n  {}\n)", pairs.join(",\n  ")))
}

/// A template in it stays one, since it is the table's own.
fn value(option: &TableOption) -> String {
    let pieces: Vec<_> =
        option.value.split(ESCAPED_VARIABLE).map(|piece| Quoted(piece).to_string()).collect();
    let insides: Vec<_> = pieces.iter().map(|quoted| &quoted[1..quoted.len() - 1]).collect();
    format!("'{}'", insides.join(ESCAPED_VARIABLE))
}

fn string(text: &str) -> String {
    escape_variables(&Quoted(text).to_string())
}
