//! Finds the file that defines a named type: beside the schema, or else anywhere in the folder that
//! was searched.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use crate::formats::registry::{Place, neighbours, signs};
use crate::grammar::avro::definitions;
use crate::grammar::document::Document;
use crate::sources::files_in;
use crate::{Error, Result};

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
    let (folder, neighbours) = (place.file.parent().unwrap_or(Path::new("")), place.neighbours);
    let mut index = neighbours.remembered(folder, || Index::of(folder, 1));
    if let Some(top) = place.top.filter(|_| index.is_none_or(|own| !own.by_name.contains_key(name)))
    {
        index = neighbours
            .remembered(top, || DeepIndex(Index::of(top, usize::MAX)))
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
        None => neighbours.document(&first.file).map(Some),
    }
}

impl Index {
    fn of(folder: &Path, depth: usize) -> Self {
        let mut index = Self::default();
        for file in files_in(folder, depth) {
            let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
            let is_avros = extension == "avsc" || extension == "avpr";
            // Other JSON may be data of any size.
            let is_small = || file.metadata().is_ok_and(|about| about.len() < 1 << 20);
            if !is_avros && (extension != "json" || !is_small()) {
                continue;
            }
            match neighbours::read(&file) {
                Ok(document) if is_avros || signs::is_avro(&document.root) => {
                    index.add(&file, &document)
                }
                Err(error) if is_avros => drop(index.fault.get_or_insert(error)),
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
