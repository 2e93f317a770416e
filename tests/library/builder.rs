//! The `build.rs` builder. `examples/build-script` compiles what it writes.

use std::fs;

use schemagen_codegen::Builder;

struct Project(tempfile::TempDir);

impl Project {
    fn new() -> (Self, Builder) {
        let (folder, mut builder) = (tempfile::tempdir().unwrap(), Builder::new());
        let (schema, sample) =
            (folder.path().join("orders.ddl"), folder.path().join("events.jsonl"));
        fs::write(&schema, "id STRING NOT NULL, lines ARRAY<STRUCT<qty BIGINT>>").unwrap();
        fs::write(&sample, r#"{"from": {"id": 1}, "user": {"from": {"id": 2}}}"#).unwrap();
        builder.schema(schema).sample(sample).out_dir(folder.path().join("out"));
        (Self(folder), builder)
    }

    fn output(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join("out").join(name)
    }
}

#[test]
fn options_apply_at_their_paths() {
    let (project, mut builder) = Project::new();
    builder.set("lines[].qty", "int").rust_type("id", "uuid::Uuid").derive_at("lines[]", "Default");
    builder.field_attribute("lines", "#[serde(default)]").compile().unwrap();
    let orders = fs::read_to_string(project.output("orders.rs")).unwrap();
    for expected in [
        "pub struct Orders {\n    pub id: uuid::Uuid,\n    #[serde(default)]\n    pub lines:",
        "Default)]\npub struct Line {\n    pub qty: Option<i32>,",
    ] {
        assert!(orders.contains(expected), "{orders}");
    }
    let events = fs::read_to_string(project.output("events.rs")).unwrap();
    assert_eq!(
        events.matches("pub id:").count(),
        1,
        "a shape that repeats is one struct: {events}"
    );
}

#[test]
fn an_unchanged_file_is_not_touched() {
    let (project, builder) = Project::new();
    builder.compile().unwrap();
    let file = fs::File::options().append(true).open(project.output("orders.rs")).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    builder.compile().unwrap();
    let modified = fs::metadata(project.output("orders.rs")).and_then(|file| file.modified());
    assert_eq!(modified.unwrap(), std::time::UNIX_EPOCH);
}

#[test]
fn a_path_that_matches_nothing_writes_nothing() {
    let (project, mut builder) = Project::new();
    let error = builder.rust_type("lines[].sku", "Sku").compile().unwrap_err();
    assert_eq!(error.message(), "the path lines[].sku matches nothing");
    assert!(!project.output("").exists());
}

#[test]
fn a_script_gives_a_file_for_each_table_or_for_the_one_that_is_named() {
    let (project, mut builder) = Project::new();
    let script = |name: &str, tables: [&str; 2]| {
        let statements = tables.map(|table| format!("CREATE TABLE shop.{table} (a INT64);"));
        fs::write(project.0.path().join(name), statements.concat()).unwrap();
        project.0.path().join(name)
    };
    builder
        .schema(script("a.sql", ["users", "carts"]))
        .table(script("b.sql", ["items", "other"]), "items");
    builder.compile().unwrap();
    for (file, root) in [("users.rs", "Users"), ("carts.rs", "Carts"), ("items.rs", "Items")] {
        assert!(
            fs::read_to_string(project.output(file))
                .unwrap()
                .contains(&format!("pub struct {root} "))
        );
    }
    assert!(!project.output("other.rs").exists());
}

#[test]
fn avro_and_json_schema_bring_in_the_files_that_they_refer_to() {
    let folder = crate::folder_of(&[
        ("a.avsc", r#"{"type": "record", "name": "A", "fields": [{"name": "id", "type": "Id"}]}"#),
        ("id.avsc", r#"{"type": "enum", "name": "Id", "symbols": ["X"]}"#),
        ("b.json", r#"{"type": "object", "properties": {"n": {"$ref": "n.yaml"}}}"#),
        ("n.yaml", "type: integer"),
    ]);
    let at = |name: &str| folder.path().join(name);
    Builder::new().schema(at("a.avsc")).schema(at("b.json")).out_dir(at("out")).compile().unwrap();
    for (file, field) in [("out/a.rs", "pub id: String,"), ("out/b.rs", "pub n: Option<i64>,")] {
        assert!(fs::read_to_string(at(file)).unwrap().contains(field));
    }
}
