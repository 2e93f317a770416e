//! The name of a table.

use std::fmt;

use crate::syntax::template_length;
use crate::text::fold_case;

/// A name in its parts, such as project, dataset and table. A part may hold a template.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
pub struct TableName(pub Vec<String>);

impl TableName {
    /// Splits a name at each dot that is not in a template, as in `{{ params.dataset }}.orders`.
    pub fn parse(text: &str) -> Self {
        let (mut parts, mut start, mut past_template) = (Vec::new(), 0, 0);
        for (at, c) in text.char_indices() {
            if at < past_template {
                continue;
            } else if let Some(length) = template_length(&text[at..]) {
                past_template = at + length;
            } else if c == '/' {
                // The rest is a path, as in delta.`/data/a.b`.
                break;
            } else if c == '.' {
                parts.push(text[start..at].to_owned());
                start = at + 1;
            }
        }
        parts.push(text[start..].to_owned());
        Self(parts)
    }

    /// The table's own part.
    pub fn last(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    /// Up to `count` of its last parts as one word that any file may be called. A template leaves
    /// only its variable's name.
    pub fn as_file_stem(&self, count: usize) -> String {
        let parts = &self.0[self.0.len().saturating_sub(count)..];
        let words = parts
            .iter()
            .flat_map(|part| part.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)));
        let joined = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
        // A file's name has at most 255 bytes.
        if joined.is_empty() {
            "table".to_owned()
        } else {
            joined[..joined.floor_char_boundary(200)].to_owned()
        }
    }

    /// The same name below `parents`.
    pub fn within(&self, parents: &[String]) -> Self {
        Self([parents, &self.0].concat())
    }

    /// The name after `RENAME TO new`, where a bare name stays in its database.
    pub fn renamed(&self, new: &Self) -> Self {
        new.within(&self.0[..self.0.len().saturating_sub(new.0.len())])
    }

    /// Whether its last parts are those of `end`, in any letter case.
    pub fn ends_with(&self, end: &Self) -> bool {
        self.0.len() >= end.0.len() && self.agrees_with(end)
    }

    /// Whether both could name one table: one only says more of where it is.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let mut pairs = self.0.iter().rev().zip(other.0.iter().rev());
        pairs.all(|(mine, theirs)| mine == theirs || fold_case(mine) == fold_case(theirs))
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.join("."))
    }
}

#[cfg(test)]
mod tests {
    use super::TableName;

    #[test]
    fn a_dot_in_a_template_splits_nothing() {
        let name = TableName::parse("${env.p}.{{ a.b }}_raw.%(x.y)s.orders");
        assert_eq!(name.0, ["${env.p}", "{{ a.b }}_raw", "%(x.y)s", "orders"]);
    }

    #[test]
    fn a_name_ends_with_whole_parts_only() {
        let name = TableName::parse("shop.raw.Orders");
        assert!(name.ends_with(&TableName::parse("RAW.orders")));
        assert!(!name.ends_with(&TableName::parse("aw.orders")));
        assert!(!name.ends_with(&TableName::parse("eu.shop.raw.orders")));
    }
}
