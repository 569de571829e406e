//! Runs plans on several threads, and no node whose result is known.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError};

use asset_registry::__private::{Mode, Reader, TypeLookup};
use asset_registry::{Error, ErrorKind, Object, Reflect, Registry, Result, Step, Value, reflect};

use super::node::{Context, Run, code_of};
use super::plan::{Plan, Tap, Task, text};
use super::storage::{Made, Storage};
use super::wiring::{get, put};
use crate::digest::Digest;
use crate::outcome::{guarded, lock, on_threads};

/// What a plan has come to.
#[derive(Default)]
pub(crate) struct Finished {
    /// Each output, with its `$type`.
    pub(crate) results: Object,
    pub(crate) warnings: Vec<String>,
    /// The nodes that ran, because no cache had their results.
    pub(crate) ran: Vec<String>,
    pub(crate) is_by_platform: bool,
}

pub(crate) struct Runner<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) storage: &'a Storage,
    pub(crate) platform: &'a str,
    pub(crate) threads: Option<usize>,
    pub(crate) is_cancelled: &'a AtomicBool,
    /// Counts the plans that have ended.
    pub(crate) done: &'a AtomicUsize,
}

#[derive(Clone, Default)]
struct Given {
    made: Made,
    has_run: bool,
    is_by_platform: bool,
}

/// The state of one plan's tasks.
struct Progress<'a> {
    plan: &'a Plan,
    given: Vec<OnceLock<Result<Given>>>,
    users: Vec<Vec<usize>>,
    /// How many wires each still waits for.
    waits: Vec<AtomicUsize>,
    left: AtomicUsize,
}

/// Equal nodes of different graphs wait for the first, rather than run beside it.
type Turns = Mutex<HashMap<Digest, Arc<Mutex<()>>>>;

impl Runner<'_> {
    pub(crate) fn run(&self, plans: &[&Plan]) -> Vec<Result<Finished>> {
        let (mut all, mut ready, mut count) = (Vec::new(), Vec::new(), 0);
        for (number, plan) in plans.iter().enumerate().rev() {
            let (needed, mut users) = (plan.needed(), vec![Vec::new(); plan.tasks.len()]);
            for (place, task) in plan.tasks.iter().enumerate().filter(|(place, _)| needed[*place]) {
                task.wires.iter().for_each(|(_, tap)| users[tap.task].push(place));
                ready.extend(task.wires.is_empty().then_some((number, place)));
            }
            let left = needed.iter().filter(|it| **it).count();
            self.done.fetch_add(usize::from(left == 0), Relaxed);
            count += left;
            all.push(Progress {
                plan,
                given: plan.tasks.iter().map(|_| OnceLock::new()).collect(),
                users,
                waits: plan.tasks.iter().map(|it| it.wires.len().into()).collect(),
                left: left.into(),
            });
        }
        all.reverse();
        let nodes = plans.iter().flat_map(|it| &it.tasks).filter(|it| it.version.is_some()).count();
        let (queue, changed, turns) =
            (Mutex::new((ready, count)), Condvar::new(), Turns::default());
        let next = || {
            let is_idle = |(ready, left): &mut (Vec<_>, usize)| ready.is_empty() && *left > 0;
            changed
                .wait_while(lock(&queue), is_idle)
                .unwrap_or_else(PoisonError::into_inner)
                .0
                .pop()
        };
        on_threads("graph", self.threads, nodes, || {
            while let Some((number, place)) = next() {
                let progress = &all[number];
                progress.given[place].get_or_init(|| self.task(progress, place, &turns));
                self.done.fetch_add(usize::from(progress.left.fetch_sub(1, Relaxed) == 1), Relaxed);
                let mut queue = lock(&queue);
                let freed = progress.users[place]
                    .iter()
                    .filter(|it| progress.waits[**it].fetch_sub(1, Relaxed) == 1);
                queue.0.extend(freed.map(|user| (number, *user)));
                queue.1 -= 1;
                changed.notify_all();
            }
        });
        all.iter().map(|it| self.finished(it)).collect()
    }

    fn finished(&self, progress: &Progress<'_>) -> Result<Finished> {
        let mut finished = Finished::default();
        for (task, given) in progress.plan.tasks.iter().zip(&progress.given) {
            let Some(given) = given.get().cloned().transpose()? else { continue };
            finished.warnings.extend(
                given.made.warnings.iter().map(|it| format!("the node `{}`: {it}", task.name)),
            );
            finished.ran.extend(given.has_run.then(|| task.name.clone()));
            finished.is_by_platform |= given.is_by_platform;
        }
        for (name, type_name, tap) in &progress.plan.outputs {
            let failed =
                |it: Error| Error::new(it.kind(), format!("the output `{name}`: {}", it.message()));
            let value = progress.tapped(tap).map_err(failed)?;
            if !value.is_null() {
                finished.results.insert(&**name, self.registry.tagged(type_name, &value));
            }
        }
        Ok(finished)
    }

    fn task(&self, progress: &Progress<'_>, place: usize, turns: &Turns) -> Result<Given> {
        let task = &progress.plan.tasks[place];
        let failure = |(_, tap): &(_, Tap)| progress.given[tap.task].get()?.as_ref().err().cloned();
        task.wires.iter().find_map(failure).map_or(Ok(()), Err)?;
        let work = || {
            let mut value = task.value.clone();
            for (end, tap) in &task.wires {
                put(&mut value, end, progress.tapped(tap)?)?;
            }
            Ok(self.give(task, value, turns)?)
        };
        guarded(&task.type_name, work).map_err(|error| {
            let path = if error.path().is_empty() {
                String::new()
            } else {
                format!("`{}`: ", error.path())
            };
            let top = task.name.split('/').next().unwrap_or_default();
            let message = format!("the node `{}` failed: {path}{}", task.name, error.message());
            Error::new(error.kind(), message).under(&["nodes".into(), top.into()])
        })
    }

    fn give(&self, task: &Task, value: Value, turns: &Turns) -> Result<Given> {
        let descriptor = self.registry.descriptor(&task.type_name).ok();
        let Some(version) = task.version else {
            let typed = descriptor
                .filter(|_| !task.wires.is_empty())
                .map(|it| self.typed(task, it, &value))
                .transpose()?;
            let value = typed.map_or(Ok(value), |it| reflect::to_value(&*it))?;
            return Ok(Given { made: Made { value, warnings: Vec::new() }, ..Given::default() });
        };
        let Some((descriptor, code)) = descriptor.and_then(|it| Some((it, code_of(it)?))) else {
            let advice = if task.type_name.starts_with("std.") {
                "enable `texture-nodes` and `mesh-nodes`"
            } else {
                "use the game's own binary"
            };
            let message = format!("this program lacks the code of `{}`; {advice}", task.type_name);
            return Err(Error::new(ErrorKind::UnknownType, message));
        };
        let node = self.typed(task, descriptor, &value)?;
        let content = Digest::of_value(&reflect::to_value(&*node)?);
        let key = Digest::of(format!("{} {version} {content}", task.type_name));
        let turn = Arc::clone(lock(turns).entry(key).or_default());
        let _until_done = lock(&turn);
        self.run_node(&*node, code, [key, Digest::of(format!("{key} {}", self.platform))])
    }

    /// A result is filed under the second key if the node has asked for the platform.
    fn run_node(&self, node: &dyn Reflect, code: Run, keys: [Digest; 2]) -> Result<Given> {
        let known = |place: usize| Some((self.storage.find(keys[place])?, place == 1));
        if let Some((made, is_by_platform)) = known(0).or_else(|| known(1)) {
            return Ok(Given { made, is_by_platform, has_run: false });
        }
        let Runner { storage, platform, is_cancelled, .. } = *self;
        let context = Context {
            storage,
            platform,
            is_cancelled,
            has_asked_platform: false.into(),
            warnings: Mutex::default(),
        };
        context.go_on()?;
        let value = guarded(&node.descriptor().name(), || code(node, &context))?;
        // A node may have passed over the error of a cancelled call.
        context.go_on()?;
        let made = Made { value, warnings: std::mem::take(&mut lock(&context.warnings)) };
        let is_by_platform = context.has_asked_platform.into_inner();
        storage.put(keys[usize::from(is_by_platform)], &made);
        Ok(Given { made, is_by_platform, has_run: true })
    }

    /// A wired number must be in its field's range, but what lies within wired data is not judged.
    fn typed(
        &self,
        task: &Task,
        descriptor: &'static asset_registry::Descriptor,
        value: &Value,
    ) -> Result<Box<dyn Reflect>> {
        let node = Reader::new(self.registry, Mode::Load).build(descriptor, value)?;
        let is_within_wire = |path: &[Step]| {
            let is_named = |step: &Step| step.position().is_none();
            task.wires
                .iter()
                .any(|(end, _)| path.starts_with(end) && path[end.len()..].iter().any(is_named))
        };
        let complaint =
            reflect::validate(&*node).into_iter().find(|it| !is_within_wire(it.path().steps()));
        complaint.map_or(Ok(node), |it| Err(it.into()))
    }
}

impl Progress<'_> {
    fn tapped(&self, tap: &Tap) -> Result<Value> {
        let given = self.given[tap.task]
            .get()
            .expect("it has run before its users")
            .as_ref()
            .map_err(Error::clone)?;
        get(&given.made.value, &tap.path).cloned().map_err(|cause| {
            let from = &self.plan.tasks[tap.task].name;
            Error::new(ErrorKind::NotFound, format!("`{}` of `{from}`: {cause}", text(&tap.path)))
        })
    }
}
