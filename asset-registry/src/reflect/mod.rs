//! Reads and edits a value without knowing its type.
//!
//! A call that fails changes nothing. Polymorphic values are looked up in
//! [`Registry::current`](crate::Registry::current).
//!
//! ```
//! use asset_registry::{Asset, reflect};
//!
//! #[derive(Asset, Clone, Default)]
//! struct Car {
//!     wheels: Vec<Wheel>,
//! }
//!
//! #[derive(Asset, Clone, Default)]
//! struct Wheel {
//!     radius: f32,
//! }
//!
//! let mut car = Car::default();
//! reflect::insert(&mut car, "wheels", None, None)?;
//! reflect::set(&mut car, "wheels[0].radius", 0.4)?;
//! assert_eq!(reflect::get(&car, "wheels[0].radius")?.downcast::<f32>(), Some(&0.4));
//!
//! let error = reflect::set(&mut car, "wheels[0].raduis", 1).unwrap_err();
//! assert_eq!(error.to_string(), "`wheels[0]`: `Wheel` has no field `raduis`; did you mean `radius`?");
//! # Ok::<(), asset_registry::ValueError>(())
//! ```

pub(crate) mod actions;
mod edit;
mod live;
mod patch;
mod validate;

pub use actions::{Click, actions, click, invoke};
use asset_core::__private::{self as core, Held, Mode, Parts, Reader, View};
pub(crate) use edit::apply;
pub use edit::{insert, move_item, remove, set, switch_variant};
pub use live::{follow, for_each_mut};
pub use patch::{Patch, diff, patch};
pub(crate) use validate::complaints;
pub use validate::{is_visible, validate};

use crate::registry::Current;
use crate::{AsPath, AssetId, FieldMut, FieldPath, FieldRef, Reflect, Value, ValueError};

/// The value at `path`.
#[inline(always)]
pub fn get(value: &dyn Reflect, path: impl AsPath) -> Result<FieldRef<'_>, ValueError> {
    core::get(value, path.as_path()?.steps()).map(FieldRef)
}

/// The value at `path`, to change directly: no range is checked and no `on_change` runs.
#[inline(always)]
pub fn get_mut(value: &mut dyn Reflect, path: impl AsPath) -> Result<FieldMut<'_>, ValueError> {
    core::get_mut(value, path.as_path()?.steps()).map(FieldMut)
}

/// A copy of the value.
#[inline]
pub fn clone(value: &dyn Reflect) -> Box<dyn Reflect> {
    value.reflect_boxed()
}

/// The value as it would stand in a file.
pub fn to_value(value: &dyn Reflect) -> Result<Value, ValueError> {
    core::to_value(value.into())
}

/// A `T` from data as it stands in a file. Missing fields take their defaults, and unknown ones
/// are passed over.
pub fn from_value<T: Reflect>(data: &Value) -> Result<T, ValueError> {
    let mut built = Reader::new(&Current, Mode::Load).build(T::reflect_describe(), data)?;
    core::run_on_load(&mut *built);
    Ok(T::reflect_take(&mut Parts::one(built)))
}

#[inline]
pub(crate) fn run_on_load(value: &mut dyn Reflect) -> crate::Result<()> {
    crate::guard::guarded(value.descriptor(), "`on_load`", || core::run_on_load(value))
}

/// Whether a part of the value has an `on_load`.
pub(crate) fn has_on_load(value: &dyn Reflect) -> bool {
    let stop_at_one = &mut |_: &[crate::Step], part: core::Part<'_>| match part
        .descriptor()
        .holds(Held::OnLoad)
    {
        true => Err(ValueError::new("")),
        false => Ok(()),
    };
    value.descriptor().may_hold(Held::OnLoad) && core::walk(value.into(), stop_at_one).is_err()
}

/// A new value of a type that is known only at run time, before any `on_load` has run.
pub(crate) fn build(
    descriptor: &'static crate::Descriptor,
    data: &Value,
    types: &crate::Registry,
) -> crate::Result<Box<dyn Reflect>> {
    let read = || Reader::new(types, Mode::Load).build(descriptor, data);
    Ok(crate::guard::guarded(descriptor, "`Default` or `Deserialize`", read)??)
}

/// Whether two values have one type and the same saved fields. NaN equals NaN.
pub fn equal(left: &dyn Reflect, right: &dyn Reflect) -> bool {
    core::deep_eq(left, right)
}

/// Every reference and id in the value that is set, with its path. A key has its entry's path.
pub fn references(value: &dyn Reflect) -> Result<Vec<(FieldPath, AssetId)>, ValueError> {
    let mut found = Vec::new();
    core::walk(value.into(), &mut |steps, part| {
        if matches!(part.view(), View::Id(_) | View::Value(_) | View::Foreign(_)) {
            collect_ids(&core::to_value(part)?, steps.iter().cloned().collect(), &mut found);
        }
        Ok(())
    })?;
    Ok(found)
}

pub(crate) fn collect_ids(data: &Value, path: FieldPath, found: &mut Vec<(FieldPath, AssetId)>) {
    match data {
        Value::Id(id) => found.push((path, id.clone())),
        Value::List(items) => {
            items
                .iter()
                .enumerate()
                .for_each(|(index, item)| collect_ids(item, path.join(index), found));
        }
        Value::Object(object) => {
            for (key, item) in object.iter() {
                found.extend(key.id().map(|id| (path.join(key), id.into())));
                collect_ids(item, path.join(key), found);
            }
        }
        _ => {}
    }
}
