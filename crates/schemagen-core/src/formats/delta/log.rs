//! Which files of a log to read: the commits from the newest back, and then one checkpoint.

use std::collections::BTreeMap;

use serde_json::Value;

use super::actions::State;
use super::checkpoint;
use crate::limits::MAX_SCHEMA_BYTES;
use crate::sources::{Location, Need, Opened, Search, Source, read_ahead};
use crate::{Error, Result};

type File = Source<'static>;

pub(super) fn current_state(folder: &Location) -> Result<State> {
    let hinted = hinted_version(folder)?;
    let mut log = Log::list(folder, hinted)?;
    if hinted.is_some() && log.newest_checkpoint().is_none() {
        log = Log::list(folder, None)?;
    }
    let checkpoint =
        log.newest_checkpoint().and_then(|key| Some((key.0, log.checkpoints.remove(&key)?)));
    let base = checkpoint.as_ref().map(|(version, _)| *version);
    let newest = log.commits.keys().next_back().copied().max(base);
    let newest =
        newest.ok_or_else(|| Error::schema("the log of this Delta table has no commit"))?;
    let is_lost = |later: &u64| *later > newest;
    if let Some(later) = log
        .checkpoints
        .keys()
        .map(|key| key.0)
        .chain(log.checksums.keys().copied())
        .chain(hinted)
        .find(is_lost)
    {
        return Err(missing(later));
    }

    let mut commits = Vec::new();
    for version in (0..=newest).rev().take_while(|version| Some(*version) > base) {
        commits.push(log.commits.remove(&version).ok_or_else(|| missing(version))?);
    }
    read_ahead(&mut commits, Need::All);
    let mut state = State::default();
    let files = log.checksums.remove(&newest).into_iter().chain(commits);
    for file in files.chain(checkpoint.into_iter().flat_map(|(_, parts)| parts.into_values())) {
        if state.is_complete() {
            break;
        }
        let name = file.name().to_owned();
        let add = match name.rsplit('.').next() {
            Some("crc") => State::add_checksum,
            Some("json") => State::add_lines,
            _ => checkpoint::add,
        };
        file.open()
            .and_then(|opened: Opened| add(&mut state, opened))
            .map_err(|error| error.in_file(name))?;
    }
    Ok(state)
}

fn missing(version: u64) -> Error {
    let message = format!(
        "version {version} is missing from the log of this Delta table, and may have changed the schema"
    );
    Error::schema(message).with_hint("pass a whole copy of the table")
}

/// Where to start listing. This may be stale or damaged, but the log cannot end before it.
fn hinted_version(folder: &Location) -> Result<Option<u64>> {
    let Some(file) = folder.join("_last_checkpoint").file()? else { return Ok(None) };
    // A writer may replace it at any moment.
    let bytes = file.open().and_then(|opened| opened.read_up_to(MAX_SCHEMA_BYTES)).ok().flatten();
    Ok(serde_json::from_slice::<Value>(&bytes.unwrap_or_default())
        .ok()
        .and_then(|hint| hint["version"].as_u64()))
}

#[derive(Default)]
struct Log {
    commits: BTreeMap<u64, File>,
    checksums: BTreeMap<u64, File>,
    /// By version and number of parts, the parts that are there.
    checkpoints: BTreeMap<(u64, u64), BTreeMap<u64, File>>,
}

impl Log {
    fn list(folder: &Location, from: Option<u64>) -> Result<Self> {
        let (after, mut log) = (from.map(|version| format!("{version:020}")), Self::default());
        for file in folder.files(Search { after: after.as_deref(), ..Search::default() })? {
            let name = file.relative().to_string_lossy().into_owned();
            let Some((Ok(version), rest)) = name
                .split_once('.')
                .filter(|(digits, _)| digits.len() == 20)
                .map(|(digits, rest)| (digits.parse(), rest))
            else {
                continue;
            };
            let (part, count) = match Vec::from_iter(rest.split('.'))[..] {
                ["json"] => {
                    log.commits.insert(version, file);
                    continue;
                }
                ["crc"] => {
                    log.checksums.insert(version, file);
                    continue;
                }
                // A writer failed before its first byte.
                _ if file.size() == Some(0) => continue,
                ["checkpoint", "parquet"] | ["checkpoint", _, "parquet" | "json"] => (1, 1),
                ["checkpoint", part, count, "parquet"]
                    if let (Ok(part), Ok(count)) = (part.parse(), count.parse()) =>
                {
                    (part, count)
                }
                _ => continue,
            };
            log.checkpoints.entry((version, count)).or_default().insert(part, file);
        }
        Ok(log)
    }

    /// One that lacks a part is of no use.
    fn newest_checkpoint(&self) -> Option<(u64, u64)> {
        let whole = self
            .checkpoints
            .iter()
            .rfind(|((_, count), parts)| parts.keys().copied().eq(1..=*count));
        whole.map(|(key, _)| *key)
    }
}
