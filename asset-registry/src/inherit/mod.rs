//! The one inheritance engine. It works on `Value`s, and uses metadata where there is any.
//!
//! A *layer* is what one asset stores. [`overlay`] applies it to what the asset inherits, which
//! gives its *data*, and [`overrides`] goes the other way.

mod additions;
mod adjusted;
mod bases;
mod carry;
mod complete;
mod draft;
mod gaps;
mod guide;
mod hints;
mod inspect;
mod keyed;
pub(crate) mod layer_paths;
mod leaves;
pub(crate) mod live_keys;
mod map_keys;
mod misspelt;
mod normalise;
mod opaque;
mod order;
mod ordered;
mod overlay;
mod overrides;
mod positions;
mod probing;
pub(crate) mod relative;
mod respell;
mod route;
mod serde_form;
mod split;
mod unreadable;
mod versions;
mod walk;

pub(crate) use additions::{additions, with_clashes_noted};
pub(crate) use adjusted::rebased;
pub(crate) use bases::{Bases, instance_links, link};
pub(crate) use carry::{Carrier, origins};
pub(crate) use complete::{completed, with_missing_fields, with_unknown_fields};
pub(crate) use draft::Draft;
pub(crate) use gaps::gaps;
pub(crate) use guide::{Content, Guide};
pub(crate) use hints::with_hints;
pub(crate) use inspect::{Fault, Link, inspect};
pub(crate) use keyed::{key_field, key_of};
pub(crate) use normalise::{normalised, repeats_slot};
pub(crate) use overlay::{is_partial, overlay, overlay_in_place};
pub(crate) use overrides::overrides;
pub(crate) use respell::respelt;
pub(crate) use route::Route;
pub(crate) use split::{Split, split};
pub(crate) use unreadable::readable;
pub(crate) use versions::{Versions, stamped};
#[cfg(feature = "saves")]
pub(crate) use walk::holds_data;
pub(crate) use walk::{walk, walk_deep};
#[cfg(feature = "tables")]
pub(crate) use {positions::Positions, route::New};
