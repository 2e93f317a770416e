//! Apache Spark's file readers, as Spark 4 has them.

#[cfg(feature = "text")]
mod catalog;
mod changes;
mod fit;
mod folders;
mod given;
mod intervals;
mod keys;
mod layout;
pub(crate) mod lengths;
mod partitions;
mod readable;
mod values;

#[cfg(feature = "iceberg")]
pub(super) use fit::add_partitions;
pub(crate) use fit::{fit_for_json, stand_in};
#[cfg(feature = "text")]
pub(crate) use {
    catalog::CatalogTable,
    fit::{Use, fit_for_ddl, fit_unmarked},
};

use super::{
    Alteration, DataFile, Effect, EngineRules, FileVerdict, Fitted, GivenPath, Layout, Misfit,
    Obstacle, Partition, Problem, Reading,
};
use crate::syntax::Dialect;
use crate::values::Literal;
use crate::{DataType, Oddity, OptionForm, Schema, Table};

/// The metadata keys that Spark has its own use for.
pub(crate) const COMMENT: &str = "comment";
pub(crate) const COLLATIONS: &str = "__COLLATIONS";
pub(crate) const DECLARED_TYPE: &str = "__CHAR_VARCHAR_TYPE_STRING";

pub(super) struct Spark;

impl EngineRules for Spark {
    fn name(&self) -> &'static str {
        "spark"
    }

    fn title(&self) -> &'static str {
        "Spark"
    }

    fn fit(&self, schema: &Schema) -> Fitted {
        Fitted::accepted(fit::fit(schema, fit::Markers::Written, fit::Use::Reading))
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

    fn judge_with(&self, reading: &Reading, column: &DataType, value: Literal) -> Option<Misfit> {
        values::judge_with(reading, column, value)
    }

    fn parses_any_value(&self, reading: &Reading, column: &DataType) -> bool {
        *column == DataType::Variant || values::reprints(reading)
    }

    fn judge_oddity(
        &self,
        reading: &Reading,
        column: &DataType,
        oddity: Oddity,
        is_inside: bool,
    ) -> Option<Misfit> {
        values::judge_oddity(reading, column, oddity, is_inside)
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

    fn effect_with(&self, reading: &Reading, misfit: Misfit) -> Effect {
        let is_bad_record = misfit.problem == Problem::Malformed
            || misfit.effect == Effect::Nulls && misfit.problem != Problem::Layout;
        reading.bad_record.filter(|_| is_bad_record).unwrap_or(misfit.effect)
    }

    fn reads(&self, new: &DataType, old: &DataType) -> bool {
        changes::reads_json(&self.fit_type(new), &self.fit_type(old))
    }

    fn skips(&self, name: &str) -> bool {
        folders::skips(name)
    }

    fn reads_lenient_json(&self) -> bool {
        true
    }

    fn reads_any_matched_folder(&self) -> bool {
        true
    }

    fn judge_files(
        &self,
        reading: &Reading,
        given: &[&dyn GivenPath],
        files: &[&dyn DataFile],
    ) -> FileVerdict {
        let mut verdict = folders::judge(files, reading);
        verdict.obstacles.extend(given::judge(given, files));
        verdict
    }

    fn partition_types(&self, partition: &Partition) -> (DataType, DataType) {
        (partitions::sparks_type(partition), partitions::exact_type(partition))
    }

    fn judge_partition_value(&self, column: &DataType, value: &str) -> Option<Misfit> {
        partitions::judge_value(column, value)
    }

    fn shadow(
        &self,
        reading: &Reading,
        key: &str,
        column: Option<&DataType>,
        is_only_column: bool,
        partitions: &[Partition],
    ) -> Option<Obstacle> {
        keys::shadow(key, column, is_only_column, partitions, reading)
    }

    fn needs(&self, reading: &Reading, layout: &Layout) -> Vec<Obstacle> {
        layout::needs(layout, reading)
    }

    fn reads_by_position(&self, table: &Table) -> bool {
        let clause = |name| table.option(OptionForm::Clause, name).map(str::to_ascii_lowercase);
        match (clause("USING").or(clause("STORED AS")).as_deref(), clause("ROW FORMAT")) {
            (_, Some(row_format)) => {
                row_format.starts_with("delimited")
                    || row_format.contains("csv")
                    || row_format.contains("lazysimple")
            }
            (format, None) => {
                matches!(format, Some("csv" | "textfile" | "sequencefile" | "rcfile"))
            }
        }
    }

    fn moves_partitions_last(&self) -> bool {
        true
    }

    fn obstacle(&self, change: Alteration) -> Option<&'static str> {
        const OF_FILES: [&str; 6] =
            ["USING", "STORED AS", "STORED BY", "ROW FORMAT", "CLUSTERED BY", "LOCATION"];
        match change {
            Alteration::Retype { old, new, .. } => {
                let (new, old) = (self.fit_type(new.data_type), self.fit_type(old.data_type));
                (!changes::reads_parquet(&new, &old))
                    .then_some("Spark does not read old Parquet under the new type")
            }
            Alteration::Partitioning => Some("the old files are in other folders"),
            Alteration::Option(option)
                if option.form == OptionForm::Clause && OF_FILES.contains(&&*option.name)
                    || option.form == OptionForm::Option
                        && option.dialect == Dialect::Spark
                        && option.name != "compression" =>
            {
                Some("the old files may not be found or read")
            }
            _ => None,
        }
    }
}
