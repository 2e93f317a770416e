//! Runs the statements of a script, to get its tables as they are at its end.

use std::collections::HashMap;

use super::alter::Alteration;
use super::create::{create, eat_source_table};
use super::dialect::{engine_of, mark, notes_on_guess};
use super::header::Header;
use super::names::table_name;
use super::statements::{Kind, Script, Statement};
use crate::limits::{MAX_FIELDS, too_many_fields};
use crate::syntax::{Dialect, Parser};
use crate::text::fold_case;
use crate::{Entry, Error, Loss, LossKind, Path, Result, Schema, TableName, Tables};

/// The tables of a script. `named` is the dialect that the user gave, if any.
pub fn read_script(script: &Script, named: Option<Dialect>) -> Tables {
    let mut run = Run { named, has_sparks: script.is_sparks, ..Run::default() };
    for statement in &script.statements {
        if let Err(error) = run.statement(statement) {
            run.tables.entries.push(Entry::unnamed(Err(statement.place(error))));
        }
    }
    run.tables.entries.extend(script.fault.clone().map(|fault| Entry::unnamed(Err(fault))));
    run.finish()
}

/// A table while its script runs.
struct Draft {
    name: TableName,
    /// With the database that was in use.
    full_name: TableName,
    line: u64,
    /// As each dialect that fits reads it, BigQuery's first.
    readings: Result<Vec<Schema>>,
    is_dropped: bool,
    /// What became of earlier definitions.
    notes: Vec<Loss>,
}

#[derive(Default)]
struct Run {
    named: Option<Dialect>,
    /// A table that a later one has replaced is `None`.
    drafts: Vec<Option<Draft>>,
    /// Where the drafts are whose names end in a word, in small letters.
    by_last_part: HashMap<String, Vec<usize>>,
    by_full_name: HashMap<TableName, usize>,
    database: Vec<String>,
    /// Whether any statement is only that dialect's.
    has_sparks: bool,
    has_bigquerys: bool,
    copied_fields: usize,
    tables: Tables,
}

impl Run {
    fn statement(&mut self, statement: &Statement) -> Result<()> {
        let mut parser = Parser::new(&statement.text, Dialect::BigQuery);
        match statement.kind {
            Kind::Create => self.create(statement, parser)?,
            Kind::Alter | Kind::Comment => match Alteration::of(statement.clone()) {
                Ok(Some(alteration)) => self.alter(alteration),
                Ok(None) => {}
                Err(error) => self.tables.entries.push(Entry::unnamed(Err(error))),
            },
            Kind::Drop => {
                parser.eat_any(&["DROP TABLE", "DROP EXTERNAL TABLE"]);
                parser.eat("IF EXISTS");
                let dropped = table_name(&mut parser).map(|name| self.find(&name));
                if let Ok(&[only]) = dropped.as_deref()
                    && let Some(draft) = &mut self.drafts[only]
                {
                    draft.is_dropped = true;
                }
            }
            Kind::Use => {
                parser.eat_any(&["USE DATABASE", "USE SCHEMA", "USE NAMESPACE", "USE"]);
                self.has_sparks = true;
                if !parser.sees("CATALOG") {
                    self.database = table_name(&mut parser).unwrap_or_default().0;
                }
            }
            Kind::Computed => {
                return Err(Error::no_schema("this statement is put together as the script runs"));
            }
        }
        Ok(())
    }

    fn create(&mut self, statement: &Statement, mut parser: Parser) -> Result<()> {
        let Some(header) = Header::eat(&mut parser) else { return Ok(()) };
        let name = table_name(&mut parser)?;
        let readings = self.read(parser, &header, &name).map_err(|error| statement.place(error));
        let full_name = self.in_database(&name);
        let earlier = self.by_full_name.get(&full_name).and_then(|at| self.drafts[*at].as_ref());
        if let Some(earlier) = earlier {
            // A query that fills a table again is taken to keep its columns.
            let is_refilled = readings.as_ref().is_err_and(Error::finds_no_schema);
            if is_refilled && earlier.readings.is_ok() {
                let what = format!("the statement on line {} is passed over", statement.line);
                let why = format!("it makes {name} again, with no list of columns");
                self.tables.notes.push(Loss::new(LossKind::Skipped, Path::ROOT, what, why));
                return Ok(());
            } else if header.keeps_existing && !earlier.is_dropped && earlier.readings.is_ok() {
                return Ok(());
            }
        }
        let line = statement.line;
        self.add(Draft { name, full_name, line, readings, is_dropped: false, notes: Vec::new() });
        Ok(())
    }

    /// The table in each dialect that it may be in.
    fn read(
        &mut self,
        mut parser: Parser,
        header: &Header,
        name: &TableName,
    ) -> Result<Vec<Schema>> {
        let marked = match mark(parser.clone()) {
            _ if header.is_sparks => Some((Dialect::Spark, "its first words")),
            found => found.map(|mark| (mark.dialect, mark.clause)),
        };
        let sure = match (self.named, marked) {
            (Some(named), Some((found, clause))) if named != found && clause != "OPTIONS" => {
                let (found, named) = (engine_of(found), engine_of(named));
                let clause = clause.trim_end_matches(" (");
                let error =
                    Error::schema(format!("{clause} shows that this is {found}'s, not {named}'s"));
                return Err(error.with_hint("`schemagen convert` detects the dialect"));
            }
            _ => self.named.or(marked.map(|(dialect, _)| dialect)),
        };
        let outcomes: Vec<_> = match eat_source_table(&mut parser) {
            Some(source) => {
                let copy = |original: &Schema| {
                    let dialect =
                        original.table.as_ref().map_or(Dialect::Spark, |table| table.dialect);
                    create(parser.in_dialect(dialect), header, name, Some(original))
                };
                self.readings_to_copy(&source)?.iter().map(copy).collect()
            }
            None => {
                let dialects = [Dialect::BigQuery, Dialect::Spark].into_iter();
                let possible = dialects.filter(|dialect| sure.is_none_or(|sure| sure == *dialect));
                possible
                    .map(|dialect| create(parser.in_dialect(dialect), header, name, None))
                    .collect()
            }
        };
        let readings = those_that_fit(outcomes)?;
        if let [only] = &readings[..] {
            let is_bigquerys =
                only.table.as_ref().is_some_and(|table| table.dialect == Dialect::BigQuery);
            *(if is_bigquerys { &mut self.has_bigquerys } else { &mut self.has_sparks }) = true;
        }
        Ok(readings)
    }

    fn readings_to_copy(&mut self, source: &TableName) -> Result<&[Schema]> {
        let unknown = || {
            Error::no_schema(format!(
                "its columns come from {source}, which is not defined before it"
            ))
        };
        let &[only] = &self.find(source)[..] else { return Err(unknown()) };
        let readings = self.drafts[only].as_ref().and_then(|draft| draft.readings.as_ref().ok());
        let readings = readings.ok_or_else(unknown)?;
        readings[0].visit(|_, _, _| self.copied_fields += 1);
        if self.copied_fields > MAX_FIELDS { Err(too_many_fields()) } else { Ok(readings) }
    }

    /// Adds a table, in place of any of its name.
    fn add(&mut self, mut draft: Draft) {
        let at = self.drafts.len();
        if let Some(earlier) = self.by_full_name.insert(draft.full_name.clone(), at)
            && let Some(earlier) = self.drafts[earlier].take()
            && let Ok(old) = &earlier.readings
            && draft.readings.as_ref().is_ok_and(|new| new[0].fields != old[0].fields)
        {
            let what = format!("the definition on line {} is passed over", earlier.line);
            let why = "a later one replaces it";
            draft.notes.push(Loss::new(LossKind::Skipped, Path::ROOT, what, why));
        }
        let same_word = self.by_last_part.entry(fold_case(draft.name.last())).or_default();
        same_word.pop_if(|last| self.drafts[*last].is_none());
        same_word.push(at);
        self.drafts.push(Some(draft));
    }

    fn alter(&mut self, alteration: Alteration) {
        let found = self.find(&alteration.table);
        let &[only] = &found[..] else {
            for draft in found.iter().filter_map(|at| self.drafts[*at].take()).collect::<Vec<_>>() {
                self.add(Draft { readings: Err(alteration.ambiguity()), ..draft });
            }
            self.tables.alterations.extend(found.is_empty().then_some(alteration));
            return;
        };
        let Some(draft) = &mut self.drafts[only] else { return };
        if let Ok(readings) = &mut draft.readings {
            let apply = |mut schema| alteration.apply(&mut schema).map(|()| schema);
            draft.readings = those_that_fit(readings.drain(..).map(apply).collect());
        }
        if let Some(new) = alteration.new_name()
            && let Some(draft) = self.drafts[only].take()
        {
            self.by_full_name.remove(&draft.full_name);
            let (name, full_name) = (draft.name.renamed(&new), draft.full_name.renamed(&new));
            self.add(Draft { name, full_name, ..draft });
        }
    }

    /// The tables that a name may mean.
    fn find(&self, name: &TableName) -> Vec<usize> {
        let full_name = self.in_database(name);
        if let Some(exact) = self.by_full_name.get(&full_name) {
            return vec![*exact];
        }
        let candidates = self.by_last_part.get(&fold_case(name.last())).into_iter().flatten();
        let agrees = |at: &usize| {
            self.drafts[*at].as_ref().is_some_and(|draft| draft.full_name.agrees_with(&full_name))
        };
        candidates.copied().filter(agrees).collect()
    }

    fn in_database(&self, name: &TableName) -> TableName {
        if name.0.len() == 1 { name.within(&self.database) } else { name.clone() }
    }

    fn finish(mut self) -> Tables {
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
                schema.losses.extend(draft.notes);
                if let Some(table) = &mut schema.table {
                    table.name = Some(name.clone());
                }
                schema.check_limits().map(|()| schema)
            });
            self.tables.entries.push(Entry::named(name, schema));
        }
        self.tables
    }
}

/// The readings that succeeded or, if none did, the error of the one that got furthest.
fn those_that_fit(outcomes: Vec<Result<Schema>>) -> Result<Vec<Schema>> {
    if outcomes.iter().any(Result::is_ok) {
        return Ok(outcomes.into_iter().flatten().collect());
    }
    let errors = outcomes.into_iter().filter_map(Result::err);
    let furthest =
        errors.reduce(|first, other| if other.is_further_than(&first) { other } else { first });
    furthest.map_or(Ok(Vec::new()), Err)
}
