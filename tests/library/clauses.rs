//! A table's name and clauses: into DDL of either dialect, and into `diff`.

use schemagen::{Format, LossKind, Schema, diff};

use crate::text_of;

const BIGQUERY: &str = r#"CREATE TABLE `shop.orders` (
  id INT64 NOT NULL,
  placed TIMESTAMP,
  customer INT64,
  PRIMARY KEY (id) NOT ENFORCED,
  CONSTRAINT buyer FOREIGN KEY (customer) REFERENCES `shop.customers` (id) NOT ENFORCED
)
PARTITION BY TIMESTAMP_TRUNC(placed, MONTH)
CLUSTER BY customer, id
OPTIONS (
  description = "One \"row\" for ${each}.",
  labels = [("team", "sales")],
  partition_expiration_days = 7
);
"#;

const SHOWN: &str = r#"{
  "kind": "bigquery#table", "numRows": "3", "etag": "x",
  "tableReference": {"datasetId": "shop", "tableId": "orders"},
  "description": "One \"row\" for ${each}.",
  "labels": {"team": "sales"},
  "schema": {"fields": [{"name": "id", "type": "INTEGER", "mode": "REQUIRED"},
    {"name": "placed", "type": "TIMESTAMP"}, {"name": "customer", "type": "INTEGER"}]},
  "timePartitioning": {"type": "MONTH", "field": "placed", "expirationMs": "604800000"},
  "clustering": {"fields": ["customer", "id"]},
  "tableConstraints": {"primaryKey": {"columns": ["id"]}, "foreignKeys": [{"name": "buyer",
    "referencedTable": {"datasetId": "shop", "tableId": "customers"},
    "columnReferences": [{"referencingColumn": "customer", "referencedColumn": "id"}]}]}
}"#;

/// Users store what `spark-sql` writes, so this text must always read back as `BIGQUERY`.
const STORED_IN_SPARK: &str = r#"CREATE TABLE shop.orders (
  id BIGINT NOT NULL,
  placed TIMESTAMP,
  customer BIGINT
)
USING parquet
CLUSTER BY (customer, id)
COMMENT 'One "row" for $\{each}.'
TBLPROPERTIES (
  'schemagen.constraints' = 'PRIMARY KEY (id), CONSTRAINT buyer FOREIGN KEY (customer) REFERENCES shop.customers (id)',
  'schemagen.partitioned_by' = 'months(placed)',
  'schemagen.bigquery.labels' = '[("team", "sales")]',
  'schemagen.bigquery.partition_expiration_days' = '7'
);
"#;

const DELTA: &str = "CREATE EXTERNAL TABLE main.shop.orders (
  id BIGINT NOT NULL GENERATED ALWAYS AS IDENTITY,
  day DATE,
  CONSTRAINT k PRIMARY KEY (id) RELY,
  CONSTRAINT positive CHECK (id > 0)
)
USING delta
PARTITIONED BY (day)
LOCATION 's3://b/orders'
COMMENT 'Orders'
TBLPROPERTIES (
  'delta.appendOnly' = 'true'
);
";

fn read(text: &str) -> Schema {
    Schema::parse(text, None).expect(text)
}

fn kinds(text: &str, format: Format) -> Vec<LossKind> {
    let mut kinds: Vec<_> =
        format.write_text(&read(text)).unwrap().losses.iter().map(|loss| loss.kind).collect();
    kinds.sort();
    kinds.dedup();
    kinds
}

#[test]
fn a_table_of_bigquerys_comes_back_from_every_definition() {
    for text in [BIGQUERY, SHOWN, STORED_IN_SPARK] {
        assert_eq!(text_of(&read(text), Format::BigQueryDdl), BIGQUERY);
        assert_eq!(text_of(&read(text), Format::SparkSql), STORED_IN_SPARK);
        assert_eq!(diff(&read(BIGQUERY), &read(text), None).changes, []);
    }
    assert_eq!(kinds(SHOWN, Format::BigQueryDdl), []);
}

#[test]
fn each_partitioning_comes_back() {
    for by in [
        "d",
        "DATE_TRUNC(d, YEAR)",
        "DATE(t)",
        "DATETIME_TRUNC(l, HOUR)",
        "DATE(_PARTITIONTIME)",
        "RANGE_BUCKET(n, GENERATE_ARRAY(-10, 10, 2))",
    ] {
        let table = read(&format!(
            "CREATE TABLE x (d DATE, t TIMESTAMP, l DATETIME, n INT64) PARTITION BY {by} CLUSTER BY n"
        ));
        let back = text_of(&read(&text_of(&table, Format::SparkSql)), Format::BigQueryDdl);
        assert!(back.ends_with(&format!("\nPARTITION BY {by}\nCLUSTER BY n;\n")), "{back}");
    }
}

#[test]
fn a_table_of_sparks_keeps_all_in_its_own_dialect_and_what_fits_in_the_other() {
    assert_eq!(text_of(&read(DELTA), Format::SparkSql), DELTA);
    assert_eq!(kinds(DELTA, Format::SparkSql), []);
    let expected = "CREATE TABLE `main.shop.orders` (\n  id INT64 NOT NULL,\n  day DATE,\n  PRIMARY KEY (id) NOT ENFORCED\n)\nPARTITION BY day\nOPTIONS (\n  description = \"Orders\"\n);\n";
    assert_eq!(text_of(&read(DELTA), Format::BigQueryDdl), expected);
    assert_eq!(kinds(DELTA, Format::BigQueryDdl), [LossKind::Attribute, LossKind::Clause]);
}

#[test]
fn a_list_of_columns_notes_the_clauses_and_loses_the_keys() {
    for format in [Format::Spark, Format::BigQuery, Format::ArrowJson, Format::Rust] {
        assert_eq!(kinds("CREATE TABLE t (d DATE)", format), []);
        assert_eq!(kinds("CREATE TABLE t (d DATE) PARTITION BY d", format), [LossKind::Clause]);
        assert_eq!(
            kinds("CREATE TABLE t (d DATE PRIMARY KEY NOT ENFORCED)", format),
            [LossKind::Attribute]
        );
    }
}

#[test]
fn a_carried_option_cannot_bring_a_statement_with_it() {
    let text = "CREATE TABLE t (a DATE) USING parquet TBLPROPERTIES ('schemagen.bigquery.x' = '1); DROP TABLE t; --')";
    assert_eq!(text_of(&read(text), Format::BigQueryDdl), "CREATE TABLE t (\n  a DATE\n);\n");
}

#[test]
fn diff_lists_each_clause_that_changes() {
    for (old, from, to, expected) in [
        (
            BIGQUERY,
            "MONTH",
            "DAY",
            "partitioning: months(placed) -> days(placed) (BigQuery must rewrite the table)",
        ),
        (BIGQUERY, "customer, id", "ID", "clustering: customer, id -> id"),
        (BIGQUERY, "PRIMARY KEY (id) NOT ENFORCED,", "", "constraint: PRIMARY KEY (id) -> none"),
        (
            BIGQUERY,
            "= 7",
            "= 30",
            "option: partition_expiration_days = 7 -> partition_expiration_days = 30",
        ),
        (BIGQUERY, "shop.orders", "shop.sales", "renamed: shop.orders -> shop.sales"),
        (BIGQUERY, r#"[("team", "sales")]"#, "[STRUCT('team','sales')]", ""),
        (BIGQUERY, "shop.orders", "test.orders", ""),
        (DELTA, "'Orders'", "'Sales'", r#"redescribed: "Orders" -> "Sales""#),
        (
            DELTA,
            "USING delta",
            "USING ICEBERG",
            "option: USING delta -> USING iceberg (that is another table, which lacks the old rows)",
        ),
        (
            DELTA,
            "(id > 0)",
            "(ID>0), CHECK (id < 9)",
            "constraint: none -> CHECK (id < 9) (old rows may not pass it)",
        ),
    ] {
        let changes = diff(&read(old), &read(&old.replace(from, to)), None).changes;
        assert_eq!(changes.iter().map(ToString::to_string).collect::<String>(), expected);
    }
    let columns = read("id INT64 NOT NULL, placed TIMESTAMP, customer INT64");
    assert_eq!(diff(&read(BIGQUERY), &columns, None).changes, []);
}

#[test]
fn a_dataframes_char_keeps_its_length_and_is_written_as_it_was() {
    let json = r#"{"type": "struct", "fields": [{"name": "a", "nullable": true,
        "type": {"type": "array", "elementType": "string", "containsNull": true},
        "metadata": {"__CHAR_VARCHAR_TYPE_STRING": "array<varchar(3)>"}}]}"#;
    assert!(text_of(&read(json), Format::BigQueryDdl).contains("a ARRAY<STRING(3)>"));
    assert_eq!(text_of(&read(json), Format::SparkDdl), "a ARRAY<VARCHAR(3)>\n");
    let value = |text: &str| text.parse::<serde_json::Value>().unwrap();
    assert_eq!(value(&text_of(&read(json), Format::Spark)), value(json));
    assert_eq!(kinds(json, Format::Spark), []);
}

#[test]
fn a_column_that_shifts_breaks_files_which_are_read_by_position() {
    for (clause, is_breaking) in
        [("USING parquet", false), ("USING csv", true), ("STORED AS TEXTFILE", true)]
    {
        let table = |columns| read(&format!("CREATE TABLE t ({columns}) {clause}"));
        let breaks = |columns| diff(&table("a INT, b INT"), &table(columns), None).is_breaking();
        assert_eq!([breaks("b INT, a INT"), breaks("a INT, c INT, b INT")], [is_breaking; 2]);
        assert!(!breaks("a INT, b INT, c INT"));
    }
    let table = |sep| read(&format!("CREATE TABLE t (a INT) USING csv OPTIONS (sep = '{sep}')"));
    assert!(diff(&table(','), &table('|'), None).is_breaking());
}

#[test]
fn a_renamed_column_is_renamed_in_the_clauses() {
    let table = |name| {
        format!(
            "CREATE TABLE t ({name} INT, CONSTRAINT c CHECK ({name} > 0)) USING delta PARTITIONED BY ({name})"
        )
    };
    let renamed = read(&format!("{}; ALTER TABLE t RENAME COLUMN a TO b", table("a")));
    assert_eq!(text_of(&renamed, Format::SparkSql), text_of(&read(&table("b")), Format::SparkSql));
}
