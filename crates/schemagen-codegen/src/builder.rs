//! Rust structs from `build.rs`.

use std::collections::HashSet;
use std::path::{Path as FilePath, PathBuf};

use schemagen_core::passes::TypeOverride;
use schemagen_core::sources::{Destination, stem};
use schemagen_core::{Error, ErrorKind, Loss, Path, Result, Schema};

use crate::naming::snake_case;
use crate::rust;

/// Writes a file of structs to `$OUT_DIR` for each schema or sample.
///
/// ```no_run
/// // Writes orders.rs, whose root is `Orders`, and events.rs.
/// schemagen_codegen::Builder::new()
///     .schema("orders.json")
///     .sample("events.jsonl")
///     .set("lines[].quantity", "int")
///     .compile()?;
/// # Ok::<(), schemagen_codegen::Error>(())
/// ```
///
/// An option with a path applies to every input that has the path. If none has it, that is an error.
#[derive(Default)]
pub struct Builder {
    inputs: Vec<(PathBuf, Load)>,
    out_dir: Option<PathBuf>,
    derives: Vec<String>,
    overrides: Vec<String>,
    by_path: Vec<(String, String, PathOption)>,
    #[cfg(feature = "samples")]
    infer: schemagen_scan::Infer,
}

type Load = fn(&Builder, &FilePath) -> Result<Schema>;
type PathOption = fn(&mut rust::Options) -> &mut Vec<(Path, String)>;

impl Builder {
    /// A builder with no inputs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a schema file, in any format.
    pub fn schema(&mut self, path: impl Into<PathBuf>) -> &mut Self {
        self.inputs.push((path.into(), |_, path| Schema::from_path(path, None)));
        self
    }

    /// Adds a file or folder of JSON data to infer a schema from.
    #[cfg(feature = "samples")]
    pub fn sample(&mut self, path: impl Into<PathBuf>) -> &mut Self {
        self.inputs.push((path.into(), |builder, path| {
            Ok(builder.infer.run([schemagen_scan::Input::path(path)])?.schema)
        }));
        self
    }

    /// For samples: makes fields that are never missing or null plain, not `Option`s.
    #[cfg(feature = "samples")]
    pub fn required(&mut self, required: bool) -> &mut Self {
        self.infer.required = required;
        self
    }

    /// For samples: gives chrono's types to fields whose every value is a date or a timestamp.
    #[cfg(feature = "samples")]
    pub fn dates(&mut self, dates: bool) -> &mut Self {
        self.infer.dates = dates;
        self
    }

    /// For samples: keeps fields in the order first seen.
    #[cfg(feature = "samples")]
    pub fn keep_order(&mut self, keep_order: bool) -> &mut Self {
        self.infer.keep_order = keep_order;
        self
    }

    /// Changes the schema's type at a path, as `--set` does.
    pub fn set(&mut self, path: &str, data_type: &str) -> &mut Self {
        self.overrides.push(format!("{path}={data_type}"));
        self
    }

    /// Uses a Rust type of your own, such as `uuid::Uuid`, for the values at a path.
    pub fn rust_type(&mut self, path: &str, rust_type: &str) -> &mut Self {
        self.by_path.push((path.to_owned(), rust_type.to_owned(), |options| &mut options.types_at));
        self
    }

    /// Adds a derive to every struct. `SparkSchema` also brings the attributes that it needs.
    pub fn derive(&mut self, derive: &str) -> &mut Self {
        self.derives.push(derive.to_owned());
        self
    }

    /// Adds a derive to the struct at a path, such as `lines[]`. The root is `.`.
    pub fn derive_at(&mut self, path: &str, derive: &str) -> &mut Self {
        self.by_path.push((path.to_owned(), derive.to_owned(), |options| &mut options.derives_at));
        self
    }

    /// Adds an attribute, such as `#[serde(default)]`, to the field at a path.
    pub fn field_attribute(&mut self, path: &str, attribute: &str) -> &mut Self {
        self.by_path
            .push((path.to_owned(), attribute.to_owned(), |options| &mut options.attributes_at));
        self
    }

    /// Writes to this folder, not to `$OUT_DIR`.
    pub fn out_dir(&mut self, folder: impl Into<PathBuf>) -> &mut Self {
        self.out_dir = Some(folder.into());
        self
    }

    /// Generates every file, then writes those that changed. Losses become cargo warnings.
    pub fn compile(&self) -> Result<()> {
        let out_dir =
            self.out_dir.clone().or_else(|| std::env::var_os("OUT_DIR").map(PathBuf::from));
        let out_dir = out_dir.ok_or_else(|| {
            usage("OUT_DIR is not set; outside build.rs, call `out_dir`".to_owned())
        })?;
        self.inputs
            .iter()
            .for_each(|(path, _)| println!("cargo::rerun-if-changed={}", watched(path).display()));
        let mut schemas: Vec<_> =
            self.inputs.iter().map(|(path, load)| load(self, path)).collect::<Result<_>>()?;
        let overrides: Vec<TypeOverride> =
            self.overrides.iter().map(|text| text.parse()).collect::<Result<_>>()?;
        Schema::set_in_any(&mut Vec::from_iter(&mut schemas), &overrides)?;
        let (mut files, mut names) = (Vec::new(), HashSet::new());
        for (((path, _), schema), options) in
            self.inputs.iter().zip(&schemas).zip(self.options_for(&schemas)?)
        {
            let table = stem(watched(path));
            let name = format!(
                "{}.rs",
                if schemagen_core::text::is_identifier(&table) {
                    table.clone()
                } else {
                    snake_case(&table)
                }
            );
            if !names.insert(name.clone()) {
                return Err(usage(format!("another input is also to be written as {name}"))
                    .in_file(path.display()));
            }
            let written = rust::generate(schema, &rust::Options { table: Some(table), ..options })
                .map_err(|error| error.in_file(path.display()))?;
            written
                .losses
                .iter()
                .for_each(|loss: &Loss| println!("cargo::warning={}: {loss}", path.display()));
            files.push((Destination::File(out_dir.join(name)), written.output));
        }
        Destination::write_all(files.iter().map(|(file, source)| (file, source.as_bytes())))
    }

    /// Gives each schema the options whose paths it has.
    fn options_for(&self, schemas: &[Schema]) -> Result<Vec<rust::Options>> {
        let mut all =
            vec![
                rust::Options { derives: self.derives.clone(), ..rust::Options::default() };
                schemas.len()
            ];
        for (text, value, list) in &self.by_path {
            let path: Path = if text == "." { Path::ROOT } else { text.parse()? };
            let having = schemas
                .iter()
                .zip(&mut all)
                .filter(|(schema, _)| path.is_root() || schema.type_at(&path).is_some());
            if having.map(|(_, options)| list(options).push((path.clone(), value.clone()))).count()
                == 0
            {
                return Err(usage(format!("the path {path} matches nothing")));
            }
        }
        Ok(all)
    }
}

/// The file itself or, for a glob, the folder that it searches.
fn watched(path: &FilePath) -> &FilePath {
    let is_literal =
        |part: &&FilePath| part.exists() || !part.to_string_lossy().contains(['*', '?', '[']);
    path.ancestors()
        .find(is_literal)
        .filter(|found| !found.as_os_str().is_empty())
        .unwrap_or(FilePath::new("."))
}

fn usage(message: String) -> Error {
    Error::new(ErrorKind::Usage, message)
}
