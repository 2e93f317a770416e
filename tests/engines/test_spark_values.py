"""On awkward records, `check` is silent just when Spark gives back every value."""

from collections import Counter

import awkward
import pytest
import schemagen
from effects import assert_spark_does
from support import about, advised_options, is_same, read_or_fail, records_in

pytestmark = pytest.mark.filterwarnings("ignore")


def arrives_whole(spark, schema, file, options):
    rows = read_or_fail(spark, schema, [str(file)], options)
    return is_same(records_in(file.read_bytes().decode()), rows)


def assert_report_is_true(spark, schema, file, report):
    text = file.read_bytes().decode()
    rows = read_or_fail(spark, schema, [str(file)], advised_options(report) if report.ok else {})
    effects = {finding.effect for finding in report.findings}
    assert (rows is None) == ("fail" in effects), report
    if report.ok or "lose-record" in effects:
        assert is_same(records_in(text), rows) == report.ok, report
    elif rows is not None and not advised_options(report.notes):
        lines = text.split("\n")
        nulled = {
            number
            for number, line in enumerate(lines[:-1], 1)
            for finding in schemagen.check(schema, records=[line]).findings
            if finding.effect == "null" and finding.problem != "layout"
        }
        for finding in report.findings:
            assert_spark_does(finding, lines, rows, nulled)
        return effects
    return effects & {"fail", "lose-record"}


def test_random_inputs(spark, tmp_path):
    if spark.version < "4":
        pytest.skip("older releases round a long number on its way into a string")
    whole, effects = 0, Counter()
    spark.conf.set("spark.sql.caseSensitive", True)
    for seed in range(1000):
        text = awkward.lines(seed)
        (file := tmp_path / f"{seed}.json").write_bytes(text.encode())
        with about(f"seed {seed}: {text}"):
            schema = schemagen.infer(file, dates=seed % 2 == 0)
            report = schemagen.check(schema.write("spark"), file)
            said = [loss for loss in schema.losses("spark") if loss.kind in ("data", "unreadable")]
            assert bool(said) == bool(report.findings or report.notes), (said, report)
            effects.update(assert_report_is_true(spark, schema, file, report))
            whole += report.ok
            # The schema of the first record alone is one that later records do not fit.
            first = schemagen.infer(records=text.split("\n")[:1], dates=seed % 2 == 0)
            if first != schema:
                report = schemagen.check(first.write("spark"), file)
                effects.update(assert_report_is_true(spark, first, file, report))
    spark.conf.unset("spark.sql.caseSensitive")
    assert 600 < whole < 900
    assert min(effects[name] for name in "null round change drop lose-record fail".split()) >= 5


def test_the_longest_string(spark, tmp_path):
    for letter, count, is_read in [
        ("x", 20_000_000, True),
        ("x", 20_000_001, False),
        ("é", 10_000_001, True),
    ]:
        (file := tmp_path / "long.json").write_text(f'{{"a":"{letter * count}"}}')
        (row,) = spark.read.schema("a string").json(str(file)).selectExpr("length(a)").collect()
        assert (row[0] == count) == is_read == schemagen.check("a STRING", file).ok
        assert is_read == (schemagen.infer(file).losses("spark") == [])


def test_a_key_named_as_the_column_for_malformed_records(spark, tmp_path):
    for rest, effect in [('"x","a":1', "null"), ('1,"a":1', "fail"), ('"x"', "fail")]:
        (file := tmp_path / "data.json").write_text(f'{{"_corrupt_record":{rest}}}')
        report = schemagen.check(schema := schemagen.infer(file), file)
        assert [finding.effect for finding in report.findings] == [effect]
        assert not arrives_whole(spark, schema, file, {})
        assert arrives_whole(spark, schema, file, options := advised_options(report))
        assert schemagen.check(schema, file, options=options).ok


PATTERNS = {
    "dd/MM/yyyy": [
        "01/02/2024",
        "1/2/2024",
        "31/02/2024",
        "29/02/2024",
        "29/02/2023",
        "2024-01-02",
        "01/02/24",
        "01/02/2024 x",
        "123",
        "",
    ],
    "d MMM yy": ["1 jan 24", "01 JANUARY 24", "1 Jan 2024", "31 Apr 24", "001 Jan 24"],
    "MMMM d, yyyy": ["May 5, 2024", "september 15, 2024", "Sep 15, 2024"],
    "yyyyMMdd": ["20240102", "2024012", "202401021", "20241302", "-2024010"],
    "yyyyMMddHHmmss": ["20240102030405", "20240102000000", "20240102250000"],
    "yyyy-MM": ["2024-03", "2024-3", "2024-03-01"],
    "yyyy-MM-dd HH:mm:ss.SSS": [
        "2024-01-02 03:04:05.1",
        "2024-01-02 03:04:05.1234",
        "2024-01-02 03:04:05",
        "2024-01-02 24:00:00.0",
        "2024-01-02 03:04:60.0",
        "2024-01-02 00:00:00.000",
    ],
    "yyyy-MM-dd'T'HH:mm:ss[.SSSSSSSSS][XXX]": [
        "2024-01-02T03:04:05",
        "2024-01-02t03:04:05z",
        "2024-01-02T03:04:05.123456789",
        "2024-01-02T03:04:05.5+01:00",
        "2024-01-02T03:04:05+0100",
        "2024-01-02T03:04:05+19:00",
    ],
    "M/d/y h:mm a": [
        "1/2/2024 3:04 pm",
        "12/31/2024 12:00 AM",
        "1/2/2024 0:04 AM",
        "1/2/2024 13:04 PM",
    ],
    "yyyy-MM-dd HH X": [
        "2024-01-02 03 +01",
        "2024-01-02 03 +0130",
        "2024-01-02 03 +01:30",
        "2024-01-02 03 Z",
    ],
    "yyyy-MM-dd HH xx": ["2024-01-02 03 +01", "2024-01-02 03 +0130", "2024-01-02 03 Z"],
    "dd/MMM/yyyy:HH:mm:ss Z": [
        "02/Jan/2024:03:04:05 -0700",
        "02/Jan/2024:03:04:05 Z",
        "02/Jan/2024:03:04:05 +01:00",
    ],
    "yyyy-MM-dd HH z": [
        "2024-01-02 03 UTC",
        "2024-01-02 03 PST",
        "2024-01-02 03 CEST",
        "2024-01-02 03 Europe/Oslo",
        "2024-01-02 03 +01:00",
        "2024-01-02 03 Mars",
    ],
    "yyyy-MM-dd HH VV": [
        "2024-01-02 03 UTC",
        "2024-01-02 03 Europe/Oslo",
        "2024-01-02 03 CEST",
        "2024-01-02 03 Z",
    ],
    "yyyy-MM-dd 'o''clock' H": ["2024-01-02 o'clock 5", "2024-01-02 oclock 5"],
}


@pytest.mark.parametrize("pattern", PATTERNS)
def test_formats(spark, tmp_path, pattern):
    texts = PATTERNS[pattern]
    records = [f'{{"a":"{text}"}}' for text in texts]
    (file := tmp_path / "data.json").write_text("\n".join(records))
    for data_type, option in [
        ("date", "dateFormat"),
        ("timestamp", "timestampFormat"),
        ("timestamp_ntz", "timestampNTZFormat"),
    ]:
        options = {option: pattern}
        rows = read_or_fail(
            spark, schemagen.read(f"a {data_type}"), [str(file)], options, as_text=True
        )
        for record, row in zip(records, rows, strict=True):
            findings = schemagen.check(f"a {data_type}", records=[record], options=options).findings
            assert (row.a is None) == any(finding.effect == "null" for finding in findings), (
                data_type,
                record,
                row,
                findings,
            )
            inferred = schemagen.infer(records=[record], dates=True, options=options).write(
                "spark-ddl"
            )
            assert (inferred.split()[1].lower() == data_type) == (not findings), (record, inferred)
