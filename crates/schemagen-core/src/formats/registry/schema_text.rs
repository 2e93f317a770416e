//! The text of a schema file, which every format may look at.

use std::cell::OnceCell;

use serde_json::Value;

use crate::Result;
use crate::grammar::document::Document;
#[cfg(feature = "text")]
use crate::grammar::sql::Opening;

pub(crate) struct SchemaText<'a> {
    pub text: &'a str,
    /// Parsed once, for all who ask.
    json: OnceCell<Result<Document<'a>>>,
    #[cfg(feature = "text")]
    opening: OnceCell<Opening>,
}

impl<'a> SchemaText<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text: text.trim_start_matches('\u{feff}'),
            json: OnceCell::new(),
            #[cfg(feature = "text")]
            opening: OnceCell::new(),
        }
    }

    /// How it opens, taken as SQL.
    #[cfg(feature = "text")]
    pub fn opening(&self) -> Opening {
        *self.opening.get_or_init(|| Opening::of(self.text))
    }

    pub fn opens_like_json(&self) -> bool {
        self.text.trim_start().starts_with(['{', '['])
    }

    pub fn json(&self) -> Result<&Document<'a>> {
        self.json.get_or_init(|| Document::json(self.text)).as_ref().map_err(Clone::clone)
    }

    /// The value, if this is valid JSON.
    pub fn json_root(&self) -> Option<&Value> {
        if self.opens_like_json() { Some(&self.json().ok()?.root) } else { None }
    }

    /// Whether it is a table's whole definition, with a name or clauses beside the fields.
    #[cfg(feature = "files")]
    pub fn defines_table(&self) -> bool {
        const OF_A_SCHEMA: [&str; 4] = ["type", "fields", "schema", "metadata"];
        match self.json_root() {
            Some(Value::Object(root)) => {
                root.keys().any(|key| !OF_A_SCHEMA.contains(&key.as_str()))
            }
            Some(_) => false,
            None => matches!(self.opening(), Opening::Table | Opening::SparkTable),
        }
    }

    /// The list of fields, if this is JSON in one of the wrappers that several formats share.
    pub fn json_fields(&self) -> &[Value] {
        let Some(root) = self.json_root() else { return &[] };
        let places = [root, &root["fields"], &root["schema"]["fields"]];
        places.into_iter().find_map(Value::as_array).map_or(&[], Vec::as_slice)
    }
}
