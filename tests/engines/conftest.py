import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from stores import azure, files, s3, sealed_run  # noqa: F401
from support import ROOT, SCRATCH, corpus

os.environ.update(TZ="UTC", SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
time.tzset()


def pytest_addoption(parser):
    parser.addoption("--spark", default="local[2]", help="a master on this machine, or `connect`")


@pytest.fixture(scope="session")
def spark(request):
    from pyspark.sql import SparkSession

    master, builder = request.config.getoption("--spark"), SparkSession.builder
    # The second number lets a task be retried.
    builder = builder.remote("local[2,2]") if master == "connect" else builder.master(master)
    for key, value in {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.driver.memory": "2g",
        "spark.driver.extraJavaOptions": "-Xss16m",
        "spark.sql.codegen.wholeStage": "false",
        # The default since Spark 4. Before it, some bad dates fail the job and are not null.
        "spark.sql.legacy.timeParserPolicy": "CORRECTED",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.warehouse.dir": str(SCRATCH / "warehouse"),
    }.items():
        builder = builder.config(key, value)
    session = builder.getOrCreate()
    yield session
    session.stop()


@pytest.fixture(scope="session")
def fixtures(tmp_path_factory) -> Path:
    """Seeded schemas and data, and the derive's gallery. See fixtures.rs."""
    folder = tmp_path_factory.mktemp("fixtures")
    command = ["cargo", "run", "--quiet", "--example", "fixtures", "--", folder]
    subprocess.run(command, cwd=ROOT, check=True)
    return folder


@pytest.fixture(scope="session")
def schema_files(fixtures) -> list[Path]:
    """Schemas in every input format: seeded, hostile, and of the corpus if there is one."""
    import json

    texts = json.loads((fixtures / "hostile.json").read_text())
    inner = {"type": "struct", "fields": [{"name": "a", "type": "long"}]}
    fields = [{"name": text, "type": inner, "metadata": {"comment": text}} for text in texts]
    (fixtures / "schemas/hostile.json").write_text(json.dumps({"type": "struct", "fields": fields}))
    for line in (ROOT / "tests/cases/spark-types.jsonl").read_text().splitlines():
        case = json.loads(line)
        (fixtures / f"schemas/case_{case['name']}.json").write_text(json.dumps(case["schema"]))
    return [
        *sorted((fixtures / "schemas").iterdir()),
        *corpus("bigquery", "arrow", "parquet", "avro", "json-schema"),
    ]
