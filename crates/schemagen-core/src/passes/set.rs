//! `--set PATH=TYPE`.

use std::str::FromStr;

use crate::path::split_path;
use crate::sql::SQL_TYPE;
use crate::text::nearest;
use crate::{
    DataType, Error, ErrorKind, Field, Loss, LossKind, Origin, Path, Result, Schema, Step,
};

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
        write!(f, "{}={}", self.path.to_printable(), self.data_type)
    }
}

impl Schema {
    /// Changes the type at a path, and keeps its nullability. A path that matches nothing is an
    /// error; a type that cannot hold what was there is added to the losses.
    pub fn set(&mut self, wanted: &TypeOverride) -> Result<()> {
        let is_inferred = self.origin == Origin::Inferred;
        let replacement = Replacement { new: &wanted.data_type, origin: self.origin };
        let old = (replacement.in_fields(&mut self.fields, &wanted.path.0))
            .or_else(|message| {
                replacement
                    .in_fields(&mut self.storage.partitions, &wanted.path.0)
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

struct Replacement<'a> {
    new: &'a DataType,
    origin: Origin,
}

impl Replacement<'_> {
    /// Returns the type that was there, or says why there is none.
    fn in_fields(&self, fields: &mut [Field], steps: &[Step]) -> Result<DataType, String> {
        let [Step::Field(name), rest @ ..] = steps else {
            return Err("a struct has fields, not elements".to_owned());
        };
        let Some(position) = fields.iter().position(|field| field.name == *name) else {
            let hint = nearest(name, fields.iter().map(|field| field.name.as_str()))
                .map(|near| format!("; did you mean `{near}`?"));
            return Err(format!("there is no field `{name}`{}", hint.unwrap_or_default()));
        };
        let field = &mut fields[position];
        let is_list = |field: &Field| matches!(field.data_type, DataType::List(_));
        let was_repeated = self.origin == Origin::BigQuery && is_list(field);
        let old = self.in_type(&mut field.data_type, rest)?;
        field.metadata.remove(SQL_TYPE);
        // Rows may leave a repeated column out, though it is never null.
        field.nullable |= was_repeated && !is_list(field);
        Ok(old)
    }

    fn in_type(&self, data_type: &mut DataType, steps: &[Step]) -> Result<DataType, String> {
        match (data_type, steps) {
            (found, []) => Ok(std::mem::replace(found, self.new.clone())),
            (DataType::Struct(fields), _) => self.in_fields(fields, steps),
            (
                DataType::List(inner) | DataType::Map(_, inner),
                [Step::Element | Step::Value, rest @ ..],
            ) => self.in_type(&mut inner.data_type, rest),
            // BigQuery's own paths go through a repeated record without a mark.
            (DataType::List(inner), [Step::Field(_), ..]) => {
                self.in_type(&mut inner.data_type, steps)
            }
            (DataType::Map(key, _), [Step::Key, rest @ ..]) => self.in_type(key, rest),
            (other, _) => {
                Err(format!("{} has no such part", crate::text::shortened(&other.to_string(), 60)))
            }
        }
    }
}
