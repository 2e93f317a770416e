//! Which file each input becomes.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf, is_separator};

use schemagen_core::files::{files_under, stem};

use crate::{Error, ErrorKind, Format, InputFormat, Result, Schema};

/// What a folder's schemas may end in. Its README and the like are passed over.
const EXTENSIONS: [&str; 18] = [
    "json",
    "yaml",
    "yml",
    "schema",
    "bq",
    "sql",
    "ddl",
    "txt",
    "arrow",
    "arrows",
    "arrow_file",
    "stream",
    "feather",
    "ipc",
    "parquet",
    "gz",
    "zst",
    "bz2",
];

/// An input, and the file that it becomes.
#[derive(Debug, Clone)]
pub struct Task {
    /// `-` is standard input.
    pub input: PathBuf,
    /// `None` leaves the product to the caller.
    pub output: Option<PathBuf>,
}

impl Task {
    pub(super) fn new(input: &Path, output: Option<PathBuf>) -> Self {
        Self { input: input.to_owned(), output }
    }

    /// What messages call the input.
    pub fn name(&self) -> String {
        name_of(&self.input)
    }

    pub(super) fn table(&self) -> Option<String> {
        Some(stem(&self.input)).filter(|stem| stem.contains(char::is_alphanumeric))
    }
}

fn name_of(input: &Path) -> String {
    if input == "-" { "<stdin>".to_owned() } else { input.display().to_string() }
}

/// Reads a schema file, or standard input for `-`.
pub fn read_schema(input: &Path, from: Option<InputFormat>) -> Result<Schema> {
    let schema = if input == "-" {
        Schema::from_reader(std::io::stdin(), from)
    } else {
        Schema::from_path(input, from)
    };
    schema.map_err(|error| error.in_file(name_of(input)))
}

pub(super) fn tasks(
    inputs: &[PathBuf],
    output: Option<&Path>,
    format: Format,
) -> Result<Vec<Task>> {
    let names_folder =
        |path: &Path| path.is_dir() || path.to_string_lossy().ends_with(is_separator);
    if let [input] = inputs
        && !input.is_dir()
        && !output.is_some_and(names_folder)
    {
        spare(inputs, output)?;
        return Ok(vec![Task::new(input, output.map(Path::to_owned))]);
    }
    let folder = output.ok_or_else(|| {
        usage("several schemas need a folder to go to; name one with -o".to_owned())
    })?;
    let mut found = Vec::new();
    for input in inputs {
        found.extend(schemas_at(input, folder)?);
    }
    let plain_name = |relative: &Path| {
        let folders = relative
            .parent()
            .into_iter()
            .flatten()
            .map(|name| format.file_stem(&name.to_string_lossy()));
        let name = format!("{}.{}", format.file_stem(&stem(relative)), format.extension());
        PathBuf::from_iter(folders.chain([name]))
    };
    let mut claims = HashMap::<_, usize>::new();
    found.iter().for_each(|(_, relative)| *claims.entry(plain_name(relative)).or_default() += 1);
    let sources: HashSet<_> =
        found.iter().filter_map(|(input, _)| input.canonicalize().ok()).collect();
    let mut outputs = HashMap::new();
    let plan = |(input, relative): &(PathBuf, PathBuf)| {
        // `a.json` beside `a.yaml` gives `a_json` and `a_yaml`.
        let whole_name = relative.with_file_name(
            relative.file_name().unwrap_or_default().to_string_lossy().replace('.', "_"),
        );
        let output = folder.join(plain_name(if claims[&plain_name(relative)] > 1 {
            &whole_name
        } else {
            relative
        }));
        if output.canonicalize().is_ok_and(|output| sources.contains(&output)) {
            Err(overwritten(&output))
        } else if let Some(other) = outputs.insert(output.clone(), input.clone()) {
            let message = format!(
                "this and {} would both be written as {}",
                other.display(),
                output.display()
            );
            Err(usage(message).in_file(input.display()))
        } else {
            Ok(Task::new(input, Some(output)))
        }
    };
    found.iter().map(plan).collect()
}

/// Refuses to write over a file that is being read.
pub fn spare(inputs: &[PathBuf], output: Option<&Path>) -> Result<()> {
    let Some(file) = output.and_then(|output| output.canonicalize().ok()) else { return Ok(()) };
    match inputs
        .iter()
        .find(|input| input.is_file() && input.canonicalize().is_ok_and(|input| input == file))
    {
        Some(input) => Err(overwritten(input)),
        None => Ok(()),
    }
}

fn overwritten(input: &Path) -> Error {
    usage(format!(
        "{} is an input, and would be overwritten; name another place with -o",
        input.display()
    ))
}

/// Each schema file at `input`, with its path relative to it.
fn schemas_at(input: &Path, output: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
    if !input.is_dir() {
        return Ok(vec![(input.to_owned(), input.file_name().unwrap_or_default().into())]);
    }
    // An output folder inside the input holds the last run's products.
    let products = output
        .canonicalize()
        .ok()
        .zip(input.canonicalize().ok())
        .and_then(|(output, input)| Some(output.strip_prefix(input).ok()?.to_owned()));
    let is_product = |relative: &Path| {
        products.as_ref().is_some_and(|products| products != "" && relative.starts_with(products))
    };
    let is_schema = |file: &Path| {
        file.extension().is_some_and(|extension| {
            EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
        })
    };
    let files = files_under(input)?
        .into_iter()
        .filter_map(|file| Some((file.clone(), file.strip_prefix(input).ok()?.to_owned())));
    let schemas: Vec<_> =
        files.filter(|(file, relative)| is_schema(file) && !is_product(relative)).collect();
    if schemas.is_empty() {
        Err(usage("no schema file is in this folder".to_owned()).in_file(input.display()))
    } else {
        Ok(schemas)
    }
}

fn usage(message: String) -> Error {
    Error::new(ErrorKind::Usage, message)
}
