//! What can be wrong with data, and what an engine does about it.

/// A value's problem, and its effect.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Misfit {
    /// What is wrong.
    pub problem: Problem,
    /// What the engine would do.
    pub effect: Effect,
}

impl Misfit {
    pub(super) const fn new(problem: Problem, effect: Effect) -> Self {
        Self { problem, effect }
    }

    /// This misfit, if the value has it.
    pub(super) fn when(self, applies: bool) -> Option<Self> {
        applies.then_some(self)
    }
}

/// What is wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Problem {
    /// The engine refuses the schema itself.
    Schema,
    /// The engine cannot read records laid out so, or files named so.
    Layout,
    /// A record is not valid JSON, or not an object.
    Malformed,
    /// A value is of another sort than its column.
    WrongType,
    /// A number is out of range, or a string too long.
    Overflow,
    /// A number or a time has more digits than its column keeps.
    LostDigits,
    /// A text is not a date or time that the engine reads.
    BadDate,
    /// A string has half of a surrogate pair.
    BadText,
    /// A null stands where none may.
    Null,
    /// A required key is not there.
    Missing,
    /// An object has a key twice.
    RepeatedKey,
    /// The schema has no such key.
    UnknownKey,
    /// The schema has the key, in other letter case.
    NearMiss,
}

impl Problem {
    /// Whether another type for the column would mend it.
    pub fn is_about_value(self) -> bool {
        matches!(self, Self::WrongType | Self::Overflow | Self::LostDigits | Self::BadDate)
    }

    /// The word for this problem in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Schema => "schema",
            Self::Layout => "layout",
            Self::Malformed => "malformed",
            Self::WrongType => "wrong-type",
            Self::Overflow => "overflow",
            Self::LostDigits => "lost-digits",
            Self::BadDate => "bad-date",
            Self::BadText => "bad-text",
            Self::Null => "null",
            Self::Missing => "missing",
            Self::RepeatedKey => "repeated-key",
            Self::UnknownKey => "unknown-key",
            Self::NearMiss => "near-miss",
        }
    }
}

/// What the engine would do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Effect {
    /// Read null, and say nothing.
    Nulls,
    /// Keep fewer digits.
    Rounds,
    /// Read another value.
    Changes,
    /// Leave the key out.
    DropsKey,
    /// Let a null into a field that is said to have none.
    KeepsNull,
    /// Read the record as nulls, or not at all.
    LosesRecords,
    /// Refuse the whole load.
    FailsLoad,
    /// Perhaps refuse it: what is known of the engine does not settle this.
    MayFail,
}

impl Effect {
    /// The word for this effect in reports for programs.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nulls => "null",
            Self::Rounds => "round",
            Self::Changes => "change",
            Self::DropsKey => "drop",
            Self::KeepsNull => "keep-null",
            Self::LosesRecords => "lose-record",
            Self::FailsLoad => "fail",
            Self::MayFail => "may-fail",
        }
    }

    /// What follows the engine's name in reports for people.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Nulls => "would read null",
            Self::Rounds => "would round it",
            Self::Changes => "would read another value",
            Self::DropsKey => "would drop it",
            Self::KeepsNull => "would let the null in",
            Self::LosesRecords => "would lose records",
            Self::FailsLoad => "would fail the load",
            Self::MayFail => "may fail the load",
        }
    }
}
