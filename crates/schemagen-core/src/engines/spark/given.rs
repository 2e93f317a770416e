//! The paths that stand for other files in Spark than they do here.

use std::collections::HashSet;

use serde_json::Value;

use super::partitions::unescape;
use crate::engines::{DataFile, Effect, GivenPath, Obstacle};
use crate::{Path, Remedy};

pub(super) fn judge(given: &[&dyn GivenPath], files: &[&dyn DataFile]) -> Vec<Obstacle> {
    let mut obstacles: Vec<_> = given.iter().filter_map(|path| as_glob(*path, files)).collect();
    if let [only] = given {
        obstacles.extend(as_stream_output(*only, files));
    }
    obstacles
}

/// To Spark every path is a glob, in which `**` is just `*`.
fn as_glob(given: &dyn GivenPath, files: &[&dyn DataFile]) -> Option<Obstacle> {
    let (text, length) = (given.path().to_string_lossy(), given.path().components().count());
    if !given.is_glob() && (text.contains('[') && text.contains(']') || text.contains('{')) {
        let why = "Spark takes its brackets for a glob, and finds nothing";
        return Some(obstacle(&format!("a path is {text}"), why, Effect::FailsLoad));
    }
    let (start, _) = text.split_once("**").filter(|_| given.is_glob())?;
    let is_at_other_depth = |file: &&&dyn DataFile| {
        file.path().starts_with(start) && file.path().components().count() - file.depth() != length
    };
    let missed = files.iter().find(is_at_other_depth)?;
    let what = format!("{text} matches {}", missed.path().display());
    Some(obstacle(
        &what,
        "in Spark `**` is one folder; give the folder, with recursiveFileLookup and pathGlobFilter",
        Effect::LosesRecords,
    ))
}

/// Of the folder that a stream wrote, Spark reads only the files in the stream's log.
fn as_stream_output(folder: &dyn GivenPath, files: &[&dyn DataFile]) -> Option<Obstacle> {
    let log = match folder.text_in("_spark_metadata")? {
        Ok(log) => log,
        Err(error) => {
            let what = format!("the log in _spark_metadata cannot be read ({error})");
            return Some(obstacle(&what, "Spark goes by that log", Effect::FailsLoad));
        }
    };
    let entries = log.lines().filter_map(|line| line.parse::<Value>().ok());
    let names: HashSet<_> = entries
        .filter_map(|entry| Some(unescape(entry["path"].as_str()?.rsplit('/').next()?)))
        .collect();
    let is_logged = |file: &dyn DataFile| {
        names.contains(&*file.path().file_name().unwrap_or_default().to_string_lossy())
    };
    let missed = files.iter().find(|file| !is_logged(**file) && file.is_wanted())?;
    let what = format!("{} is not in the log in _spark_metadata", missed.path().display());
    Some(obstacle(&what, "Spark reads only the files that are", Effect::LosesRecords))
}

fn obstacle(what: &str, why: &str, effect: Effect) -> Obstacle {
    Obstacle::of_data(Path::ROOT, what, why, effect, Remedy::RewriteFiles)
}
