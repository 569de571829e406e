//! Repairs that change no resolved value.

use super::Workspace;
use super::edit::Spelling;
use super::manifests::stale_manifests;
use super::save::Extent;
use super::save::types::stale_types;
use crate::store::journal::RealDisk;
use crate::{AssetId, Problem, Result};

impl Workspace {
    pub(crate) fn fix(&mut self) -> Result<Vec<Problem>> {
        self.reload()?;
        let outdated = self.outdated_assets();
        let mut fixed = stale_manifests(&self.snapshot());
        self.transaction("Migrate", |workspace| {
            // Each is rewritten from what it resolved to before any of its prototypes was.
            let resolve =
                |(id, _): &(AssetId, Problem)| workspace.resolver.resolve(id.as_str()).cloned();
            let assets: Vec<_> = outdated.iter().map(resolve).collect::<Result<_>>()?;
            assets.iter().try_for_each(|asset| {
                workspace.rewrite(asset, asset.layers.own.clone(), Spelling::Todays)
            })
        })?;
        let types = stale_types(&self.snapshot());
        let extent = if types.is_some() { Extent::ManifestsAndTypes } else { Extent::Manifests };
        self.save_on(&mut RealDisk, extent)?;
        fixed.extend(types);
        fixed.extend(outdated.into_iter().map(|(_, problem)| problem));
        Ok(fixed)
    }

    /// Those whose files hold an old version or an old name, and can be rewritten.
    fn outdated_assets(&self) -> Vec<(AssetId, Problem)> {
        let mut survey = self.survey();
        let mut outdated = Vec::new();
        for id in survey.resolver.snapshot().ids() {
            survey.resolver.evict_if_full();
            let Ok(asset) = survey.resolver.resolve(id.as_str()) else { continue };
            let problem = survey
                .resolver
                .pending_migration(asset)
                .or_else(|| survey.resolver.pending_renaming(asset));
            outdated.extend(problem.map(|problem| (id.clone(), problem)));
        }
        outdated
    }
}
