//! Words, numbers and names.

use std::str::FromStr;

use super::Dialect;
use super::blanks::{Tags, past_blanks, template_length};
use crate::limits::{MAX_FIELDS, too_many_fields};
use crate::text::{line_and_column, shortened, split_backticked};
use crate::{Error, Result, Trail};

/// A place in SQL text. A clone looks ahead.
#[derive(Clone)]
pub struct Parser<'a> {
    text: &'a str,
    /// What is left to read. It never starts with a space or a comment.
    pub(super) rest: &'a str,
    pub(super) dialect: Dialect,
    /// Where the last token ended.
    token_end: usize,
    fields: usize,
    tags: Tags,
}

impl<'a> Parser<'a> {
    /// A parser at the first token.
    pub fn new(text: &'a str, dialect: Dialect) -> Self {
        let mut parser =
            Self { text, rest: text, dialect, token_end: 0, fields: 0, tags: Tags::default() };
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

    /// The same place, from which on another dialect is read.
    pub fn in_dialect(&self, dialect: Dialect) -> Self {
        Self { dialect, ..self.clone() }
    }

    /// The text from the next token on.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// The blanks and comments before the next token.
    pub fn gap(&self) -> &'a str {
        self.text.get(self.token_end..self.offset()).unwrap_or_default()
    }

    /// The template tags that it has passed.
    pub fn tags(&self) -> Tags {
        self.tags
    }

    /// Passes `bytes` bytes of the [`rest`](Self::rest), then any blanks and comments.
    pub fn advance(&mut self, bytes: usize) {
        let rest = self.rest.get(bytes..).unwrap_or_default();
        self.token_end = self.text.len() - rest.len();
        self.rest = past_blanks(rest, self.dialect, &mut self.tags);
    }

    /// Passes a template's placeholder, such as `{{ x }}`, `${x}` or `%(x)s`, if one comes next.
    pub fn placeholder(&mut self) -> Option<&'a str> {
        let placeholder = &self.rest[..template_length(self.rest)?];
        self.advance(placeholder.len());
        Some(placeholder)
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
        let first_byte = |text: &str| text.bytes().next().map(|byte| byte.to_ascii_uppercase());
        if first_byte(self.rest) != first_byte(expected) {
            return false;
        }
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

    /// Passes the first of `choices` that comes next, and returns it.
    pub fn eat_any<'c>(&mut self, choices: &[&'c str]) -> Option<&'c str> {
        choices.iter().copied().find(|choice| self.eat(choice))
    }

    /// Whether any of `choices` comes next.
    pub fn sees_any(&self, choices: &[&str]) -> bool {
        self.clone().eat_any(choices).is_some()
    }

    /// Like [`eat`](Self::eat), where anything else is an error.
    pub fn expect(&mut self, expected: &str, trail: &Trail) -> Result<()> {
        if self.eat(expected) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{expected}`"), trail))
        }
    }

    /// Passes the comma after an item of a list, unless the list's `closer` comes next.
    pub fn end_item(&mut self, closer: &str, trail: &Trail) -> Result<()> {
        if self.eat(",") || self.sees(closer) {
            Ok(())
        } else {
            Err(self.expected(&format!("`,` or `{closer}`"), trail))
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
            ("", _) if let Some(placeholder) = self.clone().placeholder() => {
                format!("the template `{}`", shortened(placeholder, 40))
            }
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

    /// The text before the next colon, which is passed too, if it has none of `forbidden`.
    pub fn text_before_colon(&mut self, forbidden: &[char]) -> Option<&'a str> {
        let end = self.rest.find(|c| c == ':' || forbidden.contains(&c)).filter(|end| *end > 0)?;
        let text = self.rest[..=end].strip_suffix(':')?;
        self.advance(end + 1);
        Some(text.trim_end())
    }

    /// Passes one token, whatever it is.
    pub fn skip_token(&mut self, trail: &Trail) -> Result<()> {
        match self.rest.chars().next() {
            None => return Err(self.expected("`)`", trail)),
            Some(_) if self.sees_string() => drop(self.one_string(trail)?),
            Some('`') => drop(self.name(trail)?),
            Some('/') if self.rest.starts_with("/*") => {
                return Err(self.expected("a closed comment", trail));
            }
            Some('{') if self.rest[1..].starts_with(['%', '#']) => {
                return Err(self.expected("a closed template tag", trail));
            }
            Some(_) if self.placeholder().is_some() => {}
            Some(c) => self.advance(self.peek_word().len().max(c.len_utf8())),
        }
        Ok(())
    }

    /// Passes one token, or a bracketed group whole.
    pub fn skip(&mut self, trail: &Trail) -> Result<()> {
        let mut depth = 0_usize;
        loop {
            if self.rest.starts_with(['(', '[']) {
                depth += 1;
            } else if self.rest.starts_with([')', ']']) {
                depth =
                    depth.checked_sub(1).ok_or_else(|| self.expected("an expression", trail))?;
            }
            self.skip_token(trail)?;
            if depth == 0 {
                return Ok(());
            }
        }
    }
}
