//! Prefixes and globs in a store, which give what the same files would on the disk.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::patterns::{self, WILDCARDS, is_pattern, literal_start};
use super::{Found, Listing, Selection, TableMark};
use crate::sources::remote::{Connections, Object, Service, Store, Url};
use crate::sources::{Input, Location, Search, Source};
use crate::{Error, ErrorKind, Result, parallel};

/// What a URL turned out to stand for.
pub(super) struct Sighting {
    location: Location,
    content: Content,
}

enum Content {
    Object(Object),
    Table(PathBuf, TableMark),
    Folder(Vec<Object>),
    /// All that starts as the glob does.
    Candidates(Vec<Object>),
}

/// Looks at the inputs that are URLs, many at a time.
pub(super) fn look_at_all(inputs: &[Input], selection: &Selection) -> Result<Vec<Sighting>> {
    let (mut connections, mut targets) = (Connections::default(), Vec::new());
    for input in inputs {
        if let Some(url) = &input.url {
            let store = connections.store(url, &input.storage);
            targets.push((url, store.map_err(|error| error.in_file(&input.name))?));
        }
    }
    let sightings = parallel::map_waiting(&targets, |(url, store)| {
        let location = Location { path: url.shown().into(), store: Some(store.clone()) };
        let content = look(url, store, selection).map_err(|error| error.in_file(url.shown()))?;
        Ok(Sighting { location, content })
    });
    sightings.into_iter().collect()
}

fn look(url: &Url, store: &Arc<dyn Store>, selection: &Selection) -> Result<Content> {
    let path = &PathBuf::from(url.shown());
    // An empty object may mark a folder, and a login may be good only below a prefix.
    let object = match store.clone().object(path, url.query.as_deref()) {
        Ok(Some(object)) if object.size != Some(0) => return Ok(Content::Object(object)),
        Err(error) if !is_refusal(&error) => return Err(error),
        other => other,
    };
    match (look_below(path, store, selection), object) {
        (Ok(Some(content)), _) => Ok(content),
        (_, Ok(Some(empty))) => Ok(Content::Object(empty)),
        (Err(error), _) => Err(error),
        (_, Ok(None)) if url.service == Ok(Service::Web) => Err(Error::new(
            ErrorKind::Io,
            "this is not there (404 Not Found); an https URL names one file, and no folder or glob",
        )),
        _ if is_pattern(path) && url.service != Ok(Service::Web) => {
            let top = literal_start(path);
            let rest = path.strip_prefix(top).unwrap_or(path).to_string_lossy();
            let start = rest.split(WILDCARDS).next().unwrap_or_default();
            let search = Search { is_deep: true, start, ..Search::default() };
            store.clone().list(top, search).map(Content::Candidates)
        }
        (_, Err(refusal)) => Err(refusal),
        _ => Err(Error::new(ErrorKind::Io, "no object or folder is here")),
    }
}

fn is_refusal(error: &Error) -> bool {
    let cause =
        std::error::Error::source(error).and_then(|cause| cause.downcast_ref::<std::io::Error>());
    cause.is_some_and(|cause| cause.kind() == std::io::ErrorKind::PermissionDenied)
}

/// A table is known before its data, which may be millions of objects, is listed.
fn look_below(
    folder: &Path,
    store: &Arc<dyn Store>,
    selection: &Selection,
) -> Result<Option<Content>> {
    let table = selection.around_mark(folder).unwrap_or(folder);
    let are_there = parallel::map_waiting(&selection.table_marks, |mark| {
        let search = Search { wants_few: true, ..Search::default() };
        let objects = store.clone().list(&table.join(mark.folder), search)?;
        Ok::<_, Error>(objects.iter().any(|object| mark.table_of(&object.path).is_some()))
    });
    for (mark, is_there) in selection.table_marks.iter().zip(are_there) {
        if is_there? {
            return Ok(Some(Content::Table(table.to_owned(), *mark)));
        }
    }
    let objects = store.clone().list(folder, Search { is_deep: true, ..Search::default() })?;
    Ok((!objects.is_empty()).then_some(Content::Folder(objects)))
}

impl Listing<'_> {
    pub(super) fn add_from_store(
        &mut self,
        Sighting { location, content }: Sighting,
    ) -> Result<()> {
        self.begin(location.clone(), matches!(content, Content::Candidates(_)));
        match content {
            Content::Object(object) => self.sources.push(Source::of_object(object)),
            Content::Table(path, mark) => self.add_table(location.at(path), mark, None),
            Content::Folder(objects) => {
                let tables = self.tables_among(&objects, &location);
                self.add_objects(&location.path, objects, &tables);
            }
            Content::Candidates(objects) => self.add_matching(&location, objects)?,
        }
        Ok(())
    }

    fn tables_among(&self, objects: &[Object], store: &Location) -> Tables {
        let mut tables = Tables::new();
        for mark in &self.selection.table_marks {
            for table in objects.iter().filter_map(|object| mark.table_of(&object.path)) {
                tables.entry(table.to_owned()).or_insert_with(|| (store.at(table), *mark));
            }
        }
        tables
    }

    fn add_matching(&mut self, glob: &Location, objects: Vec<Object>) -> Result<()> {
        let text = patterns::text_of(&glob.path);
        let pattern = glob::Pattern::new(text.trim_end_matches('/')).map_err(patterns::invalid)?;
        let tables = self.tables_among(&objects, glob);
        // Each match, with the objects that are it or are below it.
        let mut matches = Vec::<(PathBuf, Vec<Object>)>::new();
        for object in objects {
            let places = object.path.ancestors().skip(text.ends_with('/').into());
            let places = places.take_while(|place| *place != self.top);
            let Some(outermost) = places.filter(|place| patterns::matches(&pattern, place)).last()
            else {
                continue;
            };
            match matches.last_mut() {
                Some((path, below)) if path == outermost && below[0].path != *path => {
                    below.push(object)
                }
                _ => matches.push((outermost.to_owned(), vec![object])),
            }
        }
        if matches.is_empty() {
            return Err(patterns::no_match());
        }
        self.is_searched = true;
        for (path, mut objects) in matches {
            if objects[0].path == path {
                self.add_file(Found::InStore(objects.remove(0)), 0);
            } else if self.enters_match(&path, tables.get(&path).cloned()) {
                self.add_objects(&path, objects, &tables);
            }
        }
        Ok(())
    }

    /// Meets each folder of the objects as a walk on the disk would.
    fn add_objects(&mut self, top: &Path, objects: Vec<Object>, tables: &Tables) {
        self.is_searched = true;
        let (mut open, mut closed) = (top.to_owned(), None::<PathBuf>);
        for object in objects {
            if closed.as_ref().is_some_and(|closed| object.path.starts_with(closed)) {
                continue;
            }
            let folders = object.path.ancestors().skip(1).take_while(|folder| *folder != top);
            let mut folders = Vec::from_iter(folders);
            folders.reverse();
            let mut unmet =
                folders.iter().enumerate().filter(|(_, folder)| !open.starts_with(folder));
            let refused = unmet.find(|(depth, folder)| {
                !self.enters(folder, tables.get(**folder).cloned(), *depth)
            });
            closed = refused.map(|(_, folder)| folder.to_path_buf());
            open = closed.as_deref().or(object.path.parent()).unwrap_or(top).to_owned();
            let depth = folders.len();
            if closed.is_none() {
                self.add_file(Found::InStore(object), depth);
            }
        }
    }
}

/// The folders that are tables.
type Tables = HashMap<PathBuf, (Location, TableMark)>;
