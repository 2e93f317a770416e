//! At each stated limit, and one past it.

use schemagen::scan::Infer;
use schemagen::{DataType, ErrorKind, Field, Format, Schema, WriteOptions};

use crate::{inferred, text_of};

/// A schema of this many levels, the root included.
fn nested(levels: usize) -> Schema {
    let wrap = |inner, _| DataType::Struct(vec![Field::new("a", inner)]);
    Schema::new(vec![Field::new("a", (1..levels).fold(DataType::Int64, wrap))])
}

fn nested_json(levels: usize) -> String {
    format!("{}1{}", "{\"a\":".repeat(levels), "}".repeat(levels))
}

/// A build without optimisation needs more than a test thread has.
fn with_main_stack(test: fn()) {
    std::thread::Builder::new().stack_size(8 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn two_hundred_levels_are_read_and_written() {
    with_main_stack(|| {
        let schema = nested(200);
        for format in [Format::Spark, Format::SparkDdl, Format::Tree] {
            assert_eq!(
                Schema::parse(&text_of(&schema, format), None).unwrap().fields,
                schema.fields,
                "{format}"
            );
        }
        assert_eq!(inferred(&Infer::default(), nested_json(200)).unwrap().fields, schema.fields);
    });
}

#[test]
fn deeper_nesting_is_refused() {
    with_main_stack(|| {
        for levels in [201, 100_000] {
            let wrapped = |open: &str, core: &str, close: &str| {
                format!("{}{core}{}", open.repeat(levels), close.repeat(levels))
            };
            for text in [
                wrapped(r#"{"type":"struct","fields":[{"name":"a","type":"#, "\"long\"", "}]}"),
                wrapped(r#"[{"name":"a","type":"RECORD","fields":"#, "[]", "}]"),
                format!("- {}", wrapped("{name: a, type: RECORD, fields: [", "", "]}")),
                format!("a {}", wrapped("ARRAY<", "INT", ">")),
                format!("CREATE TABLE t (a {})", wrapped("STRUCT<a ", "INT64", ">")),
            ] {
                let error = Schema::parse(&text, None).unwrap_err();
                assert_eq!(error.kind(), ErrorKind::Limit, "{}: {error}", &text[..30]);
            }
            let error = inferred(&Infer::default(), nested_json(levels)).unwrap_err();
            assert_eq!((error.kind(), error.line()), (ErrorKind::Limit, Some(1)));
        }
        for format in Format::ALL.iter().filter(|format| format.is_writable()) {
            let error = format.write(&nested(201), &WriteOptions::default()).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Limit, "{format}");
        }
    });
}

#[test]
fn a_target_refuses_what_its_consumer_cannot_take() {
    with_main_stack(|| {
        let wide = Schema::new(Vec::from_iter(
            (0..2001).map(|n| Field::new(format!("c{n}"), DataType::Int64)),
        ));
        for (format, schema, consumer) in [
            (Format::Arrow, nested(150), "pyarrow"),
            (Format::Rust, nested(100), "rustc"),
            (Format::Rust, wide, "rustc"),
        ] {
            let error = format.write(&schema, &WriteOptions::default()).unwrap_err();
            assert!(error.message().starts_with(consumer), "{error}");
        }
    });
}

#[test]
fn an_endless_schema_is_refused() {
    let error = Schema::from_reader(std::io::repeat(b' '), None).unwrap_err();
    assert!(error.message().contains("256 MiB"), "{error}");
}

#[test]
fn too_many_fields_are_refused_before_they_are_built() {
    let error = Schema::parse(&"a INT,".repeat(1_000_002), None).unwrap_err();
    assert_eq!((error.kind(), error.column()), (ErrorKind::Limit, Some(6_000_003)));
    // This is cut off too, which the parser would have said.
    let error = Schema::parse(&format!("[{}", "{},".repeat(4_000_001)), None).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}
