//! Nested calls and literals, laid out on one line where they fit. Python and C# share this.

use crate::text::is_unprintable;

pub enum Expression {
    Atom(String),
    Group { open: String, items: Vec<Expression>, close: &'static str, style: Style },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Python's brackets: a comma also follows the last item.
    Python,
    /// The fields of a struct, which always get a line each.
    PythonFields,
    /// C#'s arguments: the bracket closes on the last one's line.
    Arguments,
    /// C#'s initialisers, whose braces get lines of their own.
    Braces,
    BracedFields,
}

impl Expression {
    pub fn atom(text: impl Into<String>) -> Self {
        Self::Atom(text.into())
    }

    pub fn group(
        open: impl Into<String>,
        items: Vec<Self>,
        close: &'static str,
        style: Style,
    ) -> Self {
        Self::Group { open: open.into(), items, close, style }
    }

    /// The same expression after some text, such as a key.
    pub fn after(mut self, prefix: &str) -> Self {
        let (Self::Atom(text) | Self::Group { open: text, .. }) = &mut self;
        text.insert_str(0, prefix);
        self
    }

    /// `column` is where the first line starts, and `indent` where later ones do.
    pub fn layout(&self, column: usize, indent: usize, width: usize) -> String {
        let mut text = String::new();
        self.write(&mut text, column, indent, width);
        text
    }

    /// The room that is left if this goes on one line.
    fn room_after(&self, room: usize) -> Option<usize> {
        match self {
            Self::Atom(text) => room.checked_sub(text.len()),
            Self::Group { items, style: Style::PythonFields | Style::BracedFields, .. }
                if !items.is_empty() =>
            {
                None
            }
            Self::Group { open, items, close, style } => {
                let padding =
                    if matches!(style, Style::Braces | Style::BracedFields) { 4 } else { 0 };
                let room = room.checked_sub(
                    open.len() + close.len() + padding + 2 * items.len().saturating_sub(1),
                )?;
                items.iter().try_fold(room, |room, item| item.room_after(room))
            }
        }
    }

    fn write(&self, text: &mut String, column: usize, indent: usize, width: usize) {
        let (open, items, close, style) = match self {
            Self::Atom(atom) => return text.push_str(atom),
            Self::Group { open, items, close, style } => (open, items, close, *style),
        };
        let is_braced = matches!(style, Style::Braces | Style::BracedFields);
        let is_flat =
            items.is_empty() || self.room_after(width.saturating_sub(column + 1)).is_some();
        let break_line = |text: &mut String, indent: usize| {
            text.extend(std::iter::once('\n').chain(std::iter::repeat_n(' ', indent)))
        };
        text.push_str(open);
        if is_braced {
            if is_flat {
                text.push(' ')
            } else {
                break_line(text, indent)
            }
            text.push_str(if is_flat && !items.is_empty() { "{ " } else { "{" });
        }
        for (index, item) in items.iter().enumerate() {
            if is_flat {
                text.push_str(if index == 0 { "" } else { ", " });
                item.write(text, 0, indent, usize::MAX);
            } else {
                break_line(text, indent + 4);
                item.write(text, indent + 4, indent + 4, width);
                text.extend((style != Style::Arguments || index + 1 < items.len()).then_some(','));
            }
        }
        if !is_flat && style != Style::Arguments {
            break_line(text, indent);
        }
        text.push_str(if !is_braced {
            ""
        } else if is_flat {
            " }"
        } else {
            "}"
        });
        text.push_str(close);
    }
}

/// A string literal that Python and C# both read back as `text`.
pub fn quoted(text: &str) -> String {
    quoted_with(text, '"')
}

pub fn quoted_with(text: &str, quote: char) -> String {
    let mut literal = String::from(quote);
    for c in text.chars() {
        match c {
            _ if c == quote || "\\\n\r\t".contains(c) => literal.extend(c.escape_default()),
            _ if is_unprintable(c)
                || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}' | '\u{61c}') =>
            {
                literal += &format!("\\u{:04x}", u32::from(c))
            }
            _ => literal.push(c),
        }
    }
    literal.push(quote);
    literal
}

/// The class of a type that has no parameters, in PySpark and in Microsoft.Spark alike.
pub fn plain_class(data_type: &crate::DataType) -> Option<&'static str> {
    use crate::DataType::*;
    Some(match data_type {
        Null => "NullType",
        Boolean => "BooleanType",
        Int8 => "ByteType",
        Int16 => "ShortType",
        Int32 => "IntegerType",
        Int64 => "LongType",
        Float32 => "FloatType",
        Float64 => "DoubleType",
        Binary(_) => "BinaryType",
        Date => "DateType",
        Timestamp { zone: Some(_), .. } => "TimestampType",
        _ if *data_type == crate::DataType::STRING => "StringType",
        _ => return None,
    })
}
