//! What a pickled schema holds. Users store pickles, so every later release must read this.
//!
//! It is JSON. Fields are in the type syntax of `--set`, which says all but their metadata; that
//! is listed beside them, children first. A loss is its kind, path, what, why and remedy. `oddities`
//! may be missing. `table` is null, or a `Table` as serde has it, so a name in that type must stay.
//!
//! Each of `declared` is an engine, a text, its losses, its overridden paths, and the former name
//! at each renamed path. Those names may be missing.
//!
//! Version 3 has no `declared`, and version 2 no `table` either. Version 1 also has no remedies and no `twins_together`, and has `origin` in place of `engine`,
//! `rows` and `is_scanned`.

use schemagen::{
    DataType, Decimal, Declaration, Engine, Error, ErrorKind, Field, Loss, LossKind, Observations,
    Oddity, Path, Remedy, Result, Rows, Schema,
};
use serde_json::{Value, json};

const VERSION: u64 = 4;
const ROWS: [(&str, Rows); 5] = [
    ("planned", Rows::Planned),
    ("existing", Rows::Existing),
    ("inferred", Rows::Inferred),
    ("connected", Rows::Connected),
    ("encoded", Rows::Encoded),
];
/// `WrittenAs` is stored as its precision and scale.
const ODDITIES: [(&str, Oddity); 14] = [
    ("half-surrogate", Oddity::HalfSurrogate),
    ("long-string", Oddity::LongString),
    ("wide-integer", Oddity::WideInteger),
    ("long-fraction", Oddity::LongFraction),
    ("beyond-decimal", Oddity::BeyondDecimal),
    ("non-finite", Oddity::NonFinite),
    ("repeated-key", Oddity::RepeatedKey),
    ("not-text", Oddity::NotText),
    ("own-format", Oddity::OwnFormat),
    ("zone-name", Oddity::ZoneName),
    ("dates", Oddity::Dates),
    ("empty-objects", Oddity::EmptyObjects),
    ("other-layout", Oddity::OtherLayout),
    ("long-record", Oddity::LongRecord),
];

pub fn dump(schema: &Schema) -> String {
    let observed = schema.observed.clone().unwrap_or_default();
    let paths = |paths: &[Path]| Vec::from_iter(paths.iter().map(Path::to_string));
    let notes =
        schema.engine_losses.iter().map(|(engine, loss)| json!([engine.name(), dump_loss(loss)]));
    let state = json!({
        "version": VERSION,
        "fields": dump_fields(&schema.fields),
        "table": schema.table,
        "engine": schema.engine.map(Engine::name),
        "declared": Vec::from_iter(schema.declared.iter().map(dump_declaration)),
        "rows": ROWS.iter().find(|(_, rows)| *rows == schema.rows).map(|(name, _)| name),
        "losses": Vec::from_iter(schema.losses.iter().map(dump_loss)),
        "notes": Vec::from_iter(notes),
        "is_scanned": schema.observed.is_some(),
        "partitions": dump_fields(&observed.partitions),
        "long_numbers": paths(&observed.odd_numbers),
        "twins_together": paths(&observed.twins_together),
        "oddities": Vec::from_iter(observed.oddities.iter().map(dump_oddity)),
    });
    state.to_string()
}

fn dump_declaration(one: &Declaration) -> Value {
    let overridden = Vec::from_iter(one.overridden.iter().map(Path::to_string));
    let former_names = one.former_names.iter().map(|(path, name)| (path.to_string(), name));
    json!([
        one.engine.name(),
        *one.text,
        Vec::from_iter(one.losses.iter().map(dump_loss)),
        overridden,
        Vec::from_iter(former_names)
    ])
}

fn dump_oddity((path, oddity): &(Path, Oddity)) -> Value {
    let what = match oddity {
        Oddity::WrittenAs(digits) => json!([digits.precision, digits.scale]),
        _ => json!(ODDITIES.iter().find(|(_, known)| known == oddity).map(|(name, _)| name)),
    };
    json!([path.to_string(), what])
}

fn dump_loss(loss: &Loss) -> Value {
    let remedy = match &loss.remedy {
        Some(Remedy::Set(wanted)) => json!(["set", wanted.to_string()]),
        Some(Remedy::ReaderOption(option)) => json!(["reader-option", option]),
        Some(Remedy::Setting(setting)) => json!(["setting", setting]),
        Some(Remedy::Rename) => json!(["rename"]),
        Some(Remedy::RewriteFiles) => json!(["rewrite-files"]),
        // The others belong to errors and findings.
        _ => Value::Null,
    };
    json!([loss.kind.name(), loss.path.to_string(), loss.what, loss.why, remedy])
}

fn dump_fields(fields: &[Field]) -> Value {
    let (mut bare, mut metadata) = (Schema::new(fields.to_vec()), Vec::new());
    bare.rewrite(|_, field| metadata.push(std::mem::take(&mut field.metadata)));
    json!({"type": DataType::Struct(bare.fields).to_string(), "metadata": metadata})
}

pub fn load(state: &str) -> Result<Schema> {
    let mut state: Value = state.parse().unwrap_or_default();
    if state["version"] == 1 {
        migrate_from_version_1(&mut state);
    }
    let refusal = match state["version"].as_u64() {
        Some(newer) if newer > VERSION => "this pickle is from a newer schemagen",
        _ if let Some(schema) = load_schema(&state) => return Ok(schema),
        _ => "this pickle is damaged",
    };
    Err(Error::new(ErrorKind::Schema, refusal))
}

fn migrate_from_version_1(state: &mut Value) {
    let (engine, rows) = match state["origin"].as_str() {
        Some("declared" | "arrow") => (None, "planned"),
        Some(engine @ ("bigquery" | "spark")) => (Some(engine.to_owned()), "planned"),
        Some("derived") => (None, "existing"),
        Some("inferred") => (None, "inferred"),
        _ => return,
    };
    // A grown schema has its base's origin, and what its scan saw.
    let has_any = |list: &Value| list.as_array().is_some_and(|items| !items.is_empty());
    let is_scanned = rows == "inferred"
        || has_any(&state["long_numbers"])
        || has_any(&state["partitions"]["metadata"]);
    state["engine"] = engine.into();
    state["rows"] = rows.into();
    state["is_scanned"] = is_scanned.into();
    state["twins_together"] = json!([]);
}

fn load_schema(state: &Value) -> Option<Schema> {
    let engine = |name: &Value| name.as_str()?.parse::<Engine>().ok();
    let mut schema = Schema::new(load_fields(&state["fields"])?);
    if !state["engine"].is_null() {
        schema.engine = Some(engine(&state["engine"])?);
    }
    schema.table = serde_json::from_value(state["table"].clone()).ok()?;
    if let Some(declared) = state.get("declared") {
        schema.declared = each(declared, |one| {
            let mut declaration =
                Declaration::new(engine(&one[0])?, one[1].as_str()?, each(&one[2], load_loss)?);
            declaration.overridden = each(&one[3], load_path)?;
            for pair in one[4].as_array().into_iter().flatten() {
                declaration.former_names.insert(load_path(&pair[0])?, pair[1].as_str()?.to_owned());
            }
            Some(declaration)
        })?;
    }
    schema.rows = ROWS.into_iter().find(|(name, _)| state["rows"] == *name)?.1;
    schema.losses = each(&state["losses"], load_loss)?;
    schema.engine_losses =
        each(&state["notes"], |note| Some((engine(&note[0])?, load_loss(&note[1])?)))?;
    if state["is_scanned"].as_bool()? {
        let mut observed = Observations::default();
        observed.partitions = load_fields(&state["partitions"])?;
        observed.odd_numbers = each(&state["long_numbers"], load_path)?;
        observed.twins_together = each(&state["twins_together"], load_path)?;
        if let Some(oddities) = state.get("oddities") {
            observed.oddities = each(oddities, load_oddity)?;
        }
        schema.observed = Some(observed);
    }
    Some(schema)
}

fn load_fields(state: &Value) -> Option<Vec<Field>> {
    let DataType::Struct(fields) = state["type"].as_str()?.parse().ok()? else { return None };
    let mut metadata = each(&state["metadata"], |one| one.as_object().cloned())?.into_iter();
    let mut schema = Schema::new(fields);
    schema.rewrite(|_, field| field.metadata = metadata.next().unwrap_or_default());
    Some(schema.fields)
}

fn load_loss(state: &Value) -> Option<Loss> {
    let kind = LossKind::ALL.iter().find(|kind| state[0] == kind.name())?;
    let mut loss = Loss::new(*kind, load_path(&state[1])?, state[2].as_str()?, state[3].as_str()?);
    loss.remedy = match (state[4][0].as_str(), state[4][1].as_str()) {
        (Some("set"), Some(wanted)) => Some(Remedy::Set(wanted.parse().ok()?)),
        (Some("reader-option"), Some(option)) => Some(Remedy::ReaderOption(option.to_owned())),
        (Some("setting"), Some(setting)) => Some(Remedy::Setting(setting.to_owned())),
        (Some("rename"), _) => Some(Remedy::Rename),
        (Some("rewrite-files"), _) => Some(Remedy::RewriteFiles),
        _ => None,
    };
    Some(loss)
}

fn load_oddity(state: &Value) -> Option<(Path, Oddity)> {
    let digits = |at: usize| u16::try_from(state[1][at].as_u64()?).ok();
    let oddity = match ODDITIES.iter().find(|(name, _)| state[1] == *name) {
        Some((_, known)) => *known,
        None => Oddity::WrittenAs(Decimal { precision: digits(0)?, scale: digits(1)? }),
    };
    Some((load_path(&state[0])?, oddity))
}

fn load_path(state: &Value) -> Option<Path> {
    if state == "" { Some(Path::ROOT) } else { state.as_str()?.parse().ok() }
}

fn each<T>(list: &Value, load: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    list.as_array()?.iter().map(load).collect()
}
