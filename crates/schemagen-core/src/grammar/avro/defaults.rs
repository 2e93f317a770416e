//! Which values a type may have as its default.

use serde_json::Value;

use super::{Avro, Body, Kind, Type};

impl Avro {
    /// A union takes the values of any member, as it does since Avro 1.12.
    pub fn takes_default(&self, of: &Type, value: &Value) -> bool {
        match (&of.kind, value) {
            (Kind::Null, _) => value.is_null(),
            (Kind::Primitive("boolean"), _) => value.is_boolean(),
            (Kind::Primitive("int"), _) => value.as_i64().is_some_and(|n| i32::try_from(n).is_ok()),
            (Kind::Primitive("long"), _) => value.is_i64(),
            (Kind::Primitive("float" | "double"), Value::String(word)) => {
                ["NaN", "Infinity", "-Infinity"].contains(&word.as_str())
            }
            (Kind::Primitive("float" | "double"), _) => value.is_number(),
            (Kind::Primitive(_), _) => value.is_string(),
            (Kind::Array(of), Value::Array(items)) => {
                items.iter().all(|item| self.takes_default(of, item))
            }
            (Kind::Map(of), Value::Object(members)) => {
                members.values().all(|member| self.takes_default(of, member))
            }
            (Kind::Union(branches), _) => branches.iter().any(|of| self.takes_default(of, value)),
            (Kind::Named(index), _) => match &self.named[*index].body {
                Body::Enum(symbols, _) => symbols.iter().any(|symbol| value == symbol),
                Body::Fixed(_) => value.is_string(),
                Body::Record(fields) => {
                    value.is_object()
                        && fields.iter().all(|field| match value.get(&field.name) {
                            Some(member) => self.takes_default(&field.of, member),
                            None => field.default.is_some(),
                        })
                }
            },
            _ => false,
        }
    }
}
