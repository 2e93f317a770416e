//! Names and strings as BigQuery's DDL writes them.

use std::sync::LazyLock;

use crate::text::{is_identifier, is_unprintable};

/// A name, in backticks if it needs them.
pub fn name(name: &str) -> String {
    if needs_quotes(name) { quoted(name, '`') } else { name.to_owned() }
}

/// A string in double quotes.
pub fn string(text: &str) -> String {
    quoted(text, '"')
}

fn quoted(text: &str, quote: char) -> String {
    let mut literal = String::from(quote);
    for c in text.chars() {
        match c {
            '\n' | '\r' | '\t' | '\\' => literal.extend(c.escape_default()),
            _ if c == quote => literal.extend(['\\', c]),
            _ if is_unprintable(c) => literal += &format!("\\u{:04x}", u32::from(c)),
            _ => literal.push(c),
        }
    }
    literal.push(quote);
    literal
}

/// The last few open a table constraint.
const RESERVED_WORDS: &str = "ALL AND ANY ARRAY AS ASC ASSERT_ROWS_MODIFIED AT BETWEEN BY CASE CAST COLLATE CONTAINS CREATE \
    CROSS CUBE CURRENT DEFAULT DEFINE DESC DISTINCT ELSE END ENUM ESCAPE EXCEPT EXCLUDE EXISTS EXTRACT FALSE FETCH FOLLOWING \
    FOR FROM FULL GRAPH_TABLE GROUP GROUPING GROUPS HASH HAVING IF IGNORE IN INNER INTERSECT INTERVAL INTO IS JOIN LATERAL LEFT \
    LIKE LIMIT LOOKUP MATCH_RECOGNIZE MERGE NATURAL NEW NO NOT NULL NULLS OF ON OR ORDER OUTER OVER PARTITION PRECEDING PROTO \
    QUALIFY RANGE RECURSIVE RESPECT RIGHT ROLLUP ROWS SELECT SET SOME STRUCT TABLESAMPLE THEN TO TREAT TRUE UNBOUNDED UNION \
    UNNEST USING WHEN WHERE WINDOW WITH WITHIN \
    CHECK CONSTRAINT FOREIGN PRIMARY";

fn needs_quotes(name: &str) -> bool {
    static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| RESERVED_WORDS.split(' ').collect());
    !is_identifier(name) || WORDS.iter().any(|word| word.eq_ignore_ascii_case(name))
}
