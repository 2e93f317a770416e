//! Every fix that is suggested can be pasted into a shell, and works.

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
