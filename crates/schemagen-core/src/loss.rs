//! What a conversion could not say, as data.

use std::collections::BTreeMap;
use std::fmt;

use crate::text::{printable, shortened};
use crate::{Constraint, DataType, Path, Remedy, Trail};

/// The sort of thing that was lost.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LossKind {
    /// Time finer than the target's microseconds.
    Precision,
    /// A type that the user chose cannot hold what was there.
    Narrowed,
    /// Records were skipped as malformed.
    Malformed,
    /// The schema is valid, but the engine cannot read the data with it as it is.
    Unreadable,
    /// A type of another sort holds the values: the target lacks theirs, or the data forced it.
    Retyped,
    /// The values fit, in another arrangement.
    Reshaped,
    /// A description is gone or cut short.
    Description,
    /// Metadata, a collation, a zone or a constraint is gone.
    Attribute,
    /// A note: the type travels in metadata and comes back from there.
    Carried,
    /// A note: BigQuery cannot say that an array or its elements may be null.
    ArrayNulls,
    /// A note: older releases of the engine lack the type.
    Version,
    /// A note about the data, such as a reader option that it needs.
    Data,
    /// A note: files of a folder, or statements of a script, were passed over.
    Skipped,
    /// A note: the data made a base schema grow.
    Grown,
    /// A note: a table that was merged cannot take the result in place.
    Breaking,
    /// A note: the target has no place for a table's clause, such as its partitioning.
    Clause,
    /// A note: a statement fits two dialects, which differ on a type.
    Dialect,
    /// A note: a field is renamed or left out, as the user asked. The path is the input's.
    Renamed,
}

impl LossKind {
    /// Every kind, the gravest first.
    pub const ALL: &[Self] = &[
        Self::Precision,
        Self::Narrowed,
        Self::Malformed,
        Self::Unreadable,
        Self::Retyped,
        Self::Reshaped,
        Self::Description,
        Self::Attribute,
        Self::Carried,
        Self::ArrayNulls,
        Self::Version,
        Self::Data,
        Self::Skipped,
        Self::Grown,
        Self::Breaking,
        Self::Clause,
        Self::Dialect,
        Self::Renamed,
    ];

    /// Notes are reported but do not fail a strict conversion.
    pub fn is_note(self) -> bool {
        matches!(
            self,
            Self::Carried
                | Self::ArrayNulls
                | Self::Version
                | Self::Data
                | Self::Skipped
                | Self::Grown
                | Self::Breaking
                | Self::Clause
                | Self::Dialect
                | Self::Renamed
        )
    }

    /// The word for this kind in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Precision => "precision",
            Self::Narrowed => "narrowed",
            Self::Malformed => "malformed",
            Self::Unreadable => "unreadable",
            Self::Retyped => "retyped",
            Self::Reshaped => "reshaped",
            Self::Description => "description",
            Self::Attribute => "attribute",
            Self::Carried => "carried",
            Self::ArrayNulls => "array-nulls",
            Self::Version => "version",
            Self::Data => "data",
            Self::Skipped => "skipped",
            Self::Grown => "grown",
            Self::Breaking => "breaking",
            Self::Clause => "clause",
            Self::Dialect => "dialect",
            Self::Renamed => "renamed",
        }
    }
}

/// One thing that the output does not say.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// Its cause, for programs.
    pub kind: LossKind,
    /// The field, or the root for the schema as a whole.
    pub path: Path,
    /// What happened to it.
    pub what: String,
    /// Why, in words.
    pub why: String,
    /// The way out, if one is known.
    pub remedy: Option<Remedy>,
}

impl Loss {
    /// A loss at `path`.
    pub fn new(
        kind: LossKind,
        path: impl Into<Path>,
        what: impl Into<String>,
        why: impl Into<String>,
    ) -> Self {
        Self { kind, path: path.into(), what: what.into(), why: why.into(), remedy: None }
    }

    /// The same loss with a way out.
    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    /// What happened, with the flag to try if there is one. Other remedies are part of `why`.
    pub fn what_and_fix(&self) -> String {
        match &self.remedy {
            Some(fix @ Remedy::Set(_)) => format!("{}; try {fix}", self.what),
            _ => self.what.clone(),
        }
    }

    /// A loss that turns one type into another.
    pub fn retyped(
        kind: LossKind,
        path: impl Into<Path>,
        from: &dyn fmt::Display,
        to: &dyn fmt::Display,
        why: &str,
    ) -> Self {
        let (from, to) = (from.to_string(), to.to_string());
        Self::new(
            kind,
            path,
            format!("{} becomes {}", shortened(&from, 60), shortened(&to, 60)),
            why,
        )
    }
}

/// The losses that several writers have in common.
impl Loss {
    pub(crate) fn of_metadata(trail: &Trail, key: &str, why: &str) -> Self {
        Self::new(LossKind::Attribute, trail, format!("`{}` is dropped", shortened(key, 60)), why)
    }

    pub(crate) fn of_constraint(constraint: &Constraint, why: &str) -> Self {
        let what = format!("`{}` is dropped", shortened(&constraint.to_string(), 80));
        Self::new(LossKind::Attribute, constraint.path(), what, why)
    }

    /// A note that a table's clause has no place.
    pub(crate) fn of_clause(clause: impl fmt::Display, why: &str) -> Self {
        let what = format!("{} is dropped", shortened(&clause.to_string(), 200));
        Self::new(LossKind::Clause, Path::ROOT, what, why)
    }

    /// The loss of digits of a second, for a `target` that keeps six.
    pub(crate) fn finer_than_micros(trail: &Trail, data_type: &DataType, target: &str) -> Self {
        let what = format!("{data_type} loses what is finer than a microsecond");
        Self::new(
            LossKind::Precision,
            trail,
            what,
            format!("{target} keeps six digits of a second"),
        )
    }

    pub(crate) fn of_zone(trail: &Trail, data_type: &DataType, target: &str) -> Option<Self> {
        let DataType::Timestamp { zone: Some(zone), .. } = data_type else { return None };
        let why = format!("{target} keeps the instant but names no zone");
        (zone != "UTC").then(|| {
            Self::new(LossKind::Attribute, trail, format!("the zone {zone} is dropped"), why)
        })
    }

    /// What it costs to write `fitted` in place of `wanted`, which a marker may carry.
    pub(crate) fn of_stand_in(
        trail: &Trail,
        wanted: &DataType,
        fitted: &DataType,
        is_marked: bool,
        target: &str,
    ) -> Option<Self> {
        let is_same_sort = std::mem::discriminant(wanted) == std::mem::discriminant(fitted);
        match (wanted, fitted, is_marked) {
            _ if fitted.second_digits().is_some_and(|kept| Some(kept) < wanted.second_digits()) => {
                Some(Self::finer_than_micros(trail, wanted, target))
            }
            (DataType::String(_) | DataType::Binary(_), _, false) => Some(Self::retyped(
                LossKind::Attribute,
                trail,
                wanted,
                fitted,
                &format!("{target} has no such bound on length"),
            )),
            _ if is_same_sort => None,
            (_, DataType::String(_) | DataType::Struct(_), true) => Some(Self::retyped(
                LossKind::Carried,
                trail,
                wanted,
                fitted,
                &format!("{target} lacks the type, so it is kept in metadata"),
            )),
            (_, DataType::String(_) | DataType::Struct(_), false) => Some(Self::retyped(
                LossKind::Retyped,
                trail,
                wanted,
                fitted,
                &format!("{target} lacks the type"),
            )),
            _ => None,
        }
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.path.is_root() {
            write!(f, "{}: ", printable(&self.path.to_string()))?;
        }
        write!(f, "{}: {}", printable(&self.what_and_fix()), printable(&self.why))
    }
}

/// A writer's output, with all that was lost on the way to it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written<T = String> {
    /// The text or the bytes.
    pub output: T,
    /// The losses of the reader, the passes and the writer, in that order.
    pub losses: Vec<Loss>,
}

impl<T> Written<T> {
    /// An output with nothing lost.
    pub fn new(output: T) -> Self {
        Self { output, losses: Vec::new() }
    }

    /// Whether anything but notes was reported.
    pub fn is_lossy(&self) -> bool {
        self.losses.iter().any(|loss| !loss.kind.is_note())
    }

    /// The same losses with another form of the output.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Written<U> {
        Written { output: change(self.output), losses: self.losses }
    }
}

/// Losses of one kind and cause, for people to read.
#[derive(Debug)]
pub struct LossReport<'a> {
    /// What they share.
    pub kind: LossKind,
    /// The losses, of which there is at least one.
    pub losses: Vec<&'a Loss>,
}

impl<'a> LossReport<'a> {
    /// Groups losses by kind and cause, the gravest first.
    pub fn group(losses: &'a [Loss]) -> Vec<Self> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for loss in losses {
            groups.entry((loss.kind, &loss.why)).or_default().push(loss);
        }
        groups.into_iter().map(|((kind, _), losses)| Self { kind, losses }).collect()
    }
}

impl fmt::Display for LossReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Whoever changes the data needs every new name.
        let shown = if self.kind == LossKind::Renamed { usize::MAX } else { 40 };
        match self.losses[..] {
            [] => Ok(()),
            [only] => only.fmt(f),
            [first, ..] => {
                f.write_str(&printable(&first.why))?;
                for loss in self.losses.iter().take(shown) {
                    let colon = if loss.path.is_root() { "" } else { ": " };
                    write!(
                        f,
                        "\n  {}{colon}{}",
                        printable(&loss.path.to_string()),
                        printable(&loss.what_and_fix())
                    )?;
                }
                match self.losses.len().saturating_sub(shown) {
                    0 => Ok(()),
                    more => write!(f, "\n  and {more} more"),
                }
            }
        }
    }
}
