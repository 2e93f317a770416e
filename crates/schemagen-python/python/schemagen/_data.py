"""Inference and checks, on this machine."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Union

from ._errors import UsageError
from ._native import Scanner
from ._schema import Globs, Options, Schema, Types, globs, model_of, overrides, pairs, storage

if TYPE_CHECKING:
    from ._native import Source

Paths = Union[str, "os.PathLike[str]", Iterable[Union[str, "os.PathLike[str]"]]]

# JSON cannot hold this character raw, so it keeps records apart whatever their line breaks.
RECORD_SEPARATOR = "\x1e"
_CHUNK_BYTES = 1 << 18


class Example(NamedTuple):
    """One place where a problem shows."""

    file: str
    line: int
    column: int
    value: str


class Finding(NamedTuple):
    """One kind of problem at one path. `fix` is the `PATH=TYPE` under which the values load."""

    path: str
    problem: str
    effect: str
    count: int  # type: ignore[assignment]  # Hides `tuple.count`.
    detail: str
    examples: list[Example]
    fix: str | None
    text: str

    def __str__(self) -> str:
        return self.text


class Report(NamedTuple):
    """All that a check found. It is true if the data loads whole."""

    engine: str
    records: int
    findings: list[Finding]
    notes: list[str]

    @property
    def ok(self) -> bool:
        return not self.findings

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return "\n".join([*self.notes, *map(str, self.findings)]) or "ok"


def infer(
    *paths: Paths,
    records: Iterable[Any] | None = None,
    like_spark: bool = False,
    keep_order: bool = False,
    required: bool = False,
    dates: bool = False,
    stats: bool = False,
    base: object = None,
    engine: str | None = None,
    set: Types | None = None,
    options: Mapping[str, object] | None = None,
    threads: int | None = None,
    table: str | None = None,
    include: Globs = (),
    exclude: Globs = (),
    storage_options: Options = None,
) -> Schema:
    """Infers the schema of files, folders, globs and URLs, or of `records`: JSON strings or dicts.

    The keywords are the flags of `schemagen infer`. `options` are Spark's reader options, and
    `engine` says whose rules `base` grows by.
    """
    source, reader = _source(paths, records, options)
    grown = None if base is None else model_of(base, None, table, set, storage_options)
    scanner = Scanner(
        reader,
        threads,
        like_spark,
        keep_order,
        required,
        dates,
        stats,
        grown,
        engine,
        None,
        overrides(set),
        globs(include),
        globs(exclude),
        storage(storage_options),
    )
    return Schema(*scanner.infer(source))


def check(
    schema: object,
    *paths: Paths,
    records: Iterable[Any] | None = None,
    engine: str | None = None,
    set: Types | None = None,
    match: str | None = None,
    options: Mapping[str, object] | None = None,
    threads: int | None = None,
    table: str | None = None,
    include: Globs = (),
    exclude: Globs = (),
    storage_options: Options = None,
) -> Report:
    """Says what an engine would null, round, drop or refuse. `schema` is anything `read` takes."""
    import json

    source, reader = _source(paths, records, options)
    scanner = Scanner(
        reader,
        threads,
        engine=engine,
        matching=match,
        overrides=overrides(set),
        include=globs(include),
        exclude=globs(exclude),
        storage=storage(storage_options),
    )
    data, texts = scanner.check(source, model_of(schema, None, table, set, storage_options))
    report = json.loads(data)
    findings = [
        Finding(**{**found, "examples": [Example(**at) for at in found["examples"]]}, text=text)
        for found, text in zip(report.pop("findings"), texts)
    ]
    return Report(**report, findings=findings)


def for_separated_records(options: list[tuple[str, str]]) -> list[tuple[str, str]]:
    return [*options, ("lineSep", RECORD_SEPARATOR), ("multiLine", "false")]


def listed(paths: Paths) -> list[str]:
    several = [paths] if isinstance(paths, (str, os.PathLike)) else [*paths]
    if not all(isinstance(path, (str, os.PathLike)) for path in several):
        raise UsageError("these are not paths; data in memory goes in records=")
    return [os.fspath(path) for path in several]


def _source(
    paths: tuple[Paths, ...], records: Iterable[Any] | None, options: Mapping[str, object] | None
) -> tuple[Source, list[tuple[str, str]]]:
    if bool(paths) == (records is not None):
        raise UsageError("give either paths or records=")
    if records is None:
        return [(path, None) for some in paths for path in listed(some)], pairs(options)
    several = [records] if isinstance(records, (str, bytes, dict)) else records
    return ("<records>", _chunks(several)), for_separated_records(pairs(options))


def _chunks(records: Iterable[Any]) -> Iterator[bytes]:
    import json

    encode = json.JSONEncoder(separators=(",", ":")).encode
    chunk, separator = bytearray(), RECORD_SEPARATOR.encode()
    for number, record in enumerate(records, 1):
        if not isinstance(record, (str, bytes, bytearray)):
            try:
                record = encode(record)
            except (TypeError, ValueError) as error:
                raise UsageError(f"record {number} is not JSON: {error}", line=number) from error
        chunk += record.encode(errors="surrogatepass") if isinstance(record, str) else record
        chunk += separator
        if len(chunk) >= _CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)
