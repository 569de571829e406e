//! Finds the project or the packs; `init` and `sync`.

use std::path::{Path, PathBuf};

use asset_registry::pack::{EncryptionKey, Pack, PackReader, PublicKey};
use asset_registry::{Database, Error, ErrorKind, Problem, Result, Severity};

use crate::arguments::{Arguments, Packs, Verb};
use crate::header::header;
use crate::output::Output;

/// The content that a verb works on.
pub struct Source<'a> {
    pub folder: PathBuf,
    /// Whether the user asked for it, so that it must exist.
    pub was_named: bool,
    pub packs: &'a Packs,
}

impl Source<'_> {
    pub fn of(arguments: &Arguments) -> Source<'_> {
        let was_named = arguments.project.is_some() || !arguments.packs.files.is_empty();
        Source { folder: folder(arguments), was_named, packs: &arguments.packs }
    }

    /// Like `open`, and tells of the saves that were interrupted.
    pub fn read(&self, output: &mut Output) -> Result<Database> {
        let database = self.open()?;
        for problem in database.interrupted_saves() {
            output.report(Severity::Warning, &problem.error);
        }
        Ok(database)
    }

    /// Opens it as it is on disk, without the prototypes that `sync` would add.
    pub fn open(&self) -> Result<Database> {
        let options = Database::options().create_prototypes(false);
        match &self.packs.files[..] {
            [] => options.open(&self.folder),
            files => {
                let reader = self.reader()?;
                let open = |file: &PathBuf| {
                    let pack = open_pack(&reader, file)?;
                    // Of one on a server only the parts in use are fetched, and checked then.
                    if url_in(file).is_none() {
                        pack.verify()?;
                    }
                    Ok(pack)
                };
                options.open_packs(files.iter().map(open).collect::<Result<Vec<_>>>()?)
            }
        }
    }

    /// With the prototypes that the project lacks, unsaved, as a game would see it.
    #[cfg(feature = "editor")]
    pub fn for_editing(&self) -> Result<Database> {
        if self.packs.files.is_empty() { Database::open(&self.folder) } else { self.open() }
    }

    /// Fails if `file`, which a verb is to write, is a pack or a key that the verb reads.
    pub fn check_is_no_input(&self, file: &Path, others: &[&Option<PathBuf>]) -> Result<()> {
        let Ok(real) = file.canonicalize() else { return Ok(()) };
        let keys = [&self.packs.signed_by, &self.packs.decrypt];
        let named = keys.iter().chain(others).copied().flatten();
        let mut inputs = self.packs.files.iter().chain(named);
        if inputs.any(|input| input.canonicalize().is_ok_and(|input| input == real)) {
            let message = "this command reads this file too; write to another";
            return Err(Error::new(ErrorKind::InUse, message).in_file(file));
        }
        Ok(())
    }

    pub fn has_url(&self) -> bool {
        self.packs.files.iter().any(|file| url_in(file).is_some())
    }

    /// A tool can afford to check every byte first.
    pub fn verified(&self, files: &[PathBuf]) -> Result<Vec<Pack>> {
        let reader = self.reader()?;
        files
            .iter()
            .map(|file| open_pack(&reader, file).and_then(|pack| pack.verify().map(|()| pack)))
            .collect()
    }

    fn reader(&self) -> Result<PackReader> {
        let mut reader = Pack::reader();
        if let Some(file) = &self.packs.signed_by {
            reader = reader.signed_by(PublicKey::read(file)?);
        }
        if let Some(file) = &self.packs.decrypt {
            reader = reader.decrypt(EncryptionKey::read(file)?);
        }
        Ok(reader)
    }
}

fn url_in(file: &Path) -> Option<&str> {
    file.to_str().filter(|text| text.starts_with("http://") || text.starts_with("https://"))
}

/// What messages call a pack. A URL may have secrets.
pub fn shown_pack(file: &Path) -> PathBuf {
    #[cfg(feature = "http")]
    if let Some(url) = url_in(file) {
        return asset_registry::__private::http::shown_url(url).into();
    }
    file.to_owned()
}

fn open_pack(reader: &PackReader, file: &Path) -> Result<Pack> {
    url_in(file).map_or_else(|| reader.open(file), |url| open_url(reader, url))
}

#[cfg(feature = "http")]
fn open_url(reader: &PackReader, url: &str) -> Result<Pack> {
    use etcetera::BaseStrategy;
    let of_user = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("asset"));
    let cache = std::env::var_os("ASSET_CACHE").map(PathBuf::from).or_else(of_user);
    cache
        .into_iter()
        .fold(reader.clone(), |reader, cache| reader.cache_folder(cache.join("packs")))
        .open_url(url)
}

#[cfg(not(feature = "http"))]
fn open_url(_: &PackReader, _: &str) -> Result<Pack> {
    Err(Error::new(ErrorKind::Invalid, "a pack at a URL needs the feature `http` of asset-cli"))
}

/// Rebuilds the imported buffers that the cache lacks, and warns of the imports that are out of date.
pub fn rebuild_imports(database: &Database) -> Result<Vec<Problem>> {
    #[cfg(feature = "import-core")]
    return asset_import::Import::changed().rebuild(database);
    #[cfg(not(feature = "import-core"))]
    Ok(database).map(|_| Vec::new())
}

fn folder(arguments: &Arguments) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_else(|_| ".".into());
    // `init` makes a project where it is told to, even inside another.
    let levels = if matches!(arguments.verb, Verb::Init) { 1 } else { usize::MAX };
    let mut candidates =
        here.ancestors().take(levels).flat_map(|above| [above.to_owned(), above.join("content")]);
    let nearest = || candidates.find(|folder| folder.join("asset-project.json").is_file());
    // Beside a game's code, the project gets a folder of its own.
    let new = if here.join("Cargo.toml").is_file() { here.join("content") } else { here.clone() };
    arguments.project.clone().or_else(nearest).unwrap_or(new)
}

pub fn sync(source: &Source, create: bool, output: &mut Output) -> Result<()> {
    let is_new = create && !source.folder.join("asset-project.json").exists();
    let mut database = match source.packs.files.is_empty() {
        true => Database::options().create(create).open(&source.folder)?,
        false => source.read(output)?,
    };
    let synced = database.sync();
    output.problems(&database, Severity::Error);
    synced?;
    for id in database.created() {
        let asset = database.info(id)?;
        output
            .row(|| header(&asset).into(), || format!("created {id} in {}", asset.file.display()));
    }
    let state = if is_new { "is a new project" } else { "is up to date" };
    output.remark(format!("{} {state}", database.path().display()));
    Ok(())
}
