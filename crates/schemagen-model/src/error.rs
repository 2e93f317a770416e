//! The one error type: a kind, a sentence, and where it happened.

use std::sync::Arc;
use std::{fmt, io};

use crate::text::{printable, shortened};
use crate::{Path, Remedy};

/// A result whose error is schemagen's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for programs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written.
    Io,
    /// The input is not a valid schema.
    Schema,
    /// The input is not valid JSON data.
    Data,
    /// The input is past a stated limit.
    Limit,
    /// No valid output of the target format can express the schema.
    Unsupported,
    /// Schemas to be merged disagree.
    Conflict,
    /// An option or argument is wrong.
    Usage,
    /// The caller asked for a scan to stop.
    Interrupted,
}

/// An error, with as much of file, line, column and field path as is known.
#[derive(Clone)]
pub struct Error {
    details: Box<Details>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    file: Option<String>,
    line: Option<u64>,
    column: Option<u64>,
    table: Option<String>,
    path: Option<Path>,
    remedy: Option<Remedy>,
    finds_no_schema: bool,
    others: Vec<Error>,
    summary: Option<String>,
}

impl Error {
    /// An error that has no place yet.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let details = Details {
            kind,
            message: message.into(),
            file: None,
            line: None,
            column: None,
            table: None,
            path: None,
            remedy: None,
            finds_no_schema: false,
            others: Vec::new(),
            summary: None,
        };
        Self { details: Box::new(details), source: None }
    }

    /// An error for input that is not a valid schema.
    pub fn schema(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Schema, message)
    }

    /// An error for input that is something else, and not a schema with a fault.
    pub fn no_schema(message: impl Into<String>) -> Self {
        Self::schema(message).finding_no_schema()
    }

    /// The same error, about input that is something other than a schema.
    pub fn finding_no_schema(mut self) -> Self {
        self.details.finds_no_schema = true;
        self
    }

    /// The same error, about input that had to be a schema.
    pub fn finding_fault(mut self) -> Self {
        self.details.finds_no_schema = false;
        self
    }

    /// Whether the input is something other than a schema, which a folder may well hold.
    pub fn finds_no_schema(&self) -> bool {
        self.details.finds_no_schema
    }

    /// Fails with all the errors at once, if there are any. The first speaks for them.
    pub fn all(errors: impl IntoIterator<Item = Self>) -> Result<()> {
        let mut errors = errors.into_iter().flat_map(Self::into_each);
        let Some(mut first) = errors.next() else { return Ok(()) };
        first.details.others = errors.collect();
        Err(first)
    }

    /// Both values, or else the errors of both.
    pub fn both<A, B>(first: Result<A>, second: Result<B>) -> Result<(A, B)> {
        Self::all([first.as_ref().err(), second.as_ref().err()].into_iter().flatten().cloned())?;
        Ok((first?, second?))
    }

    /// The same error, as one of another kind.
    pub fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.details.kind = kind;
        self
    }

    /// Adds a last line, about the run that these errors end.
    pub fn with_summary(mut self, summary: String) -> Self {
        self.details.summary = Some(summary);
        self
    }

    /// The last line, if there is one.
    pub fn summary(&self) -> Option<&str> {
        self.details.summary.as_deref()
    }

    /// This error by itself, then each that came with it.
    pub fn into_each(mut self) -> Vec<Self> {
        let mut each = std::mem::take(&mut self.details.others);
        self.details.summary = None;
        each.insert(0, self);
        each
    }

    /// An error for what the target cannot express.
    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    /// An error for a file that needs a Cargo feature.
    pub fn feature_is_off(feature: &str) -> Self {
        Self::new(
            ErrorKind::Usage,
            format!("reading this file needs schemagen's `{feature}` feature"),
        )
    }

    /// Names the file, unless one is named already. A text has the empty name.
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        if self.details.file.is_none() {
            self.details.file = Some(file.to_string()).filter(|name| !name.is_empty());
        }
        for other in &mut self.details.others {
            other.details.file = other.details.file.take().or_else(|| self.details.file.clone());
        }
        self
    }

    /// Names the line and the column, both from 1.
    pub fn on_line(mut self, line: u64, column: Option<u64>) -> Self {
        (self.details.line, self.details.column) = (Some(line), column);
        self
    }

    /// Names the field, unless one is named already.
    pub fn at(mut self, path: impl Into<Path>) -> Self {
        let path = path.into();
        if self.details.path.is_none() && !path.is_root() {
            self.details.path = Some(path);
        }
        self
    }

    /// Puts the way to a type before a path that starts at that type.
    pub fn below(mut self, parent: &Path) -> Self {
        let own = self.details.path.take().unwrap_or_default();
        self.at(Path([parent.0.clone(), own.0].concat()))
    }

    /// Keeps the error that this one reports, for [`source`](std::error::Error::source).
    pub fn caused_by(mut self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.source = Some(Arc::new(source));
        self
    }

    /// Names the table, unless one is named already.
    pub fn in_table(mut self, table: impl fmt::Display) -> Self {
        self.details.table.get_or_insert_with(|| table.to_string());
        self
    }

    /// Adds advice to the end of the message.
    pub fn with_hint(mut self, hint: &str) -> Self {
        self.details.message = format!("{}; {hint}", self.details.message);
        self
    }

    /// Adds a way out, which also ends the message.
    pub fn with_remedy(mut self, remedy: Remedy) -> Self {
        self = self.with_hint(&remedy.to_string());
        self.details.remedy = Some(remedy);
        self
    }

    /// Whether it stands later in the text. Of two readers that fail, the one that got further
    /// knows better why.
    pub fn is_further_than(&self, other: &Self) -> bool {
        match (self.line().zip(other.line()), self.column().zip(other.column())) {
            (Some((line, other_line)), _) if line != other_line => line > other_line,
            (Some(_), Some((column, other_column))) => column > other_column,
            _ => false,
        }
    }

    /// The way out, if one is known.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.details.remedy.as_ref()
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.details.kind
    }

    /// The sentence, without the place.
    pub fn message(&self) -> &str {
        &self.details.message
    }

    /// The file it happened in.
    pub fn file(&self) -> Option<&str> {
        self.details.file.as_deref()
    }

    /// The line, from 1.
    pub fn line(&self) -> Option<u64> {
        self.details.line
    }

    /// The column, from 1.
    pub fn column(&self) -> Option<u64> {
        self.details.column
    }

    /// The table it is about, in a source that names its tables.
    pub fn table(&self) -> Option<&str> {
        self.details.table.as_deref()
    }

    /// The field it is about.
    pub fn path(&self) -> Option<&Path> {
        self.details.path.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.file(), self.line()) {
            (Some(file), Some(line)) => write!(f, "{}:{line}", printable(file))?,
            (Some(file), None) => write!(f, "{}: ", printable(file))?,
            (None, Some(line)) => write!(f, "line {line}")?,
            (None, None) => {}
        }
        match (self.line(), self.column()) {
            (Some(_), Some(column)) => write!(f, ":{column}: ")?,
            (Some(_), None) => f.write_str(": ")?,
            (None, _) => {}
        }
        if let Some(table) = self.table() {
            write!(f, "table {}: ", printable(&shortened(table, 200)))?;
        }
        if let Some(path) = self.path() {
            write!(f, "field {}: ", printable(&shortened(&path.to_string(), 400)))?;
        }
        f.write_str(&printable(self.message()))?;
        self.details.others.iter().try_for_each(|other| write!(f, "\n{other}"))?;
        self.summary().map_or(Ok(()), |summary| write!(f, "\n{summary}"))
    }
}

/// The same as `Display`, since this is what `main` and `build.rs` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

/// Errors are equal if they say the same. Their sources cannot be compared.
impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.details == other.details
    }
}

impl Eq for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        // A reader may have wrapped one of ours.
        error
            .downcast()
            .unwrap_or_else(|error| Self::new(ErrorKind::Io, error.to_string()).caused_by(error))
    }
}
