//! gzip, zstd and bzip2.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::engines::Packing;

pub(super) type ByteStream<'a> = Box<dyn Read + Send + 'a>;

#[derive(Clone, Copy)]
pub(super) enum Compression {
    Gzip,
    Zstd,
    Bzip2,
}

impl Compression {
    pub fn of(start: &[u8]) -> Option<Self> {
        match start {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            // pzstd starts with a frame that is to be skipped.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Some(Self::Bzip2),
            _ => None,
        }
    }

    pub fn packing(self) -> Packing {
        match self {
            Self::Gzip => Packing::Gzip,
            Self::Zstd => Packing::Zstd,
            Self::Bzip2 => Packing::Bzip2,
        }
    }

    /// Reads every member of the stream.
    #[cfg(feature = "compression")]
    pub fn undo(self, stored: ByteStream) -> Result<ByteStream> {
        Ok(match self {
            Self::Gzip => Box::new(flate2::read::MultiGzDecoder::new(stored)),
            Self::Bzip2 => Box::new(bzip2::read::MultiBzDecoder::new(stored)),
            Self::Zstd => {
                let mut decoder = zstd::Decoder::new(stored)?;
                // The widest window that zstd writes, as with `--long=31`.
                decoder.window_log_max(if usize::BITS > 32 { 31 } else { 30 })?;
                Box::new(decoder)
            }
        })
    }

    #[cfg(not(feature = "compression"))]
    pub fn undo(self, _stored: ByteStream) -> Result<ByteStream> {
        Err(crate::Error::feature_is_off("compression"))
    }
}

/// Whether a name ends as that of a gzip, zstd or bzip2 file does.
pub fn is_named_compressed(path: &Path) -> bool {
    matches!(Packing::named_by(path), Packing::Gzip | Packing::Zstd | Packing::Bzip2)
}

/// `orders.json` for `orders.json.gz`.
pub fn without_compression(path: &Path) -> PathBuf {
    if is_named_compressed(path) { path.with_extension("") } else { path.to_owned() }
}
