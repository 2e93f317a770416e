//! Which file each input becomes.

use std::collections::HashMap;
use std::path::{Path, PathBuf, is_separator};

use schemagen_core::sources::{Input, Listing, Selection, stem};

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
    let selection = Selection {
        noun: "schema",
        is_hidden: |name| name.starts_with('.'),
        takes_file: is_schema,
        output_folder: output.map(Path::to_owned),
    };
    let listing = Listing::new(inputs.iter().map(Input::argument), selection)?;
    if let [input] = inputs
        && !input.is_dir()
        && !output.is_some_and(names_folder)
    {
        listing.refuse_to_overwrite(output)?;
        return Ok(vec![Task::new(input, output.map(Path::to_owned))]);
    }
    let folder = output.ok_or_else(|| {
        usage("several schemas need a folder to go to; name one with -o".to_owned())
    })?;
    let found: Vec<(PathBuf, PathBuf)> =
        listing.sources.iter().map(|one| (one.name().into(), one.relative().into())).collect();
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
        if let Some(other) = outputs.insert(output.clone(), input.clone()) {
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
    let tasks: Vec<Task> = found.iter().map(plan).collect::<Result<_>>()?;
    listing.refuse_to_overwrite(tasks.iter().filter_map(|task| task.output.as_deref()))?;
    Ok(tasks)
}

fn is_schema(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

fn usage(message: String) -> Error {
    Error::new(ErrorKind::Usage, message)
}
