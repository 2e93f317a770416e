//! The schema message at the start of an IPC file or stream.

use std::io::Read;

use arrow_ipc::writer::StreamWriter;
use flatbuffers::{InvalidFlatbuffer, VerifierOptions};

use super::registry::{Descriptor, Reader, Render, Writer};
use crate::grammar::arrow::{from_arrow, to_arrow};
use crate::limits::{MAX_DEPTH, MAX_FIELDS, MAX_SCHEMA_BYTES, too_deep, too_large};
use crate::sources::Opened;
use crate::{Error, Result, Schema, Written};

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "arrow",
    engine: None,
    extensions: &["arrow", "arrows", "arrow_file", "stream", "feather", "ipc"],
    also_holds: Some("rows"),
    readers: &[Reader::Binary { sniff, read, part_extensions: &[] }],
    writer: Some(Writer::new(&["arrows", "arrow"], Render::Binary(write))),
};

fn sniff(start: &[u8]) -> bool {
    start.starts_with(b"ARROW1\0") || start.starts_with(&[0xff; 4])
}

/// Reads the schema of an IPC file, stream or bare message, and none of its batches.
fn read(opened: Opened) -> Result<Schema> {
    let mut source = opened.reader;
    let mut word = read_word(&mut source)?;
    if word == *b"ARRO" {
        read_word(&mut source)?;
        word = read_word(&mut source)?;
        // arrow-rs pads the magic to 64 bytes.
        for _ in 0..14 {
            word = if word == [0; 4] { read_word(&mut source)? } else { break };
        }
    }
    // Streams from before Arrow 0.15 have no continuation marker.
    if word == [0xff; 4] {
        word = read_word(&mut source)?;
    }
    let length = u64::from(u32::from_le_bytes(word));
    let mut message = Vec::new();
    source.take(length.min(MAX_SCHEMA_BYTES + 1)).read_to_end(&mut message)?;
    match message.len() as u64 {
        read if read > MAX_SCHEMA_BYTES => Err(too_large()),
        read if read < length => Err(cut_off()),
        _ => from_arrow(&decode(&message)?),
    }
}

fn read_word(source: &mut impl Read) -> Result<[u8; 4]> {
    let mut word = [0; 4];
    match source.read_exact(&mut word) {
        Ok(()) => Ok(word),
        Err(error) if Opened::is_failure_to_read(&error) => Err(error.into()),
        Err(_) => Err(cut_off()),
    }
}

fn cut_off() -> Error {
    Error::schema("this is cut off, or is not Arrow: it ends before its schema does")
}

fn decode(message: &[u8]) -> Result<arrow_schema::Schema> {
    let damaged = |reason: &dyn std::fmt::Display| {
        Error::schema(format!(
            "the Arrow schema is damaged: {}",
            reason.to_string().lines().next().unwrap_or_default()
        ))
    };
    // A table may be shared, so the limits also bound what a small message can expand to.
    let limits = VerifierOptions {
        max_depth: 2 * MAX_DEPTH + 8,
        max_tables: (8 * MAX_FIELDS).min(message.len()),
        max_apparent_size: 64 * message.len(),
        ..VerifierOptions::default()
    };
    let message =
        arrow_ipc::root_as_message_with_opts(&limits, message).map_err(|error| match error {
            InvalidFlatbuffer::DepthLimitReached => too_deep(),
            other => damaged(&other),
        })?;
    let schema =
        message.header_as_schema().ok_or_else(|| damaged(&"the first message is not a schema"))?;
    arrow_ipc::convert::try_fb_to_schema(schema).map_err(|error| damaged(&error))
}

/// The schema as an IPC stream with no batches.
fn write(schema: &Schema) -> Result<Written<Vec<u8>>> {
    let Written { output, losses } = to_arrow(schema)?;
    let stream = StreamWriter::try_new(Vec::new(), &output).and_then(StreamWriter::into_inner);
    Ok(Written { output: stream.map_err(|error| Error::unsupported(error.to_string()))?, losses })
}
