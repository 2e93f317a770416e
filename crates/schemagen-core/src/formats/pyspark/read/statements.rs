//! What the statements of a module bind and change.

use std::collections::HashMap;

use ruff_python_ast::visitor::{Visitor, walk_stmt};
use ruff_python_ast::{self as ast, Expr, Operator, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::module::{Module, ScopeKind};
use super::objects::{Cause, Id, Object};

/// Its types have the names of PySpark's, but other arguments.
const LOOKALIKE: &str = "pyiceberg";

impl Module<'_> {
    pub fn run(&mut self, body: &[Stmt]) {
        self.in_scope("", ScopeKind::Plain, |module| {
            module.visit_body(body);
            module.run_postponed();
        });
    }

    pub fn assign(&mut self, target: &Expr, value: Id, range: TextRange) {
        match target {
            Expr::Name(name) => self.bind(&name.id, value, range),
            Expr::Attribute(attribute)
                if attribute.value.as_name_expr().is_some_and(|name| name.id == "self") =>
            {
                self.note_attribute(&attribute.attr, value, range);
                self.bind(&format!("self.{}", attribute.attr), value, range);
            }
            Expr::Attribute(attribute) => {
                let owner = self.evaluate(&attribute.value);
                self.note_attribute(&attribute.attr, value, range);
                let unknown = self.objects.one_of(vec![value], Cause::Computed, range);
                match self.objects.get_mut(owner) {
                    Object::Class(attributes) => {
                        attributes.insert(attribute.attr.to_string(), unknown);
                    }
                    _ => self.spoil(owner, range),
                }
            }
            Expr::Subscript(item) => {
                let (owner, key) = (self.evaluate(&item.value), self.evaluate(&item.slice));
                let is_sure = !self.is_outer(owner)
                    && !self.is_before_branch(owner)
                    && self.objects.text(key).is_some();
                match self.objects.get_mut(owner) {
                    Object::Dict(pairs) if is_sure => pairs.push((key, value)),
                    Object::Dict(_) | Object::List(_) | Object::Unknown(..) => {
                        self.lose_track_of(owner, range);
                        self.objects.hold(owner, vec![value]);
                    }
                    _ => self.spoil(owner, range),
                }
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
            Expr::Starred(starred) => {
                let rest = self.objects.holder(vec![value], Cause::Computed, range);
                self.assign(&starred.value, rest, range);
            }
            _ => {}
        }
    }

    fn assign_unknown(&mut self, target: &Expr, range: TextRange) {
        let unknown = self.objects.computed(range);
        self.assign(target, unknown, range);
    }

    /// Binds the target of a `for` to any one item.
    pub fn iterate(&mut self, target: &Expr, iterable: &Expr) {
        let list = self.evaluate(iterable);
        let item = self.objects.add(Object::ItemOf(list, target.range()));
        self.assign(target, item, target.range());
    }

    fn define_class(&mut self, class: &ast::StmtClassDef) {
        let mut attributes = HashMap::new();
        for base in class.bases().iter().rev() {
            let base = self.evaluate(base);
            if let Object::Class(inherited) = self.objects.get(base) {
                self.steps += inherited.len();
                attributes.extend(inherited.clone());
            }
        }
        let follow = |module: &mut Self| module.visit_body(&class.body);
        attributes.extend(self.in_scope(&class.name, ScopeKind::Class, follow).0);
        let value = self.objects.add(Object::Class(attributes));
        self.decorate(value, &class.decorator_list);
        self.bind(&class.name, value, class.name.range());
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
                let is_list =
                    matches!(self.objects.get(old), Object::List(_) | Object::Unknown(..))
                        && !self.objects.tuples.contains(&old);
                if is_list && assignment.op == Operator::Add {
                    let items = self.objects.items(more, range);
                    self.change_list(old, None, items, range);
                } else if matches!(self.objects.get(old), Object::Dict(_) | Object::Unknown(..)) {
                    self.lose_track_of(old, range);
                    self.objects.hold(old, vec![more]);
                } else {
                    if !self.objects.tuples.contains(&old) {
                        self.spoil(old, range);
                    }
                    self.assign_unknown(&assignment.target, range);
                }
            }
            Stmt::Global(ast::StmtGlobal { names, .. })
            | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                if let Some(frame) = &mut self.frame {
                    frame.outer_names.extend(names.iter().map(ToString::to_string));
                }
            }
            Stmt::Delete(deletion) => {
                for target in deletion.targets.iter().filter(|target| !target.is_name_expr()) {
                    self.assign_unknown(target, range);
                }
            }
            Stmt::Return(ast::StmtReturn { value: Some(value), .. }) => {
                let value = self.evaluate(value);
                self.give_back(value, range);
            }
            Stmt::ImportFrom(import) => {
                self.import(import.module.as_deref().unwrap_or_default(), &import.names)
            }
            _ => walk_stmt(self, statement),
        }
    }
}

impl<'t> Visitor<'t> for Module<'_> {
    fn visit_stmt(&mut self, statement: &'t Stmt) {
        super::expressions::with_stack(|| match statement {
            Stmt::FunctionDef(function) => self.define(function),
            Stmt::ClassDef(class) => self.define_class(class),
            // This is how a script says where it starts.
            Stmt::If(choice)
                if choice.elif_else_clauses.is_empty()
                    && self.source[choice.test.range()].starts_with("__name__ ==") =>
            {
                self.visit_body(&choice.body)
            }
            Stmt::If(choice) => {
                self.visit_expr(&choice.test);
                self.in_branch(|module| module.visit_body(&choice.body));
                for clause in &choice.elif_else_clauses {
                    self.in_branch(|module| ast::visitor::walk_elif_else_clause(module, clause));
                }
            }
            Stmt::For(repetition) => self.in_branch(|module| {
                module.iterate(&repetition.target, &repetition.iter);
                module.visit_body(&repetition.body);
                module.visit_body(&repetition.orelse);
            }),
            Stmt::While(_) => self.in_branch(|module| walk_stmt(module, statement)),
            Stmt::Try(attempt) if attempt.handlers.iter().any(goes_on) => {
                self.in_branch(|module| walk_stmt(module, statement))
            }
            Stmt::With(block)
                if block.items.iter().any(|item| self.source[item.range].contains("suppress(")) =>
            {
                self.in_branch(|module| walk_stmt(module, statement))
            }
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

    fn visit_with_item(&mut self, item: &'t ast::WithItem) {
        match &item.optional_vars {
            Some(target) => self.iterate(target, &item.context_expr),
            None => self.visit_expr(&item.context_expr),
        }
    }

    fn visit_match_case(&mut self, case: &'t ast::MatchCase) {
        self.in_branch(|module| module.visit_body(&case.body));
    }

    fn visit_expr(&mut self, expression: &'t Expr) {
        self.evaluate(expression);
    }
}

/// Whether the program runs on after this, with only a part of the `try` done.
fn goes_on(ast::ExceptHandler::ExceptHandler(handler): &ast::ExceptHandler) -> bool {
    !matches!(handler.body.last(), Some(Stmt::Raise(_)))
}
