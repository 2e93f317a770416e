//! What the scanner tells of the text it walks.

use schemagen_core::{Path, Step};

use super::{Key, KeyIndex, NodeId};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scalar {
    Null,
    Boolean,
    String,
    /// A short number with no exponent: its digits before the point (none for `0`) and after.
    PlainNumber {
        whole: u16,
        scale: u16,
    },
    /// Any other number, `NaN` and the infinities included.
    OtherNumber,
}

/// A token's place in the text.
#[derive(Clone, Copy)]
pub(crate) struct Span<'a> {
    pub bytes: &'a [u8],
    pub start: usize,
    pub end: usize,
}

impl<'a> Span<'a> {
    pub fn text(self) -> &'a [u8] {
        &self.bytes[self.start..self.end]
    }
}

/// A visitor's notes on an object that is being read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Object {
    pub node: NodeId,
    /// Stands for the opening brace when the first key is predicted.
    pub opening: NodeId,
    /// Tells this object from all others at the same node.
    pub serial: u64,
    pub required_seen: u32,
}

/// Each value is told with the node that the visitor gave for its place.
pub(crate) trait Visitor {
    /// Whether `end_record` can take back what a malformed record did. If not, a record that may
    /// be skipped is read twice.
    const CAN_UNDO: bool = false;

    /// Where to keep predictions. A predicted key skips `member`.
    #[inline(always)]
    fn keys(&mut self) -> Option<&mut KeyIndex> {
        None
    }

    fn scalar(&mut self, _node: NodeId, _scalar: Scalar, _span: Span) {}

    /// Returns the node of the elements.
    fn begin_array(&mut self, node: NodeId, span: Span) -> NodeId;

    fn begin_object(&mut self, node: NodeId, _span: Span) -> Object {
        Object { node, ..Object::default() }
    }

    /// Returns the node of the key's value.
    fn member(&mut self, object: &Object, key: Key, at: usize) -> NodeId;

    fn enter(&mut self, _object: &mut Object, _member: NodeId, _span: Span) {}

    fn end_object(&mut self, _object: &Object, _span: Span) {}

    fn end_record(&mut self, _is_well_formed: bool, _bytes: &[u8]) {}
}

/// Sees whether a record is one that Spark takes: objects, perhaps in arrays of even depth.
/// Its node is `ROOT` plus the number of arrays that are open around the objects.
#[derive(Default)]
pub(super) struct Validator {
    /// Spark fails on a `NaN` that it is to read as a decimal.
    pub refuses_non_finite: bool,
    object_level: Option<NodeId>,
    deepest_array: Option<NodeId>,
    is_refused: bool,
}

impl Validator {
    pub fn new(refuses_non_finite: bool) -> Self {
        Self { refuses_non_finite, ..Self::default() }
    }

    pub fn accepts(&self) -> bool {
        !self.is_refused && (self.object_level.is_none() || self.deepest_array < self.object_level)
    }
}

impl Visitor for Validator {
    #[inline(always)]
    fn scalar(&mut self, node: NodeId, scalar: Scalar, span: Span) {
        if node != NodeId::UNTRACKED {
            self.is_refused |=
                !(scalar == Scalar::Null || scalar == Scalar::String && span.text().len() == 2);
        } else if scalar == Scalar::OtherNumber && self.refuses_non_finite {
            self.is_refused |= span.text().last().is_some_and(|last| !last.is_ascii_digit());
        }
    }

    fn begin_array(&mut self, node: NodeId, _: Span) -> NodeId {
        if node == NodeId::UNTRACKED {
            return node;
        }
        self.deepest_array = self.deepest_array.max(Some(node));
        NodeId(node.0 + 1)
    }

    fn begin_object(&mut self, node: NodeId, _: Span) -> Object {
        if node != NodeId::UNTRACKED {
            self.is_refused |= *self.object_level.get_or_insert(node) != node;
        }
        Object::default()
    }

    #[inline(always)]
    fn member(&mut self, _: &Object, _: Key, _: usize) -> NodeId {
        NodeId::UNTRACKED
    }
}

/// Follows a malformed record, to name the field where it goes wrong. Its node is the depth.
#[derive(Default)]
pub(super) struct PathTracker(pub Path);

impl PathTracker {
    fn step(&mut self, from: NodeId, step: Step) -> NodeId {
        self.0.0.truncate(from.index());
        self.0.0.push(step);
        NodeId(from.0 + 1)
    }
}

impl Visitor for PathTracker {
    fn begin_array(&mut self, node: NodeId, _: Span) -> NodeId {
        self.step(node, Step::Element)
    }

    fn member(&mut self, object: &Object, key: Key, _: usize) -> NodeId {
        self.step(object.node, Step::Field(key.to_name()))
    }

    fn end_object(&mut self, object: &Object, _: Span) {
        self.0.0.truncate(object.node.index());
    }
}
