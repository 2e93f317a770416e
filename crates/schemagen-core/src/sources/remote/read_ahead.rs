//! Asks for the next objects while the earlier ones are being read.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::Object;
use crate::sources::Source;
use crate::sources::compression::ByteStream;
use crate::sources::input::Origin;

const MAX_OBJECTS: usize = 100;
const MAX_BYTES: u64 = 32 << 20;

/// How much of each source is likely to be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// A schema, or a header.
    Start,
    /// Every byte.
    All,
}

impl Need {
    /// How many bytes of an object the first request is for.
    pub(in crate::sources) fn first_bytes(self, object: &Object) -> u64 {
        object.size.unwrap_or(0).min(if self == Self::All { 4 << 20 } else { 64 << 10 })
    }
}

/// Says that these sources will be opened in about this order. Nothing is asked for until the
/// first one is, and local files are left alone.
pub fn read_ahead<'s, 'a: 's>(sources: impl IntoIterator<Item = &'s mut Source<'a>>, need: Need) {
    let (mut objects, mut turns) = (Vec::new(), Vec::new());
    for source in sources {
        if let Origin::Object(object, turn) = &mut source.origin {
            objects.push(object.clone());
            turns.push(turn);
        }
    }
    let queue = Arc::new(Queue { objects, need, asked: Mutex::default() });
    for (position, turn) in turns.into_iter().enumerate() {
        *turn = Some(Turn { queue: queue.clone(), position });
    }
}

struct Queue {
    objects: Vec<Object>,
    need: Need,
    asked: Mutex<Asked>,
}

/// The first bytes of the objects that are yet to be opened.
#[derive(Default)]
struct Asked {
    starts: BTreeMap<usize, ByteStream<'static>>,
    bytes: u64,
    next: usize,
}

impl Queue {
    fn length(&self, position: usize) -> u64 {
        self.need.first_bytes(&self.objects[position])
    }

    fn ask(&self, position: usize) -> ByteStream<'static> {
        self.objects[position].fetch(0..self.length(position))
    }

    fn remove(&self, position: usize) -> Option<ByteStream<'static>> {
        let mut asked = self.asked.lock().unwrap_or_else(PoisonError::into_inner);
        let start = asked.starts.remove(&position)?;
        asked.bytes -= self.length(position);
        Some(start)
    }

    /// The further a reader has come, the likelier it is to go on.
    fn ask_after(&self, position: usize) {
        let mut asked = self.asked.lock().unwrap_or_else(PoisonError::into_inner);
        asked.next = asked.next.max(position + 1);
        while asked.next < self.objects.len()
            && asked.starts.len() < MAX_OBJECTS.min(16 + 8 * position)
            && asked.bytes < MAX_BYTES
        {
            let next = asked.next;
            asked.starts.insert(next, self.ask(next));
            asked.bytes += self.length(next);
            asked.next += 1;
        }
    }
}

/// An object's place in a queue.
pub(in crate::sources) struct Turn {
    queue: Arc<Queue>,
    position: usize,
}

impl Turn {
    /// The object's first bytes, and how many those are.
    pub fn take(self) -> (ByteStream<'static>, u64) {
        let (queue, position) = (&self.queue, self.position);
        let start = queue.remove(position).unwrap_or_else(|| queue.ask(position));
        queue.ask_after(position);
        (start, queue.length(position))
    }
}

/// A source that is never opened gives up its room.
impl Drop for Turn {
    fn drop(&mut self) {
        self.queue.remove(self.position);
    }
}
