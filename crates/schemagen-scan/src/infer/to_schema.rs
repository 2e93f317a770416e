//! The rules that turn a shape into a schema: ours, and Spark's where they differ.

use std::collections::HashMap;

use schemagen_core::text::{counted, fold_case};
use schemagen_core::{
    DataType, Decimal, Engine, Error, ErrorKind, Field, Loss, LossKind, MICROS, Origin, Result,
    Schema, Step, Storage, Trail,
};

use super::Infer;
use super::maps::find_maps;
use super::shape::{Node, Shape};
use super::tally::{Digits, Tally, Traits};
use crate::options::Mode;
use crate::scanner::Kind;

/// The digits that Spark gives a long beside a decimal.
const SPARK_LONG_DIGITS: u16 = 20;

pub(super) fn to_schema(shape: &Shape, infer: &Infer) -> Result<Schema> {
    let mut root = shape.root.clone();
    if !infer.like_spark {
        find_maps(&mut root);
    }
    if shape.malformed > 0 && infer.mode() == Mode::Permissive {
        let name = infer.scan.options.corrupt_column.as_deref().unwrap_or("_corrupt_record");
        let column = &mut root.members.entry(name.to_owned()).or_default().tally;
        column.counts[Kind::String as usize] += 1;
        column.counts[Kind::Null as usize] += 1;
        column.traits.add(Traits::PLAIN_TEXT);
    }
    let mut typer = Typer { infer, losses: Vec::new(), storage: Storage::default() };
    let fields = typer.fields(&root, &Trail::ROOT)?;
    let mut schema = Schema::with_origin(Origin::Inferred, fields).with_losses(typer.losses);
    schema.storage = typer.storage;
    schema.check_limits().map(|()| schema)
}

struct Typer<'a> {
    infer: &'a Infer,
    losses: Vec<Loss>,
    storage: Storage,
}

impl Typer<'_> {
    fn fields(&mut self, object: &Node, parent: &Trail) -> Result<Vec<Field>> {
        let like_spark = self.infer.like_spark;
        let mut members: Vec<_> =
            object.members.iter().filter(|(name, _)| !(like_spark && name.is_empty())).collect();
        if self.infer.keep_order {
            members.sort_by_key(|(_, member)| member.tally.first_seen());
        } else {
            // As Java compares strings.
            members.sort_by(|(a, _), (b, _)| a.encode_utf16().cmp(b.encode_utf16()));
        }
        let (mut fields, mut names) = (Vec::with_capacity(members.len()), HashMap::new());
        for (name, member) in members {
            let (trail, tally) = (&parent.field(name), &member.tally);
            let Some(data_type) = self.data_type(member, trail)? else { continue };
            if like_spark && (tally.repeats > 0 || names.insert(fold_case(name), name).is_some()) {
                let message = "Spark fails with COLUMN_ALREADY_EXISTS: the key is repeated, or differs from another only by case";
                return Err(Error::new(ErrorKind::Data, message).at(trail));
            }
            if tally.repeats > 0 {
                let what = format!(
                    "the key comes again in its object, {}",
                    counted(tally.repeats, "time")
                );
                self.losses.push(Loss::new(LossKind::Unreadable, trail, what, "the type holds each value, but Spark keeps the last and BigQuery refuses the row"));
            }
            let is_always_there = !tally.has(Kind::Null)
                && tally.total() - tally.repeats >= object.tally.count(Kind::Object);
            fields.push(
                Field::new(name, data_type)
                    .with_nullable(!(self.infer.required && is_always_there)),
            );
        }
        Ok(fields)
    }

    /// `None` if the field is left out.
    fn data_type(&mut self, node: &Node, trail: &Trail) -> Result<Option<DataType>> {
        let (like_spark, options, tally) =
            (self.infer.like_spark, &self.infer.scan.options, &node.tally);
        let mut texts = tally.traits.only(Traits::ANY_TEXT);
        if like_spark {
            texts = texts.without(Traits::EMPTY_TEXT);
        }
        let (mut has_boolean, mut has_number) =
            (tally.has(Kind::Boolean), tally.has(Kind::Integer) || tally.has(Kind::Float));
        if options.primitives_as_string && (has_boolean || has_number) {
            (has_boolean, has_number) = (false, false);
            texts.add(Traits::PLAIN_TEXT);
        }
        if texts == Traits::DECIMAL_TEXT {
            (has_number, texts) = (true, Traits::NONE);
        }
        let data_type = match (
            has_boolean,
            has_number,
            texts != Traits::NONE,
            tally.has(Kind::Array),
            tally.has(Kind::Object),
        ) {
            (false, false, false, false, false) => {
                (!options.drop_all_null).then_some(DataType::STRING)
            }
            (true, false, false, false, false) => Some(DataType::Boolean),
            (false, true, false, false, false) if like_spark => {
                Some(spark_number(tally, options.prefers_decimal))
            }
            (false, true, false, false, false) => Some(number(tally, options.prefers_decimal)),
            (false, false, true, false, false) => Some(self.text(texts)),
            (false, false, false, true, false) => {
                let no_elements = Node::default();
                let elements = node.elements.as_deref().unwrap_or(&no_elements);
                self.data_type(elements, &trail.step(Step::Element))?
                    .map(|element| DataType::list(element, elements.tally.has(Kind::Null)))
            }
            (false, false, false, false, true) => self.object(node, trail)?,
            _ => Some(if like_spark { DataType::STRING } else { DataType::Json }),
        };
        let is_json = data_type == Some(DataType::Json);
        let has_long_fractions = is_json
            && any_tally(node, |tally| {
                tally.has(Kind::Float) && tally.traits.has(Traits::BEYOND_DOUBLE)
            });
        if has_long_fractions {
            let why = "before version 4, Spark rounds such a number on its way into a string";
            let note = Loss::new(LossKind::Version, trail, "has more digits than a double", why);
            self.storage.notes.push((Engine::Spark, note));
        }
        if has_long_fractions
            || is_json && any_tally(node, |tally| tally.big_integers > 0)
            || data_type == Some(DataType::Int64) && tally.traits.has(Traits::NEGATIVE_ZERO)
        {
            self.storage.odd_numbers.push(trail.into());
        }
        Ok(data_type)
    }

    fn object(&mut self, node: &Node, trail: &Trail) -> Result<Option<DataType>> {
        if let Some(values) = &node.map_values {
            let value = self.data_type(values, &trail.step(Step::Value))?;
            return Ok(value.map(|value| {
                DataType::map(DataType::STRING, value, values.tally.has(Kind::Null))
            }));
        }
        let fields = self.fields(node, trail)?;
        let drops_empty = self.infer.like_spark || self.infer.scan.options.drop_all_null;
        Ok(if fields.is_empty() {
            (!drops_empty).then_some(DataType::Json)
        } else {
            Some(DataType::Struct(fields))
        })
    }

    fn text(&self, texts: Traits) -> DataType {
        match texts {
            Traits::INSTANT_TEXT => DataType::timestamp(MICROS),
            Traits::DATE_TEXT if self.infer.dates => DataType::Date,
            Traits::LOCAL_TIME_TEXT if self.infer.dates => DataType::DATETIME,
            Traits::DATE_TEXT | Traits::LOCAL_TIME_TEXT => DataType::timestamp(MICROS),
            _ => DataType::STRING,
        }
    }
}

/// Whether the tally of a node, or of any under it, passes the test.
fn any_tally(node: &Node, test: fn(&Tally) -> bool) -> bool {
    let mut inner = node
        .elements
        .iter()
        .chain(&node.map_values)
        .map(|inner| &**inner)
        .chain(node.members.values());
    test(&node.tally) || inner.any(|inner| any_tally(inner, test))
}

fn decimal(digits: Digits) -> Option<DataType> {
    (digits.total() <= Decimal::SPARK_DIGITS)
        .then(|| DataType::decimal(digits.total().max(1), digits.scale))
}

/// The decimal that Spark gives, in which a long counts as 20 digits.
fn spark_decimal(tally: &Tally) -> Option<DataType> {
    let mut digits = tally.spark_digits;
    if tally.count(Kind::Integer) > tally.big_integers {
        digits.add(SPARK_LONG_DIGITS, 0);
    }
    decimal(digits)
}

fn number(tally: &Tally, prefers_decimal: bool) -> DataType {
    let exact = || decimal(tally.digits).filter(|_| !tally.traits.has(Traits::NON_FINITE));
    match (tally.has(Kind::Float), tally.big_integers, tally.traits.has(Traits::BEYOND_DOUBLE)) {
        (false, 0, _) => DataType::Int64,
        (false, _, _) => spark_decimal(tally).unwrap_or(DataType::Json),
        (true, _, false) => exact().filter(|_| prefers_decimal).unwrap_or(DataType::Float64),
        (true, _, true) => exact().unwrap_or(DataType::Json),
    }
}

fn spark_number(tally: &Tally, prefers_decimal: bool) -> DataType {
    if tally.has(Kind::Float) && !prefers_decimal || tally.traits.has(Traits::SPARK_DOUBLE) {
        DataType::Float64
    } else if tally.spark_digits == Digits::default() {
        DataType::Int64
    } else {
        spark_decimal(tally).unwrap_or(DataType::Float64)
    }
}
