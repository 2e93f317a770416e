//! Counts problems in bounded memory, and turns the counts into findings.

use std::ops::Range;

use foldhash::HashMap;
use schemagen_core::passes::TypeOverride;
use schemagen_core::text::{fold_case, shortened};
use schemagen_core::{DataType, Decimal, Engine, Step};

use super::columns::{Column, Columns, Holds};
use super::{Effect, Example, Finding, Problem};
use crate::EXAMPLES;
use crate::pool::{Ledger, Place};
use crate::scanner::NodeId;
use crate::values::Numeral;

/// An object with more unknown keys than this gets one finding for all of them.
const NAMED_KEYS: usize = 200;
const SHOWN_CHARACTERS: usize = 60;

/// One problem in one record.
pub(super) struct Sighting {
    /// For an unknown key, the object.
    pub node: NodeId,
    pub problem: Problem,
    pub effect: Effect,
    pub token: Range<usize>,
    pub name: Range<usize>,
}

#[derive(Default)]
struct Count {
    total: u64,
    examples: Vec<(Place, String)>,
}

impl Count {
    fn add(&mut self, piece: Place, at: usize, text: &[u8], marks: &mut Vec<usize>) {
        self.total += 1;
        if self.examples.len() < EXAMPLES {
            let shown = match text {
                b"{" => "{…}".into(),
                b"[" => "[…]".into(),
                _ => shortened(
                    &String::from_utf8_lossy(&text[..text.len().min(4 * SHOWN_CHARACTERS + 4)]),
                    SHOWN_CHARACTERS,
                )
                .into_owned(),
            };
            self.examples.push((piece.plus(at), shown));
            marks.push(at);
        }
    }

    fn merge(&mut self, other: Self) {
        self.total += other.total;
        self.examples.extend(other.examples);
        self.examples.sort();
        self.examples.truncate(EXAMPLES);
    }
}

/// What the values that a column refused have in common.
#[derive(Clone, Copy)]
struct Refused {
    /// If they are all numbers, quoted or not, a decimal that holds them.
    decimal: Option<Decimal>,
    fits_double: bool,
    are_strings: bool,
    has_quotes: bool,
}

impl Refused {
    fn of(token: &[u8]) -> Self {
        let quoted = token.strip_prefix(b"\"").and_then(|token| token.strip_suffix(b"\""));
        // The zeros of a code such as "007" would be lost in a number.
        let numeral = Numeral::parse(quoted.unwrap_or(token))
            .filter(|_| !matches!(quoted, Some([b'0', b'0'..=b'9', ..])));
        let fits_double = quoted.is_none() && numeral.is_some_and(Numeral::fits_double);
        let decimal = numeral.map(|numeral| {
            numeral.decimal().join(Decimal { precision: 1, scale: u16::from(!numeral.is_integer) })
        });
        Self { decimal, fits_double, are_strings: quoted.is_some(), has_quotes: quoted.is_some() }
    }

    fn merge(&mut self, other: Self) {
        self.decimal = self.decimal.zip(other.decimal).map(|(a, b)| a.join(b));
        self.fits_double &= other.fits_double;
        self.are_strings &= other.are_strings;
        self.has_quotes |= other.has_quotes;
    }

    /// A type that takes these values and all that the column took.
    fn fix(self, column: &Column, engine: Engine) -> DataType {
        let fits = |decimal: &Decimal| {
            if engine == Engine::Spark {
                decimal.precision <= Decimal::SPARK_DIGITS
            } else {
                Decimal::BIGNUMERIC.holds(*decimal)
            }
        };
        let old = &column.data_type;
        let exact = self
            .decimal
            .zip(old.as_decimal())
            .map(|(seen, old)| seen.join(old))
            .filter(fits)
            .map(DataType::Decimal);
        match (exact, old) {
            (Some(exact), _)
                if !self.has_quotes
                    && old.integer_range().is_some()
                    && DataType::Int64.holds(&exact) =>
            {
                DataType::Int64
            }
            (_, DataType::Float32) if self.fits_double => DataType::Float64,
            (Some(_), _)
                if self.fits_double
                    && old.integer_range().is_some()
                    && DataType::Float64.holds(old) =>
            {
                DataType::Float64
            }
            (Some(exact), _) => exact,
            _ if engine == Engine::Spark => DataType::STRING,
            (_, DataType::Boolean | DataType::Float64 | DataType::Int64 | DataType::Decimal(_)) => {
                DataType::Json
            }
            _ if self.are_strings && column.holds == Holds::Scalar => DataType::STRING,
            _ => DataType::Json,
        }
    }
}

/// The unknown keys of one object.
#[derive(Default)]
struct Strangers {
    by_name: HashMap<Box<[u8]>, Count>,
    are_too_many: bool,
}

impl Strangers {
    fn count_of(&mut self, name: &[u8]) -> Option<&mut Count> {
        if !self.are_too_many && !self.by_name.contains_key(name) {
            self.by_name.insert(name.into(), Count::default());
            self.give_up_if(self.by_name.len() > NAMED_KEYS);
        }
        self.by_name.get_mut(name)
    }

    fn give_up_if(&mut self, are_too_many: bool) {
        if are_too_many {
            *self = Self { are_too_many, ..Self::default() };
        }
    }
}

#[derive(Default)]
pub(super) struct Evidence {
    counts: HashMap<(NodeId, Problem, Effect), Count>,
    refused: HashMap<NodeId, Refused>,
    strangers: HashMap<NodeId, Strangers>,
    pub marks: Vec<usize>,
}

fn is_about_value(problem: Problem) -> bool {
    matches!(
        problem,
        Problem::WrongType | Problem::Overflow | Problem::LostDigits | Problem::BadDate
    )
}

impl Evidence {
    pub fn add(&mut self, sighting: &Sighting, bytes: &[u8], names: &[u8], piece: Place) {
        let Sighting { node, problem, effect, token, name } = sighting;
        let text = if *problem == Problem::UnknownKey {
            &names[name.clone()]
        } else {
            &bytes[token.clone()]
        };
        self.counts.entry((*node, *problem, *effect)).or_default().add(
            piece,
            token.start,
            text,
            &mut self.marks,
        );
        if is_about_value(*problem) {
            self.refuse(*node, Refused::of(text));
        } else if *problem == Problem::UnknownKey
            && let Some(count) = self.strangers.entry(*node).or_default().count_of(text)
        {
            count.add(piece, token.start, text, &mut self.marks);
        }
    }

    fn refuse(&mut self, node: NodeId, values: Refused) {
        self.refused.entry(node).and_modify(|all| all.merge(values)).or_insert(values);
    }

    pub fn merge(mut self, other: Self) -> Self {
        other
            .counts
            .into_iter()
            .for_each(|(key, count)| self.counts.entry(key).or_default().merge(count));
        other.refused.into_iter().for_each(|(node, values)| self.refuse(node, values));
        for (node, theirs) in other.strangers {
            let mine = self.strangers.entry(node).or_default();
            mine.give_up_if(theirs.are_too_many);
            for (name, count) in theirs.by_name {
                mine.count_of(&name)
                    .into_iter()
                    .zip([count])
                    .for_each(|(all, count)| all.merge(count));
            }
        }
        self
    }

    /// In the order of the schema.
    pub fn into_findings(mut self, columns: &Columns, ledger: &Ledger) -> Vec<Finding> {
        let with_count = |finding: Finding, count: Count| {
            let examples = count.examples.into_iter().filter_map(|(place, value)| {
                Some(Example { location: ledger.locate(place)?, value })
            });
            Finding { count: count.total, examples: examples.collect(), ..finding }
        };
        let mut counts = Vec::from_iter(self.counts);
        counts.sort_by_key(|(key, _)| *key);
        let mut findings = Vec::new();
        for ((node, problem, effect), count) in counts {
            let (column, path) = (columns.get(node), columns.path(node));
            let named = (problem == Problem::UnknownKey)
                .then(|| self.strangers.remove(&node))
                .flatten()
                .filter(|keys| !keys.are_too_many);
            if let Some(keys) = named {
                let mut keys = Vec::from_iter(keys.by_name);
                keys.sort_by(|a, b| a.0.cmp(&b.0));
                findings.extend(keys.into_iter().map(|(name, count)| {
                    with_count(
                        unknown_key(&String::from_utf8_lossy(&name), node, effect, columns),
                        count,
                    )
                }));
                continue;
            }
            let fix = match self.refused.get(&node) {
                Some(values) if is_about_value(problem) => Some(TypeOverride {
                    path: path.clone(),
                    data_type: values.fix(column, columns.engine),
                }),
                _ if problem == Problem::Null
                    && column.step == Step::Element
                    && columns.engine == Engine::BigQuery =>
                {
                    Some(TypeOverride {
                        path: columns.path(column.parent),
                        data_type: DataType::Json,
                    })
                }
                _ => None,
            };
            findings.push(with_count(
                Finding {
                    fix,
                    ..Finding::new(
                        path,
                        problem,
                        effect,
                        0,
                        detail(column, problem, columns.engine),
                    )
                },
                count,
            ));
        }
        findings
    }
}

fn unknown_key(name: &str, object: NodeId, effect: Effect, columns: &Columns) -> Finding {
    let folded = fold_case(name);
    let twin =
        columns.get(object).members.iter().find_map(|member| match &columns.get(*member).step {
            Step::Field(known) if fold_case(known) == folded => Some(known),
            _ => None,
        });
    let (problem, detail) = match twin {
        Some(twin) => {
            (Problem::NearMiss, format!("the schema has `{twin}`, and keys match by case"))
        }
        None => (Problem::UnknownKey, "the schema has no such field".to_owned()),
    };
    Finding::new(
        columns.path(object).join(Step::Field(name.to_owned())),
        problem,
        effect,
        0,
        detail,
    )
}

fn detail(column: &Column, problem: Problem, engine: Engine) -> String {
    match (problem, column.holds) {
        (Problem::Null | Problem::Missing, _) => "a value is required".to_owned(),
        (Problem::RepeatedKey, _) => "its object has the key already".to_owned(),
        (Problem::UnknownKey, _) => {
            format!("over {NAMED_KEYS} keys that the schema lacks; if they are data, this is a map")
        }
        (_, Holds::List) => "the schema says ARRAY".to_owned(),
        (_, Holds::Map) => "the schema says MAP".to_owned(),
        (_, Holds::Struct) => "the schema says STRUCT".to_owned(),
        _ => format!("the schema says {}", engine.type_name(&column.data_type)),
    }
}
