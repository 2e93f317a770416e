"""Generated Rust builds with the dependencies that its header lists, and keeps every value."""

import contextlib
import json
import re
import shutil
import subprocess

import pytest
import schemagen
from support import ROOT, SCRATCH, about, assert_same, corpus, exact, records_in

ECHO = """
fn echo<T: serde::Serialize + serde::de::DeserializeOwned>(file: &str) {
    let text = std::fs::read_to_string(file).unwrap();
    let rows: Result<Vec<T>, _> = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(&text),
        false => serde_json::Deserializer::from_str(&text).into_iter().collect(),
    };
    println!("{}", serde_json::to_string(&rows.expect(file)).unwrap());
}
"""


def sources(schemas, **options):
    """The source for each schema, but for those too wide for rustc."""
    generated = {}
    for name, schema in schemas.items():
        try:
            generated[name] = schema.write("rust", name="Root", **options)
        except schemagen.UnsupportedError as refusal:
            assert "rustc cannot build a struct of over" in refusal.message
    assert len(generated) >= len(schemas) - 1
    return generated


def crate(name, modules, main=None):
    """A crate with a module for each source: m0, m1 and so on."""
    shutil.rmtree(folder := SCRATCH / name, ignore_errors=True)
    (folder / "src").mkdir(parents=True)
    for number, source in enumerate(modules):
        (folder / f"src/m{number}.rs").write_text(source)
    root = "".join(f"pub mod m{number};\n" for number in range(len(modules)))
    (folder / ("src/main.rs" if main else "src/lib.rs")).write_text(root + (main or ""))
    lines = {line for source in modules for line in re.findall(r"^// (\w+ = .*)", source, re.M)}
    dependencies = {line.split()[0]: line for line in sorted(lines, key=len)}
    if any("SparkSchema" in source for source in modules):
        path = ROOT / "crates/schemagen"
        dependencies["ours"] = f'schemagen-rs = {{ path = "{path}", features = ["derive"] }}'
    manifest = f'[package]\nname = "{name}"\nedition = "2024"\n[workspace]\n'
    manifest += "[profile.dev]\ndebug = false\nincremental = false\n[dependencies]\n"
    (folder / "Cargo.toml").write_text(manifest + "\n".join(dependencies.values()))
    shutil.copy(ROOT / "Cargo.lock", folder)
    return folder


def cargo(folder, command, *arguments):
    line = ["cargo", command, "--quiet", "--target-dir", SCRATCH / "target", *arguments]
    result = subprocess.run(line, cwd=folder, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr[:6000]
    return result.stdout


def test_every_schema_compiles_cleanly(schema_files):
    schemas = {file.name: schemagen.read(file) for file in schema_files}
    schemas["deep"] = schemagen.read("a " + "STRUCT<a: " * 31 + "DECIMAL(5,2)" + ">" * 31)
    folder = crate("lints", list(set(sources(schemas).values())))
    cargo(folder, "clippy", "--", "-D", "warnings")
    files = sorted(folder.glob("src/m*.rs"))
    subprocess.run(
        ["rustfmt", "--check", "--edition", "2024", "--config-path", "/dev/null", *files],
        check=True,
    )
    assert "running 0 tests" in cargo(folder, "test", "--doc")


def test_the_limits_are_within_rustcs():
    def deepest(level, close):
        for levels in range(99, 0, -1):
            with contextlib.suppress(schemagen.UnsupportedError):
                return schemagen.read(f"a {level * levels}DATE{close * levels}").write(
                    "rust", name="Root"
                )

    widest = schemagen.read(",".join(f"c{number} INT" for number in range(2000)))
    modules = [deepest("STRUCT<a: ", ">"), deepest("ARRAY<STRUCT<a: ", ">>")]
    modules += [deepest("MAP<STRING, STRUCT<a: ", ">>"), widest.write("rust", name="Root")]
    assert modules[0].count("pub struct") >= 32
    (data := SCRATCH / "empty.json").write_text("{}")
    calls = "".join(f'echo::<m{number}::Root>("{data}");' for number in range(len(modules)))
    output = cargo(crate("limits", modules, f"{ECHO}fn main() {{ {calls} }}"), "run")
    assert output.splitlines()[:3] == ['[{"a":null}]'] * 3


def test_inferred_structs_write_back_what_they_read(fixtures):
    files = [*corpus("json"), *(fixtures / f"data/{seed}.jsonl" for seed in range(30))]
    schemas = {file: schemagen.infer(file, required=at % 2 == 0) for at, file in enumerate(files)}
    generated = sources(schemas)
    calls = "".join(f'echo::<m{at}::Root>("{file}");' for at, file in enumerate(generated))
    output = cargo(crate("echo", list(generated.values()), f"{ECHO}fn main() {{ {calls} }}"), "run")
    for file, line in zip(generated, output.split("\n[{"), strict=True):
        with about(file.name):
            line = line if line.startswith("[{") else "[{" + line
            assert_same(records_in(file.read_text()), exact(line), is_reprinted=True)


def test_the_derive_gives_back_the_schema_that_the_structs_came_from(fixtures):
    files = [*corpus("bigquery"), *(fixtures / f"schemas/random_{n}.json" for n in range(2, 90, 3))]
    tables = {}
    for file in files:
        with contextlib.suppress(schemagen.UnsupportedError):
            tables[file.name] = schemagen.read(schemagen.read(file).write("bigquery"))
    generated = sources(tables, derive="SparkSchema")
    main = """
    fn show<T: schemagen::SparkSchema>() {
        let written = schemagen::Format::BigQuery.write_text(&T::schema()).unwrap();
        println!("{}", written.output.replace('\\n', ""));
    }
    """
    calls = "".join(f"show::<m{number}::Root>();" for number in range(len(generated)))
    output = cargo(
        crate("derived", list(generated.values()), f"{main}fn main() {{ {calls} }}"), "run"
    )
    for name, line in zip(generated, output.rstrip("\n").split("\n"), strict=True):
        with about(name):
            assert json.loads(line) == json.loads(tables[name].write("bigquery"))


BUILD_SCRIPT = """fn main() -> schemagen_codegen::Result<()> {
    schemagen_codegen::Builder::new().schema("point.ddl").compile()
}"""
ECHO_POINT = """include!(concat!(env!("OUT_DIR"), "/point.rs"));
fn main() {
    let point: Point = serde_json::from_str(r#"{"x": -122.41941550000001}"#).unwrap();
    print!("{}", point.x);
}"""


def test_a_build_script_stops_unless_floats_are_read_exactly():
    folder = crate("exact_floats", [], ECHO_POINT)
    (folder / "build.rs").write_text(BUILD_SCRIPT)
    (folder / "point.ddl").write_text("x DOUBLE NOT NULL")
    manifest = (
        (folder / "Cargo.toml").read_text()
        + f"""
serde = {{ version = "1", features = ["derive"] }}
serde_json = {{ version = "1", features = [FEATURES] }}
[build-dependencies]
schemagen-codegen = {{ path = "{ROOT}/crates/schemagen-codegen", default-features = false }}
"""
    )
    (folder / "Cargo.toml").write_text(manifest.replace("FEATURES", '"float_roundtrip"'))
    assert cargo(folder, "run") == "-122.41941550000001"
    (folder / "Cargo.toml").write_text(manifest.replace("FEATURES", ""))
    with pytest.raises(AssertionError, match='features = ."float_roundtrip".'):
        cargo(folder, "run")
    (folder / "point.ddl").write_text("x STRING NOT NULL")
    cargo(folder, "check")
