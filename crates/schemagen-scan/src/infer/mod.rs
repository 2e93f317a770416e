//! From data to a [`Shape`], and from a shape to a schema.

mod collector;
mod grow;
mod maps;
mod shape;
mod stats;
mod tally;
mod to_schema;

use schemagen_core::text::counted;
use schemagen_core::{Engine, Error, ErrorKind, Loss, LossKind, Path, Result, Schema};

pub use shape::Shape;
pub use stats::{PathStats, Stats};

use self::collector::Collector;
use crate::Input;
use crate::input::{Partitions, list};
use crate::options::Mode;
use crate::pool::{Ledger, Scan};
use crate::scanner::{Framing, Rules};
use schemagen_core::sources::Source;

/// How to infer a schema. The default loses no value.
#[derive(Clone, Default)]
pub struct Infer {
    /// How to read the data.
    pub scan: Scan,
    /// Give exactly the schema of `spark.read.json`, even where that loses data.
    pub like_spark: bool,
    /// Keep fields in the order first seen, not sorted.
    pub keep_order: bool,
    /// Make a field that is never missing or null non-nullable.
    pub required: bool,
    /// Type a field as a date or a timestamp if every value is one.
    pub dates: bool,
    /// Also gather [`Stats`].
    pub stats: bool,
    /// Grow this schema, changing only what the data forces.
    pub base: Option<Schema>,
    /// Whose rules say what the data forces. `None` is the base's own engine, or else Spark.
    pub engine: Option<Engine>,
}

/// What inference found.
#[derive(Debug, Clone)]
pub struct Inference {
    /// The schema, for any writer.
    pub schema: Schema,
    /// How many records were read.
    pub records: u64,
    /// If they were asked for.
    pub stats: Option<Stats>,
}

impl Infer {
    /// Reads every byte of the inputs.
    pub fn run<'a>(&self, inputs: impl IntoIterator<Item = Input<'a>>) -> Result<Inference> {
        match &self.base {
            Some(base) => self.grow(base, inputs),
            None => self.infer_afresh(inputs),
        }
    }

    fn infer_afresh<'a>(&self, inputs: impl IntoIterator<Item = Input<'a>>) -> Result<Inference> {
        let sources = list(inputs, self.engine.unwrap_or(Engine::Spark))?.sources;
        let partitions = Partitions::of(&sources);

        let (shape, ledger) = self.scan_shape(sources)?;
        let mut schema = self
            .schema_of(&shape)
            .map_err(|error| ledger.only_name().into_iter().fold(error, Error::in_file))?;
        schema.storage.partitions = partitions.columns;
        if partitions.has_plain_folders {
            let note = Loss::new(
                LossKind::Data,
                Path::ROOT,
                "files are in nested folders",
                "Spark needs the reader option recursiveFileLookup=true",
            );
            schema.storage.notes.push((Engine::Spark, note));
        }
        let stats = self.stats.then(|| Stats::new(&shape, &schema, &ledger));
        Ok(Inference { schema, records: ledger.records, stats })
    }

    /// The first half of [`run`](Self::run), for data that is read in several places.
    pub fn shape_of<'a>(&self, inputs: impl IntoIterator<Item = Input<'a>>) -> Result<Shape> {
        Ok(self.scan_shape(list(inputs, Engine::Spark)?.sources)?.0)
    }

    /// The second half of [`run`](Self::run). The shape must come from the same settings.
    pub fn schema_of(&self, shape: &Shape) -> Result<Schema> {
        if !self.like_spark && shape.is_empty() {
            let first = shape
                .first_malformed
                .as_ref()
                .map(|(_, first)| format!(" that is well formed: {first}"));
            return Err(Error::new(
                ErrorKind::Data,
                format!("the input holds no JSON record{}", first.unwrap_or_default()),
            ));
        }
        let mut schema = to_schema::to_schema(shape, self)?;
        for engine in [Engine::Spark, Engine::BigQuery] {
            schema
                .storage
                .notes
                .extend(shape.layout.needs(engine).into_iter().map(|need| (engine, need.note)));
        }
        if let Some((_, first)) = &shape.first_malformed {
            let what = format!("{} skipped", counted(shape.malformed, "malformed record"));
            schema.losses.push(Loss::new(
                LossKind::Malformed,
                Path::ROOT,
                what,
                format!("the first is at {first}"),
            ));
        }
        Ok(schema)
    }

    fn mode(&self) -> Mode {
        self.scan.options.mode.unwrap_or(if self.like_spark {
            Mode::Permissive
        } else {
            Mode::FailFast
        })
    }

    fn scan_shape(&self, sources: Vec<Source>) -> Result<(Shape, Ledger)> {
        let options = &self.scan.options;
        let framing = match &options.line_separator {
            _ if self.like_spark && options.multi_line => Framing::WholeFile,
            Some(separator) => Framing::Separator(separator.clone().into_bytes()),
            None if self.like_spark => Framing::Lines,
            None => Framing::Free,
        };
        let rules = Rules {
            dialect: options.dialect,
            framing,
            is_tolerant: self.mode() != Mode::FailFast,
            like_spark: self.like_spark,
            refuses_non_finite: self.like_spark
                && options.prefers_decimal
                && !options.primitives_as_string,
        };
        let (collectors, ledger) = self.scan.run(sources, &rules, || Collector::new(self))?;
        let mut shape = Shape {
            layout: ledger.layout,
            malformed: ledger.malformed_count,
            has_maps: !self.like_spark,
            ..Shape::default()
        };
        collectors
            .into_iter()
            .for_each(|collector| shape.root.merge_root(collector.finish(), shape.has_maps));
        shape.first_malformed = ledger.malformed.first().and_then(|bad| {
            Some((bad.place, format!("{}: {}", ledger.locate(bad.place)?, bad.flaw.message())))
        });
        Ok((shape, ledger))
    }
}
