//! What Spark would drop or change without an error. The engine tests hold these rules against
//! Spark itself.

use schemagen::scan::{Check, Effect, Infer, Input, Report, Scan};
use schemagen::{Format, LossKind};

use crate::{columns, inferred, text_of, with_options};

fn tree(files: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in files.split(' ') {
        let file = folder.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, "{\"type\": \"own\"}\n").unwrap();
    }
    folder
}

fn check(schema: &str, scan: Scan, input: Input) -> Report {
    Check { scan, ..Check::default() }.run(&columns(schema), [input]).unwrap()
}

fn effects(report: &Report) -> Vec<Effect> {
    report.findings.iter().map(|finding| finding.effect).collect()
}

#[test]
fn check_and_infer_say_the_same_of_folders_and_take_their_own_advice() {
    use Effect::{Changes, FailsLoad, LosesRecords};
    for (files, expected) in [
        ("2024/x 2025/y", Some(LosesRecords)),
        ("x sub/y", Some(LosesRecords)),
        ("x d=1/y", Some(LosesRecords)),
        ("d=1/x d=2/h=3/y", Some(FailsLoad)),
        ("d=1/x e=2/y", Some(FailsLoad)),
        ("x/k=1/a y/k=2/a", Some(FailsLoad)),
        ("k=/x", Some(FailsLoad)),
        ("Type=x/a", Some(Changes)),
        ("k=1/x/a", None),
        ("x y.json._COPYING_", None),
    ] {
        let folder = tree(files);
        let report = check("type STRING", Scan::default(), Input::path(folder.path()));
        assert_eq!(effects(&report), Vec::from_iter(expected), "{files}");
        let schema = Infer::default().run([Input::path(folder.path())]).unwrap().schema;
        let losses = Format::Spark.write_text(&schema).unwrap().losses;
        let said = losses.iter().filter(|loss| loss.kind == LossKind::Unreadable);
        let said: Vec<_> = said.map(|loss| format!("{}: {}", loss.what, loss.why)).collect();
        assert_eq!(said, Vec::from_iter(report.findings.into_iter().map(|finding| finding.detail)));

        let recursive = with_options(&[("recursiveFileLookup", "true")]).scan;
        assert_eq!(effects(&check("type STRING", recursive, Input::path(folder.path()))), []);
    }
}

#[test]
fn a_partition_column_keeps_its_values_as_they_are_spelt() {
    let folder = tree("zip=01234/v=1.10/c=12e4567/n=7/x=1.5/day=2024-01-02/a");
    let schema = Infer::default().run([Input::path(folder.path())]).unwrap().schema;
    let expected = "type STRING,zip STRING,v STRING,c STRING,n INT,x DOUBLE,day DATE\n";
    assert_eq!(text_of(&schema, Format::SparkDdl), expected);

    let folder = tree("zip=01234/month=01/a");
    let report =
        check("type STRING, zip INT, month INT", Scan::default(), Input::path(folder.path()));
    assert_eq!(effects(&report), [Effect::Changes]);
    assert_eq!(report.findings[0].fix().unwrap().to_string(), "zip=STRING");
}

#[test]
fn a_value_that_arrives_as_another_is_a_finding_with_the_narrowest_fix() {
    use Effect::{Changes, LosesRecords, Nulls, Rounds};
    for (data_type, value, effect, fix) in [
        ("DECIMAL(12,5)", r#""12,50""#, Changes, Some("STRING")),
        ("TIMESTAMP", "1700000000000", Changes, Some("BIGINT")),
        ("TIMESTAMP", r#""03:04:05""#, Changes, Some("STRING")),
        ("DATE", r#""202403""#, Changes, Some("STRING")),
        ("DATE", r#""2024-01-02T03:04:05Z""#, Rounds, Some("TIMESTAMP")),
        ("FLOAT", "1700000000000", Rounds, Some("DOUBLE")),
        ("DOUBLE", "99999999999999.999", Rounds, Some("STRING")),
        ("INTERVAL DAY TO SECOND", r#""01:30:00""#, Nulls, Some("STRING")),
        ("VARIANT", &"1".repeat(42), Rounds, Some("STRING")),
        ("VARIANT", "[1e400]", Changes, Some("STRING")),
        ("VARIANT", r#"{"k": 1, "k": 2}"#, Nulls, Some("STRING")),
        ("MAP<STRING, INT>", r#"{"k": 1, "\u006b": 2}"#, Changes, None),
        ("STRING", r#""hi \ud83d""#, Changes, None),
        ("STRING", "\r1}\n{\"a\":2", LosesRecords, None),
    ] {
        let report = check(
            &format!("a {data_type}"),
            Scan::default(),
            Input::text(&format!(r#"{{"a":{value}}}"#)),
        );
        assert_eq!(effects(&report), [effect], "{data_type} {value}");
        let found = report.findings[0].fix().map(|fix| fix.data_type.to_string());
        assert_eq!(found.as_deref(), fix, "{data_type} {value}");
    }
}

#[test]
fn half_of_a_pair_is_found_wherever_it_stands_in_a_block() {
    for (escapes, is_whole) in [
        (r"\ud83d\ude00", true),
        (r"\uD83D\uDE00\ud7ff\ue000\\ud83d", true),
        (r"\ud83d", false),
        (r"\ude00", false),
        (r"\\ud83d\ude00", false),
        (r"\ud83d\ud83d\ude00", false),
        (r"\ud83d\ude00\ude00", false),
    ] {
        for padding in 0..80 {
            let rows = format!("{{\"a\":\"\"}}\n{{\"a\":\"{}{escapes}\"}}", "x".repeat(padding));
            let report = check("a STRING", Scan::default(), Input::text(&rows));
            let losses = Format::Spark
                .write_text(&inferred(&Infer::default(), &rows).unwrap())
                .unwrap()
                .losses;
            assert_eq!(
                (report.findings.is_empty(), losses.is_empty()),
                (is_whole, is_whole),
                "{rows}"
            );
        }
    }
}

#[test]
fn a_format_takes_the_place_of_the_usual_form() {
    let infer = Infer { dates: true, ..with_options(&[("dateFormat", "dd/MM/yyyy")]) };
    let row = r#"{"a": "31/01/2024", "b": "2024-01-31"}"#;
    let schema = inferred(&infer, row).unwrap();
    assert_eq!(text_of(&schema, Format::SparkDdl), "a DATE,b STRING\n");
    assert!(Format::BigQuery.write_text(&schema).unwrap().is_lossy());
    let report = check("a DATE, b DATE", infer.scan, Input::text(row));
    assert_eq!(Vec::from_iter(report.findings.iter().map(|finding| finding.subject())), ["b"]);
}

#[test]
fn a_pattern_that_is_not_supported_is_refused_by_name() {
    for (pattern, named) in [
        ("EEE, dd MMM", "`EEE`"),
        ("YYYY-MM", "`YYYY`"),
        ("HHmmssSSS", "`S`"),
        ("'T", "quote"),
        ("yyyy-mm-dd", "no month"),
        ("MM HH:MM", "`M` twice"),
        ("HH:mm a", "24 hours"),
    ] {
        let error = Scan::default().options.set("timestampFormat", pattern).unwrap_err();
        assert!(error.to_string().contains(named), "{error}");
    }
}

#[test]
fn an_option_that_does_not_fit_the_data_is_a_finding() {
    use Effect::{Changes, FailsLoad, LosesRecords};
    for (option, value, data_type, data, effect) in [
        ("lineSep", "|", "INT", "{\"a\":1}\n{\"a\":2}", LosesRecords),
        ("multiLine", "true", "INT", "{\"a\":1}\n{\"a\":2}", LosesRecords),
        ("allowComments", "true", "INT", "/* x\ny */\n{\"a\":1}\n{\"a\":2}", LosesRecords),
        ("timestampFormat", "yyyyMMdd", "TIMESTAMP", "{\"a\":20240102}", Changes),
        ("mode", "FAILFAST", "INT", "{\"a\":\"x\"}", FailsLoad),
        ("mode", "DROPMALFORMED", "INT", "{\"a\":\"x\"}", LosesRecords),
    ] {
        let report = check(
            &format!("a {data_type}"),
            with_options(&[(option, value)]).scan,
            Input::text(data),
        );
        assert_eq!(effects(&report), [effect], "{option}={value}");
    }
}

#[test]
fn what_pyarrow_refuses_is_reported_for_arrow() {
    for (options, data) in [
        (&[("primitivesAsString", "true")][..], "{\"a\":1}"),
        (&[], "{\"a\":1}\n\u{feff}{\"a\":2}"),
    ] {
        let schema = inferred(&with_options(options), data).unwrap();
        let losses = schemagen::to_arrow(&schema).unwrap().losses;
        assert_eq!(
            Vec::from_iter(losses.iter().map(|loss| loss.kind)),
            [LossKind::Unreadable],
            "{data}"
        );
    }
}

#[test]
fn for_arrow_a_date_in_its_own_format_is_a_string() {
    let infer = Infer { dates: true, ..with_options(&[("dateFormat", "dd/MM/yyyy")]) };
    let written =
        schemagen::to_arrow(&inferred(&infer, r#"{"a": "31/01/2024"}"#).unwrap()).unwrap();
    assert_eq!(
        (written.output.field(0).data_type().to_string(), written.losses),
        ("Utf8".to_owned(), vec![])
    );
}

#[test]
fn a_stream_that_spark_would_print_again_is_not_ok_until_its_options_are_given() {
    let text = "\u{feff}{\"a\": 99999999999999.999}";
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let report = Check::default().run(&columns("a STRING"), [Input::reader("data", &bytes[..])]);
    assert_eq!(report.unwrap().findings[0].effect, Effect::LosesRecords);
}
