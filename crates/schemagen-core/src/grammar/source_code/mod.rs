//! What the generators of source code share.

pub mod expression;
pub mod naming;

use crate::{Error, ErrorKind, Result};

pub fn render(template: &impl askama::Template) -> Result<String> {
    template.render().map_err(|error| Error::unsupported(error.to_string()).caused_by(error))
}

pub fn bad_name(name: &str, what: &str) -> Error {
    Error::new(ErrorKind::Usage, format!("`{name}` cannot be the name of {what}"))
}
