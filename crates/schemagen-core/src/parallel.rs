//! The same work for each of many tables or files, on several threads. No thread outlives a call,
//! so a program may fork afterwards.

use std::thread;

/// For fewer items, a thread costs more than it saves.
const MIN_SHARE: usize = 8;
const MAX_WAITING: usize = 64;
/// As much as a main thread has, for the deepest schema.
const STACK_BYTES: usize = 8 << 20;

/// The results in order, made on a thread for each core.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    map_on(if items.len() > MIN_SHARE { cores() } else { 1 }, items, work)
}

/// The results in order, made on no more than so many threads.
pub fn map_on<T: Sync, R: Send>(
    threads: usize,
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    map_in_shares(items.len().div_ceil(threads.max(1)).max(MIN_SHARE), items, work)
}

/// The results in order, of work that mostly waits for a server.
pub fn map_waiting<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    map_in_shares(items.len().div_ceil(MAX_WAITING), items, work)
}

fn map_in_shares<T: Sync, R: Send>(
    share_size: usize,
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let work_on = |share: &[T]| share.iter().map(&work).collect::<Vec<R>>();
    if share_size >= items.len() {
        return work_on(items);
    }
    thread::scope(|scope| {
        let start = |share| {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            (share, builder.spawn_scoped(scope, move || work_on(share)))
        };
        let workers: Vec<_> = items.chunks(share_size).map(start).collect();
        let mut results = Vec::with_capacity(items.len());
        for (share, worker) in workers {
            results.extend(match worker {
                Ok(worker) => worker.join().unwrap_or_else(|why| std::panic::resume_unwind(why)),
                // The system has no more threads to give.
                Err(_) => work_on(share),
            });
        }
        results
    })
}
