"""Generated C# compiles and runs, against the stand-in for Microsoft.Spark in csharp/."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import schemagen
from support import about


def test_each_class_defines_the_spark_schema(schema_files, tmp_path):
    shutil.copytree(Path(__file__).with_name("csharp"), tmp_path, dirs_exist_ok=True)
    schemas = {file.name: schemagen.read(file) for file in schema_files}
    schemas["deep"] = schemagen.read("a " + "STRUCT<a: " * 99 + "INT" + ">" * 99)
    for number, schema in enumerate(schemas.values()):
        namespace = "My.Tables" if number % 2 else None
        source = schema.write("csharp", name=f"Table{number:04}", namespace=namespace)
        (tmp_path / f"Table{number}.cs").write_text(source)
    quiet = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1", **os.environ}
    command = ["dotnet", "run", "--disable-build-servers"]
    result = subprocess.run(command, cwd=tmp_path, env=quiet, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[:3000] + result.stderr[:3000]
    for (name, schema), line in zip(schemas.items(), result.stdout.splitlines(), strict=True):
        with about(name):
            reported = {loss.path for loss in schema.losses("csharp") if "Microsoft" in loss.why}
            changes = schemagen.diff(schema.write("spark"), line).changes
            assert all(any(at.startswith(change.path) for at in reported) for change in changes)
            assert reported or json.loads(line) == json.loads(schema.write("spark"))
