//! The visitor that tallies values, in an arena with a slot for each path.

use schemagen_core::limits::{MAX_FIELDS, too_many_fields};
use schemagen_core::{DataType, Decimal, Error};

use super::Infer;
use super::shape::{MAX_KEYS, Node};
use super::tally::{Tally, Traits};
use crate::pool::{Job, Place};
use crate::scanner::{Key, Kind, NodeId, Paths, Scalar, Span, Visitor, unescape};
use crate::values::{DOUBLE_DIGITS, LONG_DIGITS, Moment, Numeral};

/// More than the limit on fields, since a map's keys count here until it is known to be one.
const MAX_NODES: usize = 3 * MAX_FIELDS;

/// What is known of a path, besides what the scanner's node for it holds.
#[derive(Default)]
struct Slot {
    /// Its counts are in that node until the end.
    tally: Tally,
    members: Vec<(String, NodeId)>,
    /// For a map's values: what was seen under its keys before it became one.
    earlier: Option<Box<Node>>,
}

pub(super) struct Collector {
    paths: Paths,
    slots: Vec<Slot>,
    free: Vec<NodeId>,
    piece: Place,
    marks: Option<Vec<usize>>,
    like_spark: bool,
    prefers_decimal: bool,
    finds_times: bool,
}

impl Collector {
    pub fn new(infer: &Infer) -> Self {
        let options = &infer.scan.options;
        Self {
            paths: Paths::default(),
            slots: vec![Slot::default(), Slot::default()],
            free: Vec::new(),
            piece: Place::default(),
            marks: infer.stats.then(Vec::new),
            like_spark: infer.like_spark,
            prefers_decimal: infer.like_spark && options.prefers_decimal,
            finds_times: infer.dates || options.infer_timestamp,
        }
    }

    pub fn finish(mut self) -> Node {
        self.extract(NodeId::ROOT)
    }

    fn allocate(&mut self) -> NodeId {
        if self.is_full() {
            return NodeId::UNTRACKED;
        }
        self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            self.paths.add()
        })
    }

    fn is_full(&self) -> bool {
        self.slots.len() >= MAX_NODES || self.slots[NodeId::ROOT.index()].members.len() > MAX_FIELDS
    }

    /// Takes a path and all under it out of the arena.
    fn extract(&mut self, id: NodeId) -> Node {
        let members = self.extract_members(id).into_iter().collect();
        let Slot { tally, earlier, .. } = std::mem::take(&mut self.slots[id.index()]);
        let seen = std::mem::take(&mut self.paths[id]);
        self.free.push(id);
        let mut linked =
            |link: NodeId| (link != NodeId::UNTRACKED).then(|| Box::new(self.extract(link)));
        let (elements, map_values) = (linked(seen.elements), seen.map_values.and_then(linked));
        let mut node =
            Node { tally: Tally { counts: seen.counts, ..tally }, elements, members, map_values };
        earlier.into_iter().for_each(|earlier| node.merge(*earlier, true));
        node
    }

    fn extract_members(&mut self, parent: NodeId) -> Vec<(String, Node)> {
        // The opening predicts a member, so it goes with them.
        let opening = std::mem::take(&mut self.paths[parent].opening);
        if opening != NodeId::UNTRACKED {
            self.extract(opening);
        }
        let members = std::mem::take(&mut self.slots[parent.index()].members).into_iter();
        let extract = |(name, member): (String, NodeId)| {
            self.paths.keys.remove(parent, Key::new(name.as_bytes()), member);
            (name, self.extract(member))
        };
        members.map(extract).collect()
    }

    fn count(&mut self, node: NodeId, kind: Kind, span: Span) -> &mut Tally {
        let (count, tally) =
            (&mut self.paths[node].counts[kind as usize], &mut self.slots[node.index()].tally);
        *count += 1;
        if *count == 1 {
            tally.first[kind as usize] = self.piece.plus(span.start);
            self.marks.iter_mut().for_each(|marks| marks.push(span.start));
        }
        tally
    }

    fn measure_number(&mut self, node: NodeId, span: Span) {
        let prefers_decimal = self.prefers_decimal;
        let numeral = Numeral::parse(span.text);
        let is_integer = numeral.is_some_and(|numeral| numeral.is_integer);
        let tally = self.count(node, if is_integer { Kind::Integer } else { Kind::Float }, span);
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

    fn classify_string(&mut self, node: NodeId, token: &[u8]) -> Traits {
        if !self.like_spark && !self.finds_times {
            return Traits::PLAIN_TEXT;
        }
        let text = unescape(token);
        if text.is_empty() {
            return Traits::EMPTY_TEXT;
        }
        if let Some((whole, scale)) = self.prefers_decimal.then(|| spark_decimal(&text)).flatten() {
            self.slots[node.index()].tally.spark_digits.add(whole, scale);
            return Traits::DECIMAL_TEXT;
        }
        match self.finds_times.then(|| Moment::parse(&text)).flatten() {
            Some(moment) if self.like_spark && moment.is_spark_timestamp() => Traits::INSTANT_TEXT,
            moment => match moment.and_then(Moment::standard_type) {
                Some(DataType::Date) => Traits::DATE_TEXT,
                Some(DataType::Timestamp { zone: None, .. }) => Traits::LOCAL_TIME_TEXT,
                Some(_) => Traits::INSTANT_TEXT,
                None => Traits::PLAIN_TEXT,
            },
        }
    }
}

/// The digits of a string that Spark takes for a decimal, if it prefers those.
fn spark_decimal(text: &[u8]) -> Option<(u16, u16)> {
    let without_commas: Vec<u8> = text.iter().copied().filter(|byte| *byte != b',').collect();
    let (precision, scale) = Numeral::parse(&without_commas)?.as_written();
    (precision <= Decimal::SPARK_DIGITS.into() && (0..=precision).contains(&scale))
        .then(|| ((precision - scale) as u16, scale as u16))
}

/// Each value is tallied, and then whatever would add nothing to that tally is made familiar.
impl Visitor for Collector {
    #[inline(always)]
    fn paths(&mut self) -> &mut Paths {
        &mut self.paths
    }

    fn scalar(&mut self, node: NodeId, scalar: Scalar, span: Span) {
        match scalar {
            Scalar::Null => {
                self.count(node, Kind::Null, span);
                self.paths[node].familiar.null = true;
            }
            Scalar::Boolean => {
                self.count(node, Kind::Boolean, span);
                self.paths[node].familiar.boolean = true;
            }
            Scalar::String => {
                let found = self.classify_string(node, span.text);
                self.count(node, Kind::String, span).traits.add(found);
                // Once a string is plain text, no later one can change the type.
                self.paths[node].familiar.string = found == Traits::PLAIN_TEXT;
            }
            Scalar::Integer { digits: digits @ ..=LONG_DIGITS } => {
                self.measure_number(node, span);
                self.paths[node].familiar.integer = digits + 1;
            }
            Scalar::Fraction { whole, scale, digits: ..=DOUBLE_DIGITS }
                if !self.prefers_decimal =>
            {
                self.count(node, Kind::Float, span).digits.add(whole.into(), scale.into());
                let familiar = &mut self.paths[node].familiar;
                familiar.whole = familiar.whole.max(whole + 1);
                familiar.scale = familiar.scale.max(scale + 1);
                familiar.total = DOUBLE_DIGITS + 1;
            }
            _ => self.measure_number(node, span),
        }
    }

    fn array(&mut self, node: NodeId, span: Span) -> NodeId {
        // Spark unwraps a record that is an array.
        if node == NodeId::ROOT {
            return node;
        }
        self.count(node, Kind::Array, span);
        if !std::mem::replace(&mut self.paths[node].familiar.array, true) {
            self.paths[node].elements = self.allocate();
        }
        self.paths[node].elements
    }

    fn object(&mut self, node: NodeId, span: Span) -> NodeId {
        self.count(node, Kind::Object, span);
        if !std::mem::replace(&mut self.paths[node].familiar.object, true) {
            self.paths[node].opening = self.allocate();
        }
        node
    }

    fn member(&mut self, parent: NodeId, name: &[u8], _: Span) -> NodeId {
        let member = self.allocate();
        let members = &mut self.slots[parent.index()].members;
        // A key that is not UTF-8 is about to end the scan.
        let Ok(name) = str::from_utf8(name) else { return NodeId::UNTRACKED };
        if member == NodeId::UNTRACKED {
            return member;
        } else if members.len() < MAX_KEYS || parent == NodeId::ROOT || self.like_spark {
            members.push((name.to_owned(), member));
            self.paths.keys.insert(parent, Key::new(name.as_bytes()), member);
        } else {
            let mut earlier = Node::default();
            self.extract_members(parent).into_iter().for_each(|(_, old)| earlier.merge(old, true));
            self.slots[member.index()].earlier = Some(Box::new(earlier));
            self.paths[parent].map_values = Some(member);
        }
        member
    }

    fn repeated(&mut self, member: NodeId, _: Span) {
        self.slots[member.index()].tally.repeats += 1;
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
