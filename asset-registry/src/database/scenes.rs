//! Between the entities of a scene and prototypes.

use asset_core::__private::marker;

use super::{Database, NewAsset};
use crate::entity::{COMPONENTS, ENTITY, repeats_slot};
use crate::{AsPath, AssetId, Error, ErrorKind, FieldPath, Object, Result, Value};

const CHILDREN: &str = "children";

impl Database {
    /// Puts an asset into the entity at `parent` of a scene, and returns its path there.
    ///
    /// An entity becomes a child that is an instance of it. Any other asset is copied as a component.
    pub fn place(
        &mut self,
        scene: impl AsRef<str>,
        parent: impl AsPath,
        asset: impl AsRef<str>,
    ) -> Result<FieldPath> {
        let (scene, parent, asset) = (scene.as_ref(), parent.as_path()?, self.info(asset)?);
        let refusal = match self.registry.find(&asset.type_name) {
            _ if asset.is_template => Some("a template is only derived from"),
            Some(info) if info.is_shared => Some("it is shared, so refer to it from a component"),
            _ => None,
        };
        refusal.map_or(Ok(()), |it| Err(Error::new(ErrorKind::Invalid, it).in_asset(&asset.id)))?;
        let (list, name, mut value) = match &*asset.type_name {
            ENTITY => (
                CHILDREN,
                &asset.name,
                Value::object([(marker::PROTOTYPE, Value::Id(asset.id.clone()))]),
            ),
            name => {
                (COMPONENTS, &asset.type_name, self.registry.tagged(name, &self.data(&asset.id)?))
            }
        };
        let entity = self.entity_at(scene, &parent)?;
        let mut names = [name.clone()].into_iter().chain((2..).map(|it| format!("{name} {it}")));
        let name =
            names.find(|it| entity[list].get(&**it).is_none()).expect("numbers do not run out");
        if repeats_slot(&value, &name) && value.get(marker::VALUE).is_none() {
            value.as_object_mut().and_then(|it| it.remove(marker::TYPE));
        }
        let path = parent.join(list).join(&*name);
        self.transaction("Place", |db| db.set(scene, &path, value)).map(|()| path)
    }

    /// Makes a prototype of the child entity at `path` of a scene, which becomes an instance of it.
    ///
    /// If the child was an instance, the new asset derives from that prototype.
    pub fn extract(
        &mut self,
        scene: impl AsRef<str>,
        path: impl AsPath,
        new: impl Into<NewAsset>,
    ) -> Result<AssetId> {
        let (scene, path, new) = (scene.as_ref(), path.as_path()?, new.into());
        let mut entity = self.entity_at(scene, &path)?;
        let prototype = entity.as_object_mut().and_then(|it| it.remove(marker::PROTOTYPE));
        self.transaction("Make Prototype", |db| {
            let id = match prototype.as_ref().and_then(Value::as_id) {
                Some(prototype) => db.derive(prototype, new)?,
                None => db.add_new(ENTITY, new)?,
            };
            db.edit_data(&id, |data| data.clone_from(&entity))?;
            if !path.is_empty() {
                let mut instance = Object::new();
                instance.insert(marker::PROTOTYPE, Value::Id(id.clone()));
                db.set(scene, &*path, Value::object([(marker::REPLACE, instance.into())]))?;
            }
            Ok(id)
        })
    }

    fn entity_at(&self, scene: &str, path: &FieldPath) -> Result<Value> {
        let is_entity = self.info(scene)?.type_name == ENTITY
            && path.steps().chunks(2).all(|it| it.len() == 2 && it[0].text() == CHILDREN);
        if !is_entity {
            return Err(Error::new(ErrorKind::WrongType, "this is no entity")
                .under(path.steps())
                .in_asset(&scene.into()));
        }
        let data = self.data(scene)?;
        Ok(path.steps().iter().try_fold(&data, |it, step| it.step(step))?.clone())
    }
}
