//! What a schema's own language says beyond its fields.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Engine, Loss, Path};

/// A schema as it was declared, with what no field has a place for, such as Avro's names of types,
/// enums, unions and defaults. That engine's writer and its `diff` go by it wherever the fields
/// are still those that it gave.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Declaration {
    /// Whose language it is in.
    pub engine: Engine,
    /// It refers to no other file.
    pub text: Arc<str>,
    /// What is lost if only the fields go on.
    pub losses: Vec<Loss>,
    /// Where the user has since set a type, even if that is the one that it gave.
    pub overridden: Vec<Path>,
    /// For each field that the user has since renamed, the name that it has in the text.
    pub former_names: BTreeMap<Path, String>,
}

impl Declaration {
    /// A declaration with these parts.
    pub fn new(engine: Engine, text: &str, losses: Vec<Loss>) -> Self {
        let (overridden, former_names) = Default::default();
        Self { engine, text: text.into(), losses, overridden, former_names }
    }
}
