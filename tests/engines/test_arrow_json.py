"""pyarrow's JSON reader takes the data under an inferred schema, or a report says why not."""

import io
import re

import awkward
import pyarrow
import pyarrow.json
import pytest
import schemagen
from support import ROOT, about, assert_same, corpus, records_in

pytestmark = pytest.mark.filterwarnings("ignore")


def read(data, schema):
    parsing = pyarrow.json.ParseOptions(schema, True, "error")
    reading = pyarrow.json.ReadOptions(block_size=len(data) + 1)
    return pyarrow.json.read_json(io.BytesIO(data), reading, parsing).to_pylist()


def is_read(file, is_strict):
    """Whether the file is read whole. If pyarrow refuses it, there must be a report."""
    data = file.read_bytes()
    schema = schemagen.infer(file, dates=is_strict, required=is_strict)
    reports = [loss for loss in schema.losses("arrow") if loss.kind == "unreadable"]
    try:
        rows = read(data, pyarrow.schema(schema))
    except (pyarrow.ArrowInvalid, pyarrow.ArrowNotImplementedError) as error:
        assert reports, error
        # Where pyarrow names the column, a report must be about it or a field around it.
        if column := re.search(r"Column\(/([^)]*)\)", str(error)):
            top = column[1].split("/")[0]
            assert any(not loss.path or top.replace("`", "``") in loss.path for loss in reports), (
                error,
                reports,
            )
        return False
    if not reports:
        assert_same(records_in(data.decode("utf-8-sig")), rows)
    return not reports


@pytest.mark.parametrize("is_strict", [False, True])
def test_random_inputs(tmp_path, is_strict):
    count = 0
    for seed in range(1000):
        (file := tmp_path / "data.json").write_bytes(awkward.lines(seed).encode())
        with about(f"seed {seed}: {awkward.lines(seed)}"):
            count += is_read(file, is_strict)
    assert count > 500


@pytest.mark.parametrize("is_strict", [False, True])
@pytest.mark.parametrize(
    "file", [ROOT / "examples/events.jsonl", *corpus("json")], ids=lambda file: file.name
)
def test_real_files(file, is_strict):
    is_read(file, is_strict)


@pytest.mark.parametrize(
    "values",
    [
        ["{}"],
        ['"2024-01-02"'],
        ['"2024-01-02 03:04:05 UTC"'],
        ['{"b": 1}', "null"],
        ['[{"b": 1}, null]'],
        ["0.12345678901234567890"],
        ["0." + "123456789" * 5],
    ],
)
def test_a_type_that_it_reads_is_picked(tmp_path, values):
    (file := tmp_path / "data.json").write_text("".join(f'{{"a": {text}}}\n' for text in values))
    assert is_read(file, True)
