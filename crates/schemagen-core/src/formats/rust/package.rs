//! A tree of modules that share one `wire` module.

use std::collections::BTreeSet;
use std::path::Path;

use askama::Template;

use super::types::Crate;
use super::{Helper, RustModule, Wire, identifiers, options_for, plan, structs_of};
use crate::formats::registry::{Member, Package, folders_of};
use crate::grammar::source_code::naming::snake_case;
use crate::grammar::source_code::render;
use crate::{Result, Rows, Written};

pub(super) const INDEX: &str = "mod.rs";

#[derive(Template)]
#[template(path = "mod.rs.txt")]
struct Folder {
    modules: Vec<String>,
    /// Only the top folder has these.
    index: Option<Index>,
}

struct Index {
    dependencies: Vec<String>,
    has_wire: bool,
    /// Each table's name, and its module's path.
    tables: Vec<(String, String)>,
}

/// In snake case, since rustc warns of any other.
pub(super) fn module_name(stem: &str) -> String {
    let name = identifiers::module_name(&snake_case(stem));
    if name == "wire" { name + "_" } else { name }
}

pub(super) fn write(members: &[Member]) -> Result<Package> {
    let (mut wire, mut crates, mut modules) = (Wire::default(), BTreeSet::new(), Vec::new());
    for (member, outcome) in members.iter().zip(crate::parallel::map(members, module_of)) {
        modules.push(outcome.map(|(written, helpers, needed)| {
            wire.helpers.extend(helpers);
            wire.writes_decimals_as_numbers |= member.schema.rows == Rows::Inferred;
            crates.extend(needed);
            written
        }));
    }
    let mut shared = Vec::new();
    for (folder, names) in folders_of(members) {
        let index = (folder == Path::new("")).then(|| Index {
            dependencies: Crate::dependency_lines(&crates),
            has_wire: !wire.helpers.is_empty(),
            tables: members.iter().map(index_entry).collect(),
        });
        shared.push((
            folder.join(INDEX),
            render(&Folder { modules: names.into_iter().collect(), index })?,
        ));
    }
    if !wire.helpers.is_empty() {
        shared.push(("wire.rs".into(), wire.as_file()?));
    }
    Ok(Package { modules, shared })
}

/// A table's module, and what it needs of `wire` and of other crates.
fn module_of(member: &Member) -> Result<(Written, BTreeSet<Helper>, BTreeSet<Crate>)> {
    member.schema.check_limits()?;
    let plan = plan::plan(member.schema, &options_for(&member.options))?;
    let mut items = structs_of(&plan)?;
    if !plan.helpers.is_empty() {
        items.insert(0, format!("use {}wire;", "super::".repeat(member.file.iter().count())));
    }
    let output = render(&RustModule { dependencies: Vec::new(), items })?;
    Ok((Written { output, losses: plan.losses }, plan.helpers, plan.crates))
}

fn index_entry(member: &Member) -> (String, String) {
    let module = member.file.with_extension("");
    let path: Vec<_> = module.iter().map(|name| name.to_string_lossy()).collect();
    (format!("{:?}", member.name), path.join("::"))
}
