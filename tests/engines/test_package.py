"""The Python package, as installed from its wheel."""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import warnings
from pathlib import Path

import pyarrow
import pytest
import schemagen
from google.cloud.bigquery import SchemaField
from pyspark.sql.types import LongType, StructField, StructType
from support import ROOT, about

TABLE = [{"name": "id", "type": "INTEGER", "mode": "REQUIRED"}]
SPARK = StructType([StructField("id", LongType(), False)])
ARROW = pyarrow.schema([pyarrow.field("id", pyarrow.int64(), False)])
BIGQUERY = [SchemaField("id", "INTEGER", "REQUIRED")]


def test_every_kind_of_source_gives_one_schema(tmp_path):
    (file := tmp_path / "my table.json").write_text(json.dumps(TABLE))
    texts = [json.dumps(TABLE), json.dumps(TABLE).encode(), "id BIGINT NOT NULL"]
    objects = [TABLE, {"fields": TABLE}, SPARK, SPARK.fields, BIGQUERY, ARROW, ARROW.empty_table()]
    for source in [file, str(file), *texts, *objects]:
        with about(source):
            schema = schemagen.read(source)
            assert (schema.to_spark(), schema.to_bigquery()) == (SPARK, BIGQUERY)
            assert pyarrow.schema(schema) == ARROW
            assert repr(schema) == "root\n |-- id: long (nullable = false)"
    assert schemagen.read(TABLE) != schemagen.read("id BIGINT")


def test_infer_takes_paths_globs_and_records(tmp_path):
    records = [{"id": 1}, '{\n"tags": ["a"]}', b'{"id": 2.5}']
    (tmp_path / "a.json").write_text('{"id": 1} {"tags": ["a"]}')
    (tmp_path / "b.json").write_text('{"id": 2.5}')
    files = sorted(tmp_path.iterdir())
    for schema in [
        schemagen.infer(records=iter(records)),
        schemagen.infer(tmp_path / "*.json"),
        schemagen.infer(*files),
        schemagen.infer(files, threads=1),
    ]:
        assert schema.write("spark-ddl") == "id DOUBLE,tags ARRAY<STRING>\n"


def test_a_loss_is_a_warning_and_strict_raises():
    schema = schemagen.read(TABLE, set={"id": "int"})
    with pytest.warns(schemagen.LossWarning, match="BIGINT becomes INT") as caught:
        schema.to_spark()
    assert caught[0].filename == __file__
    with pytest.raises(schemagen.LossError) as error:
        schema.write("spark", strict=True)
    assert [(loss.kind, loss.path) for loss in error.value.losses] == [("narrowed", "id")]
    with warnings.catch_warnings(action="error"):
        schemagen.read(TABLE).to_spark(strict=True)


def test_errors_are_typed_and_placed(tmp_path):
    (file := tmp_path / "data.json").write_text('{}\n{"a": {"b": oops}}')
    with pytest.raises(schemagen.DataError) as caught:
        schemagen.infer(file)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.column, error.path) == (str(file), 2, 13, "a.b")
    with pytest.raises(schemagen.DataError) as caught:
        schemagen.infer(records=["{}", "{}", '{"a": 1', "{}"])
    assert caught.value.line == 3
    for kind, call in [
        (schemagen.IoError, lambda: schemagen.read("missing.json")),
        (schemagen.SchemaError, lambda: schemagen.read("a STRNG")),
        (schemagen.LimitError, lambda: schemagen.read("[" * 5000)),
        (schemagen.UsageError, lambda: schemagen.read(TABLE).write("pyspak")),
        (schemagen.UsageError, lambda: schemagen.infer(records=[{"a": object()}])),
        (schemagen.ConflictError, lambda: schemagen.merge(TABLE, "id DOUBLE")),
    ]:
        with pytest.raises(kind):
            call()


def test_check_diff_and_merge():
    report = schemagen.check(SPARK, records=[{"id": 1}, {"id": "2"}])
    (finding,) = report.findings
    assert not report and (finding.path, finding.effect) == ("id", "null")
    assert (finding.examples[0].line, finding.fix) == (2, "id=DECIMAL(19,0)")
    (change,) = schemagen.diff(TABLE, "id DOUBLE NOT NULL").changes
    assert (change.kind, change.breaking) == ("retyped", True)
    merged = schemagen.merge(TABLE, "id DOUBLE, b DATE", set={"id": "string"})
    assert merged == schemagen.read("id STRING, b DATE")


def test_every_schema_pickles(schema_files):
    deep = schemagen.read("a " + "ARRAY<" * 199 + "INT" + ">" * 199)
    for file in [*schema_files, deep]:
        with about(file):
            schema = schemagen.read(file)
            copy = pickle.loads(pickle.dumps(schema))
            assert copy == schema and copy.losses("spark") == schema.losses("spark")
            assert copy.write("spark") == schema.write("spark")


def test_a_pickle_of_format_1_opens():
    schema = pickle.loads(Path(__file__).with_name("format_1.pickle").read_bytes())
    assert schema.write("spark-ddl") == "id INT NOT NULL,wei STRING NOT NULL,day DATE\n"
    assert [loss.kind for loss in schema.losses("spark")] == ["narrowed", "data"]
    assert "RawValue" in schema.write("rust") and schema.stats.startswith("1 record")


def test_a_pickle_of_format_4_opens():
    schema = pickle.loads(Path(__file__).with_name("format_4.pickle").read_bytes())
    assert json.loads(schema.write("avro"))["fields"][1]["type"]["symbols"] == [
        "NEW",
        "PAID",
        "SENT",
    ]
    assert [loss.kind for loss in schema.losses("spark")] == ["attribute", "clause"]


def test_a_pickle_of_format_3_opens():
    schema = pickle.loads(Path(__file__).with_name("format_3.pickle").read_bytes())
    keys = ["CONSTRAINT k PRIMARY KEY (a) RELY", "UNIQUE (s.x)", "FOREIGN KEY (a) REFERENCES u (b)"]
    assert schema.table[:2] == ("d.t", "x") and schema.table.clustering == ["a"]
    assert schema.table.constraints == ["MASK m", *keys, "CHECK (a > 0)"]
    units = [f"{unit}s(t)" for unit in ["hour", "day", "month", "year"]]
    assert schema.table.partitioning == ["a", *units, "range(a, 0, 9, 3)", "bucket(4, a)"]
    written = schema.write("spark-sql")
    assert all(part in written for part in ["EXTERNAL", "iceberg", "'o' = '1'", "'p' = '2'"])
    assert "labels = []" in schema.write("bigquery-ddl")


def test_tables_of_a_folder(tmp_path):
    (tmp_path / "a.sql").write_text("CREATE TABLE d.x (a DATE); CREATE TABLE d.y (b DATE)")
    (tmp_path / "z.json").write_text(json.dumps(TABLE))
    tables = schemagen.tables(tmp_path)
    assert [*tables] == ["d.x", "d.y", "z"] and tables["y"] == schemagen.read("b DATE")
    assert [*schemagen.tables(tmp_path, exclude="*.sql")] == ["z"]
    assert schemagen.read(tmp_path, table="x").table.name == "d.x"
    assert schemagen.check(tmp_path, table="z", records=[{"id": 1}]).ok
    assert schemagen.merge(tmp_path, "c DATE", table="y") == schemagen.read("b DATE, c DATE")
    found = schemagen.diff(tmp_path, tmp_path / "a.sql")
    assert found.tables[2] == ("z", "dropped", True) and found.changes[0].table == "z"
    with pytest.raises(schemagen.UsageError, match="d.x, d.y"):
        schemagen.read(tmp_path / "a.sql")


def test_a_pickle_of_format_2_opens():
    schema = pickle.loads(Path(__file__).with_name("format_2.pickle").read_bytes())
    assert schema.write("spark-ddl").startswith("id TINYINT NOT NULL,s STRUCT<A: BIGINT NOT NULL")
    assert [loss.kind for loss in schema.losses("spark")] == ["narrowed", "unreadable"]
    assert [field.field_type for field in schema.to_bigquery()] == ["INTEGER", "JSON", "JSON"]
    assert "RawValue" in schema.write("rust")


@pytest.mark.parametrize(
    ("origin", "map_in_bigquery", "engine"),
    [
        ("declared", "RECORD", "spark"),
        ("arrow", "RECORD", "spark"),
        ("spark", "RECORD", "spark"),
        ("bigquery", "RECORD", "bigquery"),
        ("derived", "JSON", "spark"),
        ("inferred", "JSON", "spark"),
    ],
)
def test_each_origin_of_format_1_keeps_its_meaning(origin, map_in_bigquery, engine):
    model = {
        "version": 1,
        "origin": origin,
        "fields": {"type": "STRUCT<m: MAP<STRING, INT>>", "metadata": [{}]},
        "partitions": {"type": "STRUCT<>", "metadata": []},
        **{key: [] for key in ["losses", "notes", "long_numbers"]},
    }
    old = schemagen.Schema.__new__(schemagen.Schema)
    old.__setstate__({"model": json.dumps(model), "stats": None})
    for schema in [old, pickle.loads(pickle.dumps(old))]:
        assert schema.to_bigquery()[0].field_type == map_in_bigquery
        assert schemagen.diff(schema, schema).engine == engine


def test_a_pickle_keeps_what_a_scan_saw():
    base = schemagen.infer(records=[{"id": 1}], base="c VARCHAR(3) NOT NULL")
    twins = schemagen.infer(records=['{"s": {"a": 1, "A": 2}, "n": 1}'], set={"s": "string"})
    for schema in [base, twins, schemagen.infer(records=['{"s": {"a": 1, "A": 2}}'])]:
        copy = pickle.loads(pickle.dumps(schema))
        for format in ["spark", "bigquery", "rust"]:
            assert copy.write(format) == schema.write(format)
            assert copy.losses(format) == schema.losses(format)


def test_set_is_no_loss_if_the_data_fits():
    assert schemagen.infer(records=[{"id": 1}], set={"id": "int"}).losses("spark") == []
    (loss,) = schemagen.infer(records=[{"id": 2**40}], set={"id": "int"}).losses("spark")
    assert loss.kind == "narrowed"


def test_a_scan_frees_the_interpreter_and_stops_on_ctrl_c(tmp_path):
    os.mkfifo(pipe := tmp_path / "endless")

    def feed():
        with open(pipe, "wb", buffering=0) as out, pytest.raises(BrokenPipeError):
            out.write(b'{"a":1}\n' * 100_000)
            signal.raise_signal(signal.SIGINT)
            while True:
                out.write(b'{"a":1}\n' * 1000)

    (feeder := threading.Thread(target=feed)).start()
    with pytest.raises(KeyboardInterrupt):
        schemagen.infer(pipe)
    feeder.join()


def test_the_import_needs_nothing_else_and_the_command_is_installed():
    script = "import schemagen, sys; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "schemagen.spark" in modules and not {"pyspark", "pyarrow", "json"} & set(modules)
    command = [
        Path(sys.executable).with_name("schemagen"),
        "bq2spark",
        ROOT / "examples/orders.json",
    ]
    assert json.loads(subprocess.check_output(command))["type"] == "struct"
