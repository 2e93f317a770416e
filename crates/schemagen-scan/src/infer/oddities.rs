//! What a scan saw that not every reader takes, and what each engine makes of it.

use std::collections::HashMap;

use schemagen_core::engines::{Encoding, Layout, Reading};
use schemagen_core::{
    DataType, Engine, Field, Loss, LossKind, Oddity, Path, Remedy, Schema, Step, Trail,
};

use super::shape::Seen;
use super::tally::Traits;
use crate::scanner::Kind;

const BY_TRAIT: [(Traits, Oddity); 8] = [
    (Traits::HALF_SURROGATE, Oddity::HalfSurrogate),
    (Traits::LONG_STRING, Oddity::LongString),
    (Traits::WIDE_INTEGER, Oddity::WideInteger),
    (Traits::LONG_FRACTION, Oddity::LongFraction),
    (Traits::BEYOND_DECIMAL, Oddity::BeyondDecimal),
    (Traits::NON_FINITE, Oddity::NonFinite),
    (Traits::OWN_FORMAT, Oddity::OwnFormat),
    (Traits::ZONE_NAME, Oddity::ZoneName),
];

/// `root` has its maps found, and `schema` is what was inferred from it.
pub(super) fn find(
    root: &Seen,
    schema: &Schema,
    layout: &Layout,
    reading: &Reading,
) -> Vec<(Path, Oddity)> {
    let mut found = Vec::new();
    let is_decoded = layout.has_utf16_mark()
        || reading.encoding.is_some_and(|encoding| encoding != Encoding::Utf8);
    if layout.has_array
        || layout.has_null
        || layout.is_lenient
        || is_decoded
        || layout.has_inner_mark
        || layout.has_misnamed_file()
        || reading.line_separator.as_deref().is_some_and(is_own_separator)
    {
        found.push((Path::ROOT, Oddity::OtherLayout));
    } else if layout.spans_lines || layout.longest_line > 0 {
        found.push((Path::ROOT, Oddity::LongRecord));
    }
    in_members(root, Some(&schema.fields), &Trail::ROOT, &mut found);
    found
}

/// Records that are handed over one by one are parted by a control character, and are in no file.
fn is_own_separator(separator: &str) -> bool {
    separator.chars().any(|c| !c.is_whitespace() && !c.is_control())
}

/// `fields` is `None` inside a JSON field.
fn in_members(
    object: &Seen,
    fields: Option<&[Field]>,
    parent: &Trail,
    found: &mut Vec<(Path, Oddity)>,
) {
    let types: HashMap<_, _> =
        fields.into_iter().flatten().map(|field| (&field.name, &field.data_type)).collect();
    for (name, member) in &object.members {
        let (trail, data_type) = (&parent.field(name), types.get(name).copied());
        // A field's own repeats are a loss for every engine.
        if member.tally.repeats > 0 && data_type.is_none() {
            found.push((trail.into(), Oddity::RepeatedKey));
        }
        in_values(member, data_type, trail, found);
    }
}

fn in_values(
    seen: &Seen,
    data_type: Option<&DataType>,
    trail: &Trail,
    found: &mut Vec<(Path, Oddity)>,
) {
    let tally = &seen.tally;
    let of_traits = BY_TRAIT.into_iter().filter(|(traits, _)| tally.traits.has(*traits));
    let oddities = of_traits
        .map(|(_, oddity)| oddity)
        .chain(data_type.and_then(|known| behind_type(seen, known)));
    found.extend(oddities.map(|oddity| (trail.into(), oddity)));

    let (fields, inner) = match data_type {
        Some(DataType::Struct(fields)) => (Some(&fields[..]), None),
        Some(DataType::List(inner) | DataType::Map(_, inner)) => (None, Some(&inner.data_type)),
        _ => (None, None),
    };
    in_members(seen, fields, trail, found);
    if let Some(elements) = &seen.elements {
        in_values(elements, inner, &trail.step(Step::Element), found);
    }
    if let Some(values) = &seen.map_values {
        let trail = &trail.step(Step::Value);
        if values.tally.repeats > 0 {
            found.push((trail.into(), Oddity::RepeatedKey));
        }
        in_values(values, inner, trail, found);
    }
}

/// What a writer needs to know, to give the values another type than the inferred one.
fn behind_type(seen: &Seen, data_type: &DataType) -> Option<Oddity> {
    let tally = &seen.tally;
    let has_only =
        |kinds: &[Kind]| tally.kinds().all(|kind| kind == Kind::Null || kinds.contains(&kind));
    let written = tally.written_digits();
    match data_type {
        DataType::Date => Some(Oddity::Dates),
        DataType::String(_)
            if [Kind::Boolean, Kind::Integer, Kind::Float].iter().any(|kind| tally.has(*kind)) =>
        {
            Some(Oddity::NotText)
        }
        DataType::Json if has_only(&[Kind::Object]) => Some(Oddity::EmptyObjects),
        DataType::Json if has_only(&[Kind::Integer, Kind::Float]) => {
            Some(Oddity::WrittenAs(written))
        }
        DataType::Decimal(decimal) if !decimal.holds(written) => Some(Oddity::WrittenAs(written)),
        _ => None,
    }
}

/// A loss for each oddity that `engine` would not read whole under the schema.
pub(super) fn losses(schema: &Schema, engine: Engine, reading: &Reading) -> Vec<Loss> {
    let rules = engine.rules();
    let mut oddities = schema
        .observed
        .iter()
        .flat_map(|observed| &observed.oddities)
        .filter(|(_, oddity)| oddity.is_in_a_value())
        .peekable();
    if oddities.peek().is_none() {
        return Vec::new();
    }
    let as_engine_has_it =
        |path: &Path| if rules.ignores_case() { path.folded() } else { path.clone() };
    let fitted = rules.fit(schema).schema;
    let types: HashMap<_, _> = fitted
        .types_by_path()
        .into_iter()
        .map(|(path, data_type)| (as_engine_has_it(&path), data_type))
        .collect();
    let mut losses = Vec::new();
    for (path, oddity) in oddities {
        let mut column = as_engine_has_it(path);
        while !types.contains_key(&column) && column.0.pop().is_some() {}
        let Some(data_type) = types.get(&column) else { continue };
        if let Some(misfit) =
            rules.judge_oddity(reading, data_type, *oddity, column.0.len() < path.0.len())
        {
            let why = format!("{engine} {}", misfit.effect.phrase());
            let loss = Loss::new(LossKind::Unreadable, path.clone(), format!("has {oddity}"), why);
            losses.push(loss.with_remedy(Remedy::RewriteFiles));
        }
    }
    losses
}
