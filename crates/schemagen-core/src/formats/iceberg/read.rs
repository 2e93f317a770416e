//! Iceberg's JSON for a schema.

use std::collections::HashMap;

use serde_json::Value;

use crate::engines::lakehouse::Identities;
use crate::engines::lakehouse::iceberg_types::{DEFAULTS, parse, spell};
use crate::grammar::document::{Document, unknown_keys};
use crate::{DataType, Element, Field, Loss, Path, Result, Step, Trail};

const ROOT_KEYS: &[&str] = &["type", "fields", "schema-id", "identifier-field-ids"];
const FIELD_KEYS: &[&str] = &["id", "name", "type", "required", "doc", DEFAULTS[0], DEFAULTS[1]];

pub(super) struct SchemaReader<'a> {
    document: &'a Document<'a>,
    pub identities: Identities,
    pub paths: HashMap<u64, Path>,
    pub losses: Vec<Loss>,
    /// What only Iceberg's own writer keeps.
    pub foreign_losses: Vec<Loss>,
}

impl<'a> SchemaReader<'a> {
    pub fn new(document: &'a Document<'a>, identities: Identities) -> Self {
        Self {
            document,
            identities,
            paths: HashMap::new(),
            losses: Vec::new(),
            foreign_losses: Vec::new(),
        }
    }

    pub fn root(&mut self, node: &Value) -> Result<Vec<Field>> {
        self.losses.extend(unknown_keys(node, ROOT_KEYS, "Iceberg's schemas", &Trail::ROOT));
        self.fields(node, &Trail::ROOT)
    }

    fn fields(&mut self, node: &Value, trail: &Trail) -> Result<Vec<Field>> {
        let list = self.document.need(node, "fields", Value::as_array, trail)?;
        list.iter().map(|field| self.field(field, trail)).collect()
    }

    fn field(&mut self, node: &Value, parent: &Trail) -> Result<Field> {
        let name = self.document.need(node, "name", Value::as_str, parent)?;
        let trail = &parent.field(name);
        self.losses.extend(unknown_keys(node, FIELD_KEYS, "Iceberg's fields", trail));
        let Element { data_type, nullable } =
            self.element(node, ["id", "type", "required"], trail)?;
        let mut field = Field::new(name, data_type).with_nullable(nullable);
        field.description =
            self.document.optional(node, "doc", Value::as_str, trail)?.map(str::to_owned);
        for key in DEFAULTS.into_iter().filter(|key| !node[key].is_null()) {
            field.metadata.insert(key.to_owned(), node[key].clone());
        }
        Ok(field)
    }

    fn element(
        &mut self,
        node: &Value,
        [id, key, required]: [&str; 3],
        trail: &Trail,
    ) -> Result<Element> {
        let is_required = self.document.need(node, required, Value::as_bool, trail)?;
        Ok(Element { data_type: self.data_type(node, id, key, trail)?, nullable: !is_required })
    }

    /// The type under `key`, whose id is under `id_key`.
    fn data_type(
        &mut self,
        parent: &Value,
        id_key: &str,
        key: &str,
        trail: &Trail,
    ) -> Result<DataType> {
        let document = self.document;
        let id = document.need(
            parent,
            id_key,
            |id| id.as_u64().filter(|id| *id <= i32::MAX as u64),
            trail,
        )?;
        if let Some(other) = self.paths.insert(id, trail.into()) {
            return Err(document.error(
                format!("{other} has the id {id} too"),
                &parent[id_key],
                trail,
            ));
        }
        let node = document.need(parent, key, Some, trail)?;
        if let Some(name) = node.as_str() {
            let scalar = parse(name, trail, &mut self.foreign_losses)
                .map_err(|error| document.place(error, node, trail))?;
            let is_usual = !matches!(scalar, DataType::String(_) | DataType::Spatial(_))
                || spell(&scalar).eq_ignore_ascii_case(name);
            self.identities.add(trail, id.into(), Some(name).filter(|_| !is_usual));
            return Ok(scalar);
        }
        self.identities.add(trail, id.into(), None);
        document.descend(node, trail)?;
        Ok(match document.need(node, "type", Value::as_str, trail)? {
            "struct" => DataType::Struct(self.fields(node, trail)?),
            "list" => {
                let keys = ["element-id", "element", "element-required"];
                DataType::List(self.element(node, keys, &trail.step(Step::Element))?.into())
            }
            "map" => DataType::Map(
                self.data_type(node, "key-id", "key", &trail.step(Step::Key))?.into(),
                self.element(
                    node,
                    ["value-id", "value", "value-required"],
                    &trail.step(Step::Value),
                )?
                .into(),
            ),
            other => {
                let message = crate::text::unknown("type", other, &["struct", "list", "map"]);
                return Err(document.error(message, &node["type"], trail));
            }
        })
    }
}
