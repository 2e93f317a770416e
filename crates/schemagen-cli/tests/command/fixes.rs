//! Every fix that is suggested can be pasted into a shell, and works.

use schemagen_tests::random_table::Tables;

use crate::{Folder, Outcome};

/// The `--set` flags in a report, as they stand there.
fn suggested(outcome: &Outcome) -> Vec<&str> {
    let lines = outcome.stdout.lines();
    lines
        .filter_map(|line| line.strip_prefix("  fix: "))
        .filter(|fix| fix.starts_with("--set"))
        .collect()
}

#[test]
fn a_name_in_a_suggestion_stays_a_name() {
    let name = "`x'; touch RAN; '$(touch RAN)`";
    let folder =
        Folder::with(&[("a", &format!("{name} varchar(3)")), ("b", &format!("{name} date"))]);

    let report = folder.run("convert a --to spark").stderr;
    let fix = &report[report.find("--set").unwrap()..report.find(": Spark's").unwrap()];
    let fixed = folder.bash(&format!("sg convert a --to spark-ddl --strict {fix}"));
    assert_eq!(fixed.stdout, format!("{name} STRING\n"), "{fixed:?}");

    let conflict = folder.run("merge a b").stderr;
    let fix = conflict[conflict.find("--set").unwrap()..].replace("TYPE", "string");
    let merged = folder.bash(&format!("sg merge a b --to spark-ddl {fix}"));
    assert_eq!(merged.stdout, format!("{name} STRING\n"), "{merged:?}");
    assert_eq!(folder.read("RAN"), None);
}

#[test]
fn awkward_fixes_remove_their_findings() {
    for (engine, schema, rows) in [
        ("spark", "`a\nb` INT, `c\0\u{202e}` INT", r#"{"a\nb": "x", "c\u0000\u202e": 1.5}"#),
        ("spark", "s STRUCT<n: INT>", "{\"s\": 1}\n{\"s\": {\"n\": \"x\", \"other\": 1}}"),
        ("bigquery", "s STRUCT<n: INT>", "{\"s\": 1}\n{\"s\": {\"n\": \"x\"}}"),
        ("bigquery", "a ARRAY<ARRAY<INT>>", r#"{"a": [{"element": [1.5]}]}"#),
        ("bigquery", "m MAP<INT, INT>", r#"{"m": [{"key": "k", "value": 1.5}]}"#),
        ("bigquery", "r RANGE<DATE>", r#"{"r": {"start": "soon"}}"#),
    ] {
        let folder = Folder::with(&[("t", schema), ("rows", rows)]);
        let check = format!("check t rows --engine {engine}");
        let first = folder.run(&check);
        let mut fixes = suggested(&first);
        assert!(first.status == 1 && !fixes.is_empty(), "{schema}: {first:?}");
        for _ in 0..2 {
            let second = folder.bash(&format!("sg {check} {}", fixes.join(" ")));
            assert_eq!(second.status, 0, "{schema}: {fixes:?}: {second:?}");
            fixes.reverse();
        }
    }
}

#[test]
fn seeded_fixes_run_in_bash_and_remove_their_findings() {
    let mut fixed = 0;
    for (seed, engine) in (0..300).zip(["spark", "bigquery"].into_iter().cycle()) {
        let mut tables = Tables::new(seed);
        let table = tables.table();
        let rows: Vec<_> = (0..4).map(|_| tables.row(&table, 25)).collect();
        let schema = schemagen::Format::ArrowJson.write_text(&table).unwrap().output;
        let folder = Folder::with(&[("t", &schema), ("rows", &rows.join("\n"))]);
        let check = format!("check t rows --engine {engine}");
        let first = folder.run(&check);
        let fixes = suggested(&first);
        if !fixes.is_empty() {
            let second = folder.bash(&format!("sg {check} {}", fixes.join(" ")));
            assert!(
                second.status < 2 && suggested(&second).is_empty(),
                "seed {seed}: {first:?} {second:?}"
            );
            fixed += fixes.len();
        }
    }
    assert!(fixed > 250, "{fixed}");
}

#[test]
fn merge_matches_first_and_then_sets_as_convert_does() {
    let folder = Folder::with(&[("t", "id:INTEGER,n:INTEGER")]);
    for command in ["convert t", "merge t t"] {
        let outcome =
            folder.run(&format!("{command} --to spark-ddl --match export --set id=bigint"));
        assert_eq!(outcome.stdout, "id BIGINT,n DECIMAL(19,0)\n", "{command}");
    }
}

#[test]
fn a_base_grows_by_the_rules_of_what_is_written() {
    let folder = Folder::with(&[("t", "a SMALLINT"), ("rows", "{\"a\": 1000}")]);
    assert_eq!(folder.run("convert t --set a=uint8 --to arrow -o base").status, 0);
    assert!(folder.run("infer rows --base base --to rust").stdout.contains("pub a: Option<i16>"));
    assert_eq!(folder.run("infer rows --base base --to spark-ddl").stdout, "a SMALLINT\n");
    assert_eq!(folder.run("infer rows --set a=int --strict").status, 0);
    assert_eq!(folder.run("infer rows --set a=uint8 --to rust --strict").status, 1);
}
