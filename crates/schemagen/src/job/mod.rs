//! One call for each command, from its inputs to its files. The command line only translates its
//! arguments into these and prints what they return.

mod deliver;
mod names;
mod outcome;
mod package;
mod plan;
mod protected;

use std::path::{Path, PathBuf};

pub use outcome::{Counts, Delivery, Outcome, Product};
use schemagen_core::Merging;
use schemagen_core::formats::schema_files;
pub use schemagen_core::sources::{Destination, Filter, Input, StorageOptions};
use schemagen_core::sources::{Listing, Selection, refuse_url_as_output};

use self::protected::Protected;
#[cfg(feature = "scan")]
use crate::scan::{Check, Infer, Report, Stats};
use crate::{
    Adjustments, Diff, Engine, Error, ErrorKind, Format, Merge, Renaming, Result, Tables,
    WriteOptions,
};

/// How to write schemas: the flags of `convert`, `infer` and `merge`. The inputs themselves say
/// which of their files and tables are meant.
#[derive(Debug, Clone, Default)]
pub struct Job {
    /// The format to write. `None` is the one that the output's extension asks for, or else the
    /// command's own.
    pub to: Option<Format>,
    /// Names and derives.
    pub options: WriteOptions,
    /// `--match` and `--set`.
    pub adjustments: Adjustments,
    /// `--rename`, `--drop` and `--fix-names`. Its engine is that of the format.
    pub renaming: Renaming,
    /// A file, a folder, or `-`. With none, the result is left for the caller to print.
    pub output: Option<PathBuf>,
    /// The output is a folder, whose source code forms one package.
    pub package: bool,
    /// Write nothing, and only say which files are stale.
    pub check: bool,
    /// Write nothing if anything would be lost.
    pub strict: bool,
}

impl Job {
    /// Converts schema files, or folders of them. `default` is the format to write if nothing
    /// else says. An error comes with all the others of the run, and then nothing is written.
    pub fn convert(
        &self,
        inputs: Vec<Input>,
        from: Option<Format>,
        default: Format,
    ) -> Result<Outcome> {
        let (format, table, has_several) =
            (self.format(default)?, table_of(&inputs), inputs.len() > 1);
        let mut listing = Listing::new(inputs, self.selection(from, format))?;
        let files = listing.sources.len();
        let wants_one = table.is_some() || !plan::takes_many(self) && !self.package;
        let tables = Tables::from_listing(
            &mut listing,
            from,
            wants_one.then(|| self.merging(table.as_deref())),
        );
        let tables = match &table {
            Some(name) => tables.pick(name)?,
            None if plan::takes_many(self) => tables.with_columns()?,
            None => tables.with_columns()?.into_one_if_possible(),
        };
        let is_many =
            table.is_none() && (has_several || tables.is_searched || tables.entries.len() > 1);
        let counts = (is_many || self.package)
            .then(|| Counts::new(&tables, files + listing.skipped_count()));

        let tasks = plan::for_each_table(&tables, is_many, self, format)?;
        let outputs = || tasks.iter().filter_map(|task| task.destination.path());
        listing.refuse_to_overwrite(outputs())?;
        let mut notes = tables.notes;
        notes.extend(listing.note_on_output_folder(outputs()).filter(|_| !self.package));

        let (mut readable, mut schemas, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        for (task, entry) in tasks.into_iter().zip(tables.entries) {
            match entry.schema {
                Ok(schema) => {
                    readable.push(task);
                    schemas.push(schema);
                }
                Err(error) => errors.push(error),
            }
        }
        // The path of a `--set` may be in a table that cannot be read.
        let loader = format.engine().map(Engine::loader);
        let adjusted = self.renaming_for(format).apply_after(
            &self.adjustments,
            &mut schemas,
            loader.as_slice(),
        );
        if adjusted.is_err() && !self.renaming.is_empty() {
            // A writer would only complain of the names that were to be changed.
            schemas.clear();
        }
        if errors.is_empty() {
            errors = adjusted.err().map(Error::into_each).unwrap_or_default();
        }
        self.deliver(format, readable.into_iter().zip(schemas).collect(), errors, notes, counts)
    }

    /// Infers a schema, or grows the one in `base`. The engine, the base and the adjustments of
    /// `infer` are set here.
    #[cfg(feature = "scan")]
    pub fn infer(
        &self,
        mut infer: Infer,
        base: Option<Input>,
        data: Vec<Input>,
    ) -> Result<(Outcome, Option<Stats>)> {
        let mut protected = Protected::default();
        if let Some(base) = base {
            if !self.renaming.is_empty() {
                let message = "--base takes no --rename, --drop or --fix-names; \
                    infer the data's own schema with them, and merge the two";
                return Err(Error::new(ErrorKind::Usage, message));
            }
            let tables = picked(base, &self.adjustments)?;
            protected.add(&tables, false);
            infer.base = Some(tables.only()?);
        }
        let format =
            self.format(Format::own_of(infer.base.as_ref().and_then(|base| base.home_engine())))?;
        let task = plan::for_all(&data, self, format)?;
        protected.refuse_to_overwrite(&task.destination)?;
        infer.engine = Some(format.reading_engine());
        infer.adjustments = self.adjustments.clone();
        let mut found = infer.run_refusing_overwrite(data, task.destination.path())?;
        self.renaming_for(format).apply(std::slice::from_mut(&mut found.schema))?;
        Ok((
            self.deliver(format, vec![(task, found.schema)], Vec::new(), Vec::new(), None)?,
            found.stats,
        ))
    }

    /// Merges schema files, or folders of them. Each file must have one table, unless one is named.
    pub fn merge(&self, inputs: Vec<Input>) -> Result<Outcome> {
        let ((first_name, mut stem), table) = (plan::name_and_table(&inputs), table_of(&inputs));
        let mut listing = Listing::new(inputs, self.selection(None, self.format(Format::Spark)?))?;
        let mut tables =
            Tables::from_listing(&mut listing, None, Some(self.merging(table.as_deref())));
        let mut protected = Protected::default();
        // Only a schema that is named itself may be replaced by the result.
        protected.add(&tables, listing.has_searched());
        tables = tables.one_of_each_file(table.as_deref())?;
        if let Some(first) = tables.entries.first().filter(|_| table.is_some()) {
            stem = Some(first.name.last().to_owned());
        }
        let schemas = tables.entries.into_iter().map(|entry| Ok((entry.file, entry.schema?)));
        let schemas: Vec<_> = schemas.collect::<Result<_>>()?;

        let own = Format::own_of(schemas.first().and_then(|(_, schema)| schema.home_engine()));
        let format = self.format(own)?;
        let task = plan::for_one(first_name, stem, self, format)?;
        protected.refuse_to_overwrite(&task.destination)?;
        if listing.has_searched() || listing.has_tables() {
            listing.refuse_to_overwrite(task.destination.path())?;
        }
        tables.notes.extend(listing.note_on_output_folder(task.destination.path()));
        // The first schema decides the format by default, but must not decide the types.
        let is_chosen = self.to.is_some() || format != own;
        let engine = is_chosen.then(|| format.reading_engine());
        let (adjustments, renaming) = (self.adjustments.clone(), self.renaming_for(format));
        let merged = Merge { engine, adjustments, renaming }.run(schemas)?;
        self.deliver(format, vec![(task, merged)], Vec::new(), tables.notes, None)
    }

    fn renaming_for(&self, format: Format) -> Renaming {
        Renaming { engine: format.engine(), ..self.renaming.clone() }
    }

    fn merging<'a>(&'a self, table: Option<&'a str>) -> Merging<'a> {
        Merging { table, overrides: &self.adjustments.overrides }
    }

    fn format(&self, default: Format) -> Result<Format> {
        self.output.as_deref().map_or(Ok(()), refuse_url_as_output)?;
        let file = self.output.as_deref().filter(|path| !self.package && !plan::names_folder(path));
        let format = match (self.to, file.and_then(Path::extension)) {
            (Some(named), _) => named,
            (None, Some(extension)) => default.for_extension(&extension.to_string_lossy()),
            (None, None) => default,
        };
        format.check_writable()?;
        if self.package {
            format.check_packageable()?;
        }
        Ok(format)
    }

    /// The source code that this job writes is no input of its next run.
    fn selection(&self, from: Option<Format>, format: Format) -> Selection {
        let mut selection = schema_files(from, self.output.clone());
        if let Some(output) = self.output.clone().filter(|_| format.is_source_code()) {
            let takes_file = selection.takes_file;
            selection.takes_file = Box::new(move |file| {
                takes_file(file) && !package::is_output(file, &output, format)
            });
        }
        selection
    }
}

/// Checks data against the schema in a file.
#[cfg(feature = "scan")]
pub fn check(check: &Check, schema: Input, data: Vec<Input>) -> Result<Report> {
    let schema = picked(schema, &check.adjustments).and_then(Tables::only);
    check.run(&schema.map_err(as_bad_input)?, data)
}

/// Compares the tables of two files or folders.
pub fn diff(old: Input, new: Input, engine: Option<Engine>) -> Result<Diff> {
    let table = old.table().or(new.table()).map(str::to_owned);
    let read = |side: Input| Tables::read_merged(side.with_table(table.as_deref()), None, &[]);
    let (old, new) = Error::both(read(old), read(new))?;
    crate::diff_tables(old, new, table.as_deref(), engine).map_err(|error| match error.kind() {
        ErrorKind::Conflict => as_bad_input(error)
            .with_hint("`schemagen merge` takes that, and writes a schema to compare"),
        _ => error,
    })
}

/// Files that disagree are a finding only of a command that was asked to merge them.
fn as_bad_input(error: Error) -> Error {
    if error.kind() == ErrorKind::Conflict { error.with_kind(ErrorKind::Schema) } else { error }
}

/// The tables of an input, or the one that it names.
#[cfg(feature = "scan")]
fn picked(input: Input, adjustments: &Adjustments) -> Result<Tables> {
    match (
        input.table().map(str::to_owned),
        Tables::read_merged(input, None, &adjustments.overrides)?,
    ) {
        (Some(name), tables) => tables.pick(&name),
        (None, tables) => Ok(tables),
    }
}

fn table_of(inputs: &[Input]) -> Option<String> {
    inputs.iter().find_map(Input::table).map(str::to_owned)
}
