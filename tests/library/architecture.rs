//! Each rule keeps to its one home. See `docs/architecture.md`.

use std::path::{Path, PathBuf};

const CRATES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates");

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() && !path.ends_with("tests") {
            files.extend(rust_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

/// The lines of the product that have any of `patterns`, in the files whose path passes `applies`.
fn lines_with(patterns: &[&str], applies: impl Fn(&str) -> bool) -> Vec<String> {
    let files = rust_files(Path::new(CRATES));
    assert!(files.len() > 100);
    let mut found = Vec::new();
    for file in files {
        let name = file.strip_prefix(CRATES).unwrap().to_string_lossy().replace('\\', "/");
        let text = std::fs::read_to_string(&file).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let matching =
            code.filter(|line| applies(&name) && patterns.iter().any(|one| line.contains(one)));
        found.extend(matching.map(|line| format!("{name}: {}", line.trim())));
    }
    found
}

#[test]
fn only_the_engines_ask_which_engine_they_have() {
    let comparisons = ["== Engine::", "!= Engine::", "== Some(Engine::", "!= Some(Engine::"];
    let mut questions = comparisons.map(String::from).to_vec();
    for engine in schemagen::Engine::ALL {
        questions.extend([
            format!("Engine::{engine:?} =>"),
            format!("Engine::{engine:?}) =>"),
            format!("Engine::{engine:?} |"),
        ]);
    }
    let questions: Vec<_> = questions.iter().map(String::as_str).collect();
    assert_eq!(lines_with(&questions, |name| !name.contains("/engines/")), [""; 0]);
}

#[test]
fn no_decision_reads_a_message() {
    let searches = [
        "message().contains",
        "message().starts_with",
        "why.contains",
        "what.contains",
        "reason.contains",
    ];
    assert_eq!(lines_with(&searches, |_| true), [""; 0]);
}

#[test]
fn no_format_imports_another() {
    for format in schemagen::Format::ALL {
        let module = format.name().replace('-', "_");
        let imports = [format!("formats::{module}::"), format!("super::{module}::")];
        let is_core = |name: &str| name.starts_with("schemagen-core");
        assert_eq!(lines_with(&[&imports[0], &imports[1]], is_core), [""; 0]);
    }
}

#[test]
fn only_sources_opens_a_file_by_its_path() {
    let openings =
        ["File::open", "File::create", "File::options", "fs::read", "fs::write", "read_dir"];
    assert_eq!(lines_with(&openings, |name| !name.contains("/sources/")), [""; 0]);
}
