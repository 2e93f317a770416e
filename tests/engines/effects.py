"""Holds a finding to what Spark read, at the very value that the finding points to."""

import itertools
import re

from support import DECODER, Repeated, is_same

BLANKS_AND_MARKS = re.compile(r"[\s,:]*")
ABSENT = object()


def places(text, at=0, steps=()):
    """Yields the start, the keys and indexes, and the value of each member and element."""
    if (opener := text[at]) not in "[{":
        return
    at += 1
    for index in itertools.count():
        start = at = BLANKS_AND_MARKS.match(text, at).end()
        if text[at] in "]}":
            return
        step = index
        if opener == "{":
            step, at = DECODER.raw_decode(text, at)
            at = BLANKS_AND_MARKS.match(text, at).end()
        value, end = DECODER.raw_decode(text, at)
        yield start, (*steps, step), value
        yield from places(text, at, (*steps, step))
        at = end


def read_at(row, steps):
    """What Spark has there. A null or a text that stands for all of a parent is given as it is."""
    for step in steps:
        row = row.asDict() if hasattr(row, "asDict") else row
        if isinstance(row, dict):
            row = row.get(step, ABSENT)
        elif isinstance(row, list):
            row = row[step]
    return row


def assert_spark_does(finding, lines, rows, nulled_lines):
    """In `nulled_lines` Spark gives up on a value, and may then give up on its neighbours."""
    for example in finding.examples:
        line, row = lines[example.line - 1], rows[example.line - 1]
        values = [(0, (), DECODER.decode(line)), *places(line)]
        *_, (_, steps, written) = (one for one in values if one[0] < example.column)
        parents = [value for _, at, value in values if at == steps[: len(at)] and at != steps]
        if any(isinstance(parent, Repeated) for parent in parents):
            continue  # Which of the two values Spark has is the other finding's matter.
        read = read_at(row, steps)
        if finding.problem == "layout":
            # The column for malformed records has a record's text, if Spark gave up on a value.
            assert read is None or (read == line and example.line in nulled_lines), example
        elif finding.problem == "repeated-key":
            assert isinstance(written, Repeated), example
            assert (read is None) if finding.effect == "null" else not is_same(written, read)
        elif finding.effect == "null":
            assert written is not None and read is None, (example, read)
        elif read is None:
            assert example.line in nulled_lines, example
        elif finding.effect == "drop":
            assert read is ABSENT, (example, read)
        else:
            assert finding.effect in ("round", "change") and read is not ABSENT, (example, read)
            assert not is_same(written, read), (example, read)
