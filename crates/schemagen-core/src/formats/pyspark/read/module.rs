//! The state of a module while it is followed: its scopes, and what their names are bound to.

use std::collections::{BTreeSet, HashMap, HashSet};

use ruff_python_parser::{ParseError, ParseErrorType};
use ruff_text_size::{TextRange, TextSize};

use super::definitions::Definitions;
use super::functions::Frame;
use super::objects::{Cause, Id, Object, Objects};

const MAX_STEPS: usize = 20_000_000;

#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub value: Id,
    pub range: TextRange,
    /// The id of the next object when it was made.
    since: Id,
    pub is_in_function: bool,
}

impl Binding {
    pub fn with_value(self, value: Id) -> Self {
        Self { value, ..self }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum ScopeKind {
    /// The module, or a comprehension.
    #[default]
    Plain,
    Class,
    Function,
}

#[derive(Default)]
struct Scope {
    kind: ScopeKind,
    name: String,
    /// The id of the next object when it began.
    start: Id,
    bindings: HashMap<String, Binding>,
    /// For a function, what it returns so far.
    result: Option<Binding>,
}

pub(super) struct Module<'a> {
    pub source: &'a str,
    /// In order of place.
    errors: Vec<&'a ParseError>,
    pub objects: Objects,
    scopes: Vec<Scope>,
    /// The first object of the innermost branch or loop. What is older may or may not be changed.
    branch_start: Id,
    /// The innermost function that is being followed.
    pub frame: Option<Frame>,
    pub definitions: Definitions<'a>,
    /// The places of the functions that are being followed. None is followed from within itself.
    pub active: HashSet<TextRange>,
    /// How many bytes of code calls have followed, and the functions that were past the limit.
    pub followed: usize,
    pub postponed: BTreeSet<(TextSize, TextSize)>,
    /// How many objects calls and changes have gone through.
    pub steps: usize,
    /// The syntax error in the statement that is being followed.
    pub fault: Option<TextRange>,
    /// The last value of each variable, with its scopes before its name.
    pub variables: Vec<(Vec<String>, Binding)>,
    /// For each name, a holder of what any class or object has had as that attribute.
    pub attributes: HashMap<String, Id>,
    /// Every struct that a call makes.
    pub structs: Vec<(Id, TextRange)>,
}

impl<'a> Module<'a> {
    pub fn new(source: &'a str, errors: &'a [ParseError], definitions: Definitions<'a>) -> Self {
        let mut errors: Vec<_> = errors.iter().collect();
        errors.sort_by_key(|error| error.location.start());
        Self {
            source,
            errors,
            objects: Objects::default(),
            scopes: Vec::new(),
            branch_start: 0,
            frame: None,
            definitions,
            active: HashSet::new(),
            followed: 0,
            postponed: BTreeSet::new(),
            steps: 0,
            fault: None,
            variables: Vec::new(),
            attributes: HashMap::new(),
            structs: Vec::new(),
        }
    }

    /// Counts work that can grow faster than the module does.
    pub fn may_step(&mut self, count: usize) -> bool {
        self.steps += count;
        self.steps <= MAX_STEPS
    }

    pub fn look_up(&mut self, name: &str, range: TextRange) -> Id {
        self.bound(name)
            .unwrap_or_else(|| self.objects.add(Object::Imported(name.to_owned(), range)))
    }

    pub fn note_attribute(&mut self, name: &str, value: Id, range: TextRange) {
        let entry = self.attributes.entry(name.to_owned());
        let holder = *entry.or_insert_with(|| self.objects.computed(range));
        self.objects.hold(holder, vec![value]);
    }

    pub fn function_depth(&self) -> usize {
        self.scopes.iter().filter(|scope| scope.kind == ScopeKind::Function).count()
    }

    /// Follows code again, in the scopes around an earlier object. It defines no further tables.
    pub fn as_seen_from<T>(&mut self, object: Id, follow: impl FnOnce(&mut Self) -> T) -> T {
        let around = self.scopes.partition_point(|scope| scope.start <= object).max(1);
        let hidden = self.scopes.split_off(around.min(self.scopes.len()));
        let (variables, structs, fault) = (self.variables.len(), self.structs.len(), self.fault);
        let result = follow(self);
        self.scopes.extend(hidden);
        self.variables.truncate(variables);
        self.structs.truncate(structs);
        self.fault = fault;
        result
    }

    /// A method does not see the names of its class.
    pub fn bound(&self, name: &str) -> Option<Id> {
        let scopes = self.scopes.iter().rev().enumerate();
        let mut seen =
            scopes.filter(|(distance, scope)| *distance == 0 || scope.kind != ScopeKind::Class);
        seen.find_map(|(_, scope)| Some(scope.bindings.get(name)?.value))
    }

    pub fn is_in_class(&self) -> bool {
        self.scopes.last().is_some_and(|scope| scope.kind == ScopeKind::Class)
    }

    /// Whether an object or a binding is from before the innermost branch or loop.
    pub fn is_before_branch(&self, id: Id) -> bool {
        id < self.branch_start
    }

    /// Follows code that may run once, many times or never.
    pub fn in_branch<T>(&mut self, follow: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.objects.boundary();
        let outer = std::mem::replace(&mut self.branch_start, start);
        let result = follow(self);
        self.branch_start = outer;
        result
    }

    /// Returns the scope's attributes, and what it returns.
    pub fn in_scope(
        &mut self,
        name: &str,
        kind: ScopeKind,
        follow: impl FnOnce(&mut Self),
    ) -> (HashMap<String, Id>, Option<Id>) {
        let start = self.objects.next_id();
        self.scopes.push(Scope { kind, name: name.to_owned(), start, ..Scope::default() });
        follow(self);
        let names = self.scopes.iter().map(|scope| scope.name.clone());
        let path: Vec<_> = names.filter(|name| !name.is_empty()).collect();
        let mut scope = self.scopes.pop().unwrap_or_default();
        let mut attributes = HashMap::new();
        // What such a function makes may rest on a change that was not made.
        let is_unsure = kind == ScopeKind::Function
            && self.frame.as_ref().is_some_and(|own| !own.changes.is_empty());
        for binding in scope.bindings.values_mut().chain(&mut scope.result) {
            if is_unsure && self.objects.is_struct(binding.value) {
                binding.value =
                    self.objects.either(vec![binding.value], Cause::Computed, binding.range);
            }
        }
        for (name, binding) in scope.bindings {
            if matches!(self.objects.get(binding.value), Object::Struct(_) | Object::Dict(_)) {
                self.variables.push(([&path[..], std::slice::from_ref(&name)].concat(), binding));
            }
            if kind == ScopeKind::Class {
                self.note_attribute(&name, binding.value, binding.range);
            }
            attributes.insert(name, binding.value);
        }
        let is_variable =
            |result: &Binding| attributes.values().any(|value| *value == result.value);
        let result =
            scope.result.filter(|result| !self.is_outer(result.value) && !is_variable(result));
        // A lambda has no name to give a table.
        self.variables.extend(result.filter(|_| !name.is_empty()).map(|binding| (path, binding)));
        (attributes, scope.result.map(|result| result.value))
    }

    pub fn bind(&mut self, name: &str, value: Id, range: TextRange) {
        let old = self.scopes.last().and_then(|scope| scope.bindings.get(name)).copied();
        let binding = self.rebound(old, value, range);
        if let Some(scope) = self.scopes.last_mut() {
            scope.bindings.insert(name.to_owned(), binding);
        }
    }

    /// A struct that may have been replaced, or has been by who knows what, is still a table.
    fn rebound(&mut self, old: Option<Binding>, mut value: Id, range: TextRange) -> Binding {
        if let Some(old) = old {
            let is_conditional = self.is_before_branch(old.since);
            let is_unknown = self.objects.get(value).is_unknown();
            // As where `try` and `except` import one name from two places.
            let is_import = matches!((self.objects.get(old.value), self.objects.get(value)), (Object::Imported(one, _), Object::Imported(other, _)) if one == other);
            if is_conditional && !is_import {
                value = self.objects.either(vec![old.value, value], Cause::Conditional, range);
            } else if is_unknown && self.objects.is_struct(old.value) {
                let unknown = self.objects.one_of(vec![value], Cause::Computed, range);
                value = self.objects.add(Object::Struct(unknown));
            }
        }
        Binding {
            value,
            range,
            since: self.objects.next_id(),
            is_in_function: self.frame.is_some(),
        }
    }

    /// Notes what the function returns.
    pub fn give_back(&mut self, mut value: Id, range: TextRange) {
        let earlier = self.scopes.last().and_then(|scope| scope.result);
        if earlier.is_some()
            || self.frame.as_ref().is_some_and(|own| self.is_before_branch(own.start))
        {
            let values = earlier.iter().map(|one| one.value).chain([value]).collect();
            value = self.objects.either(values, Cause::Conditional, range);
        }
        if let Some(scope) = self.scopes.last_mut() {
            scope.result = Some(Binding { value, range, since: 0, is_in_function: true });
        }
    }

    /// The first syntax error in a statement. A missing bracket shows only after it.
    pub fn fault_in(&self, range: TextRange) -> Option<TextRange> {
        let first = self.errors.partition_point(|error| error.location.start() < range.start());
        let error = self.errors.get(first)?;
        let gap = self.source.get(range.end().to_usize()..error.location.start().to_usize());
        let wants_more = matches!(
            error.error,
            ParseErrorType::ExpectedToken { .. } | ParseErrorType::Lexical(_)
        );
        let is_here = gap.is_none_or(|gap| wants_more && gap.trim_start().is_empty());
        is_here.then_some(error.location)
    }
}
