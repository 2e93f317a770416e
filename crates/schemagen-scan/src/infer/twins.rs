//! Finds out whether one object ever has two keys that differ only by case. If none does, an
//! engine whose names ignore case can load both into one column.

use foldhash::HashMap;
use schemagen_core::text::fold_case;

use crate::scanner::{Key, NodeId, Paths};

#[derive(Default)]
pub(super) struct Twins {
    /// For each object: its keys that have capitals, in small letters, with the first such member.
    first_spellings: HashMap<NodeId, HashMap<String, NodeId>>,
    /// For each member that has a twin: its object, and the first of its spellings.
    watched: HashMap<NodeId, (NodeId, NodeId)>,
    /// For each such first spelling: the last object that had any spelling, and which it had.
    last_seen: HashMap<NodeId, (u64, NodeId)>,
}

impl Twins {
    /// Notes a new member of `object`. Returns its twin, if it has one.
    pub fn add(
        &mut self,
        object: NodeId,
        name: &str,
        member: NodeId,
        paths: &Paths,
    ) -> Option<NodeId> {
        let has_capitals = !name.is_ascii() || name.bytes().any(|byte| byte.is_ascii_uppercase());
        let first = if has_capitals {
            let folded = fold_case(name);
            let in_small_letters = paths.keys.find(object, Key::new(folded.as_bytes()));
            let spellings = self.first_spellings.entry(object).or_default();
            *spellings.entry(folded).or_insert(in_small_letters.unwrap_or(member))
        } else {
            *self.first_spellings.get(&object)?.get(name)?
        };
        if first == member {
            return None;
        }
        self.watched.extend([(first, (object, first)), (member, (object, first))]);
        self.last_seen.entry(first).or_insert((paths[first].last_object, first));
        Some(first)
    }

    /// The object of a member whose every value must be heard of.
    pub fn object_of(&self, member: NodeId) -> Option<NodeId> {
        if self.watched.is_empty() { None } else { Some(self.watched.get(&member)?.0) }
    }

    /// Notes a value of a watched member, and says whether its object has had a twin too.
    pub fn meets_twin(&mut self, member: NodeId, paths: &Paths) -> bool {
        let Some((_, first)) = self.watched.get(&member) else { return false };
        let now = (paths[member].last_object, member);
        self.last_seen
            .insert(*first, now)
            .is_some_and(|before| before.0 == now.0 && before.1 != member)
    }

    /// Forgets the members of `object`, whose nodes will be used again.
    pub fn forget(&mut self, object: NodeId, members: impl Iterator<Item = NodeId>) {
        if self.first_spellings.remove(&object).is_some() {
            for member in members {
                self.watched.remove(&member);
                self.last_seen.remove(&member);
            }
        }
    }
}
