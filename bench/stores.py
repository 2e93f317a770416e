"""Times the command on MinIO, on loopback.

Needs what `tests/engines/environment` installs, curl, GNU time, and `pip install polars`.
"""

import gzip
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pyarrow
import pyarrow.parquet
import servers
from deltalake import DeltaTable, write_deltalake
from timing import COMMAND, SCRATCH, best, head, row, run, workload

MEGABYTES = 1000
LATENCY = 0.030
CURL, TIME = (shutil.which(name) or name for name in ["curl", "time"])


def make(top: Path) -> None:
    for folder in ["small", "parts", "log"]:
        (top / folder).mkdir(parents=True)
    os.link(workload("events", MEGABYTES), top / "large.jsonl")
    (top / "large.jsonl.gz").write_bytes(gzip.compress(workload("events").read_bytes(), 6))
    with workload("events").open("rb") as lines:
        for number in range(1000):
            (top / f"small/{number}.jsonl").write_bytes(b"".join(lines.readlines(20_000)))
    rows = pyarrow.table({f"column_{number}": range(1000) for number in range(20)})
    for number in range(1000):
        pyarrow.parquet.write_table(rows, top / f"parts/{number}.parquet")

    # Only the first commit has the schema, and with no checkpoint all the others must be read.
    write_deltalake(top / "log", rows)
    write_deltalake(top / "log", rows, mode="append")
    commit = (top / f"log/_delta_log/{1:020}.json").read_bytes()
    for version in range(2, 1000):
        (top / f"log/_delta_log/{version:020}.json").write_bytes(commit)
        if version == 900:
            DeltaTable(shutil.copytree(top / "log", top / "checkpointed")).create_checkpoint()
    shutil.copytree(top / "log", top / "checkpointed", dirs_exist_ok=True)


def download(port: int, size: int, step: int = 8 << 20) -> None:
    """In ranges of `step` bytes, ten at once, to nowhere."""
    command = [CURL, "--parallel", "--parallel-immediate", "--parallel-max", "10"]
    for start in range(0, size, step):
        command += ["-sf", "-r", f"{start}-{start + step - 1}", "-o", os.devnull]
        command += [f"http://127.0.0.1:{port}/bench/large.jsonl", "--next"]
    subprocess.run(command[:-1], check=True, stderr=subprocess.DEVNULL)


def polars_schema(port: int) -> None:
    import polars

    options = {**servers.s3_login(port), "AWS_ALLOW_HTTP": "true"}
    options = {key.lower(): value for key, value in options.items()}
    url = "s3://bench/large.jsonl"
    polars.scan_ndjson(url, infer_schema_length=None, storage_options=options).collect_schema()


def report(title: str, *arguments: str) -> float:
    taken = best(lambda: run(*arguments))
    timed = subprocess.run([TIME, "-f", "%M", COMMAND, *arguments], capture_output=True, check=True)
    row(title, f"{taken:.2f}", int(timed.stderr.split()[-1]) // 1000)
    return taken


def measure(port: int, size: int) -> None:
    head("On loopback", "seconds", "peak MB")
    plain = best(lambda: download(port, size))
    row("curl downloads 1 GB in ranges of 8 MiB, as AWS's command does", f"{plain:.2f}", "")
    row("curl, in ten ranges", f"{best(lambda: download(port, size, size // 10 + 1)):.2f}", "")
    ours = report("`infer` of it", "infer", "s3://bench/large.jsonl")
    peer = best(lambda: polars_schema(port), runs=2)
    row("Polars infers its schema", f"{peer:.2f}", "")
    report("`infer` of 200 MB in one gzip", "infer", "s3://bench/large.jsonl.gz")
    print(f"\n`infer` has {plain / ours:.0%} of curl's speed, and {peer / ours:.1f} times Polars'.")

    head("With 30 ms for each request, and 90 MB/s for each connection", "seconds", "peak MB")
    with servers.delayed(port, LATENCY) as slow:
        os.environ.update(servers.s3_login(slow))
        row(
            "curl downloads 1 GB in ranges of 8 MiB",
            f"{best(lambda: download(slow, size)):.2f}",
            "",
        )
        report("`infer` of it", "infer", "s3://bench/large.jsonl")
        report("`infer` of 1,000 objects of 20 KB", "infer", "s3://bench/small")
        for title, name in [
            ("1,000 Parquet files of 110 KB", "parts"),
            ("Delta: 1,000 commits, a checkpoint at 900", "checkpointed"),
            ("Delta: 1,000 commits, no checkpoint", "log"),
        ]:
            report(title, "convert", f"s3://bench/{name}", "--to", "spark")


def main() -> None:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as name, servers.minio(Path(name)) as port:
        os.environ.clear()
        os.environ.update({**servers.sealed(Path(name)), **servers.s3_login(port)})
        make(top := Path(name, "files"))
        servers.upload(servers.s3_client(port), "bench", top, is_public=True)
        os.sync()
        measure(port, (top / "large.jsonl").stat().st_size)


if __name__ == "__main__":
    main()
