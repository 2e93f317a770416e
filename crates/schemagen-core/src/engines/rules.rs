//! The questions that an engine answers.

use super::{Effect, Fitted, Layout, Misfit, Problem};
use crate::values::Literal;
use crate::{DataType, Field, Loss, Path, Schema};

/// All that one system accepts. The defaults are those of a system with no quirk.
pub trait EngineRules: Sync {
    /// The name that `--engine` takes.
    fn name(&self) -> &'static str;

    /// The name that a sentence calls it by.
    fn title(&self) -> &'static str;

    // Names

    /// Whether names that differ only by case mean one column.
    fn ignores_case(&self) -> bool {
        false
    }

    /// The rule that a column's name breaks, if any.
    fn broken_name_rule(&self, _name: &str) -> Option<String> {
        None
    }

    // Types

    /// The schema in the engine's own types, with what that cost added to its losses.
    fn fit(&self, schema: &Schema) -> Fitted;

    /// The schema as `diff` compares it and `--base` grows it. It has the losses of
    /// [`fit`](Self::fit), but may keep types that the engine only has stand-ins for.
    fn as_table(&self, schema: &Schema) -> Fitted {
        self.fit(schema)
    }

    /// What [`fit`](Self::fit) makes of a type that is not nested. Others stay as they are.
    fn fit_type(&self, data_type: &DataType) -> DataType {
        data_type.clone()
    }

    /// Where a place in the fitted schema is in the `declared` one.
    fn declared_path(&self, _declared: &Schema, fitted_path: &Path) -> Path {
        fitted_path.clone()
    }

    /// A type that is not nested, in the engine's own words.
    fn type_name(&self, column: TypeInField) -> String {
        column.data_type.to_string()
    }

    /// The type that takes any JSON value.
    fn any_value_type(&self) -> DataType {
        DataType::Json
    }

    /// If not, a null or missing array is stored as an empty one, and none holds a null.
    fn has_null_arrays(&self) -> bool {
        true
    }

    /// Whether the JSON that it exports may have numbers in quotes.
    fn exports_quoted_numbers(&self) -> bool {
        false
    }

    // Values

    /// Whether a fitted type takes any JSON value.
    fn takes_any_value(&self, column: &DataType) -> bool {
        matches!(column, DataType::Json | DataType::Variant)
    }

    /// Which of its versions round a number of more digits than a double, under a type that takes
    /// any value.
    fn long_number_caveat(&self) -> Option<&'static str> {
        None
    }

    /// What goes wrong, if anything, when a value is loaded under a fitted type. A scan does not
    /// ask about a value that plainly fits, such as `12` under an `INT`.
    fn judge(&self, column: &DataType, value: Literal) -> Option<Misfit>;

    /// What the engine does about a problem that lies in no single value.
    fn effect_of(&self, _problem: Problem) -> Effect {
        Effect::FailsLoad
    }

    /// Whether all JSON that loads whole under `old` does so under `new`. This must agree with
    /// [`judge`](Self::judge).
    fn reads(&self, new: &DataType, old: &DataType) -> bool;

    // Files

    /// Whether a file or a folder of this name is left out of a folder's data.
    fn skips(&self, name: &str) -> bool {
        name.starts_with('.')
    }

    /// Whether it reads JSON as leniently as the reader options allow.
    fn reads_lenient_json(&self) -> bool {
        false
    }

    /// Whether `key=value` folders give columns.
    fn reads_partition_folders(&self) -> bool {
        false
    }

    /// Whether a fitted type takes the value in the name of such a folder.
    fn takes_partition_value(&self, _column: &DataType, _value: &str) -> bool {
        true
    }

    /// What it needs, to read files that are laid out so. Each has a remedy.
    fn needs(&self, _layout: &Layout) -> Vec<Loss> {
        Vec::new()
    }

    // Changes

    /// Why a table with data cannot take a change, though no value is lost and old JSON reads.
    fn obstacle(&self, _change: Alteration) -> Option<&'static str> {
        None
    }
}

/// A type, with the field that it is or is part of.
#[derive(Debug, Clone, Copy)]
pub struct TypeInField<'a> {
    /// The type.
    pub data_type: &'a DataType,
    /// Its metadata may say how the engine spells that type.
    pub field: Option<&'a Field>,
}

/// A change to a table.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Alteration<'a> {
    /// A field that may be absent is added.
    Add(&'a Field),
    /// A field is added before others.
    Insert,
    /// A field moves among its siblings.
    Move,
    /// A type becomes one that holds all its values.
    Retype {
        /// What it was.
        old: TypeInField<'a>,
        /// What it is to be.
        new: TypeInField<'a>,
        /// Whether a list or a map is around it.
        is_in_array: bool,
    },
}
