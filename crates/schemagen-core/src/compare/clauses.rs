//! What changed in the name and the clauses of a table.

use std::collections::{HashMap, HashSet};

use super::{Change, ChangeKind};
use crate::engines::Alteration;
use crate::schema::listed;
use crate::syntax::{Dialect, Parser};
use crate::{Constraint, OptionForm, Path, Rule, Table, TableOption, Trail};

/// Says why the table cannot take a change.
type Obstacle<'a> = &'a dyn Fn(Alteration) -> Option<&'static str>;

pub(super) fn changes(old: &Table, new: &Table, obstacle: Obstacle) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut compare = |kind, [was, is]: [String; 2], breaks: Option<&str>| {
        if was != is {
            let [was, is] =
                [was, is].map(|side| if side.is_empty() { "none".to_owned() } else { side });
            changes.push(Change::new(Path::ROOT, kind).from(was).to(is).breaking(breaks));
        }
    };
    // The same table is often in another dataset or catalog.
    if let (Some(was), Some(is)) = (&old.name, &new.name)
        && !was.last().eq_ignore_ascii_case(is.last())
    {
        compare(ChangeKind::Renamed, [was.to_string(), is.to_string()], None);
    }
    let description =
        |table: &Table| format!("{:?}", table.description.as_deref().unwrap_or_default());
    compare(ChangeKind::Redescribed, [old, new].map(description), None);
    let partitioning = [old, new].map(|table| listed(&table.partitioning));
    compare(ChangeKind::Partitioning, partitioning, obstacle(Alteration::Partitioning));
    compare(ChangeKind::Clustering, [old, new].map(|table| listed(&table.clustering)), None);
    changes.extend(constraint_changes(old, new));
    changes.extend(option_changes(old, new, obstacle));
    changes
}

fn constraint_changes<'t>(old: &'t Table, new: &'t Table) -> Vec<Change> {
    // A name, and the project of the table that a key refers to, do not cross dialects.
    let key = |constraint: &Constraint, dialect| {
        let rule = match &constraint.rule {
            Rule::ForeignKey(table, columns) => vec![table.last().to_lowercase(), listed(columns)],
            Rule::Condition(text) | Rule::OfColumn(text) => tokens(text, dialect),
            other => vec![format!("{other:?}")],
        };
        let traits =
            if old.dialect == new.dialect { constraint.traits.clone() } else { Vec::new() };
        (rule, constraint.columns.clone(), traits)
    };
    let only_in = |table: &'t Table, other: &Table| {
        let others: HashSet<_> =
            other.constraints.iter().map(|one| key(one, other.dialect)).collect();
        table.constraints.iter().filter(move |one| !others.contains(&key(one, table.dialect)))
    };
    let change = |constraint: &Constraint| Change::new(constraint.path(), ChangeKind::Constraint);
    let mut changes: Vec<_> =
        only_in(old, new).map(|dropped| change(dropped).from(dropped).to("none")).collect();
    for added in only_in(new, old) {
        // No engine enforces a key.
        let breaks = matches!(added.rule, Rule::Condition(_)).then_some("old rows may not pass it");
        changes.push(change(added).from("none").to(added).breaking(breaks));
    }
    changes
}

fn option_changes(old: &Table, new: &Table, obstacle: Obstacle) -> Vec<Change> {
    // One dialect says nothing of the other's options, unless it carries some.
    let knows = |table: &Table, dialect| {
        table.dialect == dialect || table.options.iter().any(|one| one.dialect == dialect)
    };
    let shared = [Dialect::Spark, Dialect::BigQuery]
        .map(|dialect| (knows(old, dialect) && knows(new, dialect)).then_some(dialect));
    let is_compared = |option: &&TableOption| {
        shared.contains(&Some(option.dialect))
            && (old.dialect == new.dialect || option.form == OptionForm::Option)
    };
    let key = |option: &TableOption| (option.dialect, option.form, option.name.clone());
    let mut later: HashMap<_, _> =
        new.options.iter().filter(is_compared).map(|option| (key(option), option)).collect();
    let mut pairs: Vec<_> = old
        .options
        .iter()
        .filter(is_compared)
        .map(|was| (was, Some(was), later.remove(&key(was))))
        .collect();
    pairs.extend(
        new.options.iter().filter(|is| later.contains_key(&key(is))).map(|is| (is, None, Some(is))),
    );

    let mut changes = Vec::new();
    for (option, was, is) in pairs {
        if was.map(comparable) != is.map(comparable) {
            let [was, is] = [was, is].map(|side| {
                side.map_or_else(|| format!("no {}", option.name), ToString::to_string)
            });
            let breaks = obstacle(Alteration::Option(option));
            changes.push(
                Change::new(Path::ROOT, ChangeKind::Option).from(was).to(is).breaking(breaks),
            );
        }
    }
    changes
}

fn comparable(option: &TableOption) -> Vec<String> {
    if option.dialect == Dialect::Spark && option.form != OptionForm::Clause {
        return vec![option.value.clone()];
    }
    let all = tokens(&option.value, option.dialect);
    if !matches!(&*option.name, "labels" | "tags") {
        return all;
    }
    // These are pairs of strings, in any order and in several spellings.
    let strings: Vec<_> = all.into_iter().filter(|token| token.starts_with('"')).collect();
    let mut pairs: Vec<_> = strings.chunks(2).map(<[String]>::concat).collect();
    pairs.sort();
    pairs
}

/// Source text apart from its spacing, its letter case, its choice of quotes and the `.0` of a number.
fn tokens(text: &str, dialect: Dialect) -> Vec<String> {
    if let Ok(number) = text.parse::<f64>() {
        return vec![number.to_string()];
    }
    let (mut parser, mut tokens) = (Parser::new(text, dialect), Vec::new());
    while !parser.at_end() {
        let start = parser.offset();
        let token = match parser.sees_string() {
            true => parser.string(&Trail::ROOT).map(|value| format!("{value:?}")),
            false => parser.skip_token(&Trail::ROOT).map(|()| parser.since(start).to_lowercase()),
        };
        let Ok(token) = token else { return vec![text.to_owned()] };
        tokens.push(token);
    }
    tokens
}
