//! What the scanner tells of the text it walks.

use super::{NodeId, Paths};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Null,
    Boolean,
    Integer,
    Float,
    String,
    Array,
    Object,
}

impl Kind {
    pub const ALL: [Self; 7] = [
        Self::Null,
        Self::Boolean,
        Self::Integer,
        Self::Float,
        Self::String,
        Self::Array,
        Self::Object,
    ];

    /// The kind of a boolean, a number or a string.
    pub fn of_token(token: &[u8]) -> Self {
        match token {
            [b'"' | b'\'', ..] => Self::String,
            [b't' | b'f', ..] => Self::Boolean,
            _ if token.iter().all(|byte| byte.is_ascii_digit() || *byte == b'-') => Self::Integer,
            _ => Self::Float,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Boolean => "boolean",
            Self::Integer => "integer",
            Self::Float => "float",
            Self::String => "string",
            Self::Array => "array",
            Self::Object => "object",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scalar {
    Null,
    Boolean,
    String,
    /// A string that not every reader takes.
    OddString,
    /// A short integer other than `-0`. `0` has no digits. Past 15 digits, the first is not a 9: so
    /// one of 16 fits a double, and one of 19 a long.
    Integer {
        digits: u8,
    },
    /// Another short number. It has at most so many digits before the point, after it, and that count.
    /// If those are 17 or fewer, a double holds it; if not, it has no exponent.
    Fraction {
        whole: u8,
        scale: u8,
        digits: u8,
    },
    /// Any other number, `NaN` and the infinities included.
    OtherNumber,
}

/// A token and its place.
#[derive(Clone, Copy)]
pub(crate) struct Span<'a> {
    pub text: &'a [u8],
    pub start: usize,
    /// The arrays and objects that are open around it.
    pub depth: usize,
}

/// Hears of what its [`Paths`] do not find familiar, and may teach them.
pub(crate) trait Visitor {
    /// Whether `end_record` can take back what a malformed record did. If not, a record that may
    /// be skipped is read twice.
    const CAN_UNDO: bool = false;

    fn paths(&mut self) -> &mut Paths;

    fn scalar(&mut self, _node: NodeId, _scalar: Scalar, _span: Span) {}

    /// Returns the node of the elements.
    fn array(&mut self, node: NodeId, span: Span) -> NodeId;

    /// Returns the node whose members the keys name.
    fn object(&mut self, node: NodeId, span: Span) -> NodeId;

    /// Returns the node for a key that the paths lack.
    fn member(&mut self, _parent: NodeId, _name: &[u8], _span: Span) -> NodeId {
        NodeId::UNTRACKED
    }

    /// `span` is the object, up to the key that it has already.
    fn repeated(&mut self, _member: NodeId, _span: Span) {}

    /// `span` is the object that lacks a required member.
    fn missing(&mut self, _member: NodeId, _span: Span) {}

    fn end_record(&mut self, _is_well_formed: bool, _bytes: &[u8]) {}
}
