//! What a source holds: usually one table, but a script, a module or a folder has many.

#[cfg(feature = "files")]
mod gather;
#[cfg(feature = "files")]
pub(crate) mod migrations;
#[cfg(feature = "files")]
mod part_schema;
#[cfg(feature = "files")]
mod parts;
mod pick;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

#[cfg(feature = "files")]
pub use self::parts::Merging;
use crate::syntax::template_length;
use crate::{Error, Loss, LossKind, Path, Result, Schema, TableName};

/// The tables of a source. One that cannot be read does not keep the others from being picked.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Tables {
    /// In the order of the source.
    pub entries: Vec<Entry>,
    /// What was passed over, and belongs to no one table.
    pub notes: Vec<Loss>,
    /// Whether a folder or a glob was searched.
    pub is_searched: bool,
    /// How many files only change the tables of others.
    pub migrations: usize,
    /// The other files that its schemas are built from.
    pub referred: Vec<PathBuf>,
    /// All its tables as one, if its format has a meaning for that.
    pub(crate) together: Option<Deferred>,
    /// Whether we wrote its file.
    #[cfg_attr(not(feature = "files"), allow(dead_code, reason = "only a folder asks"))]
    pub(crate) is_generated: bool,
    /// The statements of a file that is one step of several, which are yet to be run.
    #[cfg(feature = "files")]
    pub(crate) step: Option<crate::grammar::sql::Script<'static>>,
    /// The tables that it drops and does not define, each after its statement's file.
    #[cfg(feature = "text")]
    pub(crate) drops: Vec<(String, TableName)>,
    /// The statements that change tables of other files.
    #[cfg(feature = "text")]
    pub(crate) alters: Vec<crate::grammar::sql::Alter>,
}

/// One table of a source.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Entry {
    /// What its source calls it, or else its file's path.
    pub name: TableName,
    /// Its schema, or why there is none.
    pub schema: Result<Schema>,
    /// What messages call its file. This is empty for a text.
    pub file: String,
    /// Its file's path below the folder that was named, or else the bare name.
    pub relative: PathBuf,
    /// Whether its file has no other table.
    pub is_alone: bool,
    /// What its file may hold beside the columns, and would lose if a schema were written over it.
    pub also_holds: Option<&'static str>,
    /// Where its file is, unless that is a stream.
    pub place: Option<PathBuf>,
    /// Whether its script drops it in the end, or makes it again with unknown columns.
    pub is_dropped: bool,
    pub(crate) naming: Naming,
    /// What makes its schema, if that is done only once it is picked.
    pub(crate) deferred: Option<Deferred>,
    /// The files that it was merged from, if each could as well be a table of its own.
    pub(crate) files: Vec<Entry>,
}

/// Makes a schema that may be large, and is seldom asked for.
#[derive(Clone)]
pub(crate) struct Deferred(Arc<dyn Fn() -> Result<Schema> + Send + Sync>);

impl Deferred {
    #[cfg(feature = "linked")]
    pub fn new(make: impl Fn() -> Result<Schema> + Send + Sync + 'static) -> Self {
        Self(Arc::new(make))
    }
}

impl std::fmt::Debug for Deferred {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Deferred")
    }
}

/// Where an entry's name comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "pyspark"), allow(dead_code, reason = "only that format has variables"))]
pub(crate) enum Naming {
    /// It has none but its file's.
    File,
    /// It is a table's, and means the same in every file.
    Table,
    /// It is a variable's, and means something only in its file.
    Variable,
    /// Like a variable, but it is only a part of others, and is read only if it is picked.
    Part,
}

impl Entry {
    /// What a table is called that has no name and no file.
    pub const NO_NAME: &str = "schema";

    pub(crate) fn new(naming: Naming, name: TableName, schema: Result<Schema>) -> Self {
        let (file, relative) = (String::new(), PathBuf::new());
        Self {
            name,
            schema,
            file,
            relative,
            is_alone: false,
            also_holds: None,
            place: None,
            is_dropped: false,
            naming,
            deferred: None,
            files: Vec::new(),
        }
    }

    pub(crate) fn unnamed(schema: Result<Schema>) -> Self {
        Self::new(Naming::File, TableName::parse(Self::NO_NAME), schema)
    }

    pub(crate) fn named(name: TableName, schema: Result<Schema>) -> Self {
        let schema = schema.map_err(|error| error.in_table(&name));
        // `${table}` in one file need not be `${table}` in another.
        let is_placeholder =
            matches!(&name.0[..], [only] if template_length(only) == Some(only.len()));
        Self::new(if is_placeholder { Naming::Variable } else { Naming::Table }, name, schema)
    }

    /// Its schema, which is made now if it was deferred.
    fn picked_schema(&self) -> Result<Schema> {
        let Some(Deferred(make)) = &self.deferred else { return self.schema.clone() };
        make().map_err(|error| error.in_table(&self.name).in_file(&self.file))
    }

    /// What messages call it: its file, and its name if the file has several.
    pub fn title(&self) -> String {
        match (self.is_alone, self.file.is_empty()) {
            (true, _) => self.file.clone(),
            (false, true) => self.name.to_string(),
            (false, false) => format!("{}: table {}", self.file, self.name),
        }
    }

    /// Whether its source names it as a table.
    pub(crate) fn has_own_name(&self) -> bool {
        self.naming == Naming::Table
    }

    /// Whether it is called after a variable, which may move to another module.
    pub(crate) fn is_variable(&self) -> bool {
        self.naming == Naming::Variable && !self.name.last().starts_with(['$', '{'])
    }

    /// A name that has the whole path of its file in it.
    pub(crate) fn long_name(&self) -> TableName {
        let path =
            self.relative.iter().flat_map(|part| TableName::parse(&part.to_string_lossy()).0);
        let own = match self.naming {
            Naming::File => &[][..],
            Naming::Table => &self.name.0,
            Naming::Variable | Naming::Part => &self.name.0[self.name.0.len().saturating_sub(1)..],
        };
        TableName(path.chain(own.iter().cloned()).collect())
    }

    /// Its error, if that is about no table that can be named, and so may be about any.
    fn fault(&self) -> Option<Error> {
        self.schema.as_ref().err().filter(|_| self.naming == Naming::File && self.counts()).cloned()
    }

    /// Whether it is a table with columns, readable or not.
    fn counts(&self) -> bool {
        self.naming != Naming::Part && !self.schema.as_ref().is_err_and(Error::finds_no_schema)
    }
}

impl From<Schema> for Tables {
    fn from(schema: Schema) -> Self {
        let entry = match schema.table.as_ref().and_then(|table| table.name.clone()) {
            Some(name) => Entry::named(name, Ok(schema)),
            None => Entry::unnamed(Ok(schema)),
        };
        Self { entries: vec![Entry { is_alone: true, ..entry }], ..Self::default() }
    }
}

impl Tables {
    /// A name for each entry that no other has, and that [`pick`](Self::pick) takes.
    pub fn distinct_names(&self) -> Vec<String> {
        let mut uses = HashMap::<&TableName, usize>::new();
        for entry in &self.entries {
            *uses.entry(&entry.name).or_default() += 1;
        }
        let distinct = |entry: &Entry| match uses[&entry.name] {
            1 => entry.name.to_string(),
            _ => entry.long_name().to_string(),
        };
        self.entries.iter().map(distinct).collect()
    }

    /// Keeps the tables that have columns, readable or not, and notes the others. If there is
    /// none, that is an error.
    pub fn with_columns(mut self) -> Result<Self> {
        let others: Vec<_> = self.entries.extract_if(.., |entry| !entry.counts()).collect();
        let reasons = others.into_iter().filter_map(|entry| entry.schema.err());
        let reasons = reasons.filter(Error::finds_no_schema);
        if self.entries.is_empty() {
            Error::all(reasons.take(10))?;
            return Err(Error::no_schema("no table is defined here"));
        }
        let note = |reason: Error| {
            Loss::new(
                LossKind::Skipped,
                Path::ROOT,
                reason.to_string(),
                "no columns can be read from it",
            )
        };
        self.notes.extend(reasons.map(note));
        Ok(self)
    }

    /// Like [`with_columns`](Self::with_columns), but fails with every table that cannot be read.
    pub fn readable(self) -> Result<Self> {
        let tables = self.with_columns()?;
        Error::all(tables.entries.iter().filter_map(|entry| entry.schema.as_ref().err().cloned()))?;
        Ok(tables)
    }

    /// Fails with every error that is about a file that was named, or about a statement whose
    /// table is not known.
    pub fn check_sources(&self) -> Result<()> {
        let is_table = |entry: &&Entry| self.is_searched && entry.is_alone;
        Error::all(self.entries.iter().filter(|entry| !is_table(entry)).filter_map(Entry::fault))
    }

    /// The schema of the only table, with the notes among its losses. Several are an error that
    /// lists them.
    pub fn only(self) -> Result<Schema> {
        let mut tables = self.with_columns()?.into_one_if_possible();
        tables.check_sources()?;
        if tables.entries.len() > 1 {
            return Err(tables.too_many(""));
        }
        let mut schema = tables.entries.remove(0).schema?;
        schema.losses.append(&mut tables.notes);
        Ok(schema)
    }

    /// For a place that takes one table. Avro's list of records is also one type, their union.
    pub fn into_one_if_possible(mut self) -> Self {
        if let (Some(Deferred(make)), [first, _, ..]) = (self.together.take(), &self.entries[..]) {
            let schema = make().map_err(|error| error.in_file(&first.file));
            let Entry { name, naming, .. } = Entry::unnamed(Ok(Schema::default()));
            let note = format!("its {} records are read as one union", self.entries.len());
            let why = "--table picks one of them, and a folder for -o takes each";
            self.notes.push(Loss::new(LossKind::Data, Path::ROOT, note, why));
            self.entries = vec![Entry {
                name,
                naming,
                schema,
                is_alone: true,
                deferred: None,
                ..first.clone()
            }];
        }
        self
    }

    pub(crate) fn has_named_files(&self) -> bool {
        self.entries.iter().any(|entry| !entry.files.is_empty())
    }

    /// Takes `users.parquet` and `orders.parquet` for two tables again.
    pub(crate) fn into_named_files(self) -> Self {
        let apart = |entry: Entry| if entry.files.is_empty() { vec![entry] } else { entry.files };
        Self {
            entries: self.entries.into_iter().flat_map(apart).collect(),
            is_searched: true,
            ..self
        }
    }

    /// Marks the entries that are alone in their files.
    pub(crate) fn mark_alone(&mut self) {
        let mut counts = HashMap::<String, usize>::new();
        for entry in self.entries.iter().filter(|entry| entry.counts()) {
            *counts.entry(entry.file.clone()).or_default() += 1;
        }
        for entry in &mut self.entries {
            entry.is_alone = entry.counts() && counts[&entry.file] == 1;
        }
    }
}
