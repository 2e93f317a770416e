//! Finds the statements of a script that bear on its tables, and passes over all else.

use std::borrow::Cow;
use std::sync::Arc;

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
pub(super) const OTHER_STATEMENTS: [&str; 25] = [
    "ANALYZE",
    "CACHE",
    "RESTORE",
    "VACUUM",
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
/// What opens a cell of SQL whose lines are kept as comments.
const SQL_CELL: &str = "-- MAGIC %sql";
/// After one of these comments, a migration says how to undo it. Spaces and case do not count.
const UNDO_MARKS: [&str; 4] = ["+goosedown", "+migratedown", "migrate:down", "!downs"];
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
    /// A quote or a comment that hides the rest of the text.
    Unclosed,
}

#[derive(Debug, Clone)]
pub(super) struct Statement<'a> {
    pub kind: Kind,
    pub text: Cow<'a, str>,
    /// This is empty unless it is run together with those of other files.
    pub file: Arc<str>,
    pub line: u64,
    pub column: u64,
}

impl Statement<'_> {
    /// Turns a place in this statement into one in its file. An error with none gets its start.
    pub fn place(&self, error: Error) -> Error {
        let error = error.in_file(&self.file);
        match (error.line(), error.column()) {
            (Some(1), Some(column)) => error.on_line(self.line, Some(self.column + column - 1)),
            (Some(line), column) => error.on_line(self.line + line - 1, column),
            (None, _) => error.on_line(self.line, None),
        }
    }

    /// `on line 3`, or `at a.sql:3`.
    pub fn location(&self) -> String {
        let Self { file, line, .. } = self;
        if file.is_empty() { format!("on line {line}") } else { format!("at {file}:{line}") }
    }

    pub fn into_owned(self) -> Statement<'static> {
        Statement { text: self.text.into_owned().into(), ..self }
    }
}

/// The statements of a text that bear on its tables.
#[derive(Debug, Clone, Default)]
pub struct Script<'a> {
    pub(super) statements: Vec<Statement<'a>>,
    /// Something in it, outside of any table, is only Spark's.
    pub(super) is_sparks: bool,
}

impl<'a> Script<'a> {
    /// `is_sparks` says that something beside the text, such as its file's name, is only Spark's.
    pub fn of(text: &'a str, is_sparks: bool) -> Self {
        let is_sparks = is_sparks || text.trim_start().starts_with("-- Databricks notebook source");
        if is_sparks && text.contains(SQL_CELL) {
            return Script::of(&with_sql_cells(text), true).in_file("");
        }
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
        splitter.run();
        splitter.script
    }

    /// The same script, which knows its file.
    pub fn in_file(self, file: &str) -> Script<'static> {
        let file: Arc<str> = file.into();
        let owned =
            |statement: Statement| Statement { file: file.clone(), ..statement.into_owned() };
        Script {
            statements: self.statements.into_iter().map(owned).collect(),
            is_sparks: self.is_sparks,
        }
    }

    /// Adds the statements of a script that runs after this one.
    #[cfg(feature = "files")]
    pub fn append(&mut self, mut later: Self) {
        self.statements.append(&mut later.statements);
        self.is_sparks |= later.is_sparks;
    }

    #[cfg(feature = "files")]
    pub fn is_empty(&self) -> bool {
        self.statements.is_empty()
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
    fn run(&mut self) {
        while !self.parser.at_end() && !self.is_at_undo() {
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
                self.close();
                self.take_literal_statement(false);
            } else if self.open.is_none() && self.parser.eat_any(&["=", "DEFAULT"]).is_some() {
                // A variable may hold a statement, to be run later.
                self.take_literal_statement(true);
            } else {
                self.script.is_sparks |= self.parser.sees("MSCK REPAIR");
                if self.pass_token().is_err() {
                    return self.give_up();
                }
            }
        }
        self.close();
    }

    fn is_at_undo(&self) -> bool {
        let gap = self.parser.gap();
        if !gap.contains("--") {
            return false;
        }
        let comments = gap.replace([' ', '\t'], "").to_ascii_lowercase();
        UNDO_MARKS.iter().any(|mark| comments.contains(mark))
    }

    /// Stops at something that is never closed. That matters only if it hides a table.
    fn give_up(&mut self) {
        self.close();
        if self.parser.rest().to_ascii_uppercase().contains(" TABLE ") {
            self.push(Kind::Unclosed, self.parser.offset(), "".into());
        }
    }

    fn push(&mut self, kind: Kind, start: usize, text: Cow<'a, str>) {
        let (line, column) = self.line_and_column(start);
        self.script.statements.push(Statement { kind, text, file: Arc::default(), line, column });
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
            self.push(kind, start, self.parser.since(start).into());
        }
        self.depth = 0;
    }

    fn pass_token(&mut self) -> Result<()> {
        let (rest, before) = (self.parser.rest(), self.parser.clone());
        let follows_comment = self.previous.eq_ignore_ascii_case("COMMENT");
        let first = rest.chars().next().unwrap_or_default();
        self.previous = &rest[..self.parser.peek_word().len().max(first.len_utf8())];
        match first {
            '(' => self.depth += 1,
            ')' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        // To Spark, three quotes are one that opens a string and one in it.
        let is_sparks = rest.starts_with("''''") && !rest.starts_with("'''''") || follows_comment;
        let is_passed = !is_sparks && self.parser.skip_token(ROOT).is_ok();
        if !is_passed || self.open.is_some() && hides_statement(self.parser.since(before.offset()))
        {
            let mut spark = before.in_dialect(Dialect::Spark);
            if let Err(error) = spark.skip_token(ROOT) {
                self.unclosed += 1;
                if self.unclosed > MAX_UNCLOSED || first == '/' {
                    self.parser = before;
                    return Err(error);
                }
                return self.pass_stray(before);
            }
            self.parser = before.clone();
            self.parser.advance(spark.since(before.offset()).len());
        }
        let is_long = rest.starts_with("'''") || rest.starts_with("\"\"\"");
        if self.open.is_none() && !is_long && hides_statement(self.parser.since(before.offset())) {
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

    /// Takes the statement in the string that comes next, if there is one.
    fn take_literal_statement(&mut self, is_stored: bool) {
        self.previous = "=";
        let is_joined = self.parser.eat_any(&["FORMAT (", "CONCAT (", "("]) == Some("CONCAT (");
        let (start, mut ahead) = (self.parser.offset(), self.parser.clone());
        let Some(text) = ahead.sees_string().then(|| ahead.string(ROOT).ok()).flatten() else {
            return;
        };
        let is_whole = !is_stored && !is_joined && !ahead.sees("||");
        let kind = match kind_at(&mut Parser::new(&text, Dialect::BigQuery)) {
            Some(kind) if is_whole => kind,
            Some(Kind::Create | Kind::Alter) => Kind::Computed,
            _ => return,
        };
        self.parser = ahead;
        self.push(kind, start, text.trim_end().trim_end_matches(';').to_owned().into());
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

/// Whether a token in quotes runs over a line that creates or alters a table.
fn hides_statement(token: &str) -> bool {
    let opens_one = |line| {
        let kind = kind_at(&mut Parser::new(line, Dialect::BigQuery));
        matches!(kind, Some(Kind::Create | Kind::Alter))
    };
    token.starts_with(['\'', '"', '`']) && token.lines().skip(1).any(opens_one)
}

/// A notebook with the SQL of its cells out of their comments, and each character where it was.
fn with_sql_cells(notebook: &str) -> String {
    let uncommented = |cell: &str| match cell.contains(SQL_CELL) {
        true => cell.replace(SQL_CELL, "-- MAGIC").replace("-- MAGIC", "        "),
        false => cell.to_owned(),
    };
    notebook.split(CELL_BREAK).map(uncommented).collect::<Vec<_>>().join(CELL_BREAK)
}
