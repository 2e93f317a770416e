"""What several engine tests share."""

import contextlib
import json
import os
import re
import subprocess
import sys
from datetime import date, datetime, timezone
from decimal import Decimal
from pathlib import Path

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException

ROOT = Path(__file__).parents[2]
SCRATCH = ROOT / "target/engines"
COMMAND = os.environ.get("SCHEMAGEN", Path(sys.executable).with_name("schemagen"))


def corpus(*folders):
    """Real files, from the folder that SCHEMAGEN_CORPUS names, if any."""
    root = os.environ.get("SCHEMAGEN_CORPUS")
    files = (file for folder in folders if root for file in Path(root, folder).resolve().iterdir())
    return sorted(file for file in files if file.suffix not in (".md", ".tsv"))


def run(*arguments, check=True):
    result = subprocess.run([COMMAND, *arguments], capture_output=True, encoding="utf-8")
    assert not check or result.returncode == 0, result.stderr
    return result


@contextlib.contextmanager
def about(subject):
    """Names the input in a failure, for tests that loop over many."""
    try:
        yield
    except Exception as error:
        raise AssertionError(f"{subject}: {str(error)[:1500]}") from error


def advised_options(report):
    """The reader options that a check's notes and findings name."""
    named = re.findall(r"reader option (\w+)=([^\s;]+)", str(report))
    return {key: "\n" if value == r"$'\n'" else value for key, value in named}


def read_or_fail(spark, schema, paths, options, as_text=False):
    """The rows that Spark reads, or None if it fails."""
    try:
        frame = spark.read.schema(schema.to_spark()).options(**options).json(paths)
        if as_text:
            frame = frame.selectExpr(
                *(f"cast(`{name}` as string) `{name}`" for name in frame.columns)
            )
        return frame.collect()
    except (PySparkException, Py4JJavaError):
        return None


class Repeated(tuple):
    """The members of an object that has a key twice. No row or map is equal to it."""


def _object(members):
    return dict(members) if len(dict(members)) == len(members) else Repeated(members)


def _constant(word):
    return word.encode()


DECODER = json.JSONDecoder(parse_float=Decimal, parse_constant=_constant, object_pairs_hook=_object)


def exact(text):
    """JSON with exact numbers. `NaN` and the infinities are their words, as bytes."""
    return DECODER.decode(text)


def is_print_of(number, double):
    """Whether a double, printed with as many digits as a number has, gives that number."""
    if isinstance(number, bytes):
        return repr(float(number)) == repr(double)
    if isinstance(number, int):
        return number == double
    digits = len("".join(map(str, number.as_tuple().digits)).strip("0"))
    return Decimal(f"{double:.{max(digits, 1) - 1}e}") == number


def records_in(text):
    """The records of JSON in any layout, with exact numbers."""
    records, text = [], text.strip()
    while text:
        value, end = DECODER.raw_decode(text)
        records += value if isinstance(value, list) else [value]
        text = text[end:].lstrip()
    return records


def assert_same(written, read, path="", is_reprinted=False):
    """Fails if a JSON value is null or changed in `read`, which is Spark's or is JSON again.

    `is_reprinted` means that doubles were printed again, perhaps with fewer digits.
    """
    read = read.asDict() if hasattr(read, "asDict") else read
    if isinstance(read, str) and not isinstance(written, str):
        read = exact(read)
    if isinstance(written, dict) and isinstance(read, dict):
        for key in written.keys() | read.keys():
            assert_same(written.get(key), read.get(key), f"{path}.{key}", is_reprinted)
    elif isinstance(written, list) and isinstance(read, list):
        for left, right in zip(written, read, strict=True):
            assert_same(left, right, f"{path}[]", is_reprinted)
    elif isinstance(read, datetime):
        moment = datetime.fromisoformat(written.replace(" +", "+").replace(" UTC", "Z"))
        moment = moment.astimezone(timezone.utc).replace(tzinfo=None) if moment.tzinfo else moment
        read = read.astimezone(timezone.utc).replace(tzinfo=None) if read.tzinfo else read
        assert moment == read, path
    elif isinstance(read, date):
        assert written == read.isoformat(), path
    elif isinstance(read, float) and isinstance(written, (Decimal, int, bytes)):
        assert is_print_of(written, read), f"{path}: {written!r} was read as {read!r}"
    elif is_reprinted and isinstance(written, Decimal) and isinstance(read, Decimal):
        assert written == read or is_print_of(written, float(read)), f"{path}: {written} is {read}"
    else:
        assert written == read, f"{path}: {written!r} was read as {read!r}"


def is_same(written, read, **how):
    try:
        assert_same(written, read, **how)
    except (AssertionError, ValueError):
        return False
    return True
