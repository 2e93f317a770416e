//! Words, numbers, names and string literals.

use std::str::FromStr;

use super::Dialect;
use crate::limits::{MAX_FIELDS, too_many_fields};
use crate::text::{line_and_column, shortened, split_backticked};
use crate::{Error, Result, Trail};

/// A place in SQL text. A clone looks ahead.
#[derive(Clone)]
pub struct Parser<'a> {
    text: &'a str,
    /// What is left to read. It never starts with a space or a comment.
    rest: &'a str,
    pub(super) dialect: Dialect,
    /// Where the last token ended.
    token_end: usize,
    fields: usize,
}

impl<'a> Parser<'a> {
    /// A parser at the first token.
    pub fn new(text: &'a str, dialect: Dialect) -> Self {
        let mut parser = Self { text, rest: text, dialect, token_end: 0, fields: 0 };
        parser.advance(0);
        parser
    }

    /// Counts a field, so that too many are refused before they fill the memory.
    pub fn count_field(&mut self, trail: &Trail) -> Result<()> {
        self.fields += 1;
        if self.fields > MAX_FIELDS { Err(self.locate(too_many_fields(), trail)) } else { Ok(()) }
    }

    /// The dialect that is being read.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Where the next token starts.
    pub fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// The source from `start` to the end of the last token.
    pub fn since(&self, start: usize) -> &'a str {
        self.text.get(start..self.token_end).unwrap_or_default()
    }

    /// Passes `bytes` bytes, then any spaces and comments.
    fn advance(&mut self, bytes: usize) {
        self.token_end = self.offset() + bytes;
        self.rest = &self.rest[bytes..];
        loop {
            self.rest = self.rest.trim_start();
            let is_line_comment = self.rest.starts_with("--")
                || self.dialect == Dialect::BigQuery && self.rest.starts_with('#');
            self.rest = if is_line_comment {
                self.rest.split_once(['\n', '\r']).map_or("", |(_, rest)| rest)
            } else if let Some((_, rest)) =
                self.rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/"))
            {
                rest
            } else {
                return;
            };
        }
    }

    /// Whether no token is left.
    pub fn at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// The next token if it is a word or a number, else nothing.
    pub fn peek_word(&self) -> &'a str {
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_');
        &self.rest[..end.unwrap_or(self.rest.len())]
    }

    /// Like [`peek_word`](Self::peek_word), and passes it.
    pub fn word(&mut self) -> &'a str {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    /// Passes the keywords or the punctuation in `expected`, all of them or none.
    pub fn eat(&mut self, expected: &str) -> bool {
        let mut ahead = self.clone();
        for token in expected.split(' ') {
            let is_word = token.starts_with(|c: char| c.is_ascii_alphabetic());
            if !(if is_word {
                ahead.peek_word().eq_ignore_ascii_case(token)
            } else {
                ahead.rest.starts_with(token)
            }) {
                return false;
            }
            ahead.advance(token.len());
        }
        *self = ahead;
        true
    }

    /// Whether [`eat`](Self::eat) would pass `expected`.
    pub fn sees(&self, expected: &str) -> bool {
        self.clone().eat(expected)
    }

    /// Like [`eat`](Self::eat), where anything else is an error.
    pub fn expect(&mut self, expected: &str, trail: &Trail) -> Result<()> {
        if self.eat(expected) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{expected}`"), trail))
        }
    }

    /// Fails if a token is left.
    pub fn expect_end(&self, trail: &Trail) -> Result<()> {
        if self.at_end() { Ok(()) } else { Err(self.expected("the end", trail)) }
    }

    /// The error for finding the next token in place of `what`.
    pub fn expected(&self, what: &str, trail: &Trail) -> Error {
        let found = match (self.peek_word(), self.rest.chars().next()) {
            (_, None) => "the end of the text".to_owned(),
            ("", Some(c)) => format!("`{c}`"),
            (word, _) => format!("`{}`", shortened(word, 40)),
        };
        self.locate(Error::schema(format!("expected {what}, found {found}")), trail)
    }

    /// Places an error at the next token.
    pub fn locate(&self, error: Error, trail: &Trail) -> Error {
        let (line, column) =
            line_and_column(self.text, if self.at_end() { self.token_end } else { self.offset() });
        error.on_line(line, Some(column)).at(trail)
    }

    /// Reads a number.
    pub fn number<T: FromStr>(&mut self, trail: &Trail) -> Result<T> {
        let number =
            self.peek_word().parse().map_err(|_| self.expected("a number in range", trail))?;
        self.word();
        Ok(number)
    }

    /// Reads a name, bare or in backticks.
    pub fn name(&mut self, trail: &Trail) -> Result<String> {
        match self.rest.strip_prefix('`') {
            Some(_) if self.dialect == Dialect::BigQuery => self.quoted("`", false, trail),
            Some(quoted) => {
                let (name, rest) = split_backticked(quoted).ok_or_else(|| self.unclosed(trail))?;
                self.advance(self.rest.len() - rest.len());
                Ok(name)
            }
            None if self.peek_word().is_empty() => Err(self.expected("a name", trail)),
            None => Ok(self.word().to_owned()),
        }
    }

    /// The text up to `end`, which is passed too, if it is one item of a list.
    pub fn text_before(&mut self, end: char) -> Option<&'a str> {
        let (text, _) = self
            .rest
            .split_once(end)
            .filter(|(text, _)| !text.is_empty() && !text.contains([',', '\n']))?;
        self.advance(text.len() + end.len_utf8());
        Some(text.trim_end())
    }

    /// Whether a string literal comes next.
    pub fn sees_string(&self) -> bool {
        self.rest.strip_prefix(['r', 'R']).unwrap_or(self.rest).starts_with(['\'', '"'])
    }

    /// Reads a string literal, joined with any that follow it.
    pub fn string(&mut self, trail: &Trail) -> Result<String> {
        if !self.sees_string() {
            return Err(self.expected("a quoted string", trail));
        }
        let mut joined = String::new();
        while self.sees_string() {
            let is_raw = self.rest.starts_with(['r', 'R']);
            self.rest = &self.rest[usize::from(is_raw)..];
            let is_triple = self.dialect == Dialect::BigQuery
                && (self.rest.starts_with("'''") || self.rest.starts_with("\"\"\""));
            joined += &self.quoted(&self.rest[..if is_triple { 3 } else { 1 }], is_raw, trail)?;
        }
        Ok(joined)
    }

    fn quoted(&mut self, quote: &str, is_raw: bool, trail: &Trail) -> Result<String> {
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
            } else {
                value.push(c);
            }
        }
    }

    fn unclosed(&self, trail: &Trail) -> Error {
        self.locate(Error::schema("this quote is never closed"), trail)
    }

    /// Passes one token, or a bracketed group whole.
    pub fn skip(&mut self, trail: &Trail) -> Result<()> {
        let mut depth = 0_usize;
        loop {
            match self.rest.chars().next() {
                None => return Err(self.expected("`)`", trail)),
                Some(_) if self.sees_string() => drop(self.string(trail)?),
                Some(c) if c == '`' || !self.peek_word().is_empty() => drop(self.name(trail)?),
                Some('/') if self.rest.starts_with("/*") => {
                    return Err(self.expected("a closed comment", trail));
                }
                Some(c) => {
                    depth = match c {
                        '(' | '[' => depth + 1,
                        ')' | ']' => depth
                            .checked_sub(1)
                            .ok_or_else(|| self.expected("an expression", trail))?,
                        _ => depth,
                    };
                    self.advance(c.len_utf8());
                }
            }
            if depth == 0 {
                return Ok(());
            }
        }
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
