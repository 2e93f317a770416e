"""What several engine tests share."""

import contextlib
import json
import os
import subprocess
import sys
from datetime import date, datetime, timezone
from decimal import Decimal
from pathlib import Path

ROOT = Path(__file__).parents[2]
SCRATCH = ROOT / "target/engines"
COMMAND = os.environ.get("SCHEMAGEN", Path(sys.executable).with_name("schemagen"))


def corpus(*folders):
    """Real files, from the folder that SCHEMAGEN_CORPUS names, if any."""
    root = os.environ.get("SCHEMAGEN_CORPUS")
    files = (file for folder in folders if root for file in Path(root, folder).resolve().iterdir())
    return sorted(file for file in files if file.suffix != ".md")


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


def exact(text):
    return json.loads(text, parse_float=Decimal)


def records_in(text):
    """The records of JSON in any layout, with exact numbers."""
    decoder, records, text = json.JSONDecoder(parse_float=Decimal), [], text.strip()
    while text:
        value, end = decoder.raw_decode(text)
        records += value if isinstance(value, list) else [value]
        text = text[end:].lstrip()
    return records


def assert_same(written, read, path=""):
    """Fails if a JSON value is null or changed in `read`, which is Spark's or is JSON again."""
    read = read.asDict() if hasattr(read, "asDict") else read
    if isinstance(read, str) and not isinstance(written, str):
        read = exact(read)
    if isinstance(written, dict) and isinstance(read, dict):
        for key in written.keys() | read.keys():
            assert_same(written.get(key), read.get(key), f"{path}.{key}")
    elif isinstance(written, list) and isinstance(read, list):
        for left, right in zip(written, read, strict=True):
            assert_same(left, right, f"{path}[]")
    elif isinstance(read, datetime):
        moment = datetime.fromisoformat(written.replace(" +", "+"))
        moment = moment.astimezone(timezone.utc).replace(tzinfo=None) if moment.tzinfo else moment
        assert moment == read, path
    elif isinstance(read, date):
        assert written == read.isoformat(), path
    else:
        # A number of up to 17 digits is taken to be the print of its nearest double.
        is_double = isinstance(written, Decimal) and len(written.normalize().as_tuple().digits) < 18
        is_same = written == read or (
            is_double and isinstance(read, (float, Decimal)) and float(written) == float(read)
        )
        assert is_same, f"{path}: {written!r} was read as {read!r}"
