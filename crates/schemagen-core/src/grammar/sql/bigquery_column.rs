//! The grammar of a column in BigQuery's dialect: a name, a type and what may follow it.

use crate::engines::bigquery::{DEFAULT, ROUNDING_MODE};
use crate::grammar::bigquery_type::BigQueryType;
use crate::syntax::{Dialect, Parser};
use crate::text::shortened;
use crate::{Collation, DataType, Error, Field, Loss, LossKind, Result, Step, Trail};

pub(super) fn bigquery_column(
    parser: &mut Parser,
    parent: &Trail,
    losses: &mut Vec<Loss>,
) -> Result<Field> {
    let name = parser.name(parent)?;
    bigquery_column_named(parser, &name, parent, losses)
}

/// What follows a column's name.
pub(super) fn bigquery_column_named(
    parser: &mut Parser,
    name: &str,
    parent: &Trail,
    losses: &mut Vec<Loss>,
) -> Result<Field> {
    let trail = &parent.field(name);
    parser.count_field(trail)?;
    let is_array = parser.open("ARRAY", trail)?;
    let element_trail = trail.step(Step::Element);
    let inner = if is_array { &element_trail } else { trail };
    let mut field = Field::new(name, DataType::Null);
    if is_array && parser.sees("ARRAY") {
        return Err(parser.locate(Error::schema("BigQuery has no array of arrays"), trail));
    } else if parser.open("STRUCT", inner)? {
        let members =
            parser.members(inner, |parser, trail| bigquery_column(parser, trail, losses))?;
        field.data_type = DataType::Struct(members);
    } else {
        let start = parser.clone();
        BigQueryType::read(parser, inner)?
            .assign_to(&mut field)
            .map_err(|error| start.locate(error, trail))?;
    }
    if is_array {
        bigquery_clauses(parser, &mut field, trail, losses)?;
        parser.expect(">", trail)?;
        field.data_type = DataType::list(field.data_type, false);
        field.nullable = false;
    }
    bigquery_clauses(parser, &mut field, trail, losses)?;
    Ok(field)
}

pub(super) fn bigquery_clauses(
    parser: &mut Parser,
    field: &mut Field,
    trail: &Trail,
    losses: &mut Vec<Loss>,
) -> Result<()> {
    loop {
        if parser.eat("NOT NULL") {
            field.nullable = false;
        } else if parser.eat("COLLATE") {
            let found = collation(parser, trail, losses)?;
            let DataType::String(text) = field.data_type.innermost_mut() else {
                return Err(parser.locate(Error::schema("only a STRING has a collation"), trail));
            };
            text.collation = found;
        } else if parser.eat("DEFAULT") {
            field.metadata.insert(DEFAULT.into(), parser.expression(trail)?.into());
        } else if parser.eat("OPTIONS (") {
            options(parser, field, trail, losses)?;
        } else {
            return Ok(());
        }
    }
}

/// The rest of a column's `OPTIONS (`.
pub(super) fn options(
    parser: &mut Parser,
    field: &mut Field,
    trail: &Trail,
    losses: &mut Vec<Loss>,
) -> Result<()> {
    for_each_option(parser, trail, |parser, name| {
        let key = if name == "rounding_mode" { ROUNDING_MODE } else { name };
        if name == "description" {
            field.description = description(parser, trail, losses)?;
        } else if parser.eat("NULL") {
            field.metadata.remove(key);
        } else if key == ROUNDING_MODE {
            field.metadata.insert(key.into(), parser.string(trail)?.into());
        } else {
            field.metadata.insert(key.into(), parser.expression(trail)?.into());
        }
        Ok(())
    })
}

/// Reads the rest of `OPTIONS (`. `read_value` gets each name, in small letters.
pub(super) fn for_each_option<'p>(
    parser: &mut Parser<'p>,
    trail: &Trail,
    mut read_value: impl FnMut(&mut Parser<'p>, &str) -> Result<()>,
) -> Result<()> {
    while !parser.eat(")") {
        let name = parser.name(trail)?.to_ascii_lowercase();
        parser.expect("=", trail)?;
        read_value(parser, &name)?;
        parser.end_item(")", trail)?;
    }
    Ok(())
}

/// Reads `NULL`, or strings that `||` or `CONCAT` may join. Any other expression is reported.
pub(super) fn description(
    parser: &mut Parser,
    trail: &Trail,
    losses: &mut Vec<Loss>,
) -> Result<Option<String>> {
    if parser.eat("NULL") {
        return Ok(None);
    }
    let mut pieces = Parser::new(parser.expression(trail)?, Dialect::BigQuery);
    let mut text = String::new();
    while !pieces.at_end() {
        if pieces.sees_string() {
            text += &pieces.string(trail)?;
        } else if pieces.eat_any(&["CONCAT (", "||", ",", "(", ")"]).is_none() {
            let why = "it is computed when the statement runs";
            losses.push(Loss::new(LossKind::Description, trail, "the description is dropped", why));
            return Ok(None);
        }
    }
    Ok(Some(text))
}

/// Reads the name of a collation. One that is not known is reported.
pub(super) fn collation(
    parser: &mut Parser,
    trail: &Trail,
    losses: &mut Vec<Loss>,
) -> Result<Option<Collation>> {
    let name = if parser.sees_string() { parser.string(trail)? } else { parser.name(trail)? };
    // These two are BigQuery's names for comparing bytes.
    let is_binary = name.is_empty() || name.eq_ignore_ascii_case("binary");
    let found = Collation::parse(if is_binary { "UTF8_BINARY" } else { &name });
    if found.is_none() {
        let what = format!("the collation {} is dropped", shortened(&name, 60));
        losses.push(Loss::new(
            LossKind::Attribute,
            trail,
            what,
            "neither BigQuery nor Spark has it for a column",
        ));
    }
    Ok(found)
}
