//! What the statements of a module bind and change.

use ruff_python_ast::visitor::{Visitor, walk_stmt};
use ruff_python_ast::{self as ast, Expr, Operator, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::module::Module;
use super::objects::{Cause, Id, Object};

/// Its types have the names of PySpark's, but other arguments.
const LOOKALIKE: &str = "pyiceberg";

impl Module<'_> {
    pub fn run(&mut self, body: &[Stmt]) {
        self.in_scope("", |module| module.visit_body(body));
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
                let value = self.evaluate(value);
                self.give_back(value, range);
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
