//! The `versions` of a file, and the migrations that bring its values up to date.

use std::cell::{Cell, RefCell};

use asset_core::__private::{TypeLookup, TypeOption, marker};

use super::guide::{Guide, Part};
use super::overlay::is_partial;
use super::walk::walk;
use crate::guard::guarded;
use crate::metadata::TypeInfo;
use crate::{Error, ErrorKind, Migration, Object, Registry, Result, Value, ValueError};

/// The version of each type in one file, and what reading it has met.
pub(crate) struct Versions {
    stated: Vec<(String, u32)>,
    has_migrated: Cell<bool>,
    has_aliases: Cell<bool>,
    /// A type that needs a migration which this program lacks.
    blocked_by: RefCell<Option<String>>,
}

impl Versions {
    /// Refuses a file that holds a later version of a type than the registry knows.
    pub(crate) fn read(stated: &Value, registry: &Registry) -> Result<Versions> {
        let (mut versions, mut has_aliases) = (Vec::new(), false);
        if !stated.is_null() && stated.as_object().is_none() {
            return Err(ValueError::expected("an object from type to version", stated).into());
        }
        for (name, version) in stated.as_object().into_iter().flat_map(Object::iter) {
            let number = version.as_integer::<u32>().filter(|number| *number > 0);
            let number = number.ok_or_else(|| {
                ValueError::expected("a whole number from 1", version).within(name)
            })?;
            let Some(info) = registry.find(name.written()) else { continue };
            let own = info.version.unwrap_or(1);
            if number > own {
                let message = format!(
                    "written by a newer version of the game: it holds version {number} of `{}`, and this program knows version {own}; update it",
                    info.name
                );
                return Err(Error::new(ErrorKind::NewerFormat, message).under(&[name.into()]));
            }
            has_aliases |= info.name != name.written();
            versions.push((info.name.clone(), number));
        }
        Ok(Versions {
            stated: versions,
            has_migrated: false.into(),
            has_aliases: has_aliases.into(),
            blocked_by: None.into(),
        })
    }

    pub(crate) fn has_migrated(&self) -> bool {
        self.has_migrated.get()
    }

    pub(crate) fn has_aliases(&self) -> bool {
        self.has_aliases.get()
    }

    pub(super) fn note_alias(&self) {
        self.has_aliases.set(true);
    }

    pub(crate) fn blocked_by(&self) -> Option<String> {
        self.blocked_by.borrow().clone()
    }

    /// Runs on `value`, in order, the migrations of the type `info` that the file has not had.
    pub(super) fn migrate(
        &self,
        value: &mut Value,
        info: &TypeInfo,
        is_override: bool,
        registry: &Registry,
    ) -> Result<(), ValueError> {
        if info.migrations.is_empty() {
            return Ok(());
        }
        let stated = self.stated.iter().find(|(name, _)| *name == info.name).map_or(1, |it| it.1);
        for &from in info.migrations.iter().filter(|from| **from >= stated) {
            let Ok(descriptor) = registry.descriptor(&info.name) else {
                self.blocked_by.replace(Some(info.name.clone()));
                return Ok(());
            };
            let run = descriptor.options.iter().find_map(|option| match option {
                TypeOption::Migrate(own, run) if *own == from => Some(run),
                _ => None,
            });
            let run = run.expect("the metadata was made from these options");
            // The type is what chose this migration, so it is not the migration's to change.
            let tag = value.get(marker::TYPE).cloned();
            let mut migration = Migration::new(std::mem::take(value), is_override);
            let what = format!("the migration from version {from}");
            guarded(descriptor, &what, || run(&mut migration))
                .map_err(|panic| ValueError::new(panic.message()))?
                .map_err(|cause| {
                    ValueError::new(format!("{what} of `{}` failed: {cause}", info.name))
                })?;
            *value = std::mem::take(migration.value_mut());
            if let Some((tag, fields)) = tag.zip(value.as_object_mut()) {
                fields.insert(marker::TYPE, tag);
            }
            if value.is_deeper_than(crate::MAX_DEPTH) {
                return Err(ValueError::too_deep());
            }
            self.has_migrated.set(true);
        }
        Ok(())
    }
}

/// The `versions` for a layer that is up to date. Those of unknown types are kept from `stated`.
pub(crate) fn stamped(
    stated: &Value,
    layer: Option<&Value>,
    inherited: Option<&Value>,
    guide: Guide<'_>,
) -> Option<Value> {
    let mut versions = stated.as_object().cloned().unwrap_or_default();
    let (mut used, mut has_stale) = (std::collections::BTreeMap::new(), false);
    if let Some(layer) = layer {
        walk(layer, inherited, guide, &mut |node| {
            has_stale |= is_partial(node.value) && node.base.is_none();
            let is_absent = node.value.is_null()
                && node.guide.bare().is_nullable
                && node.guide.part != Part::Slot;
            let types = node
                .guide
                .newtypes()
                .chain(node.guide.type_info(&node.tags).filter(|_| !is_absent));
            used.extend(types.filter_map(|info| Some((info.name.clone(), info.version?))));
            true
        });
    }
    // Only its lost base knows what types a stale override holds, so every stated one may be among them.
    versions.retain(|name, _| {
        guide.registry.find(name.written()).is_none_or(|it| {
            if used.contains_key(&it.name) { it.name == name.written() } else { has_stale }
        })
    });
    used.into_iter().for_each(|(name, version)| drop(versions.insert(&*name, version)));
    (!versions.is_empty()).then(|| versions.into())
}
