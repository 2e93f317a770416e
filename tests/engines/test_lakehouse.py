"""Tables give the schema that their writers report, and `diff` agrees with those writers."""

import itertools
import json
import pickle
import shutil
from pathlib import Path

import fastavro
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import schemagen
from deltalake import DeltaTable, Field, write_deltalake
from deltalake.schema import PrimitiveType
from pyiceberg import transforms, types
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.exceptions import ValidationError
from pyiceberg.schema import Schema as IcebergSchema
from support import about, run

POINT = pa.struct([("x", pa.int32()), pa.field("y", pa.float32(), nullable=False)])
COLUMNS = pa.schema(
    [
        pa.field("id", pa.int32(), nullable=False),
        ("day", pa.date32()),
        ("at", pa.timestamp("us", "UTC")),
        ("local", pa.timestamp("us")),
        ("price", pa.decimal128(9, 2)),
        ("points", pa.list_(POINT)),
        ("names", pa.map_(pa.int64(), pa.string())),
    ]
)
ROWS = pa.Table.from_pylist([{"id": 1}], COLUMNS)


def delta_schema(folder):
    """What deltalake reports, less what only says how the files have a column."""

    def visible(node):
        return {key: value for key, value in node.items() if not key.startswith("delta.column")}

    return json.loads(DeltaTable(folder).schema().to_json(), object_hook=visible)


def verdicts(old, new, **how):
    return [(one.path, one.kind, one.breaking) for one in schemagen.diff(old, new, **how).changes]


@pytest.mark.parametrize("mapping", [{}, {"delta.columnMapping.mode": "name"}], ids=str)
def test_delta_through_its_history(mapping, tmp_path):
    folder, log = tmp_path / "orders", tmp_path / "orders/_delta_log"

    def assert_current():
        assert json.loads(schemagen.read(folder).write("spark")) == delta_schema(folder)
        assert schemagen.read(folder).table.partitioning == ["day"]

    write_deltalake(folder, ROWS, partition_by="day", configuration=mapping, description="Orders.")
    first = schemagen.read(folder)
    assert_current()
    write_deltalake(folder, ROWS, mode="append")
    DeltaTable(folder).create_checkpoint()
    for commit in log.glob("*.json"):
        commit.rename(commit.with_name(f".{commit.name}"))
    assert schemagen.read(folder) == first and schemagen.read(folder).table == first.table
    if mapping:
        return
    for commit in log.glob(".*1.json"):
        commit.rename(commit.with_name(commit.name[1:]))
    DeltaTable(folder).alter.add_columns(Field("note", PrimitiveType("string")))
    write_deltalake(folder, ROWS, mode="append", schema_mode="merge")
    assert_current()
    assert verdicts(first, folder) == [("note", "added", False)]
    assert schemagen.diff(first, folder).engine == "delta"


def test_diff_agrees_with_deltalake(tmp_path):
    def with_type(name, data_type):
        return COLUMNS.set(COLUMNS.get_field_index(name), COLUMNS.field(name).with_type(data_type))

    wider_point = pa.list_(pa.struct([*POINT, ("z", pa.int8())]))
    changes = [
        COLUMNS.append(pa.field("more", pa.string())),
        COLUMNS.insert(1, pa.field("more", pa.string())),
        COLUMNS.append(pa.field("more", pa.string(), nullable=False)),
        COLUMNS.append(pa.field("ID", pa.string())),
        pa.schema(reversed([*COLUMNS])),
        with_type("points", wider_point),
        with_type("id", pa.int64()),
        with_type("id", pa.string()),
        with_type("price", pa.decimal128(12, 2)),
        with_type("day", pa.timestamp("us")),
    ]
    for number, wanted in enumerate(changes):
        write_deltalake(folder := tmp_path / str(number), ROWS)
        is_safe = not schemagen.diff(folder, wanted).breaking
        try:
            write_deltalake(folder, wanted.empty_table(), mode="append", schema_mode="merge")
            reached = schemagen.read(pa.schema(DeltaTable(folder).schema().to_arrow()))
            is_taken = all(kind == "reordered" for _, kind, _ in verdicts(reached, wanted))
            # It adds a required column all the same, and then cannot read the old rows.
            pa.table(DeltaTable(folder).to_pyarrow_table()).validate(full=True)
            is_taken &= all(one.nullable or one.name == "id" for one in wanted)
        except Exception:  # Some of deltalake's refusals have no class of their own.
            is_taken = False
        assert is_safe == is_taken, wanted


@pytest.fixture
def catalog(tmp_path):
    made = SqlCatalog("local", uri="sqlite:///:memory:", warehouse=f"file://{tmp_path}")
    made.create_namespace("shop")
    yield made
    made.close()


def iceberg_schema(source):
    return IcebergSchema.model_validate_json(schemagen.read(source).write("iceberg"))


def test_iceberg_through_its_history(catalog):
    table = catalog.create_table("shop.orders", COLUMNS)
    first = table.metadata_location
    assert iceberg_schema(table.location()) == table.schema()
    steps = [
        (lambda it: it.add_column("key", types.UUIDType(), "A key."), [("key", "added", False)]),
        (lambda it: it.rename_column("points.x", "east"), [("points[].east", "renamed", False)]),
        (lambda it: it.update_column("id", types.LongType()), [("id", "retyped", False)]),
        (lambda it: it.move_first("price"), [("price", "reordered", False)]),
        (lambda it: it.set_identifier_fields("id"), [("", "constraint", False)]),
        (lambda it: it.delete_column("local"), [("local", "removed", True)]),
        (lambda it: it.add_column("local", types.TimestampType()), [("local", "added", False)]),
    ]
    for step, expected in steps:
        before = table.metadata_location
        with table.update_schema() as update:
            step(update)
        assert iceberg_schema(table.metadata_location) == table.schema()
        assert verdicts(before, table.metadata_location) == expected
    assert ("local", "removed", True) in verdicts(first, table.metadata_location)

    before = table.metadata_location
    with table.update_spec() as update:
        update.add_field("at", transforms.MonthTransform())
        update.add_field("id", transforms.BucketTransform(8))
    assert verdicts(before, table.metadata_location) == [("", "partitioning", False)]
    partitioning = schemagen.read(table.metadata_location).table.partitioning
    assert partitioning == ["months(at)", "bucket(8, id)"]
    with pytest.raises(schemagen.SchemaError, match=table.metadata_location[-50:]):
        schemagen.read(table.location())


def test_diff_agrees_with_pyiceberg_on_every_pair_of_types(catalog):
    names = "boolean int long float double string binary date time timestamp timestamptz uuid"
    names = [*names.split(), "fixed[16]", "decimal(9, 2)", "decimal(12, 2)", "decimal(12, 4)"]

    def schema(name):
        field = {"id": 1, "name": "a", "type": name, "required": False}
        return json.dumps({"type": "struct", "fields": [field]})

    differing = set()
    for number, (old, new) in enumerate(itertools.permutations(names, 2)):
        table = catalog.create_table(f"shop.t{number}", iceberg_schema(schema(old)))
        try:
            table.update_schema().update_column("a", iceberg_schema(schema(new)).find_type(1))
            is_taken = True
        except ValidationError:
            is_taken = False
        if schemagen.diff(table.metadata_location, schema(new)).breaking == is_taken:
            differing.add((old, new))
    # pyiceberg takes what its reader of files can cast. The specification and Java do not.
    casts = {("string", "binary"), ("binary", "string"), ("fixed[16]", "uuid")}
    scales = {(old, "decimal(12, 4)") for old in names[-3:-1]} | {(names[-1], names[-2])}
    assert differing == casts | scales


def test_pyiceberg_makes_a_table_of_every_schema(schema_files, catalog):
    made = 0
    for file in schema_files:
        with about(file.name):
            schema = schemagen.read(file)
            try:
                text = schema.write("iceberg")
            except schemagen.UnsupportedError:
                continue
            if any(loss.kind in ("version", "unreadable") for loss in schema.losses("iceberg")):
                continue
            table = catalog.create_table(f"shop.t{made}", IcebergSchema.model_validate_json(text))
            assert (
                json.loads(text)["fields"] == json.loads(table.schema().model_dump_json())["fields"]
            )
            assert schemagen.read(table.metadata_location) == schemagen.read(text)
            made += 1
    assert made > len(schema_files) / 3


def test_a_folder_that_spark_wrote(spark, tmp_path):
    folder = str(tmp_path / "orders")
    for columns in ["1L id, 'a' name", "2L id, named_struct('x', 1.5) point, now() at"]:
        frame = spark.sql(f"SELECT {columns}, DATE'2027-01-01' day, 7 hour")
        frame.write.mode("append").partitionBy("day", "hour").parquet(folder)
    expected = spark.read.option("mergeSchema", True).parquet(folder).schema
    ours = schemagen.read(folder)
    assert ours.to_spark().simpleString() == expected.simpleString()
    assert ours.table.partitioning == ["day", "hour"]
    assert spark.read.schema(ours.to_spark()).parquet(folder).count() == 2


def test_what_lies_in_a_tables_folder(tmp_path):
    def write(name, **columns):
        (file := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table(columns), file)

    def ddl(folder, *flags):
        return run("convert", tmp_path / folder, "--to", "spark-ddl", *flags, check=False)

    write("lake/a/code=007/000000_0", id=pa.array([1], pa.int32()))
    write("lake/a/code=008/x.parquet", id=[1], more=["a"])
    write("lake/a/_temporary/0/y.parquet", unfinished=[1])
    (tmp_path / "lake/a/code=008/empty.parquet").touch()
    assert ddl("lake/a").stdout == "id BIGINT,more STRING,code STRING\n"
    write("lake/b/2027/01/z.parquet", other=[1])
    assert "there are 2 tables: a, b" in ddl("lake").stderr
    assert ddl("lake", "--table", "b").stdout == ddl("lake", "--table", "z").stdout != ""

    shutil.copytree(tmp_path / "lake/a", tmp_path / "copy")
    write("copy/code=009/odd.parquet", id=[True])
    conflict = ddl("copy")
    assert conflict.returncode == 1 and "000000_0 has INT and" in conflict.stderr
    assert "odd.parquet has BOOLEAN" in conflict.stderr
    assert ddl("copy", "--set", "id=string").stdout.startswith("id STRING,")
    assert ddl("copy", "--exclude", "_*", "-o", f"{tmp_path}/out/").returncode == 0
    assert len([*tmp_path.glob("out/*/*")]) == 3
    (tmp_path / "copy/code=009/odd.parquet").write_bytes(b"cut off")
    assert "odd.parquet: this is damaged" in ddl("copy").stderr


def test_diff_keeps_files_apart_that_are_named_like_tables(tmp_path):
    for name in ["old/users", "old/orders", "new/users", "new/orders"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        columns = {"id": [1]} if name == "new/users" else {"id": [1], "email": ["a"]}
        pq.write_table(pa.table(columns), tmp_path / f"{name}.parquet")
    [change] = schemagen.diff(tmp_path / "old", tmp_path / "new").changes
    assert (change.table, change.path, change.kind) == ("users", "email", "removed")


def test_the_files_of_a_table_do_not_stand_for_it(tmp_path):
    write_deltalake(tmp_path, pa.table({"old": [1], "letter": ["e"]}), partition_by="letter")
    for inside in ["*", "**/*.parquet", "letter=e"]:
        with pytest.raises(schemagen.SchemaError, match="belong to the table"):
            schemagen.read(tmp_path / inside)
    assert schemagen.read(tmp_path, "parquet") == schemagen.read(tmp_path)
    grown = schemagen.infer(records=[{"old": 0.5}], base=tmp_path)
    assert [loss.path for loss in grown.losses("spark") if loss.kind == "breaking"] == ["old"]


def test_a_folder_of_avro(tmp_path):
    for day, fields in enumerate([{"id": "int"}, {"id": "long", "name": "string"}]):
        members = [{"name": name, "type": kind} for name, kind in fields.items()]
        (tmp_path / f"day={day}").mkdir()
        with open(tmp_path / f"day={day}/part.avro", "wb") as file:
            fastavro.writer(file, {"type": "record", "name": "Order", "fields": members}, [])
    schema = schemagen.read(tmp_path)
    assert schema.write("spark-ddl") == "id BIGINT NOT NULL,name STRING,day INT\n"
    assert fastavro.parse_schema(json.loads(schema.write("avro")))["name"] == "Order"


def test_the_ids_in_a_stored_pickle_still_count():
    stored = pickle.loads(Path(__file__).with_name("iceberg_ids.pickle").read_bytes())
    field = {"id": 7, "name": "key", "required": True, "type": "uuid"}
    assert json.loads(stored.write("iceberg"))["fields"] == [field]
    renamed = {"type": "struct", "fields": [{**field, "name": "id"}]}
    assert verdicts(stored, renamed) == [("id", "renamed", False)]


def test_an_id_follows_its_field_through_renames_and_a_pickle():
    field = {"id": 7, "name": "a", "required": True, "type": "uuid"}
    once = schemagen.read({"type": "struct", "fields": [field]}).renamed({"a": "b"})
    twice = pickle.loads(pickle.dumps(once)).renamed({"b": "c"})
    assert json.loads(twice.write("iceberg"))["fields"] == [{**field, "name": "c"}]
