//! What Spark makes of files and their folders.

use super::values::judge;
use crate::engines::Layout;
use crate::engines::layout::needs_rewrite;
use crate::values::Literal;
use crate::{DataType, Loss, LossKind, Path, Remedy};

pub(super) fn needs(layout: &Layout) -> Vec<Loss> {
    let mut needs = Vec::new();
    if layout.spans_lines && layout.has_several_values {
        needs.push(needs_rewrite("records span several lines", "Spark needs one record a line"));
    } else if layout.spans_lines {
        needs.push(needs_option("records span several lines", "multiLine=true"));
    }
    if layout.shares_line {
        let why = "Spark reads only the first, and needs one record a line";
        needs.push(needs_rewrite("several values share a line", why));
    }
    if layout.has_null {
        needs.push(needs_rewrite("a record is null", "Spark calls it malformed"));
    }
    if layout.has_hidden_name || layout.has_misleading_extension {
        let why =
            "it skips names that start with `_` or `.`, and knows compression only by extension";
        needs.push(needs_rewrite("a file's name misleads Spark", why));
    }
    if layout.is_utf16 {
        let why = "Spark needs it as UTF-8, or its byte order in the `encoding` option";
        let note = Loss::new(LossKind::Data, Path::ROOT, "the data is UTF-16", why);
        needs.push(note.with_remedy(Remedy::ReaderOption("encoding".to_owned())));
    }
    if layout.has_plain_folders {
        needs.push(needs_option("files are in nested folders", "recursiveFileLookup=true"));
    }
    needs
}

fn needs_option(what: &str, option: &str) -> Loss {
    Loss::new(LossKind::Data, Path::ROOT, what, format!("Spark needs the reader option {option}"))
        .with_remedy(Remedy::ReaderOption(option.to_owned()))
}

pub(super) fn takes_partition_value(column: &DataType, value: &str) -> bool {
    let text = value.as_bytes();
    match column {
        DataType::String(_) | DataType::Binary(_) => true,
        DataType::Boolean => ["true", "false"].iter().any(|word| word.eq_ignore_ascii_case(value)),
        _ => [Literal::String(text), Literal::Number(text)]
            .into_iter()
            .any(|literal| judge(column, literal).is_none()),
    }
}
