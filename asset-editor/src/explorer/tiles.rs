//! The assets as a grid of thumbnails.

use asset_registry::{AssetInfo, Database};
use egui::{Align2, FontId, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use super::{AssetExplorer, Listing};
use crate::Session;
use crate::rows::{Shown, list, paint_in};

const NARROWEST: f32 = 78.0;
const HEIGHT: f32 = 88.0;
const CAPTION: f32 = 20.0;

impl AssetExplorer {
    pub(super) fn tiles(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
        listing: &Listing,
        reveal: Option<usize>,
    ) {
        let across = ((ui.available_width() - 10.0) / NARROWEST).max(1.0) as usize;
        list(
            ui,
            HEIGHT,
            listing.lines.len().div_ceil(across),
            reveal.map(|place| place / across),
            |ui, row| {
                let (_, line) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
                let size = vec2(line.width() / across as f32, HEIGHT);
                let assets = listing.lines[row * across..]
                    .iter()
                    .take(across)
                    .filter_map(|line| listing.asset_at(line));
                for (column, info) in assets.enumerate() {
                    let rect =
                        Rect::from_min_size(line.min + vec2(column as f32 * size.x, 0.0), size);
                    let shown = self.tile(ui, database, session, info, rect.shrink(2.0));
                    self.follow_pointer(ui, database, session, listing, info, &shown);
                }
            },
        );
    }

    fn tile(
        &self,
        ui: &Ui,
        database: &Database,
        session: &mut Session,
        info: &AssetInfo,
        rect: Rect,
    ) -> Shown {
        let is_selected = self.selected.contains(&info.id);
        let response = ui.interact(rect, ui.scope_id().with(&info.id), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| {
            WidgetInfo::selected(Role::ListItem, true, is_selected, format!("Tile {}", info.name))
        });
        let visuals = ui.visuals();
        if is_selected || response.hovered() {
            ui.painter().rect_filled(
                rect,
                4.0,
                if is_selected { visuals.selection.bg_fill } else { visuals.faint_bg_color },
            );
        }
        let (picture, caption) = rect.split_top_bottom_at_y(rect.bottom() - CAPTION);
        let square =
            Rect::from_center_size(picture.center(), vec2(1.0, 1.0) * (picture.height() - 4.0));
        let icon = session.icon(database, &info.id, &info.type_name);
        icon.paint(
            ui,
            if matches!(icon, crate::rows::Icon::Picture(_)) {
                square
            } else {
                square.shrink(12.0)
            },
        );
        paint_in(
            ui,
            caption,
            &info.name,
            (FontId::proportional(11.5), visuals.text_color()),
            Align2::CENTER_CENTER,
        );
        if session.unsaved.contains(&info.id) {
            ui.painter().circle_filled(
                rect.right_top() + vec2(-6.0, 6.0),
                3.5,
                visuals.warn_fg_color,
            );
        }
        Shown { response: response.on_hover_text(&info.name), is_toggled: false, text: caption }
    }
}
