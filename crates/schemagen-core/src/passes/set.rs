//! `--set PATH=TYPE`.

use std::str::FromStr;

use crate::path::split_path;
use crate::sql::SQL_TYPE;
use crate::text::nearest;
use crate::{DataType, Error, ErrorKind, Field, Loss, LossKind, Path, Result, Schema, Step};

/// A type that the user wants at a path. It parses from `lines[].qty=int`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TypeOverride {
    /// Where.
    pub path: Path,
    /// What.
    pub data_type: DataType,
}

impl FromStr for TypeOverride {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let usage = |message: &str| Error::new(ErrorKind::Usage, message);
        let parts = split_path(text)
            .and_then(|(path, rest)| Some((path, rest.trim_start().strip_prefix('=')?)));
        let (path, data_type) =
            parts.ok_or_else(|| usage("expected PATH=TYPE, such as 'lines[].qty=int'"))?;
        Ok(Self {
            path,
            data_type: data_type.parse().map_err(|error: Error| usage(error.message()))?,
        })
    }
}

impl std::fmt::Display for TypeOverride {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}={}", self.path, self.data_type)
    }
}

impl Schema {
    /// Changes the type at a path, and keeps its nullability. A path that matches nothing is an
    /// error; a type that cannot hold what was there is added to the losses.
    pub fn set(&mut self, wanted: &TypeOverride) -> Result<()> {
        let is_inferred = self.origin == crate::Origin::Inferred;
        let old = replace_in(&mut self.fields, &wanted.path.0, &wanted.data_type)
            .or_else(|message| {
                replace_in(&mut self.storage.partitions, &wanted.path.0, &wanted.data_type)
                    .map_err(|_| message)
            })
            .map_err(|message| {
                Error::new(
                    ErrorKind::Usage,
                    format!("the path {} matches nothing: {message}", wanted.path),
                )
            })?;
        if !wanted.data_type.holds(&old) {
            let why = if is_inferred {
                "the type set may not hold all of the data"
            } else {
                "the type set cannot hold all that the old one can"
            };
            self.losses.push(Loss::retyped(
                LossKind::Narrowed,
                wanted.path.clone(),
                &old,
                &wanted.data_type,
                why,
            ));
        }
        self.check_limits()
    }

    /// Applies each override to those of `schemas` that have its path. One that fits none is an error.
    pub fn set_in_any(schemas: &mut [&mut Self], overrides: &[TypeOverride]) -> Result<()> {
        for wanted in overrides {
            let outcomes: Vec<_> = schemas.iter_mut().map(|schema| schema.set(wanted)).collect();
            if outcomes.iter().all(Result::is_err) {
                outcomes.into_iter().collect::<Result<()>>()?;
            }
        }
        Ok(())
    }
}

/// Returns the type that was there, or says why there is none.
fn replace_in(fields: &mut [Field], steps: &[Step], new: &DataType) -> Result<DataType, String> {
    let [Step::Field(name), rest @ ..] = steps else {
        return Err("a struct has fields, not elements".to_owned());
    };
    let Some(position) = fields.iter().position(|field| field.name == *name) else {
        let hint = nearest(name, fields.iter().map(|field| field.name.as_str()))
            .map(|near| format!("; did you mean `{near}`?"));
        return Err(format!("there is no field `{name}`{}", hint.unwrap_or_default()));
    };
    fields[position].metadata.remove(SQL_TYPE);
    replace(&mut fields[position].data_type, rest, new)
}

fn replace(data_type: &mut DataType, steps: &[Step], new: &DataType) -> Result<DataType, String> {
    match (data_type, steps) {
        (found, []) => Ok(std::mem::replace(found, new.clone())),
        (DataType::Struct(fields), _) => replace_in(fields, steps, new),
        (
            DataType::List(inner) | DataType::Map(_, inner),
            [Step::Element | Step::Value, rest @ ..],
        ) => replace(&mut inner.data_type, rest, new),
        // BigQuery's own paths go through a repeated record without a mark.
        (DataType::List(inner), [Step::Field(_), ..]) => replace(&mut inner.data_type, steps, new),
        (DataType::Map(key, _), [Step::Key, rest @ ..]) => replace(key, rest, new),
        (other, _) => {
            Err(format!("{} has no such part", crate::text::shortened(&other.to_string(), 60)))
        }
    }
}
