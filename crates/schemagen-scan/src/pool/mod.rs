//! Hands pieces of the inputs to threads, each with a visitor of its own.

mod ledger;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use schemagen_core::engines::Encoding;
use schemagen_core::sources::{Need, Source, read_ahead};
use schemagen_core::{Error, ErrorKind, Result};

pub use ledger::Location;
pub(crate) use ledger::{Ledger, Place};

use crate::ReaderOptions;
use crate::input::Splitter;
use crate::scanner::{Rules, Visitor, Workspace, scan_piece};

/// Small enough that a piece is still in the core's cache when it is scanned.
const PIECE_BYTES: usize = 256 << 10;
/// Without optimisation, the scanner's inlined loops have very large frames.
const STACK_BYTES: usize = 16 << 20;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// How far a scan has come.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress {
    /// Bytes read, as they are stored.
    pub done: u64,
    /// All bytes, unless there is a stream among the inputs.
    pub total: Option<u64>,
}

/// How to read the data, for [`Infer`](crate::Infer) and [`Check`](crate::Check) alike.
#[derive(Clone, Default)]
pub struct Scan {
    /// Spark's reader options.
    pub options: ReaderOptions,
    /// All cores if `None`.
    pub threads: Option<usize>,
    /// Called on the calling thread, ten times a second. Returning false stops the scan.
    pub on_progress: Option<Arc<dyn Fn(Progress) -> bool + Send + Sync>>,
    /// The size of the pieces that threads take. It changes no result.
    pub piece_bytes: Option<usize>,
}

/// A visitor that can tell where it saw something.
pub(crate) trait PieceVisitor: Visitor + Send {
    /// Positions that follow are relative to `start`.
    fn begin_piece(&mut self, start: Place);

    /// The positions in this piece whose lines will be asked for.
    fn take_marks(&mut self) -> Vec<usize>;

    /// A reason to stop the scan.
    fn reason_to_stop(&self) -> Option<Error> {
        None
    }
}

type Shared<'a> = Arc<Mutex<Splitter<'a>>>;

struct Pool<'a> {
    rules: &'a Rules,
    encoding: Option<Encoding>,
    piece_bytes: usize,
    unopened: Mutex<std::iter::Zip<std::ops::RangeFrom<u32>, std::vec::IntoIter<Source<'a>>>>,
    open: Mutex<Vec<(u32, Shared<'a>)>>,
    /// Held to read while an input is being opened, so that idle threads wait for it.
    opening: std::sync::RwLock<()>,
    ledger: Mutex<Ledger>,
    progress: &'a AtomicU64,
    is_stopped: AtomicBool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Scan {
    /// Returns the visitors, which between them have seen every record once. Each saw its own in order.
    pub(crate) fn run<V: PieceVisitor>(
        &self,
        mut sources: Vec<Source>,
        rules: &Rules,
        new_visitor: impl Fn() -> V + Sync,
    ) -> Result<(Vec<V>, Ledger)> {
        read_ahead(&mut sources, Need::All);
        let piece_bytes = self.piece_bytes.unwrap_or(PIECE_BYTES).max(1);
        let sizes: Option<Vec<u64>> =
            self.on_progress.as_ref().and_then(|_| sources.iter().map(Source::size).collect());
        let total = sizes.map(|sizes| sizes.iter().sum());
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.threads.unwrap_or(cores).clamp(1, cores.max(64));
        let progress = AtomicU64::new(0);
        let pool = Pool {
            rules,
            encoding: self.options.reading.encoding,
            piece_bytes,
            ledger: Mutex::new(Ledger::new(&sources, rules)),
            unopened: Mutex::new((0..).zip(sources)),
            open: Mutex::default(),
            opening: std::sync::RwLock::default(),
            progress: &progress,
            is_stopped: AtomicBool::new(false),
        };
        let visitors = std::thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for _ in 0..threads {
                let (sender, pool, new_visitor) = (sender.clone(), &pool, &new_visitor);
                std::thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, move || sender.send(pool.work(new_visitor)).is_ok())?;
            }
            drop(sender);
            let mut visitors = Vec::new();
            loop {
                match results.recv_timeout(PROGRESS_INTERVAL) {
                    Ok(finished) => visitors.extend(finished),
                    Err(mpsc::RecvTimeoutError::Disconnected) => return Ok::<_, Error>(visitors),
                    Err(mpsc::RecvTimeoutError::Timeout) => {
                        let now = Progress { done: progress.load(Relaxed), total };
                        pool.is_stopped.fetch_or(
                            self.on_progress.as_ref().is_some_and(|report| !report(now)),
                            Relaxed,
                        );
                    }
                }
            }
        })?;
        if pool.is_stopped.load(Relaxed) {
            return Err(Error::new(ErrorKind::Interrupted, "the scan was stopped"));
        }
        let ledger = pool.ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok((visitors, ledger.close()?))
    }
}

impl<'a> Pool<'a> {
    fn work<V: PieceVisitor>(&self, new_visitor: impl Fn() -> V) -> Vec<V> {
        let (mut visitors, mut visitor, mut buffer) = (Vec::new(), new_visitor(), Vec::new());
        let (mut last_source, mut workspace) = (0, Workspace::new());
        while let Some((source, splitter)) = self.next_source() {
            if source < last_source {
                visitors.push(std::mem::replace(&mut visitor, new_visitor()));
            }
            last_source = source;
            while self.scan_next(source, &splitter, &mut visitor, &mut buffer, &mut workspace) {}
            lock(&self.open).retain(|(open, _)| *open != source);
        }
        visitors.push(visitor);
        visitors
    }

    /// A thread takes an input of its own while there are any, and then helps with another's.
    fn next_source(&self) -> Option<(u32, Shared<'a>)> {
        loop {
            let opening = self.opening.read();
            let Some((source, content)) = lock(&self.unopened).next() else { break };
            let start = Place { source, offset: 0 };
            if !self.is_wanted(start) {
                break;
            }
            match Splitter::open(content, self.encoding, self.progress) {
                Ok(splitter) => {
                    lock(&self.ledger).layout.merge(splitter.layout);
                    let shared = (source, Arc::new(Mutex::new(splitter)));
                    lock(&self.open).push(shared.clone());
                    return Some(shared);
                }
                Err(error) => lock(&self.ledger).fail_at_start(source, error),
            }
            drop(opening);
        }
        drop(self.opening.write());
        lock(&self.open).iter().min_by_key(|(_, splitter)| Arc::strong_count(splitter)).cloned()
    }

    /// Nothing after the first error matters.
    fn is_wanted(&self, place: Place) -> bool {
        !self.is_stopped.load(Relaxed) && !lock(&self.ledger).has_failed_before(place)
    }

    fn scan_next<V: PieceVisitor>(
        &self,
        source: u32,
        splitter: &Shared,
        visitor: &mut V,
        buffer: &mut Vec<u8>,
        workspace: &mut Workspace,
    ) -> bool {
        let (start, next) = {
            let mut splitter = lock(splitter);
            (
                Place { source, offset: splitter.offset },
                splitter.next(buffer, self.piece_bytes, self.rules),
            )
        };
        let loaded = match next {
            Ok(Some(piece)) if let Err(error) = piece.load(buffer) => Err((error.into(), 0)),
            other => other,
        };
        let piece = match loaded {
            Ok(Some(piece)) if self.is_wanted(start) => piece,
            Ok(_) => return false,
            Err((error, filled)) => {
                lock(&self.ledger).fail_after(start, &buffer[..filled], error);
                return false;
            }
        };
        visitor.begin_piece(start);
        let seen = scan_piece(buffer, &piece, self.rules, visitor, workspace);
        let entry = ledger::LedgerEntry::new(
            start,
            &buffer[..piece.length],
            seen,
            visitor.take_marks(),
            self.rules,
        );
        let mut ledger = lock(&self.ledger);
        ledger.add(entry);
        if let Some(error) = visitor.reason_to_stop() {
            ledger.fail_at_start(source, error);
        }
        true
    }
}
