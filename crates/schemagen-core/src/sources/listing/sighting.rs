//! Finds out, in few requests, what a URL stands for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::patterns::{self, WILDCARDS, is_pattern, literal_start};
use super::{Selection, TableMark};
use crate::sources::remote::{Connections, Listed, Object, Service, Store, Url};
use crate::sources::{Input, Location, Search};
use crate::{Error, ErrorKind, Result, parallel};

const DEEP: Search = Search { is_deep: true, start: "", after: None, wants_few: false };

/// What a URL turned out to stand for.
pub(super) struct Sighting {
    pub location: Location,
    pub content: Content,
}

pub(super) enum Content {
    Object(Object),
    Table(PathBuf, TableMark),
    Folder(Vec<Object>),
    /// What a glob may match, and all that is below that.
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
        let content =
            Looker { store, selection }.look(url).map_err(|error| error.in_file(url.shown()))?;
        Ok(Sighting { location, content })
    });
    sightings.into_iter().collect()
}

struct Looker<'a> {
    store: &'a Arc<dyn Store>,
    selection: &'a Selection,
}

impl Looker<'_> {
    /// An object comes before a folder of its name, and both before a glob.
    fn look(&self, url: &Url) -> Result<Content> {
        let path = &PathBuf::from(url.shown());
        let object = self.store.clone().object(path, url.query.as_deref());
        if url.service == Ok(Service::Web) {
            let missing = "this is not there (404 Not Found); an https URL names one file, and no folder or glob";
            return object?.map(Content::Object).ok_or_else(|| Error::new(ErrorKind::Io, missing));
        }
        match object {
            // An empty one may only mark a folder.
            Ok(Some(empty)) if empty.size == Some(0) => {
                let folder = self
                    .folder(path)
                    .or_else(|error| if is_refusal(&error) { Ok(None) } else { Err(error) });
                Ok(folder?.unwrap_or(Content::Object(empty)))
            }
            Ok(Some(object)) => Ok(Content::Object(object)),
            Ok(None) => self
                .folder_or_glob(path)?
                .ok_or_else(|| Error::new(ErrorKind::Io, "no object or folder is here")),
            // A login may be good only below a prefix.
            Err(refusal) if is_refusal(&refusal) => self.folder_or_glob(path)?.ok_or(refusal),
            Err(error) => Err(error),
        }
    }

    fn folder_or_glob(&self, path: &Path) -> Result<Option<Content>> {
        match self.folder(path)? {
            None if is_pattern(path) => Ok(Some(Content::Candidates(self.candidates(path)?))),
            folder => Ok(folder),
        }
    }

    fn folder(&self, folder: &Path) -> Result<Option<Content>> {
        let table = self.selection.around_mark(folder).unwrap_or(folder);
        if let Some((mark, _)) = self.mark_on(table)? {
            return Ok(Some(Content::Table(table.to_owned(), mark)));
        }
        let objects = self.list(folder, DEEP)?.objects;
        Ok((!objects.is_empty()).then_some(Content::Folder(objects)))
    }

    /// A table is known before its data, which may be millions of objects, is listed. Some of the
    /// objects that show it come with its mark.
    fn mark_on(&self, folder: &Path) -> Result<Option<(TableMark, Vec<Object>)>> {
        let (marks, few) =
            (&self.selection.table_marks, Search { wants_few: true, ..Search::default() });
        let listings =
            parallel::map_waiting(marks, |mark| self.list(&folder.join(mark.folder), few));
        for (mark, listed) in marks.iter().zip(listings) {
            let objects = listed?.objects;
            if objects.iter().any(|object| mark.table_of(&object.path).is_some()) {
                return Ok(Some((*mark, objects)));
            }
        }
        Ok(None)
    }

    /// Goes down a level for each name in the glob, so that nothing beside it is listed.
    fn candidates(&self, glob: &Path) -> Result<Vec<Object>> {
        let top = literal_start(glob);
        let mut found = Listed { objects: Vec::new(), folders: vec![top.to_owned()] };
        for name in glob.strip_prefix(top).unwrap_or(glob).iter().map(|name| name.to_string_lossy())
        {
            if name == "**" {
                found.objects.clear();
                break;
            }
            found = self.matching(&found.folders, &name)?;
        }
        let insides =
            parallel::map_waiting(&found.folders, |folder| match self.mark_on(folder)? {
                Some((_, objects)) => Ok(objects),
                None => self.list(folder, DEEP).map(|listed| listed.objects),
            });
        for inside in insides {
            found.objects.extend(inside?);
        }
        found.objects.sort_by(|one, other| one.path.cmp(&other.path));
        // An empty object that has the name of a folder only marks it.
        found.objects.dedup_by(|next, mark| {
            let is_mark = mark.size == Some(0) && next.path.starts_with(&mark.path);
            if is_mark {
                std::mem::swap(next, mark);
            }
            is_mark
        });
        Ok(found.objects)
    }

    /// What stands directly in any of the folders, and has a name that matches.
    fn matching(&self, folders: &[PathBuf], glob: &str) -> Result<Listed> {
        let pattern = glob::Pattern::new(glob).map_err(patterns::invalid)?;
        let matches = |path: &Path| {
            path.file_name().is_some_and(|name| pattern.matches(&name.to_string_lossy()))
        };
        let search =
            Search { start: glob.split(WILDCARDS).next().unwrap_or_default(), ..Search::default() };
        let mut all = Listed::default();
        for listed in parallel::map_waiting(folders, |folder| self.list(folder, search)) {
            let Listed { objects, folders } = listed?;
            all.objects.extend(objects.into_iter().filter(|object| matches(&object.path)));
            all.folders.extend(folders.into_iter().filter(|folder| matches(folder)));
        }
        Ok(all)
    }

    fn list(&self, folder: &Path, search: Search) -> Result<Listed> {
        self.store.clone().list(folder, search)
    }
}

fn is_refusal(error: &Error) -> bool {
    let cause =
        std::error::Error::source(error).and_then(|cause| cause.downcast_ref::<std::io::Error>());
    cause.is_some_and(|cause| cause.kind() == std::io::ErrorKind::PermissionDenied)
}
