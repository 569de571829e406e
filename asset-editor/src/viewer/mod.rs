//! Shows and plays the inspected asset's media.

mod font;
mod model;
mod playhead;
mod sound;
mod speaker;
mod texture;

use asset_import::graph::CreationGraph;
use asset_import::media::{Bitmap, Font, Sound, Texture};
use asset_registry::{AssetId, Database, Result};
use egui::Ui;

use crate::Session;
use crate::parts::{ENTITY, GRAPH};
use crate::rows::placeholder;

/// A large view of the inspected texture, sound, font, map, model or animation.
#[derive(Default)]
pub struct AssetViewer {
    /// The asset and the session's revision that the view is of.
    shown: Option<(AssetId, u64)>,
    view: Option<Result<View>>,
}

enum View {
    Texture(Box<texture::TextureView>),
    Sound(sound::SoundView),
    Font(Box<font::FontView>),
    Model(Box<model::ModelView>),
}

pub(crate) fn can_view(type_name: &str) -> bool {
    ["std.Texture", "std.Sound", "std.Font", "std.TileMap", "std.DccAsset", ENTITY, GRAPH]
        .contains(&type_name)
}

impl AssetViewer {
    /// Fills `ui` with one frame.
    pub fn show(&mut self, ui: &mut Ui, database: &Database, session: &mut Session) {
        let info = session.subject.ids.first().and_then(|id| database.info(id).ok());
        let Some(info) = info.filter(|info| can_view(&info.type_name)) else {
            *self = AssetViewer::default();
            return placeholder(
                ui,
                "Click a texture, a sound, a font, a map or a model to see or hear it.",
            );
        };
        if self.shown.as_ref() != Some(&(info.id.clone(), session.revision)) {
            let is_same = self.shown.as_ref().is_some_and(|(id, _)| *id == info.id);
            let old = self.view.take().filter(|_| is_same).and_then(Result::ok);
            self.view = Some(View::of(database, &info.id, &info.type_name, old));
            self.shown = Some((info.id, session.revision));
        }
        let outcome = match &mut self.view {
            Some(Ok(View::Texture(view))) => view.show(ui, database),
            Some(Ok(View::Sound(view))) => view.show(ui),
            Some(Ok(View::Font(view))) => view.show(ui),
            Some(Ok(View::Model(view))) => view.show(ui, database, session),
            Some(Err(error)) => return placeholder(ui, &format!("It cannot be shown: {error}")),
            None => return,
        };
        if let Err(error) = outcome {
            self.view = Some(Err(error));
        }
    }

    /// Ends whatever is playing.
    pub fn close(&mut self) {
        *self = AssetViewer::default();
    }
}

impl View {
    /// `old` is the view of the same asset before an edit, whose zoom and choices stay.
    fn of(database: &Database, id: &AssetId, type_name: &str, old: Option<View>) -> Result<View> {
        let graph = (type_name == GRAPH).then(|| database.get::<CreationGraph>(id)).transpose()?;
        let bitmap = graph.and_then(|graph| graph.result::<Bitmap>().cloned());
        if type_name == "std.Texture" || bitmap.is_some() {
            let texture = bitmap
                .is_none()
                .then(|| database.get::<Texture>(id))
                .transpose()?
                .map(|texture| Texture::clone(&texture));
            let bitmap = bitmap.or(texture.as_ref().map(Bitmap::from)).unwrap_or_default();
            let mut view = if let Some(View::Texture(view)) = old { view } else { Box::default() };
            view.load(bitmap, texture.unwrap_or_default());
            return Ok(View::Texture(view));
        }
        Ok(match (type_name, old) {
            ("std.Sound", old) => {
                let sound = Sound::clone(&*database.get(id)?);
                match old {
                    Some(View::Sound(view)) if view.sound == sound => View::Sound(view),
                    _ => View::Sound(sound::SoundView::of(database, sound)?),
                }
            }
            ("std.Font", old) => {
                let sample =
                    if let Some(View::Font(view)) = old { Some(view.sample) } else { None };
                View::Font(
                    font::FontView::of(database, &*database.get::<Font>(id)?, sample)?.into(),
                )
            }
            (_, old) => {
                let mut view =
                    if let Some(View::Model(view)) = old { view } else { Box::default() };
                view.load(database, id)?;
                View::Model(view)
            }
        })
    }
}

impl std::fmt::Debug for AssetViewer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("AssetViewer").field("shown", &self.shown).finish_non_exhaustive()
    }
}
