//! The rules for targets that are no engine, such as Rust and Arrow: each type holds just its own
//! values, in their usual JSON form.

use std::collections::HashSet;

use super::{Effect, EngineRules, Fitted, Misfit, Problem, Reading};
use crate::values::{Literal, Moment, Numeral, base64_length, characters};
use crate::{
    DataType, Engine, Field, Length, Loss, LossKind, Oddity, Path, Remedy, Schema, Step, Trail,
    TypeOverride,
};

const WRONG_TYPE: Misfit = Misfit::new(Problem::WrongType, Effect::FailsLoad);
const BAD_DATE: Misfit = Misfit::new(Problem::BadDate, Effect::FailsLoad);
const TOO_LARGE: Misfit = Misfit::new(Problem::Overflow, Effect::FailsLoad);
const ROUNDED: Misfit = Misfit::new(Problem::LostDigits, Effect::Rounds);

pub(super) struct Typed;

impl EngineRules for Typed {
    fn name(&self) -> &'static str {
        "typed"
    }

    fn title(&self) -> &'static str {
        "a typed reader"
    }

    fn fit(&self, schema: &Schema) -> Fitted {
        let mut losses = schema.losses_for(Engine::Typed);
        report_repeated_names(&schema.fields, &Trail::ROOT, &mut losses);
        schema.visit(|trail, data_type, _| {
            if let DataType::Struct(fields) = data_type {
                report_repeated_names(fields, trail, &mut losses);
            }
            if matches!(data_type, DataType::Map(key, _) if **key != DataType::STRING) {
                let path = Path::from(trail).join(Step::Key);
                let why = "the keys of a JSON object can be any text";
                let loss = Loss::new(LossKind::Unreadable, trail, "has keys of another type", why);
                losses.push(
                    loss.with_remedy(Remedy::Set(TypeOverride {
                        path,
                        data_type: DataType::STRING,
                    })),
                );
            }
        });
        Fitted::accepted(schema.with_fields(schema.fields.clone()).with_losses(losses))
    }

    fn judge(&self, column: &DataType, value: Literal) -> Option<Misfit> {
        match (column, value) {
            (DataType::Boolean, Literal::Boolean(_)) => None,
            (DataType::Decimal(_), Literal::String(text)) | (_, Literal::Number(text)) => {
                match Numeral::parse(text) {
                    Some(numeral) => judge_number(column, numeral),
                    None => Some(WRONG_TYPE),
                }
            }
            (_, Literal::String(text)) => judge_string(column, text),
            _ => Some(WRONG_TYPE),
        }
    }

    fn judge_oddity(
        &self,
        _reading: &Reading,
        column: &DataType,
        oddity: Oddity,
        is_inside: bool,
    ) -> Option<Misfit> {
        match (column, oddity) {
            (_, Oddity::HalfSurrogate) => Some(Misfit::new(Problem::BadText, Effect::FailsLoad)),
            (DataType::Date | DataType::Timestamp { .. }, Oddity::OwnFormat) => Some(BAD_DATE),
            (DataType::String(_), Oddity::NotText) => Some(WRONG_TYPE),
            (_, Oddity::RepeatedKey) => {
                Misfit::new(Problem::RepeatedKey, Effect::DropsKey).when(!is_inside)
            }
            _ => None,
        }
    }

    fn effect_of(&self, problem: Problem) -> Effect {
        match problem {
            Problem::UnknownKey | Problem::NearMiss => Effect::DropsKey,
            _ => Effect::FailsLoad,
        }
    }

    fn reads(&self, new: &DataType, old: &DataType) -> bool {
        match (new, old) {
            _ if self.takes_any_value(new) => true,
            (DataType::String(text), _)
                if text.length == Length::Any && old.is_written_as_text() =>
            {
                true
            }
            // Only a decimal takes a number in quotes.
            (_, DataType::Decimal(_)) => matches!(new, DataType::Decimal(_)) && new.holds(old),
            _ => new.holds(old),
        }
    }
}

fn report_repeated_names(fields: &[Field], parent: &Trail, losses: &mut Vec<Loss>) {
    let mut seen = HashSet::with_capacity(fields.len());
    for field in fields.iter().filter(|field| !seen.insert(&field.name)) {
        let why = "a key of a JSON object can fill only one field";
        let loss =
            Loss::new(LossKind::Unreadable, &parent.field(&field.name), "is there twice", why);
        losses.push(loss.with_remedy(Remedy::Rename));
    }
}

fn judge_number(column: &DataType, numeral: Numeral) -> Option<Misfit> {
    match column {
        DataType::Float64 if numeral.overflows::<f64>() => Some(TOO_LARGE),
        DataType::Float64 => ROUNDED.when(numeral.is_rounded_by_double()),
        DataType::Float32 if numeral.overflows::<f32>() => Some(TOO_LARGE),
        DataType::Float32 => ROUNDED.when(numeral.is_rounded_by_float()),
        DataType::Float16 if numeral.overflows_half() => Some(TOO_LARGE),
        DataType::Float16 => ROUNDED.when(numeral.is_rounded_by_half()),
        DataType::Decimal(decimal) if numeral.overflows_decimal(*decimal) => Some(TOO_LARGE),
        DataType::Decimal(decimal) => ROUNDED.when(numeral.scale() > decimal.scale),
        _ if column.integer_range().is_none() || !numeral.is_integer => Some(WRONG_TYPE),
        _ => TOO_LARGE.when(!numeral.numbers().fit_in(column)),
    }
}

fn judge_string(column: &DataType, text: &[u8]) -> Option<Misfit> {
    match column {
        DataType::String(string) => {
            TOO_LARGE.when(string.length.limit().is_some_and(|limit| characters(text) > limit))
        }
        DataType::Binary(length) => match (base64_length(text), *length) {
            (None, _) => Some(WRONG_TYPE),
            (Some(bytes), Length::Exactly(width)) => TOO_LARGE.when(bytes != width),
            (Some(bytes), _) => TOO_LARGE.when(length.limit().is_some_and(|limit| bytes > limit)),
        },
        DataType::Date
        | DataType::Time(_)
        | DataType::SparkTime(_)
        | DataType::Timestamp { .. } => {
            let Some(moment) = Moment::parse(text).filter(|moment| moment.is_standard_for(column))
            else {
                return Some(BAD_DATE);
            };
            let kept = usize::from(column.second_digits().unwrap_or_default());
            match moment.fraction_digits {
                digits if digits <= kept => None,
                // No wider type would keep these.
                10.. => Some(BAD_DATE),
                _ => Some(ROUNDED),
            }
        }
        _ => WRONG_TYPE.when(!column.is_written_as_text()),
    }
}
