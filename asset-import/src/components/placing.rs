//! Edits of where the entities of a scene stand.

use std::collections::BTreeSet;

use asset_registry::{
    AsPath, AssetId, Database, Described, Entity, Error, ErrorKind, FieldPath, Problem,
    Restructured, Result, Value, reflect,
};
use glam::{DMat4, Vec3};

use super::{Link, MapRender, SceneTree, SpriteRender};
use crate::media::scene::Pose;
use crate::media::{Texture, TileMap};

const LINK: &str = "std.Link";

/// Where an entity stands in its scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// That of its [`Link`], or the default.
    pub pose: Pose,
    /// From what that pose is relative to, to the world. It is a matrix by columns.
    pub base: [[f32; 4]; 4],
}

impl Placement {
    /// That of the entity at a path such as `children.door`.
    pub fn of(database: &Database, scene: impl AsRef<str>, path: impl AsPath) -> Result<Placement> {
        let (base, pose) = base_and_pose(database, scene.as_ref(), &*path.as_path()?)?;
        Ok(Placement { pose, base: base.as_mat4().to_cols_array_2d() })
    }
}

fn base_and_pose(database: &Database, scene: &str, path: &FieldPath) -> Result<(DMat4, Pose)> {
    let pose_of = |entity: &Entity| entity.find::<Link>().map(|link| link.pose).unwrap_or_default();
    let root = database.get::<Entity>(scene)?;
    let mut entity: &Entity = &root;
    let mut base = DMat4::IDENTITY;
    for pair in path.steps().chunks(2) {
        let child = match pair {
            [list, name] if list.text() == "children" => entity.child(name.text()),
            _ => None,
        };
        let child = child.ok_or_else(|| no_entity(scene, path))?;
        let node = child.find::<Link>().and_then(|link| link.node.as_deref());
        let node = node.and_then(|key| entity.find::<SceneTree>()?.by_key().get(key).copied());
        base *= pose_of(entity).matrix() * node.unwrap_or(DMat4::IDENTITY);
        entity = child;
    }
    Ok((base, pose_of(entity)))
}

fn no_entity(scene: &str, path: &FieldPath) -> Error {
    Error::new(ErrorKind::NotFound, "there is no such entity")
        .under(path.steps())
        .in_asset(&scene.into())
}

/// Changes the pose of an entity from `old` to `new`. Only the parts that differ become overrides,
/// and an entity without a [`Link`] gets one.
pub fn set_pose(
    database: &mut Database,
    scene: impl AsRef<str>,
    path: impl AsPath,
    old: Pose,
    new: Pose,
) -> Result<()> {
    let parts = [
        ("translation", &old.translation[..], &new.translation[..]),
        ("rotation", &old.rotation, &new.rotation),
        ("scale", &old.scale, &new.scale),
    ];
    let changed = parts.into_iter().filter(|(_, old, new)| old != new);
    let changed: Vec<(&str, Value)> =
        changed.map(|(name, _, new)| (name, new.iter().copied().collect())).collect();
    if changed.is_empty() {
        return Ok(());
    }
    let link = Value::object([("pose", Value::object(changed))]);
    database.set(scene, path.as_path()?.join("components").join(LINK), link)
}

/// Like `Database::move_child`, but the child stays where it is in the world.
///
/// The warnings say if it cannot keep its shape, because an uneven scale above it would shear it,
/// and name the assets that give it a pose of their own, in which it does move.
pub fn move_in_place(
    database: &mut Database,
    scene: impl AsRef<str>,
    child: impl AsPath,
    parent: impl AsPath,
) -> Result<Restructured> {
    let scene = scene.as_ref();
    let child = child.as_path()?;
    database.transaction("Move", |database| {
        let (old_base, pose) = base_and_pose(database, scene, &child)?;
        let mut moved = database.move_child(scene, &*child, parent)?;
        let node = moved.path.join("components").join(LINK).join("node");
        // It would name a node of the old parent's tree.
        let data = database.data(scene)?;
        let key = node.steps().iter().try_fold(&data, |value, step| value.step(step).ok());
        if moved.path != *child && key.is_some_and(|key| !key.is_null()) {
            database.set(scene, &node, Value::Null)?;
        }
        let (new_base, _) = base_and_pose(database, scene, &moved.path)?;
        if new_base.abs_diff_eq(old_base, 1e-9) {
            return Ok(moved);
        }
        let wanted = inverse(new_base, scene, &moved.path)? * old_base * pose.matrix();
        let new = nearest_to(Pose::of(wanted), pose);
        if !new.matrix().abs_diff_eq(wanted, 1e-3) {
            let warning =
                Error::new(ErrorKind::Invalid, "its shape changes, since a pose cannot shear");
            let warning = warning.under(moved.path.steps()).in_asset(&scene.into());
            moved.warnings.push(Problem::warning(warning));
        }
        moved.warnings.extend(other_poses(database, scene, &moved.path));
        set_pose(database, scene, &moved.path, pose, new).map(|()| moved)
    })
}

/// A warning for each heir or user of the scene that overrides this child's pose.
fn other_poses(database: &Database, scene: &str, child: &FieldPath) -> Vec<Problem> {
    let link = child.join("components").join(LINK);
    let mut users = BTreeSet::new();
    let mut found = vec![AssetId::from(scene)];
    while !found.is_empty() {
        found = database.dependents(&found);
        found.retain(|id| id != scene && users.insert(id.clone()));
    }
    let warning = |id: &AssetId| {
        let is_of_link = |path: &FieldPath| {
            path.steps().windows(link.steps().len()).any(|steps| steps == link.steps())
        };
        let path =
            database.overrides(id).ok()?.into_iter().map(|found| found.path).find(is_of_link)?;
        let error = Error::new(
            ErrorKind::Invalid,
            "this now counts from the new parent, so here the child moves",
        );
        Some(Problem::warning(error.under(path.steps()).in_asset(id)))
    };
    users.iter().filter_map(warning).collect()
}

fn inverse(base: DMat4, scene: &str, path: &FieldPath) -> Result<DMat4> {
    Some(base.inverse()).filter(DMat4::is_finite).ok_or_else(|| {
        let message = "its parent is scaled to nothing, so it can have no place there";
        Error::new(ErrorKind::Invalid, message).under(path.steps()).in_asset(&scene.into())
    })
}

/// `new`, with the parts of `old` from which it differs only by rounding.
fn nearest_to(new: Pose, old: Pose) -> Pose {
    fn either<const N: usize>(new: [f32; N], old: [f32; N]) -> [f32; N] {
        let is_same = new.iter().zip(old).all(|(new, old)| (new - old).abs() < 1e-6);
        if is_same { old } else { new }
    }
    Pose {
        translation: either(new.translation, old.translation),
        rotation: either(new.rotation, old.rotation),
        scale: either(new.scale, old.scale),
    }
}

/// Adds a child that stands at a point of the world, and returns its path.
///
/// A prefab or an imported model gives an instance, and a texture or a tile map an entity that shows it.
pub fn place_at(
    database: &mut Database,
    scene: impl AsRef<str>,
    parent: impl AsPath,
    asset: impl AsRef<str>,
    point: [f32; 3],
) -> Result<FieldPath> {
    let scene = scene.as_ref();
    let parent = parent.as_path()?;
    let asset = database.info(asset)?;
    let (base, pose) = base_and_pose(database, scene, &parent)?;
    let local = inverse(base * pose.matrix(), scene, &parent)?
        .transform_point3(Vec3::from(point).as_dvec3());
    database.transaction("Place", |database| {
        let path = match showing(database, &asset.id, &asset.type_name) {
            Some(entity) => {
                database.add_child(scene, &*parent, &asset.name, reflect::to_value(&entity)?)?
            }
            None => database.place(scene, &*parent, &asset.id)?,
        };
        if path.steps()[parent.steps().len()].text() != "children" {
            let message = "only a prefab, a model, a texture or a tile map can stand in a scene";
            return Err(Error::new(ErrorKind::WrongType, message).in_asset(&asset.id));
        }
        let (_, old) = base_and_pose(database, scene, &path)?;
        set_pose(database, scene, &path, old, Pose { translation: local.as_vec3().into(), ..old })?;
        Ok(path)
    })
}

fn showing(database: &Database, id: &AssetId, type_name: &str) -> Option<Entity> {
    let mut entity = Entity::new();
    if type_name == Texture::describe().name() {
        let first =
            database.get::<Texture>(id).ok().and_then(|texture| texture.sprites.first().cloned());
        let sprite = first.map(|sprite| sprite.name).unwrap_or_default();
        entity.attach(SpriteRender {
            texture: id.clone().into(),
            sprite,
            ..SpriteRender::default()
        });
    } else if type_name == TileMap::describe().name() {
        entity.attach(MapRender { map: id.clone().into(), ..MapRender::default() });
    } else {
        return None;
    }
    Some(entity)
}
