// Has the public constructors of Microsoft.Spark 2.3's types, and no others.
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Microsoft.Spark.Sql.Types
{
    public abstract class DataType
    {
        internal JToken Value;

        internal DataType() => Value = GetType().Name.Replace("Type", "").ToLowerInvariant();

        public string Json => JsonConvert.SerializeObject(
            Value, new JsonSerializerSettings { StringEscapeHandling = StringEscapeHandling.EscapeNonAscii });
    }

    public sealed class NullType : DataType { }
    public sealed class StringType : DataType { }
    public sealed class BinaryType : DataType { }
    public sealed class BooleanType : DataType { }
    public sealed class DateType : DataType { }
    public sealed class TimestampType : DataType { }
    public sealed class DoubleType : DataType { }
    public sealed class FloatType : DataType { }
    public sealed class ByteType : DataType { }
    public sealed class ShortType : DataType { }
    public sealed class IntegerType : DataType { }
    public sealed class LongType : DataType { }

    public sealed class DecimalType : DataType
    {
        public DecimalType(int precision = 10, int scale = 0) => Value = $"decimal({precision},{scale})";
    }

    public sealed class ArrayType : DataType
    {
        public ArrayType(DataType elementType, bool containsNull = true) => Value = new JObject
        {
            ["type"] = "array",
            ["elementType"] = elementType.Value,
            ["containsNull"] = containsNull,
        };
    }

    public sealed class MapType : DataType
    {
        public MapType(DataType keyType, DataType valueType, bool valueContainsNull = true) => Value = new JObject
        {
            ["type"] = "map",
            ["keyType"] = keyType.Value,
            ["valueType"] = valueType.Value,
            ["valueContainsNull"] = valueContainsNull,
        };
    }

    public sealed class StructField
    {
        internal readonly JObject Value;

        public StructField(string name, DataType dataType, bool isNullable = true, JObject metadata = null)
        {
            metadata = metadata ?? new JObject();
            // The real one drops the scalars of arrays in metadata.
            var dropped = metadata.Descendants().Where(token => token is JValue && token.Parent is JArray);
            dropped.ToList().ForEach(token => token.Remove());
            Value = new JObject
            {
                ["name"] = name,
                ["type"] = dataType.Value,
                ["nullable"] = isNullable,
                ["metadata"] = metadata,
            };
        }
    }

    public sealed class StructType : DataType
    {
        public StructType(IEnumerable<StructField> fields) => Value = new JObject
        {
            ["type"] = "struct",
            ["fields"] = new JArray(fields.Select(field => field.Value)),
        };
    }
}
