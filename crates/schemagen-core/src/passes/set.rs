//! `--set PATH=TYPE`.

use std::collections::HashMap;

use crate::grammar::marker::SQL_TYPE;
use crate::text::{fold_case, nearest, shortened};
use crate::{
    DataType, Engine, Error, ErrorKind, Field, Loss, LossKind, Path, Result, Schema, Step, Trail,
    TypeOverride,
};

impl Schema {
    /// Changes the type at a path, and keeps its nullability. A path that matches nothing is an
    /// error; a type that cannot hold what was there is added to the losses.
    pub fn set(&mut self, wanted: &TypeOverride) -> Result<()> {
        self.set_for(wanted, &[], |_, _| None)?;
        self.check_limits()
    }

    /// Like [`set`](Self::set), for use with `engines`. If the data was read, `takes_data` says
    /// whether an engine reads all of it at a path under the new type.
    #[doc(hidden)]
    pub fn set_for(
        &mut self,
        wanted: &TypeOverride,
        engines: &[Engine],
        mut takes_data: impl FnMut(Engine, &Path) -> Option<bool>,
    ) -> Result<()> {
        let engines = || engines.iter().chain(&self.engine).map(|engine| engine.rules());
        let mut search = Search {
            new: &wanted.data_type,
            ignores_case: engines().any(|rules| rules.ignores_case()),
            hides_null_lists: engines().any(|rules| !rules.has_null_arrays()),
            replaced: Vec::new(),
        };
        let steps = &wanted.path.0;
        let mut outcome = search.in_fields(&mut self.fields, steps, &Trail::ROOT);
        if let (Err(_), Some(observed)) = (&outcome, &mut self.observed) {
            outcome = search.in_fields(&mut observed.partitions, steps, &Trail::ROOT).or(outcome);
        }
        outcome.map_err(|why| no_match(&wanted.path, &why))?;

        let new = &wanted.data_type;
        for (path, old) in search.replaced {
            for declaration in &mut self.declared {
                declaration.overridden.push(path.clone());
            }
            let mut losses = Vec::new();
            for &engine in Engine::ALL {
                let why = match takes_data(engine, &path) {
                    Some(true) => continue,
                    Some(false) => "the type given with --set cannot hold every value of the data",
                    None if keeps_every_value(new, &old, engine) => continue,
                    None => "the type given with --set cannot hold every value of the old one",
                };
                losses.push((
                    engine,
                    Loss::retyped(LossKind::Narrowed, path.clone(), &old, new, why),
                ));
            }
            self.add_engine_losses(losses);
        }
        Ok(())
    }

    /// A loss that is the same for every engine becomes the schema's own.
    fn add_engine_losses(&mut self, losses: Vec<(Engine, Loss)>) {
        if let Some((_, first)) = losses.first()
            && Engine::ALL.len() == losses.len()
            && losses.iter().all(|(_, loss)| loss == first)
        {
            self.losses.push(first.clone());
        } else {
            self.engine_losses.extend(losses);
        }
    }

    /// Makes many changes in one pass and reports no loss. A path that is not there is left out.
    #[doc(hidden)]
    pub fn replace_types<'a>(&mut self, changes: impl IntoIterator<Item = &'a TypeOverride>) {
        let wanted: HashMap<_, _> =
            changes.into_iter().map(|change| (&change.path, &change.data_type)).collect();
        if wanted.is_empty() {
            return;
        }
        self.rewrite(|trail, field| {
            let mut is_changed = false;
            field.rewrite_types(trail, |trail, data_type| {
                if let Some(&new) = wanted.get(&Path::from(trail)) {
                    *data_type = new.clone();
                    is_changed = true;
                }
            });
            if is_changed {
                field.metadata.remove(SQL_TYPE);
            }
        });
    }
}

/// A string keeps other values only if the engine reads them as text.
fn keeps_every_value(new: &DataType, old: &DataType, engine: Engine) -> bool {
    match (new, old) {
        _ if new.holds(old) => true,
        (DataType::String(text), _) => {
            text.length.limit().is_none() && engine.rules().reads(new, old)
        }
        (DataType::List(new), DataType::List(old)) => {
            new.nullable >= old.nullable
                && keeps_every_value(&new.data_type, &old.data_type, engine)
        }
        _ => false,
    }
}

/// Each place that a path leads to, as the fields spell it.
pub(super) fn spellings(fields: &[Field], path: &Path, ignores_case: bool) -> Result<Vec<Path>> {
    let mut search = Search {
        new: &DataType::Null,
        ignores_case,
        hides_null_lists: false,
        replaced: Vec::new(),
    };
    let outcome = search.in_fields(&mut fields.to_vec(), &path.0, &Trail::ROOT);
    outcome.map_err(|why| no_match(path, &why))?;
    Ok(search.replaced.into_iter().map(|(path, _)| path).collect())
}

fn no_match(path: &Path, why: &str) -> Error {
    Error::new(ErrorKind::Usage, format!("the path {path} matches nothing: {why}"))
}

/// Follows a path and replaces the type at its end.
struct Search<'a> {
    new: &'a DataType,
    ignores_case: bool,
    hides_null_lists: bool,
    /// Each path as the schema spells it, and the type that was there.
    replaced: Vec<(Path, DataType)>,
}

impl Search<'_> {
    /// The error says why the path matches nothing. Where case is ignored, it may match several.
    fn in_fields(
        &mut self,
        fields: &mut [Field],
        steps: &[Step],
        parent: &Trail,
    ) -> Result<(), String> {
        let [Step::Field(name), rest @ ..] = steps else {
            return Err("a struct has fields, not elements".to_owned());
        };
        let folded = self.ignores_case.then(|| fold_case(name));
        let mut outcomes = Vec::new();
        for field in &mut *fields {
            let is_twin = folded.as_ref().is_some_and(|folded| fold_case(&field.name) == *folded);
            if field.name == *name || is_twin {
                outcomes.push(self.in_field(field, rest, parent));
            }
        }
        outcomes.into_iter().reduce(Result::or).unwrap_or_else(|| {
            Err(match nearest(name, fields.iter().map(|field| field.name.as_str())) {
                Some(near) => format!("there is no field `{name}`; did you mean `{near}`?"),
                None => format!("there is no field `{name}`"),
            })
        })
    }

    fn in_field(
        &mut self,
        field: &mut Field,
        steps: &[Step],
        parent: &Trail,
    ) -> Result<(), String> {
        let is_repeated =
            |field: &Field| matches!(field.data_type, DataType::List(_) | DataType::Map(..));
        let was_repeated = is_repeated(field);
        self.in_type(&mut field.data_type, steps, &parent.field(&field.name))?;
        field.metadata.remove(SQL_TYPE);
        // Rows may leave a repeated column out, though it is never null.
        field.nullable |= self.hides_null_lists && was_repeated && !is_repeated(field);
        Ok(())
    }

    fn in_type(
        &mut self,
        data_type: &mut DataType,
        steps: &[Step],
        trail: &Trail,
    ) -> Result<(), String> {
        let (step, inner, rest) = match (data_type, steps) {
            (found, []) => {
                self.replaced.push((trail.into(), std::mem::replace(found, self.new.clone())));
                return Ok(());
            }
            (DataType::Struct(fields), _) => return self.in_fields(fields, steps, trail),
            // BigQuery's own paths go through a repeated record without a mark.
            (
                DataType::List(inner),
                [Step::Element | Step::Value, rest @ ..] | rest @ [Step::Field(_), ..],
            ) => (Step::Element, &mut inner.data_type, rest),
            (DataType::Map(_, inner), [Step::Element | Step::Value, rest @ ..]) => {
                (Step::Value, &mut inner.data_type, rest)
            }
            (DataType::Map(key, _), [Step::Key, rest @ ..]) => (Step::Key, &mut **key, rest),
            (other, _) => {
                return Err(format!("{} has no such part", shortened(&other.to_string(), 60)));
            }
        };
        self.in_type(inner, rest, &trail.step(step))
    }
}
