"""Our JSON Schema, held against Python's jsonschema and pydantic."""

import datetime
import enum
import json
from random import Random

import jsonschema
import pydantic
import pytest
import random_instances
import schemagen
from support import about, corpus, records_in

Validator = jsonschema.Draft202012Validator


def validator_of(schema):
    Validator.check_schema(written := json.loads(schema.write("json-schema")))
    return Validator(written)


def test_all_that_we_write_is_a_valid_schema(schema_files):
    for file in schema_files:
        with about(file):
            try:
                validator_of(schemagen.read(file))
            except schemagen.UnsupportedError as refusal:
                assert "each key once" in refusal.message


@pytest.mark.parametrize("options", [{}, {"required": True, "dates": True}])
def test_data_is_valid_under_its_inferred_schema(fixtures, options):
    for file in [*(fixtures / f"data/{seed}.jsonl" for seed in range(300)), *corpus("json")]:
        with about(file):
            validator = validator_of(schemagen.infer(file, **options))
            for record in records_in(file.read_text("utf-8-sig")):
                validator.validate(record)


def test_what_a_rust_type_writes_is_valid_under_its_schema(fixtures):
    for exhibit in json.loads((fixtures / "gallery.json").read_text()):
        with about(exhibit["name"]):
            for row in exhibit["rows"]:
                Validator(json.loads(exhibit["json_schema"])).validate(json.loads(row))


def valid_rows(schema, count):
    formats = jsonschema.FormatChecker(())
    for name, sample in random_instances.FORMATS.items():
        formats.checks(name)(lambda value, sample=sample: value == sample or type(value) is not str)
    validator = jsonschema.validators.validator_for(schema, Validator)(
        schema, format_checker=formats
    )
    rows = []
    for seed in range(30 * count):
        # The fewer optional keys a row has, the likelier it is valid.
        row = random_instances.instance(Random(seed), schema, schema, room=7 - seed % 7)
        if isinstance(row, dict) and validator.is_valid(row):
            rows.append(row)
        if len(rows) == count:
            break
    return rows


def assert_rows_load(schema, rows):
    for engine in ("spark", "bigquery", "typed"):
        report = schemagen.check(schema, records=rows, engine=engine)
        assert report, f"{engine}: {report}"


def test_valid_rows_of_random_schemas_load_whole():
    checked = 0
    for seed in range(400):
        schema = random_instances.schema(Random(seed))
        with about(f"{seed}: {json.dumps(schema)}"):
            if rows := valid_rows(schema, 10):
                assert_rows_load(schema, rows)
                checked += 1
    assert checked > 300


@pytest.mark.parametrize("file", corpus("json-schema"), ids=lambda file: file.name)
def test_valid_rows_of_real_schemas_load_whole(file):
    def mended(node):
        """Without the two faults of real files that stop a validator."""
        if isinstance(node.get("type"), str) and isinstance(node.get("id"), dict):
            del node["id"]
        return node | {"type": "number"} if node.get("type") == "float" else node

    schema = json.loads(file.read_text(), object_hook=mended)
    assert (rows := valid_rows(schema, 30))
    assert_rows_load(file, rows)


class Color(enum.Enum):
    RED = "red"


class Line(pydantic.BaseModel):
    sku: str = pydantic.Field(description="what is sold")
    parts: list["Line"] = []


class Order(pydantic.BaseModel):
    id: int
    placed: datetime.datetime
    note: str | None
    color: Color
    lines: list[Line]
    prices: dict[str, float]
    extra: dict


def test_a_pydantic_model_is_read():
    order = Order(
        id=1, placed="2024-01-01T00:00:00Z", note=None, color="red",
        lines=[{"sku": "a", "parts": [{"sku": "b"}]}], prices={"a": 0.5}, extra={"k": [1]},
    )  # fmt: skip
    assert schemagen.read(Order) == schemagen.read(order)
    assert schemagen.read(Order).write("spark-ddl") == (
        "id BIGINT NOT NULL,placed TIMESTAMP NOT NULL,note STRING,color STRING NOT NULL,"
        "lines ARRAY<STRUCT<sku: STRING NOT NULL COMMENT 'what is sold', parts: ARRAY<STRING>>>"
        " NOT NULL,prices MAP<STRING, DOUBLE> NOT NULL,extra STRING NOT NULL\n"
    )
    assert_rows_load(Order, [order.model_dump_json()])
