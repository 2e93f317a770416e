//! Cuts one input into pieces that end between records.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use schemagen_core::engines::{Encoding, Layout, Packing};
use schemagen_core::formats::refuse_as_data;
use schemagen_core::sources::{Blob, Opened, Source};
use schemagen_core::{Error, ErrorKind, Result};

use super::cuts::{bracket_cut, line_cut};
use crate::MAX_RECORD_BYTES;
use crate::scanner::{Framing, PADDING, Resume, Rules, Workspace, last_record_start};

pub(crate) struct Piece {
    /// Where it starts in the decoded input.
    pub offset: u64,
    pub length: usize,
    pub resume: Resume,
    /// It was cut after a comma of a top-level array, so it may end inside that array.
    pub goes_on: bool,
    /// Where to read it from, if it is not in the buffer yet.
    unread: Option<Blob>,
}

impl Piece {
    /// Reads the piece, if the splitter left that to be done outside its lock, and pads it.
    pub fn load(&self, buffer: &mut Vec<u8>) -> io::Result<()> {
        pad(buffer, self.length);
        match &self.unread {
            Some(blob) => blob.read_at(&mut buffer[..self.length], self.offset),
            None => Ok(()),
        }
    }
}

pub(crate) struct Splitter<'a> {
    /// A plain file, and its end. While lines can be found in it, threads read it side by side.
    seekable: Option<(Blob, u64)>,
    reader: Box<dyn Read + Send + 'a>,
    /// What was read past the last cut.
    carry: Vec<u8>,
    pub offset: u64,
    resume: Resume,
    is_done: bool,
    /// What is known of the file before its records are read.
    pub layout: Layout,
    /// For the text in which only a scan can find where records start.
    workspace: Option<Box<Workspace>>,
    progress: &'a AtomicU64,
}

impl<'a> Splitter<'a> {
    pub fn open(
        source: Source<'a>,
        encoding: Option<Encoding>,
        progress: &'a AtomicU64,
    ) -> Result<Self> {
        let (line_range, named_packing) =
            (source.line_range(), source.path().map(Packing::named_by));
        let opened = source.open_counting(Some(progress))?;
        refuse_as_data(&opened.start)?;
        let layout = layout_at_start(&opened, named_packing);
        // An object's reader already asks for several ranges at once.
        let (mut reader, mut blob) = (opened.reader, opened.blob.filter(|blob| !blob.is_remote()));
        let stated = encoding.and_then(decoder_for);
        if layout.has_utf16_mark() || stated.is_some() {
            let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
            // Asked for less than a character at the very end, the decoder gives only a part of it.
            reader =
                Box::new(BufReader::new(decoder.encoding(stated).bom_override(true).build(reader)));
            blob = None;
        }
        let (offset, seekable) = match (blob, line_range) {
            (Some(blob), Some(range)) => {
                let first = line_start(&blob, range.start)?;
                let end = line_start(&blob, range.end)?.max(first);
                (first, Some((blob, end)))
            }
            (Some(blob), None) => (0, Some((blob.clone(), blob.size()))),
            (None, Some(range)) if range.start > 0 => {
                // What cannot be read in ranges is read whole by whoever has its start.
                reader = Box::new(io::empty());
                (0, None)
            }
            _ => (0, None),
        };
        Ok(Self {
            seekable,
            reader,
            carry: Vec::new(),
            offset,
            resume: Resume::NewLine,
            is_done: false,
            layout,
            workspace: None,
            progress,
        })
    }

    /// The next piece of about `size` bytes. On an error, `buffer[..filled]` is what came before it.
    pub fn next(
        &mut self,
        buffer: &mut Vec<u8>,
        size: usize,
        rules: &Rules,
    ) -> Result<Option<Piece>, (Error, usize)> {
        if self.is_done {
            return Ok(None);
        }
        let mut filled = 0;
        let piece = match self.next_unread(size, rules) {
            Ok(Some(piece)) => Ok(piece),
            Ok(None) => self.next_read(buffer, &mut filled, size, rules),
            Err(error) => Err(error.into()),
        };
        self.is_done |= piece.is_err();
        piece.map(Some).map_err(|error| (error, filled))
    }

    fn next_unread(&mut self, size: usize, rules: &Rules) -> io::Result<Option<Piece>> {
        let Some((blob, end)) = self.seekable.clone() else { return Ok(None) };
        let left = usize::try_from(end - self.offset).unwrap_or(usize::MAX);
        let mut cut = (left <= size).then_some(left);
        for width in [1 << 11, 1 << 14, 1 << 16, size] {
            if cut.is_none() {
                let mut window = vec![0; width.min(size)];
                let from = size - window.len();
                blob.read_at(&mut window, self.offset + from as u64)?;
                cut = line_cut(&window, rules).map(|at| from + at);
            }
        }
        let Some(length) = cut else {
            self.reader = Box::new(blob.reader(self.offset..end, Some(self.progress)));
            self.seekable = None;
            return Ok(None);
        };
        self.progress.fetch_add(length as u64, Relaxed);
        self.is_done = length == left;
        Ok(Some(Piece { unread: Some(blob), ..self.take(length, Resume::NewLine) }))
    }

    fn next_read(
        &mut self,
        buffer: &mut Vec<u8>,
        filled: &mut usize,
        size: usize,
        rules: &Rules,
    ) -> Result<Piece> {
        *filled = self.carry.len();
        let mut wanted = size.max(*filled * 2).min(MAX_RECORD_BYTES + size);
        pad(buffer, wanted);
        buffer[..*filled].copy_from_slice(&self.carry);
        loop {
            while *filled < wanted && !self.is_done {
                match self.reader.read(&mut buffer[*filled..wanted]) {
                    Ok(0) => self.is_done = true,
                    Ok(count) => *filled += count,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    Err(error) => return Err(Opened::read_error(error)),
                }
            }
            pad(buffer, *filled);
            if let Some((length, resume)) = self.find_cut(buffer, *filled, rules) {
                self.carry.clear();
                self.carry.extend_from_slice(&buffer[length..*filled]);
                return Ok(self.take(length, resume));
            }
            if *filled > MAX_RECORD_BYTES {
                *filled = 0;
                return Err(Error::new(
                    ErrorKind::Limit,
                    "a record is larger than the limit of 1 GiB",
                ));
            }
            wanted = (wanted * 2).min(MAX_RECORD_BYTES + size);
            pad(buffer, wanted);
        }
    }

    fn find_cut(&mut self, buffer: &[u8], filled: usize, rules: &Rules) -> Option<(usize, Resume)> {
        let text = &buffer[..filled];
        let at_line = |cut: Option<usize>| cut.map(|cut| (cut, Resume::NewLine));
        match &rules.framing {
            _ if self.is_done => at_line(Some(filled)),
            Framing::WholeFile => None,
            Framing::Lines => at_line(line_cut(text, rules)),
            Framing::Separator(separator) => at_line(
                memchr::memmem::find_iter(text, separator).last().map(|at| at + separator.len()),
            ),
            // No line of a valid array starts a top-level value.
            Framing::Free
                if self.resume == Resume::InArray
                    && let Some(cut) = bracket_cut(buffer, filled, self.resume, rules) =>
            {
                Some(cut)
            }
            Framing::Free => at_line(line_cut(text, rules))
                .or_else(|| bracket_cut(buffer, filled, self.resume, rules))
                .or_else(|| {
                    let workspace =
                        self.workspace.get_or_insert_with(|| Box::new(Workspace::new()));
                    last_record_start(buffer, filled, self.resume, rules, workspace).unwrap_or_else(
                        |()| {
                            self.is_done = true;
                            at_line(Some(filled))
                        },
                    )
                }),
        }
    }

    fn take(&mut self, length: usize, next: Resume) -> Piece {
        let piece = Piece {
            offset: self.offset,
            length,
            resume: self.resume,
            goes_on: next == Resume::InArray,
            unread: None,
        };
        (self.offset, self.resume) = (self.offset + length as u64, next);
        piece
    }
}

/// What a file's name and its first bytes say.
fn layout_at_start(opened: &Opened, named: Option<Packing>) -> Layout {
    let mut layout = Layout {
        has_utf8_mark: opened.start.starts_with(b"\xef\xbb\xbf"),
        has_utf16le_mark: opened.start.starts_with(b"\xff\xfe"),
        has_utf16be_mark: opened.start.starts_with(b"\xfe\xff"),
        ..Layout::default()
    };
    if !opened.start.is_empty() {
        layout.add_packing(named.unwrap_or(opened.packing), opened.packing);
    }
    if opened.packing != Packing::Plain {
        layout.largest_compressed = opened.stored_size.unwrap_or_default();
    }
    layout
}

/// `None` for UTF-8, and for UTF-16, which its byte order mark shows.
fn decoder_for(encoding: Encoding) -> Option<&'static encoding_rs::Encoding> {
    let name = Some(encoding)
        .filter(|encoding| !matches!(encoding, Encoding::Utf8 | Encoding::Utf16))?
        .name();
    encoding_rs::Encoding::for_label(name.as_bytes())
}

/// Makes room for `length` bytes of text, and puts the padding after them.
fn pad(buffer: &mut Vec<u8>, length: usize) {
    if buffer.len() < length + PADDING {
        buffer.reserve_exact(length + PADDING - buffer.len());
        buffer.resize(length + PADDING, 0);
    }
    buffer[length..length + PADDING].fill(0);
}

/// The first line start at or after `offset`, or else the end of the file.
fn line_start(blob: &Blob, offset: u64) -> io::Result<u64> {
    let Some(before) = offset.checked_sub(1) else { return Ok(0) };
    let before = before.min(blob.size());
    let mut rest = BufReader::new(blob.reader(before..blob.size(), None));
    Ok(before + rest.skip_until(b'\n')? as u64)
}
