//! `--set PATH=TYPE`.

use crate::grammar::marker::SQL_TYPE;
use crate::text::{fold_case, nearest, shortened};
use crate::{
    DataType, Engine, Error, ErrorKind, Field, Loss, LossKind, Path, Result, Schema, Step,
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
            found: Path::ROOT,
        };
        let mut outcome = search.in_fields(&mut self.fields, &wanted.path.0);
        if let (Err(_), Some(observed)) = (&outcome, &mut self.observed) {
            search.found = Path::ROOT;
            outcome = search.in_fields(&mut observed.partitions, &wanted.path.0).or(outcome);
        }
        let old = outcome.map_err(|why| {
            Error::new(ErrorKind::Usage, format!("the path {} matches nothing: {why}", wanted.path))
        })?;

        let (new, mut losses) = (&wanted.data_type, Vec::new());
        for &engine in Engine::ALL {
            let why = match takes_data(engine, &search.found) {
                Some(true) => continue,
                Some(false) => "the type given with --set cannot hold every value of the data",
                None if keeps_every_value(new, &old, engine) => continue,
                None => "the type given with --set cannot hold every value of the old one",
            };
            losses.push((
                engine,
                Loss::retyped(LossKind::Narrowed, search.found.clone(), &old, new, why),
            ));
        }
        let is_general = Engine::ALL.len() == losses.len()
            && losses.iter().all(|(_, loss)| *loss == losses[0].1);
        if is_general {
            self.losses.extend(losses.pop().map(|(_, loss)| loss));
        } else {
            self.engine_losses.extend(losses);
        }
        Ok(())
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

/// Follows a path and replaces the type at its end.
struct Search<'a> {
    new: &'a DataType,
    ignores_case: bool,
    hides_null_lists: bool,
    /// The path so far, as the schema spells it.
    found: Path,
}

impl Search<'_> {
    /// Returns the type that was there, or says why there is none.
    fn in_fields(&mut self, fields: &mut [Field], steps: &[Step]) -> Result<DataType, String> {
        let [Step::Field(name), rest @ ..] = steps else {
            return Err("a struct has fields, not elements".to_owned());
        };
        let mut position = fields.iter().position(|field| field.name == *name);
        if position.is_none() && self.ignores_case {
            let folded = fold_case(name);
            position = fields.iter().position(|field| fold_case(&field.name) == folded);
        }
        let Some(position) = position else {
            return Err(match nearest(name, fields.iter().map(|field| field.name.as_str())) {
                Some(near) => format!("there is no field `{name}`; did you mean `{near}`?"),
                None => format!("there is no field `{name}`"),
            });
        };
        let field = &mut fields[position];
        self.found.0.push(Step::Field(field.name.clone()));
        let is_repeated =
            |field: &Field| matches!(field.data_type, DataType::List(_) | DataType::Map(..));
        let was_repeated = is_repeated(field);
        let old = self.in_type(&mut field.data_type, rest)?;
        field.metadata.remove(SQL_TYPE);
        // Rows may leave a repeated column out, though it is never null.
        field.nullable |= self.hides_null_lists && was_repeated && !is_repeated(field);
        Ok(old)
    }

    fn in_type(&mut self, data_type: &mut DataType, steps: &[Step]) -> Result<DataType, String> {
        let (step, inner, rest) = match (data_type, steps) {
            (found, []) => return Ok(std::mem::replace(found, self.new.clone())),
            (DataType::Struct(fields), _) => return self.in_fields(fields, steps),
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
        self.found.0.push(step);
        self.in_type(inner, rest)
    }
}
