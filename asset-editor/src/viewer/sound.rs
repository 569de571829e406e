//! A sound's wave, which can be played from any place.

use std::sync::Arc;

use asset_import::media::{SampleFormat, Sound};
use asset_registry::{Database, Result};
use egui::{
    Color32, ColorImage, Pos2, Rect, Role, Sense, Stroke, TextureHandle, TextureOptions, Ui,
    WidgetInfo, lerp, pos2, vec2,
};

use super::speaker::Speaker;
use crate::preview::wave;
use crate::theme::HIGHLIGHT;

const PICTURE: [usize; 2] = [1200, 320];

pub(super) struct SoundView {
    pub(super) sound: Sound,
    samples: Arc<[f32]>,
    picture: ColorImage,
    texture: Option<TextureHandle>,
    speaker: Option<Speaker>,
    /// From 0 to 1.
    place: f32,
    /// Why the last attempt to play it has failed.
    failure: Option<String>,
}

impl SoundView {
    pub(super) fn of(database: &Database, sound: Sound) -> Result<SoundView> {
        let bytes = database.read_buffer(&sound.samples)?;
        let words = bytes.as_chunks::<4>().0.iter();
        let samples = match sound.format {
            SampleFormat::I16 => bytes
                .as_chunks()
                .0
                .iter()
                .map(|pair| f32::from(i16::from_le_bytes(*pair)) / 32_768.0)
                .collect(),
            SampleFormat::F32 => words.map(|word| f32::from_le_bytes(*word)).collect(),
            _ => words.map(|word| i32::from_le_bytes(*word) as f32 / 2_147_483_648.0).collect(),
        };
        let picture = wave(&sound, &bytes, PICTURE);
        Ok(SoundView {
            sound,
            samples,
            picture,
            texture: None,
            speaker: None,
            place: 0.0,
            failure: None,
        })
    }

    fn play(&mut self) {
        let start =
            (self.sound.frames as f32 * self.place) as usize * usize::from(self.sound.channels);
        self.speaker = None;
        let started = Speaker::play(
            Arc::clone(&self.samples),
            self.sound.channels,
            self.sound.sample_rate,
            start,
        );
        self.failure = started.as_ref().err().cloned();
        self.speaker = started.ok();
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Result<()> {
        let Sound { channels, sample_rate, frames, .. } = self.sound;
        if let Some(speaker) = &self.speaker {
            self.place = speaker.position() as f32 / self.samples.len().max(1) as f32;
            // The device is still playing what it has been given last.
            let tail = sample_rate as usize * usize::from(channels) / 4;
            if speaker.position() > self.samples.len() + tail {
                self.speaker = None;
                self.place = 0.0;
            }
            ui.ctx().request_repaint();
        }
        ui.horizontal(|ui| {
            if ui.button(if self.speaker.is_some() { "Stop" } else { "Play" }).clicked()
                && self.speaker.take().is_none()
            {
                self.play();
            }
            let seconds = frames as f32 / sample_rate.max(1) as f32;
            ui.label(format!("{:.2} of {seconds:.2} s", self.place.min(1.0) * seconds));
            ui.weak(format!(
                "{}, {sample_rate} Hz",
                crate::wording::counted(channels.into(), "channel")
            ));
        });
        if let Some(failure) = &self.failure {
            ui.colored_label(ui.visuals().warn_fg_color, failure);
        }
        let (response, painter) = ui.allocate_painter(
            vec2(ui.available_width(), ui.available_height().clamp(8.0, 320.0)),
            Sense::CLICK,
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Wave"));
        let rect = response.rect;
        let texture = self.texture.get_or_insert_with(|| {
            ui.ctx().load_texture("wave", std::mem::take(&mut self.picture), TextureOptions::LINEAR)
        });
        painter.rect_filled(rect, 3.0, ui.visuals().extreme_bg_color);
        painter.image(
            texture.id(),
            rect,
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        painter.vline(
            lerp(rect.x_range(), self.place.min(1.0)),
            rect.y_range(),
            Stroke::new(1.5, HIGHLIGHT),
        );
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            self.place = (pointer.x - rect.left()) / rect.width();
            self.play();
        }
        Ok(())
    }
}
