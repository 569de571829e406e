//! The packages of a project.

use std::path::{Path, PathBuf};

use super::Database;
use crate::store::project::Package;
use crate::{Error, ErrorKind, Result};

/// A connected package.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackageInfo {
    /// Its name, which its manifest is named after.
    pub name: String,
    /// Its folder, from the project's unless it is absolute.
    pub folder: PathBuf,
    /// Whether its assets may not be changed.
    pub is_read_only: bool,
    /// Whether searches leave its assets out.
    pub is_hidden: bool,
    /// Whether imported data goes to its `buffers` rather than to the cache.
    pub keeps_buffers: bool,
    /// Whether new assets go there.
    pub is_default: bool,
}

impl Database {
    /// The connected packages, in the order of the project file.
    pub fn packages(&self) -> Vec<PackageInfo> {
        let project = &self.index().settings.clone().project;
        let describe = |package: &Package| PackageInfo {
            name: package.name.clone(),
            folder: package.folder().into(),
            is_read_only: package.read_only,
            is_hidden: package.hidden,
            keeps_buffers: package.keep_buffers,
            is_default: package.name == project.default_package(),
        };
        project.packages.iter().map(describe).collect()
    }

    /// The connected package with this name.
    pub fn package(&self, name: &str) -> Result<PackageInfo> {
        let index = self.index().settings.project.package_index(name)?;
        Ok(self.packages().swap_remove(index))
    }

    /// Connects a new package, which the next save writes. A relative `folder` is from the project's.
    pub fn create_package(&mut self, name: &str, folder: impl AsRef<Path>) -> Result<()> {
        let folder = folder.as_ref();
        if let Some(old) = manifest_name(&self.root.join(folder)) {
            let message = format!("the package `{old}` is here already; connect it instead");
            return Err(Error::new(ErrorKind::Duplicate, message).in_file(folder));
        }
        self.connect_as(name, folder)
    }

    /// Connects the package in a folder anywhere on disk, and returns its name.
    ///
    /// A relative `folder` is from the project's. A package that shares an id with another is refused.
    pub fn connect_package(&mut self, folder: impl AsRef<Path>) -> Result<String> {
        let (folder, path) = (folder.as_ref(), self.root.join(&folder));
        let own_name = || {
            path.file_name()?.to_str().filter(|_| path.join("assets").is_dir()).map(str::to_owned)
        };
        let name = manifest_name(&path).or_else(own_name).ok_or_else(|| {
            Error::new(
                ErrorKind::NotFound,
                "this is no package: it has neither a manifest nor a folder `assets`",
            )
            .in_file(&path)
        })?;
        self.connect_as(&name, folder).map(|()| name)
    }

    /// Takes a package out of the project. Its files stay, and references into it are kept.
    pub fn disconnect_package(&mut self, name: &str) -> Result<()> {
        self.configure("Disconnect Package", |project| {
            let index = project.package_index(name)?;
            if project.default_package() == name {
                return Err(Error::new(
                    ErrorKind::InUse,
                    format!("`{name}` is the default package; choose another first"),
                ));
            }
            project.packages.remove(index);
            Ok(())
        })
    }

    /// Forbids or allows changes to a package's assets.
    pub fn set_package_read_only(&mut self, name: &str, is_read_only: bool) -> Result<()> {
        self.configure("Change Package", |project| {
            project.package_mut(name).map(|it| it.read_only = is_read_only)
        })
    }

    /// Leaves a package's assets out of searches, or shows them. They can be used either way.
    pub fn set_package_hidden(&mut self, name: &str, is_hidden: bool) -> Result<()> {
        self.configure("Change Package", |project| {
            project.package_mut(name).map(|it| it.hidden = is_hidden)
        })
    }

    /// Makes imports store their data in the package's `buffers`, so that its users need neither
    /// sources nor importers. The next reimport moves it there.
    pub fn set_package_keeps_buffers(&mut self, name: &str, keeps_buffers: bool) -> Result<()> {
        self.configure("Change Package", |project| {
            project.package_mut(name).map(|it| it.keep_buffers = keeps_buffers)
        })
    }

    /// Chooses the package that takes new assets.
    pub fn set_default_package(&mut self, name: &str) -> Result<()> {
        self.configure("Change Package", |project| {
            project.package_index(name).map(|_| project.default_package = Some(name.to_owned()))
        })
    }

    fn connect_as(&mut self, name: &str, folder: &Path) -> Result<()> {
        // A path from the project's folder still holds in a colleague's checkout.
        let path = folder.strip_prefix(&self.root).unwrap_or(folder).to_str();
        let path = path.ok_or_else(|| {
            Error::new(ErrorKind::Invalid, "this path is not Unicode").in_file(folder)
        })?;
        let path = Some(path.replace('\\', "/")).filter(|path| path != name);
        let clashes = |db: &Database| {
            db.rescan();
            let problems = db.index().problems().into_iter().map(|problem| problem.error);
            problems.filter(|error| error.kind() == ErrorKind::Duplicate).collect::<Vec<_>>()
        };
        let old = clashes(self);
        self.transaction("Connect Package", |db| {
            db.configure("", |project| {
                project.packages.push(Package {
                    name: name.to_owned(),
                    path,
                    ..Package::default()
                });
                Ok(())
            })?;
            clashes(db).into_iter().find(|clash| !old.contains(clash)).map_or(Ok(()), Err)
        })
    }
}

fn manifest_name(folder: &Path) -> Option<String> {
    let files =
        folder.read_dir().ok()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    files
        .filter_map(|file| Some(file.strip_suffix(".manifest.json")?.to_owned()))
        .filter(|it| !it.starts_with('.'))
        .min()
}
