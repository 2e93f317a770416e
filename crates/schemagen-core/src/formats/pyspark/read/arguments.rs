//! The values that a call passes.

use ruff_python_ast::{self as ast, Expr};
use ruff_text_size::{Ranged, TextRange};

use super::module::Module;
use super::objects::Id;

#[derive(Clone, Default)]
pub(super) struct Arguments<'t> {
    /// What stands before the dot of a method.
    pub owner: Option<Id>,
    pub positional: Vec<Id>,
    pub named: Vec<(&'t str, Id)>,
    /// It is not known which parameter gets which, as after `*` or `**`.
    pub is_spread: bool,
    pub range: TextRange,
}

impl Arguments<'_> {
    pub fn all(&self) -> Vec<Id> {
        self.positional.iter().copied().chain(self.named.iter().map(|(_, value)| *value)).collect()
    }

    /// The value for each parameter. `None` if Python would refuse the call.
    pub fn bound<const N: usize>(&self, parameters: [&str; N]) -> Option<[Option<Id>; N]> {
        self.bound_to(&parameters)?.try_into().ok()
    }

    pub fn bound_to(&self, parameters: &[&str]) -> Option<Vec<Option<Id>>> {
        let mut values: Vec<_> = self.positional.iter().copied().map(Some).collect();
        if self.is_spread || values.len() > parameters.len() {
            return None;
        }
        values.resize(parameters.len(), None);
        for (name, value) in &self.named {
            values[parameters.iter().position(|parameter| parameter == name)?] = Some(*value);
        }
        Some(values)
    }

    /// What each parameter of one of the module's own functions may be.
    pub fn for_each_of(&self, parameters: &ast::Parameters) -> Vec<Vec<Id>> {
        let mut names: Vec<_> = parameters.iter().map(|one| one.name().as_str()).collect();
        let mut values = Vec::new();
        if matches!(names.first(), Some(&"self" | &"cls")) {
            values.push(Vec::from_iter(self.owner));
            names.remove(0);
        }
        match self.bound_to(&names).filter(|_| !parameters.iter().any(|one| one.is_variadic())) {
            Some(bound) => values.extend(bound.into_iter().map(Vec::from_iter)),
            None => values.resize(parameters.len(), self.all()),
        }
        values
    }
}

impl Module<'_> {
    pub fn arguments<'t>(&mut self, call: &'t ast::ExprCall, owner: Option<Id>) -> Arguments<'t> {
        let ast::Arguments { args, keywords, .. } = &call.arguments;
        let positional = args.iter().map(|argument| self.evaluate(argument)).collect();
        let name = |keyword: &'t ast::Keyword| keyword.arg.as_deref().unwrap_or_default();
        let named =
            keywords.iter().map(|keyword| (name(keyword), self.evaluate(&keyword.value))).collect();
        let is_spread = args.iter().any(Expr::is_starred_expr)
            || keywords.iter().any(|keyword| keyword.arg.is_none());
        Arguments { owner, positional, named, is_spread, range: call.range() }
    }
}
