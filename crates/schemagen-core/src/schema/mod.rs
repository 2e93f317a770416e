//! The fields of a table, and the facts about them that a writer needs.

mod clauses;
mod declared;
#[cfg(feature = "text")]
mod name_index;
mod oddity;
mod rows;
mod table;
mod table_name;
mod walk;

pub(crate) use clauses::listed;
pub use clauses::{Constraint, OptionForm, Partitioning, Rule, TableOption, TimeUnit};
pub use declared::Declaration;
#[cfg(feature = "text")]
pub(crate) use name_index::NameIndex;
pub use oddity::Oddity;
pub use rows::{Observations, Rows};
pub use table::Table;
pub use table_name::TableName;

use crate::{DataType, Engine, Field, Loss};

/// The fields of a table, and the facts that decide how they are written.
///
/// Equal schemas write the same bytes. To ask only whether two have the same columns, compare
/// their `fields`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Schema {
    /// The columns, in order.
    pub fields: Vec<Field>,
    /// What stands beside the columns, if they came from the definition of a whole table.
    pub table: Option<Table>,
    /// The engine whose table this is. Its rules apply unless the user names another.
    pub engine: Option<Engine>,
    /// What it was read from, if that says more than fields can. A merged schema has several.
    pub declared: Vec<Declaration>,
    /// Whether the rows exist already.
    pub rows: Rows,
    /// What a scan saw, if the rows were scanned.
    pub observed: Option<Observations>,
    /// What was lost on the way into this schema. Every writer passes it on.
    pub losses: Vec<Loss>,
    /// Losses that only the writers for one engine pass on.
    pub engine_losses: Vec<(Engine, Loss)>,
}

impl Schema {
    /// A schema of no particular engine, for rows that are yet to be made.
    pub fn new(fields: Vec<Field>) -> Self {
        Self { fields, ..Self::default() }
    }

    /// The same schema, as a table of `engine`.
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine: Some(engine), ..self }
    }

    /// The same schema, for such rows.
    pub fn with_rows(self, rows: Rows) -> Self {
        Self { rows, ..self }
    }

    /// The same schema with these losses.
    pub fn with_losses(self, losses: Vec<Loss>) -> Self {
        Self { losses, ..self }
    }

    /// The same facts about other fields, with nothing lost yet.
    pub fn with_fields(&self, fields: Vec<Field>) -> Self {
        let (engine, rows, observed) = (self.engine, self.rows, self.observed.clone());
        let (table, declared) = (self.table.clone(), self.declared.clone());
        Self { fields, table, engine, declared, rows, observed, ..Self::default() }
    }

    /// The engine whose table this is, or in whose language it was declared.
    pub fn home_engine(&self) -> Option<Engine> {
        self.engine.or(self.declared.first().map(|declaration| declaration.engine))
    }

    /// Who loads data for the engine that was named, or else the schema's own, or else the default one.
    pub fn engine_or_own(&self, named: Option<Engine>) -> Engine {
        named.or(self.engine).unwrap_or_default().loader()
    }

    /// The format of its table, if that keeps its own schema, as Delta and Iceberg do.
    pub fn table_format(&self) -> Option<Engine> {
        let is_its_own = |format: &Engine| {
            self.declared.first().is_some_and(|declaration| declaration.engine == *format)
                || self
                    .storage_format()
                    .is_some_and(|name| name.eq_ignore_ascii_case(format.name()))
        };
        Engine::ALL.iter().copied().filter(|engine| engine.loader() != *engine).find(is_its_own)
    }

    fn storage_format(&self) -> Option<&str> {
        self.table.as_ref()?.storage_format()
    }

    /// Avro and JSON Schema give a table a name, but no format, partitioning or option.
    pub(crate) fn says_how_it_is_stored(&self) -> bool {
        self.engine.is_some() || self.storage_format().is_some()
    }

    /// All that a writer of columns for `engine` has to pass on. A writer of whole tables starts
    /// from [`columns_alone`](Self::columns_alone).
    pub fn losses_for(&self, engine: Engine) -> Vec<Loss> {
        let its_own = self.engine_losses.iter().filter(|(meant, _)| *meant == engine);
        let foreign = self.declared.iter().filter(|declaration| declaration.engine != engine);
        // A schema that has been fitted has them already.
        let is_new =
            |losses: &&Vec<Loss>| losses.first().is_some_and(|first| !self.losses.contains(first));
        let undeclared = foreign.map(|declaration| &declaration.losses).filter(is_new).flatten();
        let earlier =
            self.losses.iter().chain(undeclared).chain(its_own.map(|(_, loss)| loss)).cloned();
        let why = "a list of columns has no place for it";
        earlier.chain(self.table.iter().flat_map(|table| table.losses_if_dropped(why))).collect()
    }

    /// The same schema without its [`table`](Self::table).
    pub fn columns_alone(&self) -> Self {
        Self { table: None, ..self.clone() }
    }

    /// Whether a list that is never null only means that the schema's engine stores a null or
    /// missing one as empty.
    pub(crate) fn hides_null_lists(&self) -> bool {
        self.engine.is_some_and(|engine| !engine.rules().has_null_arrays())
    }

    /// Lets lists and maps be null and hold nulls where the schema could not have said so. Spark's
    /// BigQuery connector and its inference do the same.
    pub(crate) fn allow_unstated_nulls(&mut self) {
        let hides_null_lists = self.hides_null_lists();
        if !hides_null_lists && self.rows != Rows::Inferred {
            return;
        }
        self.rewrite(|trail, field| {
            field.nullable |= hides_null_lists && matches!(field.data_type, DataType::List(_));
            field.rewrite_types(trail, |_, data_type| {
                if let DataType::List(inner) | DataType::Map(_, inner) = data_type {
                    inner.nullable = true;
                }
            });
        });
    }
}
