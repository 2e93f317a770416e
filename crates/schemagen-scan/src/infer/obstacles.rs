//! All that keeps an engine from reading the data whole under the finished schema.

use schemagen_core::engines::Reading;
use schemagen_core::{Engine, Loss, LossKind, Path, Remedy, Schema, Step};

use super::oddities;
use super::shape::Shape;
use crate::input::Partitions;

pub(super) fn losses(
    schema: &Schema,
    engine: Engine,
    reading: &Reading,
    shape: &Shape,
    partitions: &Partitions,
) -> Vec<Loss> {
    let rules = engine.rules();
    let mut obstacles = rules.needs(reading, &shape.layout);
    for field in schema.fields.iter().filter(|field| shape.root.members.contains_key(&field.name)) {
        let column = rules.fit_type(&field.data_type);
        obstacles.extend(rules.shadow(
            reading,
            &field.name,
            Some(&column),
            schema.fields.len() == 1,
            &partitions.all,
        ));
    }
    let mut losses: Vec<_> = obstacles.into_iter().map(|obstacle| obstacle.loss).collect();
    // The values are judged as they are read once the engine has the options that it needs.
    losses.extend(oddities::losses(schema, engine, &reading.as_needed_for(&shape.layout)));

    let from_folders = schema.observed.iter().flat_map(|observed| &observed.partitions);
    for column in schema.fields.iter().chain(from_folders) {
        let Some(partition) = partitions.for_column(&column.name, engine) else { continue };
        if let Some((value, misfit)) = partitions.misfits(partition, &column.data_type).first() {
            let path = Path::ROOT.join(Step::Field(column.name.clone()));
            let what = format!("a folder is {}={value}", partition.key);
            let why = format!("{engine} {}", misfit.effect.phrase());
            losses.push(
                Loss::new(LossKind::Unreadable, path, what, why).with_remedy(Remedy::RewriteFiles),
            );
        }
    }
    losses
}
