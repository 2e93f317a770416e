//! A JSON or YAML text with its parsed value, so that an error can name the line of any node.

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
    text: &'a str,
    pub root: Value,
    locate: fn(&str, Seek) -> Option<u64>,
}

impl<'a> Document<'a> {
    pub fn json(text: &'a str) -> Result<Self> {
        check_json_size(text)?;
        let mut reader = json_reader(text);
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
        let locate = |text: &str, seek: Seek| {
            Some(seek.deserialize(&mut json_reader(text)).err()?.line() as u64)
        };
        Ok(Self { text, root, locate })
    }

    #[cfg(feature = "yaml")]
    pub fn yaml(text: &'a str) -> Result<Self> {
        let (root, locate) = (super::yaml::parse(text)?, super::yaml::locate);
        Ok(Self { text, root, locate })
    }

    #[cfg(all(feature = "text", not(feature = "yaml")))]
    pub fn yaml(_: &'a str) -> Result<Self> {
        Err(Error::feature_is_off("yaml"))
    }

    /// Places an error at `node`, which is part of this document's value.
    pub fn place(&self, error: Error, node: &Value, trail: &Trail) -> Error {
        match route(&self.root, node).and_then(|route| (self.locate)(self.text, Seek(&route))) {
            Some(line) => error.at(trail).on_line(line, None),
            None => error.at(trail),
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

fn json_reader(text: &str) -> serde_json::Deserializer<serde_json::de::StrRead<'_>> {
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
