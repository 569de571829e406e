//! A model with its animations, or a tile map.

use std::sync::Arc;

use asset_import::components::SceneTree;
use asset_import::graph::CreationGraph;
use asset_import::media::DccAsset;
use asset_import::media::scene::DccAnimation;
use asset_registry::{AssetId, Database, Entity, Result};
use egui::{Align2, Role, Sense, Ui, WidgetInfo};

use super::playhead::Playhead;
use crate::Session;
use crate::draw::{Camera, Easel, Order, Posing, Stage};
use crate::rows::paint_text;
use crate::scene::navigation::steer;

#[derive(Default)]
pub(super) struct ModelView {
    id: AssetId,
    animations: Vec<DccAnimation>,
    playhead: Playhead,
    /// The chosen animation's position, and its keys.
    keys: Option<(usize, Vec<u8>)>,
    stage: Arc<Stage>,
    /// The animation and the time that the stage is posed for.
    moment: Option<(usize, f32)>,
    /// `None` until the first picture has found one that shows all.
    camera: Option<Camera>,
    easel: Easel,
}

fn animations_of(database: &Database, id: &AssetId) -> Vec<DccAnimation> {
    if let Ok(scene) = database.get::<DccAsset>(id) {
        return scene.animations.clone();
    }
    let entity = database.get::<Entity>(id).ok();
    let graphs = entity
        .iter()
        .filter_map(|entity| entity.find::<SceneTree>())
        .flat_map(SceneTree::animations);
    graphs
        .filter_map(|graph| database.get::<CreationGraph>(graph).ok()?.result().cloned())
        .collect()
}

impl ModelView {
    pub(super) fn load(&mut self, database: &Database, id: &AssetId) -> Result<()> {
        self.id = id.clone();
        self.animations = animations_of(database, id);
        self.keys = None;
        self.moment = None;
        self.stage = Stage::of(database, id)?.into();
        Ok(())
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        database: &Database,
        session: &mut Session,
    ) -> Result<()> {
        let animations: Vec<_> = self
            .animations
            .iter()
            .map(|animation| (&*animation.name, animation.duration))
            .collect();
        self.playhead.show(ui, &animations, "At rest");
        self.pose(database)?;
        let (response, _) = ui.allocate_painter(
            ui.available_size().max(egui::vec2(8.0, 8.0)),
            Sense::CLICK | Sense::DRAG,
        );
        if let Some(camera) = &mut self.camera {
            steer(ui, &response, camera, true);
        }
        self.camera.take_if(|_| response.double_clicked());
        let whole = Order::of_whole(Arc::clone(&self.stage), [0; 2]);
        let order = Order {
            camera: self.camera.unwrap_or(whole.camera),
            frames_all: self.camera.is_none(),
            ..whole
        };
        self.easel.show(ui, response.rect, database, session, order);
        let Some(picture) = self.easel.picture() else { return Ok(()) };
        if self.camera.is_none() && self.easel.is_done() {
            self.camera = Some(picture.lens.camera);
        }
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "View"));
        let (text, colour) = match picture.warnings.first() {
            Some(warning) => (format!("Left out: {warning}"), ui.visuals().warn_fg_color),
            None if self.stage.shows_nothing() => {
                ("Nothing in it shows.".to_owned(), ui.visuals().text_color())
            }
            None => (
                "Drag to move, scroll to zoom, and double-click to see all.".to_owned(),
                ui.visuals().weak_text_color(),
            ),
        };
        paint_text(ui, response.rect.shrink(6.0), &text, colour, Align2::LEFT_BOTTOM);
        Ok(())
    }

    fn pose(&mut self, database: &Database) -> Result<()> {
        let moment = self.playhead.chosen.map(|chosen| (chosen, self.playhead.seconds));
        if std::mem::replace(&mut self.moment, moment) == moment {
            return Ok(());
        }
        let mut posing = Posing::default();
        if let Some((chosen, seconds)) = moment {
            let animation = &self.animations[chosen];
            let keys = match self.keys.take() {
                Some((own, keys)) if own == chosen => keys,
                _ => database.read_buffer(&animation.buffer)?,
            };
            posing = Posing::at(animation, &keys, seconds)?;
            self.keys = Some((chosen, keys));
        }
        self.stage = Stage::posed(database, &self.id, &posing)?.into();
        Ok(())
    }
}
