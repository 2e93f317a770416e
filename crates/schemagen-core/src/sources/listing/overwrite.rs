//! Whether an output is among the inputs, or would be on the next run.

use std::collections::HashSet;
use std::path::Path;

use super::{Listing, patterns, skipped_note};
use crate::sources::output::{FileId, resolved};
use crate::sources::{Input, Source};
use crate::{Error, ErrorKind, Loss, Result};

impl Listing<'_> {
    /// A note of the files in the output folder that are not among `outputs`, and were not read.
    pub fn note_on_output_folder<'p>(
        &self,
        outputs: impl IntoIterator<Item = &'p Path>,
    ) -> Option<Loss> {
        if self.among_outputs.is_empty() {
            return None;
        }
        let outputs: HashSet<_> = outputs.into_iter().map(FileId::of).collect();
        let mut others = self.among_outputs.clone();
        others.retain(|file| !outputs.contains(&FileId::of(file)));
        skipped_note(&others, "in the output folder")
    }

    /// Refuses outputs that would replace a source, or that would be one on the next run.
    pub fn refuse_to_overwrite<'p>(
        &self,
        outputs: impl IntoIterator<Item = &'p Path>,
    ) -> Result<()> {
        let mut source_ids = None;
        for output in outputs {
            let is_source = FileId::of(output)
                .is_some_and(|id| source_ids.get_or_insert_with(|| self.file_ids()).contains(&id));
            let problem = if is_source {
                "is an input, and would be overwritten"
            } else if self.table_logs.iter().any(|log| resolved(output).starts_with(log)) {
                "is among the metadata of a table, which it would damage"
            } else if self.would_list(output) {
                "is among the inputs, so the next run would read it"
            } else if self.is_skipped_data(output) {
                "lies among the inputs and holds data or code, which would be overwritten"
            } else {
                continue;
            };
            let message = format!("{} {problem}; name another place with -o", output.display());
            return Err(Error::new(ErrorKind::Usage, message));
        }
        Ok(())
    }

    /// A name such as `_b.json` is no input for one engine, but its rows are the user's all the same.
    fn is_skipped_data(&self, output: &Path) -> bool {
        let is_skipped = || {
            let output = resolved(output);
            self.skipped
                .iter()
                .chain(&self.filtered)
                .any(|skipped| output.starts_with(resolved(skipped)))
        };
        self.skipped_count() > 0
            && output.is_file()
            && Source::single(Input::path(output)).holds_users_work()
            && is_skipped()
    }

    fn file_ids(&self) -> HashSet<FileId> {
        self.places.iter().filter_map(|place| FileId::of(place)).collect()
    }

    pub(super) fn is_output_folder(&self, folder: &Path) -> bool {
        self.selection.output_folder.as_deref().is_some_and(|out| out == resolved(folder))
    }

    /// Whether the same inputs would give this file too, once it is there.
    fn would_list(&self, file: &Path) -> bool {
        if !self.has_searched() || !(self.selection.takes_file)(file) {
            return false;
        }
        let file = resolved(file);
        for path in file.ancestors() {
            if self.folders.contains(path) {
                return self.passes_filter(&file);
            }
            if self.is_hidden(path) || self.selection.output_folder.as_deref() == Some(path) {
                return false;
            }
            if self.patterns.iter().any(|pattern| patterns::matches(pattern, path)) {
                return self.passes_filter(&file);
            }
        }
        false
    }

    fn passes_filter(&self, resolved_file: &Path) -> bool {
        let relative = resolved_file.strip_prefix(resolved(&self.top.join(".")));
        relative.map_or(true, |relative| self.filter.takes(&self.top.join(relative), relative))
    }
}
