"""Python modules are read as PySpark builds them."""

import pyspark
import pytest
import schemagen
from pyspark.sql.types import StructType
from support import about

pytestmark = pytest.mark.filterwarnings("ignore")

MODULE = """
import json
import pyspark.sql.types
from pyspark.sql import types as T
from pyspark.sql.types import *
from pyspark.sql.types import StructField as Field

NULLABLE, ID = True, "i" "d"
MONEY = T.DecimalType(scale=2, precision=12)

class Names:
    day = "da" + "y"

common = [Field(ID, LongType(), not NULLABLE), Field(name=Names.day, dataType=DateType())]
address: StructType = pyspark.sql.types.StructType(fields=[Field("city", VarcharType(9))])
orders = StructType(common + [
    Field("total", MONEY, metadata={"comment": 'it\\'s', "n": [-1, 2], "x": {"y": 1.5e20}}),
    Field("ship", ArrayType(address, containsNull=False)),
    Field("rates", MapType(StringType(), DecimalType(), False)),
    Field("wait", DayTimeIntervalType(DayTimeIntervalType.HOUR, endField=3)),
])
address.add("zip", "integer", False)  # This changes `orders` too.
chained = (StructType()
    .add("a", StringType())
    .add(field="b", data_type="decimal(5,2)", nullable=False)
    .add(Field("c", TimestampNTZType()))
)
same = chained.add("d", YearMonthIntervalType())
spread = StructType([*chained.fields, orders["total"], orders.fields[0]])
fields = list(common)
fields += [Field("x", BinaryType())]
fields.insert(0, Field("first", NullType()))
fields.extend(address)
grown = StructType(fields)
fields.append(Field("late", ByteType()))  # The struct has this very list.
from_json = StructType.fromJson(json.loads('''{"type": "struct", "fields": [
    {"name": "j", "type": "long", "nullable": false, "metadata": {}}]}'''))

def make():
    return StructType([Field("f", FloatType())])

def unused():
    return chained.add("never", ShortType())

made = make().add("g", DoubleType())
"""


def built(source):
    names = {}
    exec(source, names)
    return {name: value for name, value in names.items() if isinstance(value, StructType)}


def test_each_variable_is_what_pyspark_builds():
    tables, expected = schemagen.tables(MODULE), built(MODULE)
    assert set(tables) == {*expected, "make"} and len(expected) == 8
    for name, struct in expected.items():
        with about(name):
            assert tables[name].to_spark().jsonValue() == struct.jsonValue()
            assert schemagen.read(repr(struct)).to_spark().simpleString() == struct.simpleString()


def test_what_is_written_reads_back_equal(schema_files):
    for file in schema_files:
        with about(file.name):
            source = schemagen.read(file).write("pyspark")
            assert schemagen.read(source).write("pyspark") == source
            if pyspark.__version__ >= "4":
                assert schemagen.read(source).to_spark() == built(source)["schema"]


def test_a_computed_table_stops_no_other():
    tables = schemagen.tables("a = StructType([])\nb = StructType(load())\n")
    assert [*tables] == ["a", "b"] and tables["a"].to_spark() == StructType([])
    with pytest.raises(schemagen.SchemaError) as caught:
        tables["b"]
    assert caught.value.line == 2 and "c" not in tables
