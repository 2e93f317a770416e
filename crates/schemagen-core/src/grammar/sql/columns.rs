//! The grammar of a column in BigQuery's dialect: a name, a type and what may follow it.

use super::BigQueryType;
use crate::engines::bigquery::{DEFAULT, ROUNDING_MODE};
use crate::syntax::Parser;
use crate::text::shortened;
use crate::{Collation, DataType, Error, Field, Loss, LossKind, Result, Step, Trail};

pub(super) fn bigquery_column(
    parser: &mut Parser,
    parent: &Trail,
    losses: &mut Vec<Loss>,
) -> Result<Field> {
    let name = parser.name(parent)?;
    let trail = &parent.field(&name);
    parser.count_field(trail)?;
    let is_array = parser.open("ARRAY", trail)?;
    let element_trail = trail.step(Step::Element);
    let inner = if is_array { &element_trail } else { trail };
    let mut field = Field::new(&name, DataType::Null);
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
        clauses(parser, &mut field, trail, losses)?;
        parser.expect(">", trail)?;
        field.data_type = DataType::list(field.data_type, false);
        field.nullable = false;
    }
    clauses(parser, &mut field, trail, losses)?;
    Ok(field)
}

fn clauses(
    parser: &mut Parser,
    field: &mut Field,
    trail: &Trail,
    losses: &mut Vec<Loss>,
) -> Result<()> {
    loop {
        let start = parser.offset();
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
            options(parser, field, trail)?;
        } else if parser.sees("REFERENCES") || parser.sees("PRIMARY KEY NOT ENFORCED") {
            while !parser.eat("NOT ENFORCED") {
                parser.skip(trail)?;
            }
            losses.push(dropped_constraint(trail, parser.since(start)));
        } else {
            return Ok(());
        }
    }
}

fn options(parser: &mut Parser, field: &mut Field, trail: &Trail) -> Result<()> {
    while !parser.eat(")") {
        let option = parser.name(trail)?.to_ascii_lowercase();
        parser.expect("=", trail)?;
        if parser.eat("NULL") {
            // The option is unset.
        } else if option == "description" {
            field.description = Some(parser.string(trail)?);
        } else if option == "rounding_mode" {
            field.metadata.insert(ROUNDING_MODE.into(), parser.string(trail)?.into());
        } else {
            field.metadata.insert(option, parser.expression(trail)?.into());
        }
        if !parser.eat(",") && !parser.sees(")") {
            return Err(parser.expected("`,` or `)`", trail));
        }
    }
    Ok(())
}

/// Reads the name of a collation. One that is not known is reported.
pub(super) fn collation(
    parser: &mut Parser,
    trail: &Trail,
    losses: &mut Vec<Loss>,
) -> Result<Option<Collation>> {
    let name = if parser.sees_string() { parser.string(trail)? } else { parser.name(trail)? };
    let found = Collation::parse(&name);
    // These two are BigQuery's names for comparing bytes.
    if found.is_none() && !name.is_empty() && !name.eq_ignore_ascii_case("binary") {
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

pub(super) fn dropped_constraint(trail: &Trail, text: &str) -> Loss {
    let words: Vec<_> = text.split_whitespace().collect();
    Loss::of_constraint(trail, &shortened(&words.join(" "), 80))
}
