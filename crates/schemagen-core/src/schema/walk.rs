//! Walks over all the types of a schema.

use std::collections::HashMap;

use super::Schema;
use crate::limits::{MAX_DEPTH, MAX_FIELDS, too_deep, too_many_fields};
use crate::{DataType, Field, Path, Result, Step, Trail};

/// Called with each type, and with its field unless it is part of a list or a map.
type Visit<'v, 'a> = dyn FnMut(&Trail, &'a DataType, Option<&'a Field>) -> Result<()> + 'v;

impl Schema {
    /// Visits every type, parents first, with its field unless it is part of a list or a map.
    pub fn visit<'a>(&'a self, mut visit: impl FnMut(&Trail, &'a DataType, Option<&'a Field>)) {
        let _always_ok =
            visit_fields(&self.fields, &Trail::ROOT, &mut |trail, data_type, field| {
                visit(trail, data_type, field);
                Ok(())
            });
    }

    /// Rewrites every field, children first.
    pub fn rewrite(&mut self, mut change: impl FnMut(&Trail, &mut Field)) {
        rewrite_fields(&mut self.fields, &Trail::ROOT, &mut change);
    }

    /// The type at a path, if there is one.
    pub fn type_at(&self, path: &Path) -> Option<&DataType> {
        let (first, rest) = path.0.split_first()?;
        let mut found = field_type(&self.fields, first)?;
        for step in rest {
            found = match found {
                DataType::Struct(fields) => field_type(fields, step)?,
                _ => found.parts().find(|(part, _)| part.owned() == *step)?.1,
            };
        }
        Some(found)
    }

    /// The type at every path, for many look-ups in a wide schema.
    pub fn types_by_path(&self) -> HashMap<Path, &DataType> {
        let mut types = HashMap::new();
        self.visit(|trail, data_type, _| {
            types.entry(Path::from(trail)).or_insert(data_type);
        });
        types
    }

    /// Refuses a schema past [`MAX_DEPTH`] or [`MAX_FIELDS`].
    pub fn check_limits(&self) -> Result<()> {
        let mut fields = 0;
        visit_fields(&self.fields, &Trail::ROOT, &mut |trail, data_type, field| {
            fields += usize::from(field.is_some());
            if fields > MAX_FIELDS {
                Err(too_many_fields().at(trail))
            } else if data_type.is_nested() && trail.depth() >= MAX_DEPTH {
                Err(too_deep().at(trail))
            } else {
                Ok(())
            }
        })
    }
}

fn field_type<'a>(fields: &'a [Field], step: &Step) -> Option<&'a DataType> {
    let Step::Field(name) = step else { return None };
    Some(&fields.iter().find(|field| field.name == *name)?.data_type)
}

fn visit_fields<'a>(fields: &'a [Field], trail: &Trail, visit: &mut Visit<'_, 'a>) -> Result<()> {
    for field in fields {
        visit_type(&field.data_type, Some(field), &trail.field(&field.name), visit)?;
    }
    Ok(())
}

fn visit_type<'a>(
    data_type: &'a DataType,
    field: Option<&'a Field>,
    trail: &Trail,
    visit: &mut Visit<'_, 'a>,
) -> Result<()> {
    visit(trail, data_type, field)?;
    if let DataType::Struct(fields) = data_type {
        return visit_fields(fields, trail, visit);
    }
    for (step, part) in data_type.parts() {
        visit_type(part, None, &trail.step(step), visit)?;
    }
    Ok(())
}

fn rewrite_fields(fields: &mut [Field], trail: &Trail, change: &mut dyn FnMut(&Trail, &mut Field)) {
    for field in fields {
        let name = field.name.clone();
        let trail = trail.field(&name);
        field.rewrite_types(&trail, |trail, data_type| {
            if let DataType::Struct(children) = data_type {
                rewrite_fields(children, trail, change);
            }
        });
        change(&trail, field);
    }
}
