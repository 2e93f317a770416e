//! Reads a field list: JSON or YAML in any of its wrappers, or the inline form.

use serde_json::Value;

use super::wrappers::{is_key, member, unwrap, without_settings};
use crate::engines::bigquery::{ATTRIBUTES, ROUNDING_MODE};
use crate::grammar::bigquery_type::BigQueryType;
use crate::grammar::document::{Document, unknown_key};
use crate::syntax::{Dialect, parse_type};
use crate::text::choose;
use crate::{Collation, DataType, Error, Field, Loss, LossKind, Result, Schema, Step, Trail};

const KEYS: [&str; 12] = [
    "name",
    "type",
    "mode",
    "description",
    "fields",
    "maxLength",
    "precision",
    "scale",
    "timestampPrecision",
    "collation",
    "rangeElementType",
    "foreignTypeDefinition",
];

#[derive(Clone, Copy, PartialEq)]
enum FieldMode {
    Nullable,
    Required,
    Repeated,
}

pub(super) fn read_document(document: &Document) -> Result<Schema> {
    let mut reader = FieldListReader { document, losses: Vec::new() };
    let root = without_settings(&document.root, &mut reader.losses);
    let list = unwrap(root, &mut reader.losses)
        .ok_or_else(|| Error::schema("no list of fields with `name` and `type` is here"))?;
    if list.is_empty() {
        return Err(Error::schema("the list of fields is empty"));
    }
    let fields = reader.fields(list, &Trail::ROOT)?;
    let mut table = super::table::table(root, &mut reader.losses);
    if let Some(table) = &mut table {
        table.normalize(&fields);
    }
    Ok(Schema { table, ..Schema::new(fields).with_losses(reader.losses) })
}

/// A name such as `2024`, or a default, may be left unquoted.
pub(super) fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// The API writes its 64-bit numbers as strings.
pub(super) fn as_count(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.trim().parse().ok())
}

struct FieldListReader<'a> {
    document: &'a Document<'a>,
    losses: Vec<Loss>,
}

impl FieldListReader<'_> {
    fn fields(&mut self, list: &[Value], trail: &Trail) -> Result<Vec<Field>> {
        list.iter().map(|node| self.field(node, trail)).collect()
    }

    fn get<'v, T>(
        &self,
        node: &'v Value,
        key: &str,
        view: fn(&'v Value) -> Option<T>,
        trail: &Trail,
    ) -> Result<Option<T>> {
        member(node, key).map(|value| self.document.view(value, key, view, trail)).transpose()
    }

    /// Places an error at the value of `key`, or else at its field.
    fn blame(&self, error: &Error, node: &Value, key: &str, trail: &Trail) -> Error {
        self.document.error(error.message(), member(node, key).unwrap_or(node), trail)
    }

    fn field(&mut self, node: &Value, parent: &Trail) -> Result<Field> {
        let name = self.get(node, "name", as_text, parent)?;
        let name = name.ok_or_else(|| {
            let error = self.document.error("a field has no `name`", node, parent);
            let refers = ["file", "table"].iter().any(|key| node.get(key).is_some());
            if refers {
                error.with_hint("fields that are included from elsewhere must be written out")
            } else {
                error
            }
        })?;
        let trail = &parent.field(&name);
        let mode = self.mode(node, trail)?;
        let mut field =
            Field::new(&name, DataType::Null).with_nullable(mode == FieldMode::Nullable);
        if member(node, "description").is_some_and(Value::is_object) {
            let why = "it is no text, but refers to one that is elsewhere";
            self.losses.push(Loss::new(
                LossKind::Description,
                trail,
                "the description is dropped",
                why,
            ));
        } else {
            field.description = self.get(node, "description", as_text, trail)?;
        }
        if mode == FieldMode::Repeated {
            self.document.descend(node, trail)?;
            self.set_type(&mut field, node, trail, &trail.step(Step::Element))?;
            field.data_type = DataType::list(field.data_type, false);
        } else {
            self.set_type(&mut field, node, trail, trail)?;
        }
        self.set_attributes(&mut field, node, trail);
        Ok(field)
    }

    fn mode(&self, node: &Value, trail: &Trail) -> Result<FieldMode> {
        let modes = [
            ("NULLABLE", FieldMode::Nullable),
            ("REQUIRED", FieldMode::Required),
            ("REPEATED", FieldMode::Repeated),
        ];
        match self.get(node, "mode", Value::as_str, trail)?.map(str::trim) {
            None | Some("") => Ok(FieldMode::Nullable),
            Some(word) => choose("mode", word, &modes)
                .map_err(|error| self.blame(&error, node, "mode", trail)),
        }
    }

    fn set_type(
        &mut self,
        field: &mut Field,
        node: &Value,
        trail: &Trail,
        inner: &Trail,
    ) -> Result<()> {
        let name = self.get(node, "type", Value::as_str, trail)?;
        let name = name.ok_or_else(|| self.document.error("`type` is missing", node, trail))?;
        if name.eq_ignore_ascii_case("FOREIGN") {
            return self.set_foreign_type(field, node, trail);
        }
        let declared = BigQueryType::named(name).or_else(|_| BigQueryType::parse(name));
        let declared = declared.map_err(|error| self.blame(&error, node, "type", trail))?;
        match (declared.name, self.get(node, "fields", Value::as_array, trail)?) {
            ("RECORD", Some(children)) => {
                self.document.descend(node, inner)?;
                field.data_type = DataType::Struct(self.fields(children, inner)?);
                return Ok(());
            }
            (_, Some(children)) if !children.is_empty() => {
                return Err(self.document.error(
                    format!("{declared} has `fields`, which only a RECORD may"),
                    node,
                    trail,
                ));
            }
            _ => {}
        }
        let declared = self.with_parameters(declared, node, trail)?;
        declared.assign_to(field).map_err(|error| self.blame(&error, node, "type", trail))?;
        if let (DataType::String(text), Some(name)) =
            (&mut field.data_type, self.get(node, "collation", Value::as_str, trail)?)
        {
            text.collation = Collation::parse(name);
            if text.collation.is_none() && !name.is_empty() {
                return Err(self.blame(
                    &Error::schema("the collation must be `und:ci` or empty"),
                    node,
                    "collation",
                    trail,
                ));
            }
        }
        Ok(())
    }

    fn with_parameters(
        &self,
        mut declared: BigQueryType,
        node: &Value,
        trail: &Trail,
    ) -> Result<BigQueryType> {
        // Protobuf's JSON writes an unset number as 0.
        let size = |key| {
            Ok::<_, Error>(
                self.get(node, key, as_count, trail)?.filter(|size| *size > 0).or(declared.size),
            )
        };
        match declared.name {
            "STRING" | "BYTES" => declared.size = size("maxLength")?,
            "TIMESTAMP" => declared.size = size("timestampPrecision")?,
            "NUMERIC" | "BIGNUMERIC" => {
                declared.size = size("precision")?;
                declared.scale = self
                    .get(node, "scale", as_count, trail)?
                    .filter(|scale| *scale > 0 || declared.size.is_some())
                    .or(declared.scale);
            }
            "RANGE" => {
                if let Some(bound) = self.get(
                    node,
                    "rangeElementType",
                    |bound| member(bound, "type")?.as_str(),
                    trail,
                )? {
                    return declared
                        .of(bound)
                        .map_err(|error| self.blame(&error, node, "rangeElementType", trail));
                }
            }
            _ => {}
        }
        Ok(declared)
    }

    /// A foreign type is defined in Hive's words, which are Spark's.
    fn set_foreign_type(&mut self, field: &mut Field, node: &Value, trail: &Trail) -> Result<()> {
        let definition =
            self.get(node, "foreignTypeDefinition", Value::as_str, trail)?.unwrap_or_default();
        field.data_type = parse_type(definition, Dialect::Spark)
            .map_err(|error| self.blame(&error, node, "foreignTypeDefinition", trail))?;
        let why = "a foreign type is read as the type it defines";
        self.losses.push(Loss::retyped(
            LossKind::Retyped,
            trail,
            &"FOREIGN",
            &field.data_type,
            why,
        ));
        Ok(())
    }

    fn set_attributes(&mut self, field: &mut Field, node: &Value, trail: &Trail) {
        let members = node.as_object().into_iter().flatten();
        for (given, value) in members
            .filter(|(given, value)| !value.is_null() && !KEYS.iter().any(|key| is_key(given, key)))
        {
            let Some(key) = ATTRIBUTES.into_iter().find(|key| is_key(given, key)) else {
                let known = [&KEYS[..], &ATTRIBUTES].concat();
                self.losses.push(unknown_key(given, &known, "BigQuery's fields", trail));
                continue;
            };
            let value = match as_text(value) {
                Some(mode) if key == ROUNDING_MODE => mode.to_ascii_uppercase().into(),
                Some(text) => text.into(),
                None => value.clone(),
            };
            field.metadata.insert(key.into(), value);
        }
    }
}
