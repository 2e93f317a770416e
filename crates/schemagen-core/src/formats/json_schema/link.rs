//! The narrowest type that holds the values of each subschema.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value;

use super::choice::Choice;
use super::keywords::Keywords;
use super::references::Files;
use super::scalars::sorts_for;
use super::values::{ARRAY, BOOLEAN, NULL, NUMBER, OBJECT, Object, STRING, Values};
use crate::formats::registry::Place;
use crate::grammar::document::Document;
use crate::grammar::linked::{Link, Linked, Node, Remark};
use crate::{DataType, Error, Field, LossKind, Result};

const ASSUMED: &str =
    "the schema allows more, and `schemagen check` shows whether the rows have it";

const DECLARED_KEYS: &str = "objects are taken to have only their declared keys";
const ONLY_DECLARED: &str = "only declared properties become fields";

/// A node whose parts are yet to be linked.
enum Pending<'d> {
    List(Choice),
    Map(Choice),
    Struct(Rc<Object<'d>>),
}

pub(super) struct Linker<'d> {
    keywords: Keywords<'d>,
    /// Each with its description.
    links: HashMap<Choice, (Link, Option<&'d str>)>,
    lists: HashMap<Choice, usize>,
    /// By the address of each object, which is kept so that no other gets that.
    objects: HashMap<*const Object<'d>, (usize, Rc<Object<'d>>)>,
    pending: Vec<(usize, Pending<'d>)>,
}

impl<'d> Linker<'d> {
    pub fn new(document: &'d Document<'d>, place: Option<Place<'d>>) -> Self {
        let keywords = Keywords::new(Files::new(document, place));
        Self {
            keywords,
            links: HashMap::new(),
            lists: HashMap::new(),
            objects: HashMap::new(),
            pending: Vec::new(),
        }
    }

    /// The struct for the rows that pass any of these schemas, and its description. For an
    /// array, the rows are its items.
    pub fn rows(&mut self, nodes: &[&'d Value]) -> (Link, Option<&'d str>) {
        self.try_rows(nodes).unwrap_or_else(|error| (self.broken(error), None))
    }

    fn try_rows(&mut self, nodes: &[&'d Value]) -> Result<(Link, Option<&'d str>)> {
        let choices: Vec<_> =
            nodes.iter().map(|node| Choice::of(self.keywords.site(0, node))).collect();
        let mut values = self.keywords.of_choice(&Choice::any_of(&choices))?;
        let description = values.description;
        if values.sorts() == ARRAY {
            let remarks = values.remarks;
            values = self.keywords.of_choice(&values.items)?;
            values.remarks.extend(remarks);
        }
        let object = values
            .object
            .clone()
            .filter(|one| values.sorts() & OBJECT != 0 && one.has_properties());
        let object = object.ok_or_else(|| {
            Error::no_schema("this describes no object with properties, and so no table")
        })?;
        for (has, what) in [
            (!object.is_described, "its rows may have any keys"),
            (values.sorts() != OBJECT, "its rows need not be objects"),
        ] {
            values.remarks.extend(has.then(|| {
                self.keywords.summed_up(LossKind::Attribute, what.to_owned(), ONLY_DECLARED)
            }));
        }
        let node = self.struct_node(&object, &mut values);
        Ok((Link { node, nullable: false, remarks: values.remarks }, description))
    }

    pub fn finish(mut self) -> Result<Linked> {
        while let Some((id, pending)) = self.pending.pop() {
            let node = match pending {
                Pending::List(items) => Node::List(self.link(&items).0),
                Pending::Map(values) => Node::Map(self.link(&values).0),
                Pending::Struct(object) => {
                    self.keywords.spend(4 * object.properties.len())?;
                    let mut members = Vec::new();
                    for property in &object.properties {
                        let (mut link, description) = self.link(&property.choice);
                        link.nullable |= !property.is_required;
                        let field = Field::new(property.name, DataType::Null);
                        members.push((
                            Field { description: description.map(str::to_owned), ..field },
                            link,
                        ));
                    }
                    Node::Struct(members)
                }
            };
            self.keywords.linked.set(id, node);
        }
        Ok(self.keywords.linked)
    }

    fn broken(&mut self, error: Error) -> Link {
        Link::to(self.keywords.linked.add(Node::Broken(error)))
    }

    fn link(&mut self, choice: &Choice) -> (Link, Option<&'d str>) {
        if let Some(known) = self.links.get(choice) {
            return known.clone();
        }
        let linked = self.keywords.of_choice(choice).and_then(|mut values| {
            let node = self.node(&mut values)?;
            let nullable = values.allowed & NULL != 0 || values.allowed == 0;
            Ok((Link { node, nullable, remarks: values.remarks }, values.description))
        });
        let linked = linked.unwrap_or_else(|error| (self.broken(error), None));
        self.links.insert(choice.clone(), linked.clone());
        linked
    }

    fn node(&mut self, values: &mut Values<'d>) -> Result<usize> {
        let sorts = values.sorts();
        let is_still_so =
            |marked: &DataType| !marked.is_nested() && sorts & !sorts_for(marked) == 0;
        if let Some(marked) = values.marked.take().filter(is_still_so) {
            return Ok(self.keywords.linked.add(Node::Plain(marked)));
        }
        if sorts.is_power_of_two() && sorts != values.allowed & !NULL {
            self.assume(
                "a schema with `properties` or `items` but no `type` is taken to be of that type",
                values,
            );
        }
        let plain = match sorts {
            0 => DataType::Null,
            BOOLEAN => DataType::Boolean,
            NUMBER => values.number.clone(),
            STRING => values.string.clone(),
            ARRAY => return Ok(self.list_node(&values.items)),
            OBJECT if let Some(node) = self.object_node(values)? => return Ok(node),
            _ => DataType::Json,
        };
        if plain.second_digits().is_some() {
            self.assume("times are taken to have at most six digits of a second", values);
        }
        Ok(self.keywords.linked.add(Node::Plain(plain)))
    }

    fn assume(&mut self, what: &str, values: &mut Values) {
        values.remarks.insert(self.keywords.summed_up(LossKind::Data, what.to_owned(), ASSUMED));
    }

    fn later(&mut self, pending: Pending<'d>) -> usize {
        let id = self.keywords.linked.add(Node::Plain(DataType::Json));
        self.pending.push((id, pending));
        id
    }

    fn list_node(&mut self, items: &Choice) -> usize {
        if !self.lists.contains_key(items) {
            let id = self.later(Pending::List(items.clone()));
            self.lists.insert(items.clone(), id);
        }
        self.lists[items]
    }

    /// `None` if only JSON holds the object.
    fn object_node(&mut self, values: &mut Values<'d>) -> Result<Option<usize>> {
        let Some(object) = values.object.clone() else { return Ok(None) };
        let why = match (object.has_properties(), self.others(&object)?) {
            (false, None) => return Ok(None),
            (false, Some(others)) => {
                if !object.is_closed {
                    self.assume(DECLARED_KEYS, values);
                }
                return Ok(Some(self.node_for(&object, Pending::Map(others))));
            }
            (true, None) if object.is_described => {
                return Ok(Some(self.struct_node(&object, values)));
            }
            (true, None) => "one of its alternatives is an object with any keys",
            (true, Some(_)) => {
                "beside its properties it declares keys of any name, which a struct would lose"
            }
        };
        let (kind, what) = (LossKind::Retyped, "becomes JSON".to_owned());
        values.remarks.insert(self.keywords.linked.remark(Remark {
            kind,
            what,
            why,
            is_summed_up: false,
        }));
        Ok(None)
    }

    /// The values of an object's other keys, if the schema says what any of them are.
    fn others(&mut self, object: &Object) -> Result<Option<Choice>> {
        for site in object.others.iter().flat_map(Choice::declared).flatten() {
            if !self.keywords.of_choice(&Choice::of(*site))?.is_anything() {
                return Ok(object.others.clone());
            }
        }
        Ok(None)
    }

    fn struct_node(&mut self, object: &Rc<Object<'d>>, values: &mut Values) -> usize {
        if object.others.is_some() {
            let what = "an object allows keys beside its properties".to_owned();
            values.remarks.insert(self.keywords.summed_up(
                LossKind::Attribute,
                what,
                ONLY_DECLARED,
            ));
        } else if !object.is_closed {
            self.assume(DECLARED_KEYS, values);
        }
        self.node_for(object, Pending::Struct(object.clone()))
    }

    fn node_for(&mut self, object: &Rc<Object<'d>>, pending: Pending<'d>) -> usize {
        if let Some((known, _)) = self.objects.get(&Rc::as_ptr(object)) {
            return *known;
        }
        let id = self.later(pending);
        self.objects.insert(Rc::as_ptr(object), (id, object.clone()));
        id
    }
}
