"""`check` reports just the values that Spark nulls or changes."""

import json
import random
import re
from decimal import Decimal

import pytest
import schemagen
from support import exact

TYPES = """boolean tinyint smallint int bigint float double decimal(5,2) decimal(20,0) string binary
date timestamp timestamp_ntz array<int> struct<x:int> map<string,int> variant""".split()

FIXED = r"""null true false 0 -0 1 -1 127 128 255 256 -129 32768 2147483647 2147483648 16777217
9007199254740992 9007199254740993 9223372036854775807 9223372036854775808 1.0 1.5 1.005 999.995 0.1
1e2 1e-3 1e39 1e400 0.1234567890123456789 NaN -Infinity "" "x" "1" "1.5" "1,000" "true" "NaN"
"Infinity" "+INF" "nan" "aGk=" "aGk" "2024" "2024-03" "2024-3-5" "2024-02-29" "2023-02-29"
"2024/03/01" "20240301" "2024-03-01T08:30:00" "2024-03-01\u002008:30" "2024-03-01T08:30:00Z"
"2024-03-01T00:00:00" "2024-03-01T08:30Z" "2024-03-01T08:30:00.123456+02:00"
"2024-03-01T08:30:00.123456789" "2024-03-01T24:00:00" "2024-03-01\u002008:30:00\u0020UTC"
[] [1,null] [1,"x"] [[1]] {} {"x":1} {"x":1.5} {"x":1,"y":2} {"X":1}""".split()


def values(seed):
    chance = random.Random(seed)
    integers = [
        chance.choice([1, -1]) * chance.getrandbits(chance.randint(1, 70)) for _ in range(8)
    ]
    fractions = [round(chance.uniform(-1200, 1200), chance.randint(1, 6)) for _ in range(8)]
    return FIXED + [str(number) for number in integers + fractions]


def is_kept(data_type, value, read, printed):
    """Whether what Spark read, and printed as a string, still says what the JSON did."""
    if value is None or read is None:
        return value is None
    if isinstance(value, (dict, list)) and data_type not in ("string", "variant"):
        return value == read if not hasattr(read, "asDict") else value in ({}, read.asDict())
    if data_type in ("string", "variant", "binary", "boolean"):
        return True
    if data_type == "date":
        time = re.sub(r"[0:.Z]", "", value[11:])
        return printed[:4] == value[:4] and not time
    if data_type.startswith("timestamp"):
        return read == value * 10**6 if isinstance(value, int) else not re.search(r"\.\d{7}", value)
    text = str(value).replace(",", "").replace("+INF", "inf")
    number = Decimal(text)
    return number.is_nan() or number in (Decimal(printed), Decimal(read))


@pytest.mark.parametrize("data_type", TYPES)
def test_check_agrees_with_spark(spark, data_type, tmp_path):
    if data_type == "variant" and spark.version < "4":
        pytest.skip("variant needs Spark 4")
    texts = values(data_type)
    (file := tmp_path / "data.json").write_text("".join(f'{{"a":{text}}}\n' for text in texts))
    # Python has no date as far off as some that Spark makes of numbers.
    plain = {"timestamp": "unix_micros(a)", "date": "unix_date(a)"}.get(data_type, "a")
    frame = spark.read.schema(f"a {data_type}").json(str(file))
    rows = frame.selectExpr(plain, "cast(a as string)").collect()
    disagreements = []
    for text, (read, printed) in zip(texts, rows, strict=True):
        report = schemagen.check(f"a {data_type}", records=[f'{{"a":{text}}}'], engine="spark")
        if report.ok != is_kept(data_type, exact(text), read, printed):
            disagreements.append(f"{text} is read as {printed}, and check says {report}")
    assert not disagreements, "\n".join(disagreements)


def test_each_fix_makes_the_value_load(spark, tmp_path):
    types, members = {}, {}
    for data_type in TYPES[:-1]:
        for text in random.Random(data_type).sample(values(data_type), 12):
            report = schemagen.check(f"a {data_type}", records=[f'{{"a":{text}}}'])
            if report.findings and (fix := report.findings[0].fix or "").startswith("a="):
                types[name := f"c{len(types)}"], members[name] = fix[2:], text
    record = ",".join(f"{json.dumps(name)}:{text}" for name, text in members.items())
    (file := tmp_path / "data.json").write_text(f"{{{record}}}")
    schema = ",".join(f"{name} {data_type}" for name, data_type in types.items())
    (row,) = spark.read.schema(schema).option("mode", "FAILFAST").json(str(file)).collect()
    assert len(row) > 100 and None not in row
    assert schemagen.check(schema, file).ok
