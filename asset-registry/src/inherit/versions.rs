//! The `versions` of a file, and the migrations that bring its values up to date.

use std::cell::{Cell, RefCell};

use asset_core::__private::{TypeLookup, TypeOption, marker};

use super::guide::Guide;
use super::probing::migrated_with_relatives;
use super::relative::holds_relative;
use super::walk::walk_deep;
use crate::guard::guarded;
use crate::metadata::TypeInfo;
use crate::{Error, ErrorKind, Migration, Object, Registry, Result, Value, ValueError};

/// The version of each type in one file, and what reading it has met.
pub(crate) struct Versions {
    stated: Vec<(String, u32)>,
    migration_count: Cell<usize>,
    /// Why the code of an opaque value could not show which types are in it.
    unreadable: RefCell<Option<ValueError>>,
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
            migration_count: 0.into(),
            unreadable: None.into(),
            has_aliases: has_aliases.into(),
            blocked_by: None.into(),
        })
    }

    pub(crate) fn has_migrated(&self) -> bool {
        self.migration_count() > 0
    }

    pub(super) fn migration_count(&self) -> usize {
        self.migration_count.get()
    }

    pub(super) fn note_unreadable(&self, cause: ValueError) {
        self.unreadable.replace(Some(cause));
    }

    /// A file must not count as migrated while an old value may hide in it.
    pub(crate) fn check_is_complete(&self) -> Result<(), ValueError> {
        let Some(cause) = self.unreadable.take().filter(|_| self.has_migrated()) else {
            return Ok(());
        };
        Err(ValueError::new(format!(
            "it is of an old version, and holds a value that no migration can reach, because the shape of its serde code cannot be learned; update that by hand: {cause}"
        )))
    }

    fn stated(&self, info: &TypeInfo) -> u32 {
        self.stated.iter().find(|(name, _)| *name == info.name).map_or(1, |it| it.1)
    }

    pub(super) fn is_pending(&self, info: &TypeInfo) -> bool {
        info.migrations.last().is_some_and(|from| *from >= self.stated(info))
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
        let stated = self.stated(info);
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
            let migrate = |old: Value| {
                let mut migration = Migration::new(old, is_override);
                let what = format!("the migration from version {from}");
                guarded(descriptor, &what, || run(&mut migration))
                    .map_err(|panic| ValueError::new(panic.message()))?
                    .map_err(|cause| {
                        ValueError::new(format!("{what} of `{}` failed: {cause}", info.name))
                    })?;
                Ok(std::mem::take(migration.value_mut()))
            };
            *value = if holds_relative(value) {
                migrated_with_relatives(value, &migrate)?
            } else {
                migrate(std::mem::take(value))?
            };
            if let Some((tag, fields)) = tag.zip(value.as_object_mut()) {
                fields.insert(marker::TYPE, tag);
            }
            if value.is_deeper_than(crate::MAX_DEPTH) {
                return Err(ValueError::too_deep());
            }
            self.migration_count.update(|count| count + 1);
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
    let (mut used, mut has_unknown) = (std::collections::BTreeMap::new(), false);
    if let Some(layer) = layer {
        walk_deep(layer, inherited, guide, &mut |node| {
            let evidence = node.guide.evidence(node.value, node.base).and_then(Result::ok);
            has_unknown |= node.is_stale;
            has_unknown |=
                node.guide.is_untraced(&node.tags) && !node.guide.is_code_linked(&node.tags);
            let types = node.types().filter_map(|info| info.registered(node.guide.registry));
            let types = types.chain(evidence.into_iter().flat_map(|evidence| evidence.types));
            used.extend(types.filter_map(|info| Some((info.name.clone(), info.version?))));
            true
        });
    }
    // Every stated type may be in a stale override, or in an opaque value whose code is not linked.
    versions.retain(|name, _| {
        guide.registry.find(name.written()).is_none_or(|it| {
            if used.contains_key(&it.name) { it.name == name.written() } else { has_unknown }
        })
    });
    used.into_iter().for_each(|(name, version)| drop(versions.insert(&*name, version)));
    (!versions.is_empty()).then(|| versions.into())
}
