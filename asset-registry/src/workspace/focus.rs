//! Edits one entity of a large scene without resolving the others.
//!
//! The edit is tried on a draft in which the scene has no other entities, and the entity is copied
//! back. Whenever that could give another result, the edit is made on the whole scene after all.

use std::sync::Arc;

use super::Workspace;
use crate::content::Placed;
use crate::entity::{CHILDREN, ENTITY};
use crate::format::is_second_format;
use crate::inherit::layer_paths::{Reach, descend};
use crate::inherit::live_keys::written_key_in;
use crate::store::document::Document;
use crate::store::stated::{ADDED, added_in, put_added};
use crate::{AssetId, FieldPath, Key, Result, Step, Value};
use foldhash::HashSet;

/// With no more other entities than this, a draft would save nothing.
const FEW: usize = 64;

pub(crate) struct Focus {
    /// The scene in it has only the entity, and those that lead to it.
    pub(crate) draft: Workspace,
    whole: Placed,
    narrowed: Arc<Document>,
    /// The way to the entity in the scene's file.
    way: Vec<Key>,
}

impl Workspace {
    /// Runs `edit`, which changes an asset at `steps` and nothing else, as a transaction. It gets the id of `id` or of its patch.
    pub(super) fn edit_at(
        &mut self,
        label: &str,
        id: &str,
        steps: &[Step],
        edit: impl Fn(&mut Workspace, &str) -> Result<()>,
    ) -> Result<()> {
        self.transaction(label, |workspace| {
            workspace.in_edited_layer(id, |workspace, id| {
                match workspace
                    .focus(id, steps)
                    .and_then(|focus| focus.edited(|draft| edit(draft, id)))
                {
                    Some(edited) => workspace.put(&id.into(), Some(edited)),
                    None => edit(workspace, id),
                }
            })
        })
    }

    /// `None` unless `steps` lead into one of the many entities that the asset's own file has.
    pub(crate) fn focus(&self, id: &str, steps: &[Step]) -> Option<Focus> {
        steps.first().filter(|step| step.text() == CHILDREN)?;
        let whole = self.resolver.placed(id).ok()?;
        let is_plain_scene = self.snapshot().type_of(&whole.document.header) == Some(ENTITY)
            && whole.document.attached.is_none();
        let mut way = vec![Key::new("data")];
        let (mut data, left_out) = narrowed(whole.document.data()?, steps, &mut way);
        if !is_plain_scene || left_out <= FEW {
            return None;
        }
        let mut narrowed = Document::clone(&whole.document);
        let is_elsewhere = sibling_test(&way[1..]);
        let listed = narrowed.file[ADDED].children().filter_map(Value::as_str);
        let mut added: Vec<FieldPath> = listed
            .filter(|text| !is_elsewhere(text))
            .filter_map(|text| text.parse().ok())
            .collect();
        added.retain(|path| descend(&mut data, path.steps(), Reach::All).is_some());
        put_added(narrowed.keys_mut(), &added);
        *narrowed.file.get_mut("data")? = data;
        // The draft takes its snapshot for the truth, so that must have seen these files.
        for source in narrowed.sources() {
            self.resolver.resolve(source.as_str()).ok()?;
        }
        let narrowed = Arc::new(narrowed);
        let placed = Placed { location: whole.location.clone(), document: Arc::clone(&narrowed) };
        let mut draft = Workspace::draft_of(self.snapshot());
        draft.transaction("", |draft| draft.put(&AssetId::new(id), Some(placed))).ok()?;
        Some(Focus { draft, whole, narrowed, way })
    }
}

impl Focus {
    /// The whole scene with the edit, if that succeeds and stays within the entity.
    fn edited(mut self, edit: impl Fn(&mut Workspace) -> Result<()>) -> Option<Placed> {
        self.draft.transaction("", edit).ok()?;
        let edited = self.draft.resolver.document(self.narrowed.header.id.as_str()).ok()?;
        let entity = self.way.iter().try_fold(&edited.file, |value, key| value.get(key))?;

        // Loops, the size limit and versions concern all the entities of a file.
        let expected = self.with_entity(&self.narrowed, entity)?;
        let mut versions = edited.versions().as_object().into_iter().flat_map(|all| all.iter());
        let stays_within = expected.data() == edited.data()
            && edited.sources() == self.narrowed.sources()
            && self.keeps_its_format(&edited)
            && versions.all(|(name, version)| expected.versions().get(name) == Some(version));
        let mut document =
            self.with_entity(&self.whole.document, entity).filter(|_| stays_within)?;
        if edited.file[ADDED] != self.narrowed.file[ADDED] {
            let in_draft: HashSet<FieldPath> = added_in(&self.narrowed.file).into_iter().collect();
            let mut added = added_in(&document.file);
            added.retain(|path| !in_draft.contains(path));
            put_added(document.keys_mut(), &[added, added_in(&edited.file)].concat());
        }
        Some(Placed { location: self.whole.location, document: document.into() })
    }

    /// The draft falls back to format 1 if only the other entities need 2.
    fn keeps_its_format(&self, edited: &Document) -> bool {
        let before = &self.narrowed.file;
        edited.file["format"] == before["format"]
            || (is_second_format(before) && written_key_in(&before["data"]).is_none())
    }

    fn with_entity(&self, scene: &Document, entity: &Value) -> Option<Document> {
        let mut scene = scene.clone();
        let place = self.way.iter().try_fold(&mut scene.file, |value, key| value.get_mut(key))?;
        place.clone_from(entity);
        Some(scene)
    }
}

/// `entity` with only the children that `steps` lead through, and how many others it had. Their keys are added to `way`.
fn narrowed(entity: &Value, steps: &[Step], way: &mut Vec<Key>) -> (Value, usize) {
    let next = || {
        let [field, name, rest @ ..] = steps else { return None };
        let children = entity.get(CHILDREN).filter(|_| field.text() == CHILDREN)?.as_object()?;
        let name = Key::new(name.text());
        Some((children, children.get(&name)?, name, rest))
    };
    let Some((children, child, name, rest)) = next() else { return (entity.clone(), 0) };
    way.extend([Key::new(CHILDREN), name.clone()]);
    let (child, left_out_below) = narrowed(child, rest, way);
    let markers = children.iter().filter(|(key, _)| key.text().is_none());
    let kept = markers.map(|(key, marker)| (key, marker.clone())).chain([(&name, child)]);
    let mut entity = entity.clone();
    if let Some(place) = entity.get_mut(CHILDREN) {
        *place = Value::object(kept);
    }
    (entity, children.len() - 1 + left_out_below)
}

/// Tells by its text alone that a path leads into a child beside `way`, since parsing them all is slow.
fn sibling_test(way: &[Key]) -> impl Fn(&str) -> bool + use<> {
    let level = |end: usize| {
        let children: FieldPath = way[..end].iter().map(Step::from).collect();
        let is_escaped = |letter: char| letter.is_control() || ['"', '\\'].contains(&letter);
        let name = way[end].text().filter(|name| !name.contains(is_escaped))?;
        Some((children.to_string(), name.to_owned()))
    };
    let levels: Vec<(String, String)> = (1..way.len()).step_by(2).filter_map(level).collect();
    move |text| {
        levels.iter().any(|(children, name)| text.starts_with(children) && !text.contains(name))
    }
}
