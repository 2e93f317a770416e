"""The tables of a script, a module or a folder."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ._native import Catalog
from ._schema import Globs, Options, Schema, catalog_of, report


class Tables(Mapping[str, Schema]):
    """Schemas by name. A name's last part finds one too. One that cannot be read raises its error
    when it is asked for, and does not keep the others from being read."""

    def __init__(self, catalog: Catalog) -> None:
        entries, self._notes = catalog.entries()
        self._catalog, self._models = catalog, dict(entries)

    def __getitem__(self, name: str) -> Schema:
        if name not in self:
            raise KeyError(name)
        return Schema(self._models.get(name) or self._catalog.one(name))

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and (name in self._models or self._catalog.has(name))

    def __iter__(self) -> Iterator[str]:
        return iter(self._models)

    def __len__(self) -> int:
        return len(self._models)

    def __repr__(self) -> str:
        return f"Tables({[*self]})"


def tables(
    source: object,
    format: str | None = None,
    *,
    include: Globs = (),
    exclude: Globs = (),
    storage_options: Options = None,
) -> Tables:
    """Reads every table of a SQL script, a Python module, a folder or a glob.

    `source` is anything that `read` takes. `include` and `exclude` choose the files of a folder.
    """
    found = Tables(catalog_of(source, format, include, exclude, storage_options))
    report(found._notes, strict=False)
    return found
