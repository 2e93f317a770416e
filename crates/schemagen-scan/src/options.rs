//! Spark's reader options, under Spark's names.

use schemagen_core::text::{choose, unknown};
use schemagen_core::{Error, ErrorKind, Result};

use crate::scanner::Leniency;

/// What becomes of a malformed record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Permissive,
    DropMalformed,
    FailFast,
}

/// The options of `spark.read.json` that bear on a schema, with Spark's defaults.
#[derive(Debug, Clone, Default)]
pub struct ReaderOptions {
    pub(crate) leniency: Leniency,
    pub(crate) mode: Option<Mode>,
    pub(crate) corrupt_column: Option<String>,
    pub(crate) line_separator: Option<String>,
    pub(crate) multi_line: bool,
    pub(crate) primitives_as_string: bool,
    pub(crate) prefers_decimal: bool,
    pub(crate) drop_all_null: bool,
    pub(crate) infer_timestamp: bool,
}

type Switch = fn(&mut ReaderOptions) -> &mut bool;

const SWITCHES: [(&str, Switch); 12] = [
    ("multiLine", |options| &mut options.multi_line),
    ("primitivesAsString", |options| &mut options.primitives_as_string),
    ("prefersDecimal", |options| &mut options.prefers_decimal),
    ("dropFieldIfAllNull", |options| &mut options.drop_all_null),
    ("inferTimestamp", |options| &mut options.infer_timestamp),
    ("allowComments", |options| &mut options.leniency.comments),
    ("allowUnquotedFieldNames", |options| &mut options.leniency.bare_keys),
    ("allowSingleQuotes", |options| &mut options.leniency.single_quotes),
    ("allowNumericLeadingZeros", |options| &mut options.leniency.leading_zeros),
    ("allowNonNumericNumbers", |options| &mut options.leniency.non_finite),
    ("allowBackslashEscapingAnyCharacter", |options| &mut options.leniency.any_escape),
    ("allowUnquotedControlChars", |options| &mut options.leniency.control_characters),
];
const VALUED: [&str; 3] = ["mode", "columnNameOfCorruptRecord", "lineSep"];
/// These change no schema.
const HARMLESS: [&str; 4] = ["timeZone", "compression", "ignoreNullFields", "useUnsafeRow"];
/// These would, unless they have the value given, which is how we always read.
const FIXED: [(&str, &str); 14] = [
    ("encoding", "UTF-8"),
    ("charset", "UTF-8"),
    ("samplingRatio", "1.0"),
    ("locale", "en-US"),
    ("ignoreCorruptFiles", "false"),
    ("ignoreMissingFiles", "false"),
    ("timestampFormat", ""),
    ("timestampNTZFormat", ""),
    ("dateFormat", ""),
    ("singleVariantColumn", ""),
    ("pathGlobFilter", ""),
    ("recursiveFileLookup", ""),
    ("modifiedBefore", ""),
    ("modifiedAfter", ""),
];

impl ReaderOptions {
    /// Sets one option. Names and values ignore case. An option that would change the schema and
    /// is not supported is refused.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let is = |known: &str| known.eq_ignore_ascii_case(name.trim());
        let refuse = |message: String| Err(Error::new(ErrorKind::Usage, message));
        if let Some((name, switch)) = SWITCHES.into_iter().find(|(known, _)| is(known)) {
            *switch(self) =
                choose(&format!("{name} value"), value, &[("true", true), ("false", false)])?;
        } else if is("mode") {
            let modes = [
                ("PERMISSIVE", Mode::Permissive),
                ("DROPMALFORMED", Mode::DropMalformed),
                ("FAILFAST", Mode::FailFast),
            ];
            self.mode = Some(choose("mode", value, &modes)?);
        } else if is("columnNameOfCorruptRecord") {
            self.corrupt_column = Some(value.to_owned());
        } else if is("lineSep") {
            if value.is_empty() {
                return refuse("lineSep cannot be empty".to_owned());
            }
            self.line_separator = Some(value.to_owned());
        } else if (is("encoding") || is("charset")) && value.to_uppercase().starts_with("UTF-16") {
            // The byte order mark tells us.
        } else if let Some((name, fixed)) = FIXED.into_iter().find(|(known, _)| is(known)) {
            if !fixed.eq_ignore_ascii_case(value) && fixed.strip_suffix(".0") != Some(value) {
                return refuse(format!(
                    "{name}={value} would change the schema, and is not supported"
                ));
            }
        } else if !HARMLESS.into_iter().any(is) {
            return refuse(unknown(
                "option",
                name,
                &[&VALUED[..], &SWITCHES.map(|switch| switch.0)].concat(),
            ));
        }
        Ok(())
    }
}
