"""Object stores on loopback, for the benchmark and the tests. Nothing here reaches another host."""

import asyncio
import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

TOOLS = Path(__file__).parents[1] / "target/engines"
KEY, SECRET = "dummy-key", "dummy-SECRET-of-the-tests"
# Nothing listens on this port.
NOWHERE = "127.0.0.1:1"
# Bytes a second, about what S3 gives one connection.
CONNECTION_SPEED = 90e6


def sealed(home: Path) -> dict[str, str]:
    """An environment with no login in it, in which every look-up and every other host ends on
    loopback. Its PATH has no cloud's command."""
    return {
        "HOME": str(home),
        "PATH": str(home),
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_EC2_METADATA_SERVICE_ENDPOINT": f"http://{NOWHERE}",
        "AWS_ENDPOINT_URL": f"http://{NOWHERE}",
        "GCE_METADATA_HOST": NOWHERE,
        "GOOGLE_BASE_URL": f"http://{NOWHERE}",
        "IDENTITY_ENDPOINT": f"http://{NOWHERE}",
        "AZURE_STORAGE_ENDPOINT": f"http://{NOWHERE}",
        "HTTP_PROXY": f"http://{NOWHERE}",
        "HTTPS_PROXY": f"http://{NOWHERE}",
        "NO_PROXY": "127.0.0.1",
    }


def s3_login(port: int) -> dict[str, str]:
    return {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
        "AWS_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
    }


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


@contextlib.contextmanager
def running(command: Sequence[object], port: int, variables: Mapping[str, str]) -> Iterator[None]:
    words = [str(word) for word in command]
    process = subprocess.Popen(words, env=variables, stdout=subprocess.DEVNULL)
    try:
        for _ in range(600):
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.1)
        yield
    finally:
        process.kill()
        process.wait()


@contextlib.contextmanager
def minio(folder: Path) -> Iterator[int]:
    """Gives the port of a MinIO. By default it would listen everywhere and ask for updates."""
    port, program = free_port(), shutil.which("minio") or TOOLS / "minio/bin/minio"
    settings = {"MINIO_ROOT_USER": KEY, "MINIO_ROOT_PASSWORD": SECRET}
    off = {f"MINIO_{name}": "off" for name in ["UPDATE", "BROWSER", "CALLHOME_ENABLE"]}
    command = [program, "server", folder / "data", "--address", f"127.0.0.1:{port}", "--quiet"]
    with running(command, port, {**sealed(folder), **settings, **off}):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(600):
            with contextlib.suppress(OSError):
                direct.open(f"http://127.0.0.1:{port}/minio/health/cluster").close()
                break
            time.sleep(0.1)
        yield port


@contextlib.contextmanager
def azurite(folder: Path, account: str, key: str) -> Iterator[int]:
    port, program = free_port(), TOOLS / "azurite/node_modules/.bin/azurite-blob"
    flags = "--disableTelemetry --inMemoryPersistence --silent --skipApiVersionCheck".split()
    command = [shutil.which("node"), program, "--blobHost", "127.0.0.1", "--blobPort", port, *flags]
    with running(command, port, {**sealed(folder), "AZURITE_ACCOUNTS": f"{account}:{key}"}):
        yield port


def s3_client(port: int) -> Any:
    import boto3
    from botocore.config import Config

    return boto3.client(
        "s3",
        endpoint_url=f"http://127.0.0.1:{port}",
        region_name="us-east-1",
        aws_access_key_id=KEY,
        aws_secret_access_key=SECRET,
        config=Config(proxies={}, signature_version="s3v4", defaults_mode="legacy"),
    )


def upload(client: Any, bucket: str, folder: Path, is_public: bool = False) -> None:
    """Makes a bucket of a folder's files."""
    client.create_bucket(Bucket=bucket)
    if is_public:
        places = [f"arn:aws:s3:::{bucket}", f"arn:aws:s3:::{bucket}/*"]
        actions = ["s3:GetObject", "s3:ListBucket"]
        rule = {"Effect": "Allow", "Principal": "*", "Action": actions, "Resource": places}
        policy = json.dumps({"Version": "2012-10-17", "Statement": [rule]})
        client.put_bucket_policy(Bucket=bucket, Policy=policy)

    def put(file: Path) -> None:
        with file.open("rb") as body:
            client.put_object(Bucket=bucket, Key=str(file.relative_to(folder)), Body=body)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(put, filter(Path.is_file, folder.rglob("*"))))


@contextlib.contextmanager
def delayed(upstream: int, seconds: float) -> Iterator[int]:
    """A relay that holds back each request and slows each connection, in a process of its own."""
    port = free_port()
    with running([sys.executable, __file__, port, upstream, seconds], port, os.environ):
        yield port


async def relay(port: int, upstream: int, seconds: float) -> None:
    async def copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, wait: float) -> None:
        free_at = 0.0
        with contextlib.suppress(OSError), contextlib.closing(writer):
            while data := await reader.read(1 << 20):
                free_at = max(free_at, time.monotonic()) + len(data) / CONNECTION_SPEED
                # The clock of asyncio wakes no sooner than in a millisecond.
                if (pause := free_at + wait - time.monotonic()) > 0.005:
                    await asyncio.sleep(pause)
                writer.write(data)
                await writer.drain()

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        answers, requests = await asyncio.open_connection("127.0.0.1", upstream)
        await asyncio.gather(copy(reader, requests, seconds), copy(answers, writer, 0))

    await (await asyncio.start_server(serve, "127.0.0.1", port, backlog=1024)).serve_forever()


if __name__ == "__main__":
    asyncio.run(relay(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])))
