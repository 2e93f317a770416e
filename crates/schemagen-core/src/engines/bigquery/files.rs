//! The files that a load job takes.

use crate::Loss;
use crate::engines::Layout;
use crate::engines::layout::needs_rewrite;

pub(super) fn needs(layout: &Layout) -> Vec<Loss> {
    const ONE_A_LINE: &str = "BigQuery needs one record a line";
    let mut needs = Vec::new();
    if layout.has_array {
        needs.push(needs_rewrite("records stand in an array", ONE_A_LINE));
    } else if layout.spans_lines {
        needs.push(needs_rewrite("records span several lines", ONE_A_LINE));
    }
    if layout.shares_line {
        needs.push(needs_rewrite("several values share a line", ONE_A_LINE));
    }
    if layout.has_null {
        needs.push(needs_rewrite("a record is null", "BigQuery loads only objects"));
    }
    if layout.is_lenient {
        let what = "the data has single quotes, NaN or the like";
        needs.push(needs_rewrite(what, "BigQuery loads only strict JSON"));
    }
    if layout.is_utf16 {
        needs.push(needs_rewrite("the data is UTF-16", "BigQuery loads JSON only as UTF-8"));
    }
    needs
}
