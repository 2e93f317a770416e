"""Generated PySpark modules run, pass ruff, and define what `--to spark` gives."""

import json
import subprocess
import sys

import pyspark
import pytest
import schemagen
from pyspark.sql.types import StructType
from support import about


def defined(source, name="schema"):
    module = {}
    exec(source, module)
    return module[name]


def test_each_module_defines_the_spark_schema(schema_files, tmp_path):
    for number, file in enumerate(schema_files):
        with about(file.name):
            schema = schemagen.read(file)
            source = schema.write("pyspark")
            (tmp_path / f"module_{number}.py").write_text(source)
            if "# Needs PySpark 4" in source and pyspark.__version__ < "4":
                continue
            # PySpark has no timestamp finer than a microsecond, and the report says so.
            if any(loss.why.startswith("PySpark keeps") for loss in schema.losses("pyspark")):
                assert isinstance(defined(source), StructType)
            else:
                assert defined(source) == StructType.fromJson(json.loads(schema.write("spark")))
    for command in [["check"], ["format", "--diff"]]:
        subprocess.run([sys.executable, "-m", "ruff", *command, "--isolated", tmp_path], check=True)


def test_a_hundred_levels():
    schema = schemagen.read("a " + "ARRAY<STRUCT<a: " * 99 + "INT" + ">>" * 99)
    source = schema.write("pyspark", name="deep")
    assert defined(source, "deep").simpleString().count("struct<") == 100


@pytest.mark.parametrize("name", ["class", "a b", "StructType"])
def test_a_name_that_python_cannot_take_is_refused(name):
    with pytest.raises(schemagen.UsageError):
        schemagen.read("a INT").write("pyspark", name=name)
