//! The state of a module while it is followed: its scopes, and what their names are bound to.

use std::collections::HashMap;

use ruff_python_parser::{ParseError, ParseErrorType};
use ruff_text_size::TextRange;

use super::functions::Function;
use super::objects::{Cause, Id, Object, Objects};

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
    pub function: Option<Function>,
    /// The syntax error in the statement that is being followed.
    pub fault: Option<TextRange>,
    /// The last value of each variable, with its scopes before its name.
    pub variables: Vec<(Vec<String>, Binding)>,
    /// What any method last assigned to each attribute of `self`.
    pub own_attributes: HashMap<String, Id>,
    /// Every struct that a call makes.
    pub structs: Vec<(Id, TextRange)>,
}

impl<'a> Module<'a> {
    pub fn new(source: &'a str, errors: &'a [ParseError]) -> Self {
        let mut errors: Vec<_> = errors.iter().collect();
        errors.sort_by_key(|error| error.location.start());
        Self {
            source,
            errors,
            objects: Objects::default(),
            scopes: Vec::new(),
            branch_start: 0,
            function: None,
            fault: None,
            variables: Vec::new(),
            own_attributes: HashMap::new(),
            structs: Vec::new(),
        }
    }

    pub fn look_up(&mut self, name: &str, range: TextRange) -> Id {
        let Some(value) = self.bound(name) else {
            return self.objects.add(Object::Imported(name.to_owned(), range));
        };
        let is_own = self.scopes.last().is_some_and(|scope| scope.bindings.contains_key(name));
        if let Some(function) =
            self.function.as_mut().filter(|function| !is_own && value < function.start)
        {
            function.captured.push((name.to_owned(), value));
        }
        value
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
        self.scopes.push(Scope { kind, name: name.to_owned(), ..Scope::default() });
        follow(self);
        let names = self.scopes.iter().map(|scope| scope.name.clone());
        let path: Vec<_> = names.filter(|name| !name.is_empty()).collect();
        let mut scope = self.scopes.pop().unwrap_or_default();
        let mut attributes = HashMap::new();
        // What such a function makes may rest on a change that was not made.
        let is_unsure = kind == ScopeKind::Function
            && self.function.as_ref().is_some_and(|own| !own.changed.is_empty());
        for binding in scope.bindings.values_mut().chain(&mut scope.result) {
            if is_unsure && self.objects.is_struct(binding.value) {
                binding.value = self.objects.unknown_struct(Cause::Computed, binding.range);
            }
        }
        for (name, binding) in scope.bindings {
            if matches!(self.objects.get(binding.value), Object::Struct(_) | Object::Dict(_)) {
                self.variables.push(([&path[..], std::slice::from_ref(&name)].concat(), binding));
            }
            attributes.insert(name, binding.value);
        }
        let is_variable =
            |result: &Binding| attributes.values().any(|value| *value == result.value);
        let result =
            scope.result.filter(|result| !self.is_outer(result.value) && !is_variable(result));
        self.variables.extend(result.map(|binding| (path, binding)));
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
            let cause = if is_conditional { Cause::Conditional } else { Cause::Computed };
            let is_struct = self.objects.is_struct(old.value) || self.objects.is_struct(value);
            // As where `try` and `except` import one name from two places.
            let is_import = matches!((self.objects.get(old.value), self.objects.get(value)), (Object::Imported(one, _), Object::Imported(other, _)) if one == other);
            if is_struct && (is_conditional || is_unknown) {
                value = self.objects.unknown_struct(cause, range);
            } else if is_conditional && !is_import {
                value = self.objects.add(Object::Unknown(cause, range));
            }
        }
        Binding {
            value,
            range,
            since: self.objects.next_id(),
            is_in_function: self.function.is_some(),
        }
    }

    /// Notes what the function returns.
    pub fn give_back(&mut self, mut value: Id, range: TextRange) {
        let earlier = self.scopes.last().and_then(|scope| scope.result);
        if earlier.is_some()
            || self.function.as_ref().is_some_and(|own| self.is_before_branch(own.start))
        {
            let is_struct = self.objects.is_struct(value)
                || earlier.is_some_and(|one| self.objects.is_struct(one.value));
            value = match is_struct {
                true => self.objects.unknown_struct(Cause::Conditional, range),
                false => self.objects.add(Object::Unknown(Cause::Conditional, range)),
            };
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
