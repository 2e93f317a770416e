//! Reads `StructType.json()`.

use serde_json::Value;

use super::fit::stand_in;
use super::{COLLATIONS, COMMENT};
use crate::formats::document::{DATA_HINT, Document};
use crate::formats::marker::restore;
use crate::sql::{Dialect, parse_type};
use crate::text::unknown;
use crate::{
    Collation, DataType, Error, Field, Loss, LossKind, Origin, Result, Schema, Step, Trail,
};

pub(crate) fn read(document: &Document) -> Result<Schema> {
    let root = &document.root;
    let list = root.as_array().or_else(|| root["fields"].as_array());
    let list =
        list.ok_or_else(|| Error::schema(format!("no struct with `fields` is here; {DATA_HINT}")))?;
    let mut reader = Reader { document, losses: Vec::new() };
    let fields = reader.fields(list, &Trail::ROOT)?;
    Ok(Schema::with_origin(Origin::Spark, fields).with_losses(reader.losses))
}

struct Reader<'a> {
    document: &'a Document<'a>,
    losses: Vec<Loss>,
}

impl Reader<'_> {
    fn fields(&mut self, list: &[Value], trail: &Trail) -> Result<Vec<Field>> {
        list.iter().map(|node| self.field(node, trail)).collect()
    }

    fn field(&mut self, node: &Value, parent: &Trail) -> Result<Field> {
        let document = self.document;
        let name = document.need(node, "name", Value::as_str, parent)?;
        let trail = &parent.field(name);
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
        if !kind.eq_ignore_ascii_case("udt") {
            document.descend(node, trail)?;
        }
        Ok(match kind.to_ascii_lowercase().as_str() {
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
