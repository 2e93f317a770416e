"""Times what the derive and the builder add to a debug build, the derive beside schemars'."""

import shutil
import subprocess
from pathlib import Path

from timing import ROOT, SCRATCH, best, head, row

SERDE = 'serde = { version = "1", features = ["derive"] }\nserde_json = "1"\n'
DERIVES = {
    "serde alone": ("", ""),
    "with `SparkSchema`": (
        f'schemagen-rs = {{ path = "{ROOT}/crates/schemagen", features = ["derive"] }}',
        "schemagen::SparkSchema",
    ),
    "with schemars' `JsonSchema`": ('schemars = "1"', "schemars::JsonSchema"),
}
BUILDERS = {"with the builder": "true", "with the builder, no default features": "false"}


def structs(derive: str) -> str:
    fields = "/// Its number.\npub id: i64, pub full_name: String, pub score: Option<f64>, "
    fields += "pub tags: Vec<String>, pub counts: std::collections::HashMap<String, u32>"
    return "".join(
        f'#[derive(serde::Serialize, {derive})] #[serde(rename_all = "camelCase")]\n'
        f"pub struct S{number} {{ {fields}, pub inner: {'S0' if number else 'bool'} }}\n"
        for number in range(200)
    )


def crate(dependencies: str, files: dict[str, str]) -> Path:
    shutil.rmtree(folder := SCRATCH / "crate", ignore_errors=True)
    (folder / "src").mkdir(parents=True)
    manifest = '[package]\nname = "timed"\nedition = "2024"\n[workspace]\n'
    manifest += f"[profile.dev]\nincremental = false\n[dependencies]\n{SERDE}{dependencies}"
    for name, text in {"Cargo.toml": manifest, **files}.items():
        (folder / name).write_text(text)
    subprocess.run(["cargo", "fetch", "--quiet"], cwd=folder, check=True)
    return folder


def build(folder: Path) -> str:
    done = subprocess.run(["cargo", "build"], cwd=folder, capture_output=True, check=True)
    return done.stderr.decode()


def measure(title: str, folder: Path) -> None:
    def afresh() -> None:
        shutil.rmtree(folder / "target", ignore_errors=True)
        build(folder)

    def again() -> None:
        (folder / "src/lib.rs").touch()
        build(folder)

    row(title, f"{best(afresh, runs=3, budget=30):.1f}", f"{best(again, runs=3):.2f}")
    assert "Compiling" not in build(folder), "a build with unchanged inputs rebuilt something"


def main() -> None:
    head("Seconds, 200 structs", "clean build", "the crate alone")
    for title, (dependency, derive) in DERIVES.items():
        measure(title, crate(dependency, {"src/lib.rs": structs(derive)}))
    script = 'fn main() { schemagen_codegen::Builder::new().schema("t.ddl").compile().unwrap() }'
    for title, defaults in BUILDERS.items():
        path = f'path = "{ROOT}/crates/schemagen-codegen", default-features = {defaults}'
        source = structs("") + 'include!(concat!(env!("OUT_DIR"), "/t.rs"));'
        files = {"src/lib.rs": source, "build.rs": script, "t.ddl": "id BIGINT"}
        measure(title, crate(f"[build-dependencies]\nschemagen-codegen = {{ {path} }}", files))


if __name__ == "__main__":
    main()
