//! The top-level keys whose column Spark fills with something else.

use super::folders::RECURSIVE;
use crate::engines::{Effect, Obstacle, Partition, Reading};
use crate::text::fold_case;
use crate::{DataType, Path, Remedy, Step};

pub(super) fn shadow(
    key: &str,
    column: Option<&DataType>,
    is_only_column: bool,
    partitions: &[Partition],
    reading: &Reading,
) -> Option<Obstacle> {
    let path = || Path::ROOT.join(Step::Field(key.to_owned()));
    if let Some(partition) =
        partitions.iter().find(|partition| fold_case(&partition.key) == fold_case(key))
    {
        let what = format!("is both a key of the rows and of the folders `{}=…`", partition.key);
        let why = format!(
            "Spark takes the folder's value; the reader option {RECURSIVE} takes the rows', and no folder's"
        );
        let remedy = Remedy::ReaderOption(RECURSIVE.to_owned());
        return Some(Obstacle::of_data(path(), &what, &why, Effect::Changes, remedy));
    }
    if key != reading.corrupt_column() {
        return None;
    }
    // Spark refuses to read that column by itself, or as anything but a string.
    let is_read = matches!(column?, DataType::String(_)) && !is_only_column;
    let effect = if is_read { Effect::Nulls } else { Effect::FailsLoad };
    let option = "columnNameOfCorruptRecord=_malformed_record";
    let why = format!("Spark needs another name for that, as with the reader option {option}");
    let what = "is the name of Spark's column for malformed records";
    Some(Obstacle::of_data(path(), what, &why, effect, Remedy::ReaderOption(option.to_owned())))
}
