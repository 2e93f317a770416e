//! The words that open a statement about a table, which are the same in every dialect.

use crate::syntax::Parser;

/// The words that may stand before `TABLE`. The last few are those of other databases.
const KINDS: [&str; 17] = [
    "EXTERNAL",
    "TEMP",
    "TEMPORARY",
    "GLOBAL",
    "LOCAL",
    "MANAGED",
    "TRANSACTIONAL",
    "SNAPSHOT",
    "PRIVATE",
    "STREAMING",
    "INCREMENTAL",
    "LIVE",
    "TRANSIENT",
    "UNLOGGED",
    "VOLATILE",
    "MULTISET",
    "DYNAMIC",
];

/// All of a `CREATE TABLE` before the name.
pub(super) struct Header {
    /// Such as `EXTERNAL`.
    pub kinds: Vec<&'static str>,
    /// It leaves a table that exists as it is.
    pub keeps_existing: bool,
    /// Its words are only Spark's.
    pub is_sparks: bool,
}

impl Header {
    /// Passes the header, if one comes next.
    pub fn eat(parser: &mut Parser) -> Option<Self> {
        let mut ahead = parser.clone();
        let verb =
            ahead.eat_any(&["CREATE OR REPLACE", "CREATE OR REFRESH", "CREATE", "REPLACE"])?;
        let kinds: Vec<_> = std::iter::from_fn(|| ahead.eat_any(&KINDS)).collect();
        if !ahead.eat("TABLE") {
            return None;
        }
        let is_named_function = ahead.sees("FUNCTION (") || ahead.sees("FUNCTION .");
        if ahead.sees("FUNCTION") && !is_named_function {
            return None;
        }
        let keeps_existing = ahead.eat("IF NOT EXISTS");
        let is_sparks = matches!(verb, "CREATE OR REFRESH" | "REPLACE")
            || kinds.iter().any(|kind| matches!(*kind, "STREAMING" | "LIVE" | "TRANSACTIONAL"))
            || ahead.sees("IDENTIFIER (");
        *parser = ahead;
        Some(Self { kinds, keeps_existing, is_sparks })
    }
}
