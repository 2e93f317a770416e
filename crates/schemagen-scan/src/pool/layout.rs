//! How the records are laid out in their files, and what each engine needs to read them so.

use schemagen_core::{Engine, Loss, LossKind, Path};

use crate::scanner::{Framing, Rules, Seen};

#[derive(Debug, Clone, Default)]
pub(crate) struct Layout {
    /// The top-level values of each input.
    values: Vec<u64>,
    is_free: bool,
    spans_lines: bool,
    shares_line: bool,
    has_array: bool,
    has_null: bool,
    is_lenient: bool,
    is_utf16: bool,
}

/// Something to know before an engine reads the data.
pub(crate) struct Need {
    pub note: Loss,
    /// No reader option is enough: the files must change.
    pub needs_rewrite: bool,
}

impl Layout {
    pub(super) fn new(inputs: usize, rules: &Rules) -> Self {
        Self { values: vec![0; inputs], is_free: rules.framing == Framing::Free, ..Self::default() }
    }

    pub(super) fn note_encoding(&mut self, is_utf16: bool) {
        self.is_utf16 |= is_utf16;
    }

    pub(super) fn add(&mut self, source: u32, seen: &Seen, lines: u64) {
        self.values[source as usize] += seen.top_level_values;
        self.spans_lines |= self.is_free && lines > seen.breaks_between;
        self.shares_line |= seen.shares_line;
        self.has_array |= seen.has_array;
        self.has_null |= seen.has_null;
        self.is_lenient |= seen.was_lenient;
    }

    pub fn needs(&self, engine: Engine) -> Vec<Need> {
        let is_one_value_a_file = self.values.iter().all(|values| *values <= 1);
        let (spans, shares) = ("records span several lines", "several values share a line");
        let needs: &[(bool, &str, &str, bool)] = match engine {
            Engine::Spark => &[
                (
                    self.spans_lines && is_one_value_a_file,
                    spans,
                    "Spark needs the reader option multiLine=true",
                    false,
                ),
                (
                    self.spans_lines && !is_one_value_a_file,
                    spans,
                    "Spark needs one record a line",
                    true,
                ),
                (
                    self.shares_line,
                    shares,
                    "Spark reads only the first, and needs one record a line",
                    true,
                ),
                (self.has_null, "a record is null", "Spark calls it malformed", true),
                (
                    self.is_utf16,
                    "the data is UTF-16",
                    "Spark needs it as UTF-8, or its byte order in the `encoding` option",
                    false,
                ),
            ],
            Engine::BigQuery => &[
                (
                    self.has_array,
                    "records stand in an array",
                    "BigQuery needs one record a line",
                    true,
                ),
                (
                    self.spans_lines && !self.has_array,
                    spans,
                    "BigQuery needs one record a line",
                    true,
                ),
                (self.shares_line, shares, "BigQuery needs one record a line", true),
                (self.has_null, "a record is null", "BigQuery loads only objects", true),
                (
                    self.is_lenient,
                    "the data has single quotes, NaN or the like",
                    "BigQuery loads only strict JSON",
                    true,
                ),
                (self.is_utf16, "the data is UTF-16", "BigQuery loads JSON only as UTF-8", true),
            ],
        };
        let needs = needs.iter().filter(|need| need.0);
        needs
            .map(|&(_, what, why, needs_rewrite)| Need {
                note: Loss::new(LossKind::Data, Path::ROOT, what, why),
                needs_rewrite,
            })
            .collect()
    }
}
