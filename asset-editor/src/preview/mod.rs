//! Thumbnails and previews, which are drawn on a thread of their own.

mod motif;
mod painter;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use asset_import::graph::Evaluator;
use asset_registry::{AssetId, AssetInfo, Database};
use egui::{
    ColorImage, Context, Role, Sense, TextureHandle, TextureOptions, Ui, Vec2, WidgetInfo, vec2,
};
use motif::Motif;
pub(crate) use painter::wave;

use crate::Session;
use crate::draw::Painter;
use crate::rows::Icon;

const THUMBNAIL: View = View { size: [96, 96], turn: Vec2::ZERO };
/// How long a frame may spend on finding out what to draw.
const EACH_FRAME: Duration = Duration::from_millis(4);
/// A picture that takes longer to work out, as that of a large scene does, is renewed in the user's pauses.
const SLOW: Duration = Duration::from_millis(50);
/// Few, so that what has scrolled out of view is not waited for.
const MOST_UNDER_WAY: usize = 4;
const MOST_KEPT: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
struct View {
    size: [usize; 2],
    /// Around Y and then X, from the usual direction.
    turn: Vec2,
}

/// An asset, and the height of its picture.
type Key = (AssetId, usize);

#[derive(Default)]
struct Picture {
    revision: u64,
    motif: Option<Arc<Motif>>,
    /// What was last asked for.
    drawn: Option<View>,
    is_under_way: bool,
    is_slow: bool,
    texture: Option<TextureHandle>,
    last_used: u64,
}

pub(crate) struct Pictures {
    all: HashMap<Key, Picture>,
    orders: Sender<(Key, Arc<Motif>, View)>,
    results: Receiver<(Key, Option<ColorImage>)>,
    under_way: usize,
    /// Whether a picture has had to wait for another frame.
    is_behind: bool,
    is_paused: bool,
    spent: Duration,
    revision: u64,
    frame: u64,
}

impl Pictures {
    pub(crate) fn new(database: &Database) -> Pictures {
        let ((orders, inbox), (outbox, results), data) =
            (channel::<(Key, Arc<Motif>, View)>(), channel(), Evaluator::new(database));
        let work = move || {
            let mut painter = Painter::new(data);
            for (key, motif, view) in inbox {
                let _ = outbox.send((key, painter::paint(&mut painter, &motif, view)));
            }
        };
        // Without the thread there are only the types' tiles.
        let _ = std::thread::Builder::new().name("previews".into()).spawn(work);
        Pictures {
            all: HashMap::new(),
            orders,
            results,
            under_way: 0,
            is_behind: false,
            is_paused: true,
            spent: Duration::ZERO,
            revision: 0,
            frame: 0,
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.under_way > 0 || self.is_behind
    }

    pub(crate) fn update(&mut self, ctx: &Context, revision: u64, is_paused: bool) {
        self.is_paused = is_paused;
        if self.is_busy() {
            ctx.request_repaint_after(Duration::from_millis(15));
        }
        for (key, image) in self.results.try_iter() {
            self.under_way -= 1;
            let picture = self.all.entry(key).or_default();
            let options = TextureOptions {
                magnification: egui::TextureFilter::Nearest,
                ..TextureOptions::LINEAR
            };
            (picture.texture, picture.is_under_way) =
                (image.map(|it| ctx.load_texture("asset", it, options)), false);
        }
        if self.all.len() > MOST_KEPT {
            self.all.retain(|_, it| it.last_used == self.frame || it.is_under_way);
        }
        (self.revision, self.frame, self.spent, self.is_behind) =
            (revision, self.frame + 1, Duration::ZERO, false);
    }

    pub(crate) fn thumbnail(
        &mut self,
        database: &Database,
        id: &AssetId,
        type_name: &str,
    ) -> Option<TextureHandle> {
        self.picture(database, id, type_name, THUMBNAIL)?.texture.clone()
    }

    /// The old picture stays until the new one is there.
    fn picture(
        &mut self,
        database: &Database,
        id: &AssetId,
        type_name: &str,
        view: View,
    ) -> Option<&Picture> {
        let key = motif::may_have_one(type_name).then(|| (id.clone(), view.size[1]))?;
        let picture = self.all.entry(key.clone()).or_default();
        picture.last_used = self.frame;
        let has_time = self.spent < EACH_FRAME && (self.is_paused || !picture.is_slow);
        if picture.revision != self.revision && has_time {
            let start = Instant::now();
            let motif = Motif::of(database, id, type_name);
            // Another panel may have resolved the scene already, so its size counts too.
            picture.is_slow =
                start.elapsed() > SLOW || motif::is_large_scene(database, id, type_name);
            // A picture that failed may have lacked a buffer that is there now.
            if motif.as_ref() != picture.motif.as_deref() || picture.texture.is_none() {
                picture.texture.take_if(|_| motif.is_none());
                (picture.motif, picture.drawn) = (motif.map(Arc::new), None);
            }
            (picture.revision, self.spent) = (self.revision, self.spent + start.elapsed());
        }
        let wanted = picture.motif.clone().filter(|_| picture.drawn != Some(view));
        self.is_behind |= picture.revision != self.revision || wanted.is_some();
        if let Some(motif) =
            wanted.filter(|_| !picture.is_under_way && self.under_way < MOST_UNDER_WAY)
        {
            (picture.drawn, picture.is_under_way) =
                (Some(view), self.orders.send((key, motif, view)).is_ok());
            self.under_way += usize::from(picture.is_under_way);
        }
        Some(picture)
    }
}

/// A large picture. A drag turns a model.
#[derive(Debug, Default)]
pub(crate) struct Preview {
    turn: Vec2,
}

impl Preview {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        database: &Database,
        session: &mut Session,
        info: &AssetInfo,
        height: f32,
    ) {
        let room = vec2(ui.available_width(), height);
        // In steps, so that resizing a panel does not draw every size. Twice the pixels smooth the edges.
        let size = [room.x, room.y]
            .map(|it| ((it * ui.pixels_per_point().max(2.0)) as usize).clamp(128, 1600) / 32 * 32);
        let view = View { size, turn: self.turn };
        let Some(picture) = session
            .pictures
            .picture(database, &info.id, &info.type_name, view)
            .filter(|it| it.motif.is_some())
        else {
            return;
        };
        let (rect, response) = ui.allocate_exact_size(room, Sense::DRAG);
        ui.painter().rect_filled(rect, 4.0, ui.visuals().extreme_bg_color);
        if let Some(texture) = &picture.texture {
            Icon::Picture(texture.clone()).paint(ui, rect.shrink(4.0));
            response.widget_info(|| {
                WidgetInfo::labeled(Role::Image, true, format!("Preview of {}", info.name))
            });
        }
        let caption = match picture.motif.as_deref() {
            Some(Motif::Wave(sound)) => {
                format!("{:.2} s", sound.frames as f64 / f64::from(sound.sample_rate.max(1)))
            }
            Some(Motif::Image(bitmap)) if let Some(top) = bitmap.levels.first() => {
                let kind = if bitmap.other_faces.is_empty() { "" } else { ", cube map" };
                format!("{} × {}, {:?}{kind}", top.width, top.height, top.format)
            }
            Some(Motif::Stage(stage)) if stage.triangles() > 0 => {
                format!("{} triangles", stage.triangles())
            }
            _ => String::new(),
        };
        crate::rows::paint_text(
            ui,
            rect.shrink(6.0),
            &caption,
            ui.visuals().weak_text_color(),
            egui::Align2::LEFT_BOTTOM,
        );
        if matches!(picture.motif.as_deref(), Some(Motif::Stage(_))) {
            self.turn += response.on_hover_cursor(egui::CursorIcon::Grab).drag_delta() / 80.0;
        }
        ui.add_space(4.0);
    }
}
