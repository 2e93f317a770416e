"""For each pair of scalar types, a change that `diff` calls safe keeps old JSON and old Parquet.

Neither is read under a type that `diff` calls breaking: that verdict claims nothing.
"""

import json
from decimal import Decimal

import pytest
import schemagen

# The extremes of each type, as Spark casts them from text.
VALUES = {
    "boolean": ["true", "false"],
    "tinyint": ["-128", "127"],
    "smallint": ["-32768", "32767"],
    "int": ["-2147483648", "2147483647"],
    "bigint": ["-9223372036854775808", "9223372036854775807"],
    "float": ["-1.5", "16777216", "NaN", "Infinity"],
    "double": ["0.1", "1.7976931348623157e308", "NaN"],
    **{
        f"decimal({whole + scale},{scale})": [f"{sign}{'9' * whole}.{'9' * scale}" for sign in "+-"]
        for whole, scale in [(2, 0), (3, 2), (5, 0), (9, 0), (10, 0), (10, 2), (18, 0), (19, 0)]
        + [(20, 0), (20, 18), (29, 9), (38, 0), (0, 5)]
    },
    "string": ["", "né", "12"],
    "string collate utf8_lcase": ["aB"],
    "binary": ["né"],
    "date": ["0001-01-01", "9999-12-31"],
    "timestamp": ["2024-03-01 08:30:00.123"],
    "timestamp_ntz": ["2024-03-01 08:30:00.123"],
    "interval year": ["2"],
    "interval month": ["14"],
    "interval year to month": ["1-2"],
    "interval day": ["2"],
    "interval hour": ["30"],
    "interval day to second": ["1 02:03:04.5"],
    "variant": ["x"],
    "void": [None],
}
# Spark writes these as the string that they are, and its readers refuse them.
UNREADABLE = ["varchar(5)", "char(5)", "time(6)", "interval"]
# Other spellings in which old JSON may have a number.
SPELLINGS = ['"12"', '"1,2"', "1.0", "1e1", '"NaN"', "-0"]


def is_safe(old, new):
    return not schemagen.diff(f"a {old}", f"a {new}", engine="spark").breaking


def same(old, new):
    """Whether two values that Spark printed are equal, as numbers if they are numbers."""
    try:
        return old == new or Decimal(old) == Decimal(new)
    except (ArithmeticError, TypeError):
        return False


def read(spark, data_type, format, path):
    frame = spark.read.schema(f"n int, a {data_type}").format(format).load(str(path))
    # A float prints with fewer digits than the double that is exactly equal to it.
    exact = "cast(a as double)" if data_type == "float" else "a"
    return dict(frame.selectExpr("n", f"cast({exact} as string)").collect())


@pytest.mark.parametrize("old", VALUES)
def test_a_safe_change_keeps_old_files(spark, old, tmp_path):
    if spark.version < "4":
        pytest.skip("the rules are Spark 4's; Spark 3.5 widens no type in Parquet")
    texts = spark.createDataFrame(list(enumerate(VALUES[old])), "n int, text string")
    value = "null" if old == "void" else f"cast(text as {old})"
    frame = texts.selectExpr("n", f"{value} as a").coalesce(1)
    for format in ["json", "parquet"]:
        frame.write.format(format).save(str(tmp_path / format))
    spellings = [f'{{"n": {100 + n}, "a": {text}}}' for n, text in enumerate(SPELLINGS)]
    loading = [row for row in spellings if schemagen.check(f"n int, a {old}", records=[row]).ok]
    # A string or a variant keeps the spelling, so only numbers can be compared.
    if old not in ("variant", "binary") and not old.startswith("string"):
        (tmp_path / "json/spellings.json").write_text("\n".join(loading))

    before = {format: read(spark, old, format, tmp_path / format) for format in ["json", "parquet"]}
    assert old == "void" or None not in before["json"].values(), json.dumps(before)
    for new in [*VALUES, *UNREADABLE]:
        if new != old and is_safe(old, new):
            for format, values in before.items():
                after = read(spark, new, format, tmp_path / format)
                assert after.keys() == values.keys()
                assert all(same(values[n], after[n]) for n in values), (new, format, values, after)


def test_the_usual_widenings_are_safe():
    pairs = [(old, new) for old in VALUES for new in VALUES if old != new and is_safe(old, new)]
    assert {("int", "bigint"), ("float", "double"), ("bigint", "decimal(20,0)")} < set(pairs)
    assert len(pairs) > 80
