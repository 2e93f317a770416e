//! Does this type hold that one, and which holds both?
//!
//! A type stands for a set of [`Values`]. The union of such sets does not depend on their order,
//! and only at the end is it turned back into a type. What an engine adds to this, such as reading
//! a quoted number, is that engine's business.

mod holds;
mod numbers;
mod values;

pub use numbers::Numbers;
pub use values::Values;

use crate::{DataType, Element, Field, group_fields};

/// The narrowest type that holds all of `types`, with JSON wherever no other does. Fields keep
/// the order in which they come, and one that some struct lacks is nullable.
pub fn join_or_json(types: &[&DataType]) -> DataType {
    let (mut structs, mut lists, mut keys, mut entries) = (vec![], vec![], vec![], vec![]);
    let mut count = 0;
    for data_type in types.iter().filter(|data_type| ***data_type != DataType::Null) {
        count += 1;
        match data_type {
            DataType::Struct(fields) => structs.push(&fields[..]),
            DataType::List(element) => lists.push(&**element),
            DataType::Map(key, value) => {
                keys.push(&**key);
                entries.push(&**value);
            }
            _ => {}
        }
    }
    if count == 0 {
        DataType::Null
    } else if structs.len() == count {
        DataType::Struct(join_fields(&structs))
    } else if lists.len() == count {
        DataType::List(join_elements(&lists))
    } else if entries.len() == count {
        DataType::Map(Box::new(join_or_json(&keys)), join_elements(&entries))
    } else {
        Values::of_all(types.iter().copied()).types().into_iter().next().unwrap_or(DataType::Json)
    }
}

fn join_fields(structs: &[&[Field]]) -> Vec<Field> {
    let mut joined = Vec::new();
    for group in group_fields(structs, false) {
        let types: Vec<_> = group.iter().map(|(_, field)| &field.data_type).collect();
        let mut field = Field::new(&group[0].1.name, join_or_json(&types));
        field.nullable = group.len() < structs.len();
        // Backwards, so that the first one's description and metadata win.
        for (_, one) in group.iter().rev() {
            field.nullable |= one.nullable;
            field.description = one.description.clone().or(field.description);
            field.metadata.extend(one.metadata.clone());
        }
        joined.push(field);
    }
    joined
}

fn join_elements(elements: &[&Element]) -> Box<Element> {
    let types: Vec<_> = elements.iter().map(|element| &element.data_type).collect();
    let nullable = elements.iter().any(|element| element.nullable);
    Box::new(Element { data_type: join_or_json(&types), nullable })
}
