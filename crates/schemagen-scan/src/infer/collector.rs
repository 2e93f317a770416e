//! The visitor that tallies values, in an arena with a node for each path.

use schemagen_core::limits::{MAX_FIELDS, too_many_fields};
use schemagen_core::{DataType, Decimal, Error};

use super::Infer;
use super::shape::{MAX_KEYS, Node};
use super::tally::{Kind, Tally, Traits};
use crate::pool::{Job, Place};
use crate::scanner::{Key, KeyIndex, NodeId, Object, Scalar, Span, Visitor, unescape};
use crate::values::{DOUBLE_DIGITS, Moment, Numeral, SAFE_INTEGER_DIGITS};

/// More than the limit on fields, since a map's keys count here until it is known to be one.
const MAX_NODES: usize = 3 * MAX_FIELDS;

/// Links are `UNTRACKED` until they are needed.
#[derive(Default)]
#[repr(C, align(64))]
struct Slot {
    /// The serial of the last object that had this key.
    last_object: u64,
    elements: NodeId,
    opening: NodeId,
    tally: Tally,
    map_values: NodeId,
    members: Vec<NodeId>,
    /// For a map's values: what was seen under its keys before it became one.
    earlier: Option<Box<Node>>,
}

pub(super) struct Collector {
    slots: Vec<Slot>,
    free: Vec<NodeId>,
    keys: KeyIndex,
    piece: Place,
    marks: Option<Vec<usize>>,
    like_spark: bool,
    prefers_decimal: bool,
    finds_times: bool,
    reads_strings: bool,
    /// A number with more digits than this is looked at closely.
    plain_float_digits: u16,
}

impl Collector {
    pub fn new(infer: &Infer) -> Self {
        let options = &infer.scan.options;
        let finds_times = infer.dates || options.infer_timestamp;
        let prefers_decimal = infer.like_spark && options.prefers_decimal;
        let mut collector = Self {
            slots: Vec::new(),
            free: Vec::new(),
            keys: KeyIndex::default(),
            piece: Place::default(),
            marks: infer.stats.then(Vec::new),
            like_spark: infer.like_spark,
            prefers_decimal,
            finds_times,
            reads_strings: infer.like_spark || finds_times,
            plain_float_digits: if prefers_decimal { 0 } else { DOUBLE_DIGITS },
        };
        let _untracked_and_root = (collector.allocate(), collector.allocate());
        collector
    }

    pub fn finish(mut self) -> Node {
        self.extract(NodeId::ROOT)
    }

    #[cold]
    fn allocate(&mut self) -> NodeId {
        if self.is_full() {
            return NodeId::UNTRACKED;
        }
        let node = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            NodeId(self.slots.len() as u32 - 1)
        });
        self.keys.reset(node);
        node
    }

    fn is_full(&self) -> bool {
        self.slots.len() >= MAX_NODES
    }

    /// Takes a node and all under it out of the arena.
    fn extract(&mut self, id: NodeId) -> Node {
        let slot = std::mem::take(&mut self.slots[id.index()]);
        self.free.extend([id, slot.opening].into_iter().filter(|id| *id != NodeId::UNTRACKED));
        let mut linked =
            |link: NodeId| (link != NodeId::UNTRACKED).then(|| Box::new(self.extract(link)));
        let (elements, map_values) = (linked(slot.elements), linked(slot.map_values));
        let members = slot
            .members
            .into_iter()
            .map(|member| (self.keys.remove(id, member), self.extract(member)))
            .collect();
        let mut node = Node { tally: slot.tally, elements, members, map_values };
        slot.earlier.into_iter().for_each(|earlier| node.merge(*earlier, true));
        node
    }

    #[inline(always)]
    fn count(&mut self, node: NodeId, kind: Kind, span: Span) -> &mut Slot {
        let slot = &mut self.slots[node.index()];
        let count = &mut slot.tally.counts[kind as usize];
        *count += 1;
        if *count == 1 {
            note_first(
                &mut slot.tally.first[kind as usize],
                self.piece,
                span.start,
                &mut self.marks,
            );
        }
        slot
    }

    #[inline(never)]
    fn odd_number(&mut self, node: NodeId, span: Span) {
        let prefers_decimal = self.prefers_decimal;
        let numeral = Numeral::parse(span.text());
        let is_integer = numeral.is_some_and(|numeral| numeral.is_integer);
        let tally =
            &mut self.count(node, if is_integer { Kind::Integer } else { Kind::Float }, span).tally;
        let Some(numeral) = numeral else { return tally.traits.add(Traits::NON_FINITE) };
        tally.add_numeral(numeral);
        match numeral.as_written() {
            _ if is_integer || !prefers_decimal => {}
            (precision, scale @ 0..) if precision.max(scale) <= Decimal::SPARK_DIGITS.into() => {
                tally.spark_digits.add((precision - scale).max(0) as u16, scale as u16);
            }
            _ => tally.traits.add(Traits::SPARK_DOUBLE),
        }
    }

    #[inline(never)]
    fn classify_string(&mut self, node: NodeId, token: &[u8]) {
        let tally = &mut self.slots[node.index()].tally;
        let text = unescape(token);
        let found = if text.is_empty() {
            Traits::EMPTY_TEXT
        } else if let Some((whole, scale)) =
            self.prefers_decimal.then(|| spark_decimal(&text)).flatten()
        {
            tally.spark_digits.add(whole, scale);
            Traits::DECIMAL_TEXT
        } else {
            match self.finds_times.then(|| Moment::parse(&text)).flatten() {
                Some(moment) if self.like_spark && moment.is_spark_timestamp() => {
                    Traits::INSTANT_TEXT
                }
                moment => match moment.and_then(Moment::standard_type) {
                    Some(DataType::Date) => Traits::DATE_TEXT,
                    Some(DataType::Timestamp { zone: None, .. }) => Traits::LOCAL_TIME_TEXT,
                    Some(_) => Traits::INSTANT_TEXT,
                    None => Traits::PLAIN_TEXT,
                },
            }
        };
        tally.traits.add(found);
    }

    #[cold]
    fn add_member(&mut self, parent: NodeId, key: Key) -> NodeId {
        let member = self.allocate();
        if member == NodeId::UNTRACKED {
            return member;
        }
        let slot = &mut self.slots[parent.index()];
        if slot.members.len() < MAX_KEYS || parent == NodeId::ROOT || self.like_spark {
            slot.members.push(member);
            self.keys.insert(parent, key, member);
            return member;
        }
        slot.map_values = member;
        self.keys.reset(slot.opening);
        let mut earlier = Node::default();
        for old in std::mem::take(&mut slot.members) {
            self.keys.remove(parent, old);
            earlier.merge(self.extract(old), true);
        }
        self.slots[member.index()].earlier = Some(Box::new(earlier));
        member
    }
}

#[cold]
fn note_first(first: &mut Place, piece: Place, at: usize, marks: &mut Option<Vec<usize>>) {
    *first = piece.plus(at);
    marks.iter_mut().for_each(|marks| marks.push(at));
}

/// The digits of a string that Spark takes for a decimal, if it prefers those.
fn spark_decimal(text: &[u8]) -> Option<(u16, u16)> {
    let without_commas: Vec<u8> = text.iter().copied().filter(|byte| *byte != b',').collect();
    let (precision, scale) = Numeral::parse(&without_commas)?.as_written();
    (precision <= Decimal::SPARK_DIGITS.into() && (0..=precision).contains(&scale))
        .then(|| ((precision - scale) as u16, scale as u16))
}

impl Visitor for Collector {
    #[inline(always)]
    fn keys(&mut self) -> Option<&mut KeyIndex> {
        Some(&mut self.keys)
    }

    #[inline(always)]
    fn scalar(&mut self, node: NodeId, scalar: Scalar, span: Span) {
        match scalar {
            Scalar::Null => _ = self.count(node, Kind::Null, span),
            Scalar::Boolean => _ = self.count(node, Kind::Boolean, span),
            Scalar::String => {
                // Once a string is plain text, no later one can change its type.
                if !self.count(node, Kind::String, span).tally.traits.has(Traits::PLAIN_TEXT) {
                    if self.reads_strings {
                        self.classify_string(node, span.text());
                    } else {
                        self.slots[node.index()].tally.traits.add(Traits::PLAIN_TEXT);
                    }
                }
            }
            Scalar::PlainNumber { whole, scale: 0 } if whole <= SAFE_INTEGER_DIGITS => {
                self.count(node, Kind::Integer, span).tally.digits.add(whole, 0)
            }
            Scalar::PlainNumber { whole, scale: scale @ 1.. }
                if whole + scale <= self.plain_float_digits =>
            {
                self.count(node, Kind::Float, span).tally.digits.add(whole, scale);
            }
            Scalar::PlainNumber { .. } | Scalar::OtherNumber => self.odd_number(node, span),
        }
    }

    #[inline(always)]
    fn begin_array(&mut self, node: NodeId, span: Span) -> NodeId {
        // Spark unwraps a record that is an array.
        if node == NodeId::ROOT {
            return node;
        }
        let mut elements = self.count(node, Kind::Array, span).elements;
        if elements == NodeId::UNTRACKED {
            elements = self.allocate();
            self.slots[node.index()].elements = elements;
        }
        elements
    }

    #[inline(always)]
    fn begin_object(&mut self, node: NodeId, span: Span) -> Object {
        let slot = self.count(node, Kind::Object, span);
        let mut object = Object {
            node,
            opening: slot.opening,
            serial: slot.tally.count(Kind::Object),
            required_seen: 0,
        };
        if object.opening == NodeId::UNTRACKED {
            object.opening = self.allocate();
            self.slots[node.index()].opening = object.opening;
        }
        object
    }

    #[inline(always)]
    fn member(&mut self, object: &Object, key: Key, _: usize) -> NodeId {
        match self.keys.find(object.node, key) {
            Some(member) => member,
            None => match self.slots[object.node.index()].map_values {
                NodeId::UNTRACKED => self.add_member(object.node, key),
                values => values,
            },
        }
    }

    #[inline(always)]
    fn enter(&mut self, object: &mut Object, member: NodeId, _: Span) {
        let slot = &mut self.slots[member.index()];
        if std::mem::replace(&mut slot.last_object, object.serial) == object.serial {
            std::hint::cold_path();
            slot.tally.repeats += 1;
        }
    }
}

impl Job for Collector {
    fn begin_piece(&mut self, start: Place) {
        self.piece = start;
    }

    fn take_marks(&mut self) -> Vec<usize> {
        self.marks.as_mut().map(std::mem::take).unwrap_or_default()
    }

    fn objection(&self) -> Option<Error> {
        self.is_full().then(too_many_fields)
    }
}
