//! Finds the line of a node of a parsed document, by reading the text again up to it.

use std::fmt;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

pub enum Hop<'a> {
    Key(&'a str),
    Index(usize),
}

/// The hops from `from` to the very node `target`, last first.
pub fn route<'a>(from: &'a Value, target: &Value) -> Option<Vec<Hop<'a>>> {
    let via = |hop, child| {
        let mut hops = route(child, target)?;
        hops.push(hop);
        Some(hops)
    };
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
pub struct Seek<'a>(pub &'a [Hop<'a>]);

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
            for _ in 0..*index {
                items.next_element::<IgnoredAny>()?;
            }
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
