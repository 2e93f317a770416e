//! One call for each command, from its inputs to its files. The command line only translates its
//! arguments into these and prints what they return.

mod outcome;
mod plan;
mod protected;

use std::path::{Path, PathBuf};

pub use outcome::{Delivery, Outcome, Product};
use schemagen_core::formats::schema_files;
pub use schemagen_core::sources::{Destination, Input};
use schemagen_core::sources::{Listing, Source};

use self::plan::Task;
use self::protected::Protected;
#[cfg(feature = "scan")]
use crate::scan::{Check, Infer, Report, Stats};
use crate::{Adjustments, Diff, Engine, Format, Loss, Merge, Result, Schema, WriteOptions};

/// How to write schemas: the flags of `convert`, `infer` and `merge`.
#[derive(Debug, Clone, Default)]
pub struct Job {
    /// The format to write. `None` is the one that the output's extension asks for, or else the
    /// command's own.
    pub to: Option<Format>,
    /// Names and derives.
    pub options: WriteOptions,
    /// `--match` and `--set`.
    pub adjustments: Adjustments,
    /// A file, a folder, or `-`. With none, the result is left for the caller to print.
    pub output: Option<PathBuf>,
    /// Write nothing, and only say which files are stale.
    pub check: bool,
    /// Write nothing if anything would be lost.
    pub strict: bool,
}

impl Job {
    /// Converts schema files, or folders of them. `default` is the format to write if nothing
    /// else says.
    pub fn convert(
        &self,
        inputs: Vec<Input>,
        from: Option<Format>,
        default: Format,
    ) -> Result<Outcome> {
        let format = self.format(default)?;
        let listing = Listing::new(inputs, schema_files(self.output.clone()))?;
        let tasks = plan::for_each_source(&listing, self, format)?;
        let outputs = || tasks.iter().filter_map(|task| task.destination.path());
        listing.refuse_to_overwrite(outputs())?;
        let notes =
            listing.note().into_iter().chain(listing.note_on_output_folder(outputs())).collect();
        let mut schemas = Vec::new();
        for source in listing.sources {
            schemas.push(source.read_schema(from)?.schema);
        }
        self.adjustments.apply(&mut schemas, format.engine().as_slice())?;
        self.deliver(format, tasks.into_iter().zip(schemas), notes)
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
            infer.base = Some(protected.read(Source::single(base))?);
        }
        let format =
            self.format(Format::own_of(infer.base.as_ref().and_then(|base| base.engine)))?;
        let task = plan::for_all(&data, self, format)?;
        protected.refuse_to_overwrite(&task.destination)?;
        infer.engine = Some(format.reading_engine());
        infer.adjustments = self.adjustments.clone();
        let found = infer.run_refusing_overwrite(data, task.destination.path())?;
        Ok((self.deliver(format, [(task, found.schema)], Vec::new())?, found.stats))
    }

    /// Merges schema files, or folders of them.
    pub fn merge(&self, inputs: Vec<Input>) -> Result<Outcome> {
        let (first_name, table) = plan::name_and_table(&inputs);
        let mut listing = Listing::new(inputs, schema_files(self.output.clone()))?;
        let mut protected = Protected::default();
        let mut schemas = Vec::new();
        for source in std::mem::take(&mut listing.sources) {
            // Only a schema that is named itself may be replaced by the result.
            if listing.has_searched() {
                protected.add(&source);
            }
            schemas.push((source.name().to_owned(), protected.read(source)?));
        }
        let own = Format::own_of(schemas.first().and_then(|(_, schema)| schema.engine));
        let format = self.format(own)?;
        let task = plan::for_one(first_name, table, self, format)?;
        protected.refuse_to_overwrite(&task.destination)?;
        listing.refuse_to_overwrite(task.destination.path())?;
        let beside = listing.note_on_output_folder(task.destination.path());
        let notes = listing.note().into_iter().chain(beside).collect();
        // The first schema decides the format by default, but must not decide the types.
        let is_chosen = self.to.is_some() || format != own;
        let engine = is_chosen.then(|| format.reading_engine());
        let merged = Merge { engine, adjustments: self.adjustments.clone() }.run(schemas)?;
        self.deliver(format, [(task, merged)], notes)
    }

    fn format(&self, default: Format) -> Result<Format> {
        let file = self.output.as_deref().filter(|path| !plan::names_folder(path));
        let format = match (self.to, file.and_then(Path::extension)) {
            (Some(named), _) => named,
            (None, Some(extension)) => default.for_extension(&extension.to_string_lossy()),
            (None, None) => default,
        };
        format.check_writable()?;
        Ok(format)
    }

    /// Renders every schema, and only then writes any.
    fn deliver(
        &self,
        format: Format,
        schemas: impl IntoIterator<Item = (Task, Schema)>,
        notes: Vec<Loss>,
    ) -> Result<Outcome> {
        let mut products = Vec::new();
        for (Task { name, table, destination }, schema) in schemas {
            let options = WriteOptions { table, ..self.options.clone() };
            let written = format.write(&schema, &options).map_err(|error| error.in_file(&name))?;
            products.push(Product { name, destination, written });
        }
        let results =
            products.iter().map(|product| (&product.destination, &product.written.output[..]));
        let delivery = if self.strict && products.iter().any(|product| product.written.is_lossy()) {
            Delivery::Refused
        } else if self.check {
            let stale = results.filter(|(destination, content)| !destination.is_current(content));
            let paths: Vec<_> =
                stale.filter_map(|(destination, _)| Some(destination.path()?.to_owned())).collect();
            if paths.is_empty() { Delivery::Done } else { Delivery::Stale(paths) }
        } else {
            Destination::write_all(results)?;
            Delivery::Done
        };
        Ok(Outcome { products, notes, delivery })
    }
}

/// Checks data against the schema in a file.
#[cfg(feature = "scan")]
pub fn check(check: &Check, schema: Input, data: Vec<Input>) -> Result<Report> {
    check.run(&read_schema(schema)?, data)
}

/// Compares the schemas in two files.
pub fn diff(old: Input, new: Input, engine: Option<Engine>) -> Result<Diff> {
    Ok(crate::diff(&read_schema(old)?, &read_schema(new)?, engine))
}

fn read_schema(input: Input) -> Result<Schema> {
    Ok(Source::single(input).read_schema(None)?.schema)
}
