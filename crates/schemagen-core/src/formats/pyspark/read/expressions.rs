//! The object that an expression gives.

use ruff_python_ast::visitor::{Visitor, walk_expr};
use ruff_python_ast::{self as ast, Expr, Number, Operator, UnaryOp};
use ruff_text_size::{Ranged, TextRange};
use serde_json::Value;

use super::arguments::Arguments;
use super::changes::METHODS;
use super::classes::interval_constant;
use super::definitions::Definition;
use super::module::{Module, ScopeKind};
use super::objects::{Cause, Id, Object};

/// A chain of `.add(…)` is as deep as it is long.
pub(super) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, work)
}

impl Module<'_> {
    pub fn evaluate(&mut self, expression: &Expr) -> Id {
        with_stack(|| {
            self.known(expression).unwrap_or_else(|| self.objects.computed(expression.range()))
        })
    }

    fn known(&mut self, expression: &Expr) -> Option<Id> {
        let range = expression.range();
        match expression {
            Expr::Name(name) => Some(self.look_up(&name.id, range)),
            Expr::StringLiteral(text) => Some(self.objects.plain(text.value.to_str())),
            Expr::BooleanLiteral(flag) => Some(self.objects.plain(flag.value)),
            Expr::NoneLiteral(_) => Some(self.objects.plain(())),
            Expr::NumberLiteral(number) => Some(self.objects.plain(signed(&number.value, false)?)),
            Expr::UnaryOp(ast::ExprUnaryOp { op: UnaryOp::USub, operand, .. })
                if let Expr::NumberLiteral(number) = &**operand =>
            {
                Some(self.objects.plain(signed(&number.value, true)?))
            }
            Expr::UnaryOp(ast::ExprUnaryOp { op: UnaryOp::Not, operand, .. }) => {
                let flag = self.evaluate(operand);
                let Object::Plain(Value::Bool(flag)) = *self.objects.get(flag) else { return None };
                Some(self.objects.plain(!flag))
            }
            Expr::List(list) => Some(self.list(&list.elts)),
            Expr::Tuple(tuple) => {
                let made = self.list(&tuple.elts);
                self.objects.tuples.insert(made);
                Some(made)
            }
            Expr::Dict(dict) => Some(self.dict(dict)),
            Expr::BinOp(sum) if sum.op == Operator::Add => {
                let (left, right) = (self.evaluate(&sum.left), self.evaluate(&sum.right));
                self.sum(left, right, range)
            }
            Expr::Attribute(attribute) => {
                let is_own = attribute.value.as_name_expr().is_some_and(|name| name.id == "self");
                if is_own && let Some(value) = self.bound(&format!("self.{}", attribute.attr)) {
                    return Some(value);
                }
                let owner = self.evaluate(&attribute.value);
                // A method that is kept for later is taken to be called.
                if METHODS.contains(&attribute.attr.as_str()) {
                    self.spoil(owner, range);
                }
                if self.definitions.is_property(&attribute.attr)
                    && self.objects.get(owner).is_unknown()
                {
                    let given = Arguments { owner: Some(owner), range, ..Arguments::default() };
                    let getters = self.definitions.named(&attribute.attr);
                    let results = self.call_candidates(getters, owner, &given);
                    return Some(self.objects.one_of(results, Cause::Computed, range));
                }
                self.attribute(owner, &attribute.attr, range)
            }
            Expr::Subscript(subscript) => self.item(subscript),
            Expr::Call(call) => self.call(call),
            Expr::Named(named) => {
                let value = self.evaluate(&named.value);
                self.assign(&named.target, value, range);
                Some(value)
            }
            Expr::If(choice) => {
                self.evaluate(&choice.test);
                Some(self.any_side([&*choice.body, &*choice.orelse], range))
            }
            Expr::BoolOp(choice) => Some(self.any_side(&choice.values, range)),
            Expr::Yield(ast::ExprYield { value: Some(value), .. })
            | Expr::YieldFrom(ast::ExprYieldFrom { value, .. }) => {
                let item = self.evaluate(value);
                let generator = self.objects.holder(vec![item], Cause::Computed, range);
                self.give_back(generator, range);
                None
            }
            Expr::Lambda(lambda) => Some(self.function(Definition::Lambda(lambda), range)),
            // What is inside may still make a struct, change one, or be kept.
            _ => {
                let mut values = Vec::new();
                self.in_branch(|module| {
                    module.in_scope("", ScopeKind::Plain, |module| {
                        walk_expr(&mut Parts { module, values: &mut values }, expression);
                    })
                });
                Some(self.objects.holder(values, Cause::Computed, range))
            }
        }
    }

    /// Whichever side a condition picks. To change it may change any of them.
    fn any_side<'t>(&mut self, sides: impl IntoIterator<Item = &'t Expr>, range: TextRange) -> Id {
        let evaluate = |side| self.in_branch(|module| module.evaluate(side));
        let sides = sides.into_iter().map(evaluate).collect();
        self.objects.either(sides, Cause::Computed, range)
    }

    /// A new list, unless the statement is not valid Python.
    pub fn new_list(&mut self, items: Result<Vec<Id>, Id>) -> Id {
        match (items, self.fault) {
            (_, Some(fault)) => self.objects.add(Object::Unknown(Cause::InvalidSyntax, fault)),
            (Ok(items), None) => self.objects.add(Object::List(items)),
            (Err(unknown), None) => {
                let list = self.objects.add(self.objects.get(unknown).clone());
                self.objects.hold(list, vec![unknown]);
                list
            }
        }
    }

    fn list(&mut self, elements: &[Expr]) -> Id {
        let (mut items, mut unknown) = (Vec::new(), None);
        for element in elements {
            let Expr::Starred(starred) = element else {
                items.push(self.evaluate(element));
                continue;
            };
            let list = self.evaluate(&starred.value);
            match self.objects.items(list, starred.range()) {
                Ok(more) => items.extend(more),
                Err(cause) => unknown = unknown.or(Some(cause)),
            }
        }
        let Some(unknown) = unknown else { return self.new_list(Ok(items)) };
        let list = self.new_list(Err(unknown));
        self.objects.hold(list, items);
        list
    }

    fn dict(&mut self, dict: &ast::ExprDict) -> Id {
        let (mut pairs, mut is_known) = (Vec::new(), true);
        for item in &dict.items {
            let value = self.evaluate(&item.value);
            match (&item.key, self.objects.get(value).clone()) {
                (Some(key), _) => pairs.push((self.evaluate(key), value)),
                (None, Object::Dict(more)) if self.objects.may_copy(more.len()) => {
                    pairs.extend(more)
                }
                (None, _) => is_known = false,
            }
        }
        let made = self.objects.add(Object::Dict(pairs));
        if !is_known {
            self.objects.forget(made, Object::Unknown(Cause::Computed, dict.range));
        }
        made
    }

    fn sum(&mut self, left: Id, right: Id, range: TextRange) -> Option<Id> {
        if let (Some(left), Some(right)) = (self.objects.text(left), self.objects.text(right)) {
            let text = format!("{left}{right}");
            return self.objects.may_copy(text.len()).then(|| self.objects.plain(text));
        }
        let (left, right) = (self.objects.items(left, range), self.objects.items(right, range));
        Some(self.new_list(left.and_then(|left| Ok([left, right?].concat()))))
    }

    pub fn attribute(&mut self, owner: Id, name: &str, range: TextRange) -> Option<Id> {
        let imported = match (self.objects.get(owner), name) {
            (Object::Struct(fields), "fields") => return Some(*fields),
            (Object::Field([name, ..]), "name") => return Some(*name),
            (Object::Field([_, data_type, ..]), "dataType") => return Some(*data_type),
            (Object::Field([_, _, nullable, _]), "nullable") => return Some(*nullable),
            (Object::Field([.., metadata]), "metadata") => return Some(*metadata),
            (Object::Array([element, _]), "elementType") => return Some(*element),
            (Object::Class(attributes), _) if attributes.contains_key(name) => {
                return attributes.get(name).copied();
            }
            (Object::Map(_) | Object::Parsed(_), _) => Object::ItemOf(owner, range),
            (Object::Class(_) | Object::ItemOf(..) | Object::Unknown(..), _) => {
                let sources = self.attributes.get(name).copied().into_iter().chain([owner]);
                return Some(self.objects.one_of(sources.collect(), Cause::Computed, range));
            }
            (Object::Imported(class, _), _)
                if let Some(number) = interval_constant(class, name) =>
            {
                Object::Plain(number.into())
            }
            (Object::Imported(..), _) => Object::Imported(name.to_owned(), range),
            _ => return None,
        };
        Some(self.objects.add(imported))
    }

    fn item(&mut self, subscript: &ast::ExprSubscript) -> Option<Id> {
        let (owner, key) = (self.evaluate(&subscript.value), self.evaluate(&subscript.slice));
        if self.objects.is_struct(owner) && subscript.slice.is_slice_expr() {
            return Some(self.objects.unknown_struct(Cause::Computed, subscript.range()));
        }
        let objects = &self.objects;
        let is_key = |other: &Id| {
            objects.text(*other).is_some() && objects.text(*other) == objects.text(key)
        };
        let found = match (objects.get(objects.list_of(owner)), objects.get(key)) {
            (Object::Dict(pairs), _) => {
                pairs.iter().rfind(|(other, _)| is_key(other)).map(|pair| pair.1)
            }
            (Object::List(items), Object::Plain(Value::Number(index))) => {
                let index = isize::try_from(index.as_i64()?).ok()?;
                let from = if index < 0 { items.len() } else { 0 };
                items.get(from.checked_add_signed(index)?).copied()
            }
            (Object::List(items), _) => items.iter().copied().find(
                |item| matches!(objects.get(*item), Object::Field([name, ..]) if is_key(name)),
            ),
            _ => None,
        };
        // Whichever it is, to change it changes its owner.
        Some(found.unwrap_or_else(|| self.objects.add(Object::ItemOf(owner, subscript.range()))))
    }
}

/// Evaluates the parts of an expression that is not followed.
struct Parts<'p, 'a> {
    module: &'p mut Module<'a>,
    values: &'p mut Vec<Id>,
}

impl Visitor<'_> for Parts<'_, '_> {
    fn visit_comprehension(&mut self, comprehension: &ast::Comprehension) {
        self.module.iterate(&comprehension.target, &comprehension.iter);
        comprehension.ifs.iter().for_each(|test| self.module.visit_expr(test));
    }

    fn visit_expr(&mut self, expression: &Expr) {
        self.values.push(self.module.evaluate(expression));
    }
}

fn signed(number: &Number, is_negative: bool) -> Option<Value> {
    match number {
        Number::Int(integer) if is_negative => {
            Some(0_i64.checked_sub_unsigned(integer.as_u64()?)?.into())
        }
        Number::Int(integer) => Some(integer.as_u64()?.into()),
        Number::Float(float) => {
            Some(serde_json::Number::from_f64(if is_negative { -float } else { *float })?.into())
        }
        Number::Complex { .. } => None,
    }
}
