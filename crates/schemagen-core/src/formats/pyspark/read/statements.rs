//! What the statements of a module bind and change.

use std::collections::HashMap;

use ruff_python_ast::visitor::{Visitor, walk_stmt};
use ruff_python_ast::{self as ast, Expr, Operator, Stmt};
use ruff_python_parser::{ParseError, ParseErrorType};
use ruff_text_size::{Ranged, TextRange};

use super::objects::{Cause, Id, Object, Objects};

/// Its types have the names of PySpark's, but other arguments.
const LOOKALIKE: &str = "pyiceberg";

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

    pub fn run(&mut self, body: &[Stmt]) {
        self.in_scope("", |module| module.visit_body(body));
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

    pub fn assign(&mut self, target: &Expr, value: Id, range: TextRange) {
        match target {
            Expr::Name(name) => self.bind(&name.id, value, range),
            Expr::Attribute(attribute)
                if attribute.value.as_name_expr().is_some_and(|name| name.id == "self") =>
            {
                self.bind(&format!("self.{}", attribute.attr), value, range);
            }
            Expr::Attribute(ast::ExprAttribute { value: owner, .. })
            | Expr::Subscript(ast::ExprSubscript { value: owner, .. }) => {
                let owner = self.evaluate(owner);
                self.spoil(owner, range);
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                let items =
                    self.objects.items(value, range).ok().filter(|items| items.len() == elts.len());
                for (index, target) in elts.iter().enumerate() {
                    let item = match &items {
                        Some(items) => items[index],
                        None => self.objects.add(Object::ItemOf(value, range)),
                    };
                    self.assign(target, item, range);
                }
            }
            Expr::Starred(starred) => self.assign_unknown(&starred.value, range),
            _ => {}
        }
    }

    fn assign_unknown(&mut self, target: &Expr, range: TextRange) {
        let unknown = self.objects.computed(range);
        self.assign(target, unknown, range);
    }

    pub fn spoil(&mut self, object: Id, range: TextRange) {
        if self.objects.list_of(object) >= self.function_start {
            self.objects.spoil(object, Cause::Computed, range);
        }
    }

    /// Binds the target of a `for` to any one item.
    pub fn iterate(&mut self, target: &Expr, iterable: &Expr) {
        let list = self.evaluate(iterable);
        let item = self.objects.add(Object::ItemOf(list, target.range()));
        self.assign(target, item, target.range());
    }

    pub fn bind_parameters(&mut self, parameters: &ast::Parameters) {
        for parameter in parameters {
            let unknown = self.objects.computed(parameter.name().range());
            self.bind(parameter.name(), unknown, parameter.range());
        }
    }

    fn function(&mut self, function: &ast::StmtFunctionDef) {
        let start = self.objects.boundary();
        let outer = std::mem::replace(&mut self.function_start, start);
        let (_, result) = self.in_scope(&function.name, |module| {
            module.bind_parameters(&function.parameters);
            module.visit_body(&function.body);
        });
        self.function_start = outer;
        // A decorator may make anything of it.
        function.decorator_list.iter().for_each(|decorator| self.visit_expr(&decorator.expression));
        let is_plain = function.decorator_list.iter().all(|decorator| {
            decorator.expression.as_name_expr().is_some_and(|name| name.id == "staticmethod")
        });
        let value = match result.filter(|_| is_plain) {
            Some(result) => self.objects.add(Object::Function(result)),
            None => self.objects.computed(function.name.range()),
        };
        self.bind(&function.name, value, function.name.range());
    }

    fn give_back(&mut self, value: &Expr, range: TextRange) {
        let mut value = self.evaluate(value);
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

    fn import(&mut self, module: &str, aliases: &[ast::Alias]) {
        for alias in aliases {
            let object = match module.starts_with(LOOKALIKE) {
                true => Object::Unknown(Cause::Computed, alias.range),
                false => Object::Imported(alias.name.to_string(), alias.range),
            };
            let value = self.objects.add(object);
            self.bind(alias.asname.as_ref().unwrap_or(&alias.name), value, alias.range);
        }
    }

    /// The first syntax error in a statement. A missing bracket shows only after it.
    fn fault_in(&self, range: TextRange) -> Option<TextRange> {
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

    fn simple_statement(&mut self, statement: &Stmt) {
        let range = statement.range();
        match statement {
            Stmt::Assign(assignment) => {
                let value = self.evaluate(&assignment.value);
                assignment.targets.iter().for_each(|target| self.assign(target, value, range));
            }
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => {
                let value = self.evaluate(value);
                self.assign(target, value, range);
            }
            Stmt::AugAssign(assignment) => {
                let (old, more) =
                    (self.evaluate(&assignment.target), self.evaluate(&assignment.value));
                if assignment.op == Operator::Add
                    && matches!(self.objects.get(old), Object::List(_))
                {
                    let items = self.objects.items(more, range);
                    self.change_list(old, None, items, range);
                } else {
                    self.spoil_container(old, range);
                    self.assign_unknown(&assignment.target, range);
                }
            }
            Stmt::Delete(deletion) => {
                for target in deletion.targets.iter().filter(|target| !target.is_name_expr()) {
                    self.assign_unknown(target, range);
                }
            }
            Stmt::Return(ast::StmtReturn { value: Some(value), .. }) => {
                self.give_back(value, range)
            }
            Stmt::ImportFrom(import) => {
                self.import(import.module.as_deref().unwrap_or_default(), &import.names)
            }
            _ => walk_stmt(self, statement),
        }
    }

    fn spoil_container(&mut self, object: Id, range: TextRange) {
        if matches!(self.objects.get(object), Object::List(_) | Object::Dict(_)) {
            self.spoil(object, range);
        }
    }
}

impl<'t> Visitor<'t> for Module<'_> {
    fn visit_stmt(&mut self, statement: &'t Stmt) {
        super::expressions::with_stack(|| match statement {
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => {
                let (attributes, _) =
                    self.in_scope(&class.name, |module| module.visit_body(&class.body));
                let value = self.objects.add(Object::Class(attributes));
                self.bind(&class.name, value, class.name.range());
            }
            // This is how a script says where it starts.
            Stmt::If(choice) if self.source[choice.test.range()].starts_with("__name__") => {
                self.visit_body(&choice.body)
            }
            Stmt::If(choice) => {
                self.in_branch(|module| module.visit_body(&choice.body));
                for clause in &choice.elif_else_clauses {
                    self.in_branch(|module| module.visit_body(&clause.body));
                }
            }
            Stmt::For(repetition) => self.in_branch(|module| {
                module.iterate(&repetition.target, &repetition.iter);
                module.visit_body(&repetition.body);
                module.visit_body(&repetition.orelse);
            }),
            Stmt::While(_) => self.in_branch(|module| walk_stmt(module, statement)),
            Stmt::With(_) | Stmt::Try(_) | Stmt::Match(_) => walk_stmt(self, statement),
            _ => {
                self.fault = self.fault_in(statement.range());
                self.simple_statement(statement);
                self.fault = None;
            }
        });
    }

    fn visit_except_handler(&mut self, handler: &'t ast::ExceptHandler) {
        self.in_branch(|module| ast::visitor::walk_except_handler(module, handler));
    }

    fn visit_match_case(&mut self, case: &'t ast::MatchCase) {
        self.in_branch(|module| module.visit_body(&case.body));
    }

    fn visit_comprehension(&mut self, comprehension: &'t ast::Comprehension) {
        self.iterate(&comprehension.target, &comprehension.iter);
    }

    fn visit_expr(&mut self, expression: &'t Expr) {
        self.evaluate(expression);
    }
}
