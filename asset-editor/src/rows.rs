//! The rows of trees and lists.

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, FontId, Id, Pos2, Rect, Response, Role, ScrollArea, Sense, Shape, Stroke,
    StrokeKind, TextEdit, TextStyle, TextureHandle, Ui, WidgetInfo, pos2, vec2,
};

use crate::theme::{ROW, colour_of};

#[derive(Clone, Default)]
pub(crate) enum Icon {
    #[default]
    None,
    Glyph(&'static str),
    Sign(&'static str, Color32),
    /// A coloured tile, for a type by its stored name.
    Type(String),
    Picture(TextureHandle),
}

#[derive(Default)]
pub(crate) struct Row<'a> {
    pub(crate) label: &'a str,
    pub(crate) detail: &'a str,
    pub(crate) icon: Icon,
    pub(crate) depth: usize,
    /// `None` if it cannot be expanded.
    pub(crate) is_open: Option<bool>,
    pub(crate) is_selected: bool,
    pub(crate) is_unsaved: bool,
    pub(crate) colour: Option<Color32>,
    pub(crate) height: Option<f32>,
}

pub(crate) struct Shown {
    pub(crate) response: Response,
    pub(crate) is_toggled: bool,
    /// Where its label is.
    pub(crate) text: Rect,
}

impl Row<'_> {
    pub(crate) fn show(self, ui: &mut Ui, id: Id) -> Shown {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), self.height.unwrap_or(ROW)));
        let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        let name = if self.is_unsaved {
            format!("{} (unsaved)", self.label)
        } else {
            self.label.to_owned()
        };
        response
            .widget_info(|| WidgetInfo::selected(Role::TreeItem, true, self.is_selected, &name));
        if !self.detail.is_empty() {
            ui.ctx().accesskit_node_builder(id, |node| node.set_description(self.detail));
        }
        let visuals = ui.visuals().clone();
        if self.is_selected || response.hovered() {
            ui.painter().rect_filled(
                rect,
                3.0,
                if self.is_selected { visuals.selection.bg_fill } else { visuals.faint_bg_color },
            );
        }
        let mut left = rect.left() + 2.0 + 14.0 * self.depth as f32;
        let place = Rect::from_x_y_ranges(left..=left + 16.0, rect.y_range());
        let is_toggled = self.is_open.is_some_and(|it| expander(ui, place, id, it, self.label));
        left += if self.is_open.is_some() || self.height.is_none() { 16.0 } else { 2.0 };
        if !matches!(self.icon, Icon::None) {
            let side = rect.height() - 4.0;
            self.icon
                .paint(ui, Rect::from_min_size(pos2(left, rect.top() + 2.0), vec2(side, side)));
            left += side + 6.0;
        }
        let text = Rect::from_x_y_ranges(left..=(rect.right() - 16.0).max(left), rect.y_range());
        let plain =
            if self.is_selected { visuals.strong_text_color() } else { visuals.text_color() };
        let used =
            paint_text(ui, text, self.label, self.colour.unwrap_or(plain), Align2::LEFT_CENTER);
        if text.width() - used > 50.0 {
            let weak =
                if self.is_selected { visuals.text_color() } else { visuals.weak_text_color() };
            paint_text(
                ui,
                text.with_min_x(left + used + 12.0),
                self.detail,
                weak,
                Align2::RIGHT_CENTER,
            );
        }
        if self.is_unsaved {
            ui.painter().circle_filled(
                rect.right_center() - vec2(8.0, 0.0),
                3.5,
                visuals.warn_fg_color,
            );
        }
        Shown { response, is_toggled, text }
    }
}

impl Icon {
    pub(crate) fn paint(&self, ui: &Ui, rect: Rect) {
        let (painter, font) = (ui.painter(), FontId::proportional(0.68 * rect.height()));
        match self {
            Icon::None => {}
            Icon::Glyph(glyph) => {
                _ = painter.text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    glyph,
                    font,
                    ui.visuals().weak_text_color(),
                )
            }
            Icon::Sign(glyph, colour) => {
                painter.text(rect.center(), Align2::CENTER_CENTER, glyph, font, *colour);
            }
            Icon::Type(name) => {
                painter.rect_filled(rect.shrink(1.0), 0.2 * rect.height(), colour_of(name));
                let letter =
                    name.trim_start_matches("std.").chars().next().unwrap_or('?').to_uppercase();
                painter.text(rect.center(), Align2::CENTER_CENTER, letter, font, Color32::WHITE);
            }
            Icon::Picture(picture) => {
                let size = picture.resolution_vec2()
                    * (rect.size() / picture.resolution_vec2()).min_elem();
                painter.image(
                    picture.id(),
                    Rect::from_center_size(rect.center(), size),
                    Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
                    Color32::WHITE,
                );
            }
        }
    }
}

/// A triangle that says whether it was clicked.
pub(crate) fn expander(ui: &Ui, rect: Rect, id: Id, is_open: bool, name: &str) -> bool {
    let response = ui.interact(rect, id.with("expander"), Sense::CLICK);
    let verb = if is_open { "Collapse" } else { "Expand" };
    response.widget_info(|| {
        WidgetInfo::labeled(Role::DisclosureTriangle, true, format!("{verb} {name}"))
    });
    let corners = if is_open {
        [(-4.0, -2.0), (4.0, -2.0), (0.0, 3.0)]
    } else {
        [(-2.0, -4.0), (3.0, 0.0), (-2.0, 4.0)]
    };
    let colour = if response.hovered() {
        ui.visuals().strong_text_color()
    } else {
        ui.visuals().weak_text_color()
    };
    ui.painter().add(Shape::convex_polygon(
        corners.map(|(x, y)| rect.center() + vec2(x, y)).into(),
        colour,
        Stroke::NONE,
    ));
    response.clicked()
}

/// One line that is cut to fit. It returns its width.
pub(crate) fn paint_text(ui: &Ui, rect: Rect, text: &str, colour: Color32, align: Align2) -> f32 {
    paint_in(ui, rect, text, (TextStyle::Body.resolve(ui.style()), colour), align)
}

pub(crate) fn paint_in(
    ui: &Ui,
    rect: Rect,
    text: &str,
    (font, colour): (FontId, Color32),
    align: Align2,
) -> f32 {
    let start = text[..text.floor_char_boundary(400)].replace('\n', " ");
    let mut job = LayoutJob::simple_singleline(start, font, colour);
    job.wrap = TextWrapping::truncate_at_width(rect.width());
    let galley = ui.painter().layout_job(job);
    let place = align.align_size_within_rect(galley.size(), rect);
    ui.painter().galley(place.min, galley, colour);
    place.width()
}

/// Draws only the rows in view, so that a frame costs the same for any `count`.
pub(crate) fn list(
    ui: &mut Ui,
    height: f32,
    count: usize,
    reveal: Option<usize>,
    mut row: impl FnMut(&mut Ui, usize),
) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).animated(false).show_rows(
            ui,
            height,
            count,
            |ui, range| {
                if let Some(place) = reveal {
                    let top = ui.max_rect().top() + height * (place as f32 - range.start as f32);
                    ui.scroll_to_rect(
                        Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + height),
                        None,
                    );
                }
                range.for_each(|place| row(ui, place));
            },
        );
    });
}

pub(crate) fn search_box(ui: &mut Ui, text: &mut String, name: &str) -> Response {
    ui.add(TextEdit::singleline(text).hint_text("🔍 Search").desired_width(ui.available_width()))
        .accessible_name(name)
}

/// Whether `haystack`, which is in lower case, has each word of the search.
pub(crate) fn matcher(search: &str) -> impl Fn(&str) -> bool + use<> {
    let words: Vec<String> = search.split_whitespace().map(str::to_lowercase).collect();
    move |haystack| words.iter().all(|it| haystack.contains(it))
}

/// Outlines a target while something that it `takes` is over it, and gives what is dropped there.
pub(crate) fn dropped<T: Send + Sync + 'static>(
    ui: &Ui,
    target: &Response,
    takes: impl Fn(&T) -> bool,
) -> Option<std::sync::Arc<T>> {
    target.dnd_hover_payload::<T>().filter(|it| takes(it))?;
    ui.painter().rect_stroke(
        target.rect,
        3.0,
        Stroke::new(1.5, crate::theme::accent(ui)),
        StrokeKind::Inside,
    );
    target.dnd_release_payload()
}

/// What an empty panel is for.
pub(crate) fn placeholder(ui: &mut Ui, text: &str) {
    ui.vertical_centered(|ui| {
        ui.add_space(24.0);
        ui.weak(text);
    });
}

pub(crate) fn icon_button(ui: &mut Ui, glyph: &str, name: &str, help: &str) -> Response {
    let button = egui::Button::new(glyph).frame_when_inactive(false).min_size(vec2(20.0, 20.0));
    ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 3.0;
        ui.add(button).accessible_name(name).on_hover_text(help)
    })
    .inner
}
