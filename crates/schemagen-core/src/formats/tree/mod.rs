//! The tree of `printSchema()`, read and written.

mod lines;
mod read;

use self::read::read;
use super::registry::{Claim, Descriptor, Reader, Render, SchemaText, Writer};
use crate::engines::spark::fit_unmarked;
use crate::grammar::struct_type::{name_of_class, type_name};
use crate::syntax::{Dialect, Parser, parse_type};
use crate::{DataType, Engine, Loss, LossKind, Result, Schema, WriteOptions, Written};

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "tree",
    engine: Some(Engine::Spark),
    extensions: &["txt", "schema"],
    also_holds: None,
    readers: &[Reader::Text { sniff, read: |text| read(text).map(Into::into) }],
    writer: Some(Writer::new(&["txt"], Render::Text(write))),
};

/// The characters that Spark escapes in a name. It does not escape the backslash itself.
const ESCAPES: [(&str, &str); 7] = [
    ("\n", "\\n"),
    ("\r", "\\r"),
    ("\t", "\\t"),
    ("\u{c}", "\\f"),
    ("\u{8}", "\\b"),
    ("\u{b}", "\\v"),
    ("\u{7}", "\\a"),
];

/// The schema as `StructType.treeString` writes it.
fn write(schema: &Schema, _: &WriteOptions) -> Result<Written> {
    let mut fitted = fit_unmarked(schema);
    let mut losses = std::mem::take(&mut fitted.losses);
    fitted.visit(|trail, _, field| {
        const WHY: &str = "the tree shows only names, types and nullability";
        let Some(field) = field else { return };
        if field.description.is_some() {
            losses.push(Loss::new(LossKind::Description, trail, "the description is dropped", WHY));
        }
        losses.extend(field.metadata.keys().map(|key| Loss::of_metadata(trail, key, WHY)));
        if unescape(&escape(&field.name)) != field.name {
            losses.push(Loss::new(
                LossKind::Attribute,
                trail,
                "the name reads back as another",
                "the tree does not escape a backslash",
            ));
        }
    });
    let mut output = String::from("root\n");
    write_children(&mut output, &DataType::Struct(fitted.fields), 0);
    Ok(Written { output, losses })
}

fn write_children(output: &mut String, parent: &DataType, depth: usize) {
    let mut branch = |name: &str, data_type: &DataType, flag: Option<(&str, bool)>| {
        let flag = flag.map(|(flag, value)| format!(" ({flag} = {value})")).unwrap_or_default();
        *output +=
            &format!(" {}|-- {name}: {}{flag}\n", "|    ".repeat(depth), type_name(data_type));
        write_children(output, data_type, depth + 1);
    };
    match parent {
        DataType::Struct(fields) => {
            for field in fields {
                branch(&escape(&field.name), &field.data_type, Some(("nullable", field.nullable)));
            }
        }
        DataType::List(element) => {
            branch("element", &element.data_type, Some(("containsNull", element.nullable)))
        }
        DataType::Map(key, value) => {
            branch("key", key, None);
            branch("value", &value.data_type, Some(("valueContainsNull", value.nullable)));
        }
        _ => {}
    }
}

fn escape(name: &str) -> String {
    if !name.contains(char::is_control) {
        return name.to_owned();
    }
    ESCAPES.iter().fold(name.to_owned(), |name, (raw, escaped)| name.replace(raw, escaped))
}

fn unescape(name: &str) -> String {
    if !name.contains('\\') {
        return name.to_owned();
    }
    ESCAPES.iter().fold(name.to_owned(), |name, (raw, escaped)| name.replace(escaped, raw))
}

/// A tree that is further down may be a comment in a text of another sort.
fn sniff(text: &SchemaText) -> Claim {
    let lines = text.text.lines().map(str::trim).filter(|line| !line.is_empty());
    if lines.take(3).any(|line| line == "root" || line.starts_with("|--") && is_typed_branch(line))
    {
        Claim::Likely
    } else if text.text.contains("|--")
        && text.json_root().is_none()
        && text.text.lines().any(is_typed_branch)
    {
        Claim::Possible
    } else {
        Claim::No
    }
}

/// A README's tree of folders has such lines too, but no types in them.
fn is_typed_branch(line: &str) -> bool {
    let Some((_, rest)) = lines::split_branch(line) else { return false };
    let word = Parser::new(rest.split_once(':').unwrap_or_default().1, Dialect::Spark).peek_word();
    rest.contains("(nullable")
        || name_of_class(word).is_some()
        || ["struct", "array", "map"].contains(&word)
        || parse_type(word, Dialect::Spark).is_ok()
}
