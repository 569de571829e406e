//! A view that is painted on a thread of its own, so that the panels never wait for it.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use asset_import::graph::Evaluator;
use asset_registry::Database;
use egui::{Color32, Rect, TextureHandle, TextureOptions, Ui, pos2};

use super::{Order, Painter, Picture};
use crate::Session;

/// How long a picture may take while the view is changing.
const QUICK: f32 = 0.04;
/// How long the one may take that stays.
const FINE: f32 = 0.5;

/// Each with the time that it took.
type Pictures = Receiver<(Picture, Duration)>;

#[derive(Default)]
pub(crate) struct Easel {
    thread: Option<(Sender<Order>, Pictures)>,
    /// What was last asked for, with its size in points, and how many pixels it has for each point.
    ordered: Option<(Order, f32)>,
    is_under_way: bool,
    seconds_per_pixel: f32,
    picture: Option<Picture>,
    texture: Option<TextureHandle>,
}

impl Easel {
    /// The latest that is finished, which may be of an older order.
    pub(crate) fn picture(&self) -> Option<&Picture> {
        self.picture.as_ref()
    }

    /// Whether the picture is of the last order.
    pub(crate) fn is_done(&self) -> bool {
        !self.is_under_way && self.picture.is_some()
    }

    /// Fills `rect`, which gives the order its size.
    pub(crate) fn show(
        &mut self,
        ui: &Ui,
        rect: Rect,
        database: &Database,
        session: &mut Session,
        order: Order,
    ) {
        let (orders, pictures) = self.thread.get_or_insert_with(|| start(database));
        if let Ok((mut picture, time)) = pictures.try_recv() {
            self.is_under_way = false;
            self.seconds_per_pixel = time.as_secs_f32() / picture.lens.size.element_product();
            let image = std::mem::take(&mut picture.image);
            self.texture = Some(ui.ctx().load_texture("view", image, TextureOptions::LINEAR));
            self.picture = Some(picture);
        }
        let order = Order { size: [rect.width() as usize, rect.height() as usize], ..order };
        let affordable = |seconds: f32| (seconds / self.seconds_per_pixel / rect.area()).sqrt();
        let density = match &self.ordered {
            _ if self.is_under_way => None,
            Some((last, density)) if last.is_like(&order) => {
                // Twice the pixels smooth the edges.
                let fine = if affordable(FINE) >= 2.0 { 2.0 } else { 1.0 };
                Some(fine)
                    .filter(|fine| fine > density && !ui.input(|input| input.pointer.any_down()))
            }
            _ => Some(affordable(QUICK).clamp(0.4, ui.pixels_per_point().clamp(1.0, 2.0))),
        };
        if let Some(density) = density {
            let size = order.size.map(|side| ((side as f32 * density) as usize).clamp(1, 4096));
            self.is_under_way = orders.send(Order { size, ..order.clone() }).is_ok();
            self.ordered = Some((order, density));
        }
        if self.is_under_way {
            session.is_drawing = true;
            ui.ctx().request_repaint_after(Duration::from_millis(5));
        }
        ui.painter().rect_filled(rect, 0.0, ui.visuals().extreme_bg_color);
        if let Some(texture) = &self.texture {
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            ui.painter().image(texture.id(), rect, whole, Color32::WHITE);
        }
    }
}

fn start(database: &Database) -> (Sender<Order>, Receiver<(Picture, Duration)>) {
    let (orders, inbox) = channel::<Order>();
    let (outbox, pictures) = channel();
    let data = Evaluator::new(database);
    let work = move || {
        let mut painter = Painter::new(data);
        for order in inbox {
            let start = Instant::now();
            let picture = painter.paint(&order);
            outbox.send((picture, start.elapsed())).ok();
        }
    };
    // Without the thread the view stays empty.
    std::thread::Builder::new().name("view".into()).spawn(work).ok();
    (orders, pictures)
}
