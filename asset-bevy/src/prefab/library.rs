//! Holds the plans that are in use, and makes them again as the content changes.

use std::sync::Arc;

use asset_registry::resources::{Event, Handle, LoadState, Loaded};
use asset_registry::{Asset, AssetId, Entity as ContentEntity, Error, ErrorKind, Instance, Result};
use bevy_ecs::prelude::Resource;
use foldhash::{HashMap, HashSet};

use super::Source;
use super::plan::{Plan, Planned};
use super::planner;
use crate::content::{Content, lock};

#[derive(Resource, Default)]
pub(crate) struct Library {
    entries: HashMap<Source, Entry>,
    /// Whether a spawned tree may have another plan than it should.
    pub(super) has_news: bool,
}

struct Entry {
    root: Handle<ContentEntity>,
    state: State,
}

#[derive(Default)]
struct State {
    needs: Needs,
    /// The last one that could be made.
    plan: Option<Arc<Plan>>,
    /// Why none can be made now.
    error: Option<Error>,
    is_current: bool,
    /// Whether an entity has asked for it since the library was last tidied.
    is_wanted: bool,
}

/// The assets beside its own that a plan is made from.
#[derive(Default)]
pub(super) struct Needs(HashMap<AssetId, Handle<dyn Asset>>);

impl Needs {
    pub(super) fn add(&mut self, content: &Content, id: &AssetId) -> &Handle<dyn Asset> {
        self.0.entry(id.clone()).or_insert_with(|| content.load::<dyn Asset>(id))
    }

    /// The prefabs within an instance, whose changes are told only while they are held.
    fn add_prototypes(&mut self, content: &Content, entity: &ContentEntity) {
        for (_, child) in entity.children() {
            if let Some(id) = child.instance_of() {
                self.add(content, id);
            }
            self.add_prototypes(content, child);
        }
    }

    fn are_loading(&self) -> bool {
        self.0.values().any(|handle| handle.state() == LoadState::Loading)
    }
}

pub(super) enum Answer<'a> {
    Waiting,
    Failed(&'a Error),
    Ready(&'a Arc<Plan>),
}

impl Library {
    pub(super) fn ask(&mut self, content: &Content, source: &Source) -> Answer<'_> {
        let entry = self
            .entries
            .entry(source.clone())
            .or_insert_with(|| Entry { root: content.load(source.id()), state: State::default() });
        entry.state.is_wanted = true;
        self.has_news |= entry.update(content, source);
        match &entry.state {
            State { error: Some(error), .. } => Answer::Failed(error),
            State { plan: Some(plan), .. } => Answer::Ready(plan),
            _ => Answer::Waiting,
        }
    }

    pub(crate) fn note_changes(&mut self, changed: &HashSet<&AssetId>) {
        for entry in self.entries.values_mut() {
            let mut used = entry.state.needs.0.keys().chain([entry.root.id()]);
            // What is wrong with a failed one may lie anywhere.
            if entry.state.error.is_some() || used.any(|id| changed.contains(id)) {
                entry.state.is_current = false;
            }
        }
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.entries.values().any(|entry| !entry.state.is_current)
    }

    /// Makes the plans that can be made now, those of preloaded prefabs included.
    pub(super) fn update(&mut self, content: &Content) {
        let mut unplanned = std::mem::take(&mut *lock(&content.0.unplanned));
        for handle in unplanned.extract_if(.., |handle| handle.state() != LoadState::Loading) {
            if handle.cast::<ContentEntity>().get().is_some()
                && name_of(content, handle.id()).is_ok()
            {
                self.ask(content, &Source::Asset(handle.id().clone()));
            }
        }
        lock(&content.0.unplanned).extend(unplanned);
        for (source, entry) in &mut self.entries {
            self.has_news |= entry.update(content, source);
        }
    }

    /// Drops the plans that no entity uses. One stays while something else holds its asset, as a
    /// gun does its bullet, so that the next of them spawns at once.
    pub(super) fn tidy(&mut self) {
        let is_idle = |_: &Source, entry: &mut Entry| {
            let is_spawned =
                entry.state.plan.as_ref().is_some_and(|plan| Arc::strong_count(plan) > 1);
            !std::mem::take(&mut entry.state.is_wanted) && !is_spawned
        };
        // All handles go before any comes back, since idle prefabs may hold each other.
        let idle: Vec<_> = self
            .entries
            .extract_if(is_idle)
            .filter(|(source, _)| matches!(source, Source::Asset(_)))
            .map(|(source, Entry { root, state })| (source, root.downgrade(), state))
            .collect();
        for (source, root, state) in idle {
            self.entries.extend(root.upgrade().map(|root| (source, Entry { root, state })));
        }
    }
}

impl Entry {
    /// Says whether a plan was made.
    fn update(&mut self, content: &Content, source: &Source) -> bool {
        if self.state.is_current || self.state.needs.are_loading() {
            return false;
        }
        let Some(outcome) = self.make_plan(content, source).transpose() else { return false };
        self.state.is_current = true;
        match outcome {
            Ok(plan) => {
                self.state.plan = Some(Arc::new(plan));
                self.state.error = None;
                true
            }
            Err(error) => {
                // The resource manager tells of what it could not load.
                let is_told = self.root.cast::<dyn Asset>().error().is_some();
                if !is_told && self.state.error.as_ref() != Some(&error) {
                    content.report(Event::LoadFailed(source.id().clone(), error.clone()));
                }
                self.state.error = Some(error);
                false
            }
        }
    }

    /// `None` while something is on its way.
    fn make_plan(&mut self, content: &Content, source: &Source) -> Result<Option<Plan>> {
        let asset = match self.root.state() {
            LoadState::Loading => return Ok(None),
            LoadState::Missing(error) | LoadState::Invalid(error) => return Err(error),
            _ => self.root.wait().map(Loaded::into_owned)?,
        };
        let name = name_of(content, source.id())?;
        let mut needs = Needs::default();
        let value = match source {
            Source::Asset(_) => Planned::Asset(asset),
            Source::Instance(first) => {
                let instance = self.refreshed(content, first);
                needs.add_prototypes(content, &instance);
                Planned::Instance(instance)
            }
        };
        let plan = planner::plan(content, source, name, value, &mut needs);
        self.state.needs = needs;
        Ok(plan)
    }

    fn refreshed(
        &self,
        content: &Content,
        first: &Instance<ContentEntity>,
    ) -> Instance<ContentEntity> {
        let mut instance = match self.state.plan.as_ref().map(|plan| &plan.value) {
            Some(Planned::Instance(latest)) => latest.clone(),
            _ => first.clone(),
        };
        // While a file is broken the instance stays as it is, as a loaded asset does.
        if let Err(error) =
            content.resources().with_database(|database| database.refresh(&mut instance))
        {
            content.warn(self.root.id(), error);
        }
        instance
    }
}

/// It is an error if the asset cannot be spawned.
fn name_of(content: &Content, id: &AssetId) -> Result<String> {
    match content.resources().with_database(|database| database.info(id)) {
        Ok(info) if info.is_template => {
            let message = "a template is only derived from; spawn an asset derived from it";
            Err(Error::new(ErrorKind::Invalid, message).in_asset(id))
        }
        Ok(info) => Ok(info.name),
        // It exists only in memory, or keeps its value while its file is broken.
        Err(_) => Ok(id.to_string()),
    }
}
