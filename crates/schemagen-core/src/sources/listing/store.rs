//! Prefixes and globs in a store, which give what the same files would on the disk.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::sighting::{Content, Sighting};
use super::{Found, Listing, TableMark, patterns};
use crate::Result;
use crate::sources::remote::Object;
use crate::sources::{Location, Source};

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

    /// Meets each folder of the objects once, as a walk on the disk would.
    fn add_objects(&mut self, top: &Path, objects: Vec<Object>, tables: &Tables) {
        self.is_searched = true;
        let mut is_entered = HashMap::<PathBuf, bool>::new();
        for object in objects {
            let folders =
                Vec::from_iter(object.path.ancestors().skip(1).take_while(|folder| *folder != top));
            let is_reached = folders.iter().rev().enumerate().all(|(depth, folder)| {
                let enter = || self.enters(folder, tables.get(*folder).cloned(), depth);
                *is_entered.entry(folder.to_path_buf()).or_insert_with(enter)
            });
            let depth = folders.len();
            if is_reached {
                self.add_file(Found::InStore(object), depth);
            }
        }
    }
}

/// The folders that are tables.
type Tables = HashMap<PathBuf, (Location, TableMark)>;
