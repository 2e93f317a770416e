//! The state of a module while it is followed: its scopes, and what their names are bound to.

use std::collections::HashMap;

use ruff_python_parser::{ParseError, ParseErrorType};
use ruff_text_size::TextRange;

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

/// The module, a class or a function.
#[derive(Default)]
struct Scope {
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
    pub branch_start: Id,
    /// The first object of the innermost function. What is older is not changed, since nothing
    /// says that the function is called.
    pub function_start: Id,
    /// The syntax error in the statement that is being followed.
    pub fault: Option<TextRange>,
    /// The last value of each variable, with its scopes before its name.
    pub variables: Vec<(Vec<String>, Binding)>,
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
            function_start: 0,
            fault: None,
            variables: Vec::new(),
            structs: Vec::new(),
        }
    }

    pub fn look_up(&mut self, name: &str, range: TextRange) -> Id {
        let bound = self.scopes.iter().rev().find_map(|scope| scope.bindings.get(name));
        match bound {
            Some(binding) => binding.value,
            None => self.objects.add(Object::Imported(name.to_owned(), range)),
        }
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
        follow: impl FnOnce(&mut Self),
    ) -> (HashMap<String, Id>, Option<Id>) {
        self.scopes.push(Scope { name: name.to_owned(), ..Scope::default() });
        follow(self);
        let names = self.scopes.iter().map(|scope| scope.name.clone());
        let path: Vec<_> = names.filter(|name| !name.is_empty()).collect();
        let scope = self.scopes.pop().unwrap_or_default();
        let mut attributes = HashMap::new();
        for (name, binding) in scope.bindings {
            if matches!(self.objects.get(binding.value), Object::Struct(_) | Object::Dict(_)) {
                self.variables.push(([&path[..], std::slice::from_ref(&name)].concat(), binding));
            }
            attributes.insert(name, binding.value);
        }
        let is_variable =
            |result: &Binding| attributes.values().any(|value| *value == result.value);
        let result = scope
            .result
            .filter(|result| result.value >= self.function_start && !is_variable(result));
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
            let is_conditional = old.since < self.branch_start;
            let is_unknown = matches!(self.objects.get(value), Object::Unknown(..));
            let cause = if is_conditional { Cause::Conditional } else { Cause::Computed };
            let is_struct = self.objects.is_struct(old.value) || self.objects.is_struct(value);
            let is_import = matches!(self.objects.get(old.value), Object::Imported(..));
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
            is_in_function: self.function_start > 0,
        }
    }

    /// Notes what the function returns.
    pub fn give_back(&mut self, mut value: Id, range: TextRange) {
        let earlier = self.scopes.last().and_then(|scope| scope.result);
        if earlier.is_some() || self.branch_start > self.function_start {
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
