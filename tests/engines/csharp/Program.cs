using System;
using System.Linq;
using Microsoft.Spark.Sql.Types;

// Prints the schema of each generated class, in order of name.
static class Program
{
    static void Main()
    {
        var tables = typeof(Program).Assembly.GetTypes().Where(type => type.Name.StartsWith("Table"));
        foreach (var table in tables.OrderBy(type => type.Name))
        {
            Console.WriteLine(((StructType)table.GetProperty("Schema").GetValue(null)).Json);
        }
    }
}
