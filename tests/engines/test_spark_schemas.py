"""Spark takes every schema that we write for it, or the report says why it cannot."""

import json

import pyspark
import schemagen
from pyspark.sql.types import StructType
from support import ROOT, about, assert_same, records_in, run

EXCUSES = {"unreadable", "version"} if pyspark.__version__ < "4" else {"unreadable"}


def is_excused(schema, format):
    return any(loss.kind in EXCUSES for loss in schema.losses(format))


def test_spark_reads_json_under_every_schema(spark, schema_files, tmp_path):
    (data := tmp_path / "row.json").write_text("{}")
    loaded = 0
    for file in schema_files:
        with about(file.name):
            text = run("convert", file, "--to", "spark").stdout
            if not is_excused(schemagen.read(file), "spark"):
                schema = StructType.fromJson(json.loads(text))
                spark.read.schema(schema).json(str(data)).write.format("noop").mode("append").save()
                loaded += 1
    assert loaded > len(schema_files) / 3


def test_ddl_and_tree_are_what_spark_prints(spark, schema_files):
    types = spark._jvm.org.apache.spark.sql.types
    for file in schema_files:
        with about(file.name):
            schema = schemagen.read(file)
            if not is_excused(schema, "spark-ddl"):
                ddl = schema.write("spark-ddl")
                parsed = types.StructType.fromDDL(ddl)
                assert schemagen.read(parsed.json()).write("spark-ddl") == ddl
                if pyspark.__version__ >= "4":
                    assert parsed.toDDL() + "\n" == ddl
                    assert parsed.treeString() == schemagen.read(parsed.json()).write("tree")


def test_the_readmes_schema_loads_its_rows_and_their_export(spark):
    examples = ROOT / "examples"

    def load(data, *flags):
        schema = json.loads(run("bq2spark", examples / "orders.json", *flags).stdout)
        reader = spark.read.schema(StructType.fromJson(schema)).option("mode", "FAILFAST")
        return reader.json(str(examples / data)).collect()

    rows = load("orders.jsonl")
    assert_same(records_in((examples / "orders.jsonl").read_text()), rows)
    assert load("orders-export.jsonl", "--match", "export")[0] == rows[0]


def test_the_product_list_loads_under_its_generated_module(spark):
    folder, module = ROOT / "examples/products", {}
    flags = ["--keep-order", "--required", "--set", "id=int"]
    for name, to in [("products.py", "pyspark"), ("Products.cs", "csharp")]:
        run("infer", folder / "products.json", *flags, "--to", to, "-o", folder / name, "--check")
    exec((folder / "products.py").read_text(), module)
    reader = spark.read.schema(module["schema"]).options(multiLine=True, mode="FAILFAST")
    rows = reader.json(str(folder / "products.json")).collect()
    assert_same(records_in((folder / "products.json").read_text()), rows)
