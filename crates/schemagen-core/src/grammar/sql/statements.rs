//! Finds the statements of a script that bear on its tables, and passes over all else.

use std::borrow::Cow;

use super::ROOT;
use super::header::Header;
use crate::syntax::{Dialect, Parser};
use crate::{Error, Result};

/// After one of these on its line, a statement can start.
const BEFORE_STATEMENT: [&str; 9] =
    ["BEGIN", "THEN", "ELSE", "DO", "LOOP", "REPEAT", "ATOMIC", "AS", "SQL"];
/// After one of these, `CREATE TABLE` is only spoken of.
const BEFORE_MENTION: [&str; 6] = ["SHOW", "GRANT", "REVOKE", "DENY", "EXPLAIN", ","];
/// At the start of a line, one of these ends a statement that lacks its semicolon.
pub(super) const OTHER_STATEMENTS: [&str; 22] = [
    "ANALYZE",
    "APPLY",
    "CALL",
    "COPY INTO",
    "CREATE",
    "DECLARE",
    "DELETE",
    "DESC",
    "DESCRIBE",
    "END",
    "GO",
    "GRANT",
    "INSERT",
    "LOAD",
    "MERGE",
    "MSCK",
    "OPTIMIZE",
    "REFRESH",
    "SELECT",
    "SHOW",
    "TRUNCATE",
    "UPDATE",
];
/// The comment between two cells of a Databricks notebook.
const CELL_BREAK: &str = "-- COMMAND ----";
/// Each costs a search to the end of the text.
const MAX_UNCLOSED: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Create,
    Alter,
    Drop,
    Use,
    /// `COMMENT ON TABLE` or `COMMENT ON COLUMN`.
    Comment,
    /// A `CREATE TABLE` or an `ALTER TABLE` whose text is put together as the script runs.
    Computed,
}

#[derive(Debug, Clone)]
pub(super) struct Statement<'a> {
    pub kind: Kind,
    pub text: Cow<'a, str>,
    pub line: u64,
    pub column: u64,
}

impl Statement<'_> {
    /// Turns a place in this statement into one in its file. An error with none gets its start.
    pub fn place(&self, error: Error) -> Error {
        match (error.line(), error.column()) {
            (Some(1), Some(column)) => error.on_line(self.line, Some(self.column + column - 1)),
            (Some(line), column) => error.on_line(self.line + line - 1, column),
            (None, _) => error.on_line(self.line, None),
        }
    }

    pub fn into_owned(self) -> Statement<'static> {
        Statement { text: self.text.into_owned().into(), ..self }
    }
}

/// The statements of a text that bear on its tables.
#[derive(Default)]
pub struct Script<'a> {
    pub(super) statements: Vec<Statement<'a>>,
    /// Something in it, outside of any table, is only Spark's.
    pub(super) is_sparks: bool,
    /// Why the rest of the text could not be searched.
    pub(super) fault: Option<Error>,
}

impl<'a> Script<'a> {
    /// `is_sparks` says that something beside the text, such as its file's name, is only Spark's.
    pub fn of(text: &'a str, is_sparks: bool) -> Self {
        let is_sparks = is_sparks || text.trim_start().starts_with("-- Databricks notebook source");
        let mut splitter = Splitter {
            text,
            // BigQuery's tokens pass nearly all of Spark's too.
            parser: Parser::new(text, Dialect::BigQuery),
            script: Self { is_sparks, ..Self::default() },
            open: None,
            depth: 0,
            previous: "",
            counted: (0, 1, 1),
            unclosed: 0,
        };
        splitter.script.fault = splitter.run().err();
        splitter.script
    }

    /// Whether it creates or changes any table.
    pub fn has_tables(&self) -> bool {
        self.statements.iter().any(|one| !matches!(one.kind, Kind::Drop | Kind::Use))
    }
}

struct Splitter<'a> {
    text: &'a str,
    parser: Parser<'a>,
    script: Script<'a>,
    /// The statement that is being passed, and where it starts.
    open: Option<(Kind, usize)>,
    /// How many brackets are open in it.
    depth: usize,
    /// The last word, or the first character of any other token.
    previous: &'a str,
    /// The offset up to which lines are counted, with its line and column.
    counted: (usize, u64, u64),
    unclosed: usize,
}

impl<'a> Splitter<'a> {
    fn run(&mut self) -> Result<()> {
        while !self.parser.at_end() {
            let starts_line = self.previous.is_empty() || self.parser.gap().contains(['\n', '\r']);
            if self.open.is_some() && self.is_at_other_statement(starts_line) {
                self.close();
            }
            let mut ahead = self.parser.clone();
            if let Some(kind) = self.may_start(starts_line).then(|| kind_at(&mut ahead)).flatten() {
                self.close();
                self.open = Some((kind, self.parser.offset()));
                (self.parser, self.previous) = (ahead, "TABLE");
            } else if self.parser.eat("EXECUTE IMMEDIATE") {
                self.take_literal_statement();
            } else {
                self.script.is_sparks |= self.parser.sees("MSCK REPAIR");
                self.pass_token()?;
            }
        }
        self.close();
        Ok(())
    }

    fn is_at_other_statement(&self, starts_line: bool) -> bool {
        let parser = &self.parser;
        let could_be_column = [",", "COLUMN", "COLUMNS", "ADD", "BY", "TO", "TABLE", "EXISTS"];
        parser.sees(";")
            || starts_line && parser.gap().contains(CELL_BREAK)
            || starts_line
                && self.depth == 0
                && parser.sees_any(&OTHER_STATEMENTS)
                && !is_one_of(self.previous, &could_be_column)
    }

    fn may_start(&self, starts_line: bool) -> bool {
        let follows_word = self.previous.starts_with(char::is_alphanumeric);
        if self.parser.sees("USE") {
            // This is a common name for a column too.
            is_one_of(self.previous, &["", ";", "GO"]) || self.parser.gap().contains(CELL_BREAK)
        } else if starts_line || !follows_word {
            !is_one_of(self.previous, &BEFORE_MENTION)
        } else {
            is_one_of(self.previous, &BEFORE_STATEMENT)
        }
    }

    fn close(&mut self) {
        if let Some((kind, start)) = self.open.take() {
            let (line, column) = self.line_and_column(start);
            let text = self.parser.since(start).into();
            self.script.statements.push(Statement { kind, text, line, column });
        }
        self.depth = 0;
    }

    fn pass_token(&mut self) -> Result<()> {
        let (rest, before) = (self.parser.rest(), self.parser.clone());
        let first = rest.chars().next().unwrap_or_default();
        self.previous = &rest[..self.parser.peek_word().len().max(first.len_utf8())];
        match first {
            '(' => self.depth += 1,
            ')' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        // To Spark, four quotes are a string of one, and not the start of a long string.
        let is_sparks = rest.starts_with("''''") && !rest.starts_with("'''''");
        if is_sparks || self.parser.skip_token(ROOT).is_err() {
            let mut spark = before.in_dialect(Dialect::Spark);
            if let Err(error) = spark.skip_token(ROOT) {
                self.unclosed += 1;
                if self.unclosed > MAX_UNCLOSED || first == '/' {
                    return Err(error);
                }
                return self.pass_stray(before);
            }
            self.parser = before.clone();
            self.parser.advance(spark.since(before.offset()).len());
        }
        if self.open.is_none() && hides_statement(self.parser.since(before.offset())) {
            return self.pass_stray(before);
        }
        Ok(())
    }

    /// Passes a quote that opens no string, as in a line of prose.
    fn pass_stray(&mut self, at_quote: Parser<'a>) -> Result<()> {
        self.parser = at_quote;
        self.parser.advance(1);
        Ok(())
    }

    /// Takes the statement in the string after `EXECUTE IMMEDIATE`.
    fn take_literal_statement(&mut self) {
        self.close();
        self.previous = "IMMEDIATE";
        let is_formatted = self.parser.eat("FORMAT (");
        let is_joined = !is_formatted && self.parser.eat("CONCAT (");
        let start = self.parser.offset();
        let Ok(text) = self.parser.string(ROOT) else { return };
        let Some(mut kind) = kind_at(&mut Parser::new(&text, Dialect::BigQuery)) else { return };
        if is_joined || self.parser.sees("||") {
            if !matches!(kind, Kind::Create | Kind::Alter) {
                return;
            }
            kind = Kind::Computed;
        }
        let (line, column) = self.line_and_column(start);
        let text = text.trim_end().trim_end_matches(';').to_owned().into();
        self.script.statements.push(Statement { kind, text, line, column });
    }

    /// Offsets are asked for in order, so each byte is counted once.
    fn line_and_column(&mut self, offset: usize) -> (u64, u64) {
        let (from, line, column) = self.counted;
        let (lines, columns) = crate::text::line_and_column(&self.text[from..], offset - from);
        let place = (line + lines - 1, if lines == 1 { column + columns - 1 } else { columns });
        self.counted = (offset, place.0, place.1);
        place
    }
}

/// Passes the opening words of a statement that matters.
fn kind_at(parser: &mut Parser) -> Option<Kind> {
    if Header::eat(parser).is_some() {
        Some(Kind::Create)
    } else if parser.eat("ALTER TABLE") {
        Some(Kind::Alter)
    } else if parser.eat("DROP TABLE") || parser.eat("DROP EXTERNAL TABLE") {
        Some(Kind::Drop)
    } else if parser.eat("COMMENT ON TABLE") || parser.eat("COMMENT ON COLUMN") {
        Some(Kind::Comment)
    } else {
        parser.eat("USE").then_some(Kind::Use)
    }
}

fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether a token in plain quotes runs over a line that creates or alters a table.
fn hides_statement(token: &str) -> bool {
    let is_plain = token.starts_with(['\'', '"', '`'])
        && !token.starts_with("'''")
        && !token.starts_with("\"\"\"");
    let opens_one = |line| {
        let kind = kind_at(&mut Parser::new(line, Dialect::BigQuery));
        matches!(kind, Some(Kind::Create | Kind::Alter))
    };
    is_plain && token.lines().skip(1).any(opens_one)
}
