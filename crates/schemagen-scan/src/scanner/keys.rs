//! From an object's node and a key to the member's node, by hash.

use std::hash::{BuildHasher, Hasher};

use fearless_simd::{Simd, prelude::*, u8x16};
use hashbrown::hash_table::{Entry, HashTable};

use super::NodeId;

/// The name of a member.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    /// The first bytes, zero-filled: all there is to compare of most keys.
    head: [u128; 2],
    tail: &'a [u8],
    /// The length, marked if the name has a backslash, so that no raw text can equal it.
    size: u32,
}

impl<'a> Key<'a> {
    pub(super) const HEAD: usize = 32;

    /// A key with its escapes undone.
    pub fn new(name: &'a [u8]) -> Self {
        let (head, tail) = name.split_at(name.len().min(Self::HEAD));
        let mut padded = [0; Self::HEAD];
        padded[..head.len()].copy_from_slice(head);
        let mark = u32::from(name.contains(&b'\\')) << 31;
        Self { tail, size: name.len() as u32 | mark, ..Self::raw(&padded, head.len()) }
    }

    /// The key in the first `length` bytes of `text`, escapes and all.
    #[inline(always)]
    pub(super) fn raw(text: &[u8; 32], length: usize) -> Self {
        const MASKS: &[u8] = [[0xff; 32], [0; 32]].as_flattened();
        let (text, mask) = (text.as_chunks().0, MASKS[32 - length..][..32].as_chunks().0);
        let half = |at: usize| u128::from_le_bytes(text[at]) & u128::from_le_bytes(mask[at]);
        Self { head: [half(0), half(1)], tail: &[], size: length as u32 }
    }

    #[inline(always)]
    pub(super) fn has_backslash<S: Simd>(self, simd: S) -> bool {
        let [low, high] = self.head.map(|half| u8x16::load_array_ref(simd, &half.to_le_bytes()));
        (low.simd_eq(b'\\') | high.simd_eq(b'\\')).any_true()
    }
}

struct KnownKey {
    head: [u128; 2],
    tail: Box<[u8]>,
    parent_and_size: u64,
    node: NodeId,
}

#[derive(Default)]
pub(crate) struct KeyIndex {
    table: HashTable<KnownKey>,
    hasher: foldhash::fast::RandomState,
}

#[inline(always)]
fn parent_and_size(parent: NodeId, key: Key) -> u64 {
    u64::from(parent.0) << 32 | u64::from(key.size)
}

#[inline(always)]
fn hash(state: &impl BuildHasher, parent_and_size: u64, head: [u128; 2], tail: &[u8]) -> u64 {
    let mut hasher = state.build_hasher();
    hasher.write_u128(head[0] ^ u128::from(parent_and_size) << 64);
    if parent_and_size as u32 > 16 {
        hasher.write_u128(head[1]);
        if !tail.is_empty() {
            hasher.write(tail);
        }
    }
    hasher.finish()
}

/// The keys that the maps of one piece have had, each as a hash of its object and its name. With
/// 64 bits, a false repeat is too unlikely to matter.
#[derive(Default)]
pub(super) struct MapKeys {
    hashes: HashTable<u64>,
    hasher: foldhash::quality::FixedState,
}

impl MapKeys {
    /// Notes a key of the object numbered `serial`, and returns whether it was there already.
    #[inline(never)]
    pub fn is_repeated(&mut self, serial: u64, key: Key) -> bool {
        let hash = self.hasher.hash_one((serial, key.size, key.head[0], key.head[1], key.tail));
        match self.hashes.entry(hash, |known| *known == hash, |known| *known) {
            Entry::Occupied(_) => true,
            Entry::Vacant(place) => {
                place.insert(hash);
                false
            }
        }
    }

    pub fn clear(&mut self) {
        self.hashes.clear();
    }
}

impl KeyIndex {
    #[inline(always)]
    pub fn find(&self, parent: NodeId, key: Key) -> Option<NodeId> {
        let parent_and_size = parent_and_size(parent, key);
        // The table's own `find` is not inlined, and a call would cost as much as the search.
        for entry in self.table.iter_hash(hash(&self.hasher, parent_and_size, key.head, key.tail)) {
            let has_rest = || {
                entry.head[1] == key.head[1] && (key.tail.is_empty() || *entry.tail == *key.tail)
            };
            if entry.head[0] == key.head[0]
                && entry.parent_and_size == parent_and_size
                && (key.size <= 16 || has_rest())
            {
                return Some(entry.node);
            }
        }
        None
    }

    pub fn insert(&mut self, parent: NodeId, key: Key, node: NodeId) {
        let entry = KnownKey {
            head: key.head,
            tail: key.tail.into(),
            parent_and_size: parent_and_size(parent, key),
            node,
        };
        let rehash =
            |entry: &KnownKey| hash(&self.hasher, entry.parent_and_size, entry.head, &entry.tail);
        self.table.insert_unique(rehash(&entry), entry, rehash);
    }

    /// Forgets a member.
    pub fn remove(&mut self, parent: NodeId, key: Key, node: NodeId) {
        let hash = hash(&self.hasher, parent_and_size(parent, key), key.head, key.tail);
        if let Ok(entry) = self.table.find_entry(hash, |entry| entry.node == node) {
            entry.remove();
        }
    }
}
