//! Lets the scenes that name one image file use one texture.
//!
//! Each entity records the graphs that its scene uses. What a scene wants of those is worked out
//! from the scene as it is now, so that a model which comes to name another file leaves the rest alone.

use std::collections::BTreeMap;

use asset_registry::{AssetId, AssetInfo, Database, Result, reflect};

use super::mapping::graphs_for;
use super::textures::SceneTexture;
use super::{Rig, entity_of};
use crate::digest::Digest;
use crate::graph::stored::Stored;
use crate::media::DccAsset;

#[derive(Clone)]
pub(super) struct Use {
    pub(super) scene: AssetId,
    pub(super) graph: AssetId,
    /// `None` if the scene's texture is no longer a file.
    signature: Option<Digest>,
}

/// Which scenes use which shared textures. It is read once for an import, and only if a scene needs it.
#[derive(Default)]
pub(crate) struct Sharing(Option<Vec<Use>>);

/// The graph for one texture of a scene.
pub(super) struct Choice {
    pub(super) graph: AssetId,
    /// The one that it had to leave to other scenes. Its edits come along.
    pub(super) left: Option<AssetId>,
}

impl Sharing {
    pub(super) fn uses_besides(
        &mut self,
        database: &Database,
        all: &[AssetInfo],
        scene: &AssetId,
    ) -> Vec<Use> {
        let uses = self.0.get_or_insert_with(|| {
            let scenes = all.iter().filter(|asset| asset.type_name == "std.DccAsset");
            scenes.flat_map(|scene| uses_of(database, &scene.id).unwrap_or_default()).collect()
        });
        uses.iter().filter(|used| used.scene != *scene).cloned().collect()
    }

    /// Takes in that a scene has been rigged again.
    pub(crate) fn update(&mut self, database: &Database, scene: &AssetId) {
        if let Some(uses) = &mut self.0 {
            uses.retain(|used| used.scene != *scene);
            uses.extend(uses_of(database, scene).unwrap_or_default());
        }
    }
}

fn uses_of(database: &Database, id: &AssetId) -> Result<Vec<Use>> {
    let recorded = Stored::of(database, &entity_of(id))?.record.textures;
    if recorded.is_empty() {
        return Ok(Vec::new());
    }
    let scene = database.get::<DccAsset>(id)?;
    let textures =
        Rig { id, graphs: graphs_for(database, &scene)?, scene: &scene }.textures(database)?;
    let one = |(key, graph): (String, String)| {
        let signature = textures
            .iter()
            .find(|texture| texture.key == key)
            .and_then(|texture| texture.signature);
        Use { scene: id.clone(), graph: graph.into(), signature }
    };
    Ok(recorded.into_iter().map(one).collect())
}

impl Rig<'_> {
    /// The graph for each texture, by its key. `before` has those of last time, and `others` what other scenes use.
    pub(super) fn choose_graphs(
        &self,
        database: &Database,
        textures: &[SceneTexture],
        before: &BTreeMap<String, AssetId>,
        others: &[Use],
    ) -> BTreeMap<String, Choice> {
        let mut uses = others.to_vec();
        let mut choices = BTreeMap::new();
        let mut shared_before = BTreeMap::<&AssetId, usize>::new();
        before.values().for_each(|graph| *shared_before.entry(graph).or_default() += 1);
        for texture in textures {
            let previous = before.get(&texture.key);
            let alike = uses
                .iter()
                .filter(|used| used.signature.is_some() && used.signature == texture.signature);
            let mut candidates = previous.into_iter().chain(alike.map(|used| &used.graph));
            let choice = match candidates
                .find(|graph| self.may_use(database, graph, texture, &uses))
            {
                Some(graph) => Choice {
                    graph: graph.clone(),
                    left: previous.filter(|old| *old != graph).cloned(),
                },
                None => {
                    Choice { graph: self.free_id(database, &texture.key), left: previous.cloned() }
                }
            };
            if texture.signature.is_some()
                || shared_before.get(&choice.graph).is_some_and(|count| *count > 1)
            {
                uses.push(Use {
                    scene: self.id.clone(),
                    graph: choice.graph.clone(),
                    signature: texture.signature,
                });
            }
            choices.insert(texture.key.clone(), choice);
        }
        choices
    }

    /// Whether writing the texture to this graph changes nothing for any other user, or only what that wants too.
    fn may_use(
        &self,
        database: &Database,
        graph: &AssetId,
        texture: &SceneTexture,
        uses: &[Use],
    ) -> bool {
        let Ok(stored) = Stored::of(database, graph) else { return false };
        let mut users = uses.iter().filter(|used| used.graph == *graph);
        if users.all(|used| used.signature.is_some() && used.signature == texture.signature) {
            return true;
        }
        let package = |id: &AssetId| database.info(id).map(|asset| asset.package).ok();
        let input = stored
            .layer
            .get("inputs")
            .and_then(|inputs| reflect::from_value(&inputs["source"]).ok());
        texture.signature.is_some()
            && input.as_ref() == Some(&texture.bitmap)
            && stored.record.prototype == self.graphs["texture"].as_str()
            && package(graph) == package(self.id)
    }

    fn free_id(&self, database: &Database, key: &str) -> AssetId {
        let numbered = (1..).map(|number: u64| self.id_of("texture", &format!("{key} ({number})")));
        let mut ids = [self.id_of("texture", key)].into_iter().chain(numbered);
        ids.find(|id| database.info(id).is_err()).expect("numbers do not run out")
    }
}
