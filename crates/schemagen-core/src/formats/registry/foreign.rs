//! Files that are known by sight but not read, so that each is refused by its name and never
//! taken for the nearest thing. Those whose feature may be off are among them.

use super::SchemaText;
use super::signs::{could_be_avro_list, is_avro, is_iceberg, is_json_schema};
use crate::{Error, Remedy, Result};

/// What the first bytes of a binary file show it to be, and what to do about it.
#[cfg(feature = "files")]
pub(super) fn binary(start: &[u8]) -> Option<&'static str> {
    // No text has the NUL that follows a tar file's mark, or stands in its header.
    let is_tar = start.get(257..262) == Some(b"ustar") && start.contains(&0);
    Some(match start {
        _ if is_tar => "this is a tar archive; unpack it first",
        [b'P', b'K', 3, 4, ..] => "this is a zip archive; unpack it first",
        [b'7', b'z', 0xbc, 0xaf, ..] => "this is a 7z archive; unpack it first",
        [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            "this is compressed with xz; gzip, zstd and bzip2 are read"
        }
        [0x04, 0x22, 0x4d, 0x18, ..] => {
            "this is compressed with LZ4; gzip, zstd and bzip2 are read"
        }
        [b'O', b'R', b'C', next, ..] if !next.is_ascii_graphic() && *next != b' ' => {
            "this is an ORC file, which schemagen does not read"
        }
        // These come here only if their format is not built.
        [b'O', b'b', b'j', 1, ..] => "this is Avro, which needs schemagen's `avro` feature",
        [b'P', b'A', b'R', b'1', 0x15, ..] => {
            "this is Parquet, which needs schemagen's `parquet` feature"
        }
        [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] => {
            "this is Arrow, which needs schemagen's `arrow` feature"
        }
        _ => return None,
    })
}

/// Refuses the JSON of another schema language. One that could as well be a field list is let
/// through only if the user has named a format.
pub(super) fn refuse_schema(text: &SchemaText, is_named: bool) -> Result<()> {
    let Some(root) = text.json_root() else { return Ok(()) };
    let fields = text.json_fields();
    if !cfg!(feature = "avro") && is_avro(root) {
        return Err(Error::feature_is_off("avro").finding_no_schema());
    } else if !cfg!(feature = "json-schema") && is_json_schema(root) {
        return Err(Error::feature_is_off("json-schema").finding_no_schema());
    } else if !cfg!(feature = "iceberg") && is_iceberg(root) {
        return Err(Error::feature_is_off("iceberg").finding_no_schema());
    }
    let language = if is_avro(root) || is_iceberg(root) {
        return Ok(());
    } else if root["schemaType"] == "PROTOBUF" {
        "a Protobuf schema"
    } else if fields
        .iter()
        .any(|field| field["field"].is_string() && field["optional"].is_boolean())
    {
        "a Kafka Connect schema"
    } else if !is_named && text.extension != "avsc" && could_be_avro_list(root) {
        let error = Error::schema("this may be a list of Avro's records, or of BigQuery's");
        return Err(error.with_hint("say which with --from avro or --from bigquery"));
    } else {
        return Ok(());
    };
    let error = Error::no_schema(format!("this is {language}, which schemagen does not read"));
    Err(error.with_remedy(Remedy::Translate))
}

/// The refusal for a text whose first lines have equally many cells, under a header of bare names.
pub(super) fn csv(text: &str) -> Option<Error> {
    let mut lines =
        text.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty());
    let (header, row) = (lines.next()?.trim(), lines.next()?);
    let is_separated_by = |separator: char| {
        let cells = |line: &str| {
            line.split('"').step_by(2).map(|bare| bare.matches(separator).count()).sum::<usize>()
        };
        let is_name =
            |cell: &str| !cell.trim().is_empty() && !cell.contains(['{', '[', '(', '<', ':', '`']);
        // Each column of DDL has two words or more.
        let is_not_ddl = header.split(separator).any(|cell| !cell.trim().contains(' '));
        cells(header) > 0
            && cells(header) == cells(row)
            && header.split(separator).all(is_name)
            && is_not_ddl
    };
    let is_csv = [',', ';', '\t'].into_iter().any(is_separated_by);
    is_csv.then(|| {
        Error::no_schema("this looks like CSV; schemagen reads schemas and JSON data, but no CSV")
    })
}
