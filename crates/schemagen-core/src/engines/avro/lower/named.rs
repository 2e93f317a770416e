//! The named types of the result: new ones, and copies of those that were declared.

use std::collections::HashSet;

use super::{Lowerer, Spot};
use crate::engines::avro::declared::Declared;
use crate::grammar::avro::{Body, Kind, Named, Type, split_name};

impl Lowerer {
    /// A new named type. It takes the place of those that were declared there.
    pub(super) fn define(
        &mut self,
        spot: Spot,
        body: impl FnOnce(&mut Self, &str) -> Body,
    ) -> Type {
        let was: Vec<_> = spot.declared.iter().filter_map(|one| one.named()).collect();
        let name = self.names.take(was.first().map_or(spot.name, |first| &first.name));
        let at = self.avro.named.len();
        self.avro.named.push(Named { name: name.clone(), ..Named::default() });
        // Inside it, what referred to the old types refers to this one.
        let identities: Vec<_> = spot.declared.iter().filter_map(|one| one.identity()).collect();
        let before: Vec<_> = identities.iter().map(|one| self.imported.insert(*one, at)).collect();
        let mut named = Named { body: body(self, &name), name, ..Named::default() };
        for (identity, before) in identities.into_iter().zip(before) {
            self.imported.remove(&identity);
            self.imported.extend(before.map(|index| (identity, index)));
        }
        let same_sort = std::mem::discriminant(&named.body);
        for one in was.iter().filter(|one| std::mem::discriminant(&one.body) == same_sort) {
            named.doc = named.doc.or(one.doc.clone());
            named.aliases.extend(one.aliases.iter().cloned());
            if split_name(&one.name).1 != split_name(&named.name).1 {
                named.aliases.push(one.name.clone());
            }
            // Those of a fixed say what its bytes mean.
            if named.properties.is_empty() && !matches!(named.body, Body::Fixed(_)) {
                named.properties.clone_from(&one.properties);
            }
        }
        keep_first_of_each(&mut named.aliases);
        self.avro.named[at] = named;
        Kind::Named(at).into()
    }

    /// A copy of one of a source's types.
    pub(super) fn import(&mut self, from: Declared, of: &Type) -> Type {
        let kind = match &of.kind {
            Kind::Array(items) => Kind::Array(Box::new(self.import(from, items))),
            Kind::Map(values) => Kind::Map(Box::new(self.import(from, values))),
            Kind::Union(branches) => {
                Kind::Union(branches.iter().map(|one| self.import(from, one)).collect())
            }
            Kind::Named(index) => Kind::Named(self.import_named(from, *index)),
            plain => plain.clone(),
        };
        Type { kind, properties: of.properties.clone() }
    }

    fn import_named(&mut self, from: Declared, index: usize) -> usize {
        if let Some(known) = self.imported.get(&(from.source, index)) {
            return *known;
        }
        let (mut named, at) = (from.avro.named[index].clone(), self.avro.named.len());
        named.name = self.names.take(&named.name);
        self.imported.insert((from.source, index), at);
        self.avro.named.push(Named::default());
        if let Body::Record(fields) = &mut named.body {
            for field in fields {
                field.of = self.import(from, &field.of);
            }
        }
        self.avro.named[at] = named;
        at
    }
}

pub(super) fn keep_first_of_each(texts: &mut Vec<String>) {
    let mut seen = HashSet::new();
    texts.retain(|text| seen.insert(text.clone()));
}
