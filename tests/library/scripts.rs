//! SQL scripts as people keep them, and what SQL shells print.

use schemagen::{Engine, Format, LossKind, Schema, Tables};

use crate::spelt;

/// Each table as `name(columns)`, or as its error.
fn tables(script: &str) -> Vec<String> {
    let entries = Tables::parse(script, None).expect(script).entries.into_iter();
    let shown = entries.map(|entry| match entry.schema {
        Ok(schema) => format!("{}({})", entry.name, spelt(&schema)),
        Err(error) => error.to_string(),
    });
    shown.collect()
}

fn only(text: &str) -> String {
    spelt(&Schema::parse(text, None).expect(text))
}

#[test]
fn a_table_is_found_wherever_it_stands() {
    for script in [
        "BEGIN CREATE TEMP TABLE t (a INT64); END",
        "CREATE PROCEDURE d.p(x DATE) BEGIN IF x IS NULL THEN CREATE TABLE t (a INT64); END IF; END;",
        "SELECT 'CREATE TABLE no (x INT64);'; -- CREATE TABLE no (x INT64);\nCREATE TABLE t (a INT64)",
        "SHOW CREATE TABLE no; GRANT SELECT, CREATE TABLE ON x TO y;\r\nCREATE TABLE t (a INT64)",
        "/* old /* really */ CREATE TABLE no (x INT64); */ CREATE TABLE t (a INT64)",
        "/* in s3://b/* */ CREATE TABLE t (a INT64) /* ok */",
        "SELECT '''', r'a\\'b', \"\"\"it's; \"\"\"; CREATE TABLE t (a INT64)",
        "It's a note.\nCREATE TABLE t (a INT64);\nThat's all.",
        "CREATE TABLE t (a INT64)\nGO\nINSERT t VALUES (1)",
        "CREATE TABLE t (a INT64)\n\n-- COMMAND ----------\n\nVACUUM t",
        "{{ config(x='a;b') }}\n{% set y = \"it's\" %}{# don't #}\nCREATE TABLE t (a INT64)",
        "EXECUTE IMMEDIATE '''CREATE TABLE t (a INT64);''';",
        "CREATE TABLE FUNCTION f(x DATE) AS SELECT 1; CREATE VIEW v (x) AS SELECT 1; CREATE TABLE t (a INT64,)",
        "\u{feff}create\ttable\nif not exists\n  t\n(\n a int64 -- it's a\n);",
    ] {
        assert_eq!(tables(script), ["t(a: BIGINT)"], "{script}");
        assert!(Schema::parse(script, None).unwrap().losses.is_empty(), "{script}");
    }
}

#[test]
fn a_name_may_have_templates() {
    for (written, name) in [
        ("d.options", "d.options"),
        ("`my-project.d.t`", "my-project.d.t"),
        ("my-project.`d` . t", "my-project.d.t"),
        ("{{ var('ds') }}.t", "{{ var('ds') }}.t"),
        ("%(ds)s.t", "%(ds)s.t"),
        ("${hiveconf:db}.t_${day}", "${hiveconf:db}.t_${day}"),
        ("`{{ params.p }}`.{DATASET}.t", "{{ params.p }}.{DATASET}.t"),
        ("@schema.t", "@schema.t"),
        ("IDENTIFIER(:catalog || '.d.t')", "{catalog}.d.t"),
    ] {
        assert_eq!(
            tables(&format!("CREATE TABLE {written}(a DATE)")),
            [format!("{name}(a: DATE)")]
        );
    }
}

#[test]
fn a_template_among_the_columns_is_never_passed_in_silence() {
    for script in [
        "CREATE TABLE t (a DATE, ${more})",
        "CREATE TABLE t (a DATE ${key})",
        "CREATE TABLE t ({% if x %} a DATE {% endif %})",
    ] {
        let schema = Schema::parse(script, None).unwrap();
        assert_eq!(
            (spelt(&schema), schema.losses[0].kind),
            ("a: DATE".into(), LossKind::Attribute)
        );
    }
    for (script, cause) in [
        ("CREATE TABLE t (a DATE, {% for c in x %} c_{{ c }} DATE, {% endfor %})", "loop"),
        ("CREATE TABLE t (a {{ type }})", "found the template `{{ type }}`"),
        ("CREATE TABLE t (${columns})", "come from the template `${columns}`"),
    ] {
        assert!(tables(script)[0].contains(cause), "{:?}", tables(script));
    }
}

#[test]
fn a_later_statement_changes_the_columns() {
    let spark = "CREATE TABLE t (a INT, s STRUCT<x INT>, l ARRAY<STRUCT<y INT>>) USING delta;";
    let (s, l) = ("s: STRUCT<x: INT>", "l: ARRAY<STRUCT<y: INT>>");
    let bigquery = "CREATE TABLE d.t (a INT64 NOT NULL, b STRING) DEFAULT COLLATE 'und:ci';";
    let b = "b: STRING COLLATE UNICODE_CI";
    let hive = "CREATE TABLE t (a INT) PARTITIONED BY (day DATE) STORED AS ORC;";
    for (create, alter, expected) in [
        (
            spark,
            "ADD COLUMNS (b DATE FIRST, c DATE AFTER a)",
            format!("b: DATE, a: INT, c: DATE, {s}, {l}"),
        ),
        (
            spark,
            "ADD COLUMN s.z DATE, l.element.z DATE",
            "a: INT, s: STRUCT<x: INT, z: DATE>, l: ARRAY<STRUCT<y: INT, z: DATE>>".into(),
        ),
        (spark, "DROP COLUMNS IF EXISTS (A, l, gone)", s.into()),
        (spark, "RENAME COLUMN s.x TO w", format!("a: INT, s: STRUCT<w: INT>, {l}")),
        (spark, "ALTER COLUMN a TYPE BIGINT", format!("a: BIGINT, {s}, {l}")),
        (spark, "ALTER COLUMN l.element TYPE DATE", format!("a: INT, {s}, l: ARRAY<DATE>")),
        (spark, "CHANGE COLUMN a COMMENT 'x' AFTER l", format!("{s}, {l}, a: INT COMMENT 'x'")),
        (spark, "CHANGE a b STRING COMMENT 'x'", format!("b: STRING COMMENT 'x', {s}, {l}")),
        (spark, "ADD CONSTRAINT k PRIMARY KEY (a)", format!("a: INT NOT NULL, {s}, {l}")),
        (spark, "ADD IF NOT EXISTS PARTITION (a = 1) LOCATION '/x'", format!("a: INT, {s}, {l}")),
        (
            bigquery,
            "ADD COLUMN IF NOT EXISTS b DATE, ADD COLUMN c STRING, DROP COLUMN a",
            format!("{b}, c: STRING COLLATE UNICODE_CI"),
        ),
        (
            bigquery,
            "ALTER COLUMN a DROP NOT NULL, ALTER COLUMN a SET DATA TYPE FLOAT64",
            format!("a: DOUBLE, {b}"),
        ),
        (
            bigquery,
            "ALTER COLUMN b SET OPTIONS (description = 'x')",
            format!("a: BIGINT NOT NULL, {b} COMMENT 'x'"),
        ),
        (hive, "ADD COLUMNS (b INT) CASCADE", "a: INT, b: INT, day: DATE".into()),
        (hive, "REPLACE COLUMNS (z INT)", "z: INT, day: DATE".into()),
    ] {
        assert_eq!(only(&format!("{create} ALTER TABLE t {alter};")), expected, "{alter}");
    }
    assert_eq!(
        only(&format!("{hive} COMMENT ON COLUMN t.a IS 'x'")),
        "a: INT COMMENT 'x', day: DATE"
    );
}

#[test]
fn a_change_that_cannot_be_applied_is_an_error_at_its_line() {
    for (alter, message) in [
        (
            "MODIFY a BIGINT",
            "line 2:15: table t: expected a change that ALTER TABLE is known to make, found `MODIFY`",
        ),
        ("ALTER COLUMN b SET NOT NULL", "line 2: table t: there is no column `b` to change"),
        ("ADD COLUMN a DATE", "line 2: table t: field a: it is there already, with another type"),
    ] {
        let script = format!(
            "CREATE TABLE t (a INT) USING delta; CREATE TABLE u (a DATE);\nALTER TABLE t {alter}"
        );
        assert_eq!(tables(&script), [message, "u(a: DATE)"]);
    }
    let schema = Schema::parse("CREATE TABLE t (a DATE); ALTER TABLE u ADD COLUMN b DATE", None);
    assert!(schema.unwrap().losses[0].what.contains("the change to u on line 1"));
}

#[test]
fn tables_are_as_the_script_leaves_them() {
    let create = |name: &str, column: &str| format!("CREATE TABLE {name} ({column} DATE);");
    let (a, b) = (create("t", "a"), create("t", "b"));
    for (script, expected) in [
        (format!("{a} {b}"), &["t(b: DATE)"][..]),
        (format!("{a} {}", create("IF NOT EXISTS t", "b")), &["t(a: DATE)"]),
        (format!("{a} DROP TABLE t; {}", create("IF NOT EXISTS t", "b")), &["t(b: DATE)"]),
        (format!("USE x; {a} USE y; {b}"), &["x.t(a: DATE)", "y.t(b: DATE)"]),
        (
            format!("{a} CREATE TABLE u LIKE t; ALTER TABLE t ADD COLUMN c DATE"),
            &["t(a: DATE, c: DATE)", "u(a: DATE)"],
        ),
        (
            format!("{a} {} DROP TABLE t; ALTER TABLE new RENAME TO t", create("new", "b")),
            &["t(b: DATE)"],
        ),
        (
            format!("{a}\nCREATE TABLE u (x, y) AS SELECT 1, 2"),
            &["t(a: DATE)", "line 2: table u: its columns come from a query"],
        ),
    ] {
        assert_eq!(tables(&script), expected, "{script}");
    }
}

#[test]
fn each_statement_has_its_dialect_and_a_guess_is_noted() {
    let either = "CREATE TABLE t (a INT, d DATE);";
    for (script, engine, notes) in [
        (either.to_owned(), Engine::BigQuery, 1),
        ("CREATE TABLE t (a BIGINT, d DATE)".to_owned(), Engine::BigQuery, 0),
        (format!("USE x; {either}"), Engine::Spark, 1),
        (format!("{either} CREATE TABLE u (m MAP<INT, INT>)"), Engine::Spark, 1),
        (
            format!("{either} CREATE TABLE u (a INT64); CREATE TABLE v (a INT) USING delta"),
            Engine::BigQuery,
            1,
        ),
        (format!("{either} ALTER TABLE t ADD COLUMN m MAP<INT, INT>"), Engine::Spark, 0),
        ("CREATE TABLE t (a INT) OPTIONS (description = 'x')".to_owned(), Engine::BigQuery, 0),
    ] {
        let schema = Tables::parse(&script, None).unwrap().get("t").unwrap();
        let guesses = schema.losses.iter().filter(|loss| loss.kind == LossKind::Dialect);
        assert_eq!((schema.engine, guesses.count()), (Some(engine), notes), "{script}");
    }
    assert!(Schema::parse(either, Some(Format::SparkDdl)).unwrap().losses.is_empty());
}

#[test]
fn columns_are_read_as_each_engine_prints_them() {
    for (text, expected) in [
        (
            "CREATE EXTERNAL TABLE t (a INT64, f STRING) WITH PARTITION COLUMNS (f STRING)",
            "a: BIGINT, f: STRING",
        ),
        (
            "CREATE TABLE t (a INT NOT NULL ENABLE RELY, b INT) STORED AS orc;
             ALTER TABLE t CHANGE b b INT CONSTRAINT c NOT NULL DISABLE NOVALIDATE RELY",
            "a: INT NOT NULL, b: INT",
        ),
        ("CREATE TABLE t (a INT NOT NULL DISABLE, PRIMARY KEY (a) DISABLE)", "a: INT"),
        ("CREATE TABLE t (s ARRAY<STRING COLLATE UTF8_BINARY>) USING parquet", "s: ARRAY<STRING>"),
        (
            "CREATE TABLE t (a STRING COLLATE '', b STRING) DEFAULT COLLATE 'und:ci'",
            "a: STRING, b: STRING COLLATE UNICODE_CI",
        ),
        (
            "CREATE TABLE t (a INT MASK m.f USING COLUMNS (b) COMMENT 'x', b INT NULL)",
            "a: INT COMMENT 'x', b: INT",
        ),
        (
            r"CREATE TABLE t (a INT64 OPTIONS (description = CONCAT(r'a\'b', 'c' || 'd')))",
            r"a: BIGINT COMMENT 'a\\\'bcd'",
        ),
        (
            "CREATE TABLE t (s struct<home-town:string,a b:int>)",
            "s: STRUCT<`home-town`: STRING, `a b`: INT>",
        ),
        (
            "CREATE TABLE t (check INT, constraint INT, a INT DEFAULT 1 GENERATED BY DEFAULT AS IDENTITY) USING delta",
            "check: INT, constraint: INT, a: INT DEFAULT 1",
        ),
        (
            "+----+\n|  createtab_stmt  |\n+----+\n| CREATE TABLE `d.t`(  |\n|   `a` int)  |\n+----+\n2 rows selected",
            "a: INT",
        ),
        (
            "[('a', 'int'), (u'b c', 'struct<x-y:decimal(5,2)>')]",
            "a: INT, `b c`: STRUCT<`x-y`: DECIMAL(5,2)>",
        ),
        ("Out[2]: DataFrame[a b: int, m: map<string,int>]", "`a b`: INT, m: MAP<STRING, INT>"),
        (
            "col_name,data_type,comment\na,\"decimal(5,2)\",\"x, y\"\nb,int,null\n",
            "a: DECIMAL(5,2) COMMENT 'x, y', b: INT",
        ),
        (
            "hive> describe t;\nOK\na   \tint   \tthe id\nb   \tstring\t\nTime taken: 0.1 seconds",
            "a: INT COMMENT 'the id', b: STRING",
        ),
        (
            "# col_name    data_type    comment\n\na    int\n\n# Partition Information\n# col_name    data_type    comment\nday    date    None\n\n# Storage Information\nSerDe Library:    x",
            "a: INT, day: DATE",
        ),
        (
            "+-+\n| col_name | data_type | comment |\n+-+\n| a | int | x | y |\n|  | NULL | NULL |\n+-+",
            "a: INT COMMENT 'x | y'",
        ),
    ] {
        assert_eq!(only(text), expected, "{text}");
    }
    for (text, cause) in [
        ("CREATE EXTERNAL TABLE t WITH PARTITION COLUMNS (f STRING)", "lists no columns"),
        ("|col_name|data_type|comment|\n|a|struct<x:int,y:st...|NULL|", "truncate=False"),
        ("|col_name|data_type|comment|\n|a|int|NULL|\nonly showing top 1 row", "truncate=False"),
    ] {
        assert!(Schema::parse(text, None).unwrap_err().message().contains(cause), "{text}");
    }
}

#[test]
fn a_table_is_picked_by_its_name_or_an_unambiguous_end() {
    let script = "CREATE TABLE a.t (x DATE); CREATE TABLE b.t (y DATE); CREATE TABLE b.Users (z DATE); CREATE TABLE bad (a DAET)";
    let tables = Tables::parse(script, None).unwrap();
    for (name, expected) in [
        ("b.t", "y: DATE"),
        ("users", "z: DATE"),
        ("t", "`t` could be any of a.t, b.t"),
        ("usres", "there is no table `usres`; did you mean `Users`?"),
        ("bad", "unknown type `DAET`; did you mean `DATE`?"),
    ] {
        let found = tables
            .get(name)
            .map_or_else(|error| error.message().to_owned(), |schema| spelt(&schema));
        assert_eq!(found, expected);
    }
}

#[test]
fn nothing_between_the_statements_hides_a_change() {
    let create = "CREATE TABLE t (a INT) USING delta";
    let alter = "ALTER TABLE t ADD COLUMN b DATE";
    for script in [
        format!("{create};\n/* reads data/*.json */\n{alter};"),
        format!("{create} COMMENT '''quoted''';\n{alter};"),
        format!("{create};\nALTER TABLE T ADD COLUMN b DATE;"),
        format!("{create}\nOPTIMIZE t;\n{alter};"),
        format!("{create};\n{alter};\n--  +goose  down\nALTER TABLE t DROP COLUMN b;"),
        format!("{create};\n{alter};\n-- !Downs\nALTER TABLE t DROP COLUMN b;"),
        format!("{create};\n{alter};\n-- +goose Down\nALTER TABLE t DROP COLUMN b;"),
        format!(
            "-- Databricks notebook source\n{create}\n\n-- COMMAND ----------\n\n-- MAGIC %sql\n-- MAGIC {alter}"
        ),
    ] {
        assert_eq!(tables(&script), ["t(a: INT, b: DATE)"], "{script}");
    }
}

#[test]
fn a_table_is_known_by_its_catalog_too() {
    let script =
        "USE CATALOG x; CREATE TABLE d.t (a DATE); USE CATALOG y; CREATE TABLE d.t (b DATE);
        ALTER TABLE x.d.t ADD COLUMN c DATE";
    assert_eq!(tables(script), ["x.d.t(a: DATE, c: DATE)", "y.d.t(b: DATE)"]);
}

#[test]
fn hive_may_rename_a_column_to_one_of_sparks_words() {
    for name in ["comment", "type"] {
        let script =
            format!("CREATE TABLE t (a INT) STORED AS orc; ALTER TABLE t CHANGE a {name} BIGINT");
        assert_eq!(only(&script), format!("{name}: BIGINT"));
    }
}
