//! Wording shared by every message.

use std::borrow::Cow;

/// Whether a character could move the cursor, start an escape sequence or reorder what is shown.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes what a terminal would act on, so that a user's text stays one line of text.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    Cow::Owned(escaped)
}

/// The first `limit` characters, with an ellipsis if there were more.
pub fn shortened(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// `1 record`, `2 records`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The candidate that `word` most likely misspells, ignoring case.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = shortened(word, 80).to_lowercase();
    let distance = |known: &str| strsim::osa_distance(&word, &shortened(known, 80).to_lowercase());
    let (distance, known) =
        candidates.into_iter().map(|known| (distance(known), known)).min_by_key(|pair| pair.0)?;
    (distance <= word.chars().count().div_ceil(3)).then_some(known)
}

/// Says that `word` is no known `what`, and names the nearest one, or else all of them.
pub fn unknown(what: &str, word: &str, known: &[&str]) -> String {
    let shown = shortened(word, 60);
    match nearest(word, known.iter().copied()) {
        Some(near) => format!("unknown {what} `{shown}`; did you mean `{near}`?"),
        None => format!("unknown {what} `{shown}`; expected one of {}", known.join(", ")),
    }
}

/// Finds the value whose name is `word`, in any letter case.
pub fn choose<T: Copy>(what: &str, word: &str, choices: &[(&str, T)]) -> crate::Result<T> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    found.map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        crate::Error::new(crate::ErrorKind::Usage, unknown(what, word, &names))
    })
}

/// A key under which names that differ only by case are equal, as in Spark and BigQuery.
pub fn fold_case(name: &str) -> String {
    name.to_lowercase()
}

/// Whether a name is `[A-Za-z_][A-Za-z0-9_]*`.
pub fn is_identifier(name: &str) -> bool {
    name.bytes().next().is_some_and(|first| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// A name as Spark and our paths write it: bare if it can be, else in backticks.
pub fn backticked(name: &str) -> Cow<'_, str> {
    if is_identifier(name) { name.into() } else { format!("`{}`", name.replace('`', "``")).into() }
}

/// Splits what follows an opening backtick into the name and the rest.
pub(crate) fn split_backticked(mut text: &str) -> Option<(String, &str)> {
    let mut name = String::new();
    loop {
        let (part, rest) = text.split_once('`')?;
        name.push_str(part);
        let Some(rest) = rest.strip_prefix('`') else { return Some((name, rest)) };
        name.push('`');
        text = rest;
    }
}

/// The line and column, both from 1, of a byte offset.
pub fn line_and_column(text: &str, offset: usize) -> (u64, u64) {
    let before = text.get(..offset).unwrap_or(text);
    let line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() as u64 + 1, line.chars().count() as u64 + 1)
}

/// A key under which `V2_a.sql` comes before `V10_b.sql`.
pub fn natural_order(name: &str) -> Vec<u8> {
    let mut key = Vec::new();
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.extend(std::iter::repeat_n(b'0', 24_usize.saturating_sub(run.len())));
        }
        key.extend(run);
    }
    key
}
