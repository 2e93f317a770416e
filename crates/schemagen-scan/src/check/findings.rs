//! Turns the counts of a check into findings, each with its remedy.

use schemagen_core::engines::{self, Effect, Problem, Refused};
use schemagen_core::text::fold_case;
use schemagen_core::{Remedy, Step, TypeOverride};

use super::evidence::{Count, Evidence, NAMED_KEYS};
use super::{Example, Finding};
use crate::columns::{Column, Columns, Holds};
use crate::pool::Ledger;
use crate::scanner::NodeId;

/// In the order of the schema.
pub(super) fn from_evidence(
    mut evidence: Evidence,
    columns: &Columns,
    ledger: &Ledger,
) -> Vec<Finding> {
    let mut counts = Vec::from_iter(evidence.counts);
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
            finding.remedy = remedy(node, problem, evidence.refused.get(&node), columns);
            findings.push(with_count(finding, count, ledger));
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
    refused: Option<&Refused>,
    columns: &Columns,
) -> Option<Remedy> {
    let (column, rules) = (columns.get(node), columns.engine.rules());
    let set = |node, data_type| Remedy::Set(TypeOverride { path: columns.path(node), data_type });
    Some(match problem {
        _ if problem.is_about_value() && column.holds != Holds::Scalar => {
            set(node, rules.any_value_type())
        }
        _ if problem.is_about_value() => {
            set(node, refused?.wider_type(&column.data_type, columns.engine))
        }
        Problem::Null if column.step == Step::Element && !rules.has_null_arrays() => {
            set(column.parent, rules.any_value_type())
        }
        Problem::Null | Problem::Missing | Problem::UnknownKey => Remedy::Grow,
        _ => Remedy::RewriteFiles,
    })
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
