"""pyarrow opens every Arrow schema that we write, and agrees on those that we read."""

import pyarrow
import pyarrow.parquet
import pytest
import schemagen
from support import about, corpus, run


def opened(schema):
    return pyarrow.ipc.open_stream(schema.write("arrow")).read_all().schema


def test_pyarrow_opens_every_schema(schema_files):
    for file in schema_files:
        with about(file.name):
            schema = schemagen.read(file)
            ours = schemagen.read(schema.write("arrow"))
            assert schemagen.read(opened(schema).serialize().to_pybytes()) == ours
            assert schemagen.read(schema.write("arrow-json")) == ours


def test_the_depth_limit_is_pyarrows():
    def nested(levels):
        return schemagen.read("a " + "STRUCT<a: " * (levels - 1) + "INT" + ">" * (levels - 1))

    assert opened(nested(125)).names == ["a"]
    with pytest.raises(schemagen.UnsupportedError, match="125 levels"):
        nested(126).write("arrow")


def test_each_container_of_pyarrows_is_read(tmp_path):
    fields = [("a", pyarrow.dictionary(pyarrow.int8(), pyarrow.large_string()))]
    fields += [("b", pyarrow.list_(pyarrow.uint64())), ("c", pyarrow.timestamp("us", "UTC"))]
    table = pyarrow.schema(fields).empty_table()
    pyarrow.parquet.write_table(table, tmp_path / "parquet")
    pyarrow.ipc.new_file(tmp_path / "file", table.schema).close()
    pyarrow.ipc.new_stream(tmp_path / "stream", table.schema).close()
    (tmp_path / "message").write_bytes(table.schema.serialize())
    for file in tmp_path.iterdir():
        ddl = run("convert", file, "--to", "spark-ddl").stdout
        assert ddl == "a STRING,b ARRAY<DECIMAL(20,0)>,c TIMESTAMP\n", file.name


def test_sparks_parquet_gives_sparks_schema(spark, tmp_path):
    ddl = "a TIMESTAMP COMMENT 'int96',b MAP<STRING, ARRAY<DECIMAL(5,2)>>,c TIMESTAMP_NTZ"
    spark.createDataFrame([], ddl).write.parquet(str(tmp_path / "table"))
    assert schemagen.read(next(tmp_path.glob("table/*.parquet"))).write("spark-ddl") == ddl + "\n"


@pytest.mark.parametrize("file", [file for file in corpus("arrow") if file.suffix == ".stream"])
def test_the_three_forms_of_a_real_case_agree_with_pyarrow(file):
    forms = [file, file.with_suffix(".arrow_file"), file.with_suffix(".json.gz")]
    schemas = [schemagen.read(form) for form in [*forms, pyarrow.ipc.open_stream(file).schema]]
    assert all(schema == schemas[0] for schema in schemas)


@pytest.mark.parametrize("file", corpus("parquet"))
def test_real_parquet_has_the_columns_that_pyarrow_sees(file):
    assert opened(schemagen.read(file)).names == pyarrow.parquet.read_schema(file).names
