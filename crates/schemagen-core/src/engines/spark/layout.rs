//! What Spark needs, to find the records in a file.

use crate::engines::Effect::{FailsLoad, LosesRecords};
use crate::engines::{Encoding, Layout, Obstacle, Packing, Reading};
use crate::{Path, Remedy};

pub(super) fn needs(layout: &Layout, reading: &Reading) -> Vec<Obstacle> {
    let mut needs = Vec::from_iter(for_lines(layout, reading));
    needs.extend(for_encoding(layout, reading));
    // Without it, Spark reads null for any other value in a string column.
    if layout.has_utf16_mark() && reading.encoding.is_none() && !layout.has_several_values {
        needs.push(option("the data is UTF-16", "encoding=UTF-16"));
    }
    if layout.shares_line {
        let why = "Spark reads only the first, and needs one record a line";
        needs.push(Obstacle::of_layout("several values share a line", why, LosesRecords));
    }
    if layout.has_null {
        needs.push(Obstacle::of_layout(
            "a record is null",
            "Spark calls it malformed",
            LosesRecords,
        ));
    }
    if layout.has_misnamed_file() {
        // These decoders notice bytes that are not theirs. The others give no rows, or nulls.
        let fails = layout.has_packing(|named, actual| {
            named != actual && matches!(named, Packing::Gzip | Packing::Zstd | Packing::Deflate)
        });
        needs.push(Obstacle::of_data(
            Path::ROOT,
            "a file's extension does not match its compression",
            "Spark goes by the extension: .gz, .zst, .bz2 or none of them",
            if fails { FailsLoad } else { LosesRecords },
            Remedy::RewriteFiles,
        ));
    }
    needs
}

fn for_lines(layout: &Layout, reading: &Reading) -> Option<Obstacle> {
    const SPANS: &str = "records span several lines";
    match (reading.multi_line, layout.spans_lines, layout.has_several_values) {
        (true, _, true) => {
            let why = "under multiLine, Spark reads only the first";
            Some(Obstacle::of_data(
                Path::ROOT,
                "a file has several values",
                why,
                LosesRecords,
                Remedy::RewriteFiles,
            ))
        }
        (false, true, true) => {
            Some(Obstacle::of_layout(SPANS, "Spark needs one record a line", LosesRecords))
        }
        (false, true, false) => Some(option(SPANS, "multiLine=true")),
        _ => None,
    }
}

fn for_encoding(layout: &Layout, reading: &Reading) -> Option<Obstacle> {
    let is_whole = reading.multi_line || layout.spans_lines && !layout.has_several_values;
    let misread = |what, why| Some(Obstacle::of_layout(what, why, LosesRecords));
    match reading.encoding {
        Some(Encoding::Utf16) if !is_whole => {
            let why = "Spark takes encoding=UTF-16 only with multiLine";
            Some(Obstacle::of_layout("the data is UTF-16 lines", why, FailsLoad))
        }
        None | Some(Encoding::Utf16) if layout.has_utf16_mark() => {
            match (is_whole, layout.has_several_values) {
                (true, _) => None,
                (false, false) => Some(option("the data is UTF-16", "multiLine=true")),
                (false, true) => misread(
                    "the data is UTF-16 lines",
                    "no option of Spark's reads them whole; save them as UTF-8",
                ),
            }
        }
        None | Some(Encoding::Utf16) => None,
        Some(Encoding::Utf8) if !is_whole && !layout.has_utf16_mark() => None,
        Some(_) if layout.has_utf8_mark || layout.has_utf16_mark() => misread(
            "a file starts with a byte order mark",
            "with `encoding`, Spark takes it for part of the first record",
        ),
        Some(_) if is_whole || reading.line_separator.is_some() => None,
        Some(_) if layout.has_bare_return => misread(
            "lines end with a carriage return",
            "Spark needs them to end alike, and lineSep to say how",
        ),
        Some(_) => Some(option("the data is not UTF-8", r"lineSep=$'\n'")),
    }
}

fn option(what: &str, option: &str) -> Obstacle {
    let why = format!("Spark needs the reader option {option}");
    Obstacle::of_setting(Path::ROOT, what, &why, Remedy::ReaderOption(option.to_owned()))
}
