//! Breaks an imported scene into graphs for its resources, and an entity.

mod entity;
mod extras;
mod mapping;
mod resources;
mod sharing;
mod textures;

use std::collections::{BTreeMap, HashSet};

use asset_registry::{
    Asset, AssetId, AssetInfo, Database, Entity, NewAsset, Reflect, Result, Value, reflect,
};
#[cfg(feature = "scenes")]
pub(crate) use extras::OF_THE_SCENE;
use mapping::graphs_for;
pub(crate) use mapping::project_faults;
use resources::Resource;
pub(crate) use sharing::Sharing;
use sharing::{Choice, Use};
use textures::SceneTexture;

use crate::digest::Digest;
use crate::files::store::Store;
use crate::graph::CreationGraph;
use crate::graph::plan::Plan;
use crate::graph::stored::{Record, Stored};
use crate::media::scene::Rigging;
use crate::media::{Bitmap, DccAsset};

/// Raised whenever the same scene gives other assets.
const VERSION: u32 = 2;

#[derive(Default)]
pub(crate) struct Rigged {
    pub(crate) entity: Option<AssetId>,
    pub(crate) graphs: Vec<AssetId>,
    pub(crate) warnings: Vec<String>,
    pub(crate) removed: Vec<AssetId>,
    pub(crate) is_new: bool,
}

/// A scene, and the graph for each kind of object in it.
struct Rig<'a> {
    id: &'a AssetId,
    scene: &'a DccAsset,
    graphs: BTreeMap<&'static str, AssetId>,
}

/// What an earlier rig has made of a scene.
struct Earlier {
    parts: BTreeMap<AssetId, AssetInfo>,
    /// Of the entity.
    stored: Stored,
}

fn entity_of(scene: &AssetId) -> AssetId {
    format!("{scene}/entity").into()
}

impl Earlier {
    fn of(database: &Database, scene: &AssetId, all: &[AssetInfo]) -> Result<Earlier> {
        let prefix = format!("{scene}/");
        let near = all[all.partition_point(|asset| asset.id.as_str() < &*prefix)..].iter();
        let is_own = |asset: &&AssetInfo| {
            Stored::of(database, &asset.id)
                .is_ok_and(|stored| stored.record.scene.as_ref() == Some(scene))
        };
        let own = near.take_while(|asset| asset.id.as_str().starts_with(&prefix)).filter(is_own);
        let mut parts: BTreeMap<_, _> =
            own.map(|asset| (asset.id.clone(), asset.clone())).collect();
        let entity = entity_of(scene);
        let stored = if parts.contains_key(&entity) {
            Stored::of(database, &entity)?
        } else {
            Stored::default()
        };
        let shared = stored.record.textures.values().filter_map(|id| database.info(id).ok());
        parts.extend(shared.map(|asset| (asset.id.clone(), asset)));
        Ok(Earlier { parts, stored })
    }

    /// The graph that each of the textures had, by its key.
    fn graphs_of(&self, rig: &Rig<'_>, textures: &[SceneTexture]) -> BTreeMap<String, AssetId> {
        let graph = |texture: &SceneTexture| {
            let recorded = self.stored.record.textures.get(&texture.key);
            let id = recorded
                .map_or_else(|| rig.id_of("texture", &texture.key), |id| id.as_str().into());
            self.parts.contains_key(&id).then(|| (texture.key.clone(), id))
        };
        textures.iter().filter_map(graph).collect()
    }
}

/// `all` are the project's assets, in order of id.
pub(crate) fn rig(
    database: &mut Database,
    info: &AssetInfo,
    all: &[AssetInfo],
    sharing: &mut Sharing,
) -> Result<Rigged> {
    let scene = database.get::<DccAsset>(&info.id)?;
    let rig = Rig { id: &info.id, graphs: graphs_for(database, &scene)?, scene: &scene };
    let earlier = Earlier::of(database, rig.id, all)?;
    let entity = entity_of(rig.id);
    let mode = scene.settings.rig.mode;
    let textures = if mode == Rigging::Parts { rig.textures(database)? } else { Vec::new() };
    let resources_with = |graphs: &BTreeMap<String, Choice>| match mode {
        Rigging::Parts => rig.resources(&textures, graphs),
        _ => Vec::new(),
    };

    let hash = rig.hash(database)?;
    let before = earlier.graphs_of(&rig, &textures);
    let unchanged = before
        .iter()
        .map(|(key, graph)| (key.clone(), Choice { graph: graph.clone(), left: None }));
    let mut resources = resources_with(&unchanged.collect());
    let is_current = earlier.stored.is_made_from(hash)
        && before.len() == textures.len()
        && resources.iter().all(|resource| earlier.parts.contains_key(&resource.id));
    let mut rigged =
        Rigged { entity: (mode != Rigging::None).then(|| entity.clone()), ..Rigged::default() };
    let may_share = !earlier.stored.record.textures.is_empty()
        || textures.iter().any(|texture| texture.signature.is_some());
    let others = if may_share && !is_current {
        sharing.uses_besides(database, all, rig.id)
    } else {
        Vec::new()
    };
    if !is_current {
        rigged.is_new = mode != Rigging::None;
        // What is new goes where the user has moved the rest.
        let beside = earlier.parts.get(&entity);
        let folder = beside.map_or_else(|| info.parts_folder(), AssetInfo::folder);
        let new = |id: &AssetId, name: &str| {
            NewAsset::named(name).id(id).folder(&folder).package(&beside.unwrap_or(info).package)
        };
        let choices = rig.choose_graphs(database, &textures, &before, &others);
        for Choice { graph, left } in choices.values() {
            let Some(left) = left else { continue };
            if database.info(graph).is_err() {
                let name = database.info(left)?.name;
                database.duplicate(left, new(graph, &name))?;
            } else if !database.overrides(left)?.is_empty() {
                rigged.warnings.push(format!(
                    "the scene now shares `{graph}`, which lacks the edits of `{left}`"
                ));
            }
        }
        resources = resources_with(&choices);
        let chosen: HashSet<&AssetId> = choices.values().map(|choice| &choice.graph).collect();
        for resource in &resources {
            let id = &resource.id;
            if earlier.parts.contains_key(id) || (chosen.contains(id) && database.info(id).is_ok())
            {
                rig.update_graph(database, resource, others.iter().any(|used| used.graph == *id))?;
            } else {
                rig.add_graph(database, resource, new(id, &resource.name))?;
            }
        }
        if mode != Rigging::None {
            let is_recorded = |texture: &&SceneTexture| {
                texture.signature.is_some()
                    || choices[&texture.key].graph != rig.id_of("texture", &texture.key)
            };
            let recorded = textures.iter().filter(is_recorded);
            let record = Record {
                scene: Some(rig.id.clone()),
                made_from: hash.to_string(),
                textures: recorded
                    .map(|texture| (texture.key.clone(), choices[&texture.key].graph.to_string()))
                    .collect(),
                ..Record::default()
            };
            let layer = rig.entity_layer(database, &earlier.stored.layer, &mut rigged.warnings)?;
            let stored = Stored { record, layer };
            match beside {
                Some(_) => stored.write(database, &entity)?,
                None => add::<Entity>(database, stored, None, new(&entity, &info.name))?,
            }
            if !extras::component_names(&scene, database.registry()).is_empty() {
                rigged.warnings.extend(extras::faults(database, &entity));
            }
        }
    }
    let mut wanted: HashSet<AssetId> = rigged.entity.iter().cloned().collect();
    let graphs = resources.into_iter().map(|resource| resource.id);
    rigged.graphs = graphs.filter(|id| wanted.insert(id.clone())).collect();

    let mut gone = Vec::new();
    for part in earlier.parts.values().filter(|part| !wanted.contains(&part.id)) {
        match others.iter().find(|used| used.graph == part.id) {
            Some(heir) => hand_over(database, heir)?,
            None => gone.push(part),
        }
    }
    let kept = retire(database, gone.clone())?;
    rigged.removed = gone
        .iter()
        .map(|part| part.id.clone())
        .filter(|id| kept.binary_search(id).is_err())
        .collect();
    for id in kept {
        rigged.warnings.push(format!(
            "the scene no longer gives `{id}`, which is kept because it is edited or in use"
        ));
        rigged.graphs.extend((id != entity).then_some(id));
    }
    Ok(rigged)
}

/// Whether its entity is the one that rigging it now would give.
pub(crate) fn is_rigged(database: &Database, id: &AssetId) -> Result<bool> {
    let scene = database.get::<DccAsset>(id)?;
    let hash = Rig { id, graphs: graphs_for(database, &scene)?, scene: &scene }.hash(database)?;
    Ok(match Stored::of(database, &entity_of(id)) {
        // Only one that would be missed stays.
        Ok(_) if scene.settings.rig.mode == Rigging::None => true,
        Ok(stored) => stored.is_made_from(hash),
        Err(_) => scene.settings.rig.mode == Rigging::None,
    })
}

fn add<T: Asset>(
    database: &mut Database,
    stored: Stored,
    prototype: Option<&AssetId>,
    new: NewAsset,
) -> Result<()> {
    let import = (stored.record.to_value()?, &stored.layer.into());
    database.add_imported(<T as Reflect>::reflect_describe(), prototype, import, new).map(drop)
}

/// Leaves a shared texture to a scene that still uses it.
fn hand_over(database: &mut Database, heir: &Use) -> Result<()> {
    let mut stored = Stored::of(database, &heir.graph)?;
    stored.record.scene = Some(heir.scene.clone());
    stored.write(database, &heir.graph)
}

/// Removes what nobody would miss, and returns the rest. No source can rebuild their buffers, so the package keeps those.
fn retire(database: &mut Database, gone: Vec<&AssetInfo>) -> Result<Vec<AssetId>> {
    let is_untouched = |it: &&&AssetInfo| {
        let given = Stored::of(database, &it.id).map(|it| it.record.prototype).unwrap_or_default();
        it.prototypes.iter().all(|it| *it == *given)
            && database.overrides(&it.id).is_ok_and(|it| it.is_empty())
    };
    let untouched: Vec<AssetId> =
        gone.iter().filter(is_untouched).map(|it| it.id.clone()).collect();
    let mut removed: HashSet<AssetId> = untouched.iter().cloned().collect();
    for id in database.remove_unless_used(untouched)? {
        removed.remove(&id);
    }
    let kept = gone.into_iter().filter(|it| !removed.contains(&it.id));
    let keep = |it: &AssetInfo| {
        Store::keep_in(database, &it.package, &Stored::of(database, &it.id)?.layer.into())
            .map(|()| it.id.clone())
    };
    kept.map(keep).collect()
}

impl Rig<'_> {
    fn add_graph(&self, database: &mut Database, resource: &Resource, new: NewAsset) -> Result<()> {
        let stored = self.with_input(Stored::default(), resource)?;
        add::<CreationGraph>(database, stored, Some(&self.graphs[resource.kind]), new)
    }

    /// Its prototype and its name follow too, unless the user has chosen others.
    fn update_graph(
        &self,
        database: &mut Database,
        resource: &Resource,
        is_shared: bool,
    ) -> Result<()> {
        let id = &resource.id;
        let info = database.info(id)?;
        let old = Stored::of(database, id)?;
        let old_record = old.record.clone();
        let old_inputs = old.layer.get("inputs").cloned();
        let mut stored = self.with_input(old, resource)?;
        if info.prototypes == [old_record.prototype.as_str()] {
            database.reparent(id, &[&self.graphs[resource.kind]])?;
        }
        if is_shared {
            stored.record.name = old_record.name;
            // The scene that gave the pixels is the one that can rebuild them.
            let bitmap =
                |inputs: Option<&Value>| reflect::from_value::<Bitmap>(&inputs?["source"]).ok();
            if bitmap(old_inputs.as_ref()) == bitmap(stored.layer.get("inputs")) {
                stored.record.scene = old_record.scene;
            }
        } else if info.name == old_record.name {
            database.rename(id, &resource.name)?;
        }
        stored.write(database, id)
    }

    fn with_input(&self, mut stored: Stored, resource: &Resource) -> Result<Stored> {
        stored
            .layer
            .insert("inputs", Value::object([("source", reflect::to_value(&resource.source)?)]));
        stored.record = Record {
            scene: Some(self.id.clone()),
            prototype: self.graphs[resource.kind].to_string(),
            name: resource.name.clone(),
            merges: "inputs".into(),
            ..stored.record
        };
        Ok(stored)
    }

    /// Of all that the entity and the resources' inputs are made from.
    fn hash(&self, database: &Database) -> Result<Digest> {
        let plan = |kind: &str| {
            Digest::text(Plan::of_asset(database, &self.graphs[kind]).ok().map(|it| it.hash()))
        };
        let (scene, graphs) = (Digest::of_value(&database.data(self.id)?), &self.graphs);
        let files: Vec<String> = self
            .textures(database)?
            .iter()
            .map(|texture| Digest::text(texture.signature))
            .collect();
        let components = extras::component_names(self.scene, database.registry());
        let plans = [plan("light"), plan("camera")];
        Ok(Digest::of(format!("{VERSION} {scene} {graphs:?} {plans:?} {files:?} {components:?}")))
    }

    fn id_of(&self, kind: &str, key: &str) -> AssetId {
        format!("{}/{kind}/{key}", self.id).into()
    }
}
