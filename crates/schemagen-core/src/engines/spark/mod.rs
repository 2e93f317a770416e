//! Apache Spark's file readers, as Spark 4 has them.

mod changes;
mod files;
mod fit;
mod intervals;
mod readable;
mod values;

#[cfg(feature = "text")]
pub(crate) use fit::fit_unmarked;
pub(crate) use fit::{fit_for_json, stand_in};

use super::{Alteration, Effect, EngineRules, Fitted, Layout, Misfit, Problem};
use crate::values::Literal;
use crate::{DataType, Loss, Schema};

/// The metadata keys that Spark has its own use for.
pub(crate) const COMMENT: &str = "comment";
pub(crate) const COLLATIONS: &str = "__COLLATIONS";

pub(super) struct Spark;

impl EngineRules for Spark {
    fn name(&self) -> &'static str {
        "spark"
    }

    fn title(&self) -> &'static str {
        "Spark"
    }

    fn fit(&self, schema: &Schema) -> Fitted {
        Fitted::accepted(fit::fit(schema, fit::Markers::Written))
    }

    /// A type that Spark lacks still counts as itself, since a marker keeps it.
    fn as_table(&self, schema: &Schema) -> Fitted {
        let mut table = schema.with_fields(schema.fields.clone());
        table.allow_unstated_nulls();
        table.losses = self.fit(schema).schema.losses;
        Fitted::accepted(table)
    }

    fn fit_type(&self, data_type: &DataType) -> DataType {
        stand_in(data_type).unwrap_or_else(|| data_type.clone())
    }

    fn any_value_type(&self) -> DataType {
        DataType::STRING
    }

    /// A string takes any value as its JSON text.
    fn takes_any_value(&self, column: &DataType) -> bool {
        matches!(column, DataType::String(_) | DataType::Variant)
    }

    fn long_number_caveat(&self) -> Option<&'static str> {
        Some("before version 4, Spark rounds such a number on its way into a string")
    }

    fn judge(&self, column: &DataType, value: Literal) -> Option<Misfit> {
        values::judge(column, value)
    }

    fn effect_of(&self, problem: Problem) -> Effect {
        match problem {
            Problem::Schema => Effect::FailsLoad,
            Problem::Layout | Problem::Malformed => Effect::LosesRecords,
            Problem::Null | Problem::Missing => Effect::KeepsNull,
            Problem::RepeatedKey | Problem::UnknownKey | Problem::NearMiss => Effect::DropsKey,
            _ => Effect::Nulls,
        }
    }

    fn reads(&self, new: &DataType, old: &DataType) -> bool {
        changes::reads_json(&self.fit_type(new), &self.fit_type(old))
    }

    fn skips(&self, name: &str) -> bool {
        name.starts_with('.') || name.starts_with('_') && !name.contains('=')
    }

    fn reads_lenient_json(&self) -> bool {
        true
    }

    fn reads_partition_folders(&self) -> bool {
        true
    }

    fn takes_partition_value(&self, column: &DataType, value: &str) -> bool {
        files::takes_partition_value(column, value)
    }

    fn needs(&self, layout: &Layout) -> Vec<Loss> {
        files::needs(layout)
    }

    fn obstacle(&self, change: Alteration) -> Option<&'static str> {
        let Alteration::Retype { old, new, .. } = change else { return None };
        let (new, old) = (self.fit_type(new.data_type), self.fit_type(old.data_type));
        (!changes::reads_parquet(&new, &old))
            .then_some("Spark does not read old Parquet under the new type")
    }
}
