//! Reads every byte of JSON data, on all cores, to [`Infer`] its schema or [`Check`] it against one.
//!
//! `input` cuts files into pieces that end between records, `pool` hands the pieces to threads,
//! and `scanner` walks each piece and tells a visitor what it sees. `infer` and `check` are the
//! two visitors.

mod check;
mod infer;
mod input;
mod options;
mod pool;
mod scanner;
mod values;

pub use check::{Check, Effect, Example, Finding, Problem, Report};
pub use infer::{Infer, Inference, PathStats, Shape, Stats};
pub use input::list;
pub use options::ReaderOptions;
pub use pool::{Location, Progress, Scan};
pub use schemagen_core::sources::Input;

/// Bytes in one record: a line, or an element of a top-level array.
pub const MAX_RECORD_BYTES: usize = 1 << 30;

/// How many places are shown for one problem.
const EXAMPLES: usize = 3;
