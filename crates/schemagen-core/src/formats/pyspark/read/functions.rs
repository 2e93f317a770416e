//! The module's own functions. A body is followed where it is defined, for its tables, and again
//! at each call. What a call would change becomes unknown.

use std::collections::HashSet;
use std::rc::Rc;

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast};
use ruff_text_size::{Ranged, TextRange};

use super::arguments::Arguments;
use super::changes::Change;
use super::definitions::Definition;
use super::module::{Module, ScopeKind};
use super::objects::{Cause, Id, Object};

/// The bytes of source that calls may follow again, which can double with each function.
const MAX_FOLLOWED: usize = 2 << 20;

/// An id older than any scope but the module's.
const AT_TOP: Id = 0;

/// A function as an object.
pub(super) struct Function {
    place: TextRange,
    /// How many functions it stands in.
    depth: usize,
    /// What it changes of the objects that it saw where it was defined.
    changes: Vec<Change>,
}

/// A body that is being followed.
pub(super) struct Frame {
    /// The first object of its own. Changes to older ones are only noted.
    pub start: Id,
    pub changes: Vec<Change>,
    /// Its `global` and `nonlocal` names.
    pub outer_names: Vec<String>,
}

impl Module<'_> {
    pub fn define(&mut self, definition: &ast::StmtFunctionDef) {
        let function = self.function(Definition::Named(definition), definition.range());
        // Python calls some methods by itself, so each is taken to be called.
        if let (Object::Function(method), true) = (self.objects.get(function), self.is_in_class()) {
            self.apply(&method.changes.clone(), definition.name.range());
        }
        self.decorate(function, &definition.decorator_list);
        self.bind(&definition.name, function, definition.name.range());
    }

    pub fn decorate(&mut self, object: Id, decorators: &[ast::Decorator]) {
        for decorator in decorators {
            let (callee, range) = (self.evaluate(&decorator.expression), decorator.range());
            let given = Arguments { positional: vec![object], range, ..Arguments::default() };
            self.call_candidates(Vec::new(), callee, &given);
        }
    }

    pub fn function(&mut self, definition: Definition, place: TextRange) -> Id {
        self.active.insert(place);
        let (_, changes) = self.follow(definition, &Arguments::default());
        self.active.remove(&place);
        let function = Function { place, depth: self.function_depth(), changes };
        self.objects.add(Object::Function(Rc::new(function)))
    }

    /// What a body returns, and what it changes.
    fn follow(&mut self, definition: Definition, given: &Arguments) -> (Option<Id>, Vec<Change>) {
        let start = self.objects.boundary();
        let outer = self.frame.replace(Frame { start, changes: vec![], outer_names: vec![] });
        let (locals, result) = self.in_scope(definition.name(), ScopeKind::Function, |module| {
            module.bind_parameters(definition, given);
            match definition {
                Definition::Named(function) => module.visit_body(&function.body),
                Definition::Lambda(lambda) => {
                    let value = module.evaluate(&lambda.body);
                    module.give_back(value, lambda.body.range());
                }
            }
        });
        let Some(mut own) = std::mem::replace(&mut self.frame, outer) else {
            return (None, vec![]);
        };
        let rebound = |name: String| Some(Change::Name(*locals.get(&name)?, name));
        own.changes.extend(own.outer_names.into_iter().filter_map(rebound));
        (result, own.changes)
    }

    fn bind_parameters(&mut self, definition: Definition, given: &Arguments) {
        let Some(parameters) = definition.parameters() else { return };
        for (parameter, mut values) in parameters.iter().zip(given.for_each_of(parameters)) {
            self.steps += values.len();
            values.extend(parameter.default().map(|default| self.evaluate(default)));
            let range = parameter.name().range();
            let value = if parameter.is_variadic() {
                self.objects.holder(values, Cause::Computed, range)
            } else {
                self.objects.one_of(values, Cause::Computed, range)
            };
            self.bind(parameter.name(), value, parameter.range());
        }
    }

    /// Follows a call of the body at `place`, which sees the scopes older than `defined`.
    fn call_body(&mut self, place: TextRange, defined: Id, given: &Arguments) -> Called {
        if self.followed > MAX_FOLLOWED {
            given.all().into_iter().for_each(|argument| self.spoil(argument, given.range));
            self.postponed.insert((place.start(), place.end()));
            return Called::default();
        }
        self.followed += place.len().to_usize();
        self.run_body(place, defined, given)
    }

    /// Follows once each function whose calls were too many to follow.
    pub fn run_postponed(&mut self) {
        let mut done = HashSet::new();
        while let Some((start, end)) = self.postponed.pop_first() {
            let range = TextRange::new(start, end);
            if done.insert(range) {
                self.run_body(range, AT_TOP, &Arguments { range, ..Arguments::default() });
            }
        }
    }

    fn run_body(&mut self, place: TextRange, defined: Id, given: &Arguments) -> Called {
        let Some(definition) = self.definitions.at(place).filter(|_| self.active.insert(place))
        else {
            return Called::default();
        };
        let ((result, changes), depth) = self.as_seen_from(defined, |module| {
            (module.follow(definition, given), module.function_depth())
        });
        self.active.remove(&place);
        self.apply(&changes, given.range);
        Called { result, is_plain: changes.is_empty() && definition.is_plain(), depth }
    }

    pub fn call_function(&mut self, id: Id, function: &Function, given: &Arguments) -> Option<Id> {
        self.apply(&function.changes, given.range);
        let called = self.call_body(function.place, id, given);
        let result = called.result?;
        // A closure that has outlived its maker has names that are no longer known.
        if called.is_plain && function.changes.is_empty() && called.depth == function.depth {
            return Some(result);
        }
        let unknown = self.objects.one_of(vec![result], Cause::Computed, given.range);
        let is_changed_struct = |id: &Id| {
            self.objects.is_struct(*id) && self.objects.get(self.objects.list_of(*id)).is_unknown()
        };
        let is_struct = self.objects.is_struct(result) || given.all().iter().any(is_changed_struct);
        Some(if is_struct { self.objects.add(Object::Struct(unknown)) } else { unknown })
    }

    /// Follows whatever of the module an unknown callee may be: one of the `namesakes`, or one
    /// that it holds. Returns what those give.
    pub fn call_candidates(
        &mut self,
        mut namesakes: Vec<TextRange>,
        callee: Id,
        given: &Arguments,
    ) -> Vec<Id> {
        let mut results = Vec::new();
        self.steps += namesakes.len();
        let (mut pending, mut seen) = (vec![callee], HashSet::new());
        while let Some(id) = pending.pop().filter(|_| self.may_step(1)) {
            match self.objects.get(id) {
                _ if !seen.insert(id) => {}
                Object::Function(function) => {
                    namesakes.retain(|place| *place != function.place);
                    results.extend(self.call_function(id, &function.clone(), given));
                }
                // The class of a method is not what is called.
                Object::Class(_) if given.owner.is_none() => {
                    results.push(self.construct(id, given))
                }
                Object::Struct(_) | Object::Field(_) => {}
                _ => pending.extend(self.objects.inner(id)),
            }
        }
        for place in namesakes {
            results.extend(self.call_body(place, AT_TOP, given).result);
        }
        results
    }

    /// A function that is handed to other code, such as `map`, is taken to be called with the rest.
    pub fn call_those_passed(&mut self, given: &Arguments) {
        for id in given.all() {
            if let Object::Function(function) = self.objects.get(id) {
                let spread = Arguments { is_spread: true, ..given.clone() };
                self.call_function(id, &function.clone(), &spread);
            }
        }
    }
}

#[derive(Default)]
struct Called {
    result: Option<Id>,
    /// The call does nothing but give its result.
    is_plain: bool,
    /// How many functions around it were still there.
    depth: usize,
}
