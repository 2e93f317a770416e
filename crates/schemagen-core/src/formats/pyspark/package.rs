//! A package of modules, with an `__init__.py` in each folder.

use std::path::Path;

use askama::Template;

use super::write::{self, python_string};
use crate::formats::registry::{Member, Package, folders_of};
use crate::grammar::source_code::render;
use crate::text::natural_order;
use crate::{Result, parallel};

pub(super) const INDEX: &str = "__init__.py";

#[derive(Template)]
#[template(path = "init.py.txt")]
struct Init {
    modules: Vec<String>,
    /// Each table's name as a literal, and its variable. Only the top folder has these.
    tables: Vec<(String, String)>,
}

/// Small ASCII letters: linters want those, and Python normalises others in an `import` and then
/// finds no such file.
pub(super) fn module_name(stem: &str) -> String {
    let name = write::module_name(&deunicode::deunicode(stem).to_lowercase());
    let is_taken = name.is_empty() || name.starts_with("__");
    if is_taken { format!("table{name}") } else { name }
}

pub(super) fn write(members: &[Member]) -> Result<Package> {
    let mut shared = Vec::new();
    for (folder, names) in folders_of(members) {
        let mut modules = Vec::from_iter(names);
        // As isort has them.
        modules.sort_by_cached_key(|name| natural_order(name));
        let mut init = Init { modules, tables: Vec::new() };
        if folder == Path::new("") {
            init.tables = members.iter().map(index_entry).collect();
        }
        shared.push((folder.join(INDEX), render(&init)?));
    }
    let modules = parallel::map(members, |member| write::write(member.schema, &member.options));
    Ok(Package { modules, shared })
}

fn index_entry(member: &Member) -> (String, String) {
    let module = member.file.with_extension("");
    let mut path: Vec<_> = module.iter().map(|name| name.to_string_lossy()).collect();
    path.push(write::variable(&member.options).into());
    (python_string(&member.name), path.join("."))
}
