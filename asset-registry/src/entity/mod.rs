//! `std.Entity`: components and child entities.

pub(crate) mod memory;
mod notation;
mod path;

use std::collections::BTreeMap;
use std::fmt;

use asset_core::__private::{TypeOption, part_as_mut};
pub use path::EntityPath;

use crate::plugin::Hooks;
use crate::{Asset, AssetId, AssetType, reflect};

/// The stored name of [`Entity`].
pub(crate) const ENTITY: &str = "std.Entity";
/// The stored name of [`EntityPath`].
pub(crate) const ENTITY_PATH: &str = "std.EntityPath";
/// The saved name of the field whose keys stand for types.
pub(crate) const COMPONENTS: &str = "components";
pub(crate) const CHILDREN: &str = "children";

/// Components of any asset type, and child entities. A scene is an entity too.
///
/// Each component sits in a named slot. One whose type is not linked is kept as a [`Value`](crate::Value).
///
/// ```
/// use asset_registry::{Asset, Entity};
///
/// #[derive(Asset, Clone, Default)]
/// struct Lamp {
///     lumens: f32,
/// }
///
/// let mut torch = Entity::new();
/// torch.attach(Lamp { lumens: 300.0 });
/// let mut cave = Entity::new();
/// cave.add_child("torch", torch);
/// let lamp = cave.child("torch").and_then(Entity::find::<Lamp>);
/// assert_eq!(lamp.map(|lamp| lamp.lumens), Some(300.0));
/// ```
#[derive(Asset, Clone, Default)]
#[asset(__std, __notation = notation::NOTATION, create_new = "Entities")]
pub struct Entity {
    /// The asset that this child is an instance of.
    #[asset(rename = "$prototype", display_name = "Prototype", read_only)]
    pub(crate) prototype: Option<AssetId>,
    /// The components, by slot.
    #[asset(default)]
    components: BTreeMap<String, Box<dyn Asset>>,
    /// The child entities, by name.
    #[asset(default)]
    children: BTreeMap<String, Entity>,
    #[asset(skip)]
    pub(crate) memory: Option<Box<memory::Memory>>,
}

impl Entity {
    /// An entity without components or children.
    pub fn new() -> Entity {
        Entity::default()
    }

    /// Attaches a component in the slot named after its type, and returns what was there.
    pub fn attach<T: Asset>(&mut self, component: T) -> Option<Box<dyn Asset>> {
        self.attach_as(&T::reflect_describe().name(), Box::new(component))
    }

    /// Attaches a component in any slot, and returns what was there. Its `on_attach` runs first.
    pub fn attach_as(
        &mut self,
        slot: &str,
        mut component: Box<dyn Asset>,
    ) -> Option<Box<dyn Asset>> {
        let old = self.components.remove(slot);
        self.announce(&mut *component);
        self.components.insert(slot.to_owned(), component);
        old
    }

    /// Runs the `on_attach` methods of a component that is not in its slot, its base's first.
    fn announce(&self, component: &mut dyn Asset) {
        for owner in component.descriptor().lineage().into_iter().rev() {
            for option in owner.options {
                if let TypeOption::OnAttach(method) = option {
                    let part = part_as_mut(component, owner.type_id);
                    method(part.expect("the owner is in the component's lineage"), self);
                }
            }
        }
    }

    /// Lets its components work out what follows from the whole entity. It says whether one does.
    fn settle(&mut self) -> bool {
        let settle = self.components.values().find_map(|it| Hooks::of(it.descriptor())?.settle);
        settle.map(|settle| settle(self)).is_some()
    }

    pub(crate) fn settle_all(&mut self) {
        if !self.settle() {
            self.children.values_mut().for_each(Entity::settle_all);
        }
    }

    /// Takes out the component that [`find`](Self::find) gives.
    pub fn detach<T: AssetType + ?Sized>(&mut self) -> Option<Box<dyn Asset>> {
        let slot = self.slot_of::<T>()?.to_owned();
        self.detach_slot(&slot)
    }

    /// Takes out the component in a slot.
    pub fn detach_slot(&mut self, slot: &str) -> Option<Box<dyn Asset>> {
        self.components.remove(slot)
    }

    /// A component that is a `T`: its own type, a base or a `dyn Trait`. The one in `T`'s own slot
    /// comes first, and then the others in order of slot.
    pub fn find<T: AssetType + ?Sized>(&self) -> Option<&T> {
        self.components[self.slot_of::<T>()?].cast()
    }

    /// Like [`find`](Self::find), to change the component.
    pub fn find_mut<T: AssetType + ?Sized>(&mut self) -> Option<&mut T> {
        let slot = self.slot_of::<T>()?.to_owned();
        self.components.get_mut(&slot)?.cast_mut()
    }

    /// Every component that is a `T`, in order of slot.
    pub fn find_all<T: AssetType + ?Sized>(&self) -> impl Iterator<Item = &T> {
        self.components.values().filter_map(|component| component.cast())
    }

    /// Like [`find_all`](Self::find_all), to change the components.
    pub fn find_all_mut<T: AssetType + ?Sized>(&mut self) -> impl Iterator<Item = &mut T> {
        self.components.values_mut().filter_map(|component| component.cast_mut())
    }

    fn slot_of<T: AssetType + ?Sized>(&self) -> Option<&str> {
        let own = self.components.get_key_value(&*T::describe().name());
        let mut slots = own.into_iter().chain(&self.components);
        slots.find(|(_, component)| component.cast::<T>().is_some()).map(|(slot, _)| &**slot)
    }

    /// The component in a slot.
    pub fn component(&self, slot: &str) -> Option<&dyn Asset> {
        self.components.get(slot).map(|component| &**component)
    }

    /// The component in a slot, to change.
    pub fn component_mut(&mut self, slot: &str) -> Option<&mut dyn Asset> {
        self.components.get_mut(slot).map(|component| &mut **component)
    }

    /// The slots and their components, in order of slot.
    pub fn components(&self) -> impl Iterator<Item = (&str, &dyn Asset)> {
        self.components.iter().map(|(slot, component)| (&**slot, &**component))
    }

    /// Adds a child, and returns the one that had its name.
    pub fn add_child(&mut self, name: &str, child: Entity) -> Option<Entity> {
        self.children.insert(name.to_owned(), child)
    }

    /// Takes a child out.
    pub fn remove_child(&mut self, name: &str) -> Option<Entity> {
        self.children.remove(name)
    }

    /// The child with this name.
    pub fn child(&self, name: &str) -> Option<&Entity> {
        self.children.get(name)
    }

    /// The child with this name, to change.
    pub fn child_mut(&mut self, name: &str) -> Option<&mut Entity> {
        self.children.get_mut(name)
    }

    /// The children, in order of name.
    pub fn children(&self) -> impl Iterator<Item = (&str, &Entity)> {
        self.children.iter().map(|(name, child)| (&**name, child))
    }

    /// The children, in order of name, to change.
    pub fn children_mut(&mut self) -> impl Iterator<Item = (&str, &mut Entity)> {
        self.children.iter_mut().map(|(name, child)| (&**name, child))
    }

    /// The asset that this child is an instance of.
    pub fn instance_of(&self) -> Option<&AssetId> {
        self.prototype.as_ref()
    }
}

/// By the saved fields, as [`reflect::equal`] compares.
impl PartialEq for Entity {
    fn eq(&self, other: &Entity) -> bool {
        reflect::equal(self, other)
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self as &dyn Asset).fmt(formatter)
    }
}
