//! Changes to objects. One that is not sure to happen, or is not followed, leaves its object unknown.

use std::collections::HashSet;

use ruff_text_size::TextRange;

use super::module::Module;
use super::objects::{Cause, Id, Object};

/// The methods that change a struct, a list or a dict.
pub(super) const METHODS: [&str; 12] = [
    "add",
    "append",
    "extend",
    "insert",
    "pop",
    "remove",
    "sort",
    "reverse",
    "clear",
    "update",
    "setdefault",
    "popitem",
];

/// What a function does to something outside it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Change {
    /// A list or a dict gets other items.
    Items(Id),
    /// An object changes, or anything in it.
    Anything(Id),
    /// A value is bound to a `global` or `nonlocal` name.
    Name(Id, String),
}

impl Module<'_> {
    /// Makes the changes of a call.
    pub fn apply(&mut self, changes: &[Change], range: TextRange) {
        if !self.may_step(changes.len()) {
            return;
        }
        let mut seen = HashSet::new();
        for change in changes.iter().filter(|change| seen.insert(*change)) {
            match change {
                Change::Items(list) => self.lose_track_of(*list, range),
                Change::Anything(object) => self.spoil(*object, range),
                Change::Name(value, name) => {
                    let old = self.look_up(name, range);
                    let either = self.objects.one_of(vec![old, *value], Cause::Computed, range);
                    self.bind(name, either, range);
                    self.note(change.clone());
                }
            }
        }
    }

    fn note(&mut self, change: Change) {
        if let Some(frame) = &mut self.frame {
            frame.changes.push(change);
        }
    }

    /// Whether an object is from outside the function that is being followed.
    pub fn is_outer(&self, object: Id) -> bool {
        self.frame.as_ref().is_some_and(|frame| object < frame.start)
    }

    /// Notes that an object, or anything in it, is changed in a way that is not followed.
    pub fn spoil(&mut self, object: Id, range: TextRange) {
        let (mut pending, mut seen) = (vec![object], HashSet::new());
        while let Some(id) = pending.pop().filter(|_| self.may_step(1)) {
            let is_changeable = self.objects.get(id).is_changeable();
            if !seen.insert(id) {
                continue;
            } else if is_changeable && self.is_outer(id) {
                self.note(Change::Anything(id));
                continue;
            }
            pending.extend(self.objects.inner(id));
            if is_changeable {
                self.objects.forget(id, Object::Unknown(Cause::Computed, range));
            }
        }
    }

    /// Notes that a list or a dict has other items than are known.
    pub fn lose_track_of(&mut self, list: Id, range: TextRange) {
        let unknown = self.objects.computed(range);
        self.change_list(list, None, Err(unknown), range);
    }

    /// Puts items into a list, by default at its end.
    pub fn change_list(
        &mut self,
        list: Id,
        at: Option<usize>,
        items: Result<Vec<Id>, Id>,
        range: TextRange,
    ) {
        if matches!(self.objects.get(list), Object::ItemOf(..)) {
            return self.spoil(list, range);
        }
        let (is_outer, is_conditional) = (self.is_outer(list), self.is_before_branch(list));
        let unknown = match (&items, self.fault, self.objects.get_mut(list)) {
            (_, _, Object::Unknown(..)) => None,
            _ if is_outer => {
                self.note(Change::Items(list));
                None
            }
            (_, Some(fault), _) => Some(Object::Unknown(Cause::InvalidSyntax, fault)),
            _ if is_conditional => Some(Object::Unknown(Cause::Conditional, range)),
            (Ok(items), _, Object::List(old)) => {
                let at = at.map_or(old.len(), |at| at.min(old.len()));
                old.splice(at..at, items.iter().copied());
                return;
            }
            (Ok(_), ..) => return,
            (Err(unknown), ..) => Some(self.objects.get(*unknown).clone()),
        };
        self.objects.hold(list, items.unwrap_or_else(|unknown| vec![unknown]));
        if let Some(unknown) = unknown {
            self.objects.forget(list, unknown);
        }
    }
}
