//! What each system accepts. An engine is a module that implements [`EngineRules`], and one line
//! in the list below. Nothing outside these modules asks which engine it has.

#[cfg(feature = "avro")]
pub(crate) mod avro;
pub(crate) mod bigquery;
#[cfg(any(feature = "delta", feature = "iceberg"))]
pub(crate) mod lakehouse;
pub(crate) mod spark;
mod typed;

mod files;
mod findings;
mod fitted;
mod layout;
mod reading;
mod refused;
mod rules;

use std::fmt;
use std::str::FromStr;

pub use files::{DataFile, FileVerdict, GivenPath, Obstacle, Partition};
pub use findings::{Effect, Misfit, Problem};
pub use fitted::Fitted;
pub use layout::{Layout, Packing};
pub use reading::{Encoding, Reading};
pub use refused::Refused;
pub use rules::{Alteration, Altered, ColumnIds, EngineRules, TypeInField};

use crate::text::choose;
use crate::{Error, Result};

macro_rules! engines {
    ($($(#[doc = $doc:literal])+ $(#[cfg($condition:meta)])? $variant:ident => $rules:path,)+) => {
        /// A system that loads data under a schema.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Engine {
            $($(#[doc = $doc])+ $(#[cfg($condition)])? $variant,)+
        }

        impl Engine {
            /// Every engine.
            pub const ALL: &[Self] = &[$($(#[cfg($condition)])? Self::$variant,)+];

            /// For schemagen's own crates.
            #[doc(hidden)]
            pub fn rules(self) -> &'static dyn EngineRules {
                match self {
                    $($(#[cfg($condition)])? Self::$variant => &$rules,)+
                }
            }
        }
    };
}

engines! {
    /// Apache Spark's file readers.
    Spark => spark::Spark,
    /// A BigQuery load job or table.
    BigQuery => bigquery::BigQuery,
    /// A reader that takes each type at its word, as Rust's serde and Arrow do.
    Typed => typed::Typed,
    /// A reader of Avro, which resolves the schema of the data against its own.
    #[cfg(feature = "avro")] Avro => avro::AvroRules,
    /// A Delta table, into which Spark loads data.
    #[cfg(feature = "delta")] Delta => lakehouse::delta::Delta,
    /// An Iceberg table, into which Spark loads data.
    #[cfg(feature = "iceberg")] Iceberg => lakehouse::iceberg::Iceberg,
}

impl Engine {
    /// The name that `--engine` takes.
    pub fn name(self) -> &'static str {
        self.rules().name()
    }

    /// The engine that reads JSON for it, which is itself unless it is a format of tables.
    pub fn loader(self) -> Self {
        self.rules().loader().unwrap_or(self)
    }
}

/// The engine whose rules apply if neither the user nor the schema names one.
impl Default for Engine {
    fn default() -> Self {
        Self::Spark
    }
}

/// The name that a sentence calls it by.
impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.rules().title())
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        let choices: Vec<_> = Self::ALL.iter().map(|engine| (engine.name(), *engine)).collect();
        choose("engine", word, &choices)
    }
}
