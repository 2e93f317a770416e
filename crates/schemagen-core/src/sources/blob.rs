//! Bytes that can be read in any order.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use super::open::Counted;
use super::remote::Object;

/// Bytes of a known size, of which several threads can read any range at once.
#[derive(Clone)]
pub struct Blob {
    pub(super) content: Arc<Content>,
    pub(super) size: u64,
}

pub(super) enum Content {
    File(File),
    Object(Object),
    Memory(Vec<u8>),
}

impl Blob {
    pub(super) fn new(content: Content, size: u64) -> Self {
        Self { content: Arc::new(content), size }
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Whether each read costs a request, so that many small ones are slow.
    pub fn is_remote(&self) -> bool {
        matches!(*self.content, Content::Object(_))
    }

    /// Fills `buffer` with the bytes from `offset` on.
    pub fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        let end = offset.saturating_add(buffer.len() as u64);
        if end > self.size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        match &*self.content {
            Content::File(file) => read_file_at(file, buffer, offset),
            Content::Object(object) => object.fetch(offset..end).read_exact(buffer),
            Content::Memory(bytes) => (&bytes[offset as usize..]).read_exact(buffer),
        }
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

#[cfg(unix)]
fn read_file_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(not(unix))]
fn read_file_at(mut file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    // Seeking and reading must be one step, since threads share the file.
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = TURN.lock();
    io::Seek::seek(&mut file, io::SeekFrom::Start(offset))?;
    file.read_exact(buffer)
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
