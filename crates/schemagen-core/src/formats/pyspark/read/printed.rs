//! `StructType(List(StructField(a,LongType,true)))`, as PySpark printed a schema before 3.3. Scala
//! prints the same without the `List`. It is no Python, since names have no quotes.

use serde_json::{Value, json};

use super::classes::type_text;
use crate::limits::{MAX_DEPTH, too_deep};
use crate::syntax::{Dialect, Parser};
use crate::{Format, Result, Schema, Trail};

/// Where such a schema starts, unless that is in a comment or a string of a module.
pub(super) fn find(text: &str) -> Option<usize> {
    let at = text.find("StructType(")?;
    let (before, rest) = (&text[..at], &text[at + "StructType(".len()..]);
    let line = before.rsplit('\n').next().unwrap_or_default();
    let is_module = line.contains(['#', '"', '\'']) || before.contains("\"\"\"");
    let rest = rest.trim_start();
    (!is_module && (rest.starts_with("List(") || rest.starts_with("StructField("))).then_some(at)
}

pub(super) fn read(text: &str, start: usize) -> Result<Schema> {
    // It has no comments, so what is before it is passed as if it were one token.
    let mut parser = Parser::new(text, Dialect::Spark);
    parser.advance(start.saturating_sub(parser.offset()));
    let json = data_type(&mut parser, &Trail::ROOT)?;
    if parser.rest().contains("StructType(") {
        let error = crate::Error::schema("a second printed schema follows; give one a file");
        return Err(parser.locate(error, &Trail::ROOT));
    }
    Schema::parse(&json.to_string(), Some(Format::Spark))
}

fn data_type(parser: &mut Parser, trail: &Trail) -> Result<Value> {
    if trail.depth() > MAX_DEPTH {
        return Err(parser.locate(too_deep(), trail));
    }
    let (start, class) = (parser.clone(), parser.word());
    let has_arguments = parser.eat("(");
    let inner = &trail.step(crate::Step::Element);
    let mut found = match class {
        "StructType" => json!({"type": "struct"}),
        "ArrayType" => json!({"type": "array"}),
        "MapType" => json!({"type": "map"}),
        _ => {
            let mut arguments = Vec::new();
            while has_arguments && !parser.eat(")") {
                arguments.push(parser.name(trail)?);
                parser.eat(",");
            }
            return type_text(class, &arguments)
                .map(Value::from)
                .ok_or_else(|| start.expected("a type", trail));
        }
    };
    if class == "StructType" {
        found["fields"] = fields(parser, trail)?.into();
    } else if class == "ArrayType" {
        found["elementType"] = data_type(parser, inner)?;
        found["containsNull"] = flag(parser, trail)?.into();
    } else {
        found["keyType"] = data_type(parser, inner)?;
        parser.expect(",", trail)?;
        found["valueType"] = data_type(parser, inner)?;
        found["valueContainsNull"] = flag(parser, trail)?.into();
    }
    parser.expect(")", trail).map(|()| found)
}

fn fields(parser: &mut Parser, parent: &Trail) -> Result<Vec<Value>> {
    let (is_in_list, mut fields) = (parser.eat("List ("), Vec::new());
    while !parser.sees(")") {
        let rest = parser
            .rest()
            .strip_prefix("StructField(")
            .ok_or_else(|| parser.expected("`StructField(`", parent))?;
        // The name may have anything in it, so it ends where a type follows.
        let is_before_type = |(at, _): &(usize, &str)| {
            let class = Parser::new(&rest[at + 1..], Dialect::Spark).peek_word();
            class.ends_with("Type") && class.starts_with(char::is_uppercase)
        };
        let (end, _) = rest
            .match_indices(',')
            .find(is_before_type)
            .ok_or_else(|| parser.expected("a name and a type", parent))?;
        let name = rest[..end]
            .strip_prefix('"')
            .and_then(|name| name.strip_suffix('"'))
            .unwrap_or(&rest[..end]);
        let trail = &parent.field(name);
        parser.advance("StructField(".len() + end + 1);
        parser.count_field(trail)?;
        let mut field = json!({"name": name});
        field["type"] = data_type(parser, trail)?;
        field["nullable"] = flag(parser, trail)?.into();
        fields.push(field);
        parser.expect(")", trail)?;
        parser.eat(",");
    }
    if is_in_list {
        parser.expect(")", parent)?;
    }
    Ok(fields)
}

/// A flag that is left out is true.
fn flag(parser: &mut Parser, trail: &Trail) -> Result<bool> {
    if !parser.eat(",") {
        return Ok(true);
    }
    let word = parser
        .eat_any(&["true", "false"])
        .ok_or_else(|| parser.expected("`true` or `false`", trail))?;
    Ok(word == "true")
}
