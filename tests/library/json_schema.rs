//! JSON Schema, both ways. The engine tests hold it against a validator.

use schemagen::{ErrorKind, Format, LossKind, Schema, Tables};
use serde_json::{Value, json};

use crate::{columns, folder_of, spelt, text_of};

fn parse(text: &str) -> Schema {
    Schema::parse(text, None).unwrap()
}

fn with_property(of: &Value) -> String {
    let point =
        json!({"type": "object", "properties": {"x": {"type": "integer"}}, "required": ["x"]});
    json!({"type": "object", "properties": {"a": of}, "required": ["a"], "$defs": {"p/t": point}})
        .to_string()
}

#[test]
fn each_schema_gives_the_narrowest_type_that_holds_its_values() {
    let (point, text) = (json!({"$ref": "#/$defs/p~1t"}), json!({"type": "string"}));
    let object =
        |name: &str| json!({"type": "object", "properties": {name: text}, "required": [name]});
    for (of, expected) in [
        (json!({"type": "integer"}), "BIGINT NOT NULL"),
        (json!({"type": "integer", "format": "int32"}), "INT NOT NULL"),
        (json!({"type": "integer", "maximum": u64::MAX}), "DECIMAL(20,0) NOT NULL"),
        (json!({"type": "number", "format": "float"}), "DOUBLE NOT NULL"),
        (json!({"type": "number", "airbyte_type": "integer"}), "BIGINT NOT NULL"),
        (
            json!({"type": "number", "multipleOf": 0.01, "minimum": 0, "maximum": 1000}),
            "DECIMAL(6,2) NOT NULL",
        ),
        (json!({"type": ["integer", "number"]}), "DOUBLE NOT NULL"),
        (json!({"type": ["null", "string"], "format": "date"}), "DATE"),
        (json!({"type": "string", "format": "time"}), "STRING NOT NULL"),
        (json!({"type": "string", "contentEncoding": "base64", "nullable": true}), "BINARY"),
        (
            json!({"oneOf": [{"type": "null"}, {"type": "string", "format": "date-time"}]}),
            "TIMESTAMP",
        ),
        (json!({"anyOf": [{"type": "string", "format": "date"}, text]}), "STRING NOT NULL"),
        (json!({"allOf": [text, {"nullable": true}]}), "STRING"),
        (json!({"type": "string", "writeOnly": true}), "STRING"),
        (
            json!({"allOf": [point], "anyOf": [object("y"), {"required": ["y"]}]}),
            "STRUCT<x: BIGINT NOT NULL, y: JSON> NOT NULL",
        ),
        (json!({"enum": [1, null]}), "BIGINT"),
        (json!({"const": "x"}), "STRING NOT NULL"),
        (json!({"type": ["string", "integer"]}), "JSON NOT NULL"),
        (json!(true), "JSON"),
        (json!(false), "VOID"),
        (json!({"type": "object"}), "JSON NOT NULL"),
        (json!({"type": "object", "properties": {}, "additionalProperties": {}}), "JSON NOT NULL"),
        (json!({"type": "array"}), "ARRAY<JSON> NOT NULL"),
        (json!({"type": "array", "items": [text]}), "ARRAY<STRING NOT NULL> NOT NULL"),
        (json!({"type": "array", "prefixItems": [text, text]}), "ARRAY<JSON> NOT NULL"),
        (
            json!({"type": "array", "prefixItems": [text, text], "maxItems": 2}),
            "ARRAY<STRING NOT NULL> NOT NULL",
        ),
        (
            json!({"type": "object", "patternProperties": {"^a": text}}),
            "MAP<STRING, STRING NOT NULL> NOT NULL",
        ),
        (json!({"properties": {"x": text}, "additionalProperties": text}), "JSON"),
        (json!({"properties": {"x": text}}), "STRUCT<x: STRING>"),
        (
            json!({"allOf": [point, object("y")]}),
            "STRUCT<x: BIGINT NOT NULL, y: STRING NOT NULL> NOT NULL",
        ),
        (json!({"oneOf": [point, object("y")]}), "STRUCT<x: BIGINT, y: STRING> NOT NULL"),
        (json!({"anyOf": [point, object("x")]}), "STRUCT<x: JSON NOT NULL> NOT NULL"),
        (json!({"anyOf": [point, {"type": "object"}]}), "JSON NOT NULL"),
        (
            json!({"allOf": [point], "if": {}, "then": object("y")}),
            "STRUCT<x: BIGINT NOT NULL, y: STRING> NOT NULL",
        ),
        (
            json!({"type": "object", "properties": {"k": text}, "allOf": Vec::from_iter((0..30).map(|n| json!({"if": {}, "then": {"properties": {"k": {"const": n.to_string()}, "v": {"const": n}}}})))}),
            "STRUCT<k: STRING, v: BIGINT> NOT NULL",
        ),
        (json!({"type": "array", "if": {}, "then": {"items": text}}), "ARRAY<JSON> NOT NULL"),
        // What only one alternative rules out can still be there.
        (
            json!({"type": "object", "properties": {"x": {"type": ["string", "null"]}}, "required": ["x"], "anyOf": [object("x"), {"required": ["x"]}]}),
            "STRUCT<x: STRING> NOT NULL",
        ),
        (json!({"anyOf": [{"$ref": "#"}, {"type": "null"}]}), "JSON"),
        (
            json!({"type": "array", "items": {"$ref": "#/properties/a"}}),
            "ARRAY<JSON NOT NULL> NOT NULL",
        ),
    ] {
        assert_eq!(spelt(&parse(&with_property(&of))), format!("a: {expected}"), "{of}");
    }
}

#[test]
fn columns_keep_the_order_of_the_file() {
    let json = r#"{"type": "object", "properties": {"z": {"properties": {"name": {}, "b": {}}}, "description": {}, "a": {}}}"#;
    let yaml = "type: object\nproperties:\n  z:\n    properties:\n      name: {}\n      b: {}\n  description: {}\n  a: {type: [string, integer, null]}\n";
    let answer = json!({"schemaType": "JSON", "schema": json}).to_string();
    for text in [json, yaml, &answer, &format!("// a comment\r\n{json}")] {
        assert_eq!(
            spelt(&parse(text)),
            "z: STRUCT<name: JSON, b: JSON>, description: JSON, a: JSON"
        );
    }
}

#[test]
fn the_keywords_beside_a_reference_count_only_in_later_drafts() {
    let schema = with_property(&json!({"$ref": "#/$defs/maybe", "type": "string"}));
    for (draft, expected) in [("draft-07", "a: STRING"), ("draft/2020-12", "a: STRING NOT NULL")] {
        let mut root: Value = schema.parse().unwrap();
        root["$schema"] = format!("http://json-schema.org/{draft}/schema").into();
        root["$defs"]["maybe"] = json!({"type": ["string", "null"]});
        assert_eq!(spelt(&parse(&root.to_string())), expected);
    }
}

#[test]
fn a_reference_leads_to_an_id_an_anchor_or_a_file() {
    let root = json!({
        "$id": "https://example.com/s/root.json",
        "properties": {
            "a": {"$ref": "https://example.com/s/root.json#flag"},
            "b": {"$ref": "inner.json#/$defs/a%20b"},
            "c": {"$ref": "../common/day.yaml#/"},
        },
        "$defs": {"f": {"$anchor": "flag", "type": "boolean"}, "i": {"$id": "inner.json", "$defs": {"a b": {"$ref": "#/$defs/n"}, "n": {"type": "integer"}}}},
    });
    let folder = folder_of(&[
        ("s/root.json", &root.to_string()),
        ("common/day.yaml", "$ref: 'common/more.json#/d'"),
        ("common/more.json", r#"{"d": {"type": "string", "format": "date"}}"#),
    ]);
    let file = folder.path().join("s/root.json");
    assert_eq!(spelt(&Schema::from_path(&file, None).unwrap()), "a: BOOLEAN, b: BIGINT, c: DATE");

    std::fs::write(folder.path().join("common/more.json"), "{\"d\":\n{\"type\": \"strng\"}}")
        .unwrap();
    let error = Schema::from_path(&file, None).unwrap_err();
    assert!(error.file().unwrap().ends_with("more.json") && error.line() == Some(2), "{error}");
}

#[test]
fn a_reference_that_cannot_be_followed_is_an_error_at_its_field() {
    for (reference, message) in [
        ("https://example.com/a.json", "never fetched"),
        ("/a.json", "never fetched"),
        ("#/$defs/none", "points to nothing"),
        ("#/properties/a", "only back to itself"),
        ("other.json", "in no file"),
    ] {
        let error = Schema::parse(&with_property(&json!({"$ref": reference})), None).unwrap_err();
        assert!(error.message().contains(message), "{error}");
        assert_eq!((error.line(), error.path().unwrap().to_string()), (Some(1), "a".into()));
    }
}

#[test]
fn references_that_multiply_are_refused_but_for_the_tables_that_are_small() {
    let to = |n: usize| json!({"$ref": format!("#/components/schemas/s{n}")});
    let mut schemas = json!({"s0": {"properties": {"x": {"type": "integer"}}}});
    for n in 1..60 {
        schemas[format!("s{}", 1000 - n)] =
            json!({"properties": {"a": to((1001 - n) % 1000), "b": to((1001 - n) % 1000)}});
    }
    let tables = Tables::parse(
        &json!({"openapi": "3.1.0", "components": {"schemas": schemas}}).to_string(),
        None,
    )
    .unwrap();
    assert_eq!(tables.get("s941").unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(spelt(&tables.get("s999").unwrap()), "a: STRUCT<x: BIGINT>, b: STRUCT<x: BIGINT>");
}

#[test]
fn a_subtype_has_the_properties_of_a_base_that_lists_it() {
    let text = "openapi: 3.0.3\ncomponents:\n  schemas:
    Pet: {type: object, properties: {name: {type: string}}, required: [name], oneOf: [$ref: '#/components/schemas/Cat']}
    Cat: {allOf: [$ref: '#/components/schemas/Pet', properties: {lives: {type: integer}}]}
    Color: {type: string}";
    let tables = Tables::parse(text, None).unwrap().readable().unwrap();
    assert_eq!(tables.distinct_names(), ["Pet", "Cat"]);
    assert_eq!(spelt(&tables.get("Cat").unwrap()), "name: STRING NOT NULL, lives: BIGINT");
}

#[test]
fn each_stream_of_a_catalog_is_a_table() {
    let schema =
        json!({"type": "object", "properties": {"id": {"type": "integer"}}, "required": ["id"]});
    let singer =
        json!({"type": "SCHEMA", "stream": "users", "schema": schema, "key_properties": ["id"]});
    let airbyte =
        json!({"name": "users", "json_schema": schema, "source_defined_primary_key": [["id"]]});
    for (text, expected) in [
        (json!({"streams": [singer]}).to_string(), "id: BIGINT NOT NULL"),
        (format!("{singer}\n{{\"type\": \"RECORD\"}}\n{singer}\n"), "id: BIGINT NOT NULL"),
        (json!({"type": "CATALOG", "catalog": {"streams": [airbyte]}}).to_string(), "id: BIGINT"),
        (
            json!({"streams": [{"stream": airbyte, "sync_mode": "full_refresh"}]}).to_string(),
            "id: BIGINT",
        ),
    ] {
        let users = Tables::parse(&text, None).unwrap().get("users").unwrap();
        assert_eq!(spelt(&users), expected);
        assert_eq!(users.table.unwrap().constraints[0].to_string(), "PRIMARY KEY (id)");
    }
}

#[test]
fn constraints_are_reported_once_and_no_writer_reshapes_the_rows() {
    let bounded = json!({"type": "string", "maxLength": 3, "pattern": "a"});
    let schema = json!({"additionalProperties": false, "properties": {
        "a": bounded, "b": bounded, "c": {"type": "object", "additionalProperties": bounded},
    }});
    let written = Format::BigQuery.write_text(&parse(&schema.to_string())).unwrap();
    let losses: Vec<_> =
        written.losses.iter().map(|loss| (loss.kind, loss.path.to_string())).collect();
    assert_eq!(losses, [(LossKind::Attribute, String::new()), (LossKind::Retyped, "c".into())]);
    assert_eq!(written.losses[0].what, "`maxLength`, `pattern`");
    assert_eq!(spelt(&parse(&written.output)), "a: STRING, b: STRING, c: JSON");
}

#[test]
fn the_writer_describes_rows() {
    let schema = columns(
        "id: BIGINT NOT NULL COMMENT 'key', days: MAP<STRING, DATE NOT NULL>, n: TINYINT, any: JSON",
    );
    let mut written: Value = text_of(&schema, Format::JsonSchema).parse().unwrap();
    let expected = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema", "type": "object", "required": ["id"],
        "properties": {
            "id": {"type": "integer", "description": "key"},
            "days": {"type": ["object", "null"], "additionalProperties": {"type": "string", "format": "date"}},
            "n": {"type": ["integer", "null"], "minimum": -128, "maximum": 127, "x-schemagen-type": "TINYINT"},
            "any": {},
        },
    });
    assert_eq!(written, expected);
    // A marker counts only while the rest still agrees with it.
    written["properties"]["n"]["type"] = "string".into();
    assert!(spelt(&parse(&written.to_string())).contains("n: STRING"));
}

#[test]
fn data_that_has_properties_is_no_schema() {
    for text in [
        r#"{"title": "Signup", "properties": {"plan": "pro", "seats": 3}}"#,
        r#"{"properties": {"Name": {"type": "title"}, "Size": {"type": "number"}}}"#,
        r#"{"type": "Feature", "properties": {"a": {"type": "string"}}}"#,
        r##"{"type": "object", "additionalProperties": {"$ref": "#/$defs/A"}, "$defs": {"A": {"properties": {"a": {}}}}}"##,
    ] {
        assert!(Schema::parse(text, None).unwrap_err().finds_no_schema(), "{text}");
    }
}

#[test]
fn keys_that_are_allowed_outright_are_a_loss() {
    for (key, value) in [
        ("additionalProperties", json!(true)),
        ("additionalProperties", json!({})),
        ("patternProperties", json!({"^x-": {}})),
    ] {
        let schema =
            parse(&with_property(&json!({"type": "object", "properties": {"b": {}}, key: value})));
        assert!(Format::Spark.write_text(&schema).unwrap().is_lossy(), "{key}");
    }
}

#[test]
fn a_stream_has_its_own_definitions_and_all_its_versions() {
    let stream = |id: &str, name: &str, of: &str| {
        let schema = json!({"properties": {name: {"$ref": "#/definitions/d"}}, "definitions": {"d": {"type": of}}});
        json!({"stream": "u", "tap_stream_id": id, "schema": schema})
    };
    let streams = [
        stream("x-u", "a", "string"),
        stream("y-u", "a", "boolean"),
        stream("x-u", "b", "integer"),
    ];
    let tables = Tables::parse(&json!({"streams": streams}).to_string(), None).unwrap();
    assert_eq!(
        ["x-u", "y-u"].map(|name| spelt(&tables.get(name).unwrap())),
        ["a: STRING, b: BIGINT", "a: BOOLEAN"]
    );
}
