//! Every asset that the manager has, what holds what, and what waits to be loaded.
//!
//! It is used under one lock, where no code of the user's may run. So values and wakers that are
//! done with are set aside, and dealt with once the lock is free.

use std::any::TypeId;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::task::Waker;

use foldhash::{HashMap, HashSet};

use super::loader::Sources;
use super::slot::{ById, Place, Replacement, Slot};
use super::work::Manager;
use super::{Handle, Usage};
use crate::{Asset, AssetId, Error};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Queued,
    /// A thread has taken it.
    Building,
    /// Its value waits for those that it preloads.
    Waiting,
    /// Loaded, or failed.
    Settled,
}

pub(super) struct Node {
    pub(super) slot: Arc<Slot>,
    pub(super) stage: Stage,
    pub(super) priority: i32,
    /// Whether it has settled since the last update.
    pub(super) is_untold: bool,
    pub(super) sources: Sources,
    /// Boxed, because most assets have none of it.
    pub(super) more: Option<Box<More>>,
}

#[derive(Default)]
pub(super) struct More {
    /// What it refers to, and so keeps loaded.
    pub(super) holds: Vec<Place>,
    pub(super) held_by: HashSet<Place>,
    /// What it preloads and is not settled yet.
    pub(super) awaited: HashSet<Place>,
    pub(super) unpublished: Option<Box<dyn Asset>>,
    /// Beside a value, it is why the last reload failed.
    pub(super) error: Option<Error>,
    /// Those of its present value, which the game has been told or will be.
    pub(super) warnings: Vec<Error>,
    pub(super) wakers: Vec<Waker>,
    pub(super) bytes: usize,
    /// Its key in the cache, while only that keeps it.
    pub(super) cached_at: Option<u64>,
    pub(super) is_memory_only: bool,
}

#[derive(Default)]
pub(super) struct Table {
    nodes: Vec<Option<Node>>,
    vacant: Vec<Place>,
    by_id: HashSet<ById>,
    /// By priority. It may name nodes that have moved on since.
    queue: BTreeMap<i32, VecDeque<Place>>,
    /// Oldest first.
    pub(super) cache: BTreeMap<u64, Place>,
    pub(super) budget: usize,
    pub(super) bytes: usize,
    pub(super) fallbacks: HashMap<TypeId, Handle<dyn Asset>>,
    /// Counts the updates that found changes.
    pub(super) generation: u64,
    /// Assets that were being built during an update, and so perhaps from old files.
    pub(super) doubtful: HashSet<AssetId>,
    /// For the next update.
    pub(super) untold_warnings: Vec<(AssetId, Error)>,
    pub(super) untold_problems: Vec<Error>,
    /// It may name nodes that have gone since.
    pub(super) newly_settled: Vec<Place>,
    /// The nodes that have an error.
    pub(super) failed: HashSet<Place>,
    /// The nodes that are made from each asset. It is built by the first change, which a shipped game never has.
    pub(super) heirs: Option<HashMap<AssetId, HashSet<Place>>>,
    pub(super) is_closed: bool,
    pub(super) idle_workers: usize,
    pub(super) blocked_callers: usize,
    pub(super) after: Aftermath,
}

/// What is to be done once the lock is free.
#[derive(Default)]
pub(super) struct Aftermath {
    /// Nodes that have lost a holder. These are seen to just before.
    pub(super) unheld: Vec<Place>,
    pub(super) has_new_work: bool,
    pub(super) has_progress: bool,
    pub(super) wakers: Vec<Waker>,
    pub(super) nodes: Vec<Node>,
    pub(super) values: Vec<Replacement>,
}

impl Node {
    pub(super) fn more(&mut self) -> &mut More {
        self.more.get_or_insert_default()
    }

    pub(super) fn error(&self) -> Option<&Error> {
        self.more.as_ref()?.error.as_ref()
    }

    pub(super) fn sources(&self) -> &[AssetId] {
        self.sources.as_deref().map_or(&[], Vec::as_slice)
    }

    pub(super) fn holds(&self) -> &[Place] {
        self.more.as_ref().map_or(&[], |more| &more.holds)
    }

    pub(super) fn held_by(&self) -> impl Iterator<Item = Place> {
        self.more.iter().flat_map(|more| &more.held_by).copied()
    }

    pub(super) fn awaited(&self) -> impl Iterator<Item = Place> {
        self.more.iter().flat_map(|more| &more.awaited).copied()
    }

    pub(super) fn is_memory_only(&self) -> bool {
        self.more.as_ref().is_some_and(|more| more.is_memory_only)
    }
}

impl std::ops::Index<Place> for Table {
    type Output = Node;

    fn index(&self, place: Place) -> &Node {
        self.nodes[place as usize].as_ref().expect("a node is held by whatever names its place")
    }
}

impl std::ops::IndexMut<Place> for Table {
    fn index_mut(&mut self, place: Place) -> &mut Node {
        self.nodes[place as usize].as_mut().expect("a node is held by whatever names its place")
    }
}

impl Table {
    pub(super) fn get(&self, place: Place) -> Option<&Node> {
        self.nodes.get(place as usize)?.as_ref()
    }

    /// A slot's node, unless it has been unloaded.
    pub(super) fn node_of(&self, slot: &Slot) -> Option<&Node> {
        self.get(slot.place).filter(|node| std::ptr::eq(&*node.slot, slot))
    }

    pub(super) fn place_of(&self, id: &str) -> Option<Place> {
        self.by_id.get(id).map(|found| found.0.place)
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().flatten()
    }

    pub(super) fn usage(&self) -> Usage {
        Usage { assets: self.by_id.len(), cached: self.cache.len(), bytes: self.bytes }
    }

    /// The node of an id, which is queued if it is new, and has at least this priority.
    pub(super) fn request(&mut self, id: &str, priority: i32, manager: &Arc<Manager>) -> Place {
        if let Some(place) = self.place_of(id) {
            if priority > self[place].priority {
                self.set_priority(place, priority);
            }
            return place;
        }
        let end =
            || Place::try_from(self.nodes.len()).expect("memory runs out before the places do");
        let place = self.vacant.pop().unwrap_or_else(end);
        let slot = Arc::new(Slot::new(id, place, manager));
        self.by_id.insert(ById(Arc::clone(&slot)));
        let node = Some(Node {
            slot,
            stage: Stage::Queued,
            priority,
            is_untold: false,
            sources: None,
            more: None,
        });
        match self.nodes.get_mut(place as usize) {
            Some(vacant) => *vacant = node,
            None => self.nodes.push(node),
        }
        self.enqueue(place);
        place
    }

    /// Growing the set means visiting every slot in it.
    pub(super) fn reserve(&mut self, count: usize) {
        self.by_id.reserve(count);
        self.nodes.reserve(count.saturating_sub(self.vacant.len()));
    }

    /// One more than any place in use.
    pub(super) fn places(&self) -> usize {
        self.nodes.len()
    }

    /// Counts one more handle, which the caller makes.
    pub(super) fn retain(&mut self, place: Place) -> Arc<Slot> {
        if let Some(key) = self[place].more.as_mut().and_then(|more| more.cached_at.take()) {
            self.cache.remove(&key);
        }
        self[place].slot.handles.fetch_add(1, Relaxed);
        Arc::clone(&self[place].slot)
    }

    pub(super) fn acquire(&mut self, id: &str, priority: i32, manager: &Arc<Manager>) -> Arc<Slot> {
        let place = self.request(id, priority, manager);
        self.retain(place)
    }

    /// Like `acquire`, and no thread will look for it in the content.
    pub(super) fn acquire_for_memory(&mut self, id: &str, manager: &Arc<Manager>) -> Arc<Slot> {
        let slot = self.acquire(id, 0, manager);
        let node = &mut self[slot.place];
        node.more().is_memory_only = true;
        if node.stage == Stage::Queued {
            node.stage = Stage::Building;
        }
        slot
    }

    pub(super) fn enqueue(&mut self, place: Place) {
        self[place].stage = Stage::Queued;
        self.queue.entry(self[place].priority).or_default().push_back(place);
        self.after.has_new_work = true;
    }

    /// What it preloads is raised along with it, but never lowered, because others may need that.
    pub(super) fn set_priority(&mut self, place: Place, priority: i32) {
        let mut waiting = vec![place];
        while let Some(place) = waiting.pop() {
            let has_changed = std::mem::replace(&mut self[place].priority, priority) != priority;
            if has_changed && self[place].stage == Stage::Queued {
                self.enqueue(place);
            }
            waiting.extend(self[place].awaited().filter(|other| self[*other].priority < priority));
        }
    }

    pub(super) fn has_queue(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Takes a queued node for this thread to build.
    pub(super) fn claim(&mut self, place: Place) -> Arc<Slot> {
        self[place].stage = Stage::Building;
        Arc::clone(&self[place].slot)
    }

    /// Claims the most urgent nodes, all of one priority.
    pub(super) fn claim_next(&mut self, most: usize) -> Vec<Arc<Slot>> {
        let mut claimed = Vec::new();
        while claimed.is_empty()
            && let Some((priority, mut places)) = self.queue.pop_last()
        {
            while claimed.len() < most
                && let Some(place) = places.pop_front()
            {
                if self
                    .get(place)
                    .is_some_and(|entry| entry.stage == Stage::Queued && entry.priority == priority)
                {
                    claimed.push(self.claim(place));
                }
            }
            self.queue.extend((!places.is_empty()).then_some((priority, places)));
        }
        claimed
    }

    /// Puts back a node that a thread claimed and did not get to, at the head of its queue.
    pub(super) fn unclaim(&mut self, slot: &Slot) {
        if self
            .node_of(slot)
            .is_some_and(|node| node.stage == Stage::Building && !node.is_memory_only())
        {
            self[slot.place].stage = Stage::Queued;
            self.queue.entry(self[slot.place].priority).or_default().push_front(slot.place);
            (self.after.has_new_work, self.after.has_progress) = (true, true);
        }
    }

    pub(super) fn set_error(&mut self, place: Place, error: Option<Error>) {
        if error.is_some() {
            self.failed.insert(place);
        } else {
            self.failed.remove(&place);
        }
        self[place].more().error = error;
    }

    pub(super) fn set_sources(&mut self, place: Place, sources: Sources) {
        let old = std::mem::replace(&mut self[place].sources, sources);
        let Some(heirs) = &mut self.heirs else { return };
        for source in old.iter().flat_map(|old| old.iter()) {
            if heirs
                .get_mut(source)
                .is_some_and(|places| places.remove(&place) && places.is_empty())
            {
                heirs.remove(source);
            }
        }
        let node = self.nodes[place as usize].as_ref();
        for source in node.into_iter().flat_map(Node::sources) {
            heirs.entry(source.clone()).or_default().insert(place);
        }
    }

    /// Takes a node out, and returns what it held.
    pub(super) fn remove(&mut self, place: Place) -> Vec<Place> {
        self.set_sources(place, None);
        self.failed.remove(&place);
        let mut node =
            self.nodes[place as usize].take().expect("only nodes that exist are unloaded");
        self.by_id.remove(node.slot.id.as_str());
        self.vacant.push(place);
        node.slot.is_loading.store(false, Release);
        let (holds, bytes) = node
            .more
            .as_mut()
            .map(|entry| (std::mem::take(&mut entry.holds), entry.bytes))
            .unwrap_or_default();
        self.bytes -= bytes;
        self.after.nodes.push(node);
        if self.by_id.is_empty() {
            (self.nodes, self.vacant, self.by_id, self.queue, self.newly_settled) =
                Default::default();
        }
        holds
    }
}
