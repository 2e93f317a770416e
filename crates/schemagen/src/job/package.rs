//! The folder of a package. It may hold the user's own files too, which are never touched.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use schemagen_core::formats::{Member, is_generated, place_in_package};
use schemagen_core::sources::OutputFolder;

use super::plan::Task;
use super::{Destination, Product};
use crate::{Error, ErrorKind, Format, Result, Schema, WriteOptions, Written};

pub(super) struct PackageFolder<'a> {
    pub folder: &'a Path,
    pub format: Format,
}

impl PackageFolder<'_> {
    /// A product for each table, and then one for each shared file.
    pub fn render(
        &self,
        tables: &[(Task, Schema)],
        options: &WriteOptions,
    ) -> Result<Vec<Result<Product>>> {
        let members = tables.iter().map(|(task, schema)| Member {
            name: task.indexed_as.clone(),
            file: self.place_of(&task.destination).to_owned(),
            schema,
            options: task.options(options),
        });
        let package = self.format.write_package(&members.collect::<Vec<_>>())?;
        let modules = tables.iter().zip(package.modules);
        let mut products: Vec<_> = modules
            .map(|((task, _), module)| {
                task.product(module.map(|written| written.map(String::into_bytes)))
            })
            .collect();
        for (file, source) in package.shared {
            let (name, destination) =
                (file.display().to_string(), Destination::File(self.folder.join(file)));
            products.push(Ok(Product {
                name,
                destination,
                written: Written::new(source.into_bytes()),
            }));
        }
        Ok(products)
    }

    /// An error for each product that would replace a file which is not generated, or that would
    /// have the same module name as one.
    pub fn refusals(&self, products: &[Product]) -> Vec<Error> {
        let index = self.format.folder_index();
        let mut refusals = Vec::new();
        for place in products.iter().map(|product| self.place_of(&product.destination)) {
            let twin = index.and_then(|index| match place.parent() {
                Some(folder) if place.ends_with(index) => {
                    folder.file_name().map(|_| folder.with_added_extension(self.format.extension()))
                }
                _ => Some(place.with_extension("").join(index)),
            });
            refusals.extend(self.refusal(place, "and so does not overwrite it"));
            refusals.extend(twin.and_then(|twin| {
                self.refusal(&twin, &format!("and it has the module name of {}", place.display()))
            }));
        }
        refusals
    }

    fn refusal(&self, place: &Path, consequence: &str) -> Option<Error> {
        match OutputFolder(self.folder).start_of(place) {
            Ok(Some(start)) if !is_generated(&start) => {
                let error = Error::new(
                    ErrorKind::Usage,
                    format!("schemagen did not generate this file, {consequence}"),
                );
                Some(
                    error
                        .with_hint("move it, or name another folder with -o")
                        .in_file(self.folder.join(place).display()),
                )
            }
            outcome => outcome.err(),
        }
    }

    /// The package's own files that are none of the products, by their places in it.
    pub fn obsolete(&self, products: &[Product]) -> Vec<PathBuf> {
        let current: HashSet<_> =
            products.iter().map(|product| self.place_of(&product.destination)).collect();
        let folder = OutputFolder(self.folder);
        let is_own = |file: &Path| {
            let start = folder.start_of(file).ok().flatten().unwrap_or_default();
            place_in_package(&start) == Some(file)
        };
        let mut files = folder.files(self.format.extension());
        files.retain(|file| !current.contains(file.as_path()) && is_own(file));
        files
    }

    /// A file that was just written may be an old one under a name in other letter case. It then
    /// no longer has that old name in it, and stays.
    pub fn remove(&self, obsolete: &[PathBuf]) -> Result<()> {
        let folder = OutputFolder(self.folder);
        for file in obsolete {
            if place_in_package(&folder.start_of(file)?.unwrap_or_default()) == Some(file) {
                folder.remove(file)?;
            }
        }
        Ok(())
    }

    fn place_of<'d>(&self, destination: &'d Destination) -> &'d Path {
        let path = destination.path().unwrap_or(Path::new(""));
        path.strip_prefix(self.folder).unwrap_or(path)
    }
}

/// Whether a file is generated source code at or below `output`, or would be.
pub(super) fn is_output(file: &Path, output: &Path, format: Format) -> bool {
    file.extension().is_some_and(|extension| extension == format.extension())
        && OutputFolder(output).holds(file)
        && OutputFolder(Path::new(""))
            .start_of(file)
            .is_ok_and(|start| start.is_none_or(|start| is_generated(&start)))
}
