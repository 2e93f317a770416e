"""The fixtures of the tests of object stores: files, and servers on loopback that have them."""

import base64
import gzip
import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import servers
from deltalake import DeltaTable, write_deltalake
from support import COMMAND, ROOT

ACCOUNT, ACCOUNT_KEY = "account", base64.b64encode(servers.SECRET.encode()).decode()


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def large_file(last_key="last"):
    """Several ranges, of which each has a key of its own."""
    rows = ({f"key{number // 20_000}": number, "text": "x" * 100} for number in range(180_000))
    return lines(*rows, {last_key: True})


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    top = tmp_path_factory.mktemp("lake")
    item = {"type": "record", "name": "Item", "fields": [{"name": "sku", "type": "string"}]}
    order = {"type": "record", "name": "Order", "fields": [{"name": "item", "type": "Item"}]}
    contents = {
        "large.jsonl": large_file(),
        "large.json.gz": gzip.compress(large_file(), 0),
        "empty.json": b"",
        # More than one page of a listing.
        **{f"many/{number:04}.json": lines({f"k{number % 7}": 1}) for number in range(1010)},
        "many/zz.json": lines({"last": 1}),
        "feed/a b+c%20é#1.json": lines({"odd": 1}),
        "feed/empty.json": b"",
        "feed/_SUCCESS": b"",
        "feed/_temporary/0/x.json": lines({"hidden": 1}),
        "feed/.x.json.crc": b"crc",
        "feed/b.json.gz": gzip.compress(lines({"packed": 1.5})),
        "feed/b/nested.json": lines({"nested": "a"}),
        "feed/b-1.json": lines({"after": "a"}),
        "feed2/other.json": lines({"of_other_prefix": 1}),
        "days/day=2027-01-01/hour=01/a.json": lines({"id": 1}),
        "days/day=2027-01-02/hour=02/a.json": lines({"id": "two"}),
        "stream/a.json": lines({"id": 1}),
        "stream/_spark_metadata/0": b"v1\n" + lines({"path": "other.json"}),
        "bad/a.json": lines({"id": 1}) + b'{"id": ]\n',
        "schemas/order.avsc": lines(order),
        "schemas/item.avsc": lines(item),
        "schemas/a/visit.json": lines({"properties": {"user": {"$ref": "../user.json"}}}),
        "schemas/user.json": lines({"properties": {"id": {"type": "integer"}}}),
        "schemas/sql/1_make.sql": b"CREATE TABLE t (a INT64);",
        "schemas/sql/2_add.sql": b"ALTER TABLE t ADD COLUMN b DATE;",
        "schemas/sql/2_add_down.sql": b"ALTER TABLE t DROP COLUMN b;",
        "schemas/README.md": b"Schemas.",
        "parquet/_SUCCESS": b"",
    }
    for name, content in contents.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(content)
    shutil.copy(ROOT / "examples/orders.json", top)
    for day, column in [("1", "a"), ("2", "b")]:
        (top / f"parquet/day={day}").mkdir()
        rows = pa.table({"id": range(50_000), column: range(50_000)})
        pq.write_table(rows, top / f"parquet/day={day}/part-0.parquet")
    delta = top / "tables/delta"
    for column in "abc":
        rows = pa.table({"id": [1], column: [1.5]})
        write_deltalake(delta, rows, mode="append", schema_mode="merge", partition_by="id")
        if column == "b":
            DeltaTable(delta).create_checkpoint()
    field = {"id": 1, "name": "id", "type": "long", "required": True}
    metadata = {"format-version": 1, "schema": {"type": "struct", "fields": [field]}}
    (top / "tables/iceberg/metadata").mkdir(parents=True)
    (top / "tables/iceberg/metadata/v1.metadata.json").write_bytes(lines(metadata))
    return top


# Folder marks, which the same files on a disk do not have.
MARKS = [
    "feed/",
    "days/",
    "days/day=2027-01-01/",
    "days/day=2027-01-03/",
    "parquet/day=1_$folder$",
    "tables/delta/",
]


@pytest.fixture(scope="session")
def s3(files, tmp_path_factory):
    """The port of MinIO, which has the files in the buckets `lake` and `public`."""
    with servers.minio(tmp_path_factory.mktemp("minio")) as port:
        client = servers.s3_client(port)
        for bucket in ["lake", "public"]:
            servers.upload(client, bucket, files, is_public=bucket == "public")
            for mark in MARKS:
                client.put_object(Bucket=bucket, Key=mark, Body=b"")
        yield port


@pytest.fixture(scope="session")
def azure(files, tmp_path_factory):
    """The endpoint of Azurite, which has the files in the container `lake`."""
    from azure.storage.blob import ContainerClient

    with servers.azurite(tmp_path_factory.mktemp("azurite"), ACCOUNT, ACCOUNT_KEY) as port:
        endpoint = f"http://127.0.0.1:{port}/{ACCOUNT}"
        login = {"account_name": ACCOUNT, "account_key": ACCOUNT_KEY}
        lake = ContainerClient(endpoint, "lake", login, use_env_settings=False)
        lake.create_container()
        blobs = {name.rstrip("/"): b"" for name in MARKS}
        for file in filter(os.path.isfile, files.rglob("*")):
            blobs[str(file.relative_to(files))] = file.read_bytes()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lake.upload_blob, blobs, blobs.values()))
        yield endpoint


@pytest.fixture
def sealed_run(tmp_path):
    """Runs the command with no login but the variables that are given."""

    def run(*arguments, **variables):
        environment = {**servers.sealed(tmp_path), **variables}
        command = [COMMAND, *map(str, arguments)]
        result = subprocess.run(
            command, env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=100
        )
        shown = (result.stdout + result.stderr).replace("AWS_SECRET_ACCESS_KEY", "")
        assert "SECRET" not in shown and ACCOUNT_KEY not in shown
        return result

    return run
