//! Delta and Iceberg: tables that keep their own schema, and change it by rules of their own.
//! JSON comes into them through Spark.
#![cfg_attr(
    not(all(feature = "delta", feature = "iceberg")),
    allow(dead_code, reason = "the other uses the rest")
)]

#[cfg(feature = "delta")]
pub(super) mod delta;
#[cfg(feature = "iceberg")]
pub(super) mod iceberg;
#[cfg(feature = "iceberg")]
mod iceberg_fit;
#[cfg(feature = "iceberg")]
pub(crate) mod iceberg_types;
mod identities;

pub(crate) use identities::Identities;

use super::Altered;
use crate::grammar::sql::variables::escape_variables;
use crate::syntax::Dialect;
use crate::{OptionForm, Schema, Table, TableOption};

pub(crate) const FORMAT_VERSION: &str = "format-version";

/// A table as `CREATE TABLE … USING` would define it.
pub(crate) fn table_of(format: &str) -> Table {
    let mut table = Table::new(Dialect::Spark);
    table.add_option(OptionForm::Clause, "USING", format);
    table
}

pub(crate) fn add_property(table: &mut Table, key: &str, value: &str) {
    table.add_option(OptionForm::Property, key, escape_variables(value));
}

/// A property of the table as it is to be, or else as it was.
fn property<'a>(place: Altered<'a>, key: &str) -> Option<&'a str> {
    let mut tables = place.new.table.iter().chain(&place.old.table);
    tables.find_map(|table| table.option(OptionForm::Property, key))
}

/// A definition may leave the format and the place unsaid.
fn obstacle_to_option(place: Altered, option: &TableOption) -> Option<&'static str> {
    let is_stated = |side: &&Schema| {
        side.table
            .as_ref()
            .is_some_and(|table| table.option(OptionForm::Clause, &option.name).is_some())
    };
    (["USING", "LOCATION"].contains(&&*option.name) && [place.old, place.new].iter().all(is_stated))
        .then_some("that is another table, which lacks the old rows")
}
