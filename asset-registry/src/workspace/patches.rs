//! Starts patches, and sends the edits of a patched asset where they belong.

use super::Workspace;
use crate::resolve::patching::EditTarget;
use crate::store::document::Document;
use crate::store::header::{Header, Patch};
use crate::{AssetId, Error, ErrorKind, NewAsset, Object, Result};

impl Workspace {
    /// Returns the id of the default package's patch of `target`, which is made if need be.
    pub(crate) fn patch(&mut self, patch: Patch) -> Result<AssetId> {
        self.check_is_editable()?;
        let target = patch.target.clone();
        let id = target.as_str();
        self.transaction("Patch", |workspace| {
            let placed = workspace.resolver.placed(id)?;
            let snapshot = workspace.snapshot();
            let package = snapshot.settings().project.default_package();
            let is_ours = |id: &str| snapshot.entry(id).is_some_and(|entry| snapshot.package(&entry.location).name == package);
            if placed.document.header.patch.is_some() || is_ours(id) {
                let message = format!("only an asset of another package than `{package}` can be patched; edit this one itself");
                return Err(Error::new(ErrorKind::Invalid, message).in_asset(&target));
            }
            let known = snapshot.patches_of(id).into_iter().rfind(|known| is_ours(known.id.as_str()));
            let is_removal = patch.is_removal;
            let patch = Some(Box::new(patch));
            let patch_id = match known {
                Some(known) => workspace.change_header("", known.id.as_str(), |header| header.patch = patch).map(|()| known.id)?,
                None => {
                    let document = Document::new(Header { patch, ..Header::default() });
                    let document = document.with_data((!is_removal).then(|| Object::new().into()), None)?;
                    workspace.insert(document, NewAsset::named(&format!("{target} patch")))?
                }
            };
            if !is_removal {
                workspace.resolver.resolve(patch_id.as_str())?;
            }
            Ok(patch_id)
        })
    }

    /// Runs `edit` with the id whose file takes the edits of `id`. It needs an open transaction.
    pub(super) fn in_edited_layer<R>(
        &mut self,
        id: &str,
        edit: impl FnOnce(&mut Workspace, &str) -> Result<R>,
    ) -> Result<R> {
        match self.resolver.edit_target(id) {
            EditTarget::Itself => edit(self, id),
            EditTarget::Patch(patch) => edit(self, patch.as_str()),
            // Its patches must leave no trace in its file.
            EditTarget::Beneath => {
                self.resolver.resolve(id)?;
                let mut draft =
                    Workspace::draft_of(self.snapshot().without_patches(|target| *target == id));
                let outcome = draft.transaction("", |draft| edit(draft, id))?;
                self.put(&id.into(), Some(draft.resolver.placed(id)?)).map(|()| outcome)
            }
        }
    }

    /// A patch that has just come is not yet among what its target is known to be made from.
    pub(super) fn outdate_target_of(&mut self, id: &AssetId) {
        if let Some(target) = self.target_of(id) {
            self.resolver.cache.outdate(&target);
        }
    }

    pub(super) fn target_of(&self, id: &AssetId) -> Option<AssetId> {
        Some(self.snapshot().entry(id.as_str())?.header.patch.as_ref()?.target.clone())
    }
}
