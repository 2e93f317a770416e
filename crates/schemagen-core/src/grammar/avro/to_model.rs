//! Our types for Avro's, laid out as Spark reads them, with what that leaves out.

use std::collections::{BTreeSet, HashSet};

use super::{Avro, Body, COLLATION, Kind, Named, RecordField, Type};
use crate::grammar::linked::{Link, Linked, Node, Remark};
use crate::grammar::marker::SQL_TYPE;
use crate::text::shortened;
use crate::{DataType, Field, LossKind, Metadata};

const ONLY_AVRO: &str = "these are dropped, since only Avro has a place for them";
/// The properties that are part of a type.
const KEPT: [&str; 6] =
    ["logicalType", "precision", "scale", SQL_TYPE, COLLATION, "spark.sql.catalyst.type"];

/// What Spark calls the field for one of a union's members.
pub fn member_name(position: usize) -> String {
    format!("member{position}")
}

pub struct Linker<'a> {
    avro: &'a Avro,
    pub linked: Linked,
    /// For each named type. Its node has the same index.
    remarks: Vec<BTreeSet<usize>>,
}

impl<'a> Linker<'a> {
    pub fn new(avro: &'a Avro) -> Self {
        let mut linker = Self { avro, linked: Linked::default(), remarks: Vec::new() };
        let roots: HashSet<_> =
            avro.root.branches().iter().map(|one| avro.branch_name(one)).collect();
        for named in &avro.named {
            linker.linked.add(Node::Struct(Vec::new()));
            let remarks = linker.remarks_on(named, roots.contains(&*named.name));
            linker.remarks.push(remarks);
        }
        for (index, named) in avro.named.iter().enumerate() {
            let node = match &named.body {
                Body::Record(_) if let Some(range) = linker.range(named) => Node::Plain(range),
                Body::Record(fields) => {
                    Node::Struct(fields.iter().map(|one| linker.field(one)).collect())
                }
                _ => Node::Plain(avro.to_scalar(&Kind::Named(index).into())),
            };
            linker.linked.set(index, node);
        }
        linker
    }

    pub fn link(&mut self, of: &Type) -> Link {
        let mut link = match &of.kind {
            Kind::Union(_) => self.union(&of.members()),
            Kind::Named(index) => {
                Link { remarks: self.remarks[*index].clone(), ..Link::to(*index) }
            }
            Kind::Array(items) => {
                let node = Node::List(self.link(items));
                Link::to(self.linked.add(node))
            }
            Kind::Map(values) => {
                let node = Node::Map(self.link(values));
                Link::to(self.linked.add(node))
            }
            _ => Link::to(self.linked.add(Node::Plain(self.avro.to_scalar(of)))),
        };
        link.nullable = of.is_nullable() || of.branches().is_empty();
        link.remarks.extend(self.remarks_on_properties(&of.properties));
        if let (Some(name), None) = (self.avro.logical_name(of), self.avro.logical_type(of)) {
            let what = format!("the logical type `{}`", shortened(name, 60));
            link.remarks.insert(self.summed_up(LossKind::Attribute, what));
        }
        link
    }

    fn union(&mut self, members: &[&Type]) -> Link {
        let scalars: Vec<_> = members.iter().take(3).map(|one| self.avro.to_scalar(one)).collect();
        let are =
            |narrow, wide| scalars.len() == 2 && scalars.contains(narrow) && scalars.contains(wide);
        let plain = match members {
            [] => DataType::Null,
            [only] => return self.link(only),
            _ if are(&DataType::Int32, &DataType::Int64) => DataType::Int64,
            _ if are(&DataType::Float32, &DataType::Float64) => DataType::Float64,
            _ => return self.struct_of(members),
        };
        Link::to(self.linked.add(Node::Plain(plain)))
    }

    fn struct_of(&mut self, members: &[&Type]) -> Link {
        let mut fields = Vec::new();
        for (position, member) in members.iter().enumerate() {
            let field = Field::new(member_name(position), DataType::Null);
            fields.push((field, Link { nullable: true, ..self.link(member) }));
        }
        let names = crate::schema::listed(
            members
                .iter()
                .map(|one| self.avro.logical_name(one).unwrap_or(self.avro.branch_name(one))),
        );
        let remark = self.linked.remark(Remark {
            kind: LossKind::Reshaped,
            what: format!("is a union of {}", shortened(&names, 100)),
            why: "a union becomes a struct of member0, member1 and so on, of which one is set",
            is_summed_up: false,
        });
        Link { remarks: [remark].into(), ..Link::to(self.linked.add(Node::Struct(fields))) }
    }

    fn field(&mut self, declared: &RecordField) -> (Field, Link) {
        let mut field = Field::new(&declared.name, DataType::Null);
        (field.description, field.metadata) = (declared.doc.clone(), declared.properties.clone());
        let mut link = self.link(&declared.of);
        // Our own writer gives these two by itself.
        let is_usual = |default: &serde_json::Value| {
            default.is_null() || default.as_array().is_some_and(Vec::is_empty)
        };
        for (has, what) in [
            (declared.default.as_ref().is_some_and(|default| !is_usual(default)), "defaults"),
            (!declared.aliases.is_empty(), "aliases"),
            (declared.order.is_some(), "sort orders"),
        ] {
            link.remarks.extend(has.then(|| self.summed_up(LossKind::Attribute, what.to_owned())));
        }
        if declared.properties.contains_key("logicalType") {
            link.remarks.insert(self.linked.remark(Remark {
                kind: LossKind::Data,
                what: "has a `logicalType` beside its `type`".to_owned(),
                why: "Avro takes a logical type only inside the type, so this one has no effect",
                is_summed_up: false,
            }));
        }
        (field, link)
    }

    /// BigQuery's `RANGE` is a marked record of its two bounds.
    fn range(&self, record: &Named) -> Option<DataType> {
        record.properties.get(SQL_TYPE)?.as_str().filter(|mark| mark.starts_with("RANGE"))?;
        let bound = |field: &RecordField, name| match field.of.members()[..] {
            [only] if field.name == name => self.avro.logical_type(only),
            _ => None,
        };
        let [start, end] = record.fields() else { return None };
        let bound =
            bound(start, "start").filter(|first| Some(first) == bound(end, "end").as_ref())?;
        let is_time = matches!(bound, DataType::Date | DataType::Timestamp { .. });
        is_time.then(|| DataType::Range(Box::new(bound)))
    }

    fn remarks_on(&mut self, named: &Named, is_root: bool) -> BTreeSet<usize> {
        let mut remarks = self.remarks_on_properties(&named.properties);
        for (has, kind, what) in [
            (matches!(named.body, Body::Enum(..)), LossKind::Attribute, "the symbols of enums"),
            (!named.aliases.is_empty(), LossKind::Attribute, "aliases"),
            (!is_root, LossKind::Clause, "the names of types"),
            (!is_root && named.doc.is_some(), LossKind::Clause, "the docs of types"),
        ] {
            remarks.extend(has.then(|| self.summed_up(kind, what.to_owned())));
        }
        remarks
    }

    fn remarks_on_properties(&mut self, properties: &Metadata) -> BTreeSet<usize> {
        let others = properties.keys().filter(|key| !KEPT.contains(&key.as_str()));
        others
            .map(|key| self.summed_up(LossKind::Clause, format!("`{}`", shortened(key, 60))))
            .collect()
    }

    fn summed_up(&mut self, kind: LossKind, what: String) -> usize {
        self.linked.remark(Remark { kind, what, why: ONLY_AVRO, is_summed_up: true })
    }
}

impl Avro {
    /// The schema of rows of the root type.
    pub fn to_schema(&self) -> crate::Result<crate::Schema> {
        let mut linker = Linker::new(self);
        let root = linker.link(&self.root);
        let mut schema = linker.linked.schema(&root)?;
        for column in &mut schema.fields {
            // A row that is null has no value in any column.
            column.nullable |= root.nullable;
        }
        Ok(schema)
    }
}
