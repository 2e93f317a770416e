//! Files as people save and arrange them.

use std::fs;
use std::io::Write;

use schemagen::scan::{Infer, Input};
use schemagen::{Format, Schema};

use crate::{inferred, spelt, text_of};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

fn as_people_save(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}\r\n{}\r\n\r\n", text.replace('\n', "\r\n"));
    vec![
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into_bytes(),
        gzip(text.as_bytes()),
        bzip2(text.as_bytes()),
        zstd(text.as_bytes()),
    ]
}

#[test]
fn a_schema_reads_the_same_however_it_was_saved() {
    let schema = Schema::parse("größe BIGINT NOT NULL, tags STRUCT<a: STRING>", None).unwrap();
    use Format::{ArrowJson, BigQuery, BigQueryDdl, Spark, SparkDdl, Tree};
    for format in [BigQuery, BigQueryDdl, Spark, SparkDdl, Tree, ArrowJson] {
        for saved in as_people_save(&text_of(&schema, format)) {
            assert_eq!(
                Schema::from_reader(&saved[..], None).unwrap().fields,
                schema.fields,
                "{format}"
            );
        }
    }
}

#[test]
fn data_reads_the_same_however_it_was_saved() {
    for saved in as_people_save("{\"größe\": 1}\n{\"b\": true}\n") {
        assert_eq!(
            spelt(&inferred(&Infer::default(), saved).unwrap()),
            "b: BOOLEAN, `größe`: BIGINT"
        );
    }
}

#[test]
fn every_member_of_an_archive_is_read_and_a_cut_is_an_error() {
    for compress in [gzip, bzip2, zstd] {
        let archive = [compress(b"{\"a\": 1}\n"), compress(b"{\"b\": 1}\n")].concat();
        assert_eq!(spelt(&inferred(&Infer::default(), &archive).unwrap()), "a: BIGINT, b: BIGINT");
        let error = inferred(&Infer::default(), &archive[..archive.len() - 3]).unwrap_err();
        assert!(error.message().starts_with("the archive is cut off"), "{error}");
    }
}

#[test]
fn a_folder_is_read_as_spark_reads_it() {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in [
        ("day=2024-03-01/n=1/part-0.json", "{\"a\": 1}"),
        ("day=2024-03-02/n=2/part-0.json", "{\"b\": 1}"),
        ("day=2024-03-02/n=2/.part-0.json.crc", "junk"),
        ("_SUCCESS", "junk"),
    ] {
        let file = folder.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, content)).unwrap();
    }
    let run = |path| Infer::default().run([Input::path(path)]).map(|found| found.schema);
    let schema = run(folder.path().to_owned()).unwrap();
    assert_eq!(text_of(&schema, Format::SparkDdl), "a BIGINT,b BIGINT,day DATE,n INT\n");
    assert!(!text_of(&schema, Format::BigQuery).contains("day"));
    assert_eq!(spelt(&run(folder.path().join("*/n=2/*")).unwrap()), "b: BIGINT");
    let error = run(folder.path().join("*.jsonl")).unwrap_err();
    assert_eq!(error.message(), "no file matches this pattern");
}

#[test]
fn bad_data_gets_one_message_with_its_place() {
    for (data, message) in [
        (&b""[..], "data: the input holds no JSON record"),
        (b"{\"a\": 1}\n{\"a\": [1,", "data:2:10: field a[]: the record is cut off"),
        (b"{\"a\": \"x\n{\"a\": 1}\n", "data:1:9: field a: the record is cut off"),
        (b"{\"a\": 1}\n{\"a\": \"\xff\"}", "data:2:8: field a: invalid UTF-8"),
        (b"[1, 2]", "data:1:2: a record must be a JSON object"),
    ] {
        assert_eq!(inferred(&Infer::default(), data).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_pasted_tree_is_found_among_other_text() {
    let pasted = ">>> df.printSchema()\n  root\n   |-- a: array (nullable = true)\n   |    |-- element: long (containsNull = false)\n\n>>> ";
    assert_eq!(spelt(&Schema::parse(pasted, None).unwrap()), "a: ARRAY<BIGINT NOT NULL>");
}

#[test]
fn data_where_a_schema_belongs_points_to_infer() {
    for data in ["{\"a\": 1}", "{\"a\": 1}\n{\"a\": 2}", r#"[{"name": "Ann", "type": "admin"}]"#] {
        let error = Schema::parse(data, None).unwrap_err();
        assert!(error.message().contains("schemagen infer"), "{error}");
    }
}

#[test]
fn an_archive_is_refused_by_its_name() {
    let mut tar = b"rows.json".to_vec();
    tar.resize(257, 0);
    tar.extend(b"ustar\0");
    tar.resize(512, 0);
    tar.extend(b"{\"a\": 1}\n{\"b\": 1}\n");
    let tolerant = crate::with_options(&[("mode", "DROPMALFORMED")]);
    for (bytes, name) in [
        (gzip(&tar), "tar archive"),
        (tar, "tar archive"),
        (b"PK\x03\x04..".to_vec(), "zip archive"),
        (b"\xfd7zXZ\0..".to_vec(), "xz"),
    ] {
        assert!(inferred(&tolerant, &bytes).unwrap_err().message().contains(name));
        assert!(Schema::from_reader(&bytes[..], None).unwrap_err().message().contains(name));
    }
}

#[test]
fn zstd_is_read_with_a_long_window_and_after_a_skippable_frame() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder
        .window_log(31)
        .and_then(|()| encoder.write_all(b"{\"a\": 1}"))
        .and_then(|()| encoder.flush())
        .unwrap();
    let long = encoder.finish().unwrap();
    assert!(zstd::decode_all(&long[..]).is_err(), "the default window is too short for it");
    for bytes in [[&b"\x50\x2a\x4d\x18\0\0\0\0"[..], &long].concat(), long] {
        assert_eq!(spelt(&inferred(&Infer::default(), bytes).unwrap()), "a: BIGINT");
    }
}

#[test]
fn an_error_of_the_system_is_the_source() {
    let error = Schema::from_path("no/such/file.json", None).unwrap_err();
    let source = std::error::Error::source(&error)
        .and_then(|source| source.downcast_ref::<std::io::Error>());
    assert_eq!(source.map(std::io::Error::kind), Some(std::io::ErrorKind::NotFound));
}
