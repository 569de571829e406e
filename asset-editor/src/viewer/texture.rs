//! A texture up close, with its channels, its mipmaps, its sprites and their animations.

use asset_import::graph::Evaluator;
use asset_import::media::quads::Sheet;
use asset_import::media::texture::Image;
use asset_import::media::{Bitmap, Texture};
use asset_registry::{Database, Error, ErrorKind, Result};
use egui::{
    Color32, ColorImage, ComboBox, Mesh, Pos2, Rect, Role, Sense, Stroke, StrokeKind,
    TextureFilter, TextureHandle, TextureOptions, Ui, Vec2, WidgetInfo, pos2, vec2,
};

use super::playhead::Playhead;
use crate::draw::decoded;
use crate::theme::{HIGHLIGHT, accent};

const CHANNELS: [&str; 4] = ["R", "G", "B", "A"];

#[derive(Default)]
pub(super) struct TextureView {
    bitmap: Bitmap,
    /// For its sprites and their animations.
    texture: Texture,
    sheet: Sheet,
    face: usize,
    level: usize,
    hidden_channels: [bool; 4],
    hides_sprites: bool,
    playhead: Playhead,
    /// Points for each pixel of the largest level. `None` fits the view.
    zoom: Option<f32>,
    /// From the middle of the view to the middle of the image.
    offset: Vec2,
    uploaded: Option<(Image, [bool; 4], TextureHandle)>,
}

fn in_bytes(count: u64) -> String {
    match count {
        ..1024 => format!("{count} bytes"),
        1024..0x10_0000 => format!("{count} bytes ({:.1} KiB)", count as f64 / 1024.0),
        _ => format!("{count} bytes ({:.1} MiB)", count as f64 / f64::from(0x10_0000)),
    }
}

impl TextureView {
    pub(super) fn load(&mut self, bitmap: Bitmap, texture: Texture) {
        self.sheet = Sheet::new(&texture, drop);
        self.face = self.face.min(bitmap.other_faces.len());
        self.bitmap = bitmap;
        self.texture = texture;
    }

    pub(super) fn show(&mut self, ui: &mut Ui, database: &Database) -> Result<()> {
        let levels = self.bitmap.faces().nth(self.face).unwrap_or_default().to_vec();
        let top =
            levels.first().ok_or_else(|| Error::new(ErrorKind::Invalid, "it has no pixels"))?;
        self.level = self.level.min(levels.len() - 1);
        ui.horizontal_wrapped(|ui| self.toolbar(ui, &levels));
        let duration = |name: &str| self.sheet.duration(name).unwrap_or_default() as f32;
        let animations: Vec<_> = self
            .texture
            .animations
            .iter()
            .map(|animation| (&*animation.name, duration(&animation.name)))
            .collect();
        self.playhead.show(ui, &animations, "The whole sheet");
        let total = self
            .bitmap
            .faces()
            .flatten()
            .map(|level| level.format.size_of(level.width, level.height))
            .sum();
        ui.weak(format!("{} × {}, {:?}, {}", top.width, top.height, top.format, in_bytes(total)));

        let handle = self.upload(ui, database, &levels[self.level])?;
        let sprite = self.playhead.chosen.and_then(|chosen| {
            let frame = self
                .sheet
                .frame(&self.texture.animations[chosen].name, self.playhead.seconds.into());
            frame.ok().map(|frame| frame.sprite)
        });
        let [width, height] =
            sprite.map_or([top.width, top.height], |sprite| self.texture.sprites[sprite].full_size);
        let (response, painter) = ui
            .allocate_painter(ui.available_size().max(vec2(8.0, 8.0)), Sense::CLICK | Sense::DRAG);
        let (area, zoom) =
            self.place(ui, &response, vec2(width as f32, height as f32).max(vec2(1.0, 1.0)));
        let name = sprite.map_or("Texture".to_owned(), |sprite| {
            format!("Sprite {}", self.texture.sprites[sprite].name)
        });
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(format!("{:.0}%", 100.0 * zoom)),
            ..WidgetInfo::labeled(Role::Image, true, &name)
        });
        painter.rect_filled(response.rect, 0.0, ui.visuals().extreme_bg_color);
        chequer(&painter, area.intersect(response.rect));
        match sprite {
            Some(sprite) => painter
                .extend(self.sprite_mesh(sprite, &handle, area.min, zoom).map(egui::Shape::mesh)),
            None => {
                painter.image(
                    handle.id(),
                    area,
                    Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
                    Color32::WHITE,
                );
                self.outline_sprites(ui, &painter, response, area.min, zoom);
            }
        }
        Ok(())
    }

    fn toolbar(&mut self, ui: &mut Ui, levels: &[Image]) {
        for (is_hidden, name) in self.hidden_channels.iter_mut().zip(CHANNELS) {
            let button =
                ui.selectable_label(!*is_hidden, name).accessible_name(format!("Channel {name}"));
            *is_hidden ^= button.on_hover_text("One channel alone shows as grey").clicked();
        }
        ui.separator();
        if levels.len() > 1 {
            let label = |level: usize| {
                format!("Mipmap {level}: {} × {}", levels[level].width, levels[level].height)
            };
            let combo = ComboBox::from_id_salt("level").show_index(
                ui,
                &mut self.level,
                levels.len(),
                label,
            );
            combo.accessible_name("Mipmap");
        }
        if !self.bitmap.other_faces.is_empty() {
            let count = self.bitmap.faces().count();
            ComboBox::from_id_salt("face")
                .show_index(ui, &mut self.face, count, |face| format!("Face {}", face + 1))
                .accessible_name("Face");
        }
        if !self.texture.sprites.is_empty() {
            self.hides_sprites ^= ui
                .selectable_label(
                    !self.hides_sprites,
                    format!("Sprites ({})", self.texture.sprites.len()),
                )
                .clicked();
        }
        for (label, zoom) in [("Fit", None), ("1:1", Some(1.0 / ui.pixels_per_point()))] {
            if ui.button(label).clicked() {
                self.zoom = zoom;
                self.offset = Vec2::ZERO;
            }
        }
    }

    /// Follows the wheel and the drag. It returns where the image is, and the zoom.
    fn place(&mut self, ui: &Ui, response: &egui::Response, size: Vec2) -> (Rect, f32) {
        let mut zoom = self.zoom.unwrap_or(0.94 * (response.rect.size() / size).min_elem());
        let factor =
            ui.input(|input| (input.smooth_scroll_delta.y / 250.0).exp() * input.zoom_delta());
        if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
            let zoomed = (zoom * factor).clamp(0.005, 512.0);
            let from_middle = pointer - response.rect.center();
            self.offset = from_middle + (self.offset - from_middle) * zoomed / zoom;
            zoom = *self.zoom.insert(zoomed);
        }
        self.offset += response.drag_delta();
        (Rect::from_center_size(response.rect.center() + self.offset, size * zoom), zoom)
    }

    fn upload(&mut self, ui: &Ui, database: &Database, image: &Image) -> Result<TextureHandle> {
        if let Some((.., handle)) = self
            .uploaded
            .as_ref()
            .filter(|(own, hidden, _)| own == image && *hidden == self.hidden_channels)
        {
            return Ok(handle.clone());
        }
        let bytes = decoded(&Evaluator::new(database), image, self.bitmap.usage)?;
        let [width, height] = [image.width as usize, image.height as usize];
        // One that is larger than the graphics card takes is thinned out.
        let step = width.max(height).div_ceil(ui.input(|input| input.max_texture_side));
        let rows = bytes.as_chunks::<4>().0.chunks(width).step_by(step);
        let pixels = rows
            .flat_map(|row| row.iter().step_by(step))
            .map(|pixel| filtered(*pixel, self.hidden_channels))
            .collect();
        let options =
            TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };
        let handle = ui.ctx().load_texture(
            "texture",
            ColorImage::new([width.div_ceil(step), height.div_ceil(step)], pixels),
            options,
        );
        Ok(self.uploaded.insert((image.clone(), self.hidden_channels, handle)).2.clone())
    }

    fn sprite_mesh(
        &self,
        sprite: usize,
        handle: &TextureHandle,
        origin: Pos2,
        zoom: f32,
    ) -> Option<Mesh> {
        let quad = self.sheet.quad(sprite, Some([0.0; 2]), [false; 2])?;
        let [left, top, width, height] = quad.area;
        let uvs =
            [[left, top], [left + width, top], [left + width, top + height], [left, top + height]];
        let mut mesh = Mesh::with_texture(handle.id());
        let vertex = |(corner, uv): ([f32; 2], [f32; 2])| egui::epaint::Vertex {
            pos: origin + Vec2::from(corner) * zoom,
            uv: uv.into(),
            color: Color32::WHITE,
        };
        mesh.vertices.extend(quad.corners.into_iter().zip(uvs).map(vertex));
        mesh.indices.extend([0, 1, 2, 0, 2, 3]);
        Some(mesh)
    }

    fn outline_sprites(
        &self,
        ui: &Ui,
        painter: &egui::Painter,
        response: egui::Response,
        origin: Pos2,
        zoom: f32,
    ) {
        let mut hovered = None;
        for sprite in self.texture.sprites.iter().filter(|_| !self.hides_sprites) {
            let [start, size] =
                [sprite.position, sprite.size].map(|[x, y]| vec2(x as f32, y as f32) * zoom);
            let rect = Rect::from_min_size(origin + start, size);
            let is_hovered = response.hover_pos().is_some_and(|pointer| rect.contains(pointer));
            painter.rect_stroke(
                rect,
                0.0,
                Stroke::new(1.0, if is_hovered { HIGHLIGHT } else { accent(ui) }),
                StrokeKind::Inside,
            );
            hovered = is_hovered.then_some(sprite).or(hovered);
        }
        if let Some(sprite) = hovered {
            response.on_hover_text_at_pointer(format!(
                "{}, {} × {}",
                sprite.name, sprite.size[0], sprite.size[1]
            ));
        }
    }
}

fn filtered(pixel: [u8; 4], hidden: [bool; 4]) -> Color32 {
    if let (1, Some(only)) = (
        hidden.iter().filter(|is_hidden| !**is_hidden).count(),
        hidden.iter().position(|is_hidden| !is_hidden),
    ) {
        return Color32::from_gray(pixel[only]);
    }
    let shown =
        |channel: usize, otherwise: u8| if hidden[channel] { otherwise } else { pixel[channel] };
    Color32::from_rgba_unmultiplied(shown(0, 0), shown(1, 0), shown(2, 0), shown(3, 255))
}

/// What shows through where the image is transparent.
fn chequer(painter: &egui::Painter, rect: Rect) {
    const SIDE: f32 = 16.0;
    painter.rect_filled(rect, 0.0, Color32::from_gray(96));
    for row in 0..(rect.height() / SIDE).ceil() as usize {
        for column in (row % 2..(rect.width() / SIDE).ceil() as usize).step_by(2) {
            let square = Rect::from_min_size(
                rect.min + vec2(column as f32, row as f32) * SIDE,
                Vec2::splat(SIDE),
            );
            painter.rect_filled(square.intersect(rect), 0.0, Color32::from_gray(128));
        }
    }
}
