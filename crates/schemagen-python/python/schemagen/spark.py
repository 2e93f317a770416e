"""Inference on a Spark cluster: executors scan the data, and only its shapes come back."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import groupby
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from ._data import RECORD_SEPARATOR, Paths, for_separated_records, listed
from ._errors import DataError, Error, UsageError
from ._native import Scanner
from ._schema import Schema, Types, overrides, pairs

if TYPE_CHECKING:
    from pyarrow import RecordBatch
    from pyspark.sql import DataFrame, SparkSession

    Scan = Callable[[Iterator[RecordBatch]], Iterator[bytes]]
    Partition = tuple[str, set[str]]
    Piece = tuple[str, "tuple[int, int] | None"]

__all__ = ["infer"]

# Bounds the shapes that reach the driver, whatever the size of the data.
_MAX_TASKS = 4096
_PIECE_BYTES = 32 << 20
_READ_WHOLE = (".gz", ".bz2", ".zst")
_ONLY_SPARK_READS = (".deflate", ".lz4", ".lzo", ".snappy")
# Spark applies these as it lists files.
_LISTING_OPTIONS = frozenset(
    ["basepath", "modifiedafter", "modifiedbefore", "pathglobfilter", "recursivefilelookup"]
)


def infer(
    spark: SparkSession,
    source: Paths | DataFrame,
    *,
    column: str | None = None,
    like_spark: bool = False,
    required: bool = False,
    dates: bool = False,
    set: Types | None = None,
    options: Mapping[str, object] | None = None,
) -> Schema:
    """Infers the schema of JSON at any paths that Spark reads, or in a DataFrame's column.

    Files hold a record a line, or whole documents under `options={"multiLine": True}`. `column`
    is needed if the DataFrame has several, and none named `value`.
    """
    given = {key.lower(): value for key, value in pairs(options)}
    listing = {key: given.pop(key) for key in _LISTING_OPTIONS & given.keys()}
    flags = {"like_spark": like_spark, "required": required, "dates": dates}
    job = _Job(list(given.items()), overrides=overrides(set), **flags)
    scanner = job.scanner()
    frame: Any = source
    if hasattr(source, "mapInArrow"):
        name = column or (frame.columns[0] if len(frame.columns) == 1 else "value")
        if name.lower() not in map(str.lower, frame.columns) and not column:
            raise UsageError(f"say which column holds the JSON: column= one of {frame.columns}")
        model = scanner.schema_of(job.scan_rows(frame, column or _quoted(name)), [])
    else:
        model = scanner.schema_of(*_scan_files(spark, listed(frame), job, listing))
    return Schema(model)


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _scan_files(
    spark: SparkSession, paths: list[str], job: _Job, listing: dict[str, str]
) -> tuple[list[bytes], list[Partition]]:
    """The shapes, and the columns of `key=value` folders."""
    options = dict(job.options)
    is_whole = options.get("multiline", "").lower() == "true"
    text = spark.read.options(**listing).text(paths, is_whole, options.get("linesep"))
    uris = text.inputFiles()
    partitions = _partitions(text.columns[1:], uris)
    if all(map(_is_mounted, uris)) and "linesep" not in options:
        files = spark.read.options(**listing).format("binaryFile").load(paths)
        sizes = sorted((path, size) for path, size in files.select("path", "length").collect())
        return job.scan_pieces(spark, _pieces(sizes, is_whole)), partitions
    try:
        return job.scan_rows(text, "value"), partitions
    except DataError:
        # Sending a file's name with every row is slow, so that waits until it is needed.
        return job.scan_rows(text, "value", names_files=True), partitions


def _partitions(keys: list[str], uris: list[str]) -> list[Partition]:
    """The values as the folders spell them, since Spark's own types for them may drop digits."""
    values: list[set[str]] = [set() for _ in keys]
    for folder in {uri.rpartition("/")[0] for uri in uris if keys}:
        names = [name for name in unquote(folder).split("/") if "=" in name]
        for known, name in zip(values, names[-len(keys) :]):
            known.add(name.partition("=")[2])
    return list(zip(keys, values))


def _is_mounted(uri: str) -> bool:
    return uri.startswith("file:") and not uri.endswith(_ONLY_SPARK_READS)


def _pieces(sizes: list[tuple[str, int]], is_whole: bool) -> list[Piece]:
    step = max(_PIECE_BYTES, sum(size for _, size in sizes) // _MAX_TASKS)
    pieces: list[Piece] = []
    for uri, size in sizes:
        path = uri.removeprefix("file:")
        if is_whole or size <= step or path.endswith(_READ_WHOLE):
            pieces.append((path, None))
        else:
            pieces += [(path, (start, start + step)) for start in range(0, size, step)]
    return pieces


class _Job:
    """The settings of a scan, in a form that Spark can send to its executors."""

    def __init__(self, options: list[tuple[str, str]], **flags: Any) -> None:
        self.options, self.flags = options, flags

    def scanner(self, has_separators: bool = False) -> Scanner:
        options = for_separated_records(self.options) if has_separators else self.options
        return Scanner(options, threads=1, **self.flags)

    def scan_pieces(self, spark: SparkSession, pieces: list[Piece]) -> list[bytes]:
        """Executors read mounted files themselves, which is far faster than through the JVM."""

        def scan(batches: Iterator[RecordBatch]) -> Iterator[bytes]:
            mine = [pieces[number] for batch in batches for number in batch[0].to_pylist()]
            yield self.scanner().shape(mine)

        return _collect(spark.range(len(pieces)), scan)

    def scan_rows(self, frame: DataFrame, column: str, names_files: bool = False) -> list[bytes]:
        from pyspark import TaskContext
        from pyspark.sql import functions as sql

        def scan(batches: Iterator[RecordBatch]) -> Iterator[bytes]:
            task = TaskContext.get()
            name = f"partition {task.partitionId() if task else 0}"
            yield self.scanner(True).shape((name, (_joined(batch[0]) for batch in batches)))

        def scan_by_file(batches: Iterator[RecordBatch]) -> Iterator[bytes]:
            rows = (row for batch in batches for row in zip(*batch.to_pydict().values()))
            for file, group in groupby(rows, key=lambda row: row[1]):
                try:
                    yield self.scanner(True).shape((file, (row[0] for row in group)))
                except DataError as error:
                    # A task may start in the middle of a file, so the line is not known.
                    place = f"{file}: field {error.path}" if error.path else file
                    text = f"{place}: {error.message}"
                    raise DataError(text, error.message, file, path=error.path) from None

        # With a separator after each value, a batch's buffer is a stream that needs no copying.
        value = sql.coalesce(sql.col(column).cast("binary"), sql.lit(b""))
        record = sql.concat(value, sql.lit(RECORD_SEPARATOR.encode())).alias("record")
        if names_files:
            return _collect(frame.select(record, sql.input_file_name()), scan_by_file)
        return _collect(frame.select(record), scan)


def _joined(values: Any) -> bytes:
    """The bytes of an Arrow array of binaries, end to end."""
    if len(values) == 0:
        return b""
    _, offsets, data = values.buffers()
    bounds = memoryview(offsets).cast("q" if str(values.type).startswith("large") else "i")
    return bytes(memoryview(data)[bounds[values.offset] : bounds[values.offset + len(values)]])


def _collect(frame: DataFrame, scan: Scan) -> list[bytes]:
    """Runs `scan` on every partition. Bad data comes back as a value, so Spark does not retry."""
    import pickle

    def task(batches: Iterator[RecordBatch]) -> Iterator[RecordBatch]:
        import pyarrow

        try:
            rows = [(shape, None) for shape in scan(batches)]
        except Error as error:
            if isinstance(error, OSError):
                raise
            rows = [(b"", pickle.dumps(error))]  # type: ignore[list-item]
        columns = [pyarrow.array([row[at] for row in rows], pyarrow.binary()) for at in (0, 1)]
        yield pyarrow.RecordBatch.from_arrays(columns, ["shape", "error"])

    rows = frame.coalesce(_MAX_TASKS).mapInArrow(task, "shape binary, error binary").collect()
    for row in rows:
        if row.error is not None:
            raise pickle.loads(row.error)
    return [bytes(row.shape) for row in rows]
