//! What a crate above this one adds to the database, through one of its types.

#![allow(missing_docs)]

use crate::{AssetId, Database, Descriptor, Entity, Error, Problem, Result};

/// Turns the given assets into what a pack for a platform holds, in a copy of the content.
pub type Packer = fn(&mut Database, &[AssetId], &str) -> Result<Vec<Problem>>;

pub struct Hooks {
    /// The stored name of the type whose assets `check`, `refusals` and `pack` get.
    pub asset_type: &'static str,
    /// The texts of asset files for the built-in package.
    pub built_in: &'static [&'static str],
    pub check: fn(&Database, &AssetId) -> Vec<Problem>,
    /// Errors for `check`, which no edit may bring in either.
    pub refusals: fn(&Database, &AssetId) -> Vec<Error>,
    pub pack: Option<Packer>,
    /// Runs on an entity that has the type as a component, once that entity is read or edited.
    pub settle: Option<fn(&mut Entity)>,
    /// Whether the component says where its entity stands, which belongs to an instance and not to its prefab.
    pub is_placement: bool,
}

impl Hooks {
    pub const NONE: Hooks = Hooks {
        asset_type: "",
        built_in: &[],
        check: |_, _| Vec::new(),
        refusals: |_, _| Vec::new(),
        pack: None,
        settle: None,
        is_placement: false,
    };

    pub(crate) fn of(descriptor: &Descriptor) -> Option<&'static Hooks> {
        (descriptor.annotations.plugin?.code as &dyn std::any::Any).downcast_ref()
    }
}
