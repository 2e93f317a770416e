//! A schema as Avro that its own parsers take, with its root's name.

use std::collections::HashSet;

use super::declared::{Source, sources, unchecked};
use super::lower::lower;
use super::names::{allowed, broken_rule, broken_type_rule, refusals};
use super::resolution::resolve;
use crate::engines::Fitted;
use crate::grammar::avro::{Avro, Body, Kind, Type, full_name, split_name};
use crate::{
    Engine, Entry, Error, Loss, LossKind, Path, Remedy, Result, Schema, WriteOptions, Written,
};

pub(crate) fn to_avro(schema: &Schema, options: &WriteOptions) -> Result<Written<Avro>> {
    Fitted { schema: Schema::default(), refusals: refusals(schema) }.into_result()?;
    let (sources, mut columns) = (sources(schema), schema.clone());
    let description = columns.table.as_mut().and_then(|table| table.description.take());
    let mut losses = columns.losses_for(Engine::Avro);

    let own_name = schema.table.as_ref().and_then(|table| Some(table.name.as_ref()?.last()));
    let mut name = allowed(own_name.or(options.table.as_deref()).unwrap_or(Entry::NO_NAME));
    if broken_type_rule(&name).is_some() {
        name.push('_');
    }
    let (mut avro, lost) = valid_avro(schema, &sources, &renamed(&name, options));
    losses.extend(lost);
    if let Kind::Named(root) = avro.root.kind {
        rename_root(&mut avro, root, options)?;
        avro.named[root].doc = avro.named[root].doc.take().or(description);
    } else if options.name.is_some() || options.namespace.is_some() {
        return Err(Error::unsupported(
            "a union has no name; pick one of its records with --table",
        ));
    }
    check_type_names(&avro)?;

    let mut said = HashSet::new();
    for source in &sources {
        let changes = resolve(&source.avro, &avro, true).0.into_iter();
        for change in
            changes.filter(|change| change.breaks.is_some() && said.insert(change.to_string()))
        {
            let why = "Avro cannot read all data of an input under the result";
            losses.push(Loss::new(LossKind::Breaking, change.path.clone(), change.summary(), why));
        }
    }
    if schema.observed.is_some() {
        losses.extend(unchecked(schema));
    }
    Ok(Written { output: avro, losses })
}

/// The types in the root's namespace move with it, since a type with none cannot be referred to
/// from within one.
fn rename_root(avro: &mut Avro, root: usize, options: &WriteOptions) -> Result<()> {
    let (old, mut seen) = (avro.named[root].name.clone(), HashSet::new());
    let new = renamed(&old, options);
    for named in &mut avro.named {
        let (namespace, name) = split_name(&named.name);
        if named.name == old {
            named.name.clone_from(&new);
        } else if namespace == split_name(&old).0 {
            named.name = full_name(split_name(&new).0, name);
        }
        if !seen.insert(named.name.clone()) {
            return Err(Error::unsupported(format!("two types would be called `{}`", named.name)));
        }
    }
    Ok(())
}

/// The name with the parts that the user has given.
fn renamed(full: &str, options: &WriteOptions) -> String {
    let (namespace, name) = split_name(full);
    full_name(
        options.namespace.as_deref().unwrap_or(namespace),
        options.name.as_deref().unwrap_or(name),
    )
}

/// Drops what a file may say, but Java's or Python's parser refuses.
pub(super) fn valid_avro(schema: &Schema, sources: &[Source], name: &str) -> (Avro, Vec<Loss>) {
    let (mut avro, mut losses) = lower(schema, sources, name);
    let mut drop = |what: String, why: &str| {
        losses.push(Loss::new(LossKind::Attribute, Path::ROOT, what + " is dropped", why));
    };
    for index in 0..avro.named.len() {
        let mut named = avro.named[index].clone();
        if is_bad_decimal(&avro, &Kind::Named(index).into()) {
            named.properties.remove("logicalType");
            drop(format!("the decimal of {}", named.name), BAD_DECIMAL);
        }
        if let Body::Enum(symbols, default) = &mut named.body
            && default.take_if(|symbol| !symbols.contains(symbol)).is_some()
        {
            drop(format!("the default of {}", named.name), BAD_DEFAULT);
        }
        if let Body::Record(fields) = &mut named.body {
            for field in fields {
                if field.default.take_if(|value| !avro.takes_default(&field.of, value)).is_some() {
                    drop(format!("the default of {}.{}", named.name, field.name), BAD_DEFAULT);
                }
                if drop_bad_decimals(&avro, &mut field.of) {
                    drop(format!("the decimal of {}.{}", named.name, field.name), BAD_DECIMAL);
                }
            }
        }
        avro.named[index] = named;
    }
    (avro, losses)
}

const BAD_DEFAULT: &str = "it is no value of its type, and Avro refuses that";
const BAD_DECIMAL: &str = "its precision or scale is not valid, so its values are plain bytes";

fn is_bad_decimal(avro: &Avro, of: &Type) -> bool {
    avro.logical_name(of) == Some("decimal") && avro.logical_type(of).is_none()
}

/// Returns whether there was any.
fn drop_bad_decimals(avro: &Avro, of: &mut Type) -> bool {
    let is_bad = is_bad_decimal(avro, of);
    match &mut of.kind {
        Kind::Array(inner) | Kind::Map(inner) => drop_bad_decimals(avro, inner),
        Kind::Union(branches) => {
            branches.iter_mut().filter_map(|one| drop_bad_decimals(avro, one).then_some(())).count()
                > 0
        }
        _ => is_bad && of.properties.remove("logicalType").is_some(),
    }
}

fn check_type_names(avro: &Avro) -> Result<()> {
    for named in &avro.named {
        let refuse = |what: String, rule: String| {
            Error::unsupported(format!("{what}: {rule}")).with_remedy(Remedy::Rename)
        };
        if let Some(rule) = broken_type_rule(&named.name) {
            return Err(refuse(format!("the type `{}`", named.name), rule));
        }
        let symbols = if let Body::Enum(symbols, _) = &named.body { &symbols[..] } else { &[] };
        for symbol in symbols {
            if let Some(rule) = broken_rule(symbol) {
                return Err(refuse(format!("the symbol `{symbol}` of `{}`", named.name), rule));
            }
        }
    }
    Ok(())
}
