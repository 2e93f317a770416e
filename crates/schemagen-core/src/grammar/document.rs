//! A JSON or YAML text with its parsed value, so that an error can name the line of any node.

use std::borrow::Cow;

use serde::de::{Deserialize, DeserializeSeed};
use serde_json::Value;

use super::seek::{Seek, route};
use crate::limits::{MAX_DEPTH, MAX_FIELDS, too_deep, too_many_fields};
use crate::text::{line_and_column, nearest, shortened};
use crate::{Error, Loss, LossKind, Remedy, Result, Trail};

/// A level of a schema takes up to four of JSON, and metadata a few more.
const MAX_JSON_DEPTH: usize = 4 * MAX_DEPTH + 20;

/// Objects and commas in all. No format needs as many for a schema within the limit on fields.
const MAX_OBJECTS: usize = 4 * MAX_FIELDS;
const MAX_COMMAS: usize = 16 * MAX_FIELDS;

pub(crate) struct Document<'a> {
    pub(super) text: Cow<'a, str>,
    pub root: Value,
    pub(super) syntax: Syntax,
    /// If a registry gave it, the `version` and the `references` of that answer.
    #[cfg_attr(not(feature = "avro"), allow(dead_code, reason = "only Avro refers to versions"))]
    pub registered: (Option<u64>, Value),
    /// The name of its file, if that is not the one that is being read.
    file: Option<String>,
    #[cfg(feature = "json-schema")]
    pub(super) key_orders: std::cell::OnceCell<super::key_order::KeyOrders>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Json,
    /// JSON that stands in a string of other JSON, and so has no lines of its own.
    #[cfg(feature = "files")]
    Quoted,
    #[cfg(feature = "yaml")]
    Yaml,
}

impl<'a> Document<'a> {
    fn new(text: Cow<'a, str>, root: Value, syntax: Syntax) -> Self {
        Self {
            text,
            root,
            syntax,
            registered: (None, Value::Null),
            file: None,
            #[cfg(feature = "json-schema")]
            key_orders: std::cell::OnceCell::new(),
        }
    }

    pub fn json(text: impl Into<Cow<'a, str>>) -> Result<Self> {
        let text = text.into();
        check_json_size(&text)?;
        let mut reader = json_reader(&text);
        let describe = |error: serde_json::Error| {
            let full = error.to_string();
            let reason = full.rsplit_once(" at line ").map_or(&*full, |(reason, _)| reason);
            let what = if error.is_eof() { "the JSON is cut off" } else { "invalid JSON" };
            Error::schema(format!("{what}: {reason}"))
                .on_line(error.line() as u64, Some(error.column().max(1) as u64))
                .caused_by(error)
        };
        let root = Value::deserialize(&mut reader).map_err(describe)?;
        reader.end().map_err(|error| {
            Error::schema("more follows the first JSON value")
                .with_remedy(Remedy::Infer)
                .on_line(error.line() as u64, None)
        })?;
        Ok(Self::new(text, root, Syntax::Json))
    }

    /// JSON, which may have comments as Java's Avro allows, or else YAML.
    #[cfg(feature = "text")]
    pub fn of_any_syntax(text: impl Into<Cow<'a, str>>) -> Result<Self> {
        let text = text.into();
        let start = text.trim_start().as_bytes();
        if !matches!(start, [b'{' | b'[' | b'/', ..])
            || start.starts_with(b"{%")
            || start.starts_with(b"{#")
        {
            #[cfg(feature = "yaml")]
            return super::yaml::parse(&text).map(|root| Self::new(text, root, Syntax::Yaml));
            #[cfg(not(feature = "yaml"))]
            return Err(Error::feature_is_off("yaml"));
        }
        #[cfg(feature = "linked")]
        let text = without_comments(text);
        Self::json(text)
    }

    #[cfg(feature = "files")]
    pub fn in_file(self, file: String) -> Self {
        Self { file: Some(file), ..self }
    }

    /// The schema in a registry's answer, or else the document itself.
    #[cfg(feature = "files")]
    pub fn unwrapped(self) -> Result<Self> {
        Ok(self.in_answer()?.unwrap_or(self))
    }

    /// Reads the schema in a registry's answer, or else the document itself.
    #[cfg(feature = "linked")]
    pub fn within<T>(&self, read: impl FnOnce(&Document) -> Result<T>) -> Result<T> {
        read(self.in_answer()?.as_ref().unwrap_or(self))
    }

    #[cfg(feature = "files")]
    fn in_answer(&self) -> Result<Option<Document<'static>>> {
        let Some((_, schema)) = registry_answer(&self.root) else { return Ok(None) };
        let text = schema.as_str().map_or_else(|| schema.to_string(), str::to_owned);
        let place = |error: Error| {
            self.error(format!("in `schema`, {}", error.message()), schema, &Trail::ROOT)
        };
        let registered = (self.root["version"].as_u64(), self.root["references"].clone());
        Ok(Some(Document {
            syntax: Syntax::Quoted,
            registered,
            ..Document::json(text).map_err(place)?
        }))
    }

    /// Places an error at `node`, which is part of this document's value.
    pub fn place(&self, error: Error, node: &Value, trail: &Trail) -> Error {
        let line = route(&self.root, node).and_then(|route| match self.syntax {
            Syntax::Json => {
                Some(Seek(&route).deserialize(&mut json_reader(&self.text)).err()?.line() as u64)
            }
            #[cfg(feature = "files")]
            Syntax::Quoted => None,
            #[cfg(feature = "yaml")]
            Syntax::Yaml => super::yaml::reread(&self.text, Seek(&route)).err()?,
        });
        let error = error.at(trail).in_file(self.file.as_deref().unwrap_or_default());
        match line {
            Some(line) => error.on_line(line, None),
            None => error,
        }
    }

    pub fn error(&self, message: impl Into<String>, node: &Value, trail: &Trail) -> Error {
        self.place(Error::schema(message), node, trail)
    }

    /// A member that must be there, seen through `view`.
    pub fn need<'v, T>(
        &self,
        node: &'v Value,
        key: &str,
        view: fn(&'v Value) -> Option<T>,
        trail: &Trail,
    ) -> Result<T> {
        self.optional(node, key, view, trail)?
            .ok_or_else(|| self.error(format!("`{key}` is missing"), node, trail))
    }

    /// A member that may be missing or null, seen through `view`.
    pub fn optional<'v, T>(
        &self,
        node: &'v Value,
        key: &str,
        view: fn(&'v Value) -> Option<T>,
        trail: &Trail,
    ) -> Result<Option<T>> {
        let member = node.get(key).filter(|member| !member.is_null());
        member.map(|member| self.view(member, key, view, trail)).transpose()
    }

    pub fn view<'v, T>(
        &self,
        member: &'v Value,
        key: &str,
        view: fn(&'v Value) -> Option<T>,
        trail: &Trail,
    ) -> Result<T> {
        view(member).ok_or_else(|| {
            let shown = shortened(&member.to_string(), 40).into_owned();
            self.error(format!("`{key}` cannot be {shown}"), member, trail)
        })
    }

    /// Refuses to enter a struct, list or map at `trail` if that is too deep.
    pub fn descend(&self, node: &Value, trail: &Trail) -> Result<()> {
        if trail.depth() < MAX_DEPTH { Ok(()) } else { Err(self.place(too_deep(), node, trail)) }
    }
}

/// The language and the schema, if this is what a schema registry answers.
pub(crate) fn registry_answer(root: &Value) -> Option<(&str, &Value)> {
    let schema = &root["schema"];
    let is_record = match schema {
        Value::String(text) => text.contains("\"record\""),
        // A BigQuery field's type is never a list.
        Value::Array(records) => records.iter().any(|one| one["fields"][0]["type"].is_array()),
        _ => schema["type"] == "record",
    };
    let stated = root["schemaType"].as_str().filter(|_| schema.is_string());
    Some((stated.or(is_record.then_some("AVRO"))?, schema))
}

/// With blanks for its comments, so that every line stays where it is.
#[cfg(feature = "linked")]
fn without_comments(text: Cow<str>) -> Cow<str> {
    let mut bare = text.to_string();
    if json_strip_comments::strip(&mut bare).is_ok() { bare.into() } else { text }
}

/// A loss for each key of `node` that is not `known`. `owner` says whose keys those are.
pub(crate) fn unknown_keys(node: &Value, known: &[&str], owner: &str, trail: &Trail) -> Vec<Loss> {
    let members = node.as_object().into_iter().flatten();
    let unknown = members.filter(|(key, value)| !value.is_null() && !known.contains(&key.as_str()));
    unknown.map(|(key, _)| unknown_key(key, known, owner, trail)).collect()
}

pub(crate) fn unknown_key(key: &str, known: &[&str], owner: &str, trail: &Trail) -> Loss {
    let mut what = format!("`{}` is ignored", shortened(key, 60));
    if let Some(near) = nearest(key, known.iter().copied()) {
        what += &format!(" (did you mean `{near}`?)");
    }
    Loss::new(LossKind::Attribute, trail, what, format!("{owner} have no such key"))
}

pub(super) fn json_reader(text: &str) -> serde_json::Deserializer<serde_json::de::StrRead<'_>> {
    let mut reader = serde_json::Deserializer::from_str(text);
    // serde_json's own limit is 43 levels of a Spark schema; `check_json_size` guards the stack.
    reader.disable_recursion_limit();
    reader
}

/// Refuses what would take too much stack or memory to parse.
fn check_json_size(text: &str) -> Result<()> {
    let (mut objects, mut commas) = (0, 0);
    let (mut depth, mut in_string) = (0_usize, false);
    let mut bytes = text.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => drop(bytes.next()),
            b'{' if !in_string => (depth, objects) = (depth + 1, objects + 1),
            b'[' if !in_string => depth += 1,
            b',' if !in_string => commas += 1,
            b'}' | b']' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_JSON_DEPTH {
            return Err(too_deep().on_line(line_and_column(text, offset).0, None));
        }
    }
    if objects > MAX_OBJECTS || commas > MAX_COMMAS {
        Err(too_many_fields().with_remedy(Remedy::Infer))
    } else {
        Ok(())
    }
}
