//! String literals and quoted names.

use super::{Dialect, Parser};
use crate::{Error, Result, Trail};

impl Parser<'_> {
    /// Whether a string literal comes next.
    pub fn sees_string(&self) -> bool {
        self.rest.strip_prefix(['r', 'R']).unwrap_or(self.rest).starts_with(['\'', '"'])
    }

    /// Reads a string literal, joined with any that follow it.
    pub fn string(&mut self, trail: &Trail) -> Result<String> {
        let mut joined = self.one_string(trail)?;
        while self.sees_string() {
            joined += &self.one_string(trail)?;
        }
        Ok(joined)
    }

    /// Reads a string literal, and none that follows it.
    pub fn one_string(&mut self, trail: &Trail) -> Result<String> {
        if !self.sees_string() {
            return Err(self.expected("a quoted string", trail));
        }
        let is_raw = self.rest.starts_with(['r', 'R']);
        self.rest = &self.rest[usize::from(is_raw)..];
        let is_triple = self.dialect == Dialect::BigQuery
            && (self.rest.starts_with("'''") || self.rest.starts_with("\"\"\""));
        self.quoted(&self.rest[..if is_triple { 3 } else { 1 }], is_raw, trail)
    }

    pub(super) fn quoted(&mut self, quote: &str, is_raw: bool, trail: &Trail) -> Result<String> {
        let mut rest = &self.rest[quote.len()..];
        let mut value = String::new();
        loop {
            if let Some(after) = rest.strip_prefix(quote) {
                // Spark, but not BigQuery, reads a doubled quote as one.
                if self.dialect == Dialect::BigQuery || !after.starts_with(quote) {
                    self.advance(self.rest.len() - after.len());
                    return Ok(value);
                }
                rest = after;
            }
            let mut chars = rest.chars();
            let c = chars.next().ok_or_else(|| self.unclosed(trail))?;
            rest = chars.as_str();
            if c == '\\' && !is_raw {
                rest = unescape(rest, self.dialect, &mut value);
            } else if c == '\\' && self.dialect == Dialect::BigQuery {
                // In BigQuery's raw string a backslash stays, but still hides what follows it.
                value.push(c);
                value.extend(chars.next());
                rest = chars.as_str();
            } else {
                value.push(c);
            }
        }
    }

    pub(super) fn unclosed(&self, trail: &Trail) -> Error {
        self.locate(Error::schema("this quote is never closed"), trail)
    }
}

/// Appends what the escape at the start of `text` stands for, and returns the rest.
fn unescape<'t>(text: &'t str, dialect: Dialect, value: &mut String) -> &'t str {
    let is_bigquery = dialect == Dialect::BigQuery;
    let code = |from: usize, to: usize, radix| {
        let digits =
            text.get(from..to).filter(|digits| digits.chars().all(|c| c.is_digit(radix)))?;
        u32::from_str_radix(digits, radix).ok()
    };
    let Some(first) = text.chars().next() else { return text };
    let numeric = match first {
        'u' => match (code(1, 5, 16), text.get(5..7), code(7, 11, 16)) {
            (Some(high @ 0xd800..0xdc00), Some("\\u"), Some(low @ 0xdc00..0xe000)) => {
                Some((0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00), 11))
            }
            (unit, ..) => unit.map(|unit| (unit, 5)),
        },
        'U' => code(1, 9, 16).map(|code| (code, 9)),
        'x' | 'X' if is_bigquery => code(1, 3, 16).map(|code| (code, 3)),
        '0'..='3' => code(0, 3, 8).map(|code| (code, 3)),
        _ => None,
    };
    if let Some((code, length)) = numeric {
        value.push(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
        return &text[length..];
    }
    if matches!(first, '%' | '_') && !is_bigquery {
        value.push('\\');
    }
    value.push(match (first, is_bigquery) {
        ('n', _) => '\n',
        ('r', _) => '\r',
        ('t', _) => '\t',
        ('b', _) => '\u{8}',
        ('0', _) => '\0',
        ('Z', false) => '\u{1a}',
        ('a', true) => '\u{7}',
        ('f', true) => '\u{c}',
        ('v', true) => '\u{b}',
        (other, _) => other,
    });
    &text[first.len_utf8()..]
}
