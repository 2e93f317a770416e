"""A schema, and the things that it is read from."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Optional, Union

from ._errors import Loss, LossError, LossWarning, NoteWarning, UsageError
from ._native import Catalog, Model

if TYPE_CHECKING:
    from google.cloud.bigquery import SchemaField
    from pyspark.sql.types import StructType

    from ._native import LossGroup

# Paths and their types: a mapping, or `PATH=TYPE` texts.
Types = Union[Mapping[str, str], Sequence[str]]
Globs = Union[str, Sequence[str]]
Options = Optional[Mapping[str, object]]


class Table(NamedTuple):
    """What the definition of a table says beside its columns, in Spark's words."""

    name: str | None
    description: str | None
    constraints: list[str]
    partitioning: list[str]
    clustering: list[str]


class Schema:
    """The fields of a table, from `read`, `infer` or `merge`. Equal fields make equal schemas."""

    def __init__(self, model: Model, stats: str | None = None) -> None:
        self._model = model
        self.stats = stats
        """The table that `infer(stats=True)` gathers."""

    @property
    def table(self) -> Table | None:
        """The name and the clauses, if the schema came from the definition of a whole table."""
        parts = self._model.table()
        return None if parts is None else Table(*parts)

    def renamed(
        self,
        names: Mapping[str, str] | None = None,
        *,
        drop: str | Sequence[str] = (),
        fix_names_for: str | None = None,
    ) -> Schema:
        """A copy with other names, as `--rename`, `--drop` and `--fix-names` give it.

        `names` maps paths to names. `fix_names_for` is a format, such as "bigquery".
        """
        renames = [f"{path}={name}" for path, name in (names or {}).items()]
        drops = [drop] if isinstance(drop, str) else [*drop]
        return Schema(self._model.renamed(renames, drops, fix_names_for), self.stats)

    def write(
        self,
        format: str,
        *,
        strict: bool = False,
        name: str | None = None,
        namespace: str | None = None,
        derive: Sequence[str] = (),
    ) -> Any:
        """The schema as text in any format or language, or as bytes for `arrow`."""
        derives = [derive] if isinstance(derive, str) else derive
        output, losses = self._model.write(format, name, namespace, derives)
        report(losses, strict)
        return output

    def losses(self, format: str) -> list[Loss]:
        """What `write(format)` would report, notes included."""
        groups = self._model.write(format, None, None, [])[1]
        return [Loss(*loss) for _, _, losses in groups for loss in losses]

    def to_spark(self, *, strict: bool = False) -> StructType:
        """The schema as PySpark has it."""
        import json

        from pyspark.sql.types import StructType

        output, losses = self._model.write("spark", None, None, [])
        report(losses, strict)
        return StructType.fromJson(json.loads(output))

    def to_bigquery(self, *, strict: bool = False) -> list[SchemaField]:
        """The schema as BigQuery's client has it."""
        import json

        from google.cloud.bigquery import SchemaField

        output, losses = self._model.write("bigquery", None, None, [])
        report(losses, strict)
        return [SchemaField.from_api_repr(field) for field in json.loads(output)]

    def __arrow_c_schema__(self) -> object:
        capsule, losses = self._model.to_arrow()
        report(losses, strict=False)
        return capsule

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Schema):
            return NotImplemented
        return self._model.has_same_fields(other._model)

    def __repr__(self) -> str:
        return str(self._model.write("tree", None, None, [])[0]).rstrip("\n")

    def __getstate__(self) -> dict[str, Any]:
        return {"model": self._model.state(), "stats": self.stats}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._model, self.stats = Model.from_state(state["model"]), state["stats"]


def read(
    source: object,
    format: str | None = None,
    *,
    set: Types | None = None,
    match: str | None = None,
    table: str | None = None,
    storage_options: Options = None,
) -> Schema:
    """Reads a schema in any format.

    `source` is a path, a URL, text, bytes, parsed JSON, a PySpark `StructType`, a list of BigQuery
    `SchemaField`s, a pydantic model, anything with `__arrow_c_schema__`, or a table whose `schema`
    is one of those.
    `set` maps paths to types and `match` is "connector" or "export", as on the command line.
    `table` picks one of several. `storage_options` are settings for URLs such as `s3://`.
    """
    model = model_of(source, format, table, set, storage_options)
    return Schema(model.changed(match, overrides(set)) if set or match else model)


def overrides(types: Types | None) -> list[str]:
    if isinstance(types, Mapping):
        return [f"{path}={data_type}" for path, data_type in types.items()]
    return [types] if isinstance(types, str) else [*(types or ())]


def globs(given: Globs) -> list[str]:
    return [given] if isinstance(given, str) else [*given]


def pairs(options: Options) -> list[tuple[str, str]]:
    return [(key, str(value)) for key, value in (options or {}).items()]


def storage(options: Options) -> list[tuple[str, str]]:
    """fsspec keeps an endpoint and a region one level down, and has `None` for what is not set."""
    given = {**(options or {})}
    inner = given.pop("client_kwargs", None)
    flat = {**inner, **given} if isinstance(inner, Mapping) else given
    return pairs({key: value for key, value in flat.items() if value is not None})


def model_of(
    source: object,
    format: str | None = None,
    table: str | None = None,
    types: Types | None = None,
    storage_options: Options = None,
) -> Model:
    if isinstance(source, Schema) and table is None:
        return source._model
    merging = (table, overrides(types))
    return catalog_of(source, format, storage_options=storage_options, merging=merging).one(table)


def catalog_of(
    source: Any,
    format: str | None = None,
    include: Globs = (),
    exclude: Globs = (),
    storage_options: Options = None,
    merging: tuple[str | None, list[str]] | None = None,
) -> Catalog:
    if isinstance(source, Schema):
        return Catalog.from_model(source._model)
    if is_path(source):
        files = globs(include), globs(exclude)
        return Catalog.from_path(source, format, *files, storage(storage_options), merging)
    if isinstance(source, str):
        return Catalog.from_bytes(source.encode(errors="surrogatepass"), format)
    if isinstance(source, (bytes, bytearray, memoryview)):
        return Catalog.from_bytes(bytes(source), format)
    if hasattr(source, "__arrow_c_schema__"):
        return Catalog.from_model(Model.from_arrow(source.__arrow_c_schema__()))
    if isinstance(source, (dict, list, tuple)):
        import json

        # A DataFrame's `dtypes` are pairs of strings.
        is_dtypes = source and all(type(item) is tuple for item in source)
        text = repr([*source]) if is_dtypes else json.dumps(source, default=_plain)
        return catalog_of(text.encode(), format)
    model = source if isinstance(source, type) else type(source)
    if hasattr(model, "model_json_schema"):
        # A table's rows are what the model writes, and not all that it would take.
        return catalog_of(model.model_json_schema(mode="serialization"), format or "json-schema")
    if hasattr(model, "__fields__") and hasattr(model, "schema_json"):
        return catalog_of(model.schema_json().encode(), format or "json-schema")
    # A DataFrame takes any unknown attribute for a column, so the class is asked.
    if hasattr(type(source), "jsonValue"):
        return catalog_of(source.jsonValue(), format)
    if hasattr(type(source), "to_api_repr") and hasattr(source, "schema"):
        return catalog_of(source.to_api_repr(), format)
    if hasattr(source, "schema"):
        return catalog_of(source.schema, format)
    raise UsageError(f"a schema cannot be read from {type(source).__name__}")


def is_path(source: object) -> bool:
    """A string is a path if the file exists, or if it looks more like a name than like a schema."""
    if not isinstance(source, str) or "\n" in source or not source:
        return isinstance(source, os.PathLike)
    if source.partition("://")[0].isalnum() and "://" in source:
        return True
    has_extension = os.path.splitext(source)[1][1:].isalpha()
    return has_extension or not any(mark in source for mark in " :<[{(") or os.path.exists(source)


def _plain(field: Any) -> object:
    for method in ("to_api_repr", "jsonValue"):
        if hasattr(field, method):
            return getattr(field, method)()
    raise UsageError(f"a field cannot be read from {type(field).__name__}")


def report(groups: list[LossGroup], strict: bool) -> None:
    lost = [(text, losses) for text, is_note, losses in groups if not is_note]
    if strict and lost:
        error = LossError("\n".join(text for text, _ in lost))
        error.losses = [Loss(*loss) for _, losses in lost for loss in losses]
        error.path = error.losses[0].path or None
        raise error
    for text, is_note, losses in groups:
        warning = NoteWarning(text) if is_note else LossWarning(text)
        warning.losses = [Loss(*loss) for loss in losses]
        warnings.warn(warning, stacklevel=3)
