//! Where a result goes. A file is written whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::{Error, ErrorKind, Result, parallel};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;
const MAX_WRITERS: usize = 64;

/// Where a result goes.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Destination {
    /// The caller prints it.
    StandardOutput,
    /// A file, a device or a pipe.
    File(PathBuf),
}

impl Destination {
    /// A path as a command line gives it, where `-` is standard output.
    pub fn argument(path: &Path) -> Self {
        if path.as_os_str() == "-" || descriptor(path).is_some_and(|number| number == 1) {
            Self::StandardOutput
        } else {
            Self::File(path.to_owned())
        }
    }

    /// The path, unless this is standard output.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::StandardOutput => None,
            Self::File(path) => Some(path),
        }
    }

    /// Whether this is a file that already holds exactly `content`.
    pub fn is_current(&self, content: &[u8]) -> bool {
        let Some(path) = self.path() else { return false };
        path.metadata().is_ok_and(|file| file.is_file() && file.len() == content.len() as u64)
            && fs::read(path).is_ok_and(|old| old == content)
    }

    /// Writes each file that would change, so that nothing built from the others goes stale.
    /// If one of them may not be replaced, none is. Returns how many were written.
    pub fn write_all<'a>(results: impl IntoIterator<Item = (&'a Self, &'a [u8])>) -> Result<usize> {
        let mut changed = Vec::new();
        for (destination, content) in results {
            if let Some(path) = destination.path()
                && !destination.is_current(content)
            {
                check_replaceable(path).map_err(|error| error.in_file(path.display()))?;
                changed.push((path, content));
            }
        }
        // A device, a pipe or a file that the shell has opened is written to, not replaced.
        let is_stream = |(path, _): &(&Path, _)| {
            path.metadata().is_ok_and(|old| !old.is_file() || descriptor(path).is_some())
        };
        let (streams, files): (Vec<_>, Vec<_>) = changed.iter().copied().partition(is_stream);
        for (path, content) in streams {
            let outcome = File::options()
                .append(true)
                .open(path)
                .and_then(|mut stream| stream.write_all(content));
            outcome.map_err(|error| Error::from(error).in_file(path.display()))?;
        }
        without_interruption(|| replace_all(&files))?;
        Ok(changed.len())
    }
}

/// A rename needs no right to the old file, so that right is asked for here.
fn check_replaceable(path: &Path) -> Result<()> {
    match path.metadata() {
        Ok(old) if old.is_dir() => Err(io::Error::from(io::ErrorKind::IsADirectory).into()),
        Ok(old) if old.is_file() && old.permissions().readonly() => {
            Err(Error::new(ErrorKind::Io, "this file is read-only"))
        }
        Ok(old) if old.is_file() => Ok(File::options().append(true).open(path).map(drop)?),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
        _ => Ok(()),
    }
}

/// Each file waits for the disk, which takes many at once nearly as fast as one.
fn replace_all(files: &[(&Path, &[u8])]) -> Result<()> {
    let outcomes = parallel::map_on(MAX_WRITERS, files, |(path, content)| {
        replace(path, content).map_err(|error| Error::from(error).in_file(path.display()))
    });
    outcomes.into_iter().collect()
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    // A link stays a link.
    let path = resolved(path);
    if let Some(folder) = path.parent().filter(|folder| !folder.is_dir()) {
        fs::create_dir_all(folder)?;
    }
    // The draft takes the old file's mode and owner.
    let mut draft = AtomicWriteFile::open(path)?;
    draft.write_all(content)?;
    draft.commit()
}

/// Holds back Ctrl-C and the like, which would leave a draft behind.
#[cfg(unix)]
fn without_interruption(work: impl FnOnce() -> Result<()>) -> Result<()> {
    use nix::sys::signal::{SigSet, SigmaskHow, Signal};
    let held = Signal::SIGINT | Signal::SIGTERM | Signal::SIGHUP | Signal::SIGQUIT;
    let before = SigSet::thread_swap_mask(&held, SigmaskHow::SIG_BLOCK).map_err(io::Error::from)?;
    let outcome = work();
    before.thread_set_mask().map_err(io::Error::from)?;
    outcome
}

#[cfg(not(unix))]
fn without_interruption(work: impl FnOnce() -> Result<()>) -> Result<()> {
    work()
}

/// The path itself, then each place that its links lead to.
fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS)
}

/// The number of the open file that a path such as `/dev/stdout` stands for.
fn descriptor(path: &Path) -> Option<u32> {
    link_chain(path).find_map(|link| {
        let folder = link.parent()?.canonicalize().ok()?;
        let lists_descriptors =
            folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd");
        if lists_descriptors { link.file_name()?.to_str()?.parse().ok() } else { None }
    })
}

/// The absolute path with no links in it, also of a file that is not there yet.
pub(super) fn resolved(path: &Path) -> PathBuf {
    if path.exists()
        && let Ok(existing) = path.canonicalize()
    {
        return existing;
    }
    let target = link_chain(path).last().unwrap_or_default();
    let target = std::path::absolute(&target).unwrap_or(target);
    let existing = target.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new(""));
    let mut known = existing.canonicalize().unwrap_or_default();
    for part in target.strip_prefix(existing).unwrap_or(&target).components() {
        if part == Component::ParentDir {
            known.pop();
        } else {
            known.push(part);
            if known.is_symlink() {
                known = known.canonicalize().unwrap_or(known);
            }
        }
    }
    known
}

/// The same for every name of one regular file.
#[derive(PartialEq, Eq, Hash)]
pub struct FileId(#[cfg(unix)] (u64, u64), #[cfg(not(unix))] PathBuf);

impl FileId {
    /// `None` unless a regular file is there.
    #[cfg(unix)]
    pub fn of(path: &Path) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        // `new/../old.json` names a file only once its folder has been made.
        let file = path.metadata().or_else(|_| resolved(path).metadata()).ok()?;
        file.is_file().then(|| Self((file.dev(), file.ino())))
    }

    /// `None` unless a regular file is there.
    #[cfg(not(unix))]
    pub fn of(path: &Path) -> Option<Self> {
        let path = resolved(path);
        path.is_file().then_some(Self(path))
    }
}
