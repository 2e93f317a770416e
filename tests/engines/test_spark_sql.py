"""Spark runs what `spark-sql` writes, and what Spark prints of a table reads back."""

import re

import pytest
import schemagen
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from support import about

pytestmark = pytest.mark.filterwarnings("ignore")

TABLES = [
    """CREATE TABLE p.d.t (day DATE, id INT64, at_ TIMESTAMP, PRIMARY KEY (id) NOT ENFORCED)
    PARTITION BY day CLUSTER BY id OPTIONS (description = "${env:HOME}'s",
    labels = [("a", "b")])""",
    "CREATE TABLE t (id INT64, at_ TIMESTAMP) PARTITION BY DATE(at_) CLUSTER BY id",
    "CREATE TABLE t (day DATE) PARTITION BY day",
    "CREATE TABLE t (s STRING OPTIONS (description = '${env:HOME}'), b STRING COLLATE '')"
    " DEFAULT COLLATE 'und:ci' CLUSTER BY s",
    """CREATE TABLE t (a INT DEFAULT 5, v VARCHAR(3), m MAP<INT, STRING>) USING orc
    OPTIONS (compression 'zlib') PARTITIONED BY (day DATE) CLUSTERED BY (a) INTO 4 BUCKETS
    COMMENT 'x' TBLPROPERTIES (a.b = 1)""",
]


@pytest.fixture
def spark(spark):
    if spark.version < "4":
        pytest.skip("older releases have no CLUSTER BY and no collations")
    yield spark
    spark.sql("DROP TABLE IF EXISTS made")


def create(spark, statement):
    spark.sql("DROP TABLE IF EXISTS made")
    spark.sql(statement)
    return spark.sql("SHOW CREATE TABLE made").first()[0]


def changes(old, new):
    """Spark forgets NOT NULL in a table of plain files, which a note says."""
    return [one for one in schemagen.diff(old, new).changes if one.kind != "nullability"]


def test_every_schema_becomes_a_table_or_a_loss_says_why_not(spark, schema_files):
    made = 0
    for file in schema_files:
        with about(file.name):
            schema = schemagen.read(file)
            try:
                statement = schema.write("spark-sql", name="made")
            except schemagen.UnsupportedError:
                continue
            try:
                shown = create(spark, statement)
            except (PySparkException, Py4JJavaError) as refusal:
                reported = any(loss.kind == "unreadable" for loss in schema.losses("spark-sql"))
                assert reported, str(refusal)
                continue
            assert not changes(statement, shown)
            assert ("NOT NULL" in shown) <= ("NOT NULL" in statement)
            made += 1
    assert made > len(schema_files) / 2


@pytest.mark.parametrize("text", TABLES)
def test_the_clauses_come_back_from_spark(spark, text):
    text = re.sub(r"\bt \(", "made (", text, count=1)
    shown = create(spark, schemagen.read(text).write("spark-sql", name="made"))
    assert not changes(text, shown)
    assert schemagen.read(shown).table[1:] == schemagen.read(text).table[1:]


def test_what_spark_prints_of_a_table_is_read(spark, capsys):
    shown = create(spark, TABLES[-1].replace(" t ", " made ").replace("DEFAULT 5", "COMMENT 'a|b'"))
    frame, expected = spark.table("made"), schemagen.read(shown)
    for command in ["DESCRIBE made", "DESCRIBE EXTENDED made", "SHOW CREATE TABLE made"]:
        spark.sql(command).show(100, truncate=False)
        printed = schemagen.read(capsys.readouterr().out)
        assert printed == expected and printed.table.partitioning == ["day"], command
    plain = schemagen.read("a INT, v STRING, m MAP<INT, STRING>, day DATE")
    for printed in [frame.dtypes, str(frame.dtypes), repr(frame)]:
        assert schemagen.read(printed) == plain
    assert "v STRING(3)" in schemagen.read(frame.schema).write("bigquery-ddl")
