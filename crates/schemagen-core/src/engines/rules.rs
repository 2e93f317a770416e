//! The questions that an engine answers.

use super::{
    DataFile, Effect, FileVerdict, Fitted, GivenPath, Layout, Misfit, Obstacle, Partition, Problem,
    Reading,
};
use crate::compare::Change;
use crate::values::Literal;
use crate::{DataType, Engine, Field, Loss, Oddity, Path, Schema, Table, TableOption, Trail};

/// All that one system accepts. The defaults are those of a system with no quirk.
pub trait EngineRules: Sync {
    /// The name that `--engine` takes.
    fn name(&self) -> &'static str;

    /// The name that a sentence calls it by.
    fn title(&self) -> &'static str;

    /// If it is a format of tables that keep their own schema, the engine that reads JSON for it.
    /// It is then asked only about types and changes, and its obstacles are all that stop one.
    fn loader(&self) -> Option<Engine> {
        None
    }

    // Names

    /// Whether names that differ only by case mean one column.
    fn ignores_case(&self) -> bool {
        false
    }

    /// The rule that a column's name breaks, if any.
    fn broken_name_rule(&self, _name: &str) -> Option<String> {
        None
    }

    /// A name that breaks no rule, in place of one that does. It depends on that one alone.
    fn allowed_name(&self, name: &str) -> String {
        name.to_owned()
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

    /// Like [`judge`](Self::judge), under the user's reader options.
    fn judge_with(&self, _reading: &Reading, column: &DataType, value: Literal) -> Option<Misfit> {
        self.judge(column, value)
    }

    /// Whether a type that takes any value yet parses it, so that all inside it must be judged.
    fn parses_any_value(&self, _reading: &Reading, _column: &DataType) -> bool {
        false
    }

    /// What goes wrong, if anything, with an odd value under a fitted type. `is_inside` means
    /// that it is only a part of the column's value.
    fn judge_oddity(
        &self,
        _reading: &Reading,
        _column: &DataType,
        _oddity: Oddity,
        _is_inside: bool,
    ) -> Option<Misfit> {
        None
    }

    /// Whether a fitted type takes `null` as a value, and so even where one is required.
    fn takes_null_as_value(&self, _column: &DataType) -> bool {
        false
    }

    /// Why no value under a fitted type is sure to load, if that is so.
    fn doubt(&self, _column: &DataType) -> Option<&'static str> {
        None
    }

    /// What the engine does about a problem that lies in no single value.
    fn effect_of(&self, _problem: Problem) -> Effect {
        Effect::FailsLoad
    }

    /// The effect of a misfit under the user's reader options.
    fn effect_with(&self, _reading: &Reading, misfit: Misfit) -> Effect {
        misfit.effect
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

    /// Whether a folder that a glob matches is read even if it has a name that is skipped.
    fn reads_any_matched_folder(&self) -> bool {
        false
    }

    /// Which of the files it would not read, and what it makes of their folders.
    fn judge_files(
        &self,
        _reading: &Reading,
        _given: &[&dyn GivenPath],
        _files: &[&dyn DataFile],
    ) -> FileVerdict {
        FileVerdict::default()
    }

    /// The type of a column that it fills from folders: the one that it would infer itself, and
    /// one under which every value stays as it is.
    fn partition_types(&self, _partition: &Partition) -> (DataType, DataType) {
        (DataType::STRING, DataType::STRING)
    }

    /// What goes wrong, if anything, when the value in a folder's name is read under a fitted type.
    fn judge_partition_value(&self, _column: &DataType, _value: &str) -> Option<Misfit> {
        None
    }

    /// Why the values of a top-level key would not arrive, if it fills that column itself.
    fn shadow(
        &self,
        _reading: &Reading,
        _key: &str,
        _column: Option<&DataType>,
        _is_only_column: bool,
        _partitions: &[Partition],
    ) -> Option<Obstacle> {
        None
    }

    /// How a load can fill a required column that no row has. `is_in_folders` means that every
    /// file is under a `key=value` folder of its name.
    fn filler(&self, _field: &Field, _is_in_folders: bool) -> Option<Obstacle> {
        None
    }

    /// What it needs, to read files that are laid out so.
    fn needs(&self, _reading: &Reading, _layout: &Layout) -> Vec<Obstacle> {
        Vec::new()
    }

    // Changes

    /// The changes and any notes on them, if it judges more than fields say. Else `diff` compares
    /// the fields, and asks the questions below.
    fn own_diff(&self, _old: &Schema, _new: &Schema) -> Option<(Vec<Change>, Vec<Loss>)> {
        None
    }

    /// Whether a table may list its partition columns after all others, wherever they were declared.
    fn moves_partitions_last(&self) -> bool {
        false
    }

    /// Whether a table's files have values with no names, as CSV does.
    fn reads_by_position(&self, _table: &Table) -> bool {
        false
    }

    /// Why a table with data cannot take a change, though no value is lost and old JSON reads.
    fn obstacle(&self, _change: Alteration) -> Option<&'static str> {
        None
    }

    /// Like [`obstacle`](Self::obstacle), where the table's settings may decide.
    fn obstacle_in(&self, _place: Altered, change: Alteration) -> Option<&'static str> {
        self.obstacle(change)
    }

    /// What the columns of the old and the new schema are known by, if not by their names.
    fn column_ids(&self, _old: &Schema, _new: &Schema) -> Option<[ColumnIds; 2]> {
        None
    }

    /// Whether the rows from before a field was added have a value for it.
    fn fills_old_rows(&self, _field: &Field) -> bool {
        false
    }
}

/// The id of the column at each path.
pub type ColumnIds = std::collections::HashMap<String, String>;

/// Where a change is made.
#[derive(Clone, Copy)]
pub struct Altered<'a> {
    /// The table as it was.
    pub old: &'a Schema,
    /// The table as it is to be.
    pub new: &'a Schema,
    /// The field, or the root.
    pub trail: &'a Trail<'a>,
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
    /// A field may now be null.
    Relax,
    /// This key of a field's metadata is set, changed or unset.
    Metadata(&'a str),
    /// The table is partitioned in another way.
    Partitioning,
    /// An option of the table is set, changed or unset.
    Option(&'a TableOption),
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
