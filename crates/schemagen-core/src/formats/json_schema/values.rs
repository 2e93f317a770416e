//! The values that a schema allows, one level deep, and how those of several schemas combine.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::choice::{ANYTHING, Choice};
use crate::DataType;
use crate::lattice::join_or_json;

/// A set of JSON's sorts of value.
pub(super) type Sorts = u8;
pub(super) const NULL: Sorts = 1;
pub(super) const BOOLEAN: Sorts = 2;
pub(super) const NUMBER: Sorts = 4;
pub(super) const STRING: Sorts = 8;
pub(super) const ARRAY: Sorts = 16;
pub(super) const OBJECT: Sorts = 32;
pub(super) const ALL: Sorts = 63;

#[derive(Clone)]
pub(super) struct Values<'d> {
    pub allowed: Sorts,
    /// What its author shows to be meant, as `properties` does with no `type`. It may be empty.
    pub meant: Sorts,
    /// What a value is, if it is of that sort.
    pub number: DataType,
    pub string: DataType,
    pub items: Choice,
    /// An object that nothing is added to stays the same one, and so is known when it recurs.
    pub object: Option<Rc<Object<'d>>>,
    /// The type that we wrote it from.
    pub marked: Option<DataType>,
    pub description: Option<&'d str>,
    pub remarks: BTreeSet<usize>,
}

#[derive(Clone, Default)]
pub(super) struct Object<'d> {
    pub properties: Vec<Property<'d>>,
    /// Where each is among them.
    positions: HashMap<&'d str, usize>,
    /// The values of other keys, where the schema says anything of those.
    pub others: Option<Choice>,
    /// It leaves no key undeclared: there is none but these, or `others` is about all.
    pub is_closed: bool,
    /// In every alternative, it has properties of its own or is closed.
    pub is_described: bool,
}

#[derive(Clone)]
pub(super) struct Property<'d> {
    pub name: &'d str,
    pub choice: Choice,
    pub is_required: bool,
}

impl<'d> Values<'d> {
    pub fn of_sorts(allowed: Sorts) -> Self {
        Self {
            allowed,
            meant: 0,
            number: DataType::Float64,
            string: DataType::STRING,
            items: Choice::of(ANYTHING),
            object: None,
            marked: None,
            description: None,
            remarks: BTreeSet::new(),
        }
    }

    /// The sorts to find a type for, without null.
    pub fn sorts(&self) -> Sorts {
        let sorts =
            if self.allowed & self.meant == 0 { self.allowed } else { self.allowed & self.meant };
        sorts & !NULL
    }

    pub fn is_anything(&self) -> bool {
        self.allowed == ALL && self.meant == 0
    }

    /// How much work it is to combine.
    pub fn size(&self) -> usize {
        let properties = self.object.iter().flat_map(|object| &object.properties);
        self.items.size() + properties.map(|one| one.choice.size()).sum::<usize>()
    }

    /// The values that both allow.
    pub fn and(mut self, other: &Self) -> Self {
        let narrower = |mine: DataType, theirs: &DataType, widest: DataType| {
            if mine == widest || *theirs != widest && mine.holds(theirs) {
                theirs.clone()
            } else {
                mine
            }
        };
        self.remarks.extend(&other.remarks);
        Self {
            allowed: self.allowed & other.allowed,
            meant: self.meant | other.meant,
            number: narrower(self.number, &other.number, DataType::Float64),
            string: narrower(self.string, &other.string, DataType::STRING),
            items: self.items.and(&other.items),
            object: match (self.object, &other.object) {
                (Some(mut mine), Some(theirs)) if !Rc::ptr_eq(&mine, theirs) => {
                    Rc::make_mut(&mut mine).add(theirs);
                    Some(mine)
                }
                (mine, theirs) => mine.or_else(|| theirs.clone()),
            },
            marked: self.marked.or_else(|| other.marked.clone()),
            description: self.description.or(other.description),
            remarks: self.remarks,
        }
    }

    /// What may or may not hold: it adds its properties, and rules nothing out.
    pub fn optional(self) -> Self {
        let mut object = self.object.map(Rc::unwrap_or_clone);
        if let Some(object) = &mut object {
            (object.is_closed, object.is_described) = (false, false);
            for property in &mut object.properties {
                (property.choice, property.is_required) = (property.choice.optional(), false);
            }
        }
        let items = self.items.optional().and(&Choice::of(ANYTHING));
        Self { items, object: object.map(Rc::new), remarks: self.remarks, ..Self::of_sorts(ALL) }
    }

    /// The values that any of them allows.
    pub fn any_of(all: &[Self]) -> Self {
        let allowing = |sort: Sorts| all.iter().filter(move |one| one.allowed & sort != 0);
        let wider = |types: Vec<&DataType>, widest: DataType| {
            Some(join_or_json(&types))
                .filter(|wide| !types.contains(&&widest) && *wide != DataType::Json)
                .unwrap_or(widest)
        };
        let mut any = Self::of_sorts(all.iter().fold(0, |sorts, one| sorts | one.allowed));
        if all.iter().any(|one| one.meant & !NULL != 0) {
            any.meant = all.iter().fold(0, |sorts, one| sorts | one.sorts());
        }
        if any.allowed & NUMBER != 0 {
            any.number =
                wider(allowing(NUMBER).map(|one| &one.number).collect(), DataType::Float64);
        }
        if any.allowed & STRING != 0 {
            any.string = wider(allowing(STRING).map(|one| &one.string).collect(), DataType::STRING);
        }
        if any.allowed & ARRAY != 0 {
            any.items = Choice::any_of(allowing(ARRAY).map(|one| &one.items));
        }
        any.object =
            Object::any_of(&Vec::from_iter(allowing(OBJECT).map(|one| one.object.as_ref())));
        if let [only] = allowing(!NULL).collect::<Vec<_>>()[..] {
            (any.marked, any.description) = (only.marked.clone(), only.description);
        }
        any.remarks = all.iter().flat_map(|one| &one.remarks).copied().collect();
        any
    }
}

impl<'d> Object<'d> {
    /// Whether any key is declared, and not just required.
    pub fn has_properties(&self) -> bool {
        self.properties
            .iter()
            .any(|one| one.choice.declared().flatten().any(|site| *site != ANYTHING))
    }

    /// Adds a property, or what is said of one that it has.
    pub fn declare(&mut self, property: Property<'d>) {
        let at = *self.positions.entry(property.name).or_insert(self.properties.len());
        match self.properties.get_mut(at) {
            Some(known) => {
                known.choice = known.choice.and(&property.choice);
                known.is_required |= property.is_required;
            }
            None => self.properties.push(property),
        }
    }

    fn add(&mut self, other: &Self) {
        for property in &other.properties {
            self.declare(property.clone());
        }
        if let Some(theirs) = &other.others {
            self.others = Some(Choice::any_of(self.others.iter().chain([theirs])));
        }
        self.is_closed |= other.is_closed;
        self.is_described |= other.is_described;
    }

    /// `None` is an object of which nothing is said.
    fn any_of(all: &[Option<&Rc<Self>>]) -> Option<Rc<Self>> {
        let first = all.iter().copied().flatten().next()?;
        if all.iter().all(|one| one.is_some_and(|one| Rc::ptr_eq(one, first))) {
            return Some(first.clone());
        }
        let (mut groups, mut positions) = (Vec::<Vec<&Property>>::new(), HashMap::new());
        for property in all.iter().flatten().flat_map(|object| &object.properties) {
            let at = *positions.entry(property.name).or_insert(groups.len());
            groups.resize(groups.len().max(at + 1), Vec::new());
            groups[at].push(property);
        }
        let undeclared = Choice::undeclared();
        let joined = |group: &Vec<&Property<'d>>| {
            let lacking = (group.len() < all.len()).then_some(&undeclared);
            Property {
                name: group[0].name,
                choice: Choice::any_of(group.iter().map(|one| &one.choice).chain(lacking)),
                is_required: lacking.is_none() && group.iter().all(|one| one.is_required),
            }
        };
        let others: Vec<_> = all.iter().flatten().filter_map(|one| one.others.as_ref()).collect();
        Some(Rc::new(Self {
            properties: groups.iter().map(joined).collect(),
            positions,
            others: (!others.is_empty()).then(|| Choice::any_of(others)),
            is_closed: all.iter().all(|one| one.is_some_and(|one| one.is_closed)),
            is_described: all.iter().all(|one| one.is_some_and(|one| one.is_described)),
        }))
    }
}
