//! The visitor that holds each value against its column.

use schemagen_core::text::fold_case;
use schemagen_core::{Engine, Step};

use super::columns::{Columns, Holds};
use super::evidence::{Evidence, Sighting};
use super::{Effect, Problem, bigquery, spark};
use crate::pool::{Job, Place};
use crate::scanner::{Key, NodeId, Paths, Scalar, Span, Visitor};

pub(super) struct Checker<'a> {
    columns: &'a Columns,
    /// A node for each column, in the same order.
    paths: Paths,
    /// How many keys in other letter case have been added to the paths.
    spellings: usize,
    /// What the current record has shown. It counts only if the record proves well formed.
    pending: Vec<Sighting>,
    /// The names of its unknown keys.
    pending_names: Vec<u8>,
    piece: Place,
    evidence: Evidence,
}

impl<'a> Checker<'a> {
    pub fn new(columns: &'a Columns) -> Self {
        let mut paths = Paths::default();
        paths.nodes.resize_with(columns.all.len(), Default::default);
        for (id, column) in (0..).map(NodeId).zip(&columns.all).skip(1) {
            let node = &mut paths[id];
            node.familiar = column.familiar;
            node.required =
                column.members.iter().copied().filter(|id| columns.get(*id).is_required).collect();
            match column.holds {
                Holds::List => node.elements = column.inner,
                Holds::Struct => node.opening = column.inner,
                _ => node.map_values = Some(column.inner),
            }
            if let Step::Field(name) = &column.step {
                let name = if columns.engine == Engine::BigQuery { &fold_case(name) } else { name };
                paths.keys.insert(column.parent, Key::new(name.as_bytes()), id);
            }
        }
        Self {
            columns,
            paths,
            spellings: 0,
            pending: Vec::new(),
            pending_names: Vec::new(),
            piece: Place::default(),
            evidence: Evidence::default(),
        }
    }

    pub fn finish(self) -> Evidence {
        self.evidence
    }

    /// BigQuery refuses what Spark deals with quietly.
    fn effect(&self, in_spark: Effect) -> Effect {
        if self.columns.engine == Engine::Spark { in_spark } else { Effect::FailsLoad }
    }

    fn note(
        &mut self,
        node: NodeId,
        problem: Problem,
        effect: Effect,
        span: Span,
    ) -> &mut Sighting {
        let token = span.start..span.start + span.text.len();
        self.pending.push_mut(Sighting { node, problem, effect, token, name: 0..0 })
    }

    /// A column finds an array or an object unfamiliar only if it holds none.
    fn refuse(&mut self, node: NodeId, span: Span) -> NodeId {
        self.note(node, Problem::WrongType, self.effect(Effect::Nulls), span);
        NodeId::UNTRACKED
    }

    /// BigQuery's names ignore case.
    fn find_folded(&mut self, parent: NodeId, name: &[u8]) -> Option<NodeId> {
        let from = self.pending_names.len();
        if name.is_ascii() {
            self.pending_names.extend(name.iter().map(u8::to_ascii_lowercase));
        } else {
            self.pending_names.extend(fold_case(&String::from_utf8_lossy(name)).bytes());
        }
        let found = self.paths.keys.find(parent, Key::new(&self.pending_names[from..]));
        self.pending_names.truncate(from);
        found
    }
}

impl Visitor for Checker<'_> {
    const CAN_UNDO: bool = true;

    #[inline(always)]
    fn paths(&mut self) -> &mut Paths {
        &mut self.paths
    }

    fn scalar(&mut self, node: NodeId, scalar: Scalar, span: Span) {
        let column = self.columns.get(node);
        let verdict = match (scalar, column.holds, self.columns.engine) {
            (Scalar::Null, ..) => Some((Problem::Null, self.effect(Effect::KeepsNull))),
            (_, Holds::Anything, _) => None,
            (_, Holds::Scalar, Engine::Spark) => spark::judge(&column.data_type, scalar, span.text),
            (_, Holds::Scalar, Engine::BigQuery) => {
                bigquery::judge(&column.data_type, scalar, span.text)
            }
            _ => Some((Problem::WrongType, self.effect(Effect::Nulls))),
        };
        if let Some((problem, effect)) = verdict {
            self.note(node, problem, effect, span);
        }
    }

    fn array(&mut self, node: NodeId, span: Span) -> NodeId {
        if self.paths[node].familiar.array {
            self.paths[node].elements
        } else {
            self.refuse(node, span)
        }
    }

    fn object(&mut self, node: NodeId, span: Span) -> NodeId {
        if self.paths[node].familiar.object { node } else { self.refuse(node, span) }
    }

    fn member(&mut self, parent: NodeId, name: &[u8], span: Span) -> NodeId {
        if self.columns.engine == Engine::BigQuery
            && let Some(member) = self.find_folded(parent, name)
        {
            // So that this spelling is found at once from now on.
            if self.spellings < self.columns.all.len() {
                self.spellings += 1;
                self.paths.keys.insert(parent, Key::new(name), member);
            }
            return member;
        }
        let from = self.pending_names.len();
        self.pending_names.extend_from_slice(name);
        self.note(parent, Problem::UnknownKey, self.effect(Effect::DropsKey), span).name =
            from..from + name.len();
        NodeId::UNTRACKED
    }

    fn repeated(&mut self, member: NodeId, span: Span) {
        self.note(member, Problem::RepeatedKey, self.effect(Effect::DropsKey), span);
    }

    fn missing(&mut self, member: NodeId, span: Span) {
        self.note(member, Problem::Missing, self.effect(Effect::KeepsNull), span);
    }

    #[inline(always)]
    fn end_record(&mut self, is_well_formed: bool, bytes: &[u8]) {
        if !self.pending.is_empty() {
            for sighting in self.pending.drain(..).filter(|_| is_well_formed) {
                self.evidence.add(&sighting, bytes, &self.pending_names, self.piece);
            }
            self.pending_names.clear();
        }
    }
}

impl Job for Checker<'_> {
    fn begin_piece(&mut self, start: Place) {
        self.piece = start;
    }

    fn take_marks(&mut self) -> Vec<usize> {
        std::mem::take(&mut self.evidence.marks)
    }
}
