//! The calls that make a type, or change a list of fields.

use ruff_python_ast::{self as ast, Expr};
use ruff_text_size::Ranged;
use serde_json::Value;

use super::arguments::Arguments;
use super::changes::METHODS;
use super::classes::{parameters_of, type_text};
use super::definitions::last_name;
use super::module::Module;
use super::objects::{Cause, Id, Object};
use crate::{Format, Schema};

const ADD: [&str; 4] = ["field", "data_type", "nullable", "metadata"];

impl Module<'_> {
    pub fn call(&mut self, call: &ast::ExprCall) -> Option<Id> {
        let Expr::Attribute(method) = &*call.func else {
            let callee = self.evaluate(&call.func);
            let arguments = self.arguments(call, None);
            return self.call_object(callee, &arguments);
        };
        let (owner, name) = (self.evaluate(&method.value), method.attr.as_str());
        let callee = self.attribute(owner, name, method.range());
        let arguments = self.arguments(call, Some(owner));
        let Some(callee) = callee else { return self.call_method(owner, name, &arguments) };
        let namesakes = match (self.objects.get(callee), &*method.value) {
            (Object::Imported(..), _) if name == "add" => return self.add_to_unknown(&arguments),
            _ if matches!(name, "fromJson" | "fromDDL") && !self.is_struct_class(owner) => {
                return None;
            }
            (known, _) if !known.is_unknown() => return self.call_object(callee, &arguments),
            (_, Expr::Call(inner)) if last_name(&inner.func) == "super" => {
                let inherited = self.definitions.inherited(name);
                let results = self.call_candidates(inherited, owner, &arguments);
                return self.any_of(results, None, &arguments);
            }
            _ => self.definitions.named(name),
        };
        self.call_those_passed(&arguments);
        let results = self.call_candidates(namesakes, callee, &arguments);
        let made = self.call_method(owner, name, &arguments);
        self.any_of(results, made, &arguments)
    }

    fn call_object(&mut self, callee: Id, arguments: &Arguments) -> Option<Id> {
        let name = match self.objects.get(callee) {
            Object::Function(one) => return self.call_function(callee, &one.clone(), arguments),
            Object::Class(_) => return Some(self.construct(callee, arguments)),
            Object::Imported(name, _) => name.clone(),
            _ => "__call__".to_owned(),
        };
        self.call_those_passed(arguments);
        // A bare name that is not bound yet may be a function further down.
        let namesakes =
            if arguments.owner.is_none() { self.definitions.named(&name) } else { Vec::new() };
        let results = self.call_candidates(namesakes, callee, arguments);
        let made = self.call_imported(&name, arguments);
        self.any_of(results, made, arguments)
    }

    /// What a call has `made`, unless that is unknown and the module's functions give `results`.
    fn any_of(&mut self, mut results: Vec<Id>, made: Option<Id>, call: &Arguments) -> Option<Id> {
        if results.is_empty() || made.is_some_and(|made| !self.objects.get(made).is_unknown()) {
            return made;
        }
        results.extend(made);
        Some(self.objects.one_of(results, Cause::Computed, call.range))
    }

    /// An instance of one of the module's classes. One without `__init__` may keep its arguments.
    pub fn construct(&mut self, class: Id, arguments: &Arguments) -> Id {
        let method = |name| match self.objects.get(class) {
            Object::Class(attributes) => attributes.get(name).copied(),
            _ => None,
        };
        let (initializer, of_dataclass) = (method("__init__"), method("__post_init__"));
        let kept = if initializer.is_some() { Vec::new() } else { arguments.all() };
        let instance = self.objects.holder(kept, Cause::Computed, arguments.range);
        if let Some(method) = initializer.or(of_dataclass) {
            let arguments = Arguments { owner: Some(instance), ..arguments.clone() };
            self.call_candidates(Vec::new(), method, &arguments);
        }
        instance
    }

    fn is_struct_class(&self, object: Id) -> bool {
        matches!(self.objects.get(object), Object::Imported(name, _) if name == "StructType")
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
            "next" | "getattr" | "min" | "max" | "cast" => {
                return Some(self.objects.one_of(arguments.all(), Cause::Computed, range));
            }
            "enumerate" | "zip" | "reversed" | "sorted" | "filter" | "map" | "iter" | "dict"
            | "OrderedDict" | "defaultdict" | "SimpleNamespace" => {
                return Some(self.objects.holder(arguments.all(), Cause::Computed, range));
            }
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
            (Object::List(_), "copy", []) => {
                let items = self.objects.items(owner, range);
                return Some(self.new_list(items));
            }
            (Object::List(_) | Object::Unknown(..), "append", &[item]) => (None, Ok(vec![item])),
            (Object::List(_), "extend", &[more]) => (None, self.objects.items(more, range)),
            (Object::List(_), "insert", &[at, item]) => match self.objects.get(at) {
                Object::Plain(at) if let Some(at) = at.as_u64() => {
                    (usize::try_from(at).ok(), Ok(vec![item]))
                }
                _ => (None, Err(self.objects.computed(range))),
            },
            (Object::List(_) | Object::Dict(_) | Object::Unknown(..), ..)
                if METHODS.contains(&method) =>
            {
                self.lose_track_of(owner, range);
                self.objects.hold(owner, arguments.all());
                return Some(self.objects.add(Object::ItemOf(owner, range)));
            }
            (Object::ItemOf(..), ..) if METHODS.contains(&method) => {
                self.spoil(owner, range);
                if let Object::ItemOf(whole, _) = *self.objects.get(owner) {
                    self.objects.hold(whole, arguments.all());
                }
                return Some(owner);
            }
            (_, "fieldNames" | "json" | "simpleString", _) => return None,
            (_, "copy", _) => {
                return Some(self.objects.holder(vec![owner], Cause::Computed, range));
            }
            (_, "get", &[_, default]) => {
                return Some(self.objects.one_of(vec![owner, default], Cause::Computed, range));
            }
            // Such as `values` or `get`.
            (Object::Dict(_) | Object::ItemOf(..) | Object::Unknown(..), ..) => {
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
}
