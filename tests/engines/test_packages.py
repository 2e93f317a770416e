"""A folder becomes a package that its language takes with no warning, with every table in it."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import schemagen
from support import run
from test_generated_rust import cargo, crate

pytestmark = pytest.mark.filterwarnings("ignore")

AWKWARD = ["class", "mod", "wire", "__init__", "TABLES", "Tables", "1st", "a-b", "a_b", "Né", "raw"]


@pytest.fixture(scope="module")
def folder(fixtures, schema_files, tmp_path_factory):
    """Schemas in folders and in a script, under names that each language has its own use for."""
    folder = tmp_path_factory.mktemp("tables")
    seeded = sorted((fixtures / "schemas").glob("*.json"))[::12]
    for number, file in enumerate([*seeded, fixtures / "schemas/hostile.json"]):
        (place := folder / ["", "raw", "raw/type", "long_" * 20][number % 4]).mkdir(
            exist_ok=True, parents=True
        )
        shutil.copy(file, place)
    for name in AWKWARD:
        (folder / f"{name}.ddl").write_text("ownerIDs ARRAY<DECIMAL(5,2)>, at TIMESTAMP, b BINARY")
    columns = "(n INT64, f FLOAT64, t TIME, d DATETIME, r ARRAY<STRING>)"
    (folder / "s.sql").write_text(f"CREATE TABLE a.t {columns}; CREATE TABLE b.t {columns}")
    return folder


def test_python(folder, tmp_path):
    run("convert", folder, "--to", "pyspark", "--package", "-o", tmp_path / "made")
    for command in [["check"], ["format", "--check"]]:
        subprocess.run([sys.executable, "-m", "ruff", *command, "--isolated", tmp_path], check=True)
    code = "import json, made; print(json.dumps({k: v.names for k, v in made.TABLES.items()}))"
    found = json.loads(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path))
    tables = schemagen.tables(folder)
    assert [*found] == [*tables] and found["a.t"] == ["n", "f", "t", "d", "r"]


def test_rust(folder, tmp_path):
    run("convert", folder, "--to", "rust", "--package", "-o", tmp_path)
    main = 'mod made;\nfn main() { println!("{}", made::TABLES.len()); }'
    project = crate("package", [re.sub(r"(?m)^[^/].*", "", (tmp_path / "mod.rs").read_text())])
    shutil.rmtree(project / "src")
    shutil.copytree(tmp_path, project / "src/made")
    (project / "src/main.rs").write_text(main)
    cargo(project, "clippy", "--", "-D", "warnings")
    assert int(cargo(project, "run")) == len(schemagen.tables(folder))
    rustfmt = ["rustfmt", "--check", "--edition", "2024", "--config-path", "/dev/null"]
    subprocess.run([*rustfmt, tmp_path / "mod.rs"], check=True)
    assert sum("trait Wire" in file.read_text() for file in tmp_path.rglob("*.rs")) == 1


def test_csharp(folder, tmp_path):
    shutil.copytree(Path(__file__).with_name("csharp"), tmp_path, dirs_exist_ok=True)
    run(
        "convert",
        folder,
        "--to",
        "csharp",
        "--namespace",
        "My",
        "--package",
        "-o",
        tmp_path / "made",
    )
    main = "static void Main() { System.Console.Write(My.Tables.All.Count); }"
    (tmp_path / "Program.cs").write_text(f"static class Program {{ {main} }}")
    quiet = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1", **os.environ}
    command = ["dotnet", "run", "--disable-build-servers"]
    result = subprocess.run(command, cwd=tmp_path, env=quiet, capture_output=True, text=True)
    assert result.stdout == str(len(schemagen.tables(folder))), result.stdout[:3000]
