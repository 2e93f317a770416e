//! A repository as it is: scripts, other files, packages and reviews.

use serde_json::Value;

use crate::{Folder, TABLE};

const SCRIPT: &str =
    "CREATE TABLE shop.orders (id INT64);\nCREATE TABLE shop.users (name STRING);\n";

fn repository() -> Folder {
    Folder::with(&[
        ("in/README.md", "# Tables"),
        ("in/requirements.txt", "pyspark==4.0\n"),
        ("in/notes.txt", "The data is a string of rows, one a day.\n"),
        ("in/package.json", r#"{"name": "x", "type": "module"}"#),
        ("in/ci.yaml", "steps:\n  - name: build\n    run: {{ x }} y\n"),
        (
            "in/report.sql",
            "/*\n - daily\n*/ SELECT date, name FROM t -- |-- a: long (nullable = true)\n",
        ),
        ("in/main.py", "import json\n"),
        ("in/shop.sql", SCRIPT),
        ("in/raw/blocks.json", TABLE),
    ])
}

#[test]
fn the_recorded_commands_give_their_answers() {
    for line in include_str!("../../../../tests/cases/field.jsonl").lines() {
        let case: Value = line.parse().unwrap();
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let folder = Folder::with(&[]);
        for (name, content) in case["files"].as_object().unwrap() {
            folder.write(name, &text(content));
        }
        let arguments: Vec<_> = case["args"].as_array().unwrap().iter().map(text).collect();
        let run = folder.run(&arguments.join(" "));
        assert!(
            case["exit"] == run.status && case["stdout"] == *run.stdout,
            "{}: {run:?}",
            case["name"]
        );
    }
}

#[test]
fn every_command_picks_a_table() {
    let folder = Folder::with(&[
        ("s.sql", SCRIPT),
        ("t.json", TABLE),
        ("rows.json", r#"{"id": 1, "day": true}"#),
    ]);
    for (command, status, printed) in [
        ("convert s.sql --to spark-ddl", 0, "id BIGINT\n"),
        ("check s.sql rows.json", 1, "day: unknown-key"),
        ("infer rows.json --base s.sql --to spark-ddl", 0, "id BIGINT,day BOOLEAN\n"),
        ("merge s.sql t.json --to spark-ddl", 0, "id BIGINT\n"),
    ] {
        let refused = folder.run(command);
        assert!(
            refused.status == 2 && refused.stderr.contains("shop.orders, shop.users"),
            "{refused:?}"
        );
        let run = folder.run(&format!("{command} --table orders"));
        assert!(run.status == status && run.stdout.starts_with(printed), "{run:?}");
        assert_eq!(folder.run(&format!("{command} --table other")).status, 2);
    }
    assert!(
        folder
            .run("diff s.sql t.json --table orders")
            .stdout
            .starts_with("breaking id: nullability")
    );
}

#[test]
fn what_holds_no_schema_is_listed_and_counted() {
    let folder = repository();
    let run = folder.run("convert in --to spark-ddl -o out");
    for name in [
        "README.md",
        "requirements.txt",
        "notes.txt",
        "package.json",
        "ci.yaml",
        "report.sql",
        "main.py",
    ] {
        assert!(run.stderr.contains(name), "{name}: {run:?}");
    }
    assert!(run.stderr.ends_with("3 tables in 2 files, 7 skipped; 3 files written\n"), "{run:?}");
    assert_eq!(folder.read("out/users.ddl").unwrap(), "name STRING\n");
    let again = folder.run("convert in --to spark-ddl -o out --quiet");
    assert_eq!(again.stderr, "3 tables in 2 files, 7 skipped; 0 files written, 3 unchanged\n");
}

#[test]
fn all_errors_come_in_one_run_and_nothing_is_written() {
    let folder = repository();
    folder.write("in/a.json", r#"[{"name": "a", "type": "STRNG"}]"#);
    folder.write("in/b.sql", "CREATE TABLE b (x INT64,, y INT64); CREATE TABLE c (`a.b` INT64)");
    folder.write("in/c.yaml", "fields:\n- name: a\n   type: STRING\n");
    folder.write("in/d.py", "schema = StructType(fields_of(x))");
    let run = folder.run("convert in --to bigquery -o out");
    for place in
        ["in/a.json:1", "in/b.sql:1:25: table b", "in/b.sql: table c", "in/c.yaml:3", "in/d.py:1"]
    {
        assert!(run.stderr.contains(&format!("error: {place}")), "{place}: {run:?}");
    }
    assert!(
        run.status == 2 && run.stderr.ends_with("; 5 errors, so nothing is written\n"),
        "{run:?}"
    );
    assert_eq!(folder.read("out/users.json"), None);
}

#[test]
fn globs_choose_the_files() {
    for (arguments, outputs) in [
        ("in --include *.sql", &["orders", "users"][..]),
        ("in --exclude raw", &["orders", "users"]),
        ("in --include raw/** --include *.tpl", &["raw/blocks", "x"]),
        ("in --exclude in/shop.*", &["raw/blocks"]),
        ("in/**/*.json", &["raw/blocks"]),
    ] {
        let folder = repository();
        folder.write("in/x.tpl", TABLE);
        let run = folder.run(&format!("convert {arguments} --to spark -o out/"));
        assert!(
            outputs.iter().all(|name| folder.read(&format!("out/{name}.json")).is_some()),
            "{run:?}"
        );
        assert!(run.stderr.contains(&format!("; {} file", outputs.len())), "{arguments}: {run:?}");
    }
    let folder =
        Folder::with(&[("data/a.json", r#"{"a": 1}"#), ("data/old/b.json", r#"{"b": 1}"#)]);
    assert_eq!(folder.run("infer data --exclude old --to spark-ddl").stdout, "a BIGINT\n");
}

#[test]
fn migrations_change_the_tables_of_earlier_files() {
    let folder = Folder::with(&[
        ("in/V1_create.sql", "CREATE TABLE t (a INT64)"),
        ("in/V2_add.sql", "ALTER TABLE t ADD COLUMN b DATE"),
        ("in/V10_rename.sql", "ALTER TABLE t RENAME COLUMN b TO c"),
        ("in/U10__rename.sql", "ALTER TABLE t RENAME COLUMN c TO b"),
        ("in/V11_swap.sql", "CREATE TABLE new LIKE t; DROP TABLE t; ALTER TABLE new RENAME TO t"),
    ]);
    assert_eq!(folder.run("convert in --table t --to spark-ddl").stdout, "a BIGINT,c DATE\n");
}

#[test]
fn a_package_keeps_its_own_files_fresh_and_touches_no_other() {
    for (to, extension, index) in
        [("pyspark", "py", "__init__"), ("rust", "rs", "mod"), ("csharp", "cs", "Tables")]
    {
        let (folder, file) = (repository(), |stem: &str| format!("out/{stem}.{extension}"));
        let command = format!("convert in --to {to} --package -o out/");
        folder.write(&file("users"), "mine");
        let refused = folder.run(&command);
        assert!(refused.status == 2 && refused.stderr.contains("did not generate"), "{refused:?}");
        assert_eq!(
            (folder.read(&file("users")).unwrap(), folder.read(&file("orders"))),
            ("mine".into(), None)
        );

        std::fs::remove_file(folder.0.path().join(file("users"))).unwrap();
        assert_eq!(folder.run(&command).status, 0);
        assert!(folder.read(&file(index)).unwrap().contains("\"raw.blocks\""));
        folder.write(&file("my_copy"), &folder.read(&file("users")).unwrap());
        assert_eq!(folder.run(&format!("{command} --check")).status, 0);

        folder.write("in/raw/blocks.json", "");
        let stale = folder.run(&format!("{command} --check"));
        assert!(stale.status == 1 && stale.stderr.contains(&file("raw/blocks")), "{stale:?}");
        assert!(folder.run(&command).stderr.contains(" removed"));
        assert!(
            !folder.0.path().join("out/raw").exists() && folder.read(&file("my_copy")).is_some()
        );
    }
    assert_eq!(repository().run("convert in --to spark --package -o out/").status, 2);
}

#[test]
fn source_code_may_be_written_beside_its_schemas() {
    let folder = Folder::with(&[("in/a.json", TABLE)]);
    for _ in 0..2 {
        assert_eq!(folder.run("convert in --to pyspark -o in").status, 0);
    }
    folder.write("in/a.py", "schema = StructType([])");
    assert_eq!(folder.run("convert in --to pyspark -o in").status, 0);
    assert_eq!(folder.read("in/a.py").unwrap(), "schema = StructType([])");
}

#[test]
fn diff_lists_the_tables_that_are_added_dropped_and_changed() {
    let folder = repository();
    folder.write("new/orders.sql", "CREATE TABLE shop.orders (id INT64, day DATE)");
    folder.write("new/raw/blocks.yaml", "- {name: id, type: INTEGER, mode: REQUIRED}");
    folder.write("new/items.json", TABLE);
    let run = folder.run("diff in new -q");
    let lines = "safe     shop.orders: day: added: DATE\nbreaking shop.users: table-dropped (its data is lost)\nsafe     items: table-added\n";
    assert_eq!((run.status, &*run.stdout), (1, lines));
    assert_eq!(run.stderr, "4 tables: 1 added, 1 dropped, 1 changed, 1 unchanged\n");
    let json: Value = folder.run("diff in new --json").stdout.parse().unwrap();
    assert_eq!(json["changes"][0]["table"], "shop.orders");
    assert_eq!(
        json["tables"][2],
        serde_json::json!({"name": "shop.users", "status": "dropped", "breaking": true})
    );
}

#[test]
fn a_migration_that_drops_a_table_is_breaking() {
    let folder = Folder::with(&[
        ("old/1_start.sql", SCRIPT),
        ("new/1_start.sql", SCRIPT),
        ("new/2_drop.sql", "DROP TABLE shop.users"),
    ]);
    let run = folder.run("diff old new -q");
    let line = "breaking shop.users: table-dropped (its data is lost)\n";
    assert_eq!((run.status, &*run.stdout), (1, line));
}

#[test]
fn a_package_does_not_hide_a_module_of_the_users() {
    let folder = repository();
    folder.write("out/raw.py", "mine = 1");
    let run = folder.run("convert in --to pyspark --package -o out/");
    assert!(run.status == 2 && run.stderr.contains("the module name of"), "{run:?}");
}

#[test]
fn steps_run_forward_and_in_their_order() {
    let (start, whole) =
        ("CREATE TABLE t (a INT64)", "CREATE OR REPLACE TABLE t (a INT64, b DATE)");
    let (add, drop) = ("ALTER TABLE t ADD COLUMN b DATE", "ALTER TABLE t DROP COLUMN b");
    for files in [
        &[("in/1.sql", "ALTER TABLE IF EXISTS t RENAME TO old"), ("in/2.sql", whole)][..],
        &[("in/1/up.sql", drop), ("in/2/up.sql", whole), ("in/2/down.sql", drop)],
        &[("in/v1__a.sql", start), ("in/V2__b.sql", whole)],
        &[("in/1.sql", start), ("in/2_b.sql", add), ("in/2_b_undo.sql", drop)],
        &[("in/1.sql", start), ("in/2.do.sql", add), ("in/2.undo.sql", drop)],
        &[("in/1.sql", start), ("in/2_drill_down.sql", add)],
    ] {
        let run = Folder::with(files).run("convert in --table t --to spark-ddl");
        assert_eq!(run.stdout, "a BIGINT,b DATE\n", "{files:?}");
    }
}

#[test]
fn a_step_may_drop_the_table_of_a_file_with_no_number() {
    let folder = Folder::with(&[
        ("old/shop.sql", SCRIPT),
        ("new/shop.sql", SCRIPT),
        ("new/2.sql", "DROP TABLE shop.users"),
    ]);
    let line = "breaking shop.users: table-dropped (its data is lost)\n";
    assert_eq!(folder.run("diff old new -q").stdout, line);
}
