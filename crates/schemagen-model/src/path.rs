//! Where a field is: `lines[].sku`, `prices{}`, `` `odd name`.x ``.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use crate::text::{backticked, fold_case, is_unprintable, split_backticked};
use crate::{Error, ErrorKind};

/// One move from a type to a type inside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
pub enum Step<Name = String> {
    /// A struct's field: `.name`.
    Field(Name),
    /// A list's elements: `[]`.
    Element,
    /// A map's keys: `{key}`.
    Key,
    /// A map's values: `{}`.
    Value,
}

impl Step<&str> {
    /// The same step, with a name of its own.
    pub fn owned(self) -> Step {
        match self {
            Self::Field(name) => Step::Field(name.to_owned()),
            Self::Element => Step::Element,
            Self::Key => Step::Key,
            Self::Value => Step::Value,
        }
    }
}

impl<Name: AsRef<str>> Step<Name> {
    /// A field's name, or what Spark calls a part of an array or a map.
    pub fn word(&self) -> &str {
        match self {
            Self::Field(name) => name.as_ref(),
            Self::Element => "element",
            Self::Key => "key",
            Self::Value => "value",
        }
    }
}

/// The steps from the root of a schema to a place in it.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
pub struct Path(pub Vec<Step>);

impl Path {
    /// The schema as a whole.
    pub const ROOT: Self = Self(Vec::new());

    /// The path of a top-level field, whatever its name holds.
    pub fn of_column(name: impl Into<String>) -> Self {
        Self(vec![Step::Field(name.into())])
    }

    /// Whether this is the schema as a whole.
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// The name, if this is the path of a top-level field.
    pub fn only_name(&self) -> Option<&str> {
        if let [Step::Field(name)] = &self.0[..] { Some(name) } else { None }
    }

    /// The [word](Step::word) of the last step, which for a field is its name.
    pub fn last_word(&self) -> &str {
        self.0.last().map_or("", Step::word)
    }

    /// This path and one more step.
    pub fn join(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.spell(backticked))
    }
}

impl Path {
    /// The path in a form that can be shown, pasted and passed as an argument: a name with
    /// control characters is a JSON string.
    pub fn to_printable(&self) -> String {
        self.spell(|name| {
            if name.contains(is_unprintable) { escaped(name).into() } else { backticked(name) }
        })
    }

    /// The path with each name in one letter case, for an engine whose names ignore it.
    pub fn folded(&self) -> Self {
        let fold = |step: &Step| match step {
            Step::Field(name) => Step::Field(fold_case(name)),
            other => other.clone(),
        };
        Self(self.0.iter().map(fold).collect())
    }

    fn spell(&self, spell_name: impl Fn(&str) -> Cow<'_, str>) -> String {
        let mut text = String::new();
        for step in &self.0 {
            match step {
                Step::Field(name) if text.is_empty() => text += &spell_name(name),
                Step::Field(name) => text += &format!(".{}", spell_name(name)),
                Step::Element => text += "[]",
                Step::Key => text += "{key}",
                Step::Value => text += "{}",
            }
        }
        text
    }
}

/// A JSON string. serde_json would leave some unprintable characters as they are.
fn escaped(name: &str) -> String {
    let mut text = String::from('"');
    for c in name.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => text.extend(c.escape_default()),
            _ if is_unprintable(c) => text += &format!("\\u{:04x}", u32::from(c)),
            _ => text.push(c),
        }
    }
    text + "\""
}

impl FromStr for Path {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match split_path(text.trim()) {
            Some((path, "")) => Ok(path),
            _ => Err(Error::new(
                ErrorKind::Usage,
                format!(
                    "`{text}` is not a path such as lines[].sku; an odd name goes in backticks"
                ),
            )),
        }
    }
}

/// Reads a path from the start of `text`, and returns what follows it.
pub(crate) fn split_path(mut text: &str) -> Option<(Path, &str)> {
    const SUFFIXES: [(&str, Step); 3] =
        [("[]", Step::Element), ("{}", Step::Value), ("{key}", Step::Key)];
    let mut steps = Vec::new();
    loop {
        let (name, mut rest) = split_name(text)?;
        steps.push(Step::Field(name));
        while let Some((suffix, step)) =
            SUFFIXES.into_iter().find(|(suffix, _)| rest.starts_with(suffix))
        {
            steps.push(step);
            rest = &rest[suffix.len()..];
        }
        match rest.strip_prefix('.') {
            Some(next) => text = next,
            None => return Some((Path(steps), rest)),
        }
    }
}

fn split_name(text: &str) -> Option<(String, &str)> {
    if let Some(quoted) = text.strip_prefix('`') {
        return split_backticked(quoted);
    }
    if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
        let name = strings.next()?.ok()?;
        return Some((name, &text[strings.byte_offset()..]));
    }
    let (name, rest) = text.split_at(text.find(['.', '[', '{', '`', '=']).unwrap_or(text.len()));
    if name.trim().is_empty() { None } else { Some((name.trim().to_owned(), rest)) }
}

/// A path that lives on the stack of a recursive walk, and costs nothing until it is reported.
#[derive(Debug, Clone, Copy)]
pub struct Trail<'a> {
    last: Option<(&'a Trail<'a>, Step<&'a str>)>,
    depth: usize,
}

impl<'a> Trail<'a> {
    /// The start of a walk.
    pub const ROOT: Trail<'static> = Trail { last: None, depth: 0 };

    /// One step further.
    pub fn step(&'a self, step: Step<&'a str>) -> Self {
        Self { last: Some((self, step)), depth: self.depth + 1 }
    }

    /// Into a struct's field.
    pub fn field(&'a self, name: &'a str) -> Self {
        self.step(Step::Field(name))
    }

    /// Whether the walk has entered a map's key since it left the last field.
    pub fn is_in_key(&self) -> bool {
        match self.last {
            Some((_, Step::Key)) => true,
            Some((parent, Step::Element | Step::Value)) => parent.is_in_key(),
            _ => false,
        }
    }

    /// The number of steps taken.
    pub fn depth(&self) -> usize {
        self.depth
    }
}

impl From<&Trail<'_>> for Path {
    fn from(mut trail: &Trail) -> Self {
        let mut steps = Vec::with_capacity(trail.depth);
        while let Some((parent, step)) = trail.last {
            steps.push(step.owned());
            trail = parent;
        }
        steps.reverse();
        Self(steps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_printable_path_has_no_control_character_and_reads_back() {
        for (name, printed) in [
            ("a", "a[]"),
            ("a`b=", "`a``b=`[]"),
            ("\"", "`\"`[]"),
            ("a\n\"\\", r#""a\n\"\\"[]"#),
            ("\0\u{85}\u{202e}", r#""\u0000\u0085\u202e"[]"#),
        ] {
            let path = Path(vec![Step::Field(name.to_owned()), Step::Element]);
            assert_eq!(path.to_printable(), printed);
            assert_eq!(printed.parse(), Ok(path));
        }
    }
}
