//! The calls for patches, and for content that comes in layers.

use crate::store::header::Patch;
use crate::tools::patch_conflicts::patch_conflicts;
use crate::{AsPath, AssetId, Database, PatchConflict, Result};

impl Database {
    /// Starts a patch of another package's asset in the default package, and returns the patch's own id.
    ///
    /// Edits of the asset then go to the patch. It applies after the asset's own data, whichever layer
    /// gives that, and before the asset's descendants. Removing the patch takes all of it back.
    pub fn patch(&mut self, id: impl AsRef<str>) -> Result<AssetId> {
        self.workspace.patch(Patch { target: id.as_ref().into(), is_removal: false })
    }

    /// Like [`patch`](Self::patch), but the patch takes the asset out.
    pub fn patch_to_remove(&mut self, id: impl AsRef<str>) -> Result<AssetId> {
        self.workspace.patch(Patch { target: id.as_ref().into(), is_removal: true })
    }

    /// The values that several patches replace, each with another. Relative overrides compose, and are not listed.
    pub fn patch_conflicts(&self) -> Vec<PatchConflict> {
        patch_conflicts(&mut self.workspace.survey().resolver)
    }

    /// The name of the package or the pack whose file gives a value, or `None` if it is the type's default.
    pub fn layer_at(&self, id: impl AsRef<str>, path: impl AsPath) -> Result<Option<String>> {
        self.resolver().layer_at(id.as_ref(), &*path.as_path()?)
    }

    /// Whether an asset, its prototypes, those of its instances and all their patches come from packs
    /// whose signatures were checked. One value from a mod makes it false. References do not count.
    pub fn is_verified(&self, id: impl AsRef<str>) -> Result<bool> {
        self.resolver().is_verified(id.as_ref())
    }
}
