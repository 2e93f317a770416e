//! Reads Arrow's integration JSON, and the serde form of arrow-rs.

use std::sync::Arc;

use arrow_schema::{DataType as Arrow, Field as ArrowField, TimeUnit, UnionFields, UnionMode};
use serde::Deserialize;
use serde_json::Value;

use super::{INTERVAL_UNITS, TIME_UNITS};
use crate::formats::registry::SchemaText;
use crate::grammar::arrow::from_arrow;
use crate::grammar::document::{Document, unknown_keys};
use crate::text::choose;
use crate::{Error, Loss, Result, Schema, Trail};

const FIELD_KEYS: &[&str] = &[
    "name",
    "nullable",
    "type",
    "children",
    "dictionary",
    "metadata",
    "data_type",
    "dict_id",
    "dict_is_ordered",
];

pub(super) fn read(text: &SchemaText) -> Result<Schema> {
    let document = text.json()?;
    let root = document.root.get("schema").unwrap_or(&document.root);
    let list = root.as_array().or_else(|| root["fields"].as_array());
    let list = list.ok_or_else(|| Error::schema("no schema with `fields` is here"))?;
    let mut losses = unknown_keys(root, &["fields", "metadata"], "Arrow's schemas", &Trail::ROOT);
    let fields = list.iter().map(|node| field(document, node, &Trail::ROOT, &mut losses));
    let fields = fields.collect::<Result<Vec<_>>>()?;
    let mut schema = from_arrow(&arrow_schema::Schema::new_with_metadata(fields, metadata(root)))?;
    schema.losses.extend(losses);
    Ok(schema)
}

fn field(
    document: &Document,
    node: &Value,
    parent: &Trail,
    losses: &mut Vec<Loss>,
) -> Result<ArrowField> {
    let name = document.need(node, "name", Value::as_str, parent)?;
    let trail = &parent.field(name);
    losses.extend(unknown_keys(node, FIELD_KEYS, "Arrow's fields", trail));
    let data_type = match node.get("data_type") {
        Some(derived) => Arrow::deserialize(derived)
            .map_err(|error| document.error(error.to_string(), derived, trail))?,
        None => {
            let children =
                document.optional(node, "children", Value::as_array, trail)?.into_iter().flatten();
            let children = children
                .map(|child| field(document, child, trail, losses))
                .collect::<Result<_>>()?;
            TypeNode { document, node: document.need(node, "type", Some, trail)?, trail }
                .read(children)?
        }
    };
    let nullable = document.optional(node, "nullable", Value::as_bool, trail)?.unwrap_or(true);
    Ok(ArrowField::new(name, data_type, nullable).with_metadata(metadata(node)))
}

fn metadata(node: &Value) -> arrow_schema::Metadata {
    let node = &node["metadata"];
    let listed = node
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|pair| Some((pair["key"].as_str()?, &pair["value"])));
    let keyed = node.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value));
    listed
        .chain(keyed)
        .map(|(key, value)| (key, value.as_str().map_or_else(|| value.to_string(), str::to_owned)))
        .collect()
}

/// The `type` of a field in integration JSON.
struct TypeNode<'a> {
    document: &'a Document<'a>,
    node: &'a Value,
    trail: &'a Trail<'a>,
}

type Build = fn(&TypeNode, Vec<ArrowField>) -> Result<Arrow>;

/// Encodings that the model does not tell apart share a builder.
const TYPES: &[(&str, Build)] = &[
    ("null", |_, _| Ok(Arrow::Null)),
    ("bool", |_, _| Ok(Arrow::Boolean)),
    ("int", |node, _| node.integer()),
    ("floatingpoint", |node, _| {
        node.word("precision", &[("HALF", 0), ("SINGLE", 1), ("DOUBLE", 2)])
            .map(|at| [Arrow::Float16, Arrow::Float32, Arrow::Float64][at].clone())
    }),
    ("decimal", |node, _| Ok(Arrow::Decimal256(node.number("precision")?, node.number("scale")?))),
    ("utf8", |_, _| Ok(Arrow::Utf8)),
    ("binary", |_, _| Ok(Arrow::Binary)),
    ("fixedsizebinary", |node, _| node.number("byteWidth").map(Arrow::FixedSizeBinary)),
    ("date", |_, _| Ok(Arrow::Date32)),
    ("time", |node, _| node.unit().map(Arrow::Time64)),
    ("timestamp", |node, _| {
        Ok(Arrow::Timestamp(node.unit()?, node.node["timezone"].as_str().map(Arc::from)))
    }),
    ("duration", |node, _| node.unit().map(Arrow::Duration)),
    ("interval", |node, _| node.word("unit", &INTERVAL_UNITS).map(Arrow::Interval)),
    ("list", |node, children| node.exactly(children).map(|[item]| Arrow::List(item))),
    ("fixedsizelist", |node, children| {
        let [item] = node.exactly(children)?;
        Ok(Arrow::FixedSizeList(item, node.number("listSize")?))
    }),
    ("map", |node, children| {
        let [entries] = node.exactly(children)?;
        Ok(Arrow::Map(entries, node.node["keysSorted"] == true))
    }),
    ("struct", |_, children| Ok(Arrow::Struct(children.into()))),
    ("union", |node, children| node.union(children)),
    ("runendencoded", |node, children| {
        node.exactly(children).map(|[ends, values]| Arrow::RunEndEncoded(ends, values))
    }),
];

impl TypeNode<'_> {
    fn read(&self, children: Vec<ArrowField>) -> Result<Arrow> {
        let name =
            self.document.need(self.node, "name", Value::as_str, self.trail)?.to_ascii_lowercase();
        let logical = name.trim_start_matches("large").trim_end_matches("view");
        choose("type", logical, TYPES).map_err(|error| self.error(error.message()))?(self, children)
    }

    fn error(&self, message: &str) -> Error {
        self.document.error(message, self.node, self.trail)
    }

    fn number<T: TryFrom<i64>>(&self, key: &str) -> Result<T> {
        self.document.need(self.node, key, |value| T::try_from(value.as_i64()?).ok(), self.trail)
    }

    fn word<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<T> {
        choose(key, self.document.need(self.node, key, Value::as_str, self.trail)?, choices)
            .map_err(|error| self.error(error.message()))
    }

    fn unit(&self) -> Result<TimeUnit> {
        self.word("unit", &TIME_UNITS)
    }

    fn integer(&self) -> Result<Arrow> {
        let is_signed = self.document.need(self.node, "isSigned", Value::as_bool, self.trail)?;
        let (signed, unsigned) = match self.number::<u8>("bitWidth")? {
            8 => (Arrow::Int8, Arrow::UInt8),
            16 => (Arrow::Int16, Arrow::UInt16),
            32 => (Arrow::Int32, Arrow::UInt32),
            64 => (Arrow::Int64, Arrow::UInt64),
            _ => return Err(self.error("`bitWidth` must be 8, 16, 32 or 64")),
        };
        Ok(if is_signed { signed } else { unsigned })
    }

    fn exactly<const N: usize>(&self, children: Vec<ArrowField>) -> Result<[Arc<ArrowField>; N]> {
        let children: [_; N] = children
            .try_into()
            .map_err(|_| self.error(&format!("this type needs exactly {N} of `children`")))?;
        Ok(children.map(Arc::new))
    }

    fn union(&self, children: Vec<ArrowField>) -> Result<Arrow> {
        let members = UnionFields::try_from_fields(children)
            .map_err(|error| self.error(&error.to_string()))?;
        Ok(Arrow::Union(members, UnionMode::Sparse))
    }
}
