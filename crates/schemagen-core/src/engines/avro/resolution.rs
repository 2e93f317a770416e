//! Whether a reader with the new schema takes all data that was written with the old, by the rules
//! of Avro's specification.

use std::collections::{HashMap, HashSet};

use super::declared::sources;
use super::names::refusals;
use super::validity::valid_avro;
use crate::compare::{Change, ChangeKind};
use crate::grammar::avro::{Avro, Body, Kind, Named, RecordField, Type, member_name, split_name};
use crate::limits::MAX_DEPTH;
use crate::schema::listed;
use crate::{Entry, Loss, LossKind, Path, Schema, Step};

/// What each primitive is promoted to, and whether that may change a value.
const PROMOTIONS: [(&str, &str, bool); 8] = [
    ("int", "long", false),
    ("int", "float", true),
    ("int", "double", false),
    ("long", "float", true),
    ("long", "double", true),
    ("float", "double", false),
    ("string", "bytes", false),
    ("bytes", "string", true),
];

pub(super) fn diff(old: &Schema, new: &Schema) -> (Vec<Change>, Vec<Loss>) {
    let (old_sources, new_sources) = (sources(old), sources(new));
    // The names that we make up for another format's types are no changes.
    let has_names = !old_sources.is_empty() && !new_sources.is_empty();
    let was = valid_avro(old, &old_sources, Entry::NO_NAME).0;
    let is = valid_avro(new, &new_sources, Entry::NO_NAME).0;
    let (mut changes, notes) = resolve(&was, &is, has_names);
    let known: HashSet<_> = refusals(old).iter().map(|error| error.path().cloned()).collect();
    for error in refusals(new).iter().filter(|error| !known.contains(&error.path().cloned())) {
        let path = error.path().cloned().unwrap_or_default();
        changes.push(Change::new(path, ChangeKind::Refused).breaking(Some(error.message())));
    }
    (changes, notes)
}

/// The changes, and notes on those that resolve at a cost.
pub(super) fn resolve(old: &Avro, new: &Avro, has_names: bool) -> (Vec<Change>, Vec<Loss>) {
    let mut resolver = Resolver {
        old,
        new,
        has_names,
        compared: HashSet::new(),
        postponed: Vec::new(),
        changes: Vec::new(),
        notes: Vec::new(),
    };
    resolver.types(&old.root, &new.root, &Path::ROOT);
    while let Some((was, is, path)) = resolver.postponed.pop() {
        resolver.fields(was, is, &path);
    }
    (resolver.changes, resolver.notes)
}

struct Resolver<'a> {
    old: &'a Avro,
    new: &'a Avro,
    has_names: bool,
    /// A pair of named types is compared once, where it is first met.
    compared: HashSet<(usize, usize)>,
    /// Two recursive schemas can lead deeper than the stack goes.
    postponed: Vec<(&'a [RecordField], &'a [RecordField], Path)>,
    changes: Vec<Change>,
    notes: Vec<Loss>,
}

impl<'a> Resolver<'a> {
    fn add(&mut self, path: &Path, kind: ChangeKind, [was, is]: [String; 2], breaks: Option<&str>) {
        self.changes.push(Change::new(path.clone(), kind).from(was).to(is).breaking(breaks));
    }

    fn types(&mut self, old: &'a Type, new: &'a Type, path: &Path) {
        let (was, is) = (old.members(), new.members());
        let by_name: HashMap<_, _> =
            is.iter().map(|one| (self.new.branch_name(one), *one)).collect();
        let (mut is_retyped, mut breaks) = (was.len() != is.len(), None);
        for (position, member) in was.iter().enumerate() {
            let Some(reader) = self.reader_of(member, &is, &by_name) else {
                (is_retyped, breaks) =
                    (true, Some("Avro does not resolve the old type to the new one"));
                continue;
            };
            let inner = if was.len() > 1 {
                path.join(Step::Field(member_name(position)))
            } else {
                path.clone()
            };
            self.matched(member, reader, &inner);
            is_retyped |= self.bare_name(self.old, member) != self.bare_name(self.new, reader);
            breaks = breaks.or(self.other_meaning(member, reader));
        }
        if is_retyped {
            let sides = [describe(self.old, old), describe(self.new, new)];
            self.add(path, ChangeKind::Retyped, sides, breaks);
        }
        if old.is_nullable() != new.is_nullable() {
            let word =
                |of: &Type| if of.is_nullable() { "nullable" } else { "required" }.to_owned();
            let breaks = old.is_nullable().then_some("old rows may hold nulls");
            self.add(path, ChangeKind::Nullability, [word(old), word(new)], breaks);
        }
    }

    /// The member that takes an old type's values: the very same, or else the first that resolves.
    fn reader_of(
        &self,
        old: &Type,
        members: &[&'a Type],
        by_name: &HashMap<&str, &'a Type>,
    ) -> Option<&'a Type> {
        let resolves = |new: &&Type| match (self.old.named(old), self.new.named(new)) {
            (Some(was), Some(is)) => self.is_same_named(was, is),
            (None, None) => {
                let (was, is) = (self.old.branch_name(old), self.new.branch_name(new));
                was == is || PROMOTIONS.iter().any(|(from, to, _)| (*from, *to) == (was, is))
            }
            _ => false,
        };
        let same = by_name.get(self.old.branch_name(old)).copied().filter(resolves);
        same.or_else(|| members.iter().copied().find(resolves))
    }

    fn is_same_named(&self, was: &Named, is: &Named) -> bool {
        let is_same_sort = match (&was.body, &is.body) {
            (Body::Fixed(old_size), Body::Fixed(new_size)) => old_size == new_size,
            (old, new) => std::mem::discriminant(old) == std::mem::discriminant(new),
        };
        let is_same_name = split_name(&was.name).1 == split_name(&is.name).1;
        is_same_sort && (!self.has_names || is_same_name || is.aliases.contains(&was.name))
    }

    /// What a type is, but for what is inside it and what it is called.
    fn bare_name(&self, avro: &Avro, of: &Type) -> String {
        match (&of.kind, avro.named(of).map(|named| &named.body)) {
            (Kind::Primitive(_), _) | (_, Some(Body::Fixed(_))) => scalar_name(avro, of),
            _ => String::new(),
        }
    }

    /// Java's check looks at no logical type, and would let a number change its unit.
    fn other_meaning(&self, old: &Type, new: &Type) -> Option<&'static str> {
        let is_other = match (self.old.logical_type(old), self.new.logical_type(new)) {
            (Some(was), Some(is)) => was != is,
            (None, None) => false,
            // The bytes of a decimal are no text.
            _ => [self.old.branch_name(old), self.new.branch_name(new)].contains(&"string"),
        };
        is_other.then_some("old values would be read in another unit or with other digits")
    }

    fn matched(&mut self, old: &'a Type, new: &'a Type, path: &Path) {
        match (&old.kind, &new.kind) {
            (Kind::Array(old), Kind::Array(new)) => self.types(old, new, &path.join(Step::Element)),
            (Kind::Map(old), Kind::Map(new)) => self.types(old, new, &path.join(Step::Value)),
            (Kind::Named(old), Kind::Named(new)) if self.compared.insert((*old, *new)) => {
                self.named(&self.old.named[*old], &self.new.named[*new], path);
            }
            (Kind::Primitive(was), Kind::Primitive(is))
                if PROMOTIONS.contains(&(was, is, true)) =>
            {
                let why = "Avro promotes it, but rounds a large number, and garbles bytes that are no text";
                self.notes.push(Loss::retyped(LossKind::Data, path.clone(), was, is, why));
            }
            _ => {}
        }
    }

    fn named(&mut self, old: &'a Named, new: &'a Named, path: &Path) {
        if self.has_names && old.name != new.name {
            self.add(path, ChangeKind::Renamed, [old.name.clone(), new.name.clone()], None);
        }
        match (&old.body, &new.body) {
            (Body::Record(was), Body::Record(is)) if path.0.len() > MAX_DEPTH => {
                self.postponed.push((was, is, Path::ROOT));
            }
            (Body::Record(was), Body::Record(is)) => self.fields(was, is, path),
            (Body::Enum(was, _), Body::Enum(is, default)) => {
                self.symbols(was, is, default.as_deref(), path)
            }
            _ => {}
        }
    }

    fn symbols(&mut self, old: &[String], new: &[String], default: Option<&str>, path: &Path) {
        let only_in = |one: &[String], other: &[String]| {
            let other: HashSet<_> = other.iter().collect();
            listed(one.iter().filter(|symbol| !other.contains(symbol)))
        };
        let (removed, added) = (only_in(old, new), only_in(new, old));
        let change = || Change::new(path.clone(), ChangeKind::Symbols);
        if !added.is_empty() {
            self.changes.push(change().to(format!("adds {added}")));
        }
        if !removed.is_empty() {
            let breaks =
                default.is_none().then_some("old rows may hold it, and the enum has no default");
            self.changes.push(change().from(format!("drops {removed}")).breaking(breaks));
            self.notes.extend(default.map(|default| {
                let why = "Avro reads a symbol that is gone as the default";
                Loss::retyped(LossKind::Data, path.clone(), &removed, &default, why)
            }));
        }
    }

    fn fields(&mut self, old: &'a [RecordField], new: &'a [RecordField], parent: &Path) {
        let by_name: HashMap<_, _> = old.iter().map(|field| (&field.name, field)).collect();
        let mut read = HashSet::new();
        for field in new {
            let path = &parent.join(Step::Field(field.name.clone()));
            let names = std::iter::once(&field.name).chain(&field.aliases);
            let mut found = names.filter_map(|name| by_name.get(name).copied());
            let Some(was) = found.next() else {
                let breaks =
                    field.default.is_none().then_some("old rows lack it, and it has no default");
                let added = Change::new(path.clone(), ChangeKind::Added);
                self.changes.push(added.to(describe(self.new, &field.of)).breaking(breaks));
                continue;
            };
            if let Some(other) = found.find(|other| other.name != was.name) {
                let sides = [other.name.clone(), field.name.clone()];
                self.add(
                    path,
                    ChangeKind::Renamed,
                    sides,
                    Some("two old fields would both fill it"),
                );
            }
            if !read.insert(&was.name) {
                let sides = [was.name.clone(), field.name.clone()];
                self.add(
                    path,
                    ChangeKind::Renamed,
                    sides,
                    Some("one old field would have to fill two"),
                );
            }
            self.field(was, field, path);
        }
        for gone in old.iter().filter(|field| !read.contains(&field.name)) {
            let path = parent.join(Step::Field(gone.name.clone()));
            self.changes.push(
                Change::new(path.clone(), ChangeKind::Removed).from(describe(self.old, &gone.of)),
            );
            let why = "Avro reads the old rows, but without that field";
            self.notes.push(Loss::new(LossKind::Data, path, "is removed", why));
        }
    }

    fn field(&mut self, old: &'a RecordField, new: &'a RecordField, path: &Path) {
        if old.name != new.name {
            self.add(path, ChangeKind::Renamed, [old.name.clone(), new.name.clone()], None);
        }
        self.types(&old.of, &new.of, path);
        if old.doc != new.doc {
            let sides =
                [old, new].map(|one| format!("{:?}", one.doc.as_deref().unwrap_or_default()));
            self.add(path, ChangeKind::Redescribed, sides, None);
        }
        if self.has_names
            && old.default != new.default
            && old.of.is_nullable() == new.of.is_nullable()
        {
            let word = |one: &RecordField| {
                one.default
                    .as_ref()
                    .map_or("no default".to_owned(), |value| format!("default = {value}"))
            };
            self.add(path, ChangeKind::Metadata, [word(old), word(new)], None);
        }
    }
}

/// A type in Avro's words, without its null.
fn describe(avro: &Avro, of: &Type) -> String {
    let one = |of: &Type| match (
        &of.kind,
        avro.named(of).map(|named| (&named.body, split_name(&named.name).1)),
    ) {
        (Kind::Array(items), _) => format!("array<{}>", describe(avro, items)),
        (Kind::Map(values), _) => format!("map<{}>", describe(avro, values)),
        (_, Some((Body::Record(_), name))) => format!("record {name}"),
        (_, Some((Body::Enum(..), name))) => format!("enum {name}"),
        (_, Some((Body::Fixed(_), name))) => format!("{} {name}", scalar_name(avro, of)),
        _ => scalar_name(avro, of),
    };
    let members: Vec<_> = of.members().into_iter().map(one).collect();
    if members.is_empty() { "null".to_owned() } else { members.join(" | ") }
}

fn scalar_name(avro: &Avro, of: &Type) -> String {
    let base = match avro.named(of) {
        Some(Named { body: Body::Fixed(size), .. }) => format!("fixed({size})"),
        _ => avro.branch_name(of).to_owned(),
    };
    match (avro.logical_type(of), avro.logical_name(of)) {
        (Some(crate::DataType::Decimal(digits)), _) => {
            format!("decimal({},{}) in {base}", digits.precision, digits.scale)
        }
        (_, Some(name)) => format!("{name} in {base}"),
        _ => base,
    }
}
