//! Identifiers for any text. They are ASCII, since compilers warn of or normalise much else.

use std::collections::{HashMap, HashSet};

use heck::{ToSnakeCase, ToUpperCamelCase};

/// The words of a name, with a word for a leading sign so that `+1` and `-1` differ.
fn words(name: &str) -> String {
    let sign = match name.as_bytes() {
        [b'+', b'0'..=b'9', ..] => "plus ",
        [b'-', b'0'..=b'9', ..] => "minus ",
        _ => "",
    };
    format!("{sign}{}", with_whole_acronyms(&deunicode::deunicode_with_tofu(name, " ")))
}

/// Capitals and then small letters usually end one word before the last capital, as in `XMLFile`.
/// But `IDs` and `IPv4` are one word each, so they become `Ids` and `Ipv4`.
fn with_whole_acronyms(ascii: &str) -> String {
    let mut bytes = ascii.as_bytes().to_vec();
    let mut start = 0;
    for run in ascii.as_bytes().chunk_by(|a, b| a.is_ascii_uppercase() == b.is_ascii_uppercase()) {
        let end = start + run.len();
        let is_whole = match ascii.as_bytes()[end..] {
            // In `HTTPIsOn` and `JSONAsText`, a word of two letters follows.
            [b's', b'A'..=b'Z', ..] if run.len() > 3 && matches!(run, [.., b'I' | b'A']) => false,
            [b's', next, ..] => !next.is_ascii_lowercase(),
            [b's'] | [b'v', b'0'..=b'9', ..] => true,
            _ => false,
        };
        if is_whole && run[0].is_ascii_uppercase() {
            bytes[start + 1..end].make_ascii_lowercase();
        }
        start = end;
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn or_prefixed(name: String, fallback: &str, joint: &str) -> String {
    match name.chars().next() {
        None => fallback.to_owned(),
        Some(first) if first.is_ascii_digit() => format!("{fallback}{joint}{name}"),
        Some(_) => name,
    }
}

pub fn snake_case(name: &str) -> String {
    or_prefixed(words(name).to_snake_case(), "field", "_")
}

pub fn pascal_case(name: &str) -> String {
    or_prefixed(words(name).to_upper_camel_case(), "Record", "")
}

/// As close to a file's name as an `import` or a `mod` allows.
pub fn module_name(stem: &str, is_keyword: impl Fn(&str) -> bool) -> String {
    let name = stem.replace(|c: char| !c.is_alphanumeric(), "_");
    let prefix = if name.starts_with(char::is_numeric) { "_" } else { "" };
    format!("{prefix}{name}{}", if is_keyword(&name) { "_" } else { "" })
}

/// The name of one element of a list, where English makes that plain.
pub fn singular(name: &str) -> String {
    let ends = |suffixes: &[&str]| suffixes.iter().any(|suffix| name.ends_with(suffix));
    match name.len() {
        _ if ends(&["ss", "us", "is", "eries", "ecies", "ews", "ias"]) => name.to_owned(),
        length if ends(&["ovies", "ookies", "aches"]) => name[..length - 1].to_owned(),
        length @ 5.. if ends(&["ies"]) => format!("{}y", &name[..length - 3]),
        length if ends(&["sses", "xes", "ches", "shes", "tuses", "iases"]) => {
            name[..length - 2].to_owned()
        }
        length @ 3.. if ends(&["s"]) => name[..length - 1].to_owned(),
        _ => name.to_owned(),
    }
}

/// The names taken in one scope.
#[derive(Default)]
pub struct Scope {
    taken: HashSet<String>,
    /// The last number put after each name, so that many equal names stay cheap.
    numbers: HashMap<String, usize>,
}

impl Scope {
    pub fn try_take(&mut self, name: &str) -> bool {
        !self.taken.contains(name) && self.taken.insert(name.to_owned())
    }

    /// The name or, if that is taken, the name and a number.
    pub fn take(&mut self, name: &str, joint: &str) -> String {
        let mut candidate = name.to_owned();
        while !self.try_take(&candidate) {
            let number =
                self.numbers.entry(name.to_owned()).and_modify(|number| *number += 1).or_insert(2);
            candidate = format!("{name}{joint}{number}");
        }
        candidate
    }
}

#[cfg(test)]
mod tests {
    use super::{pascal_case, snake_case};

    #[test]
    fn an_acronym_is_one_word() {
        for (name, snake) in [
            ("ownerIDs", "owner_ids"),
            ("URLsSeen", "urls_seen"),
            ("topAPIs_v2", "top_apis_v2"),
            ("clientIPv6Address", "client_ipv6_address"),
            ("XMLHttpRequest", "xml_http_request"),
            ("HTTPIsOn", "http_is_on"),
            ("DBAssets", "db_assets"),
        ] {
            assert_eq!(snake_case(name), snake);
        }
        assert_eq!(pascal_case("ownerIDs"), "OwnerIds");
    }
}
