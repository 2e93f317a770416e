//! A table's clauses in BigQuery's words. One that BigQuery would refuse is reported.

use crate::engines::TypeInField;
use crate::grammar::sql::quoting::{name, string};
use crate::schema::listed;
use crate::syntax::Dialect;
use crate::{
    Constraint, DataType, Engine, Field, Loss, OptionForm, Partitioning, Path, Rule, Table,
    TimeUnit,
};

const MAX_CLUSTERING: usize = 4;
const MAX_DESCRIPTION: usize = 16_384;

pub(super) struct Clauses<'a> {
    table: &'a Table,
    /// As BigQuery has them.
    fields: &'a [Field],
    losses: &'a mut Vec<Loss>,
}

impl<'a> Clauses<'a> {
    pub fn new(table: &'a Table, fields: &'a [Field], losses: &'a mut Vec<Loss>) -> Self {
        Self { table, fields, losses }
    }

    /// The words before `TABLE`, each with a space after it.
    pub fn kind(&self) -> String {
        if self.is_external() {
            return "EXTERNAL ".to_owned();
        }
        let kinds = self.table.options_in(Dialect::BigQuery, OptionForm::Kind);
        let temporary = kinds.iter().find(|kind| kind.name.starts_with("TEMP"));
        temporary.map(|kind| format!("{} ", kind.name)).unwrap_or_default()
    }

    fn is_external(&self) -> bool {
        let is_sign = |option: &&crate::TableOption| matches!(&*option.name, "uris" | "EXTERNAL");
        self.table.options.iter().filter(is_sign).any(|option| option.dialect == Dialect::BigQuery)
    }

    /// The columns that an external table takes from its folders, which are listed by themselves.
    pub fn folder_columns(&self) -> Vec<&'a Field> {
        let levels = self.table.partitioning.iter().filter(|_| self.is_external());
        let columns = levels.filter(|level| matches!(level, Partitioning::Column(_)));
        columns.filter_map(|level| self.column(level.column()?)).collect()
    }

    /// The keys, which follow the columns in their list.
    pub fn constraints(&mut self) -> Vec<String> {
        let mut keys = Vec::new();
        for constraint in &self.table.constraints {
            match (self.key(constraint), &constraint.rule) {
                (Ok(key), _) => keys.push(key),
                (Err(_), Rule::OfColumn(_)) if self.table.dialect == Dialect::BigQuery => {}
                (Err(why), _) => self.losses.push(Loss::of_constraint(constraint, why)),
            }
        }
        keys
    }

    fn key(&self, constraint: &Constraint) -> Result<String, &'static str> {
        let bare = |columns: &[Path]| {
            Some(listed(
                columns
                    .iter()
                    .map(|column| column.only_name().map(name))
                    .collect::<Option<Vec<_>>>()?,
            ))
        };
        let is_fit =
            constraint.columns.iter().all(|column| self.column(column).is_some_and(can_be_key));
        let columns = bare(&constraint.columns)
            .filter(|_| is_fit)
            .ok_or("BigQuery has no key on such a column");
        match &constraint.rule {
            // A primary key has no name in BigQuery.
            Rule::PrimaryKey => Ok(format!("PRIMARY KEY ({}) NOT ENFORCED", columns?)),
            Rule::ForeignKey(table, theirs) => {
                let theirs = bare(theirs)
                    .filter(|text| !text.is_empty())
                    .ok_or("BigQuery needs the columns that a key refers to")?;
                let named = constraint
                    .name
                    .as_deref()
                    .map(|own| format!("CONSTRAINT {} ", name(own)))
                    .unwrap_or_default();
                let table = name(&table.to_string());
                Ok(format!(
                    "{named}FOREIGN KEY ({}) REFERENCES {table} ({theirs}) NOT ENFORCED",
                    columns?
                ))
            }
            _ => Err("BigQuery has only primary and foreign keys"),
        }
    }

    /// All that follows the list of columns, each clause on a line of its own.
    pub fn after_columns(&mut self, in_folders: &[&Field]) -> String {
        let own = |clause| {
            let clauses = self.table.options_in(Dialect::BigQuery, OptionForm::Clause);
            clauses.into_iter().find(|option| option.name == clause).map(ToString::to_string)
        };
        let typed = |field: &&Field| {
            let column = TypeInField { data_type: &field.data_type, field: Some(field) };
            format!("{} {}", name(&field.name), Engine::BigQuery.rules().type_name(column))
        };
        let folders = match in_folders {
            [] => own("WITH PARTITION COLUMNS"),
            columns => {
                Some(format!("WITH PARTITION COLUMNS ({})", listed(columns.iter().map(typed))))
            }
        };
        let (collation, connection) = (own("DEFAULT COLLATE"), own("WITH CONNECTION"));
        let partitioning = if in_folders.is_empty() { self.partitioning() } else { None };
        let clauses =
            [collation, partitioning, self.clustering(), folders, connection, self.options()];
        clauses.into_iter().flatten().map(|clause| format!("\n{clause}")).collect()
    }

    fn partitioning(&mut self) -> Option<String> {
        let mut taken = None;
        for level in &self.table.partitioning {
            match self.level(level) {
                Some(expression) if taken.is_none() => taken = Some(expression),
                _ => {
                    let why = "BigQuery partitions by one date, time or range of integers";
                    self.losses
                        .push(Loss::of_clause(format_args!("the partitioning by {level}"), why));
                }
            }
        }
        Some(format!("PARTITION BY {}", taken?))
    }

    fn level(&self, level: &Partitioning) -> Option<String> {
        let Some(path) = level.column() else {
            return (self.table.dialect == Dialect::BigQuery).then(|| level.to_string());
        };
        let (column, load_time) = (name(path.only_name()?), DataType::timestamp(crate::MICROS));
        let data_type = if column == Partitioning::LOAD_TIME {
            &load_time
        } else {
            &self.column(path)?.data_type
        };
        Some(match (level, data_type) {
            (Partitioning::Column(_) | Partitioning::Time(_, TimeUnit::Day), DataType::Date) => {
                column
            }
            (Partitioning::Time(_, TimeUnit::Hour), DataType::Date) => return None,
            (Partitioning::Time(_, unit), DataType::Date) => {
                format!("DATE_TRUNC({column}, {})", unit.name())
            }
            (Partitioning::Time(_, TimeUnit::Day), DataType::Timestamp { .. }) => {
                format!("DATE({column})")
            }
            (Partitioning::Time(_, unit), DataType::Timestamp { zone, .. }) => {
                let sort = if zone.is_some() { "TIMESTAMP" } else { "DATETIME" };
                format!("{sort}_TRUNC({column}, {})", unit.name())
            }
            (Partitioning::Range(_, bounds), DataType::Int64) => {
                format!("RANGE_BUCKET({column}, GENERATE_ARRAY({}))", listed(bounds))
            }
            _ => return None,
        })
    }

    fn clustering(&mut self) -> Option<String> {
        let mut names = Vec::new();
        for path in &self.table.clustering {
            match self
                .column(path)
                .filter(|field| can_cluster(field) && names.len() < MAX_CLUSTERING)
            {
                Some(field) => names.push(name(&field.name)),
                None => {
                    let why = "BigQuery clusters by up to four top-level columns, and not by a float, bytes, a time or JSON";
                    self.losses
                        .push(Loss::of_clause(format_args!("the clustering by {path}"), why));
                }
            }
        }
        (!names.is_empty()).then(|| format!("CLUSTER BY {}", listed(names)))
    }

    fn options(&mut self) -> Option<String> {
        let mut options = Vec::new();
        if let Some(description) = &self.table.description {
            let kept: String = description.chars().take(MAX_DESCRIPTION).collect();
            if kept.len() < description.len() {
                self.losses.push(Loss::of_clause(
                    "the end of the table's description",
                    "BigQuery allows 16,384 characters",
                ));
            }
            options.push(format!("description = {}", string(&kept)));
        }
        let own = self.table.options_in(Dialect::BigQuery, OptionForm::Option);
        options
            .extend(own.iter().map(|option| format!("{} = {}", name(&option.name), option.value)));
        let is_written = |option: &crate::TableOption| {
            option.dialect == Dialect::BigQuery
                && (option.form != OptionForm::Kind || self.kind().trim() == option.name)
        };
        let others = listed(
            self.table
                .options
                .iter()
                .filter(|option| !is_written(option))
                .map(|option| &option.name),
        );
        if !others.is_empty() {
            self.losses.push(Loss::of_clause(
                format_args!("the rest of the table ({others})"),
                "BigQuery has no such options",
            ));
        }
        (!options.is_empty()).then(|| format!("OPTIONS (\n  {}\n)", options.join(",\n  ")))
    }

    fn column(&self, path: &Path) -> Option<&'a Field> {
        self.fields.iter().find(|field| path.only_name() == Some(&field.name))
    }
}

fn can_be_key(field: &Field) -> bool {
    matches!(
        field.data_type,
        DataType::Boolean
            | DataType::Int64
            | DataType::Decimal(_)
            | DataType::String(_)
            | DataType::Date
            | DataType::Timestamp { .. }
            | DataType::Binary(_)
    )
}

fn can_cluster(field: &Field) -> bool {
    can_be_key(field) && !matches!(field.data_type, DataType::Binary(_))
        || matches!(field.data_type, DataType::Geography | DataType::Range(_))
}
