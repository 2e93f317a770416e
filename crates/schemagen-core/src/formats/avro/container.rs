//! The header of a data file: a map of metadata, which is never compressed.

use std::io::{self, BufReader, Read};

use super::read::read_alone;
use crate::limits::{MAX_SCHEMA_BYTES, too_large};
use crate::sources::Opened;
use crate::{Error, Result, Schema};

const MARK: &[u8] = b"Obj\x01";

pub(super) fn sniff(start: &[u8]) -> bool {
    start.starts_with(MARK)
}

pub(super) fn read(opened: Opened) -> Result<Schema> {
    let mut header = BufReader::new(opened.reader).take(MAX_SCHEMA_BYTES);
    match schema_in(&mut header) {
        Ok(Some(schema)) => read_alone(&String::from_utf8_lossy(&schema)),
        Ok(None) => Err(Error::schema("the header of this Avro file has no schema")),
        Err(_) if header.limit() == 0 => Err(too_large()),
        Err(error) if Opened::is_failure_to_read(&error) => Err(error.into()),
        Err(_) => Err(Error::schema("this Avro file is cut off or damaged in its header")),
    }
}

fn schema_in(header: &mut impl Read) -> io::Result<Option<Vec<u8>>> {
    header.read_exact(&mut [0; MARK.len()])?;
    loop {
        let count = long(header)?;
        if count == 0 {
            return Ok(None);
        } else if count < 0 {
            let _size_of_block = long(header)?;
        }
        for _ in 0..count.unsigned_abs() {
            let (key, value) = (bytes(header)?, bytes(header)?);
            if key == b"avro.schema" {
                return Ok(Some(value));
            }
        }
    }
}

fn bytes(header: &mut impl Read) -> io::Result<Vec<u8>> {
    let length = u64::try_from(long(header)?).map_err(|_| io::ErrorKind::InvalidData)?;
    let mut bytes = Vec::new();
    let read = header.take(length).read_to_end(&mut bytes)?;
    if read as u64 == length { Ok(bytes) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

/// Seven bits to a byte, the lowest first, with the sign in the very lowest.
fn long(header: &mut impl Read) -> io::Result<i64> {
    let (mut bits, mut byte) = (0_u64, [0]);
    for shift in (0..64).step_by(7) {
        header.read_exact(&mut byte)?;
        bits |= u64::from(byte[0] & 0x7f) << shift;
        if byte[0] < 0x80 {
            return Ok((bits >> 1).cast_signed() ^ -(bits & 1).cast_signed());
        }
    }
    Err(io::ErrorKind::InvalidData.into())
}
