//! The rows of a result, as Spark's `show()`, Beeline, a shell or a CSV export prints them.

/// One line, with three cells of which the last may be empty.
pub(super) struct Row {
    pub line: u64,
    pub cells: [String; 3],
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Bars,
    Commas,
    /// Tabs, or the spaces that they became when they were pasted.
    Aligned,
}

/// The result's heading comes after at most this many lines of prompts and logs.
const LINES_BEFORE: usize = 60;

/// The index of the line that has these names of columns, and perhaps one more.
pub(super) fn heading(text: &str, names: &[&str]) -> Option<usize> {
    text.lines().take(LINES_BEFORE).position(|line| {
        let words = line
            .split(|c: char| c.is_whitespace() || "|,#\"".contains(c))
            .filter(|word| !word.is_empty());
        let words: Vec<_> = words.take(names.len() + 2).collect();
        words.starts_with(names) && matches!(words[names.len()..], [] | ["comment"])
    })
}

/// The rows below the heading, or all if there is none.
pub(super) fn rows(text: &str, heading: Option<usize>) -> Vec<Row> {
    let title = heading.and_then(|index| text.lines().nth(index)).unwrap_or_default();
    let style = match (title.contains('|'), title.contains(',')) {
        (true, _) => Style::Bars,
        (_, true) => Style::Commas,
        _ => Style::Aligned,
    };
    let lines = (1..).zip(text.lines()).skip(heading.map_or(0, |index| index + 1));
    let is_border = |line: &str| line.chars().all(|c| "+-|=: \t".contains(c));
    let is_row = |line: &str| {
        !is_border(line) && (style != Style::Bars || line.trim_start().starts_with('|'))
    };
    let mut whole = Vec::<(u64, String)>::new();
    // A cell in quotes may take several lines.
    let mut is_in_cell = false;
    for (number, line) in lines {
        match whole.last_mut() {
            Some((_, text)) if is_in_cell => *text += &format!("\n{line}"),
            _ if is_row(line) => whole.push((number, line.to_owned())),
            _ => continue,
        }
        is_in_cell ^= style == Style::Commas && line.matches('"').count() % 2 == 1;
    }
    let row = |(line, text): (u64, String)| Row {
        line,
        cells: cells(&text, style).map(|cell| cell.trim().to_owned()),
    };
    whole.into_iter().map(row).collect()
}

/// The text of a result of one column, with each line where it was.
pub(super) fn only_cell(text: &str, heading: usize) -> String {
    let mut lines: Vec<_> = text.lines().map(inside_bars).collect();
    for (index, (line, whole)) in lines.iter_mut().zip(text.lines()).enumerate() {
        if index <= heading || !whole.trim_start().starts_with('|') {
            *line = "";
        }
    }
    let is_one_line = lines.iter().filter(|line| !line.is_empty()).count() == 1;
    // `show()` escapes line breaks.
    if is_one_line { lines.join("\n").replace("\\n", " ") } else { lines.join("\n") }
}

fn inside_bars(line: &str) -> &str {
    let line = line.trim().strip_prefix('|').unwrap_or(line);
    line.strip_suffix('|').unwrap_or(line)
}

fn cells(line: &str, style: Style) -> [String; 3] {
    let mut rest = if style == Style::Bars { inside_bars(line) } else { line };
    std::array::from_fn(|index| {
        let (cell, after) = match style {
            Style::Commas => csv_cell(rest),
            _ if index == 2 => (rest.to_owned(), ""),
            Style::Bars => split(rest, "|"),
            Style::Aligned if line.contains('\t') => split(rest, "\t"),
            Style::Aligned
                if index == 0 && !rest.trim().contains("  ") && !rest.starts_with('#') =>
            {
                split(rest.trim(), " ")
            }
            Style::Aligned => split(rest.trim(), "  "),
        };
        rest = after;
        cell
    })
}

fn split<'t>(text: &'t str, separator: &str) -> (String, &'t str) {
    let (cell, rest) = text.split_once(separator).unwrap_or((text, ""));
    (cell.to_owned(), rest)
}

fn csv_cell(text: &str) -> (String, &str) {
    let mut is_quoted = false;
    let end = text.find(|c| {
        is_quoted ^= c == '"';
        c == ',' && !is_quoted
    });
    let (cell, rest) = end.map_or((text, ""), |end| (&text[..end], &text[end + 1..]));
    let quoted = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
    (quoted.map_or_else(|| cell.to_owned(), |inside| inside.replace("\"\"", "\"")), rest)
}
