//! The packages of a project that are packs.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::Source;
use crate::Result;
use crate::store::project::Package;

/// The name of the package that stands for the packs which a game has put under a folder.
const GIVEN: &str = "(packs)";

/// A pack is opened once, and then stays as it was for as long as the database lives.
#[derive(Default)]
pub(super) struct PackPackages {
    /// They take the place of those that the project file names.
    pub(super) given: Option<Arc<dyn Source>>,
    opened: Mutex<HashMap<String, Result<Arc<dyn Source>>>>,
}

impl PackPackages {
    #[cfg(feature = "packs")]
    pub(super) fn given(packs: super::Layers) -> PackPackages {
        PackPackages { given: Some(Arc::new(packs)), ..PackPackages::default() }
    }

    pub(super) fn connected(&self, named: &[Package]) -> Vec<Package> {
        if self.given.is_none() {
            return named.to_vec();
        }
        let given = Package {
            name: GIVEN.into(),
            pack: Some(String::new()),
            read_only: true,
            ..Package::default()
        };
        [given]
            .into_iter()
            .chain(named.iter().filter(|package| package.pack.is_none()).cloned())
            .collect()
    }

    /// `None` for a package that is a folder.
    pub(super) fn of(&self, root: &Path, package: &Package) -> Option<Result<Arc<dyn Source>>> {
        let file = package.pack.as_ref()?;
        if let Some(given) = &self.given {
            return Some(Ok(Arc::clone(given)));
        }
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if !opened.contains_key(file) {
            let pack = if file.starts_with("http://") || file.starts_with("https://") {
                let message = format!(
                    "the package `{}` names a URL; download its pack, and name that file",
                    package.name
                );
                Err(crate::Error::new(crate::ErrorKind::Invalid, message))
            } else {
                open(&root.join(file.replace('\\', "/")))
            };
            opened.insert(file.clone(), pack);
        }
        opened.get(file).cloned()
    }

    /// Those that open, the lowest first.
    pub(super) fn all(&self, root: &Path, named: &[Package]) -> Vec<Arc<dyn Source>> {
        self.connected(named).iter().filter_map(|package| self.of(root, package)?.ok()).collect()
    }
}

#[cfg(feature = "packs")]
fn open(file: &Path) -> Result<Arc<dyn Source>> {
    Ok(Arc::new(super::Layers::new(vec![crate::pack::Pack::open(file)?])?))
}

#[cfg(not(feature = "packs"))]
fn open(file: &Path) -> Result<Arc<dyn Source>> {
    let message = "a package that is a pack needs the feature `packs` of asset-registry";
    Err(crate::Error::new(crate::ErrorKind::Invalid, message).in_file(file))
}
