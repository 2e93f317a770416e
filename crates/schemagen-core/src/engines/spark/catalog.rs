//! A table as Spark's `CREATE TABLE` takes it.
//!
//! Delta and Iceberg take keys, and Iceberg partitions by time. Spark's own catalog refuses both,
//! so for a table of plain files they are carried in its properties.

use crate::grammar::sql::carried;
use crate::grammar::sql::variables::{VARIABLE, escape_variables};
use crate::schema::listed;
use crate::syntax::Dialect;
use crate::{
    DataType, Field, Loss, LossKind, OptionForm, Partitioning, Path, Rule, Schema, Step, Table,
    TableName,
};

const FILE_FORMATS: [&str; 6] = ["parquet", "orc", "json", "csv", "avro", "text"];

pub(crate) struct CatalogTable {
    /// It has a name, and only options of Spark's.
    pub table: Table,
    pub losses: Vec<Loss>,
}

impl CatalogTable {
    /// `name` replaces the table's own.
    pub fn fit(declared: Option<&Table>, name: Option<TableName>, columns: &Schema) -> Self {
        let fields = &columns.fields;
        // Avro and JSON Schema give a table a name, and say nothing of how it is stored.
        let is_own = declared.is_some_and(|table| {
            table.dialect == Dialect::Spark
                && (columns.engine.is_some() || table.storage_format().is_some())
        });
        let table = declared.cloned().unwrap_or_else(|| Table::new(Dialect::Spark));
        let mut fitted = Self { table, losses: Vec::new() };
        if !is_own {
            fitted.translate(name.is_none());
        }
        fitted.table.name = name.or(fitted.table.name.take());
        fitted.report_name();
        let format = fitted.table.storage_format();
        if format.is_some_and(|format| FILE_FORMATS.contains(&format)) {
            fitted.carry_constraints();
            fitted.carry_partitioning(fields);
            fitted.report_required(columns);
        }
        fitted.carry_clustering(fields);
        fitted.carry_options();
        fitted
    }

    /// Makes a table of Spark's of one that is not.
    fn translate(&mut self, keeps_name: bool) {
        let Self { table, losses } = self;
        table.dialect = Dialect::Spark;
        table.add_option(OptionForm::Clause, "USING", "parquet");
        let why = "it is in BigQuery's words";
        let is_text = |rule: &Rule| matches!(rule, Rule::Condition(_) | Rule::OfColumn(_));
        for constraint in table.constraints.extract_if(.., |one| is_text(&one.rule)) {
            losses.push(Loss::of_constraint(&constraint, why));
        }
        for level in table.partitioning.extract_if(.., |level| level.column().is_none()) {
            losses.push(Loss::of_clause(format_args!("the partitioning by {level}"), why));
        }
        if let Some(TableName(parts)) =
            table.name.as_mut().filter(|name| keeps_name && name.0.len() > 2)
        {
            let project = parts.drain(..parts.len() - 2).collect::<Vec<_>>().join(".");
            losses.push(Loss::of_clause(
                format_args!("the project {project}"),
                "Spark would take it for a catalog",
            ));
        }
    }

    fn report_name(&mut self) {
        let Some(name) = &self.table.name else { return };
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
        if name
            .0
            .iter()
            .rev()
            .take(2)
            .any(|part| !part.chars().all(is_plain) && !part.contains(VARIABLE))
        {
            let why = "Spark's own catalog takes only ASCII letters, digits and `_`; give another with --name";
            self.losses.push(Loss::new(
                LossKind::Unreadable,
                Path::ROOT,
                format!("the table is called {name}"),
                why,
            ));
        }
    }

    fn report_required(&mut self, columns: &Schema) {
        let mut has_required = false;
        columns.visit(|_, _, field| has_required |= field.is_some_and(|field| !field.nullable));
        if has_required {
            let why =
                "Spark forgets it in a table of plain files, though Delta and Iceberg keep it";
            self.losses.push(Loss::new(LossKind::Clause, Path::ROOT, "NOT NULL is written", why));
        }
    }

    fn carry_constraints(&mut self) {
        let is_of_table = |one: &mut crate::Constraint| !matches!(one.rule, Rule::OfColumn(_));
        let keys = listed(self.table.constraints.extract_if(.., is_of_table));
        self.carry(carried::CONSTRAINTS, "", keys, "Spark's own catalog has no keys");
    }

    fn carry_partitioning(&mut self, fields: &[Field]) {
        let (all, count) = (listed(&self.table.partitioning), self.table.partitioning.len());
        let is_folder = |level: &Partitioning| matches!(level, Partitioning::Column(column) if column.only_name().is_some() && is_simple(column, fields));
        // Some column must be left for the files.
        self.table.partitioning.retain(|level| is_folder(level) && count < fields.len());
        if self.table.partitioning.len() < count {
            let why = "Spark's own catalog partitions only by the whole values of some columns";
            self.carry(carried::PARTITIONING, "the partitioning by ", all, why);
        }
    }

    fn carry_clustering(&mut self, fields: &[Field]) {
        let is_refused = !self.table.partitioning.is_empty()
            || !self.table.clustering.iter().all(|column| is_simple(column, fields));
        if is_refused {
            let columns = listed(std::mem::take(&mut self.table.clustering));
            let why =
                "Spark clusters only by plain columns, and only a table that is not partitioned";
            self.carry(carried::CLUSTERING, "the clustering by ", columns, why);
        }
    }

    fn carry_options(&mut self) {
        let others: Vec<_> =
            self.table.options.extract_if(.., |option| option.dialect != Dialect::Spark).collect();
        for option in others {
            match (option.form, option.name.as_str()) {
                (OptionForm::Option, name) => {
                    let key = format!("{}{name}", carried::BIGQUERY_OPTION);
                    self.carry(
                        &key,
                        &format!("{name} = "),
                        option.value,
                        "Spark has no such option",
                    );
                }
                // The columns have the first, and the option `uris` says the second.
                (_, "DEFAULT COLLATE" | "EXTERNAL") => {}
                _ => self.losses.push(Loss::of_clause(&option, "Spark has no such clause")),
            }
        }
    }

    fn carry(&mut self, key: &str, what: &str, value: String, why: &str) {
        if !value.is_empty() {
            let what =
                format!("{what}{} is kept in a table property", crate::text::shortened(&value, 80));
            self.losses.push(Loss::new(LossKind::Carried, Path::ROOT, what, why));
            self.table.add_option(OptionForm::Property, key, escape_variables(&value));
        }
    }
}

/// Whether a path leads to a column that is not nested and has no collation.
fn is_simple(path: &Path, mut fields: &[Field]) -> bool {
    let mut found = None;
    for step in &path.0 {
        found = fields
            .iter()
            .find(|field| matches!(step, Step::Field(name) if *name == field.name))
            .map(|field| &field.data_type);
        fields = if let Some(DataType::Struct(members)) = found { members } else { &[] };
    }
    match found {
        Some(DataType::String(text)) => text.collation.is_none(),
        Some(other) => !other.is_nested() && !matches!(other, DataType::Variant | DataType::Null),
        None => false,
    }
}
