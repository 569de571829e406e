//! What the attribute macros say about a type.
//!
//! Each of them adds an inherent constant to the type, which hides the `None` of `Unannotated`.
//! The derive reads the constants without knowing who wrote them. So the macros work above or
//! below it and on generic types, and explicit registration brings them along.

use super::descriptor::Describe;
use crate::Reflect;

#[derive(Clone, Copy)]
pub struct Annotations {
    pub component: Option<&'static Prototype>,
    pub common: Option<&'static Prototype>,
    pub single_click: Option<Clicked>,
    pub double_click: Option<Clicked>,
    pub selector: Option<&'static Selector>,
    pub actions: Option<&'static &'static [Action]>,
    pub plugin: Option<&'static Plugin>,
    pub ignore_component: bool,
    pub ignore_common: bool,
}

impl Annotations {
    pub const NONE: Annotations = Annotations {
        component: None,
        common: None,
        single_click: None,
        double_click: None,
        selector: None,
        actions: None,
        plugin: None,
        ignore_component: false,
        ignore_common: false,
    };
}

pub type Clicked = fn(&mut dyn Reflect) -> bool;

pub struct Prototype {
    pub name: Option<&'static str>,
    pub group: Option<&'static str>,
    pub category: Option<&'static str>,
    pub init: Option<fn(&mut dyn Reflect)>,
    pub inherited: bool,
}

/// What a crate above this one says about a type, such as that it is a node of a graph.
pub struct Plugin {
    /// Its part of the metadata.
    pub attribute: Option<super::options::Make>,
    pub code: &'static (dyn std::any::Any + Sync),
}

pub struct Selector {
    pub name: Option<&'static str>,
    pub filter: Option<Describe>,
}

pub struct Action {
    pub name: &'static str,
    pub label: Option<&'static str>,
    pub help: &'static str,
    pub editor_menu: bool,
    pub game_menu: bool,
    pub button: bool,
    pub run: fn(&mut dyn Reflect),
}

/// The constants are named for the error that the compiler gives when one is defined twice.
pub trait Unannotated {
    const ONLY_ONE_COMPONENT_TYPE: Option<&'static Prototype> = None;
    const ONLY_ONE_COMMON_COMPONENT_TYPE: Option<&'static Prototype> = None;
    const ONLY_ONE_SINGLE_CLICK_SUPPORT: Option<Clicked> = None;
    const ONLY_ONE_DOUBLE_CLICK_SUPPORT: Option<Clicked> = None;
    const ONLY_ONE_ASSET_SELECTOR: Option<&'static Selector> = None;
    const ONLY_ONE_ASSET_ACTIONS_BLOCK: Option<&'static &'static [Action]> = None;
    const ONLY_ONE_NODE_OR_PLUGIN: Option<&'static Plugin> = None;
    const ONLY_ONE_IGNORE_COMPONENT_TYPE: bool = false;
    const ONLY_ONE_IGNORE_COMMON_COMPONENT_TYPE: bool = false;
}

impl<T: ?Sized> Unannotated for T {}
