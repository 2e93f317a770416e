//! Which files are read, and that none is lost.

use crate::{Folder, TABLE};

const ROW: &str = "{\"id\": 1}\n";

#[test]
fn data_is_never_overwritten() {
    for script in [
        "sg infer d/a.json -o ./d/a.json",
        "sg infer d -o d/a.json",
        "sg infer 'd/*.json' -o d/a.json",
        "sg infer '*' -o d/a.json",
        "sg infer - -o d/a.json < d/a.json",
        "sg infer /dev/stdin -o d/a.json < d/a.json",
        "sg infer d/a.json -o d/new/../a.json",
        "ln -s d/a.json link && sg infer d -o link",
        "ln d/a.json twin && sg infer d -o twin",
        "ln -s d e && sg infer e -o d/a.json",
    ] {
        let folder = Folder::with(&[("d/a.json", ROW)]);
        let outcome = folder.bash(script);
        assert!(
            outcome.status == 2 && outcome.stderr.contains("is an input"),
            "{script}: {outcome:?}"
        );
        assert_eq!(folder.read("d/a.json").unwrap(), ROW, "{script}");
    }
}

#[test]
fn a_converted_schema_is_never_overwritten() {
    let folder = Folder::with(&[("in/t.json", TABLE)]);
    for script in [
        "sg bq2spark in/t.json -o in/t.json",
        "sg bq2spark in -o in",
        "sg bq2spark - -o in/t.json < in/t.json",
    ] {
        let outcome = folder.bash(script);
        assert!(
            outcome.status == 2 && outcome.stderr.contains("is an input"),
            "{script}: {outcome:?}"
        );
        assert_eq!(folder.read("in/t.json").unwrap(), TABLE);
    }
}

#[test]
fn an_output_is_not_put_where_the_next_run_would_read_it() {
    let folder = Folder::with(&[("d/a.json", ROW), ("in/t.json", TABLE)]);
    for line in [
        "infer d -o d/schema.json",
        "infer d -o d/new/schema.json",
        "infer d/*.json -o d/schema.json",
        "infer ./?/ -o d/schema.json",
        "bq2spark in --to spark-ddl -o in",
    ] {
        let outcome = folder.run(line);
        assert!(
            outcome.status == 2 && outcome.stderr.contains("the next run"),
            "{line}: {outcome:?}"
        );
    }
    for line in [
        "infer d -o d/_schema.json",
        "infer d/*.json -o d/schema.ddl --to spark-ddl",
        "bq2spark in --to pyspark -o in",
        "bq2spark in -o in/out",
    ] {
        assert_eq!(folder.run(line).status, 0, "{line}");
        assert_eq!(folder.run(&format!("{line} --check")).status, 0, "{line}");
    }
}

#[test]
fn a_schema_whose_name_starts_with_an_underscore_is_converted() {
    let folder =
        Folder::with(&[("in/_a.json", TABLE), ("in/_x/b.json", TABLE), ("in/c.json", TABLE)]);
    assert_eq!(folder.run("bq2spark in --to pyspark -o out").status, 0);
    for module in ["out/_a.py", "out/_x/b.py", "out/c.py"] {
        assert!(folder.read(module).unwrap().contains("LongType()"), "{module}");
    }
    folder.write("in/_new.json", TABLE);
    assert_eq!(folder.run("bq2spark in --to pyspark -o out --check --strict").status, 1);
}

#[test]
fn only_spark_skips_data_whose_name_starts_with_an_underscore() {
    let files = [("t", TABLE), ("d/a.json", ROW), ("d/_b.json", "{\"id\": 1, \"b\": true}")];
    let folder = Folder::with(&files);
    assert_eq!(
        folder.run("check t d --engine spark").stdout,
        "ok: Spark would load 1 record whole\n"
    );
    assert!(folder.run("check t d --engine bigquery").stdout.starts_with("b: unknown-key"));
    assert_eq!(folder.run("infer d --to spark-ddl").stdout, "id BIGINT\n");
    assert!(folder.run("infer d --to bigquery-ddl").stdout.contains("b BOOL"));
}

#[test]
fn a_schema_may_be_grown_in_place_unless_its_file_holds_rows() {
    let folder = Folder::with(&[
        ("t.json", TABLE),
        ("u.ddl", "b DATE"),
        ("rows", "{\"id\": 1, \"c\": true}"),
    ]);
    assert_eq!(
        folder
            .bash("sg merge t.json u.ddl -o t.json && sg infer rows --base t.json -o t.json")
            .status,
        0
    );
    assert_eq!(folder.run("convert t.json --to spark-ddl").stdout, "id BIGINT,b DATE,c BOOLEAN\n");
    assert_eq!(folder.run("convert t.json --to arrow -o d/t.arrows").status, 0);
    for line in [
        "merge d/t.arrows u.ddl -o d/t.arrows",
        "merge d/t.arrows u.ddl --to arrow -o d",
        "infer rows --base d/t.arrows -o d/t.arrows",
    ] {
        let outcome = folder.run(line);
        assert!(
            outcome.status == 2 && outcome.stderr.contains("may hold rows"),
            "{line}: {outcome:?}"
        );
    }
}

#[test]
fn what_a_folder_has_besides_files_is_skipped_and_named() {
    let folder = Folder::with(&[
        ("d/a.json", ROW),
        ("d/_SUCCESS", ""),
        ("d/.a.json.crc", "junk"),
        ("d/_b.json", ROW),
    ]);
    let outcome =
        folder.bash("mkfifo d/pipe && ln -s nowhere d/.lock && sg infer d --to spark-ddl --strict");
    assert_eq!((outcome.status, &*outcome.stdout), (0, "id BIGINT\n"), "{outcome:?}");
    assert!(outcome.stderr.ends_with(": d/.lock, d/_b.json, d/pipe\n"), "{outcome:?}");
    assert_eq!(folder.run("infer d/* --to spark-ddl").stdout, "id BIGINT\n");

    let outcome = folder.bash("ln -s nowhere d/b.json && sg infer d");
    assert_eq!(
        (outcome.status, &*outcome.stderr),
        (2, "error: d/b.json: this link leads nowhere\n")
    );
}

#[test]
fn no_class_or_table_is_declared_twice() {
    let names = [
        "in/raw/blocks.json",
        "in/enrich/blocks.json",
        "in/raw/logs.json",
        "in/raw/logs.yaml",
        "in/raw/traces.json",
    ];
    let folder = Folder::with(&names.map(|name| (name, TABLE)));
    let classes =
        folder.bash("sg bq2spark in --to csharp -o out && grep -rho 'class .*' out | sort").stdout;
    let expected = ["EnrichBlocks", "RawBlocks", "RawLogsJson", "RawLogsYaml", "Traces"];
    assert_eq!(classes, expected.map(|name| format!("class {name}Schema\n")).concat());
    assert_eq!(folder.run("convert in --to bigquery-ddl -o sql").status, 0);
    assert!(folder.read("sql/raw/blocks.sql").unwrap().starts_with("CREATE TABLE raw_blocks ("));
    assert!(
        folder
            .run("bq2spark in --to csharp --name Same -o out")
            .stderr
            .contains("would both declare Same")
    );
}

#[test]
fn a_folder_as_output_is_held_to_the_same_rules_as_a_file() {
    let folder = Folder::with(&[("t/t.json", TABLE), ("s/a.ddl", "a INT"), ("d.json", ROW)]);
    assert_eq!(
        folder.bash("sg convert s/a.ddl --to arrow -o q/d.arrows && ln -s q/d.arrows link").status,
        0
    );
    for (script, problem) in [
        ("sg merge t -o t/ --to spark", "is an input"),
        ("sg merge s -o s/", "the next run would read it"),
        ("sg infer d.json --base link --to arrow -o q/", "may hold rows"),
    ] {
        let outcome = folder.bash(script);
        assert!(outcome.status == 2 && outcome.stderr.contains(problem), "{script}: {outcome:?}");
    }
    assert_eq!(folder.read("t/t.json").unwrap(), TABLE);
    for script in ["sg infer d.json --base q/d.arrows --to spark -o q/", "sg merge s -o s/out/"] {
        assert_eq!(folder.bash(script).status, 0, "{script}");
    }
}

#[test]
fn a_table_definition_is_not_replaced_by_its_fields() {
    let wrapped =
        format!(r#"{{"timePartitioning": {{"type": "DAY"}}, "schema": {{"fields": {TABLE}}}}}"#);
    for table in [
        "CREATE TABLE shop.t (id INT64) CLUSTER BY id",
        "CREATE TABLE t (id INT) USING delta",
        &wrapped,
    ] {
        let folder = Folder::with(&[("t.txt", table), ("d.json", ROW)]);
        for line in ["infer d.json --base t.txt -o t.txt", "merge t.txt t.txt -o t.txt"] {
            let outcome = folder.run(line);
            assert!(outcome.stderr.contains("a table's name and clauses"), "{line}: {outcome:?}");
            assert_eq!(folder.read("t.txt").unwrap(), table);
        }
    }
}

#[test]
fn skipped_data_is_not_overwritten_but_a_skipped_schema_is() {
    let folder = Folder::with(&[("d/a.json", ROW), ("d/_b.json", ROW), ("d/_old/c.json", ROW)]);
    for line in ["infer d -o d/_b.json", "infer d/*.json -o d/_b.json", "infer d -o d/_old/c.json"]
    {
        assert!(folder.run(line).stderr.contains("holds data"), "{line}");
    }
    for _ in 0..2 {
        assert_eq!(folder.run("infer d -o d/_schema.json").status, 0);
    }
}

#[test]
fn a_schema_in_the_output_folder_is_named_unless_it_is_an_output() {
    let folder = Folder::with(&[("s/a.ddl", "a INT"), ("s/out/z.ddl", "z INT")]);
    for _ in 0..2 {
        let stderr = folder.run("convert s --to spark -o s/out").stderr;
        assert!(stderr.contains("1 name skipped") && stderr.contains("s/out/z.ddl"), "{stderr}");
    }
}
