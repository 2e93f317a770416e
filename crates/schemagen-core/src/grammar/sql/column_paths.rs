//! Finds the column that a statement names. Names ignore case, and `element`, `key` and `value`
//! lead into an array or a map.

use crate::text::{fold_case, shortened};
use crate::{DataType, Error, Field, Path, Result, Step};

/// The struct that the column is in, and its place there.
pub(super) fn find<'f>(
    fields: &'f mut Vec<Field>,
    path: &Path,
) -> Result<(&'f mut Vec<Field>, usize)> {
    let siblings = siblings_of(fields, path)?;
    let at = position(siblings, own_name(path)).ok_or_else(|| no_column(path))?;
    Ok((siblings, at))
}

/// The struct that the column is in, or would be.
pub(super) fn siblings_of<'f>(
    mut fields: &'f mut Vec<Field>,
    path: &Path,
) -> Result<&'f mut Vec<Field>> {
    let mut parents = path.0[..path.0.len().saturating_sub(1)].iter().peekable();
    while let Some(parent) = parents.next() {
        let at = position(fields, parent.word()).ok_or_else(|| no_column(path))?;
        let mut inner = &mut fields[at].data_type;
        while !matches!(inner, DataType::Struct(_)) {
            // A statement may leave out the step into an array.
            let step = parents.next_if(|step| is_part_of_collection(step.word()));
            let word = step.map_or("element", Step::word);
            let part = inner.parts_mut().find(|(step, _)| step.word().eq_ignore_ascii_case(word));
            inner = part.ok_or_else(|| no_column(path))?.1;
        }
        let DataType::Struct(members) = inner else { return Err(no_column(path)) };
        fields = members;
    }
    Ok(fields)
}

pub(super) fn position(fields: &[Field], name: &str) -> Option<usize> {
    fields.iter().position(|field| field.name == name).or_else(|| {
        let folded = fold_case(name);
        let is_it = |field: &Field| {
            field.name.eq_ignore_ascii_case(name)
                || !name.is_ascii() && fold_case(&field.name) == folded
        };
        fields.iter().position(is_it)
    })
}

pub(super) fn own_name(path: &Path) -> &str {
    path.0.last().map_or("", Step::word)
}

/// The path of the sibling that is called `name`.
pub(super) fn renamed(path: &Path, name: &str) -> Path {
    parent_of(path).join(Step::Field(name.to_owned()))
}

/// The column and the word, if the path ends like `tags.element`.
pub(super) fn part_of_collection(path: &Path) -> Option<(Path, &str)> {
    (path.0.len() > 1 && is_part_of_collection(own_name(path)))
        .then(|| (parent_of(path), own_name(path)))
}

fn parent_of(path: &Path) -> Path {
    Path(path.0[..path.0.len().saturating_sub(1)].to_vec())
}

fn is_part_of_collection(word: &str) -> bool {
    ["element", "key", "value"].iter().any(|part| part.eq_ignore_ascii_case(word))
}

fn no_column(path: &Path) -> Error {
    Error::schema(format!("there is no column `{}` to change", shortened(&path.to_string(), 80)))
}
