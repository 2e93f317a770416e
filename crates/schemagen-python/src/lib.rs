//! `schemagen._native`: the library, in the types that Python has. The package in `python/`
//! gives it the form that users call.

mod catalog;
mod model;
mod pickle;
mod scanner;

use pyo3::prelude::*;

#[pymodule(name = "_native")]
mod native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{catalog::Catalog, model::Model, scanner::Scanner};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| schemagen_cli::run(arguments))
    }
}

/// Raises the library's error as the exception that `schemagen._errors` has for its kind.
trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for schemagen::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.or_else(|error| {
            Python::attach(|py| {
                let class = format!("{:?}Error", error.kind());
                let path = error.path().map(ToString::to_string);
                let arguments = (
                    error.to_string(),
                    error.message(),
                    error.file(),
                    error.line(),
                    error.column(),
                    path,
                );
                Err(PyErr::from_value(
                    py.import("schemagen._errors")?.call_method1(class, arguments)?,
                ))
            })
        })
    }
}
