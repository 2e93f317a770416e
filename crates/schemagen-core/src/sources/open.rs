//! The bytes of a source, with any compression undone.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::sync::atomic::{AtomicU64, Ordering};

use super::blob::Content;
use super::compression::{ByteStream, Compression};
use super::input::Origin;
use super::remote::{Object, Parts, Turn};
use super::{Blob, Need, Source};
use crate::engines::Packing;
use crate::{Error, ErrorKind, Result};

/// Enough to know a tar archive, whose mark comes latest.
const START_BYTES: u64 = 512;

/// A source that is ready to be read, with any compression undone.
pub struct Opened<'a> {
    /// The first bytes, to tell what it is by.
    pub start: Vec<u8>,
    /// All bytes, those of `start` included.
    pub reader: Box<dyn Read + Send + 'a>,
    /// The same bytes, if they can be read in any order.
    pub blob: Option<Blob>,
    /// How they were stored.
    pub packing: Packing,
    /// The bytes as they were stored, if that is known.
    pub stored_size: Option<u64>,
}

impl<'a> Source<'a> {
    /// Opens the source.
    pub fn open(self) -> Result<Opened<'a>> {
        self.open_counting(None)
    }

    /// Like [`open`](Self::open). The stored bytes that the reader takes are added to `count`.
    pub fn open_counting(self, count: Option<&'a AtomicU64>) -> Result<Opened<'a>> {
        let remote_size = self.is_remote().then(|| self.size()).flatten();
        let (stored, blob): (ByteStream, _) = match self.origin {
            Origin::Path(path) | Origin::Lines(path, _) => open_file(File::open(path)?)?,
            Origin::StandardInput => (Box::new(io::stdin()), None),
            Origin::Stream(reader) => (reader, None),
            Origin::Object(object, turn) => open_object(object, turn),
            Origin::Table(..) => return Err(io::Error::from(io::ErrorKind::IsADirectory).into()),
        };
        let stored_size = blob.as_ref().map(Blob::size).or(remote_size);
        let (start, reader) = peek(Box::new(Counted { reader: stored, count }))?;
        let Some(compression) = Compression::of(&start) else {
            return Ok(Opened { start, reader, blob, packing: Packing::Plain, stored_size });
        };
        let (start, reader) = peek(compression.undo(reader)?).map_err(Opened::read_error)?;
        Ok(Opened { start, reader, blob: None, packing: compression.packing(), stored_size })
    }
}

impl Opened<'_> {
    /// All the bytes, unless there are more than `limit`.
    pub fn read_up_to(self, limit: u64) -> Result<Option<Vec<u8>>> {
        let size = self.blob.map_or(0, |blob| blob.size());
        if size > limit {
            return Ok(None);
        }
        let mut bytes = Vec::with_capacity(size as usize + 1);
        self.reader.take(limit + 1).read_to_end(&mut bytes).map_err(Self::read_error)?;
        Ok((bytes.len() as u64 <= limit).then_some(bytes))
    }

    /// The bytes, to be read in any order. A stream is taken whole, unless it is over `limit`.
    pub fn into_blob(self, limit: u64) -> Result<Option<Blob>> {
        if self.blob.is_some() {
            return Ok(self.blob);
        }
        let in_memory = |bytes: Vec<u8>| {
            let size = bytes.len() as u64;
            Blob::new(Content::Memory(bytes), size)
        };
        Ok(self.read_up_to(limit)?.map(in_memory))
    }

    /// Whether an error of the reader is the system's or a store's, and says nothing of the bytes.
    pub fn is_failure_to_read(error: &io::Error) -> bool {
        error.raw_os_error().is_some() || error.get_ref().is_some_and(|inner| inner.is::<Error>())
    }

    /// Words an error of the reader, which may also be a decompressor's.
    pub fn read_error(error: io::Error) -> Error {
        if Self::is_failure_to_read(&error) {
            return error.into();
        }
        let message = format!("the archive is cut off or damaged: {error}");
        Error::new(ErrorKind::Data, message).caused_by(error)
    }
}

fn open_file(file: File) -> io::Result<(ByteStream<'static>, Option<Blob>)> {
    let metadata = file.metadata()?;
    // The files of /proc say that they are empty, and are not.
    if !metadata.is_file() || metadata.len() == 0 {
        return Ok((Box::new(file), None));
    }
    let blob = Blob::new(Content::File(file), metadata.len());
    Ok((Box::new(blob.reader(0..blob.size, None)), Some(blob)))
}

fn open_object(object: Object, turn: Option<Turn>) -> (ByteStream<'static>, Option<Blob>) {
    let Some(size) = object.size else { return (object.store.fetch(&object, None), None) };
    let (start, length) = turn.map(Turn::take).unwrap_or_else(|| {
        let length = Need::Start.first_bytes(&object);
        (object.fetch(0..length), length)
    });
    // What the first request brings whole is not asked for again in ranges.
    let blob = (length < size).then(|| Blob::new(Content::Object(object.clone()), size));
    (Box::new(Parts::new(object, size, start, length)), blob)
}

/// The first bytes, and a reader that still gives them.
fn peek(mut reader: ByteStream) -> io::Result<(Vec<u8>, ByteStream)> {
    let mut start = Vec::with_capacity(START_BYTES as usize);
    reader.by_ref().take(START_BYTES).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(reader))))
}

pub(super) struct Counted<'a, R> {
    pub reader: R,
    pub count: Option<&'a AtomicU64>,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        if let Some(count) = self.count {
            count.fetch_add(length as u64, Ordering::Relaxed);
        }
        Ok(length)
    }
}
