"""Schemas side by side."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ._native import Catalog, Model
from ._schema import Globs, Options, Schema, Types, catalog_of, is_path, overrides, report


class Change(NamedTuple):
    """One difference. `reason` says why it is breaking."""

    path: str
    kind: str
    old: str | None
    new: str | None
    breaking: bool
    reason: str | None
    text: str
    table: str | None = None

    def __str__(self) -> str:
        return self.text


class TableDiff(NamedTuple):
    """One of many tables. `status` is "added", "dropped", "changed" or "unchanged"."""

    name: str
    status: str
    breaking: bool


class Diff(NamedTuple):
    """All differences between two schemas, by the rules of `engine`."""

    engine: str
    breaking: bool
    changes: list[Change]
    tables: Sequence[TableDiff] = ()

    def __str__(self) -> str:
        return "\n".join(map(str, self.changes)) or "no changes"


def diff(
    old: object,
    new: object,
    *,
    engine: str | None = None,
    table: str | None = None,
    include: Globs = (),
    exclude: Globs = (),
    storage_options: Options = None,
) -> Diff:
    """Lists the changes between two schemas, scripts or folders, or in one `table` of them."""
    import json

    before, after = (
        catalog_of(side, None, include, exclude, storage_options, (table, []))
        for side in (old, new)
    )
    data, texts, notes = before.diff(after, table, engine)
    report(notes, strict=False)
    found = json.loads(data)
    changes = [Change(**change, text=text) for change, text in zip(found.pop("changes"), texts)]
    tables = [TableDiff(**one) for one in found.pop("tables", ())]
    return Diff(**found, changes=changes, tables=tables)


def merge(
    *schemas: Any,
    set: Types | None = None,
    engine: str | None = None,
    table: str | None = None,
    storage_options: Options = None,
) -> Schema:
    """The narrowest schema that holds them all. `set` maps paths to types, to settle conflicts.

    `engine` is the one that is to read the data of them all; by default, the engine of each.
    `table` picks one table of each source that names its tables.
    """
    named = []
    for number, schema in enumerate(schemas, 1):
        catalog = catalog_of(
            schema, storage_options=storage_options, merging=(table, overrides(set))
        )
        model = catalog.one(None if catalog.is_one_unnamed() else table)
        named.append((Catalog.name_of(schema) if is_path(schema) else f"schema {number}", model))
    return Schema(Model.merge(named, overrides(set), engine))
