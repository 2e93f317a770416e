//! From a place in a fitted schema back to the place that the user declared.

use super::fit::is_repeated;
use crate::{DataType, Path, Schema, Step};

/// Undoes the records that `fit` puts around nested lists and makes of maps. A path that leads
/// nowhere else stays as it is.
pub(super) fn declared_path(declared: &Schema, fitted_path: &Path) -> Path {
    let mut path = Path::ROOT;
    let mut rest = &fitted_path.0[..];
    while let [first, after_first @ ..] = rest {
        let may_be_reshaped = *first == Step::Element;
        let here = if may_be_reshaped { declared.type_at(&path) } else { None };
        let (step, after) = match (here, after_first) {
            (Some(DataType::List(inner)), [Step::Field(name), after @ ..])
                if is_repeated(&inner.data_type) && name == "element" =>
            {
                (Step::Element, after)
            }
            (Some(DataType::Map(..)), [Step::Field(name), after @ ..]) if name == "key" => {
                (Step::Key, after)
            }
            (Some(DataType::Map(..)), [Step::Field(name), after @ ..]) if name == "value" => {
                (Step::Value, after)
            }
            (Some(DataType::Map(..)), _) => break,
            _ => (first.clone(), after_first),
        };
        path.0.push(step);
        rest = after;
    }
    path
}
