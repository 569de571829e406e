//! The calls for live instances, and for saving them.

use crate::resolve::save_games::IfMissing;
use crate::{
    AsPath, Asset, AssetId, Database, IdOf, Instance, NewAsset, Override, Problem, Result, Value,
};
#[cfg(feature = "saves")]
use crate::{Encoding, Entity};

impl Database {
    /// A copy of an asset of exactly the type `T`, to change at will.
    ///
    /// A template is refused, and so is a type marked `#[asset(shared)]`.
    #[inline(always)]
    pub fn instantiate<T: Asset>(&self, id: impl IdOf<T>) -> Result<Instance<T>> {
        self.resolver().instantiate(id)
    }

    /// Gives an instance the edits of its prototype that it has not overridden, and says whether
    /// that changed it. Skipped fields keep their values.
    pub fn refresh<T: Asset>(&self, instance: &mut Instance<T>) -> Result<bool> {
        self.resolver().refresh(instance)
    }

    /// Where an instance departs from its prototype.
    pub fn instance_overrides<T: Asset>(&self, instance: &Instance<T>) -> Result<Vec<Override>> {
        self.resolver().instance_overrides(instance)
    }

    /// Drops an instance's override at `path`, and refreshes it.
    pub fn revert_instance<T: Asset>(
        &self,
        instance: &mut Instance<T>,
        path: impl AsPath,
    ) -> Result<()> {
        self.resolver().revert_instance(instance, path)
    }

    /// An instance as data: its prototype's id and its overrides.
    pub fn save_instance<T: Asset>(&self, instance: &Instance<T>) -> Result<Value> {
        self.resolver().save_instance(instance)
    }

    /// An instance from what [`save_instance`](Self::save_instance) gave: today's prototype with the
    /// saved overrides, migrated if need be.
    pub fn load_instance<T: Asset>(&self, saved: &Value) -> Result<Instance<T>> {
        Ok(self.resolver().load_instance(saved, IfMissing::Fail)?.0)
    }

    /// Like [`load_instance`](Self::load_instance), but a child whose prototype is gone, as after
    /// the removal of a mod, is only left out and reported. The next save has it again.
    pub fn load_instance_partly<T: Asset>(
        &self,
        saved: &Value,
    ) -> Result<(Instance<T>, Vec<Problem>)> {
        self.resolver().load_instance(saved, IfMissing::SetAside)
    }

    /// Adds a live instance as an asset that derives from its prototype and has its overrides.
    pub fn add_instance<T: Asset>(
        &mut self,
        instance: &Instance<T>,
        new: impl Into<NewAsset>,
    ) -> Result<AssetId> {
        self.workspace.add_instance(instance, new)
    }

    /// An instance as bytes: its prototype's id and its overrides. References are ids, so they
    /// resolve wherever the content is the same.
    #[cfg(feature = "saves")]
    pub fn encode_instance<T: Asset>(
        &self,
        instance: &Instance<T>,
        encoding: Encoding,
    ) -> Result<Vec<u8>> {
        crate::tools::saves::encode_instance(self.resolver(), instance, encoding)
    }

    /// An instance of today's prototype, with the overrides that the bytes hold.
    ///
    /// Values must have their types, but may be out of range; [`reflect::validate`](crate::reflect::validate) tells.
    #[cfg(feature = "saves")]
    pub fn decode_instance<T: Asset>(&self, bytes: &[u8]) -> Result<Instance<T>> {
        Ok(crate::tools::saves::decode_instance(self.resolver(), bytes, IfMissing::Fail)?.0)
    }

    /// Decodes what it can, as [`load_instance_partly`](Self::load_instance_partly) does.
    #[cfg(feature = "saves")]
    pub fn decode_instance_partly<T: Asset>(
        &self,
        bytes: &[u8],
    ) -> Result<(Instance<T>, Vec<Problem>)> {
        crate::tools::saves::decode_instance(self.resolver(), bytes, IfMissing::SetAside)
    }

    /// A tree of entities that is itself no instance. Children that are instances are written as
    /// their prototypes' ids and their overrides.
    #[cfg(feature = "saves")]
    pub fn encode_entity(&self, entity: &Entity, encoding: Encoding) -> Result<Vec<u8>> {
        crate::tools::saves::encode_entity(self.resolver(), entity, encoding)
    }

    /// The entity that [`encode_entity`](Self::encode_entity) wrote, on today's prototypes.
    #[cfg(feature = "saves")]
    pub fn decode_entity(&self, bytes: &[u8]) -> Result<Entity> {
        Ok(crate::tools::saves::decode_entity(self.resolver(), bytes, IfMissing::Fail)?.0)
    }

    /// Decodes what it can, as [`load_instance_partly`](Self::load_instance_partly) does.
    #[cfg(feature = "saves")]
    pub fn decode_entity_partly(&self, bytes: &[u8]) -> Result<(Entity, Vec<Problem>)> {
        crate::tools::saves::decode_entity(self.resolver(), bytes, IfMissing::SetAside)
    }
}
