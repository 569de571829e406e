//! Chooses, plays and scrubs an animation.

use egui::{ComboBox, Slider, Ui};

#[derive(Default)]
pub(super) struct Playhead {
    /// A position among the animations.
    pub(super) chosen: Option<usize>,
    pub(super) seconds: f32,
    is_playing: bool,
}

impl Playhead {
    /// Each animation is its name and its duration. `none` is the label for choosing none.
    pub(super) fn show(&mut self, ui: &mut Ui, animations: &[(&str, f32)], none: &str) {
        self.chosen.take_if(|chosen| *chosen >= animations.len());
        if animations.is_empty() {
            return;
        }
        let name_of = |place: usize| match animations[place].0 {
            "" => format!("Animation {}", place + 1),
            name => name.to_owned(),
        };
        ui.horizontal(|ui| {
            let before = self.chosen;
            let combo = ComboBox::from_id_salt("animation")
                .selected_text(self.chosen.map_or(none.to_owned(), name_of));
            let options = |ui: &mut Ui| {
                ui.selectable_value(&mut self.chosen, None, none);
                (0..animations.len()).for_each(|place| {
                    _ = ui.selectable_value(&mut self.chosen, Some(place), name_of(place))
                });
            };
            combo.show_ui(ui, options).response.accessible_name("Animation");
            if ui.button(if self.is_playing { "Pause" } else { "Play" }).clicked() {
                self.is_playing = !self.is_playing;
                self.chosen.get_or_insert(0);
            }
            if self.chosen != before {
                self.seconds = 0.0;
            }
            let Some((_, duration)) = self.chosen.map(|place| animations[place]) else {
                return self.is_playing = false;
            };
            ui.spacing_mut().slider_width = (ui.available_width() - 70.0).max(40.0);
            let slider =
                Slider::new(&mut self.seconds, 0.0..=duration).show_value(false).smart_aim(false);
            self.is_playing &= !ui.add(slider).accessible_name("Time").changed();
            ui.label(format!("{:.2} s", self.seconds));
            if self.is_playing && duration > 0.0 {
                self.seconds = (self.seconds + ui.input(|input| input.stable_dt)) % duration;
                ui.ctx().request_repaint();
            }
        });
    }
}
