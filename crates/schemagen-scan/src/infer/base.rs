//! A schema that is to grow, and the account of how it did.

use std::collections::HashMap;

use schemagen_core::compare::{Change, ChangeKind, diff};
use schemagen_core::engines::Reading;
use schemagen_core::{
    DataType, Engine, Field, Loss, LossKind, Path, Remedy, Result, Rows, Schema, Step,
};

use super::Infer;
use super::expectation::Expectation;
use super::grow::Grower;
use super::shape::Shape;
use super::to_schema::root_of;
use crate::input::Partitions;

/// A base has the first and only expectation of a scan.
pub(super) const BASE_EXPECTATION: usize = 0;

pub(super) struct Base {
    engine: Engine,
    /// As the engine has it, with what that cost.
    table: Schema,
    /// The same, without the types under which the engine reads nothing.
    readable: Schema,
}

impl Base {
    pub fn new(base: &Schema, engine: Engine) -> Result<Self> {
        base.check_limits()?;
        let mut bare = base.with_fields(base.fields.clone());
        if let Some(observed) = &mut bare.observed {
            observed.partitions.clear();
        }
        let (mut table, lasting) = as_table(&bare, engine)?;
        let mut readable = table.with_fields(table.fields.clone());
        readable.replace_types(lasting.iter().filter_map(|loss| match &loss.remedy {
            Some(Remedy::Set(fix)) if loss.kind == LossKind::Unreadable => Some(fix),
            _ => None,
        }));
        table.losses.splice(..0, base.losses.iter().cloned());
        table.engine_losses.clone_from(&base.engine_losses);
        Ok(Self { engine, table, readable })
    }

    pub fn expectation(&self, reading: &Reading) -> Expectation {
        Expectation::new(
            self.engine.rules().fit(&self.readable).schema.fields,
            self.engine,
            reading,
        )
    }

    /// Whether the base has a type at `path`, which the data did not make grow.
    pub fn is_unchanged_in(&self, grown: &Schema, path: &Path) -> bool {
        self.readable.type_at(path).is_some_and(|stated| grown.type_at(path) == Some(stated))
    }

    /// The base, changed as the data forces. `inferred` is the schema of that data alone.
    pub fn grow(
        &self,
        infer: &Infer,
        expectation: &Expectation,
        shape: &Shape,
        partitions: &Partitions,
        inferred: Schema,
    ) -> Result<Schema> {
        let mut fields = self.readable.fields.clone();
        let mut grower = Grower::new(infer, expectation, shape.refused_by(BASE_EXPECTATION));
        let mut observed = inferred.observed.unwrap_or_default();
        let from_folders =
            self.widen_for_folders(&mut fields, partitions, &mut observed.partitions);
        let (seen_more, problems) =
            grower.root(&mut fields, &root_of(shape, infer), &from_folders)?;
        observed.twins_together.extend(seen_more.twins_together);
        let new_partitions = std::mem::take(&mut observed.partitions);

        // The new rows exist, so fitting must not change their layout.
        let mut grown = self.readable.with_fields(fields).with_rows(Rows::Existing);
        grown.observed = Some(observed);
        grown.check_limits()?;
        let (mut grown, _) = as_table(&grown, self.engine)?;
        grown.rows = self.table.rows;

        let mut losses = self.table.losses.clone();
        losses.extend(self.account(&grown, &new_partitions));
        losses.extend(
            std::mem::take(&mut grown.losses)
                .into_iter()
                .filter(|loss| loss.kind != LossKind::ArrayNulls),
        );
        losses.extend(problems.into_iter().chain(inferred.losses));
        grown.engine_losses = [self.table.engine_losses.clone(), inferred.engine_losses].concat();
        grown.observed.get_or_insert_default().partitions = new_partitions;
        Ok(grown.with_losses(losses))
    }

    /// Makes each column that folders fill hold their values, takes it out of `new_partitions`,
    /// and returns the positions of those columns.
    fn widen_for_folders(
        &self,
        fields: &mut [Field],
        partitions: &Partitions,
        new_partitions: &mut Vec<Field>,
    ) -> Vec<usize> {
        let mut positions = Vec::new();
        for (position, field) in fields.iter_mut().enumerate() {
            let Some(partition) = partitions.for_column(&field.name, self.engine) else { continue };
            if !partitions.misfits(partition, &field.data_type).is_empty() {
                field.data_type = partitions.wider_type(partition, &field.data_type);
            }
            new_partitions.retain(|column| column.name != partition.key);
            positions.push(position);
        }
        positions
    }

    /// A note for each change, and a loss for each change of sort.
    fn account(&self, grown: &Schema, new_partitions: &[Field]) -> Vec<Loss> {
        const WHY: &str = "the data needs it";
        let mut changes = diff(&self.table, grown, Some(self.engine)).changes;
        changes.retain(|change| change.kind != ChangeKind::Refused);
        let has_retyped = changes.iter().any(|change| change.kind == ChangeKind::Retyped);
        let types = has_retyped.then(|| (self.table.types_by_path(), grown.types_by_path()));
        let changes_sort = |change: &Change| {
            let Some((old, new)) = types.as_ref().filter(|_| change.kind == ChangeKind::Retyped)
            else {
                return false;
            };
            match (old.get(&change.path), new.get(&change.path)) {
                (Some(DataType::Null), _) => false,
                (Some(old), Some(new)) => **new == DataType::Json || !new.holds(old),
                _ => true,
            }
        };
        let mut losses = Vec::new();
        for change in &changes {
            let (path, what) = (change.path.clone(), change.summary());
            losses.push(match &change.breaks {
                _ if changes_sort(change) => {
                    Loss::new(LossKind::Retyped, path, what, "the data has values of another sort")
                }
                Some(breaks) => {
                    Loss::new(LossKind::Grown, path, what, format!("{WHY}, though {breaks}"))
                }
                None => Loss::new(LossKind::Grown, path, what, WHY),
            });
        }
        for column in new_partitions {
            let path = Path::ROOT.join(Step::Field(column.name.clone()));
            losses.push(Loss::new(
                LossKind::Grown,
                path,
                format!("added: {}, from folders", column.data_type),
                WHY,
            ));
        }
        losses
    }
}

/// The schema as `engine` has it, with the losses that its writers can no longer see. Those that
/// they will report themselves are returned apart.
fn as_table(schema: &Schema, engine: Engine) -> Result<(Schema, Vec<Loss>)> {
    let mut table = engine.rules().as_table(schema).into_result()?;
    let mut losses = std::mem::take(&mut table.losses);
    if losses.is_empty() {
        return Ok((table, losses));
    }
    let lasting = engine.rules().as_table(&table).schema.losses;
    let mut lasting_at = HashMap::<&Path, Vec<&Loss>>::new();
    for loss in &lasting {
        lasting_at.entry(&loss.path).or_default().push(loss);
    }
    losses.retain(|loss| !lasting_at.get(&loss.path).is_some_and(|there| there.contains(&loss)));
    Ok((table.with_losses(losses), lasting))
}
