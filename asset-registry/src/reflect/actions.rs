//! Actions and clicks on a live value.

use asset_core::__private::{self as core, PartMut, View, ViewMut, hint};

use crate::metadata::{ActionInfo, describe};
use crate::registry::inherited;
use crate::{Error, ErrorKind, FieldPath, Reflect, Result};

/// A kind of click.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Click {
    /// One click.
    Single,
    /// Two in quick succession.
    Double,
}

/// The actions of a value, those of its supertypes included.
pub fn actions(value: &dyn Reflect) -> Vec<ActionInfo> {
    match value.reflect_view() {
        View::Pointer(inner) | View::Dynamic(inner) => actions(inner),
        _ => describe::actions(value.descriptor()),
    }
}

/// Runs the action with this name. A panic in it is an error, and may leave `value` half changed.
pub fn invoke(value: &mut dyn Reflect, action: &str) -> Result<()> {
    if let ViewMut::Pointer(inner) | ViewMut::Dynamic(inner) = value.reflect_view_mut() {
        return invoke(inner, action);
    }
    let all = inherited::actions(value.descriptor());
    let Some((owner, found)) = all.iter().find(|(_, own)| own.name == action) else {
        let known: Vec<&str> = all.iter().map(|(_, own)| own.name).collect();
        let message = format!(
            "`{}` has no action `{action}`{}",
            value.descriptor().name(),
            hint(action, &known)
        );
        return Err(Error::new(ErrorKind::NotFound, message));
    };
    inherited::call(value, owner, &format!("the action `{action}`"), found.run)
}

/// Like `invoke`, for a part of `value`.
pub fn invoke_at(value: &mut dyn Reflect, path: &FieldPath, action: &str) -> Result<()> {
    let mut part = core::get_mut(value, path.steps())?;
    // A newtype may have actions of its own, and otherwise stands for its content.
    let has_it = |value: &dyn Reflect| actions(value).iter().any(|known| known.name == action);
    if !matches!(&part, PartMut::Reflect(value) if has_it(&**value)) && !path.is_empty() {
        part = core::unwrapped(part)?;
    }
    match part {
        PartMut::Reflect(value) => invoke(value, action),
        _ => Err(Error::new(ErrorKind::NotFound, "this value has no actions").under(path.steps())),
    }
}

/// Runs the nearest `#[click_support]` method for this kind of click, and says whether there was
/// one and it handled the click. A panic in it is an error, and may leave `value` half changed.
pub fn click(value: &mut dyn Reflect, kind: Click) -> Result<bool> {
    if let ViewMut::Pointer(inner) | ViewMut::Dynamic(inner) = value.reflect_view_mut() {
        return click(inner, kind);
    }
    match inherited::click(value.descriptor(), kind) {
        Some((owner, method)) => inherited::call(value, owner, "the click action", method),
        None => Ok(false),
    }
}
