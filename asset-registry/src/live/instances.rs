//! The game's live instances. Only its own thread can reach them, so questions wait for that.

use std::fmt;
use std::sync::mpsc::channel;
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use crate::inherit::{Route, walk};
use crate::merge::Difference;
use crate::metadata::ActionInfo;
use crate::reflect::actions::invoke_at;
use crate::resolve::Resolver;
use crate::resolve::typed::saved_form;
use crate::resources::Resources;
use crate::resources::tuning::{Answer, Question, Tuning, Wish};
use crate::{
    Asset, AssetId, Error, ErrorKind, FieldPath, Instance, OverrideKind, Result, Value, reflect,
};

/// How long a tool waits for the game's next frame.
const PATIENCE: Duration = Duration::from_secs(2);
/// Of instances in a list, and of the differences and the actions of one.
const MOST_LISTED: usize = 10_000;

/// A live instance in a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InstanceInfo {
    /// What the game calls it.
    pub name: String,
    /// The asset that it was made from.
    pub prototype: AssetId,
}

/// A live instance at one moment.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InstanceState {
    /// The asset that it was made from.
    pub prototype: AssetId,
    /// Where it departs from that. The old values are the prototype's.
    pub differences: Vec<Difference>,
    /// Its actions and those of its parts, each with the path of its owner.
    pub actions: Vec<(FieldPath, ActionInfo)>,
}

#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(super) struct Listing {
    name: String,
    prototype: String,
}

impl From<Listing> for InstanceInfo {
    fn from(Listing { name, prototype }: Listing) -> InstanceInfo {
        InstanceInfo { name, prototype: prototype.into() }
    }
}

#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(super) struct Report {
    prototype: String,
    /// The path, the old value and the new.
    differences: Vec<(String, Option<String>, Option<String>)>,
    actions: Vec<(String, ActionInfo)>,
}

impl TryFrom<Report> for InstanceState {
    type Error = Error;

    fn try_from(report: Report) -> Result<InstanceState> {
        let mut state = InstanceState {
            prototype: report.prototype.into(),
            differences: Vec::new(),
            actions: Vec::new(),
        };
        let value = |text: Option<String>| text.map(|text| text.parse::<Value>()).transpose();
        for (path, old, new) in report.differences {
            state.differences.push(Difference {
                path: path.parse()?,
                old: value(old)?,
                new: value(new)?,
            });
        }
        for (path, action) in report.actions {
            state.actions.push((path.parse()?, action));
        }
        Ok(state)
    }
}

pub(super) fn ask(tuning: &Tuning, wish: Wish) -> Result<Value> {
    let wish = Arc::new(wish);
    let (answer, inbox) = channel();
    let mut questions = tuning.questions.lock().unwrap_or_else(PoisonError::into_inner);
    questions.retain(|question| question.wish.strong_count() > 0);
    questions.push(Question { wish: Arc::downgrade(&wish), answer });
    drop(questions);
    let answer = inbox.recv_timeout(PATIENCE).map_err(|_| {
        Error::new(ErrorKind::Busy, "the game is paused, or does not call `show_instances`")
    })?;
    answer(&Resolver::pinned(tuning.content()))
}

/// Takes a game's instances, in [`Resources::show_instances`].
pub struct Instances<'a> {
    wish: &'a Wish,
    listed: Vec<Listing>,
    answer: Option<Answer>,
}

impl Resources {
    /// Shows the game's instances to the tools that are [connected](Self::listen). Call it once a frame.
    ///
    /// `show` adds every instance. It runs only when a tool has asked.
    pub fn show_instances(&self, mut show: impl FnMut(&mut Instances<'_>)) {
        let questions = std::mem::take(
            &mut *self.tuning().questions.lock().unwrap_or_else(PoisonError::into_inner),
        );
        for Question { wish, answer } in questions {
            let Some(wish) = wish.upgrade() else { continue };
            let mut instances = Instances { wish: &wish, listed: Vec::new(), answer: None };
            show(&mut instances);
            // The tool may have gone meanwhile.
            let _ = answer.send(instances.into_answer());
        }
    }
}

impl Instances<'_> {
    /// Adds one under a name that no other has. It changes only if a tool runs one of its actions.
    pub fn add<T: Asset>(&mut self, name: &str, instance: &mut Instance<T>) {
        let prototype = Instance::prototype(instance).clone();
        let copy = |instance: &mut Instance<T>| {
            Ok(Instance { link: instance.link.clone(), value: instance.value.reflect_clone() })
        };
        self.add_foreign(name, &prototype, instance, copy, |instance, path, action| {
            invoke_at(&mut instance.value, path, action)
        });
    }

    /// For an engine that keeps the instance in a form of its own, in `world`.
    #[doc(hidden)]
    pub fn add_foreign<W, T: Asset>(
        &mut self,
        name: &str,
        prototype: &AssetId,
        world: &mut W,
        copy: impl FnOnce(&mut W) -> Result<Instance<T>>,
        run: impl FnOnce(&mut W, &FieldPath, &str) -> Result<()>,
    ) {
        match self.wish {
            _ if self.answer.is_some() => {}
            Wish::List if self.listed.len() < MOST_LISTED => {
                self.listed
                    .push(Listing { name: name.to_owned(), prototype: prototype.to_string() });
            }
            Wish::Inspect { name: wanted } if wanted == name => {
                let copy = copy(world);
                self.answer = Some(Box::new(move |resolver| {
                    Ok(reflect::to_value(&report(resolver, &copy?)?)?)
                }));
            }
            Wish::Run { name: wanted, path, action } if wanted == name => {
                let outcome = run(world, path, action);
                self.answer = Some(Box::new(|_| outcome.map(|()| true.into())));
            }
            _ => {}
        }
    }

    fn into_answer(self) -> Answer {
        match (self.answer, self.wish) {
            (Some(answer), _) => answer,
            (None, Wish::List) => Box::new(move |_| Ok(reflect::to_value(&self.listed)?)),
            (None, Wish::Inspect { name } | Wish::Run { name, .. }) => {
                let error =
                    Error::new(ErrorKind::NotFound, format!("the game has no instance `{name}`"));
                Box::new(|_| Err(error))
            }
        }
    }
}

impl fmt::Debug for Instances<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Instances").finish_non_exhaustive()
    }
}

fn report<T: Asset>(resolver: &Resolver, instance: &Instance<T>) -> Result<Report> {
    let source = &instance.link.source;
    let guide = source.guide(&resolver.registry);
    let old = source.complete(&resolver.registry);
    let new = saved_form(&instance.value)?;
    let text_at = |data: &Value, path: &FieldPath| {
        Some(Route::existing(data, path.steps(), guide)?.get(data)?.to_string())
    };
    let overrides = resolver.instance_overrides(instance)?.into_iter();
    let differences = overrides
        .filter(|found| found.kind != OverrideKind::Stale)
        .map(|found| {
            (found.path.to_string(), text_at(&old, &found.path), text_at(&new, &found.path))
        })
        // An override stays one when the prototype comes to have its value.
        .filter(|(_, old, new)| old != new)
        .take(MOST_LISTED);
    let mut actions = Vec::new();
    walk(&new, None, guide, &mut |node| {
        let own = node
            .guide
            .newtypes()
            .chain(node.guide.type_info(&node.tags))
            .flat_map(|info| &info.actions);
        let path = || node.path.iter().cloned().collect::<FieldPath>().to_string();
        actions
            .extend(own.filter(|_| !node.value.is_null()).map(|action| (path(), action.clone())));
        actions.len() < MOST_LISTED
    });
    Ok(Report { prototype: source.id().to_string(), differences: differences.collect(), actions })
}
