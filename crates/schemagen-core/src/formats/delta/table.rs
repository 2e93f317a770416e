//! From a `metaData` action to a schema with its table.

use super::actions::{Clustering, Metadata};
use crate::engines::lakehouse::{Identities, add_property, table_of};
use crate::syntax::{Dialect, is_one_expression};
use crate::{
    Constraint, DataType, Engine, Error, Field, Format, Partitioning, Path, Result, Rows, Rule,
    Schema, Step, TableName,
};

const MAPPING: &str = "delta.columnMapping.";
const PHYSICAL_NAME: &str = "delta.columnMapping.physicalName";

pub(super) fn schema_of(metadata: Metadata, clustering: Clustering) -> Result<Schema> {
    let text = metadata
        .schema_string
        .ok_or_else(|| Error::schema("this Delta table has no schema yet"))?;
    let mut schema = Schema::parse(&text, Some(Format::Spark)).map_err(|error| {
        let message = format!("in the table's `schemaString`, {}", error.message());
        Error::new(error.kind(), message).at(error.path().cloned().unwrap_or_default())
    })?;

    let mut table = table_of("delta");
    table.name = metadata.name.filter(|name| !name.is_empty()).as_deref().map(TableName::parse);
    table.description = metadata.description.filter(|text| !text.is_empty());
    let partitions = metadata.partition_columns.into_iter().flatten();
    table.partitioning =
        partitions.map(|name| Partitioning::Column(Path::of_column(name))).collect();
    let clustered = clustering.clustering_columns.iter();
    table.clustering = clustered.filter_map(|names| logical_path(&schema.fields, names)).collect();
    for (key, value) in metadata.configuration.into_iter().flatten() {
        let value = value.unwrap_or_default();
        match key.strip_prefix("delta.constraints.") {
            Some(name) if is_one_expression(&format!("({value})"), Dialect::Spark) => {
                let check =
                    Constraint::new(Vec::new(), Rule::Condition(format!("CHECK ({value})")));
                table.constraints.push(Constraint { name: Some(name.to_owned()), ..check });
            }
            _ if key == "delta.columnMapping.maxColumnId" => {}
            _ => add_property(&mut table, &key, &value),
        }
    }
    table.normalize(&schema.fields);

    // How the files have a column is no part of the schema, in Spark's view or in ours.
    let mut identities = Identities::of_table(metadata.id);
    schema.rewrite(|trail, field| {
        identities.add(trail, physical_name(field).into(), None);
        field.metadata.retain(|key, _| !key.starts_with(MAPPING) && key != "delta.typeChanges");
    });
    schema.declared = vec![identities.declaration(Engine::Delta, Vec::new())];
    schema.table = Some(table);
    Ok(schema.with_rows(Rows::Connected))
}

fn physical_name(field: &Field) -> &str {
    field.metadata.get(PHYSICAL_NAME).and_then(|name| name.as_str()).unwrap_or(&field.name)
}

fn logical_path(mut fields: &[Field], physical_names: &[String]) -> Option<Path> {
    let mut steps = Vec::new();
    for name in physical_names {
        let field = fields.iter().find(|field| physical_name(field) == name)?;
        steps.push(Step::Field(field.name.clone()));
        fields = if let DataType::Struct(members) = &field.data_type { members } else { &[] };
    }
    Some(Path(steps))
}
