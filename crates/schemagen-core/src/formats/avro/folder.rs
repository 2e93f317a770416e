//! Finds the file that defines a named type: beside the schema, or else anywhere in the folder that
//! was searched.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use crate::formats::registry::{Place, neighbours, signs};
use crate::grammar::avro::definitions;
use crate::grammar::document::Document;
use crate::sources::{Location, Need, Search, Source, read_ahead};
use crate::{Error, ErrorKind, Result};

#[derive(Default)]
struct Index {
    by_name: HashMap<String, Vec<Definition>>,
    /// A file that cannot be read may be the one that is looked for.
    fault: Option<Error>,
}

struct Definition {
    file: PathBuf,
    /// The file is about this type, and has no mere copy of it.
    is_outermost: bool,
    hash: u64,
    /// That of a registry's answer.
    version: Option<u64>,
}

/// The index of a folder and all below it.
struct DeepIndex(Index);

pub(super) fn file_that_defines<'a>(
    name: &str,
    user: &Document,
    place: Place<'a>,
) -> Result<Option<&'a Document<'a>>> {
    let (folder, neighbours) =
        (place.file.path.parent().unwrap_or(Path::new("")), place.neighbours);
    let mut index = neighbours.remembered(folder, || Index::of(&place.file.at(folder), false));
    if let Some(top) = place.top.filter(|_| index.is_none_or(|own| !own.by_name.contains_key(name)))
    {
        index = neighbours
            .remembered(top, || DeepIndex(Index::of(&place.file.at(top), true)))
            .map(|deep| &deep.0);
    }
    let Some(found) = index.and_then(|index| index.by_name.get(name)) else {
        let fault = index.and_then(|index| index.fault.as_ref());
        let unknown =
            |fault| Error::schema(format!("unknown type `{name}`, which may be in {fault}"));
        return fault.map_or(Ok(None), |fault| Err(unknown(fault)));
    };
    let references = user.registered.1.as_array().into_iter().flatten();
    let wanted =
        references.filter(|one| one["name"] == name).find_map(|one| one["version"].as_u64());
    let found: Vec<_> = found
        .iter()
        .filter(|one| one.version.zip(wanted).is_none_or(|(is, wanted)| is == wanted))
        .collect();
    let has_own_file = found.iter().any(|one| one.is_outermost);
    let mut best = found.iter().filter(|one| one.is_outermost == has_own_file);
    let Some(first) = best.next() else { return Ok(None) };
    match best.find(|other| other.hash != first.hash) {
        Some(other) => Err(Error::schema(format!(
            "`{name}` is defined in one way in {}, and in another in {}",
            first.file.display(),
            other.file.display()
        ))),
        None => neighbours.document(&place.file.at(&first.file)).map(Some),
    }
}

impl Index {
    fn of(folder: &Location, is_deep: bool) -> Self {
        let mut index = Self::default();
        let mut files = match folder.files(Search { is_deep, ..Search::default() }) {
            Ok(files) => files,
            Err(error) => return Self { fault: Some(error), ..index },
        };
        let has_extension = |file: &Source, wanted: &str| {
            file.relative().extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted))
        };
        let is_avros = |file: &Source| has_extension(file, "avsc") || has_extension(file, "avpr");
        // Other JSON may be data of any size.
        files.retain(|file| {
            is_avros(file) || has_extension(file, "json") && file.size() < Some(1 << 20)
        });
        read_ahead(&mut files, Need::Start);
        for file in files {
            let (path, is_avros) =
                (file.place().map(Path::to_owned).unwrap_or_default(), is_avros(&file));
            match neighbours::read(file) {
                Ok(document) if is_avros || signs::is_avro(&document.root) => {
                    index.add(&path, &document)
                }
                Err(error) if is_avros || error.kind() == ErrorKind::Io => {
                    index.fault.get_or_insert(error);
                }
                _ => {}
            }
        }
        index
    }

    fn add(&mut self, file: &Path, document: &Document) {
        for (name, node) in definitions(&document.root) {
            let mut hasher = DefaultHasher::new();
            // Where a definition stands decides how it spells its name.
            let members = node.as_object().into_iter().flatten();
            Vec::from_iter(
                members.filter(|(key, _)| !["name", "namespace", "doc"].contains(&key.as_str())),
            )
            .hash(&mut hasher);
            let is_outermost = std::ptr::eq(node, &document.root);
            let definition = Definition {
                file: file.to_owned(),
                is_outermost,
                hash: hasher.finish(),
                version: document.registered.0,
            };
            self.by_name.entry(name).or_default().push(definition);
        }
    }
}
