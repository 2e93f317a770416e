//! What Parquet's own types say, and Arrow's form of them does not.

use arrow_schema::{DataType as Arrow, Fields};
use parquet::basic::{ConvertedType, LogicalType, Type as Physical};
use parquet::schema::types::Type;

use crate::grammar::arrow::drop_extension;
use crate::grammar::spatial::spatial_type;
use crate::{DataType, Field, Loss, Trail};

/// Gives the `fields` that were read from `arrow` the types that `root` has for them. An INT96 has
/// so many `digits` of a second.
pub(super) fn refine(fields: &mut [Field], arrow: &Fields, root: &Type, digits: u8) -> Vec<Loss> {
    let mut refiner = Refiner { leaves: Vec::new(), next: 0, digits, losses: Vec::new() };
    gather(root, &mut refiner.leaves);
    refiner.fields(fields, arrow, &Trail::ROOT);
    refiner.losses
}

/// Arrow has other groups than Parquet, but the same leaves in the same order.
struct Leaf<'a> {
    column: &'a Type,
    /// If it is the first of a variant's, how many that has.
    variant_leaves: Option<usize>,
}

fn gather<'a>(node: &'a Type, leaves: &mut Vec<Leaf<'a>>) {
    if node.is_primitive() {
        return leaves.push(Leaf { column: node, variant_leaves: None });
    }
    let first = leaves.len();
    node.get_fields().iter().for_each(|child| gather(child, leaves));
    let count = leaves.len() - first;
    if let (Some(LogicalType::Variant(_)), Some(leaf)) =
        (node.get_basic_info().logical_type_ref(), leaves.get_mut(first))
    {
        leaf.variant_leaves = Some(count);
    }
}

struct Refiner<'a> {
    leaves: Vec<Leaf<'a>>,
    next: usize,
    digits: u8,
    losses: Vec<Loss>,
}

impl Refiner<'_> {
    fn fields(&mut self, fields: &mut [Field], arrow: &Fields, parent: &Trail) {
        for (field, arrow) in fields.iter_mut().zip(arrow) {
            self.data_type(&mut field.data_type, arrow.data_type(), &parent.field(arrow.name()));
            if matches!(field.data_type, DataType::Spatial(_)) {
                drop_extension(field);
            }
        }
    }

    fn data_type(&mut self, data_type: &mut DataType, arrow: &Arrow, trail: &Trail) {
        match (&mut *data_type, arrow) {
            (_, Arrow::Struct(members)) if self.is_variant(members, arrow) => {
                *data_type = DataType::Variant
            }
            (DataType::Struct(fields), Arrow::Struct(members)) => {
                return self.fields(fields, members, trail);
            }
            (DataType::List(_) | DataType::Map(..), _) => {
                for ((step, part), arrow) in data_type.parts_mut().zip(children(arrow)) {
                    self.data_type(part, arrow, &trail.step(step));
                }
                return;
            }
            _ if arrow.is_nested() => {}
            _ => {
                if let Some(own) = self.leaf_type(trail) {
                    *data_type = own;
                }
            }
        }
        self.next += leaf_count(arrow);
    }

    fn is_variant(&self, members: &Fields, arrow: &Arrow) -> bool {
        let count = self.leaves.get(self.next).and_then(|leaf| leaf.variant_leaves);
        count.is_some_and(|count| count == leaf_count(arrow))
            && members.iter().any(|member| !member.data_type().is_nested())
    }

    fn leaf_type(&mut self, trail: &Trail) -> Option<DataType> {
        let column = self.leaves.get(self.next)?.column;
        let about = column.get_basic_info();
        Some(match about.logical_type_ref() {
            // It is an instant, though Arrow reads it with no zone.
            _ if column.get_physical_type() == Physical::INT96 => DataType::timestamp(self.digits),
            _ if about.converted_type() == ConvertedType::ENUM => DataType::STRING,
            Some(LogicalType::Geometry(flat)) => {
                spatial_type(flat.crs.as_deref(), None, trail, &mut self.losses)
            }
            Some(LogicalType::Geography(round)) => {
                let edges = round.algorithm().unwrap_or_default().to_string();
                spatial_type(round.crs.as_deref(), Some(&edges), trail, &mut self.losses)
            }
            _ => return None,
        })
    }
}

fn children(arrow: &Arrow) -> Vec<&Arrow> {
    match arrow {
        Arrow::Struct(members) => members.iter().map(|member| member.data_type()).collect(),
        Arrow::Map(entries, _) => children(entries.data_type()),
        Arrow::List(item)
        | Arrow::LargeList(item)
        | Arrow::ListView(item)
        | Arrow::LargeListView(item)
        | Arrow::FixedSizeList(item, _) => vec![item.data_type()],
        _ => Vec::new(),
    }
}

fn leaf_count(arrow: &Arrow) -> usize {
    if arrow.is_nested() { children(arrow).into_iter().map(leaf_count).sum() } else { 1 }
}
