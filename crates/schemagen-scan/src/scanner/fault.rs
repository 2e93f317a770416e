//! Why a record is malformed. A fault is cheap; words and lines are worked out only to report it.

/// What is wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flaw {
    CutOff,
    Value,
    Key,
    Colon,
    ObjectGoesOn,
    ArrayGoesOn,
    TrailingComma,
    Comment,
    Number,
    Escape,
    HalfSurrogate,
    ControlCharacter,
    Utf8,
    NotAnObject,
    LongKey,
    LongNumber,
    TooDeepForSpark,
    TooDeep,
}

impl Flaw {
    pub fn message(self) -> &'static str {
        match self {
            Self::CutOff => "the record is cut off",
            Self::Value => "expected a JSON value",
            Self::Key => "expected a key in quotes",
            Self::Colon => "expected `:` after the key",
            Self::ObjectGoesOn => "expected `,` or `}`",
            Self::ArrayGoesOn => "expected `,` or `]`",
            Self::TrailingComma => "JSON allows no comma before a closing bracket",
            Self::Comment => "JSON has no comments; to pass them, add --option allowComments=true",
            Self::Number => "invalid number",
            Self::Escape => "invalid escape in a string",
            Self::HalfSurrogate => "a key holds half of a surrogate pair",
            Self::ControlCharacter => "a control character stands unescaped in a string",
            Self::Utf8 => "invalid UTF-8",
            Self::NotAnObject => "a record must be a JSON object",
            Self::LongKey => "a key is longer than the limit of 50,000 bytes",
            Self::LongNumber => "a number is longer than the limit of 1,000 digits",
            Self::TooDeep | Self::TooDeepForSpark => "nested too deeply",
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Fault {
    pub flaw: Flaw,
    pub at: usize,
}
