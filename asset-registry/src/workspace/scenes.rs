//! Between the entities of a scene and prototypes.

use asset_core::__private::{TypeLookup, marker};

use super::Workspace;
use crate::entity::{CHILDREN, COMPONENTS, ENTITY};
use crate::inherit::repeats_slot;
use crate::plugin::Hooks;
use crate::{AsPath, AssetId, Error, ErrorKind, FieldPath, Key, NewAsset, Object, Result, Value};

/// An imported scene, which stands for the entity that was made of it.
const MODEL: &str = "std.DccAsset";

impl Workspace {
    pub(crate) fn place(
        &mut self,
        scene: impl AsRef<str>,
        parent: impl AsPath,
        asset: impl AsRef<str>,
    ) -> Result<FieldPath> {
        let scene = scene.as_ref();
        let parent = parent.as_path()?;
        let mut asset = self.resolver.info(asset)?;
        let rigged = format!("{}/entity", asset.id);
        if asset.type_name == MODEL && self.snapshot().contains(&rigged) {
            asset = self.resolver.info(rigged)?;
        }
        let refusal = match self.resolver.registry.find(&asset.type_name) {
            _ if asset.is_template => Some("a template is only derived from"),
            Some(info) if info.is_shared => Some("it is shared, so refer to it from a component"),
            _ => None,
        };
        refusal.map_or(Ok(()), |reason| {
            Err(Error::new(ErrorKind::Invalid, reason).in_asset(&asset.id))
        })?;
        let (list, name, mut value) = match &*asset.type_name {
            ENTITY => (
                CHILDREN,
                &asset.name,
                Value::object([(marker::PROTOTYPE, Value::Id(asset.id.clone()))]),
            ),
            name => (
                COMPONENTS,
                &asset.type_name,
                self.resolver.registry.tagged(name, &self.resolver.data(&asset.id)?),
            ),
        };
        let name = free_name(name, &self.entity_at(scene, &parent)?[list]);
        if repeats_slot(&value, &name) && value.get(marker::VALUE).is_none() {
            value.as_object_mut().and_then(|fields| fields.remove(marker::TYPE));
        }
        let path = parent.join(list).join(&*name);
        self.transaction("Place", |workspace| workspace.set(scene, &path, value)).map(|()| path)
    }

    pub(crate) fn add_child(
        &mut self,
        scene: &str,
        parent: &FieldPath,
        name: &str,
        data: Value,
    ) -> Result<FieldPath> {
        if name.is_empty() || data.as_object().is_none() {
            let message = "a child needs a name, and the data of an entity";
            return Err(Error::new(ErrorKind::Invalid, message).in_asset(&scene.into()));
        }
        let name = free_name(name, &self.entity_at(scene, parent)?[CHILDREN]);
        let path = parent.join(CHILDREN).join(&*name);
        self.transaction("Add Child", |workspace| workspace.replace(scene, &path, data))?;
        Ok(path)
    }

    pub(crate) fn remove_child(&mut self, scene: &str, child: &FieldPath) -> Result<()> {
        self.child_at(scene, child)?;
        let (name, list) = child.steps().split_last().expect("a child has a path");
        let removal = Value::object([(marker::REMOVE, [name.text()].into_iter().collect())]);
        let list: FieldPath = list.iter().cloned().collect();
        self.transaction("Remove Child", |workspace| workspace.set(scene, &list, removal))
    }

    pub(crate) fn extract(
        &mut self,
        scene: impl AsRef<str>,
        path: impl AsPath,
        new: impl Into<NewAsset>,
    ) -> Result<AssetId> {
        let scene = scene.as_ref();
        let path = path.as_path()?;
        let new = new.into();
        let mut entity = self.entity_at(scene, &path)?;
        let prototype = entity.as_object_mut().and_then(|fields| fields.remove(marker::PROTOTYPE));
        self.transaction("Make Prototype", |workspace| {
            let id = match prototype.as_ref().and_then(Value::as_id) {
                Some(prototype) => workspace.derive(prototype, new)?,
                None => workspace.add_new(ENTITY, new)?,
            };
            let placements = if path.is_empty() {
                Vec::new()
            } else {
                workspace.take_placements(&mut entity, &id)?
            };
            workspace.edit_data(&id, |data| data.clone_from(&entity))?;
            if !path.is_empty() {
                let mut instance = Object::new();
                instance.insert(marker::PROTOTYPE, Value::Id(id.clone()));
                workspace.set(
                    scene,
                    &*path,
                    Value::object([(marker::REPLACE, instance.into())]),
                )?;
            }
            for (slot, placement) in placements {
                workspace.replace(scene, path.join(COMPONENTS).join(&slot), placement)?;
            }
            Ok(id)
        })
    }

    /// Takes out what says where a child stands, and leaves what the new prototype has there, or else the default.
    fn take_placements(
        &self,
        entity: &mut Value,
        prototype: &AssetId,
    ) -> Result<Vec<(Key, Value)>> {
        let inherited = self.resolver.data(prototype)?;
        let registry = &self.resolver.registry;
        let components = entity.get_mut(COMPONENTS).and_then(Value::as_object_mut);
        let take = |(slot, component): (&Key, &mut Value)| {
            Hooks::of(registry.descriptor(slot.text()?).ok()?)
                .filter(|hooks| hooks.is_placement)?;
            let neutral = inherited[COMPONENTS]
                .get(slot)
                .or(registry.find(slot.text()?)?.default.as_ref())?;
            Some((slot.clone(), std::mem::replace(component, neutral.clone())))
        };
        Ok(components.into_iter().flat_map(Object::iter_mut).filter_map(take).collect())
    }

    pub(super) fn entity_at(&self, scene: &str, path: &FieldPath) -> Result<Value> {
        let is_entity = self.resolver.info(scene)?.type_name == ENTITY
            && path.steps().chunks(2).all(|pair| pair.len() == 2 && pair[0].text() == CHILDREN);
        if !is_entity {
            return Err(Error::new(ErrorKind::WrongType, "this is no entity")
                .under(path.steps())
                .in_asset(&scene.into()));
        }
        let data = self.resolver.data(scene)?;
        let found = path.steps().iter().try_fold(&data, |value, step| value.step(step));
        Ok(found.map_err(|error| Error::from(error).in_asset(&scene.into()))?.clone())
    }
}

/// `name`, or else with the first number that `entries` lacks. The copy of `lamp 2` is `lamp 3`.
pub(super) fn free_name(name: &str, entries: &Value) -> String {
    let is_free = |name: &String| entries.get(&Key::new(name)).is_none();
    let is_numbered = |(stem, number): &(&str, &str)| {
        number.parse::<u32>().is_ok() && entries.get(&Key::new(stem)).is_some()
    };
    let stem = name.rsplit_once(' ').filter(is_numbered).map_or(name, |(stem, _)| stem);
    let mut names =
        [name.to_owned()].into_iter().chain((2..).map(|number| format!("{stem} {number}")));
    names.find(is_free).expect("numbers do not run out")
}
