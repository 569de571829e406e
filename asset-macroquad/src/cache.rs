//! Keeps what is made of assets, and makes it again when they change.

use std::any::{Any, TypeId};
use std::collections::HashMap;

use asset_registry::pack::Buffer;
use asset_registry::resources::{Event, Handle, Loaded, Resources};
use asset_registry::{AssetId, AssetType, Result};

use crate::reports::Reports;

/// Something that is made of one asset, such as a texture on the graphics card.
pub(crate) trait Made: Sized + 'static {
    type Source: AssetType + ?Sized;

    /// `old` is what the asset's last value gave. After a failure it must be as it was.
    fn make(
        source: Loaded<'static, Self::Source>,
        old: Option<&Self>,
        context: &mut Context<'_>,
    ) -> Result<Self>;

    /// Runs once a frame.
    fn update(&mut self) {}
}

/// A game's own asset is used as it is.
impl<T: AssetType + ?Sized> Made for Loaded<'static, T> {
    type Source = T;

    fn make(source: Self, _: Option<&Self>, _: &mut Context<'_>) -> Result<Self> {
        Ok(source)
    }
}

/// The surroundings of the asset that something is made of.
pub(crate) struct Context<'a> {
    id: &'a AssetId,
    resources: &'a Resources,
    reports: &'a mut Reports,
}

impl Context<'_> {
    pub(crate) fn read(&self, buffer: &Buffer) -> Result<Vec<u8>> {
        self.resources.with_database(|database| database.read_buffer(buffer))
    }

    pub(crate) fn warn(&mut self, message: impl Into<String>) {
        self.reports.warn(self.id, message);
    }
}

struct Entry<T: Made> {
    handle: Handle<T::Source>,
    /// The handle's revision at the last try.
    revision: u32,
    /// The last good value, or else why there has never been one.
    value: Result<T>,
    has_failed: bool,
}

impl<T: Made> Entry<T> {
    fn load(id: &str, resources: &Resources, reports: &mut Reports) -> Entry<T> {
        let handle = resources.load(id);
        let revision = handle.revision();
        let value = Self::make(&handle, None, resources, reports);
        Entry { handle, revision, has_failed: value.is_err(), value }
    }

    /// Gives the value that is replaced.
    fn reload(&mut self, resources: &Resources, reports: &mut Reports) -> Option<T> {
        self.revision = self.handle.revision();
        let new = Self::make(&self.handle, self.value.as_ref().ok(), resources, reports);
        self.has_failed = new.is_err();
        if self.has_failed && self.value.is_ok() {
            return None;
        }
        std::mem::replace(&mut self.value, new).ok()
    }

    fn make(
        handle: &Handle<T::Source>,
        old: Option<&T>,
        resources: &Resources,
        reports: &mut Reports,
    ) -> Result<T> {
        let id = handle.id();
        let mut context = Context { id, resources, reports };
        let made = handle.wait().and_then(|source| {
            T::make(source, old, &mut context).map_err(|error| error.in_asset(id))
        });
        if let Err(error) = &made {
            let event = if old.is_some() { Event::Failed } else { Event::LoadFailed };
            reports.tell(event(id.clone(), error.clone()));
        }
        made
    }
}

/// All that is made of one type.
struct Shelf<T: Made> {
    entries: HashMap<AssetId, Entry<T>>,
    /// Kept until the next update, since macroquad draws only at the end of a frame.
    retired: Vec<T>,
}

trait AnyShelf: Any {
    fn update(&mut self, retries: bool, resources: &Resources, reports: &mut Reports);
    fn unload(&mut self, id: &str);
}

impl<T: Made> AnyShelf for Shelf<T> {
    fn update(&mut self, retries: bool, resources: &Resources, reports: &mut Reports) {
        self.retired.clear();
        for entry in self.entries.values_mut() {
            if entry.revision != entry.handle.revision() || (retries && entry.has_failed) {
                self.retired.extend(entry.reload(resources, reports));
            }
            if let Ok(value) = &mut entry.value {
                value.update();
            }
        }
    }

    fn unload(&mut self, id: &str) {
        self.retired.extend(self.entries.remove(id).and_then(|entry| entry.value.ok()));
    }
}

#[derive(Default)]
pub(crate) struct Cache {
    shelves: HashMap<TypeId, Box<dyn AnyShelf>>,
}

impl Cache {
    /// Loads it on first use. A failure is kept too, so that it is not tried in every frame.
    pub(crate) fn get<T: Made>(
        &mut self,
        id: &str,
        resources: &Resources,
        reports: &mut Reports,
    ) -> &mut Result<T> {
        let entries = &mut self.shelf::<T>().entries;
        if !entries.contains_key(id) {
            entries.insert(id.into(), Entry::load(id, resources, reports));
        }
        &mut entries.get_mut(id).expect("it was there, or was just added").value
    }

    /// With `retries`, what has failed is tried again even if its asset is the same.
    pub(crate) fn update(&mut self, retries: bool, resources: &Resources, reports: &mut Reports) {
        for shelf in self.shelves.values_mut() {
            shelf.update(retries, resources, reports);
        }
    }

    pub(crate) fn unload(&mut self, id: &str) {
        self.shelves.values_mut().for_each(|shelf| shelf.unload(id));
    }

    fn shelf<T: Made>(&mut self) -> &mut Shelf<T> {
        let empty = || Box::new(Shelf::<T> { entries: HashMap::new(), retired: Vec::new() }) as _;
        let shelf: &mut dyn Any =
            &mut **self.shelves.entry(TypeId::of::<T>()).or_insert_with(empty);
        shelf.downcast_mut().expect("a shelf is filed under its type")
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use asset_registry::{Asset, Database, NewAsset};

    use super::*;
    use crate::reports::invalid;

    #[derive(Asset, Clone, Default)]
    struct Lamp {
        watts: u32,
    }

    /// Stands for an object on the graphics card. It cannot be made of a lamp of 0 watts.
    struct Bulb(Rc<u32>);

    impl Made for Bulb {
        type Source = Lamp;

        fn make(
            lamp: Loaded<'static, Lamp>,
            _: Option<&Bulb>,
            _: &mut Context<'_>,
        ) -> Result<Bulb> {
            if lamp.watts == 0 { Err(invalid("it is dark")) } else { Ok(Bulb(Rc::new(lamp.watts))) }
        }
    }

    struct Room {
        resources: Resources,
        cache: Cache,
        reports: Reports,
    }

    impl Room {
        fn with(watts: u32) -> Room {
            let mut database = Database::in_memory().unwrap();
            database.add(Lamp { watts }, NewAsset::named("Lamp").id("lamp")).unwrap();
            let resources = Resources::new(database);
            Room { resources, cache: Cache::default(), reports: Reports::default() }
        }

        fn bulb(&mut self) -> Option<&Rc<u32>> {
            let bulb = self.cache.get::<Bulb>("lamp", &self.resources, &mut self.reports);
            bulb.as_ref().ok().map(|bulb| &bulb.0)
        }

        /// Gives the failures.
        fn set(&mut self, watts: u32) -> Vec<String> {
            self.resources.with_database_mut(|base| base.set("lamp", "watts", watts)).unwrap();
            self.resources.update().into_iter().for_each(|event| self.reports.tell(event));
            self.cache.update(true, &self.resources, &mut self.reports);
            let failure = |event| match event {
                Event::Failed(_, error) => Some(format!("reload: {error}")),
                Event::LoadFailed(_, error) => Some(format!("load: {error}")),
                _ => None,
            };
            self.reports.take().into_iter().filter_map(failure).collect()
        }
    }

    #[test]
    fn a_failed_reload_keeps_the_last_good_value_and_is_told_once() {
        let mut room = Room::with(40);
        assert_eq!(**room.bulb().unwrap(), 40);
        assert_eq!(room.set(0), ["reload: asset `lamp`: it is dark"]);
        assert!(room.set(0).is_empty());
        assert_eq!(**room.bulb().unwrap(), 40);
        assert!(room.set(60).is_empty());
        assert_eq!(**room.bulb().unwrap(), 60);
        assert_eq!(room.set(0).len(), 1);
    }

    #[test]
    fn a_failed_load_is_told_once_and_recovers() {
        let mut room = Room::with(0);
        assert!(room.bulb().is_none());
        assert!(room.bulb().is_none());
        assert_eq!(room.set(0), ["load: asset `lamp`: it is dark"]);
        assert!(room.set(25).is_empty());
        assert_eq!(**room.bulb().unwrap(), 25);
    }

    #[test]
    fn what_is_replaced_or_unloaded_is_freed_one_update_later() {
        let mut room = Room::with(40);
        let first = Rc::downgrade(room.bulb().unwrap());
        room.set(60);
        assert_eq!(first.strong_count(), 1);
        room.set(60);
        assert_eq!(first.strong_count(), 0);

        let second = Rc::downgrade(room.bulb().unwrap());
        room.cache.unload("lamp");
        assert_eq!(second.strong_count(), 1);
        room.set(60);
        assert_eq!(second.strong_count(), 0);
        assert_eq!(room.resources.usage().assets, 0);
    }
}
