//! Avro's rules. It takes JSON as a typed reader does, and judges a change by schema resolution.

mod declared;
mod lower;
mod names;
mod resolution;
mod scalars;
mod validity;

pub(crate) use self::validity::to_avro;
use super::typed::Typed;
use super::{Effect, EngineRules, Fitted, Misfit, Problem, Reading};
use crate::compare::Change;
use crate::values::Literal;
use crate::{DataType, Engine, Loss, Oddity, Schema};

pub(super) struct AvroRules;

impl EngineRules for AvroRules {
    fn name(&self) -> &'static str {
        "avro"
    }

    fn title(&self) -> &'static str {
        "Avro"
    }

    fn broken_name_rule(&self, name: &str) -> Option<String> {
        names::broken_rule(name)
    }

    fn allowed_name(&self, name: &str) -> String {
        names::allowed(name)
    }

    fn fit(&self, schema: &Schema) -> Fitted {
        let mut fitted = self.as_table(schema);
        let mut losses = declared::unchecked(schema);
        fitted.schema.rewrite(|trail, field| {
            field.rewrite_types(trail, |trail, data_type| {
                if !data_type.is_nested() {
                    *data_type = scalars::fit_reporting(data_type, trail, &mut losses);
                }
            });
        });
        fitted.schema.losses.append(&mut losses);
        fitted
    }

    fn as_table(&self, schema: &Schema) -> Fitted {
        let losses = schema.columns_alone().losses_for(Engine::Avro);
        let table = schema.with_fields(schema.fields.clone()).with_losses(losses);
        Fitted { schema: table, refusals: names::refusals(schema) }
    }

    fn fit_type(&self, data_type: &DataType) -> DataType {
        scalars::fit(data_type)
    }

    fn judge(&self, column: &DataType, value: Literal) -> Option<Misfit> {
        Typed.judge(column, value)
    }

    fn judge_oddity(
        &self,
        reading: &Reading,
        column: &DataType,
        oddity: Oddity,
        is_inside: bool,
    ) -> Option<Misfit> {
        Typed.judge_oddity(reading, column, oddity, is_inside)
    }

    fn effect_of(&self, problem: Problem) -> Effect {
        Typed.effect_of(problem)
    }

    fn reads(&self, new: &DataType, old: &DataType) -> bool {
        Typed.reads(new, old)
    }

    fn own_diff(&self, old: &Schema, new: &Schema) -> Option<(Vec<Change>, Vec<Loss>)> {
        Some(resolution::diff(old, new))
    }
}
