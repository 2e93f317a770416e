//! Runs the statements of a script, to get its tables as they are at its end.

use std::collections::HashMap;

use super::alter::Alter;
use super::create::{create, eat_source_table};
use super::dialect::{dialects_for, notes_on_guess};
use super::header::Header;
use super::names::table_name;
use super::statements::{Kind, Script, Statement};
use crate::limits::{MAX_FIELDS, too_many_fields};
use crate::schema::NameIndex;
use crate::syntax::{Dialect, Parser};
use crate::{Entry, Error, Loss, LossKind, Path, Result, Schema, TableName, Tables};

/// The tables of a script. `named` is the dialect that the user gave, if any.
pub fn read_script(script: &Script, named: Option<Dialect>) -> Tables {
    let mut run = Run { named, has_sparks: script.is_sparks, ..Run::default() };
    for statement in &script.statements {
        if let Err(error) = run.statement(statement) {
            let file = statement.file.to_string();
            run.tables.entries.push(Entry { file, ..Entry::unnamed(Err(error)) });
        }
    }
    run.finish()
}

/// A table while its script runs.
struct Draft<'s> {
    name: TableName,
    /// With the catalog and the database that were in use.
    full_name: TableName,
    created_by: &'s Statement<'s>,
    /// As each dialect that fits reads it, BigQuery's first.
    readings: Result<Vec<Schema>>,
    is_dropped: bool,
    /// What became of its other definitions.
    losses: Vec<Loss>,
}

#[derive(Default)]
struct Run<'s> {
    named: Option<Dialect>,
    /// A table that a later one has replaced is `None`.
    drafts: Vec<Option<Draft<'s>>>,
    /// The others, by their full names.
    index: NameIndex,
    catalog: Vec<String>,
    database: Vec<String>,
    /// Whether any statement is only that dialect's.
    has_sparks: bool,
    has_bigquerys: bool,
    copied_fields: usize,
    tables: Tables,
}

impl<'s> Run<'s> {
    fn statement(&mut self, statement: &'s Statement) -> Result<()> {
        let mut parser = Parser::new(&statement.text, Dialect::BigQuery);
        match statement.kind {
            Kind::Create => {
                self.create(statement, parser).map_err(|error| statement.place(error))?
            }
            Kind::Alter | Kind::Comment => {
                if let Some(alter) = Alter::of(statement.clone())? {
                    self.alter(alter);
                }
            }
            Kind::Drop => {
                parser.eat_any(&["DROP TABLE", "DROP EXTERNAL TABLE"]);
                parser.eat("IF EXISTS");
                let name = table_name(&mut parser).unwrap_or_default();
                if let &[only] = self.meant_by(&name)
                    && let Some(draft) = &mut self.drafts[only]
                {
                    draft.is_dropped = true;
                } else {
                    self.tables.drops.push((statement.file.to_string(), name));
                }
            }
            Kind::Use => {
                self.has_sparks = true;
                let words = parser.eat_any(&[
                    "USE CATALOG",
                    "USE DATABASE",
                    "USE SCHEMA",
                    "USE NAMESPACE",
                    "USE",
                ]);
                let place = if words == Some("USE CATALOG") {
                    &mut self.catalog
                } else {
                    &mut self.database
                };
                *place = table_name(&mut parser).unwrap_or_default().0;
            }
            Kind::Computed => {
                let error = Error::no_schema("this statement is put together as the script runs");
                return Err(statement.place(error));
            }
            Kind::Unclosed => {
                let error =
                    Error::schema("a quote or a comment is never closed, and hides what follows");
                return Err(statement.place(error));
            }
        }
        Ok(())
    }

    fn create(&mut self, statement: &'s Statement, mut parser: Parser) -> Result<()> {
        let Some(header) = Header::eat(&mut parser) else { return Ok(()) };
        let name = table_name(&mut parser)?;
        let readings = self.read(parser, &header, &name).map_err(|error| statement.place(error));
        let (full_name, losses) = (self.in_database(&name), Vec::new());
        let draft =
            Draft { name, full_name, created_by: statement, readings, is_dropped: false, losses };
        let earlier = self.same_table(&draft).and_then(|at| self.drafts[at].as_mut());
        match earlier.filter(|earlier| earlier.readings.is_ok()) {
            Some(earlier) if header.keeps_existing && !earlier.is_dropped => {}
            Some(earlier) if draft.readings.as_ref().is_err_and(Error::finds_no_schema) => {
                let what = format!(
                    "the table is made again {}, with no list of columns",
                    statement.location()
                );
                let why = "these are the columns that it had before";
                earlier.losses.push(Loss::new(LossKind::Attribute, Path::ROOT, what, why));
                earlier.is_dropped = true;
            }
            _ => self.add(draft),
        }
        Ok(())
    }

    /// The table in each dialect that it may be in.
    fn read(
        &mut self,
        mut parser: Parser,
        header: &Header,
        name: &TableName,
    ) -> Result<Vec<Schema>> {
        let (dialects, is_first_preferred) = dialects_for(&parser, header, self.named)?;
        let outcomes: Vec<_> = match eat_source_table(&mut parser) {
            Some(source) => {
                let originals = self.readings_to_copy(&source)?;
                let fits = |original: &&Schema| {
                    originals.len() == 1 || dialects.contains(&dialect_of(original))
                };
                let copy = |original| {
                    create(parser.in_dialect(dialect_of(original)), header, name, Some(original))
                };
                originals.iter().filter(fits).map(copy).collect()
            }
            None => dialects
                .iter()
                .map(|dialect| create(parser.in_dialect(*dialect), header, name, None))
                .collect(),
        };
        let mut readings = those_that_fit(outcomes)?;
        if is_first_preferred {
            readings.truncate(1);
        }
        if let [only] = &readings[..] {
            let is_bigquerys = dialect_of(only) == Dialect::BigQuery;
            self.has_bigquerys |= is_bigquerys;
            self.has_sparks |= !is_bigquerys;
        }
        Ok(readings)
    }

    fn readings_to_copy(&mut self, source: &TableName) -> Result<&[Schema]> {
        let unknown = || {
            Error::no_schema(format!(
                "its columns come from {source}, which is not defined before it"
            ))
        };
        let &[only] = self.meant_by(source) else { return Err(unknown()) };
        let readings = self.drafts[only].as_ref().and_then(|draft| draft.readings.as_ref().ok());
        let readings = readings.ok_or_else(unknown)?;
        readings[0].visit(|_, _, _| self.copied_fields += 1);
        if self.copied_fields > MAX_FIELDS { Err(too_many_fields()) } else { Ok(readings) }
    }

    /// The earlier table of this one's name. Only to BigQuery does its letter case matter.
    fn same_table(&self, draft: &Draft) -> Option<usize> {
        let is_sparks =
            matches!(draft.readings.as_deref(), Ok([only]) if dialect_of(only) == Dialect::Spark);
        let is_same = |at: &usize| {
            is_sparks
                || self.drafts[*at].as_ref().is_some_and(|other| other.full_name == draft.full_name)
        };
        self.index.named(&draft.full_name).iter().copied().find(is_same)
    }

    /// Adds a table, in place of any of its name.
    fn add(&mut self, mut draft: Draft<'s>) {
        if let Some(earlier) = self.same_table(&draft).and_then(|at| self.take(at))
            && let (Ok(old), Ok(new)) = (&earlier.readings, &draft.readings)
            && new[0].fields != old[0].fields
        {
            let what = format!("the definition {} is passed over", earlier.created_by.location());
            draft.losses.push(Loss::new(
                LossKind::Skipped,
                Path::ROOT,
                what,
                "a later one replaces it",
            ));
        }
        self.index.insert(&draft.full_name, self.drafts.len());
        self.drafts.push(Some(draft));
    }

    fn take(&mut self, at: usize) -> Option<Draft<'s>> {
        let draft = self.drafts[at].take()?;
        self.index.remove(&draft.full_name, at);
        Some(draft)
    }

    fn alter(&mut self, alter: Alter) {
        let mut meant = self.meant_by(&alter.table).to_vec();
        let full_name = self.in_database(&alter.table);
        let is_exact = |at: &usize| {
            self.drafts[*at].as_ref().is_some_and(|draft| draft.full_name == full_name)
        };
        if meant.iter().any(is_exact) {
            meant.retain(is_exact);
        }
        for &at in &meant {
            if let Some(Draft { readings: outcome, .. }) = &mut self.drafts[at]
                && let Ok(readings) = outcome
            {
                let apply = |mut schema| alter.apply(&mut schema).map(|()| schema);
                *outcome = match meant.len() {
                    1 => those_that_fit(readings.drain(..).map(apply).collect()),
                    _ => Err(alter.ambiguity()),
                };
            }
        }
        match (&meant[..], alter.new_name()) {
            ([], _) => self.tables.alters.push(alter),
            (&[only], Some(new)) if let Some(draft) = self.take(only) => {
                let (name, full_name) = (draft.name.renamed(&new), draft.full_name.renamed(&new));
                self.add(Draft { name, full_name, ..draft });
            }
            _ => {}
        }
    }

    fn meant_by(&self, name: &TableName) -> &[usize] {
        self.index.meant_by(&self.in_database(name))
    }

    fn in_database(&self, name: &TableName) -> TableName {
        let name = if name.0.len() == 1 { name.within(&self.database) } else { name.clone() };
        if name.0.len() == 2 { name.within(&self.catalog) } else { name }
    }

    fn finish(mut self) -> Tables {
        let mut drops = std::mem::take(&mut self.tables.drops);
        drops.retain(|(_, name)| self.meant_by(name).is_empty());
        self.tables.drops = drops;
        let prefers_spark = self.has_sparks && !self.has_bigquerys;
        let mut uses = HashMap::<TableName, usize>::new();
        for draft in self.drafts.iter().flatten() {
            *uses.entry(draft.name.clone()).or_default() += 1;
        }
        for draft in self.drafts.into_iter().flatten() {
            let name = if uses[&draft.name] > 1 { draft.full_name } else { draft.name };
            let schema = draft.readings.and_then(|mut readings| {
                let mut schema =
                    readings.remove(if prefers_spark { readings.len() - 1 } else { 0 });
                if let Some(other) = readings.first() {
                    schema.losses.extend(notes_on_guess(&schema, other));
                }
                schema.losses.extend(draft.losses);
                if let Some(table) = &mut schema.table {
                    table.name = Some(name.clone());
                    table.normalize(&schema.fields);
                }
                schema.check_limits().map(|()| schema)
            });
            let (file, is_dropped) = (draft.created_by.file.to_string(), draft.is_dropped);
            self.tables.entries.push(Entry { file, is_dropped, ..Entry::named(name, schema) });
        }
        self.tables
    }
}

fn dialect_of(schema: &Schema) -> Dialect {
    schema.table.as_ref().map_or(Dialect::Spark, |table| table.dialect)
}

/// The readings that succeeded or, if none did, the error of the one that got furthest.
fn those_that_fit(outcomes: Vec<Result<Schema>>) -> Result<Vec<Schema>> {
    if outcomes.iter().any(Result::is_ok) {
        return Ok(outcomes.into_iter().flatten().collect());
    }
    let errors = outcomes.into_iter().filter_map(Result::err);
    let furthest =
        errors.reduce(|first, other| if other.is_further_than(&first) { other } else { first });
    Err(furthest.unwrap_or_else(|| Error::schema("this fits no dialect")))
}
