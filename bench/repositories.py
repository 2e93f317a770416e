"""Times the commands on many tables of 20 columns: in one script, one module and a folder."""

import json
import shutil
import tempfile
import time
from pathlib import Path

from schemas import TYPES
from timing import SCRATCH, head, row, run, seconds

TOP = SCRATCH / "repositories"
SIZES = [1000, 10_000]
COLUMNS = [(f"column_{number}", TYPES[number % len(TYPES)]) for number in range(20)]


def make(tables: int) -> dict[str, Path]:
    top = TOP / f"{tables} tables"
    statements, variables = [], []
    for number in range(tables):
        columns = ",\n  ".join(
            f"{name} {kind} OPTIONS (description = 'A.')" for name, kind in COLUMNS
        )
        statements.append(f"CREATE TABLE d.t{number} (\n  {columns}\n) CLUSTER BY column_0;\n")
        statements.append(f"ALTER TABLE d.t{number} ADD COLUMN added DATE;\n")
        fields = ",\n    ".join(f'StructField("{name}", LongType(), True)' for name, _ in COLUMNS)
        variables.append(f"t{number} = StructType([\n    {fields}\n])\n")
        (file := top / f"folder/{number % 50}/t{number}.json").parent.mkdir(
            parents=True, exist_ok=True
        )
        file.write_text(json.dumps([{"name": name, "type": kind} for name, kind in COLUMNS]))
    (top / "script.sql").write_text("".join(statements))
    (top / "module.py").write_text("".join(variables))
    return {path.stem: path for path in sorted(top.iterdir())}


def into_new_folder(source: Path, to: str) -> float:
    # None is removed before the end: ext4 is slow to make files where some just were.
    folder = tempfile.mkdtemp(dir=TOP)
    start = time.perf_counter()
    run("convert", source, "--to", *to.split(), "-o", f"{folder}/")
    return time.perf_counter() - start


def conversions(sources: list[Path], to: str) -> list[float]:
    """The best seconds of three for each. They take turns, since the disk's speed drifts."""
    rounds = [[into_new_folder(source, to) for source in sources] for _ in range(3)]
    return [min(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    made = [make(size) for size in SIZES]
    head("Seconds", *(f"{size:,} tables" for size in SIZES), "ratio")

    def report(title: str, times: list[float]) -> None:
        row(title, *(f"{one:.3f}" for one in times), f"{times[1] / times[0]:.1f}")

    for sort in made[0]:
        for to in ["spark", "pyspark --package", "rust --package"]:
            report(f"{sort} to `{to}`", conversions([one[sort] for one in made], to))
        report(f"`diff` of a {sort}", [seconds("diff", one[sort], one[sort]) for one in made])
    shutil.rmtree(TOP)


if __name__ == "__main__":
    main()
