"""A store gives what the same files give on a disk. MinIO also stands in for Google's XML API."""

import os
import pickle
import ssl
from datetime import datetime, timedelta, timezone

import pytest
import schemagen
import servers
import trustme
from azure.storage.blob import generate_container_sas
from proxy import serving
from stores import ACCOUNT, ACCOUNT_KEY

ONE_FILE = [
    "infer @/large.jsonl --stats --keep-order",
    "infer @/large.json.gz --to bigquery",
    "infer @/empty.json",
    "infer @/bad/a.json",
    "check @/orders.json @/large.jsonl --json",
    "convert @/parquet/day=1/part-0.parquet --to tree",
    "convert @/schemas/a/visit.json --to spark",
]
FOLDERS = [
    "infer @/many --stats --keep-order",
    "infer @/feed --stats --keep-order",
    "infer @/feed/ --to bigquery --keep-order --exclude b",
    "infer @/feed/*.json @/feed2 --keep-order",
    "infer @/feed/**/*.json --keep-order --stats",
    "infer @/feed/** --keep-order --stats",
    "infer @/fee[d]/a?b*",
    "infer @/feed/*/",
    "infer @/days/day=*2",
    "infer @/days/day=*",
    "infer @/*/day=*/*/a.json",
    "convert @/parquet/day=1/part-0.parquet @/orders.json --to tree -o out/",
    "infer @/days --base @/orders.json",
    "infer @/nothing*",
    "check @/orders.json @/days",
    "check @/orders.json @/stream",
    "convert @/parquet --to spark-sql",
    "convert @/parquet --to spark -o out/",
    "convert @/schemas --to bigquery -o out/",
    "convert @/schemas/order.avsc --to avro",
    "convert @/tables/delta --to spark-sql",
    "convert @/tables/delta/_delta_log/ --to spark-sql",
    "convert @/tables/iceberg/ --to iceberg",
    "convert @/tables --to rust --package -o out",
    "convert @/tables/* --table delta --to tree",
    "diff @/tables/delta @/parquet",
    "merge @/parquet @/tables/delta @/orders.json",
]


@pytest.fixture
def same_as_local(files, sealed_run, tmp_path):
    def outcome(line, root, variables):
        result = sealed_run(*line.replace("@", root).split(), **variables)
        written = {file: file.read_bytes() for file in tmp_path.glob("out/**/*.*")}
        for file in written:
            file.unlink()
        texts = [text.replace(root, "@") for text in [result.stdout, result.stderr]]
        return *texts, result.returncode, written

    def compare(line, root, **variables):
        local = outcome(line, str(files), {})
        assert outcome(line, root, variables) == local
        assert local[2] < 2 or any(word in line for word in ["empty", "bad", "nothing"])

    return compare


@pytest.mark.parametrize("line", ONE_FILE + FOLDERS)
def test_s3(line, s3, same_as_local):
    same_as_local(line, "s3://lake", **servers.s3_login(s3))


@pytest.mark.parametrize("line", ONE_FILE + FOLDERS)
def test_gcs(line, s3, same_as_local):
    same_as_local(line, "gs://public", GOOGLE_BASE_URL=f"http://127.0.0.1:{s3}")


@pytest.mark.parametrize("line", ONE_FILE + FOLDERS)
def test_azure(line, azure, same_as_local):
    login = {"AZURE_STORAGE_ENDPOINT": azure, "AZURE_STORAGE_ACCOUNT_KEY": ACCOUNT_KEY}
    same_as_local(line, f"abfss://lake@{ACCOUNT}.dfs.core.windows.net", **login)


@pytest.mark.parametrize("line", ONE_FILE)
def test_https(line, s3, same_as_local, tmp_path):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(trusted := str(tmp_path / "authority.pem"))
    with serving(lambda request: request.pass_on(s3), tls) as server:
        same_as_local(line, f"https://127.0.0.1:{server.server_port}/public", SSL_CERT_FILE=trusted)


@pytest.mark.parametrize("line", ONE_FILE)
def test_a_web_server_with_no_ranges_and_no_lengths(line, files, same_as_local):
    def in_chunks(request):
        body = (files / request.path[1:]).read_bytes()
        request.start(200, [("Transfer-Encoding", "chunked")])
        request.wfile.write((b"%x\r\n%s\r\n" % (len(body), body) if body else b"") + b"0\r\n\r\n")

    with serving(in_chunks) as server:
        same_as_local(line, server.url)


def test_a_signed_url_is_used_and_never_shown(s3, azure, sealed_run):
    client, expiry = servers.s3_client(s3), datetime.now(timezone.utc) + timedelta(hours=1)
    signature = generate_container_sas(ACCOUNT, "lake", ACCOUNT_KEY, permission="rl", expiry=expiry)
    account = {"AZURE_STORAGE_ENDPOINT": azure, "AZURE_STORAGE_ACCOUNT_NAME": ACCOUNT}
    for key, status in [("large.jsonl", 0), ("bad/a.json", 2), ("missing.json", 2)]:
        presigned = client.generate_presigned_url("get_object", {"Bucket": "lake", "Key": key})
        for url in [presigned, f"az://lake/{key}?{signature}"]:
            for given, expected in [(url, status), (url.replace("=", "=SECRET"), 2)]:
                result = sealed_run("infer", given, "--to", "rust", "--stats", **account)
                assert result.returncode == expected, result.stderr
                assert "sig" not in (result.stdout + result.stderr).lower().replace("signed", "")
                assert not expected or key in result.stderr


def test_a_table_takes_few_requests_and_none_for_its_data(s3, sealed_run):
    with serving(lambda request: request.pass_on(s3)) as proxy:
        login = servers.s3_login(proxy.server_port)
        assert sealed_run("convert", "s3://lake/tables/delta", "--to", "tree", **login).stdout
        asked = [path for _, path, _ in proxy.seen]
        assert len(asked) <= 8 and not any("id%3D" in path or f"{0:020}" in path for path in asked)
        assert all("_delta_log" in path or "metadata" in path for path in asked if "?" in path)

        proxy.seen.clear()
        assert sealed_run("infer", "s3://lake/*.jsonl", **login).stdout
        assert not any("continuation" in path for _, path, _ in proxy.seen)

        proxy.seen.clear()
        assert sealed_run("infer", "missing.json", "--storage-option", "a=b", **login).returncode
        assert sealed_run("infer", "s3://lake/feed", "-o", "s3://lake/a.json", **login).returncode
        assert not proxy.seen


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("s3://lake/missing", "s3://lake/missing: no object or folder is here"),
        ("s3://lake/fee", "no object or folder is here"),
        ("s3://other/a", "s3://other/a: this is not there (404 NoSuchBucket)"),
        ("s3://lake/feed --storage-option regoin=x", "did you mean `region`?"),
        ("s3://lake/feed --storage-option SECRET", "KEY=VALUE"),
        ("s3://lake/feed --storage-option a1SECRET==", "unknown storage option"),
        (
            "s3://lake/feed --storage-option key=a --storage-option secret=SECRET",
            "InvalidAccessKey",
        ),
        ("s3://KEY:SECRET@lake/feed", "--storage-option"),
        ("s3://lake/feed --threads https://me:SECRET@127.0.0.1/a?SECRET", "https://127.0.0.1/a"),
        ("az://lake/feed", "names no storage account"),
        ("hdfs://lake/feed", "only paths and s3, gs"),
    ],
)
def test_a_mistake_is_named(arguments, words, s3, sealed_run):
    result = sealed_run("infer", *arguments.split(), **servers.s3_login(s3))
    assert result.returncode == 2 and words in result.stderr and result.stderr.count("error") == 1


def test_python(s3, files, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("AWS_", "AZURE_", "GOOGLE_"))]:
        monkeypatch.delenv(name)
    for name, value in servers.sealed(tmp_path).items():
        monkeypatch.setenv(name, value)
    endpoint = {"endpoint_url": f"http://127.0.0.1:{s3}"}
    options = {"key": servers.KEY, "secret": servers.SECRET, "client_kwargs": endpoint}

    def calls(root, **store):
        return [
            schemagen.read(f"{root}/parquet", **store),
            schemagen.infer(f"{root}/days", base=f"{root}/tables/delta", **store),
            schemagen.check(f"{root}/orders.json", f"{root}/feed", **store).records,
            schemagen.diff(f"{root}/tables/delta", f"{root}/parquet", **store),
            schemagen.merge(f"{root}/tables/iceberg", f"{root}/parquet", **store),
            dict(schemagen.tables(f"{root}/tables", **store)),
        ]

    results = calls("s3://lake", storage_options=options)
    assert results == calls(files)
    assert b"SECRET" not in pickle.dumps(results)
    with pytest.raises(OSError, match="s3://lake/missing") as caught:
        schemagen.read("s3://lake/missing", storage_options=options)
    assert b"SECRET" not in pickle.dumps(caught.value)
