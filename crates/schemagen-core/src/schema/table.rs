//! All that the definition of a table says beside its columns.

use std::collections::HashMap;

use super::{Constraint, OptionForm, Partitioning, TableName, TableOption, TimeUnit, listed};
use crate::syntax::Dialect;
use crate::text::fold_case;
use crate::{DataType, Field, Loss, Path, Step};

/// A table's name and clauses, from `CREATE TABLE`, `DESCRIBE` or `bq show`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Table {
    /// The dialect that it was defined in, and that its expressions are in.
    pub dialect: Dialect,
    /// Its name, if the definition has one.
    pub name: Option<TableName>,
    /// BigQuery's description, Spark's comment.
    pub description: Option<String>,
    /// Keys and other rules.
    pub constraints: Vec<Constraint>,
    /// The outermost level first.
    pub partitioning: Vec<Partitioning>,
    /// The columns that it is clustered by.
    pub clustering: Vec<Path>,
    /// In the order in which they were given.
    pub options: Vec<TableOption>,
}

impl Table {
    /// A table with no name and no clause.
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            name: None,
            description: None,
            constraints: Vec::new(),
            partitioning: Vec::new(),
            clustering: Vec::new(),
            options: Vec::new(),
        }
    }

    /// The options that one dialect writes in one way.
    pub fn options_in(&self, dialect: Dialect, form: OptionForm) -> Vec<&TableOption> {
        self.options.iter().filter(|one| one.dialect == dialect && one.form == form).collect()
    }

    /// The value of an option of the table's own dialect.
    pub fn option(&self, form: OptionForm, name: &str) -> Option<&str> {
        let options = self.options_in(self.dialect, form);
        options.into_iter().rfind(|option| option.name == name).map(|option| option.value.as_str())
    }

    /// What follows `USING`.
    pub(crate) fn storage_format(&self) -> Option<&str> {
        self.option(OptionForm::Clause, "USING")
    }

    /// Adds an option of the table's own dialect. It outdates any earlier one of its name.
    pub fn add_option(&mut self, form: OptionForm, name: &str, value: impl Into<String>) {
        let (dialect, name) = (self.dialect, name.to_owned());
        self.options.push(TableOption { dialect, form, name, value: value.into() });
    }

    /// Takes an option of the table's own dialect out, and returns its value.
    pub fn remove_option(&mut self, form: OptionForm, name: &str) -> Option<String> {
        let dialect = self.dialect;
        let is_it =
            |one: &mut TableOption| one.dialect == dialect && one.form == form && one.name == name;
        self.options.extract_if(.., is_it).last().map(|option| option.value)
    }

    /// Whether it says all that `other` does, but for the name and the description.
    pub(crate) fn has_clauses_of(&self, other: &Self) -> bool {
        other.constraints.iter().all(|constraint| self.constraints.contains(constraint))
            && other.options.iter().all(|option| self.options.contains(option))
            && (other.partitioning.is_empty() || self.partitioning == other.partitioning)
            && (other.clustering.is_empty() || self.clustering == other.clustering)
    }

    /// Every column that a clause names.
    pub(crate) fn columns_mut(&mut self) -> impl Iterator<Item = &mut Path> {
        let keys = self.constraints.iter_mut().flat_map(|constraint| &mut constraint.columns);
        let partitions = self.partitioning.iter_mut().filter_map(Partitioning::column_mut);
        keys.chain(partitions).chain(&mut self.clustering)
    }

    /// Gives what can be said in several ways one form, so that equal tables compare equal.
    pub fn normalize(&mut self, fields: &[Field]) {
        let mut seen = std::collections::HashSet::new();
        self.options.reverse();
        self.options.retain(|one| seen.insert((one.dialect, one.form, one.name.clone())));
        self.options.reverse();
        if self.columns_mut().next().is_none() {
            return;
        }
        // The exact name comes last, and so wins over another in other letter case.
        let folded = fields.iter().map(|field| (fold_case(&field.name), field));
        let by_name: HashMap<_, _> =
            folded.chain(fields.iter().map(|field| (field.name.clone(), field))).collect();
        for column in self.columns_mut() {
            if let Some(Step::Field(name)) = column.0.first_mut()
                && let Some(field) = by_name.get(name).or_else(|| by_name.get(&fold_case(name)))
            {
                name.clone_from(&field.name);
            }
        }
        for level in &mut self.partitioning {
            if let Partitioning::Time(column, TimeUnit::Day) = level
                && let Some(field) = column.only_name().and_then(|name| by_name.get(name))
                && field.data_type == DataType::Date
            {
                *level = Partitioning::Column(column.clone());
            }
        }
    }

    /// What is reported if only the columns go on. The name alone is not, since the user names
    /// the output.
    pub(crate) fn losses_if_dropped(&self, why: &str) -> Vec<Loss> {
        let clauses = [
            ("description", self.description.is_some()),
            ("partitioning", !self.partitioning.is_empty()),
            ("clustering", !self.clustering.is_empty()),
            ("options", !self.options.is_empty()),
        ];
        let dropped = listed(clauses.iter().filter(|(_, has)| *has).map(|(clause, _)| clause));
        let note = (!dropped.is_empty())
            .then(|| Loss::of_clause(format_args!("the rest of the table ({dropped})"), why));
        self.constraints.iter().map(|one| Loss::of_constraint(one, why)).chain(note).collect()
    }
}
