//! Scans of data, with the GIL released and Ctrl-C heard.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyIterator};
use schemagen::job::{Filter, StorageOptions};
use schemagen::scan::{Check, Infer, Input, Partition, Scan, Shape};

use crate::OrRaise;
use crate::model::{Model, adjustments, parse};

#[derive(FromPyObject)]
enum PythonInput<'py> {
    /// A name, and an iterator of `bytes`.
    Stream(String, Bound<'py, PyIterator>),
    /// Paths, each perhaps with a range of bytes whose lines are to be read.
    Files(Vec<(PathBuf, Option<(u64, u64)>)>),
}

/// The settings of a scan.
#[pyclass(frozen, module = "schemagen._native")]
pub struct Scanner {
    infer: Infer,
    filter: Filter,
    storage: StorageOptions,
}

#[pymethods]
impl Scanner {
    #[new]
    #[pyo3(signature = (options, threads, like_spark=false, keep_order=false, required=false, dates=false, stats=false, base=None, engine=None, matching=None, overrides=Vec::new(), include=Vec::new(), exclude=Vec::new(), storage=Vec::new()))]
    #[allow(clippy::too_many_arguments, reason = "Python passes them by name")]
    fn new(
        options: Vec<(String, String)>,
        threads: Option<usize>,
        like_spark: bool,
        keep_order: bool,
        required: bool,
        dates: bool,
        stats: bool,
        base: Option<&Model>,
        engine: Option<&str>,
        matching: Option<&str>,
        overrides: Vec<String>,
        include: Vec<String>,
        exclude: Vec<String>,
        storage: Vec<(String, String)>,
    ) -> PyResult<Self> {
        let mut scan = Scan { threads, ..Scan::default() };
        for (key, value) in &options {
            scan.options.set(key, value).or_raise()?;
        }
        let adjustments = adjustments(matching, &overrides)?;
        let (base, engine) = (base.map(|base| base.0.clone()), parse(engine)?);
        let infer = Infer {
            scan,
            like_spark,
            keep_order,
            required,
            dates,
            stats,
            base,
            engine,
            adjustments,
        };
        Ok(Self {
            infer,
            filter: Filter::new(&include, &exclude).or_raise()?,
            storage: storage.into_iter().collect(),
        })
    }

    /// The schema, and the table of statistics if it was asked for.
    fn infer(&self, py: Python, source: PythonInput) -> PyResult<(Model, Option<String>)> {
        let found = self.run(py, source, |infer, inputs| infer.run(inputs))?;
        Ok((Model(found.schema), found.stats.map(|stats| stats.to_string())))
    }

    /// The report as JSON, and the text of each finding.
    fn check(
        &self,
        py: Python,
        source: PythonInput,
        model: &Model,
    ) -> PyResult<(String, Vec<String>)> {
        let report = self.run(py, source, |infer, inputs| {
            Check { scan: infer.scan, engine: infer.engine, adjustments: infer.adjustments }
                .run(&model.0, inputs)
        })?;
        let texts = report
            .findings
            .iter()
            .map(|finding| format!("{}: {}", finding.subject(), finding.describe(report.engine)));
        Ok((report.to_json().to_string(), texts.collect()))
    }

    fn shape(&self, py: Python, source: PythonInput) -> PyResult<Vec<u8>> {
        self.run(py, source, |infer, inputs| infer.shape_of(inputs)?.to_message())
    }

    /// Merges what `shape` gave. `partitions` has each key of `key=value` folders, with its values.
    fn schema_of(
        &self,
        messages: Vec<Bound<PyBytes>>,
        partitions: Vec<(String, BTreeSet<String>)>,
    ) -> PyResult<Model> {
        let mut shape = Shape::default();
        for (order, message) in (0..).zip(messages) {
            shape.merge(Shape::from_message(message.as_bytes()).or_raise()?, order);
        }
        let partitions =
            partitions.into_iter().map(|(key, values)| Partition { key, values }).collect();
        self.infer.schema_of(&shape, partitions).map(Model).or_raise()
    }
}

impl Scanner {
    fn run<T: Send>(
        &self,
        py: Python,
        source: PythonInput,
        job: impl FnOnce(Infer, Vec<Input<'static>>) -> schemagen::Result<T> + Send,
    ) -> PyResult<T> {
        let mut infer = self.infer.clone();
        match source {
            PythonInput::Files(files) => {
                let inputs = files.into_iter().map(|(path, range)| match range {
                    Some((start, end)) => Input::lines_of(path, start..end),
                    None => Input::path(path)
                        .with_filter(self.filter.clone())
                        .with_storage_options(self.storage.clone()),
                });
                let signal = Arc::new(OnceLock::new());
                let heard = Arc::clone(&signal);
                infer.scan.on_progress = Some(Arc::new(move |_| {
                    Python::attach(|py| py.check_signals())
                        .map_err(|error| heard.set(error))
                        .is_ok()
                }));
                let outcome = py.detach(|| job(infer, inputs.collect()));
                signal.get().map_or_else(|| outcome.or_raise(), |error| Err(error.clone_ref(py)))
            }
            // The iterator runs on the caller's thread, which a database cursor may insist on.
            PythonInput::Stream(name, chunks) => std::thread::scope(|scope| {
                let (reader, writer) = std::io::pipe()?;
                let scan = scope.spawn(|| job(infer, vec![Input::reader(name, reader)]));
                let fed = feed(chunks, writer);
                let outcome = py
                    .detach(|| scan.join())
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                fed.and_then(|()| outcome.or_raise())
            }),
        }
    }
}

fn feed(chunks: Bound<PyIterator>, mut pipe: std::io::PipeWriter) -> PyResult<()> {
    let py = chunks.py();
    for chunk in chunks {
        let chunk = chunk?;
        let bytes: &[u8] = chunk.extract()?;
        // The scan closes the pipe when it fails, and has its own error to give.
        if py.detach(|| pipe.write_all(bytes)).is_err() {
            break;
        }
        py.check_signals()?;
    }
    Ok(())
}
