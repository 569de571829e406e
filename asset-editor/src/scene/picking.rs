//! What a click or a box selects, and the icons of entities that show nothing.

use std::collections::BTreeSet;

use egui::{Align2, Color32, FontId, Pos2, Rect, Role, Sense, Stroke, Ui, WidgetInfo};
use glam::{Mat4, Vec2, Vec3};

use super::navigation::{on_screen, within};
use crate::draw::{Lens, Picture, Sign, Stage};
use crate::theme::HIGHLIGHT;

const RADIUS: f32 = 10.0;
/// More would hide the scene.
const MOST_ICONS: usize = 300;

/// A node's icon in the view.
pub(super) struct Icon {
    node: usize,
    sign: Sign,
    place: Pos2,
    /// Where it shines or looks.
    ahead: Option<Pos2>,
    is_selected: bool,
}

/// `signed` are the nodes that have a sign.
pub(super) fn icons(
    stage: &Stage,
    signed: &[usize],
    lens: &Lens,
    rect: Rect,
    selected: &[(usize, Mat4)],
) -> Vec<Icon> {
    let icon = |node: &usize| {
        let moved = selected.iter().find(|(own, _)| (*own..stage.nodes[*own].end).contains(node));
        let world = moved.map_or(Mat4::IDENTITY, |(_, moved)| *moved) * stage.nodes[*node].world;
        let origin = world.w_axis.truncate();
        let place =
            Some(on_screen(rect, lens.project(origin)?)).filter(|place| rect.contains(*place))?;
        let forward =
            world.transform_vector3(Vec3::NEG_Z).normalize_or_zero() * 30.0 * lens.pixel_at(origin);
        let ahead = lens.project(origin + forward).map(|point| on_screen(rect, point));
        Some(Icon {
            node: *node,
            sign: stage.nodes[*node].sign?,
            place,
            ahead,
            is_selected: moved.is_some(),
        })
    };
    signed.iter().filter_map(icon).take(MOST_ICONS).collect()
}

pub(super) fn paint_icons(ui: &Ui, rect: Rect, stage: &Stage, icons: &[Icon]) {
    let painter = ui.painter_at(rect);
    for Icon { node, sign, place, ahead, is_selected } in icons {
        let (glyph, kind, colour) = match sign {
            Sign::Light => ("☀", "Light", Color32::from_rgb(255, 224, 110)),
            Sign::Camera => ("🎥", "Camera", Color32::from_rgb(170, 210, 255)),
            Sign::Empty => ("➕", "Empty", Color32::LIGHT_GRAY),
        };
        let colour = if *is_selected { HIGHLIGHT } else { colour };
        if let Some(ahead) = ahead.filter(|_| *sign != Sign::Empty) {
            painter.line_segment([*place, ahead], Stroke::new(1.5, colour));
        }
        painter.circle(*place, RADIUS, Color32::from_black_alpha(170), Stroke::new(1.0, colour));
        painter.text(*place, Align2::CENTER_CENTER, glyph, FontId::proportional(11.0), colour);
        let name = &stage.nodes[*node].name;
        let response = ui.interact(
            Rect::from_center_size(*place, egui::Vec2::splat(2.0 * RADIUS)),
            ui.scope_id().with(node),
            Sense::hover(),
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("{kind} {name}")));
        response.on_hover_text(name);
    }
}

/// From 0 to 1 across the view.
pub(super) fn fraction(rect: Rect, place: Pos2) -> Vec2 {
    (within(rect, place) / Vec2::new(rect.width(), rect.height())).clamp(Vec2::ZERO, Vec2::ONE)
}

/// What a click on a node selects: the outermost instance around it, or else the node itself.
fn unit_of(stage: &Stage, node: usize) -> usize {
    let instances = stage.lineage(node).filter(|own| *own != 0 && stage.nodes[*own].is_instance);
    instances.last().unwrap_or(node)
}

/// With `goes_in`, a click on what is selected takes the next entity within it.
pub(super) fn at(
    picture: &Picture,
    rect: Rect,
    icons: &[Icon],
    place: Pos2,
    selected: &[usize],
    goes_in: bool,
) -> Option<usize> {
    let icon =
        icons.iter().rev().find(|icon| icon.place.distance(place) <= RADIUS).map(|icon| icon.node);
    let node = icon.or_else(|| Some(picture.hit(fraction(rect, place))?.0))?;
    let lineage: Vec<usize> = picture.stage.lineage(node).collect();
    let chosen =
        lineage.iter().position(|own| *own != 0 && selected.contains(own)).filter(|_| goes_in);
    Some(
        chosen.map_or_else(
            || unit_of(&picture.stage, node),
            |place| lineage[place.saturating_sub(1)],
        ),
    )
}

pub(super) fn in_box(picture: &Picture, rect: Rect, icons: &[Icon], area: Rect) -> BTreeSet<usize> {
    let shown = picture.owners_in(fraction(rect, area.min), fraction(rect, area.max));
    let signed = icons.iter().filter(|icon| area.contains(icon.place)).map(|icon| icon.node);
    shown
        .into_iter()
        .chain(signed)
        .map(|node| unit_of(&picture.stage, node))
        .filter(|node| *node != 0)
        .collect()
}
