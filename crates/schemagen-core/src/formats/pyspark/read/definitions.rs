//! The functions, methods and lambdas of a module, wherever they stand.

use std::collections::HashMap;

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
}

impl<'a> Definitions<'a> {
    pub fn of(body: &'a [Stmt]) -> Self {
        let mut definitions = Self::default();
        definitions.visit_body(body);
        definitions
    }

    pub fn at(&self, place: TextRange) -> Option<Definition<'a>> {
        self.by_place.get(&place).copied()
    }

    pub fn named(&self, name: &str) -> Vec<TextRange> {
        self.by_name.get(name).cloned().unwrap_or_default()
    }
}

impl<'a> Visitor<'a> for Definitions<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        if let Stmt::FunctionDef(function) = statement {
            self.by_place.insert(function.range(), Definition::Named(function));
            self.by_name.entry(&function.name).or_default().push(function.range());
        }
        with_stack(|| walk_stmt(self, statement));
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        if let Expr::Lambda(lambda) = expression {
            self.by_place.insert(lambda.range(), Definition::Lambda(lambda));
        }
        with_stack(|| walk_expr(self, expression));
    }
}
