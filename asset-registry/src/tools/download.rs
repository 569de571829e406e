//! Works out what some assets need of packs that are elsewhere.

use foldhash::HashSet;

use crate::content::buffers::named_in;
use crate::pack::{Download, Place};
use crate::resolve::Resolver;
use crate::resolve::references::Purpose;
use crate::{AssetId, ErrorKind, Result};

/// `content` is pinned, since it is evicted.
pub(crate) fn download(content: &mut Resolver, ids: Vec<AssetId>) -> Result<Download> {
    let snapshot = content.content().unlisted();
    let packs = snapshot.source().packs();
    let asked: HashSet<AssetId> = ids.iter().cloned().collect();
    let mut seen = asked.clone();
    let mut round = ids;
    let mut buffers = Vec::new();
    // A whole round is fetched at once, which takes fewer requests.
    while !round.is_empty() {
        for pack in packs.iter().filter(|pack| pack.is_elsewhere()) {
            let places = round.iter().map(|id| pack.find(id.as_str(), Place::default()));
            pack.fetch_assets(places.collect::<Result<Vec<_>>>()?.into_iter().flatten())?;
        }
        for id in std::mem::take(&mut round) {
            content.evict_if_full();
            let asset = match content.resolve(id.as_str()) {
                // A reference that leads nowhere needs nothing.
                Err(error) if error.kind() == ErrorKind::NotFound && !asked.contains(&id) => {
                    continue;
                }
                resolved => resolved?,
            };
            buffers.extend(named_in(&asset.data).into_iter().map(|(hash, _)| hash));
            let patches = snapshot.patches_of(id.as_str()).into_iter().map(|patch| patch.id);
            let used =
                content.dependencies_for(id.as_str(), Purpose::Pack)?.into_iter().chain(patches);
            round.extend(used.filter(|used| seen.insert(used.clone())));
        }
    }
    Download::of(packs, &buffers)
}
