//! What a writer must know of the rows that a schema is for.

use crate::{Field, Oddity, Path};

/// Whether the rows exist already.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rows {
    /// They will be made to fit, so a writer may arrange the values in another way.
    #[default]
    Planned,
    /// They are JSON that exists, or that a program writes, so no writer may reshape them.
    Existing,
    /// They exist, and the schema is a guess from them. As in Spark's own inference, a list in
    /// which no null was seen may yet hold one, and JSON means only that types conflicted.
    Inferred,
    /// They come from a table through a connector, so no file reader has to take them.
    Connected,
    /// They are in Avro's encoding, from which Spark reads some types only as they are stored.
    Encoded,
}

impl Rows {
    /// Whether no writer may reshape them.
    pub fn exist(self) -> bool {
        matches!(self, Self::Existing | Self::Inferred)
    }
}

/// What a scan of the rows saw that their types do not say.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Observations {
    /// The columns of `key=value` folders, which are not in the rows.
    pub partitions: Vec<Field>,
    /// The fields with a number that serde_json alone would misread: JSON with more digits than
    /// 64 bits keep, and integers with a `-0`.
    pub odd_numbers: Vec<Path>,
    /// The structs of which one object had two keys that differ only by case.
    pub twins_together: Vec<Path>,
    /// What not every reader takes, and where. The path may lead into a JSON field.
    pub oddities: Vec<(Path, Oddity)>,
}
