//! The name and the clauses in a whole table, as `bq show` and the API give it.

use serde_json::Value;

use super::read::{as_count, as_text};
use super::wrappers::{is_key, member};
use crate::grammar::sql::quoting::string;
use crate::schema::listed;
use crate::syntax::Dialect;
use crate::{Constraint, Loss, OptionForm, Partitioning, Path, Rule, Table, TableName, TimeUnit};

/// Keys whose values are options as they stand, each with the option's name.
const PLAIN_OPTIONS: [(&str, &str); 3] = [
    ("friendlyName", "friendly_name"),
    ("requirePartitionFilter", "require_partition_filter"),
    ("defaultRoundingMode", "default_rounding_mode"),
];
/// These say how the table is doing, and not how it is defined. So do all that start with `num`.
const STATE: [&str; 11] = [
    "kind",
    "etag",
    "id",
    "selfLink",
    "type",
    "location",
    "creationTime",
    "lastModifiedTime",
    "streamingBuffer",
    "schema",
    "rows",
];
const MILLISECONDS_A_DAY: f64 = 86_400_000.0;

/// `None` if the root has nothing but a schema. A key that has no place is added to `losses`.
pub(super) fn table(root: &Value, losses: &mut Vec<Loss>) -> Option<Table> {
    let mut table = Table::new(Dialect::BigQuery);
    let members = root
        .as_object()
        .filter(|_| member(root, "schema").is_some() && member(root, "fields").is_none())?;
    let is_state =
        |key: &str| key.starts_with("num") || STATE.iter().any(|known| is_key(key, known));
    for (key, value) in members.iter().filter(|(key, value)| !value.is_null() && !is_state(key)) {
        if read_member(&mut table, key, value, losses).is_none() {
            let mut loss = Loss::of_clause(format_args!("`{key}`"), "it is not read from a table");
            if is_key(key, "tableConstraints") {
                loss.kind = crate::LossKind::Attribute;
            }
            losses.push(loss);
        }
    }
    Some(table).filter(|table| *table != Table::new(Dialect::BigQuery))
}

/// `None` if the key is not known, or its value is not as the API has it.
fn read_member(table: &mut Table, key: &str, value: &Value, losses: &mut Vec<Loss>) -> Option<()> {
    let is = |known| is_key(key, known);
    if is("tableReference") {
        table.name = Some(table_name(value)?);
    } else if is("description") {
        table.description = Some(as_text(value)?).filter(|text| !text.is_empty());
    } else if is("timePartitioning") {
        time_partitioning(table, value)?;
    } else if is("rangePartitioning") {
        let range = member(value, "range")?;
        let [start, end, width] =
            ["start", "end", "interval"].map(|key| as_text(member(range, key)?)?.parse().ok());
        table.partitioning =
            vec![Partitioning::Range(column(member(value, "field")?)?, [start?, end?, width?])];
    } else if is("clustering") {
        table.clustering = each(value, "fields", column)?;
    } else if is("tableConstraints") {
        constraints(table, value)?;
    } else if is("labels") || is("resourceTags") {
        let pair = |(key, value): (&String, &Value)| {
            Some(format!("({}, {})", string(key), string(&as_text(value)?)))
        };
        let pairs: Option<Vec<_>> = value.as_object()?.iter().map(pair).collect();
        let pairs = Some(listed(pairs?)).filter(|pairs| !pairs.is_empty());
        if let Some(pairs) = pairs {
            table.add_option(
                OptionForm::Option,
                if is("labels") { "labels" } else { "tags" },
                format!("[{pairs}]"),
            );
        }
    } else if is("expirationTime") {
        table.add_option(
            OptionForm::Option,
            "expiration_timestamp",
            format!("TIMESTAMP_MILLIS({})", as_count(value)?),
        );
    } else if is("encryptionConfiguration") {
        table.add_option(
            OptionForm::Option,
            "kms_key_name",
            literal(member(value, "kmsKeyName")?)?,
        );
    } else if is("defaultCollation") {
        table.add_option(OptionForm::Clause, "DEFAULT COLLATE", literal(value)?);
    } else if is("externalDataConfiguration") {
        external_data(table, value, losses)?;
    } else {
        let (_, option) = PLAIN_OPTIONS.iter().find(|(known, _)| is(known))?;
        // The API spells out this default.
        if *value != false {
            table.add_option(OptionForm::Option, option, literal(value)?);
        }
    }
    Some(())
}

fn time_partitioning(table: &mut Table, value: &Value) -> Option<()> {
    let unit = TimeUnit::named(member(value, "type").map_or(Some("DAY"), Value::as_str)?)?;
    let by = column(member(value, "field").unwrap_or(&Partitioning::LOAD_TIME.into()))?;
    table.partitioning = vec![Partitioning::Time(by, unit)];
    if let Some(milliseconds) = member(value, "expirationMs") {
        let days = as_count(milliseconds)? as f64 / MILLISECONDS_A_DAY;
        table.add_option(OptionForm::Option, "partition_expiration_days", days.to_string());
    }
    if member(value, "requirePartitionFilter").is_some_and(|flag| *flag == true) {
        table.add_option(OptionForm::Option, "require_partition_filter", "true");
    }
    Some(())
}

fn constraints(table: &mut Table, value: &Value) -> Option<()> {
    if let Some(key) = member(value, "primaryKey") {
        table.constraints.push(Constraint::new(each(key, "columns", column)?, Rule::PrimaryKey));
    }
    for key in member(value, "foreignKeys").map_or(Some(&Vec::new()), Value::as_array)? {
        let side = |side| each(key, "columnReferences", |pair| column(member(pair, side)?));
        let rule = Rule::ForeignKey(
            table_name(member(key, "referencedTable")?)?,
            side("referencedColumn")?,
        );
        // BigQuery makes up a name such as `fk$1`, which no statement may give.
        let name = member(key, "name").and_then(as_text).filter(|name| !name.contains('$'));
        table
            .constraints
            .push(Constraint { name, ..Constraint::new(side("referencingColumn")?, rule) });
    }
    Some(())
}

fn external_data(table: &mut Table, value: &Value, losses: &mut Vec<Loss>) -> Option<()> {
    let (uris, format) =
        (each(value, "sourceUris", literal)?, literal(member(value, "sourceFormat")?)?);
    table.add_option(OptionForm::Kind, "EXTERNAL", "");
    table.add_option(OptionForm::Option, "format", format);
    table.add_option(OptionForm::Option, "uris", format!("[{}]", listed(uris)));
    for key in value
        .as_object()?
        .keys()
        .filter(|key| !is_key(key, "sourceUris") && !is_key(key, "sourceFormat"))
    {
        losses.push(Loss::of_clause(
            format_args!("`externalDataConfiguration.{key}`"),
            "it is not read from a table",
        ));
    }
    Some(())
}

fn table_name(reference: &Value) -> Option<TableName> {
    let parts =
        ["projectId", "datasetId", "tableId"].map(|key| member(reference, key).and_then(as_text));
    parts[2].is_some().then(|| TableName(parts.into_iter().flatten().collect()))
}

fn column(name: &Value) -> Option<Path> {
    as_text(name).map(Path::of_column)
}

fn literal(value: &Value) -> Option<String> {
    value.as_str().map(string).or_else(|| as_text(value))
}

fn each<T>(node: &Value, key: &str, read: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    member(node, key)?.as_array()?.iter().map(read).collect()
}
