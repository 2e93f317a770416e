//! A column that is renamed gets its new name in the table's clauses too.

use crate::grammar::expressions::rename_in_expressions;
use crate::{Path, Table};

pub(super) fn rename_in_clauses(table: &mut Table, old: &Path, new: &Path) {
    let folded = old.folded();
    for column in table.columns_mut().filter(|column| column.folded().0.starts_with(&folded.0)) {
        column.0.splice(..old.0.len(), new.0.iter().cloned());
    }
    if let (Some(old), Some(new)) = (old.only_name(), new.only_name()) {
        rename_in_expressions(table, &|name| name.eq_ignore_ascii_case(old).then_some(new));
    }
}
