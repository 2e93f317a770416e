//! What a diff finds.

use std::fmt;

use serde_json::{Value, json};

use crate::text::{printable, shortened};
use crate::{Engine, Path};

/// What happened to a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChangeKind {
    /// Only the new schema has it.
    Added,
    /// Only the old schema has it.
    Removed,
    /// Its type is another.
    Retyped,
    /// It, or its elements, may now be null, or no longer may.
    Nullability,
    /// It stands elsewhere among its siblings.
    Reordered,
    /// Its description is another.
    Redescribed,
    /// Its metadata, such as a default or a policy tag, is another.
    Metadata,
}

impl ChangeKind {
    /// The word for this kind in reports.
    pub fn name(self) -> &'static str {
        ["added", "removed", "retyped", "nullability", "reordered", "redescribed", "metadata"]
            [self as usize]
    }
}

/// One difference between two schemas.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    /// The field.
    pub path: Path,
    /// What happened to it.
    pub kind: ChangeKind,
    /// What it was.
    pub old: Option<String>,
    /// What it is.
    pub new: Option<String>,
    /// Why the change is breaking; `None` if it is safe.
    pub breaks: Option<&'static str>,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sides: Vec<_> =
            self.old.iter().chain(&self.new).map(|side| shortened(side, 60)).collect();
        write!(
            f,
            "{}: {}: {}",
            printable(&self.path.to_string()),
            self.kind.name(),
            printable(&sides.join(" -> "))
        )?;
        self.breaks.iter().try_for_each(|why| write!(f, " ({why})"))
    }
}

/// All differences between two schemas.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diff {
    /// Whose rules say what is breaking.
    pub engine: Engine,
    /// In the order of the old schema.
    pub changes: Vec<Change>,
}

impl Diff {
    /// Whether any change is.
    pub fn is_breaking(&self) -> bool {
        self.changes.iter().any(|change| change.breaks.is_some())
    }

    /// What `diff --json` prints.
    pub fn to_json(&self) -> Value {
        let describe = |change: &Change| {
            let Change { path, kind, old, new, breaks } = change;
            json!({"path": path.to_string(), "kind": kind.name(), "old": old, "new": new, "breaking": breaks.is_some(), "reason": breaks})
        };
        json!({"engine": self.engine.name(), "breaking": self.is_breaking(), "changes": Vec::from_iter(self.changes.iter().map(describe))})
    }
}
