"""`schemagen.spark.infer` gives the command's schema. `run` repeats this on each kind of Spark."""

import gzip
import json
import sys
import zlib

import pytest
import schemagen
from support import ROOT, run

sys.path.append(str(ROOT / "bench"))
import workloads


@pytest.fixture(params=["mounted", "through Spark"])
def infer(request, spark, monkeypatch):
    """Executors read a mounted file themselves, and any other through Spark. Both are run."""
    monkeypatch.setattr(schemagen.spark, "_PIECE_BYTES", 300_000)
    if request.param != "mounted":
        monkeypatch.setattr(schemagen.spark, "_is_mounted", lambda uri: False)
    return lambda path, **flags: schemagen.spark.infer(spark, path, **flags)


def assert_as_the_command(schema, path, *flags):
    assert json.loads(schema.write("spark")) == json.loads(run("infer", path, *flags).stdout)


@pytest.mark.parametrize("name", workloads.MAKERS)
def test_each_workload(infer, name, tmp_path):
    workloads.write(name, file := tmp_path / "a b%20.jsonl", megabytes=1)
    assert_as_the_command(infer(file, required=True, dates=True), file, "--required", "--dates")


def test_a_thousand_files_of_every_sort(infer, tmp_path):
    for number in range(1000):
        line = b'\xef\xbb\xbf{"k%d": %d}\r\n' % (number % 300, number) if number % 7 else b""
        (folder := tmp_path / f"day=2024-03-0{number % 3 + 1}").mkdir(exist_ok=True)
        name, content = ("json.gz", gzip.compress(line)) if number % 2 else ("json", line)
        (folder / f"{number}.{name}").write_bytes(content)
    (tmp_path / "_SUCCESS").touch()
    assert_as_the_command(infer(tmp_path), tmp_path)


def test_whole_documents(infer, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.json").write_text(json.dumps([{name: [1]}, {"c": 1}], indent=2))
    schema = infer(tmp_path, options={"multiLine": True})
    assert_as_the_command(schema, tmp_path)


def test_a_compression_that_only_spark_reads(spark, tmp_path):
    (file := tmp_path / "data.json.deflate").write_bytes(zlib.compress(b'{"a": 1}'))
    assert schemagen.spark.infer(spark, file) == schemagen.read("a BIGINT")


def test_a_malformed_record_is_reported_with_its_file(infer, tmp_path):
    (tmp_path / "good.json").write_text('{"a": 1}\n')
    (tmp_path / "bad.json").write_text('{"a": 1}\n' * 50_000 + '{"a": oops}\n')
    with pytest.raises(schemagen.DataError) as caught:
        infer(tmp_path)
    assert caught.value.file.endswith("/bad.json") and caught.value.path == "a"
    assert caught.value.line in (50_001, None)
    skipping = infer(tmp_path, options={"mode": "DROPMALFORMED"})
    assert skipping.losses("spark")[0].what == "1 malformed record skipped"


def test_a_column_with_nulls_and_empty_partitions(spark):
    rows = [(1, b'{"a": 1}'), (2, None), (3, b'{\n"b": [true]}')]
    frame = spark.createDataFrame(rows, "offset int, value binary").repartition(8)
    assert schemagen.spark.infer(spark, frame).write("spark-ddl") == "a BIGINT,b ARRAY<BOOLEAN>\n"


def test_a_retried_task_counts_once(spark, request, tmp_path):
    if request.config.getoption("--spark") == "local[2]":
        pytest.skip("this master retries no task")
    mark = str(tmp_path / "failed")

    def fail_once(batches):
        import os

        from pyspark import TaskContext

        yield from batches
        if TaskContext.get().partitionId() == 1 and not os.path.exists(mark):
            os.mkdir(mark)
            raise RuntimeError("planted")

    frame = spark.range(0, 1000, 1, 4).selectExpr("if(id % 100 = 0, '{', '{\"a\":1}') as value")
    flaky = frame.mapInArrow(fail_once, "value string")
    schema = schemagen.spark.infer(spark, flaky, options={"mode": "DROPMALFORMED"})
    assert (tmp_path / "failed").exists()
    assert schema.losses("spark")[0].what == "10 malformed records skipped"


def test_the_layout_is_noted(spark, tmp_path):
    (file := tmp_path / "pretty.json").write_text('{\n"a": 1\n}\n{\n"a": 2\n}\n')
    (note,) = schemagen.spark.infer(spark, file).losses("spark")
    assert note.why == "Spark needs one record a line"
