//! Reads a tree.

use std::iter::Peekable;

use super::lines::{Branch, branches};
use super::unescape;
use crate::formats::registry::SchemaText;
use crate::grammar::struct_type::name_of_class;
use crate::limits::{MAX_DEPTH, too_deep};
use crate::syntax::{Dialect, parse_type};
use crate::{DataType, Engine, Error, Field, Loss, LossKind, Result, Schema, Step, Trail};

/// How Spark ML stores a vector, whose members the tree leaves out.
const VECTOR: &str = "struct<type: byte not null, size: int, indices: array<int not null>, values: array<double not null>>";

type Branches<'a> = Peekable<std::vec::IntoIter<Branch<'a>>>;

pub(super) fn read(text: &SchemaText) -> Result<Schema> {
    let mut branches = branches(text.text)?.into_iter().peekable();
    let (schema, mut notes) =
        (Schema::new(read_fields(&mut branches, None, &Trail::ROOT)?), Vec::new());
    schema.visit(|trail, data_type, _| {
        if matches!(data_type, DataType::Struct(fields) if fields.is_empty()) {
            let why = "printSchema(level) leaves out what is deeper";
            notes.push(Loss::new(
                LossKind::Skipped,
                trail,
                "is read as a struct with no fields",
                why,
            ));
        }
    });
    Ok(schema.with_engine(Engine::Spark).with_losses(notes))
}

fn read_fields(
    branches: &mut Branches,
    parent: Option<&Branch>,
    trail: &Trail,
) -> Result<Vec<Field>> {
    let (mut fields, mut previous) = (Vec::new(), None::<Branch>);
    while let Some(branch) =
        branches.next_if(|branch| parent.is_none_or(|parent| branch.is_under(parent)))
    {
        let name = unescape(branch.name);
        let trail = &trail.field(&name);
        if let Some(previous) = previous.filter(|previous| !branch.has_bars_of(previous)) {
            let message = match branch.has_more_bars_than(&previous) {
                true => "this line is indented under no struct, array or map",
                false => "this line is indented less than those before it; is the tree cut off?",
            };
            return Err(Error::schema(message).on_line(branch.line, None).at(trail));
        }
        let data_type = read_type(branches, &branch, trail)?;
        fields.push(Field::new(&name, data_type).with_nullable(branch.nullable));
        previous = Some(branch);
    }
    Ok(fields)
}

fn read_type(branches: &mut Branches, branch: &Branch, trail: &Trail) -> Result<DataType> {
    let place = |error: Error| error.on_line(branch.line, None).at(trail);
    let type_name =
        name_of_class(branch.type_name).unwrap_or(branch.type_name).to_ascii_lowercase();
    if matches!(&*type_name, "struct" | "array" | "map") && trail.depth() >= MAX_DEPTH {
        return Err(place(too_deep()));
    }
    let mut part = |step: Step<&'static str>| {
        // AWS Glue has `keyType` and `valueType`.
        let is_it = |next: &Branch| {
            next.is_under(branch) && next.name.trim_end_matches("Type") == step.word()
        };
        let missing = || {
            place(Error::schema(format!(
                "its `{}` line is missing; is the tree cut off?",
                step.word()
            )))
        };
        let next = branches.next_if(is_it).ok_or_else(missing)?;
        Ok::<_, Error>((read_type(branches, &next, &trail.step(step))?, next.nullable))
    };
    match &*type_name {
        "array" => part(Step::Element).map(|(element, nullable)| DataType::list(element, nullable)),
        "map" => {
            let ((key, _), (value, nullable)) = (part(Step::Key)?, part(Step::Value)?);
            Ok(DataType::map(key, value, nullable))
        }
        "struct" => read_fields(branches, Some(branch), trail).map(DataType::Struct),
        "vector" | "vectorudt" => parse_type(VECTOR, Dialect::Spark),
        _ => parse_type(&without_classes(branch.type_name), Dialect::Spark).map_err(place),
    }
}

/// Spark 1.0 printed `ArrayType[StringType]` for `array<string>`.
fn without_classes(text: &str) -> String {
    let mut plain = String::new();
    for piece in text.split_inclusive(['[', ']', '(']) {
        let word = piece.trim_end_matches(['[', ']', '(']);
        plain += name_of_class(word).unwrap_or(word);
        plain += &piece[word.len()..].replace('[', "<").replace(']', ">");
    }
    plain
}
