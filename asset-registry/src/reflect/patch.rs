//! The difference between two values, in the notation of an asset's overrides.

use asset_core::__private::{Mode, PartMut, Reader};

use super::to_value;
use crate::inherit::{Guide, normalised, overlay, overrides};
use crate::metadata::Shape;
use crate::{Reflect, Registry, Value, ValueError};

/// What turns one value into another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Patch(Option<Value>);

impl Patch {
    /// The overrides, as a derived asset would store them. `None` if nothing changes.
    pub fn overrides(&self) -> Option<&Value> {
        self.0.as_ref()
    }

    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }
}

impl From<Value> for Patch {
    fn from(overrides: Value) -> Patch {
        Patch(Some(overrides))
    }
}

fn registry_for(value: &dyn Reflect) -> Result<Registry, ValueError> {
    let mut registry = Registry::current().map_err(|error| ValueError::new(error.to_string()))?;
    registry.include(value.descriptor()).map_err(|error| ValueError::new(error.to_string()))?;
    Ok(registry)
}

/// The patch that turns `from` into `to`, down to single fields, map entries and keyed items.
pub fn diff(from: &dyn Reflect, to: &dyn Reflect) -> Result<Patch, ValueError> {
    let (own, other) = (from.descriptor(), to.descriptor());
    if own.id() != other.id() {
        return Err(ValueError::new(format!(
            "expected a `{}`, found a `{}`",
            own.name(),
            other.name()
        )));
    }
    let (registry, shape) = (registry_for(from)?, Shape::of(own));
    Ok(Patch(overrides(
        Some(&to_value(from)?),
        &to_value(to)?,
        None,
        Guide::new(&registry, &shape),
    )))
}

/// Applies a patch. Skipped fields keep their values.
pub fn patch(value: &mut dyn Reflect, patch: &Patch) -> Result<(), ValueError> {
    let Some(patch) = patch.overrides() else { return Ok(()) };
    if patch.is_deeper_than(3 * crate::MAX_DEPTH) {
        return Err(ValueError::too_deep());
    }
    let (registry, shape) = (registry_for(value)?, Shape::of(value.descriptor()));
    let before = to_value(value)?;
    let guide = Guide::new(&registry, &shape);
    let patch = normalised(patch, Some(&before), guide, None)?;
    let Some(after) = overlay(Some(&before), &patch, guide.bases) else { return Ok(()) };
    let mut copy = value.reflect_boxed();
    Reader::new(&registry, Mode::Update).fill(PartMut::Reflect(&mut *copy), &after)?;
    PartMut::Reflect(value).put(copy);
    Ok(())
}
