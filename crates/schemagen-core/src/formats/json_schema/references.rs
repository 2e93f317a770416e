//! What a `$ref` points to: a part of its own document, or of a file beside it. Nothing is fetched.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use fluent_uri::{Uri, UriRef};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use crate::formats::registry::{Place, signs};
use crate::grammar::document::Document;
use crate::grammar::key_order::address;
use crate::text::shortened;
use crate::{Error, Result};

/// The address of a document that names none of its own.
const NO_ID: &str = "unnamed:/schema";
/// What people write in a reference, though no URI may have it.
const UNSAFE: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b']')
    .add(b'{')
    .add(b'}')
    .add(b'|')
    .add(b'\\');

/// A document that subschemas stand in.
pub(super) struct File<'d> {
    pub document: &'d Document<'d>,
    path: Option<PathBuf>,
    ids: Rc<Ids>,
    /// Before draft 2019-09, the keywords beside a `$ref` have no effect.
    pub ignores_siblings: bool,
}

pub(super) struct Files<'d> {
    pub all: Vec<File<'d>>,
    by_path: HashMap<PathBuf, usize>,
    place: Option<Place<'d>>,
    /// Those that were not where a reference said.
    elsewhere: HashSet<PathBuf>,
}

impl<'d> Files<'d> {
    pub fn new(document: &'d Document<'d>, place: Option<Place<'d>>) -> Self {
        let mut files =
            Self { all: Vec::new(), by_path: HashMap::new(), place, elsewhere: HashSet::new() };
        files.add(
            document,
            place.map(|place| tidied(&place.file.path)),
            Rc::new(Ids::of(&document.root)),
        );
        files
    }

    fn add(&mut self, document: &'d Document<'d>, path: Option<PathBuf>, ids: Rc<Ids>) -> usize {
        let root = &document.root;
        let draft = root["$schema"].as_str().unwrap_or_default();
        let ignores_siblings = ["draft-0", "iglucentral"].iter().any(|old| draft.contains(old))
            || root["openapi"].as_str().is_some_and(|version| version.starts_with("3.0"))
            || root.get("swagger").or(root.get("asyncapi")).is_some();
        self.by_path.extend(path.clone().map(|path| (path, self.all.len())));
        self.all.push(File { document, path, ids, ignores_siblings });
        self.all.len() - 1
    }

    /// The file and the node that `reference` leads to from the node `from` of `file`.
    pub fn follow(
        &mut self,
        file: usize,
        from: &Value,
        reference: &str,
    ) -> Result<(usize, &'d Value)> {
        let (target, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        // Singer's taps write this for a whole file.
        let fragment = if fragment == "/" { "" } else { fragment };
        let (ids, shown) = (self.all[file].ids.clone(), shortened(reference, 200));
        let base = ids.bases.get(&address(from)).unwrap_or(&ids.own);
        let (file, resource) =
            match joined(base, target).filter(|uri| ids.pointers.contains_key(uri)) {
                Some(uri) => (file, uri),
                None => {
                    let other = self.open(file, target).map_err(|error| {
                        Error::schema(format!("`{shown}` cannot be read: {error}"))
                    })?;
                    (other, self.all[other].ids.own.clone())
                }
            };
        let File { document, ids, .. } = &self.all[file];
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        let at = |uri: &str, rest: &str| {
            document.root.pointer(&format!("{}{rest}", ids.pointers.get(uri)?))
        };
        let found = if fragment.is_empty() || fragment.starts_with('/') {
            // Generators give subschemas ids, and still mean the whole document.
            at(&resource, &fragment).or_else(|| document.root.pointer(&fragment))
        } else {
            at(&format!("{resource}#{fragment}"), "")
                .or_else(|| document.root.pointer(&format!("/{fragment}")))
        };
        Ok((file, found.ok_or_else(|| Error::schema(format!("`{shown}` points to nothing")))?))
    }

    pub fn found_elsewhere(&self, file: usize) -> Option<String> {
        Some(self.elsewhere.get(self.all[file].path.as_ref()?)?.display().to_string())
    }

    fn open(&mut self, from: usize, target: &str) -> Result<usize> {
        let has_scheme = target.split('/').next().is_some_and(|start| start.contains(':'));
        if has_scheme || target.starts_with(['/', '\\']) {
            let error = Error::schema("a URL or an absolute path is never fetched");
            return Err(error.with_hint("refer to a local copy by a relative path"));
        }
        let (Some(place), Some(own)) = (self.place, &self.all[from].path) else {
            return Err(Error::schema("this schema is in no file, and so has none beside it"));
        };
        let target = percent_decode_str(target).decode_utf8_lossy();
        let mut path = tidied(&own.with_file_name(&*target));
        let exists =
            |path: &Path| place.neighbours.find(&place.file.at(path)).map(|found| found.is_some());
        if !exists(&path)? {
            for other in other_places(&target) {
                let other = tidied(&own.with_file_name(other));
                if exists(&other).unwrap_or(false) {
                    self.elsewhere.insert(other.clone());
                    path = other;
                    break;
                }
            }
        }
        if let Some(known) = self.by_path.get(&path) {
            return Ok(*known);
        }
        let document = place.neighbours.document(&place.file.at(&path))?;
        let ids = place.neighbours.remembered(&path, || Rc::new(Ids::of(&document.root)));
        Ok(self.add(document, Some(path), ids.cloned().unwrap_or_default()))
    }
}

/// Where else a reference may mean. Singer's taps and others write it from the folder of all their
/// schemas, Airbyte from `shared`, and some leave out the extension.
fn other_places(target: &str) -> Vec<String> {
    let mut places = vec![format!("{target}.json")];
    if !target.starts_with("../") {
        places.extend(["shared", "..", "../.."].map(|folder| format!("{folder}/{target}")));
    }
    places
}

/// Without `.` and `..`, as a URI is resolved, so that a file has one name.
fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() && !tidy.is_symlink() => {
                tidy.pop();
            }
            _ => tidy.push(part),
        }
    }
    tidy
}

fn joined(base: &str, target: &str) -> Option<String> {
    if target.is_empty() {
        return Some(base.to_owned());
    }
    let target = UriRef::parse(utf8_percent_encode(target, UNSAFE).to_string()).ok()?;
    Some(target.resolve_against(&Uri::parse(base).ok()?).ok()?.into_string())
}

/// The `$id`s and anchors of a document.
#[derive(Default)]
struct Ids {
    own: String,
    /// Where each is, as a JSON Pointer.
    pointers: HashMap<String, String>,
    /// The `$id` around each reference, by its address, if that is not the document's own.
    bases: HashMap<usize, String>,
    /// The addresses of a catalog's schemas, each of which was a document by itself.
    streams: HashSet<usize>,
}

impl Ids {
    fn of(root: &Value) -> Self {
        let mut ids = Self { own: base_of(root, NO_ID), ..Self::default() };
        ids.pointers.insert(ids.own.clone(), String::new());
        for stream in signs::streams(root) {
            let schemas =
                [&stream["schema"], &stream["json_schema"], &stream["stream"]["json_schema"]];
            ids.streams.extend(schemas.map(address));
        }
        ids.gather(root, &ids.own.clone(), &mut String::new());
        ids
    }

    fn gather(&mut self, node: &Value, base: &str, pointer: &mut String) {
        let own = if self.streams.contains(&address(node)) {
            Some(base_of(node, &format!("{NO_ID}{}", self.pointers.len())))
        } else {
            (!pointer.is_empty() && id_of(node).is_some()).then(|| base_of(node, base))
        };
        let base = own.as_deref().unwrap_or(base);
        let in_id = id_of(node).and_then(|id| Some(id.split_once('#')?.1));
        let anchors = [node["$anchor"].as_str(), node["$dynamicAnchor"].as_str(), in_id];
        let anchors = anchors.into_iter().flatten().map(|anchor| format!("{base}#{anchor}"));
        for uri in anchors.chain(own.clone()) {
            self.pointers.entry(uri).or_insert_with(|| pointer.clone());
        }
        if node.get("$ref").is_some() && base != self.own {
            self.bases.insert(address(node), base.to_owned());
        }
        let length = pointer.len();
        let mut enter = |key: &str, child: &Value| {
            if child.is_object() || child.is_array() {
                pointer.push('/');
                pointer.push_str(&key.replace('~', "~0").replace('/', "~1"));
                self.gather(child, base, pointer);
                pointer.truncate(length);
            }
        };
        match node {
            Value::Object(members) => members.iter().for_each(|(key, child)| enter(key, child)),
            Value::Array(items) => {
                items.iter().enumerate().for_each(|(at, item)| enter(&at.to_string(), item))
            }
            _ => {}
        }
    }
}

/// Draft 4 spells it `id`.
fn id_of(node: &Value) -> Option<&str> {
    node["$id"].as_str().or(node["id"].as_str())
}

fn base_of(node: &Value, outer: &str) -> String {
    let id = id_of(node).and_then(|id| id.split('#').next());
    id.and_then(|id| joined(outer, id)).unwrap_or_else(|| outer.to_owned())
}
