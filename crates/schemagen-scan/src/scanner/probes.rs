//! The visitors that look at one record for the scanner's own ends.

use schemagen_core::{Path, Step};

use super::paths::Node;
use super::{NodeId, Paths, Scalar, Span, Visitor};

/// Sees whether a record is one that Spark takes: objects, perhaps in arrays of even depth.
/// All outside the objects is at `ROOT`.
#[derive(Default)]
pub(super) struct Validator {
    paths: Paths,
    /// Spark fails on a `NaN` that it is to read as a decimal.
    refuses_non_finite: bool,
    object_depth: Option<usize>,
    deepest_array: Option<usize>,
    is_refused: bool,
}

impl Validator {
    pub fn reset(&mut self, refuses_non_finite: bool) {
        (self.object_depth, self.deepest_array) = (None, None);
        (self.refuses_non_finite, self.is_refused) = (refuses_non_finite, false);
    }

    pub fn accepts(&self) -> bool {
        !self.is_refused && (self.object_depth.is_none() || self.deepest_array < self.object_depth)
    }
}

impl Visitor for Validator {
    fn paths(&mut self) -> &mut Paths {
        &mut self.paths
    }

    fn scalar(&mut self, node: NodeId, scalar: Scalar, span: Span) {
        self.is_refused |= if node == NodeId::ROOT {
            !(scalar == Scalar::Null || scalar == Scalar::String && span.text.len() == 2)
        } else {
            self.refuses_non_finite
                && scalar == Scalar::OtherNumber
                && span.text.last().is_some_and(|last| !last.is_ascii_digit())
        };
    }

    fn array(&mut self, node: NodeId, span: Span) -> NodeId {
        if node == NodeId::ROOT {
            self.deepest_array = self.deepest_array.max(Some(span.depth));
        }
        node
    }

    fn object(&mut self, node: NodeId, span: Span) -> NodeId {
        if node == NodeId::ROOT {
            self.is_refused |= *self.object_depth.get_or_insert(span.depth) != span.depth;
        }
        NodeId::UNTRACKED
    }
}

/// Follows a malformed record, to name the field where it goes wrong.
pub(super) struct PathTracker {
    paths: Paths,
    steps: Vec<Step>,
}

impl PathTracker {
    pub fn new() -> Self {
        let mut paths = Paths::default();
        // Nothing is familiar to it, and since nothing is tracked, nothing is learnt.
        paths[NodeId::UNTRACKED] = Node::default();
        Self { paths, steps: Vec::new() }
    }

    pub fn into_path(mut self, depth: usize) -> Path {
        self.steps.truncate(depth);
        Path(self.steps)
    }

    fn step(&mut self, depth: usize, step: Option<Step>) -> NodeId {
        self.steps.truncate(depth);
        self.steps.extend(step);
        NodeId::UNTRACKED
    }
}

impl Visitor for PathTracker {
    fn paths(&mut self) -> &mut Paths {
        &mut self.paths
    }

    fn array(&mut self, _: NodeId, span: Span) -> NodeId {
        self.step(span.depth, Some(Step::Element))
    }

    fn object(&mut self, _: NodeId, span: Span) -> NodeId {
        self.step(span.depth, None)
    }

    fn member(&mut self, _: NodeId, name: &[u8], span: Span) -> NodeId {
        self.step(span.depth - 1, Some(Step::Field(String::from_utf8_lossy(name).into())))
    }
}
