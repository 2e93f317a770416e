//! Types that refer to one another, as Avro's and JSON Schema's do, and the tables that they expand
//! to. A type that is met again inside itself is cut there.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use crate::limits::{
    MAX_DEPTH, MAX_FIELDS, MAX_SCHEMA_BYTES, too_deep, too_large, too_many_fields,
};
use crate::schema::listed;
use crate::tables::{Deferred, Naming};
use crate::{
    DataType, Entry, Error, ErrorKind, Field, Loss, LossKind, Path, Result, Schema, Step,
    TableName, Tables, Trail,
};

/// The types that one file's tables may expand to in all. The rest are expanded only if picked.
const MAX_TYPES_IN_FILE: usize = 4 * MAX_FIELDS;
const LISTED_REMARKS: usize = 20;

#[derive(Default)]
pub struct Linked {
    nodes: Vec<Node>,
    remarks: Vec<Remark>,
    remark_ids: HashMap<Remark, usize>,
}

pub enum Node {
    Plain(DataType),
    List(Link),
    Map(Link),
    /// Each field gets its type and its nullability from its link.
    Struct(Vec<(Field, Link)>),
    /// It fails only the tables that have it.
    #[cfg_attr(not(feature = "json-schema"), allow(dead_code, reason = "Avro fails as a whole"))]
    Broken(Error),
}

/// One use of a node.
#[derive(Clone)]
pub struct Link {
    pub node: usize,
    pub nullable: bool,
    pub remarks: BTreeSet<usize>,
}

impl Link {
    pub fn to(node: usize) -> Self {
        Self { node, nullable: false, remarks: BTreeSet::new() }
    }
}

/// A loss that has no path yet.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Remark {
    pub kind: LossKind,
    pub what: String,
    pub why: &'static str,
    /// It is reported once for a table, in a list with the others of its `why`.
    pub is_summed_up: bool,
}

/// A struct that is a table.
pub struct Root {
    pub naming: Naming,
    pub name: TableName,
    pub link: Link,
    /// Adds the facts beside the fields.
    pub finish: Box<dyn Fn(Schema) -> Schema + Send + Sync>,
}

impl Linked {
    pub fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Fills in a node that others had to refer to before it was known.
    pub fn set(&mut self, id: usize, node: Node) {
        self.nodes[id] = node;
    }

    pub fn remark(&mut self, remark: Remark) -> usize {
        *self.remark_ids.entry(remark).or_insert_with_key(|remark| {
            self.remarks.push(remark.clone());
            self.remarks.len() - 1
        })
    }

    /// The schema whose root is a struct.
    pub fn schema(&self, root: &Link) -> Result<Schema> {
        let mut expander = Expander::new(self);
        expander.measure(root, &Trail::ROOT)?;
        expander.schema(root)
    }

    pub fn into_tables(self, roots: Vec<Root>) -> Tables {
        let (linked, mut tables) = (Arc::new(self), Tables::default());
        let (mut expander, mut spent) = (Expander::new(&linked), 0);
        for Root { naming, name, link, finish } in roots {
            let mut schema = None;
            if naming != Naming::Part && spent <= MAX_TYPES_IN_FILE {
                expander.size = Size::default();
                let measured = expander.measure(&link, &Trail::ROOT);
                spent += expander.size.types + expander.size.text_bytes / 64;
                schema = Some(measured.and_then(|()| expander.schema(&link)).map(&finish));
            }
            let deferred = schema.is_none().then(|| {
                let linked = linked.clone();
                Deferred::new(move || linked.schema(&link).map(&finish))
            });
            let schema = schema.unwrap_or_else(|| {
                let message = "this file's tables expand to over 4,000,000 fields in all";
                Err(Error::new(ErrorKind::Limit, message).with_hint("pick one with --table"))
            });
            let is_named = naming != Naming::File;
            let schema =
                schema.map_err(|error| if is_named { error.in_table(&name) } else { error });
            tables.entries.push(Entry { deferred, ..Entry::new(naming, name, schema) });
        }
        tables
    }
}

#[derive(Default)]
struct Size {
    fields: usize,
    types: usize,
    text_bytes: usize,
}

struct Expander<'a> {
    linked: &'a Linked,
    /// For each node, whether the place that is being expanded lies within it.
    is_around: Vec<bool>,
    size: Size,
    losses: Vec<Loss>,
    summed_up: BTreeSet<usize>,
}

impl<'a> Expander<'a> {
    fn new(linked: &'a Linked) -> Self {
        let is_around = vec![false; linked.nodes.len()];
        Self {
            linked,
            is_around,
            size: Size::default(),
            losses: vec![],
            summed_up: BTreeSet::new(),
        }
    }

    /// Refuses what is broken or too large, before anything is built.
    fn measure(&mut self, link: &Link, trail: &Trail) -> Result<()> {
        self.size.types += 1;
        if self.size.fields > MAX_FIELDS || self.size.types > MAX_TYPES_IN_FILE {
            return Err(too_many_fields().with_hint("its references expand to that many"));
        } else if self.size.text_bytes as u64 > MAX_SCHEMA_BYTES {
            return Err(too_large().with_hint("its references expand to that much"));
        } else if self.is_around[link.node] {
            return Ok(());
        }
        self.is_around[link.node] = true;
        let outcome = match &self.linked.nodes[link.node] {
            Node::Plain(_) => Ok(()),
            Node::Broken(error) => Err(error.clone().at(trail)),
            _ if trail.depth() >= MAX_DEPTH => Err(too_deep().at(trail)),
            Node::List(element) => self.measure(element, &trail.step(Step::Element)),
            Node::Map(value) => self.measure(value, &trail.step(Step::Value)),
            Node::Struct(members) => members.iter().try_for_each(|(field, link)| {
                self.size.fields += 1;
                self.size.text_bytes +=
                    field.name.len() + field.documentation().map_or(0, str::len);
                self.measure(link, &trail.field(&field.name))
            }),
        };
        self.is_around[link.node] = false;
        outcome
    }

    fn schema(&mut self, root: &Link) -> Result<Schema> {
        let DataType::Struct(fields) = self.expand(root, &Trail::ROOT) else {
            return Err(Error::no_schema("this describes no record, and so no table"));
        };
        let mut groups = BTreeMap::<_, BTreeSet<_>>::new();
        for id in std::mem::take(&mut self.summed_up) {
            let Remark { kind, what, why, .. } = &self.linked.remarks[id];
            groups.entry((*kind, *why)).or_default().insert(what);
        }
        for ((kind, why), whats) in groups {
            let mut what = listed(whats.iter().take(LISTED_REMARKS));
            if whats.len() > LISTED_REMARKS {
                what += &format!(" and {} more", whats.len() - LISTED_REMARKS);
            }
            self.losses.push(Loss::new(kind, Path::ROOT, what, why));
        }
        Ok(Schema::new(fields).with_losses(std::mem::take(&mut self.losses)))
    }

    fn expand(&mut self, link: &Link, trail: &Trail) -> DataType {
        if self.is_around[link.node] {
            let (what, why) = ("becomes JSON", "its type holds itself, and no column's can");
            self.losses.push(Loss::new(LossKind::Retyped, trail, what, why));
            return DataType::Json;
        }
        for &id in &link.remarks {
            match &self.linked.remarks[id] {
                Remark { is_summed_up: true, .. } => drop(self.summed_up.insert(id)),
                Remark { kind, what, why, .. } => {
                    self.losses.push(Loss::new(*kind, trail, what, *why))
                }
            }
        }
        self.is_around[link.node] = true;
        let data_type = match &self.linked.nodes[link.node] {
            Node::Plain(data_type) => data_type.clone(),
            Node::Broken(_) => DataType::Json,
            Node::List(element) => {
                DataType::list(self.expand(element, &trail.step(Step::Element)), element.nullable)
            }
            Node::Map(value) => {
                let data_type = self.expand(value, &trail.step(Step::Value));
                DataType::map(DataType::STRING, data_type, value.nullable)
            }
            Node::Struct(members) => {
                let expand = |(field, link): &(Field, Link)| Field {
                    data_type: self.expand(link, &trail.field(&field.name)),
                    nullable: link.nullable,
                    ..field.clone()
                };
                DataType::Struct(members.iter().map(expand).collect())
            }
        };
        self.is_around[link.node] = false;
        data_type
    }
}
