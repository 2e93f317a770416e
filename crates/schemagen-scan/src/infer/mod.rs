//! From data to a [`Shape`], and from a shape to a schema.

mod base;
mod collector;
mod expectation;
mod grow;
mod maps;
mod obstacles;
mod oddities;
mod shape;
mod stated;
mod stats;
mod tally;
mod times;
mod to_schema;
mod twins;

use schemagen_core::engines::Partition;
use schemagen_core::passes::Adjustments;
use schemagen_core::sources::{Input, Source};
use schemagen_core::text::{counted, fold_case};
use schemagen_core::{Engine, Error, Loss, LossKind, Path, Remedy, Result, Schema};

pub use shape::Shape;
pub use stats::{PathStats, Stats};

use self::collector::Collector;
use self::stated::Stated;
use self::to_schema::to_schema;
use crate::input::{Files, Partitions};
use crate::options::Mode;
use crate::pool::{Ledger, Scan};
use crate::scanner::{Framing, Rules};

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
    /// Whose rules say which files are read, and what the data forces on a base. `None` is the
    /// base's own engine, or else Spark.
    pub engine: Option<Engine>,
    /// Applied to the result. With no base, a type that takes all the data is no loss.
    pub adjustments: Adjustments,
}

/// What inference found.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Inference {
    /// The schema, for any writer.
    pub schema: Schema,
    /// How many records were read.
    pub records: u64,
    /// If they were asked for.
    pub stats: Option<Stats>,
}

impl Infer {
    /// Reads every byte of the inputs, once.
    pub fn run<'a>(&self, inputs: impl IntoIterator<Item = Input<'a>>) -> Result<Inference> {
        self.run_refusing_overwrite(inputs, None)
    }

    /// Like [`run`](Self::run), but first refuses an `output` that is among the inputs, or would be.
    pub fn run_refusing_overwrite<'a>(
        &self,
        inputs: impl IntoIterator<Item = Input<'a>>,
        output: Option<&std::path::Path>,
    ) -> Result<Inference> {
        let files = Files::list(inputs, self.engine(), &self.scan.options, output)?;
        let stated = Stated::new(self)?;
        let (shape, ledger) = self.scan_shape(files.sources, &stated)?;
        let mut inferred =
            self.infer(&shape, &files.partitions).map_err(|error| ledger.in_only_file(error))?;
        inferred.losses.extend(files.skipped);
        inferred
            .engine_losses
            .extend(files.obstacles.into_iter().map(|obstacle| (self.engine(), obstacle.loss)));
        let stats = self.stats.then(|| Stats::new(&shape, &inferred, &ledger));
        let schema = self.finish(inferred, &shape, &stated, &files.partitions)?;
        Ok(Inference { schema, records: ledger.records, stats })
    }

    /// The first half of [`run`](Self::run), for data that is read in several places.
    pub fn shape_of<'a>(&self, inputs: impl IntoIterator<Item = Input<'a>>) -> Result<Shape> {
        let files = Files::list(inputs, self.engine(), &self.scan.options, None)?;
        Ok(self.scan_shape(files.sources, &Stated::new(self)?)?.0)
    }

    /// The second half of [`run`](Self::run). The shape must come from the same settings.
    /// `partitions` are the `key=value` folders that the data was in.
    pub fn schema_of(&self, shape: &Shape, partitions: Vec<Partition>) -> Result<Schema> {
        let partitions = Partitions::new(self.engine(), partitions);
        let inferred = self.infer(shape, &partitions)?;
        self.finish(inferred, shape, &Stated::new(self)?, &partitions)
    }

    fn engine(&self) -> Engine {
        self.engine.or_else(|| self.base.as_ref()?.engine).unwrap_or_default().loader()
    }

    /// The schema of the data alone.
    fn infer(&self, shape: &Shape, partitions: &Partitions) -> Result<Schema> {
        if !self.like_spark && shape.is_empty() {
            let error = crate::no_record();
            return Err(match &shape.first_malformed {
                Some((_, first)) => Error::new(
                    error.kind(),
                    format!("{} that is well formed: {first}", error.message()),
                ),
                None => error,
            });
        }
        let mut schema = to_schema(shape, self)?;
        let mut columns = partitions.columns(self.like_spark);
        if self.like_spark {
            // Spark puts a folder's column in the place of the rows' own.
            for field in &mut schema.fields {
                if let Some(position) = columns
                    .iter()
                    .position(|column| fold_case(&column.name) == fold_case(&field.name))
                {
                    *field = columns.remove(position);
                }
            }
        }
        schema.observed.get_or_insert_default().partitions = columns;
        if let Some((_, first)) = &shape.first_malformed {
            let what = format!("{} skipped", counted(shape.malformed, "malformed record"));
            let loss = Loss::new(
                LossKind::Malformed,
                Path::ROOT,
                what,
                format!("the first is at {first}"),
            );
            schema.losses.push(loss.with_remedy(Remedy::RewriteFiles));
        }
        Ok(schema)
    }

    /// Brings in what the user has stated: first the base, then the adjustments.
    fn finish(
        &self,
        inferred: Schema,
        shape: &Shape,
        stated: &Stated,
        partitions: &Partitions,
    ) -> Result<Schema> {
        let mut schema = match &stated.base {
            Some(base) => base.grow(
                self,
                &stated.expectations[base::BASE_EXPECTATION],
                shape,
                partitions,
                inferred,
            )?,
            None => inferred,
        };
        stated.adjust(&mut schema, self, shape, partitions)?;
        schema.losses.extend(self.obstacles_to_table(&schema));
        for &engine in Engine::ALL.iter().filter(|engine| engine.loader() == **engine) {
            let losses =
                obstacles::losses(&schema, engine, &self.scan.options.reading, shape, partitions);
            schema.engine_losses.extend(losses.into_iter().map(|loss| (engine, loss)));
        }
        Ok(schema)
    }

    /// A base grows by its loader's rules, and a Delta or Iceberg table has stricter ones.
    fn obstacles_to_table(&self, grown: &Schema) -> Vec<Loss> {
        let tables = self.base.iter().filter(|base| base.table_format().is_some());
        let changes =
            tables.flat_map(|base| schemagen_core::compare::diff(base, grown, None).changes);
        changes
            .filter_map(|change| {
                Some(Loss::new(
                    LossKind::Breaking,
                    change.path.clone(),
                    change.summary(),
                    change.breaks?,
                ))
            })
            .collect()
    }

    fn mode(&self) -> Mode {
        self.scan.options.mode.unwrap_or(if self.like_spark {
            Mode::Permissive
        } else {
            Mode::FailFast
        })
    }

    fn scan_shape(&self, sources: Vec<Source>, stated: &Stated) -> Result<(Shape, Ledger)> {
        let options = &self.scan.options;
        let framing = match &options.reading.line_separator {
            _ if self.like_spark && options.reading.multi_line => Framing::WholeFile,
            Some(separator) => Framing::Separator(separator.clone().into_bytes()),
            None if self.like_spark => Framing::Lines,
            None => Framing::Free,
        };
        let rules = Rules {
            leniency: options.leniency,
            framing,
            is_tolerant: self.mode() != Mode::FailFast,
            like_spark: self.like_spark,
            refuses_non_finite: self.like_spark
                && options.prefers_decimal
                && !options.primitives_as_string,
        };
        let (collectors, ledger) =
            self.scan.run(sources, &rules, || Collector::new(self, &stated.expectations))?;
        let mut shape = Shape {
            layout: ledger.layout,
            malformed: ledger.malformed_count,
            has_maps: !self.like_spark,
            ..Shape::default()
        };
        for collector in collectors {
            collector.finish(&mut shape);
        }
        shape.first_malformed = ledger.malformed.first().and_then(|bad| {
            Some((bad.place, format!("{}: {}", ledger.locate(bad.place)?, bad.flaw.message())))
        });
        Ok((shape, ledger))
    }
}
