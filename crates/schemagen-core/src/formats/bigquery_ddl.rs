//! `CREATE TABLE`, read and written.

use std::sync::LazyLock;

use super::registry::{Claim, Descriptor, Reader, Render, SchemaText, Writer};
use crate::engines::TypeInField;
use crate::engines::bigquery::{DEFAULT, ROUNDING_MODE};
use crate::grammar::marker::SQL_TYPE;
use crate::grammar::sql::{Opening, read_table};
use crate::syntax::{Dialect, is_one_expression};
use crate::text::{is_identifier, is_unprintable};
use crate::{DataType, Engine, Field, Loss, Result, Schema, Step, Trail, WriteOptions, Written};

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "bigquery-ddl",
    engine: Some(Engine::BigQuery),
    extensions: &["sql", "ddl", "bq", "txt", "schema"],
    holds_data: false,
    reader: Some(Reader::Text { sniff, read }),
    writer: Some(Writer {
        declared_name: Some(table_name),
        ..Writer::new(&["sql", "ddl"], Render::Text(write))
    }),
};

fn sniff(text: &SchemaText) -> Claim {
    match text.opening() {
        Opening::Table => Claim::Likely,
        Opening::TypeInField => Claim::Possible,
        _ => Claim::No,
    }
}

/// Reads one `CREATE TABLE` statement, or its columns alone.
fn read(text: &SchemaText) -> Result<Schema> {
    Ok(read_table(text.text, Dialect::BigQuery)?.with_engine(Engine::BigQuery))
}

fn write(schema: &Schema, options: &WriteOptions) -> Result<Written> {
    let fitted = Engine::BigQuery.rules().fit(schema).into_result()?;
    let text = format!("CREATE TABLE {} (", name(&table_name(options)));
    let mut printer = Printer { text, losses: fitted.losses };
    printer.columns(&fitted.fields, &Trail::ROOT, 1);
    Ok(Written { output: printer.text + ");\n", losses: printer.losses })
}

/// The name that was given, which may be `dataset.table`, or else one made up.
fn table_name(options: &WriteOptions) -> String {
    let made_up = || {
        options
            .table
            .as_deref()
            .unwrap_or("my_table")
            .replace(|c: char| !c.is_alphanumeric() && c != '-', "_")
    };
    options.name.clone().unwrap_or_else(made_up)
}

struct Printer {
    text: String,
    losses: Vec<Loss>,
}

impl Printer {
    fn columns(&mut self, fields: &[Field], parent: &Trail, indent: usize) {
        for (index, field) in fields.iter().enumerate() {
            self.text += if index == 0 { "\n" } else { ",\n" };
            self.text += &format!("{}{} ", "  ".repeat(indent), name(&field.name));
            let trail = &parent.field(&field.name);
            if let DataType::List(_) = field.data_type {
                self.text += "ARRAY<";
                self.single(field, &trail.step(Step::Element), indent);
                self.text += ">";
            } else {
                self.single(field, trail, indent);
            }
            self.clauses(field, trail);
        }
        self.text += &format!("\n{}", "  ".repeat(indent - 1));
    }

    fn single(&mut self, field: &Field, trail: &Trail, indent: usize) {
        match field.data_type.innermost() {
            DataType::Struct(members) => {
                self.text += "STRUCT<";
                self.columns(members, trail, indent + 1);
                self.text += ">";
            }
            data_type => {
                self.text += &Engine::BigQuery
                    .rules()
                    .type_name(TypeInField { data_type, field: Some(field) })
            }
        }
    }

    fn clauses(&mut self, field: &Field, trail: &Trail) {
        let mut options = Vec::from_iter(
            field.description.as_deref().map(|text| format!("description = {}", quoted(text, '"'))),
        );
        for (key, value) in &field.metadata {
            match (key.as_str(), value.as_str()) {
                (SQL_TYPE, _) => {}
                (ROUNDING_MODE, Some(mode)) => {
                    options.push(format!("rounding_mode = {}", quoted(mode, '"')))
                }
                (DEFAULT, Some(default))
                    if trail.depth() == 1 && is_one_expression(default, Dialect::BigQuery) =>
                {
                    self.text += &format!(" DEFAULT {}", default.trim());
                }
                _ => self.losses.push(Loss::of_metadata(trail, key, "CREATE TABLE cannot say it")),
            }
        }
        if !field.nullable && !matches!(field.data_type, DataType::List(_)) {
            self.text += " NOT NULL";
        }
        if !options.is_empty() {
            self.text += &format!(" OPTIONS ({})", options.join(", "));
        }
    }
}

fn name(name: &str) -> String {
    if needs_quotes(name) { quoted(name, '`') } else { name.to_owned() }
}

fn quoted(text: &str, quote: char) -> String {
    let mut literal = String::from(quote);
    for c in text.chars() {
        match c {
            '\n' | '\r' | '\t' | '\\' => literal.extend(c.escape_default()),
            _ if c == quote => literal.extend(['\\', c]),
            _ if is_unprintable(c) => literal += &format!("\\u{:04x}", u32::from(c)),
            _ => literal.push(c),
        }
    }
    literal.push(quote);
    literal
}

/// The last few open a table constraint.
const RESERVED_WORDS: &str = "ALL AND ANY ARRAY AS ASC ASSERT_ROWS_MODIFIED AT BETWEEN BY CASE CAST COLLATE CONTAINS CREATE \
    CROSS CUBE CURRENT DEFAULT DEFINE DESC DISTINCT ELSE END ENUM ESCAPE EXCEPT EXCLUDE EXISTS EXTRACT FALSE FETCH FOLLOWING \
    FOR FROM FULL GRAPH_TABLE GROUP GROUPING GROUPS HASH HAVING IF IGNORE IN INNER INTERSECT INTERVAL INTO IS JOIN LATERAL LEFT \
    LIKE LIMIT LOOKUP MATCH_RECOGNIZE MERGE NATURAL NEW NO NOT NULL NULLS OF ON OR ORDER OUTER OVER PARTITION PRECEDING PROTO \
    QUALIFY RANGE RECURSIVE RESPECT RIGHT ROLLUP ROWS SELECT SET SOME STRUCT TABLESAMPLE THEN TO TREAT TRUE UNBOUNDED UNION \
    UNNEST USING WHEN WHERE WINDOW WITH WITHIN \
    CHECK CONSTRAINT FOREIGN PRIMARY";

fn needs_quotes(name: &str) -> bool {
    static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| RESERVED_WORDS.split(' ').collect());
    !is_identifier(name) || WORDS.iter().any(|word| word.eq_ignore_ascii_case(name))
}
