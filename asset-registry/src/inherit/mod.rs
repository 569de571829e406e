//! The one inheritance engine. It works on `Value`s, and uses metadata where there is any.

mod carry;
mod complete;
mod guide;
mod keyed;
mod normalise;
mod overlay;
mod overrides;

pub(crate) use carry::{carry, origins};
pub(crate) use complete::completed;
pub(crate) use guide::Guide;
pub(crate) use normalise::normalised;
pub(crate) use overlay::overlay;
pub(crate) use overrides::overrides;
