//! Spark's datetime patterns, such as `dd/MM/yyyy HH:mm`.

mod matching;

use std::iter::Peekable;
use std::str::{Chars, FromStr};

pub use matching::Matched;

use crate::{Error, ErrorKind, Result};

/// A pattern whose letters are all supported.
#[derive(Debug, Clone)]
pub struct Pattern(Vec<Part>);

#[derive(Debug, Clone)]
enum Part {
    Text(String),
    /// A letter, and how often it is repeated.
    Letter(char, usize),
    /// What stands in square brackets.
    Optional(Vec<Part>),
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = parse(&mut text.chars().peekable(), 0).and_then(|parts| {
            refuse_unclear_numbers(&parts, None)?;
            refuse_slips(&parts)?;
            Ok(parts)
        });
        parts
            .map(Self)
            .map_err(|why| Error::new(ErrorKind::Usage, format!("the pattern `{text}` {why}")))
    }
}

/// Reads up to the bracket that closes these parts.
fn parse(rest: &mut Peekable<Chars>, depth: usize) -> Result<Vec<Part>, String> {
    const MAX_DEPTH: usize = 20;
    let mut parts = Vec::new();
    while let Some(next) = rest.next() {
        parts.push(match next {
            ']' if depth > 0 => break,
            '[' if depth < MAX_DEPTH => Part::Optional(parse(rest, depth + 1)?),
            '[' | ']' | '{' | '}' | '#' => return Err(format!("cannot have `{next}` there")),
            '\'' => Part::Text(quoted(rest)?),
            letter if letter.is_ascii_alphabetic() => {
                let count = 1 + std::iter::from_fn(|| rest.next_if_eq(&letter)).count();
                if !is_supported(letter, count) {
                    let letters = letter.to_string().repeat(count);
                    return Err(format!(
                        "has `{letters}`, which is not supported; the letters are y M d H h m s S a X x Z z VV"
                    ));
                }
                Part::Letter(letter, count)
            }
            other => Part::Text(other.to_string()),
        });
    }
    Ok(parts)
}

/// After an opening quote. Two quotes in a row stand for one.
fn quoted(rest: &mut Peekable<Chars>) -> Result<String, String> {
    let mut text = String::new();
    loop {
        match rest.next().ok_or("has a quote that is not closed")? {
            '\'' if rest.next_if_eq(&'\'').is_none() => break,
            other => text.push(other),
        }
    }
    Ok(if text.is_empty() { "'".to_owned() } else { text })
}

fn is_supported(letter: char, count: usize) -> bool {
    matches!(
        (letter, count),
        ('y', 1 | 2 | 4)
            | ('M', 1..=4)
            | ('d' | 'H' | 'h' | 'm' | 's', 1 | 2)
            | ('S', 1..=9)
            | ('a', 1)
            | ('X' | 'x' | 'Z' | 'z', 1..=3)
            | ('V', 2)
    )
}

/// Spark reads numbers in a row only if each has a fixed width, and no bracket parts them.
/// `before` is the number that the parts follow, if any.
fn refuse_unclear_numbers(parts: &[Part], mut before: Option<(char, usize)>) -> Result<(), String> {
    let mut is_parted = true;
    for part in parts {
        match *part {
            Part::Letter(letter, count)
                if "ydHhmsS".contains(letter) || letter == 'M' && count < 3 =>
            {
                if let Some((other, width)) = before
                    && (is_parted && other == 'y'
                        || width == 1
                        || count == 1
                        || letter == 'S'
                        || other == 'S')
                {
                    return Err(format!(
                        "has `{letter}` right after `{other}`, which is not supported; part them"
                    ));
                }
                (before, is_parted) = (Some((letter, count)), false);
            }
            Part::Optional(ref inner) => {
                refuse_unclear_numbers(inner, before)?;
                is_parted = true;
            }
            _ => before = None,
        }
    }
    Ok(())
}

/// Spark takes these patterns, but reads no value or a wrong one with them.
fn refuse_slips(parts: &[Part]) -> Result<(), String> {
    let mut required = Vec::new();
    for part in parts {
        if let Part::Letter(letter, _) = part {
            if required.contains(letter) {
                return Err(format!("has `{letter}` twice; `M` is the month and `m` the minute"));
            }
            required.push(*letter);
        }
    }
    let has = |letter| has_letter(parts, letter);
    if has('d') && !has('M') {
        Err("has a day but no month; `M` is the month and `m` the minute".to_owned())
    } else if required.contains(&'H') && (has('a') || has('h')) {
        Err("has `H`, which counts 24 hours; `a` goes with `h`".to_owned())
    } else {
        Ok(())
    }
}

fn has_letter(parts: &[Part], wanted: char) -> bool {
    parts.iter().any(|part| match part {
        Part::Letter(letter, _) => *letter == wanted,
        Part::Optional(inner) => has_letter(inner, wanted),
        Part::Text(_) => false,
    })
}
