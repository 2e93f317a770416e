//! Turns any schema into one that a BigQuery table can have.

use std::collections::HashSet;
use std::mem::{replace, take};

use super::names::broken_rule;
use super::{ATTRIBUTES, CASE_INSENSITIVE, ROUNDING_MODE};
use crate::engines::Fitted;
use crate::grammar::bigquery_type::BigQueryType;
use crate::grammar::marker::SQL_TYPE;
use crate::{
    Collation, DataType, Engine, Error, Field, Loss, LossKind, Path, Remedy, Schema, Step, Trail,
};

const MAX_COLUMNS: usize = 10_000;
const MAX_RECORD_LEVELS: usize = 15;
const MAX_DESCRIPTION: usize = 1024;

/// The schema as BigQuery would have it: every type is one of BigQuery's, and a list stands only
/// directly under a field. What that cost is added to the result's losses.
pub(super) fn fit(schema: &Schema) -> Fitted {
    let mut fitter = Fitter {
        keeps_rows: schema.rows.exist(),
        twins_together: (schema.observed.as_ref())
            .map(|observed| observed.twins_together.iter().map(Path::folded).collect()),
        losses: schema.losses_for(Engine::BigQuery),
        refusals: Vec::new(),
    };
    if schema.fields.is_empty() {
        fitter.refusals.push(Error::unsupported("BigQuery needs at least one column"));
    }
    let mut fields = fitter.fields(schema.fields.clone(), &Trail::ROOT, 0);
    fitter.limit_columns(&mut fields);
    let schema =
        schema.with_fields(fields).with_engine(Engine::BigQuery).with_losses(fitter.losses);
    Fitted { schema, refusals: fitter.refusals }
}

/// What [`fit`] makes of a type that is not nested.
pub(super) fn fit_scalar(data_type: &DataType) -> DataType {
    match (same_sort(data_type), data_type) {
        (Some(DataType::String(mut text)), DataType::String(declared)) => {
            text.collation = declared.collation.clone().filter(is_bigquerys);
            DataType::String(text)
        }
        (Some(fitted), _) => fitted,
        (None, DataType::Spatial(_)) => DataType::BINARY,
        (None, _) => DataType::STRING,
    }
}

fn same_sort(data_type: &DataType) -> Option<DataType> {
    BigQueryType::for_model(data_type)?.to_model().ok()
}

fn is_bigquerys(collation: &Collation) -> bool {
    Collation::parse(CASE_INSENSITIVE).as_ref() == Some(collation)
}

pub(super) struct Fitter {
    /// The rows exist, so what BigQuery cannot type must be a JSON column and not be reshaped.
    pub keeps_rows: bool,
    /// If the rows were scanned: the structs, in small letters, in which case twins met.
    pub twins_together: Option<HashSet<Path>>,
    pub losses: Vec<Loss>,
    pub refusals: Vec<Error>,
}

impl Fitter {
    fn fields(&mut self, fields: Vec<Field>, parent: &Trail, level: usize) -> Vec<Field> {
        let mut fields = self.without_case_twins(fields, parent);
        for field in &mut fields {
            let name = field.name.clone();
            let trail = &parent.field(&name);
            if let Some(rule) = broken_rule(&name) {
                let mut refusal = Error::unsupported(rule).with_remedy(Remedy::FixNames).at(trail);
                if self.keeps_rows {
                    refusal = refusal.with_hint("the key must change in the data too, or each record be loaded whole into a JSON column");
                }
                self.refusals.push(refusal);
            }
            // A marker may spell a decimal that `fit_scalar` would give one more digit.
            let marked =
                BigQueryType::still_marked_on(field).map(|_| field.data_type.innermost().clone());
            self.column(field, trail, level);
            if let (Some(decimal), fitted @ DataType::Decimal(_)) =
                (marked, field.data_type.innermost_mut())
            {
                *fitted = decimal;
            }
            self.attributes(field, trail);
        }
        fields
    }

    fn column(&mut self, field: &mut Field, trail: &Trail, level: usize) {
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
                DataType::list(self.single(element.data_type, inner, level), false)
            }
            DataType::Map(key, value) => {
                let what = "becomes a repeated record of `key` and `value`";
                self.losses.push(Loss::new(LossKind::Reshaped, trail, what, "BigQuery has no map"));
                let entry = vec![
                    Field::new("key", *key).with_nullable(false),
                    Field::new("value", value.data_type).with_nullable(value.nullable),
                ];
                DataType::list(self.record(entry, &trail.step(Step::Element), level), false)
            }
            other => self.single(other, trail, level),
        };
        field.nullable &= !is_repeated(&field.data_type);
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
    fn single(&mut self, data_type: DataType, trail: &Trail, level: usize) -> DataType {
        match data_type {
            DataType::Struct(fields) => self.record(fields, trail, level),
            scalar => self.scalar(&scalar, trail),
        }
    }

    fn record(&mut self, fields: Vec<Field>, trail: &Trail, level: usize) -> DataType {
        let too_deep = || format!("BigQuery allows at most {MAX_RECORD_LEVELS} levels of RECORD");
        if level == MAX_RECORD_LEVELS && !self.keeps_rows && !fields.is_empty() {
            self.refusals.push(Error::unsupported(too_deep()).at(trail));
        }
        let why_json = if fields.is_empty() {
            Some("BigQuery has no record without fields".to_owned())
        } else if !self.keeps_rows {
            None
        } else if level >= MAX_RECORD_LEVELS {
            Some(too_deep())
        } else if self.has_twins_together(&fields, trail) {
            Some(
                "an object has keys that differ only by case, and BigQuery's names ignore it"
                    .to_owned(),
            )
        } else {
            let rule = fields.iter().find_map(|field| broken_rule(&field.name));
            rule.map(|rule| format!("{rule}; {}", Remedy::FixNames))
        };
        match why_json {
            Some(why) => self.as_json(&DataType::Struct(fields), trail, &why),
            None => DataType::Struct(self.fields(fields, trail, level + 1)),
        }
    }

    fn as_json(&mut self, data_type: &DataType, trail: &Trail, why: &str) -> DataType {
        self.losses.push(Loss::retyped(LossKind::Retyped, trail, data_type, &DataType::Json, why));
        DataType::Json
    }

    fn scalar(&mut self, data_type: &DataType, trail: &Trail) -> DataType {
        let fitted = fit_scalar(data_type);
        if BigQueryType::for_model(data_type).is_none() {
            let why = "no BigQuery type of that sort holds it";
            self.losses.push(Loss::retyped(LossKind::Retyped, trail, data_type, &fitted, why));
        } else if data_type.second_digits() > fitted.second_digits() {
            self.losses.push(Loss::finer_than_micros(trail, data_type, "BigQuery"));
        }
        self.losses.extend(Loss::of_zone(trail, data_type, "BigQuery"));
        if let DataType::String(text) = data_type
            && let Some(collation) = &text.collation
            && !collation.is_binary()
            && !is_bigquerys(collation)
        {
            let what = format!("the collation {collation} is dropped");
            self.losses.push(Loss::new(
                LossKind::Attribute,
                trail,
                what,
                "BigQuery's only collation is und:ci",
            ));
        }
        fitted
    }

    fn attributes(&mut self, field: &mut Field, trail: &Trail) {
        field.description = field.documentation().map(str::to_owned);
        // The type says the same.
        field.metadata.remove(crate::engines::spark::DECLARED_TYPE);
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
    fn limit_columns(&mut self, fields: &mut [Field]) {
        const RULE: &str = "BigQuery allows at most 10,000 columns, nested ones included";
        let mut widths: Vec<_> =
            fields.iter_mut().map(|field| (nested_columns(field), field)).collect();
        let (mut total, mut first_past_limit) = (0, None);
        for (nested, field) in &widths {
            total += 1 + nested;
            if total > MAX_COLUMNS && first_past_limit.is_none() {
                first_past_limit = Some(field.name.clone());
            }
        }
        let Some(name) = first_past_limit else { return };
        if !self.keeps_rows || widths.len() > MAX_COLUMNS {
            let refusal = Error::unsupported(format!("{RULE}, and this table has {total}"));
            return self.refusals.push(refusal.at(&Trail::ROOT.field(&name)));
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
    }
}

pub(super) fn is_repeated(data_type: &DataType) -> bool {
    matches!(data_type, DataType::List(_) | DataType::Map(..))
}

fn nested_columns(field: &Field) -> usize {
    match field.data_type.innermost() {
        DataType::Struct(fields) => fields.iter().map(|field| 1 + nested_columns(field)).sum(),
        _ => 0,
    }
}
