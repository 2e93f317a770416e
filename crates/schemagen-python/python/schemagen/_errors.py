"""Exceptions and warnings. The native module raises the class named after an error's kind."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple


class Loss(NamedTuple):
    """One thing that an output does not say. The path is empty for the schema as a whole."""

    kind: str
    path: str
    what: str
    why: str


class Error(Exception):
    """Any error of schemagen's, with as much of its place as is known."""

    def __init__(
        self,
        text: str,
        message: str | None = None,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
        path: str | None = None,
    ) -> None:
        super().__init__(text)
        self.message = message or text
        self.file = file
        self.line = line
        self.column = column
        self.path = path

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.args, self.__dict__


class IoError(Error, OSError):
    """A file could not be read."""


class SchemaError(Error, ValueError):
    """The input is not a valid schema."""


class DataError(Error, ValueError):
    """The input is not valid JSON data."""


class LimitError(Error, ValueError):
    """The input is past a stated limit."""


class UnsupportedError(Error, ValueError):
    """No valid output of the format can express the schema."""


class ConflictError(Error, ValueError):
    """Schemas to be merged disagree."""


class UsageError(Error, ValueError):
    """An option or argument is wrong."""


class LossError(Error, ValueError):
    """Something would be lost, and `strict=True` was given."""

    losses: Sequence[Loss] = ()


class LossWarning(UserWarning):
    """The output does not say all that the schema does."""

    losses: Sequence[Loss] = ()


class NoteWarning(UserWarning):
    """Something to know that loses nothing, such as a reader option that the data needs."""

    losses: Sequence[Loss] = ()
