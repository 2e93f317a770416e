//! Inputs that the Rust tests and the engine tests share.

pub mod gallery;
pub mod random_json;
pub mod random_schema;
pub mod random_table;

/// Every Rust snippet of the manual is a doctest.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../README.md")]
    struct Readme;
    #[doc = include_str!("../../docs/derive.md")]
    struct Derive;
    #[doc = include_str!("../../docs/generate.md")]
    struct Generate;
    #[doc = include_str!("../../docs/library.md")]
    struct Library;
}

fn pick<T: Clone>(random: &mut fastrand::Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}
