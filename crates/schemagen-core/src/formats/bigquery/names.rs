//! The names that BigQuery takes.

use unicode_properties::{
    GeneralCategory as Category, GeneralCategoryGroup as Group, UnicodeGeneralCategory,
};

use crate::text::is_identifier;

const MAX_CHARACTERS: usize = 300;
const FORBIDDEN_PREFIXES: [&str; 9] = [
    "_TABLE_",
    "_FILE_",
    "_PARTITION",
    "_ROW_TIMESTAMP",
    "__ROOT__",
    "_COLIDENTIFIER",
    "_CHANGE_SEQUENCE_NUMBER",
    "_CHANGE_TYPE",
    "_CHANGE_TIMESTAMP",
];
const RESERVED_WORDS: &str = "ALL AND ANY ARRAY AS ASC ASSERT_ROWS_MODIFIED AT BETWEEN BY CASE CAST COLLATE CONTAINS CREATE \
    CROSS CUBE CURRENT DEFAULT DEFINE DESC DISTINCT ELSE END ENUM ESCAPE EXCEPT EXCLUDE EXISTS EXTRACT FALSE FETCH FOLLOWING \
    FOR FROM FULL GRAPH_TABLE GROUP GROUPING GROUPS HASH HAVING IF IGNORE IN INNER INTERSECT INTERVAL INTO IS JOIN LATERAL LEFT \
    LIKE LIMIT LOOKUP MATCH_RECOGNIZE MERGE NATURAL NEW NO NOT NULL NULLS OF ON OR ORDER OUTER OVER PARTITION PRECEDING PROTO \
    QUALIFY RANGE RECURSIVE RESPECT RIGHT ROLLUP ROWS SELECT SET SOME STRUCT TABLESAMPLE THEN TO TREAT TRUE UNBOUNDED UNION \
    UNNEST USING WHEN WHERE WINDOW WITH WITHIN \
    CHECK CONSTRAINT FOREIGN PRIMARY";

/// The rule that a column name breaks, if any.
pub(super) fn broken_rule(name: &str) -> Option<String> {
    let has_prefix = |prefix: &&str| {
        name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    if name.is_empty() {
        Some("BigQuery allows no empty name".to_owned())
    } else if name.chars().count() > MAX_CHARACTERS {
        Some(format!("BigQuery allows a name of at most {MAX_CHARACTERS} characters"))
    } else if let Some(prefix) = FORBIDDEN_PREFIXES.into_iter().find(has_prefix) {
        Some(format!("BigQuery allows no name that starts with {prefix}"))
    } else {
        name.chars()
            .find(|c| !is_allowed(*c))
            .map(|c| format!("BigQuery allows no `{c}` in a name"))
    }
}

fn is_allowed(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || "_&%=+:'<>#| \t".contains(c)
        || matches!(c.general_category_group(), Group::Letter | Group::Number | Group::Mark)
        || matches!(
            c.general_category(),
            Category::ConnectorPunctuation | Category::DashPunctuation | Category::SpaceSeparator
        )
}

/// Whether DDL needs backticks around a name. The last few words open a table constraint.
pub(super) fn needs_quotes(name: &str) -> bool {
    static WORDS: std::sync::LazyLock<Vec<&str>> =
        std::sync::LazyLock::new(|| RESERVED_WORDS.split(' ').collect());
    !is_identifier(name) || WORDS.iter().any(|word| word.eq_ignore_ascii_case(name))
}
