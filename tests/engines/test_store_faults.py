"""Through a proxy that misbehaves, a result is right, or there is an error with the URL."""

import itertools
import time

import pytest
import servers
from proxy import serving
from stores import large_file

QUICK = ["--storage-option", "read_timeout=500ms"]
LINES = [
    "infer @/large.jsonl --stats",
    "infer @/large.json.gz --stats",
    "infer @/feed --stats",
    "convert @/parquet --to tree",
    "convert @/tables/delta --to tree",
    "convert @/schemas --table Order --to tree",
]


def reset(request, port):
    request.pass_on(port, share=0.5)
    request.reset()


def stall(request, port):
    request.pass_on(port, share=0.5)
    time.sleep(1)
    request.reset()


FAULTS = {
    "503": lambda request, _: request.answer(503, b"<Error><Code>SlowDown</Code></Error>"),
    "429": lambda request, _: request.answer(429),
    "reset": reset,
    "stall": stall,
}


@pytest.fixture
def through(s3, sealed_run):
    def run(line, rule):
        with serving(rule) as proxy:
            arguments = line.replace("@", "s3://lake").split()
            return sealed_run(*arguments, *QUICK, **servers.s3_login(proxy.server_port))

    return run


@pytest.mark.parametrize("line", LINES)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_changes_nothing(fault, line, s3, through):
    seen = set()

    def first_time(request):
        # A range that is taken up again has another start.
        key = request.command, request.path, request.headers.get("Range", "").partition("-")[2]
        if key in seen:
            return request.pass_on(s3)
        seen.add(key)
        FAULTS[fault](request, s3)

    sound, result = through(line, lambda request: request.pass_on(s3)), through(line, first_time)
    assert sound.returncode == 0
    assert (result.stderr, result.stdout, result.returncode) == (sound.stderr, sound.stdout, 0)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_is_an_error(fault, s3, through):
    def near_the_end(request):
        is_late = request.headers.get("Range", "").endswith(f"-{size - 1}")
        FAULTS[fault](request, s3) if is_late else request.pass_on(s3)

    size = len(large_file())
    result = through("infer @/large.jsonl", near_the_end)
    assert (result.returncode, result.stdout) == (2, "")
    assert "s3://lake/large.jsonl" in result.stderr and "http" not in result.stderr


@pytest.mark.parametrize("line", LINES)
def test_no_failed_request_is_passed_over(line, s3, through):
    sound = through(line, lambda request: request.pass_on(s3))
    for failing in itertools.count():
        numbers = itertools.count()

        def fail_one(request, failing=failing, numbers=numbers):
            request.answer(400) if next(numbers) == failing else request.pass_on(s3)

        result = through(line, fail_one)
        if result.returncode == 0:
            assert result.stdout == sound.stdout
        else:
            assert (result.returncode, result.stdout) == (2, "") and "s3://lake" in result.stderr
        if next(numbers) <= failing:
            break


@pytest.mark.parametrize("ignored", [[], ["if-match"]], ids=["heeds", "ignores"])
def test_an_object_that_is_replaced_is_an_error(ignored, s3, sealed_run):
    client, numbers = servers.s3_client(s3), itertools.count()
    client.put_object(Bucket="public", Key="replaced.json", Body=large_file("aaaa"))

    def replace(request):
        if next(numbers) == 2:
            client.put_object(Bucket="public", Key="replaced.json", Body=large_file("bbbb"))
        request.pass_on(s3, without=ignored)

    with serving(replace) as proxy:
        result = sealed_run("infer", "gs://public/replaced.json", GOOGLE_BASE_URL=proxy.url)
    assert (result.returncode, result.stdout) == (2, "")
    assert "gs://public/replaced.json" in result.stderr and "was replaced" in result.stderr


def test_a_stream_that_is_cut_between_records_is_an_error(sealed_run):
    def cut(request):
        request.start(200, [("Transfer-Encoding", "chunked")])
        request.wfile.write(b'9\r\n{"a": 1}\n\r\n')
        request.close_connection = True

    with serving(cut) as server:
        result = sealed_run("infer", f"{server.url}/a.json?token=SECRET")
    assert result.returncode == 2 and f"{server.url}/a.json: the connection broke" in result.stderr
