//! Rust structs from `build.rs`.

use std::collections::HashSet;
use std::path::PathBuf;

use schemagen_core::formats::rust;
use schemagen_core::passes::Adjustments;
use schemagen_core::sources::{Destination, Input};
use schemagen_core::{Engine, Entry, Error, ErrorKind, Path, Result, Schema, Tables, TypeOverride};

use crate::exact_floats;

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
    inputs: Vec<(PathBuf, Content)>,
    out_dir: Option<PathBuf>,
    derives: Vec<String>,
    overrides: Vec<String>,
    by_path: Vec<(String, String, PathOption)>,
    #[cfg(feature = "samples")]
    infer: schemagen_scan::Infer,
}

enum Content {
    /// All its tables, or the one of this name.
    Schema(Option<String>),
    #[cfg(feature = "samples")]
    Sample,
}

/// Where a schema comes from.
struct Origin<'a> {
    /// What messages call it.
    title: String,
    /// What its file and its root struct are named after.
    table: String,
    /// The data that it is inferred from, if it is.
    #[cfg_attr(not(feature = "samples"), allow(dead_code, reason = "there is none then"))]
    sample: Option<&'a std::path::Path>,
}

type PathOption = fn(&mut rust::Options) -> &mut Vec<(Path, String)>;

impl Builder {
    /// A builder with no inputs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a schema file, in any format. A script, a module or a folder gives a file for each table.
    pub fn schema(&mut self, path: impl Into<PathBuf>) -> &mut Self {
        self.inputs.push((path.into(), Content::Schema(None)));
        self
    }

    /// Adds one table of a script, a module or a folder, by its full name or its last part.
    pub fn table(&mut self, path: impl Into<PathBuf>, name: &str) -> &mut Self {
        self.inputs.push((path.into(), Content::Schema(Some(name.to_owned()))));
        self
    }

    /// Adds a file or folder of JSON data to infer a schema from.
    #[cfg(feature = "samples")]
    pub fn sample(&mut self, path: impl Into<PathBuf>) -> &mut Self {
        self.inputs.push((path.into(), Content::Sample));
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
        let (origins, schemas) = self.schemas()?;
        let (mut files, mut names, mut needs_exact_floats) = (Vec::new(), HashSet::new(), false);
        for (index, options) in self.options_for(&schemas)?.into_iter().enumerate() {
            let Origin { title: file, table, .. } = &origins[index];
            let name = format!("{}.rs", rust::included_file_stem(table));
            if !names.insert(name.clone()) {
                return Err(
                    usage(format!("another input is also to be written as {name}")).in_file(file)
                );
            }
            let options = rust::Options { table: Some(table.clone()), ..options };
            let written =
                rust::generate(&schemas[index], &options).map_err(|error| error.in_file(file))?;
            for loss in &written.losses {
                println!("cargo::warning={file}: {loss}");
            }
            needs_exact_floats |= written.output.needs_exact_floats;
            files.push((Destination::File(out_dir.join(name)), written.output.source));
        }
        if needs_exact_floats {
            exact_floats::require()?;
        }
        Destination::write_all(files.iter().map(|(file, source)| (file, source.as_bytes())))?;
        Ok(())
    }

    /// Every table of every input.
    fn read(&self) -> Result<(Vec<Origin<'_>>, Vec<Schema>)> {
        let mut found = Vec::new();
        for (path, content) in &self.inputs {
            let input = Input::path(path);
            let place = input.place().unwrap_or(path);
            println!("cargo::rerun-if-changed={}", place.display());
            match content {
                Content::Schema(table) => found.extend(tables_in(path, table.as_deref())?),
                #[cfg(feature = "samples")]
                Content::Sample => {
                    let origin = Origin {
                        title: input.name().to_owned(),
                        table: schemagen_core::sources::stem(place),
                        sample: Some(path),
                    };
                    found.push((origin, self.infer_sample(path, Vec::new())?));
                }
            }
        }
        Ok(found.into_iter().unzip())
    }

    /// Like [`read`](Self::read), with the types that were set.
    fn schemas(&self) -> Result<(Vec<Origin<'_>>, Vec<Schema>)> {
        let overrides: Vec<TypeOverride> =
            self.overrides.iter().map(|text| text.parse()).collect::<Result<_>>()?;
        let (origins, mut schemas) = self.read()?;
        #[cfg(feature = "samples")]
        let before = schemas.clone();
        Adjustments { overrides: overrides.clone(), matching: None }
            .apply(&mut schemas, &[Engine::Typed])?;
        // Only the sample itself can show that a type which seems too narrow holds all of it.
        #[cfg(feature = "samples")]
        for (index, origin) in origins.iter().enumerate() {
            let has_new_loss =
                schemas[index].losses_for(Engine::Typed) != before[index].losses_for(Engine::Typed);
            if let Some(path) = origin.sample.filter(|_| has_new_loss) {
                let mut trial = before[index].clone();
                let applicable = overrides.iter().filter(|wanted| trial.set(wanted).is_ok());
                schemas[index] = self.infer_sample(path, applicable.cloned().collect())?;
            }
        }
        Ok((origins, schemas))
    }

    #[cfg(feature = "samples")]
    fn infer_sample(&self, path: &std::path::Path, overrides: Vec<TypeOverride>) -> Result<Schema> {
        let adjustments = Adjustments { overrides, matching: None };
        let infer = schemagen_scan::Infer {
            engine: Some(Engine::Typed),
            adjustments,
            ..self.infer.clone()
        };
        Ok(infer.run([Input::path(path)])?.schema)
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
            let mut is_used = false;
            for (schema, options) in schemas.iter().zip(&mut all) {
                if path.is_root() || schema.type_at(&path).is_some() {
                    list(options).push((path.clone(), value.clone()));
                    is_used = true;
                }
            }
            if !is_used {
                return Err(usage(format!("the path {path} matches nothing")));
            }
        }
        Ok(all)
    }
}

fn tables_in(path: &std::path::Path, name: Option<&str>) -> Result<Vec<(Origin<'static>, Schema)>> {
    let all = match name {
        Some(_) => Tables::read_merged(Input::path(path).with_table(name), None, &[])?,
        None => Tables::from_path(path, None)?,
    };
    for file in &all.referred {
        println!("cargo::rerun-if-changed={}", file.display());
    }
    let tables = match name {
        Some(name) => all.pick(name)?,
        None => all.readable()?,
    };
    for note in &tables.notes {
        println!("cargo::warning={}: {note}", Input::path(path).name());
    }
    let with_origin = |entry: Entry| {
        let table = if name.is_some() { entry.name.as_file_stem(1) } else { entry.stem() };
        Ok((Origin { title: entry.title(), table, sample: None }, entry.schema?))
    };
    tables.entries.into_iter().map(with_origin).collect()
}

fn usage(message: String) -> Error {
    Error::new(ErrorKind::Usage, message)
}
