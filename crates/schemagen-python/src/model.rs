//! A schema, and all that needs no data.

use std::ffi::CStr;
use std::path::PathBuf;

use arrow_schema::ffi::FFI_ArrowSchema;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyCapsule};
use schemagen::{Error, ErrorKind, Format, Loss, LossReport, Schema, TypeOverride, WriteOptions};

use crate::{OrRaise, pickle};

const ARROW_CAPSULE: &CStr = c"arrow_schema";

/// Losses of one cause: their text, whether they are only notes, and each one's kind, path, what and why.
type LossGroup = (String, bool, Vec<(&'static str, String, String, String)>);

#[pyclass(frozen, eq, module = "schemagen._native")]
#[derive(PartialEq)]
pub struct Model(pub Schema);

#[pymethods]
impl Model {
    #[staticmethod]
    fn from_path(py: Python, path: PathBuf, format: Option<&str>) -> PyResult<Self> {
        let format = parse(format)?;
        py.detach(|| Schema::from_path(path, format)).map(Self).or_raise()
    }

    #[staticmethod]
    fn from_bytes(py: Python, content: &[u8], format: Option<&str>) -> PyResult<Self> {
        let format = parse(format)?;
        py.detach(|| Schema::from_reader(content, format)).map(Self).or_raise()
    }

    #[staticmethod]
    #[allow(unsafe_code, reason = "Arrow's C interface hands over a bare pointer")]
    fn from_arrow(capsule: &Bound<PyCapsule>) -> PyResult<Self> {
        let pointer = capsule.pointer_checked(Some(ARROW_CAPSULE))?.cast::<FFI_ArrowSchema>();
        // SAFETY: a capsule of this name holds an `ArrowSchema`, and lives as long as this borrow.
        let arrow = arrow_schema::Schema::try_from(unsafe { pointer.as_ref() });
        arrow.map_err(refused).and_then(|arrow| schemagen::from_arrow(&arrow)).map(Self).or_raise()
    }

    #[staticmethod]
    fn from_state(state: &str) -> PyResult<Self> {
        pickle::load(state).map(Self).or_raise()
    }

    #[staticmethod]
    fn merge(named: Vec<(String, PyRef<Self>)>, overrides: Vec<String>) -> PyResult<Self> {
        let schemas = named.into_iter().map(|(name, model)| (name, model.0.clone())).collect();
        schemagen::merge(schemas, &parse_overrides(&overrides)?).map(Self).or_raise()
    }

    fn state(&self) -> String {
        pickle::dump(&self.0)
    }

    fn changed(&self, matching: Option<&str>, overrides: Vec<String>) -> PyResult<Self> {
        let mut schema = self.0.clone();
        parse(matching)?.into_iter().for_each(|way| schema.match_with(way));
        Schema::set_in_any(&mut [&mut schema], &parse_overrides(&overrides)?).or_raise()?;
        Ok(Self(schema))
    }

    fn write<'py>(
        &self,
        py: Python<'py>,
        format: &str,
        name: Option<String>,
        namespace: Option<String>,
        derives: Vec<String>,
    ) -> PyResult<(Bound<'py, PyBytes>, Vec<LossGroup>)> {
        let derives = derives
            .iter()
            .flat_map(|list| list.split(','))
            .map(|name| name.trim().to_owned())
            .collect();
        let options = WriteOptions { name, table: None, namespace, derives };
        let written =
            py.detach(|| format.parse::<Format>()?.write(&self.0, &options)).or_raise()?;
        Ok((PyBytes::new(py, &written.output), grouped(&written.losses)))
    }

    fn to_arrow<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyCapsule>, Vec<LossGroup>)> {
        let written = schemagen::to_arrow(&self.0).or_raise()?;
        let exported = FFI_ArrowSchema::try_from(&written.output).map_err(refused).or_raise()?;
        Ok((PyCapsule::new_with_value(py, exported, ARROW_CAPSULE)?, grouped(&written.losses)))
    }

    /// The diff as JSON, and the text of each change.
    fn diff(&self, new: &Self, engine: Option<&str>) -> PyResult<(String, Vec<String>)> {
        let diff = schemagen::diff(&self.0, &new.0, parse(engine)?);
        Ok((diff.to_json().to_string(), diff.changes.iter().map(ToString::to_string).collect()))
    }
}

pub fn parse<T: std::str::FromStr<Err = Error>>(word: Option<&str>) -> PyResult<Option<T>> {
    word.map(str::parse).transpose().or_raise()
}

fn parse_overrides(texts: &[String]) -> PyResult<Vec<TypeOverride>> {
    texts.iter().map(|text| text.parse().or_raise()).collect()
}

fn refused(error: arrow_schema::ArrowError) -> Error {
    Error::new(ErrorKind::Unsupported, error.to_string())
}

fn grouped(losses: &[Loss]) -> Vec<LossGroup> {
    let plain = |loss: &&Loss| {
        (loss.kind.name(), loss.path.to_string(), loss.what.clone(), loss.why.clone())
    };
    let groups = LossReport::group(losses).into_iter();
    groups
        .map(|group| {
            (group.to_string(), group.kind.is_note(), group.losses.iter().map(plain).collect())
        })
        .collect()
}
