//! What a command that writes schemas has done.

use std::path::PathBuf;

use super::Destination;
use crate::{Loss, Written};

/// What a [`Job`](super::Job) has done.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// One for each schema.
    pub products: Vec<Product>,
    /// Notes that are about no one schema.
    pub notes: Vec<Loss>,
    /// How it ended.
    pub delivery: Delivery,
}

/// One schema, rendered.
#[derive(Debug)]
#[non_exhaustive]
pub struct Product {
    /// What messages call the input that it came from.
    pub name: String,
    /// Where it goes.
    pub destination: Destination,
    /// The bytes and the losses.
    pub written: Written<Vec<u8>>,
}

/// How a job ended.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delivery {
    /// Every product that has a file is in it.
    Done,
    /// The job is strict and something would be lost.
    Refused,
    /// The job only checks, and these files are missing or differ.
    Stale(Vec<PathBuf>),
}
