//! How records are laid out in their files.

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
    /// A carriage return has no line feed after it.
    pub has_bare_return: bool,
    /// Records stand in an array.
    pub has_array: bool,
    /// A record is `null`.
    pub has_null: bool,
    /// Some text is not strict JSON.
    pub is_lenient: bool,
    /// A file starts with the byte order mark of UTF-8.
    pub has_utf8_mark: bool,
    /// That mark stands further in, as where files were joined.
    pub has_inner_mark: bool,
    /// A file starts with that of UTF-16LE.
    pub has_utf16le_mark: bool,
    /// A file starts with that of UTF-16BE.
    pub has_utf16be_mark: bool,
    /// The bytes of the longest line, if it has [`LONG_LINE`](Self::LONG_LINE) or more.
    pub longest_line: u64,
    /// The bytes of the largest compressed file.
    pub largest_compressed: u64,
    /// For each packing that a name claims, those that such files have.
    pub packings: [[bool; Packing::ALL.len()]; Packing::ALL.len()],
}

/// How a file is compressed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the packings are their names")]
#[non_exhaustive]
pub enum Packing {
    Plain,
    Gzip,
    Zstd,
    Bzip2,
    Deflate,
    /// Snappy or LZ4, in Hadoop's blocks.
    Blocks,
}

impl Packing {
    const ALL: [Self; 6] =
        [Self::Plain, Self::Gzip, Self::Zstd, Self::Bzip2, Self::Deflate, Self::Blocks];

    /// The one that a file's extension claims.
    pub fn named_by(path: &std::path::Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gz" | "gzip") => Self::Gzip,
            Some("zst" | "zstd") => Self::Zstd,
            Some("bz2") => Self::Bzip2,
            Some("deflate") => Self::Deflate,
            Some("snappy" | "lz4") => Self::Blocks,
            _ => Self::Plain,
        }
    }
}

impl Layout {
    /// No reader minds a shorter line than this.
    pub const LONG_LINE: usize = 1 << 20;

    /// Notes a file's packing, and the one that its name claims.
    pub fn add_packing(&mut self, named: Packing, actual: Packing) {
        self.packings[named as usize][actual as usize] = true;
    }

    /// Whether any file's claimed and actual packing pass the test.
    pub(super) fn has_packing(&self, test: impl Fn(Packing, Packing) -> bool) -> bool {
        Packing::ALL.into_iter().any(|named| {
            let is_seen = |actual: &Packing| self.packings[named as usize][*actual as usize];
            Packing::ALL.into_iter().filter(is_seen).any(|actual| test(named, actual))
        })
    }

    /// Whether any file is compressed.
    pub fn has_compressed_file(&self) -> bool {
        self.has_packing(|_, actual| actual != Packing::Plain)
    }

    /// Whether any file's extension belies its compression.
    pub fn has_misnamed_file(&self) -> bool {
        self.has_packing(|named, actual| named != actual)
    }

    /// Whether a file says that it is UTF-16.
    pub fn has_utf16_mark(&self) -> bool {
        self.has_utf16le_mark || self.has_utf16be_mark
    }

    /// Adds what was seen elsewhere.
    pub fn merge(&mut self, other: Self) {
        self.has_several_values |= other.has_several_values;
        self.spans_lines |= other.spans_lines;
        self.shares_line |= other.shares_line;
        self.has_bare_return |= other.has_bare_return;
        self.has_array |= other.has_array;
        self.has_null |= other.has_null;
        self.is_lenient |= other.is_lenient;
        self.has_utf8_mark |= other.has_utf8_mark;
        self.has_inner_mark |= other.has_inner_mark;
        self.has_utf16le_mark |= other.has_utf16le_mark;
        self.has_utf16be_mark |= other.has_utf16be_mark;
        self.longest_line = self.longest_line.max(other.longest_line);
        self.largest_compressed = self.largest_compressed.max(other.largest_compressed);
        for (mine, theirs) in
            self.packings.as_flattened_mut().iter_mut().zip(other.packings.as_flattened())
        {
            *mine |= theirs;
        }
    }
}
