//! Reads the `StructType`s of a Python module. The code is parsed, and never run.
//!
//! `statements` and `expressions` follow what plain assignments and calls do to the `objects` of
//! the module. Whatever else touches an object makes it unknown. `to_json` then gives each struct
//! as Spark's JSON, which that format reads.

mod arguments;
mod calls;
mod changes;
mod classes;
mod definitions;
mod expressions;
mod functions;
mod module;
mod objects;
mod printed;
mod statements;
mod to_json;
mod variables;

use ruff_python_ast::token::{TokenKind, Tokens};
use ruff_python_ast::{ModModule, PySourceType};
use ruff_python_parser::{LexicalErrorType, ParseError, ParseErrorType, Parsed};
use ruff_text_size::Ranged;

use self::definitions::Definitions;
use self::module::Module;
use crate::formats::registry::SchemaText;
use crate::{Error, ErrorKind, Remedy, Result, Tables};

/// Python itself gives up on an expression long before this many tokens are open in it.
const MAX_OPEN_TOKENS: usize = 12_000;

pub(super) fn read(text: &SchemaText) -> Result<Tables> {
    if let Some(printed) = printed::find(text.text) {
        return printed::read(text.text, printed).map(Tables::from);
    }
    let mut parsed = parse(text.text)?;
    let commented = with_notebook_lines_as_comments(text.text, parsed.tokens());
    if let Some(source) = &commented {
        parsed = parse(source)?;
    }
    let mut module = Module::new(text.text, parsed.errors(), Definitions::of(parsed.suite()));
    module.run(parsed.suite());
    if !module.may_step(0) {
        let message = "this module's calls and changes are too many to follow";
        return Err(Error::new(ErrorKind::Limit, message).with_remedy(Remedy::SaveAsJson));
    }
    let mut tables = variables::tables(module);
    tables.is_generated = crate::formats::is_generated(text.text);
    let is_unclosed = |error: &&ParseError| {
        error.error == ParseErrorType::Lexical(LexicalErrorType::UnclosedStringError)
    };
    if let Some(error) = parsed
        .errors()
        .iter()
        .filter(is_unclosed)
        .find(|error| text.text[error.location].contains("StructType("))
    {
        let line = crate::text::line_and_column(text.text, error.location.start().to_usize()).0;
        return Err(Error::schema("this string is never closed").on_line(line, None));
    } else if tables.entries.is_empty() {
        return Err(Error::no_schema("no StructType is defined here"));
    }
    Ok(tables)
}

fn parse(source: &str) -> Result<Parsed<ModModule>> {
    let parsed = ruff_python_parser::parse_unchecked_source(source, PySourceType::Python);
    if open_tokens(parsed.tokens()) > MAX_OPEN_TOKENS {
        // To drop so deep a tree would overflow the stack.
        std::mem::forget(parsed);
        return Err(Error::new(
            ErrorKind::Limit,
            "an expression is nested deeper than Python allows",
        ));
    }
    Ok(parsed)
}

/// The source with `#` for the mark of each line like `%pip install`, if it has any. The parser
/// has a mode for notebooks, but that panics on some texts.
fn with_notebook_lines_as_comments(source: &str, tokens: &Tokens) -> Option<String> {
    let (mut commented, mut starts_statement) = (None::<Vec<u8>>, true);
    for token in tokens.iter() {
        match token.kind() {
            TokenKind::Newline => starts_statement = true,
            TokenKind::Comment
            | TokenKind::NonLogicalNewline
            | TokenKind::Indent
            | TokenKind::Dedent => {}
            kind => {
                if starts_statement && matches!(kind, TokenKind::Percent | TokenKind::Exclamation) {
                    commented.get_or_insert_with(|| source.into())[token.start().to_usize()] = b'#';
                }
                starts_statement = false;
            }
        }
    }
    String::from_utf8(commented?).ok()
}

/// A bound on the depth of the syntax tree: the most tokens that any place has before it in its
/// own item of each bracket and block around it.
fn open_tokens(tokens: &Tokens) -> usize {
    let (mut starts, mut open, mut most, mut in_lambda) = (vec![0], 0, 0, false);
    for token in tokens.iter() {
        match token.kind() {
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace | TokenKind::Indent => {
                open += 1;
                starts.push(open);
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace | TokenKind::Dedent
                if starts.len() > 1 =>
            {
                open = starts.pop().unwrap_or(0);
            }
            // A comma may stand between a lambda's parameters, and then ends nothing.
            TokenKind::Comma if in_lambda => {}
            TokenKind::Comma | TokenKind::Newline => open = starts.last().copied().unwrap_or(0),
            TokenKind::Comment | TokenKind::NonLogicalNewline | TokenKind::String => {}
            _ => open += 1,
        }
        in_lambda =
            token.kind() == TokenKind::Lambda || in_lambda && token.kind() != TokenKind::Colon;
        most = most.max(open);
    }
    most
}
