//! `--rename`, `--drop` and `--fix-names`.

use crate::Folder;

/// The output of a command that succeeds, on one line.
fn written(folder: &Folder, line: &str) -> String {
    let outcome = folder.run(line);
    assert_eq!(outcome.status, 0, "{line}: {outcome:?}");
    Vec::from_iter(outcome.stdout.split_whitespace()).join(" ")
}

fn refused(folder: &Folder, line: &str) -> String {
    let outcome = folder.run(line);
    assert_eq!((outcome.status, &*outcome.stdout), (2, ""), "{line}: {outcome:?}");
    outcome.stderr
}

#[test]
fn a_feed_with_odd_keys_gets_a_table_and_keeps_its_records() {
    let row =
        r#"{"@timestamp": "x", "_id": {"$oid": "1"}, "a.b": [{"c/d": 1}], "_TABLE_x": 1, "": 1}"#;
    let folder = Folder::with(&[("feed.json", row)]);
    let error = refused(&folder, "infer feed.json --to bigquery");
    for part in ["`@timestamp`", "`a.b`", "_TABLE_x", "no empty name", "--fix-names"] {
        assert!(error.contains(part), "{part}: {error}");
    }

    let line = "infer feed.json --to bigquery-ddl --fix-names --strict --keep-order";
    let columns = "( _timestamp STRING, _id STRUCT< _oid STRING >, \
        a_b ARRAY<STRUCT< c_d INT64 >>, __TABLE_x INT64, _ INT64 );";
    assert!(written(&folder, line).ends_with(columns), "{}", written(&folder, line));
    let notes = folder.run(line).stderr;
    assert!(notes.contains("the data must be changed to match"), "{notes}");
    assert!(notes.contains("\n  `a.b`[].`c/d`: becomes c_d\n"), "{notes}");
    // Spark takes any name.
    assert!(written(&folder, "infer feed.json --to spark-ddl --fix-names").contains("`a.b`"));
}

#[test]
fn keys_that_stay_inside_json_are_not_renamed() {
    let row = r#"{"@a": 1, "by_day": {"2027-01-01": {"x.y": 1}, "2027-01-02": {"x.y": 2}}}"#;
    let folder = Folder::with(&[("feed.json", row)]);
    let notes = folder.run("infer feed.json --to bigquery --fix-names").stderr;
    assert!(notes.contains("becomes _a") && !notes.contains("x_y"), "{notes}");
}

#[test]
fn every_rename_is_listed() {
    let keys = Vec::from_iter((0..100).map(|number| format!("\"k.{number}\": 1")));
    let folder = Folder::with(&[("feed.json", &format!("{{{}}}", keys.join(",")))]);
    let notes = folder.run("infer feed.json --to avro --fix-names").stderr;
    assert_eq!(notes.matches(": becomes k_").count(), 100, "{notes}");
}

#[test]
fn a_clash_is_an_error_and_its_suggestion_settles_it() {
    let folder = Folder::with(&[("t.ddl", "s STRUCT<A_B: INT, `a.b`: INT>")]);
    let error = refused(&folder, "convert t.ddl --to bigquery --fix-names");
    assert!(error.contains("choose with --rename 's.`a.b`=NAME'"), "{error}");
    let line = "convert t.ddl --to bigquery-ddl --fix-names --rename s.`a.b`=c";
    assert!(written(&folder, line).contains("STRUCT< A_B INT64, c INT64 >"));
    // To Avro the two differ.
    written(&folder, "convert t.ddl --to avro --fix-names");
}

#[test]
fn paths_are_the_inputs_in_any_order() {
    let folder = Folder::with(&[("t.ddl", "a INT, b DATE, s ARRAY<STRUCT<x: INT, y: INT>>")]);
    for (flags, columns) in [
        ("--rename a=b --rename b=a --drop s", "b INT,a DATE"),
        ("--rename b=a --drop a --drop s", "a DATE"),
        ("--rename s=t --rename s.x=z --drop s[].y", "a INT,b DATE,t ARRAY<STRUCT<z: INT>>"),
        ("--drop s --rename s.x=y --rename a=`c=d`", "`c=d` INT,b DATE"),
        ("--drop s --rename a=c --set a=bigint", "c BIGINT,b DATE"),
        ("--drop s --rename a=c --set c=bigint", "c BIGINT,b DATE"),
    ] {
        let line = format!("convert t.ddl --to spark-ddl --strict {flags}");
        assert_eq!(written(&folder, &line), columns, "{flags}");
    }
    for (flags, cause) in [
        ("--rename a=b", "would both be named `b`"),
        ("--rename a=c --drop a", "ask two things"),
        ("--rename s.x=s.z", "one name and no path"),
        ("--rename a=", "one name and no path"),
        ("--rename a", "expected PATH=NAME"),
        ("--drop s[]", "must end in the name of a field"),
        ("--drop c", "the path c matches nothing"),
    ] {
        let error = refused(&folder, &format!("convert t.ddl --to spark {flags}"));
        assert!(error.contains(cause), "{flags}: {error}");
    }
}

#[test]
fn an_exact_path_parts_names_that_differ_by_case() {
    let folder = Folder::with(&[("feed.json", r#"{"id": 1, "ID": "x", "Day": true}"#)]);
    let line = "infer feed.json --to bigquery-ddl --strict --rename ID=code --drop day";
    assert!(written(&folder, line).ends_with("( code STRING, id INT64 );"));
    assert!(refused(&folder, "infer feed.json --to bigquery --rename ID=id").contains("both"));
}

#[test]
fn what_is_left_out_is_no_loss_and_no_conflict() {
    let folder = Folder::with(&[
        ("day=1/feed.json", r#"{"a": 1, "twice": 1, "twice": 2}"#),
        ("old.ddl", "name STRING, x DATE"),
        ("new.ddl", "title STRING, x BOOLEAN"),
    ]);
    let line = "infer . --include *.json --to spark-ddl --strict --rename day=d";
    assert_eq!(folder.run(line).status, 1);
    assert_eq!(written(&folder, &format!("{line} --drop twice")), "a BIGINT,d INT");

    let line = "merge old.ddl new.ddl --to spark-ddl --strict --rename name=title --drop x";
    assert_eq!(written(&folder, line), "title STRING");
    assert_eq!(folder.run(line).stderr.matches("is left out").count(), 1);
}

#[test]
fn clauses_follow_their_columns_or_are_reported() {
    let table = "CREATE TABLE t (a INT, b INT, s STRUCT<x: INT>, CONSTRAINT c CHECK (a < b), \
        CONSTRAINT d CHECK (s.x > 0)) USING delta PARTITIONED BY (a)";
    let folder = Folder::with(&[("t.sql", table)]);
    let swapped = written(&folder, "convert t.sql --to spark-sql --rename a=b --rename b=a");
    assert!(swapped.contains("b < a") && swapped.contains("PARTITIONED BY (b)"), "{swapped}");

    let dropped = folder.run("convert t.sql --to spark-sql --drop a --rename s.x=y");
    assert!(!dropped.stdout.contains("CHECK") && !dropped.stdout.contains("PARTITIONED"));
    for clause in ["(a < b)` is dropped", "(s.x > 0)` is dropped", "partitioning by a is dropped"] {
        assert!(dropped.stderr.contains(clause), "{dropped:?}");
    }
}

#[test]
fn a_renamed_field_keeps_its_avro_declaration_and_its_iceberg_id() {
    let avro = r#"{"type": "record", "name": "R", "fields": [{"name": "a", "type": "int"},
        {"name": "b", "default": "X", "type": {"type": "enum", "name": "E", "symbols": ["X"]}}]}"#;
    let iceberg = r#"{"type": "struct", "schema-id": 1, "fields": [
        {"id": 4, "name": "a", "required": false, "type": "int"},
        {"id": 7, "name": "b", "required": false, "type":
            {"type": "list", "element-id": 9, "element-required": false, "element": "uuid"}}]}"#;
    let folder = Folder::with(&[("r.avsc", avro), ("i.json", iceberg)]);
    for (line, before) in [("r.avsc --to avro", avro), ("i.json --to iceberg", iceberg)] {
        let after = written(&folder, &format!("convert {line} --strict --drop a --rename b=a"));
        let [before, after]: [serde_json::Value; 2] =
            [before, &after].map(|text| text.parse().unwrap());
        let mut expected = before["fields"][1].clone();
        expected["name"] = "a".into();
        assert_eq!(after["fields"], serde_json::json!([expected]));
    }
}

#[test]
fn a_base_is_not_grown_under_other_names() {
    let folder = Folder::with(&[("feed.json", r#"{"@a": 1}"#), ("t.ddl", "_a INT")]);
    assert!(refused(&folder, "infer feed.json --base t.ddl --fix-names").contains("merge the two"));
}

#[test]
fn a_word_of_sql_is_no_column() {
    let check = "EXTRACT(year FROM ts) > year AND CAST(ts AS date) > DATE '2020-01-01' \
        AND ts + INTERVAL 1 year > date AND s.id > 0";
    let table = format!(
        "CREATE TABLE t (year INT, date DATE, ts TIMESTAMP, id INT, s STRUCT<id: INT, year: INT>, \
        CONSTRAINT c CHECK ({check})) TBLPROPERTIES ('delta.dataSkippingStatsColumns' = 'ts,year')"
    );
    let folder = Folder::with(&[("t.sql", &table)]);
    let flags = "--strict --rename year=y --rename date=d --drop id --drop s.year";
    let sql = written(&folder, &format!("convert t.sql --to spark-sql {flags}"));
    assert!(sql.contains(&check.replace("> year", "> y").replace("> date", "> d")), "{sql}");
    assert!(sql.contains("'ts,y'"), "{sql}");
}

#[test]
fn a_generated_column_follows_its_source() {
    let schema = r#"{"type": "struct", "fields": [{"name": "a", "type": "long"},
        {"name": "b", "type": "long", "metadata": {"delta.generationExpression": "a + 1"}}]}"#;
    let folder = Folder::with(&[("t.json", schema)]);
    assert!(written(&folder, "convert t.json --to spark --rename a=z").contains("\"z + 1\""));
    let dropped = folder.run("convert t.json --to spark --drop a");
    assert!(!dropped.stdout.contains("+ 1") && dropped.stderr.contains("loss (attribute): b:"));
}

#[test]
fn references_and_options_of_partitions_stay_valid() {
    let script = "CREATE TABLE d.a (id INT64, day DATE, PRIMARY KEY (id) NOT ENFORCED) \
        PARTITION BY day OPTIONS (require_partition_filter = true); \
        CREATE TABLE d.b (p INT64, FOREIGN KEY (p) REFERENCES d.a (ID) NOT ENFORCED)";
    let folder = Folder::with(&[("t.sql", script)]);
    written(&folder, "convert t.sql --to bigquery-ddl -o out/ --strict --rename id=k --drop day");
    assert!(folder.read("out/b.sql").unwrap().contains("(k) NOT ENFORCED"));
    assert!(!folder.read("out/a.sql").unwrap().to_lowercase().contains("partition"));
    written(&folder, "convert t.sql --to bigquery-ddl -o out/ --drop id");
    assert!(!folder.read("out/b.sql").unwrap().contains("REFERENCES"));
}

#[test]
fn no_two_names_are_joined_unasked() {
    let files =
        [("a", "`x.y` INT"), ("b", "`x/y` INT"), ("c", "x_y INT"), ("d", "`x.y` INT, x_y INT")];
    let folder = Folder::with(&files);
    assert!(refused(&folder, "merge a b --to bigquery --fix-names").contains("both be named"));
    // A table with the fixed name goes on to take the feed.
    assert!(
        written(&folder, "merge c a --to bigquery-ddl --fix-names").ends_with("( x_y INT64 );")
    );
    assert!(!refused(&folder, "convert d --to bigquery --fix-names").contains("--fix-names"));
    assert!(refused(&folder, "convert c --to avro --rename x_y=1").contains("cannot be renamed"));
}
