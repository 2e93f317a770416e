//! The hot loop. It goes as far as the text is familiar, then stops and says why, so that it makes
//! no call but for a map's keys, and keeps its state in registers. Nesting is a stack and not
//! recursion, since a call costs more than a short array does.

use std::hint::cold_path;

use fearless_simd::{Simd, prelude::*, u8x32};

use super::keys::{KeyIndex, MapKeys};
use super::paths::Node;
use super::tokens::{plain_key, plain_scalar};
use super::{Kind, NodeId, Paths, Surveyed};

/// Room for more levels than any limit allows. A power of two, so that a mask replaces a check.
pub(super) const LEVELS: usize = 1024;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Bracket {
    /// The level around a whole record.
    #[default]
    None,
    Square,
    Curly,
}

/// An array or an object that is open.
#[derive(Clone, Copy, Default)]
pub(super) struct Level {
    pub bracket: Bracket,
    pub node: NodeId,
    /// The node whose members an object's keys name.
    pub parent: NodeId,
    /// Tells an object from all others.
    pub serial: u64,
    pub start: usize,
}

/// What a walk stands before.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Next {
    /// A value of `node`, perhaps after spaces.
    Value,
    /// Whatever follows a value of `node`, or the brace of an object.
    Gap,
}

/// What a walk could not pass.
pub(super) enum Stop {
    Value,
    Gap,
    /// The key before this value was in its object already.
    RepeatedKey,
}

pub(super) struct Walk<'a> {
    pub at: usize,
    pub node: NodeId,
    pub depth: usize,
    /// The deepest that it may go.
    pub room: usize,
    pub levels: &'a mut [Level; LEVELS],
    /// If this byte and a brace follow the record, the walk goes on into that next one.
    pub separator: Option<u8>,
    /// How many records it has left behind in that way.
    pub passed: u64,
}

impl<'a> Walk<'a> {
    #[inline(always)]
    pub fn new(levels: &'a mut [Level; LEVELS], at: usize, room: usize) -> Self {
        Self { at, node: NodeId::ROOT, depth: 0, room, levels, separator: None, passed: 0 }
    }
    #[inline(always)]
    pub fn level(&self) -> &Level {
        &self.levels[self.depth % LEVELS]
    }

    /// Where the last record that it entered starts.
    pub fn record_start(&self) -> usize {
        self.levels[1].start
    }

    #[inline(always)]
    fn push(&mut self, bracket: Bracket) -> &mut Level {
        self.depth += 1;
        let level = &mut self.levels[self.depth % LEVELS];
        (level.bracket, level.node, level.start) = (bracket, self.node, self.at);
        level
    }

    #[inline(always)]
    pub fn open_array(&mut self, text: Surveyed, elements: NodeId) -> Next {
        self.push(Bracket::Square);
        (self.at, self.node) = (self.at + 1, elements);
        if text.byte(self.at) == b']' { Next::Gap } else { Next::Value }
    }

    /// Stays on the brace, which is part of the way to the first key.
    #[inline(always)]
    pub fn open_object(&mut self, parent: NodeId, opening: NodeId, serial: &mut u64) {
        *serial += 1;
        let level = self.push(Bracket::Curly);
        (level.parent, level.serial) = (parent, *serial);
        self.node = opening;
    }

    #[inline(always)]
    pub fn close(&mut self) {
        (self.at, self.node) = (self.at + 1, self.level().node);
        self.depth -= 1;
    }

    /// Goes on until it must stop.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        text: Surveyed,
        paths: &mut Paths,
        next: Next,
    ) -> Result<(), Stop> {
        let Paths { nodes, keys, map_keys, serial, misses_to_ignore } = paths;
        let mut run = Run { simd, text: text.checked(), keys, map_keys, serial, misses_to_ignore };
        let nodes = &mut nodes[..];
        if next == Next::Value {
            run.descend(self, nodes)?;
        }
        loop {
            match self.level().bracket {
                Bracket::Curly => run.members(self, nodes)?,
                Bracket::Square => run.elements(self, nodes)?,
                Bracket::None => {
                    let [first, second] = *run.text.window(self.at);
                    if Some(first) != self.separator || second != b'{' {
                        return Ok(());
                    }
                    (self.at, self.node, self.passed) =
                        (self.at + 1, NodeId::ROOT, self.passed + 1);
                    run.descend(self, nodes)?;
                }
            }
        }
    }
}

/// What a walk reads until its next stop.
struct Run<'a, S> {
    simd: S,
    text: Surveyed<'a>,
    keys: &'a KeyIndex,
    map_keys: &'a mut MapKeys,
    serial: &'a mut u64,
    misses_to_ignore: &'a mut u32,
}

#[inline(always)]
fn stop<T>(why: Stop) -> Result<T, Stop> {
    cold_path();
    Err(why)
}

impl<S: Simd> Run<'_, S> {
    /// Goes from a value to the first gap: after it, or inside it.
    #[inline(always)]
    fn descend(&mut self, walk: &mut Walk, nodes: &mut [Node]) -> Result<(), Stop> {
        loop {
            let (node, first) = (&mut nodes[walk.node.index()], self.text.byte(walk.at));
            if first == b'[' && node.familiar.array && walk.depth < walk.room {
                node.counts[Kind::Array as usize] += 1;
                if walk.open_array(self.text, node.elements) == Next::Gap {
                    return Ok(());
                }
            } else if first == b'{' && node.familiar.object && walk.depth < walk.room {
                node.counts[Kind::Object as usize] += 1;
                walk.open_object(walk.node, node.opening, self.serial);
                return Ok(());
            } else if self.pass_scalar(walk, node) {
                return Ok(());
            } else if !self.pass_blanks(walk) {
                return stop(Stop::Value);
            }
        }
    }

    /// Goes to the end of an array, or into one of its elements.
    #[inline(always)]
    fn elements(&mut self, walk: &mut Walk, nodes: &mut [Node]) -> Result<(), Stop> {
        loop {
            let [first, second] = *self.text.window(walk.at);
            if first == b',' {
                walk.at += 1;
                if second == b' ' {
                    // A branch, which is predictable, and not a sum, which the value would wait for.
                    cold_path();
                    walk.at += 1;
                }
                if second | 0x20 == b'{' || !self.pass_scalar(walk, &mut nodes[walk.node.index()]) {
                    return self.descend(walk, nodes);
                }
            } else if first == b']' {
                walk.close();
                return Ok(());
            } else if !self.pass_blanks(walk) {
                return stop(Stop::Gap);
            }
        }
    }

    /// Goes to the end of an object, or into one of its members.
    #[inline(always)]
    fn members(&mut self, walk: &mut Walk, nodes: &mut [Node]) -> Result<(), Stop> {
        let Level { parent, serial, start, .. } = *walk.level();
        let mut node = &mut nodes[walk.node.index()];
        loop {
            // Keys mostly come in the order they came before, so one comparison usually covers the
            // comma, the key, the colon and the spaces between.
            let upcoming = u8x32::load_array_ref(self.simd, self.text.window(walk.at));
            (walk.node, walk.at) = if let Some((member, length)) = node.predict(upcoming) {
                (member, walk.at + length)
            } else if self.text.window::<2>(walk.at)[0]
                != if walk.at == start { b'{' } else { b',' }
            {
                return self.close_object(walk, nodes);
            } else {
                let Some((key, value_at)) = plain_key(self.simd, self.text, walk.at + 1) else {
                    if walk.at != start || self.text.byte(start + 1) != b'}' {
                        return stop(Stop::Gap);
                    }
                    walk.at += 1;
                    return self.close_object(walk, nodes);
                };
                if let Some(values) = nodes[parent.index()].map_values {
                    // So that the call below costs the other members no register.
                    cold_path();
                    // Half of a surrogate pair is a fault in a key, though not in a value.
                    if key.has_backslash(self.simd) {
                        return stop(Stop::Gap);
                    }
                    (walk.node, walk.at) = (values, value_at);
                    if values != NodeId::UNTRACKED && self.map_keys.is_repeated(serial, key) {
                        return stop(Stop::RepeatedKey);
                    }
                    return self.descend(walk, nodes);
                }
                let Some(less) = self.misses_to_ignore.checked_sub(1) else {
                    return stop(Stop::Gap);
                };
                *self.misses_to_ignore = less;
                let Some(member) = self.keys.find(parent, key) else { return stop(Stop::Gap) };
                (member, value_at)
            };
            node = &mut nodes[walk.node.index()];
            if std::mem::replace(&mut node.last_object, serial) == serial {
                return stop(Stop::RepeatedKey);
            } else if !self.pass_scalar(walk, node) {
                return self.descend(walk, nodes);
            }
        }
    }

    #[inline(always)]
    fn close_object(&mut self, walk: &mut Walk, nodes: &[Node]) -> Result<(), Stop> {
        let (brace, Level { parent, serial, .. }) =
            (self.text.skip_blanks(self.simd, walk.at), *walk.level());
        if self.text.byte(brace) != b'}' {
            return stop(Stop::Gap);
        }
        for member in &nodes[parent.index()].required {
            if nodes[member.index()].last_object != serial {
                return stop(Stop::Gap);
            }
        }
        walk.at = brace;
        walk.close();
        Ok(())
    }

    #[inline(always)]
    fn pass_scalar(&self, walk: &mut Walk, node: &mut Node) -> bool {
        let end = plain_scalar(
            self.simd,
            self.text,
            walk.at,
            #[inline(always)]
            |scalar, end| node.pass(scalar).then_some(end),
        );
        end.map(|end| walk.at = end).is_some()
    }

    #[inline(always)]
    fn pass_blanks(&self, walk: &mut Walk) -> bool {
        let more = self.text.skip_blanks(self.simd, walk.at);
        std::mem::replace(&mut walk.at, more) < more
    }
}
