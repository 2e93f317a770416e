//! A column that is renamed gets its new name in the table's clauses too.

use super::ROOT;
use crate::syntax::{Dialect, Parser};
use crate::text::backticked;
use crate::{OptionForm, Partitioning, Path, Rule, Table};

pub(super) fn rename_in_clauses(table: &mut Table, old: &Path, new: &Path) {
    let folded = old.folded();
    for column in table.columns_mut().filter(|column| column.folded().0.starts_with(&folded.0)) {
        column.0.splice(..old.0.len(), new.0.iter().cloned());
    }
    let (Some(old), Some(new), dialect) = (old.only_name(), new.only_name(), table.dialect) else {
        return;
    };
    for constraint in &mut table.constraints {
        if let Rule::Condition(text) | Rule::OfColumn(text) = &mut constraint.rule {
            *text = renamed_in(text, old, new, dialect);
        }
    }
    for level in &mut table.partitioning {
        if let Partitioning::Other(text) = level {
            *text = renamed_in(text, old, new, dialect);
        }
    }
    for option in table.options.iter_mut().filter(|option| option.form == OptionForm::Clause) {
        if matches!(&*option.name, "CLUSTERED BY" | "SKEWED BY" | "WITH ROW FILTER") {
            option.value = renamed_in(&option.value, old, new, dialect);
        }
    }
}

/// Only a name in brackets is a column's, unless it is a function's or follows a dot.
fn renamed_in(text: &str, old: &str, new: &str, dialect: Dialect) -> String {
    let (mut parser, mut renamed, mut copied, mut depth) =
        (Parser::new(text, dialect), String::new(), 0, 0);
    while !parser.at_end() {
        let (start, mut ahead) = (parser.offset(), parser.clone());
        depth += i32::from(parser.sees("(")) - i32::from(parser.sees(")"));
        let may_be_name = depth > 0 && !parser.sees_string() && !text[..start].ends_with('.');
        if may_be_name
            && ahead.name(ROOT).is_ok_and(|name| name.eq_ignore_ascii_case(old))
            && !ahead.sees("(")
        {
            renamed += &text[copied..start];
            renamed += &backticked(new);
            copied = start + ahead.since(start).len();
        }
        if parser.skip_token(ROOT).is_err() {
            break;
        }
    }
    renamed + &text[copied..]
}
