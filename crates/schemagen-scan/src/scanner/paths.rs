//! What the scanner knows of each path. It passes and counts whatever is familiar there, and
//! troubles its visitor only with the rest.

use std::ops::{Index, IndexMut};

use fearless_simd::{Simd, prelude::*, u8x32};

use super::keys::MapKeys;
use super::{KeyIndex, Kind, Scalar};

/// Where keys come in no order, learning from each miss would cost more than it saves.
const MISSES_PER_LESSON: u32 = 251;

/// A place in the tree of paths.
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

/// The values that a visitor need not hear of.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Familiar {
    pub null: bool,
    pub boolean: bool,
    pub string: bool,
    pub array: bool,
    pub object: bool,
    /// An integer with fewer digits than this.
    pub integer: u8,
    /// A fraction with fewer digits than these: before its point, after it, and in all.
    pub whole: u8,
    pub scale: u8,
    pub total: u8,
}

impl Familiar {
    pub const EVERYTHING: Self = Self {
        null: true,
        boolean: true,
        string: true,
        array: true,
        object: true,
        integer: u8::MAX,
        whole: u8::MAX,
        scale: u8::MAX,
        total: u8::MAX,
    };

    /// Keeps only the scalars that are familiar to `other` too. Nulls stay as they are.
    pub fn narrow_to(&mut self, other: Self) {
        self.boolean &= other.boolean;
        self.string &= other.string;
        self.integer = self.integer.min(other.integer);
        self.whole = self.whole.min(other.whole);
        self.scale = self.scale.min(other.scale);
        self.total = self.total.min(other.total);
    }

    /// The kind to count a scalar as, if it is familiar.
    #[inline(always)]
    fn kind_of(&self, scalar: Scalar) -> Option<Kind> {
        match scalar {
            Scalar::Null => self.null.then_some(Kind::Null),
            Scalar::Boolean => self.boolean.then_some(Kind::Boolean),
            Scalar::String => self.string.then_some(Kind::String),
            Scalar::Integer { digits } => (digits < self.integer).then_some(Kind::Integer),
            Scalar::Fraction { whole, scale, digits } => {
                (whole < self.whole && scale < self.scale && digits < self.total)
                    .then_some(Kind::Float)
            }
            Scalar::OddString | Scalar::OtherNumber => None,
        }
    }
}

/// The bytes that once led from one member's value to the next's, such as `, "id": `.
#[derive(Clone, Copy)]
#[repr(C)]
struct Route {
    /// A bit for each byte of `text` that counts.
    mask: u32,
    target: NodeId,
    text: [u8; 32],
}

impl Default for Route {
    /// Only invalid UTF-8 can match this.
    fn default() -> Self {
        Self { text: [0xff; 32], mask: u32::MAX, target: NodeId::UNTRACKED }
    }
}

/// Links are `UNTRACKED` until a visitor sets them.
#[derive(Default)]
#[repr(C, align(64))]
pub(crate) struct Node {
    /// The familiar values of each kind. A visitor may add the others.
    pub counts: [u64; Kind::ALL.len()],
    /// The serial of the last object that had this key.
    pub last_object: u64,
    pub familiar: Familiar,
    /// The two likeliest things to follow a value here.
    routes: [Route; 2],
    pub elements: NodeId,
    /// Stands for an object's brace when its first key is predicted.
    pub opening: NodeId,
    /// If the objects here are maps, where every key leads.
    pub map_values: Option<NodeId>,
    /// The members that each object here must have.
    pub required: Box<[NodeId]>,
}

impl Node {
    /// Counts a scalar if it is familiar.
    #[inline(always)]
    pub(super) fn pass(&mut self, scalar: Scalar) -> bool {
        self.familiar.kind_of(scalar).map(|kind| self.counts[kind as usize] += 1).is_some()
    }

    /// The next member, and how far off its value is.
    #[inline(always)]
    pub(super) fn predict<S: Simd>(&self, upcoming: u8x32<S>) -> Option<(NodeId, usize)> {
        for route in &self.routes {
            let equal = upcoming.simd_eq(u8x32::load_array_ref(upcoming.simd, &route.text));
            if !(equal.to_bitmask() as u32) & route.mask == 0 {
                return Some((route.target, route.mask.count_ones() as usize));
            }
        }
        None
    }
}

pub(crate) struct Paths {
    pub nodes: Vec<Node>,
    pub keys: KeyIndex,
    pub(super) map_keys: MapKeys,
    /// How many objects have opened.
    pub(super) serial: u64,
    /// How many more predictions may fail before one is learnt from.
    pub(super) misses_to_ignore: u32,
}

impl Default for Paths {
    /// Has `UNTRACKED`, where everything is familiar, and `ROOT`, where nothing is.
    fn default() -> Self {
        let untracked = Node {
            familiar: Familiar::EVERYTHING,
            map_values: Some(NodeId::UNTRACKED),
            ..Node::default()
        };
        Self {
            nodes: vec![untracked, Node::default()],
            keys: KeyIndex::default(),
            map_keys: MapKeys::default(),
            serial: 0,
            misses_to_ignore: 0,
        }
    }
}

impl Paths {
    pub fn add(&mut self) -> NodeId {
        self.nodes.push(Node::default());
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// Remembers that the first `length` bytes of `text` led from `previous` to `target`.
    pub(super) fn learn(
        &mut self,
        previous: NodeId,
        text: &[u8; 32],
        length: usize,
        target: NodeId,
    ) {
        self.misses_to_ignore = MISSES_PER_LESSON;
        if length <= text.len() && previous != NodeId::UNTRACKED && target != NodeId::UNTRACKED {
            let route = Route { text: *text, mask: u32::MAX >> (32 - length), target };
            let [first, second] = &mut self.nodes[previous.index()].routes;
            let is_free = |route: &Route| route.target == NodeId::UNTRACKED;
            if is_free(second) {
                self.misses_to_ignore = 0;
            }
            if is_free(second) && !is_free(first) {
                *second = route;
            } else {
                *second = std::mem::replace(first, route);
            }
        }
    }
}

impl Index<NodeId> for Paths {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl IndexMut<NodeId> for Paths {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.index()]
    }
}
