"""Our Avro, held against Java's (inside PySpark), fastavro and Spark's reader."""

import io
import json
from random import Random

import fastavro
import pytest
import schemagen
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from random_avro import Maker, container, datum, described
from support import about, corpus

AVRO_FILES = "org.apache.spark.sql.avro.AvroFileFormat"


@pytest.fixture(scope="module")
def avro(spark):
    return spark._jvm.org.apache.avro


def parsed(avro, text):
    return avro.Schema.Parser().parse(text)


def resolves(avro, old, new):
    result = avro.SchemaCompatibility.checkReaderWriterCompatibility(new, old)
    return result.getType().name() == "COMPATIBLE"


@pytest.fixture(scope="module")
def texts():
    made = {seed: Maker(Random(seed), logical=True, recursive=seed % 4 == 0) for seed in range(40)}
    made = {f"seed {seed}": json.dumps(maker.record()) for seed, maker in made.items()}
    return made | {file.name: file.read_text() for file in corpus("avro")}


def test_both_parsers_take_all_that_we_write(avro, schema_files, fixtures):
    inferred = [schemagen.infer(fixtures / f"data/{seed}.jsonl") for seed in range(100)]
    written = 0
    for source in [*schema_files, *inferred]:
        with about(source):
            try:
                text = schemagen.read(source).write("avro")
            except schemagen.UnsupportedError as refusal:
                assert "Avro allows" in refusal.message and "rename it" in refusal.message
                continue
            parsed(avro, text)
            fastavro.parse_schema(json.loads(text))
            written += 1
    assert written > 20


def test_every_type_is_one_that_both_parsers_take(avro, fixtures):
    for text in json.loads((fixtures / "scalars.json").read_text()):
        with about(text):
            schema = schemagen.read("a INT, b ARRAY<INT>", set={"a": text, "b[]": text})
            parsed(avro, written := schema.write("avro"))
            fastavro.parse_schema(json.loads(written))


def test_avro_to_avro_keeps_the_schema_and_every_value(avro, texts):
    for name, text in texts.items():
        with about(name):
            theirs, written = parsed(avro, text), schemagen.read(text).write("avro")
            ours = parsed(avro, written)
            # Of a list with one outermost record, we write that record.
            is_picked = theirs.isUnion() and not ours.isUnion()
            theirs = theirs.getTypes()[-1] if is_picked else theirs
            assert json.loads(ours.toString()) == json.loads(theirs.toString())
            of = described(theirs, {})
            data = container(theirs.toString(), [datum(Random(seed), of)[0] for seed in range(20)])
            # To fastavro, a UUID must be one.
            data, written = (
                one.replace(old, old.upper())
                for one, old in [(data, b'"uuid"'), (written, '"uuid"')]
            )
            before = list(fastavro.reader(io.BytesIO(data)))
            assert len(before) == 20
            assert list(fastavro.reader(io.BytesIO(data), json.loads(written))) == before


def plain(value):
    if isinstance(value, dict):
        return {key: plain(one) for key, one in value.items()}
    return [plain(one) for one in value] if isinstance(value, (list, tuple)) else value


def test_spark_reads_every_value_under_our_schema(spark, avro, texts, tmp_path):
    for number, (name, text) in enumerate(texts.items()):
        with about(name):
            theirs = parsed(avro, schemagen.read(text).write("avro"))
            if theirs.isUnion():
                # Spark reads only files of records, and none with a `java-class`.
                theirs = max(theirs.getTypes(), key=lambda record: len(record.getFields()))
            of = described(theirs, {})
            rows = [datum(Random(seed), of) for seed in range(20)]
            file = tmp_path / f"{number}.avro"
            file.write_bytes(container(theirs.toString(), [encoded for encoded, _ in rows]))
            schema = schemagen.read(file)
            frame = spark.read.format(AVRO_FILES).schema(schema.to_spark()).load(str(file))
            if any(loss.kind == "unreadable" for loss in schema.losses("spark")):
                with pytest.raises((PySparkException, Py4JJavaError)):
                    frame.collect()
            else:
                assert plain(frame.collect()) == [value for _, value in rows]


@pytest.mark.parametrize("codec", ["null", "deflate", "bzip2", "xz"])
def test_a_data_files_header_is_read_whatever_its_codec(codec):
    schema = {"type": "record", "name": "R", "fields": [{"name": "a", "type": "long"}]}
    fastavro.writer(file := io.BytesIO(), schema, [{"a": 1}], codec=codec, metadata={"k": "v"})
    assert schemagen.read(file.getvalue()).write("spark-ddl") == "a BIGINT NOT NULL\n"


def pairs(avro, count):
    """Schemas that Java parses, each with one that is up to three changes away."""
    for seed in range(10 * count):
        maker = Maker(Random(seed))
        old = new = maker.record()
        try:
            for _ in range(1 + seed % 3):
                new = maker.changed(new)
            yield seed, [(one, parsed(avro, json.dumps(one))) for one in (old, new)]
        except (Py4JJavaError, PySparkException, IndexError):
            continue
        if not (count := count - 1):
            return


def test_diff_agrees_with_javas_compatibility(avro):
    answers = []
    for seed, both in pairs(avro, 500):
        for (old, old_java), (new, new_java) in (both, both[::-1]):
            diff = schemagen.diff(old, new)
            answers.append(resolves(avro, old_java, new_java))
            assert diff.engine == "avro" and diff.breaking != answers[-1], (seed, old, new)
    assert len(answers) == 1000 and 300 < sum(answers) < 700


def test_a_merge_reads_the_data_of_both_or_says_so(avro):
    resolved = 0
    for seed, [(old, old_java), (new, new_java)] in pairs(avro, 300):
        try:
            merged = schemagen.merge(old, new)
        except schemagen.ConflictError:
            continue
        with about((seed, old, new)):
            both = parsed(avro, text := merged.write("avro"))
            fastavro.parse_schema(json.loads(text))
            reads_both = resolves(avro, old_java, both) and resolves(avro, new_java, both)
            assert reads_both != any(loss.kind == "breaking" for loss in merged.losses("avro"))
            resolved += reads_both
    assert resolved > 150


@pytest.mark.parametrize("file", corpus("bigquery"), ids=lambda file: file.name)
def test_a_bigquery_table_comes_back_the_same(file):
    table = schemagen.read(file)
    try:
        text = table.write("avro")
    except schemagen.UnsupportedError as refusal:
        assert "Avro allows" in refusal.message
    else:
        assert schemagen.read(text).write("bigquery") == table.write("bigquery")


def test_fixed_names_are_avros():
    odd = schemagen.read("`1st` INT, `größe` STRUCT<`a b`: INT>, `` INT, ip STRING")
    fixed = odd.renamed(drop="ip", fix_names_for="avro")
    assert fixed == schemagen.read("_1st INT, gr__e STRUCT<a_b: INT>, _ INT")
    assert [loss.kind for loss in fixed.losses("avro")] == ["renamed"] * 5
    assert len(fastavro.parse_schema(json.loads(fixed.write("avro")))["fields"]) == 3
