"""What `infer` and `check` say of files and folders is what Spark does with them."""

import bz2
import gzip
import json
import random
import re
from collections import Counter
from urllib.parse import unquote

import pyarrow
import pytest
import schemagen
from support import about, advised_options, read_or_fail

PACKERS = {
    "": lambda text: text,
    ".gz": gzip.compress,
    ".bz2": bz2.compress,
    ".zst": lambda text: pyarrow.compress(text, "zstd", asbytes=True),
}
ALIASES = {"": ["", ".txt"], ".gz": [".GZ", ".gzip"], ".bz2": [".BZ2"], ".zst": [".zstd"]}
NULL = "__HIVE_DEFAULT_PARTITION__"
VALUES = [
    ["1", "2", "-3", "3000000000", NULL],
    ["01234", "01", "7", "+1"],
    ["1.5", "1.10", "12e4567", "1d", "NaN", "1e5", "2"],
    ["2024-01-02", "2024-01-03", "2024-1-2"],
    ["2024-01-02 03%3A04%3A05", "2024-01-02 03%3A04%3A05.25", "03%3A04%3A05"],
    ["a", "a%20b", "né", "b=c", "true", NULL],
    [NULL],
]
STRAY_FOLDERS = ["", "sub", "sub/deeper", "other=1", "d=1/extra=2", "d=1/plain", "x/d=1", "d="]
STRAY_FOLDERS += ["D=5", "d=1/d=2", "_tmp", ".git", "_k=1", "d=1/_temporary", "type=x", "Type=x"]
HIDDEN = re.compile(r"(^|/)(\.|_[^=/]*(/|$))|\._COPYING_$")


def make_tree(seed, root):
    """Writes the files, and returns the one record of each that is not hidden."""
    chance = random.Random(seed)
    keys = chance.choice([[], [], ["d"], ["d"], ["d", "h"], ["type"], ["Type"]])
    values = {key: chance.choice(VALUES) for key in keys}
    records = {}
    for number in range(chance.randint(1, 4)):
        folder = "/".join(f"{key}={chance.choice(values[key])}" for key in keys)
        if number and chance.random() < 0.3 or chance.random() < 0.1:
            folder = chance.choice(STRAY_FOLDERS)
        packing = chance.choice(["", "", *PACKERS])
        extension = chance.choice([packing] * 12 + ALIASES[packing] * 3 + [*PACKERS][:3])
        name = f"p{number}.json{extension}"
        if number and chance.random() < 0.15:
            name = chance.choice([f"_{name}", f".{name}", f"{name}._COPYING_"])
        path = f"{folder}/{name}".lstrip("/")
        record = {"file": path, **({"type": "own"} if chance.random() < 0.3 else {})}
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(PACKERS[packing](json.dumps(record).encode() + b"\n"))
        if not HIDDEN.search(path):
            records[path] = record
    (root / "_SUCCESS").touch()
    return records


def what_spark_does(spark, schema, paths, options, records):
    rows = read_or_fail(spark, schema, paths, options, as_text=True)
    if rows is None:
        return "fail"
    if sorted(str(row["file"]) for row in rows) != sorted(records):
        return "lose-record"
    for row in rows:
        read = {key.lower(): value for key, value in row.asDict().items()}
        folders = (name.partition("=") for name in row["file"].split("/")[:-1] if "=" in name)
        expected = {
            key.lower(): None if text == NULL else unquote(text) for key, _, text in folders
        }
        expected = {
            key: text
            for key, text in expected.items()
            if key in read and "recursiveFileLookup" not in options
        }
        if any(read[key] != value for key, value in {**expected, **records[row["file"]]}.items()):
            return "change"
    return "whole"


def assert_true(spark, paths, options, records):
    """Returns the options that were advised."""
    schema = schemagen.infer(paths, options=options)
    report = schemagen.check(schema.write("spark"), paths, options=options)
    said = [loss for loss in schema.losses("spark") if loss.kind in ("data", "unreadable")]
    assert bool(said) == bool(report.findings), (said, report)
    effects = {finding.effect for finding in report.findings}
    gravest = next((one for one in ["fail", "lose-record", "change"] if one in effects), "whole")
    assert what_spark_does(spark, schema, paths, options, records) == gravest, (records, report)
    return gravest, advised_options(report)


@pytest.mark.filterwarnings("ignore")
def test_random_trees(spark, tmp_path):
    if spark.version < "4.1":
        pytest.skip("older releases know fewer extensions")
    outcomes = []
    for seed in range(330):
        records = make_tree(seed, root := tmp_path / str(seed))
        if not records:
            continue
        with about(f"seed {seed}"):
            outcome, advised = assert_true(spark, [str(root)], {}, records)
            outcomes.append(outcome)
            if advised:
                _, again = assert_true(spark, [str(root)], advised, records)
                assert not again
    assert len(outcomes) >= 300
    assert len(counts := Counter(outcomes)) == 4 and min(counts.values()) > 10, counts


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("files", "paths", "options", "outcome"),
    [
        ("k=1/x k=2/y", "k=1 k=2", {}, "whole"),
        ("k=1/x k=2/y", "k=*", {"basePath": ""}, "whole"),
        ("k=01/x", "k=01/x", {"basePath": ""}, "whole"),
        ("k=1/x", "k=1", {"basePath": "k=2"}, "fail"),
        ("a/k=1/x b/k=2/y", "a b", {}, "fail"),
        ("k=1/x/y k=2/z", "", {}, "whole"),
        ("x a/y _b/z", "*", {}, "whole"),
        ("_x", "_x", {}, "lose-record"),
        ("a:b", "", {}, "fail"),
        ("x[1]", "x[1]", {}, "fail"),
        ("x.json a/y.json", "**/*.json", {}, "lose-record"),
        ("a/y.json", "**/*.json", {}, "whole"),
        ("x.json y.jsonl z.txt", "", {"pathGlobFilter": "*.{json,jsonl}"}, "whole"),
        ("x.json k=1/z.txt", "", {"pathGlobFilter": "*.json"}, "lose-record"),
        ("k=%C3%A9/x", "", {}, "change"),
    ],
)
def test_paths_and_listing_options(spark, tmp_path, files, paths, options, outcome):
    (tmp_path / "k=2").mkdir()
    for name in files.split():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(json.dumps({"file": name}))
    records = {name: {"file": name} for name in files.split() if not name.endswith(".txt")}
    options = {
        key: str(tmp_path / text) if key == "basePath" else text for key, text in options.items()
    }
    given = [str(tmp_path / path) for path in paths.split(" ")]
    assert assert_true(spark, given, options, records)[0] == outcome


@pytest.mark.parametrize("values", [[value] for family in VALUES for value in family] + VALUES)
def test_like_spark_gives_sparks_partition_types(spark, tmp_path, values):
    if spark.version < "4.1" and "03%3A04%3A05" in values:
        pytest.skip("the type `time` needs Spark 4.1")
    for value in values:
        (folder := tmp_path / f"k={value}/A=1").mkdir(parents=True)
        (folder / "part.json").write_text('{"a": "x", "b": 1}')
    ours = schemagen.infer(tmp_path, like_spark=True).write("spark")
    assert json.loads(ours) == spark.read.json(str(tmp_path)).schema.jsonValue()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "data_type",
    """tinyint int bigint float double decimal(5,2) boolean date timestamp timestamp_ntz string
    binary""".split(),
)
def test_partition_values_under_a_declared_type(spark, tmp_path, data_type):
    for number, value in enumerate(
        "7 200 3000000000 1.5 1.005 01234 1d x true 2024-01-02 2024-01-02T03%3A04%3A05Z".split()
    ):
        (folder := tmp_path / f"{number}/k={value}").mkdir(parents=True)
        (folder / "part.json").write_text('{"a": 1}')
        schema = schemagen.read(f"a INT, k {data_type}")
        findings = schemagen.check(schema, folder.parent).findings
        rows = read_or_fail(spark, schema, [str(folder.parent)], {}, as_text=True)
        effect = findings[0].effect if findings else None
        done = "fail" if rows is None else "null" if rows[0].k is None else None
        assert done == (effect if effect in ("fail", "null") else None), (value, findings)
        if effect is None and data_type in ("tinyint", "int", "bigint", "string", "binary", "date"):
            assert rows[0].k == unquote(value)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "text", ['{"a":"é"}\n{"a":"b"}\n', '[{"a":"é"},\n{"a":"b"}]', '[{"a":"é"},{"a":"b"}]']
)
@pytest.mark.parametrize(
    ("codec", "encoding"),
    [
        ("utf-16", None),
        ("utf-16", "UTF-16"),
        ("utf-16", "UTF-16LE"),
        ("utf-16-le", "UTF-16LE"),
        ("utf-16-be", "UTF-16BE"),
        ("latin1", "ISO-8859-1"),
        ("utf-8-sig", None),
        ("utf-8-sig", "UTF-8"),
    ],
)
def test_encodings(spark, tmp_path, text, codec, encoding):
    (file := tmp_path / "data.json").write_bytes(text.encode(codec))
    options = {"encoding": encoding} if encoding else {}
    report = schemagen.check("a STRING", file, options=options)
    options.update(advised_options(report))
    assert schemagen.check("a STRING", file, options=options).ok == report.ok
    rows = read_or_fail(spark, schemagen.read("a STRING"), [str(file)], options)
    assert report.ok == ([row.a for row in rows or []] == ["é", "b"]), (report, rows)


@pytest.mark.filterwarnings("ignore")
def test_a_streams_output_is_read_by_its_log(spark, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.json").write_text('{"file": "logged"}')
    stream = spark.readStream.schema("file string").json(str(tmp_path / "in")).writeStream
    stream = stream.format("json").option("checkpointLocation", str(tmp_path / "checkpoint"))
    stream.trigger(availableNow=True).start(out := str(tmp_path / "out")).awaitTermination()
    records = {"logged": {"file": "logged"}}
    assert assert_true(spark, [out], {}, records)[0] == "whole"
    (tmp_path / "out/orphan.json").write_text('{"file": "orphan"}')
    records["orphan"] = {"file": "orphan"}
    assert assert_true(spark, [out], {}, records)[0] == "lose-record"
    (tmp_path / "out/_spark_metadata/0").write_bytes(b"\xff\xfe\x00")
    (tmp_path / "out/_spark_metadata/.0.crc").unlink()
    assert assert_true(spark, [out], {}, records)[0] == "fail"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["plain.json", "packed.json.gz", "wide.json"])
@pytest.mark.parametrize("number", ["1.5", "99999999999999.999"])
def test_a_number_in_a_string_column_of_a_document(spark, tmp_path, name, number):
    if spark.version < "4":
        pytest.skip("older releases round it always")
    data = f'[{{"a": {number}}},\n{{"a": "x"}}]'.encode("utf-16" if "wide" in name else "utf-8")
    (file := tmp_path / name).write_bytes(gzip.compress(data) if "gz" in name else data)
    schema = schemagen.infer(file)
    options = advised_options(schemagen.check(schema, file))
    is_kept = read_or_fail(spark, schema, [str(file)], options)[0].a == number
    assert schemagen.check(schema, file, options=options).ok == is_kept
    assert schemagen.check(schema, file).ok == is_kept
    assert all(loss.kind != "unreadable" for loss in schema.losses("spark")) == is_kept
