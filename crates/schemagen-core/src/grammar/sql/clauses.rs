//! The clauses that follow the columns of a `CREATE TABLE`. `ALTER TABLE` sets some of them too.

use super::ROOT;
use super::bigquery_column::{description, for_each_option};
use super::columns::{DEFAULT_COLLATIONS, column_named};
use super::names::{column_paths, table_name};
use super::partitions::{bigquery_level, spark_level};
use super::variables::{ESCAPED_VARIABLE, escape_variables, unescape_variables};
use crate::syntax::{Dialect, Parser};
use crate::text::{is_identifier, shortened};
use crate::{Field, Loss, LossKind, OptionForm, Partitioning, Path, Result, Table};

/// Clauses that are kept as their text, up to the next clause.
const SPARK_TEXT_CLAUSES: [&str; 9] = [
    "USING",
    "ROW FORMAT",
    "STORED AS",
    "STORED BY",
    "LOCATION",
    "CLUSTERED BY",
    "SKEWED BY",
    "WITH ROW FILTER",
    "SCHEDULE",
];
const OTHER_CLAUSES: [&str; 11] = [
    "AS",
    "OPTIONS",
    "TBLPROPERTIES",
    "COMMENT",
    "PARTITIONED BY",
    "PARTITION BY",
    "CLUSTER BY",
    "DEFAULT COLLATE",
    "DEFAULT COLLATION",
    "WITH PARTITION COLUMNS",
    "WITH CONNECTION",
];

pub(super) struct Clauses<'a, 'p> {
    pub parser: &'a mut Parser<'p>,
    pub table: &'a mut Table,
    pub losses: &'a mut Vec<Loss>,
}

impl Clauses<'_, '_> {
    /// Reads all clauses, up to any query. Returns the columns that they add.
    pub fn read_all(&mut self) -> Result<Vec<Field>> {
        let mut partition_columns = Vec::new();
        while !self.parser.at_end() && !self.parser.sees_any(&["AS", "SELECT", "FLOW"]) {
            if self.parser.eat("PARTITIONED BY (") || self.parser.eat("WITH PARTITION COLUMNS (") {
                self.partitions(&mut partition_columns)?;
            } else if !self.read_one()? {
                let text = self.text_up_to_next_clause()?;
                let words: Vec<_> = text.split_whitespace().collect();
                let what = format!("`{}` is ignored", shortened(&words.join(" "), 60));
                let why = "this is no clause of BigQuery's or Spark's tables";
                self.losses.push(Loss::new(LossKind::Attribute, ROOT, what, why));
            }
        }
        Ok(partition_columns)
    }

    /// Reads a clause that adds no column. Returns false if none comes next.
    pub fn read_one(&mut self) -> Result<bool> {
        let is_bigquery = self.parser.dialect() == Dialect::BigQuery;
        if let Some(clause) = self.parser.eat_any(&["CLUSTER BY AUTO", "CLUSTER BY NONE"]) {
            self.table.clustering.clear();
            self.table.remove_option(OptionForm::Clause, "CLUSTER BY AUTO");
            if clause.ends_with("AUTO") {
                self.table.add_option(OptionForm::Clause, clause, "");
            }
        } else if self.parser.eat("CLUSTER BY") {
            self.table.clustering = column_paths(self.parser)?;
        } else if let Some(clause) = self.parser.eat_any(&DEFAULT_COLLATIONS) {
            let start = self.parser.offset();
            super::bigquery_column::collation(self.parser, ROOT, self.losses)?;
            self.table.add_option(OptionForm::Clause, clause, self.parser.since(start));
        } else if is_bigquery {
            return self.bigquery_clause();
        } else {
            return self.spark_clause();
        }
        Ok(true)
    }

    fn bigquery_clause(&mut self) -> Result<bool> {
        if self.parser.eat("PARTITION BY") {
            self.table.partitioning = vec![bigquery_level(self.parser)?];
        } else if self.parser.eat("OPTIONS (") {
            for_each_option(self.parser, ROOT, |parser, name| {
                if name == "description" {
                    self.table.description = description(parser, ROOT, self.losses)?;
                } else if parser.eat("NULL") {
                    self.table.remove_option(OptionForm::Option, name);
                } else {
                    self.table.add_option(OptionForm::Option, name, parser.expression(ROOT)?);
                }
                Ok(())
            })?;
        } else if self.parser.eat("WITH CONNECTION") {
            let start = self.parser.offset();
            table_name(self.parser)?;
            self.table.add_option(OptionForm::Clause, "WITH CONNECTION", self.parser.since(start));
        } else if self.parser.eat("WITH PARTITION COLUMNS") {
            self.table.add_option(OptionForm::Clause, "WITH PARTITION COLUMNS", "");
            let what = "the partition columns are left out";
            let why = "BigQuery finds their names and types in the folders";
            self.losses.push(Loss::new(LossKind::Attribute, ROOT, what, why));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn spark_clause(&mut self) -> Result<bool> {
        if self.parser.eat("COMMENT") {
            self.table.description = Some(self.parser.string(ROOT)?);
        } else if self.parser.eat("OPTIONS (") {
            self.properties(OptionForm::Option)?;
        } else if self.parser.eat("TBLPROPERTIES (") {
            self.properties(OptionForm::Property)?;
        } else if let Some(clause) = self.parser.eat_any(&SPARK_TEXT_CLAUSES) {
            let (start, is_one_word) =
                (self.parser.offset(), matches!(clause, "USING" | "STORED AS"));
            if is_one_word && !self.parser.sees("INPUTFORMAT") {
                table_name(self.parser)?;
            } else if clause == "LOCATION" {
                self.parser.skip(ROOT)?;
            } else {
                self.text_up_to_next_clause()?;
            }
            set_clause(self.table, clause, self.parser.since(start));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// The rest of `('a' = 'b', c.d 1)`.
    fn properties(&mut self, form: OptionForm) -> Result<()> {
        while !self.parser.eat(")") {
            let is_template = self.parser.clone().placeholder().is_some();
            let key = if self.parser.sees_string() {
                // With no `=`, the string after this one is the value.
                self.parser.one_string(ROOT)?
            } else {
                table_name(self.parser)?.to_string()
            };
            if !self.parser.eat("=") && is_template && self.parser.sees_any(&[",", ")"]) {
                self.losses.push(Loss::of_clause(format_args!("`{key}`"), "it is a template"));
            } else {
                let value = self.property_value()?;
                match (form, key.as_str()) {
                    (OptionForm::Property, "comment") => {
                        self.table.description = Some(unescape_variables(&value))
                    }
                    _ => self.table.add_option(form, &key, value),
                }
            }
            self.parser.end_item(")", ROOT)?;
        }
        Ok(())
    }

    fn property_value(&mut self) -> Result<String> {
        let mut ahead = self.parser.clone();
        if let Ok(text) = ahead.string(ROOT)
            && ahead.sees_any(&[",", ")"])
        {
            let is_escaped = ahead.since(self.parser.offset()).contains(ESCAPED_VARIABLE);
            *self.parser = ahead;
            return Ok(if is_escaped { escape_variables(&text) } else { text });
        }
        let start = self.parser.offset();
        while !self.parser.sees_any(&[",", ")"]) {
            self.parser.skip(ROOT)?;
        }
        Ok(self.parser.since(start).to_owned())
    }

    /// The rest of a list whose items each name a column or define one.
    fn partitions(&mut self, columns: &mut Vec<Field>) -> Result<()> {
        while !self.parser.eat(")") {
            let mut ahead = self.parser.clone();
            let name = ahead.name(ROOT)?;
            if self.parser.eat("CLUSTER_BY") && self.parser.sees("(") {
                // This is how `SHOW CREATE TABLE` has `CLUSTER BY`.
                self.table.clustering = column_paths(self.parser)?;
            } else if ahead.sees_any(&[",", ")", "(", "."]) {
                self.table.partitioning.push(spark_level(self.parser)?);
            } else {
                *self.parser = ahead;
                columns.push(column_named(self.parser, &name, self.table, self.losses)?);
                self.table.partitioning.push(Partitioning::Column(Path::of_column(&name)));
            }
            self.parser.end_item(")", ROOT)?;
        }
        Ok(())
    }

    fn text_up_to_next_clause(&mut self) -> Result<String> {
        let start = self.parser.offset();
        loop {
            if self.parser.sees(";") {
                return Err(self.parser.expected("a clause", ROOT));
            }
            // This `AS` opens no query.
            if !self.parser.eat("DEFINED AS") && !self.parser.eat("STORED AS DIRECTORIES") {
                self.parser.skip(ROOT)?;
            }
            let is_at_clause =
                self.parser.sees_any(&SPARK_TEXT_CLAUSES) || self.parser.sees_any(&OTHER_CLAUSES);
            if self.parser.at_end() || is_at_clause && !self.parser.sees("STORED AS DIRECTORIES") {
                return Ok(self.parser.since(start).to_owned());
            }
        }
    }
}

/// Sets one of Spark's clauses. A table has one format, however that is said.
pub(super) fn set_clause(table: &mut Table, clause: &str, text: &str) {
    let rivals: &[_] = match clause {
        "USING" if !text.eq_ignore_ascii_case("hive") => &["STORED AS", "ROW FORMAT"],
        "STORED AS" => &["USING"],
        _ => &[],
    };
    for rival in rivals {
        table.remove_option(OptionForm::Clause, rival);
    }
    // The name of a class keeps its case.
    let is_format = !rivals.is_empty() && is_identifier(text);
    table.add_option(
        OptionForm::Clause,
        clause,
        if is_format { text.to_lowercase() } else { text.to_owned() },
    );
}
