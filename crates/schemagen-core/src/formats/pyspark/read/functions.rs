//! Functions. The body is followed once, where it is defined. A call gives what it returned then,
//! unless it changes something or depends on what has changed.

use std::rc::Rc;

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast};
use ruff_text_size::{Ranged, TextRange};

use super::module::{Module, ScopeKind};
use super::objects::{Cause, Id, Object};

/// What a call of a function does.
#[derive(Default)]
pub(super) struct Function {
    /// The first object of its own. It is not known to be called, so it changes no older one yet.
    pub start: Id,
    pub result: Option<Id>,
    /// The older objects that it changes, and whether it changes its arguments.
    pub changed: Vec<Id>,
    pub changes_arguments: bool,
    /// The outer names that it reads, with what they were bound to.
    pub captured: Vec<(String, Id)>,
}

impl Module<'_> {
    pub fn define(&mut self, definition: &ast::StmtFunctionDef) {
        let own = Function { start: self.objects.boundary(), ..Function::default() };
        let outer = self.function.replace(own);
        let (_, result) = self.in_scope(&definition.name, ScopeKind::Function, |module| {
            module.bind_parameters(&definition.parameters);
            module.visit_body(&definition.body);
        });
        let own = std::mem::replace(&mut self.function, outer).unwrap_or_default();
        // The calls of a method are not followed, so it is taken to be called.
        if self.is_in_class() {
            own.changed.iter().for_each(|object| self.spoil(*object, definition.name.range()));
        }
        // A decorator may make anything of it.
        let mut is_plain = true;
        for decorator in &definition.decorator_list {
            self.visit_expr(&decorator.expression);
            is_plain &=
                decorator.expression.as_name_expr().is_some_and(|name| name.id == "staticmethod");
        }
        let function = Function { result: result.filter(|_| is_plain), ..own };
        let value = self.objects.add(Object::Function(Rc::new(function)));
        self.bind(&definition.name, value, definition.name.range());
    }

    pub fn bind_parameters(&mut self, parameters: &ast::Parameters) {
        for parameter in parameters {
            let value = self.objects.add(Object::Parameter(parameter.name().range()));
            self.bind(parameter.name(), value, parameter.range());
        }
    }

    pub fn call_function(
        &mut self,
        function: &Function,
        arguments: &[Id],
        range: TextRange,
    ) -> Option<Id> {
        let passed = arguments.iter().filter(|_| function.changes_arguments);
        let is_given_struct = passed.clone().any(|argument| self.objects.is_struct(*argument));
        let has_room = self.objects.may_copy(function.changed.len() + function.captured.len());
        for object in function.changed.iter().filter(|_| has_room).chain(passed) {
            self.spoil(*object, range);
        }
        let result = function.result?;
        let is_as_it_was =
            |(name, value): &(String, Id)| self.bound(name).is_none_or(|now| now == *value);
        if has_room
            && function.changed.is_empty()
            && !function.changes_arguments
            && function.captured.iter().all(is_as_it_was)
        {
            // What it makes itself is new at each call.
            return Some(if result < function.start { result } else { self.copy(result, range) });
        }
        let is_struct = self.objects.is_struct(result) || is_given_struct;
        is_struct.then(|| self.objects.unknown_struct(Cause::Computed, range))
    }

    /// Whether an object is from outside the function that is being followed.
    pub fn is_outer(&self, object: Id) -> bool {
        self.function.as_ref().is_some_and(|function| object < function.start)
    }

    /// Notes that an object, or anything in it, is changed in a way that is not followed.
    pub fn spoil(&mut self, object: Id, range: TextRange) {
        let mut pending = vec![object];
        while let Some(id) = pending.pop() {
            let (is_outer, inner) = (self.is_outer(id), self.objects.get(id).inner());
            match (self.objects.get(id), &mut self.function) {
                (Object::Parameter(_), Some(function)) => function.changes_arguments = true,
                (Object::Struct(_) | Object::ItemOf(..), _) => pending.extend(inner),
                (object, _) if !object.is_changeable() => {}
                (_, Some(function)) if is_outer => function.changed.push(id),
                _ => {
                    pending.extend(inner);
                    *self.objects.get_mut(id) = Object::Unknown(Cause::Computed, range);
                }
            }
        }
    }
}
