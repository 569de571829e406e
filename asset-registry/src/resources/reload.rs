//! Brings changes of the content into the loaded assets, at a point that the game chooses.

use std::collections::BTreeSet;
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use foldhash::HashSet;

use super::slot::{Place, Slot};
use super::table::{Node, Stage, Table};
use super::turn::Turn;
use super::work::{Manager, load};
use super::{Handle, Resources};
use crate::database::loader::{Built, Loader};
use crate::{Asset, AssetId, Change, Error, ErrorKind, Result, reflect};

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

    fn apply(&self, problem: Option<Error>, mut is_everything: bool) -> Vec<Event> {
        let (changes, manager) =
            (self.0.changes.lock().unwrap_or_else(PoisonError::into_inner), &self.0.manager);
        let (mut events, mut changed) =
            (Vec::from_iter(problem.map(Event::Problem)), HashSet::default());
        for change in changes.try_iter().flatten() {
            match &change {
                Change::Added(id) if !changed.contains(id) => events.push(Event::Added(id.clone())),
                Change::Removed(id) if !changed.contains(id) => {
                    events.push(Event::Removed(id.clone()))
                }
                _ => {}
            }
            match change {
                Change::Added(id)
                | Change::Removed(id)
                | Change::Edited(id, _)
                | Change::Organised(id) => drop(changed.insert(id)),
                Change::Inherited(_) => {}
                Change::Settings | Change::Rescanned => is_everything = true,
            }
        }
        let outdated = manager.lock().outdated(&changed, is_everything);
        if !outdated.is_empty() {
            let mut loader = Loader::new(&manager.content);
            let built = outdated
                .iter()
                .map(|handle| (handle.slot(), load(&mut loader, handle.slot())))
                .collect();
            let told: HashSet<AssetId> = events
                .iter()
                .filter_map(|it| if let Event::Removed(id) = it { Some(id.clone()) } else { None })
                .collect();
            events.extend(
                manager
                    .replace(built, false)
                    .into_iter()
                    .filter(|it| !matches!(it, Event::Removed(id) if told.contains(id))),
            );
        }
        if self.0.threads.is_empty() && manager.lock().has_queue() {
            let turn = Turn::of(LOADING_TIME);
            manager.drain(&mut Loader::new(&manager.content), &|| turn.goes_on());
        }
        let untold = std::mem::take(&mut manager.lock().untold);
        events.extend(untold.into_iter().map(|(id, warning)| Event::Warning(id, warning)));
        events
    }
}

impl Table {
    pub(super) fn note_warnings(&mut self, place: Place, warnings: Vec<Error>) {
        if warnings.is_empty() && self[place].more.is_none() {
            return;
        }
        let (id, old) =
            (self[place].slot.id.clone(), std::mem::take(&mut self[place].more().warnings));
        // An edit above it moves a warning to another line.
        let is_new = |new: &&Error| {
            old.iter().all(|old| (old.path(), old.message()) != (new.path(), new.message()))
        };
        let room = MOST_UNTOLD.saturating_sub(self.untold.len());
        self.untold.extend(
            warnings.iter().filter(is_new).take(room).map(|warning| (id.clone(), warning.clone())),
        );
        self[place].more().warnings = warnings;
    }

    /// The settled assets to build again, in order of id. Those on their way are left for a later update.
    fn outdated(
        &mut self,
        changed: &HashSet<AssetId>,
        is_everything: bool,
    ) -> Vec<Handle<dyn Asset>> {
        let has_changes = is_everything || !changed.is_empty();
        if !has_changes && self.doubtful.is_empty() {
            return Vec::new();
        }
        self.generation += u64::from(has_changes);
        let doubtful = std::mem::take(&mut self.doubtful);
        let is_outdated = |node: &&Node| {
            let sources = node.more.iter().flat_map(|more| &more.sources);
            // What a failed asset is made from is not known, so any change may have repaired it.
            is_everything
                || doubtful.contains(&node.slot.id)
                || (has_changes && node.error().is_some())
                || sources.chain([&node.slot.id]).any(|id| changed.contains(id))
        };
        let found = self.nodes().filter(|node| !node.is_memory_only()).filter(is_outdated);
        let found: BTreeSet<_> =
            found.map(|node| (node.slot.id.clone(), node.slot.place)).collect();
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
        let (mut waiting, mut found) =
            (Vec::from_iter(slots.iter().map(|slot| slot.place)), BTreeSet::new());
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
        let references =
            outcomes.iter().filter(|it| !is_inserted && !it.1).filter_map(|it| it.2.as_ref().ok());
        let needed = references
            .flat_map(|it| &it.contents.references)
            .filter(|(_, is_preloaded)| *is_preloaded);
        let preloads: Vec<Handle<dyn Asset>> =
            needed.map(|(id, _)| Handle::new(self.lock().acquire(id.as_str(), 0, self))).collect();
        preloads.iter().for_each(|handle| self.wait_for(handle.slot()));

        let (mut table, mut events, mut changed) = (self.lock(), Vec::new(), Vec::new());
        for (slot, is_same, outcome) in outcomes {
            let (place, id) = (slot.place, slot.id.clone());
            match outcome {
                outcome if table[place].stage != Stage::Settled => table.finish(place, outcome),
                // It was inserted while its file was being looked for.
                outcome if table[place].is_memory_only() && !is_inserted => {
                    table.after.values.extend(outcome.ok().map(|it| Arc::new(it.value)))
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
                    table.describe(place, Default::default(), Vec::new());
                    table[place].more().error = Some(error);
                    table.after.values.extend(slot.publish(None));
                    events.extend(was_there.then_some(Event::Removed(id)));
                    changed.extend(was_there.then_some(slot));
                }
                Err(error) => {
                    table[place].more().error = Some(error.clone());
                    events.push(Event::Failed(id, error));
                }
            }
        }
        events.extend(table.holders_of(&changed).into_iter().map(Event::DependencyChanged));
        drop(table);
        events
    }
}
