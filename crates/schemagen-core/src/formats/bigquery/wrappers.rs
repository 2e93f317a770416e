//! What stands around a list of fields: a table schema, a whole table, or Dataflow's wrapper.

use serde_json::Value;

use crate::grammar::document::unknown_key;
use crate::{Loss, Trail};

const WRAPPERS: [&str; 3] = ["fields", "schema", "BigQuery Schema"];

/// The whole table in a file that keeps it under `table`, beside other settings. Else the root.
pub(super) fn without_settings<'v>(root: &'v Value, losses: &mut Vec<Loss>) -> &'v Value {
    let is_wrapper = WRAPPERS.iter().any(|key| member(root, key).is_some());
    // This key is Spark's and Arrow's.
    let is_others = |field: &Value| field.get("nullable").is_some();
    let has_fields = |table: &&Value| {
        table.is_object()
            && unwrap(table, &mut Vec::new()).is_some_and(|fields| !fields.iter().any(is_others))
    };
    let Some(table) = member(root, "table").filter(|table| !is_wrapper && has_fields(table)) else {
        return root;
    };
    let settings = root.as_object().into_iter().flat_map(|all| all.keys());
    for key in settings.filter(|key| !is_key(key, "table")) {
        losses.push(Loss::of_clause(format_args!("`{key}`"), "only `table` is read"));
    }
    table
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
