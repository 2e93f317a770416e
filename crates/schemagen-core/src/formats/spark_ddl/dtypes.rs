//! What PySpark prints for `df.dtypes`, and for `df` itself.

use crate::syntax::{Dialect, Parser, parse_type};
use crate::{Error, Field, Result, Schema, Trail};

const ROOT: &Trail = &Trail::ROOT;

/// Whether this is `[('a', 'int'), …]` or `DataFrame[a: int, …]`.
pub(super) fn is_dtypes(text: &str) -> bool {
    let mut parser = at_list(text);
    parser.sees("DataFrame [") || parser.eat("[ (") && python_string(&mut parser).is_ok()
}

/// A notebook puts `Out[3]:` before it.
fn at_list(text: &str) -> Parser<'_> {
    let mut parser = Parser::new(text, Dialect::BigQuery);
    if parser.rest().starts_with(">>>") {
        parser.advance(parser.rest().find('\n').unwrap_or(0));
    } else if parser.eat("Out [") {
        parser.word();
        parser.eat("] :");
    }
    parser
}

pub(super) fn read(text: &str) -> Result<Schema> {
    let (mut parser, mut fields) = (at_list(text), Vec::new());
    let is_frame = parser.eat("DataFrame");
    if is_frame {
        parser = parser.in_dialect(Dialect::Spark);
    }
    parser.expect("[", ROOT)?;
    while !parser.eat("]") {
        fields.push(if is_frame { parser.member(ROOT)? } else { pair(&mut parser)? });
        parser.end_item("]", ROOT)?;
    }
    parser.expect_end(ROOT).map(|()| Schema::new(fields))
}

fn pair(parser: &mut Parser) -> Result<Field> {
    parser.expect("(", ROOT)?;
    let name = python_string(parser)?;
    let trail = &ROOT.field(&name);
    parser.count_field(trail)?;
    parser.expect(",", trail)?;
    let start = parser.clone();
    let data_type = parse_type(&python_string(parser)?, Dialect::Spark)
        .map_err(|error: Error| start.locate(error, trail))?;
    parser.expect(")", trail)?;
    Ok(Field::new(&name, data_type))
}

/// BigQuery's strings have Python's escapes.
fn python_string(parser: &mut Parser) -> Result<String> {
    parser.eat("u");
    parser.string(ROOT)
}
