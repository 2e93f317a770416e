//! What a BigQuery load does, with the source of each rule. `docs/bigquery.md` names the sources.

use std::io::Write;

use schemagen::scan::{Check, Effect, Infer, Input, Problem, Report};
use schemagen::{Engine, Format, LossKind, Match, Schema};

use crate::{columns, inferred, text_of};

const LOADS: Option<Effect> = None;
const FAILS: Option<Effect> = Some(Effect::FailsLoad);
const MAY_FAIL: Option<Effect> = Some(Effect::MayFail);
const ROUNDS: Option<Effect> = Some(Effect::Rounds);

#[derive(Debug, PartialEq)]
enum Source {
    LoadPage,
    DataTypesPage,
    LexicalPage,
    Recording,
    UserReport,
    /// The sources disagree, or none says.
    Unsettled,
}

use Source::{DataTypesPage, LexicalPage, LoadPage, Recording, Unsettled, UserReport};

#[rustfmt::skip]
const VALUES: &[(&str, &str, Option<Effect>, Source)] = &[
    ("BOOL", r#""Yes""#, LOADS, LoadPage),
    ("BOOL", "0", LOADS, LoadPage),
    ("BOOL", "2", FAILS, LoadPage),
    ("INT64", r#""12""#, LOADS, LoadPage),
    ("INT64", "2.5", FAILS, Recording),
    ("INT64", "2.0", MAY_FAIL, Unsettled),
    ("INT64", "9223372036854775808", FAILS, DataTypesPage),
    ("INT64 NOT NULL", "null", FAILS, Recording),
    ("FLOAT64", r#""-inf""#, LOADS, DataTypesPage),
    ("FLOAT64", "9007199254740993.0", ROUNDS, DataTypesPage),
    ("FLOAT64", "1e400", MAY_FAIL, Unsettled),
    ("NUMERIC", "0.30000000000000004", FAILS, UserReport),
    ("NUMERIC", "0.123456789", LOADS, DataTypesPage),
    ("NUMERIC(5, 2)", r#""1.005""#, ROUNDS, DataTypesPage),
    ("NUMERIC(5, 2)", "999.995", FAILS, DataTypesPage),
    ("NUMERIC(5, 2)", "0.30000000000000004", MAY_FAIL, Unsettled),
    ("BIGNUMERIC", r#""2e4""#, LOADS, Recording),
    ("BIGNUMERIC", r#"" 7""#, LOADS, Recording),
    ("BIGNUMERIC", "1e-39", FAILS, Recording),
    ("BIGNUMERIC", "1e41", FAILS, Recording),
    ("BIGNUMERIC", "false", FAILS, Recording),
    ("STRING", "1", MAY_FAIL, Unsettled),
    ("STRING", "true", MAY_FAIL, Unsettled),
    ("DATETIME", "{}", FAILS, Recording),
    ("STRING", r#""cut \ud83d""#, MAY_FAIL, Unsettled),
    ("STRING(2)", r#""éé""#, LOADS, DataTypesPage),
    ("STRING(2)", r#""abc""#, FAILS, DataTypesPage),
    ("BYTES", r#""aGk=""#, LOADS, LoadPage),
    ("BYTES", r#""a!""#, FAILS, LoadPage),
    ("BYTES", r#""aGk""#, MAY_FAIL, Unsettled),
    ("BYTES", r#""-_-_""#, MAY_FAIL, Unsettled),
    ("DATE", r#""2025-06-07""#, LOADS, LoadPage),
    ("DATE", r#""2025/06/07""#, FAILS, LoadPage),
    ("DATE", r#""2025-6-7""#, MAY_FAIL, Unsettled),
    ("TIME", r#""08:09:10.5""#, LOADS, LoadPage),
    ("TIME", r#""08:09""#, FAILS, LoadPage),
    ("DATETIME", r#""2025-06-07""#, LOADS, Recording),
    ("DATETIME", r#""2025-06-07 8:9:1""#, LOADS, Recording),
    ("DATETIME", r#""2025-06-07 08:09""#, FAILS, Recording),
    ("DATETIME", r#""2025-06-07T08:09:10Z""#, FAILS, Recording),
    ("DATETIME", r#""2025-06-07 08:09:10.7654321""#, FAILS, Recording),
    ("TIMESTAMP", r#""2025-06-07""#, FAILS, Recording),
    ("TIMESTAMP", r#""2025/06/07 08:09 UTC""#, LOADS, LoadPage),
    ("TIMESTAMP", r#""2025-06-07T08:09:10.5 -03:00""#, LOADS, LoadPage),
    ("TIMESTAMP", r#""2025-06-07 08:09:10+00""#, LOADS, DataTypesPage),
    ("TIMESTAMP", r#""2025-06-07T08:09:10+0000""#, MAY_FAIL, Unsettled),
    ("TIMESTAMP", r#""2025-06-07 08:09:10 America/Los_Angeles""#, MAY_FAIL, Unsettled),
    ("TIMESTAMP", r#""2025-06-07 08:09:10 PST""#, MAY_FAIL, Unsettled),
    ("TIMESTAMP", "1749283750.5", LOADS, LoadPage),
    ("TIMESTAMP", "1749283750000", MAY_FAIL, Unsettled),
    ("TIMESTAMP", "1.74928375e12", MAY_FAIL, Unsettled),
    ("INTERVAL", r#""P1Y-2M3DT4H5M6.5S""#, LOADS, LoadPage),
    ("INTERVAL", r#""5""#, FAILS, LoadPage),
    ("INTERVAL", r#""1-2 3 4:5:6""#, MAY_FAIL, Unsettled),
    ("GEOGRAPHY", r#""LINESTRING(3 4, 5 -6.5)""#, LOADS, LoadPage),
    ("GEOGRAPHY", r#""{\"type\":\"Point\",\"coordinates\":[3,4]}""#, LOADS, LoadPage),
    ("GEOGRAPHY", r#""010100000000000000000008400000000000001040""#, LOADS, LoadPage),
    ("GEOGRAPHY", r#""Oslo""#, FAILS, LoadPage),
    ("GEOGRAPHY", r#""POINT(3 95)""#, FAILS, DataTypesPage),
    ("GEOGRAPHY", r#"{"type":"Point","coordinates":[3,4]}"#, FAILS, LoadPage),
    ("JSON", r#"{"n": [18446744073709551615, 0.1]}"#, LOADS, DataTypesPage),
    ("JSON", r#"{"n": [18446744073709551617]}"#, MAY_FAIL, Unsettled),
    ("JSON", "1e400", MAY_FAIL, Unsettled),
    ("JSON", r#"[{"k": 1, "k": 2}]"#, Some(Effect::DropsKey), DataTypesPage),
    ("JSON", r#"[{"k": {"k": 1}}, {"k": 2}]"#, LOADS, DataTypesPage),
    ("ARRAY<JSON>", "[null]", LOADS, Recording),
    ("ARRAY<INT64>", "null", LOADS, LoadPage),
    ("ARRAY<INT64>", "[1, null]", FAILS, LoadPage),
    ("STRUCT<id INT64>", r#"{"ID": 1}"#, LOADS, LexicalPage),
    ("STRUCT<id INT64>", r#"{"other": 1}"#, FAILS, LoadPage),
    ("RANGE<DATE>", r#"{"start": "2025-06-07"}"#, MAY_FAIL, Unsettled),
];

fn check(table: &str, input: Input) -> Report {
    let schema = Schema::parse(table, Some(Format::BigQueryDdl)).unwrap();
    Check::default().run(&schema, [input]).unwrap()
}

fn effects(report: &Report) -> Vec<Effect> {
    report.findings.iter().map(|finding| finding.effect).collect()
}

fn folder(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let file = folder.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, content).unwrap();
    }
    folder
}

#[test]
fn each_value_has_the_outcome_that_its_source_gives() {
    for (data_type, value, outcome, source) in VALUES {
        let report = check(&format!("a {data_type}"), Input::text(&format!(r#"{{"a": {value}}}"#)));
        assert_eq!(effects(&report), Vec::from_iter(*outcome), "{data_type} {value}");
        assert_eq!(*outcome == MAY_FAIL, *source == Unsettled, "{data_type} {value}");
    }
}

#[test]
fn a_load_takes_plain_files_or_gzip_but_not_both() {
    let row = b"{\"a\": 1}\n";
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(row).unwrap();
    let (gzip, zstd) = (gzip.finish().unwrap(), zstd::encode_all(&row[..], 1).unwrap());
    for (files, outcome) in [
        (&[("a.gz", &gzip[..]), ("b.gz", &gzip)][..], LOADS),
        (&[("a.gz", &gzip), ("b.json", row)], FAILS),
        (&[("a.zst", &zstd)], FAILS),
    ] {
        let folder = folder(files);
        assert_eq!(effects(&check("a INT64", Input::path(folder.path()))), Vec::from_iter(outcome));
    }
}

#[test]
fn a_row_of_over_100_mb_fails() {
    let row = format!("{{\"a\": 1{}}}\n", " ".repeat(100 << 20));
    assert_eq!(effects(&check("a INT64", Input::text(&row))), [Effect::FailsLoad]);
}

#[test]
fn utf_16_loads_with_a_flag() {
    let bytes: Vec<u8> = "\u{feff}{\"a\": 1}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let report = check("a INT64", Input::reader("data", &bytes[..]));
    assert!(report.findings.is_empty() && report.notes[0].why.contains("--encoding=UTF-16LE"));
}

#[test]
fn folders_or_a_default_fill_a_required_column_that_no_row_has() {
    let table = "a INT64, dt DATE NOT NULL, n INT64 DEFAULT 7 NOT NULL";
    let all = folder(&[("dt=2025-06-07/x", b"{\"a\": 1}"), ("dt=2025-06-08/x", b"{\"a\": 2}")]);
    let report = check(table, Input::path(all.path()));
    assert_eq!((report.findings.len(), report.notes.len()), (0, 2));

    let some = folder(&[("dt=2025-06-07/x", b"{\"n\": 1}"), ("x", b"{\"a\": 2}")]);
    let problems: Vec<_> =
        check(table, Input::path(some.path())).findings.iter().map(|one| one.problem).collect();
    assert_eq!(problems, [Problem::Missing; 2]);
}

#[test]
fn the_fix_is_the_narrowest_type_that_takes_the_data() {
    for (data_type, values, fix) in [
        ("TIMESTAMP", "1749283750|1749283750000", "a=BIGINT"),
        ("TIMESTAMP", r#""2025-06-07""#, "a=DATE"),
        ("INT64", r#""N/A""#, "a=STRING"),
        ("INT64", r#"1|"N/A""#, "a=JSON"),
        ("STRING", "true", "a=BOOLEAN"),
    ] {
        let rows: String = values.split('|').map(|value| format!("{{\"a\": {value}}}\n")).collect();
        let report = check(&format!("a {data_type}"), Input::text(&rows));
        assert_eq!(report.findings[0].fix().unwrap().to_string(), fix, "{data_type} {values}");
    }
}

#[test]
fn infer_says_what_a_json_column_would_not_keep() {
    let infer = Infer { engine: Some(Engine::BigQuery), ..Infer::default() };
    for (value, is_kept) in [
        (&"7".repeat(78)[..], false),
        ("1e400", false),
        (r#"[1, {"k": 1, "k": 2}]"#, false),
        (r#"{"label": 1, "Label": {}}"#, true),
    ] {
        let row = format!(r#"{{"a": {value}}}"#);
        let written = Format::BigQueryDdl.write_text(&inferred(&infer, &row).unwrap()).unwrap();
        assert!(written.output.contains("JSON"), "{value}");
        assert_eq!(
            written.losses.iter().all(|loss| loss.kind != LossKind::Unreadable),
            is_kept,
            "{value}"
        );
        assert_eq!(
            check(&written.output, Input::text(&row)).findings.is_empty(),
            is_kept,
            "{value}"
        );
    }
}

#[test]
fn the_connector_has_no_collation_and_needs_no_file_reader() {
    let mut schema = columns(
        "s STRING COLLATE UNICODE_CI, t TIMESTAMP_NTZ, m ARRAY<STRUCT<key BIGINT NOT NULL, value DATE>>",
    );
    schema.match_with(Match::Connector);
    assert_eq!(
        text_of(&schema, Format::SparkDdl),
        "s STRING,t TIMESTAMP_NTZ,m MAP<BIGINT, DATE> NOT NULL\n"
    );
    let losses = Format::Spark.write_text(&schema).unwrap().losses;
    let kinds: Vec<_> = losses.iter().map(|loss| loss.kind).collect();
    assert_eq!(kinds, [LossKind::Attribute, LossKind::Version]);
}
