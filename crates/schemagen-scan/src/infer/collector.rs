//! The visitor that tallies values, in an arena with a slot for each path.

use foldhash::HashMap;
use schemagen_core::engines::{Reading, Refused};
use schemagen_core::limits::{MAX_FIELDS, too_many_fields};
use schemagen_core::{Decimal, Error, Oddity};

use super::Infer;
use super::expectation::Expectation;
use super::shape::{MAX_KEYS, Seen, Shape};
use super::tally::{Tally, Traits};
use super::times;
use super::twins::Twins;
use crate::columns::{Holds, with_literal};
use crate::pool::{PieceVisitor, Place};
use crate::scanner::{
    Familiar, Key, Kind, NodeId, Paths, Scalar, Span, Visitor, string_oddity, unescape,
};
use schemagen_core::values::{DOUBLE_DIGITS, LONG_DIGITS, Literal, Numeral};

/// More than the limit on fields, since a map's keys count here until it is known to be one.
const MAX_NODES: usize = 3 * MAX_FIELDS;

/// What is known of a path, besides what the scanner's node for it holds.
#[derive(Default)]
struct Slot {
    /// Its counts are in that node until the end.
    tally: Tally,
    members: Vec<(String, NodeId)>,
    /// For a map's values: what was seen under its keys before it became one.
    earlier: Option<Box<Seen>>,
    /// The columns that its values are checked against, each with the number of its expectation.
    expected: Box<[(usize, NodeId)]>,
}

pub(super) struct Collector<'a> {
    expectations: &'a [Expectation],
    refused: HashMap<(usize, NodeId), Refused>,
    twins: Twins,
    paths: Paths,
    slots: Vec<Slot>,
    free: Vec<NodeId>,
    piece: Place,
    marks: Option<Vec<usize>>,
    reading: &'a Reading,
    like_spark: bool,
    prefers_decimal: bool,
    finds_times: bool,
}

impl<'a> Collector<'a> {
    pub fn new(infer: &'a Infer, expectations: &'a [Expectation]) -> Self {
        let expected = (0..expectations.len()).map(|number| (number, NodeId::ROOT)).collect();
        let options = &infer.scan.options;
        Self {
            expectations,
            refused: HashMap::default(),
            twins: Twins::default(),
            paths: Paths::default(),
            slots: vec![Slot::default(), Slot { expected, ..Slot::default() }],
            free: Vec::new(),
            piece: Place::default(),
            marks: infer.stats.then(Vec::new),
            reading: &options.reading,
            like_spark: infer.like_spark,
            prefers_decimal: infer.like_spark && options.prefers_decimal,
            finds_times: infer.dates || options.infer_timestamp,
        }
    }

    /// Adds all that was seen to `shape`.
    pub fn finish(mut self, shape: &mut Shape) {
        shape.root.merge_root(self.extract(NodeId::ROOT), shape.has_maps);
        for ((expectation, column), refused) in self.refused {
            shape.add_refused(expectation, column.0, refused);
        }
    }

    /// Gives `inner` the columns that `step` leads to from those of `outer`.
    fn pass_on_columns(
        &mut self,
        outer: NodeId,
        inner: NodeId,
        step: impl Fn(&Expectation, NodeId) -> Option<NodeId>,
    ) {
        let expected = self.slots[outer.index()].expected.iter();
        let columns = expected.filter_map(|&(number, column)| {
            Some((number, step(&self.expectations[number], column)?))
        });
        if inner != NodeId::UNTRACKED {
            self.slots[inner.index()].expected = columns.collect();
        }
    }

    /// Checks a value against the types stated for it. Only what they too take stays familiar.
    fn check(&mut self, node: NodeId, scalar: Scalar, span: Span) {
        for &(number, id) in &self.slots[node.index()].expected {
            let columns = &self.expectations[number].columns;
            let column = columns.get(id);
            if column.holds != Holds::Scalar {
                continue;
            }
            self.paths[node].familiar.narrow_to(column.familiar);
            if scalar != Scalar::Null {
                with_literal(span.text, |value| {
                    let misfit = columns.judge(&column.data_type, value);
                    if misfit.is_some() || !matches!(value, Literal::String(_)) {
                        self.refused.entry((number, id)).or_default().add(value, misfit);
                    }
                });
            }
        }
    }

    /// Until twins have met, nothing is familiar at a member that has one.
    fn watch_twins(&mut self, member: NodeId) {
        let Some(object) = self.twins.object_of(member) else { return };
        let traits = &mut self.slots[object.index()].tally.traits;
        if self.twins.meets_twin(member, &self.paths) {
            traits.add(Traits::TWINS_TOGETHER);
        }
        if !traits.has(Traits::TWINS_TOGETHER) {
            self.paths[member].familiar = Familiar::default();
        }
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
    fn extract(&mut self, id: NodeId) -> Seen {
        let members = self.extract_members(id).into_iter().collect();
        let Slot { tally, earlier, .. } = std::mem::take(&mut self.slots[id.index()]);
        let seen = std::mem::take(&mut self.paths[id]);
        self.free.push(id);
        let mut linked =
            |link: NodeId| (link != NodeId::UNTRACKED).then(|| Box::new(self.extract(link)));
        let (elements, map_values) = (linked(seen.elements), seen.map_values.and_then(linked));
        let mut node =
            Seen { tally: Tally { counts: seen.counts, ..tally }, elements, members, map_values };
        if let Some(earlier) = earlier {
            node.merge(*earlier, true);
        }
        node
    }

    fn extract_members(&mut self, parent: NodeId) -> Vec<(String, Seen)> {
        // The opening predicts a member, so it goes with them.
        let opening = std::mem::take(&mut self.paths[parent].opening);
        if opening != NodeId::UNTRACKED {
            self.extract(opening);
        }
        let members = std::mem::take(&mut self.slots[parent.index()].members);
        self.twins.forget(parent, members.iter().map(|(_, member)| *member));
        let extract = |(name, member): (String, NodeId)| {
            self.paths.keys.remove(parent, Key::new(name.as_bytes()), member);
            (name, self.extract(member))
        };
        members.into_iter().map(extract).collect()
    }

    fn count(&mut self, node: NodeId, kind: Kind, span: Span) -> &mut Tally {
        let (count, tally) =
            (&mut self.paths[node].counts[kind as usize], &mut self.slots[node.index()].tally);
        *count += 1;
        if *count == 1 {
            tally.first[kind as usize] = self.piece.plus(span.start);
            if let Some(marks) = &mut self.marks {
                marks.push(span.start);
            }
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
        if self.finds_times {
            times::classify(&text, self.reading, self.like_spark)
        } else {
            Traits::PLAIN_TEXT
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

/// Each value is tallied. Later values that would add nothing are then counted without stopping.
impl Visitor for Collector<'_> {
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
            Scalar::String | Scalar::OddString => {
                let found = self.classify_string(node, span.text);
                let traits = &mut self.count(node, Kind::String, span).traits;
                traits.add(found);
                if scalar == Scalar::OddString {
                    let is_long = string_oddity(span.text) == Some(Oddity::LongString);
                    traits.add(if is_long { Traits::LONG_STRING } else { Traits::HALF_SURROGATE });
                }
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
                familiar.total = familiar.total.max(DOUBLE_DIGITS + 1);
            }
            Scalar::Fraction { .. } if !self.prefers_decimal => {
                self.measure_number(node, span);
                let (tally, familiar) =
                    (&self.slots[node.index()].tally, &mut self.paths[node].familiar);
                // Once a double is ruled out, only more digits can change the type.
                if tally.traits.has(Traits::LONG_FRACTION) {
                    let [whole, scale] = [tally.digits.whole, tally.digits.scale]
                        .map(|most| most.min(254) as u8 + 1);
                    *familiar = Familiar { whole, scale, total: u8::MAX, ..*familiar };
                }
            }
            _ => self.measure_number(node, span),
        }
        self.check(node, scalar, span);
        self.watch_twins(node);
    }

    fn array(&mut self, node: NodeId, span: Span) -> NodeId {
        // Spark unwraps a record that is an array.
        if node == NodeId::ROOT {
            return node;
        }
        self.count(node, Kind::Array, span);
        self.paths[node].familiar.array = true;
        if self.paths[node].elements == NodeId::UNTRACKED {
            let elements = self.allocate();
            self.paths[node].elements = elements;
            self.pass_on_columns(node, elements, Expectation::elements);
        }
        self.watch_twins(node);
        self.paths[node].elements
    }

    fn object(&mut self, node: NodeId, span: Span) -> NodeId {
        self.count(node, Kind::Object, span);
        self.paths[node].familiar.object = true;
        if self.paths[node].opening == NodeId::UNTRACKED && self.paths[node].map_values.is_none() {
            self.paths[node].opening = self.allocate();
        }
        self.watch_twins(node);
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
            if let Some(twin) = self.twins.add(parent, name, member, &self.paths) {
                self.paths[twin].familiar = Familiar::default();
            }
            self.paths.keys.insert(parent, Key::new(name.as_bytes()), member);
            self.pass_on_columns(parent, member, |expectation, column| {
                expectation.member(column, name)
            });
        } else {
            let mut earlier = Seen::default();
            for (_, old) in self.extract_members(parent) {
                earlier.merge(old, true);
            }
            self.pass_on_columns(parent, member, Expectation::map_values);
            self.slots[member.index()].earlier = Some(Box::new(earlier));
            self.paths[parent].map_values = Some(member);
        }
        member
    }

    fn repeated(&mut self, member: NodeId, _: Span) {
        self.slots[member.index()].tally.repeats += 1;
    }
}

impl PieceVisitor for Collector<'_> {
    fn begin_piece(&mut self, start: Place) {
        self.piece = start;
    }

    fn take_marks(&mut self) -> Vec<usize> {
        self.marks.as_mut().map(std::mem::take).unwrap_or_default()
    }

    fn reason_to_stop(&self) -> Option<Error> {
        self.is_full().then(too_many_fields)
    }
}
