//! Builds assets from the last committed snapshot, and keeps nothing of them but their prototypes.
//!
//! Most assets are read straight into their type. Anything else, and anything amiss, goes through
//! the resolver, which has the last word.

mod direct;
mod fields;
mod findings;
mod input;
mod library;
mod plan;

use std::sync::Arc;

use direct::Direct;
pub(super) use findings::Findings;
pub(super) use library::Library;
use library::Shared;

use crate::resolve::Resolved;
use crate::{Asset, AssetId, Result};

/// How many small resolved assets are kept while loading goes on. A game asks in any order, so
/// with a tool's room most prototypes would be resolved many times.
const ROOM: u64 = 8192;

/// The assets that one inherits from or holds instances of, at any distance. Siblings share the list.
pub(super) type Sources = Option<Arc<Vec<AssetId>>>;

pub(super) struct Built {
    pub(super) value: Box<dyn Asset>,
    pub(super) sources: Sources,
    /// Whether its type can hold an `AssetRef` at all.
    pub(super) may_refer: bool,
    /// Boxed, because most assets have none.
    pub(super) findings: Option<Box<Findings>>,
}

/// One thread's part of the loading.
pub(super) struct Loader<'a> {
    library: &'a Library,
    shared: Arc<Shared>,
    direct: Direct,
}

impl Loader<'_> {
    pub(super) fn new(library: &Library) -> Loader<'_> {
        Loader { library, shared: library.shared(), direct: Direct::default() }
    }

    /// Moves on to the snapshot that was last committed.
    pub(super) fn catch_up(&mut self) {
        let shared = self.library.shared();
        if shared.snapshot.revision() != self.shared.snapshot.revision() {
            self.direct = Direct::default();
        }
        self.shared = shared;
    }

    pub(super) fn load(&mut self, id: &AssetId) -> Result<Built> {
        if let Some(built) = self.direct.build(id.as_str(), &self.shared) {
            return Ok(built);
        }
        if self.shared.resolver.cache.holds_more_than(ROOM) {
            self.shared = self.library.with_empty_cache(&self.shared);
        }
        let resolver = &self.shared.resolver;
        // Most assets are nobody's prototype, and their memory is best used again at once.
        let asset: &Resolved = match resolver.cache.get(id.as_str()) {
            Some(prototype) => prototype,
            None => &resolver.resolve_with_sources(id.as_str())?,
        };
        let (value, findings) = findings::build_for_game(resolver, asset)?;
        let sources: Vec<AssetId> = resolver.cache.sources(id).into_iter().collect();
        let plan = self.direct.plans.of(&asset.type_name, &resolver.registry);
        Ok(Built {
            value,
            sources: (!sources.is_empty()).then(|| sources.into()),
            may_refer: plan.is_none_or(|plan| plan.may_refer),
            findings,
        })
    }
}
