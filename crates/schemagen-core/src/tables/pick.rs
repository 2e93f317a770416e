//! Picks one table of several by its name.

use super::{Entry, Naming, Tables};
use crate::text::{nearest, shortened};
use crate::{Error, ErrorKind, Result, Schema, TableName};

const LISTED: usize = 40;

impl Tables {
    /// The schema of the table that has this full name, or else ends in it.
    pub fn get(&self, name: &str) -> Result<Schema> {
        self.entries[self.position(name)?].picked_schema()
    }

    /// Keeps only the table that [`get`](Self::get) gives.
    pub fn pick(mut self, name: &str) -> Result<Self> {
        let at = self.position(name)?;
        let mut picked = self.entries.remove(at);
        if picked.deferred.is_some() {
            (picked.schema, picked.deferred) = (picked.picked_schema(), None);
        }
        // A statement that could not be read at all may be about this table.
        let faults =
            self.entries.iter().filter(|entry| entry.file == picked.file).filter_map(Entry::fault);
        Error::all(faults.chain(picked.schema.as_ref().err().cloned()))?;
        if picked.naming == Naming::Part {
            picked.naming = Naming::Variable;
        }
        Ok(Self { entries: vec![picked], is_searched: false, ..self })
    }

    /// Keeps the only table of each file, or the one of this name. A search may have found files
    /// that lack it, and a file with one unnamed schema counts as having it.
    pub fn one_of_each_file(mut self, name: Option<&str>) -> Result<Self> {
        if let Some(name) = name.filter(|name| !self.has(name)) {
            return self.pick(name);
        }
        let (all, mut errors) = (std::mem::take(&mut self.entries), Vec::new());
        for entries in all.chunk_by(|one, next| one.file == next.file && one.name != next.name) {
            let file = Self {
                entries: entries.to_vec(),
                is_searched: self.is_searched,
                ..Self::default()
            };
            let kept = match name {
                Some(name) if file.has(name) => file.pick(name),
                Some(_) if self.is_searched => continue,
                Some(name) if !file.is_one_unnamed() => file.pick(name),
                _ => file.readable(),
            };
            match kept {
                Ok(mut kept) if kept.entries.len() == 1 => self.entries.append(&mut kept.entries),
                Ok(kept) => errors.push(kept.too_many("")),
                Err(error) if self.is_searched && error.finds_no_schema() => {
                    self.entries.extend_from_slice(entries)
                }
                Err(error) => errors.push(error),
            }
        }
        Error::all(errors)?;
        self.readable()
    }

    /// Whether any table has this name, or ends in it.
    pub fn has(&self, name: &str) -> bool {
        !self.matches(name).is_empty()
    }

    /// Whether this is one schema that has no name of its own, and so is whichever table is meant.
    pub fn is_one_unnamed(&self) -> bool {
        !self.is_searched && matches!(&self.entries[..], [only] if only.naming == Naming::File)
    }

    /// The error for several tables where one is wanted. `other_way` ends its advice.
    pub fn too_many(&self, other_way: &str) -> Error {
        let message = format!(
            "there are {} tables: {}",
            self.entries.len(),
            self.names_at(0..self.entries.len())
        );
        self.in_its_file(
            Error::new(ErrorKind::Usage, message)
                .with_hint(&format!("pick one with --table{other_way}")),
        )
    }

    fn position(&self, name: &str) -> Result<usize> {
        let found = self.matches(name);
        if found.is_empty() {
            // The table may be in what could not be read.
            let unread = self.entries.iter().filter(|entry| entry.naming == Naming::File);
            Error::all(unread.filter_map(|entry| entry.schema.as_ref().err().cloned()))?;
        }
        let shown = shortened(name, 200);
        let message = match found[..] {
            [only] => return Ok(only),
            [] => {
                let last_parts = self.entries.iter().map(|entry| entry.name.last());
                match nearest(TableName::parse(name).last(), last_parts)
                    .filter(|near| !name.ends_with(near))
                {
                    Some(near) => format!("there is no table `{shown}`; did you mean `{near}`?"),
                    None => format!(
                        "there is no table `{shown}`, only {}",
                        self.names_at(0..self.entries.len())
                    ),
                }
            }
            _ => format!("`{shown}` could be any of {}", self.names_at(found.into_iter())),
        };
        Err(self.in_its_file(Error::new(ErrorKind::Usage, message)))
    }

    /// The entries that pass the strictest test that any passes.
    fn matches(&self, name: &str) -> Vec<usize> {
        let wanted = TableName::parse(&name.replace('`', ""));
        let is_exact = |entry: &Entry| entry.name == wanted || entry.name.to_string() == name;
        let is_long_name = |entry: &Entry| entry.long_name().to_string() == name;
        let is_exact_end = |entry: &Entry| entry.name.0.ends_with(&wanted.0);
        let is_end = |entry: &Entry| entry.name.ends_with(&wanted);
        let is_files = |entry: &Entry| {
            entry.is_alone && entry.relative.file_stem().is_some_and(|stem| stem == name)
        };
        let tests: [&dyn Fn(&Entry) -> bool; 5] =
            [&is_exact, &is_long_name, &is_exact_end, &is_end, &is_files];
        for test in tests {
            let mut found: Vec<_> =
                (0..self.entries.len()).filter(|at| test(&self.entries[*at])).collect();
            if found.iter().any(|at| self.entries[*at].counts()) {
                found.retain(|at| self.entries[*at].counts());
            }
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    fn names_at(&self, positions: impl ExactSizeIterator<Item = usize>) -> String {
        let (names, more) = (self.distinct_names(), positions.len().saturating_sub(LISTED));
        let shown =
            crate::schema::listed(positions.take(LISTED).map(|at| shortened(&names[at], 200)));
        if more > 0 { format!("{shown} and {more} more") } else { shown }
    }

    fn in_its_file(&self, error: Error) -> Error {
        match self.entries.first().map(|first| &first.file) {
            Some(file) if self.entries.iter().all(|one| one.file == *file) => error.in_file(file),
            _ => error,
        }
    }
}
