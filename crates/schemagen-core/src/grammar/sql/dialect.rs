//! Which dialect a `CREATE TABLE` is in, and what to say if that is a guess.

use super::ROOT;
use super::header::Header;
use crate::engines::TypeInField;
use crate::syntax::{Dialect, Parser};
use crate::{Engine, Error, Loss, LossKind, Result, Schema};

const SPARK_CLAUSES: [&str; 12] = [
    "USING",
    "STORED AS",
    "STORED BY",
    "ROW FORMAT",
    "PARTITIONED BY",
    "CLUSTERED BY",
    "CLUSTER BY (",
    "SKEWED BY",
    "TBLPROPERTIES",
    "DEFAULT COLLATION",
    "SHALLOW CLONE",
    "DEEP CLONE",
];
/// These are clauses only before a string, since a column may have their names.
const SPARK_CLAUSES_WITH_TEXT: [&str; 2] = ["COMMENT", "LOCATION"];
const BIGQUERY_CLAUSES: [&str; 4] =
    ["PARTITION BY", "DEFAULT COLLATE", "WITH PARTITION COLUMNS", "WITH CONNECTION"];

/// A clause that only one dialect has.
struct Mark {
    dialect: Dialect,
    clause: &'static str,
}

/// The dialects in which to read the rest of a statement, and whether the first that fits is then
/// taken for sure. `named` is the one that the user gave.
pub(super) fn dialects_for(
    parser: &Parser,
    header: &Header,
    named: Option<Dialect>,
) -> Result<(Vec<Dialect>, bool)> {
    let of_header =
        header.is_sparks.then_some(Mark { dialect: Dialect::Spark, clause: "the way it opens" });
    let found = of_header.or_else(|| mark(parser.clone()));
    let is_weak = found.as_ref().is_some_and(|mark| mark.clause == "OPTIONS");
    match (named, found.filter(|_| !is_weak)) {
        (Some(named), Some(Mark { dialect, clause })) if named != dialect => {
            let (found, named, clause) =
                (engine_of(dialect), engine_of(named), clause.trim_end_matches(" ("));
            let error =
                Error::schema(format!("{clause} shows that this is {found}'s, not {named}'s"));
            Err(error.with_hint("`schemagen convert` detects the dialect"))
        }
        (Some(dialect), _) | (None, Some(Mark { dialect, .. })) => Ok((vec![dialect], true)),
        (None, None) => Ok((vec![Dialect::BigQuery, Dialect::Spark], is_weak)),
    }
}

/// The surest mark in the rest of a statement, up to its query.
fn mark(mut parser: Parser) -> Option<Mark> {
    let mut weak = None;
    while !parser.at_end() && !parser.sees_any(&["AS", "SELECT"]) {
        let mut ahead = parser.clone();
        if let Some(clause) =
            ahead.eat_any(&SPARK_CLAUSES).filter(|_| !ahead.at_end() && !ahead.sees(","))
        {
            return Some(Mark { dialect: Dialect::Spark, clause });
        } else if let Some(clause) = ahead.eat_any(&BIGQUERY_CLAUSES) {
            return Some(Mark { dialect: Dialect::BigQuery, clause });
        } else if let Some(clause) = ahead.eat_any(&SPARK_CLAUSES_WITH_TEXT) {
            if ahead.sees_string() {
                return Some(Mark { dialect: Dialect::Spark, clause });
            }
        } else if let Some(clause) = ahead.eat_any(&["OPTIONS", "CLUSTER BY"]) {
            // Spark has these too, but beside `USING`, or with brackets.
            let is_sparks = ahead.sees_any(&["AUTO", "NONE"]);
            let dialect = if is_sparks { Dialect::Spark } else { Dialect::BigQuery };
            weak = Some(Mark { dialect, clause });
        }
        if parser.skip(ROOT).is_err() {
            break;
        }
    }
    weak
}

pub(super) fn engine_of(dialect: Dialect) -> Engine {
    if dialect == Dialect::BigQuery { Engine::BigQuery } else { Engine::Spark }
}

#[cfg(feature = "files")]
pub fn dialect_of(engine: Engine) -> Dialect {
    let mut dialects = [Dialect::BigQuery, Dialect::Spark].into_iter();
    dialects.find(|dialect| engine_of(*dialect) == engine).unwrap_or(Dialect::Spark)
}

/// A note for each type that the other dialect would have given otherwise.
pub(super) fn notes_on_guess(taken: &Schema, other: &Schema) -> Vec<Loss> {
    let (Some(engine), Some(other_engine)) = (taken.engine, other.engine) else {
        return Vec::new();
    };
    let why = format!(
        "the statement fits both dialects, and is read as {engine}'s; --from {}-ddl reads it as {other_engine}'s",
        other_engine.name()
    );
    let mut other_types = Vec::new();
    other.visit(|_, data_type, _| other_types.push(data_type));
    let (mut other_types, mut notes) = (other_types.into_iter(), Vec::new());
    taken.visit(|trail, data_type, field| {
        if let Some(theirs) = other_types.next()
            && !data_type.is_nested()
            && theirs != data_type
        {
            let ours = engine.rules().type_name(TypeInField { data_type, field });
            let what = format!("is {ours}, where {other_engine} would have {theirs}");
            notes.push(Loss::new(LossKind::Dialect, trail, what, &why));
        }
    });
    notes
}
