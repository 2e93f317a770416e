//! The rules that turn a shape into a schema: ours, and Spark's where they differ.

use std::collections::HashMap;

use schemagen_core::lattice::Numbers;
use schemagen_core::text::{counted, fold_case};
use schemagen_core::{
    DataType, Decimal, Engine, Error, ErrorKind, Field, Loss, LossKind, MICROS, Observations,
    Remedy, Result, Rows, Schema, Step, Trail,
};

use super::Infer;
use super::maps::find_maps;
use super::oddities;
use super::shape::{Seen, Shape};
use super::tally::{Digits, Tally, Traits};
use crate::options::Mode;
use crate::scanner::Kind;

/// The digits that Spark gives a long beside a decimal.
const SPARK_LONG_DIGITS: u16 = 20;

/// What was seen in the records, and the column in which Spark would keep the malformed ones.
pub(super) fn root_of(shape: &Shape, infer: &Infer) -> Seen {
    let mut root = shape.root.clone();
    if shape.malformed > 0 && infer.mode() == Mode::Permissive {
        let name = infer.scan.options.reading.corrupt_column();
        let column = &mut root.members.entry(name.to_owned()).or_default().tally;
        column.counts[Kind::String as usize] += 1;
        column.counts[Kind::Null as usize] += 1;
        column.traits.add(Traits::PLAIN_TEXT);
    }
    root
}

pub(super) fn to_schema(shape: &Shape, infer: &Infer) -> Result<Schema> {
    let mut root = root_of(shape, infer);
    if !infer.like_spark {
        find_maps(&mut root);
    }
    let mut typer = Typer::new(infer);
    let fields = typer.fields(&root, &Trail::ROOT)?;
    let mut schema = Schema::new(fields).with_rows(Rows::Inferred).with_losses(typer.losses);
    schema.engine_losses = typer.engine_losses;
    schema.check_limits()?;
    typer.observed.oddities =
        oddities::find(&root, &schema, &shape.layout, &infer.scan.options.reading);
    schema.observed = Some(typer.observed);
    Ok(schema)
}

pub(super) struct Typer<'a> {
    infer: &'a Infer,
    losses: Vec<Loss>,
    engine_losses: Vec<(Engine, Loss)>,
    pub observed: Observations,
}

impl<'a> Typer<'a> {
    pub fn new(infer: &'a Infer) -> Self {
        Self {
            infer,
            losses: Vec::new(),
            engine_losses: Vec::new(),
            observed: Observations::default(),
        }
    }

    pub fn fields(&mut self, object: &Seen, parent: &Trail) -> Result<Vec<Field>> {
        if object.tally.traits.has(Traits::TWINS_TOGETHER) {
            self.observed.twins_together.push(parent.into());
        }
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
                let why = "the type holds each value, but Spark keeps the last, and BigQuery and pyarrow refuse the row";
                self.losses.push(
                    Loss::new(LossKind::Unreadable, trail, what, why)
                        .with_remedy(Remedy::RewriteFiles),
                );
            }
            let is_always_there = tally.is_in_every(&object.tally);
            fields.push(
                Field::new(name, data_type)
                    .with_nullable(!(self.infer.required && is_always_there)),
            );
        }
        Ok(fields)
    }

    /// `None` if the field is left out.
    pub fn data_type(&mut self, node: &Seen, trail: &Trail) -> Result<Option<DataType>> {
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
                let no_elements = Seen::default();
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
            for &engine in Engine::ALL {
                if let Some(why) = engine.rules().long_number_caveat() {
                    let note =
                        Loss::new(LossKind::Version, trail, "has more digits than a double", why);
                    self.engine_losses.push((engine, note));
                }
            }
        }
        if has_long_fractions
            || is_json && any_tally(node, |tally| tally.big_integers > 0)
            || data_type == Some(DataType::Int64) && tally.traits.has(Traits::NEGATIVE_ZERO)
        {
            self.observed.odd_numbers.push(trail.into());
        }
        Ok(data_type)
    }

    fn object(&mut self, node: &Seen, trail: &Trail) -> Result<Option<DataType>> {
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
fn any_tally(node: &Seen, test: fn(&Tally) -> bool) -> bool {
    let mut inner = node
        .elements
        .iter()
        .chain(&node.map_values)
        .map(|inner| &**inner)
        .chain(node.members.values());
    test(&node.tally) || inner.any(|inner| any_tally(inner, test))
}

/// The digits that Spark gives a decimal, in which a long counts as 20.
fn spark_digits(tally: &Tally) -> Decimal {
    let mut digits = tally.spark_digits;
    if tally.count(Kind::Integer) > tally.big_integers {
        digits.add(SPARK_LONG_DIGITS, 0);
    }
    digits.decimal()
}

/// The narrowest of the types that Spark infers which holds every number.
fn number(tally: &Tally, prefers_decimal: bool) -> DataType {
    let are_integers = !tally.has(Kind::Float);
    let digits = if are_integers { spark_digits(tally) } else { tally.digits.decimal() };
    let numbers = Numbers {
        range: DataType::Int64.integer_range().filter(|_| are_integers && tally.big_integers == 0),
        digits: Some(digits).filter(|_| !tally.traits.has(Traits::NON_FINITE)),
        float_bits: Some(64).filter(|_| !tally.traits.has(Traits::BEYOND_DOUBLE)),
        prefers_decimal: prefers_decimal && !are_integers,
    };
    let is_inferred = |data_type: &DataType| match data_type {
        DataType::Decimal(decimal) => decimal.precision <= Decimal::SPARK_DIGITS,
        _ => true,
    };
    numbers.types().into_iter().find(is_inferred).unwrap_or(DataType::Json)
}

fn spark_number(tally: &Tally, prefers_decimal: bool) -> DataType {
    if tally.has(Kind::Float) && !prefers_decimal || tally.traits.has(Traits::SPARK_DOUBLE) {
        DataType::Float64
    } else if tally.spark_digits == Digits::default() {
        DataType::Int64
    } else {
        let digits = spark_digits(tally);
        if digits.precision <= Decimal::SPARK_DIGITS {
            DataType::Decimal(digits)
        } else {
            DataType::Float64
        }
    }
}
