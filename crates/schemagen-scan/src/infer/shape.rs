//! What was seen at every path. Shapes merge in any order, to the same result.

use std::collections::BTreeMap;

use schemagen_core::engines::{Layout, Refused};
use schemagen_core::{Path, Step};

use super::tally::Tally;
use crate::pool::Place;
use crate::scanner::Kind;

/// An object with more distinct keys than this is a map, so that memory stays bounded.
pub(super) const MAX_KEYS: usize = 10_000;

/// What was seen in some data: all that is needed to give its schema.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
pub struct Shape {
    pub(super) root: Seen,
    pub(super) layout: Layout,
    pub(super) malformed: u64,
    pub(super) first_malformed: Option<(Place, String)>,
    /// Whether objects may become maps. Spark infers none.
    pub(super) has_maps: bool,
    /// For each expectation, what each of its columns refused.
    pub(super) refused: BTreeMap<usize, BTreeMap<u32, Refused>>,
}

/// What was seen at one path and under it.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Seen {
    pub tally: Tally,
    pub elements: Option<Box<Seen>>,
    /// Empty once the objects here are maps.
    pub members: BTreeMap<String, Seen>,
    pub map_values: Option<Box<Seen>>,
}

impl Shape {
    /// Adds what was seen in other data. `order` says where that data stands among all of it.
    pub fn merge(&mut self, mut other: Self, order: u32) {
        other.root.move_to(order);
        self.has_maps |= other.has_maps;
        self.layout.merge(other.layout);
        self.root.merge_root(other.root, self.has_maps);
        for (expectation, columns) in other.refused {
            for (column, refused) in columns {
                self.add_refused(expectation, column, refused);
            }
        }
        self.malformed += other.malformed;
        let moved = other.first_malformed.map(|(place, text)| (place.within(order), text));
        self.first_malformed = self.first_malformed.take().into_iter().chain(moved).min();
    }

    pub(super) fn add_refused(&mut self, expectation: usize, column: u32, refused: Refused) {
        self.refused.entry(expectation).or_default().entry(column).or_default().merge(refused);
    }

    pub(super) fn refused_by(&self, expectation: usize) -> Option<&BTreeMap<u32, Refused>> {
        self.refused.get(&expectation)
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.root.tally.has(Kind::Object)
    }
}

#[cfg(feature = "messages")]
impl Shape {
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// A message for another process that runs this same version. It is not a format to store.
    pub fn to_message(&self) -> schemagen_core::Result<Vec<u8>> {
        postcard::to_allocvec(&(Self::VERSION, self))
            .map_err(|error| message_error(error.to_string()))
    }

    /// Reads what [`to_message`](Self::to_message) wrote.
    pub fn from_message(message: &[u8]) -> schemagen_core::Result<Self> {
        let damaged = |error| message_error(format!("this is not a shape from schemagen: {error}"));
        match postcard::take_from_bytes::<&str>(message).map_err(damaged)? {
            (Self::VERSION, shape) => postcard::from_bytes(shape).map_err(damaged),
            (other, _) => Err(message_error(format!(
                "a shape came from schemagen {other}, but this is {}; install the same version everywhere",
                Self::VERSION
            ))),
        }
    }
}

#[cfg(feature = "messages")]
fn message_error(message: String) -> schemagen_core::Error {
    schemagen_core::Error::new(schemagen_core::ErrorKind::Usage, message)
}

impl Seen {
    /// Like `merge`, but this node stays a struct however many keys it has.
    pub fn merge_root(&mut self, other: Self, has_maps: bool) {
        self.tally.merge(&other.tally);
        for (mine, theirs) in
            [(&mut self.elements, other.elements), (&mut self.map_values, other.map_values)]
        {
            if let Some(theirs) = theirs {
                mine.get_or_insert_default().merge(*theirs, has_maps);
            }
        }
        if self.members.is_empty() {
            self.members = other.members;
        } else {
            for (name, member) in other.members {
                self.members.entry(name).or_default().merge(member, has_maps);
            }
        }
    }

    pub fn merge(&mut self, other: Self, has_maps: bool) {
        self.merge_root(other, has_maps);
        if has_maps && (self.map_values.is_some() || self.members.len() > MAX_KEYS) {
            self.become_map();
        }
    }

    pub fn become_map(&mut self) {
        let values = self.map_values.get_or_insert_default();
        for member in std::mem::take(&mut self.members).into_values() {
            values.merge(member, true);
        }
    }

    pub fn at(&self, path: &Path) -> Option<&Self> {
        path.0.iter().try_fold(self, |seen, step| match step {
            Step::Field(name) => seen.members.get(name),
            Step::Element => seen.elements.as_deref(),
            Step::Value => seen.map_values.as_deref(),
            _ => None,
        })
    }

    fn move_to(&mut self, order: u32) {
        self.tally.first = self.tally.first.map(|place| place.within(order));
        let inner = self.elements.iter_mut().chain(&mut self.map_values).map(|node| &mut **node);
        for seen in inner.chain(self.members.values_mut()) {
            seen.move_to(order);
        }
    }
}
