//! How the records are laid out in their files, and what each engine needs to read them so.

use schemagen_core::{Engine, Loss, LossKind, Path};

use crate::input::Splitter;
use crate::scanner::Seen;

#[derive(Debug, Clone, Copy, Default)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Layout {
    /// Some file has more than one top-level value.
    has_several_values: bool,
    spans_lines: bool,
    shares_line: bool,
    has_array: bool,
    has_null: bool,
    is_lenient: bool,
    is_utf16: bool,
    is_misnamed: bool,
}

/// Something to know before an engine reads the data.
pub(crate) struct Need {
    pub note: Loss,
    /// No reader option is enough: the files must change.
    pub needs_rewrite: bool,
}

impl Layout {
    pub(super) fn note_file(&mut self, splitter: &Splitter) {
        self.is_utf16 |= splitter.is_utf16;
        self.is_misnamed |= splitter.is_misnamed;
    }

    /// `values` counts the top-level values of the piece's file so far.
    pub(super) fn note_piece(&mut self, seen: &Seen, values: u64, is_free: bool) {
        self.merge(Self {
            has_several_values: values > 1,
            spans_lines: is_free && seen.line_feeds > seen.breaks_between,
            shares_line: seen.shares_line,
            has_array: seen.has_array,
            has_null: seen.has_null,
            is_lenient: seen.was_lenient,
            ..Self::default()
        });
    }

    pub fn merge(&mut self, other: Self) {
        self.has_several_values |= other.has_several_values;
        self.spans_lines |= other.spans_lines;
        self.shares_line |= other.shares_line;
        self.has_array |= other.has_array;
        self.has_null |= other.has_null;
        self.is_lenient |= other.is_lenient;
        self.is_utf16 |= other.is_utf16;
        self.is_misnamed |= other.is_misnamed;
    }

    pub fn needs(&self, engine: Engine) -> Vec<Need> {
        let is_one_value_a_file = !self.has_several_values;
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
                    self.is_misnamed,
                    "a file's name misleads Spark",
                    "it skips names that start with `_` or `.`, and knows compression only by extension",
                    true,
                ),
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
