//! Through every writer and back, a schema is equal or wider, or the report says where it is not.

use schemagen::{
    DataType, ErrorKind, Field, Format, Loss, LossKind, Path, Schema, Step, WriteOptions,
};
use schemagen_tests::random_schema::{SCALARS, schema};

const READABLE: [Format; 12] = [
    Format::Iceberg,
    Format::Avro,
    Format::JsonSchema,
    Format::SparkSql,
    Format::PySpark,
    Format::BigQuery,
    Format::BigQueryDdl,
    Format::Spark,
    Format::SparkDdl,
    Format::Tree,
    Format::Arrow,
    Format::ArrowJson,
];

fn there_and_back(schema: &Schema, format: Format) -> schemagen::Result<(Schema, Vec<Loss>)> {
    let written = format.write(schema, &WriteOptions::default())?;
    let back = Schema::from_reader(&written.output[..], None)
        .unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(&written.output)));
    Ok((back, written.losses))
}

/// Avro allows only these.
fn with_plain_names(mut schema: Schema) -> Schema {
    schema.rewrite(|_, field| {
        let plain = |c: char| {
            if c.is_ascii_alphabetic() { c.to_string() } else { format!("_{}", c as u32) }
        };
        field.name = field.name.chars().map(plain).collect::<String>() + "_";
    });
    schema
}

#[test]
fn every_difference_is_reported() {
    for format in READABLE {
        let mut compared = 0;
        for seed in 0..1500 {
            let mut sent = schema(seed, seed % 2 == 0);
            if format == Format::Avro && seed % 8 != 0 {
                sent = with_plain_names(sent);
            }
            match there_and_back(&sent, format) {
                Ok((back, losses)) => {
                    let case = format!("{format}, seed {seed}");
                    Audit { losses, case }.fields(&sent.fields, &back.fields, &Path::ROOT);
                    compared += 1;
                }
                Err(error) => {
                    assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
                    assert!(error.path().is_some(), "{error}");
                }
            }
        }
        assert!(compared >= 750, "{format} took only {compared}");
    }
}

#[test]
fn a_bigquery_table_comes_back_the_same() {
    for seed in 0..500 {
        for format in
            [Format::Spark, Format::Arrow, Format::ArrowJson, Format::BigQueryDdl, Format::Avro]
        {
            let sent = schema(seed, false);
            let sent = if format == Format::Avro { with_plain_names(sent) } else { sent };
            let (table, _) = there_and_back(&sent, Format::BigQuery).unwrap();
            let (stored, _) = there_and_back(&table, format).unwrap();
            let (back, _) = there_and_back(&stored, Format::BigQuery).unwrap();
            assert_eq!(crate::spelt(&back), crate::spelt(&table), "{format}, seed {seed}");
            assert_eq!(back.fields, table.fields, "{format}, seed {seed}");
        }
    }
}

#[test]
fn the_type_syntax_reads_what_it_prints() {
    for text in SCALARS {
        assert_eq!(text.parse::<DataType>().unwrap().to_string(), *text);
    }
    for seed in 0..500 {
        let mut sent = schema(seed, true);
        sent.rewrite(|_, field| field.metadata.clear());
        assert_eq!(crate::columns(&crate::spelt(&sent)), sent, "seed {seed}");
    }
}

struct Audit {
    losses: Vec<Loss>,
    case: String,
}

impl Audit {
    fn is_reported(&self, path: &Path, kinds: &[LossKind]) -> bool {
        self.losses.iter().any(|loss| loss.path == *path && kinds.contains(&loss.kind))
    }

    fn require(&self, is_kept: bool, path: &Path, kinds: &[LossKind], what: &str) {
        assert!(is_kept || self.is_reported(path, kinds), "{}: {path}: {what}", self.case);
    }

    fn fields(&self, sent: &[Field], back: &[Field], parent: &Path) {
        assert_eq!(sent.len(), back.len(), "{}: {parent}", self.case);
        for (sent, back) in sent.iter().zip(back) {
            let path = &parent.join(Step::Field(sent.name.clone()));
            let has_metadata =
                sent.metadata.iter().all(|(key, value)| back.metadata.get(key) == Some(value));
            self.require(sent.name == back.name, path, &[LossKind::Attribute], "name");
            self.require(has_metadata, path, &[LossKind::Attribute], "metadata");
            let is_described = sent.description == back.description;
            self.require(is_described, path, &[LossKind::Description], "description");
            let nulls = [LossKind::ArrayNulls, LossKind::Reshaped];
            self.require(back.nullable >= sent.nullable, path, &nulls, "nulls");
            self.types(&sent.data_type, &back.data_type, path);
        }
    }

    fn types(&self, sent: &DataType, back: &DataType, path: &Path) {
        use DataType::{List, Map, Struct};
        match (sent, back) {
            _ if self.is_reported(path, &[LossKind::Reshaped]) => {}
            (Struct(sent), Struct(back)) => self.fields(sent, back, path),
            (List(inner), List(other)) | (Map(_, inner), Map(_, other)) => {
                self.require(
                    other.nullable >= inner.nullable,
                    path,
                    &[LossKind::ArrayNulls],
                    "nulls",
                );
                for ((step, sent), (_, back)) in sent.parts().zip(back.parts()) {
                    let step = match step {
                        Step::Key => Step::Key,
                        Step::Value => Step::Value,
                        _ => Step::Element,
                    };
                    self.types(sent, back, &path.join(step));
                }
            }
            _ => {
                let kinds = [LossKind::Precision, LossKind::Retyped];
                let what = format!("{sent} came back as {back}");
                self.require(back.holds(sent), path, &kinds, &what);
            }
        }
    }
}
