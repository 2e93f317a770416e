//! The actions of `ALTER TABLE` that add, drop or change columns.

use super::ROOT;
use super::bigquery_column::options;
use super::column_paths::{find, own_name, part_of_collection, position, renamed, siblings_of};
use super::columns::{apply_table_rules, column_named};
use super::constraints::generation_or_mask;
use super::names::column_path;
use super::renaming::rename_in_clauses;
use crate::engines::bigquery::DEFAULT;
use crate::grammar::marker::SQL_TYPE;
use crate::limits::{MAX_DEPTH, too_deep};
use crate::syntax::{Dialect, Parser, SPARK_DEFAULT};
use crate::{Constraint, Error, Field, OptionForm, Path, Result, Rule, Schema, Table};

/// After a comma, these start another action, and not another column of the same one.
const ACTIONS: [&str; 10] = [
    "SET OPTIONS",
    "SET DEFAULT COLLATE",
    "ADD COLUMN",
    "ADD CONSTRAINT",
    "ADD PRIMARY KEY",
    "ADD FOREIGN KEY",
    "DROP COLUMN",
    "DROP CONSTRAINT",
    "RENAME COLUMN",
    "ALTER COLUMN",
];
/// What may follow the name in `ALTER COLUMN`. Anything else is Hive's new name.
const CHANGES: [&str; 7] = ["SET", "DROP", "SYNC", "TYPE", "COMMENT", "FIRST", "AFTER"];

pub(super) struct Columns<'a, 'p> {
    pub parser: &'a mut Parser<'p>,
    pub schema: &'a mut Schema,
    pub table: &'a mut Table,
}

impl Columns<'_, '_> {
    /// Applies the action that comes next. Returns false if it is not about columns.
    pub fn action(&mut self) -> Result<bool> {
        if self.parser.eat("RENAME COLUMN") {
            self.rename()?;
        } else if self.parser.eat("REPLACE COLUMNS") {
            self.replace()?;
        } else if self.parser.eat_any(&["ADD COLUMNS", "ADD COLUMN", "ADD"]).is_some() {
            let if_absent = self.parser.eat("IF NOT EXISTS");
            self.for_each(|columns| columns.add(if_absent))?;
        } else if self.parser.eat_any(&["DROP COLUMNS", "DROP COLUMN"]).is_some() {
            self.parser.eat("IF EXISTS");
            self.for_each(Self::drop)?;
        } else if self.parser.eat("ALTER COLUMN") || self.parser.eat("ALTER") {
            self.for_each(|columns| columns.change(None))?;
        } else if self.parser.sees("CHANGE") {
            let verb = self.parser.word();
            self.parser.eat("COLUMN");
            self.for_each(|columns| columns.change(Some(verb)))?;
        } else {
            return Ok(false);
        }
        self.parser.eat_any(&["CASCADE", "RESTRICT"]);
        Ok(true)
    }

    /// Reads a list, with or without brackets around it.
    fn for_each(&mut self, mut apply: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let is_bracketed = self.parser.eat("(");
        loop {
            apply(self)?;
            let mut ahead = self.parser.clone();
            if !ahead.eat(",") || !is_bracketed && ahead.sees_any(&ACTIONS) {
                break;
            }
            *self.parser = ahead;
        }
        if is_bracketed { self.parser.expect(")", ROOT) } else { Ok(()) }
    }

    /// Reads a type and what follows it, as the column `name`.
    fn definition(&mut self, name: &str) -> Result<Field> {
        let field = column_named(self.parser, name, self.table, &mut self.schema.losses)?;
        Ok(apply_table_rules(vec![field], self.table).remove(0))
    }

    fn add(&mut self, if_absent: bool) -> Result<()> {
        let path = self.path()?;
        let field = self.definition(own_name(&path))?;
        let existing = self.find(&path).ok().map(|(siblings, at)| &siblings[at]);
        match existing {
            // The CREATE TABLE has been brought up to date too.
            Some(old) if if_absent || old.data_type == field.data_type => return self.place(&path),
            Some(_) => return Err(Error::schema("it is there already, with another type").at(path)),
            None => {}
        }
        // Only Delta and Iceberg put a new column after those that the folders fill.
        let is_hive = self.table.dialect == Dialect::Spark
            && !matches!(self.table.storage_format(), Some("delta" | "iceberg"));
        let partitions: Vec<_> = self
            .table
            .partitioning
            .iter()
            .filter_map(|level| level.column()?.only_name())
            .collect();
        let last = self
            .schema
            .fields
            .iter()
            .rev()
            .take_while(|old| partitions.contains(&old.name.as_str()));
        let kept_last = if is_hive && path.only_name().is_some() { last.count() } else { 0 };
        let siblings = siblings_of(&mut self.schema.fields, &path)?;
        siblings.insert(siblings.len() - kept_last, field);
        self.place(&path)
    }

    /// A column that is not there is as good as dropped.
    fn drop(&mut self) -> Result<()> {
        let path = self.path()?;
        if let Ok((siblings, at)) = self.find(&path) {
            siblings.remove(at);
        }
        let is_it = |column: &Path| column.folded() == path.folded();
        self.table.constraints.retain(|constraint| !constraint.columns.iter().any(is_it));
        self.table.partitioning.retain(|level| !level.column().is_some_and(is_it));
        self.table.clustering.retain(|column| !is_it(column));
        Ok(())
    }

    fn rename(&mut self) -> Result<()> {
        let if_present = self.parser.eat("IF EXISTS");
        let path = self.path()?;
        self.parser.expect("TO", ROOT)?;
        let name = self.parser.name(ROOT)?;
        if self.find(&path).is_err() && (if_present || self.find(&renamed(&path, &name)).is_ok()) {
            return Ok(());
        }
        self.give_name(&path, name).map(drop)
    }

    /// Returns the new path.
    fn give_name(&mut self, path: &Path, name: String) -> Result<Path> {
        let new_path = renamed(path, &name);
        if new_path.folded() != path.folded() && self.find(&new_path).is_ok() {
            return Err(Error::schema("another column has this name already").at(new_path));
        }
        self.field(path)?.name = name;
        rename_in_clauses(self.table, path, &new_path);
        Ok(new_path)
    }

    /// Hive's partition columns are not among those that are replaced.
    fn replace(&mut self) -> Result<()> {
        let partitions: Vec<_> =
            self.table.partitioning.iter().filter_map(|level| level.column().cloned()).collect();
        self.schema.fields.retain(|field| {
            partitions.iter().any(|column| column.only_name() == Some(&field.name))
        });
        let kept = self.schema.fields.len();
        self.for_each(|columns| {
            let name = columns.parser.name(ROOT)?;
            let field = columns.definition(&name)?;
            columns.schema.fields.push(field);
            Ok(())
        })?;
        let old: Vec<_> = self.schema.fields.drain(..kept).collect();
        for column in old {
            if position(&self.schema.fields, &column.name).is_none() {
                self.schema.fields.push(column);
            }
        }
        Ok(())
    }

    /// `change` is that word as it is written, which Hive and Spark each give a meaning.
    fn change(&mut self, change: Option<&str>) -> Result<()> {
        let if_present = self.parser.eat("IF EXISTS");
        let path = self.path()?;
        let is_about_tags = self.parser.sees_any(&["SET TAGS", "UNSET TAGS"]);
        if is_about_tags || if_present && self.find(&path).is_err() {
            while !self.parser.at_end() && !self.parser.sees(",") {
                self.parser.skip(ROOT)?;
            }
            return Ok(());
        }
        if change.is_some_and(|verb| self.sees_new_name(verb)) {
            return self.redefine(&path);
        }
        if self.parser.eat("SET DATA TYPE") || self.parser.eat("TYPE") {
            self.retype(&path)?;
        } else if !self.parser.sees_any(&["FIRST", "AFTER"]) {
            self.change_attribute(&path)?;
        }
        self.place(&path)
    }

    /// Whether Hive's new name comes next. It may be `comment` or `type`, which Spark has as words.
    fn sees_new_name(&self, verb: &str) -> bool {
        let mut ahead = self.parser.clone();
        let word = ahead.word();
        if self.parser.sees("TYPE") {
            let is_spelt_as_verb = word.starts_with('T') == verb.starts_with('C');
            return !is_spelt_as_verb
                || self.table.option(OptionForm::Clause, "STORED AS").is_some();
        }
        !self.parser.sees_any(&CHANGES) || self.parser.sees("COMMENT") && !ahead.sees_string()
    }

    /// Hive's `CHANGE old new type`.
    fn redefine(&mut self, path: &Path) -> Result<()> {
        let name = self.parser.name(ROOT)?;
        let is_renamed = self.find(path).is_err() && self.find(&renamed(path, &name)).is_ok();
        let path = if is_renamed { renamed(path, &name) } else { self.give_name(path, name)? };
        self.retype(&path)?;
        self.place(&path)
    }

    /// What the new definition leaves unsaid stays as it was.
    fn retype(&mut self, path: &Path) -> Result<()> {
        let new = self.definition(own_name(path))?;
        if let Some((parent, word)) = part_of_collection(path) {
            let mut parts = self.field(&parent)?.data_type.parts_mut();
            if let Some((_, part)) = parts.find(|(step, _)| step.word().eq_ignore_ascii_case(word))
            {
                *part = new.data_type;
                return Ok(());
            }
        }
        let field = self.field(path)?;
        (field.data_type, field.nullable) = (new.data_type, field.nullable && new.nullable);
        field.description = new.description.or(field.description.take());
        field.metadata.remove(SQL_TYPE);
        field.metadata.extend(new.metadata);
        Ok(())
    }

    fn change_attribute(&mut self, path: &Path) -> Result<()> {
        let Self { parser, schema, table } = self;
        let default = if parser.dialect() == Dialect::BigQuery { DEFAULT } else { SPARK_DEFAULT };
        let (siblings, at) = find(&mut schema.fields, path)?;
        let field = &mut siblings[at];
        let is_mask = |one: &Constraint| {
            one.columns.iter().any(|column| column.folded() == path.folded())
                && matches!(&one.rule, Rule::OfColumn(text) if Parser::new(text, Dialect::Spark).sees("MASK"))
        };
        if parser.eat("SET NOT NULL") {
            field.nullable = false;
        } else if parser.eat("DROP NOT NULL") {
            field.nullable = true;
        } else if parser.eat("COMMENT") {
            field.description = Some(parser.string(ROOT)?);
        } else if parser.eat("SET DEFAULT") {
            field.metadata.insert(default.into(), parser.expression(ROOT)?.into());
        } else if parser.eat("DROP DEFAULT") {
            field.metadata.remove(default);
        } else if parser.eat("SET OPTIONS (") {
            options(parser, field, &ROOT.field(own_name(path)), &mut schema.losses)?;
        } else if parser.eat("DROP MASK") {
            table.constraints.retain(|one| !is_mask(one));
        } else if parser.sees("SET MASK") {
            parser.word();
            table.constraints.retain(|one| !is_mask(one));
            let rule = Rule::OfColumn(generation_or_mask(parser)?.to_owned());
            table.constraints.push(Constraint::new(vec![path.clone()], rule));
        } else if !parser.eat("SYNC IDENTITY") {
            return Err(parser.expected("a change that ALTER COLUMN is known to make", ROOT));
        }
        Ok(())
    }

    /// Applies any `FIRST` or `AFTER other`.
    fn place(&mut self, path: &Path) -> Result<()> {
        let after = match self.parser.eat_any(&["FIRST", "AFTER"]) {
            Some("AFTER") => Some(renamed(path, &self.parser.name(ROOT)?)),
            Some(_) => None,
            None => return Ok(()),
        };
        let (siblings, at) = self.find(path)?;
        let field = siblings.remove(at);
        let to = match after {
            Some(other) => self.find(&other)?.1 + 1,
            None => 0,
        };
        siblings_of(&mut self.schema.fields, path)?.insert(to, field);
        Ok(())
    }

    fn path(&mut self) -> Result<Path> {
        let path = column_path(self.parser)?;
        if path.0.len() >= MAX_DEPTH { Err(too_deep()) } else { Ok(path) }
    }

    fn find(&mut self, path: &Path) -> Result<(&mut Vec<Field>, usize)> {
        find(&mut self.schema.fields, path)
    }

    pub fn field(&mut self, path: &Path) -> Result<&mut Field> {
        self.find(path).map(|(siblings, at)| &mut siblings[at])
    }
}
