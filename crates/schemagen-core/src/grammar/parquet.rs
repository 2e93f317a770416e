//! The footer of a Parquet file, for its schema and for Delta's checkpoints.

use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};

use crate::limits::{MAX_SCHEMA_BYTES, too_large};
use crate::sources::{Blob, Opened};
use crate::{Error, Result};

/// Most footers are shorter, and so take one read.
const TAIL_BYTES: u64 = 64 << 10;

/// Decodes the footer, and hands it to `work` with the file. Of the data, only a stream's is read.
pub fn with_footer<T: Send>(
    opened: Opened,
    work: impl FnOnce(ParquetMetaData, &Blob) -> Result<T> + Send,
) -> Result<T> {
    let file = opened.into_blob(MAX_SCHEMA_BYTES)?.ok_or_else(too_large)?;
    let footer = footer(&file)?;
    let decode = || work(ParquetMetaDataReader::decode_metadata(&footer).map_err(damaged)?, &file);
    // The parquet crate recurses as deep as the file says, and a level takes it but a few bytes.
    let stack = (8 << 20) + footer.len().min(1 << 20) * 256;
    std::thread::scope(|scope| {
        let decoder = std::thread::Builder::new().stack_size(stack).spawn_scoped(scope, decode)?;
        decoder.join().unwrap_or_else(|_| Err(damaged("it cannot be decoded")))
    })
}

/// A file ends with its footer, the footer's length and a mark.
fn footer(file: &Blob) -> Result<Vec<u8>> {
    let last_bytes = |length: u64| {
        let mut bytes = vec![0; length as usize];
        file.read_at(&mut bytes, file.size() - length).map(|()| bytes)
    };
    let cut_off =
        || Error::schema("this is cut off, or is not Parquet: it does not end with a footer");
    let mut tail = last_bytes(TAIL_BYTES.min(file.size()))?;
    let [a, b, c, d, mark @ ..] = *tail.last_chunk::<8>().ok_or_else(cut_off)?;
    let length = u64::from(u32::from_le_bytes([a, b, c, d])) + 8;
    match &mark {
        b"PARE" => return Err(Error::schema("the footer of this Parquet file is encrypted")),
        b"PAR1" if length > file.size() => return Err(cut_off()),
        b"PAR1" if length > MAX_SCHEMA_BYTES => return Err(too_large()),
        b"PAR1" if length > TAIL_BYTES => tail = last_bytes(length)?,
        b"PAR1" => {}
        _ => return Err(cut_off()),
    }
    Ok(tail[tail.len() - length as usize..tail.len() - 8].to_vec())
}

pub fn damaged(reason: impl std::fmt::Display) -> Error {
    Error::schema(format!("this Parquet file cannot be read: {reason}"))
}
