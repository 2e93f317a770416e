//! Which records of a file are its tables.

use std::collections::HashSet;
use std::sync::Arc;

use super::folder::file_that_defines;
use crate::formats::registry::SchemaText;
use crate::grammar::avro::{Avro, Body, Kind, Linker, Type, parse, split_name};
use crate::grammar::document::Document;
use crate::grammar::linked::Root;
use crate::syntax::Dialect;
use crate::tables::{Deferred, Naming};
use crate::text::shortened;
use crate::{
    Declaration, Engine, Error, Loss, LossKind, Path, Result, Rows, Schema, Table, TableName,
    Tables,
};

pub(super) fn read_text(text: &SchemaText) -> Result<Tables> {
    let avro = text.document()?.within(|document| {
        parse(document, &|name, user| {
            text.place.map_or(Ok(None), |place| file_that_defines(name, user, place))
        })
    })?;
    tables(Arc::new(avro))
}

/// The schema of data, each of whose rows is of the root type.
pub(super) fn read_alone(text: &str) -> Result<Schema> {
    whole(&parse(&Document::json(text)?, &|_, _| Ok(None))?)
}

fn whole(avro: &Avro) -> Result<Schema> {
    Ok(declared(avro, &avro.root, avro.to_schema()?))
}

/// In a list, each record that no other uses is a table. The other records can be picked.
fn tables(avro: Arc<Avro>) -> Result<Tables> {
    let is_record = |index: &usize| matches!(avro.named[*index].body, Body::Record(_));
    let listed: Vec<_> =
        avro.root.branches().iter().flat_map(named_in_root).filter(is_record).collect();
    if listed.is_empty() {
        let name = avro.branch_name(&avro.root);
        return Err(Error::no_schema(format!(
            "the Avro type `{name}` is no record, and so no table"
        )));
    }
    if avro.root.branches().iter().any(|one| avro.named(one).is_none()) {
        // With `null` or `string` in it, it is no list of definitions.
        return whole(&avro).map(Tables::from);
    }
    let mut used = HashSet::new();
    for (index, named) in avro.named.iter().enumerate() {
        let inner = named.fields().iter().flat_map(|field| named_in(&field.of));
        used.extend(inner.filter(|inner| *inner != index));
    }
    let mut outermost: HashSet<_> = listed.iter().filter(|one| !used.contains(one)).collect();
    if outermost.is_empty() {
        // They all use one another.
        outermost.extend(listed.last());
    }

    let (mut linker, mut roots) = (Linker::new(&avro), Vec::new());
    for index in (0..avro.named.len()).filter(is_record) {
        let naming = if outermost.contains(&index) { Naming::Table } else { Naming::Part };
        let (of, name) =
            (Type::from(Kind::Named(index)), TableName::parse(&avro.named[index].name));
        if naming == Naming::Table || matches!(avro.root.kind, Kind::Union(_)) {
            let (link, avro) = (linker.link(&of), avro.clone());
            let finish = Box::new(move |schema| declared(&avro, &of, schema));
            roots.push(Root { naming, name, link, finish });
        }
    }
    let mut tables = linker.linked.into_tables(roots);
    if outermost.len() < listed.len() {
        let inner = listed.iter().filter(|one| !outermost.contains(one));
        let names = crate::schema::listed(inner.map(|one| &avro.named[*one].name));
        let why = "a record that another uses is read as a part of that; --table picks it";
        tables.notes.push(Loss::new(LossKind::Skipped, Path::ROOT, shortened(&names, 200), why));
    }
    if outermost.len() > 1 {
        // To Avro, a list is a union.
        let avro = avro.clone();
        tables.together = Some(Deferred::new(move || whole(&avro)));
    }
    Ok(tables)
}

fn named_in_root(of: &Type) -> Option<usize> {
    if let Kind::Named(index) = of.kind { Some(index) } else { None }
}

/// The named types that a type uses directly.
fn named_in(of: &Type) -> Vec<usize> {
    match &of.kind {
        Kind::Named(index) => vec![*index],
        Kind::Array(inner) | Kind::Map(inner) => named_in(inner),
        Kind::Union(branches) => branches.iter().flat_map(named_in).collect(),
        _ => Vec::new(),
    }
}

/// Adds the facts that make it Avro's. What its fields leave out is lost only in other formats.
fn declared(avro: &Avro, of: &Type, mut schema: Schema) -> Schema {
    // Every type of Avro's is one of ours, so only a cut in a recursion retypes anything.
    for cut in schema.losses.iter().filter(|loss| loss.kind == LossKind::Retyped) {
        let why = "Spark's Avro reader does not turn a record into JSON; leave that field out, or set recursiveFieldMaxDepth and give no schema";
        schema.engine_losses.push((
            Engine::Spark,
            Loss::new(LossKind::Unreadable, cut.path.clone(), "is recursive", why),
        ));
    }
    let text = serde_json::to_string(&avro.to_json(of)).unwrap_or_default();
    schema.declared =
        vec![Declaration::new(Engine::Avro, &text, std::mem::take(&mut schema.losses))];
    schema.table = avro.named(of).map(|record| Table {
        name: Some(TableName(vec![split_name(&record.name).1.to_owned()])),
        description: record.doc.clone(),
        ..Table::new(Dialect::Spark)
    });
    schema.with_rows(Rows::Encoded)
}
