//! Tables as SQL text. The tokens and Spark's types are those of the model's `syntax`.

mod bigquery_type;
#[cfg(feature = "text")]
mod columns;
#[cfg(feature = "text")]
mod opening;
#[cfg(feature = "text")]
mod table;

pub use bigquery_type::BigQueryType;
#[cfg(feature = "text")]
pub use opening::Opening;
#[cfg(feature = "text")]
pub use table::read_table;
