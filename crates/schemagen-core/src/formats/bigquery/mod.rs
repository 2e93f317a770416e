//! BigQuery's field lists and `CREATE TABLE`.

mod ddl;
mod fit;
mod names;
mod read;
mod write;

pub use ddl::{read_ddl, write_ddl};
pub use fit::fit;
pub(super) use read::{read, read_inline};
pub use write::write;

use crate::{DataType, Field};

/// A field's attributes that the model keeps as metadata, under the same names.
const ATTRIBUTES: [&str; 7] = [
    ROUNDING_MODE,
    DEFAULT,
    "policyTags",
    "dataPolicies",
    "dataPolicyList",
    "dataGovernanceTagsInfo",
    "generatedColumn",
];
const ROUNDING_MODE: &str = "roundingMode";
const DEFAULT: &str = "defaultValueExpression";
/// The one collation that BigQuery has.
const CASE_INSENSITIVE: &str = "und:ci";

fn is_collated(field: &Field) -> bool {
    matches!(field.data_type.innermost(), DataType::String(text) if text.collation.is_some())
}
