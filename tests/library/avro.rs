//! Avro, both ways. The engine tests hold it against Java's.

use schemagen::scan::{Check, Infer, Input};
use schemagen::{
    ChangeKind, Engine, ErrorKind, Format, LossKind, Schema, Tables, WriteOptions, diff, merge,
};
use serde_json::{Value, json};

use crate::{columns, folder_of, spelt, text_of};

fn record(name: &str, fields: Value) -> Value {
    json!({"type": "record", "name": name, "fields": fields})
}

fn with_field(of: Value) -> Value {
    record("R", json!([{"name": "a", "type": of}]))
}

fn read(schema: &Value) -> Schema {
    Schema::parse(&schema.to_string(), None).unwrap()
}

fn written(schema: &Schema) -> Value {
    text_of(schema, Format::Avro).parse().unwrap()
}

fn suit(symbols: Value) -> Value {
    json!({"type": "enum", "name": "Suit", "symbols": symbols})
}

fn logical(base: &str, name: &str) -> Value {
    json!({"type": base, "logicalType": name})
}

fn decimal(precision: u32, scale: u32) -> Value {
    json!({"type": "bytes", "logicalType": "decimal", "precision": precision, "scale": scale})
}

#[test]
fn each_type_is_read_as_one_that_holds_it() {
    let in_fixed = |precision| json!({"type": "fixed", "name": "F", "size": 4, "logicalType": "decimal", "precision": precision});
    for (of, expected) in [
        (json!(["int", "null"]), "INT"),
        (json!("null"), "VOID"),
        (json!(["int", "long"]), "BIGINT NOT NULL"),
        (json!(["null", "double", "float"]), "DOUBLE"),
        (json!(["string", "null", "int"]), "STRUCT<member0: STRING, member1: INT>"),
        (
            json!([logical("int", "date"), logical("long", "timestamp-micros")]),
            "STRUCT<member0: DATE, member1: TIMESTAMP> NOT NULL",
        ),
        (suit(json!(["A"])), "STRING NOT NULL"),
        (in_fixed(9), "DECIMAL(9,0) NOT NULL"),
        (in_fixed(10), "BINARY(4) NOT NULL"),
        (decimal(77, 38), "BIGNUMERIC NOT NULL"),
        (logical("int", "time-millis"), "TIME_OF_DAY(3) NOT NULL"),
        (logical("string", "date"), "STRING NOT NULL"),
        (logical("long", "local-timestamp-nanos"), "TIMESTAMP_NTZ(9) NOT NULL"),
        (json!({"type": "string", "sqlType": "JSON"}), "JSON NOT NULL"),
        (json!({"type": "long", "sqlType": "JSON"}), "BIGINT NOT NULL"),
        (json!({"type": "map", "values": ["null", "R"]}), "MAP<STRING, JSON> NOT NULL"),
    ] {
        assert_eq!(spelt(&read(&with_field(of))), format!("a: {expected}"));
    }
}

#[test]
fn avro_to_avro_keeps_all_and_loses_nothing() {
    let schema = json!({
        "type": "record", "name": "Hand", "namespace": "cards", "doc": "d", "aliases": ["old.Grip"], "owner": "me",
        "fields": [
            {"name": "suit", "type": {"type": "enum", "name": "Suit", "symbols": ["A", "B"], "default": "A"}, "default": "B"},
            {"name": "trump", "type": ["cards.Suit", "null"], "aliases": ["best"], "order": "ignore"},
            {"name": "id", "type": {"type": "fixed", "name": "Id", "namespace": "x", "size": 3}, "doc": "e"},
            {"name": "fault", "type": {"type": "error", "name": "Fault", "fields": []}},
            {"name": "odds", "type": ["double", "string"], "default": 1.234_567_890_123_456_7e-300},
            {"name": "next", "type": ["null", "cards.Hand"], "default": null, "unit": {"k": [1]}},
        ],
    });
    assert_eq!(written(&read(&schema)), schema);
    assert_eq!(Format::Avro.write_text(&read(&schema)).unwrap().losses, []);
    let losses = Format::BigQuery.write_text(&read(&schema)).unwrap().losses;
    for what in ["aliases, defaults, sort orders, the symbols of enums", "becomes JSON"] {
        assert_eq!(losses.iter().filter(|loss| loss.what == what).count(), 1, "{losses:?}");
    }

    let mut changed = read(&schema);
    changed.set(&"id=long".parse().unwrap()).unwrap();
    let fields = &written(&changed)["fields"];
    assert_eq!((&fields[0], &fields[2]["type"]), (&schema["fields"][0], &json!("long")));
}

#[test]
fn the_writer_gives_null_first_and_a_name_to_each_record() {
    let schema =
        columns("a: STRUCT<x: TINYINT>, A: STRUCT<a: STRUCT<x: DATE NOT NULL> NOT NULL> NOT NULL");
    let options = WriteOptions { name: Some("shop.Order".into()), ..WriteOptions::default() };
    let avro: Value =
        Format::Avro.write_text_with(&schema, &options).unwrap().output.parse().unwrap();
    let [first, second] = [0, 1].map(|at| &avro["fields"][at]);
    assert_eq!((&avro["namespace"], &avro["name"]), (&json!("shop"), &json!("Order")));
    assert_eq!((&first["type"][0], first.get("default")), (&json!("null"), Some(&Value::Null)));
    assert_ne!(first["type"][1]["namespace"], second["type"]["namespace"]);
    assert_eq!(spelt(&read(&avro)), spelt(&schema).replace("TINYINT", "INT"));

    let error = Format::Avro.write_text(&columns("`a b`: INT, s: STRUCT<`1st`: INT>")).unwrap_err();
    assert!(
        ["`a b`", "s.`1st`", "--fix-names"].iter().all(|part| error.to_string().contains(part)),
        "{error}"
    );
}

#[test]
fn what_java_refuses_in_a_file_is_not_written() {
    let fields = json!([{"name": "a", "type": "string", "default": null}, {"name": "b", "type": decimal(2, 5)}]);
    let result = Format::Avro.write_text(&read(&record("R", fields))).unwrap();
    assert!(!result.output.contains("default") && !result.output.contains("decimal"));
    assert_eq!(result.losses.iter().filter(|loss| loss.kind == LossKind::Attribute).count(), 2);
}

#[test]
fn every_wrapping_gives_the_same_fields() {
    let schema = with_field(json!(["null", "long"]));
    let text = schema.to_string();
    let header =
        [b"Obj\x01\x01\x00\x16avro.schema", &[text.len() as u8 * 2, 1][..], text.as_bytes()]
            .concat();
    for bytes in [
        format!(
            "\u{feff}/* a\r\nlicence */ // more\r\n{}",
            text.replace("\"fields\"", "/* \" */ \"fields\"")
        )
        .into_bytes(),
        json!([suit(json!(["A"])), schema]).to_string().into_bytes(),
        json!({"protocol": "P", "namespace": "n", "types": [schema]}).to_string().into_bytes(),
        json!({"subject": "s", "version": 1, "id": 7, "schema": text}).to_string().into_bytes(),
        b"type: record\nname: R\nfields:\n- name: a\n  type: ['null', long]\n".to_vec(),
        header.clone(),
    ] {
        assert_eq!(spelt(&Schema::from_reader(&bytes[..], None).unwrap()), "a: BIGINT");
    }
    for length in 4..header.len() {
        assert!(
            Schema::from_reader(&header[..length], None).unwrap_err().message().contains("cut off")
        );
    }
}

#[test]
fn a_list_has_a_table_for_each_record_that_no_other_uses() {
    let inner = record("n.Inner", json!([{"name": "x", "type": "long"}]));
    let list = json!([
        record("n.A", json!([{"name": "i", "type": "Inner"}])),
        inner,
        with_field(json!("int"))
    ]);
    let tables = Tables::parse(&list.to_string(), None).unwrap();
    assert_eq!(spelt(&tables.get("Inner").unwrap()), "x: BIGINT NOT NULL");
    assert_eq!(tables.clone().readable().unwrap().distinct_names(), ["n.A", "R"]);
    let union = tables.only().unwrap();
    assert_eq!(
        Vec::from_iter(union.fields.iter().map(|field| &field.name)),
        ["member0", "member1", "member2"]
    );
    assert_eq!(written(&union).as_array().unwrap().len(), 3);
}

#[test]
fn a_type_is_found_in_the_files_around() {
    let uses = |name: &str| record("n.A", json!([{"name": "a", "type": name}])).to_string();
    let id =
        |size| json!({"type": "fixed", "name": "Id", "namespace": "n", "size": size}).to_string();
    let folder =
        folder_of(&[("a.avsc", &uses("Id")), ("id.avsc", &id(2)), ("deep/b.avsc", &uses("n.Id"))]);
    let alone = Tables::from_path(folder.path().join("a.avsc"), None).unwrap();
    assert_eq!(alone.referred, [folder.path().join("id.avsc")]);
    assert_eq!(written(&alone.only().unwrap())["fields"][0]["type"]["size"], 2);
    assert_eq!(
        Tables::from_path(folder.path(), None).unwrap().readable().unwrap().entries.len(),
        2
    );

    std::fs::write(folder.path().join("other.avsc"), id(3)).unwrap();
    let error = Schema::from_path(folder.path().join("a.avsc"), None).unwrap_err();
    assert!(error.message().contains("id.avsc, and in another in"), "{error}");
}

#[test]
fn a_fault_has_its_line_and_its_field() {
    for (of, message) in [
        (json!("strng"), "did you mean `string`?"),
        (json!(["int", "int"]), "`int` twice"),
        (json!(["int", ["long"]]), "cannot hold a union"),
        (json!({"type": "array"}), "`items` is missing"),
        (json!({"type": "fixed", "name": "F", "size": -1}), "`size` cannot be -1"),
        (suit(json!(["A", "A"])), "twice"),
    ] {
        let inner = record("In", json!([{"name": "b", "type": "TYPE"}]));
        let text = with_field(inner).to_string().replace("\"TYPE\"", &format!("\n\n{of}"));
        let error = Schema::parse(&text, None).unwrap_err();
        assert!(error.message().contains(message), "{error}");
        assert_eq!(
            (error.line(), error.path().unwrap().to_string()),
            (Some(3), "a.b".into()),
            "{error}"
        );
    }
}

#[test]
fn names_that_double_with_each_record_are_refused() {
    let both = |n: u32| json!([{"name": "a", "type": format!("R{n}")}, {"name": "b", "type": format!("R{n}")}]);
    let mut list: Vec<_> = (1..60).map(|n| record(&format!("R{n}"), both(n - 1))).collect();
    list.push(record("R0", json!([{"name": "x", "type": "long"}])));
    let tables = Tables::parse(&json!(list).to_string(), None).unwrap();
    assert_eq!(tables.get("R1").unwrap().fields.len(), 2);
    assert_eq!(tables.only().unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn two_avro_schemas_are_compared_by_resolution() {
    let field = |more: Value| record("R", json!([{"name": "a", "type": "int"}, more]));
    let lone = with_field(json!("int"));
    let [ab, a] = [json!(["A", "B"]), json!(["A"])].map(|symbols| with_field(suit(symbols)));
    let [millis, micros] =
        ["timestamp-millis", "timestamp-micros"].map(|name| with_field(logical("long", name)));
    for (old, new, kind, is_breaking) in [
        (&lone, &field(json!({"name": "b", "type": ["null", "int"]})), ChangeKind::Added, true),
        (
            &lone,
            &field(json!({"name": "b", "type": "int", "default": 1})),
            ChangeKind::Added,
            false,
        ),
        (&field(json!({"name": "b", "type": "int"})), &lone, ChangeKind::Removed, false),
        (
            &lone,
            &record("R", json!([{"name": "b", "type": "int", "aliases": ["a"]}])),
            ChangeKind::Renamed,
            false,
        ),
        (&lone, &with_field(json!(["string", "long"])), ChangeKind::Retyped, false),
        (&lone, &with_field(json!("string")), ChangeKind::Retyped, true),
        (&a, &ab, ChangeKind::Symbols, false),
        (&ab, &a, ChangeKind::Symbols, true),
        (&with_field(json!("string")), &with_field(decimal(9, 2)), ChangeKind::Retyped, true),
        // Java lets these pass, and then reads other values.
        (&millis, &micros, ChangeKind::Retyped, true),
        (&with_field(decimal(9, 2)), &with_field(decimal(12, 3)), ChangeKind::Retyped, true),
    ] {
        let found = diff(&read(old), &read(new), None);
        let kinds: Vec<_> = found.changes.iter().map(|change| change.kind).collect();
        assert_eq!(
            (found.engine, kinds, found.is_breaking()),
            (Engine::Avro, vec![kind], is_breaking),
            "{new}"
        );
    }
    let table = columns("a: BIGINT, b: STRUCT<x: INT>");
    assert_eq!(diff(&read(&lone), &table, None).engine, Engine::Spark);
    assert!(!diff(&read(&lone), &table, Some(Engine::Avro)).is_breaking());
}

#[test]
fn an_enum_never_stands_for_values_that_it_lacks() {
    let [ab, bc] =
        [json!(["A", "B"]), json!(["B", "C"])].map(|symbols| read(&with_field(suit(symbols))));
    let merged = |other: Schema| {
        written(&merge(vec![("x".into(), ab.clone()), ("y".into(), other)], &[]).unwrap())
    };
    assert_eq!(merged(bc)["fields"][0]["type"]["symbols"], json!(["A", "B", "C"]));
    assert_eq!(merged(columns("a: STRING NOT NULL"))["fields"][0]["type"], "string");

    let rows = || [Input::text(r#"{"a": "Z", "b": 1}"#)];
    let infer = Infer { base: Some(ab.clone()), engine: Some(Engine::Avro), ..Infer::default() };
    let grown = Format::Avro.write_text(&infer.run(rows()).unwrap().schema).unwrap();
    assert!(
        grown.output.contains("Suit")
            && grown.losses.iter().any(|loss| loss.kind == LossKind::Unreadable)
    );
    let check = Check { engine: Some(Engine::Avro), ..Check::default() };
    assert_eq!(check.run(&ab, [Input::text(r#"{"a": "Z"}"#)]).unwrap().findings.len(), 1);
}

#[test]
fn a_union_at_the_root_keeps_its_members() {
    let lone = with_field(json!("int"));
    for other in ["null", "string"] {
        let union = json!([other, lone]);
        assert_eq!(written(&read(&union)), union);
        assert!(read(&union).fields.iter().all(|field| field.nullable));
        assert!(diff(&read(&union), &read(&lone), None).is_breaking());
    }
}

#[test]
fn a_type_that_is_set_takes_nothing_over_that_would_change_its_meaning() {
    let mut schema = read(&record(
        "R",
        json!([
            {"name": "t", "type": logical("long", "timestamp-millis"), "default": 1},
            {"name": "e", "type": suit(json!(["A"])), "default": "A"},
            {"name": "f", "type": "Suit"},
            {"name": "g", "type": "Suit"},
        ]),
    ));
    for wanted in ["t=timestamp", "e=string"] {
        schema.set(&wanted.parse().unwrap()).unwrap();
    }
    let options = WriteOptions { namespace: Some("n".into()), ..WriteOptions::default() };
    let avro: Value =
        Format::Avro.write_text_with(&schema, &options).unwrap().output.parse().unwrap();
    assert_eq!(
        avro["fields"],
        json!([
            {"name": "t", "type": logical("long", "timestamp-micros")},
            {"name": "e", "type": "string", "default": "A"},
            {"name": "f", "type": suit(json!(["A"]))},
            {"name": "g", "type": "n.Suit"},
        ])
    );
}

#[test]
fn a_merge_keeps_recursion_and_shared_types_and_the_data_of_a_renamed_field() {
    let version = |symbols: Value, last: Value| {
        read(&record(
            "R",
            json!([
                {"name": "next", "type": ["null", "R"]},
                {"name": "e", "type": suit(symbols)},
                {"name": "f", "type": "Suit"},
                last,
            ]),
        ))
    };
    let old = version(json!(["A"]), json!({"name": "a", "type": "int"}));
    let new = version(json!(["A", "B"]), json!({"name": "b", "type": "int", "aliases": ["a"]}));
    let both = merge(vec![("x".into(), old), ("y".into(), new)], &[]).unwrap();
    assert_eq!(
        written(&both)["fields"],
        json!([
            {"name": "next", "type": ["null", "R"]},
            {"name": "e", "type": suit(json!(["A", "B"]))},
            {"name": "f", "type": "Suit"},
            {"name": "a", "type": ["null", "int"], "default": null},
            {"name": "b", "type": ["null", "int"], "default": null},
        ])
    );
}

#[test]
fn a_registrys_reference_is_to_one_version() {
    let answer = |version, schema: Value, references: Value| {
        json!({"version": version, "schema": schema.to_string(), "references": references})
            .to_string()
    };
    let id = |name: &str| record("Id", json!([{"name": name, "type": "int"}]));
    let folder = folder_of(&[
        ("a.json", &answer(1, with_field(json!("Id")), json!([{"name": "Id", "version": 2}]))),
        ("id1.json", &answer(1, id("old"), json!([]))),
        ("id2.json", &answer(2, id("new"), json!([]))),
    ]);
    let schema = Schema::from_path(folder.path().join("a.json"), None).unwrap();
    assert_eq!(spelt(&schema), "a: STRUCT<new: INT NOT NULL> NOT NULL");
}

#[test]
fn a_record_becomes_a_spark_table_of_a_stated_format() {
    let record = r#"{"type": "record", "name": "r", "fields": [{"name": "a", "type": "long"}]}"#;
    let statement = crate::text_of(&Schema::parse(record, None).unwrap(), Format::SparkSql);
    assert_eq!(statement, "CREATE TABLE r (\n  a BIGINT NOT NULL\n)\nUSING parquet;\n");
}
