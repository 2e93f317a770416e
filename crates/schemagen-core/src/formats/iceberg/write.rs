//! Writes a bare schema. A field that came from Iceberg keeps its id, and the others get new ones.

use std::collections::HashMap;

use crate::engines::lakehouse::Identities;
use crate::engines::lakehouse::iceberg_types::{DEFAULTS, spell};
use crate::grammar::json_out::Json;
use crate::{
    Constraint, DataType, Engine, Field, Loss, Path, Result, Rule, Schema, Step, Trail,
    WriteOptions, Written,
};

type Members<'a> = Vec<(&'a str, Json<'a>)>;

pub(super) fn write(schema: &Schema, _options: &WriteOptions) -> Result<Written> {
    let mut schema = schema.clone();
    let is_key = |constraint: &mut Constraint| constraint.rule == Rule::PrimaryKey;
    let key =
        schema.table.as_mut().and_then(|table| table.constraints.extract_if(.., is_key).next());
    let Schema { fields, mut losses, .. } = Engine::Iceberg.rules().fit(&schema).into_result()?;

    let identities = Identities::of(&schema, Engine::Iceberg).unwrap_or_default();
    let mut writer = Writer {
        last_id: identities.last_id,
        highest_written: 0,
        identities,
        identifiers: HashMap::new(),
    };
    let mut root = vec![
        ("type", Json::Text("struct")),
        ("schema-id", Json::of(writer.identities.schema_id.unwrap_or(0))),
    ];
    let list = writer.fields(&fields, &Trail::ROOT, true);
    if let Some(key) = key {
        let ids = key.columns.iter().map(|column| writer.identifiers.get(column).copied());
        match ids.collect::<Option<Vec<u64>>>() {
            Some(ids) => root.push(("identifier-field-ids", Json::of(ids))),
            None => losses.push(Loss::of_constraint(
                &key,
                "Iceberg identifies a row only by required fields of exact, plain types",
            )),
        }
    }
    if writer.highest_written < writer.last_id {
        let why = "a bare schema has no place for it; to add fields, start from the table, or they get the ids of dropped ones";
        losses.push(Loss::of_clause(format_args!("the last-column-id {}", writer.last_id), why));
    }
    root.push(("fields", list));
    Ok(Written { output: Json::Object(root).to_text()?, losses })
}

struct Writer {
    identities: Identities,
    last_id: u64,
    highest_written: u64,
    /// The fields that may be part of a key.
    identifiers: HashMap<Path, u64>,
}

impl Writer {
    fn id(&mut self, trail: &Trail) -> u64 {
        let id = self.identities.id(trail).and_then(|id| id.as_u64()).unwrap_or(self.last_id + 1);
        self.last_id = self.last_id.max(id);
        self.highest_written = self.highest_written.max(id);
        id
    }

    /// As in Iceberg's own libraries, a struct's fields are numbered before what is in them.
    fn fields<'a>(
        &mut self,
        fields: &'a [Field],
        parent: &Trail,
        is_always_there: bool,
    ) -> Json<'a> {
        let ids = Vec::from_iter(fields.iter().map(|field| self.id(&parent.field(&field.name))));
        let mut written = Vec::new();
        for (field, id) in fields.iter().zip(ids) {
            let (trail, is_always_there) =
                (&parent.field(&field.name), is_always_there && !field.nullable);
            let is_inexact = matches!(
                field.data_type,
                DataType::Float32 | DataType::Float64 | DataType::Variant
            );
            if is_always_there && !field.data_type.is_nested() && !is_inexact {
                self.identifiers.insert(trail.into(), id);
            }
            let mut members = vec![
                ("id", Json::of(id)),
                ("name", Json::Text(&field.name)),
                ("required", Json::of(!field.nullable)),
                ("type", self.data_type(&field.data_type, trail, is_always_there)),
            ];
            members.extend(field.description.as_deref().map(|text| ("doc", Json::Text(text))));
            members.extend(
                DEFAULTS
                    .into_iter()
                    .filter_map(|key| Some((key, Json::Borrowed(field.metadata.get(key)?)))),
            );
            written.push(Json::Object(members));
        }
        Json::Array(written)
    }

    fn data_type<'a>(
        &mut self,
        data_type: &'a DataType,
        trail: &Trail,
        is_always_there: bool,
    ) -> Json<'a> {
        let (kind, members): (_, Members) = match data_type {
            DataType::Struct(fields) => {
                ("struct", vec![("fields", self.fields(fields, trail, is_always_there))])
            }
            DataType::List(element) => {
                let trail = &trail.step(Step::Element);
                (
                    "list",
                    vec![
                        ("element-id", Json::of(self.id(trail))),
                        ("element", self.data_type(&element.data_type, trail, false)),
                        ("element-required", Json::of(!element.nullable)),
                    ],
                )
            }
            DataType::Map(key, value) => {
                let (keys, values) = (&trail.step(Step::Key), &trail.step(Step::Value));
                let (key_id, value_id) = (self.id(keys), self.id(values));
                (
                    "map",
                    vec![
                        ("key-id", Json::of(key_id)),
                        ("key", self.data_type(key, keys, false)),
                        ("value-id", Json::of(value_id)),
                        ("value", self.data_type(&value.data_type, values, false)),
                        ("value-required", Json::of(!value.nullable)),
                    ],
                )
            }
            scalar => {
                return Json::of(
                    self.identities
                        .spelling(trail, scalar)
                        .map_or_else(|| spell(scalar), str::to_owned),
                );
            }
        };
        Json::Object(std::iter::once(("type", Json::Text(kind))).chain(members).collect())
    }
}
