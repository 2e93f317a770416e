//! Exit statuses, and what goes to which stream.

use std::io::Write;

use crate::{Folder, Outcome, TABLE};

#[test]
fn results_go_to_stdout_and_losses_to_stderr() {
    let outcome = Folder::with(&[]).pipe("at:TIME", "bq2spark - --to spark-ddl");
    assert_eq!((outcome.status, &*outcome.stdout), (0, "at STRING\n"));
    assert!(outcome.stderr.starts_with("loss (retyped): at: "), "{outcome:?}");
}

#[test]
fn bad_input_is_one_message_and_leaves_the_output_alone() {
    for content in ["", &TABLE[..30], "a,b\n1,2\n", "{\"a\": 1}", "a:STRNG", &"[".repeat(5000)] {
        let folder = Folder::with(&[("in", content), ("out", "old")]);
        let outcome = folder.run("bq2spark in -o out");
        assert_eq!((outcome.status, outcome.stderr.lines().count()), (2, 1), "{outcome:?}");
        assert!(outcome.stderr.starts_with("error: in"), "{outcome:?}");
        assert_eq!(folder.read("out").unwrap(), "old");
    }
}

#[test]
fn a_misspelt_format_names_the_nearest() {
    let outcome = Folder::with(&[("t", TABLE)]).run("convert t --to pyspak");
    assert!(outcome.status == 2 && outcome.stderr.contains("`pyspark`"), "{outcome:?}");
}

#[test]
fn strict_writes_nothing_if_something_is_lost() {
    let folder = Folder::with(&[("t", TABLE)]);
    assert_eq!(folder.run("bq2spark t --strict --set id=int -o out").status, 1);
    assert_eq!(folder.read("out"), None);
    assert_eq!(folder.pipe("a ARRAY<INT>", "spark2bq - --strict").status, 0);
}

#[test]
fn check_keeps_a_folder_fresh() {
    let folder = Folder::with(&[
        ("in/a.json", TABLE),
        ("in/x/b.yaml", "- {name: b, type: DATE}"),
        ("in/README.md", ""),
    ]);
    let convert = "bq2spark in --to pyspark -o out";
    assert_eq!(folder.run(&format!("{convert} --check")).status, 1);
    assert_eq!(folder.read("out/a.py"), None);
    assert_eq!(folder.run(convert).status, 0);
    assert!(folder.read("out/x/b.py").unwrap().contains("DateType()"));
    assert_eq!(folder.run(&format!("{convert} --check")).status, 0);

    folder.write("in/a.json", "changed:STRING");
    let stale = folder.run(&format!("{convert} --check"));
    assert!(stale.status == 1 && stale.stderr.contains("a.py is stale"), "{stale:?}");
    folder.write("in/z.json", "[");
    assert_eq!(folder.run(convert).status, 2);
    assert!(!folder.read("out/a.py").unwrap().contains("changed"));
}

#[test]
fn findings_exit_with_one() {
    let folder = Folder::with(&[("t", TABLE), ("wide", "id:FLOAT"), ("data", "{\"id\": \"x\"}")]);
    for (line, status) in [
        ("check t data", 1),
        ("diff t wide", 1),
        ("diff t t", 0),
        ("merge t wide", 1),
        ("check t missing", 2),
    ] {
        assert_eq!(folder.run(line).status, status, "{line}");
    }
    assert!(folder.run("check t data --json").stdout.contains(r#""problem": "wrong-type""#));
    assert!(folder.run("diff t wide --json").stdout.contains(r#""breaking": true"#));
}

#[test]
fn a_users_text_cannot_drive_the_terminal() {
    let folder =
        Folder::with(&[("t", TABLE), ("data", "{\"\\u001b[2J\": 1, \"id\": \"\u{202e}\"}")]);
    for line in ["check t data", "infer data --stats --to bigquery"] {
        let Outcome { stdout, stderr, .. } = folder.run(line);
        let shown = stdout + &stderr;
        assert!(shown.contains("\\u{1b}[2J") && !shown.contains(['\u{1b}', '\u{202e}']), "{shown}");
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let mut child = Folder::with(&[]).command("bq2spark -").current_dir(".").spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(TABLE.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let outcome = Folder::with(&[("t", TABLE)]).run("bq2spark t -o /dev/full");
    assert!(outcome.status == 2 && outcome.stderr.contains("No space left"), "{outcome:?}");
}

#[test]
fn completions_know_the_formats() {
    assert!(Folder::with(&[]).run("completions bash").stdout.contains("bigquery-ddl"));
}

#[test]
fn modules_get_names_that_can_be_imported() {
    let folder = Folder::with(&[("in/2024/class.json", TABLE), ("in/a-b.json", TABLE)]);
    assert_eq!(folder.run("bq2spark in --to pyspark -o out").status, 0);
    assert!(folder.read("out/_2024/class_.py").and(folder.read("out/a_b.py")).is_some());
}
