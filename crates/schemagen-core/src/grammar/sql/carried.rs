//! The clauses that Spark's own catalog refuses travel in table properties. Users store these, so
//! every later release must read them.

use super::ROOT;
use super::constraints::table_constraint;
use super::names::column_paths;
use super::partitions::spark_partitioning;
use super::variables::{ESCAPED_VARIABLE, VARIABLE, unescape_variables};
use crate::syntax::{Dialect, Parser, is_one_expression};
use crate::text::is_identifier;
use crate::{OptionForm, Result, Table};

/// Each holds its clause's list, in Spark's words.
pub const CONSTRAINTS: &str = "schemagen.constraints";
pub const PARTITIONING: &str = "schemagen.partitioned_by";
pub const CLUSTERING: &str = "schemagen.cluster_by";
/// With the name of one of BigQuery's options after it, this holds that option's expression.
pub const BIGQUERY_OPTION: &str = "schemagen.bigquery.";

/// Turns such properties back into clauses. One that does not parse stays a property.
pub(super) fn restore(table: &mut Table) {
    if let Some(mut keys) = take(table, CONSTRAINTS, |text| whole(text, constraints)) {
        table.constraints.append(&mut keys);
    }
    if let Some(levels) = take(table, PARTITIONING, spark_partitioning) {
        table.partitioning = levels;
    }
    if let Some(columns) = take(table, CLUSTERING, |text| whole(text, column_paths)) {
        table.clustering = columns;
    }
    if !table.clustering.is_empty() {
        // Spark adds this copy of `CLUSTER BY` itself.
        table.remove_option(OptionForm::Property, "clusteringColumns");
    }
    for option in table.options.iter_mut().filter(|option| option.form == OptionForm::Property) {
        if let Some(name) = option.name.strip_prefix(BIGQUERY_OPTION)
            && is_identifier(name)
            && is_one_expression(&option.value, Dialect::BigQuery)
        {
            (option.name, option.value) = (name.to_owned(), unescape_variables(&option.value));
            (option.dialect, option.form) = (Dialect::BigQuery, OptionForm::Option);
        }
    }
}

fn take<T>(table: &mut Table, key: &str, parse: impl Fn(&str) -> Result<T>) -> Option<T> {
    // What is parsed from it may be written outside of a string.
    let is_inert = |text: &&str| {
        !text.contains(';') && !text.contains(VARIABLE) && !text.contains(ESCAPED_VARIABLE)
    };
    let parsed = parse(table.option(OptionForm::Property, key).filter(is_inert)?).ok()?;
    table.remove_option(OptionForm::Property, key);
    Some(parsed)
}

fn whole<T>(text: &str, read: fn(&mut Parser) -> Result<T>) -> Result<T> {
    let mut parser = Parser::new(text, Dialect::Spark);
    let value = read(&mut parser)?;
    parser.expect_end(ROOT).map(|()| value)
}

fn constraints(parser: &mut Parser) -> Result<Vec<crate::Constraint>> {
    let mut all = Vec::new();
    while all.is_empty() || parser.eat(",") {
        if !super::constraints::sees_table_constraint(parser) {
            return Err(parser.expected("a constraint", ROOT));
        }
        all.push(table_constraint(parser)?);
    }
    Ok(all)
}
