//! Builds assets for the resource manager, and keeps nothing of them.
//!
//! An asset that inherits nothing and needs no migration is read straight into its type. Anything
//! else, and anything amiss, goes through a scratch database, which has the last word.

mod direct;
mod findings;
mod input;
mod plan;

use std::fs::File;
use std::io::Read;

pub(crate) use findings::Findings;
use plan::Plans;

use super::Database;
use super::resolved::Resolved;
use crate::{Asset, AssetId, Registry, Result};

/// How many assets a scratch database resolves before it and their prototypes are dropped.
const SCRATCH_LIFE: usize = 256;
/// A file that fills this is read on in larger steps.
const FIRST_READ: usize = 16 << 10;

pub(crate) struct Built {
    pub(crate) value: Box<dyn Asset>,
    /// The assets that it inherits from or holds instances of, at any distance.
    pub(crate) sources: Vec<AssetId>,
    /// Whether its type can hold an `AssetRef` at all.
    pub(crate) may_refer: bool,
    /// Boxed, because most assets have none.
    pub(crate) findings: Option<Box<Findings>>,
}

pub(crate) struct Loader {
    scratch: Database,
    resolved: usize,
    plans: Plans,
    bytes: Vec<u8>,
    #[cfg(feature = "packs")]
    cursor: (usize, crate::pack::Recent),
}

impl Loader {
    pub(crate) fn new(content: &Database) -> Loader {
        Loader {
            scratch: content.scratch(),
            resolved: 0,
            plans: Plans::default(),
            bytes: Vec::new(),
            #[cfg(feature = "packs")]
            cursor: Default::default(),
        }
    }

    /// Drops the prototypes that it has read, which may have changed.
    pub(crate) fn forget(&mut self) {
        if std::mem::take(&mut self.resolved) > 0 {
            self.scratch = self.scratch.scratch();
        }
        self.bytes.truncate(FIRST_READ);
        self.bytes.shrink_to_fit();
    }

    pub(crate) fn load(&mut self, id: &AssetId) -> Result<Built> {
        if let Some(built) = self.directly(id.as_str()) {
            return Ok(built);
        }
        if self.resolved >= SCRATCH_LIFE {
            self.forget();
        }
        self.resolved += 1;
        let (db, mut sources) = (&self.scratch, Vec::new());
        let asset = db.resolve(id.as_str())?;
        let (value, findings) = db.build_for_game(asset)?;
        db.add_sources(asset, &mut sources);
        let may_refer =
            self.plans.of(&asset.type_name, &db.registry).is_none_or(|plan| plan.may_refer);
        Ok(Built { value, sources, may_refer, findings })
    }

    fn directly(&mut self, id: &str) -> Option<Built> {
        let registry: &Registry = &self.scratch.registry;
        #[cfg(feature = "packs")]
        if let Some(layers) = self.scratch.layers() {
            return layers.with_record(id, &mut self.cursor, |mut input| {
                direct::asset(&mut input, id, &mut self.plans, registry)
            });
        }
        let path = self.scratch.index().unread_file(id)?;
        let mut options = File::options();
        // Opening a named pipe would block.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
        let mut file = options.read(true).open(path).ok()?;
        self.bytes.resize(FIRST_READ, 0);
        // A file that is cut short by this does not parse, so one read will do for a small one.
        let mut length = file.read(&mut self.bytes).ok()?;
        if length == FIRST_READ {
            file.metadata()
                .ok()
                .filter(|it| it.is_file() && it.len() <= crate::store::text::MAX_FILE_BYTES)?;
            length += file.read_to_end(&mut self.bytes).ok()?;
        }
        let text = str::from_utf8(&self.bytes[..length]).ok()?;
        direct::asset(
            &mut input::Json::new(text.strip_prefix('\u{FEFF}').unwrap_or(text))?,
            id,
            &mut self.plans,
            registry,
        )
    }
}

impl Database {
    fn add_sources(&self, asset: &Resolved, found: &mut Vec<AssetId>) {
        let (mut waiting, mut seen) =
            (super::resolve::sources_of(&asset.document), foldhash::HashSet::default());
        while let Some(id) = waiting.pop() {
            if seen.insert(id.clone()) {
                waiting.extend(
                    self.cache
                        .resolved
                        .get(id.as_str())
                        .into_iter()
                        .flat_map(|it| super::resolve::sources_of(&it.document)),
                );
                found.push(id);
            }
        }
    }

    /// Whether the content has this id, as far as its index knows.
    pub(crate) fn lists(&self, id: &str) -> bool {
        self.archive
            .as_ref()
            .map_or_else(|| self.index().entries.contains_key(id), |it| it.document(id).is_some())
    }
}
