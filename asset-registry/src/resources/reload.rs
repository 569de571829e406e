//! Brings changes of the content into the loaded assets, at a point that the game chooses.

use std::collections::BTreeSet;
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use foldhash::{HashMap, HashSet};

use super::changes::Changes;
use super::loader::{Built, Loader};
use super::slot::{Place, Slot};
use super::table::{Stage, Table};
use super::turn::Turn;
use super::work::{Manager, load};
use super::{Handle, Resources};
use crate::{Asset, AssetId, Error, ErrorKind, Result, reflect};

/// How long an update loads queued assets, where there are no threads to do it.
const LOADING_TIME: Duration = Duration::from_millis(4);

/// A game that never updates must not gather warnings without end.
const MOST_UNTOLD: usize = 10_000;

/// What an [update](Resources::update) did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The content has a new asset.
    Added(AssetId),
    /// The content has lost an asset. Its handles are now missing.
    Removed(AssetId),
    /// A held asset has a new value, from its own file or from one that it inherits from.
    Reloaded(AssetId),
    /// A held asset no longer loads, and keeps the value that it had. Each error is told once.
    Failed(AssetId, Error),
    /// A held asset refers to one that was reloaded or removed, directly or through others.
    DependencyChanged(AssetId),
    /// Something else went wrong, such as reading the project file.
    Problem(Error),
    /// An asset has loaded or reloaded, but an unknown field or variant in it was passed over, or a
    /// field that has no default was missing. Each is told once while the asset is held.
    Warning(AssetId, Error),
    /// An asset that was asked for has become ready, with all that it preloads. One that is dropped
    /// before the update is not told of.
    Loaded(AssetId),
    /// An asset that was asked for is missing or invalid.
    LoadFailed(AssetId, Error),
}

impl Resources {
    /// Starts hot reload: changes to the project's files take effect in [`update`](Self::update).
    /// On packs it does nothing.
    #[cfg(feature = "watch")]
    pub fn watch(&self) -> Result<()> {
        self.with_database_mut(crate::Database::watch)
    }

    /// Gives loaded assets the changes that were [watched](crate::Database::watch) or made through
    /// [`with_database_mut`](Self::with_database_mut). Call it once a frame.
    ///
    /// Values change nowhere else. The changed assets, and what they newly preload, are loaded on
    /// this thread and then all replaced together.
    pub fn update(&self) -> Vec<Event> {
        #[cfg(feature = "watch")]
        let problem = self.with_database_mut(crate::Database::update).err();
        #[cfg(not(feature = "watch"))]
        let problem = None;
        self.apply(problem, false)
    }

    /// Like [`update`](Self::update), but it needs no watcher: it reads every held asset again.
    pub fn reload(&self) -> Vec<Event> {
        self.apply(self.with_database_mut(crate::Database::reload).err(), true)
    }

    fn apply(&self, problem: Option<Error>, is_everything: bool) -> Vec<Event> {
        let receiver = self.0.changes.lock().unwrap_or_else(PoisonError::into_inner);
        let manager = &self.0.manager;
        #[cfg(feature = "live")]
        self.take_tunings();
        let changes = Changes::of(receiver.try_iter().flatten());
        #[cfg(feature = "live")]
        self.merge_files_into_tunings(changes.ids());
        let mut events = Vec::from_iter(problem.map(Event::Problem));
        // What has loaded is told first, since it may be reloaded below.
        manager.lock().tell_settled(&mut events);
        events.extend(changes.arrivals_and_removals());
        let outdated = manager.lock().outdated(&changes, is_everything || changes.is_everything);
        if !outdated.is_empty() {
            let mut loader = Loader::new(&manager.library);
            let built = outdated
                .iter()
                .map(|handle| (handle.slot(), load(&mut loader, handle.slot())))
                .collect();
            let is_told =
                |event: &Event| matches!(event, Event::Removed(id) if changes.has_removed(id));
            events
                .extend(manager.replace(built, false).into_iter().filter(|event| !is_told(event)));
        }
        if self.0.threads.is_empty() && manager.lock().has_queue() {
            let turn = Turn::of(LOADING_TIME);
            manager.drain(&|| turn.goes_on());
        }
        let mut table = manager.lock();
        table.tell_settled(&mut events);
        events.extend(table.untold_problems.drain(..).map(Event::Problem));
        events.extend(
            table.untold_warnings.drain(..).map(|(id, warning)| Event::Warning(id, warning)),
        );
        events
    }
}

impl Table {
    pub(super) fn note_warnings(&mut self, place: Place, warnings: Vec<Error>) {
        if warnings.is_empty() && self[place].more.is_none() {
            return;
        }
        let id = self[place].slot.id.clone();
        let old = std::mem::take(&mut self[place].more().warnings);
        // An edit above it moves a warning to another line.
        let is_new = |new: &&Error| {
            old.iter().all(|old| (old.path(), old.message()) != (new.path(), new.message()))
        };
        let room = MOST_UNTOLD.saturating_sub(self.untold_warnings.len());
        self.untold_warnings.extend(
            warnings.iter().filter(is_new).take(room).map(|warning| (id.clone(), warning.clone())),
        );
        self[place].more().warnings = warnings;
    }

    pub(super) fn note_settled(&mut self, place: Place) {
        self[place].is_untold = true;
        self.newly_settled.push(place);
        // A game that never updates must not gather places without end.
        if self.newly_settled.len() > 2 * self.places() {
            self.newly_settled =
                self.nodes().filter(|node| node.is_untold).map(|node| node.slot.place).collect();
        }
    }

    fn tell_settled(&mut self, events: &mut Vec<Event>) {
        for place in std::mem::take(&mut self.newly_settled) {
            if self.get(place).is_some_and(|node| node.is_untold) {
                let node = &mut self[place];
                node.is_untold = false;
                events.push(match node.error() {
                    Some(error) => Event::LoadFailed(node.slot.id.clone(), error.clone()),
                    None => Event::Loaded(node.slot.id.clone()),
                });
            }
        }
    }

    /// The nodes that these changes may have given another value.
    fn concerned_by(&mut self, changes: &Changes) -> Vec<Place> {
        let heirs = self.heirs.take().unwrap_or_else(|| {
            let mut heirs: HashMap<AssetId, HashSet<Place>> = HashMap::default();
            for node in self.nodes() {
                for source in node.sources() {
                    heirs.entry(source.clone()).or_default().insert(node.slot.place);
                }
            }
            heirs
        });
        // What a failed asset is made from is not known, so any change may have repaired it.
        let mut places: Vec<Place> = self.failed.iter().copied().collect();
        for id in changes.ids() {
            places.extend(self.place_of(id.as_str()));
            places.extend(heirs.get(id).into_iter().flatten());
        }
        self.heirs = Some(heirs);
        places
    }

    /// The settled assets to build again, in order of id. Those on their way are left for a later update.
    fn outdated(&mut self, changes: &Changes, is_everything: bool) -> Vec<Handle<dyn Asset>> {
        let has_changes = changes.ids().next().is_some();
        self.generation += u64::from(is_everything || has_changes);
        let mut places = match (is_everything, has_changes) {
            (true, _) => self.nodes().map(|node| node.slot.place).collect(),
            (false, true) => self.concerned_by(changes),
            (false, false) => Vec::new(),
        };
        let doubtful = std::mem::take(&mut self.doubtful);
        places.extend(doubtful.iter().filter_map(|id| self.place_of(id.as_str())));
        places.retain(|place| !self[*place].is_memory_only());
        let found: BTreeSet<_> =
            places.into_iter().map(|place| (self[place].slot.id.clone(), place)).collect();
        let mut handles = Vec::new();
        for (id, place) in found {
            match self[place].stage {
                Stage::Settled => handles.push(Handle::new(self.retain(place))),
                Stage::Waiting => drop(self.doubtful.insert(id)),
                Stage::Queued | Stage::Building => {}
            }
        }
        handles
    }

    /// All that lead to these assets, in order of id.
    fn holders_of(&self, slots: &[&Arc<Slot>]) -> BTreeSet<AssetId> {
        let mut waiting = Vec::from_iter(slots.iter().map(|slot| slot.place));
        let mut found = BTreeSet::new();
        while let Some(place) = waiting.pop() {
            waiting.extend(
                self[place].held_by().filter(|holder| found.insert(self[*holder].slot.id.clone())),
            );
        }
        found
    }
}

impl Manager {
    /// Gives held slots new values, all at one moment.
    pub(super) fn replace(
        self: &Arc<Self>,
        built: Vec<(&Arc<Slot>, Result<Built>)>,
        is_inserted: bool,
    ) -> Vec<Event> {
        let prepare = |(slot, built): (_, Result<Built>)| {
            let old = Slot::current(slot);
            let is_same = |new: &Built| {
                !is_inserted
                    && old.as_ref().is_some_and(|old| reflect::equal(old.value(), &*new.value))
            };

            (slot, built.as_ref().is_ok_and(is_same), built.map(|built| self.outcome(built)))
        };
        let outcomes: Vec<(&Arc<Slot>, _, _)> = built.into_iter().map(prepare).collect();
        let references = outcomes
            .iter()
            .filter(|outcome| !is_inserted && !outcome.1)
            .filter_map(|outcome| outcome.2.as_ref().ok());
        let needed = references
            .flat_map(|outcome| &outcome.contents.references)
            .filter(|(_, is_preloaded)| *is_preloaded);
        let preloads: Vec<Handle<dyn Asset>> =
            needed.map(|(id, _)| Handle::new(self.lock().acquire(id.as_str(), 0, self))).collect();
        preloads.iter().for_each(|handle| self.wait_for(handle.slot()));

        let mut table = self.lock();
        let mut events = Vec::new();
        let mut changed = Vec::new();
        for (slot, is_same, outcome) in outcomes {
            let place = slot.place;
            let id = slot.id.clone();
            match outcome {
                outcome if table[place].stage != Stage::Settled => table.finish(place, outcome),
                // It was inserted while its file was being looked for.
                outcome if table[place].is_memory_only() && !is_inserted => {
                    table.after.values.extend(outcome.ok().map(|outcome| Arc::new(outcome.value)))
                }
                Ok(outcome) => {
                    let was_broken = table[place].error().is_some();
                    table.describe(place, outcome.contents, outcome.sources);
                    let unused = if is_same {
                        Some(Arc::new(outcome.value))
                    } else {
                        slot.publish(Some(outcome.value))
                    };
                    table.after.values.extend(unused);
                    events.extend((!is_same || was_broken).then_some(Event::Reloaded(id)));
                    changed.extend((!is_same).then_some(slot));
                }
                Err(error) if table[place].error() == Some(&error) => {}
                Err(error) if error.kind() == ErrorKind::NotFound && error.file().is_none() => {
                    let was_there = table[place].error().is_none_or(|old| old.file().is_some());
                    table.describe(place, Default::default(), None);
                    table.set_error(place, Some(error));
                    table.after.values.extend(slot.publish(None));
                    events.extend(was_there.then_some(Event::Removed(id)));
                    changed.extend(was_there.then_some(slot));
                }
                Err(error) => {
                    table.set_error(place, Some(error.clone()));
                    events.push(Event::Failed(id, error));
                }
            }
        }
        events.extend(table.holders_of(&changed).into_iter().map(Event::DependencyChanged));
        drop(table);
        events
    }
}
