//! How records are laid out in their files.

use crate::{Loss, LossKind, Path, Remedy};

/// What was seen in any of the files. Each engine says what it [needs](super::EngineRules::needs)
/// to read them.
#[derive(Debug, Clone, Copy, Default)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
pub struct Layout {
    /// A file has more than one top-level value.
    pub has_several_values: bool,
    /// A value takes several lines.
    pub spans_lines: bool,
    /// A line has several values.
    pub shares_line: bool,
    /// Records stand in an array.
    pub has_array: bool,
    /// A record is `null`.
    pub has_null: bool,
    /// Some text is not strict JSON.
    pub is_lenient: bool,
    /// A file is UTF-16.
    pub is_utf16: bool,
    /// A file's extension does not say whether it is compressed.
    pub has_misleading_extension: bool,
    /// A file's name starts with `_` or `.`.
    pub has_hidden_name: bool,
    /// A file is in a subfolder that is not named `key=value`.
    pub has_plain_folders: bool,
}

impl Layout {
    /// Adds what was seen elsewhere.
    pub fn merge(&mut self, other: Self) {
        self.has_several_values |= other.has_several_values;
        self.spans_lines |= other.spans_lines;
        self.shares_line |= other.shares_line;
        self.has_array |= other.has_array;
        self.has_null |= other.has_null;
        self.is_lenient |= other.is_lenient;
        self.is_utf16 |= other.is_utf16;
        self.has_misleading_extension |= other.has_misleading_extension;
        self.has_hidden_name |= other.has_hidden_name;
        self.has_plain_folders |= other.has_plain_folders;
    }
}

/// A need that only other files can meet.
pub(super) fn needs_rewrite(what: &str, why: &str) -> Loss {
    Loss::new(LossKind::Data, Path::ROOT, what, why).with_remedy(Remedy::RewriteFiles)
}
