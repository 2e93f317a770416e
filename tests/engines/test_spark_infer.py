"""Inference, held against Spark's own and against Spark's reader."""

import json
import re

import pytest
import schemagen
from pyspark.errors import AnalysisException
from pyspark.sql.types import StructType
from support import about, assert_same, corpus, records_in, run

OPTIONS = [{}, {}, {}, {"primitivesAsString": True}, {"dropFieldIfAllNull": True}]
OPTIONS += [{"inferTimestamp": True}, {"mode": "DROPMALFORMED"}]


def assert_like_spark(spark, file, options):
    try:
        theirs = spark.read.options(**options).json(str(file)).schema
    except AnalysisException:
        with pytest.raises(schemagen.DataError):
            schemagen.infer(file, like_spark=True, options=options)
    else:
        assert schemagen.infer(file, like_spark=True, options=options).to_spark() == theirs


def test_like_spark_on_random_records(spark, fixtures):
    for seed in range(500):
        file = fixtures / f"data/{seed}.jsonl"
        if seed % 4 == 0:
            (cut := fixtures / "cut.jsonl").write_bytes(file.read_bytes()[: -seed % 97 - 3])
            file = cut
        with about(f"seed {seed}"):
            assert_like_spark(spark, file, OPTIONS[seed % len(OPTIONS)])


@pytest.mark.parametrize("file", corpus("json"), ids=lambda file: file.name)
@pytest.mark.parametrize("multi_line", [False, True])
def test_like_spark_on_real_files(spark, file, multi_line):
    assert_like_spark(spark, file, {"multiLine": multi_line})


def assert_loads_whole(spark, file, *flags):
    """Reads the file as `infer` says to, in FAILFAST mode."""
    result, records = run("infer", file, *flags), records_in(file.read_text())
    if spark.version < "4" and "before version 4" in result.stderr:
        return
    options = dict(re.findall(r"reader option (\w+)=(\w+)", result.stderr))
    spark.conf.set("spark.sql.caseSensitive", "caseSensitive" in result.stderr)
    reader = spark.read.schema(StructType.fromJson(json.loads(result.stdout)))
    rows = reader.options(mode="FAILFAST", **options).json(str(file)).collect()
    spark.conf.unset("spark.sql.caseSensitive")
    assert_same(records, rows)


def test_random_records_load_whole(spark, fixtures):
    for seed in range(200):
        with about(f"seed {seed}"):
            assert_loads_whole(spark, fixtures / f"data/{seed}.jsonl", *["--dates"][: seed % 2])


@pytest.mark.parametrize("file", corpus("json"), ids=lambda file: file.name)
def test_real_files_load_whole(spark, file):
    assert_loads_whole(spark, file)


def test_partition_columns_are_sparks(spark, tmp_path):
    for day, number, name in [("2024-03-01", "1", "a%20b"), ("2024-03-02", "3000000000", "7")]:
        (folder := tmp_path / f"day={day}/n={number}/name={name}").mkdir(parents=True)
        (folder / "part-0.json").write_text('{"a": 1}')
    assert_like_spark(spark, tmp_path, {})
