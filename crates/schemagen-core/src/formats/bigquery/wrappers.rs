//! What stands around a list of fields: a table schema, a whole table, or Dataflow's wrapper.

use serde_json::Value;

use crate::grammar::document::unknown_key;
use crate::{Loss, Trail};

const WRAPPERS: [&str; 3] = ["fields", "schema", "BigQuery Schema"];

/// The whole table in a file that keeps it under `table`, beside other settings. Else the root.
pub(super) fn without_settings(root: &Value) -> &Value {
    let is_wrapper = |node| WRAPPERS.iter().any(|key| member(node, key).is_some());
    member(root, "table").filter(|table| is_wrapper(table) && !is_wrapper(root)).unwrap_or(root)
}

/// The list of fields in `node`. What else its wrappers say of the columns is added to `losses`.
pub(super) fn unwrap<'v>(node: &'v Value, losses: &mut Vec<Loss>) -> Option<&'v [Value]> {
    if let Some(list) = node.as_array() {
        return Some(list);
    }
    let (wrapper, list) =
        WRAPPERS.into_iter().find_map(|key| Some((key, unwrap(member(node, key)?, losses)?)))?;
    // The other keys of a whole table are about the table, and not about its columns.
    let is_table = wrapper == "schema";
    for (key, _) in node.as_object()?.iter().filter(|(_, value)| !value.is_null()) {
        if !is_table && !is_key(key, wrapper) {
            losses.push(unknown_key(key, &WRAPPERS, "BigQuery's schemas", &Trail::ROOT));
        }
    }
    Some(list)
}

/// Keys match in any case, and in the snake case of protobuf's JSON.
pub(super) fn is_key(given: &str, key: &str) -> bool {
    given == key
        || given
            .bytes()
            .filter(|byte| *byte != b'_')
            .map(|byte| byte.to_ascii_lowercase())
            .eq(key.bytes().map(|byte| byte.to_ascii_lowercase()))
}

pub(super) fn member<'v>(node: &'v Value, key: &str) -> Option<&'v Value> {
    node.as_object()?
        .iter()
        .find(|(given, value)| is_key(given, key) && !value.is_null())
        .map(|(_, value)| value)
}
