//! Makes a task of each file or asset, and finds the assets whose sources have moved.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use asset_registry::{Error, ErrorKind, Result};

use super::context::{Context, Mode};
use super::disk::Kind;
use super::known::{Known, Link};
use super::{Report, Status, What};
use crate::digest::Digest;
use crate::files::paths::{extension_of, name_of, names_of, portable, real, relative};
use crate::outcome::lock;

pub(super) struct Task {
    /// The path that its report has.
    pub(super) label: PathBuf,
    /// A position in `known`.
    pub(super) asset: Option<usize>,
    /// The package whose `sources` has its files.
    pub(super) home: usize,
    pub(super) main: Link,
    /// Whether the user has just pointed at the original.
    pub(super) is_named: bool,
    /// Whether only its name says that this file is the source that went missing.
    pub(super) is_guessed: bool,
}

/// A task, or the report of a file that needs none.
pub(super) type Planned = std::result::Result<Task, Box<Report>>;

/// A file under a path that the user gave.
struct Listed {
    label: PathBuf,
    path: PathBuf,
    /// Where its copy would go.
    place: PathBuf,
}

struct Planner<'a> {
    context: &'a Context,
    by_copy: HashMap<&'a Path, usize>,
    /// The folders and files that have been met, so that links and repeated paths give each once.
    seen: HashSet<PathBuf>,
    /// The assets whose copy or original is gone, by the content that it had. Found on first need.
    lost: Option<HashMap<Digest, Vec<usize>>>,
    claimed: HashSet<usize>,
    planned: Vec<Planned>,
}

pub(super) fn plan(context: &Context) -> Vec<Planned> {
    let copies = context.known.iter().enumerate().rev().map(|(place, it)| (&*it.main.copy, place));
    let mut planner = Planner {
        context,
        by_copy: copies.collect(),
        seen: HashSet::new(),
        lost: None,
        claimed: HashSet::new(),
        planned: Vec::new(),
    };
    match &context.options.what {
        What::Files(paths) => paths.iter().for_each(|path| planner.argument(path)),
        What::Assets(ids) => planner.assets(&|it| ids.contains(&it.id)),
        What::Everything => planner.assets(&|_| true),
    }
    planner.planned
}

pub(super) fn task_for(context: &Context, asset: usize) -> Task {
    let Known { main, home, .. } = &context.known[asset];
    let label = relative(&main.copy, &context.project.root).into();
    Task {
        label,
        asset: Some(asset),
        home: *home,
        main: main.clone(),
        is_named: false,
        is_guessed: false,
    }
}

/// Every file under the packages' `sources`.
pub(super) fn source_files(folders: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let (mut waiting, mut files): (Vec<_>, _) = (folders.collect(), Vec::new());
    while let Some(folder) = waiting.pop() {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        for entry in entries.filter(|it| !name_of(&it.path()).starts_with('.')) {
            let is_folder = entry.file_type().is_ok_and(|it| it.is_dir());
            if is_folder { waiting.push(entry.path()) } else { files.push(entry.path()) }
        }
    }
    files.sort();
    files
}

impl Planner<'_> {
    fn report(&mut self, source: PathBuf, status: Status, error: Error) {
        let error = Some(error.in_file(&source));
        self.planned.push(Err(Box::new(Report { source, status, error, ..Report::default() })));
    }

    fn argument(&mut self, label: &Path) {
        let path = real(label);
        if self.context.disk.kind(&path).is_none() {
            let cause = self.context.disk.source(&path).err();
            let missing = || Error::new(ErrorKind::NotFound, "there is no such file or folder");
            return self.report(label.to_owned(), Status::Failed, cause.unwrap_or_else(missing));
        }
        let place = portable(&name_of(&path));
        self.visit(Listed { label: label.to_owned(), path, place }, true);
    }

    fn visit(&mut self, mut listed: Listed, is_argument: bool) {
        let Context { disk, options, .. } = self.context;
        let kind = disk.kind(&listed.path);
        if self.context.is_cancelled() || self.is_projects_own(&listed.path) {
            let message = "this is the project's own; put art in a package's `sources`, or outside";
            return if is_argument {
                self.report(listed.label, Status::Failed, Error::new(ErrorKind::Invalid, message))
            };
        } else if kind == Some(Kind::Folder) {
            listed.path = real(&listed.path);
        }
        if !self.seen.insert(listed.path.clone()) {
            return;
        }
        let is_unpacked = options.unpacks && self.unpack(&listed);
        if is_unpacked {
            listed.place.set_extension("");
        } else if kind != Some(Kind::Folder) {
            return self.file(listed, is_argument);
        }
        let names = match disk.list(&listed.path) {
            Ok(names) => names,
            Err(error) => return self.report(listed.label, Status::Failed, error),
        };
        // `__MACOSX` is what the Finder adds to a ZIP file.
        for name in
            names.iter().filter(|it| !it.as_encoded_bytes().starts_with(b".") && *it != "__MACOSX")
        {
            let (label, path) = (listed.label.join(name), listed.path.join(name));
            let place = listed.place.join(portable(&name.to_string_lossy()));
            // The folder above a project has the originals, and their copies must not count again.
            if self.context.project.packages.iter().all(|it| it.sources != path)
                || self.is_in_project(&listed.path)
            {
                self.visit(Listed { label, path, place }, false);
            }
        }
    }

    fn is_in_project(&self, folder: &Path) -> bool {
        let What::Files(paths) = &self.context.options.what else { return false };
        let root = &self.context.project.root;
        paths.iter().map(|it| real(it)).any(|it| it.starts_with(root) && folder.starts_with(it))
    }

    fn is_projects_own(&self, path: &Path) -> bool {
        let (project, name) = (&self.context.project, name_of(path));
        let is_in = |folder: &Path| path.parent() == Some(folder);
        let in_package = |it: &super::known::Package| {
            ["assets", "buffers"].iter().any(|own| path.starts_with(it.folder.join(own)))
                || (is_in(&it.folder) && name.ends_with(".manifest.json"))
        };
        path.starts_with(&project.cache)
            || (is_in(&project.root)
                && ["asset-project.json", "asset-types.json"].contains(&&*name))
            || project.packages.iter().any(in_package)
    }

    /// Says whether the file is an archive, and reports those of its entries that have no safe path.
    #[cfg(feature = "archives")]
    fn unpack(&mut self, listed: &Listed) -> bool {
        let archives = &self.context.disk.archives;
        let Some(tree) = listed.path.is_file().then(|| archives.holding(&listed.path)).flatten()
        else {
            return false;
        };
        for name in tree.iter().flat_map(|(tree, _)| &tree.refused) {
            let message = "this entry's path leads out of the archive, so it is not imported";
            let label = format!("{}/{name}", listed.label.display());
            self.report(label.into(), Status::Failed, Error::new(ErrorKind::Invalid, message));
        }
        true
    }

    #[cfg(not(feature = "archives"))]
    fn unpack(&mut self, _: &Listed) -> bool {
        false
    }

    fn file(&mut self, listed: Listed, is_argument: bool) {
        let formats = &self.context.formats;
        if formats.importers_for(&extension_of(&listed.path)).next().is_none() {
            let mut all: Vec<_> =
                formats.importers().iter().flat_map(|it| it.extensions()).collect();
            all.sort();
            all.dedup();
            let (status, message) = match is_argument {
                true => (
                    Status::Failed,
                    format!(
                        "no importer takes it; they take {}. Features of `asset-import` add further formats",
                        names_of(all.into_iter())
                    ),
                ),
                false => (Status::Skipped, "no importer takes it".to_owned()),
            };
            return self.report(listed.label, status, Error::new(ErrorKind::UnknownType, message));
        }
        match self.task(&listed) {
            Ok(task) if task.asset.is_some_and(|it| !self.claimed.insert(it)) => {
                let message = "this import has its asset from another path already";
                self.report(
                    listed.label,
                    Status::Skipped,
                    Error::new(ErrorKind::Duplicate, message),
                );
            }
            Ok(task) => self.planned.push(Ok(task)),
            Err(error) => self.report(listed.label, Status::Failed, error),
        }
    }

    fn task(&mut self, Listed { label, path, place }: &Listed) -> Result<Task> {
        let Context { project, ledger, disk, known, .. } = self.context;
        let task = |asset, home, main, is_named| Task {
            label: label.clone(),
            asset,
            home,
            main,
            is_named,
            is_guessed: false,
        };
        // A path into an archive is never the copy itself.
        if let Some(home) = project.home_of(path).filter(|_| path.is_file()) {
            let asset = match self.by_copy.get(&**path) {
                Some(asset) => Some(*asset),
                None => self.moved(path, |it| !it.main.copy.exists())?,
            };
            let link =
                asset.map_or_else(|| lock(ledger).of_copy(path), |it| known[it].main.clone());
            return Ok(task(asset, home, Link { copy: path.clone(), ..link }, false));
        }
        let copies: Vec<Link> = lock(ledger).copies_of(path).collect();
        let mut asset = copies.iter().find_map(|it| self.by_copy.get(&*it.copy).copied());
        // In a colleague's clone every original is gone, and a like file of theirs is not one of those.
        let was_here = |it: &PathBuf| disk.stamps.followed(it).is_some() && disk.kind(it).is_none();
        if asset.is_none() {
            asset = self.moved(path, |it| it.main.original.as_ref().is_some_and(was_here))?;
        }
        if let Some(asset) = asset {
            return Ok(task(
                Some(asset),
                known[asset].home,
                known[asset].main.clone().with_original(path),
                true,
            ));
        }
        let home = self.context.package;
        let link = lock(ledger).place(path, &project.packages[home].sources, place, disk)?;
        Ok(task(self.by_copy.get(&*link.copy).copied(), home, link, true))
    }

    /// An asset that has lost a file with the content of this one, best of all one of its name.
    fn moved(&mut self, path: &Path, has_lost: impl Fn(&Known) -> bool) -> Result<Option<usize>> {
        let Context { known, disk, .. } = self.context;
        let lost = self.lost.get_or_insert_with(|| {
            let mut lost = HashMap::<_, Vec<_>>::new();
            for (place, Known { main, record, .. }) in known.iter().enumerate() {
                if !main.copy.exists()
                    || main.original.as_ref().is_some_and(|it| disk.kind(it).is_none())
                {
                    let imported = record.files.first().and_then(|it| Digest::parse(&it.hash));
                    imported
                        .into_iter()
                        .chain(main.copied)
                        .for_each(|hash| lost.entry(hash).or_default().push(place));
                }
            }
            lost
        });
        let hash = if lost.is_empty() { None } else { disk.source(path)?.map(|it| it.hash) };
        let fits = |it: &usize| {
            !self.claimed.contains(it)
                && extension_of(&known[*it].main.copy) == extension_of(path)
                && has_lost(&known[*it])
        };
        let candidates =
            hash.and_then(|it| lost.get(&it)).into_iter().flatten().copied().filter(fits);
        Ok(candidates.min_by_key(|it| known[*it].main.copy.file_name() != path.file_name()))
    }

    fn assets(&mut self, is_chosen: &dyn Fn(&Known) -> bool) {
        let Context { known, project, mode, .. } = self.context;
        let mut places = HashMap::new();
        let mut guessed = HashSet::new();
        if *mode == Mode::Import && known.iter().any(|it| is_chosen(it) && !it.main.copy.exists()) {
            let mut spare = source_files(project.packages.iter().map(|it| it.sources.clone()));
            spare.retain(|path| !self.by_copy.contains_key(&**path));
            let is_lost = |it: &Known| !it.main.copy.exists();
            spare.retain(|path| match self.moved(path, is_lost).ok().flatten() {
                Some(asset) => {
                    self.claimed.insert(asset);
                    places.insert(&known[asset].main.copy, path.clone());
                    false
                }
                None => true,
            });
            // One that was changed as well is known by its name, if no other file or asset has that.
            let in_use: HashSet<PathBuf> =
                known.iter().flat_map(|asset| asset.links(project)).map(|link| link.copy).collect();
            spare.retain(|path| !in_use.contains(path));
            let unfound = known
                .iter()
                .filter(|asset| is_lost(asset) && !places.contains_key(&asset.main.copy));
            let unfound: BTreeSet<&PathBuf> = unfound.map(|asset| &asset.main.copy).collect();
            for copy in &unfound {
                let mut named = spare.iter().filter(|path| path.file_name() == copy.file_name());
                let has_rival = || {
                    unfound
                        .iter()
                        .any(|other| other != copy && other.file_name() == copy.file_name())
                };
                if let (Some(only), None) = (named.next(), named.next())
                    && !has_rival()
                {
                    places.insert(*copy, only.clone());
                    guessed.insert(*copy);
                }
            }
        }
        for (place, asset) in known.iter().enumerate().filter(|(_, it)| is_chosen(it)) {
            let mut task = task_for(self.context, place);
            if let Some(path) = places.get(&asset.main.copy) {
                task.is_guessed = guessed.contains(&asset.main.copy);
                task.home = project.home_of(path).unwrap_or(task.home);
                (task.label, task.main.copy) = (relative(path, &project.root).into(), path.clone());
            }
            self.planned.push(Ok(task));
        }
        self.planned.sort_by_cached_key(|it| it.as_ref().ok().map(|task| task.label.clone()));
    }
}
