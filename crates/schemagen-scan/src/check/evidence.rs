//! Counts problems in bounded memory.

use std::ops::Range;

use foldhash::HashMap;
use schemagen_core::engines::{Effect, Misfit, Problem, Refused};
use schemagen_core::text::shortened;

use super::other_types::OtherTypes;
use crate::EXAMPLES;
use crate::columns::{Columns, with_literal};
use crate::pool::Place;
use crate::scanner::{Kind, NodeId};

/// An object with more unknown keys than this gets one finding for all of them.
pub(super) const NAMED_KEYS: usize = 200;
const SHOWN_CHARACTERS: usize = 60;

/// One problem in one record.
pub(super) struct Occurrence {
    /// For an unknown key, the object.
    pub node: NodeId,
    pub misfit: Misfit,
    pub token: Range<usize>,
    /// Where the name of an unknown key is among those of the record.
    pub name: Range<usize>,
}

/// How often a problem came, and where first.
#[derive(Default)]
pub(super) struct Count {
    pub total: u64,
    pub examples: Vec<(Place, String)>,
}

impl Count {
    fn add(&mut self, piece: Place, at: usize, text: &[u8], marks: &mut Vec<usize>) {
        self.total += 1;
        if self.examples.len() < EXAMPLES {
            self.examples.push((piece.plus(at), shown(text)));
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

fn shown(text: &[u8]) -> String {
    match text {
        b"{" => "{…}".to_owned(),
        b"[" => "[…]".to_owned(),
        _ => {
            let start = &text[..text.len().min(4 * SHOWN_CHARACTERS + 4)];
            shortened(&String::from_utf8_lossy(start), SHOWN_CHARACTERS).into_owned()
        }
    }
}

/// The unknown keys of one object.
#[derive(Default)]
pub(super) struct UnknownKeys {
    /// Empty once they are too many.
    pub by_name: HashMap<Box<[u8]>, Count>,
    pub are_too_many: bool,
}

impl UnknownKeys {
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
    pub counts: HashMap<(NodeId, Problem, Effect), Count>,
    pub refused: HashMap<NodeId, (Refused, OtherTypes)>,
    /// For each column, how many values of each kind it took.
    pub taken: Vec<[u64; Kind::ALL.len()]>,
    pub unknown_keys: HashMap<NodeId, UnknownKeys>,
    /// The positions in the current piece whose lines will be asked for.
    pub marks: Vec<usize>,
}

impl Evidence {
    pub fn add(
        &mut self,
        occurrence: &Occurrence,
        bytes: &[u8],
        names: &[u8],
        piece: Place,
        columns: &Columns,
    ) {
        let Occurrence { node, misfit, token, name } = occurrence;
        let is_unknown_key = misfit.problem == Problem::UnknownKey;
        let text = if is_unknown_key { &names[name.clone()] } else { &bytes[token.clone()] };
        let count = self.counts.entry((*node, misfit.problem, misfit.effect)).or_default();
        count.add(piece, token.start, text, &mut self.marks);
        if misfit.problem.is_about_value() {
            let (refused, other_types) = self.refused.entry(*node).or_default();
            if matches!(text, b"{" | b"[") {
                refused.add_nested();
                other_types.add(None, columns);
            } else {
                with_literal(text, |value| {
                    refused.add(value, Some(*misfit));
                    other_types.add(Some(value), columns);
                });
            }
        } else if is_unknown_key
            && let Some(count) = self.unknown_keys.entry(*node).or_default().count_of(text)
        {
            count.add(piece, token.start, text, &mut self.marks);
        }
    }

    /// The kinds of value other than null that a column took.
    pub fn kinds_taken(&self, node: NodeId) -> Vec<Kind> {
        let is_taken =
            |kind: &Kind| *kind != Kind::Null && self.taken[node.index()][*kind as usize] > 0;
        Kind::ALL.into_iter().filter(is_taken).collect()
    }

    pub fn merge(mut self, other: Self) -> Self {
        for (key, count) in other.counts {
            self.counts.entry(key).or_default().merge(count);
        }
        for (node, (refused, other_types)) in other.refused {
            let mine = self.refused.entry(node).or_default();
            mine.0.merge(refused);
            mine.1.merge(&other_types);
        }
        self.taken.resize(other.taken.len(), Default::default());
        for (mine, theirs) in
            self.taken.as_flattened_mut().iter_mut().zip(other.taken.as_flattened())
        {
            *mine += theirs;
        }
        for (node, theirs) in other.unknown_keys {
            let mine = self.unknown_keys.entry(node).or_default();
            mine.give_up_if(theirs.are_too_many);
            for (name, count) in theirs.by_name {
                if let Some(all) = mine.count_of(&name) {
                    all.merge(count);
                }
            }
        }
        self
    }
}
