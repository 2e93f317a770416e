//! Reads Avro's JSON. A name may be used before its definition, or be defined in another file.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::Value;

use super::{
    Avro, Body, FIELD_KEYS, Kind, Named, PRIMITIVES, RecordField, Type, full_name, split_name,
};
use crate::grammar::document::Document;
use crate::text::{nearest, shortened};
use crate::{Error, Metadata, Path, Result, Step, Trail};

const NAMED_KINDS: [&str; 4] = ["record", "error", "enum", "fixed"];
const NAMED_KEYS: [&str; 9] =
    ["type", "name", "namespace", "aliases", "doc", "fields", "symbols", "default", "size"];

/// Finds the other file that defines a full name, for the document that uses it.
type Lookup<'d> = &'d dyn Fn(&str, &Document) -> Result<Option<&'d Document<'d>>>;

pub fn parse<'d>(document: &'d Document<'d>, lookup: Lookup<'d>) -> Result<Avro> {
    let mut parser = Parser {
        document,
        lookup,
        avro: Avro::default(),
        defined: HashMap::new(),
        indexes: HashMap::new(),
        pending: VecDeque::new(),
    };
    let (root, namespace) = types_of(&document.root);
    let mut own = HashMap::new();
    for (name, node) in definitions(&document.root) {
        if own.insert(name.clone(), node).is_some_and(|earlier| earlier != node) {
            return Err(document.error(format!("`{name}` is defined twice"), node, &Trail::ROOT));
        }
    }
    parser.learn(document);
    parser.avro.root = parser.any_type(root, namespace, &Trail::ROOT)?;
    while let Some((index, path)) = parser.pending.pop_front() {
        // The path is that of the type's first use.
        parser.define(index, &path).map_err(|error| error.below(&path))?;
    }
    Ok(parser.avro)
}

/// The schema in a file, and the namespace around it. A protocol has a list of types.
fn types_of(root: &Value) -> (&Value, &str) {
    match root.get("protocol").and(root.get("types")) {
        Some(types) => (types, root["namespace"].as_str().unwrap_or_default()),
        None => (root, ""),
    }
}

/// Every named type that a file defines, by its full name.
pub fn definitions(root: &Value) -> Vec<(String, &Value)> {
    let (types, namespace) = types_of(root);
    let (mut found, mut pending) = (Vec::new(), vec![(types, namespace.to_owned())]);
    while let Some((node, mut namespace)) = pending.pop() {
        if let Some(name) = defined_name(node, &namespace) {
            split_name(&name).0.clone_into(&mut namespace);
            found.push((name, node));
        }
        let fields = node["fields"].as_array().into_iter().flatten().map(|field| &field["type"]);
        let parts = ["type", "items", "values"].map(|key| &node[key]);
        let inner = node.as_array().into_iter().flatten().chain(fields).chain(parts);
        let inner = inner.filter(|part| part.is_object() || part.is_array());
        pending.extend(inner.rev().map(|part| (part, namespace.clone())));
    }
    found
}

fn defined_name(node: &Value, namespace: &str) -> Option<String> {
    node["type"].as_str().filter(|kind| NAMED_KINDS.contains(kind))?;
    Some(full_name(node["namespace"].as_str().unwrap_or(namespace), node["name"].as_str()?))
}

struct Parser<'d> {
    /// That of the definition that is being read.
    document: &'d Document<'d>,
    lookup: Lookup<'d>,
    avro: Avro,
    defined: HashMap<String, (&'d Document<'d>, &'d Value)>,
    /// The named types that are in use, and those of them whose bodies are yet to be read.
    indexes: HashMap<String, usize>,
    pending: VecDeque<(usize, Path)>,
}

impl<'d> Parser<'d> {
    fn learn(&mut self, document: &'d Document<'d>) {
        for (name, node) in definitions(&document.root) {
            self.defined.entry(name).or_insert((document, node));
        }
    }

    fn any_type(&mut self, node: &'d Value, namespace: &str, trail: &Trail) -> Result<Type> {
        let document = self.document;
        let name = match node {
            Value::String(name) => return self.by_name(name, namespace, node, trail),
            Value::Array(branches) => return self.union(branches, namespace, trail),
            Value::Object(_) => match document.need(node, "type", Some, trail)? {
                Value::String(name) => name.as_str(),
                inner => return self.any_type(inner, namespace, trail),
            },
            Value::Null => {
                return Err(document.error("the type null is written \"null\"", node, trail));
            }
            _ => return Err(document.error(format!("{node} is not a type"), node, trail)),
        };
        let mut part = |key, step| {
            let part = document.need(node, key, Some, trail)?;
            self.any_type(part, namespace, &trail.step(step)).map(Box::new)
        };
        let kind = match name {
            "array" => Kind::Array(part("items", Step::Element)?),
            "map" => Kind::Map(part("values", Step::Value)?),
            _ if NAMED_KINDS.contains(&name) => {
                document.need(node, "name", Value::as_str, trail)?;
                return Ok(self.refer_to(defined_name(node, namespace).unwrap_or_default(), trail));
            }
            _ => self.by_name(name, namespace, &node["type"], trail)?.kind,
        };
        Ok(Type { kind, properties: all_but(node, &["type", "items", "values"]) })
    }

    fn union(&mut self, nodes: &'d [Value], namespace: &str, trail: &Trail) -> Result<Type> {
        let (mut branches, mut seen) = (Vec::new(), HashSet::new());
        for node in nodes {
            let branch = self.any_type(node, namespace, trail)?;
            let name = self.avro.branch_name(&branch);
            if matches!(branch.kind, Kind::Union(_)) {
                return Err(self.document.error("a union cannot hold a union", node, trail));
            } else if !seen.insert(name.to_owned()) {
                return Err(self.document.error(
                    format!("the union has `{name}` twice"),
                    node,
                    trail,
                ));
            }
            branches.push(branch);
        }
        Ok(Kind::Union(branches).into())
    }

    fn by_name(
        &mut self,
        name: &str,
        namespace: &str,
        node: &Value,
        trail: &Trail,
    ) -> Result<Type> {
        if name == "null" {
            return Ok(Kind::Null.into());
        } else if let Some(primitive) = PRIMITIVES.into_iter().find(|known| *known == name) {
            return Ok(Kind::Primitive(primitive).into());
        }
        // As in Java, a name that its namespace lacks may be one with no namespace.
        let candidates = [full_name(namespace, name), name.to_owned()];
        if let Some(known) = candidates.iter().find(|one| self.defined.contains_key(*one)) {
            return Ok(self.refer_to(known.clone(), trail));
        }
        let place = |error| self.document.place(error, node, trail);
        for candidate in &candidates {
            if let Some(other) = (self.lookup)(candidate, self.document).map_err(place)? {
                self.learn(other);
                return Ok(self.refer_to(candidate.clone(), trail));
            }
        }
        let mut known: Vec<_> = self.defined.keys().map(String::as_str).collect();
        known.sort_unstable();
        let near = known.iter().copied().find(|one| split_name(one).1 == split_name(name).1);
        let hint = match near.or_else(|| nearest(name, PRIMITIVES.into_iter().chain(known))) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "neither this file nor an .avsc file in its folder defines it".to_owned(),
        };
        Err(place(
            Error::schema(format!("unknown type `{}`", shortened(name, 200))).with_hint(&hint),
        ))
    }

    fn refer_to(&mut self, name: String, trail: &Trail) -> Type {
        let index = *self.indexes.entry(name).or_insert_with_key(|name| {
            self.avro.named.push(Named { name: name.clone(), ..Named::default() });
            self.pending.push_back((self.avro.named.len() - 1, trail.into()));
            self.avro.named.len() - 1
        });
        Kind::Named(index).into()
    }

    fn define(&mut self, index: usize, path: &Path) -> Result<()> {
        let (name, root) = (self.avro.named[index].name.clone(), &Trail::ROOT);
        let missing = || Error::schema(format!("`{name}` is not defined where a type belongs"));
        let (document, node) = *self.defined.get(&name).ok_or_else(missing)?;
        if path.0.len() > crate::limits::MAX_DEPTH {
            return Err(crate::limits::too_deep());
        }
        let (namespace, queued) = (split_name(&name).0, self.pending.len());
        self.document = document;
        let body = match node["type"].as_str() {
            Some("fixed") => Body::Fixed(document.need(node, "size", size, root)?),
            Some("enum") => self.symbols(node)?,
            _ => Body::Record(self.fields(node, namespace)?),
        };
        for (_, first_use) in self.pending.range_mut(queued..) {
            first_use.0.splice(..0, path.0.iter().cloned());
        }
        let aliases = document.optional(node, "aliases", texts, root)?.unwrap_or_default();
        self.avro.named[index] = Named {
            aliases: aliases.iter().map(|alias| full_name(namespace, alias)).collect(),
            doc: document.optional(node, "doc", Value::as_str, root)?.map(str::to_owned),
            properties: all_but(node, &NAMED_KEYS),
            is_error: node["type"] == "error",
            name,
            body,
        };
        Ok(())
    }

    fn symbols(&self, node: &Value) -> Result<Body> {
        let (document, root) = (self.document, &Trail::ROOT);
        let (symbols, mut seen) = (document.need(node, "symbols", texts, root)?, HashSet::new());
        if let Some(twice) = symbols.iter().find(|symbol| !seen.insert(*symbol)) {
            return Err(document.error(format!("the symbol `{twice}` is there twice"), node, root));
        }
        let default = document.optional(node, "default", Value::as_str, root)?;
        Ok(Body::Enum(symbols, default.map(str::to_owned)))
    }

    fn fields(&mut self, record: &'d Value, namespace: &str) -> Result<Vec<RecordField>> {
        let (document, mut fields, mut seen) = (self.document, Vec::new(), HashSet::new());
        for node in document.need(record, "fields", Value::as_array, &Trail::ROOT)? {
            let name = document.need(node, "name", Value::as_str, &Trail::ROOT)?;
            let trail = &Trail::ROOT.field(name);
            if !seen.insert(name) {
                return Err(document.error("the record has this field twice", node, trail));
            }
            let text = |key| {
                Ok::<_, Error>(
                    document.optional(node, key, Value::as_str, trail)?.map(str::to_owned),
                )
            };
            fields.push(RecordField {
                name: name.to_owned(),
                of: self.any_type(document.need(node, "type", Some, trail)?, namespace, trail)?,
                doc: text("doc")?,
                default: node.get("default").cloned(),
                aliases: document.optional(node, "aliases", texts, trail)?.unwrap_or_default(),
                order: document.optional(node, "order", order, trail)?,
                properties: all_but(node, &FIELD_KEYS),
            });
        }
        Ok(fields)
    }
}

fn size(node: &Value) -> Option<u64> {
    node.as_u64().filter(|size| i32::try_from(*size).is_ok())
}

fn order(node: &Value) -> Option<String> {
    let is_known =
        |word: &&str| ["ascending", "descending", "ignore"].contains(&&*word.to_ascii_lowercase());
    node.as_str().filter(is_known).map(str::to_owned)
}

fn texts(list: &Value) -> Option<Vec<String>> {
    list.as_array()?.iter().map(|item| item.as_str().map(str::to_owned)).collect()
}

fn all_but(node: &Value, keys: &[&str]) -> Metadata {
    let members = node.as_object().into_iter().flatten();
    let others = members.filter(|(key, _)| !keys.contains(&key.as_str()));
    others.map(|(key, value)| (key.clone(), value.clone())).collect()
}
