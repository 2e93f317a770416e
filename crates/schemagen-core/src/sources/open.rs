//! The bytes of a source: as a stream, and in ranges where the source allows it.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Source;
use super::compression::{ByteStream, Compression};
use super::input::Origin;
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
        let (stored, blob): (ByteStream, _) = match self.origin {
            Origin::Path(path) | Origin::Lines(path, _) => open_file(File::open(path)?)?,
            Origin::StandardInput => (Box::new(io::stdin()), None),
            Origin::Stream(reader) => (reader, None),
        };
        let stored_size = blob.as_ref().map(Blob::size);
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

    /// Words an error of the reader, which is the system's or else a decompressor's.
    pub fn read_error(error: io::Error) -> Error {
        if error.raw_os_error().is_some() {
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
    let blob = Blob { file: Arc::new(file), size: metadata.len() };
    Ok((Box::new(blob.reader(0..blob.size, None)), Some(blob)))
}

/// The first bytes, and a reader that still gives them.
fn peek(mut reader: ByteStream) -> io::Result<(Vec<u8>, ByteStream)> {
    let mut start = Vec::with_capacity(START_BYTES as usize);
    reader.by_ref().take(START_BYTES).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(reader))))
}

/// Bytes of a known size, of which several threads can read any range at once.
#[derive(Clone)]
pub struct Blob {
    file: Arc<File>,
    size: u64,
}

impl Blob {
    /// In bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Fills `buffer` with the bytes from `offset` on.
    #[cfg(unix)]
    pub fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        std::os::unix::fs::FileExt::read_exact_at(&*self.file, buffer, offset)
    }

    /// Fills `buffer` with the bytes from `offset` on.
    #[cfg(not(unix))]
    pub fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        // Seeking and reading must be one step, since threads share the file.
        static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
        let _turn = TURN.lock();
        io::Seek::seek(&mut &*self.file, io::SeekFrom::Start(offset))?;
        (&*self.file).read_exact(buffer)
    }

    /// A range as a stream. The bytes that it gives are added to `count`.
    pub fn reader<'a>(
        &self,
        range: Range<u64>,
        count: Option<&'a AtomicU64>,
    ) -> impl Read + Send + use<'a> {
        Counted { reader: RangeReader { blob: self.clone(), range }, count }
    }
}

struct RangeReader {
    blob: Blob,
    range: Range<u64>,
}

impl Read for RangeReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.range.end.saturating_sub(self.range.start);
        let length = left.min(buffer.len() as u64) as usize;
        self.blob.read_at(&mut buffer[..length], self.range.start)?;
        self.range.start += length as u64;
        Ok(length)
    }
}

struct Counted<'a, R> {
    reader: R,
    count: Option<&'a AtomicU64>,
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
