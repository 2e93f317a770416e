//! YAML as a JSON value, in which a name such as `007` or `1e3` stays the text that it is.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::granit_parser::ErrorKind as ScanFault;
use serde_saphyr::{Error as YamlError, ExternalMessageSource};

use crate::limits::{MAX_DEPTH, too_deep};
use crate::{Error, Result};

/// A tag such as `!include` may put a mapping where the last of these belongs, and YAML that is no
/// schema may have anything under any of them.
const TEXT_KEYS: [&str; 3] = ["name", "defaultValueExpression", "description"];

pub(super) fn parse(text: &str) -> Result<Value> {
    let with = |text_keys| {
        serde_saphyr::with_deserializer_from_str_with_options(text, options(text), |reader| {
            Yaml { text_keys }.deserialize(reader)
        })
    };
    with(&TEXT_KEYS).or_else(|_| with(&TEXT_KEYS[..2])).or_else(|_| with(&[])).map_err(describe)
}

/// Reads a text again. An error is the line at which that stopped.
pub(super) fn reread(
    text: &str,
    seed: impl for<'de> DeserializeSeed<'de, Value = ()>,
) -> Result<(), Option<u64>> {
    serde_saphyr::with_deserializer_from_str_with_options(text, options(text), |reader| {
        seed.deserialize(reader)
    })
    .map_err(|error| Some(error.location()?.line()))
}

fn describe(error: YamlError) -> Error {
    let is_too_deep = match &error {
        YamlError::Budget { breach, .. } => matches!(breach, BudgetBreach::Depth { .. }),
        YamlError::ExternalMessage { source, .. } => {
            matches!(&**source, ExternalMessageSource::Parser(fault) if matches!(fault.kind(), ScanFault::RecursionLimitExceeded))
        }
        _ => false,
    };
    let full = error.to_string();
    let reason = full.split(" at line ").next().unwrap_or_default();
    let described =
        if is_too_deep { too_deep() } else { Error::schema(format!("invalid YAML: {reason}")) };
    match error.location() {
        Some(at) => described.on_line(at.line(), Some(at.column())),
        None => described,
    }
}

fn options(text: &str) -> serde_saphyr::Options {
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

/// Reads any value. That of one of `text_keys` must be a scalar, and stays as it is written.
#[derive(Clone, Copy)]
struct Yaml {
    text_keys: &'static [&'static str],
}

impl<'de> DeserializeSeed<'de> for Yaml {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<Value, D::Error> {
        reader.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($method:ident: $scalar:ty),+) => {$(
        fn $method<E>(self, value: $scalar) -> Result<Value, E> {
            Ok(value.into())
        }
    )+};
}

impl<'de> Visitor<'de> for Yaml {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element_seed(self).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let mut object = Map::new();
        while let Some(key) = members.next_key::<String>()? {
            let value = if self.text_keys.iter().any(|text| text.eq_ignore_ascii_case(&key)) {
                members.next_value::<Option<String>>()?.into()
            } else {
                members.next_value_seed(self)?
            };
            object.insert(key, value);
        }
        Ok(object.into())
    }
}
