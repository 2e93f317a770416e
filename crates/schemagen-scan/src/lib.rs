//! Reads every byte of JSON data, on all cores, to [`Infer`] its schema or [`Check`] it against one.
//!
//! `input` cuts files into pieces that end between records, `pool` hands the pieces to threads,
//! and `scanner` walks each piece and tells a visitor what it sees. `infer` and `check` are the
//! two visitors.

mod check;
mod columns;
mod infer;
mod input;
mod options;
mod pool;
mod scanner;

pub use check::{Check, Example, Finding, Report};
pub use infer::{Infer, Inference, PathStats, Shape, Stats};
pub use options::ReaderOptions;
pub use pool::{Location, Progress, Scan};
pub use schemagen_core::engines::{Effect, Partition, Problem};
pub use schemagen_core::sources::Input;

/// Bytes in one record: a line, or an element of a top-level array.
pub const MAX_RECORD_BYTES: usize = 1 << 30;

/// How many places are shown for one problem.
const EXAMPLES: usize = 3;

fn no_record() -> schemagen_core::Error {
    schemagen_core::Error::new(schemagen_core::ErrorKind::Data, "the input holds no JSON record")
}
