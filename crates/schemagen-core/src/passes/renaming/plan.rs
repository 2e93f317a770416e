//! What is to become of each field of one schema.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::engines::EngineRules;
use crate::passes::set::spellings;
use crate::text::{backticked, fold_case};
use crate::{
    DataType, Engine, Error, ErrorKind, Field, Loss, LossKind, Path, Remedy, Result, Schema, Step,
    TableName, Trail,
};

#[derive(Clone, PartialEq)]
pub(super) enum Fate {
    Renamed(String),
    Dropped,
}

pub(super) struct Plan {
    /// The input, with the columns of its folders among its fields.
    columns: Schema,
    engine: Option<Engine>,
    /// By the input's paths. A field that is not here stays as it is.
    fates: HashMap<Path, Fate>,
    /// The paths whose new names are ours, and not the user's.
    pub fixed: Vec<Path>,
    pub table: Option<TableName>,
}

impl Plan {
    pub fn new(schema: &Schema, engine: Option<Engine>) -> Self {
        let mut columns = Schema::new(schema.fields.clone()).with_rows(schema.rows);
        columns.observed = schema.observed.clone();
        if let Some(observed) = &mut columns.observed {
            columns.fields.append(&mut observed.partitions);
        }
        let table = schema.table.as_ref().and_then(|table| table.name.clone());
        Self { columns, engine, fates: HashMap::new(), fixed: Vec::new(), table }
    }

    fn ignores_case(&self) -> bool {
        self.engine.is_some_and(|engine| engine.rules().ignores_case())
    }

    /// The fields that a path means. One that is spelt exactly so is meant alone, so that names
    /// which differ only by case can be parted.
    pub fn find(&self, path: &Path) -> Result<Vec<Path>> {
        if !matches!(path.0.last(), Some(Step::Field(_))) {
            let message = format!("the path {path} must end in the name of a field");
            return Err(Error::new(ErrorKind::Usage, message));
        }
        match spellings(&self.columns.fields, path, false) {
            Err(_) if self.ignores_case() => spellings(&self.columns.fields, path, true),
            exact => exact,
        }
    }

    pub fn decide(&mut self, paths: Vec<Path>, fate: &Fate) -> Result<()> {
        for path in paths {
            if self.fates.insert(path.clone(), fate.clone()).is_some_and(|other| other != *fate) {
                let message = "--rename and --drop ask two things of this field";
                return Err(Error::new(ErrorKind::Usage, message).at(path));
            }
        }
        Ok(())
    }

    /// Renames each field whose name the engine forbids, unless its fate is decided.
    pub fn fix_names(&mut self) {
        let Some(rules) = self.engine.map(Engine::rules) else { return };
        self.columns.visit(|trail, _, field| {
            if let Some(field) = field.filter(|one| rules.broken_name_rule(&one.name).is_some())
                && let Entry::Vacant(fate) = self.fates.entry(trail.into())
            {
                self.fixed.push(trail.into());
                fate.insert(Fate::Renamed(rules.allowed_name(&field.name)));
            }
        });
        // Two names that have become one make their struct JSON too, and must be reported.
        if self.columns.rows.exist() && !self.fixed.is_empty() && self.clashes().is_empty() {
            self.undo_fixes_in_json(rules);
        }
    }

    /// What the engine keeps as JSON in any case, such as a map, may have any keys.
    fn undo_fixes_in_json(&mut self, rules: &dyn EngineRules) {
        let mut trial = self.columns.clone();
        super::facts::carry_out(self, &mut trial);
        let fitted = rules.fit(&trial).schema;
        let types = fitted.types_by_path();
        let is_in_json = |path: &Path| {
            let mut around = self.moved(path).unwrap_or_default();
            while around.0.pop().is_some() {
                if let Some(data_type) = types.get(&around) {
                    return rules.takes_any_value(data_type);
                }
            }
            false
        };
        let (needless, needed): (Vec<_>, _) = self.fixed.iter().cloned().partition(is_in_json);
        self.fixed = needed;
        for path in needless {
            self.fates.remove(&path);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.fates.is_empty()
    }

    pub fn fate(&self, path: &Path) -> Option<&Fate> {
        self.fates.get(path)
    }

    pub fn fates(&self) -> impl Iterator<Item = (&Path, &Fate)> {
        self.fates.iter()
    }

    /// Where a place of the input is afterwards, unless it is left out.
    pub fn moved(&self, path: &Path) -> Option<Path> {
        let (mut before, mut after) = (Path::ROOT, Path::ROOT);
        for step in &path.0 {
            before.0.push(step.clone());
            after.0.push(match self.fate(&before) {
                None => step.clone(),
                Some(Fate::Renamed(name)) => Step::Field(name.clone()),
                Some(Fate::Dropped) => return None,
            });
        }
        Some(after)
    }

    /// The same for a column that another table names, in any letter case.
    pub fn moved_column(&self, column: &Path) -> Option<Path> {
        let changed = self.fates.keys().find(|path| path.folded() == column.folded());
        self.moved(changed.unwrap_or(column))
    }

    /// An error for each field that would get the name of another.
    pub fn clashes(&self) -> Vec<Error> {
        if self.is_empty() {
            return Vec::new();
        }
        let mut clashes = self.clashes_in(&self.columns.fields, &Trail::ROOT);
        self.columns.visit(|trail, data_type, _| {
            if let DataType::Struct(fields) = data_type {
                clashes.extend(self.clashes_in(fields, trail));
            }
        });
        clashes
    }

    fn clashes_in(&self, fields: &[Field], parent: &Trail) -> Vec<Error> {
        let key = |name: &str| if self.ignores_case() { fold_case(name) } else { name.to_owned() };
        let (mut taken, mut clashes) = (HashMap::<String, Vec<(&str, String)>>::new(), Vec::new());
        for Field { name: old, .. } in fields {
            let Some(path) = self.moved(&Path::from(&parent.field(old))) else { continue };
            let new = path.last_word().to_owned();
            let others = taken.entry(key(&new)).or_default();
            // Names that were twins before, and still are, are the writer's matter.
            let clash = others.iter().find(|(its_old, its_new)| {
                key(its_old) != key(old) || *its_new == new && its_old != old
            });
            if let Some(&(other, _)) = clash {
                let (renamed, other) = if *old == new { (other, &**old) } else { (&**old, other) };
                clashes.push(clash_with(other, &new, (&parent.field(renamed)).into()));
            } else if others.iter().all(|(its_old, _)| its_old != old) {
                others.push((old, new));
            }
        }
        clashes
    }

    /// A note for each change, in the order of the schema.
    pub fn notes(&self) -> Vec<Loss> {
        let mut notes = Vec::new();
        self.columns.visit(|trail, _, field| {
            let (Some(field), path) = (field, Path::from(trail)) else { return };
            let what = match self.fate(&path) {
                Some(Fate::Dropped) => "is left out".to_owned(),
                Some(Fate::Renamed(name)) if *name != field.name && self.moved(&path).is_some() => {
                    format!("becomes {}", backticked(name))
                }
                _ => return,
            };
            notes.push(Loss::new(
                LossKind::Renamed,
                path,
                what,
                "the data must be changed to match",
            ));
        });
        notes
    }
}

pub(super) fn clash_with(other: &str, new: &str, path: Path) -> Error {
    let message = format!("it and `{other}` would both be named `{new}`");
    Error::new(ErrorKind::Usage, message).with_remedy(Remedy::ChooseName(path.clone())).at(path)
}
