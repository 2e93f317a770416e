//! The text of a schema file, which every format may look at.

use std::cell::OnceCell;

use serde_json::Value;

use super::Claim;
use crate::grammar::bigquery_type::BigQueryType;
use crate::grammar::document::Document;
#[cfg(feature = "text")]
use crate::grammar::sql::{Opening, Script};
use crate::{Format, Result};

pub(crate) struct SchemaText<'a> {
    pub text: &'a str,
    /// Whether the user said which format it is in.
    #[cfg_attr(not(feature = "text"), allow(dead_code, reason = "only SQL has dialects"))]
    pub is_format_named: bool,
    /// That of its file, in small letters. It may be empty.
    pub extension: &'a str,
    /// A search found its file, which may well hold something else.
    is_found: bool,
    /// Where the files are that it may refer to.
    #[cfg(feature = "files")]
    #[cfg_attr(not(feature = "linked"), allow(dead_code, reason = "only those formats do"))]
    pub place: Option<super::Place<'a>>,
    /// Each is worked out once, for all who ask.
    json: OnceCell<Result<Document<'a>>>,
    #[cfg(feature = "text")]
    not_plain_json: OnceCell<Result<Document<'a>>>,
    #[cfg(feature = "text")]
    opening: OnceCell<Opening>,
    #[cfg(feature = "text")]
    script: OnceCell<Option<Script<'a>>>,
}

impl<'a> SchemaText<'a> {
    pub fn new(text: &'a str, is_format_named: bool) -> Self {
        Self {
            text: text.trim_start_matches('\u{feff}'),
            is_format_named,
            extension: "",
            is_found: false,
            #[cfg(feature = "files")]
            place: None,
            json: OnceCell::new(),
            #[cfg(feature = "text")]
            not_plain_json: OnceCell::new(),
            #[cfg(feature = "text")]
            opening: OnceCell::new(),
            #[cfg(feature = "text")]
            script: OnceCell::new(),
        }
    }

    #[cfg(feature = "files")]
    pub fn in_file(
        self,
        extension: &'a str,
        is_found: bool,
        place: Option<super::Place<'a>>,
    ) -> Self {
        Self { extension, is_found, place, ..self }
    }

    /// Whether its file has an extension of this format's.
    pub(super) fn is_named_as(&self, format: Format) -> bool {
        format.descriptor().extensions.contains(&self.extension)
    }

    /// Whether a claim counts. In a folder, a tree in a query's comment is no table, nor is
    /// anything in a Python module but its variables.
    pub(super) fn may_be(&self, format: Format, claim: Claim) -> bool {
        let is_code =
            || Format::ALL.iter().any(|other| other.is_source_code() && self.is_named_as(*other));
        !self.is_found
            || self.extension.is_empty()
            || self.is_named_as(format)
            || claim > Claim::Possible && !is_code()
    }

    /// Its statements, if it is SQL that creates or changes tables.
    #[cfg(feature = "text")]
    pub fn script(&self) -> Option<&Script<'a>> {
        let split = || {
            let is_other = self.opens_like_json() || self.opens_like_yaml();
            (!is_other)
                .then(|| Script::of(self.text, self.extension == "hql"))
                .filter(Script::has_tables)
        };
        self.script.get_or_init(split).as_ref()
    }

    #[cfg(feature = "text")]
    pub fn is_named_yaml(&self) -> bool {
        self.is_found && matches!(self.extension, "yaml" | "yml")
    }

    /// How it opens, taken as SQL.
    #[cfg(feature = "text")]
    pub fn opening(&self) -> Opening {
        // In YAML, `name: string` is a setting.
        *self.opening.get_or_init(|| {
            if self.is_named_yaml() { Opening::Other } else { Opening::of(self.text) }
        })
    }

    /// A template's tag opens with a brace too.
    pub fn opens_like_json(&self) -> bool {
        let start = self.text.trim_start().as_bytes();
        matches!(start, [b'{' | b'[', ..]) && !matches!(start, [b'{', b'{' | b'%' | b'#', ..])
    }

    /// Whether its first line that says anything is a key or an item of a list.
    #[cfg(feature = "text")]
    pub fn opens_like_yaml(&self) -> bool {
        let says_nothing = |line: &&str| {
            line.is_empty()
                || ["#", "---", "%", "{%", "{#", "<<<<<<<"]
                    .iter()
                    .any(|mark| line.starts_with(mark))
        };
        let first =
            self.text.lines().map(str::trim).find(|line| !says_nothing(line)).unwrap_or_default();
        let is_key = |(key, rest): (&str, &str)| {
            let is_word = key
                .trim_matches(['"', '\''])
                .chars()
                .all(|c| c.is_alphanumeric() || "_-.$".contains(c));
            (is_word || key.contains("BigQuery"))
                && !key.starts_with("--")
                && (rest.is_empty() || rest.starts_with(' '))
        };
        first == "-" || first.starts_with("- ") || first.split_once(':').is_some_and(is_key)
    }

    /// Whether it is invalid JSON that may be meant as a schema: it has the keys of a field, or too
    /// few keys to be anything else.
    pub(super) fn is_broken_json(&self) -> bool {
        let is_unknown = self.extension == "json"
            && self.text.matches("\":").nth(2).is_none()
            && !["{{", "//", "/*"].iter().any(|mark| self.text.contains(mark));
        self.opens_like_json()
            && self.json_root().is_none()
            && (self.looks_like_fields() || is_unknown)
    }

    /// Whether JSON or YAML that cannot be read has fields, and so is a broken schema.
    pub fn looks_like_fields(&self) -> bool {
        let values_of = |key: &'static str| {
            let rests =
                self.text.match_indices(key).map(move |(at, _)| &self.text[at + key.len()..]);
            rests.filter_map(|rest| rest.trim_start_matches(['"', '\'', ' ']).strip_prefix(':'))
        };
        let is_type = |value: &str| BigQueryType::opens(value.trim_start_matches(['"', '\'', ' ']));
        let has_list = self.opens_like_json()
            || self.extension == "json"
            || self.text.lines().any(|line| {
                ["- ", "fields:", "schema:"].iter().any(|start| line.starts_with(start))
            });
        has_list
            && values_of("name").next().is_some()
            && (values_of("type").any(is_type) || values_of("nullable").next().is_some())
    }

    pub fn json(&self) -> Result<&Document<'a>> {
        self.json.get_or_init(|| Document::json(self.text)).as_ref().map_err(Clone::clone)
    }

    /// It as JSON, which may have comments, or else as YAML.
    #[cfg(feature = "text")]
    pub fn document(&self) -> Result<&Document<'a>> {
        if self.json_root().is_some() {
            return self.json();
        }
        let parse = || Document::of_any_syntax(self.text);
        self.not_plain_json.get_or_init(parse).as_ref().map_err(Clone::clone)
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
            None => self.script().is_some(),
        }
    }

    /// The list of fields, if this is JSON in one of the wrappers that several formats share.
    pub fn json_fields(&self) -> &[Value] {
        let Some(root) = self.json_root() else { return &[] };
        let places = [root, &root["fields"], &root["schema"]["fields"]];
        places.into_iter().find_map(Value::as_array).map_or(&[], Vec::as_slice)
    }
}
