//! Changes the project file: its packages, roots and other choices.

use std::path::Path;

use super::Workspace;
use crate::store::project::Package;
use crate::{AssetId, Error, ErrorKind, Result};

impl Workspace {
    pub(crate) fn create_package(&mut self, name: &str, folder: impl AsRef<Path>) -> Result<()> {
        let folder = folder.as_ref();
        if let Some(old) = manifest_name(&self.root.join(folder)) {
            let message = format!("the package `{old}` is here already; connect it instead");
            return Err(Error::new(ErrorKind::Duplicate, message).in_file(folder));
        }
        self.connect_as(name, folder)
    }

    pub(crate) fn connect_package(&mut self, folder: impl AsRef<Path>) -> Result<String> {
        let path = self.root.join(&folder);
        let folder = folder.as_ref();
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

    pub(crate) fn disconnect_package(&mut self, name: &str) -> Result<()> {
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

    pub(crate) fn set_package_read_only(&mut self, name: &str, is_read_only: bool) -> Result<()> {
        self.configure("Change Package", |project| {
            project.package_mut(name).map(|package| package.read_only = is_read_only)
        })
    }

    pub(crate) fn set_package_hidden(&mut self, name: &str, is_hidden: bool) -> Result<()> {
        self.configure("Change Package", |project| {
            project.package_mut(name).map(|package| package.hidden = is_hidden)
        })
    }

    pub(crate) fn set_package_keeps_buffers(
        &mut self,
        name: &str,
        keeps_buffers: bool,
    ) -> Result<()> {
        self.configure("Change Package", |project| {
            project.package_mut(name).map(|package| package.keep_buffers = keeps_buffers)
        })
    }

    pub(crate) fn set_default_package(&mut self, name: &str) -> Result<()> {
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
        let clashes = |workspace: &Workspace| {
            workspace.rescan();
            let problems = workspace.snapshot().problems().into_iter().map(|problem| problem.error);
            problems.filter(|error| error.kind() == ErrorKind::Duplicate).collect::<Vec<_>>()
        };
        let old = clashes(self);
        self.transaction("Connect Package", |workspace| {
            workspace.configure("", |project| {
                project.packages.push(Package {
                    name: name.to_owned(),
                    path,
                    ..Package::default()
                });
                Ok(())
            })?;
            clashes(workspace).into_iter().find(|clash| !old.contains(clash)).map_or(Ok(()), Err)
        })
    }

    pub(crate) fn set_strict(&mut self, is_strict: bool) -> Result<()> {
        self.configure("Set Strict", |project| {
            project.strict = is_strict;
            Ok(())
        })
    }

    pub(crate) fn set_text_encoding(&mut self, label: Option<&str>) -> Result<()> {
        #[cfg(feature = "encodings")]
        crate::store::encodings::legacy_encoding(label)?;
        self.configure("Set Encoding", |project| {
            project.encoding = label.map(str::to_owned);
            Ok(())
        })
    }

    pub(crate) fn add_root(&mut self, id: impl AsRef<str>) -> Result<()> {
        let id = self.resolver.info(id)?.id.to_string();
        self.configure("Add Root", |project| {
            if !project.roots.contains(&id) {
                project.roots.insert(project.roots.partition_point(|other| *other < id), id);
            }
            Ok(())
        })
    }

    pub(crate) fn remove_root(&mut self, id: impl AsRef<str>) -> Result<()> {
        self.configure("Remove Root", |project| {
            project.roots.retain(|root| root != id.as_ref());
            Ok(())
        })
    }

    pub(crate) fn set_rig_graph(&mut self, kind: &str, graph: Option<&AssetId>) -> Result<()> {
        graph.map(|id| self.resolver.info(id)).transpose()?;
        self.configure("Change Rig", |project| {
            match graph {
                Some(id) => project.rig.insert(kind.to_owned(), id.to_string()),
                None => project.rig.remove(kind),
            };
            Ok(())
        })
    }

    pub(crate) fn save_search(&mut self, name: &str, text: Option<String>) -> Result<()> {
        if name.trim().is_empty() {
            return Err(Error::new(ErrorKind::Invalid, "a saved search needs a name"));
        }
        self.configure("Save Search", |project| {
            match text {
                Some(text) => project.searches.insert(name.to_owned(), text),
                None => project.searches.remove(name),
            };
            Ok(())
        })
    }

    pub(crate) fn set_confirm_reimport(&mut self, type_name: &str, confirm: bool) -> Result<()> {
        let name = self.resolver.registry.require(type_name)?.name.clone();
        self.configure("Change Reimport", |project| {
            project.confirm_reimport.retain(|own| *own != name);
            project.confirm_reimport.extend(confirm.then_some(name));
            project.confirm_reimport.sort();
            Ok(())
        })
    }
}

fn manifest_name(folder: &Path) -> Option<String> {
    let files =
        folder.read_dir().ok()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    files
        .filter_map(|file| Some(file.strip_suffix(".manifest.json")?.to_owned()))
        .filter(|name| !name.starts_with('.'))
        .min()
}
