"""Times the installed Python package: on a warm local Spark, and beside the command."""

import os
import subprocess
import sys
from unittest import mock

from pyspark.sql import SparkSession
from timing import best, head, row, seconds, workload
from workloads import MAKERS


def session() -> SparkSession:
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    quiet = SparkSession.builder.config("spark.ui.showConsoleProgress", "false")
    return quiet.config("spark.ui.enabled", "false").master("local[*]").getOrCreate()


def compare(spark: SparkSession, name: str) -> None:
    import schemagen

    file = str(workload(name, megabytes=1000))
    theirs = best(lambda: spark.read.json(file).schema, runs=3, budget=30)
    mounted = best(lambda: schemagen.spark.infer(spark, file), runs=3)
    with mock.patch.object(schemagen.spark, "_is_mounted", return_value=False):
        streamed = best(lambda: schemagen.spark.infer(spark, file), runs=3)
    ours = (f"{time:.2f} ({theirs / time:.1f}×)" for time in (mounted, streamed))
    local = (best(lambda: schemagen.infer(file)), seconds("infer", file))
    row(name, f"{theirs:.2f}", *ours, *(f"{time:.3f}" for time in local))


def main() -> None:
    spark = session()
    titles = ["`spark.read.json`", "`spark.infer`, `file:`", "`spark.infer`, through the JVM"]
    head("Seconds, 1 GB", *titles, "`schemagen.infer`", "the command")
    for name in MAKERS:
        compare(spark, name)

    def python(code: str) -> float:
        return best(lambda: subprocess.run([sys.executable, "-c", code], check=True))

    print(f"\n`import schemagen`: {(python('import schemagen') - python('')) * 1000:.0f} ms")


if __name__ == "__main__":
    main()
