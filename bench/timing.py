"""What the benchmarks share: the command, a clock, and Markdown tables."""

import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import workloads

ROOT = Path(__file__).parents[1]
SCRATCH = ROOT / "target/bench"
COMMAND = os.environ.get("SCHEMAGEN", str(ROOT / "target/release/schemagen"))


def best(action: Callable[[], object], runs: int = 9, budget: float = 10) -> float:
    """The seconds of the fastest run, of as many as start within the budget."""
    times: list[float] = []
    while len(times) < runs and sum(times) < budget:
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def run(*arguments: object) -> bytes:
    """Runs the command as a whole process. A finding is no failure."""
    result = subprocess.run([COMMAND, *map(str, arguments)], capture_output=True)
    if result.returncode not in (0, 1):
        raise RuntimeError(result.stderr.decode())
    return result.stdout


def seconds(*arguments: object) -> float:
    return best(lambda: run(*arguments))


def workload(name: str, megabytes: int = 200) -> Path:
    file = SCRATCH / f"{megabytes}/{name}.jsonl"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        workloads.write(name, file, megabytes)
    return file


def head(*titles: str) -> None:
    print()
    row(*titles)
    row("---", *["---:"] * (len(titles) - 1))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
