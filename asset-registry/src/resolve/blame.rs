//! Gives errors their asset, file and line.

use super::{Resolved, Resolver};
use crate::store::document::Document;
use crate::{Error, Step};

impl Resolver {
    /// Names the asset that a damaged buffer belongs to, if that is among those which were read.
    #[cfg(feature = "packs")]
    pub(crate) fn blame_buffer(&self, error: Error, buffer: &crate::pack::Buffer) -> Error {
        if error.kind() != crate::ErrorKind::Damaged {
            return error;
        }
        let names_it = |asset: &&std::sync::Arc<Resolved>| {
            let named = crate::content::buffers::named_in(&asset.document.file);
            named.iter().any(|(_, own)| own == buffer)
        };
        match self.cache.assets().filter(names_it).map(|asset| asset.id()).min() {
            Some(id) => error.in_asset(id),
            None => error,
        }
    }

    /// Names the asset and its file in `error`.
    pub(crate) fn blame(&self, error: Error, id: &str) -> Error {
        self.content.unlisted().blame(error, &id.into())
    }

    /// Gives an error at a path under the key `top` its place in one file.
    pub(crate) fn locate_in(&self, error: Error, document: &Document, top: Option<&str>) -> Error {
        let steps: Vec<Step> =
            top.map(Step::from).into_iter().chain(error.path().steps().iter().cloned()).collect();
        let position = document.origin.as_ref().and_then(|text| text.position_near(&steps));
        self.blame(error.at(position.map(|(position, _)| position)), document.header.id.as_str())
    }

    /// Gives an error in an asset's data the file and the line that the bad value came from.
    pub(crate) fn locate(&self, error: Error, resolved: &Resolved) -> Error {
        let error = error.in_asset(resolved.id());
        match self.giver(resolved, error.path().steps()).filter(|_| !error.path().is_empty()) {
            Some((giver, depth)) if depth == error.path().steps().len() => {
                self.locate_in(error, &giver.document, Some("data"))
            }
            Some((giver, _)) => self.blame(error, giver.id().as_str()),
            None => self.blame(error, resolved.id().as_str()),
        }
    }
}
