//! Delta's logs and Iceberg's metadata, written from their specifications. The engine tests have
//! the tables that their libraries write.

use schemagen::job::{Input, Job};
use schemagen::{Engine, Format, Result, Schema, diff};
use serde_json::{Value, json};

use crate::{columns, folder_of, spelt, text_of};

fn read(files: &[(String, String)]) -> Result<Schema> {
    let files = Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str())));
    Schema::from_path(folder_of(&files).path(), None)
}

/// Each change as its path and kind, with a `!` if it is breaking.
fn verdicts(old: &Schema, new: &Schema, engine: Option<Engine>) -> String {
    let changes = diff(old, new, engine).changes.into_iter();
    let shown = changes.map(|one| {
        format!("{} {}{}", one.path, one.kind.name(), if one.breaks.is_some() { "!" } else { "" })
    });
    Vec::from_iter(shown).join(", ")
}

fn in_log(version: u64, end: &str, actions: &[Value]) -> (String, String) {
    (
        format!("_delta_log/{version:020}.{end}"),
        actions.iter().map(|action| format!("{action}\n")).collect(),
    )
}

fn protocol(features: &[&str]) -> Value {
    json!({"protocol": {"minReaderVersion": 3, "readerFeatures": features, "writerFeatures": features}})
}

/// Each column is its name, its type and its physical name.
fn metadata(columns: &[(&str, &str, &str)]) -> Value {
    let field = |(name, kind, physical): &(_, _, _)| json!({"name": name, "type": kind, "metadata": {"delta.columnMapping.physicalName": physical}});
    let schema = json!({"type": "struct", "fields": Vec::from_iter(columns.iter().map(field))});
    json!({"metaData": {"id": "one", "schemaString": schema.to_string(), "partitionColumns": []}})
}

fn named(name: &str) -> Value {
    metadata(&[(name, "long", "c1")])
}

#[test]
fn the_newest_metadata_of_a_log_counts() {
    let first = in_log(0, "json", &[protocol(&[]), named("first")]);
    let add = json!({"add": {"path": "metaData", "stats": named("quoted").to_string()}});
    let checkpoint =
        in_log(5, "checkpoint.80a0.json", &[protocol(&["v2Checkpoint"]), named("saved")]);
    let hint = |text: &str| ("_delta_log/_last_checkpoint".to_owned(), text.to_owned());
    for (files, expected) in [
        (
            vec![first.clone(), in_log(1, "json", &[named("second")]), in_log(2, "json", &[add])],
            "second",
        ),
        (vec![first.clone(), checkpoint.clone(), hint("{\"vers")], "saved"),
        (
            vec![
                checkpoint.clone(),
                in_log(6, "json", &[named("later")]),
                hint(r#"{"version": 2}"#),
            ],
            "later",
        ),
        (
            vec![first.clone(), in_log(0, "checkpoint.0000000001.0000000002.parquet", &[json!(1)])],
            "first",
        ),
        (vec![first.clone(), in_log(0, "crc", &[json!({"numFiles": 1})])], "first"),
        (
            vec![
                first,
                (
                    format!("_delta_log/_staged_commits/{:020}.a.json", 1),
                    named("staged").to_string(),
                ),
            ],
            "first",
        ),
    ] {
        let schema = read(&files).unwrap();
        assert_eq!(
            (spelt(&schema), schema.fields[0].metadata.len()),
            (format!("{expected}: BIGINT"), 0)
        );
    }
}

#[test]
fn a_log_that_may_hide_a_change_is_refused() {
    let first = in_log(0, "json", &[protocol(&[]), named("a")]);
    let cut = (in_log(1, "json", &[]).0, named("b").to_string()[..30].to_owned());
    let hint = ("_delta_log/_last_checkpoint".to_owned(), r#"{"version": 9}"#.to_owned());
    for (later, words) in [
        (in_log(2, "json", &[]), "version 1 is missing"),
        (in_log(1, "crc", &[]), "version 1 is missing"),
        (hint, "version 9 is missing"),
        (cut, "1.json:1: the Delta log is cut off"),
        (in_log(1, "json", &[protocol(&["timeTravel"])]), "`timeTravel`"),
        (in_log(1, "json", &[protocol(&["catalogManaged"])]), "may lack the latest commits"),
    ] {
        let error = read(&[first.clone(), later]).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_delta_table_has_its_clauses_and_is_not_written_into() {
    let mut table = metadata(&[("id", "long", "c1")]);
    table["metaData"]["configuration"] =
        json!({"delta.constraints.positive": "id > 0", "owner.team": "it's"});
    let by = json!({"domain": "delta.clustering", "configuration": r#"{"clusteringColumns": [["c1"]]}"#});
    let features = json!({"protocol": {"minReaderVersion": 1, "writerFeatures": ["clustering"]}});
    let (name, text) = in_log(0, "json", &[features, table, json!({"domainMetadata": by})]);
    let folder = folder_of(&[(&name, &text)]);
    assert_eq!(
        text_of(&Schema::from_path(folder.path(), None).unwrap(), Format::SparkSql),
        "CREATE TABLE my_table (\n  id BIGINT,\n  CONSTRAINT positive CHECK (id > 0)\n)\nUSING delta\nCLUSTER BY (id)\nTBLPROPERTIES (\n  'owner.team' = 'it\\'s'\n);\n"
    );
    for version in [0, 1] {
        let job = Job {
            output: Some(folder.path().join(in_log(version, "json", &[]).0)),
            ..Job::default()
        };
        assert!(job.convert(vec![Input::path(folder.path())], None, Format::Spark).is_err());
        assert!(job.merge(vec![Input::path(folder.path())]).is_err());
    }
}

#[test]
fn delta_follows_a_column_by_its_physical_name() {
    let table =
        |columns: &[_]| read(&[in_log(0, "json", &[protocol(&[]), metadata(columns)])]).unwrap();
    let old = table(&[("a", "long", "c1"), ("b", "long", "c2")]);
    for (new, expected) in [
        (table(&[("z", "long", "c1"), ("b", "long", "c2")]), "z renamed"),
        (table(&[("a", "long", "c1"), ("b", "long", "c3")]), "b removed!, b added"),
        (table(&[("b", "long", "c1"), ("a", "long", "c2")]), "b renamed!, a renamed!"),
        (columns("z: BIGINT, b: BIGINT"), "a removed!, z added"),
    ] {
        assert_eq!(verdicts(&old, &new, None), expected);
    }
}

#[test]
fn each_format_widens_the_types_that_its_specification_lists() {
    let table = |kind: &str, settings: &str| {
        Schema::parse(
            &format!("CREATE TABLE t (a {kind}) USING x TBLPROPERTIES ({settings})"),
            None,
        )
        .unwrap()
    };
    let all = "'delta.enableTypeWidening' = 'true', 'format-version' = '3'";
    for (old, new, in_delta, in_iceberg) in [
        ("INT", "BIGINT", true, true),
        ("BIGINT", "INT", false, false),
        ("FLOAT", "DOUBLE", true, true),
        ("INT", "DOUBLE", true, false),
        ("BIGINT", "DOUBLE", false, false),
        ("SMALLINT", "DECIMAL(9,0)", false, false),
        ("INT", "DECIMAL(12,2)", true, false),
        ("BIGINT", "DECIMAL(19,0)", false, false),
        ("DECIMAL(9,2)", "DECIMAL(10,2)", true, true),
        ("DECIMAL(9,2)", "DECIMAL(10,3)", true, false),
        ("DECIMAL(9,2)", "DECIMAL(9,3)", false, false),
        ("DATE", "TIMESTAMP_NTZ", true, true),
        ("DATE", "TIMESTAMP", false, false),
        ("INT", "STRING", false, false),
        ("VOID", "ARRAY<INT>", true, true),
        ("MAP<INT, INT>", "MAP<INT, BIGINT>", true, true),
        ("MAP<INT, INT>", "MAP<BIGINT, INT>", true, false),
    ] {
        let is_safe =
            |engine| !diff(&table(old, all), &table(new, all), Some(engine)).is_breaking();
        assert_eq!(
            [Engine::Delta, Engine::Iceberg].map(is_safe),
            [in_delta, in_iceberg],
            "{old} to {new}"
        );
    }
    for engine in [Engine::Delta, Engine::Iceberg] {
        let [old, new] =
            ["DATE", "TIMESTAMP_NTZ"].map(|kind| table(kind, "'format-version' = '2'"));
        assert_eq!(verdicts(&old, &new, Some(engine)), "a retyped!");
    }
}

fn iceberg(name: &str) -> String {
    let schema = |id, name| json!({"schema-id": id, "type": "struct", "fields": [{"id": 1, "name": name, "type": "long", "required": false}]});
    json!({"format-version": 2, "current-schema-id": 4, "schemas": [schema(4, name), schema(5, "rolled_back")]}).to_string()
}

#[test]
fn an_iceberg_folder_is_read_only_if_its_version_is_sure() {
    for (stems, hint, expected) in [
        ("v9 v10", None, Some("v10")),
        ("v1 v2", Some("1"), Some("v2")),
        ("v1 v2", Some("3"), None),
        ("00000-a", None, Some("00000-a")),
        ("00000-a 00001-b", None, None),
        ("00000-a 00001-b", Some("00001-b\n"), Some("00001-b")),
        ("00000-a 00001-b", Some("00000-a"), None),
        ("00001-a 00001-b", Some("1"), None),
        ("v3 00001-b", Some("3"), None),
    ] {
        let mut files = Vec::from_iter(
            stems.split(' ').map(|stem| (format!("metadata/{stem}.metadata.json"), iceberg(stem))),
        );
        files.extend(hint.map(|hint| ("metadata/version-hint.text".to_owned(), hint.to_owned())));
        match read(&files) {
            Ok(schema) => assert_eq!(Some(schema.fields[0].name.as_str()), expected),
            Err(error) => assert!(
                expected.is_none() && error.to_string().contains("pass the file"),
                "{error}"
            ),
        }
    }
    let answer = format!(r#"{{"metadata-location": "s3://a/b", "metadata": {}}}"#, iceberg("a"));
    assert_eq!(spelt(&Schema::parse(&answer, None).unwrap()), "a: BIGINT");
    assert!(
        Schema::parse(&iceberg("a").replace("\"format-version\":2", "\"format-version\":4"), None)
            .is_err()
    );
}

#[test]
fn iceberg_keeps_ids_and_defaults_and_numbers_new_fields_after_them() {
    let sent = json!({"type": "struct", "schema-id": 0, "identifier-field-ids": [7], "fields": [
        {"id": 7, "name": "key", "required": true, "type": "uuid", "doc": "A key."},
        {"id": 2, "name": "n", "required": true, "type": "int", "initial-default": 1, "write-default": 2},
        {"id": 3, "name": "place", "required": false, "type": "geography(srid:4269, karney)"},
        {"id": 4, "name": "tags", "required": false, "type":
            {"type": "map", "key-id": 9, "key": "fixed[4]", "value-id": 5, "value": "timestamptz_ns", "value-required": true}},
    ]});
    let schema = Schema::parse(&sent.to_string(), None).unwrap();
    let written = Format::Iceberg.write_text(&schema).unwrap();
    assert_eq!(
        (written.output.parse::<Value>().unwrap(), written.is_lossy()),
        (sent.clone(), false)
    );

    let mut grown = schema.clone();
    grown.fields.insert(0, columns("new: DATE").fields.remove(0));
    assert_eq!(text_of(&grown, Format::Iceberg).parse::<Value>().unwrap()["fields"][0]["id"], 10);

    let changed = |pointer: &str, value: Value| {
        let mut new = sent.clone();
        *new.pointer_mut(pointer).unwrap() = value;
        verdicts(&schema, &Schema::parse(&new.to_string(), None).unwrap(), None)
    };
    assert_eq!(changed("/fields/0/name", json!("id")), "id renamed");
    assert_eq!(changed("/fields/0/type", json!("string")), "key retyped!");
    assert_eq!(changed("/fields/0/required", json!(false)), "key nullability!");
    assert_eq!(changed("/fields/1/initial-default", json!(5)), "n metadata!");
    assert_eq!(changed("/fields/1/write-default", json!(5)), "n metadata");
    assert_eq!(changed("/fields/1/id", json!(20)), "n removed!, n added");
}

#[test]
fn ids_that_we_made_up_say_nothing_of_a_rename() {
    let bare = |text| Schema::parse(&text_of(&columns(text), Format::Iceberg), None).unwrap();
    let old = bare("id: INT, a: STRING");
    assert_eq!(verdicts(&old, &bare("id: INT, b: STRING"), None), "a removed!, b added");
    assert_eq!(verdicts(&old, &bare("new: DATE, id: INT, a: STRING"), None), "new added");
}

#[test]
fn what_a_definition_leaves_unsaid_breaks_nothing() {
    let parse = |text: &str| Schema::parse(text, None).unwrap();
    let old = parse("CREATE TABLE t (id INT, day DATE) USING delta PARTITIONED BY (day)");
    assert_eq!(diff(&old, &old, None).engine, Engine::Delta);
    assert_eq!(verdicts(&old, &parse(&text_of(&old, Format::Avro)), None), "");
    let placed = parse("CREATE TABLE t (id INT, day DATE) PARTITIONED BY (day) LOCATION 'a'");
    assert!(!diff(&old, &placed, None).is_breaking());
}
