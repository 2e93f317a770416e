"""What serde writes for each type of the gallery loads in Spark under the derived schema."""

import json
import struct

from pyspark.sql.types import FloatType, StructType
from support import about, assert_same, exact


def test_the_gallery_loads_whole(spark, fixtures, tmp_path):
    gallery = json.loads((fixtures / "gallery.json").read_text())
    assert len(gallery) >= 40
    for number, exhibit in enumerate(gallery):
        with about(exhibit["name"]):
            (file := tmp_path / f"{number}.json").write_text("\n".join(exhibit["rows"]))
            schema = StructType.fromJson(json.loads(exhibit["schema"]))
            rows = spark.read.schema(schema).option("mode", "FAILFAST").json(str(file)).collect()
            written = [exact(row) for row in exhibit["rows"]]
            if schema[0].dataType == FloatType():
                singles = (struct.pack("f", row["value"]) for row in written)
                written = [{"value": struct.unpack("f", single)[0]} for single in singles]
            assert_same(written, rows)
