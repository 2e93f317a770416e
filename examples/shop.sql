CREATE SCHEMA IF NOT EXISTS shop;

CREATE TABLE shop.customers (
  id INT64 NOT NULL,
  name STRING,
  PRIMARY KEY (id) NOT ENFORCED
);

CREATE TABLE shop.visits (
  customer INT64,
  day DATE
)
PARTITION BY day
OPTIONS (description = "One row for each visit.");

ALTER TABLE shop.visits ADD COLUMN page STRING;
