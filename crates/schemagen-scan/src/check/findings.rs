//! Turns the counts of a check into findings, each with its remedy.

use schemagen_core::engines::{self, Effect, Problem};
use schemagen_core::text::fold_case;
use schemagen_core::{DataType, Remedy, Step, TypeOverride};

use super::evidence::{Count, Evidence, NAMED_KEYS};
use super::{Example, Finding};
use crate::columns::{Column, Columns, Holds};
use crate::pool::Ledger;
use crate::scanner::{Kind, NodeId};

/// In the order of the schema.
pub(super) fn from_evidence(
    mut evidence: Evidence,
    columns: &Columns,
    ledger: &Ledger,
) -> Vec<Finding> {
    let mut counts = Vec::from_iter(std::mem::take(&mut evidence.counts));
    counts.sort_by_key(|(key, _)| *key);
    let mut findings = Vec::new();
    for ((node, problem, effect), count) in counts {
        if problem == Problem::UnknownKey
            && let Some(keys) = evidence.unknown_keys.remove(&node)
            && !keys.are_too_many
        {
            let mut keys = Vec::from_iter(keys.by_name);
            keys.sort_by(|a, b| a.0.cmp(&b.0));
            for (name, count) in keys {
                let finding = unknown_key(&String::from_utf8_lossy(&name), node, effect, columns);
                findings.push(with_count(finding, count, ledger));
            }
        } else {
            let detail = detail(columns.get(node), problem, columns);
            let mut finding = Finding::new(columns.path(node), problem, effect, detail);
            finding.remedy = remedy(node, problem, &evidence, columns);
            findings.push(with_count(finding, count, ledger));
        }
    }
    findings.extend(doubts(&evidence, columns));
    findings
}

/// A finding for each column with values, if no value of its type is sure to load.
fn doubts(evidence: &Evidence, columns: &Columns) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (node, column) in (0..).map(NodeId).zip(&columns.all) {
        let count = evidence.taken[node.index()][Kind::Object as usize];
        if let Some(why) = columns.engine.rules().doubt(&column.data_type).filter(|_| count > 0) {
            let finding =
                Finding::new(columns.path(node), Problem::Schema, Effect::MayFail, why.to_owned());
            findings.push(Finding { count, ..finding });
        }
    }
    findings
}

fn with_count(finding: Finding, count: Count, ledger: &Ledger) -> Finding {
    let examples = (count.examples.into_iter())
        .filter_map(|(place, value)| Some(Example { location: ledger.locate(place)?, value }));
    Finding { count: count.total, examples: examples.collect(), ..finding }
}

fn remedy(
    node: NodeId,
    problem: Problem,
    evidence: &Evidence,
    columns: &Columns,
) -> Option<Remedy> {
    let (column, rules) = (columns.get(node), columns.engine.rules());
    let set = |node, data_type| Remedy::Set(TypeOverride { path: columns.path(node), data_type });
    let is_parsed = column.holds == Holds::Anything && column.data_type != rules.any_value_type();
    Some(match problem {
        // What the engine cannot parse whole, it may be able to keep as text.
        _ if is_parsed
            && (problem.is_about_value()
                || problem == Problem::RepeatedKey && column.is_inside) =>
        {
            set(node, rules.any_value_type())
        }
        _ if problem.is_about_value() && column.holds == Holds::Anything => Remedy::RewriteFiles,
        _ if problem.is_about_value() && column.holds != Holds::Scalar => {
            set(node, rules.any_value_type())
        }
        _ if problem.is_about_value() => set(node, type_for_data(node, evidence, columns)?),
        Problem::Null if column.step == Step::Element && !rules.has_null_arrays() => {
            set(column.parent, rules.any_value_type())
        }
        Problem::Null | Problem::Missing | Problem::UnknownKey => Remedy::Grow,
        _ => Remedy::RewriteFiles,
    })
}

/// The narrowest type that takes every value of a column that is not nested.
fn type_for_data(node: NodeId, evidence: &Evidence, columns: &Columns) -> Option<DataType> {
    let (column, (refused, other_types)) =
        (&columns.get(node).data_type, evidence.refused.get(&node)?);
    let of_same_sort = refused.types_of_same_sort(column, columns.engine).into_iter().next();
    let found = of_same_sort
        .or_else(|| other_types.narrowest(column, &evidence.kinds_taken(node), columns));
    Some(found.unwrap_or_else(|| columns.engine.rules().any_value_type()))
}

fn unknown_key(name: &str, object: NodeId, effect: Effect, columns: &Columns) -> Finding {
    let folded = fold_case(name);
    let twin =
        columns.get(object).members.iter().find_map(|member| match &columns.get(*member).step {
            Step::Field(known) if fold_case(known) == folded => Some(known),
            _ => None,
        });
    // Further in, growing the schema makes the object around such a key JSON.
    let broken_rule =
        columns.engine.rules().broken_name_rule(name).filter(|_| object == NodeId::ROOT);
    let (problem, detail, remedy) = match (twin, broken_rule) {
        (Some(twin), _) => (
            Problem::NearMiss,
            format!("the schema has `{twin}`, and keys match by case"),
            Remedy::Rename,
        ),
        (None, Some(rule)) => (
            Problem::UnknownKey,
            format!("{rule}, so the key must be renamed in the data"),
            Remedy::Rename,
        ),
        (None, None) => {
            (Problem::UnknownKey, "the schema has no such field".to_owned(), Remedy::Grow)
        }
    };
    let path = columns.path(object).join(Step::Field(name.to_owned()));
    Finding { remedy: Some(remedy), ..Finding::new(path, problem, effect, detail) }
}

fn detail(column: &Column, problem: Problem, columns: &Columns) -> String {
    match (problem, column.holds) {
        (Problem::Null | Problem::Missing, _) => "a value is required".to_owned(),
        (Problem::RepeatedKey, _) => "its object has the key already".to_owned(),
        (Problem::BadText, _) => "a string has half of a surrogate pair".to_owned(),
        (Problem::Overflow, Holds::Anything) => "a string or a number is too large".to_owned(),
        (Problem::UnknownKey, _) => {
            format!("over {NAMED_KEYS} keys that the schema lacks; if they are data, this is a map")
        }
        (_, Holds::List) => "the schema says ARRAY".to_owned(),
        (_, Holds::Map) => "the schema says MAP".to_owned(),
        (_, Holds::Struct) => "the schema says STRUCT".to_owned(),
        _ => {
            let named = engines::TypeInField { data_type: &column.data_type, field: None };
            format!("the schema says {}", columns.engine.rules().type_name(named))
        }
    }
}
