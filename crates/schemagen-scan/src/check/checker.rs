//! The visitor that checks that each value's column can hold it.

use schemagen_core::engines::{EngineRules, Misfit, Problem};
use schemagen_core::text::fold_case;
use schemagen_core::{Oddity, Step};

use super::evidence::{Evidence, Occurrence};
use crate::columns::{Column, Columns, Holds, with_literal};
use crate::pool::{PieceVisitor, Place};
use crate::scanner::{Key, Kind, NodeId, Paths, Scalar, Span, Visitor, string_oddity};

pub(super) struct Checker<'a> {
    columns: &'a Columns,
    rules: &'static dyn EngineRules,
    /// A node for each column, in the same order.
    paths: Paths,
    /// How many keys in other letter case have been added to the paths.
    spellings: usize,
    /// What the current record has shown. It counts only if the record proves well formed.
    pending: Vec<Occurrence>,
    /// The names of its unknown keys.
    pending_names: Vec<u8>,
    piece: Place,
    evidence: Evidence,
}

impl<'a> Checker<'a> {
    pub fn new(columns: &'a Columns) -> Self {
        let (rules, mut paths) = (columns.engine.rules(), Paths::default());
        paths.nodes.resize_with(columns.all.len(), Default::default);
        for (id, column) in (0..).map(NodeId).zip(&columns.all).skip(1) {
            let node = &mut paths[id];
            node.familiar = column.familiar;
            node.required =
                column.members.iter().copied().filter(|id| columns.get(*id).is_required).collect();
            match column.holds {
                Holds::List => node.elements = column.inner,
                Holds::Struct => node.opening = column.inner,
                Holds::Anything => {
                    (node.elements, node.map_values) = (column.inner, Some(column.inner))
                }
                _ => node.map_values = Some(column.inner),
            }
            if let Step::Field(name) = &column.step {
                let name = if rules.ignores_case() { &fold_case(name) } else { name };
                let key = Key::new(name.as_bytes());
                // Of two fields with one name, the first gets the values.
                if paths.keys.find(column.parent, key).is_none() {
                    paths.keys.insert(column.parent, key, id);
                }
            }
        }
        Self {
            columns,
            rules,
            paths,
            spellings: 0,
            pending: Vec::new(),
            pending_names: Vec::new(),
            piece: Place::default(),
            evidence: Evidence::default(),
        }
    }

    pub fn finish(mut self) -> Evidence {
        self.evidence.taken = self.paths.nodes.iter().map(|node| node.counts).collect();
        self.evidence
    }

    fn note_misfit(&mut self, node: NodeId, misfit: Misfit, span: Span) -> &mut Occurrence {
        let token = span.start..span.start + span.text.len();
        self.pending.push_mut(Occurrence { node, misfit, token, name: 0..0 })
    }

    fn note(&mut self, node: NodeId, problem: Problem, span: Span) -> &mut Occurrence {
        self.note_misfit(node, self.misfit(problem), span)
    }

    fn misfit(&self, problem: Problem) -> Misfit {
        Misfit { problem, effect: self.rules.effect_of(problem) }
    }

    fn judge(&self, column: &Column, span: Span) -> Option<Misfit> {
        with_literal(span.text, |value| self.columns.judge(&column.data_type, value))
    }

    /// A column finds an array or an object unfamiliar only if it holds none.
    fn refuse(&mut self, node: NodeId, span: Span) -> NodeId {
        self.note(node, Problem::WrongType, span);
        NodeId::UNTRACKED
    }

    /// Looks a key up in small letters.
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
        let misfit = match (scalar, column.holds) {
            _ if node == NodeId::UNTRACKED => return,
            (Scalar::Null, _) => Some(self.misfit(Problem::Null)),
            (Scalar::OddString, Holds::Anything | Holds::Scalar) => self
                .judge(column, span)
                .or_else(|| self.columns.judge_oddity(column, string_oddity(span.text)?)),
            (_, Holds::Anything) if column.inner == NodeId::UNTRACKED => return,
            (_, Holds::Anything | Holds::Scalar) => self.judge(column, span),
            _ => Some(self.misfit(Problem::WrongType)),
        };
        match misfit {
            Some(misfit) => {
                self.note_misfit(node, misfit, span);
            }
            None => self.paths[node].counts[Kind::of_token(span.text) as usize] += 1,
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
        if self.rules.ignores_case()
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
        self.note(parent, Problem::UnknownKey, span).name = from..from + name.len();
        NodeId::UNTRACKED
    }

    fn repeated(&mut self, member: NodeId, span: Span) {
        let column = self.columns.get(member);
        let misfit = match column.step {
            Step::Field(_) => Some(self.misfit(Problem::RepeatedKey)),
            _ if column.is_inside => self.columns.judge_oddity(column, Oddity::RepeatedKey),
            _ => self.columns.judge_oddity(self.columns.get(column.parent), Oddity::RepeatedKey),
        };
        if let Some(misfit) = misfit {
            self.note_misfit(member, misfit, span);
        }
    }

    fn missing(&mut self, member: NodeId, span: Span) {
        self.note(member, Problem::Missing, span);
    }

    #[inline(always)]
    fn end_record(&mut self, is_well_formed: bool, bytes: &[u8]) {
        if !self.pending.is_empty() {
            for occurrence in self.pending.drain(..).filter(|_| is_well_formed) {
                self.evidence.add(
                    &occurrence,
                    bytes,
                    &self.pending_names,
                    self.piece,
                    self.columns,
                );
            }
            self.pending_names.clear();
        }
    }
}

impl PieceVisitor for Checker<'_> {
    fn begin_piece(&mut self, start: Place) {
        self.piece = start;
    }

    fn take_marks(&mut self) -> Vec<usize> {
        std::mem::take(&mut self.evidence.marks)
    }
}
