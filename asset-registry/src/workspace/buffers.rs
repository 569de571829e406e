//! Gives each package the buffers that no importer would make again.

use super::Workspace;
use crate::content::buffers::named_in;
use crate::{Problem, Value};

impl Workspace {
    /// An asset's own data may have taken over an imported buffer, which lies only in the cache.
    /// A failure is a warning, since the edits must still be saved.
    pub(super) fn bring_buffers(&mut self) {
        let snapshot = self.snapshot();
        let packages = &snapshot.settings().project.packages;
        for unsaved in snapshot.unsaved() {
            let Some(document) = &unsaved.now else { continue };
            let package = snapshot.package(&unsaved.location);
            let imported: Option<&Value> = package.keep_buffers.then(|| document.import());
            for (hash, _) in document.data().into_iter().chain(imported).flat_map(named_in) {
                if let Err(error) = snapshot.source().keep_buffer(packages, package, hash) {
                    self.problems.push(Problem::warning(error.in_asset(&document.header.id)));
                }
            }
        }
    }
}
