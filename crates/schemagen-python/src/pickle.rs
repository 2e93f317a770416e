//! What a pickled schema holds. Users store pickles, so every later release must read this.
//!
//! It is JSON. Fields are in the type syntax of `--set`, which says all but their metadata; that
//! is listed beside them, children first.

use schemagen::{
    DataType, Engine, Error, ErrorKind, Field, Loss, LossKind, Origin, Path, Result, Schema,
    Storage,
};
use serde_json::{Value, json};

const VERSION: u64 = 1;
const ORIGINS: [(&str, Origin); 6] = [
    ("declared", Origin::Declared),
    ("bigquery", Origin::BigQuery),
    ("spark", Origin::Spark),
    ("arrow", Origin::Arrow),
    ("inferred", Origin::Inferred),
    ("derived", Origin::Derived),
];

pub fn dump(schema: &Schema) -> String {
    let Storage { partitions, notes, odd_numbers } = &schema.storage;
    let loss = |loss: &Loss| json!([loss.kind.name(), loss.path.to_string(), loss.what, loss.why]);
    let state = json!({
        "version": VERSION,
        "origin": ORIGINS.iter().find(|(_, origin)| *origin == schema.origin).map(|(name, _)| name),
        "fields": dump_fields(&schema.fields),
        "losses": Vec::from_iter(schema.losses.iter().map(loss)),
        "partitions": dump_fields(partitions),
        "notes": Vec::from_iter(notes.iter().map(|(engine, note)| json!([engine.name(), loss(note)]))),
        "long_numbers": Vec::from_iter(odd_numbers.iter().map(Path::to_string)),
    });
    state.to_string()
}

fn dump_fields(fields: &[Field]) -> Value {
    let (mut bare, mut metadata) = (Schema::new(fields.to_vec()), Vec::new());
    bare.rewrite(|_, field| metadata.push(std::mem::take(&mut field.metadata)));
    json!({"type": DataType::Struct(bare.fields).to_string(), "metadata": metadata})
}

pub fn load(state: &str) -> Result<Schema> {
    let state: Value = state.parse().unwrap_or_default();
    let refusal = match state["version"].as_u64() {
        Some(newer) if newer > VERSION => "this pickle is from a newer schemagen",
        _ if let Some(schema) = load_schema(&state) => return Ok(schema),
        _ => "this pickle is damaged",
    };
    Err(Error::new(ErrorKind::Schema, refusal))
}

fn load_schema(state: &Value) -> Option<Schema> {
    let note =
        |note: &Value| Some((note[0].as_str()?.parse::<Engine>().ok()?, load_loss(&note[1])?));
    Some(Schema {
        fields: load_fields(&state["fields"])?,
        origin: ORIGINS.into_iter().find(|(name, _)| state["origin"] == *name)?.1,
        losses: each(&state["losses"], load_loss)?,
        storage: Storage {
            partitions: load_fields(&state["partitions"])?,
            notes: each(&state["notes"], note)?,
            odd_numbers: each(&state["long_numbers"], load_path)?,
        },
    })
}

fn load_fields(state: &Value) -> Option<Vec<Field>> {
    let DataType::Struct(fields) = state["type"].as_str()?.parse().ok()? else { return None };
    let mut metadata = each(&state["metadata"], |one| one.as_object().cloned())?.into_iter();
    let mut schema = Schema::new(fields);
    schema.rewrite(|_, field| field.metadata = metadata.next().unwrap_or_default());
    Some(schema.fields)
}

fn load_loss(state: &Value) -> Option<Loss> {
    let kind = LossKind::ALL.into_iter().find(|kind| state[0] == kind.name())?;
    Some(Loss::new(kind, load_path(&state[1])?, state[2].as_str()?, state[3].as_str()?))
}

fn load_path(state: &Value) -> Option<Path> {
    if state == "" { Some(Path::ROOT) } else { state.as_str()?.parse().ok() }
}

fn each<T>(list: &Value, load: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    list.as_array()?.iter().map(load).collect()
}
