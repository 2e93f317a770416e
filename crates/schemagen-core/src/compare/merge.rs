//! The narrowest schema that holds several.

use super::join::{Clash, Joiner};
use crate::passes::TypeOverride;
use crate::text::shortened;
use crate::{DataType, Error, ErrorKind, Origin, Result, Schema, Trail};

/// Merges schemas, each with the name that a conflict is to call it by. The first one's order and
/// descriptions are kept, and a field that some lack becomes nullable. `overrides` are applied
/// first, which settles conflicts.
pub fn merge(mut schemas: Vec<(String, Schema)>, overrides: &[TypeOverride]) -> Result<Schema> {
    Schema::set_in_any(
        &mut Vec::from_iter(schemas.iter_mut().map(|(_, schema)| schema)),
        overrides,
    )?;
    let Some((_, first)) = schemas.first() else {
        return Err(Error::new(ErrorKind::Usage, "there is no schema to merge"));
    };
    let mut merged = first.clone();
    for (index, (name, schema)) in schemas.iter().enumerate().skip(1) {
        let mut clashes = Vec::new();
        let mut settle = |clash: Clash| clashes.push_mut(clash).left.clone();
        let mut joiner =
            Joiner { ignore_case: merged.origin == Origin::BigQuery, settle: &mut settle };
        merged.fields = joiner.fields(&merged.fields, &schema.fields, &Trail::ROOT);
        if let Some(clash) = clashes.first() {
            return Err(conflict(clash, clashes.len() - 1, &schemas[..index], name));
        }
        merged.losses.extend(schema.losses.iter().cloned());
    }
    if schemas.iter().all(|(_, schema)| schema.origin == Origin::BigQuery) {
        // A table that lacks a repeated column reads as empty there.
        merged.rewrite(|_, field| field.nullable &= !matches!(field.data_type, DataType::List(_)));
    }
    merged.check_limits().map(|()| merged)
}

fn conflict(clash: &Clash, more: usize, earlier: &[(String, Schema)], name: &str) -> Error {
    let Clash { path, left, right } = clash;
    let with_path =
        || earlier.iter().filter_map(|(name, schema)| Some((name.as_str(), schema.type_at(path)?)));
    let (other, left) = with_path()
        .find(|(_, found)| *found == left)
        .or_else(|| with_path().next_back())
        .unwrap_or((&earlier[0].0, left));
    let [left, right] = [left, right].map(|side| shortened(&side.to_string(), 60).into_owned());
    let more = if more == 0 { String::new() } else { format!(" (and {more} more)") };
    let message = format!(
        "{other} has {left} and {name} has {right}, and neither holds the other; choose with --set {}{more}",
        crate::text::shell_quoted(&format!("{}=TYPE", path.to_printable()))
    );
    Error::new(ErrorKind::Conflict, message).at(path.clone())
}
