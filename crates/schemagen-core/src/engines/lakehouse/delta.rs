//! The types that a Delta table has, and the changes that it takes with no rewrite.

use std::collections::HashSet;

use super::{Identities, obstacle_to_option, property};
use crate::engines::spark::{DECLARED_TYPE, Spark};
use crate::engines::{Alteration, Altered, ColumnIds, EngineRules, Fitted, Misfit};
use crate::grammar::marker::SQL_TYPE;
use crate::text::fold_case;
use crate::values::Literal;
use crate::{DataType, Engine, Error, Field, LossKind, Schema, Trail};

const NO_SUCH_CHANGE: &str = "Delta must rewrite the table";

pub(in crate::engines) struct Delta;

impl EngineRules for Delta {
    fn name(&self) -> &'static str {
        "delta"
    }

    fn title(&self) -> &'static str {
        "Delta"
    }

    fn loader(&self) -> Option<Engine> {
        Some(Engine::Spark)
    }

    fn ignores_case(&self) -> bool {
        true
    }

    fn fit(&self, schema: &Schema) -> Fitted {
        let mut fitted = Spark.fit(schema);
        // Those are about Spark's readers of files.
        fitted.schema.losses.retain(|loss| loss.kind != LossKind::Unreadable);
        fitted.schema.rewrite(|_, field| {
            crate::engines::spark::lengths::restore(field);
            field.metadata.retain(|key, _| key != SQL_TYPE && key != DECLARED_TYPE);
        });
        let Fitted { schema, refusals } = &mut fitted;
        refuse_twins(&schema.fields, &Trail::ROOT, refusals);
        schema.visit(|trail, data_type, _| match data_type {
            DataType::Struct(fields) => refuse_twins(fields, trail, refusals),
            DataType::SparkTime(_) | DataType::Interval(_) | DataType::Spatial(_) => {
                refusals.push(Error::unsupported(format!("Delta has no {data_type}")).at(trail));
            }
            _ => {}
        });
        fitted
    }

    fn fit_type(&self, data_type: &DataType) -> DataType {
        Spark.fit_type(data_type)
    }

    fn judge(&self, column: &DataType, value: Literal) -> Option<Misfit> {
        Spark.judge(column, value)
    }

    fn reads(&self, new: &DataType, old: &DataType) -> bool {
        Spark.reads(new, old)
    }

    fn column_ids(&self, old: &Schema, new: &Schema) -> Option<[ColumnIds; 2]> {
        Identities::of_both(old, new, Engine::Delta)
    }

    fn obstacle_in(&self, place: Altered, change: Alteration) -> Option<&'static str> {
        let is_set = |key, words: &[&str]| {
            property(place, key)
                .is_some_and(|value| words.iter().any(|word| word.eq_ignore_ascii_case(value)))
        };
        match change {
            Alteration::Add(field)
                if needs_mapping(field) && !is_set("delta.columnMapping.mode", &["name", "id"]) =>
            {
                Some(
                    "Delta takes a space or one of ,;{}()= in a name only with delta.columnMapping.mode=name",
                )
            }
            Alteration::Retype { old, new, .. } => match (old.data_type, new.data_type) {
                (DataType::Null, _) => None,
                (DataType::String(was), DataType::String(is)) => {
                    (!new.data_type.holds(old.data_type) || was.collation != is.collation)
                        .then_some(NO_SUCH_CHANGE)
                }
                (old, new) if !is_widening(old, new) => Some(NO_SUCH_CHANGE),
                _ if !is_set("delta.enableTypeWidening", &["true"]) => {
                    Some("Delta widens a type only with delta.enableTypeWidening=true")
                }
                _ => None,
            },
            Alteration::Partitioning => Some(NO_SUCH_CHANGE),
            Alteration::Option(option) => obstacle_to_option(place, option),
            _ => None,
        }
    }
}

fn is_widening(old: &DataType, new: &DataType) -> bool {
    use DataType::{Date, Decimal, Float32, Float64, Int8, Int16, Int32, Int64};
    match (old, new) {
        (Int8 | Int16 | Int32, Int16 | Int32 | Int64 | Float64)
        | (Float32, Float64)
        | (Decimal(_), Decimal(_)) => new.holds(old),
        (Int8 | Int16 | Int32, Decimal(decimal)) => decimal.whole_digits() >= 10,
        (Int64, Decimal(decimal)) => decimal.whole_digits() >= 20,
        (Date, _) => *new == DataType::DATETIME,
        _ => false,
    }
}

/// Without column mapping, a name is also the one in the Parquet files.
fn needs_mapping(field: &Field) -> bool {
    let has_such_member = |data_type: &DataType| match data_type {
        DataType::Struct(fields) => fields.iter().any(|field| is_odd(&field.name)),
        _ => false,
    };
    is_odd(&field.name) || field.data_type.has_any(has_such_member)
}

fn is_odd(name: &str) -> bool {
    name.contains([' ', '\t', '\n', ',', ';', '{', '}', '(', ')', '='])
}

fn refuse_twins(fields: &[Field], parent: &Trail, refusals: &mut Vec<Error>) {
    let mut seen = HashSet::new();
    for twin in fields.iter().filter(|field| !seen.insert(fold_case(&field.name))) {
        let refusal = Error::unsupported("in Delta, two names may not differ by case alone");
        refusals.push(refusal.at(&parent.field(&twin.name)));
    }
}
