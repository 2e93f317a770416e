//! The visitor that holds each value against its column.

use schemagen_core::text::fold_case;
use schemagen_core::{Engine, Step};

use super::columns::{Columns, Holds};
use super::evidence::{Evidence, Sighting};
use super::{Effect, Problem, bigquery, spark};
use crate::pool::{Job, Place};
use crate::scanner::{Key, KeyIndex, NodeId, Object, Scalar, Span, Visitor};

pub(super) struct Checker<'a> {
    columns: &'a Columns,
    keys: KeyIndex,
    /// For each node, the serial of the last object that had its key.
    last_object: Vec<u64>,
    serial: u64,
    /// What the current record has shown. It counts only if the record proves well formed.
    pending: Vec<Sighting>,
    /// The names of its unknown keys.
    pending_names: Vec<u8>,
    piece: Place,
    evidence: Evidence,
}

impl<'a> Checker<'a> {
    pub fn new(columns: &'a Columns) -> Self {
        let mut keys = KeyIndex::default();
        for (node, column) in (0..).map(NodeId).zip(&columns.all) {
            keys.reset(node);
            if let Step::Field(name) = &column.step {
                let name = if columns.engine == Engine::BigQuery { &fold_case(name) } else { name };
                keys.insert(column.parent, Key::new(name.as_bytes()), node);
            }
        }
        let last_object = vec![0; columns.all.len()];
        Self {
            columns,
            keys,
            last_object,
            serial: 0,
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
    fn note(&mut self, node: NodeId, problem: Problem, in_spark: Effect, span: Span) {
        let effect =
            if self.columns.engine == Engine::Spark { in_spark } else { Effect::FailsLoad };
        self.pending.push(Sighting {
            node,
            problem,
            effect,
            token: span.start..span.end,
            name: 0..0,
        });
    }

    #[inline(never)]
    fn judge(&mut self, node: NodeId, scalar: Scalar, span: Span) {
        let column = self.columns.get(node);
        let verdict = match (scalar, column.holds, self.columns.engine) {
            (Scalar::Null, ..) => return self.note(node, Problem::Null, Effect::KeepsNull, span),
            (_, Holds::Anything, _) => None,
            (_, Holds::Scalar, Engine::Spark) => {
                spark::judge(&column.data_type, scalar, span.text())
            }
            (_, Holds::Scalar, Engine::BigQuery) => {
                bigquery::judge(&column.data_type, scalar, span.text())
            }
            _ => return self.note(node, Problem::WrongType, Effect::Nulls, span),
        };
        self.pending.extend(verdict.map(|(problem, effect)| Sighting {
            node,
            problem,
            effect,
            token: span.start..span.end,
            name: 0..0,
        }));
    }

    #[inline(never)]
    fn unknown_member(&mut self, parent: NodeId, key: Key, at: usize) -> NodeId {
        let from = self.pending_names.len();
        self.pending_names.extend_from_slice(key.bytes);
        if self.columns.engine == Engine::BigQuery {
            let folded = &mut self.pending_names[from..];
            folded.make_ascii_lowercase();
            let found = self.keys.find(parent, Key::new(folded));
            let found = found.or_else(|| {
                self.keys.find(
                    parent,
                    Key::new(
                        (!key.bytes.is_ascii()).then(|| fold_case(&key.to_name()))?.as_bytes(),
                    ),
                )
            });
            folded.copy_from_slice(key.bytes);
            if let Some(member) = found {
                self.pending_names.truncate(from);
                return member;
            }
        }
        let effect =
            if self.columns.engine == Engine::Spark { Effect::DropsKey } else { Effect::FailsLoad };
        self.pending.push(Sighting {
            node: parent,
            problem: Problem::UnknownKey,
            effect,
            token: at..at,
            name: from..self.pending_names.len(),
        });
        NodeId::UNTRACKED
    }
}

impl Visitor for Checker<'_> {
    const CAN_UNDO: bool = true;

    #[inline(always)]
    fn keys(&mut self) -> Option<&mut KeyIndex> {
        Some(&mut self.keys)
    }

    #[inline(always)]
    fn scalar(&mut self, node: NodeId, scalar: Scalar, span: Span) {
        let quick = &self.columns.get(node).quick;
        let is_fine = match scalar {
            Scalar::Null => quick.null,
            Scalar::Boolean => quick.boolean,
            Scalar::String => quick.string,
            Scalar::PlainNumber { whole, scale } => {
                (whole < quick.whole) & (scale < quick.scale) & (whole + scale < quick.total)
            }
            Scalar::OtherNumber => false,
        };
        if !is_fine {
            self.judge(node, scalar, span);
        }
    }

    #[inline(always)]
    fn begin_array(&mut self, node: NodeId, span: Span) -> NodeId {
        let column = self.columns.get(node);
        match column.holds {
            Holds::List => return column.inner,
            Holds::Anything => {}
            _ => self.note(node, Problem::WrongType, Effect::Nulls, span),
        }
        NodeId::UNTRACKED
    }

    #[inline(always)]
    fn begin_object(&mut self, node: NodeId, span: Span) -> Object {
        let column = self.columns.get(node);
        self.serial += 1;
        match column.holds {
            Holds::Struct => {
                return Object {
                    node,
                    opening: column.inner,
                    serial: self.serial,
                    required_seen: 0,
                };
            }
            Holds::Map => return Object { node, ..Object::default() },
            Holds::Anything => {}
            _ => self.note(node, Problem::WrongType, Effect::Nulls, span),
        }
        Object::default()
    }

    #[inline(always)]
    fn member(&mut self, object: &Object, key: Key, at: usize) -> NodeId {
        if object.opening == NodeId::UNTRACKED {
            return self.columns.get(object.node).inner;
        }
        self.keys
            .find(object.node, key)
            .unwrap_or_else(|| self.unknown_member(object.node, key, at))
    }

    #[inline(always)]
    fn enter(&mut self, object: &mut Object, member: NodeId, span: Span) {
        if std::mem::replace(&mut self.last_object[member.index()], object.serial) != object.serial
        {
            object.required_seen += u32::from(self.columns.get(member).is_required);
        } else if matches!(self.columns.get(member).step, Step::Field(_)) {
            self.note(member, Problem::RepeatedKey, Effect::DropsKey, span);
        }
    }

    #[inline(always)]
    fn end_object(&mut self, object: &Object, span: Span) {
        let column = self.columns.get(object.node);
        if object.required_seen < column.required_members {
            for &member in &column.members {
                if self.columns.get(member).is_required
                    && self.last_object[member.index()] != object.serial
                {
                    self.note(member, Problem::Missing, Effect::KeepsNull, span);
                }
            }
        }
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
