//! The entity and the resources that were made from an imported asset, which go where it goes.

use std::collections::{BTreeMap, BTreeSet};

use super::Workspace;
use crate::content::Placed;
use crate::store::header::{below, present};
use crate::{AssetId, AssetInfo, Result, Value};

const ENTITY: &str = "/entity";

impl Workspace {
    /// Those whose ids start with the asset's, and the textures that it may share with other scenes.
    fn parts_of(&self, id: &AssetId) -> Vec<AssetInfo> {
        let snapshot = self.snapshot();
        if snapshot.entry(id.as_str()).is_none_or(|entry| entry.header.source.is_none()) {
            return Vec::new();
        }
        let prefix = format!("{id}/");
        let is_part = |part: &&AssetId| {
            part.as_str().starts_with(&prefix) && self.scene_of(part).as_ref() == Some(id)
        };
        let mut parts: BTreeSet<AssetId> = snapshot.ids().filter(is_part).cloned().collect();
        parts.extend(self.textures_of(id.as_str()));
        parts.iter().filter_map(|part| self.resolver.info(part).ok()).collect()
    }

    fn scene_of(&self, part: &AssetId) -> Option<AssetId> {
        self.resolver.document(part.as_str()).ok()?.import()["scene"].as_id().cloned()
    }

    fn textures_of(&self, scene: &str) -> Vec<AssetId> {
        let entity = AssetId::from(format!("{scene}{ENTITY}"));
        // Looking for an id that is not there would scan the folder again.
        let document = self
            .snapshot()
            .contains(entity.as_str())
            .then(|| self.resolver.document(entity.as_str()));
        let Some(Ok(document)) = document else { return Vec::new() };
        let listed =
            document.import()["textures"].children().filter_map(Value::as_str).map(AssetId::from);
        listed.filter(|texture| self.scene_of(texture).is_some()).collect()
    }

    /// The parts that leave with these assets. A texture that another scene uses stays, and becomes that scene's.
    pub(super) fn own_parts_of(&mut self, leaving: &[AssetId]) -> Result<Vec<AssetInfo>> {
        let mut parts: BTreeMap<AssetId, AssetInfo> = leaving
            .iter()
            .flat_map(|id| self.parts_of(id))
            .map(|part| (part.id.clone(), part))
            .collect();
        let may_share = |id: &AssetId| !self.textures_of(id.as_str()).is_empty();
        if !parts.is_empty() && leaving.iter().any(may_share) {
            let snapshot = self.snapshot();
            let scenes = snapshot.ids().filter_map(|id| id.as_str().strip_suffix(ENTITY));
            for scene in scenes
                .filter(|scene| snapshot.contains(scene) && leaving.iter().all(|id| id != scene))
            {
                for texture in self.textures_of(scene) {
                    let is_orphaned = parts.remove(&texture).is_some()
                        && self.scene_of(&texture).is_some_and(|owner| leaving.contains(&owner));
                    if is_orphaned {
                        self.hand_over(&texture, scene.into())?;
                    }
                }
            }
        }
        Ok(parts.into_values().collect())
    }

    fn hand_over(&mut self, texture: &AssetId, heir: AssetId) -> Result<()> {
        let Placed { location, document } = self.resolver.placed(texture.as_str())?;
        let mut document = (*document).clone();
        if let Some(Value::Object(import)) = document.file.get_mut("import") {
            import.insert("scene", Value::Id(heir));
        }
        self.put(texture, Some(Placed { location, document: document.into() }))
    }

    /// Gives the parts the asset's new name and folder, unless someone has chosen others for them.
    pub(super) fn bring_parts_along(&mut self, old: &AssetInfo) -> Result<()> {
        let new = self.resolver.info(&old.id)?;
        for part in self.parts_of(&old.id).into_iter().filter(|part| part.package == new.package) {
            let folder =
                below(&part.folder(), &old.parts_folder()).map(|rest| new.parts_folder() + rest);
            self.change_header("", part.id.as_str(), |header| {
                folder.inspect(|folder| header.set_folder(folder));
                if part.name == old.name {
                    header.name = present(&new.name);
                }
            })?;
        }
        Ok(())
    }
}
