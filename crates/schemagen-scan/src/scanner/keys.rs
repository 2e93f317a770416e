//! From an object's node and a key to the member's node: by prediction, or else by hash.

use std::hash::BuildHasher;

use fearless_simd::{Simd, prelude::*, u8x32};
use hashbrown::HashTable;

/// A place in a visitor's tree of paths.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(pub u32);

impl NodeId {
    /// Any place that the visitor does not follow. Nothing is predicted to or from it.
    pub const UNTRACKED: Self = Self(0);
    pub const ROOT: Self = Self(1);

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A key with its escapes undone.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    pub bytes: &'a [u8],
    /// The first 16 bytes, zero-filled: all there is to compare of most keys.
    head: u128,
}

impl<'a> Key<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut start = [0; 16];
        let length = bytes.len().min(16);
        start[..length].copy_from_slice(&bytes[..length]);
        Self::padded(bytes, &start)
    }

    /// `start` is the key's first bytes and whatever follows them.
    #[inline(always)]
    pub(super) fn padded(bytes: &'a [u8], start: &[u8; 16]) -> Self {
        const MASKS: [u128; 17] = {
            let (mut masks, mut length) = ([u128::MAX; 17], 0);
            while length < 16 {
                masks[length] = (1 << (8 * length)) - 1;
                length += 1;
            }
            masks
        };
        Self { bytes, head: u128::from_le_bytes(*start) & MASKS[bytes.len().min(16)] }
    }

    pub fn to_name(self) -> String {
        String::from_utf8_lossy(self.bytes).into_owned()
    }
}

/// The bytes that once led from one member's value to the next's, such as `, "id": `.
#[derive(Clone, Copy)]
struct Route {
    text: [u8; 32],
    /// A bit for each byte of `text` that counts.
    mask: u32,
    length: u32,
    target: NodeId,
}

impl Route {
    /// Only invalid UTF-8 can match this.
    const NONE: Self =
        Self { text: [0xff; 32], mask: u32::MAX, length: 0, target: NodeId::UNTRACKED };
}

struct Entry {
    head: u128,
    parent: NodeId,
    length: u32,
    node: NodeId,
    hash: u32,
}

#[derive(Default)]
pub(crate) struct KeyIndex {
    /// For each node, the two likeliest things to follow it.
    routes: Vec<[Route; 2]>,
    names: Vec<Box<[u8]>>,
    table: HashTable<Entry>,
    hasher: foldhash::fast::RandomState,
    misses: u32,
}

impl KeyIndex {
    /// Makes room for a node, or forgets what was known of the last one with its id.
    pub fn reset(&mut self, node: NodeId) {
        let length = self.routes.len().max(node.index() + 1);
        self.routes.resize(length, [Route::NONE; 2]);
        self.names.resize(length, Box::default());
        self.routes[node.index()] = [Route::NONE; 2];
    }

    #[inline(always)]
    pub(super) fn predict<S: Simd>(
        &self,
        previous: NodeId,
        upcoming: u8x32<S>,
    ) -> Option<(NodeId, usize)> {
        for route in self.routes.get(previous.index())? {
            let equal = upcoming
                .simd_eq(u8x32::load_array_ref(upcoming.simd, &route.text))
                .to_bitmask() as u32;
            if !equal & route.mask == 0 {
                return Some((route.target, route.length as usize));
            }
        }
        None
    }

    #[inline(always)]
    pub(super) fn learn(
        &mut self,
        previous: NodeId,
        text: &[u8; 32],
        length: usize,
        target: NodeId,
    ) {
        // Where keys come in no order, learning each miss would cost more than it saves.
        const MISSES_PER_LESSON: u32 = 37;
        self.misses += 1;
        let Some([first, second]) = self.routes.get_mut(previous.index()) else { return };
        let is_due = second.length == 0 || self.misses >= MISSES_PER_LESSON;
        if is_due
            && length <= text.len()
            && previous != NodeId::UNTRACKED
            && target != NodeId::UNTRACKED
        {
            self.misses = 0;
            let route = Route {
                text: *text,
                mask: u32::MAX >> (32 - length),
                length: length as u32,
                target,
            };
            if first.length == 0 {
                *first = route
            } else if second.length == 0 {
                *second = route
            } else {
                *second = std::mem::replace(first, route)
            }
        }
        self.misses = self.misses.min(MISSES_PER_LESSON);
    }

    #[inline(always)]
    fn hash(&self, parent: NodeId, key: Key) -> u32 {
        let tail = if key.bytes.len() > 16 { self.hasher.hash_one(&key.bytes[16..]) } else { 0 };
        self.hasher.hash_one(
            key.head ^ u128::from(tail ^ u64::from(parent.0).wrapping_mul(0x9e37_79b9_7f4a_7c15)),
        ) as u32
    }

    #[inline(always)]
    pub fn find(&self, parent: NodeId, key: Key) -> Option<NodeId> {
        let is_it = |entry: &Entry| {
            (entry.head == key.head)
                & (entry.parent == parent)
                & (entry.length as usize == key.bytes.len())
                && (entry.length <= 16 || *self.names[entry.node.index()] == *key.bytes)
        };
        self.table.find(spread(self.hash(parent, key)), is_it).map(|entry| entry.node)
    }

    pub fn insert(&mut self, parent: NodeId, key: Key, node: NodeId) {
        let entry = Entry {
            head: key.head,
            parent,
            length: key.bytes.len() as u32,
            node,
            hash: self.hash(parent, key),
        };
        self.names[node.index()] = key.bytes.into();
        self.table.insert_unique(spread(entry.hash), entry, |entry| spread(entry.hash));
    }

    /// Forgets a member, and returns its name.
    pub fn remove(&mut self, parent: NodeId, node: NodeId) -> String {
        let name = std::mem::take(&mut self.names[node.index()]);
        if let Ok(entry) = self
            .table
            .find_entry(spread(self.hash(parent, Key::new(&name))), |entry| entry.node == node)
        {
            entry.remove();
        }
        Key::new(&name).to_name()
    }
}

/// The table takes its slot from the low bits of a hash and its tag from the high ones.
#[inline(always)]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
