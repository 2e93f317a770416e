//! Reads `StructType.json()`.

use serde_json::Value;

use crate::engines::spark::{COLLATIONS, COMMENT, lengths, stand_in};
use crate::formats::registry::SchemaText;
use crate::grammar::document::{Document, unknown_keys};
use crate::grammar::marker::restore;
use crate::syntax::{Dialect, parse_type};
use crate::text::unknown;
use crate::{
    Collation, DataType, Engine, Error, Field, Loss, LossKind, Result, Schema, Step, Trail,
};

const FIELD_KEYS: &[&str] = &["name", "type", "nullable", "metadata"];
const STRUCT_KEYS: &[&str] = &["type", "fields"];
const ARRAY_KEYS: &[&str] = &["type", "elementType", "containsNull"];
const MAP_KEYS: &[&str] = &["type", "keyType", "valueType", "valueContainsNull"];

pub(super) fn read(text: &SchemaText) -> Result<Schema> {
    let document = text.json()?;
    let mut reader = StructReader { document, losses: Vec::new() };
    let mut root = &document.root;
    if root["schema"].is_object() {
        reader.losses.extend(unknown_keys(root, &["schema"], "Spark's schemas", &Trail::ROOT));
        root = &root["schema"];
    }
    let list = root.as_array().or_else(|| root["fields"].as_array());
    let list = list.ok_or_else(|| Error::schema("no struct with `fields` is here"))?;
    reader.losses.extend(unknown_keys(root, STRUCT_KEYS, "Spark's schemas", &Trail::ROOT));
    let fields = reader.fields(list, &Trail::ROOT)?;
    Ok(Schema::new(fields).with_engine(Engine::Spark).with_losses(reader.losses))
}

struct StructReader<'a> {
    document: &'a Document<'a>,
    losses: Vec<Loss>,
}

impl StructReader<'_> {
    fn fields(&mut self, list: &[Value], trail: &Trail) -> Result<Vec<Field>> {
        list.iter().map(|node| self.field(node, trail)).collect()
    }

    fn field(&mut self, node: &Value, parent: &Trail) -> Result<Field> {
        let document = self.document;
        let name = document.need(node, "name", Value::as_str, parent)?;
        let trail = &parent.field(name);
        self.losses.extend(unknown_keys(node, FIELD_KEYS, "Spark's fields", trail));
        let mut field = Field::new(name, self.member_type(node, "type", trail)?);
        field.nullable = self.flag(node, "nullable", trail)?;
        field.metadata = document
            .optional(node, "metadata", Value::as_object, trail)?
            .cloned()
            .unwrap_or_default();
        if let Some(Value::String(comment)) = field.metadata.get(COMMENT) {
            field.description = Some(comment.clone());
            field.metadata.remove(COMMENT);
        }
        field.metadata.remove(COLLATIONS);
        for (place, collation) in document
            .optional(&node["metadata"], COLLATIONS, Value::as_object, trail)?
            .into_iter()
            .flatten()
        {
            collate(&mut field, place, collation).ok_or_else(|| {
                document.error(
                    format!("{collation} is no collation for a string at `{place}`"),
                    collation,
                    trail,
                )
            })?;
        }
        restore(&mut field, stand_in);
        lengths::restore(&mut field);
        Ok(field)
    }

    fn flag(&self, node: &Value, key: &str, trail: &Trail) -> Result<bool> {
        Ok(self.document.optional(node, key, Value::as_bool, trail)?.unwrap_or(true))
    }

    fn member_type(&mut self, parent: &Value, key: &str, trail: &Trail) -> Result<DataType> {
        let document = self.document;
        let node = document.need(parent, key, Some, trail)?;
        if let Some(name) = node.as_str() {
            return parse_type(name, Dialect::Spark)
                .map_err(|error| document.place(error, node, trail));
        }
        let kind = document.need(node, "type", Value::as_str, trail)?;
        let lower_kind = kind.to_ascii_lowercase();
        let keys = match lower_kind.as_str() {
            "struct" => Some(STRUCT_KEYS),
            "array" => Some(ARRAY_KEYS),
            "map" => Some(MAP_KEYS),
            _ => None,
        };
        if let Some(keys) = keys {
            document.descend(node, trail)?;
            self.losses.extend(unknown_keys(node, keys, "Spark's types", trail));
        }
        Ok(match lower_kind.as_str() {
            "struct" => DataType::Struct(
                self.fields(document.need(node, "fields", Value::as_array, trail)?, trail)?,
            ),
            "array" => DataType::list(
                self.member_type(node, "elementType", &trail.step(Step::Element))?,
                self.flag(node, "containsNull", trail)?,
            ),
            "map" => DataType::map(
                self.member_type(node, "keyType", &trail.step(Step::Key))?,
                self.member_type(node, "valueType", &trail.step(Step::Value))?,
                self.flag(node, "valueContainsNull", trail)?,
            ),
            "udt" => {
                let stored = self.member_type(node, "sqlType", trail)?;
                let class =
                    node["class"].as_str().or(node["pyClass"].as_str()).unwrap_or("the type");
                let why = "a user-defined type is read as the type it is stored in";
                self.losses.push(Loss::retyped(LossKind::Retyped, trail, &class, &stored, why));
                stored
            }
            _ => {
                return Err(document.error(
                    unknown("type", kind, &["struct", "array", "map", "udt"]),
                    &node["type"],
                    trail,
                ));
            }
        })
    }
}

/// Applies one entry of `__COLLATIONS`, such as `"m.value.element": "icu.fr"`.
fn collate(field: &mut Field, place: &str, collation: &Value) -> Option<()> {
    let mut data_type = &mut field.data_type;
    for word in place.strip_prefix(&field.name)?.split('.').filter(|word| !word.is_empty()) {
        data_type = data_type.parts_mut().find(|(step, _)| step.word() == word)?.1;
    }
    let DataType::String(text) = data_type else { return None };
    text.collation = Some(Collation::parse(collation.as_str()?.rsplit('.').next()?)?);
    Some(())
}
