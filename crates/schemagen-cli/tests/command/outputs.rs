//! Where `-o` writes, and what it leaves as it was.

use crate::{Folder, TABLE};

const DDL: &str = "id BIGINT NOT NULL\n";

#[test]
fn an_open_file_is_written_to_and_not_replaced() {
    let folder = Folder::with(&[("t", TABLE), ("log", "first\n")]);
    let script = "to() { sg bq2spark t --to spark-ddl -o $1; }
        to /dev/stdout >> log; to /dev/stderr 2>> log; to /dev/fd/3 3>> log; to - >> log
        { echo before; to /dev/stdout; echo after; } > new";
    assert_eq!(folder.bash(script).stderr, "");
    assert_eq!(folder.read("log").unwrap(), format!("first\n{}", DDL.repeat(4)));
    assert_eq!(folder.read("new").unwrap(), format!("before\n{DDL}after\n"));
    assert_eq!(folder.read("-"), None);
}

#[test]
fn a_read_only_file_stops_the_whole_run() {
    let folder = Folder::with(&[
        ("in/a.json", TABLE),
        ("in/b.json", TABLE),
        ("out/a.ddl", "old"),
        ("out/b.ddl", "old"),
    ]);
    let outcome = folder.bash("chmod a-w out/b.ddl && sg bq2spark in --to spark-ddl -o out");
    assert_eq!(
        (outcome.status, &*outcome.stderr),
        (2, "error: out/b.ddl: this file is read-only\n")
    );
    assert_eq!(
        [folder.read("out/a.ddl").unwrap(), folder.read("out/b.ddl").unwrap()],
        ["old", "old"]
    );
}

#[test]
fn a_replaced_file_keeps_its_mode_its_owner_and_its_link() {
    use std::os::unix::fs::MetadataExt;
    let folder = Folder::with(&[("t", TABLE), ("real", "old")]);
    // Only root can give a file away.
    folder.bash("chmod 640 real; chown 12345:12345 real; ln -s real link; ln -s unborn dangling");
    let traits = || {
        folder
            .0
            .path()
            .join("real")
            .metadata()
            .map(|file| (file.mode(), file.uid(), file.gid()))
            .unwrap()
    };
    let before = traits();
    for link in ["link", "dangling"] {
        assert_eq!(folder.run(&format!("bq2spark t --to spark-ddl -o {link}")).status, 0);
    }
    assert_eq!((traits(), folder.read("real").unwrap()), (before, DDL.to_owned()));
    assert_eq!(folder.read("unborn").unwrap(), DDL);
}

#[test]
fn an_interrupted_run_leaves_no_draft() {
    let folder = Folder::with(&[]);
    for number in 0..400 {
        folder.write(&format!("in/t{number}.json"), TABLE);
    }
    let script = r#"for signal in TERM HUP TERM HUP TERM HUP; do
        rm -rf out; "$SCHEMAGEN" bq2spark in -o out & until [ -d out ]; do :; done; kill -$signal $!; wait $!
        ls -A out | grep -v '^t[0-9]*.json$'
    done"#;
    assert_eq!(folder.bash(script).stdout, "");
}

#[test]
fn a_folder_takes_the_one_schema_of_infer_and_merge() {
    let folder = Folder::with(&[("t.json", TABLE), ("d/rows.jsonl", "{\"id\": 1}")]);
    for (script, file) in [
        ("sg infer d/rows.jsonl -o new/", "new/rows.json"),
        ("sg infer d -o new", "new/d.json"),
        ("sg infer - -o new < d/rows.jsonl", "new/schema.json"),
        ("sg merge t.json t.json --to pyspark -o newer/", "newer/t.py"),
    ] {
        assert_eq!(folder.bash(script).stderr, "");
        assert!(folder.read(file).unwrap().contains("\"id\""), "{script}");
    }
}

#[test]
fn the_extension_of_the_output_chooses_the_format() {
    let folder = Folder::with(&[("t", TABLE), ("s", DDL), ("rows", "{\"id\": 1}")]);
    for (line, file, start) in [
        ("bq2spark t", "x.py", "# Generated"),
        ("infer rows", "x.rs", "// Generated"),
        ("merge t t", "x.CS", "// Generated"),
        ("bq2spark t", "x.sql", DDL),
        ("spark2bq s", "y.sql", "CREATE TABLE"),
        ("infer rows", "x.txt", "{"),
        ("bq2spark t --to spark", "y.py", "{"),
    ] {
        assert_eq!(folder.run(&format!("{line} -o {file}")).status, 0);
        assert!(folder.read(file).unwrap().starts_with(start), "{line} -o {file}");
    }
    assert!(folder.run("infer rows -o x.parquet").stderr.contains("can be read but not written"));
}
