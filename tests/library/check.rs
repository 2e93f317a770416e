//! What `check` finds. The engine tests hold its rules for Spark against Spark itself.

use schemagen::scan::{Check, Effect, Finding, Infer, Input, Problem, Report};
use schemagen::{Engine, Format, Loss, LossKind, Match, Schema};
use schemagen_tests::random_json::{Layout, records};

use crate::{columns, inferred};

fn check(schema: &Schema, engine: Engine, data: &str) -> Report {
    Check { engine: Some(engine), ..Check::default() }.run(schema, [Input::text(data)]).unwrap()
}

#[test]
fn keys_and_records_are_checked_too() {
    let data = "{\"id\":1,\"Name\":\"a\",\"x\":1}\n{\"name\":\"b\"}\n{\"id\":oops}\n";
    let report =
        check(&columns("id: INT NOT NULL, name: STRING, absent: INT"), Engine::Spark, data);
    let found = report.findings.iter().map(|finding| {
        (finding.path.to_string(), finding.problem, finding.examples[0].location.line)
    });
    let expected = [
        ("", Problem::Malformed, 3),
        ("Name", Problem::NearMiss, 1),
        ("x", Problem::UnknownKey, 1),
        ("id", Problem::Missing, 2),
    ];
    assert_eq!(
        Vec::from_iter(found),
        expected.map(|(path, problem, line)| (path.to_owned(), problem, line))
    );
}

#[test]
fn a_layout_is_a_note_where_an_option_is_enough() {
    let (schema, pretty) = (columns("a: INT"), "[\n{\"a\": 1}\n]");
    let report = check(&schema, Engine::Spark, pretty);
    assert!(report.findings.is_empty() && report.notes[0].why.contains("multiLine=true"));
    assert_eq!(check(&schema, Engine::BigQuery, pretty).findings[0].problem, Problem::Layout);
}

#[test]
fn an_export_passes_only_under_match_export() {
    let (mut table, export) =
        (Schema::parse("id:INTEGER", None).unwrap(), r#"{"id":"9007199254740993"}"#);
    let finding = &check(&table, Engine::Spark, export).findings[0];
    assert_eq!((finding.problem, finding.effect), (Problem::WrongType, Effect::Nulls));
    assert_eq!(finding.fix().unwrap().to_string(), "id=DECIMAL(19,0)");
    table.match_with(Match::Export);
    assert_eq!(check(&table, Engine::Spark, export).findings, []);
}

/// Whether inference has said that a value in this column does not load.
fn is_reported(finding: &Finding, losses: &[Loss]) -> bool {
    let column = finding.path.folded();
    losses.iter().any(|loss| {
        loss.kind == LossKind::Unreadable && loss.path.folded().0.starts_with(&column.0)
    })
}

#[test]
fn data_passes_under_the_schema_inferred_from_it() {
    let mut checked = 0;
    for seed in 0..600 {
        let data = records(seed, Layout::Lines);
        let infer = Infer { required: seed % 2 == 0, dates: seed % 3 == 0, ..Infer::default() };
        let schema = inferred(&infer, &data).unwrap();
        for (format, engine) in
            [(Format::Spark, Engine::Spark), (Format::BigQuery, Engine::BigQuery)]
        {
            let Ok(written) = format.write_text(&schema) else { continue };
            let stored = Schema::parse(&written.output, None).unwrap();
            let findings = check(&stored, engine, &data).findings;
            assert!(
                findings.iter().all(|finding| is_reported(finding, &written.losses)),
                "seed {seed}, {format}: {findings:?}"
            );
            checked += usize::from(findings.is_empty());
        }
    }
    assert!(checked > 900, "{checked}");
}

#[test]
fn data_passes_under_any_base_grown_from_it() {
    for seed in 0..400 {
        let old = inferred(
            &Infer { required: true, ..Infer::default() },
            records(seed + 1, Layout::Lines),
        );
        let format = [Format::Spark, Format::BigQuery][seed as usize % 2];
        let Ok(written) = format.write_text(&old.unwrap()) else { continue };
        let (base, data) =
            (Schema::parse(&written.output, None).unwrap(), records(seed, Layout::Lines));
        let grown =
            inferred(&Infer { base: Some(base.clone()), ..Infer::default() }, &data).unwrap();
        let losses = format.write_text(&grown).unwrap().losses;
        let findings = check(&grown, base.engine.unwrap(), &data).findings;
        assert!(
            findings.iter().all(|finding| is_reported(finding, &losses)),
            "seed {seed}: {findings:?}"
        );
    }
}

#[test]
fn a_planted_value_is_found_at_its_line_whatever_the_threads() {
    let schema = columns("a: STRUCT<b: ARRAY<INT>>");
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut lines = vec![r#"{"a":{"b":[1,2]}}"#; 500];
        let planted = random.usize(..lines.len());
        lines[planted] = r#"{"a":{"b":[1,"x\u001b"]}}"#;
        let mut check = Check::default();
        check.scan.threads = Some(random.usize(1..5));
        check.scan.piece_bytes = Some(random.usize(1..2000));
        let report = check.run(&schema, [Input::text(&lines.join("\n"))]).unwrap();
        let [finding] = &report.findings[..] else { panic!("seed {seed}: {report:?}") };
        let place = &finding.examples[0].location;
        assert_eq!((finding.count, place.line, place.column), (1, planted as u64 + 1, 14));
        assert_eq!(finding.path.to_string(), "a.b[]");
    }
}

#[test]
fn spark_takes_partition_columns_from_folders_and_compression_from_names() {
    let folder = tempfile::tempdir().unwrap();
    let leaf = folder.path().join("day=2024-03-01/hour=07");
    std::fs::create_dir_all(&leaf).unwrap();
    std::fs::write(leaf.join("a.json"), "{}").unwrap();
    let problems = |text| {
        let report = Check::default().run(&columns(text), [Input::path(folder.path())]).unwrap();
        Vec::from_iter(
            report.findings.iter().map(|found| format!("{} {}", found.path, found.problem.name())),
        )
    };
    assert!(problems("day DATE NOT NULL, hour TINYINT NOT NULL").is_empty());
    assert_eq!(problems("day INT, hour STRING"), ["day wrong-type"]);
    std::fs::write(leaf.join("b.json.gz"), "{}").unwrap();
    assert_eq!(problems("day DATE"), [" layout"]);
}

#[test]
fn a_base_grows_by_the_rules_of_the_engine_that_it_is_for() {
    let base = schemagen::Schema::parse("id:INTEGER", None).ok();
    for (engine, grown) in [(None, "id: BIGINT"), (Some(Engine::Spark), "id: DECIMAL(20,0)")] {
        let infer = Infer { base: base.clone(), engine, ..Infer::default() };
        assert_eq!(crate::spelt(&crate::inferred(&infer, r#"{"id":"5"}"#).unwrap()), grown);
    }
}

#[test]
fn spark_reads_an_interval_only_with_the_fields_of_its_column() {
    for (fields, text, is_read) in [
        ("YEAR TO MONTH", "-1-2", true),
        ("YEAR TO MONTH", "12", false),
        ("YEAR TO MONTH", "1-12", false),
        ("MONTH", "interval -'14' month", true),
        ("YEAR", "INTERVAL '14' MONTH", false),
        ("DAY TO SECOND", "1 02:03:04.5", true),
        ("DAY TO SECOND", "01:30:00", false),
        ("HOUR TO SECOND", "30:00:00", true),
        ("HOUR", "1.5", false),
    ] {
        let data = format!(r#"{{"a": "{text}"}}"#);
        let report =
            Check::default().run(&columns(&format!("a INTERVAL {fields}")), [Input::text(&data)]);
        assert_eq!(report.unwrap().findings.is_empty(), is_read, "{text} as {fields}");
    }
}

#[test]
fn a_typed_reader_cannot_fill_two_fields_of_one_name() {
    let check = Check { engine: Some(Engine::Typed), ..Check::default() };
    let report = check.run(&columns("a INT, a STRING"), [Input::text(r#"{"a": 1}"#)]).unwrap();
    let problems: Vec<_> = report.findings.iter().map(|finding| finding.problem.name()).collect();
    assert_eq!(problems, ["schema"]);
}
