//! Python's objects, as far as schemas need them. Variables share an object as they do in Python,
//! since `add` changes a struct in place.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use ruff_text_size::TextRange;
use serde_json::Value;

use super::functions::Function;
use crate::limits::MAX_FIELDS;

/// All that sums and copies of lists and strings may make, which can double with each line.
const MAX_COPIED: usize = 8 * MAX_FIELDS;

/// Where an object is among the [`Objects`]. A later object has a greater one.
pub(super) type Id = usize;

#[derive(Clone)]
pub(super) enum Object {
    /// `None`, a boolean, a number or a string.
    Plain(Value),
    /// A list or a tuple.
    List(Vec<Id>),
    Dict(Vec<(Id, Id)>),
    /// A type or a field that is already in Spark's JSON.
    Parsed(Value),
    /// The element type, and whether one may be null.
    Array([Id; 2]),
    /// The key type, the value type, and whether a value may be null.
    Map([Id; 3]),
    /// The name, the type, whether it may be null, and the metadata.
    Field([Id; 4]),
    /// A `StructType`, with its list of fields.
    Struct(Id),
    /// Something that another module defines, by its last name.
    Imported(String, TextRange),
    /// A class, with its attributes.
    Class(HashMap<String, Id>),
    Function(Rc<Function>),
    /// Any one part of an object, such as the item that a loop has. To change it changes that.
    ItemOf(Id, TextRange),
    /// Only running the code would tell. The range is that of the cause.
    Unknown(Cause, TextRange),
}

impl Object {
    /// The objects that it holds, or that it is one item of.
    fn inner(&self) -> Vec<Id> {
        match self {
            Self::List(items) => items.clone(),
            Self::Dict(pairs) => pairs.iter().map(|(_, value)| *value).collect(),
            Self::Array(parts) => parts.to_vec(),
            Self::Map(parts) => parts.to_vec(),
            Self::Field(parts) => parts.to_vec(),
            Self::Struct(one) | Self::ItemOf(one, _) => vec![*one],
            _ => Vec::new(),
        }
    }

    pub fn is_changeable(&self) -> bool {
        matches!(
            self,
            Self::List(_)
                | Self::Dict(_)
                | Self::Array(_)
                | Self::Map(_)
                | Self::Field(_)
                | Self::Parsed(Value::Object(_))
        )
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown(..) | Self::ItemOf(..))
    }
}

#[derive(Clone, Copy)]
pub(super) enum Cause {
    Computed,
    /// A condition or a loop decides it.
    Conditional,
    InvalidSyntax,
    TooLarge,
}

#[derive(Default)]
pub(super) struct Objects {
    all: Vec<Object>,
    copied: usize,
    /// The lists that are tuples.
    pub tuples: HashSet<Id>,
    /// What an object may hold in places that are not known.
    held: HashMap<Id, Vec<Id>>,
}

impl Objects {
    pub fn add(&mut self, object: Object) -> Id {
        self.all.push(object);
        self.all.len() - 1
    }

    pub fn plain(&mut self, value: impl Into<Value>) -> Id {
        self.add(Object::Plain(value.into()))
    }

    pub fn computed(&mut self, range: TextRange) -> Id {
        self.add(Object::Unknown(Cause::Computed, range))
    }

    /// A container of which it is only known what it may hold.
    pub fn holder(&mut self, items: Vec<Id>, cause: Cause, range: TextRange) -> Id {
        let holder = self.add(Object::Unknown(cause, range));
        self.hold(holder, items);
        holder
    }

    /// Any of these objects, or a part of one.
    pub fn one_of(&mut self, objects: Vec<Id>, cause: Cause, range: TextRange) -> Id {
        let holder = self.holder(objects, cause, range);
        self.add(Object::ItemOf(holder, range))
    }

    /// As [`Self::one_of`], but a struct if one of them is.
    pub fn either(&mut self, objects: Vec<Id>, cause: Cause, range: TextRange) -> Id {
        let is_struct = objects.iter().any(|one| self.is_struct(*one));
        let picked = self.one_of(objects, cause, range);
        if is_struct { self.add(Object::Struct(picked)) } else { picked }
    }

    pub fn hold(&mut self, holder: Id, items: Vec<Id>) {
        if !items.is_empty() {
            self.held.entry(holder).or_default().extend(items);
        }
    }

    /// Makes an object unknown. Its parts can still be changed through it.
    pub fn forget(&mut self, id: Id, unknown: Object) {
        let parts = std::mem::replace(self.get_mut(id), unknown).inner();
        self.hold(id, parts);
    }

    /// All that can be reached from an object in one step.
    pub fn inner(&self, id: Id) -> Vec<Id> {
        [&self.get(id).inner()[..], self.held.get(&id).map_or(&[], Vec::as_slice)].concat()
    }

    /// A struct whose fields are not known.
    pub fn unknown_struct(&mut self, cause: Cause, range: TextRange) -> Id {
        let fields = self.add(Object::Unknown(cause, range));
        self.add(Object::Struct(fields))
    }

    /// The id that the next object gets.
    pub fn next_id(&self) -> Id {
        self.all.len()
    }

    /// An id that is greater than every earlier one, and than every earlier boundary.
    pub fn boundary(&mut self) -> Id {
        self.plain(()) + 1
    }

    pub fn get(&self, id: Id) -> &Object {
        &self.all[id]
    }

    pub fn get_mut(&mut self, id: Id) -> &mut Object {
        &mut self.all[id]
    }

    pub fn text(&self, id: Id) -> Option<&str> {
        if let Object::Plain(value) = self.get(id) { value.as_str() } else { None }
    }

    pub fn is_struct(&self, id: Id) -> bool {
        matches!(self.get(id), Object::Struct(_))
    }

    /// The list that holds the items of a struct, or else the object itself.
    pub fn list_of(&self, id: Id) -> Id {
        if let Object::Struct(fields) = self.get(id) { *fields } else { id }
    }

    /// A copy of the items of a list or a struct, or else the object to blame.
    pub fn items(&mut self, id: Id, range: TextRange) -> Result<Vec<Id>, Id> {
        let list = self.list_of(id);
        match self.get(list).clone() {
            Object::List(items) if self.may_copy(items.len()) => Ok(items),
            Object::List(_) => {
                *self.get_mut(list) = Object::Unknown(Cause::TooLarge, range);
                Err(list)
            }
            Object::Unknown(..) | Object::Imported(..) => Err(list),
            _ => Err(self.holder(vec![list], Cause::Computed, range)),
        }
    }

    pub fn may_copy(&mut self, amount: usize) -> bool {
        self.copied = self.copied.saturating_add(amount);
        self.copied <= MAX_COPIED
    }
}
