//! Finds the tables that a name may mean, however many have its last part.

use std::collections::HashMap;

use super::TableName;
use crate::text::fold_case;

/// Numbers by name. Letter case does not matter.
#[derive(Default)]
pub(crate) struct NameIndex {
    /// Under each end of a name, and under the whole of it.
    by_end: HashMap<Vec<String>, Vec<usize>>,
    by_whole: HashMap<Vec<String>, Vec<usize>>,
}

/// No engine has more parts, so the others need not be looked at.
const MOST_PARTS: usize = 4;

impl NameIndex {
    pub fn insert(&mut self, name: &TableName, number: usize) {
        let parts = folded(name);
        for start in 0..parts.len() {
            self.by_end.entry(parts[start..].to_vec()).or_default().push(number);
        }
        self.by_whole.entry(parts).or_default().push(number);
    }

    pub fn remove(&mut self, name: &TableName, number: usize) {
        let parts = folded(name);
        let forget = |numbers: Option<&mut Vec<usize>>| {
            if let Some(numbers) = numbers
                && let Some(at) = numbers.iter().rposition(|other| *other == number)
            {
                numbers.remove(at);
            }
        };
        for start in 0..parts.len() {
            forget(self.by_end.get_mut(&parts[start..]));
        }
        forget(self.by_whole.get_mut(&parts));
    }

    /// Those that have this very name.
    pub fn named(&self, name: &TableName) -> &[usize] {
        self.by_whole.get(&folded(name)).map_or(&[], Vec::as_slice)
    }

    /// Those that have this very name; or else those that end in it; or else those that have the
    /// longest end of it.
    pub fn meant_by(&self, name: &TableName) -> &[usize] {
        let parts = folded(name);
        let shorter = (1..parts.len()).map(|start| self.by_whole.get(&parts[start..]));
        let mut groups = [self.by_whole.get(&parts), self.by_end.get(&parts)]
            .into_iter()
            .chain(shorter)
            .flatten();
        groups.find(|numbers| !numbers.is_empty()).map_or(&[], Vec::as_slice)
    }
}

fn folded(name: &TableName) -> Vec<String> {
    name.0[name.0.len().saturating_sub(MOST_PARTS)..].iter().map(|part| fold_case(part)).collect()
}
