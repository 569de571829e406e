//! A column's figures and histogram, and a scatter plot of two columns.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use asset_registry::{Database, FieldPath};
use egui::{
    Align2, ComboBox, Pos2, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, lerp, pos2, vec2,
};

use super::columns::Column;
use super::listing::{Listing, value_in};
use crate::Session;
use crate::rows::paint_text;
use crate::theme::{HIGHLIGHT, accent};
use crate::wording::counted;

/// How long a frame may spend on reading a column.
const EACH_FRAME: Duration = Duration::from_millis(6);
const BARS: usize = 20;
/// In points. A click this near to a dot selects it.
const REACH: f32 = 8.0;

#[derive(Default)]
pub(super) struct Charts {
    /// The number in each row so far, by column.
    numbers: HashMap<FieldPath, Vec<Option<f64>>>,
    /// The session's revision that they are of.
    revision: u64,
    /// The scatter plot's columns, across and up.
    axes: [Option<FieldPath>; 2],
    /// The first corner of a box that is being drawn.
    corner: Option<Pos2>,
}

/// The least and the greatest of some numbers.
#[derive(Clone, Copy)]
struct Span(f64, f64);

impl Span {
    fn of(numbers: &[Option<f64>]) -> Option<Span> {
        let all = || numbers.iter().flatten().copied();
        all().reduce(f64::min).zip(all().reduce(f64::max)).map(|(least, most)| Span(least, most))
    }

    /// From 0 to 1.
    fn fraction(self, number: f64) -> f32 {
        if self.0 == self.1 { 0.5 } else { ((number - self.0) / (self.1 - self.0)) as f32 }
    }
}

/// With six digits at most.
fn short(number: f64) -> String {
    format!("{number:.5e}").parse().unwrap_or(number).to_string()
}

impl Charts {
    pub(super) fn forget(&mut self) {
        self.numbers.clear();
    }

    /// Reads on, and says whether the column is whole.
    fn read(
        &mut self,
        ui: &Ui,
        database: &Database,
        session: &mut Session,
        listing: &Listing,
        path: &FieldPath,
    ) -> bool {
        if std::mem::replace(&mut self.revision, session.revision) != session.revision {
            self.forget();
        }
        let numbers = self.numbers.entry(path.clone()).or_default();
        let start = Instant::now();
        while numbers.len() < listing.len() {
            if start.elapsed() > EACH_FRAME {
                session.is_drawing = true;
                ui.ctx().request_repaint();
                return false;
            }
            let value = value_in(database, session, listing.info(numbers.len()), path);
            // By its text, so that an `f32` has no digits that its file lacks.
            let number = value.and_then(|value| value.as_number()?.to_string().parse::<f64>().ok());
            numbers.push(number.filter(|number| number.is_finite()));
        }
        true
    }

    pub(super) fn figures(
        &mut self,
        ui: &Ui,
        database: &Database,
        session: &mut Session,
        listing: &Listing,
        column: &Column,
    ) -> String {
        let name = column.captions().1;
        if !self.read(ui, database, session, listing, &column.path) {
            return format!("{name}: …");
        }
        let numbers = &self.numbers[&column.path];
        let Some(Span(least, most)) = Span::of(numbers) else { return String::new() };
        let count = numbers.iter().flatten().count();
        let mean = numbers.iter().flatten().sum::<f64>() / count as f64;
        format!(
            "{name}: minimum {}, mean {}, maximum {}, of {}",
            short(least),
            short(mean),
            short(most),
            counted(count, "value")
        )
    }

    /// It returns the rows that were picked in this frame.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        database: &Database,
        session: &mut Session,
        listing: &Listing,
        current: usize,
        selected: &BTreeSet<usize>,
    ) -> Option<BTreeSet<usize>> {
        let numeric: Vec<&Column> =
            listing.columns.iter().filter(|column| column.is_numeric).collect();
        let Some(first) = numeric.first() else {
            ui.weak("No column has numbers.");
            return None;
        };
        let counted =
            listing.columns.get(current).filter(|column| column.is_numeric).unwrap_or(first);
        let axes = [0, 1].map(|axis| {
            let chosen =
                numeric.iter().find(|column| Some(&column.path) == self.axes[axis].as_ref());
            *chosen.or(numeric.get(axis)).unwrap_or(first)
        });
        let is_read = [counted, axes[0], axes[1]]
            .map(|column| self.read(ui, database, session, listing, &column.path));
        let mut picked = None;
        ui.columns_const(|[left, right]| {
            left.add(egui::Label::new(&counted.label).truncate());
            right.horizontal(|ui| {
                [1, 0].into_iter().for_each(|axis| self.choose_axis(ui, axis, axes[axis], &numeric))
            });
            if is_read == [true; 3] {
                picked = histogram(left, &self.numbers[&counted.path], selected)
                    .or(self.scatter(right, listing, axes, selected));
            }
        });
        picked
    }

    fn choose_axis(&mut self, ui: &mut Ui, axis: usize, shown: &Column, numeric: &[&Column]) {
        let name = ["Across", "Up"][axis];
        ui.weak(name);
        let combo = ComboBox::from_id_salt(name)
            .selected_text(shown.captions().1)
            .width(70.0)
            .height(360.0);
        let options = |ui: &mut Ui| {
            for column in numeric {
                let option = ui.selectable_value(
                    &mut self.axes[axis],
                    Some(column.path.clone()),
                    &column.label,
                );
                option.accessible_name(format!("Plot {}", column.label));
            }
        };
        combo.show_ui(ui, options).response.accessible_name(format!("{name} axis"));
    }

    fn scatter(
        &mut self,
        ui: &mut Ui,
        listing: &Listing,
        axes: [&Column; 2],
        selected: &BTreeSet<usize>,
    ) -> Option<BTreeSet<usize>> {
        let [across, up] = axes.map(|column| &self.numbers[&column.path]);
        let (across_span, up_span) = Span::of(across).zip(Span::of(up))?;
        let (plot, response) = plot_area(ui, "Scatter plot", across_span, up_span);
        let inner = plot.shrink(6.0);
        let dot = |row: usize| {
            let (x, y) = across[row].zip(up[row])?;
            Some((
                row,
                pos2(
                    lerp(inner.x_range(), across_span.fraction(x)),
                    lerp(inner.bottom()..=inner.top(), up_span.fraction(y)),
                ),
            ))
        };
        let dots: Vec<(usize, Pos2)> = (0..across.len()).filter_map(dot).collect();
        // Many rows share a spot, which is drawn once.
        let spots = |is_selected: bool| -> BTreeSet<[i32; 2]> {
            let own = dots.iter().filter(|(row, _)| selected.contains(row) == is_selected);
            own.map(|(_, place)| [place.x as i32, place.y as i32]).collect()
        };
        for (is_selected, colour) in [(false, accent(ui).gamma_multiply(0.7)), (true, HIGHLIGHT)] {
            spots(is_selected).into_iter().for_each(|[x, y]| {
                _ = ui.painter().circle_filled(pos2(x as f32, y as f32), 2.8, colour)
            });
        }
        let pointer = response.interact_pointer_pos().or(response.hover_pos())?;
        if response.drag_started() {
            self.corner = ui.input(|input| input.pointer.press_origin());
        }
        let rows_where = |has: &dyn Fn(Pos2) -> bool| -> BTreeSet<usize> {
            dots.iter().filter(|(_, place)| has(*place)).map(|(row, _)| *row).collect()
        };
        if let Some(area) = self.corner.map(|corner| Rect::from_two_pos(corner, pointer)) {
            ui.painter_at(plot).rect_stroke(
                area,
                0.0,
                Stroke::new(1.0, HIGHLIGHT),
                StrokeKind::Inside,
            );
            return self
                .corner
                .take_if(|_| !response.dragged())
                .map(|_| rows_where(&|place| area.contains(place)));
        }
        let near =
            dots.iter().map(|(_, place)| *place).filter(|place| place.distance(pointer) < REACH);
        let nearest =
            near.min_by(|left, right| left.distance(pointer).total_cmp(&right.distance(pointer)))?;
        let rows = rows_where(&|place| place == nearest);
        let names: Vec<&str> = rows.iter().take(8).map(|row| &*listing.info(*row).name).collect();
        let more = if rows.len() > names.len() {
            format!("\nand {} more", rows.len() - names.len())
        } else {
            String::new()
        };
        response.on_hover_text_at_pointer(names.join("\n") + &more).clicked().then_some(rows)
    }
}

/// Takes the rest of `ui`, and writes the ends of both axes beside the plot.
fn plot_area(ui: &mut Ui, name: &str, across: Span, up: Span) -> (Rect, egui::Response) {
    let (rect, _) =
        ui.allocate_exact_size(ui.available_size().max(vec2(80.0, 40.0)), Sense::hover());
    let plot = Rect::from_min_max(rect.min + vec2(40.0, 0.0), rect.max - vec2(4.0, 18.0));
    ui.painter().rect_filled(plot, 3.0, ui.visuals().extreme_bg_color);
    let beside = Rect::from_x_y_ranges(rect.left()..=plot.left() - 4.0, plot.y_range());
    let below = Rect::from_x_y_ranges(plot.x_range(), plot.bottom()..=rect.bottom());
    let ends = [
        (beside, up.1, Align2::RIGHT_TOP),
        (beside, up.0, Align2::RIGHT_BOTTOM),
        (below, across.0, Align2::LEFT_CENTER),
        (below, across.1, Align2::RIGHT_CENTER),
    ];
    for (area, number, align) in ends {
        paint_text(ui, area, &short(number), ui.visuals().weak_text_color(), align);
    }
    let response = ui.interact(plot, ui.scope_id().with(name), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
    (plot, response)
}

fn histogram(
    ui: &mut Ui,
    numbers: &[Option<f64>],
    selected: &BTreeSet<usize>,
) -> Option<BTreeSet<usize>> {
    let span = Span::of(numbers)?;
    let bar_at = |fraction: f32| ((fraction * BARS as f32) as usize).min(BARS - 1);
    let mut bars = vec![Vec::new(); BARS];
    for (row, number) in
        numbers.iter().enumerate().filter_map(|(row, number)| Some((row, (*number)?)))
    {
        bars[bar_at(span.fraction(number))].push(row);
    }
    let tallest = bars.iter().map(Vec::len).max().unwrap_or(1);
    let (plot, response) = plot_area(ui, "Histogram", span, Span(0.0, tallest as f64));
    let width = plot.width() / BARS as f32;
    for (place, rows) in bars.iter().enumerate() {
        let chosen = rows.iter().filter(|row| selected.contains(row)).count();
        for (count, colour) in [(rows.len(), accent(ui).gamma_multiply(0.7)), (chosen, HIGHLIGHT)]
            .into_iter()
            .filter(|(count, _)| *count > 0)
        {
            let height = (plot.height() * count as f32 / tallest as f32).max(2.0);
            let corner = pos2(plot.left() + width * place as f32, plot.bottom() - height);
            ui.painter().rect_filled(
                Rect::from_min_size(corner, vec2(width - 1.0, height)),
                1.0,
                colour,
            );
        }
    }
    let bar = bar_at((response.hover_pos()?.x - plot.left()) / plot.width());
    let edge = |bar: usize| short(span.0 + (span.1 - span.0) * bar as f64 / BARS as f64);
    let text =
        format!("{} from {} to {}", counted(bars[bar].len(), "asset"), edge(bar), edge(bar + 1));
    response.on_hover_text_at_pointer(text).clicked().then(|| bars[bar].iter().copied().collect())
}
