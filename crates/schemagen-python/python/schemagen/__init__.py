"""One schema for BigQuery, Spark, Arrow and your own code."""

from . import spark
from ._compare import Change, Diff, TableDiff, diff, merge
from ._data import Example, Finding, Report, check, infer
from ._errors import (
    ConflictError,
    DataError,
    Error,
    IoError,
    LimitError,
    Loss,
    LossError,
    LossWarning,
    NoteWarning,
    SchemaError,
    UnsupportedError,
    UsageError,
)
from ._native import VERSION
from ._schema import Schema, Table, read
from ._tables import Tables, tables

__version__ = VERSION

__all__ = [
    "Change",
    "ConflictError",
    "DataError",
    "Diff",
    "Error",
    "Example",
    "Finding",
    "IoError",
    "LimitError",
    "Loss",
    "LossError",
    "LossWarning",
    "NoteWarning",
    "Report",
    "Schema",
    "SchemaError",
    "Table",
    "TableDiff",
    "Tables",
    "UnsupportedError",
    "UsageError",
    "check",
    "diff",
    "infer",
    "merge",
    "read",
    "spark",
    "tables",
]
