//! The paths at which a change matters, with symbolic links followed as loading follows them.

use std::path::{Path, PathBuf};

use crate::content::{Location, Snapshot};
use crate::source::Folder;
use crate::store::git_folder::git_folder;
use crate::store::project::PROJECT_FILE;

/// All paths are real ones, because those are what the system reports.
#[derive(Default)]
pub(super) struct Targets {
    /// Each package's `assets` and whatever a link in one leads to, with the place at which the package has it.
    contents: Vec<(PathBuf, Location)>,
    project_file: Vec<PathBuf>,
    /// The folders and links on the way to the packages. If one is replaced, all behind it is unknown.
    ways: Vec<PathBuf>,
    /// Git holds these while it changes the working tree.
    pub(super) git_locks: Vec<PathBuf>,
}

impl Targets {
    pub(super) fn of(snapshot: &Snapshot, root: &Path) -> Targets {
        let project_file = root.join(PROJECT_FILE);
        let mut targets = Targets {
            project_file: vec![entry_for(&project_file), real(&project_file)],
            ways: vec![entry_for(root), real(root)],
            ..Targets::default()
        };
        for (number, mount) in
            snapshot.mounts().iter().enumerate().filter(|(_, mount)| mount.is_connected)
        {
            let assets = root.join(mount.package.assets_folder());
            let levels = if assets.starts_with(root) { usize::MAX } else { 2 };
            targets.ways.extend(
                assets.ancestors().take_while(|above| *above != root).take(levels).map(entry_for),
            );
            targets.ways.push(real(&assets));
            targets.contents.push((real(&assets), Location { mount: number, file: "".into() }));
            for link in Folder::links_under(&assets) {
                targets.contents.push((
                    real(&assets.join(&link)),
                    Location { mount: number, file: link.into() },
                ));
            }
            targets.git_locks.extend(git_folder(&real(&assets)).map(|git| git.join("index.lock")));
        }
        targets
    }

    pub(super) fn is_relevant(&self, path: &Path) -> bool {
        let is_content = |(content, _): &(PathBuf, Location)| {
            content.starts_with(path) || (path.starts_with(content) && !is_scrap(path))
        };
        self.is_on_the_way(path)
            || self.project_file.iter().any(|file| file == path)
            || self.contents.iter().any(is_content)
    }

    pub(super) fn is_on_the_way(&self, path: &Path) -> bool {
        self.ways.iter().any(|way| way.starts_with(path))
    }

    /// Whether a change here may call for other targets, or concern files that no event names.
    pub(super) fn may_be_outdated_by(&self, path: &Path) -> bool {
        let is_followed =
            |(content, _): &(PathBuf, Location)| content.starts_with(path) && !path.is_file();
        path.is_dir() || path.is_symlink() || self.contents.iter().any(is_followed)
    }

    /// The places at which packages have this path, or something below it.
    pub(super) fn locations_of<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = Location> {
        self.contents.iter().filter_map(move |(content, Location { mount, file })| {
            let below = if content.starts_with(path) {
                Path::new("")
            } else {
                path.strip_prefix(content).ok()?
            };
            let mut parts = vec![&**file];
            for part in below {
                parts.push(part.to_str()?);
            }
            parts.retain(|part| !part.is_empty());
            (!parts.is_empty()).then(|| Location { mount: *mount, file: parts.join("/").into() })
        })
    }

    /// The folders to watch with all that is below them.
    pub(super) fn trees(&self) -> impl Iterator<Item = &Path> {
        self.contents.iter().map(|(content, _)| &**content).filter(|content| content.is_dir())
    }

    /// The folders that tell when a target is removed or made again. Windows tells of that only in
    /// the folder around the one that went.
    pub(super) fn parents(&self) -> Vec<&Path> {
        let contents = self.contents.iter().map(|(content, _)| content);
        let all = self.ways.iter().chain(&self.project_file).chain(contents);
        let mut parents: Vec<&Path> =
            all.filter_map(|path| path.ancestors().skip(1).find(|above| above.is_dir())).collect();
        parents.sort_unstable();
        parents.dedup();
        let trees: Vec<&Path> = self.trees().collect();
        parents.retain(|parent| !trees.iter().any(|tree| parent.starts_with(tree)));
        parents
    }
}

/// Where a path leads, as far as it exists. A link whose target is missing leads to where that would be.
fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let entry = entry_for(path);
        match entry.read_link() {
            Ok(target) => entry_for(&entry.with_file_name(target)),
            Err(_) => entry,
        }
    })
}

/// The path under which its folder lists something, even if that is a link.
fn entry_for(path: &Path) -> PathBuf {
    let from_folder =
        |above: &Path| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?));
    match path.file_name() {
        Some(_) => path.ancestors().skip(1).find_map(from_folder),
        None => path.canonicalize().ok(),
    }
    .unwrap_or_else(|| path.to_owned())
}

/// Whether a file is an editor's backup, swap or lock, or one of our own temporary files.
fn is_scrap(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_read = crate::store::names::is_json(&name) && !name.starts_with('.');
    !is_read
        && (name.starts_with(['.', '#'])
            || ["~", ".swp", ".swx", ".tmp", ".bak"].iter().any(|end| name.ends_with(end)))
}
