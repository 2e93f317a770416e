//! The schema of a table that is only its files: theirs merged, and the columns of their folders.

use std::collections::HashMap;

use crate::compare::merge;
use crate::engines::{DataFile, Effect, Reading};
use crate::syntax::Dialect;
use crate::text::fold_case;
use crate::{
    Engine, Field, Format, Loss, LossKind, OptionForm, Partitioning, Path, Result, Schema, Table,
    TypeOverride,
};

/// One file of a table.
pub(super) struct Part<'a> {
    pub path: &'a std::path::Path,
    /// How many folders lie between it and the table's.
    pub depth: usize,
    pub format: Format,
    /// `None` if an earlier file has the same.
    pub schema: Option<&'a Schema>,
}

impl DataFile for Part<'_> {
    fn path(&self) -> &std::path::Path {
        self.path
    }

    fn depth(&self) -> usize {
        self.depth
    }

    fn is_wanted(&self) -> bool {
        true
    }
}

pub(super) fn schema_of(parts: &[Part], overrides: &[TypeOverride]) -> Result<Schema> {
    let distinct = parts
        .iter()
        .filter_map(|part| Some((part.path.display().to_string(), part.schema?.clone())));
    let mut distinct = Vec::from_iter(distinct);
    let mut schema = if distinct.len() == 1 {
        distinct.remove(0).1
    } else {
        merged(distinct, overrides, parts.len())?
    };
    add_partitions(&mut schema, parts);
    Ok(schema)
}

fn merged(
    schemas: Vec<(String, Schema)>,
    overrides: &[TypeOverride],
    files: usize,
) -> Result<Schema> {
    let what =
        format!("{files} files with {} different schemas are read as one table", schemas.len());
    // The others may be for a partition column, or for another table.
    let applies =
        |wanted: &&TypeOverride| schemas.iter().any(|(_, one)| one.clone().set(wanted).is_ok());
    let overrides = Vec::from_iter(overrides.iter().filter(applies).cloned());
    let mut schema = merge(schemas, &overrides)?;
    let why = "--table picks one file by its name";
    schema.losses.push(Loss::new(LossKind::Skipped, Path::ROOT, what, why));
    Ok(schema)
}

/// As Spark finds them, with types that keep every value. A column that the files have stays theirs.
fn add_partitions(schema: &mut Schema, parts: &[Part]) {
    let engine = Engine::default();
    let files = Vec::from_iter(parts.iter().map(|part| part as &dyn DataFile));
    let verdict = engine.rules().judge_files(&Reading::default(), &[], &files);
    for obstacle in verdict.obstacles {
        // Folders that contradict one another give no columns, to any target.
        if obstacle.effect == Some(Effect::FailsLoad) && verdict.partitions.is_empty() {
            schema.losses.push(obstacle.loss);
        } else {
            schema.engine_losses.push((engine, obstacle.loss));
        }
    }
    let Some(first) = parts.first().filter(|_| !verdict.partitions.is_empty()) else { return };
    let names: HashMap<_, _> =
        schema.fields.iter().map(|field| (fold_case(&field.name), field.name.clone())).collect();
    let table = schema.table.get_or_insert_with(|| Table::new(Dialect::Spark));
    table.add_option(OptionForm::Clause, "USING", first.format.name());
    for partition in &verdict.partitions {
        let own = names.get(&fold_case(&partition.key));
        table
            .partitioning
            .push(Partitioning::Column(Path::of_column(own.unwrap_or(&partition.key))));
        if own.is_none() {
            schema
                .fields
                .push(Field::new(&partition.key, engine.rules().partition_types(partition).1));
        }
    }
}
