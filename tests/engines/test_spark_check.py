"""`check` reports just the values that Spark nulls or changes."""

import base64
import json
import random
import re
from decimal import Decimal

import pytest
import schemagen
from support import Repeated, exact, is_same

TYPES = """boolean tinyint smallint int bigint float double decimal(5,2) decimal(20,0) string binary
date timestamp timestamp_ntz array<int> struct<x:int> map<string,int> void variant""".split()
SPANS = """year,month,year to month,day,hour,minute,second,day to hour,day to minute,day to second,
hour to minute,hour to second,minute to second""".split(",")
TYPES[-1:-1] = ["string collate utf8_lcase", "decimal(12,5)", "decimal(38,18)"]
TYPES[-1:-1] = [f"interval {fields.strip()}" for fields in SPANS]

FIXED = r"""null true false 0 -0 1 -1 127 128 255 256 -129 32768 2147483647 2147483648
16777217 9007199254740992 9007199254740993 9223372036854775807 9223372036854775808 1.0
1.5 1.005 999.995 0.1 1e2 1e-3 1e39 1e400 0.1234567890123456789 NaN -Infinity "" "x" "1"
"1.5" "1,000" "true" "NaN" "Infinity" "+INF" "nan" "aGk=" "aGk" "2024" "2024-03"
"2024-3-5" "2024-02-29" "2023-02-29" "2024/03/01" "20240301" "2024-03-01T08:30:00"
"2024-03-01\u002008:30" "2024-03-01T08:30:00Z" "2024-03-01T00:00:00" "2024-03-01T08:30Z"
"2024-03-01T08:30:00.123456+02:00" "2024-03-01T08:30:00.123456789" "2024-03-01T24:00:00"
"2024-03-01\u002008:30:00\u0020UTC" [] [1,null] [1,"x"] [[1]] {} {"x":1} {"x":1.5}
{"x":1,"y":2} {"X":1} {"x":1,"x":2} "12,50" "1,2,3" "0,125" "1,234.5" "1.234,5" "-1,234"
"202403" "12345" "03:04:05" "01:30:00" "1-2" "1-12" "-5" "1\u002002" "1\u002024"
"1\u002002:03" "1\u002002:03:04.5" "30:00" "30:60" "5.1234567"
"INTERVAL\u0020'1'\u0020DAY" "interval\u0020-'1-2'\u0020year\u0020to\u0020month"
"99999999999" "P1D" "hi\ud83d" "\ud83d\ude00" ["\ude00"] 1700000000 1700000000000
253402300799 253402300800 99999999999999.999 9007199254740993.0 0.30000000000000004
0.10000000000000001 1.10000002 1.1000001 1e23 1e-400
111111111111111111111111111111111111111111 [1e400] 1.2345678901234567890e0
0.1000000000000000055511151231257827""".split()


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
    if data_type == "variant":
        return is_same(value, exact(read), is_reprinted=True)
    if data_type.startswith("string") or isinstance(value, (dict, list, Repeated, bool)):
        return is_same(value, read)
    if data_type == "binary":
        return base64.b64decode(value) == read
    if data_type.startswith("interval"):
        numbers = [
            [Decimal(number) for number in re.findall(r"[\d.]+", text)] for text in (value, printed)
        ]
        return numbers[0] == numbers[1]
    if data_type == "date":
        return printed[:5] == f"{value}-"[:5] and not re.sub(r"[0:.Z]", "", value[11:])
    if data_type.startswith("timestamp"):
        if isinstance(value, int):
            return re.match(r"\d{4}-", printed) is not None and read == value * 10**6
        return printed[:5] == f"{value}-"[:5] and not re.search(r"\.\d{7}", value)
    if isinstance(value, str):
        # Commas are thousands only where a person would write thousands so.
        is_grouped = re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", value)
        if "," in value and not is_grouped:
            return False
        value = value.replace(",", "").replace("+INF", "inf")
        value = Decimal(value) if Decimal(value).is_finite() else value.encode()
    return is_same(value, read)


@pytest.mark.parametrize("data_type", TYPES)
def test_check_agrees_with_spark(spark, data_type, tmp_path):
    if spark.version < "4" and data_type.startswith(("variant", "string")):
        pytest.skip("these need Spark 4, or it to keep the text of a number")
    texts = values(data_type)
    (file := tmp_path / "data.json").write_text("".join(f'{{"a":{text}}}\n' for text in texts))
    # Python has no date as far off as some that Spark makes of numbers.
    plain = {"timestamp": "unix_micros(a)", "date": "unix_date(a)", "variant": "to_json(a)"}
    plain = plain.get(
        data_type, "cast(a as string)" if re.match("interval|timestamp_", data_type) else "a"
    )
    frame = spark.read.schema(f"a {data_type}").json(str(file))
    rows = frame.selectExpr(plain, "cast(a as string)").collect()
    disagreements = []
    assert len(texts) > 100
    for text, (read, printed) in zip(texts, rows, strict=True):
        report = schemagen.check(f"a {data_type}", records=[f'{{"a":{text}}}'], engine="spark")
        effects = {finding.effect for finding in report.findings if finding.path == "a"}
        is_effect_wrong = bool(effects) and ("null" in effects) != (read is None)
        if is_effect_wrong or report.ok != is_kept(data_type, exact(text), read, printed):
            disagreements.append(f"{text} is read as {printed}, and check says {report}")
    assert not disagreements, "\n".join(disagreements)


def test_each_fix_makes_the_value_load(spark, tmp_path):
    types, members = {}, {}
    for data_type in TYPES[:-1]:
        for text in random.Random(data_type).sample(values(data_type), 12):
            # No type keeps half of a surrogate pair.
            text = text.replace(r"hi\ud83d", "hi")
            report = schemagen.check(f"a {data_type}", records=[f'{{"a":{text}}}'])
            if report.findings and (fix := report.findings[0].fix or "").startswith("a="):
                types[name := f"c{len(types)}"], members[name] = fix[2:], text
    record = ",".join(f"{json.dumps(name)}:{text}" for name, text in members.items())
    (file := tmp_path / "data.json").write_text(f"{{{record}}}")
    schema = ",".join(f"{name} {data_type}" for name, data_type in types.items())
    (row,) = spark.read.schema(schema).option("mode", "FAILFAST").json(str(file)).collect()
    assert len(row) > 100 and None not in row
    assert schemagen.check(schema, file).ok
