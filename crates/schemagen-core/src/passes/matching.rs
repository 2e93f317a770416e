//! `--match`: the types under which Spark gets a BigQuery table in one particular way.

use std::str::FromStr;

use crate::text::choose;
use crate::{
    DataType, Decimal, Engine, Error, Field, Interval, Loss, LossKind, Result, Rows, Schema, Trail,
};

/// How the rows of a BigQuery table reach Spark.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Match {
    /// Through Spark's BigQuery connector: key/value records are maps and TIME is a long.
    Connector,
    /// As BigQuery's JSON export, which quotes its integers.
    Export,
}

impl Match {
    /// Every way.
    pub const ALL: &[Self] = &[Self::Connector, Self::Export];
    /// The engine that gets the table.
    pub(super) const ENGINE: Engine = Engine::Spark;

    /// The name that `--match` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Connector => "connector",
            Self::Export => "export",
        }
    }
}

impl FromStr for Match {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        let choices: Vec<_> = Self::ALL.iter().map(|way| (way.name(), *way)).collect();
        choose("match", word, &choices)
    }
}

impl Schema {
    /// Changes the types to those that Spark has when it gets the table in the given way.
    pub fn match_with(&mut self, way: Match) {
        let mut losses = std::mem::take(&mut self.losses);
        self.rewrite(|trail, field| match way {
            Match::Connector => match_connector(field, trail, &mut losses),
            Match::Export => match_export(field, trail),
        });
        self.losses = losses;
        if way == Match::Connector && !self.rows.exist() {
            self.rows = Rows::Connected;
        }
    }
}

fn match_export(field: &mut Field, trail: &Trail) {
    field.rewrite_types(trail, |_, data_type| {
        // A long reads a quoted number as null; a decimal reads it exactly.
        if let Some(decimal) = data_type.as_decimal() {
            *data_type = DataType::Decimal(decimal);
        }
    });
}

fn match_connector(field: &mut Field, trail: &Trail, losses: &mut Vec<Loss>) {
    if let Some(description) = &field.description {
        field.metadata.insert("description".to_owned(), description.as_str().into());
    }
    field.rewrite_types(trail, |trail, data_type| match data_type {
        DataType::Time(_) => *data_type = DataType::Int64,
        DataType::String(text) => {
            if let Some(collation) = text.collation.take() {
                let (what, why) = (
                    format!("the collation {collation} is dropped"),
                    "Spark's BigQuery connector has none",
                );
                losses.push(Loss::new(LossKind::Attribute, trail, what, why));
            }
        }
        DataType::Timestamp { zone: None, .. } => {
            let why = "before its build for Spark 3.4, the connector gives a string";
            losses.push(Loss::new(LossKind::Version, trail, "is TIMESTAMP_NTZ", why));
        }
        DataType::Range(_)
        | DataType::Interval(Interval::Mixed(_))
        | DataType::Decimal(Decimal { precision: 39.., .. }) => {
            let why = "Spark's BigQuery connector cannot read this type; cast it in a view";
            losses.push(Loss::new(LossKind::Unreadable, trail, format!("is {data_type}"), why));
        }
        _ => {}
    });
    if let Some(map) = as_map(&field.data_type) {
        (field.data_type, field.nullable) = (map, false);
    }
}

/// The connector takes a repeated record of just `key` and `value` for a map, if `key` is required.
fn as_map(data_type: &DataType) -> Option<DataType> {
    let DataType::List(element) = data_type else { return None };
    let DataType::Struct(members) = &element.data_type else { return None };
    let member = |name| members.iter().find(|member| member.name == name);
    let (key, value) = (member("key")?, member("value")?);
    let is_required = !key.nullable && !matches!(key.data_type, DataType::List(_));
    (members.len() == 2 && is_required)
        .then(|| DataType::map(key.data_type.clone(), value.data_type.clone(), true))
}
