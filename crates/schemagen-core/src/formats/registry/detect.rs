//! Which format a text is in. If none claims it, it is refused: there is no default.

use std::cmp::Reverse;

use super::{Claim, Reader, SchemaText, foreign};
use crate::limits::{MAX_SCHEMA_BYTES, too_large};
use crate::text::shortened;
use crate::{Error, ErrorKind, Format, Remedy, Result, Schema, Tables};

impl Schema {
    /// Reads the only table of a text, in the format given or else the one that the text looks
    /// like. An engine's own format stands for all of that engine's.
    pub fn parse(text: &str, format: Option<Format>) -> Result<Self> {
        Tables::parse(text, format)?.only()
    }
}

impl Tables {
    /// Like [`Schema::parse`], for a text that may have several tables.
    pub fn parse(text: &str, format: Option<Format>) -> Result<Self> {
        #[cfg_attr(not(feature = "text"), allow(unused_mut, reason = "only SQL alters tables"))]
        let (mut tables, _) = read_text(&SchemaText::new(text, format.is_some()), format)?;
        #[cfg(feature = "text")]
        tables.notes.extend(tables.alters.drain(..).map(|alter| alter.note()));
        Ok(tables)
    }
}

/// The tables, and the format that they were in.
pub(super) fn read_text(text: &SchemaText, named: Option<Format>) -> Result<(Tables, Format)> {
    if text.text.len() as u64 > MAX_SCHEMA_BYTES {
        return Err(too_large());
    } else if text.text.trim().is_empty() {
        return Err(Error::no_schema("the input is empty"));
    }
    foreign::refuse_schema(text, named.is_some())?;
    let (claimants, is_sure) = claimants(text, named)?;
    if let Some(named) = named.filter(|_| claimants.is_empty()) {
        // Its reader may still take the text, or say best what is wrong with it.
        let outcome = read_as(named, text).map_err(|error| explain(text, error));
        let is_claimed = || !claimants_of_any(text).is_empty();
        return match outcome {
            Ok(tables) if text.may_be(named, Claim::Possible) => Ok((tables, named)),
            Ok(_) => Err(unclaimed(text)),
            Err(error) if is_claimed() || error.remedy().is_none() && text.is_broken_json() => {
                Err(error)
            }
            Err(error) => Err(error.finding_no_schema()),
        };
    }
    let mut failure: Option<Error> = None;
    for format in claimants {
        match read_as(format, text) {
            Ok(tables) => return Ok((tables, format)),
            Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
            Err(error) if failure.as_ref().is_none_or(|first| error.is_further_than(first)) => {
                failure = Some(error)
            }
            Err(_) => {}
        }
    }
    match failure {
        Some(error) if is_sure => Err(error),
        Some(error) => Err(foreign::csv(text.text).unwrap_or(error)),
        None => Err(explain(text, unclaimed(text))),
    }
}

/// The formats that claim a text: the surest first, and then those that its extension is of.
fn claimants_of_any(text: &SchemaText) -> Vec<(Claim, Format)> {
    let mut claims = Vec::new();
    for &format in Format::ALL {
        if let Some(Reader::Text { sniff, .. }) = text_reader(format) {
            claims.push((sniff(text), format));
        }
    }
    claims.retain(|(claim, format)| *claim != Claim::No && text.may_be(*format, *claim));
    claims.sort_by_key(|(claim, format)| Reverse((*claim, text.is_named_as(*format))));
    claims
}

/// The formats to try, in order, and whether they are sure of the text.
fn claimants(text: &SchemaText, named: Option<Format>) -> Result<(Vec<Format>, bool)> {
    let mut claims = claimants_of_any(text);
    let is_sure = claims.first().is_some_and(|(claim, _)| *claim == Claim::Sure);
    if is_sure {
        claims.retain(|(claim, _)| *claim == Claim::Sure);
    }
    let surest = claims.first().map(|(_, format)| *format);
    claims.retain(|(_, format)| named.is_none_or(|named| stands_for(named, *format)));
    match (named, surest) {
        // Much of a Spark schema is also a valid field list, with other meanings.
        (Some(named), Some(found)) if is_sure && claims.is_empty() => {
            Err(other_format(found, named))
        }
        _ => Ok((claims.into_iter().map(|(_, format)| format).collect(), is_sure)),
    }
}

pub(super) fn stands_for(named: Format, format: Format) -> bool {
    let is_engines_own = named.engine().is_some() && Format::own_of(named.engine()) == named;
    format == named || is_engines_own && format.engine() == named.engine()
}

pub(super) fn other_format(found: Format, named: Format) -> Error {
    Error::schema(format!(
        "this is a schema in the {found} format, not {named}; `schemagen convert` detects it"
    ))
}

fn text_reader(format: Format) -> Option<Reader> {
    format.descriptor().readers.iter().copied().find(|reader| matches!(reader, Reader::Text { .. }))
}

fn read_as(format: Format, text: &SchemaText) -> Result<Tables> {
    let Some(Reader::Text { read, .. }) = text_reader(format) else {
        let message = if format.is_readable() {
            format!("this text is not in the {format} format")
        } else {
            format!("{format} can be written but not read")
        };
        return Err(Error::new(ErrorKind::Usage, message));
    };
    let mut tables = read(text)?;
    for entry in &mut tables.entries {
        if let Ok(Err(error)) = entry.schema.as_ref().map(Schema::check_limits) {
            entry.schema = Err(error);
        }
    }
    tables.mark_alone();
    Ok(tables)
}

fn unclaimed(text: &SchemaText) -> Error {
    #[cfg(feature = "text")]
    if text.opening() == crate::grammar::sql::Opening::Statement
        || ["sql", "hql", "py"].contains(&text.extension)
    {
        return Error::no_schema(
            "this is not a schema: no CREATE TABLE or StructType is in this code",
        );
    }
    if !text.opens_like_json() {
        let start = shortened(text.text.trim_start().lines().next().unwrap_or_default(), 20);
        let error = not_a_schema(&format!("starts with `{start}`"));
        // Such as a schema with a comment before it, or with the marks of a merge in it.
        return if text.extension == "json" && text.looks_like_fields() {
            error.finding_fault()
        } else {
            error
        };
    }
    match text.json() {
        Ok(_) => not_a_schema("has JSON like this"),
        Err(error) if error.remedy().is_none() && text.is_broken_json() => error,
        Err(error) => error.finding_no_schema(),
    }
}

fn not_a_schema(because: &str) -> Error {
    let readable = Format::ALL.iter().filter(|format| format.is_readable());
    let names: Vec<_> = readable.map(|format| format.name()).collect();
    Error::no_schema(format!(
        "this is not a schema in any known format: none of {} {because}",
        names.join(", ")
    ))
}

/// Says what a text that no format claims is, where that can be told.
fn explain(text: &SchemaText, error: Error) -> Error {
    if text.json_root().is_some() {
        error.with_remedy(Remedy::Infer)
    } else {
        foreign::csv(text.text).unwrap_or(error)
    }
}
