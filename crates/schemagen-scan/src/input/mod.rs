//! Which data an engine would read, what its folders say, and how it is cut into pieces.

mod cuts;
mod files;
mod name_filter;
mod partitions;
mod splitter;

pub(crate) use files::Files;
pub(crate) use name_filter::NameFilter;
pub(crate) use partitions::Partitions;
pub(crate) use splitter::{Piece, Splitter};
