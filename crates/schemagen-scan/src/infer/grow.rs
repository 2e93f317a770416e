//! Grows a schema to hold new data. The rules of `check` say what must change, and inference
//! says what the new fields are.

use std::collections::HashSet;

use schemagen_core::formats::bigquery;
use schemagen_core::passes::TypeOverride;
use schemagen_core::text::fold_case;
use schemagen_core::{
    DataType, Engine, Field, Loss, LossKind, Origin, Path, Result, Schema, Step, Trail,
};

use super::{Infer, Inference};
use crate::{Check, Input, Problem};

impl Infer {
    pub(super) fn grow<'a>(
        &self,
        base: &Schema,
        inputs: impl IntoIterator<Item = Input<'a>>,
    ) -> Result<Inference> {
        let mut spool = Vec::new();
        let copies = inputs.into_iter().map(|input| twice(input, &mut spool).map(<(_, _)>::from));
        let (to_infer, to_check): (Vec<_>, Vec<_>) = copies.collect::<Result<_>>()?;
        let found = self.infer_afresh(to_infer)?;
        let report = Check { scan: self.scan.clone(), engine: self.engine }.run(base, to_check)?;
        let mut grown = base.clone();
        let mut relaxed = HashSet::new();
        for finding in report.findings {
            match (finding.problem, finding.fix) {
                (_, Some(TypeOverride { path, data_type })) => {
                    // The path is gone if a field around it has become JSON.
                    let _may_be_gone = grown.set(&TypeOverride { path, data_type });
                }
                (Problem::Null | Problem::Missing, None) => _ = relaxed.insert(finding.path),
                _ => {}
            }
        }
        grown.rewrite(|trail, field| {
            field.nullable |= relaxed.contains(&Path::from(trail));
            field.rewrite_types(trail, |trail, data_type| match data_type {
                DataType::List(inner) => {
                    inner.nullable |= relaxed.contains(&Path::from(&trail.step(Step::Element)))
                }
                DataType::Map(_, inner) => {
                    inner.nullable |= relaxed.contains(&Path::from(&trail.step(Step::Value)))
                }
                _ => {}
            });
        });
        let news = match report.engine {
            Engine::BigQuery => bigquery::fit(&found.schema)?,
            Engine::Spark => loosened(found.schema.clone()),
        };
        add_fields(&mut grown.fields, &news.fields, report.engine);
        let concerns_data =
            |loss: &&Loss| matches!(loss.kind, LossKind::Malformed | LossKind::Unreadable);
        grown.losses = base
            .losses
            .iter()
            .chain(found.schema.losses.iter().filter(concerns_data))
            .cloned()
            .collect();
        grown.storage = found.schema.storage;
        Ok(Inference { schema: grown, ..found })
    }
}

/// As Spark's writers do for an inferred schema, which the grown one is not.
fn loosened(mut schema: Schema) -> Schema {
    schema.origin = Origin::Declared;
    schema.rewrite(|trail: &Trail, field| {
        field.rewrite_types(trail, |_, data_type| {
            if let DataType::List(inner) | DataType::Map(_, inner) = data_type {
                inner.nullable = true;
            }
        });
    });
    schema
}

/// Appends what `fields` lacks, at every depth. Old rows have no value for it, so it is nullable.
fn add_fields(fields: &mut Vec<Field>, found: &[Field], engine: Engine) {
    let key =
        |name: &str| if engine == Engine::BigQuery { fold_case(name) } else { name.to_owned() };
    let positions: std::collections::HashMap<_, _> =
        fields.iter().enumerate().map(|(at, field)| (key(&field.name), at)).collect();
    for new in found {
        match positions.get(&key(&new.name)) {
            Some(at) => add_inside(&mut fields[*at].data_type, &new.data_type, engine),
            None => {
                let is_repeated =
                    engine == Engine::BigQuery && matches!(new.data_type, DataType::List(_));
                fields.push(new.clone().with_nullable(!is_repeated));
            }
        }
    }
}

fn add_inside(old: &mut DataType, found: &DataType, engine: Engine) {
    match (old, found) {
        (DataType::Struct(fields), DataType::Struct(found)) => add_fields(fields, found, engine),
        (DataType::List(old), DataType::List(found))
        | (DataType::Map(_, old), DataType::Map(_, found)) => {
            add_inside(&mut old.data_type, &found.data_type, engine)
        }
        (DataType::Map(_, values), DataType::Struct(found)) => found
            .iter()
            .for_each(|member| add_inside(&mut values.data_type, &member.data_type, engine)),
        // Keys that are data, or that BigQuery cannot name, have no place in a struct.
        (old @ DataType::Struct(_), DataType::Map(..)) => *old = DataType::Json,
        _ => {}
    }
}

/// Two inputs with the same content. A stream is kept in `spool` meanwhile.
fn twice(input: Input, spool: &mut Vec<tempfile::TempPath>) -> Result<[Input<'static>; 2]> {
    let path = match input.path_to_read_again() {
        Some(path) => path.to_owned(),
        None => {
            let mut file = tempfile::NamedTempFile::new()?;
            std::io::copy(
                &mut schemagen_core::sources::Source::single(input).open()?.reader,
                &mut file,
            )?;
            spool.push_mut(file.into_temp_path()).to_path_buf()
        }
    };
    Ok([Input::path(&path), Input::path(path)])
}
