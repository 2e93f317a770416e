//! The findings that lie in no single value: in the files, their folders, or the schema.

use std::collections::HashMap;

use schemagen_core::engines::{Effect, Obstacle, Problem, Reading};
use schemagen_core::text::fold_case;
use schemagen_core::{Field, Loss, Path, Remedy, Step, TypeOverride};

use super::{Finding, Report};
use crate::input::Partitions;

impl Report {
    /// A note if a setting is enough, else a finding.
    pub(super) fn add_obstacle(&mut self, obstacle: Obstacle) {
        match obstacle.effect {
            Some(effect) => self.findings.push(finding(obstacle.loss, Problem::Layout, effect)),
            None => self.notes.push(obstacle.loss),
        }
    }

    /// The engine reads nothing under this schema, unless a setting is enough.
    pub(super) fn add_refusal(&mut self, refusal: Loss) {
        if refusal.remedy.as_ref().is_some_and(Remedy::is_configuration) {
            return self.notes.push(refusal);
        }
        let effect = self.engine.rules().effect_of(Problem::Schema);
        self.findings.push(finding(refusal, Problem::Schema, effect));
    }

    /// A column that folders fill must hold their values. If the schema lacks it, the engine adds it.
    pub(super) fn check_partitions(&mut self, fields: &[Field], partitions: &Partitions) {
        for (partition, added) in partitions.all.iter().zip(partitions.columns(true)) {
            let declared =
                fields.iter().find(|field| fold_case(&field.name) == fold_case(&partition.key));
            let column = declared.unwrap_or(&added);
            let misfits = partitions.misfits(partition, &column.data_type);
            // A failure hides all else.
            let Some((value, misfit)) =
                misfits.iter().min_by_key(|(_, misfit)| misfit.effect != Effect::FailsLoad)
            else {
                continue;
            };
            let (key, data_type) = (&partition.key, &column.data_type);
            let source = if declared.is_some() {
                "the schema says"
            } else {
                "the schema lacks it, so it is taken as"
            };
            let detail = format!("{source} {data_type}, and a folder is {key}={value}");
            let path = Path::ROOT.join(Step::Field(column.name.clone()));
            let wider = partitions.wider_type(partition, data_type);
            let remedy = match declared {
                _ if !partitions.misfits(partition, &wider).is_empty() => Remedy::RewriteFiles,
                Some(_) => Remedy::Set(TypeOverride { path: path.clone(), data_type: wider }),
                None => Remedy::Grow,
            };
            let found = Finding::new(path, misfit.problem, misfit.effect, detail);
            self.findings.push(Finding {
                count: misfits.len() as u64,
                remedy: Some(remedy),
                ..found
            });
        }
    }

    /// Takes the columns that the engine fills itself out of `fields`, so that a row with such a
    /// key is noticed. Returns what to say of each such key.
    pub(super) fn take_shadowed(
        &mut self,
        fields: &mut Vec<Field>,
        reading: &Reading,
        partitions: &Partitions,
    ) -> HashMap<String, Obstacle> {
        let (mut shadows, is_only_column) = (HashMap::new(), fields.len() == 1);
        for field in std::mem::take(fields) {
            match self.engine.rules().shadow(
                reading,
                &field.name,
                Some(&field.data_type),
                is_only_column,
                &partitions.all,
            ) {
                None => fields.push(field),
                Some(obstacle) if obstacle.effect == Some(Effect::FailsLoad) => {
                    self.findings.push(finding(obstacle.loss, Problem::Schema, Effect::FailsLoad));
                    fields.push(field);
                }
                Some(obstacle) => {
                    shadows.insert(field.name, obstacle);
                }
            }
        }
        shadows
    }

    /// Says of an unknown key what really becomes of it, if the engine fills that column itself.
    pub(super) fn explain_shadowed(
        &mut self,
        mut shadows: HashMap<String, Obstacle>,
        reading: &Reading,
        partitions: &Partitions,
    ) {
        let rules = self.engine.rules();
        for found in &mut self.findings {
            let is_unknown = matches!(found.problem, Problem::UnknownKey | Problem::NearMiss);
            let Some(key) = found.path.only_name().filter(|_| is_unknown) else { continue };
            let shadow = shadows
                .remove(key)
                .or_else(|| rules.shadow(reading, key, None, false, &partitions.all));
            if let Some(Obstacle { loss, effect: Some(effect) }) = shadow {
                let examples = std::mem::take(&mut found.examples);
                *found = Finding {
                    count: found.count,
                    examples,
                    ..finding(loss, Problem::Layout, effect)
                };
            }
        }
    }

    /// A required column that no row has is no finding if a load can fill it.
    pub(super) fn excuse_filled(&mut self, fields: &[Field], folder_keys: &[String], rows: u64) {
        let by_name: HashMap<_, _> =
            fields.iter().map(|field| (field.name.as_str(), field)).collect();
        for found in std::mem::take(&mut self.findings) {
            let is_in_no_row = found.problem == Problem::Missing && found.count == rows;
            let field =
                found.path.only_name().and_then(|name| by_name.get(name)).filter(|_| is_in_no_row);
            let filler = field.and_then(|field| {
                self.engine.rules().filler(field, folder_keys.contains(&fold_case(&field.name)))
            });
            match filler {
                Some(obstacle) => self.add_obstacle(obstacle),
                None => self.findings.push(found),
            }
        }
    }
}

fn finding(loss: Loss, problem: Problem, effect: Effect) -> Finding {
    let detail = format!("{}: {}", loss.what, loss.why);
    Finding { remedy: loss.remedy, ..Finding::new(loss.path, problem, effect, detail) }
}
