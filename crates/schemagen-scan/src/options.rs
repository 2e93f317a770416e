//! Spark's reader options, under Spark's names.

use schemagen_core::engines::{Effect, Encoding, Reading};
use schemagen_core::text::{choose, unknown};
use schemagen_core::{Error, ErrorKind, Result};

use crate::input::NameFilter;
use crate::scanner::Leniency;

/// What becomes of a malformed record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Permissive,
    DropMalformed,
    FailFast,
}

/// The options of `spark.read.json` that bear on what is read, with Spark's defaults.
#[derive(Debug, Clone, Default)]
pub struct ReaderOptions {
    pub(crate) leniency: Leniency,
    pub(crate) mode: Option<Mode>,
    pub(crate) reading: Reading,
    pub(crate) name_filter: Option<NameFilter>,
    pub(crate) primitives_as_string: bool,
    pub(crate) prefers_decimal: bool,
    pub(crate) drop_all_null: bool,
    pub(crate) infer_timestamp: bool,
}

type Switch = fn(&mut ReaderOptions) -> &mut bool;

const SWITCHES: [(&str, Switch); 13] = [
    ("multiLine", |options| &mut options.reading.multi_line),
    ("recursiveFileLookup", |options| &mut options.reading.is_recursive),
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

type Setter = fn(&mut ReaderOptions, &str) -> Result<()>;

const VALUED: [(&str, Setter); 10] = [
    ("mode", set_mode),
    ("lineSep", set_line_separator),
    ("encoding", set_encoding),
    ("charset", set_encoding),
    ("columnNameOfCorruptRecord", |options, name| {
        options.reading.corrupt_column = Some(name.to_owned());
        Ok(())
    }),
    ("basePath", |options, folder| {
        options.reading.base_path = Some(folder.into());
        Ok(())
    }),
    ("pathGlobFilter", |options, glob| {
        options.name_filter = Some(NameFilter::new(glob)?);
        Ok(())
    }),
    ("dateFormat", |options, pattern| {
        options.reading.date_format = Some(pattern.parse()?);
        Ok(())
    }),
    ("timestampFormat", |options, pattern| {
        options.reading.timestamp_format = Some(pattern.parse()?);
        Ok(())
    }),
    ("timestampNTZFormat", |options, pattern| {
        options.reading.local_time_format = Some(pattern.parse()?);
        Ok(())
    }),
];
/// These change no schema.
const HARMLESS: [&str; 4] = ["timeZone", "compression", "ignoreNullFields", "useUnsafeRow"];
/// These would, unless they have the value given, which is how we always read.
const FIXED: [(&str, &str); 7] = [
    ("samplingRatio", "1.0"),
    ("locale", "en-US"),
    ("ignoreCorruptFiles", "false"),
    ("ignoreMissingFiles", "false"),
    ("singleVariantColumn", ""),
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
        } else if let Some((_, set)) = VALUED.into_iter().find(|(known, _)| is(known)) {
            set(self, value)?;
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
                &[&VALUED.map(|valued| valued.0)[..], &SWITCHES.map(|switch| switch.0)].concat(),
            ));
        }
        Ok(())
    }
}

fn set_mode(options: &mut ReaderOptions, name: &str) -> Result<()> {
    let modes = [
        ("PERMISSIVE", Mode::Permissive),
        ("DROPMALFORMED", Mode::DropMalformed),
        ("FAILFAST", Mode::FailFast),
    ];
    options.mode = Some(choose("mode", name, &modes)?);
    options.reading.bad_record = match options.mode {
        Some(Mode::FailFast) => Some(Effect::FailsLoad),
        Some(Mode::DropMalformed) => Some(Effect::LosesRecords),
        _ => None,
    };
    Ok(())
}

fn set_line_separator(options: &mut ReaderOptions, separator: &str) -> Result<()> {
    if separator.is_empty() {
        return Err(Error::new(ErrorKind::Usage, "lineSep cannot be empty"));
    }
    options.reading.line_separator = Some(separator.to_owned());
    Ok(())
}

fn set_encoding(options: &mut ReaderOptions, name: &str) -> Result<()> {
    let choices: Vec<_> =
        Encoding::ALL.iter().map(|encoding| (encoding.name(), *encoding)).collect();
    options.reading.encoding = Some(choose("encoding", name, &choices)?);
    Ok(())
}
