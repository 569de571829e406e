//! What an engine does to the copies of content that it keeps itself.

use std::any::Any;

use asset_core::__private::{self as core, PartMut};

use super::{equal, has_on_load, run_on_load};
use crate::{Error, ErrorKind, MAX_DEPTH, Reflect, Result};

/// Writes onto `live` what has changed from `old` to `new`, and leaves the rest of it alone.
///
/// It goes down to single fields, map entries, keyed items and the numbers of a vector. A rotation
/// and a list without a key change as a whole. A change inside a variant, an entry or an item that
/// `live` no longer has is passed over. Skipped fields keep their values, unless an `on_load` fills them.
///
/// ```
/// use asset_registry::{Asset, reflect};
///
/// #[derive(Asset, Clone)]
/// struct Fighter {
///     health: u32,
///     speed: u32,
/// }
///
/// let mut wounded = Fighter { health: 3, speed: 5 };
/// reflect::follow(&mut wounded, &Fighter { health: 10, speed: 5 }, &Fighter { health: 10, speed: 7 })?;
/// assert_eq!((wounded.health, wounded.speed), (3, 7));
/// # Ok::<(), asset_registry::Error>(())
/// ```
pub fn follow(live: &mut dyn Reflect, old: &dyn Reflect, new: &dyn Reflect) -> Result<()> {
    let own = live.descriptor();
    if let Some(other) = [old, new].into_iter().find(|other| other.descriptor().id() != own.id()) {
        let message =
            format!("expected a `{}`, found a `{}`", own.name(), other.descriptor().name());
        return Err(Error::new(ErrorKind::WrongType, message));
    }
    if equal(old, new) || !has_on_load(new) {
        core::follow(live, old, new);
        return Ok(());
    }
    let mut followed = live.reflect_boxed();
    core::follow(&mut *followed, old, new);
    let mut loaded = followed.reflect_boxed();
    run_on_load(&mut *loaded)?;
    // The saved fields of `new` have been through `on_load`, and must not go through it twice.
    let twice_loaded = loaded.reflect_boxed();
    core::follow(&mut *loaded, &*twice_loaded, &*followed);
    PartMut::Reflect(live).put(loaded);
    Ok(())
}

/// Calls `change` with each `T` in the value, at any depth. It does not reach into an opaque value
/// or the keys of a map.
pub fn for_each_mut<T: Reflect>(value: &mut dyn Reflect, mut change: impl FnMut(&mut T)) {
    visit(value, 0, &mut change);
}

fn visit<T: Reflect>(value: &mut dyn Reflect, depth: usize, change: &mut dyn FnMut(&mut T)) {
    if let Some(found) = (value as &mut dyn Any).downcast_mut() {
        change(found);
    }
    // Options and pointers count here, though they are no level in a file.
    if depth < 3 * MAX_DEPTH {
        core::for_each_part_mut(value, |_| false, |part| visit(part, depth + 1, change));
    }
}
