//! Types that the user has stated, in a base or with `--set`. The values are checked against them
//! in the same scan that infers the rest.

use foldhash::HashMap;
use schemagen_core::engines::Reading;
use schemagen_core::text::fold_case;
use schemagen_core::{DataType, Engine, Field, Rows, Schema, Step, TypeOverride};

use crate::columns::{Columns, Holds};
use crate::scanner::NodeId;

/// Columns by one engine's rules.
pub(super) struct Expectation {
    pub columns: Columns,
    members: HashMap<(NodeId, String), NodeId>,
}

impl Expectation {
    pub fn new(fitted: Vec<Field>, engine: Engine, reading: &Reading) -> Self {
        let mut expectation =
            Self { columns: Columns::new(&fitted, engine, reading), members: HashMap::default() };
        for (id, column) in (0..).map(NodeId).zip(&expectation.columns.all) {
            if let Step::Field(name) = &column.step {
                let key = (column.parent, expectation.key_for(name));
                expectation.members.entry(key).or_insert(id);
            }
        }
        expectation
    }

    /// Just the path of an override, with its type at the end. Also returns that type as the
    /// engine has it, and its column.
    pub fn of_override(
        wanted: &TypeOverride,
        engine: Engine,
        reading: &Reading,
    ) -> Option<(Self, DataType, NodeId)> {
        let alone = Schema::new(vec![Field::new("value", wanted.data_type.clone())])
            .with_rows(Rows::Existing);
        let fitted = engine.rules().fit(&alone).into_result().ok()?.fields.pop()?.data_type;
        let mut around = fitted.clone();
        for step in wanted.path.0.iter().rev() {
            around = match step {
                Step::Field(name) => DataType::Struct(vec![Field::new(name, around)]),
                Step::Element | Step::Value => DataType::list(around, true),
                _ => return None,
            };
        }
        let DataType::Struct(fields) = around else { return None };
        let expectation = Self::new(fields, engine, reading);
        let mut column = NodeId::ROOT;
        for _ in &wanted.path.0 {
            let outer = expectation.columns.get(column);
            column = outer.members.first().copied().unwrap_or(outer.inner);
        }
        Some((expectation, fitted, column))
    }

    /// The column for a key of the objects at `column`.
    pub fn member(&self, column: NodeId, name: &str) -> Option<NodeId> {
        match self.columns.get(column).holds {
            Holds::Struct => self.members.get(&(column, self.key_for(name))).copied(),
            _ => self.map_values(column),
        }
    }

    /// The column for all values of the objects at `column`.
    pub fn map_values(&self, column: NodeId) -> Option<NodeId> {
        let outer = self.columns.get(column);
        matches!(outer.holds, Holds::Map | Holds::List).then_some(outer.inner)
    }

    /// The column for the elements of the arrays at `column`. A path may leave out its `[]`.
    pub fn elements(&self, column: NodeId) -> Option<NodeId> {
        match self.columns.get(column).holds {
            Holds::Struct => Some(column),
            _ => self.map_values(column),
        }
    }

    fn key_for(&self, name: &str) -> String {
        if self.columns.engine.rules().ignores_case() { fold_case(name) } else { name.to_owned() }
    }
}
