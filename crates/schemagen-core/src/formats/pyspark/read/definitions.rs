//! The functions, methods and lambdas of a module, wherever they stand.

use std::collections::{HashMap, HashSet};

use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::expressions::with_stack;

#[derive(Clone, Copy)]
pub(super) enum Definition<'a> {
    Named(&'a ast::StmtFunctionDef),
    Lambda(&'a ast::ExprLambda),
}

impl<'a> Definition<'a> {
    pub fn name(self) -> &'a str {
        if let Self::Named(function) = self { &function.name } else { "" }
    }

    pub fn parameters(self) -> Option<&'a ast::Parameters> {
        match self {
            Self::Named(function) => Some(&function.parameters),
            Self::Lambda(lambda) => lambda.parameters.as_deref(),
        }
    }

    /// Whether a call gives what the body returns. A decorator may make anything of it.
    pub fn is_plain(self) -> bool {
        let is_harmless = |decorator: &ast::Decorator| {
            decorator.expression.as_name_expr().is_some_and(|name| name.id == "staticmethod")
        };
        match self {
            Self::Named(function) => function.decorator_list.iter().all(is_harmless),
            Self::Lambda(_) => true,
        }
    }
}

#[derive(Default)]
pub(super) struct Definitions<'a> {
    by_place: HashMap<TextRange, Definition<'a>>,
    by_name: HashMap<&'a str, Vec<TextRange>>,
    /// The methods of the classes that others inherit from.
    inherited: HashMap<&'a str, Vec<TextRange>>,
    properties: HashSet<&'a str>,
    classes: Vec<&'a ast::StmtClassDef>,
}

impl<'a> Definitions<'a> {
    pub fn of(body: &'a [Stmt]) -> Self {
        let mut definitions = Self::default();
        definitions.visit_body(body);
        let bases = definitions.classes.iter().flat_map(|class| class.bases());
        let bases: HashSet<_> = bases.filter_map(|base| Some(&base.as_name_expr()?.id)).collect();
        for class in definitions.classes.iter().filter(|class| bases.contains(&class.name.id)) {
            for method in class.body.iter().filter_map(Stmt::as_function_def_stmt) {
                definitions.inherited.entry(&method.name).or_default().push(method.range());
            }
        }
        definitions
    }

    pub fn at(&self, place: TextRange) -> Option<Definition<'a>> {
        self.by_place.get(&place).copied()
    }

    pub fn named(&self, name: &str) -> Vec<TextRange> {
        self.by_name.get(name).cloned().unwrap_or_default()
    }

    /// What `super().name` may be.
    pub fn inherited(&self, name: &str) -> Vec<TextRange> {
        self.inherited.get(name).cloned().unwrap_or_default()
    }

    pub fn is_property(&self, name: &str) -> bool {
        self.properties.contains(name)
    }
}

impl<'a> Visitor<'a> for Definitions<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        if let Stmt::FunctionDef(function) = statement {
            self.by_place.insert(function.range(), Definition::Named(function));
            self.by_name.entry(&function.name).or_default().push(function.range());
            let mut decorators = function.decorator_list.iter();
            if decorators.any(|one| last_name(&one.expression).ends_with("property")) {
                self.properties.insert(&function.name);
            }
        }
        self.classes.extend(statement.as_class_def_stmt());
        with_stack(|| walk_stmt(self, statement));
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        if let Expr::Lambda(lambda) = expression {
            self.by_place.insert(lambda.range(), Definition::Lambda(lambda));
        }
        with_stack(|| walk_expr(self, expression));
    }
}

/// `b` for `b` and for `a.b`.
pub(super) fn last_name(expression: &Expr) -> &str {
    match expression {
        Expr::Name(name) => &name.id,
        Expr::Attribute(attribute) => &attribute.attr,
        _ => "",
    }
}
