//! What stands between tokens: spaces, comments and the tags of a template.

use super::Dialect;

/// A longer text in braces is taken for something other than a placeholder.
const LONGEST_PLACEHOLDER: usize = 2000;

/// How many of Jinja's `{% … %}` there were.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tags {
    /// Those that repeat text, or bring it from elsewhere.
    pub generating: u32,
    /// Those that open a condition.
    pub conditions: u32,
}

impl Tags {
    fn count(&mut self, tag: &str) {
        let mut words = tag.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        match words.next() {
            Some("for" | "include" | "call") => self.generating += 1,
            Some("if") => self.conditions += 1,
            _ => {}
        }
    }
}

/// The text from its first token on.
pub(super) fn past_blanks<'t>(mut text: &'t str, dialect: Dialect, tags: &mut Tags) -> &'t str {
    loop {
        text = text.trim_start();
        let past_line = || Some(text.split_once(['\n', '\r']).map_or("", |(_, rest)| rest));
        let rest = match text.as_bytes() {
            [b'-', b'-', ..] => past_line(),
            [b'#', ..] if dialect == Dialect::BigQuery => past_line(),
            [b'/', b'*', ..] => past_comment(&text[2..]),
            [b'{', b'#', ..] => text[2..].split_once("#}").map(|(_, rest)| rest),
            [b'{', b'%', ..] => text[2..].split_once("%}").map(|(tag, rest)| {
                tags.count(tag);
                rest
            }),
            _ => None,
        };
        match rest {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}

/// Spark's comments nest, and those of Hive and BigQuery do not. So an inner `/*` counts only if it
/// is no part of a glob, and the next mark after the comment closes it.
fn past_comment(text: &str) -> Option<&str> {
    let (comment, mut rest) = text.split_once("*/")?;
    let stands_apart = |(at, _): &(usize, &str)| {
        comment[..*at].ends_with(|c: char| c.is_whitespace() || c == ',') || *at == 0
    };
    for _inner in comment.match_indices("/*").filter(stands_apart) {
        let until_next = rest.split_once("/*").map_or(rest, |(before, _)| before);
        let Some(end) = until_next.find("*/") else { break };
        rest = &rest[end + 2..];
    }
    Some(rest)
}

/// The bytes of the `{{ x }}`, `${x}`, `{x}` or `%(x)s` that the text starts with.
pub fn template_length(text: &str) -> Option<usize> {
    let start = &text.as_bytes()[..text.len().min(LONGEST_PLACEHOLDER)];
    match start {
        [b'%', b'(', ..] => Some(start.windows(2).position(|pair| pair == b")s")? + 2),
        [b'{', ..] | [b'$', b'{', ..] => {
            let mut depth = 0;
            let last = start.iter().position(|byte| {
                depth += i32::from(*byte == b'{') - i32::from(*byte == b'}');
                *byte == b'}' && depth == 0
            });
            Some(last? + 1)
        }
        _ => None,
    }
}
