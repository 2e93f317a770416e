//! Descriptions as doc comments that rustdoc will never run and no lint minds.

use crate::text::printable;

/// The lines of the comment. Anything that Markdown could take for a block goes in a text fence.
pub(super) fn doc_lines(description: &str) -> Vec<String> {
    let lines = description
        .trim()
        .lines()
        .map(|line| printable(line.replace('\t', "    ").trim_end()).into_owned());
    let mut lines: Vec<_> = lines.collect();
    // Only a letter is sure to open no list, quote, fence or indented block.
    let is_prose = |line: &String| {
        line.is_empty() || line.starts_with(char::is_alphabetic) && !line.contains("[^")
    };
    if !lines.iter().all(is_prose) {
        let longest_run = description.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        lines.insert(0, format!("{fence}text"));
        lines.push(fence);
    }
    lines
}
