//! What the game does with a request. It works on snapshots, and so never waits for the game's thread.

use std::sync::{Arc, Mutex, PoisonError};

use super::instances::ask;
use super::messages::{Fault, File, ListedFile, Page, Request};
use crate::content::tuned::Tunings;
use crate::content::{Entry, Snapshot};
use crate::resolve::Resolver;
use crate::resources::tuning::{Tuning, Wish};
use crate::tools::check;
use crate::workspace::Workspace;
use crate::{
    Asset, AssetId, Change, Described, Error, ErrorKind, FieldPath, Problem, Result, Severity,
    Value, reflect,
};

/// A page of content ends once it has this many bytes.
const PAGE: usize = 8 << 20;

pub(super) struct Answerer {
    tuning: Arc<Tuning>,
    /// Tools edit one at a time.
    turn: Mutex<()>,
}

/// What is done with edits that leave an asset unable to load.
#[derive(Clone, Copy, PartialEq)]
enum IfBroken {
    Refuse,
    /// As with a file that is saved so: the game keeps the old value until the next edit mends it.
    Take,
}

impl Answerer {
    pub(super) fn new(tuning: Arc<Tuning>) -> Answerer {
        Answerer { tuning, turn: Mutex::default() }
    }

    pub(super) fn answer(&self, text: &str) -> Result<Value> {
        match reflect::from_value(&text.parse()?)? {
            Request::Greeting => Ok(true.into()),
            Request::Types => {
                Ok(self.tuning.content().registry().export_types()?.to_string().into())
            }
            Request::Content { after } => Ok(reflect::to_value(&self.page(&after)?)?),
            Request::Replace { files } => {
                let edits = files.into_iter().map(File::into_document).collect::<Result<_>>()?;
                let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
                self.take(edits, IfBroken::Take)
            }
            Request::Set { id, path, value } => {
                let path: FieldPath = path.parse()?;
                self.edit(|draft| draft.set(&id, &path, value.parse::<Value>()?))
            }
            Request::Revert { id, path } => {
                let untuned = self.untuned();
                self.edit(|draft| draft.untune(&AssetId::new(&id), &path.parse()?, &untuned))
            }
            Request::Instances => ask(&self.tuning, Wish::List),
            Request::Inspect { name } => ask(&self.tuning, Wish::Inspect { name }),
            Request::Run { name, path, action } => {
                ask(&self.tuning, Wish::Run { name, path: path.parse()?, action })
            }
        }
    }

    fn untuned(&self) -> Resolver {
        Resolver::pinned(self.tuning.content().with_tuned(Arc::default()))
    }

    fn draft(&self) -> Result<Workspace> {
        let content = self.tuning.content();
        let tuned = Arc::clone(content.tuned());
        Workspace::tuning_draft(content, &tuned.documents)
    }

    fn edit(&self, change: impl FnOnce(&mut Workspace) -> Result<()>) -> Result<Value> {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let mut draft = self.draft()?;
        let changes = draft.observe();
        draft.transaction("", change)?;
        let edited = |change: Change| match change {
            Change::Added(id)
            | Change::Removed(id)
            | Change::Edited(id, _)
            | Change::Organised(id) => {
                Some((id.clone(), draft.resolver.document(id.as_str()).ok()))
            }
            _ => None,
        };
        self.take(changes.try_iter().flatten().filter_map(edited).collect(), IfBroken::Refuse)
    }

    /// Replies with the problems.
    fn take(&self, mut edits: Tunings, if_broken: IfBroken) -> Result<Value> {
        let content = self.tuning.content();
        let mut all = content.tuned().documents.clone();
        all.extend(edits.clone());
        let trial = Resolver::pinned(content.with_tuned(Arc::new(all.into())));
        let mut problems = Vec::new();
        edits.retain(|id, document| {
            let refusal = document.as_ref().and_then(|_| refusal_of(&trial, id));
            let is_taken = refusal.is_none();
            match refusal {
                Some(refusal) => problems.push(Problem::error(refusal.in_asset(id))),
                None if document.is_some() => problems.extend(problems_of(&trial, id)),
                None => {}
            }
            is_taken
        });
        if if_broken == IfBroken::Refuse {
            let errors = problems.iter().filter(|problem| problem.severity == Severity::Error);
            Error::unless_empty(errors.map(|problem| problem.error.clone()))?;
        }
        let untuned = self.untuned();
        for id in edits.keys() {
            if let Ok(base) = untuned.document(id.as_str()) {
                self.tuning.set_base(id, base);
            }
        }
        // An editor finds these by itself: a missing reference, or a graph that must be run again.
        if if_broken == IfBroken::Refuse {
            for found in edits.keys().flat_map(|id| check::asset(&trial, id.as_str())) {
                if problems.iter().all(|known| known.error.message() != found.error.message()) {
                    problems.push(Problem::warning(found.error));
                }
            }
        }
        self.tuning.change(|tunings| tunings.append(&mut edits));
        Ok(reflect::to_value(&problems.into_iter().map(Fault::from).collect::<Vec<_>>())?)
    }

    fn page(&self, after: &str) -> Result<Page> {
        let draft = self.draft()?;
        let snapshot = draft.snapshot();
        let mut page = Page::default();
        let mut size = 0;
        for entry in snapshot.entries().skip_while(|entry| entry.header.id.as_str() <= after) {
            let id = &entry.header.id;
            match draft.resolver.document(id.as_str()) {
                Ok(document) => {
                    let file = File::of(id, Some(&document));
                    size += file.text.as_ref().map_or(0, String::len)
                        + file.attached.as_ref().map_or(0, |bytes| bytes.len());
                    page.files.push(listed(&snapshot, entry, file));
                }
                Err(error) => page.faults.push(Problem::error(error.in_asset(id)).into()),
            }
            if size > PAGE {
                page.last = Some(id.to_string());
                break;
            }
        }
        Ok(page)
    }
}

fn listed(snapshot: &Snapshot, entry: &Entry, file: File) -> ListedFile {
    let package = snapshot.package(&entry.location);
    let (place, level) = snapshot.rank(&file.id).unwrap_or_default();
    // Mods mostly have a package of the same name as the game's, and their patches must keep their order.
    let is_of_a_mod = level > 0 && entry.header.patch.is_some();
    let name = if is_of_a_mod { format!("layer {level}") } else { package.name.clone() };
    let place = place.unwrap_or_default() as u32;
    let rank = if snapshot.source().is_sealed() {
        [u32::from(is_of_a_mod) * level as u32, place]
    } else {
        [place, level as u32]
    };
    ListedFile { file, is_hidden: package.hidden, package: name, rank }
}

/// Why a game that runs from a pack cannot take an asset as a project has it.
fn refusal_of(trial: &Resolver, id: &AssetId) -> Option<Error> {
    let snapshot = trial.content().unlisted();
    let asset = trial.resolve(id.as_str()).ok().filter(|_| snapshot.source().is_sealed())?;
    if let Some(name) = trial.built_type_in_layer(asset) {
        let message =
            format!("`{name}` has a build step, so a game that runs from a pack cannot take it");
        return Some(Error::new(ErrorKind::Invalid, message));
    }
    #[cfg(feature = "packs")]
    if crate::content::buffers::named_in(&asset.data)
        .iter()
        .any(|(_, buffer)| snapshot.open_buffer(buffer).is_err())
    {
        return Some(Error::new(
            ErrorKind::NotFound,
            "it has a buffer that the game's pack lacks; pack again",
        ));
    }
    None
}

/// What the game will meet when it loads the asset, such as a field that its types lack.
fn problems_of(trial: &Resolver, id: &AssetId) -> Vec<Problem> {
    let check = || {
        let asset = trial.resolve(id.as_str())?;
        if !trial.registry.is_linked(&asset.type_name) {
            let message =
                format!("the game lacks the type `{}`, and so has only its data", asset.type_name);
            return Ok(vec![Problem::warning(
                Error::new(ErrorKind::UnknownType, message).in_asset(id),
            )]);
        }
        trial.check_may_load(asset)?;
        trial.build(asset, &asset.data, <dyn Asset>::describe())?;
        Ok(trial.flaws(asset, &asset.data))
    };
    let is_removal = trial
        .document(id.as_str())
        .is_ok_and(|document| document.header.patch.as_ref().is_some_and(|patch| patch.is_removal));
    if is_removal {
        Vec::new()
    } else {
        check().unwrap_or_else(|error: Error| vec![Problem::error(error.in_asset(id))])
    }
}
