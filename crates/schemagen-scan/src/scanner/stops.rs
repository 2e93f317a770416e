//! Gets a walk past each place where it stops: tells the visitor what is new, reads the rarer forms
//! of a token, or finds the fault.

use fearless_simd::Simd;

use super::tokens::plain_scalar;
use super::walk::{Bracket, Level, Next, Stop, Walk};
use super::{Flaw, Key, NodeId, Scalar, Scanner, Span, Visitor, string_oddity};

impl<'a, S: Simd, V: Visitor> Scanner<'a, S, V> {
    /// Reads the value at `walk.at`, with all that is nested in it, and returns its end.
    #[inline(always)]
    pub(super) fn value(&mut self, walk: &mut Walk) -> Option<usize> {
        let (text, mut next) = (self.text, Next::Value);
        loop {
            let Err(stop) = walk.run(self.simd, text, self.visitor.paths(), next) else {
                return Some(walk.at);
            };
            // The visitor must hear where this record ends.
            walk.separator = None;
            // A copy, so that the walk itself can stay in registers.
            let mut stopped = Walk { levels: walk.levels, ..*walk };
            next = self.get_past(stop, &mut stopped)?;
            (walk.at, walk.node, walk.depth) = (stopped.at, stopped.node, stopped.depth);
        }
    }

    #[cold]
    #[inline(never)]
    fn get_past(&mut self, stop: Stop, walk: &mut Walk) -> Option<Next> {
        self.depth = walk.depth;
        match stop {
            Stop::Value => self.any_value(walk),
            Stop::Gap if walk.level().bracket == Bracket::Curly => self.any_member(walk),
            Stop::Gap => self
                .skip_to_more(walk)
                .then_some(Next::Gap)
                .or_else(|| self.fail(Flaw::ArrayGoesOn, walk.at)),
            Stop::RepeatedKey => {
                self.visitor.repeated(walk.node, self.span(walk.level().start, walk.at));
                Some(Next::Value)
            }
        }
    }

    fn span(&self, start: usize, end: usize) -> Span<'a> {
        Span { text: &self.text.bytes[start..end], start, depth: self.depth }
    }

    /// Passes spaces and comments, and returns whether there were any.
    fn skip_to_more(&mut self, walk: &mut Walk) -> bool {
        let more = self.skip_space(walk.at);
        std::mem::replace(&mut walk.at, more) < more
    }

    fn any_value(&mut self, walk: &mut Walk) -> Option<Next> {
        self.skip_to_more(walk);
        let (text, at, node) = (self.text, walk.at, walk.node);
        match text.bytes[at] {
            b'[' | b'{' if walk.depth >= walk.room => return self.fail(Flaw::TooDeep, at),
            b'[' => {
                return Some(
                    walk.open_array(text, self.visitor.array(node, self.span(at, at + 1))),
                );
            }
            b'{' => {
                let parent = self.visitor.object(node, self.span(at, at + 1));
                let paths = self.visitor.paths();
                walk.open_object(parent, paths[parent].opening, &mut paths.serial);
            }
            b']' if walk.level().bracket == Bracket::Square => {
                if self.skip_space(walk.level().start + 1) != at {
                    return self.fail(Flaw::TrailingComma, at);
                }
            }
            _ => {
                let (scalar, end) =
                    plain_scalar(self.simd, text, at, |scalar, end| Some((scalar, end)))
                        .or_else(|| self.odd_scalar(at))?;
                if !self.visitor.paths()[node].pass(scalar) {
                    self.visitor.scalar(node, scalar, self.span(at, end));
                }
                walk.at = end;
            }
        }
        Some(Next::Gap)
    }

    fn odd_scalar(&mut self, at: usize) -> Option<(Scalar, usize)> {
        if self.opens_string(at) {
            let end = self.odd_string(at)?;
            let is_odd = string_oddity(&self.text.bytes[at..end]).is_some();
            Some((if is_odd { Scalar::OddString } else { Scalar::String }, end))
        } else {
            Some((Scalar::OtherNumber, self.odd_number(at)?))
        }
    }

    fn any_member(&mut self, walk: &mut Walk) -> Option<Next> {
        let (from, Level { parent, serial, start, .. }) = (walk.at, *walk.level());
        walk.at = self.skip_space(from + usize::from(from == start));
        let key_at = match self.text.bytes[walk.at] {
            b'}' => return Some(self.close_object(walk)),
            _ if from == start => walk.at,
            b',' => self.skip_space(walk.at + 1),
            _ => return self.fail(Flaw::ObjectGoesOn, walk.at),
        };
        if self.text.bytes[key_at] == b'}' {
            return self.fail(Flaw::TrailingComma, key_at);
        }
        let key_end = self.any_key(key_at)?;
        let (key, span, paths) =
            (Key::new(self.key), self.span(key_at, key_end), self.visitor.paths());
        let known = paths[parent].map_values.or_else(|| paths.keys.find(parent, key));
        let member = known.unwrap_or_else(|| self.visitor.member(parent, self.key, span));

        let colon = self.skip_space(key_end);
        if self.text.bytes[colon] != b':' {
            return self.fail(Flaw::Colon, colon);
        }
        walk.at = self.skip_space(colon + 1);
        let (previous, paths) = (std::mem::replace(&mut walk.node, member), self.visitor.paths());
        let is_repeated = if member == NodeId::UNTRACKED {
            false
        } else if paths[parent].map_values.is_some() {
            paths.map_keys.is_repeated(serial, Key::new(self.key))
        } else {
            paths.learn(previous, self.text.window(from), walk.at - from, member);
            std::mem::replace(&mut paths[member].last_object, serial) == serial
        };
        if is_repeated {
            return self.get_past(Stop::RepeatedKey, walk);
        }
        Some(Next::Value)
    }

    fn close_object(&mut self, walk: &mut Walk) -> Next {
        let Level { parent, serial, start, .. } = *walk.level();
        for index in 0..self.visitor.paths()[parent].required.len() {
            let paths = self.visitor.paths();
            let member = paths[parent].required[index];
            if paths[member].last_object != serial {
                self.visitor.missing(member, self.span(start, walk.at + 1));
            }
        }
        walk.close();
        Next::Gap
    }
}
