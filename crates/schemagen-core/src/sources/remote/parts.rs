//! One object as a stream, for which several ranges are on their way at once.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::atomic::Ordering::Relaxed;

use super::Object;
use crate::sources::compression::ByteStream;

/// Smaller parts cost the server more, and larger ones leave fewer on their way.
const PART_BYTES: u64 = 8 << 20;
/// For all readers of one store together, which bounds the memory.
const MAX_PARTS_AHEAD: usize = 10;
/// Who has read this much wants more than a header.
const HEADER_BYTES: u64 = 32 << 10;

pub(in crate::sources) struct Parts {
    object: Object,
    size: u64,
    current: ByteStream<'static>,
    ahead: VecDeque<ByteStream<'static>>,
    /// Up to where bytes have been asked for, and read.
    asked: u64,
    given: u64,
}

impl Parts {
    /// `start` gives the first `length` bytes of the object.
    pub fn new(object: Object, size: u64, start: ByteStream<'static>, length: u64) -> Self {
        Self { object, size, current: start, ahead: VecDeque::new(), asked: length, given: 0 }
    }

    fn ask(&mut self) -> ByteStream<'static> {
        let start = self.asked;
        self.asked = self.size.min(start + PART_BYTES);
        self.object.fetch(start..self.asked)
    }

    fn ask_ahead(&mut self) {
        let one_more = |count| (count < MAX_PARTS_AHEAD).then_some(count + 1);
        while self.asked < self.size
            && self.object.store.parts_ahead().fetch_update(Relaxed, Relaxed, one_more).is_ok()
        {
            let part = self.ask();
            self.ahead.push_back(part);
        }
    }

    fn next_part(&mut self) -> ByteStream<'static> {
        let Some(part) = self.ahead.pop_front() else { return self.ask() };
        self.object.store.parts_ahead().fetch_sub(1, Relaxed);
        part
    }
}

impl Read for Parts {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.given < self.size && !buffer.is_empty() {
            if self.given >= HEADER_BYTES {
                self.ask_ahead();
            }
            let length = self.current.read(buffer)?;
            if length > 0 {
                self.given += length as u64;
                return Ok(length);
            } else if self.asked == self.size && self.ahead.is_empty() {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            self.current = self.next_part();
        }
        Ok(0)
    }
}

impl Drop for Parts {
    fn drop(&mut self) {
        self.object.store.parts_ahead().fetch_sub(self.ahead.len(), Relaxed);
    }
}
