//! The clauses of a table. Each is displayed in Spark's words, where Spark has some.

use std::fmt::{self, Display, Formatter};

use super::TableName;
use crate::Path;
use crate::syntax::Dialect;
use crate::text::backticked;

/// A key, or another rule about the rows.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Constraint {
    /// What `CONSTRAINT` calls it.
    pub name: Option<String>,
    /// The columns that it is about, where that is known.
    pub columns: Vec<Path>,
    /// What it says of them.
    pub rule: Rule,
    /// Spark's words after a key, such as `RELY`.
    pub traits: Vec<String>,
}

/// What a [`Constraint`] says.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Rule {
    /// The columns identify a row.
    PrimaryKey,
    /// No two rows have the same values.
    Unique,
    /// The values are those of this table, in these columns or else in its primary key.
    ForeignKey(TableName, Vec<Path>),
    /// Each row passes this `CHECK (…)` or `EXPECT (…)`, in the table's dialect.
    Condition(String),
    /// This follows one column's type, as `GENERATED …` and `MASK …` do, in the table's dialect.
    OfColumn(String),
}

impl Constraint {
    /// A constraint with no name.
    pub fn new(columns: Vec<Path>, rule: Rule) -> Self {
        Self { name: None, columns, rule, traits: Vec::new() }
    }

    /// Where reports place it.
    pub(crate) fn path(&self) -> Path {
        match (&self.rule, self.columns.first()) {
            (Rule::OfColumn(_), Some(column)) => column.clone(),
            _ => Path::ROOT,
        }
    }
}

impl Display for Constraint {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if let Some(name) = &self.name {
            write!(f, "CONSTRAINT {} ", backticked(name))?;
        }
        let columns = listed(&self.columns);
        match &self.rule {
            Rule::PrimaryKey => write!(f, "PRIMARY KEY ({columns})")?,
            Rule::Unique => write!(f, "UNIQUE ({columns})")?,
            Rule::ForeignKey(table, theirs) => {
                let parts: Vec<_> = table.0.iter().map(|part| backticked(part)).collect();
                write!(f, "FOREIGN KEY ({columns}) REFERENCES {}", parts.join("."))?;
                if !theirs.is_empty() {
                    write!(f, " ({})", listed(theirs))?;
                }
            }
            Rule::Condition(text) | Rule::OfColumn(text) => f.write_str(text)?,
        }
        self.traits.iter().try_for_each(|word| write!(f, " {word}"))
    }
}

/// One level by which a table is partitioned.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Partitioning {
    /// By each value of a column.
    Column(Path),
    /// By the hour, day, month or year of a column, or of BigQuery's `_PARTITIONTIME`.
    Time(Path, TimeUnit),
    /// By ranges of an integer column: their start, their end and their width.
    Range(Path, [i64; 3]),
    /// By another expression, in the table's dialect.
    Other(String),
}

impl Partitioning {
    /// BigQuery's name for the time at which a row was loaded.
    pub const LOAD_TIME: &str = "_PARTITIONTIME";

    /// The column that it goes by, where that is known.
    pub fn column(&self) -> Option<&Path> {
        match self {
            Self::Column(column) | Self::Time(column, _) | Self::Range(column, _) => Some(column),
            Self::Other(_) => None,
        }
    }

    pub(super) fn column_mut(&mut self) -> Option<&mut Path> {
        match self {
            Self::Column(column) | Self::Time(column, _) | Self::Range(column, _) => Some(column),
            Self::Other(_) => None,
        }
    }
}

impl Display for Partitioning {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Column(column) => column.fmt(f),
            Self::Time(column, unit) => write!(f, "{}s({column})", unit.name().to_lowercase()),
            Self::Range(column, [start, end, width]) => {
                write!(f, "range({column}, {start}, {end}, {width})")
            }
            Self::Other(text) => f.write_str(text),
        }
    }
}

/// The span of time in one partition.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
#[allow(missing_docs, reason = "the units are their names")]
#[non_exhaustive]
pub enum TimeUnit {
    Hour,
    Day,
    Month,
    Year,
}

impl TimeUnit {
    /// The unit that a word names, in any letter case, as `DAY` and `days` do.
    pub fn named(word: &str) -> Option<Self> {
        let word = word.strip_suffix(['s', 'S']).unwrap_or(word);
        [Self::Hour, Self::Day, Self::Month, Self::Year]
            .into_iter()
            .find(|unit| unit.name().eq_ignore_ascii_case(word))
    }

    /// As BigQuery has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hour => "HOUR",
            Self::Day => "DAY",
            Self::Month => "MONTH",
            Self::Year => "YEAR",
        }
    }
}

/// A setting that only one dialect knows.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct TableOption {
    /// Whose it is.
    pub dialect: Dialect,
    /// How it is written.
    pub form: OptionForm,
    /// Its key, or the words that open its clause.
    pub name: String,
    /// A string's value, or else source text.
    pub value: String,
}

/// How a [`TableOption`] is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum OptionForm {
    /// In `OPTIONS (…)`. BigQuery's value is an expression, and Spark's a string.
    Option,
    /// In `TBLPROPERTIES (…)`. The value is a string.
    Property,
    /// A clause of its own, such as `USING delta`.
    Clause,
    /// A word before `TABLE`, such as `EXTERNAL`. It has no value.
    Kind,
}

impl Display for TableOption {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.form {
            OptionForm::Option | OptionForm::Property => {
                write!(f, "{} = {}", self.name, self.value)
            }
            OptionForm::Clause | OptionForm::Kind if self.value.is_empty() => self.name.fmt(f),
            OptionForm::Clause | OptionForm::Kind => write!(f, "{} {}", self.name, self.value),
        }
    }
}

/// The items, with commas between them.
pub(crate) fn listed<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl TableOption {
    /// Whether its value is SQL with the names of columns in it.
    pub(crate) fn names_columns(&self) -> bool {
        self.form == OptionForm::Clause
            && matches!(&*self.name, "CLUSTERED BY" | "SKEWED BY" | "WITH ROW FILTER")
    }
}
