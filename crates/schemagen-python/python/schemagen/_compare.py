"""Schemas side by side."""

from __future__ import annotations

from typing import NamedTuple

from ._native import Model
from ._schema import Schema, Types, is_path, model_of, overrides


class Change(NamedTuple):
    """One difference. `reason` says why it is breaking."""

    path: str
    kind: str
    old: str | None
    new: str | None
    breaking: bool
    reason: str | None
    text: str

    def __str__(self) -> str:
        return self.text


class Diff(NamedTuple):
    """All differences between two schemas, by the rules of `engine`."""

    engine: str
    breaking: bool
    changes: list[Change]

    def __str__(self) -> str:
        return "\n".join(map(str, self.changes)) or "no changes"


def diff(old: object, new: object, *, engine: str | None = None) -> Diff:
    """Lists the changes between two schemas, each anything that `read` takes."""
    import json

    data, texts = model_of(old).diff(model_of(new), engine)
    found = json.loads(data)
    changes = [Change(**change, text=text) for change, text in zip(found.pop("changes"), texts)]
    return Diff(**found, changes=changes)


def merge(*schemas: object, set: Types | None = None, engine: str | None = None) -> Schema:
    """The narrowest schema that holds them all. `set` maps paths to types, to settle conflicts.

    `engine` is the one that is to read the data of them all; by default, the engine of each.
    """
    named = [
        (str(schema) if is_path(schema) else f"schema {number}", model_of(schema))
        for number, schema in enumerate(schemas, 1)
    ]
    return Schema(Model.merge(named, overrides(set), engine))
