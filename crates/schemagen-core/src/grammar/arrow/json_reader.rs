//! An inferred schema is for rows that exist, so Arrow's own JSON reader should take them under it.
//! These rules are those of Arrow C++, and so of pyarrow.

use std::collections::{HashMap, HashSet};

use crate::text::shortened;
use crate::{
    DataType, Decimal, Engine, Field, Loss, LossKind, Oddity, Path, Remedy, Schema, Step, Trail,
};

/// The fields with types that the reader takes, where there are such, and the schema's losses
/// with one more for all else.
pub(super) fn adapt(schema: &Schema) -> (Vec<Field>, Vec<Loss>) {
    let mut adapter = Adapter::default();
    for (path, oddity) in schema.observed.iter().flat_map(|observed| &observed.oddities) {
        adapter.oddities.entry(path).or_default().push(*oddity);
    }
    let mut fields = schema.fields.clone();
    adapter.report_oddities(&Path::ROOT);
    adapter.fields(&mut fields, &Trail::ROOT, false);
    let mut losses = schema.losses_for(Engine::Typed);
    losses.retain(|loss| {
        let is_mended = loss.kind == LossKind::Unreadable && adapter.made_text.contains(&loss.path);
        // A loss for every engine, such as a repeated key, has nothing to do with the format.
        !is_mended || schema.losses.contains(loss)
    });
    losses.extend(adapter.losses);
    (fields, losses)
}

#[derive(Default)]
struct Adapter<'a> {
    oddities: HashMap<&'a Path, Vec<Oddity>>,
    /// The times that are strings now, and so are read in any format.
    made_text: HashSet<Path>,
    losses: Vec<Loss>,
}

impl Adapter<'_> {
    /// For a null struct, the reader puts a null in each of its fields.
    fn fields(&mut self, fields: &mut [Field], parent: &Trail, is_in_nullable: bool) {
        for field in fields {
            field.nullable |= is_in_nullable;
            self.data_type(&mut field.data_type, &parent.field(&field.name), field.nullable);
        }
    }

    fn data_type(&mut self, data_type: &mut DataType, trail: &Trail, is_nullable: bool) {
        if !self.oddities.is_empty() {
            let path = Path::from(trail);
            let oddities = self.oddities.get(&path).into_iter().flatten();
            if let Some(readable) =
                oddities.filter_map(|oddity| readable_type(data_type, *oddity)).next()
            {
                if readable == DataType::STRING {
                    self.made_text.insert(path.clone());
                }
                *data_type = readable;
            }
            self.report_oddities(&path);
        }
        let why = match data_type {
            DataType::Struct(fields) => return self.fields(fields, trail, is_nullable),
            DataType::List(element) => {
                return self.data_type(
                    &mut element.data_type,
                    &trail.step(Step::Element),
                    element.nullable,
                );
            }
            DataType::Null | DataType::Boolean | DataType::String(_) | DataType::Geography => {
                return;
            }
            DataType::Float32
            | DataType::Float64
            | DataType::Decimal(_)
            | DataType::Timestamp { .. } => return,
            other if other.integer_range().is_some() => return,
            DataType::Json => "pyarrow's JSON reader has no one type for these values",
            _ => "pyarrow's JSON reader does not read this type from JSON",
        };
        let what = format!("is {}", shortened(&data_type.to_string(), 60));
        self.losses.push(Loss::new(LossKind::Unreadable, trail, what, why));
    }

    /// What no typed reader takes is among the schema's losses already.
    fn report_oddities(&mut self, path: &Path) {
        for oddity in self.oddities.get(path).into_iter().flatten() {
            let (kind, why) = match oddity {
                Oddity::WideInteger | Oddity::NonFinite | Oddity::OtherLayout => {
                    (LossKind::Unreadable, "pyarrow's JSON reader refuses that")
                }
                Oddity::LongRecord => (
                    LossKind::Data,
                    "pyarrow needs newlines_in_values, and a block_size that holds a record",
                ),
                _ => continue,
            };
            let loss = Loss::new(kind, path.clone(), format!("has {oddity}"), why);
            self.losses.push(if kind.is_note() {
                loss
            } else {
                loss.with_remedy(Remedy::RewriteFiles)
            });
        }
    }
}

fn readable_type(inferred: &DataType, oddity: Oddity) -> Option<DataType> {
    Some(match (inferred, oddity) {
        (DataType::Json, Oddity::EmptyObjects) => DataType::Struct(Vec::new()),
        (DataType::Json, Oddity::WrittenAs(written))
            if written.precision <= Decimal::MAX_DIGITS =>
        {
            DataType::Decimal(written)
        }
        // A literal may not have more digits than the type, even if they are zeros.
        (DataType::Decimal(decimal), Oddity::WrittenAs(written)) if !decimal.holds(written) => {
            let both = decimal.join(written);
            Some(DataType::Decimal(both)).filter(|_| both.precision <= Decimal::MAX_DIGITS)?
        }
        (DataType::Date | DataType::Timestamp { .. }, Oddity::OwnFormat | Oddity::ZoneName) => {
            DataType::STRING
        }
        // The reader's own inference gives dates this type too.
        (DataType::Date, Oddity::Dates) => DataType::Timestamp { precision: 0, zone: None },
        _ => return None,
    })
}
