//! BigQuery's `CREATE TABLE`: scripts are read, and one statement is written.

mod clauses;
mod columns;

use self::clauses::Clauses;
use super::registry::{Claim, Descriptor, Reader, Render, SchemaText, Writer};
use crate::grammar::sql::{Opening, made_up_name, quoting, read_columns, read_script};
use crate::syntax::Dialect;
use crate::{Engine, Field, Result, Schema, Table, Tables, WriteOptions, Written};

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "bigquery-ddl",
    engine: Some(Engine::BigQuery),
    extensions: &["sql", "ddl", "bq", "bqsql", "txt", "schema"],
    also_holds: None,
    readers: &[Reader::Text { sniff, read }],
    writer: Some(Writer {
        declared_name: Some(made_up_name),
        ..Writer::new(&["sql", "ddl"], Render::Text(write))
    }),
};

fn sniff(text: &SchemaText) -> Claim {
    match (text.script(), text.opening()) {
        (Some(_), _) => Claim::Likely,
        (None, Opening::Column) => Claim::Possible,
        (None, _) => Claim::No,
    }
}

/// Reads a script, or columns alone. Unless the user has named a format, each statement is read in
/// the dialect that it is in.
fn read(text: &SchemaText) -> Result<Tables> {
    match text.script() {
        Some(script) => Ok(read_script(script, text.is_format_named.then_some(Dialect::BigQuery))),
        None => {
            Ok(read_columns(text.text, Dialect::BigQuery)?.with_engine(Engine::BigQuery).into())
        }
    }
}

fn write(schema: &Schema, options: &WriteOptions) -> Result<Written> {
    let Schema { fields, mut losses, .. } =
        Engine::BigQuery.rules().fit(&schema.columns_alone()).into_result()?;
    let no_clauses = Table::new(Dialect::BigQuery);
    let table = schema.table.as_ref().unwrap_or(&no_clauses);
    let own_name = || table.name.as_ref().map(ToString::to_string);
    let name = made_up_name(schema, options).or_else(own_name).unwrap_or_default();

    let mut clauses = Clauses::new(table, &fields, &mut losses);
    let (kind, in_folders, constraints) =
        (clauses.kind(), clauses.folder_columns(), clauses.constraints());
    let after_columns = clauses.after_columns(&in_folders);
    let is_listed = |field: &&Field| !in_folders.iter().any(|other| other.name == field.name);
    let listed: Vec<_> = fields.iter().filter(is_listed).collect();
    let columns = columns::list(&listed, table, &constraints, &mut losses);
    let output =
        format!("CREATE {kind}TABLE {} ({columns}){after_columns};\n", quoting::name(&name));
    Ok(Written { output, losses })
}
