//! Archives as folders, so that a path can lead into one.

use std::collections::{BTreeSet, HashMap};
use std::fs::{File, Metadata};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use asset_registry::{Error, ErrorKind, Result};

use super::Opened;
use crate::files::paths::extension_of;
use crate::outcome::lock;

/// Of the files that a path may lead into.
const EXTENSIONS: [&str; 3] = ["zip", "pk3", "wad"];

/// How many are kept open.
const MOST_OPEN: usize = 16;

#[derive(Default)]
pub(crate) struct Trees(Mutex<HashMap<PathBuf, Result<Arc<Tree>>>>);

pub(crate) struct Tree {
    pub(crate) facts: Metadata,
    /// The entries whose paths are absolute or lead upwards. They are in no folder.
    pub(crate) refused: Vec<String>,
    opened: Mutex<Opened<BufReader<File>>>,
    /// Each one's position and size.
    files: HashMap<String, (usize, u64)>,
    folders: HashMap<String, BTreeSet<String>>,
}

impl Trees {
    /// The archive that `path` is or lies in, and the path within it.
    pub(crate) fn holding(&self, path: &Path) -> Option<Result<(Arc<Tree>, String)>> {
        let is_archive = |it: &&Path| EXTENSIONS.contains(&&*extension_of(it)) && it.is_file();
        let file = path.ancestors().find(is_archive)?;
        let inner: Vec<_> =
            path.strip_prefix(file).ok()?.iter().map(|it| it.to_string_lossy()).collect();
        let mut open = lock(&self.0);
        if open.len() >= MOST_OPEN && !open.contains_key(file) {
            open.clear();
        }
        let tree = open
            .entry(file.to_owned())
            .or_insert_with(|| Tree::open(file).map_err(|it| it.in_file(file)));
        Some(tree.clone().map(|tree| (tree, inner.join("/"))))
    }
}

impl Tree {
    fn open(path: &Path) -> Result<Arc<Tree>> {
        let file = File::open(path).and_then(|it| Ok((it.metadata()?, it)));
        let (facts, file) = file.map_err(|cause| Error::io("read the archive", path, &cause))?;
        let opened = Opened::new(BufReader::new(file))?;
        let (mut files, mut refused) = (HashMap::new(), Vec::new());
        let mut folders = HashMap::from([(String::new(), BTreeSet::new())]);
        for (place, entry) in opened.entries.iter().enumerate() {
            let parts: Vec<&str> =
                entry.name.split('/').filter(|it| !["", "."].contains(it)).collect();
            let is_absolute =
                entry.name.starts_with('/') || parts.first().is_none_or(|it| it.contains(':'));
            if is_absolute || parts.contains(&"..") || parts.len() > crate::limits::DEPTH as usize {
                refused.push(entry.name.clone());
                continue;
            }
            for (depth, part) in parts.iter().enumerate() {
                folders.entry(parts[..depth].join("/")).or_default().insert((*part).to_owned());
            }
            files.insert(parts.join("/"), (place, entry.size));
        }
        Ok(Arc::new(Tree { facts, refused, opened: opened.into(), files, folders }))
    }

    /// `None` if it is no file.
    pub(crate) fn size(&self, path: &str) -> Option<u64> {
        self.files.get(path).map(|(_, size)| *size)
    }

    /// `None` if it is no folder.
    pub(crate) fn list(&self, path: &str) -> Option<impl Iterator<Item = &String>> {
        self.folders.get(path).map(BTreeSet::iter)
    }

    pub(crate) fn read(&self, path: &str) -> Result<Vec<u8>> {
        let missing =
            || Error::new(ErrorKind::NotFound, format!("the archive has no entry `{path}`"));
        let read = lock(&self.opened).read(self.files.get(path).ok_or_else(missing)?.0);
        read.map_err(|it| Error::new(ErrorKind::Damaged, it.message()))
    }
}
