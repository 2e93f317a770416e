//! What `DESCRIBE` prints, in Spark, Databricks, Hive and Athena.

use std::collections::HashMap;

use super::grid::{Row, heading, rows};
use crate::grammar::sql::spark_partitioning;
use crate::limits::{MAX_FIELDS, too_many_fields};
use crate::syntax::{Dialect, SPARK_DEFAULT, parse_type};
use crate::{
    Error, Field, Loss, LossKind, OptionForm, Partitioning, Path, Result, Schema, Table, TableName,
};

const HEADING: [&str; 2] = ["col_name", "data_type"];
/// How `show()` cuts a cell short.
const CUT_LENGTH: usize = 20;
const CUT_HINT: &str = "print it with show(n, truncate=False)";
/// What each tool prints where there is no comment.
const NO_COMMENT: [&str; 5] = ["", "NULL", "null", "None", "from deserializer"];

pub(super) fn has_heading(text: &str) -> bool {
    heading(text, &HEADING).is_some()
}

/// Whether it opens as a shell prints it: with no heading, and types in small letters.
pub(super) fn is_aligned(text: &str) -> bool {
    let is_column = |line: &&str| {
        let is_apart =
            (line.contains('\t') || line.trim().contains("  ")) && !line.trim_end().ends_with(',');
        let is_type = |text: &str| {
            text.starts_with(char::is_lowercase) && parse_type(text, Dialect::Spark).is_ok()
        };
        is_apart && rows(line, None).first().is_some_and(|row| is_type(&row.cells[1]))
    };
    let first: Vec<_> = text.lines().filter(|line| !is_chatter(line)).take(2).collect();
    first.first().is_some_and(is_column)
        && first.get(1).is_none_or(|line| is_column(line) || line.starts_with('#'))
}

/// The lines of a shell that are no part of the result.
fn is_chatter(line: &str) -> bool {
    let is_prompt = ["hive>", "hive (", "spark-sql>", "spark-sql ("]
        .iter()
        .any(|prompt| line.starts_with(prompt));
    matches!(line.trim(), "" | "OK") || line.starts_with("Time taken") || is_prompt
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Columns,
    PartitionColumns,
    /// Delta and Iceberg number the levels, and give each one's expression.
    PartitionLevels,
    Clustering,
    Defaults,
    Details,
    Other,
}

pub(super) fn read(text: &str) -> Result<Schema> {
    if let Some(index) = text.lines().position(|line| line.starts_with("only showing top")) {
        let error = Error::schema("some rows are not shown").with_hint(CUT_HINT);
        return Err(error.on_line(index as u64 + 1, None));
    }
    let mut reader = Reader {
        schema: Schema::default(),
        table: Table::new(Dialect::Spark),
        positions: HashMap::new(),
        database: None,
    };
    let (mut section, lines) = (Section::Columns, Vec::from_iter(text.lines()));
    for row in rows(text, heading(text, &HEADING)) {
        match (row.cells[0].strip_prefix("# "), row.cells[1].is_empty()) {
            (Some("col_name"), _) => {}
            (Some(title), true) => section = section_titled(title),
            // Hive's DESCRIBE EXTENDED ends with one long row.
            _ if row.cells[0] == "Detailed Table Information" => section = Section::Other,
            _ if is_chatter(lines[row.line as usize - 1])
                || row.cells.iter().all(|cell| NO_COMMENT.contains(&&**cell)) => {}
            _ => reader.row(section, &row).map_err(|error| error.on_line(row.line, None))?,
        }
    }
    let Reader { mut schema, mut table, .. } = reader;
    if schema.fields.is_empty() {
        return Err(Error::schema("this DESCRIBE lists no column"));
    }
    table.normalize(&schema.fields);
    schema.table = Some(table).filter(|table| *table != Table::new(Dialect::Spark));
    Ok(schema)
}

/// `show()` may have cut the title short.
fn section_titled(title: &str) -> Section {
    let titles = [
        ("Partition Info", Section::PartitionColumns),
        ("Partitioning", Section::PartitionLevels),
        ("Clustering", Section::Clustering),
        ("Column Default", Section::Defaults),
        ("Detailed Table", Section::Details),
    ];
    titles
        .into_iter()
        .find(|(start, _)| title.starts_with(start))
        .map_or(Section::Other, |(_, section)| section)
}

struct Reader {
    schema: Schema,
    table: Table,
    positions: HashMap<String, usize>,
    database: Option<String>,
}

impl Reader {
    fn row(&mut self, section: Section, row: &Row) -> Result<()> {
        let [name, second, third] = &row.cells;
        let path = Path::of_column(name);
        match section {
            Section::Columns => self.column(row).map_err(|error| error.at(path))?,
            Section::PartitionColumns => {
                // Hive's DESCRIBE FORMATTED has them only here.
                if !self.positions.contains_key(name) {
                    self.column(row).map_err(|error| error.at(path.clone()))?;
                }
                self.table.partitioning.push(Partitioning::Column(path));
            }
            Section::PartitionLevels if !second.is_empty() => {
                self.table.partitioning.extend(spark_partitioning(second)?)
            }
            Section::Clustering => {
                let is_nested = !self.positions.contains_key(name);
                self.table.clustering.push(if is_nested { name.parse()? } else { path });
            }
            Section::Defaults if let Some(at) = self.positions.get(name) => {
                self.schema.fields[*at]
                    .metadata
                    .insert(SPARK_DEFAULT.into(), third.as_str().into());
            }
            Section::Details if !is_cut(second) => self.detail(name.trim_end_matches(':'), second),
            _ => {}
        }
        Ok(())
    }

    fn column(&mut self, row: &Row) -> Result<()> {
        let [name, data_type, comment] = &row.cells;
        if is_cut(name) || is_cut(data_type) || data_type.contains("more fields>") {
            return Err(Error::schema("this row is cut short").with_hint(CUT_HINT));
        } else if self.schema.fields.len() == MAX_FIELDS {
            return Err(too_many_fields());
        }
        let mut field = Field::new(name, parse_type(data_type, Dialect::Spark)?);
        field.description =
            Some(comment.clone()).filter(|text| !NO_COMMENT.contains(&text.as_str()));
        if is_cut(comment) {
            let path = Path::of_column(name);
            self.schema.losses.push(Loss::new(
                LossKind::Description,
                path,
                "the description is cut short",
                CUT_HINT,
            ));
        }
        self.positions.insert(name.clone(), self.schema.fields.len());
        self.schema.fields.push(field);
        Ok(())
    }

    fn detail(&mut self, key: &str, value: &str) {
        match key {
            "Name" => self.table.name = Some(TableName::parse(value)),
            // The database comes first, and is no name without the table.
            "Database" => self.database = Some(value.to_owned()),
            "Table" => {
                self.table.name = Some(TableName::parse(value).within(self.database.as_slice()))
            }
            "Comment" => self.table.description = Some(value.to_owned()),
            "Provider" => self.table.add_option(OptionForm::Clause, "USING", value.to_lowercase()),
            "Location" | "Table Properties" | "Table Parameters" => {
                self.schema.losses.push(Loss::of_clause(
                    format_args!("`{key}`"),
                    "DESCRIBE does not say what the table's own statement set",
                ));
            }
            _ => {}
        }
    }
}

fn is_cut(cell: &str) -> bool {
    cell.ends_with("...") && cell.chars().count() == CUT_LENGTH
}
