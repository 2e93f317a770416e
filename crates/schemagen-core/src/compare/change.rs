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
    /// The engine does not take it as the new schema has it.
    Refused,
}

impl ChangeKind {
    /// The word for this kind in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Retyped => "retyped",
            Self::Nullability => "nullability",
            Self::Reordered => "reordered",
            Self::Redescribed => "redescribed",
            Self::Metadata => "metadata",
            Self::Refused => "refused",
        }
    }
}

/// One difference between two schemas.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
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
    pub breaks: Option<String>,
}

impl Change {
    pub(super) fn new(path: Path, kind: ChangeKind) -> Self {
        Self { path, kind, old: None, new: None, breaks: None }
    }

    pub(super) fn from(self, old: impl ToString) -> Self {
        Self { old: Some(old.to_string()), ..self }
    }

    pub(super) fn to(self, new: impl ToString) -> Self {
        Self { new: Some(new.to_string()), ..self }
    }

    pub(super) fn breaking(self, why: Option<&str>) -> Self {
        Self { breaks: why.map(str::to_owned), ..self }
    }

    /// What happened, without the path and without whether it is breaking.
    pub fn summary(&self) -> String {
        let sides: Vec<_> =
            self.old.iter().chain(&self.new).map(|side| shortened(side, 60)).collect();
        if sides.is_empty() {
            return self.kind.name().to_owned();
        }
        format!("{}: {}", self.kind.name(), sides.join(" -> "))
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.path.is_root() {
            write!(f, "{}: ", printable(&self.path.to_string()))?;
        }
        f.write_str(&printable(&self.summary()))?;
        match &self.breaks {
            Some(why) => write!(f, " ({})", printable(why)),
            None => Ok(()),
        }
    }
}

/// All differences between two schemas.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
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
            json!({
                "path": change.path.to_string(),
                "kind": change.kind.name(),
                "old": change.old,
                "new": change.new,
                "breaking": change.breaks.is_some(),
                "reason": change.breaks,
            })
        };
        let changes: Vec<_> = self.changes.iter().map(describe).collect();
        json!({"engine": self.engine.name(), "breaking": self.is_breaking(), "changes": changes})
    }
}
