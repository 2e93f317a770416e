//! How strings compare.

use std::fmt;

/// How strings compare, under Spark's canonical name. BigQuery's `und:ci` is `UNICODE_CI`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Collation(String);

impl Collation {
    /// Reads Spark's or BigQuery's name for a collation, in any letter case.
    pub fn parse(name: &str) -> Option<Self> {
        let upper = name.to_ascii_uppercase();
        let mut parts: Vec<&str> = upper.split('_').collect();
        let mut modifiers = Vec::new();
        while let [_, .., last @ ("CI" | "CS" | "AI" | "AS" | "RTRIM")] = parts[..] {
            modifiers.push(last);
            parts.pop();
        }
        let is_word = |part: &&str| {
            (2..=4).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_alphabetic())
        };
        let mut canonical = match parts[..] {
            ["UND:CI"] => "UNICODE_CI".to_owned(),
            ["UNICODE"] | ["UTF8", "BINARY" | "LCASE"] => parts.join("_"),
            [language, ref rest @ ..] if rest.len() <= 2 && parts.iter().all(is_word) => {
                // A locale: language, Script, COUNTRY.
                rest.iter().fold(language.to_lowercase(), |locale, part| match part.len() {
                    4 => format!("{locale}_{}{}", &part[..1], part[1..].to_lowercase()),
                    _ => format!("{locale}_{part}"),
                })
            }
            _ => return None,
        };
        for modifier in ["CI", "AI", "RTRIM"].into_iter().filter(|known| modifiers.contains(known))
        {
            canonical = format!("{canonical}_{modifier}");
        }
        Some(Self(canonical))
    }

    /// The canonical name.
    pub fn name(&self) -> &str {
        &self.0
    }

    /// Whether this only spells out the default, comparison by bytes.
    pub fn is_binary(&self) -> bool {
        self.0 == "UTF8_BINARY"
    }
}

impl fmt::Display for Collation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
