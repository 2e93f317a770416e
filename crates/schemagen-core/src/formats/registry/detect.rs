//! Which format a text is in. If none claims it, it is refused: there is no default.

use std::cmp::Reverse;

use super::{Claim, Reader, SchemaText, foreign};
use crate::limits::{MAX_SCHEMA_BYTES, too_large};
use crate::text::shortened;
use crate::{Error, ErrorKind, Format, Remedy, Result, Schema};

impl Schema {
    /// Reads a schema from text, in the format given or else the one that the text looks like.
    /// An engine's own format stands for all of that engine's.
    pub fn parse(text: &str, format: Option<Format>) -> Result<Self> {
        Ok(read_text(&SchemaText::new(text), format)?.0)
    }
}

/// The schema, and the format that it was in.
pub(super) fn read_text(text: &SchemaText, named: Option<Format>) -> Result<(Schema, Format)> {
    if text.text.len() as u64 > MAX_SCHEMA_BYTES {
        return Err(too_large());
    } else if text.text.trim().is_empty() {
        return Err(Error::schema("the input is empty"));
    }
    foreign::refuse_schema(text, named.is_some())?;
    let claimants = claimants(text, named)?;
    if let Some(named) = named.filter(|_| claimants.is_empty()) {
        // Its reader may still take the text, or say best what is wrong with it.
        let schema = read_as(named, text).map_err(|error| explain(text, error))?;
        return Ok((schema, named));
    }
    let mut failure: Option<Error> = None;
    for format in claimants {
        match read_as(format, text) {
            Ok(schema) => return Ok((schema, format)),
            Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
            Err(error) if failure.as_ref().is_none_or(|first| got_further(&error, first)) => {
                failure = Some(error)
            }
            Err(_) => {}
        }
    }
    match failure {
        Some(error) => Err(foreign::csv(text.text).unwrap_or(error)),
        None => Err(explain(text, unclaimed(text))),
    }
}

/// The formats to try, the surest first.
fn claimants(text: &SchemaText, named: Option<Format>) -> Result<Vec<Format>> {
    let mut claims = Vec::new();
    for &format in Format::ALL {
        if let Some(Reader::Text { sniff, .. }) = format.descriptor().reader {
            claims.push((sniff(text), format));
        }
    }
    claims.retain(|(claim, _)| *claim != Claim::No);
    claims.sort_by_key(|(claim, _)| Reverse(*claim));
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
        _ => Ok(claims.into_iter().map(|(_, format)| format).collect()),
    }
}

fn stands_for(named: Format, format: Format) -> bool {
    let is_engines_own = named.engine().is_some() && Format::own_of(named.engine()) == named;
    format == named || is_engines_own && format.engine() == named.engine()
}

pub(super) fn other_format(found: Format, named: Format) -> Error {
    Error::schema(format!(
        "this is a schema in the {found} format, not {named}; `schemagen convert` detects it"
    ))
}

fn read_as(format: Format, text: &SchemaText) -> Result<Schema> {
    let Some(Reader::Text { read, .. }) = format.descriptor().reader else {
        let message = if format.is_readable() {
            format!("this text is not in the {format} format")
        } else {
            format!("{format} can be written but not read")
        };
        return Err(Error::new(ErrorKind::Usage, message));
    };
    let schema = read(text)?;
    schema.check_limits()?;
    Ok(schema)
}

/// Of two readers that fail, the one that got further knows better why.
fn got_further(error: &Error, first: &Error) -> bool {
    match (error.line().zip(first.line()), error.column().zip(first.column())) {
        (Some((line, first_line)), _) if line != first_line => line > first_line,
        (Some(_), Some((column, first_column))) => column > first_column,
        _ => false,
    }
}

fn unclaimed(text: &SchemaText) -> Error {
    if !text.opens_like_json() {
        let start = shortened(text.text.trim_start().lines().next().unwrap_or_default(), 20);
        return not_a_schema(&format!("starts with `{start}`"));
    }
    text.json().err().unwrap_or_else(|| not_a_schema("has JSON like this"))
}

fn not_a_schema(because: &str) -> Error {
    let readable = Format::ALL.iter().filter(|format| format.is_readable());
    let names: Vec<_> = readable.map(|format| format.name()).collect();
    Error::schema(format!(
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
