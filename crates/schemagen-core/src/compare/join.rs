//! The narrowest type that holds two others.

use crate::{DataType, Element, Field, Interval, Length, Path, Step, Text, Trail, pair_fields};

/// Two types at one path that no type of their sort holds.
pub(super) struct Clash {
    pub path: Path,
    pub left: DataType,
    pub right: DataType,
}

/// Decides what stands where two types clash.
pub(super) type Settle<'a> = dyn FnMut(Clash) -> DataType + 'a;

/// The narrowest type that holds both, with JSON wherever they clash.
pub fn join_or_json(left: &DataType, right: &DataType) -> DataType {
    Joiner { ignore_case: false, settle: &mut |_| DataType::Json }.types(left, right, &Trail::ROOT)
}

pub(super) struct Joiner<'a> {
    pub ignore_case: bool,
    pub settle: &'a mut Settle<'a>,
}

impl Joiner<'_> {
    /// Keeps the order and the descriptions of `left`. A field that one side lacks is nullable.
    pub fn fields(&mut self, left: &[Field], right: &[Field], parent: &Trail) -> Vec<Field> {
        let pairs = pair_fields(left, right, self.ignore_case).into_iter();
        let joined = pairs.filter_map(|pair| match pair {
            (Some(left), Some(right)) => Some(Field {
                name: left.name.clone(),
                data_type: self.types(&left.data_type, &right.data_type, &parent.field(&left.name)),
                nullable: left.nullable || right.nullable,
                description: left.description.clone().or_else(|| right.description.clone()),
                metadata: right.metadata.clone().into_iter().chain(left.metadata.clone()).collect(),
            }),
            (left, right) => left.or(right).map(|only| only.clone().with_nullable(true)),
        });
        joined.collect()
    }

    pub fn types(&mut self, left: &DataType, right: &DataType, trail: &Trail) -> DataType {
        match (left, right) {
            (DataType::Struct(left), DataType::Struct(right)) => {
                DataType::Struct(self.fields(left, right, trail))
            }
            (DataType::List(left), DataType::List(right)) => {
                DataType::List(self.elements(left, right, &trail.step(Step::Element)))
            }
            (DataType::Map(left_key, left), DataType::Map(right_key, right)) => DataType::Map(
                Box::new(self.types(left_key, right_key, &trail.step(Step::Key))),
                self.elements(left, right, &trail.step(Step::Value)),
            ),
            _ => join_scalars(left, right).unwrap_or_else(|| {
                (self.settle)(Clash {
                    path: trail.into(),
                    left: left.clone(),
                    right: right.clone(),
                })
            }),
        }
    }

    fn elements(&mut self, left: &Element, right: &Element, trail: &Trail) -> Box<Element> {
        Box::new(Element {
            data_type: self.types(&left.data_type, &right.data_type, trail),
            nullable: left.nullable || right.nullable,
        })
    }
}

fn join_scalars(left: &DataType, right: &DataType) -> Option<DataType> {
    use DataType::*;
    let bound = |a: Length, b: Length| match (a, a.limit().zip(b.limit())) {
        _ if a == b => a,
        (Length::Varchar(_), Some((a, b))) => Length::Varchar(a.max(b)),
        (_, Some((a, b))) => Length::AtMost(a.max(b)),
        (_, None) => Length::Any,
    };
    match (left, right) {
        (Null, other) | (other, Null) => Some(other.clone()),
        (String(a), String(b)) => {
            Some(String(Text { length: bound(a.length, b.length), collation: a.collation.clone() }))
        }
        (Binary(a), Binary(b)) => Some(Binary(bound(*a, *b))),
        // A string holds anything, but only as text: whether that is wanted is for the user to say.
        (String(_), Json) | (Json, String(_)) => None,
        (Json | Variant, _) => Some(left.clone()),
        (_, Json | Variant) => Some(right.clone()),
        (String(_), _) | (_, String(_)) | (Date, Timestamp { .. }) | (Timestamp { .. }, Date) => {
            None
        }
        _ if left.holds(right) => Some(left.clone()),
        _ if right.holds(left) => Some(right.clone()),
        (Interval(_) | Duration(_), Interval(_) | Duration(_)) => left
            .second_digits()
            .max(right.second_digits())
            .map(|digits| Interval(self::Interval::Mixed(digits))),
        _ => {
            let is_integer = |data_type: &DataType| data_type.integer_range().is_some();
            let wider: &[_] =
                if is_integer(left) && is_integer(right) { &[Int16, Int32, Int64] } else { &[] };
            let holds_both = |wide: &&DataType| wide.holds(left) && wide.holds(right);
            let decimal =
                left.as_decimal().zip(right.as_decimal()).map(|(a, b)| Decimal(a.join(b)));
            wider.iter().chain(&decimal).chain(&[Float32, Float64]).find(holds_both).cloned()
        }
    }
}
