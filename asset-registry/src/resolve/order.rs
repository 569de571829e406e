//! Resolves the assets that one is made from before the asset itself.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::combine::too_many_ancestors;
use super::{Resolved, Resolver};
use crate::content::MAX_ANCESTORS;
use crate::store::document::Document;
use crate::{AssetId, Error, ErrorKind, Result};

/// The prototypes of instances that could not be resolved, and why.
pub(super) type Unusable = HashMap<AssetId, Error>;

/// An asset that waits for those that it is made from.
struct Waiting {
    document: Arc<Document>,
    patches: Vec<Arc<Document>>,
    /// Its prototypes, and then those of its instances.
    sources: Vec<AssetId>,
    /// How many of them are dealt with.
    done: usize,
}

impl Waiting {
    fn id(&self) -> &AssetId {
        &self.document.header.id
    }

    fn waits_for_parent(&self) -> bool {
        self.done < self.document.header.bases().count()
    }
}

/// The assets from the one that was asked for down to the one at hand. It stands in for
/// recursion, because a chain may be long.
#[derive(Default)]
struct Way {
    assets: Vec<Waiting>,
    ids: HashSet<AssetId>,
    unusable: Unusable,
}

impl Way {
    fn push(&mut self, asset: Waiting) {
        self.ids.insert(asset.id().clone());
        self.assets.push(asset);
    }

    fn pop(&mut self) -> Waiting {
        let asset = self.assets.pop().expect("the search ends with the first asset");
        self.ids.remove(asset.id());
        asset
    }

    /// Deals with the failure of the last asset's next source. Without its prototype an asset is
    /// nothing, but it can do without that of an instance.
    fn give_up_source(&mut self, cause: Error) -> Result<()> {
        let mut explained = None;
        while self.assets.last().is_some_and(Waiting::waits_for_parent) {
            let child = self.pop();
            explained.get_or_insert_with(|| {
                let base =
                    if child.document.header.patch.is_some() { "target" } else { "prototype" };
                cause.leading_to(&format!("the {base} of `{}` cannot be used: ", child.id()))
            });
        }
        let failure = explained.unwrap_or(cause);
        let Some(holder) = self.assets.last_mut().filter(|_| failure.kind() != ErrorKind::Limit)
        else {
            return Err(failure);
        };
        self.unusable.insert(holder.sources[holder.done].clone(), failure);
        holder.done += 1;
        Ok(())
    }

    fn loop_error(&self, again: &AssetId) -> Error {
        let ring: Vec<&Waiting> =
            self.assets.iter().skip_while(|asset| asset.id() != again).collect();
        let ids: Vec<&str> = ring.iter().map(|asset| asset.id().as_str()).collect();
        let fault = if ring.iter().all(|asset| asset.waits_for_parent()) {
            "prototypes form a loop"
        } else {
            "an entity contains itself"
        };
        Error::new(ErrorKind::Cycle, format!("{fault}: {} -> {again}", ids.join(" -> ")))
    }
}

impl Resolver {
    /// Its sources are cached, and it is left to the caller whether the asset itself is.
    pub(crate) fn resolve_with_sources(&self, id: &str) -> Result<Resolved> {
        let mut way = Way::default();
        way.push(self.waiting(id)?);
        loop {
            let last = way.assets.last_mut().expect("the search ends with the first asset");
            let step = match last.sources.get(last.done).cloned() {
                Some(source) if self.cache.get(source.as_str()).is_some() => {
                    last.done += 1;
                    Ok(())
                }
                Some(source) if way.ids.contains(&source) => {
                    return Err(self.blame(way.loop_error(&source), id));
                }
                Some(_) if way.ids.len() > MAX_ANCESTORS => {
                    return Err(self.blame(too_many_ancestors(), id));
                }
                Some(source) => match way.unusable.get(&source) {
                    Some(error) => Err(error.clone()),
                    None => self.waiting(source.as_str()).map(|waiting| way.push(waiting)),
                },
                None => {
                    let ready = way.pop();
                    let combined = match &ready.document.header.patch {
                        Some(patch) => self.stage_of(&ready.document, &patch.target),
                        None => self.combine(ready.document, &way.unusable).and_then(|asset| {
                            self.with_patches(asset, ready.patches, &way.unusable)
                        }),
                    };
                    if way.assets.is_empty() {
                        return combined;
                    }
                    combined.map(|resolved| _ = self.cache.insert(resolved))
                }
            };
            let Err(cause) = step else { continue };
            let outcome =
                if self.may_pass(&cause) { Err(cause) } else { way.give_up_source(cause) };
            outcome.map_err(|error| self.blame(error, id))?;
        }
    }

    /// Whether a pack is only out of reach. No result must be kept that lacks a source for that.
    pub(crate) fn may_pass(&self, error: &Error) -> bool {
        matches!(error.kind(), ErrorKind::Io | ErrorKind::Busy | ErrorKind::Conflict)
            && self.content.unlisted().source().is_sealed()
    }

    fn waiting(&self, id: &str) -> Result<Waiting> {
        let document = self.document(id)?;
        let patches = self.patches_of(id)?;
        let mut sources = document.sources();
        // The first source of a patch is this asset.
        sources.extend(patches.iter().flat_map(|patch| patch.sources().into_iter().skip(1)));
        // A patch is a source so that an edit of it reaches the asset, and a pack has no edits.
        let may_change = !patches.is_empty() && !self.content.unlisted().source().is_sealed();
        let patch_ids = patches.iter().filter(|_| may_change).map(|patch| patch.header.id.clone());
        self.cache
            .set_sources(&document.header.id, sources.iter().cloned().chain(patch_ids).collect());
        Ok(Waiting { document, patches, sources, done: 0 })
    }
}
