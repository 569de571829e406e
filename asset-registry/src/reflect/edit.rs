//! Edits by path, which keep to ranges and run `on_change`.

use asset_core::__private::{self as core, Edit, FieldOption, PartMut, TypeLookup, owner_of};

use super::validate::check_ranges;
use crate::metadata::limits;
use crate::registry::Current;
use crate::{AsPath, Reflect, Step, Value, ValueError};

type Outcome = Result<(), ValueError>;

/// Sets the value at `path`, whose last step may be a new key of a map.
///
/// `new` is data as it stands in a file. Fields that an object leaves out keep their values. A
/// number outside its field's range is refused.
pub fn set(value: &mut dyn Reflect, path: impl AsPath, new: impl Into<Value>) -> Outcome {
    apply(value, path.as_path()?.steps(), Edit::Set(&new.into()), &Current)
}

/// Adds an item to the list or set at `path`: at `index` or the end, and `item` or a default one.
pub fn insert(
    value: &mut dyn Reflect,
    path: impl AsPath,
    index: Option<usize>,
    item: Option<Value>,
) -> Outcome {
    apply(value, path.as_path()?.steps(), Edit::Insert(index, item.as_ref()), &Current)
}

/// Removes the list item, map entry or set member at `path`.
pub fn remove(value: &mut dyn Reflect, path: impl AsPath) -> Outcome {
    apply(value, path.as_path()?.steps(), Edit::Remove, &Current)
}

/// Moves the list item at `path` so that it stands at `index`.
pub fn move_item(value: &mut dyn Reflect, path: impl AsPath, index: usize) -> Outcome {
    apply(value, path.as_path()?.steps(), Edit::Move(index), &Current)
}

/// Makes the enum at `path` the named variant with default fields, unless it already is that one.
pub fn switch_variant(value: &mut dyn Reflect, path: impl AsPath, variant: &str) -> Outcome {
    apply(value, path.as_path()?.steps(), Edit::Switch(variant), &Current)
}

pub(crate) fn apply(
    value: &mut dyn Reflect,
    steps: &[Step],
    edit: Edit<'_>,
    types: &dyn TypeLookup,
) -> Outcome {
    let (mut ranges, mut watchers) = (Vec::new(), Vec::new());
    for length in (1..=steps.len()).rev() {
        let Some((owner, record, index)) = owner_of(value, &steps[..length]) else { continue };
        ranges.extend(limits::range(record, index));
        for option in record.options(index) {
            if let FieldOption::OnChange(method) = option {
                let before = core::field(owner, index).boxed();
                watchers.push((length, owner.descriptor().type_id, *method, before));
            }
        }
    }
    core::apply(value, steps, edit, types, &|new| check_ranges(new, &ranges))?;
    for (length, owner, method, before) in watchers {
        // An inner method, or the edit of an item's key, may have taken the path away.
        let after = core::get(value, &steps[..length]).map(core::Part::boxed);
        if after.is_ok_and(|after| core::deep_eq(&*before, &*after)) {
            continue;
        }
        if let Ok(PartMut::Reflect(found)) =
            core::get_mut(value, &steps[..length - 1]).and_then(core::unwrapped)
            && found.descriptor().type_id == owner
        {
            method(found);
        }
    }
    Ok(())
}
