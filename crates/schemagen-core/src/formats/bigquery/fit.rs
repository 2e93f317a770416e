//! Turns any schema into one that a BigQuery table can have.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::mem::{replace, take};

use super::names::broken_rule;
use super::{ATTRIBUTES, CASE_INSENSITIVE, ROUNDING_MODE};
use crate::compare::join_or_json;
use crate::sql::{BigQueryType, SQL_TYPE};
use crate::text::fold_case;
use crate::{Collation, DataType, Error, Field, Loss, LossKind, Result, Schema, Step, Trail};

const MAX_COLUMNS: usize = 10_000;
const MAX_RECORD_LEVELS: usize = 15;
const MAX_DESCRIPTION: usize = 1024;

/// The schema as BigQuery would have it: every type is one of BigQuery's, and a list stands only
/// directly under a field. What that cost is added to the result's losses.
pub fn fit(schema: &Schema) -> Result<Schema> {
    schema.check_limits()?;
    if schema.fields.is_empty() {
        return Err(Error::unsupported("BigQuery needs at least one column"));
    }
    let mut fitter = Fitter {
        keeps_rows: schema.origin.describes_rows(),
        losses: schema.losses_for(crate::Engine::BigQuery),
    };
    let mut fields = fitter.fields(schema.fields.clone(), &Trail::ROOT, 0)?;
    fitter.limit_columns(&mut fields)?;
    Ok(Schema::with_origin(schema.origin, fields).with_losses(fitter.losses))
}

struct Fitter {
    /// The rows exist, so what BigQuery cannot type must be a JSON column and not be reshaped.
    keeps_rows: bool,
    losses: Vec<Loss>,
}

impl Fitter {
    fn fields(&mut self, fields: Vec<Field>, parent: &Trail, level: usize) -> Result<Vec<Field>> {
        let mut fields = self.without_case_twins(fields, parent)?;
        for field in &mut fields {
            let name = field.name.clone();
            let trail = &parent.field(&name);
            if let Some(rule) = broken_rule(&name) {
                let way_out = if self.keeps_rows {
                    "rename the key in the data, or load each record whole into a JSON column"
                } else {
                    "rename the field"
                };
                return Err(Error::unsupported(rule).with_hint(way_out).at(trail));
            }
            self.column(field, trail, level)?;
            self.attributes(field, trail);
        }
        Ok(fields)
    }

    fn without_case_twins(&mut self, fields: Vec<Field>, parent: &Trail) -> Result<Vec<Field>> {
        const RULE: &str = "BigQuery's column names ignore case and must differ";
        let mut positions = HashMap::with_capacity(fields.len());
        let mut kept = Vec::<Field>::with_capacity(fields.len());
        for field in fields {
            match positions.entry(fold_case(&field.name)) {
                Entry::Vacant(position) => {
                    position.insert(kept.len());
                    kept.push(field);
                }
                Entry::Occupied(position) => {
                    let (first, trail) = (&mut kept[*position.get()], &parent.field(&field.name));
                    if !self.keeps_rows {
                        return Err(Error::unsupported(format!(
                            "{RULE}, but `{}` is there already",
                            first.name
                        ))
                        .at(trail));
                    }
                    let what =
                        format!("shares the column `{}`, so no row may have both", first.name);
                    self.losses.push(Loss::new(LossKind::Reshaped, trail, what, RULE));
                    first.data_type = join_or_json(&first.data_type, &field.data_type);
                    first.nullable = true;
                }
            }
        }
        Ok(kept)
    }

    fn column(&mut self, field: &mut Field, trail: &Trail, level: usize) -> Result<()> {
        let data_type = replace(&mut field.data_type, DataType::Null);
        field.data_type = match data_type {
            DataType::List(element)
                if self.keeps_rows && (element.nullable || is_repeated(&element.data_type)) =>
            {
                let why = "BigQuery's arrays hold no nulls, arrays or maps";
                self.as_json(&DataType::List(element), trail, why)
            }
            DataType::Map(..) if self.keeps_rows => {
                self.as_json(&data_type, trail, "BigQuery has no map")
            }
            DataType::List(mut element) => {
                let inner = &trail.step(Step::Element);
                if is_repeated(&element.data_type) {
                    let what = "each element is wrapped in a record with one field, `element`";
                    self.losses.push(Loss::new(
                        LossKind::Reshaped,
                        trail,
                        what,
                        "BigQuery has no array of arrays",
                    ));
                    let wrapped = Field::new("element", element.data_type)
                        .with_nullable(replace(&mut element.nullable, false));
                    element.data_type = DataType::Struct(vec![wrapped]);
                }
                self.note_nulls(field.nullable, element.nullable, trail);
                DataType::list(self.single(element.data_type, field, inner, level)?, false)
            }
            DataType::Map(key, value) => {
                let what = "becomes a repeated record of `key` and `value`";
                self.losses.push(Loss::new(LossKind::Reshaped, trail, what, "BigQuery has no map"));
                let entry = vec![
                    Field::new("key", *key).with_nullable(false),
                    Field::new("value", value.data_type).with_nullable(value.nullable),
                ];
                DataType::list(self.record(entry, &trail.step(Step::Element), level)?, false)
            }
            other => self.single(other, field, trail, level)?,
        };
        field.nullable &= !is_repeated(&field.data_type);
        Ok(())
    }

    fn note_nulls(&mut self, array: bool, elements: bool, trail: &Trail) {
        let what = match (array && !self.keeps_rows, elements) {
            (true, true) => "a null array is stored as an empty one, and a null element is refused",
            (true, false) => "a null array is stored as an empty one",
            (false, true) => "a null element is refused",
            (false, false) => return,
        };
        self.losses.push(Loss::new(
            LossKind::ArrayNulls,
            trail,
            what,
            "BigQuery's arrays are never null and hold no nulls",
        ));
    }

    /// A record or a scalar.
    fn single(
        &mut self,
        data_type: DataType,
        field: &Field,
        trail: &Trail,
        level: usize,
    ) -> Result<DataType> {
        match data_type {
            DataType::Struct(fields) => self.record(fields, trail, level),
            scalar => Ok(self.scalar(scalar, field, trail)),
        }
    }

    fn record(&mut self, fields: Vec<Field>, trail: &Trail, level: usize) -> Result<DataType> {
        let too_deep = || format!("BigQuery allows at most {MAX_RECORD_LEVELS} levels of RECORD");
        let obstacle = if fields.is_empty() {
            Some("BigQuery has no record without fields".to_owned())
        } else if level >= MAX_RECORD_LEVELS && !self.keeps_rows {
            return Err(Error::unsupported(too_deep()).at(trail));
        } else if level >= MAX_RECORD_LEVELS {
            Some(too_deep())
        } else {
            fields.iter().filter(|_| self.keeps_rows).find_map(|field| broken_rule(&field.name))
        };
        match obstacle {
            Some(why) => Ok(self.as_json(&DataType::Struct(fields), trail, &why)),
            None => self.fields(fields, trail, level + 1).map(DataType::Struct),
        }
    }

    fn as_json(&mut self, data_type: &DataType, trail: &Trail, why: &str) -> DataType {
        self.losses.push(Loss::retyped(LossKind::Retyped, trail, data_type, &DataType::Json, why));
        DataType::Json
    }

    fn scalar(&mut self, data_type: DataType, field: &Field, trail: &Trail) -> DataType {
        let spelt = BigQueryType::marked_on(field)
            .and_then(|marked| marked.to_model().ok())
            .filter(|model| *model == data_type);
        let Some(mut fitted) =
            spelt.or_else(|| BigQueryType::for_model(&data_type)?.to_model().ok())
        else {
            let fitted = if matches!(data_type, DataType::Spatial(_)) {
                DataType::BINARY
            } else {
                DataType::STRING
            };
            self.losses.push(Loss::retyped(
                LossKind::Retyped,
                trail,
                &data_type,
                &fitted,
                "no BigQuery type of that sort holds it",
            ));
            return fitted;
        };
        if data_type.second_digits() > fitted.second_digits() {
            self.losses.push(Loss::finer_than_micros(trail, &data_type, "BigQuery"));
        }
        self.losses.extend(Loss::of_zone(trail, &data_type, "BigQuery"));
        if let (DataType::String(text), DataType::String(kept)) = (data_type, &mut fitted) {
            match text.collation.filter(|collation| !collation.is_binary()) {
                Some(other) if Some(&other) != Collation::parse(CASE_INSENSITIVE).as_ref() => {
                    let what = format!("the collation {other} is dropped");
                    self.losses.push(Loss::new(
                        LossKind::Attribute,
                        trail,
                        what,
                        "BigQuery's only collation is und:ci",
                    ));
                }
                collation => kept.collation = collation,
            }
        }
        fitted
    }

    fn attributes(&mut self, field: &mut Field, trail: &Trail) {
        field.description = field.documentation().map(str::to_owned);
        let is_decimal = matches!(field.data_type.innermost(), DataType::Decimal(_));
        for (key, value) in take(&mut field.metadata) {
            if key == SQL_TYPE
                || ATTRIBUTES.contains(&key.as_str()) && (key != ROUNDING_MODE || is_decimal)
            {
                field.metadata.insert(key, value);
            } else if key != "description" || value.as_str() != field.description.as_deref() {
                self.losses.push(Loss::of_metadata(
                    trail,
                    &key,
                    "BigQuery's fields have no free metadata",
                ));
            }
        }
        if let Some(description) = &mut field.description
            && let Some((end, _)) = description.char_indices().nth(MAX_DESCRIPTION)
        {
            description.truncate(end);
            let why = "BigQuery allows a description of at most 1,024 characters";
            self.losses.push(Loss::new(
                LossKind::Description,
                trail,
                "the description is cut short",
                why,
            ));
        }
    }

    /// Rows that exist still load if their widest records become JSON.
    fn limit_columns(&mut self, fields: &mut [Field]) -> Result<()> {
        const RULE: &str = "BigQuery allows at most 10,000 columns, nested ones included";
        let mut widths: Vec<_> =
            fields.iter_mut().map(|field| (nested_columns(field), field)).collect();
        let mut total = 0;
        let past_limit = widths.iter().fold(None, |past, (nested, field)| {
            total += 1 + nested;
            past.or_else(|| (total > MAX_COLUMNS).then(|| field.name.clone()))
        });
        let Some(past_limit) = past_limit else { return Ok(()) };
        if !self.keeps_rows || widths.len() > MAX_COLUMNS {
            return Err(Error::unsupported(format!("{RULE}, and this table has {total}"))
                .at(&Trail::ROOT.field(&past_limit)));
        }
        widths.sort_by_key(|(nested, _)| std::cmp::Reverse(*nested));
        for (nested, field) in widths {
            if total > MAX_COLUMNS {
                total -= nested;
                field.nullable |= is_repeated(&field.data_type);
                field.data_type =
                    self.as_json(&field.data_type, &Trail::ROOT.field(&field.name), RULE);
            }
        }
        Ok(())
    }
}

fn is_repeated(data_type: &DataType) -> bool {
    matches!(data_type, DataType::List(_) | DataType::Map(..))
}

fn nested_columns(field: &Field) -> usize {
    match field.data_type.innermost() {
        DataType::Struct(fields) => fields.iter().map(|field| 1 + nested_columns(field)).sum(),
        _ => 0,
    }
}
