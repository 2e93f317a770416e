//! BigQuery's tables and its load jobs for JSON, as its documentation has them.

mod changes;
mod fit;
mod geography;
mod layout;
mod names;
mod paths;
mod twins;
mod values;

use super::{Alteration, EngineRules, Fitted, Layout, Misfit, Obstacle, Reading, TypeInField};
use crate::grammar::bigquery_type::BigQueryType;
use crate::values::Literal;
use crate::{DataType, Field, Oddity, Path, Schema};

/// A field's attributes that the model keeps as metadata, under the same names.
pub(crate) const ATTRIBUTES: [&str; 7] = [
    ROUNDING_MODE,
    DEFAULT,
    "policyTags",
    "dataPolicies",
    "dataPolicyList",
    "dataGovernanceTagsInfo",
    "generatedColumn",
];
pub(crate) const ROUNDING_MODE: &str = "roundingMode";
pub(crate) const DEFAULT: &str = "defaultValueExpression";
/// The one collation that BigQuery has.
pub(crate) const CASE_INSENSITIVE: &str = "und:ci";

pub(super) struct BigQuery;

impl EngineRules for BigQuery {
    fn name(&self) -> &'static str {
        "bigquery"
    }

    fn title(&self) -> &'static str {
        "BigQuery"
    }

    fn ignores_case(&self) -> bool {
        true
    }

    fn broken_name_rule(&self, name: &str) -> Option<String> {
        names::broken_rule(name)
    }

    fn allowed_name(&self, name: &str) -> String {
        names::allowed(name)
    }

    fn fit(&self, schema: &Schema) -> Fitted {
        fit::fit(schema)
    }

    fn fit_type(&self, data_type: &DataType) -> DataType {
        if data_type.is_nested() { data_type.clone() } else { fit::fit_scalar(data_type) }
    }

    fn declared_path(&self, declared: &Schema, fitted_path: &Path) -> Path {
        paths::declared_path(declared, fitted_path)
    }

    fn type_name(&self, column: TypeInField) -> String {
        match (BigQueryType::for_column(column), column.data_type) {
            (Some(name), DataType::String(text)) if text.collation.is_some() => {
                format!("{name} COLLATE '{CASE_INSENSITIVE}'")
            }
            (Some(name), _) => name.to_string(),
            (None, other) => other.to_string(),
        }
    }

    fn has_null_arrays(&self) -> bool {
        false
    }

    fn exports_quoted_numbers(&self) -> bool {
        true
    }

    fn judge(&self, column: &DataType, value: Literal) -> Option<Misfit> {
        values::judge(column, value)
    }

    fn reads(&self, new: &DataType, old: &DataType) -> bool {
        changes::reads_json(&self.fit_type(new), &self.fit_type(old))
    }

    fn parses_any_value(&self, _reading: &Reading, _column: &DataType) -> bool {
        true
    }

    fn judge_oddity(
        &self,
        _reading: &Reading,
        column: &DataType,
        oddity: Oddity,
        _is_inside: bool,
    ) -> Option<Misfit> {
        values::judge_oddity(column, oddity)
    }

    fn takes_null_as_value(&self, column: &DataType) -> bool {
        *column == DataType::Json
    }

    fn doubt(&self, column: &DataType) -> Option<&'static str> {
        matches!(column, DataType::Range(_)).then_some("no source says how a RANGE loads from JSON")
    }

    fn filler(&self, field: &Field, is_in_folders: bool) -> Option<Obstacle> {
        layout::filler(field, is_in_folders)
    }

    fn needs(&self, reading: &Reading, layout: &Layout) -> Vec<Obstacle> {
        layout::needs(layout, reading)
    }

    fn obstacle(&self, change: Alteration) -> Option<&'static str> {
        changes::obstacle(change)
    }
}
