//! Describes a schema's JSON rows, in draft 2020-12.

use std::collections::HashSet;

use serde_json::Value;

use super::scalars::MARKER;
use crate::engines::Fitted;
use crate::grammar::json_out::Json;
use crate::grammar::marker::SQL_TYPE;
use crate::{
    DataType, Engine, Error, Field, Length, Loss, LossKind, MICROS, Remedy, Result, Schema, Step,
    Trail, WriteOptions, Written,
};

const DRAFT: &str = "https://json-schema.org/draft/2020-12/schema";
const DECIMAL_PATTERN: &str = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$";

type Members<'a> = Vec<(&'a str, Json<'a>)>;

pub(super) fn write(schema: &Schema, options: &WriteOptions) -> Result<Written> {
    let mut rows = schema.clone();
    rows.allow_unstated_nulls();
    let description = rows.table.as_mut().and_then(|table| table.description.take());
    let own_name = schema.table.as_ref().and_then(|table| Some(table.name.as_ref()?.last()));
    let title = options.name.as_deref().or(own_name).or(options.table.as_deref());

    let mut writer = Writer { losses: rows.losses_for(Engine::Typed), refusals: Vec::new() };
    let mut root = vec![("$schema", Json::Text(DRAFT))];
    root.extend(title.map(|title| ("title", Json::Text(title))));
    root.extend(description.as_deref().map(|text| ("description", Json::Text(text))));
    root.push(("type", Json::Text("object")));
    root.extend(writer.properties(&rows.fields, &Trail::ROOT));
    Fitted { schema: Schema::default(), refusals: writer.refusals }.into_result()?;
    Ok(Written { output: Json::Object(root).to_text()?, losses: writer.losses })
}

struct Writer {
    losses: Vec<Loss>,
    refusals: Vec<Error>,
}

impl Writer {
    fn properties<'a>(&mut self, fields: &'a [Field], parent: &Trail) -> Members<'a> {
        let (mut properties, mut seen) = (Vec::new(), HashSet::new());
        for field in fields {
            let trail = &parent.field(&field.name);
            if !seen.insert(&field.name) {
                let refusal = Error::unsupported("a JSON object has each key once");
                self.refusals.push(refusal.with_remedy(Remedy::Rename).at(trail));
            }
            for (key, value) in &field.metadata {
                if key != SQL_TYPE
                    && (key != "description" || value.as_str() != field.documentation())
                {
                    self.losses.push(Loss::of_metadata(
                        trail,
                        key,
                        "JSON Schema has no such keyword",
                    ));
                }
            }
            let mut members = self.value(&field.data_type, field.nullable, trail);
            members.extend(field.documentation().map(|text| ("description", Json::Text(text))));
            properties.push((field.name.as_str(), Json::Object(members)));
        }
        let required =
            fields.iter().filter(|field| !field.nullable).map(|field| Json::Text(&field.name));
        let required: Vec<_> = required.collect();
        let mut members = vec![("properties", Json::Object(properties))];
        members.extend((!required.is_empty()).then_some(("required", Json::Array(required))));
        members
    }

    fn value<'a>(&mut self, data_type: &'a DataType, nullable: bool, trail: &Trail) -> Members<'a> {
        let (words, more): (&[_], _) = match data_type {
            DataType::Json if nullable => return Vec::new(),
            DataType::Struct(fields) => (&["object"], self.properties(fields, trail)),
            DataType::List(element) => {
                let items =
                    self.value(&element.data_type, element.nullable, &trail.step(Step::Element));
                (&["array"], vec![("items", Json::Object(items))])
            }
            DataType::Map(key, value) => {
                if **key != DataType::STRING {
                    let (trail, why) =
                        (&trail.step(Step::Key), "the keys of a JSON object are text");
                    self.losses.push(Loss::retyped(
                        LossKind::Retyped,
                        trail,
                        key,
                        &DataType::STRING,
                        why,
                    ));
                }
                let values = self.value(&value.data_type, value.nullable, &trail.step(Step::Value));
                (&["object"], vec![("additionalProperties", Json::Object(values))])
            }
            _ => scalar(data_type),
        };
        let mut words = words.to_vec();
        if nullable && *data_type != DataType::Null {
            words.push("null");
        }
        let stated = if let [only] = words[..] { Json::Text(only) } else { Json::of(words) };
        std::iter::once(("type", stated)).chain(more).collect()
    }
}

/// The words for its `type`, and its other keywords.
fn scalar(data_type: &DataType) -> (&'static [&'static str], Members<'static>) {
    let format = |name| vec![("format", Json::Text(name))];
    let (words, mut members): (&[_], _) = match data_type {
        DataType::Null => (&["null"], vec![]),
        DataType::Boolean => (&["boolean"], vec![]),
        DataType::Int64 => (&["integer"], vec![]),
        _ if let Some((least, most)) = data_type.integer_range() => {
            let number = |bound| {
                Json::of(serde_json::Number::from_i128(bound).map_or(Value::Null, Value::Number))
            };
            (&["integer"], vec![("minimum", number(least)), ("maximum", number(most))])
        }
        DataType::Float16 | DataType::Float32 | DataType::Float64 => (&["number"], vec![]),
        DataType::Decimal(_) => {
            (&["number", "string"], vec![("pattern", Json::Text(DECIMAL_PATTERN))])
        }
        DataType::Json | DataType::Variant => {
            (&["object", "array", "string", "number", "boolean"], vec![])
        }
        DataType::Range(bound) => {
            let property = |name| {
                let stated = ("type", Json::of(["string", "null"]));
                (name, Json::Object(std::iter::once(stated).chain(scalar(bound).1).collect()))
            };
            (
                &["object"],
                vec![("properties", Json::Object(vec![property("start"), property("end")]))],
            )
        }
        DataType::String(text) => (
            &["string"],
            Vec::from_iter(text.length.limit().map(|most| ("maxLength", Json::of(most)))),
        ),
        DataType::Binary(_) => (&["string"], vec![("contentEncoding", Json::Text("base64"))]),
        DataType::Date => (&["string"], format("date")),
        DataType::Timestamp { zone: Some(_), .. } => (&["string"], format("date-time")),
        // JSON Schema's own formats for time need an offset.
        _ => (&["string"], vec![]),
    };
    let comes_back = matches!(
        data_type,
        DataType::Null
            | DataType::Boolean
            | DataType::Int64
            | DataType::Float64
            | DataType::Json
            | DataType::Date
            | DataType::Binary(Length::Any)
    ) || [DataType::STRING, DataType::timestamp(MICROS)].contains(data_type);
    if !comes_back {
        members.push((MARKER, Json::of(data_type.to_string())));
    }
    (words, members)
}
