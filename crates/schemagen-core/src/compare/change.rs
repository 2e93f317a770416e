//! What a diff finds.

use std::fmt;

use serde_json::{Value, json};

use crate::text::{printable, shortened};
use crate::{Engine, Loss, Path};

/// What happened to a field, or to a table.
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
    /// Its enum has other symbols.
    Symbols,
    /// It, its type or the table has another name.
    Renamed,
    /// The table is partitioned in another way.
    Partitioning,
    /// The table is clustered by other columns.
    Clustering,
    /// A key or another rule is added or dropped.
    Constraint,
    /// One of the table's options is another.
    Option,
    /// Only the new source has the table.
    TableAdded,
    /// Only the old source has the table.
    TableDropped,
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
            Self::Symbols => "symbols",
            Self::Renamed => "renamed",
            Self::Partitioning => "partitioning",
            Self::Clustering => "clustering",
            Self::Constraint => "constraint",
            Self::Option => "option",
            Self::TableAdded => "table-added",
            Self::TableDropped => "table-dropped",
        }
    }
}

/// One difference between two schemas.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The table, if many were compared.
    pub table: Option<String>,
    /// The field, or the root for the table itself.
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
    pub(crate) fn new(path: Path, kind: ChangeKind) -> Self {
        Self { table: None, path, kind, old: None, new: None, breaks: None }
    }

    pub(crate) fn from(self, old: impl ToString) -> Self {
        Self { old: Some(old.to_string()), ..self }
    }

    pub(crate) fn to(self, new: impl ToString) -> Self {
        Self { new: Some(new.to_string()), ..self }
    }

    pub(crate) fn breaking(self, why: Option<&str>) -> Self {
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
        if let Some(table) = &self.table {
            write!(f, "{}: ", printable(table))?;
        }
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

/// What became of one of many tables.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the statuses are their names")]
#[non_exhaustive]
pub enum TableStatus {
    Added,
    Dropped,
    Changed,
    Unchanged,
}

impl TableStatus {
    /// Every status.
    pub const ALL: &[Self] = &[Self::Added, Self::Dropped, Self::Changed, Self::Unchanged];

    /// The word for this status in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Dropped => "dropped",
            Self::Changed => "changed",
            Self::Unchanged => "unchanged",
        }
    }
}

/// One of many tables that were compared.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableDiff {
    /// What its changes call it.
    pub name: String,
    /// What became of it.
    pub status: TableStatus,
    /// Whether any of its changes is breaking.
    pub is_breaking: bool,
}

/// All differences between two schemas, or between two sources of many.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diff {
    /// Whose rules say what is breaking. Unless it was named, each of many tables has its own.
    pub engine: Engine,
    /// In the order of the old schema.
    pub changes: Vec<Change>,
    /// Every table, if many were compared.
    pub tables: Vec<TableDiff>,
    /// What was passed over in the two sources.
    pub notes: Vec<Loss>,
}

impl Diff {
    pub(super) fn new(engine: Engine, changes: Vec<Change>) -> Self {
        Self { engine, changes, tables: Vec::new(), notes: Vec::new() }
    }

    /// Whether any change is.
    pub fn is_breaking(&self) -> bool {
        self.changes.iter().any(|change| change.breaks.is_some())
    }

    /// What `diff --json` prints.
    pub fn to_json(&self) -> Value {
        let describe = |change: &Change| {
            let mut described = json!({
                "path": change.path.to_string(),
                "kind": change.kind.name(),
                "old": change.old,
                "new": change.new,
                "breaking": change.breaks.is_some(),
                "reason": change.breaks,
            });
            if let Some(table) = &change.table {
                described["table"] = table.as_str().into();
            }
            described
        };
        let mut all = json!({"engine": self.engine.name(), "breaking": self.is_breaking()});
        all["changes"] = self.changes.iter().map(describe).collect();
        if !self.tables.is_empty() {
            let describe = |table: &TableDiff| json!({"name": table.name, "status": table.status.name(), "breaking": table.is_breaking});
            all["tables"] = self.tables.iter().map(describe).collect();
        }
        all
    }
}
