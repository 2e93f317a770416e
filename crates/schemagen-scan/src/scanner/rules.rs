//! What counts as a record.

/// What is allowed beyond strict JSON.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Leniency {
    pub comments: bool,
    pub bare_keys: bool,
    pub single_quotes: bool,
    pub leading_zeros: bool,
    pub non_finite: bool,
    pub any_escape: bool,
    pub control_characters: bool,
}

impl Leniency {
    pub const STRICT: Self = Self {
        comments: false,
        bare_keys: false,
        single_quotes: false,
        leading_zeros: false,
        non_finite: false,
        any_escape: false,
        control_characters: false,
    };
}

impl Default for Leniency {
    /// Spark's.
    fn default() -> Self {
        Self { single_quotes: true, non_finite: true, ..Self::STRICT }
    }
}

/// What bounds a record, besides its own brackets.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Framing {
    /// Nothing: values follow each other, in any layout.
    Free,
    /// LF, CRLF or CR.
    Lines,
    Separator(Vec<u8>),
    WholeFile,
}

#[derive(Debug, Clone)]
pub(crate) struct Rules {
    pub leniency: Leniency,
    pub framing: Framing,
    /// Whether to go on after a malformed record.
    pub is_tolerant: bool,
    /// Read only the first value of each frame, and an array as one record.
    pub like_spark: bool,
    pub refuses_non_finite: bool,
}
