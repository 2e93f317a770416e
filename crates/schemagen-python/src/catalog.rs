//! The tables of a source.

use std::path::PathBuf;

use pyo3::prelude::*;
use schemagen::Tables;
use schemagen::job::{Filter, Input};

use crate::OrRaise;
use crate::model::{LossGroup, Model, adjustments, grouped, parse};

#[pyclass(frozen, module = "schemagen._native")]
pub struct Catalog(Tables);

#[pymethods]
impl Catalog {
    /// `merging` is the table that is wanted and the types that are set, if a folder of data files
    /// is to be one table.
    #[staticmethod]
    fn from_path(
        py: Python,
        path: PathBuf,
        format: Option<&str>,
        include: Vec<String>,
        exclude: Vec<String>,
        storage: Vec<(String, String)>,
        merging: Option<(Option<String>, Vec<String>)>,
    ) -> PyResult<Self> {
        let (format, filter) = (parse(format)?, Filter::new(&include, &exclude).or_raise()?);
        let input = Input::path(path)
            .with_filter(filter)
            .with_storage_options(storage.into_iter().collect());
        let tables = match merging {
            Some((table, overrides)) => {
                let (input, overrides) =
                    (input.with_table(table.as_deref()), adjustments(None, &overrides)?.overrides);
                py.detach(|| Tables::read_merged(input, format, &overrides))
            }
            None => py.detach(|| Tables::read(input, format)),
        };
        tables.map(Self).or_raise()
    }

    /// What messages call a path. A URL's secrets are left out.
    #[staticmethod]
    fn name_of(path: PathBuf) -> String {
        Input::path(path).name().to_owned()
    }

    #[staticmethod]
    fn from_bytes(py: Python, content: &[u8], format: Option<&str>) -> PyResult<Self> {
        let format = parse(format)?;
        py.detach(|| Tables::from_reader(content, format)).map(Self).or_raise()
    }

    #[staticmethod]
    fn from_model(model: &Model) -> Self {
        Self(model.0.clone().into())
    }

    /// The tables that have columns: each one's name, and its schema unless that is an error. The
    /// notes come last.
    #[allow(clippy::type_complexity, reason = "Python takes it as tuples")]
    fn entries(&self) -> PyResult<(Vec<(String, Option<Model>)>, Vec<LossGroup>)> {
        let tables = self.0.clone().with_columns().or_raise()?;
        // What is not even named may hide any number of tables.
        tables.check_sources().or_raise()?;
        let names = tables.distinct_names();
        let schemas = tables.entries.into_iter().map(|entry| entry.schema.ok().map(Model));
        Ok((names.into_iter().zip(schemas).collect(), grouped(&tables.notes)))
    }

    fn has(&self, name: &str) -> bool {
        self.0.has(name)
    }

    fn is_one_unnamed(&self) -> bool {
        self.0.is_one_unnamed()
    }

    /// The only table, or the one of this name.
    fn one(&self, name: Option<&str>) -> PyResult<Model> {
        let picked = match name {
            Some(name) => self.0.clone().pick(name).and_then(Tables::only),
            None => self.0.clone().only(),
        };
        picked.map(Model).or_raise()
    }

    /// The diff as JSON, the text of each change, and the notes.
    fn diff(
        &self,
        new: &Self,
        table: Option<&str>,
        engine: Option<&str>,
    ) -> PyResult<(String, Vec<String>, Vec<LossGroup>)> {
        let diff = schemagen::diff_tables(self.0.clone(), new.0.clone(), table, parse(engine)?)
            .or_raise()?;
        let texts = diff.changes.iter().map(ToString::to_string).collect();
        Ok((diff.to_json().to_string(), texts, grouped(&diff.notes)))
    }
}
