//! A struct as the JSON that its `json()` would give.

use std::collections::HashSet;

use ruff_text_size::TextRange;
use serde_json::{Map, Value, json};

use super::objects::{Cause, Id, Object, Objects};
use crate::Error;
use crate::limits::{MAX_DEPTH, MAX_FIELDS, too_deep, too_many_fields};

/// Why a struct has no JSON.
pub(super) enum Obstacle {
    Unknown(Cause, TextRange),
    Imported(TextRange),
    /// PySpark would refuse it, or it is past a limit.
    Refused(Error),
}

pub(super) struct Converter<'a> {
    objects: &'a Objects,
    /// How much more may be made, in all of a module's structs. Variables can repeat one another.
    room: usize,
    /// The structs that are part of another.
    pub nested: HashSet<Id>,
}

/// A value that is made of literals alone.
pub(super) fn literal(objects: &Objects, id: Id) -> Option<Value> {
    Converter::new(objects).literal(id, 0).ok()
}

pub(super) fn struct_type(objects: &Objects, id: Id) -> Option<Value> {
    Converter::new(objects).data_type(id, 0).ok()
}

impl<'a> Converter<'a> {
    pub fn new(objects: &'a Objects) -> Self {
        Self { objects, room: 64 * MAX_FIELDS, nested: HashSet::new() }
    }

    /// Goes on after an obstacle, to find all that is nested, and returns the first.
    pub fn data_type(&mut self, id: Id, depth: usize) -> Result<Value, Obstacle> {
        self.spend(16, depth)?;
        Ok(match self.objects.get(id) {
            Object::Struct(fields) => {
                self.nested.extend((depth > 0).then_some(id));
                let Object::List(fields) = self.objects.get(*fields) else {
                    return Err(self.obstacle(*fields, "a list of fields"));
                };
                let (mut converted, mut first) = (Vec::new(), None);
                for field in fields {
                    match self.field(*field, depth + 1) {
                        Ok(field) => converted.push(field),
                        Err(refusal @ Obstacle::Refused(_)) => return Err(first.unwrap_or(refusal)),
                        Err(obstacle) => first = first.or(Some(obstacle)),
                    }
                }
                if let Some(obstacle) = first {
                    return Err(obstacle);
                }
                object([("type", json!("struct")), ("fields", converted.into())])
            }
            Object::Array([element, nullable]) => object([
                ("type", json!("array")),
                ("elementType", self.data_type(*element, depth + 1)?),
                ("containsNull", self.flag(*nullable)?),
            ]),
            Object::Map([key, value, nullable]) => object([
                ("type", json!("map")),
                ("keyType", self.data_type(*key, depth + 1)?),
                ("valueType", self.data_type(*value, depth + 1)?),
                ("valueContainsNull", self.flag(*nullable)?),
            ]),
            Object::Parsed(_) => self.literal(id, depth)?,
            _ => return Err(self.obstacle(id, "a type such as StringType()")),
        })
    }

    fn field(&mut self, id: Id, depth: usize) -> Result<Value, Obstacle> {
        match self.objects.get(id) {
            Object::Field([name, data_type, nullable, metadata]) => Ok(object([
                ("type", self.data_type(*data_type, depth)?),
                ("name", self.literal(*name, 0)?),
                ("nullable", self.flag(*nullable)?),
                ("metadata", self.literal(*metadata, 0)?),
            ])),
            Object::Parsed(Value::Object(_)) => self.literal(id, depth),
            _ => Err(self.obstacle(id, "a StructField")),
        }
    }

    fn flag(&self, id: Id) -> Result<Value, Obstacle> {
        match self.objects.get(id) {
            Object::Plain(flag @ Value::Bool(_)) => Ok(flag.clone()),
            _ => Err(self.obstacle(id, "True or False")),
        }
    }

    fn literal(&mut self, id: Id, depth: usize) -> Result<Value, Obstacle> {
        self.spend(1, depth / 4)?;
        match self.objects.get(id) {
            Object::Plain(value) | Object::Parsed(value) => {
                let size = value.as_str().map_or_else(|| value.to_string().len(), str::len);
                self.spend(size / 4, 0).map(|()| value.clone())
            }
            Object::List(items) => {
                items.iter().map(|item| self.literal(*item, depth + 1)).collect()
            }
            Object::Dict(pairs) => {
                let mut members = Map::new();
                for (key, value) in pairs {
                    let key = self.literal(*key, depth + 1)?;
                    let key = key.as_str().map_or_else(|| key.to_string(), str::to_owned);
                    members.insert(key, self.literal(*value, depth + 1)?);
                }
                Ok(members.into())
            }
            _ => Err(self.obstacle(id, "a literal")),
        }
    }

    fn spend(&mut self, amount: usize, depth: usize) -> Result<(), Obstacle> {
        if depth > MAX_DEPTH {
            return Err(Obstacle::Refused(too_deep()));
        }
        self.room =
            self.room.checked_sub(amount).ok_or_else(|| Obstacle::Refused(too_many_fields()))?;
        Ok(())
    }

    fn obstacle(&self, id: Id, wanted: &str) -> Obstacle {
        match self.objects.get(id) {
            Object::Unknown(cause, range) => Obstacle::Unknown(*cause, *range),
            Object::ItemOf(whole, range) => match self.objects.get(*whole) {
                Object::Unknown(Cause::Conditional, at) => {
                    Obstacle::Unknown(Cause::Conditional, *at)
                }
                _ => Obstacle::Unknown(Cause::Computed, *range),
            },
            Object::Imported(name, _) if super::classes::type_text(name, &[]).is_some() => {
                Obstacle::Refused(Error::schema(format!(
                    "`{name}` is a class, and PySpark needs `{name}()`"
                )))
            }
            Object::Imported(_, range) => Obstacle::Imported(*range),
            _ => Obstacle::Refused(Error::schema(format!(
                "something else stands where PySpark needs {wanted}"
            ))),
        }
    }
}

/// `json!` would copy each value.
fn object<const N: usize>(members: [(&str, Value); N]) -> Value {
    members.into_iter().collect()
}
