//! Renders every schema, and only then writes any.

use std::path::PathBuf;

use schemagen_core::parallel;
use schemagen_core::text::counted;

use super::package::PackageFolder;
use super::plan::Task;
use super::{Counts, Delivery, Destination, Job, Outcome};
use crate::{Error, Format, Loss, LossKind, Path, Result, Schema};

impl Job {
    /// `errors` are those of the tables that could not be read.
    pub(super) fn deliver(
        &self,
        format: Format,
        tables: Vec<(Task, Schema)>,
        mut errors: Vec<Error>,
        mut notes: Vec<Loss>,
        mut counts: Option<Counts>,
    ) -> Result<Outcome> {
        let folder = self.output.as_deref().filter(|_| self.package);
        let package = folder.map(|folder| PackageFolder { folder, format });
        let rendered = match &package {
            Some(package) => package.render(&tables, &self.options)?,
            None => parallel::map(&tables, |(task, schema)| {
                task.product(format.write(schema, &task.options(&self.options)))
            }),
        };
        let mut products = Vec::new();
        for outcome in rendered {
            match outcome {
                Ok(product) => products.push(product),
                Err(error) => errors.push(error),
            }
        }
        if let Some(package) = package.as_ref().filter(|_| !self.check) {
            errors.extend(package.refusals(&products));
        }
        if let Some(counts) = &counts {
            let found = counted(errors.len() as u64, "error");
            Error::all(errors).map_err(|error| {
                error.with_summary(format!("{counts}; {found}, so nothing is written"))
            })?;
        } else {
            Error::all(errors)?;
        }

        let obsolete =
            package.as_ref().map(|package| package.obsolete(&products)).unwrap_or_default();
        let results =
            products.iter().map(|product| (&product.destination, &product.written.output[..]));
        let delivery = if self.strict && products.iter().any(|product| product.written.is_lossy()) {
            Delivery::Refused
        } else if self.check {
            let stale = results.filter(|(destination, content)| !destination.is_current(content));
            let mut paths: Vec<PathBuf> =
                stale.filter_map(|(destination, _)| Some(destination.path()?.to_owned())).collect();
            paths.extend(
                folder.into_iter().flat_map(|folder| obsolete.iter().map(|file| folder.join(file))),
            );
            if paths.is_empty() { Delivery::Done } else { Delivery::Stale(paths) }
        } else {
            let written = Destination::write_all(results)?;
            if let Some(package) = &package {
                package.remove(&obsolete)?;
                let note = |file: &PathBuf| {
                    Loss::new(
                        LossKind::Skipped,
                        Path::ROOT,
                        format!("{} is removed", file.display()),
                        "no input has its table",
                    )
                };
                notes.extend(obsolete.iter().map(note));
            }
            if let Some(counts) = &mut counts {
                (counts.written, counts.removed) = (written, obsolete.len());
            }
            Delivery::Done
        };
        Ok(Outcome { products, notes, delivery, counts })
    }
}
