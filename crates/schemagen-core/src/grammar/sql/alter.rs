//! `ALTER TABLE` and `COMMENT ON`, applied to a table. An action that is not known is an error.

use super::ROOT;
use super::alter_column::Columns;
use super::clauses::{Clauses, set_clause};
use super::columns::{judge_tags, passed_template, require_keys};
use super::constraints::{sees_table_constraint, table_constraint};
use super::names::table_name;
use super::partitions::spark_level;
use super::statements::{Kind, Statement};
use crate::syntax::{Dialect, Parser};
use crate::{Error, Loss, LossKind, OptionForm, Path, Result, Rule, Schema, Table, TableName};

/// These change the data, the rights or the upkeep of a table, and not its definition.
const NOT_OF_DEFINITION: [&str; 34] = [
    "ADD PARTITION",
    "ADD IF NOT EXISTS PARTITION",
    "DROP PARTITION",
    "DROP IF EXISTS PARTITION",
    "PARTITION (",
    "RECOVER PARTITIONS",
    "EXCHANGE PARTITION",
    "ARCHIVE",
    "UNARCHIVE",
    "TOUCH",
    "COMPACT",
    "CONCATENATE",
    "UPDATE STATISTICS",
    "OWNER TO",
    "SET OWNER",
    "SET TAGS",
    "UNSET TAGS",
    "ENABLE",
    "DISABLE",
    "INHERIT PREDICTIVE",
    "DROP FEATURE",
    "UNSET SERDEPROPERTIES",
    "SET IDENTIFIER FIELDS",
    "DROP IDENTIFIER FIELDS",
    "SKEWED BY",
    "NOT SKEWED",
    "SET SKEWED",
    "NOT SORTED",
    "WRITE",
    "EXECUTE",
    "CREATE BRANCH",
    "CREATE TAG",
    "DROP BRANCH",
    "DROP TAG",
];

/// A statement that changes a table.
#[derive(Debug, Clone)]
pub struct Alter {
    /// The table, as the statement calls it.
    pub table: TableName,
    statement: Statement<'static>,
    /// Where the actions start.
    actions_at: usize,
    /// The column that `COMMENT ON COLUMN` is about.
    commented: Option<String>,
}

impl Alter {
    /// `None` if the statement leaves the table's definition as it is.
    pub(super) fn of(statement: Statement) -> Result<Option<Self>> {
        let mut parser = Parser::new(&statement.text, Dialect::BigQuery);
        let is_of_column = parser.eat("COMMENT ON COLUMN");
        parser.eat_any(&["ALTER TABLE IF EXISTS", "ALTER TABLE", "COMMENT ON TABLE"]);
        let mut table = table_name(&mut parser).map_err(|error| statement.place(error))?;
        let commented = if is_of_column && table.0.len() > 1 { table.0.pop() } else { None };
        if parser.sees_any(&NOT_OF_DEFINITION) && !sees_partition_field(&parser) {
            return Ok(None);
        }
        let actions_at = parser.offset();
        Ok(Some(Self { table, statement: statement.into_owned(), actions_at, commented }))
    }

    /// Its file, which is empty for a text.
    #[cfg(feature = "files")]
    pub fn file(&self) -> &str {
        &self.statement.file
    }

    #[cfg(feature = "files")]
    pub fn in_file(mut self, file: &str) -> Self {
        self.statement.file = file.into();
        self
    }

    /// The note for one whose table is not known.
    pub fn note(&self) -> Loss {
        let what =
            format!("the change to {} {} is passed over", self.table, self.statement.location());
        Loss::new(LossKind::Skipped, ROOT, what, "no one table of the inputs has that name")
    }

    /// The error for each of several tables that its name could mean.
    pub fn ambiguity(&self) -> Error {
        let message = format!("this changes {}, which could be any of several tables", self.table);
        self.statement.place(Error::schema(message))
    }

    /// Whether it is about the columns, and not about keys or settings.
    #[cfg(feature = "files")]
    pub fn changes_columns(&self) -> bool {
        let mut parser = self.actions(Dialect::BigQuery);
        if parser.eat("ADD") {
            return !sees_table_constraint(&parser);
        }
        parser.sees_any(&[
            "DROP COLUMN",
            "DROP COLUMNS",
            "RENAME COLUMN",
            "REPLACE",
            "ALTER",
            "CHANGE",
        ])
    }

    /// The table's name after this, if it is renamed.
    pub fn new_name(&self) -> Option<TableName> {
        let mut parser = self.actions(Dialect::BigQuery);
        if parser.eat("RENAME TO") { table_name(&mut parser).ok() } else { None }
    }

    fn actions(&self, dialect: Dialect) -> Parser<'_> {
        let mut parser = Parser::new(&self.statement.text, Dialect::BigQuery).in_dialect(dialect);
        parser.advance(self.actions_at - parser.offset());
        parser
    }

    /// Changes the columns and the clauses. The table is then to be normalized. After an error,
    /// the schema is of no use.
    pub fn apply(&self, schema: &mut Schema) -> Result<()> {
        let mut table = schema.table.take().unwrap_or_else(|| Table::new(Dialect::Spark));
        let mut parser = self.actions(table.dialect);
        let outcome = self.apply_actions(&mut parser, schema, &mut table);
        schema.losses.extend(judge_tags(&parser).map_err(|error| self.statement.place(error))?);
        schema.table = Some(table);
        outcome.map_err(|error| self.statement.place(error))
    }

    fn apply_actions(
        &self,
        parser: &mut Parser,
        schema: &mut Schema,
        table: &mut Table,
    ) -> Result<()> {
        if self.statement.kind == Kind::Comment {
            parser.expect("IS", ROOT)?;
            let text = if parser.eat("NULL") { None } else { Some(parser.string(ROOT)?) };
            match &self.commented {
                Some(name) => {
                    Columns { parser, schema, table }.field(&Path::of_column(name))?.description =
                        text
                }
                None => table.description = text,
            }
            return Ok(());
        }
        loop {
            if let Some(placeholder) = parser.placeholder() {
                schema.losses.push(passed_template(ROOT, placeholder));
            }
            if !table_action(parser, schema, table)?
                && !(Columns { parser, schema, table }).action()?
            {
                return Err(parser.expected("a change that ALTER TABLE is known to make", ROOT));
            }
            if !parser.eat(",") {
                return parser.expect_end(ROOT);
            }
        }
    }
}

/// Iceberg's way to change the partitioning.
fn sees_partition_field(parser: &Parser) -> bool {
    parser.sees_any(&["ADD PARTITION FIELD", "DROP PARTITION FIELD"])
}

/// Applies an action that is about no column. Returns false if none comes next.
fn table_action(parser: &mut Parser, schema: &mut Schema, table: &mut Table) -> Result<bool> {
    let mut after_add = parser.clone();
    if parser.eat("RENAME TO") {
        let new = table_name(parser)?;
        table.name = Some(table.name.as_ref().map_or_else(|| new.clone(), |old| old.renamed(&new)));
    } else if after_add.eat("ADD") && sees_table_constraint(&after_add) {
        *parser = after_add;
        let constraint = table_constraint(parser)?;
        table.constraints.retain(|old| *old != constraint);
        table.constraints.push(constraint);
        require_keys(&mut schema.fields, table);
    } else if parser.eat("ADD PARTITION FIELD") {
        table.partitioning.push(spark_level(parser)?);
    } else if parser.eat("DROP PARTITION FIELD") || parser.eat("REPLACE PARTITION FIELD") {
        let (start, level) = (parser.clone(), spark_level(parser)?);
        let at = table.partitioning.iter().position(|old| *old == level);
        let at = at.ok_or_else(|| {
            start.expected("one of the table's partitions, as it was defined", ROOT)
        })?;
        let new = parser.eat("WITH").then(|| spark_level(parser)).transpose()?;
        table.partitioning.splice(at..=at, new);
    } else if parser.eat("NOT CLUSTERED") {
        table.remove_option(OptionForm::Clause, "CLUSTERED BY");
    } else if parser.sees("SET SERDEPROPERTIES") {
        schema
            .losses
            .push(Loss::of_clause("SET SERDEPROPERTIES", "it is not merged with the row format"));
        parser.advance(parser.rest().len());
    } else if parser.eat("SET SERDE") {
        table.add_option(OptionForm::Clause, "ROW FORMAT", format!("SERDE {}", parser.rest()));
        parser.advance(parser.rest().len());
    } else if parser.sees_any(&["DROP CONSTRAINT", "DROP PRIMARY KEY", "DROP FOREIGN KEY"]) {
        drop_constraint(parser, table)?;
    } else if parser.eat("UNSET TBLPROPERTIES") {
        unset_properties(parser, table)?;
    } else if parser.eat("DROP ROW FILTER") {
        table.remove_option(OptionForm::Clause, "WITH ROW FILTER");
    } else if let Some(action) = parser.eat_any(&["SET ROW FILTER", "SET FILEFORMAT"]) {
        let clause = if action == "SET FILEFORMAT" { "STORED AS" } else { "WITH ROW FILTER" };
        set_clause(table, clause, parser.rest());
        parser.advance(parser.rest().len());
    } else if parser.sees_any(&["CLUSTER BY", "CLUSTERED BY", "DEFAULT COLLATION"])
        || parser.eat("SET")
    {
        let is_read = Clauses { parser, table, losses: &mut schema.losses }.read_one()?;
        if !is_read {
            return Err(parser.expected("a setting of a table", ROOT));
        }
    } else {
        return Ok(false);
    }
    Ok(true)
}

fn drop_constraint(parser: &mut Parser, table: &mut Table) -> Result<()> {
    let what = parser.eat_any(&["DROP CONSTRAINT", "DROP PRIMARY KEY", "DROP FOREIGN KEY"]);
    parser.eat("IF EXISTS");
    if what == Some("DROP PRIMARY KEY") {
        table.constraints.retain(|constraint| constraint.rule != Rule::PrimaryKey);
    } else if parser.sees("(") {
        let columns = super::names::column_paths(parser)?;
        table
            .constraints
            .retain(|one| !matches!(one.rule, Rule::ForeignKey(..)) || one.columns != columns);
    } else {
        let name = table_name(parser)?.to_string();
        table
            .constraints
            .retain(|one| one.name.as_ref().is_none_or(|own| !own.eq_ignore_ascii_case(&name)));
        // Delta keeps a check in a property.
        table.remove_option(OptionForm::Property, &format!("delta.constraints.{name}"));
    }
    parser.eat_any(&["RESTRICT", "CASCADE"]);
    Ok(())
}

fn unset_properties(parser: &mut Parser, table: &mut Table) -> Result<()> {
    parser.eat("IF EXISTS");
    parser.expect("(", ROOT)?;
    while !parser.eat(")") {
        let key = if parser.sees_string() {
            parser.string(ROOT)?
        } else {
            table_name(parser)?.to_string()
        };
        table.remove_option(OptionForm::Property, &key);
        parser.eat(",");
    }
    Ok(())
}
