//! JSON whose keys keep the order they are given in.
//!
//! serde_json does that only with `preserve_order`, which would change our users' whole build.

use serde::ser::{Serialize, Serializer};
use serde_json::Value;

use crate::{Error, Result};

pub(crate) enum Json<'a> {
    Text(&'a str),
    #[cfg_attr(not(feature = "text"), allow(dead_code, reason = "Spark's JSON has no use for it"))]
    Borrowed(&'a Value),
    Owned(Value),
    Array(Vec<Json<'a>>),
    Object(Vec<(&'a str, Json<'a>)>),
}

impl Json<'_> {
    pub fn of(value: impl Into<Value>) -> Self {
        Self::Owned(value.into())
    }

    /// Indented, with a final newline.
    pub fn to_text(&self) -> Result<String> {
        serde_json::to_string_pretty(self)
            .map(|text| text + "\n")
            .map_err(|error| Error::unsupported(error.to_string()))
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => text.serialize(serializer),
            Self::Borrowed(value) => value.serialize(serializer),
            Self::Owned(value) => value.serialize(serializer),
            Self::Array(items) => items.serialize(serializer),
            Self::Object(members) => {
                serializer.collect_map(members.iter().map(|(key, value)| (key, value)))
            }
        }
    }
}
