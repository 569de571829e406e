//! Colours and spacing, light and dark.

use std::hash::{DefaultHasher, Hash, Hasher};

use egui::ecolor::Hsva;
use egui::{Color32, Context, CornerRadius, Stroke, Theme, Ui, vec2};

pub(crate) const ROW: f32 = 22.0;
/// What is selected in the Scene View and in a chart.
pub(crate) const HIGHLIGHT: Color32 = Color32::from_rgb(255, 160, 40);
/// X, Y and Z.
pub(crate) const AXES: [Color32; 3] = [
    Color32::from_rgb(232, 82, 82),
    Color32::from_rgb(110, 196, 70),
    Color32::from_rgb(74, 140, 245),
];

pub(crate) fn install(ctx: &Context) {
    for theme in [Theme::Dark, Theme::Light] {
        let pick = |dark: u32, light: u32| {
            let [_, red, green, blue] =
                if theme == Theme::Dark { dark } else { light }.to_be_bytes();
            Color32::from_rgb(red, green, blue)
        };
        ctx.style_mut_of(theme, |style| {
            style.spacing.item_spacing = vec2(6.0, 4.0);
            style.spacing.button_padding = vec2(7.0, 2.0);
            style.spacing.scroll = egui::style::ScrollStyle::thin();
            style.spacing.interact_size.y = 20.0;
            style.interaction.selectable_labels = false;
            let visuals = &mut style.visuals;
            (visuals.panel_fill, visuals.window_fill) =
                (pick(0x24272e, 0xf3f4f6), pick(0x2b2f37, 0xffffff));
            (visuals.extreme_bg_color, visuals.faint_bg_color) =
                (pick(0x181a1f, 0xffffff), pick(0x2a2e36, 0xe9ebef));
            visuals.selection.bg_fill = pick(0x2f5a93, 0xbcd7fb);
            visuals.selection.stroke = Stroke::new(1.0, pick(0xe6f0ff, 0x0b3d82));
            (visuals.hyperlink_color, visuals.warn_fg_color) =
                (pick(0x6fb1ff, 0x1561c9), pick(0xf0b44c, 0xa65f00));
            (visuals.error_fg_color, visuals.slider_trailing_fill) =
                (pick(0xff7b72, 0xc62828), true);
            visuals.weak_text_color = Some(pick(0x8d95a3, 0x69707d));
            let widgets = &mut visuals.widgets;
            widgets.noninteractive.fg_stroke.color = pick(0xd0d5dd, 0x22262d);
            widgets.noninteractive.bg_stroke.color = pick(0x383d47, 0xd3d7de);
            widgets.inactive.fg_stroke.color = pick(0xdde1e7, 0x22262d);
            (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) =
                (pick(0x3a404b, 0xd9dde4), pick(0x373c46, 0xe0e3e9));
            (widgets.hovered.bg_fill, widgets.hovered.weak_bg_fill) =
                (pick(0x48505e, 0xcbd1da), pick(0x454c59, 0xd3d8e0));
            for state in [
                &mut widgets.inactive,
                &mut widgets.hovered,
                &mut widgets.active,
                &mut widgets.open,
            ] {
                state.corner_radius = CornerRadius::same(3);
            }
        });
    }
}

/// What marks an override.
pub(crate) fn accent(ui: &Ui) -> Color32 {
    ui.visuals().hyperlink_color
}

/// The same type always has the same colour, and white text reads on it.
pub(crate) fn colour_of(type_name: &str) -> Color32 {
    let mut hasher = DefaultHasher::new();
    type_name.hash(&mut hasher);
    Hsva::new((hasher.finish() % 360) as f32 / 360.0, 0.72, 0.36, 1.0).into()
}
