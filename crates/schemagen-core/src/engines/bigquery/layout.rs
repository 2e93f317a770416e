//! The files that a load job takes, and the columns that it can fill itself.

use super::DEFAULT;
use crate::engines::Effect::{FailsLoad, MayFail};
use crate::engines::{Encoding, Layout, Obstacle, Packing, Reading};
use crate::{Field, Path, Remedy, Step};

const MAX_ROW_BYTES: u64 = 100 << 20;
const MAX_GZIP_BYTES: u64 = 4 << 30;
const ONE_A_LINE: &str = "BigQuery needs one record a line";

pub(super) fn needs(layout: &Layout, reading: &Reading) -> Vec<Obstacle> {
    let has = |packing| layout.has_packing(|_, actual| actual == packing);
    let rules = [
        (layout.has_array, "records stand in an array", ONE_A_LINE, FailsLoad),
        (
            layout.spans_lines && !layout.has_array && !layout.has_bare_return,
            "records span several lines",
            ONE_A_LINE,
            FailsLoad,
        ),
        (
            layout.has_bare_return,
            "a carriage return stands alone",
            "BigQuery's lines end with a line feed",
            MayFail,
        ),
        (layout.shares_line, "several values share a line", ONE_A_LINE, FailsLoad),
        (layout.has_null, "a record is null", "BigQuery loads only objects", FailsLoad),
        (
            layout.is_lenient,
            "the data has single quotes, NaN or the like",
            "BigQuery loads only strict JSON",
            FailsLoad,
        ),
        (
            layout.longest_line > MAX_ROW_BYTES,
            "a line has over 100 MB",
            "that is BigQuery's limit for a row",
            FailsLoad,
        ),
        (
            has(Packing::Zstd) || has(Packing::Bzip2),
            "a file is compressed with zstd or bzip2",
            "BigQuery reads only gzip",
            FailsLoad,
        ),
        (
            has(Packing::Gzip) && has(Packing::Plain),
            "some files are compressed and some are not",
            "one load job takes only one sort",
            FailsLoad,
        ),
        (
            layout.largest_compressed > MAX_GZIP_BYTES,
            "a compressed file has over 4 GB",
            "that is BigQuery's limit",
            FailsLoad,
        ),
    ];
    let broken = rules.into_iter().filter(|(is_broken, ..)| *is_broken);
    let needs = broken.map(|(_, what, why, effect)| Obstacle::of_layout(what, why, effect));
    needs.chain(for_encoding(layout, reading)).collect()
}

fn for_encoding(layout: &Layout, reading: &Reading) -> Option<Obstacle> {
    let encoding = match (layout.has_utf16le_mark, layout.has_utf16be_mark) {
        (true, true) => {
            return Some(Obstacle::of_layout(
                "the files differ in encoding",
                "one load job takes only one",
                FailsLoad,
            ));
        }
        (true, false) => Encoding::Utf16Le,
        (false, true) => Encoding::Utf16Be,
        (false, false) => reading.encoding.filter(|encoding| *encoding != Encoding::Utf8)?,
    };
    let (name, flag) = (encoding.name(), format!("--encoding={}", encoding.name()));
    let (what, why) = (format!("the data is {name}"), format!("`bq load` needs {flag}"));
    Some(Obstacle::of_setting(Path::ROOT, &what, &why, Remedy::Setting(flag)))
}

pub(super) fn filler(field: &Field, is_in_folders: bool) -> Option<Obstacle> {
    let (why, setting) = if is_in_folders {
        (
            "a load with --hive_partitioning_mode fills it from the folders",
            "--hive_partitioning_mode",
        )
    } else if field.metadata.contains_key(DEFAULT) {
        (
            "its default fills it, if the load's own schema leaves it out",
            "a schema without this column",
        )
    } else {
        return None;
    };
    let path = Path::ROOT.join(Step::Field(field.name.clone()));
    Some(Obstacle::of_setting(path, "is in no row", why, Remedy::Setting(setting.to_owned())))
}
