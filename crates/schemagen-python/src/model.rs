//! A schema, and all that needs no data.

use std::ffi::CStr;

use arrow_schema::ffi::FFI_ArrowSchema;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyCapsule, PyString};
use schemagen::{
    Adjustments, Error, ErrorKind, Format, Loss, LossReport, Merge, Renaming, Schema, WriteOptions,
};

use crate::{OrRaise, pickle};

const ARROW_CAPSULE: &CStr = c"arrow_schema";

/// Losses of one cause: their text, whether they are only notes, and each one's kind, path, what and why.
pub type LossGroup = (String, bool, Vec<(&'static str, String, String, String)>);

#[pyclass(frozen, module = "schemagen._native")]
pub struct Model(pub Schema);

#[pymethods]
impl Model {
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
    fn merge(
        named: Vec<(String, PyRef<Self>)>,
        overrides: Vec<String>,
        engine: Option<&str>,
    ) -> PyResult<Self> {
        let schemas = named.into_iter().map(|(name, model)| (name, model.0.clone())).collect();
        let (engine, adjustments) = (parse(engine)?, adjustments(None, &overrides)?);
        let merge = Merge { engine, adjustments, ..Merge::default() };
        merge.run(schemas).map(Self).or_raise()
    }

    fn has_same_fields(&self, other: &Self) -> bool {
        self.0.fields == other.0.fields
    }

    /// The name, the description, the keys, the partitioning and the clustering, if there is a table.
    #[allow(clippy::type_complexity, reason = "Python takes it as a tuple")]
    fn table(
        &self,
    ) -> Option<(Option<String>, Option<String>, Vec<String>, Vec<String>, Vec<String>)> {
        fn texts(items: &[impl ToString]) -> Vec<String> {
            items.iter().map(ToString::to_string).collect()
        }
        let table = self.0.table.as_ref()?;
        let name = table.name.as_ref().map(ToString::to_string);
        Some((
            name,
            table.description.clone(),
            texts(&table.constraints),
            texts(&table.partitioning),
            texts(&table.clustering),
        ))
    }

    fn state(&self) -> String {
        pickle::dump(&self.0)
    }

    fn changed(&self, matching: Option<&str>, overrides: Vec<String>) -> PyResult<Self> {
        let mut schema = self.0.clone();
        adjustments(matching, &overrides)?
            .apply(std::slice::from_mut(&mut schema), &[])
            .or_raise()?;
        Ok(Self(schema))
    }

    fn renamed(
        &self,
        renames: Vec<String>,
        drops: Vec<String>,
        fix_for: Option<&str>,
    ) -> PyResult<Self> {
        let format: Option<Format> = parse(fix_for)?;
        let renaming = Renaming {
            renames: parse_each(&renames)?,
            drops: parse_each(&drops)?,
            fix_names: format.is_some(),
            engine: format.and_then(Format::engine),
        };
        let mut schema = self.0.clone();
        renaming.apply(std::slice::from_mut(&mut schema)).or_raise()?;
        Ok(Self(schema))
    }

    /// Text, or bytes for a binary format.
    fn write<'py>(
        &self,
        py: Python<'py>,
        format: &str,
        name: Option<String>,
        namespace: Option<String>,
        derives: Vec<String>,
    ) -> PyResult<(Bound<'py, PyAny>, Vec<LossGroup>)> {
        let derives = derives
            .iter()
            .flat_map(|list| list.split(','))
            .map(|name| name.trim().to_owned())
            .collect();
        let options = WriteOptions { name, table: None, namespace, derives };
        let format: Format = format.parse().or_raise()?;
        let written = py.detach(|| format.write(&self.0, &options)).or_raise()?;
        let output = if format.is_binary() {
            PyBytes::new(py, &written.output).into_any()
        } else {
            PyString::new(py, &String::from_utf8_lossy(&written.output)).into_any()
        };
        Ok((output, grouped(&written.losses)))
    }

    fn to_arrow<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyCapsule>, Vec<LossGroup>)> {
        let written = schemagen::to_arrow(&self.0).or_raise()?;
        let exported = FFI_ArrowSchema::try_from(&written.output).map_err(refused).or_raise()?;
        Ok((PyCapsule::new_with_value(py, exported, ARROW_CAPSULE)?, grouped(&written.losses)))
    }
}

pub fn parse<T: std::str::FromStr<Err = Error>>(word: Option<&str>) -> PyResult<Option<T>> {
    word.map(str::parse).transpose().or_raise()
}

fn parse_each<T: std::str::FromStr<Err = Error>>(texts: &[String]) -> PyResult<Vec<T>> {
    texts.iter().map(|text| text.parse().or_raise()).collect()
}

pub fn adjustments(matching: Option<&str>, overrides: &[String]) -> PyResult<Adjustments> {
    Ok(Adjustments { overrides: parse_each(overrides)?, matching: parse(matching)? })
}

fn refused(error: arrow_schema::ArrowError) -> Error {
    Error::new(ErrorKind::Unsupported, error.to_string()).caused_by(error)
}

pub fn grouped(losses: &[Loss]) -> Vec<LossGroup> {
    let plain = |loss: &&Loss| {
        (loss.kind.name(), loss.path.to_string(), loss.what_and_fix(), loss.why.clone())
    };
    let groups = LossReport::group(losses).into_iter();
    groups
        .map(|group| {
            (group.to_string(), group.kind.is_note(), group.losses.iter().map(plain).collect())
        })
        .collect()
}
