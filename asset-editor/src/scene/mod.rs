//! The open scene as it looks, in which entities are picked, placed and moved.

mod gestures;
mod gizmo;
pub(crate) mod navigation;
mod picking;

use std::sync::Arc;

use asset_registry::{AssetId, Database, FieldPath, Result};
use egui::{Align2, ComboBox, Key, Modifiers, Rect, Role, Sense, Ui, WidgetInfo};
use gestures::Gesture;
use gizmo::Tool;
use glam::{Mat4, vec2};

use crate::Session;
use crate::draw::{Bounds, Camera, Easel, Order, Stage};
use crate::hierarchy::{Commands, scene_or_placeholder};
use crate::parts::{ENTITY, Part, value_at};
use crate::rows::{paint_text, placeholder};
use crate::session::KeyOwner;

const STEPS: [f32; 9] = [0.01, 0.05, 0.1, 0.16, 0.25, 0.5, 1.0, 2.0, 5.0];
const HINT: &str = "Right drag orbits, middle drag pans, the wheel zooms, and F frames.";
const FLAT_HINT: &str = "Right drag pans, the wheel zooms, and F frames.";

/// The scene that the session has [open](Session::open_scene), with gizmos. It needs no graphics card of its own.
pub struct SceneView {
    loaded: Option<Loaded>,
    easel: Easel,
    camera: Camera,
    /// Whether the next picture is to show all, and give the camera.
    frames_all: bool,
    tool: Tool,
    pub(crate) snaps: bool,
    /// In metres.
    pub(crate) step: f32,
    has_grid: bool,
    gesture: Gesture,
}

struct Loaded {
    scene: AssetId,
    revision: u64,
    stage: Result<Arc<Stage>>,
    /// The nodes that have an icon.
    signed: Arc<[usize]>,
    /// The selected entities, and their nodes.
    picked: (Vec<FieldPath>, Vec<usize>),
}

impl Loaded {
    /// The stage as it is now, if only some of its entities need to be read again.
    fn followed(self, session: &Session) -> Option<Stage> {
        let edit = session.local_edit_since(self.revision, &self.scene)?;
        // A warning does not say which entity it is about, and the edit may have mended that one.
        let old = self.stage.ok().filter(|stage| edit.is_move || stage.warnings.is_empty())?;
        let mut stage = Arc::unwrap_or_clone(old);
        for entity in &edit.entities {
            stage.renew(&entity.path, Stage::of(&entity.narrowed, &self.scene).ok()?)?;
        }
        Some(stage)
    }
}

/// What one frame has to work with.
struct Frame<'a> {
    rect: Rect,
    scene: &'a AssetId,
    stage: &'a Arc<Stage>,
    /// The last is the one that the Object Editor shows.
    selected: &'a [usize],
}

impl Default for SceneView {
    fn default() -> SceneView {
        SceneView {
            loaded: None,
            easel: Easel::default(),
            camera: Camera::default(),
            frames_all: true,
            tool: Tool::Move,
            snaps: true,
            step: 0.5,
            has_grid: true,
            gesture: Gesture::None,
        }
    }
}

impl SceneView {
    /// Fills `ui` with one frame.
    pub fn show(&mut self, ui: &mut Ui, database: &mut Database, session: &mut Session) {
        session.dragged_pose = None;
        let Some(info) = scene_or_placeholder(ui, database, session) else { return };
        let scene = &info.id;
        let has_keys =
            session.gives_keys_to(ui, ui.available_rect_before_wrap(), KeyOwner::SceneView);
        if has_keys && self.gesture == Gesture::None {
            Commands { database, session, scene }.keys(ui);
        }
        let wants_framing = ui.horizontal_wrapped(|ui| self.toolbar(ui)).inner;
        let loaded = self.load(database, session, scene);
        let (signed, selected) = (Arc::clone(&loaded.signed), loaded.picked.1.clone());
        let stage = match &loaded.stage {
            Ok(stage) => Arc::clone(stage),
            Err(error) => return placeholder(ui, &format!("It cannot be drawn: {error}")),
        };
        let (response, _) = ui.allocate_painter(
            ui.available_size().max(egui::vec2(8.0, 8.0)),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Scene View"));
        let frame = Frame { rect: response.rect, scene, stage: &stage, selected: &selected };
        let is_under_keys = has_keys
            || (session.key_owner == Some(KeyOwner::Hierarchy)
                && session.gives_keys_to(ui, Rect::NOTHING, KeyOwner::Hierarchy));
        if (is_under_keys && self.keys(ui)) || wants_framing {
            self.frame_selection(&frame);
        }
        self.frames_all &= !navigation::steer(ui, &response, &mut self.camera, false);

        let moves = self.follow_gizmo(ui, &response, database, session, &frame);
        self.draw(ui, database, session, &frame, &moves);
        let lens = navigation::lens_in(self.camera, frame.rect);
        let icons = picking::icons(&stage, &signed, &lens, frame.rect, &moves);
        picking::paint_icons(ui, frame.rect, &stage, &icons);
        self.paint_gizmo(ui, &response, &frame, &moves);
        self.follow_picking(ui, &response, session, &frame, &icons);
        self.take_drop(ui, &response, database, session, &frame);
        response.context_menu(|ui| {
            let path = session.picked().pop().unwrap_or_default();
            let data = session.contents.data(database, scene).unwrap_or_default();
            let part = Part {
                path: path.clone(),
                ..Part::whole("", ENTITY, value_at(&data, &path).cloned().unwrap_or_default())
            };
            Commands { database, session, scene }.menu(ui, &part);
        });
    }

    fn load(&mut self, database: &Database, session: &Session, scene: &AssetId) -> &Loaded {
        let is_other = self.loaded.as_ref().is_none_or(|loaded| loaded.scene != *scene);
        if is_other
            || self.loaded.as_ref().is_some_and(|loaded| loaded.revision != session.revision)
        {
            let followed =
                self.loaded.take().filter(|_| !is_other).and_then(|old| old.followed(session));
            let stage = followed.map_or_else(|| Stage::of(database, scene), Ok).map(Arc::new);
            let nodes = stage.as_ref().map_or(&[][..], |stage| &stage.nodes);
            let signed = (0..nodes.len()).filter(|node| nodes[*node].sign.is_some()).collect();
            if is_other {
                self.camera = Camera {
                    is_flat: stage.as_ref().is_ok_and(|stage| stage.is_flat()),
                    ..Camera::default()
                };
                self.frames_all = true;
                self.easel = Easel::default();
            }
            self.loaded = Some(Loaded {
                scene: scene.clone(),
                revision: session.revision,
                stage,
                signed,
                picked: Default::default(),
            });
        }
        let loaded = self.loaded.as_mut().expect("it has just been loaded");
        let picked = session.picked_children();
        if let Some(stage) = loaded.stage.as_ref().ok().filter(|_| loaded.picked.0 != picked) {
            let nodes = picked.iter().filter_map(|path| stage.find(path)).collect();
            loaded.picked = (picked, nodes);
        }
        loaded
    }

    /// It says whether the selection is to be framed.
    fn toolbar(&mut self, ui: &mut Ui) -> bool {
        for (tool, key) in [(Tool::Move, "W"), (Tool::Rotate, "E"), (Tool::Scale, "R")] {
            ui.selectable_value(&mut self.tool, tool, format!("{tool:?}"))
                .accessible_name(format!("{tool:?} tool"))
                .on_hover_text(key);
        }
        ui.separator();
        ui.toggle_value(&mut self.snaps, "Snap")
            .on_hover_text("To this step, to 15° and to a tenth of the size. Ctrl turns it round");
        let combo =
            ComboBox::from_id_salt("step").selected_text(format!("{} m", self.step)).width(60.0);
        let steps = |ui: &mut Ui| {
            STEPS
                .into_iter()
                .for_each(|step| _ = ui.selectable_value(&mut self.step, step, format!("{step} m")))
        };
        combo.show_ui(ui, steps).response.accessible_name("Snap step");
        ui.separator();
        ui.toggle_value(&mut self.has_grid, "Grid");
        let flat = ui
            .toggle_value(&mut self.camera.is_flat, "2D")
            .on_hover_text("From the front and without perspective, for sprites and maps");
        self.frames_all |= flat.changed();
        ui.button("Frame").on_hover_text("Show the selection, or all (F)").clicked()
    }

    /// It says whether the selection is to be framed.
    fn keys(&mut self, ui: &Ui) -> bool {
        let is_pressed = |key| {
            ui.input_mut(|input| {
                input.modifiers.is_none() && input.consume_key(Modifiers::NONE, key)
            })
        };
        let tools = [(Key::W, Tool::Move), (Key::E, Tool::Rotate), (Key::R, Tool::Scale)];
        if let Some((_, tool)) = tools
            .into_iter()
            .find(|(key, _)| is_pressed(*key))
            .filter(|_| self.gesture == Gesture::None)
        {
            self.tool = tool;
        }
        is_pressed(Key::F)
    }

    fn frame_selection(&mut self, frame: &Frame<'_>) {
        match self.easel.picture().filter(|picture| {
            Arc::ptr_eq(&picture.stage, frame.stage) && !frame.selected.is_empty()
        }) {
            Some(picture) => {
                let bounds = frame
                    .selected
                    .iter()
                    .fold(Bounds::EMPTY, |all, node| all.and(picture.bounds_of(*node)));
                let camera =
                    self.camera.framing(bounds, vec2(frame.rect.width(), frame.rect.height()));
                // With some room around it, for its neighbours and its gizmo.
                self.camera = camera.at_distance(1.6 * camera.distance);
            }
            None => self.frames_all = true,
        }
    }

    fn draw(
        &mut self,
        ui: &Ui,
        database: &Database,
        session: &mut Session,
        frame: &Frame<'_>,
        moves: &[(usize, Mat4)],
    ) {
        let order = Order {
            stage: Arc::clone(frame.stage),
            camera: self.camera,
            frames_all: self.frames_all,
            size: [0; 2],
            has_grid: self.has_grid,
            selected: moves.to_vec(),
        };
        self.easel.show(ui, frame.rect, database, session, order);
        let Some(picture) = self.easel.picture() else { return };
        if self.frames_all && self.easel.is_done() {
            self.camera = picture.lens.camera;
            self.frames_all = false;
            session.is_drawing = true;
            ui.ctx().request_repaint();
        }
        let visuals = ui.visuals();
        let (text, colour) = match picture.warnings.first() {
            Some(warning) => (format!("Left out: {warning}"), visuals.warn_fg_color),
            None if frame.stage.nodes.len() == 1 && frame.stage.shows_nothing() => {
                ("Drag prefabs, models, textures or maps here.".to_owned(), visuals.text_color())
            }
            None if self.camera.is_flat => (FLAT_HINT.to_owned(), visuals.weak_text_color()),
            None => (HINT.to_owned(), visuals.weak_text_color()),
        };
        paint_text(ui, frame.rect.shrink(6.0), &text, colour, Align2::LEFT_BOTTOM);
    }
}

impl std::fmt::Debug for SceneView {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("SceneView").field("camera", &self.camera).finish_non_exhaustive()
    }
}
