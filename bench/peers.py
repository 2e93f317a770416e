"""Times `schemagen infer` beside other tools, on the five workloads or on the files given.

Needs `pip install chdb duckdb polars pyarrow pyspark` and `cargo install genson-rs`. Sampling is
off. A peer's import and start-up are not counted, but ours are.
"""

import statistics
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from timing import best, head, row, run, seconds, workload
from workloads import LAST_KEY, MAKERS

Inference = Callable[[], object]
EVERYTHING = 10**12


def duckdb_schema(file: str) -> Inference:
    import duckdb

    options = {"sample_size": -1, "map_inference_threshold": -1, "field_appearance_threshold": 0.0}
    return lambda: duckdb.connect().read_json(file, format="newline_delimited", **options).columns


def duckdb_structure(file: str) -> Inference:
    import duckdb

    objects = f"read_ndjson_objects('{file}')"
    return lambda: duckdb.sql(f"select json_group_structure(json) from {objects}").fetchall()


def polars_schema(file: str) -> Inference:
    import polars

    return lambda: polars.scan_ndjson(file, infer_schema_length=None).collect_schema()


def pyarrow_schema(file: str) -> Inference:
    from pyarrow import json

    return lambda: json.read_json(file).column_names


def clickhouse_schema(file: str) -> Inference:
    import chdb

    limits = (f"input_format_max_{unit}_to_read_for_schema_inference" for unit in ("rows", "bytes"))
    settings = "".join(f"{limit}={EVERYTHING}, " for limit in limits)
    settings += "schema_inference_use_cache_for_file=0"
    return lambda: chdb.query(f"describe file('{file}', JSONEachRow) settings {settings}")


def genson_schema(file: str) -> Inference:
    return lambda: subprocess.check_output(["genson-rs", "--delimiter=newline", file])


def spark_schema(file: str) -> Inference:
    from cluster import session

    spark = session()
    return lambda: spark.read.json(file).columns


PEERS = {
    "DuckDB": duckdb_schema,
    "DuckDB structure": duckdb_structure,
    "Polars": polars_schema,
    "pyarrow": pyarrow_schema,
    "ClickHouse": clickhouse_schema,
    "genson-rs": genson_schema,
    "Spark": spark_schema,
}


def time_peer(name: str, file: Path) -> float:
    infer = PEERS[name](str(file))

    def read_all() -> None:
        if LAST_KEY not in str(infer()):
            raise RuntimeError("it did not read to the end")

    # The first run warms a peer up, which Spark needs.
    return min(best(read_all, runs=1), best(read_all, runs=3, budget=2))


def main() -> None:
    head("MB/s", *PEERS, "schemagen", "× the fastest")
    ratios = []
    for file in [*map(Path, sys.argv[1:])] or map(workload, MAKERS):
        megabytes, speeds = file.stat().st_size / 1e6, []
        for name in PEERS:
            # In a process of its own, so that one peer's threads and memory do not slow the next.
            with ProcessPoolExecutor(1) as pool:
                outcome = pool.submit(time_peer, name, file)
                speeds.append(0 if outcome.exception() else megabytes / outcome.result())
        assert LAST_KEY.encode() in run("infer", file)
        ours = megabytes / seconds("infer", file)
        ratios.append(ours / max(speeds))
        cells = (f"{speed:,.0f}" if speed else "fails" for speed in [*speeds, ours])
        row(file.stem, *cells, f"{ratios[-1]:.1f}")
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f}")


if __name__ == "__main__":
    main()
