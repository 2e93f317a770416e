//! What the commands that write schemas do, from their inputs to their files.

mod plan;

use std::path::{Path, PathBuf};

pub use plan::{Task, read_schema};
use schemagen_core::sources::Destination;

use crate::{Format, InputFormat, Match, Result, Schema, TypeOverride, WriteOptions, Written};

/// How to write schemas.
#[derive(Debug, Clone)]
pub struct Job {
    /// The format to write.
    pub to: Format,
    /// Names and derives.
    pub options: WriteOptions,
    /// `--match`, which is applied first.
    pub matching: Option<Match>,
    /// `--set`. Each must fit at least one of the schemas.
    pub overrides: Vec<TypeOverride>,
    /// A file or, for several inputs, a folder.
    pub output: Option<PathBuf>,
    /// Write nothing, and only say which files are stale.
    pub check: bool,
    /// Write nothing if anything would be lost.
    pub strict: bool,
}

/// One schema, rendered.
#[derive(Debug)]
pub struct Product {
    /// Where it came from and where it goes.
    pub task: Task,
    /// The bytes and the losses.
    pub written: Written<Vec<u8>>,
}

/// How a delivery ended.
#[derive(Debug, PartialEq, Eq)]
pub enum Delivery {
    /// Every product that has a file is in it.
    Done,
    /// The job is strict and something would be lost.
    Refused,
    /// The job only checks, and these files are missing or differ.
    Stale(Vec<PathBuf>),
}

impl Job {
    /// A job that only returns its products.
    pub fn new(to: Format) -> Self {
        Self {
            to,
            options: WriteOptions::default(),
            matching: None,
            overrides: Vec::new(),
            output: None,
            check: false,
            strict: false,
        }
    }

    /// Reads and renders schema files, folders of them, or `-` for standard input. Nothing is written yet.
    pub fn convert(&self, inputs: &[PathBuf], from: Option<InputFormat>) -> Result<Vec<Product>> {
        let tasks = plan::tasks(inputs, self.output.as_deref(), self.to)?;
        self.render_all(
            tasks
                .into_iter()
                .map(|task| Ok((read_schema(&task.input, from)?, task)))
                .collect::<Result<_>>()?,
        )
    }

    /// Renders a schema that was made from `inputs`, and is named after the first.
    pub fn render(&self, schema: Schema, inputs: &[PathBuf]) -> Result<Vec<Product>> {
        self.render_all(vec![(
            schema,
            Task::new(inputs.first().map_or(Path::new("-"), PathBuf::as_path), self.output.clone()),
        )])
    }

    fn render_all(&self, mut schemas: Vec<(Schema, Task)>) -> Result<Vec<Product>> {
        let mut models = Vec::from_iter(schemas.iter_mut().map(|(schema, _)| schema));
        self.matching
            .into_iter()
            .for_each(|way| models.iter_mut().for_each(|schema| schema.match_with(way)));
        Schema::set_in_any(&mut models, &self.overrides)?;
        let render = |(schema, task): (Schema, Task)| {
            let options = WriteOptions { table: task.table(), ..self.options.clone() };
            let written =
                self.to.write(&schema, &options).map_err(|error| error.in_file(task.name()))?;
            Ok(Product { task, written })
        };
        schemas.into_iter().map(render).collect()
    }

    /// Writes each product's file, whole or not at all, unless it would not change.
    pub fn deliver(&self, products: &[Product]) -> Result<Delivery> {
        if self.strict && products.iter().any(|product| product.written.is_lossy()) {
            return Ok(Delivery::Refused);
        }
        let mut files = products
            .iter()
            .filter_map(|product| Some((product.task.output.as_ref()?, &product.written.output)));
        if !self.check {
            return files
                .try_for_each(|(path, content)| {
                    Destination::write_all([(&Destination::File(path.clone()), &content[..])])
                })
                .map(|()| Delivery::Done);
        }
        let stale: Vec<_> = files
            .filter(|(path, content)| !Destination::File(path.into()).is_current(content))
            .map(|(path, _)| path.clone())
            .collect();
        Ok(if stale.is_empty() { Delivery::Done } else { Delivery::Stale(stale) })
    }
}
