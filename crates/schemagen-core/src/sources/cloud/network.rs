//! Runs requests in the background, for callers that block. They may be in a runtime of their own.

use std::io::{self, Read};
use std::sync::Arc;

use bytes::{Buf, Bytes};
use futures::channel::mpsc;
use futures::executor::block_on;
use futures::{SinkExt, Stream, StreamExt};
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::task::AbortHandle;

use crate::sources::compression::ByteStream;
use crate::{Error, ErrorKind, Result};

/// Enough to decrypt what the fastest links deliver.
const MAX_THREADS: usize = 8;

/// Its threads end with its last copy, so a program may fork afterwards.
#[derive(Clone)]
pub(super) struct Network {
    handle: Handle,
    _threads: Arc<Threads>,
}

struct Threads(Option<Runtime>);

impl Drop for Threads {
    fn drop(&mut self) {
        // To wait for them would panic inside another runtime.
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

impl Network {
    pub fn start() -> Result<Self> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = (cores / 2).clamp(1, MAX_THREADS);
        let runtime = Builder::new_multi_thread().worker_threads(threads).enable_all().build()?;
        Ok(Self { handle: runtime.handle().clone(), _threads: Arc::new(Threads(Some(runtime))) })
    }

    pub fn wait<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<T> {
        let (sender, answer) = std::sync::mpsc::channel();
        self.handle.spawn(async move { sender.send(work.await).is_ok() });
        answer.recv().unwrap_or_else(|_| Err(broken_off()))
    }

    /// Starts to take a body now, and up to `room` pieces of it before any is read.
    pub fn read(
        &self,
        body: impl Stream<Item = Result<Bytes>> + Send + 'static,
        room: usize,
    ) -> ByteStream<'static> {
        let (mut sender, pieces) = mpsc::channel(room);
        let task = self.handle.spawn(async move {
            let mut body = std::pin::pin!(body);
            loop {
                let piece = body.next().await;
                let is_last = !matches!(piece, Some(Ok(_)));
                if sender.send(piece).await.is_err() || is_last {
                    return;
                }
            }
        });
        Box::new(Body {
            pieces,
            unread: Bytes::new(),
            end: None,
            task: task.abort_handle(),
            _network: self.clone(),
        })
    }
}

struct Body {
    /// `None` marks the end, so that a task that dies is not taken for one.
    pieces: mpsc::Receiver<Option<Result<Bytes>>>,
    unread: Bytes,
    end: Option<Result<()>>,
    task: AbortHandle,
    /// A body may outlive its store.
    _network: Network,
}

impl Read for Body {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread.is_empty() {
            if let Some(end) = self.end.clone() {
                return end.map(|()| 0).map_err(io::Error::other);
            }
            match block_on(self.pieces.next()).unwrap_or_else(|| Some(Err(broken_off()))) {
                Some(Ok(piece)) => self.unread = piece,
                Some(Err(error)) => self.end = Some(Err(error)),
                None => self.end = Some(Ok(())),
            }
        }
        (&mut self.unread).reader().read(buffer)
    }
}

impl Drop for Body {
    fn drop(&mut self) {
        self.task.abort();
    }
}

fn broken_off() -> Error {
    Error::new(ErrorKind::Io, "the request was broken off")
}
