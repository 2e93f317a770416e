//! The values that a subschema allows, from its keywords.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use serde_json::Value;

use super::choice::{ANYTHING, Choice, Site};
use super::references::Files;
use super::scalars::{MARKER, number_type, sort_named, sort_of, string_type};
use super::values::{ALL, ARRAY, NULL, NUMBER, OBJECT, Object, Property, Sorts, Values};
use crate::grammar::key_order::address;
use crate::grammar::linked::{Linked, Remark};
use crate::limits::{MAX_DEPTH, MAX_FIELDS, too_deep};
use crate::text::{shortened, unknown};
use crate::{DataType, Error, ErrorKind, LossKind, Result, Trail};

const TYPES: [&str; 7] = ["string", "integer", "number", "boolean", "object", "array", "null"];
#[rustfmt::skip]
const KEPT: &[&str] = &[
    "type", "description", "nullable", "x-nullable", "readOnly", "writeOnly", "airbyte_type", "contentEncoding", MARKER,
    "properties", "required", "additionalProperties", "patternProperties", "unevaluatedProperties",
    "items", "prefixItems", "additionalItems", "unevaluatedItems", "allOf", "anyOf", "oneOf",
    "$ref", "$schema", "$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$dynamicRef",
    "$recursiveRef", "$defs", "definitions", "title",
];
#[rustfmt::skip]
const CONSTRAINTS: &[&str] = &[
    "enum", "const", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
    "minLength", "maxLength", "pattern", "minItems", "maxItems", "uniqueItems", "contains",
    "minContains", "maxContains", "minProperties", "maxProperties", "propertyNames", "dependencies",
    "dependentRequired", "dependentSchemas", "not", "if", "then", "else",
];
const MAY_BE_NULL: [&str; 4] = ["nullable", "x-nullable", "readOnly", "writeOnly"];
/// Alternatives within alternatives can multiply.
const MAX_WORK: usize = 20 * MAX_FIELDS;
/// To find an error's line, the file is read again.
const PLACED_ERRORS: usize = 30;

pub(super) struct Keywords<'d> {
    files: Files<'d>,
    pub linked: Linked,
    /// The file and the node of each site.
    sites: Vec<(usize, &'d Value)>,
    site_at: HashMap<usize, usize>,
    known: HashMap<usize, Result<Values<'d>>>,
    /// The sites that are being worked out, and the outermost of them that was met again.
    open: Vec<usize>,
    met_again: usize,
    work: usize,
    errors: usize,
}

impl<'d> Keywords<'d> {
    pub fn new(files: Files<'d>) -> Self {
        Self {
            files,
            linked: Linked::default(),
            sites: vec![(0, &Value::Bool(true))],
            site_at: HashMap::new(),
            known: HashMap::new(),
            open: Vec::new(),
            met_again: usize::MAX,
            work: 0,
            errors: 0,
        }
    }

    pub fn site(&mut self, file: usize, node: &'d Value) -> Site {
        let index = *self.site_at.entry(address(node)).or_insert_with(|| {
            self.sites.push((file, node));
            self.sites.len() - 1
        });
        Site { index, is_optional: false }
    }

    fn choice(&mut self, file: usize, node: &'d Value) -> Choice {
        Choice::of(self.site(file, node))
    }

    pub fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work;
        if self.work <= MAX_WORK {
            Ok(())
        } else {
            Err(Error::new(
                ErrorKind::Limit,
                "its alternatives and conditions are too many to combine",
            ))
        }
    }

    pub fn summed_up(&mut self, kind: LossKind, what: String, why: &'static str) -> usize {
        self.linked.remark(Remark { kind, what, why, is_summed_up: true })
    }

    fn error(&mut self, error: Error, file: usize, node: &Value) -> Error {
        self.errors += 1;
        let document = self.files.all[file].document;
        if self.errors <= PLACED_ERRORS { document.place(error, node, &Trail::ROOT) } else { error }
    }

    pub fn of_choice(&mut self, choice: &Choice) -> Result<Values<'d>> {
        let mut alternatives = Vec::new();
        for sites in choice.declared() {
            if sites.iter().all(|site| site.is_optional) {
                // Where none of them holds, the key is not declared.
                for site in sites {
                    alternatives.push(self.of_site(site.index)?);
                }
                continue;
            }
            let mut values = Values::of_sorts(ALL);
            for site in sites {
                let more = self.of_site(site.index)?;
                values =
                    self.both(values, &if site.is_optional { more.optional() } else { more })?;
            }
            alternatives.push(values);
        }
        let description = alternatives.iter().find_map(|one| one.description);
        Ok(match alternatives.len() {
            0 | 1 => alternatives.pop().unwrap_or_else(|| Values::of_sorts(ALL)),
            _ => Values { description, ..self.any_of(&alternatives)? },
        })
    }

    fn both(&mut self, one: Values<'d>, other: &Values<'d>) -> Result<Values<'d>> {
        // An object that others share is copied before it is added to.
        let copied =
            one.object.as_ref().filter(|own| other.object.is_some() && Rc::strong_count(own) > 1);
        let added = if one.object.is_some() { other.size() } else { 0 };
        self.spend(copied.map_or(0, |own| own.properties.len()) + added + one.items.size())?;
        Ok(one.and(other))
    }

    fn any_of(&mut self, all: &[Values<'d>]) -> Result<Values<'d>> {
        if all.iter().filter(|one| one.allowed != NULL).count() > 1 {
            self.spend(all.iter().map(Values::size).sum())?;
        }
        Ok(Values::any_of(all))
    }

    fn of_site(&mut self, site: usize) -> Result<Values<'d>> {
        let (depth, (file, node)) = (self.open.len(), self.sites[site]);
        if let Some(known) = self.known.get(&site) {
            return known.clone();
        } else if let Some(at) = self.open.iter().position(|open| *open == site) {
            if self.open[at..].iter().all(|open| is_bare_reference(self.sites[*open].1)) {
                return Err(self.error(
                    Error::schema("this `$ref` leads only back to itself"),
                    file,
                    node,
                ));
            }
            // As where a base lists its subtypes, which each include it. It is counted already.
            self.met_again = self.met_again.min(at);
            return Ok(Values::of_sorts(ALL));
        } else if depth >= MAX_DEPTH {
            return Err(too_deep());
        }
        self.spend(1)?;
        self.open.push(site);
        let values = self.of_node(file, node);
        self.open.pop();
        if self.met_again >= depth {
            self.met_again = usize::MAX;
            self.known.insert(site, values.clone());
        }
        values
    }

    fn of_part(&mut self, file: usize, node: &'d Value) -> Result<Values<'d>> {
        let site = self.site(file, node);
        self.of_site(site.index)
    }

    fn of_node(&mut self, file: usize, node: &'d Value) -> Result<Values<'d>> {
        let mut values = match node {
            Value::Bool(is_valid) => return Ok(Values::of_sorts(if *is_valid { ALL } else { 0 })),
            Value::Object(_) => self.own_values(file, node)?,
            _ => {
                let (what, why) = (
                    "becomes JSON".to_owned(),
                    "its schema is neither an object nor true or false",
                );
                let remark = self.linked.remark(Remark {
                    kind: LossKind::Retyped,
                    what,
                    why,
                    is_summed_up: false,
                });
                return Ok(Values { remarks: [remark].into(), ..Values::of_sorts(ALL) });
            }
        };
        if let Some(reference) = node["$ref"].as_str() {
            let target = self.files.follow(file, node, reference);
            let (other, target) = target.map_err(|error| self.error(error, file, &node["$ref"]))?;
            if let Some(path) = self.files.found_elsewhere(other).filter(|_| other != file) {
                let why =
                    "a file that a `$ref` names is not beside the schema, and this one is taken";
                values.remarks.insert(self.summed_up(LossKind::Data, path, why));
            }
            if self.files.all[file].ignores_siblings {
                values = Values { description: values.description, ..values.optional() };
            }
            let referred = self.of_part(other, target)?;
            values = self.both(values, &referred)?;
        }
        for part in self.list(file, node, "allOf")? {
            let more = self.of_part(file, part)?;
            values = self.both(values, &more)?;
        }
        for key in ["anyOf", "oneOf"] {
            let parts = self.list(file, node, key)?.iter().map(|part| self.of_part(file, part));
            let branches = parts.collect::<Result<Vec<_>>>()?;
            if !branches.is_empty() {
                let any = self.any_of(&branches)?;
                values = self.both(values, &any)?;
            }
        }
        // These hold only at times, but may declare more properties.
        let dependent = ["dependentSchemas", "dependencies"]
            .into_iter()
            .filter_map(|key| node[key].as_object());
        let conditional = [&node["then"], &node["else"]]
            .into_iter()
            .chain(dependent.flat_map(|all| all.values()));
        for part in conditional.filter(|part| part.is_object()) {
            let more = self.of_part(file, part)?.optional();
            values = self.both(values, &more)?;
        }
        // OpenAPI leaves out a property that is only read from what is written, and the reverse.
        let allows_null = |part: &Value| MAY_BE_NULL.iter().any(|key| part[key] == true);
        if allows_null(node) || self.list(file, node, "allOf")?.iter().any(allows_null) {
            values.allowed |= NULL;
        }
        Ok(values)
    }

    fn list(&mut self, file: usize, node: &'d Value, key: &str) -> Result<&'d [Value]> {
        match &node[key] {
            Value::Null => Ok(&[]),
            Value::Array(parts) => Ok(parts),
            other => Err(self.error(Error::schema(format!("`{key}` must be a list")), file, other)),
        }
    }

    /// What a node says by itself, apart from the schemas that it combines.
    fn own_values(&mut self, file: usize, node: &'d Value) -> Result<Values<'d>> {
        let mut values = Values::of_sorts(ALL);
        let listed = node["enum"]
            .as_array()
            .map(Vec::as_slice)
            .or(node.get("const").map(std::slice::from_ref));
        let (stated, is_whole) = match (node.get("type"), listed) {
            (Some(words), _) => self.stated(file, words)?,
            (None, Some(listed)) => (
                listed.iter().fold(0, |sorts, one| sorts | sort_of(one)),
                listed.iter().all(|one| !one.is_number() || one.is_i64()),
            ),
            (None, None) => (ALL, false),
        };
        let has_any =
            |keys: &[&str]| keys.iter().any(|key| node[key].is_object() || node[key].is_array());
        if stated != ALL {
            (values.allowed, values.meant) = (stated, stated);
        } else if node.get("type").is_some() {
            values.meant = ALL;
        } else {
            values.meant |= if has_any(&["properties", "patternProperties", "additionalProperties"])
            {
                OBJECT
            } else {
                0
            };
            values.meant |= if has_any(&["items", "prefixItems"]) { ARRAY } else { 0 };
        }
        if stated & NUMBER != 0 {
            values.number = number_type(node, is_whole);
        }
        values.string = string_type(node);
        values.items = self.items(file, node);
        values.object = self.object(file, node)?.map(Rc::new);
        values.description = node["description"].as_str();
        values.marked = node[MARKER].as_str().and_then(|text| text.parse().ok());
        if values.marked.is_none() {
            self.remark_on_keywords(node, &mut values);
        }
        Ok(values)
    }

    /// The sorts that `type` names, and whether its only numbers are integers.
    fn stated(&mut self, file: usize, words: &Value) -> Result<(Sorts, bool)> {
        let (mut sorts, mut is_whole) = (0, true);
        for node in words.as_array().map_or(std::slice::from_ref(words), Vec::as_slice) {
            // In YAML, people leave out the quotes around null.
            let word = if node.is_null() { Some("null") } else { node.as_str() };
            let Some((word, sort)) = word.and_then(|word| Some((word, sort_named(word)?))) else {
                let shown = word.map_or_else(|| node.to_string(), str::to_owned);
                return Err(self.error(Error::schema(unknown("type", &shown, &TYPES)), file, node));
            };
            is_whole &= sort & NUMBER == 0 || word.eq_ignore_ascii_case("integer");
            sorts |= sort;
        }
        Ok((sorts, is_whole))
    }

    fn items(&mut self, file: usize, node: &'d Value) -> Choice {
        let (first, rest) = match (&node["prefixItems"], &node["items"]) {
            (Value::Array(first), _) => {
                (&first[..], node.get("items").or(node.get("unevaluatedItems")))
            }
            // Real files write `[T]` for a list of T.
            (_, Value::Array(only)) if only.len() == 1 => {
                (&only[..], node.get("additionalItems").or(only.first()))
            }
            (_, Value::Array(first)) => (&first[..], node.get("additionalItems")),
            _ => (&[][..], node.get("items").filter(|items| !items.is_null())),
        };
        let has_more = node["maxItems"].as_u64().is_none_or(|most| most > first.len() as u64);
        let mut choices: Vec<_> = first.iter().map(|item| self.choice(file, item)).collect();
        if has_more || first.is_empty() {
            choices.push(rest.map_or(Choice::of(ANYTHING), |rest| self.choice(file, rest)));
        }
        Choice::any_of(&choices)
    }

    fn object(&mut self, file: usize, node: &'d Value) -> Result<Option<Object<'d>>> {
        let declared = &node["properties"];
        if !declared.is_object() && !declared.is_null() {
            return Err(self.error(
                Error::schema("`properties` must be an object"),
                file,
                declared,
            ));
        }
        let listed = node["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let (mut required, mut object) =
            (listed.clone().collect::<HashSet<_>>(), Object::default());
        for (name, part) in self.files.all[file].document.members_in_order(declared) {
            object.declare(Property {
                name,
                choice: self.choice(file, part),
                is_required: required.remove(name),
            });
        }
        let rest = node.get("additionalProperties").or(node.get("unevaluatedProperties"));
        object.is_closed = rest.is_some();
        object.is_described = rest == Some(&Value::Bool(false)) || !object.properties.is_empty();
        for name in listed.filter(|name| required.remove(name)) {
            object.declare(Property { name, choice: Choice::of(ANYTHING), is_required: true });
        }
        let by_pattern =
            node["patternProperties"].as_object().into_iter().flat_map(|all| all.values());
        let others: Vec<_> = by_pattern
            .chain(rest.filter(|rest| **rest != false))
            .map(|part| self.choice(file, part))
            .collect();
        object.others = (!others.is_empty()).then(|| Choice::any_of(&others));
        let says_anything =
            object.is_closed || object.others.is_some() || !object.properties.is_empty();
        Ok(says_anything.then_some(object))
    }

    fn remark_on_keywords(&mut self, node: &Value, values: &mut Values) {
        let has_used_format =
            values.string != DataType::STRING || values.number != DataType::Float64;
        for key in node.as_object().into_iter().flat_map(|all| all.keys()).map(String::as_str) {
            let (kind, why) = match key {
                _ if CONSTRAINTS.contains(&key) => {
                    (LossKind::Attribute, "these constraints are dropped")
                }
                "$dynamicRef" | "$recursiveRef" => {
                    (LossKind::Retyped, "what it refers to can change, so it becomes JSON")
                }
                _ if KEPT.contains(&key) || key == "format" && has_used_format => continue,
                _ if node[key].get("type").is_some()
                    && !["default", "example", "discriminator"].contains(&key)
                    && !key.starts_with("x-") =>
                {
                    (
                        LossKind::Attribute,
                        "these look like properties, but stand outside `properties`, and are dropped",
                    )
                }
                _ => (LossKind::Clause, "these keywords say nothing of a type, and are dropped"),
            };
            values.remarks.insert(self.summed_up(kind, format!("`{}`", shortened(key, 60)), why));
        }
    }
}

fn is_bare_reference(node: &Value) -> bool {
    node.get("$ref").is_some()
        && ["type", "properties", "allOf", "anyOf", "oneOf"]
            .iter()
            .all(|key| node.get(key).is_none())
}
