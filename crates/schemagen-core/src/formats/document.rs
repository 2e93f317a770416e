//! A JSON or YAML text with its parsed value, so that an error can name the line of any node.

use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::limits::{MAX_DEPTH, MAX_FIELDS, too_deep, too_many_fields};
use crate::text::line_and_column;
use crate::{Error, Result, Trail};

/// A level of a schema takes up to four of JSON, and metadata a few more.
const MAX_JSON_DEPTH: usize = 4 * MAX_DEPTH + 20;

/// Objects and commas in all. No format needs as many for a schema within the limit on fields.
const MAX_OBJECTS: usize = 4 * MAX_FIELDS;
const MAX_COMMAS: usize = 16 * MAX_FIELDS;

pub(crate) const DATA_HINT: &str = "to get the schema of JSON data, use `schemagen infer`";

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
        };
        let root = Value::deserialize(&mut reader).map_err(describe)?;
        reader.end().map_err(|error| {
            Error::schema(format!("more follows the first JSON value; {DATA_HINT}"))
                .on_line(error.line() as u64, None)
        })?;
        let locate = |text: &str, seek: Seek| {
            Some(seek.deserialize(&mut json_reader(text)).err()?.line() as u64)
        };
        Ok(Self { text, root, locate })
    }

    #[cfg(feature = "yaml")]
    pub fn yaml(text: &'a str) -> Result<Self> {
        let super::yaml::Yaml(root) = serde_saphyr::from_str_with_options(text, yaml_options(text))
            .map_err(|error| {
                let invalid = match error.to_string() {
                    reason if reason.contains("Depth") || reason.contains("recursion limit") => {
                        too_deep()
                    }
                    reason => Error::schema(format!(
                        "invalid YAML: {}",
                        reason.split(" at line ").next().unwrap_or_default()
                    )),
                };
                error
                    .location()
                    .into_iter()
                    .fold(invalid, |invalid, at| invalid.on_line(at.line(), Some(at.column())))
            })?;
        let locate = |text: &str, seek: Seek| {
            let found = serde_saphyr::with_deserializer_from_str_with_options(
                text,
                yaml_options(text),
                |reader| seek.deserialize(reader),
            );
            Some(found.err()?.location()?.line())
        };
        Ok(Self { text, root, locate })
    }

    #[cfg(not(feature = "yaml"))]
    pub fn yaml(_: &'a str) -> Result<Self> {
        Err(super::feature_is_off("yaml"))
    }

    /// Places an error at `node`, which is part of this document's value.
    pub fn place(&self, error: Error, node: &Value, trail: &Trail) -> Error {
        let line = route(&self.root, node).and_then(|route| (self.locate)(self.text, Seek(&route)));
        line.into_iter().fold(error.at(trail), |error, line| error.on_line(line, None))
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
            let shown = crate::text::shortened(&member.to_string(), 40).into_owned();
            self.error(format!("`{key}` cannot be {shown}"), member, trail)
        })
    }

    /// Refuses to enter a struct, list or map at `trail` if that is too deep.
    pub fn descend(&self, node: &Value, trail: &Trail) -> Result<()> {
        if trail.depth() < MAX_DEPTH { Ok(()) } else { Err(self.place(too_deep(), node, trail)) }
    }
}

fn json_reader(text: &str) -> serde_json::Deserializer<serde_json::de::StrRead<'_>> {
    let mut reader = serde_json::Deserializer::from_str(text);
    // serde_json's own limit is 43 levels of a Spark schema; `check_json_size` guards the stack.
    reader.disable_recursion_limit();
    reader
}

#[cfg(feature = "yaml")]
fn yaml_options(text: &str) -> serde_saphyr::Options {
    // Aliases may repeat parts of the file, but not blow it up.
    let room = text.len() * 4 + 1_000_000;
    serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: 2 * MAX_DEPTH + 20,
            max_events: room,
            max_nodes: room,
            max_total_scalar_bytes: room * 16,
            enforce_alias_anchor_ratio: false,
        },
        // A column may be named `no` or `y`.
        strict_booleans: true,
        with_snippet: false,
    }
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
        Err(too_many_fields().with_hint(DATA_HINT))
    } else {
        Ok(())
    }
}

enum Hop<'a> {
    Key(&'a str),
    Index(usize),
}

/// The hops from `from` to the very node `target`, last first.
fn route<'a>(from: &'a Value, target: &Value) -> Option<Vec<Hop<'a>>> {
    let via = |hop, child| route(child, target).map(|mut hops| (hops.push(hop), hops).1);
    match from {
        _ if std::ptr::eq(from, target) => Some(Vec::new()),
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(index, item)| via(Hop::Index(index), item))
        }
        Value::Object(members) => {
            members.iter().find_map(|(key, member)| via(Hop::Key(key), member))
        }
        _ => None,
    }
}

/// Follows a route through the text and fails on arrival, since only errors carry a line.
struct Seek<'a>(&'a [Hop<'a>]);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        reader.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the end of the route")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if let [rest @ .., Hop::Index(index)] = self.0 {
            (0..*index).try_for_each(|_| items.next_element::<IgnoredAny>().map(drop))?;
            items.next_element_seed(Seek(rest))?;
        }
        Err(de::Error::custom("here"))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        if let [rest @ .., Hop::Key(wanted)] = self.0 {
            while members.next_key::<String>()?.is_some_and(|key| key != *wanted) {
                members.next_value::<IgnoredAny>()?;
            }
            members.next_value_seed(Seek(rest))?;
        }
        Err(de::Error::custom("here"))
    }
}
