//! Breaks an imported scene into graphs for its resources, and an entity.

mod entity;
mod mapping;
mod resources;

use std::collections::{BTreeMap, HashSet};

use asset_registry::{
    Asset, AssetId, AssetInfo, Database, Entity, NewAsset, Object, Reflect, Result, Value, reflect,
};
use mapping::graphs_for;
pub(crate) use mapping::project_faults;

use crate::digest::Digest;
use crate::files::store::Store;
use crate::graph::CreationGraph;
use crate::graph::plan::Plan;
use crate::graph::stored::{Record, Stored};
use crate::media::DccAsset;
use crate::media::scene::Rigging;

/// Raised whenever the same scene gives other assets.
const VERSION: u32 = 1;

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

/// `all` are the project's assets, in order of id.
pub(crate) fn rig(database: &mut Database, info: &AssetInfo, all: &[AssetInfo]) -> Result<Rigged> {
    let scene = database.get::<DccAsset>(&info.id)?;
    let rig = Rig { id: &info.id, graphs: graphs_for(database, &scene)?, scene: &scene };
    let prefix = format!("{}/", info.id);
    let near = all[all.partition_point(|it| it.id.as_str() < &*prefix)..].iter();
    let is_own = |it: &&AssetInfo| {
        Stored::of(database, &it.id).is_ok_and(|it| it.record.scene.as_ref() == Some(rig.id))
    };
    let old: BTreeMap<&AssetId, &AssetInfo> = near
        .take_while(|it| it.id.as_str().starts_with(&prefix))
        .filter(is_own)
        .map(|it| (&it.id, it))
        .collect();

    let (entity, mode) = (AssetId::from(format!("{prefix}entity")), scene.settings.rig.mode);
    // What is new goes where the user has moved the rest.
    let beside = old.get(&entity).copied();
    let folder = beside.map_or_else(|| info.parts_folder(), AssetInfo::folder);
    let new = |id: &AssetId, name: &str| {
        NewAsset::named(name).id(id).folder(&folder).package(&beside.unwrap_or(info).package)
    };
    let resources = if mode == Rigging::Parts { rig.resources() } else { Vec::new() };
    let hash = rig.hash(database)?;
    let is_current = beside.is_some()
        && resources.iter().all(|it| old.contains_key(&it.id))
        && Stored::of(database, &entity)?.is_made_from(hash);
    let mut rigged =
        Rigged { entity: (mode != Rigging::None).then(|| entity.clone()), ..Rigged::default() };
    if !is_current {
        rigged.is_new = mode != Rigging::None;
        for resource in &resources {
            let (id, prototype) = (&resource.id, &rig.graphs[resource.kind]);
            let mut stored =
                if old.contains_key(id) { Stored::of(database, id)? } else { Stored::default() };
            if old.get(id).is_some_and(|it| it.prototypes == [stored.record.prototype.as_str()]) {
                database.reparent(id, &[prototype])?;
            }
            if old.get(id).is_some_and(|it| it.name == stored.record.name) {
                database.rename(id, &resource.name)?;
            }
            stored.layer.insert(
                "inputs",
                Value::object([("source", reflect::to_value(&resource.source)?)]),
            );
            stored.record = Record {
                scene: Some(rig.id.clone()),
                prototype: prototype.to_string(),
                name: resource.name.clone(),
                merges: "inputs".into(),
                ..stored.record
            };
            put::<CreationGraph>(
                database,
                id,
                stored,
                (!old.contains_key(id)).then(|| (new(id, &resource.name), Some(prototype))),
            )?;
        }
        if mode != Rigging::None {
            let before =
                beside.map(|_| Stored::of(database, &entity)).transpose()?.unwrap_or_default();
            let layer = reflect::to_value(&rig.entity(database, &before.layer)?)?
                .as_object()
                .cloned()
                .unwrap_or_else(Object::new);
            let record = Record {
                scene: Some(rig.id.clone()),
                made_from: hash.to_string(),
                ..Record::default()
            };
            put::<Entity>(
                database,
                &entity,
                Stored { record, layer },
                beside.is_none().then(|| (new(&entity, &info.name), None)),
            )?;
        }
    }
    rigged.graphs = resources.into_iter().map(|it| it.id).collect();
    let wanted: HashSet<&AssetId> = rigged.graphs.iter().chain(&rigged.entity).collect();
    let gone: Vec<_> = old.into_values().filter(|it| !wanted.contains(&it.id)).collect();
    let kept = retire(database, gone.clone())?;
    rigged.removed =
        gone.iter().map(|it| it.id.clone()).filter(|it| kept.binary_search(it).is_err()).collect();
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
    Ok(match Stored::of(database, &format!("{id}/entity").into()) {
        // Only one that would be missed stays.
        Ok(_) if scene.settings.rig.mode == Rigging::None => true,
        Ok(stored) => stored.is_made_from(hash),
        Err(_) => scene.settings.rig.mode == Rigging::None,
    })
}

fn put<T: Asset>(
    database: &mut Database,
    id: &AssetId,
    stored: Stored,
    new: Option<(NewAsset, Option<&AssetId>)>,
) -> Result<()> {
    let Some((new, prototype)) = new else { return stored.write(database, id) };
    let record = reflect::to_value(&stored.record)?;
    database
        .add_imported(
            <T as Reflect>::reflect_describe(),
            prototype,
            (record, &stored.layer.into()),
            new,
        )
        .map(drop)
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
    /// Of all that the entity and the resources' inputs are made from.
    fn hash(&self, database: &Database) -> Result<Digest> {
        let plan = |kind: &str| {
            Digest::text(Plan::of_asset(database, &self.graphs[kind]).ok().map(|it| it.hash()))
        };
        let (scene, graphs) = (Digest::of_value(&database.data(self.id)?), &self.graphs);
        Ok(Digest::of(format!("{VERSION} {scene} {graphs:?} {} {}", plan("light"), plan("camera"))))
    }

    fn id_of(&self, kind: &str, key: &str) -> AssetId {
        format!("{}/{kind}/{key}", self.id).into()
    }
}
