//! Gives an asset's value, typed or not.

use asset_core::__private::{Held, Kind, Mode, Reader, TypeLookup, check_reads_back};

use super::resolved::{EditBases, OldVersion, Typed};
use super::{Resolved, Resolver};
use crate::guard::guarded;
use crate::inherit::{Bases, instance_links, readable};
use crate::store::header::Header;
use crate::{
    Asset, AssetId, AssetType, Described, Descriptor, Error, ErrorKind, IdOf, Result, Shared,
    Value, reflect,
};

/// How the editing side sees an asset.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SeenAs {
    /// As its data, with defaults.
    Data,
    /// As its type gives it back, without what that does not know.
    Typed,
}

impl Resolver {
    pub(crate) fn get<T: AssetType + ?Sized>(&self, id: impl IdOf<T>) -> Result<Shared<T>> {
        let resolved = self.resolve(id.as_ref())?;
        self.check_may_load(resolved).and_then(|()| self.shared(resolved))
    }

    pub(crate) fn shared<T: AssetType + ?Sized>(&self, resolved: &Resolved) -> Result<Shared<T>> {
        let value = self.typed(resolved, T::describe())?.value.clone();
        Shared::new(resolved.id().clone(), value)
            .ok_or_else(|| self.wrong_type(resolved, T::describe()))
    }

    pub(crate) fn data(&self, id: impl AsRef<str>) -> Result<Value> {
        Ok(self.resolve(id.as_ref())?.complete(&self.registry))
    }

    /// The shared copy. `wanted` stands in for a generic type that was never registered.
    #[inline]
    pub(crate) fn typed<'r>(
        &self,
        resolved: &'r Resolved,
        wanted: &'static Descriptor,
    ) -> Result<&'r Typed> {
        if let Some(typed) = resolved.typed.get() {
            return Ok(typed);
        }
        let built = self.build(resolved, &resolved.data, wanted);
        let built = built.map_err(|error| self.locate(error, resolved))?;
        // Another thread may have been quicker, and there must be only one copy.
        Ok(resolved.typed.get_or_init(|| built.into()))
    }

    pub(crate) fn any_typed<'r>(&self, resolved: &'r Resolved) -> Result<&'r dyn Asset> {
        Ok(&*self.typed(resolved, <dyn Asset>::describe())?.value)
    }

    /// A value of the asset's type from `data`.
    pub(crate) fn build(
        &self,
        resolved: &Resolved,
        data: &Value,
        wanted: &'static Descriptor,
    ) -> Result<Box<dyn Asset>> {
        let mut built = self.build_as_saved(resolved, data, wanted)?;
        reflect::run_on_load(&mut *built).map(|()| built)
    }

    /// Like `build`, before any `on_load` has run.
    pub(crate) fn build_as_saved(
        &self,
        resolved: &Resolved,
        data: &Value,
        wanted: &'static Descriptor,
    ) -> Result<Box<dyn Asset>> {
        let descriptor = match self.registry.descriptor(&resolved.type_name) {
            Err(_) if wanted.name() == resolved.type_name => wanted,
            found => found?,
        };
        if matches!(descriptor.kind, Kind::Trait) {
            let message = format!(
                "`{}` is a trait; set `type` to a type that implements it",
                descriptor.name()
            );
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        let read = |data: &Value| {
            let reader = Reader::new(&self.registry, Mode::Load);
            guarded(descriptor, "`Default` or `Deserialize`", || reader.build(descriptor, data))
        };
        let built = match read(data)? {
            Ok(built) => built,
            // What another version of the game wrote stays in the file, and `problems` tells of it.
            Err(first) => {
                read(&readable(data, resolved.guide(&self.registry)))?.map_err(|second| {
                    if first.path().steps().starts_with(second.path().steps()) {
                        first
                    } else {
                        second
                    }
                })?
            }
        };
        Ok(built.reflect_into_asset().expect("registered types are assets"))
    }

    /// False if the asset's type is linked in full and holds none of the user's serde code.
    pub(crate) fn may_hide_anything(&self, asset: &Resolved) -> bool {
        !self.registry.is_linked(&asset.type_name)
            || self
                .registry
                .descriptor(&asset.type_name)
                .is_ok_and(|info| info.may_hold(Held::SerdeCode))
    }

    #[cold]
    pub(crate) fn wrong_type(&self, resolved: &Resolved, wanted: &Descriptor) -> Error {
        let message = format!("expected a `{}`, found a `{}`", wanted.name(), resolved.type_name);
        self.blame(Error::new(ErrorKind::WrongType, message), resolved.id().as_str())
    }

    pub(crate) fn prototype<T: Asset>(&self) -> Result<Shared<T>> {
        self.get(self.prototype_id(T::reflect_describe())?)
    }

    fn prototype_id(&self, descriptor: &Descriptor) -> Result<AssetId> {
        let name = descriptor.name();
        let snapshot = self.snapshot();
        let is_candidate = |header: &&Header| {
            // A broken file has no type to go by, and its error is the right answer.
            let own_type = snapshot.type_of(header).unwrap_or(header.id.as_str());
            !header.is_excluded
                && header.patch.is_none()
                && self.registry.stored_name(own_type) == name
        };
        let automatic = snapshot.entry(&name).map(|entry| &entry.header).filter(is_candidate);
        let found = automatic.or_else(|| {
            let candidates = snapshot.entries().map(|entry| &entry.header).filter(is_candidate);
            candidates.min_by_key(|candidate| {
                (
                    self.registry.stored_name(candidate.id.as_str()) != name,
                    candidate.is_template,
                    !candidate.prototypes.is_empty(),
                )
            })
        });
        found.map(|header| header.id.clone()).ok_or_else(|| {
            let message = format!(
                "no asset is of type `{name}`; add one, or mark the type `#[component_type]`"
            );
            Error::new(ErrorKind::NotFound, message)
        })
    }

    /// `known` with the prototypes of the instances in `value`, and those as an editor sees them.
    pub(crate) fn bases_for(&self, known: &Bases, value: &Value, seen_as: SeenAs) -> EditBases {
        let mut bases = EditBases { stored: known.clone(), seen: Bases::default() };
        for link in instance_links(value).0 {
            if bases.seen.contains(&link) {
                continue;
            }
            let Ok(base) = self.resolve(link.as_str()) else { continue };
            let typed =
                (seen_as == SeenAs::Typed).then(|| self.any_typed(base).and_then(saved_form).ok());
            bases.stored.insert(&link, &base.data);
            bases
                .seen
                .insert(&link, &typed.flatten().unwrap_or_else(|| base.complete(&self.registry)));
        }
        bases
    }

    /// Old data and new must not be mixed in one file.
    pub(crate) fn check_up_to_date(&self, resolved: &Resolved) -> Result<()> {
        if resolved.layers.lacks_loader {
            let message =
                "its data is in a file whose loader only the game's own binary has; use that";
            return Err(
                self.blame(Error::new(ErrorKind::UnknownType, message), resolved.id().as_str())
            );
        }
        let Some(OldVersion { type_name, holder }) = &resolved.layers.blocked_by else {
            return Ok(());
        };
        let subject = if holder == resolved.id() {
            "it".to_owned()
        } else {
            format!("it takes data from `{holder}`, which")
        };
        let message = format!(
            "{subject} holds an old version of `{type_name}`, whose migrations only the game's own binary has; use that"
        );
        Err(self.blame(Error::new(ErrorKind::UnknownType, message), resolved.id().as_str()))
    }
}

/// A typed value as it would stand in a file.
pub(crate) fn saved_form(value: &dyn Asset) -> Result<Value> {
    Ok(guarded(value.descriptor(), "`Serialize`", || reflect::to_value(value))??)
}

/// Refuses a value that could be saved, and then not be read.
pub(crate) fn check_can_be_saved(value: &dyn Asset) -> Result<()> {
    Ok(guarded(value.descriptor(), "`Serialize` or `Deserialize`", || check_reads_back(value))??)
}

pub(crate) fn check_depth(value: &Value) -> Result<()> {
    if value.is_deeper_than(crate::MAX_DEPTH) {
        Err(crate::ValueError::too_deep().into())
    } else {
        Ok(())
    }
}
