//! The schema as a table with a row for each path, so that most values pass in one comparison.

use schemagen_core::engines::{Misfit, Reading};
use schemagen_core::{DataType, Engine, Field, Length, Oddity, Path, Step};

use crate::scanner::{Familiar, NodeId, unescape};
use schemagen_core::values::{DOUBLE_DIGITS, LONG_DIGITS, Literal, SAFE_INTEGER_DIGITS};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Holds {
    #[default]
    Anything,
    Scalar,
    List,
    Map,
    Struct,
}

#[derive(Debug, Clone)]
pub(crate) struct Column {
    /// Values that are fine without a closer look.
    pub familiar: Familiar,
    pub holds: Holds,
    /// It stands for all that is nested in its parent, which takes any value.
    pub is_inside: bool,
    /// Its key must be there.
    pub is_required: bool,
    /// The elements of a list, the values of a map, or the opening of a struct.
    pub inner: NodeId,
    pub members: Vec<NodeId>,
    pub parent: NodeId,
    pub step: Step,
    /// A struct's fields are left out.
    pub data_type: DataType,
}

pub(crate) struct Columns {
    pub engine: Engine,
    pub reading: Reading,
    pub all: Vec<Column>,
}

impl Columns {
    pub fn new(fitted: &[Field], engine: Engine, reading: &Reading) -> Self {
        let mut columns = Self { engine, reading: reading.clone(), all: Vec::new() };
        columns.add_placeholder(NodeId::UNTRACKED);
        columns.add(NodeId::UNTRACKED, Step::Value, &DataType::Struct(fitted.to_vec()), true);
        columns
    }

    /// What goes wrong, if anything, with a value under a fitted type.
    pub fn judge(&self, data_type: &DataType, value: Literal) -> Option<Misfit> {
        self.engine.rules().judge_with(&self.reading, data_type, value)
    }

    /// The same for an odd value in a column.
    pub fn judge_oddity(&self, column: &Column, oddity: Oddity) -> Option<Misfit> {
        self.engine.rules().judge_oddity(&self.reading, &column.data_type, oddity, column.is_inside)
    }

    #[inline(always)]
    pub fn get(&self, node: NodeId) -> &Column {
        &self.all[node.index()]
    }

    pub fn path(&self, mut node: NodeId) -> Path {
        let mut steps = Vec::new();
        while node > NodeId::ROOT {
            if !self.get(node).is_inside {
                steps.insert(0, self.get(node).step.clone());
            }
            node = self.get(node).parent;
        }
        Path(steps)
    }

    fn add(&mut self, parent: NodeId, step: Step, data_type: &DataType, nullable: bool) -> NodeId {
        let node = NodeId(self.all.len() as u32);
        let is_field = matches!(step, Step::Field(_));
        let rules = self.engine.rules();
        let is_read_as_empty =
            is_field && !rules.has_null_arrays() && matches!(data_type, DataType::List(_));
        let nullable = nullable || is_read_as_empty;
        let takes_null = nullable || rules.takes_null_as_value(data_type);
        let holds = match data_type {
            _ if rules.takes_any_value(data_type) => Holds::Anything,
            DataType::List(_) => Holds::List,
            DataType::Map(..) => Holds::Map,
            DataType::Struct(_) | DataType::Range(_) => Holds::Struct,
            _ => Holds::Scalar,
        };
        let is_parsed =
            holds == Holds::Anything && rules.parses_any_value(&self.reading, data_type);
        let familiar = if is_parsed { PARSED_WHOLE } else { familiar(data_type, holds) };
        self.all.push(Column {
            familiar: Familiar { null: takes_null, ..familiar },
            holds,
            is_inside: false,
            is_required: is_field && !nullable,
            inner: NodeId::UNTRACKED,
            members: Vec::new(),
            parent,
            step,
            data_type: if data_type.is_nested() { DataType::Null } else { data_type.clone() },
        });
        self.all[node.index()].inner = match data_type {
            DataType::List(element) => {
                self.add(node, Step::Element, &element.data_type, element.nullable)
            }
            DataType::Map(_, value) => {
                self.add(node, Step::Value, &value.data_type, value.nullable)
            }
            DataType::Struct(fields) => self.add_members(node, fields),
            DataType::Range(bound) => self.add_members(
                node,
                &["start", "end"].map(|name| Field::new(name, (**bound).clone())),
            ),
            _ if is_parsed => self.add_inside(node),
            _ => NodeId::UNTRACKED,
        };
        node
    }

    /// One node for every value that is nested in those of `parent`, at any depth.
    fn add_inside(&mut self, parent: NodeId) -> NodeId {
        let (node, outer) = (NodeId(self.all.len() as u32), self.get(parent).clone());
        self.all.push(Column {
            familiar: PARSED_WHOLE,
            is_inside: true,
            is_required: false,
            inner: node,
            parent,
            step: Step::Value,
            ..outer
        });
        node
    }

    /// A node that the scanner needs, and no value.
    fn add_placeholder(&mut self, parent: NodeId) -> NodeId {
        self.all.push(Column {
            familiar: Familiar::EVERYTHING,
            holds: Holds::Anything,
            is_inside: false,
            is_required: false,
            inner: NodeId::UNTRACKED,
            members: Vec::new(),
            parent,
            step: Step::Value,
            data_type: DataType::Json,
        });
        NodeId(self.all.len() as u32 - 1)
    }

    /// Returns the node of the struct's opening.
    fn add_members(&mut self, parent: NodeId, fields: &[Field]) -> NodeId {
        for field in fields {
            let member =
                self.add(parent, Step::Field(field.name.clone()), &field.data_type, field.nullable);
            self.all[parent.index()].members.push(member);
        }
        self.add_placeholder(parent)
    }
}

/// Gives `look` a token that is a boolean, a number or a string.
#[inline]
pub(crate) fn with_literal<T>(token: &[u8], look: impl FnOnce(Literal) -> T) -> T {
    match token {
        [b'"' | b'\'', ..] => look(Literal::String(&unescape(token))),
        [b't' | b'f', ..] => look(Literal::Boolean(token)),
        _ => look(Literal::Number(token)),
    }
}

/// What an engine keeps whole even if it parses a value into 64-bit numbers.
const PARSED_WHOLE: Familiar =
    Familiar { integer: LONG_DIGITS + 1, total: DOUBLE_DIGITS + 1, ..Familiar::EVERYTHING };

/// Short values that every engine reads whole under a type.
fn familiar(data_type: &DataType, holds: Holds) -> Familiar {
    let none = Familiar::default();
    let up_to = |whole: u16, scale: u16, total: u16| {
        let [whole, scale, total] = [whole, scale, total].map(|most| most.min(254) as u8 + 1);
        Familiar { integer: whole, whole, scale, total, ..none }
    };
    let (single, double) = (f32::DIGITS as u16, DOUBLE_DIGITS.into());
    match (holds, data_type) {
        (Holds::Anything, _) => Familiar::EVERYTHING,
        (Holds::List, _) => Familiar { array: true, ..none },
        (Holds::Map | Holds::Struct, _) => Familiar { object: true, ..none },
        (_, DataType::Boolean) => Familiar { boolean: true, ..none },
        (_, DataType::String(text)) => Familiar { string: text.length == Length::Any, ..none },
        (_, DataType::Float64) => {
            Familiar { integer: SAFE_INTEGER_DIGITS + 2, ..up_to(99, 99, double) }
        }
        (_, DataType::Int64) => up_to(LONG_DIGITS.into(), 0, 0),
        (_, DataType::Float32) => up_to(single, single, single),
        (_, DataType::Decimal(decimal)) => up_to(decimal.whole_digits(), decimal.scale, u16::MAX),
        // The scanner does not say whether a number has a sign.
        _ if data_type.integer_range().is_some_and(|(least, _)| least == 0) => none,
        _ => data_type.as_decimal().map_or(none, |integer| up_to(integer.precision - 1, 0, 0)),
    }
}
