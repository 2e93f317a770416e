//! The calls that make a type, or change a list of fields.

use ruff_python_ast::{self as ast, Expr};
use ruff_text_size::{Ranged, TextRange};
use serde_json::Value;

use super::classes::{parameters_of, type_text};
use super::module::Module;
use super::objects::{Cause, Id, Object};
use crate::{Format, Schema};

const ADD: [&str; 4] = ["field", "data_type", "nullable", "metadata"];
/// The methods that change a struct, a list or a dict.
const CHANGES: [&str; 12] = [
    "add",
    "append",
    "extend",
    "insert",
    "pop",
    "remove",
    "sort",
    "reverse",
    "clear",
    "update",
    "setdefault",
    "popitem",
];

/// The values that a call passes.
struct Arguments<'t> {
    positional: Vec<Id>,
    named: Vec<(&'t str, Id)>,
    /// Some come from `*` or `**`.
    is_spread: bool,
    range: TextRange,
}

impl Arguments<'_> {
    fn all(&self) -> Vec<Id> {
        self.positional.iter().copied().chain(self.named.iter().map(|(_, value)| *value)).collect()
    }

    /// The value for each parameter. `None` if Python would refuse the call.
    fn bound<const N: usize>(&self, parameters: [&str; N]) -> Option<[Option<Id>; N]> {
        self.bound_to(&parameters)?.try_into().ok()
    }

    fn bound_to(&self, parameters: &[&str]) -> Option<Vec<Option<Id>>> {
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
}

impl Module<'_> {
    pub fn call(&mut self, call: &ast::ExprCall) -> Option<Id> {
        let (owner, callee) = match &*call.func {
            Expr::Attribute(method) => {
                let owner = self.evaluate(&method.value);
                (
                    Some((owner, method.attr.as_str())),
                    self.attribute(owner, &method.attr, method.range()),
                )
            }
            other => (None, Some(self.evaluate(other))),
        };
        let arguments = self.arguments(call);
        match (owner, callee.map(|callee| self.objects.get(callee))) {
            (_, Some(Object::Function(function))) => {
                self.call_function(&function.clone(), &arguments.all(), arguments.range)
            }
            (Some((_, "add")), Some(Object::Imported(..))) => self.add_to_unknown(&arguments),
            (Some((owner, "fromJson" | "fromDDL")), _) if !self.is_struct_class(owner) => None,
            (_, Some(Object::Imported(name, _))) => self.call_imported(&name.clone(), &arguments),
            (Some((owner, method)), _) => self.call_method(owner, method, &arguments),
            (None, _) => None,
        }
    }

    fn is_struct_class(&self, object: Id) -> bool {
        matches!(self.objects.get(object), Object::Imported(name, _) if name == "StructType")
    }

    fn arguments<'t>(&mut self, call: &'t ast::ExprCall) -> Arguments<'t> {
        let ast::Arguments { args, keywords, .. } = &call.arguments;
        let positional = args.iter().map(|argument| self.evaluate(argument)).collect();
        let name = |keyword: &'t ast::Keyword| keyword.arg.as_deref().unwrap_or_default();
        let named =
            keywords.iter().map(|keyword| (name(keyword), self.evaluate(&keyword.value))).collect();
        let is_spread = args.iter().any(Expr::is_starred_expr)
            || keywords.iter().any(|keyword| keyword.arg.is_none());
        Arguments { positional, named, is_spread, range: call.range() }
    }

    fn call_imported(&mut self, name: &str, arguments: &Arguments) -> Option<Id> {
        let range = arguments.range;
        let object = match name {
            "StructType" | "fromJson" | "fromDDL" => {
                let fields = self
                    .fields_for(name, arguments)
                    .unwrap_or_else(|| self.objects.computed(range));
                let made = self.objects.add(Object::Struct(fields));
                self.structs.push((made, range));
                return Some(made);
            }
            "StructField" => {
                return self.field(arguments.bound(["name", "dataType", "nullable", "metadata"])?);
            }
            "ArrayType" => {
                let [element, nullable] = arguments.bound(["elementType", "containsNull"])?;
                Object::Array([element?, self.or_true(nullable)])
            }
            "MapType" => {
                let [key, value, nullable] =
                    arguments.bound(["keyType", "valueType", "valueContainsNull"])?;
                Object::Map([key?, value?, self.or_true(nullable)])
            }
            "list" | "tuple" => {
                let items = self.objects.items(arguments.bound([""])?[0]?, range);
                return Some(self.new_list(items));
            }
            "copy" => Some(self.objects.get(arguments.bound([""])?[0]?).clone())
                .filter(|copy| !copy.is_unknown())?,
            "deepcopy" => {
                let original =
                    arguments.bound([""])?[0].filter(|one| self.objects.is_struct(*one))?;
                let json = super::to_json::struct_type(&self.objects, original);
                let fields = json.and_then(|json| self.fields_in(&json));
                Object::Struct(fields.unwrap_or_else(|| self.objects.computed(range)))
            }
            "setattr" | "delattr" => {
                self.spoil(*arguments.positional.first()?, range);
                return None;
            }
            "enumerate" | "zip" | "reversed" | "sorted" | "filter" | "iter" | "next"
            | "getattr" => Object::ItemOf(self.objects.add(Object::List(arguments.all())), range),
            "loads" => {
                Object::Parsed(self.objects.text(arguments.bound(["s"])?[0]?)?.parse().ok()?)
            }
            _ => {
                let values = arguments.bound_to(parameters_of(name))?;
                let texts = values.into_iter().map(|value| self.argument_text(value));
                Object::Parsed(type_text(name, &texts.collect::<Option<Vec<_>>>()?)?.into())
            }
        };
        Some(self.objects.add(object))
    }

    /// The text of a scalar type's argument, which is empty if it is left out.
    fn argument_text(&self, value: Option<Id>) -> Option<String> {
        match value.map(|value| self.objects.get(value)) {
            None | Some(Object::Plain(Value::Null)) => Some(String::new()),
            Some(Object::Plain(Value::String(text))) => Some(text.clone()),
            Some(Object::Plain(other)) => Some(other.to_string()),
            // `repr` prints this SRID without its quotes.
            Some(Object::Imported(name, _)) if name == "ANY" => Some(name.clone()),
            Some(_) => None,
        }
    }

    /// The list of fields that one of `StructType`'s constructors gives it.
    fn fields_for(&mut self, constructor: &str, arguments: &Arguments) -> Option<Id> {
        let parameter = match constructor {
            "fromJson" => "json",
            "fromDDL" => "ddl",
            _ => "fields",
        };
        let [given] = arguments.bound([parameter])?;
        let json: Value = match (constructor, given.map(|given| self.objects.get(given))) {
            // PySpark keeps the very list, unless that is empty.
            ("StructType", Some(Object::List(items))) if items.is_empty() => {
                return Some(self.new_list(Ok(Vec::new())));
            }
            ("StructType", None | Some(Object::Plain(Value::Null))) => {
                return Some(self.new_list(Ok(Vec::new())));
            }
            ("StructType", _) => return Some(self.objects.list_of(given?)),
            ("fromJson", _) => super::to_json::literal(&self.objects, given?)?,
            _ => {
                let schema =
                    Schema::parse(self.objects.text(given?)?, Some(Format::SparkDdl)).ok()?;
                Format::Spark.write_text(&schema).ok()?.output.parse().ok()?
            }
        };
        self.fields_in(&json)
    }

    /// The list of the fields in a struct's JSON.
    fn fields_in(&mut self, json: &Value) -> Option<Id> {
        let fields =
            json["fields"].as_array().filter(|_| self.objects.may_copy(json.to_string().len()))?;
        let items =
            fields.iter().map(|field| self.objects.add(Object::Parsed(field.clone()))).collect();
        Some(self.new_list(Ok(items)))
    }

    fn field(&mut self, [name, data_type, nullable, metadata]: [Option<Id>; 4]) -> Option<Id> {
        let parts = [
            name?,
            data_type?,
            self.or_true(nullable),
            metadata.unwrap_or_else(|| self.objects.add(Object::Dict(Vec::new()))),
        ];
        Some(self.objects.add(Object::Field(parts)))
    }

    fn or_true(&mut self, flag: Option<Id>) -> Id {
        flag.unwrap_or_else(|| self.objects.plain(true))
    }

    /// A struct or a list that can be changed by itself. Any other object stays as it is.
    pub fn copy(&mut self, original: Id, range: TextRange) -> Id {
        if !matches!(self.objects.get(original), Object::Struct(_) | Object::List(_)) {
            return self.objects.add(self.objects.get(original).clone());
        }
        let items = self.objects.items(original, range);
        let list = self.new_list(items);
        if self.objects.is_struct(original) { self.objects.add(Object::Struct(list)) } else { list }
    }

    /// To add a field to something shows that it is a struct.
    fn add_to_unknown(&mut self, arguments: &Arguments) -> Option<Id> {
        let field = self.added_field(arguments)?;
        let is_type = |id| {
            matches!(
                self.objects.get(id),
                Object::Parsed(_) | Object::Struct(_) | Object::Array(_) | Object::Map(_)
            )
        };
        let is_field = matches!(self.objects.get(field), Object::Field([_, data_type, ..]) if is_type(*data_type));
        is_field.then(|| self.objects.unknown_struct(Cause::Computed, arguments.range))
    }

    fn call_method(&mut self, owner: Id, method: &str, arguments: &Arguments) -> Option<Id> {
        let range = arguments.range;
        let (at, items) = match (self.objects.get(owner), method, &arguments.positional[..]) {
            (Object::Struct(_), "add", _) => {
                let field =
                    self.added_field(arguments).unwrap_or_else(|| self.objects.computed(range));
                self.change_list(self.objects.list_of(owner), None, Ok(vec![field]), range);
                return Some(owner);
            }
            (Object::Struct(_), "toNullable", _) => {
                return Some(self.objects.unknown_struct(Cause::Computed, range));
            }
            (Object::List(_), "copy", []) => return Some(self.copy(owner, range)),
            (Object::List(_), "append", &[item]) => (None, Ok(vec![item])),
            (Object::List(_), "extend", &[more]) => (None, self.objects.items(more, range)),
            (Object::List(_), "insert", &[at, item]) => match self.objects.get(at) {
                Object::Plain(at) if let Some(at) = at.as_u64() => {
                    (usize::try_from(at).ok(), Ok(vec![item]))
                }
                _ => (None, Err(self.objects.computed(range))),
            },
            (Object::List(_) | Object::Dict(_), ..) if CHANGES.contains(&method) => {
                (None, Err(self.objects.computed(range)))
            }
            (Object::ItemOf(..) | Object::Parameter(_), ..) if CHANGES.contains(&method) => {
                self.spoil(owner, range);
                return Some(owner);
            }
            // Such as `values` or `get`.
            (Object::Dict(_) | Object::ItemOf(..) | Object::Parameter(_), ..) => {
                return Some(self.objects.add(Object::ItemOf(owner, range)));
            }
            _ => return None,
        };
        self.change_list(owner, at, items, range);
        None
    }

    fn added_field(&mut self, arguments: &Arguments) -> Option<Id> {
        match arguments.bound(ADD)? {
            [field, None, ..] => field,
            [name, Some(data_type), nullable, metadata] => {
                // Here alone, a type may be given by its name.
                let named = self.objects.text(data_type).map(Value::from);
                let data_type =
                    named.map_or(data_type, |name| self.objects.add(Object::Parsed(name)));
                self.field([name, Some(data_type), nullable, metadata])
            }
        }
    }

    /// Notes that a list or a dict has other items than are known.
    pub fn lose_track_of(&mut self, list: Id, range: TextRange) {
        let unknown = self.objects.computed(range);
        self.change_list(list, None, Err(unknown), range);
    }

    /// Puts items into a list, by default at its end.
    pub fn change_list(
        &mut self,
        list: Id,
        at: Option<usize>,
        items: Result<Vec<Id>, Id>,
        range: TextRange,
    ) {
        if self.is_outer(list) || matches!(self.objects.get(list), Object::ItemOf(..)) {
            return self.spoil(list, range);
        }
        let is_conditional = self.is_before_branch(list);
        let unknown = match (items, self.fault, self.objects.get_mut(list)) {
            (_, _, Object::Unknown(..)) => return,
            (_, Some(fault), _) => Object::Unknown(Cause::InvalidSyntax, fault),
            _ if is_conditional => Object::Unknown(Cause::Conditional, range),
            (Ok(items), _, Object::List(old)) => {
                let at = at.map_or(old.len(), |at| at.min(old.len()));
                old.splice(at..at, items);
                return;
            }
            (Ok(_), ..) => return,
            (Err(unknown), ..) => self.objects.get(unknown).clone(),
        };
        *self.objects.get_mut(list) = unknown;
    }
}
