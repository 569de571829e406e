//! What is selected, and the way back to what was.

use asset_registry::{AssetId, FieldPath};

use super::Session;

const LONGEST_TRAIL: usize = 100;

/// What the Object Editor shows.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Subject {
    pub(crate) ids: Vec<AssetId>,
    /// The component, child entity or node within them.
    pub(crate) path: FieldPath,
}

/// The panel that was clicked last, and so gets the keys.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum KeyOwner {
    Explorer,
    Hierarchy,
    SceneView,
    Table,
}

#[derive(Default)]
pub(super) struct Trail {
    behind: Vec<Subject>,
    current: Subject,
    ahead: Vec<Subject>,
}

/// The entity that a path is at or in.
pub(crate) fn entity_of(path: &FieldPath) -> FieldPath {
    let pairs = path.steps().chunks_exact(2).take_while(|pair| pair[0].text() == "children");
    pairs.flatten().cloned().collect()
}

impl Session {
    /// The selected entities of the open scene. The Object Editor shows the last.
    pub(crate) fn picked(&self) -> Vec<FieldPath> {
        if self.scene.is_none() || self.subject.ids != self.scene.as_slice() {
            return Vec::new();
        }
        let shown = entity_of(&self.subject.path);
        if self.picked.last() == Some(&shown) { self.picked.clone() } else { vec![shown] }
    }

    /// Those of them that are children, without any that lies below another.
    pub(crate) fn picked_children(&self) -> Vec<FieldPath> {
        let mut picked = self.picked();
        picked.retain(|path| !path.is_empty());
        let all: std::collections::HashSet<FieldPath> = picked.iter().cloned().collect();
        let is_below_another = |path: &FieldPath| {
            let mut lengths = (2..path.steps().len()).step_by(2);
            lengths.any(|length| {
                all.contains(&path.steps()[..length].iter().cloned().collect::<FieldPath>())
            })
        };
        picked.retain(|path| !is_below_another(path));
        picked
    }

    /// With none, the scene itself is shown.
    pub(crate) fn pick(&mut self, entities: Vec<FieldPath>) {
        let path = entities.last().cloned().unwrap_or_default();
        self.subject = Subject { ids: self.scene.iter().cloned().collect(), path };
        self.picked = entities;
    }

    pub(crate) fn toggle_picked(&mut self, entity: FieldPath) {
        let mut picked = self.picked();
        let was_picked = picked.contains(&entity);
        picked.retain(|path| *path != entity && !path.is_empty());
        picked.extend((!was_picked).then_some(entity));
        self.pick(picked);
    }

    pub(super) fn extend_trail(&mut self) {
        let trail = &mut self.trail;
        if trail.current != self.subject && !self.subject.ids.is_empty() && !self.is_pointer_down {
            let left = std::mem::replace(&mut trail.current, self.subject.clone());
            trail.behind.extend((!left.ids.is_empty()).then_some(left));
            trail.behind.drain(..trail.behind.len().saturating_sub(LONGEST_TRAIL));
            trail.ahead.clear();
        }
    }

    pub(super) fn forget_removed(&mut self, id: &AssetId) {
        self.subject.ids.retain(|own| own != id);
        self.scene.take_if(|own| own == id);
        self.trail.behind.retain(|subject| !subject.ids.contains(id));
        self.trail.ahead.retain(|subject| !subject.ids.contains(id));
        self.trail.current.ids.retain(|own| own != id);
    }

    /// Whether there is anything to go back to, and to go forward to.
    pub(crate) fn ways_on_trail(&self) -> [bool; 2] {
        [!self.trail.behind.is_empty(), !self.trail.ahead.is_empty()]
    }

    pub(crate) fn go_back(&mut self) {
        if let Some(earlier) = self.trail.behind.pop() {
            let left = self.go_to(earlier);
            self.trail.ahead.extend(left);
        }
    }

    pub(crate) fn go_forward(&mut self) {
        if let Some(later) = self.trail.ahead.pop() {
            let left = self.go_to(later);
            self.trail.behind.extend(left);
        }
    }

    fn go_to(&mut self, subject: Subject) -> Option<Subject> {
        if let ([only], true) = (&subject.ids[..], subject.path.is_empty()) {
            self.wanted_row = Some((only.clone(), false));
        }
        self.subject = subject.clone();
        Some(std::mem::replace(&mut self.trail.current, subject))
            .filter(|left| !left.ids.is_empty())
    }

    /// Whether the keys go to this panel. A press within `area` gives them to it.
    pub(crate) fn gives_keys_to(
        &mut self,
        ui: &egui::Ui,
        area: egui::Rect,
        panel: KeyOwner,
    ) -> bool {
        if ui.input(|input| input.pointer.any_pressed()) && ui.rect_contains_pointer(area) {
            self.key_owner = Some(panel);
        }
        let is_free = panel == KeyOwner::Table || ui.memory(|memory| memory.focused().is_none());
        self.key_owner == Some(panel)
            && is_free
            && self.dialogs.is_empty()
            && !self.had_dialog
            && !ui.ctx().any_popup_open()
    }
}
