//! Which structs of a module are its tables, and what they are called.

use std::collections::{HashMap, HashSet};

use ruff_text_size::TextRange;

use super::module::{Binding, Module};
use super::objects::{Cause, Id, Object};
use super::to_json::{Converter, Obstacle};
use crate::limits::too_many_fields;
use crate::tables::Naming;
use crate::text::shortened;
use crate::{
    Entry, Error, Format, Loss, LossKind, Path, Remedy, Result, Schema, TableName, Tables,
};

/// Each variable is a table. A struct that is in no variable is numbered, and is read
/// only if it is picked or there is no other.
pub(super) fn tables(module: Module) -> Tables {
    let starts = module.source.match_indices('\n').map(|(at, _)| at + 1);
    let lines = Lines { source: module.source, starts: starts.collect() };
    let mut converter = Converter::new(&module.objects);
    let named = named_structs(&module);
    let read = |(_, binding): &(_, Binding)| {
        let schema = lines.schema(&mut converter, binding.value, binding.range);
        if binding.is_in_function { schema.map_err(as_program) } else { schema }
    };
    let schemas: Vec<_> = named.iter().map(read).collect();
    let (mut tables, mut uses) = (Tables::default(), HashMap::<Vec<String>, usize>::new());
    for ((mut name, Binding { value: id, .. }), schema) in named.iter().cloned().zip(schemas) {
        // Our own modules keep their deepest parts in such variables.
        let is_private = name.last().is_some_and(|last| last.starts_with('_'));
        let naming = if is_private && converter.nested.contains(&id) {
            Naming::Part
        } else {
            Naming::Variable
        };
        let used = uses.entry(name.clone()).or_default();
        *used += 1;
        if *used > 1 {
            name.push(used.to_string());
        }
        tables.entries.push(entry(naming, name, schema));
    }

    let in_variables: HashSet<_> =
        named.iter().map(|(_, binding)| module.objects.list_of(binding.value)).collect();
    let mut loose = Vec::new();
    // A struct is made after those inside it.
    for (id, range) in module.structs.iter().rev() {
        if !converter.nested.contains(id) && !in_variables.contains(&module.objects.list_of(*id)) {
            loose.push((
                lines.line_of(*range),
                lines.schema(&mut converter, *id, *range).map_err(as_program),
            ));
        }
    }
    let naming = if named.is_empty() { Naming::Variable } else { Naming::Part };
    let mut others = Vec::new();
    for (number, (line, schema)) in (1..).zip(loose.into_iter().rev()) {
        let name = format!("struct_{number}");
        if naming == Naming::Part && schema.is_ok() {
            let why = "a StructType that ends up in no variable is read only with --table";
            tables.notes.push(Loss::new(
                LossKind::Skipped,
                Path::ROOT,
                format!("{name}, on line {line}"),
                why,
            ));
        }
        others.push(entry(naming, vec![name], schema));
    }
    if let ([Entry { schema: Ok(only), .. }], true) = (&others[..], named.is_empty()) {
        return only.clone().into();
    }
    tables.entries.append(&mut others);
    tables
}

/// A struct that a function or a call computes is part of a program, and defines no table.
fn as_program(error: Error) -> Error {
    if error.remedy() == Some(&Remedy::SaveAsJson) { error.finding_no_schema() } else { error }
}

fn entry(naming: Naming, name: Vec<String>, schema: Result<Schema>) -> Entry {
    let name = TableName(name);
    let schema = schema.map_err(|error| error.in_table(&name));
    Entry::new(naming, name, schema)
}

/// The structs in variables, and then those that are only in a dict, in the order of the source.
fn named_structs(module: &Module) -> Vec<(Vec<String>, Binding)> {
    let objects = &module.objects;
    let mut variables: Vec<_> = module.variables.iter().collect();
    variables.sort_by_key(|(name, binding)| (binding.range.start(), name));
    let mut seen: HashSet<_> = variables.iter().map(|(_, binding)| binding.value).collect();
    let mut named = Vec::new();
    for (name, binding) in variables {
        let name: Vec<_> =
            name.iter().map(|part| part.trim_start_matches("self.").to_owned()).collect();
        match objects.get(binding.value) {
            Object::Struct(_) => named.push((name, *binding)),
            Object::Dict(pairs) => {
                let latest: HashMap<_, _> =
                    pairs.iter().map(|(key, value)| (objects.text(*key), *value)).collect();
                let is_table = |(key, value): &&(Id, Id)| {
                    objects.is_struct(*value) && latest[&objects.text(*key)] == *value
                };
                for (key, value) in pairs.iter().filter(is_table) {
                    if let Some(key) = objects.text(*key).filter(|_| seen.insert(*value)) {
                        named.push((
                            [name.clone(), TableName::parse(key).0].concat(),
                            binding.with_value(*value),
                        ));
                    }
                }
            }
            _ => {}
        }
    }
    named
}

struct Lines<'a> {
    source: &'a str,
    /// Where each line but the first starts.
    starts: Vec<usize>,
}

impl Lines<'_> {
    fn line_of(&self, range: TextRange) -> u64 {
        self.starts.partition_point(|start| *start <= range.start().to_usize()) as u64 + 1
    }

    fn schema(&self, converter: &mut Converter, id: Id, range: TextRange) -> Result<Schema> {
        let (error, at) = match converter.data_type(id, 0) {
            Ok(json) => match Schema::parse(&json.to_string(), Some(Format::Spark)) {
                Ok(schema) => return Ok(schema),
                Err(error) => (error, range),
            },
            Err(Obstacle::Refused(error)) => (error, range),
            Err(Obstacle::Unknown(Cause::TooLarge, at)) => (too_many_fields(), at),
            Err(Obstacle::Unknown(Cause::InvalidSyntax, at)) => {
                (Error::schema("this is not valid Python"), at)
            }
            Err(Obstacle::Unknown(Cause::Computed, at)) => {
                (self.needs_running(at, "is computed"), at)
            }
            Err(Obstacle::Unknown(Cause::Conditional, at)) => {
                (self.needs_running(at, "depends on a condition or a loop"), at)
            }
            Err(Obstacle::Imported(at)) => {
                (self.needs_running(at, "is not defined in this file"), at)
            }
        };
        Err(error.on_line(self.line_of(at), None))
    }

    fn needs_running(&self, range: TextRange, why: &str) -> Error {
        let code = self.source[range].lines().next().unwrap_or_default();
        let error =
            Error::schema(format!("`{}` {why}, and the code is never run", shortened(code, 60)));
        error.with_remedy(Remedy::SaveAsJson)
    }
}
