"""Times `infer` and `check` under each option and layout, and measures their peak memory."""

import gzip
import json
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from timing import COMMAND, SCRATCH, head, row, run, seconds, workload
from workloads import MAKERS

FOLDER = SCRATCH / "scans"
DATA = FOLDER / "data"
SCHEMA = FOLDER / "schema.json"

OPTIONS = {
    "`--dates`": ["--dates"],
    "`--stats`": ["--stats"],
    "`--like-spark`": ["--like-spark"],
    "`mode=DROPMALFORMED`": ["--option", "mode=DROPMALFORMED"],
    "`allowComments=true`": ["--option", "allowComments=true"],
}

Layout = Callable[[list[bytes]], list[bytes]]


def reprinted(lines: list[bytes], indent: int | None) -> list[bytes]:
    texts = {line: json.dumps(json.loads(line), indent=indent).encode() for line in set(lines)}
    return [texts[line] for line in lines]


def in_files(lines: list[bytes], count: int) -> list[bytes]:
    return [b"\n".join(lines[start::count]) for start in range(count)]


LAYOUTS: dict[str, Layout] = {
    "one array on one line": lambda lines: [b"[%b]" % b",".join(lines)],
    "a pretty-printed array": lambda lines: [b"[\n%b\n]" % b",\n".join(reprinted(lines, 2))],
    "spaces, and `\\u` escapes": lambda lines: [b"\n".join(reprinted(lines, None))],
    "10,000 files": lambda lines: in_files(lines, 10_000),
    "20 gzip files": lambda lines: in_files(lines, 20),
}


def speed_in_layout(name: str, file: Path) -> float:
    shutil.rmtree(DATA, ignore_errors=True)
    DATA.mkdir(parents=True)
    contents = LAYOUTS[name](file.read_bytes().splitlines())
    for number, content in enumerate(contents):
        (DATA / str(number)).write_bytes(gzip.compress(content, 1) if "gzip" in name else content)
    return sum(map(len, contents)) / seconds("infer", DATA)


def check_speed(file: Path, target: str) -> float:
    run("infer", file, "--to", target, "-o", SCHEMA)
    return file.stat().st_size / seconds("check", SCHEMA, file)


def speeds() -> None:
    files = [workload(name) for name in MAKERS]

    def show(title: str, speed: Callable[[Path], float]) -> None:
        row(title, *(f"{speed(file) / 1e6:,.0f}" for file in files))

    def with_flags(flags: list[str]) -> Callable[[Path], float]:
        return lambda file: file.stat().st_size / seconds("infer", file, *flags)

    def in_layout(name: str) -> Callable[[Path], float]:
        return lambda file: speed_in_layout(name, file)

    head("MB/s of JSON", *MAKERS)
    for title, flags in {"`infer`": [], "one thread": ["--threads", "1"], **OPTIONS}.items():
        show(title, with_flags(flags))
    show("`check`, for Spark", lambda file: check_speed(file, "spark"))
    show("`check`, for BigQuery", lambda file: check_speed(file, "bigquery"))
    for name in LAYOUTS:
        show(name, in_layout(name))


def memory() -> None:
    logs, ids = workload("logs"), FOLDER / "ids.jsonl"
    lines = f"for _ in $(seq 10); do cat {logs}; done"
    array = f"(echo '['; {lines} | sed 's/$/,/'; echo '{{}}]') | tr -d '\\n'"
    with ids.open("w") as out:
        out.writelines(f'{{"by_id":{{"u{number}":{{"n":1}}}}}}\n' for number in range(10**7))
    SCHEMA.write_text("time INT, code BOOLEAN")
    head("Peak memory", "MB", "seconds")
    for title, source, arguments in [
        ("2 GB of lines", lines, "infer"),
        ("2 GB in one array", array, "infer"),
        ("`check` of 2 GB, every record bad", lines, f"check {SCHEMA}"),
        ("an object keyed by 10 million ids", f"cat {ids}", "infer"),
    ]:
        big, timed = FOLDER / "big", f"/usr/bin/time -qf '%M %e' {COMMAND} {arguments}"
        subprocess.run(f"({source}) > {big}", shell=True, check=True)
        for way, line in [("", f"{timed} {big}"), (", piped", f"cat {big} | {timed} -")]:
            result = subprocess.run(line, shell=True, capture_output=True)
            kilobytes, elapsed = result.stderr.split()[-2:]
            row(title + way, round(int(kilobytes) / 1000), elapsed.decode())
    shutil.rmtree(FOLDER)


if __name__ == "__main__":
    speeds()
    memory()
