//! A sample of text in a font.

use asset_import::media::Font;
use asset_registry::{Database, Result};
use egui::epaint::text::{Fonts, TextOptions};
use egui::text::LayoutJob;
use egui::{
    Color32, FontData, FontDefinitions, FontId, Mesh, Role, ScrollArea, Sense, Slider, TextEdit,
    TextureHandle, TextureOptions, Ui, Vec2, WidgetInfo,
};

const LONGEST_SAMPLE: usize = 2000;

#[derive(Clone, PartialEq)]
pub(super) struct Sample {
    text: String,
    size: f32,
}

pub(super) struct FontView {
    pub(super) sample: Sample,
    caption: String,
    definitions: FontDefinitions,
    set: Option<SetText>,
}

/// A sample as it was laid out for a width and a colour.
struct SetText {
    made_for: (Sample, f32, Color32),
    mesh: Mesh,
    size: Vec2,
    lacking: String,
    _atlas: TextureHandle,
}

impl FontView {
    pub(super) fn of(database: &Database, font: &Font, sample: Option<Sample>) -> Result<FontView> {
        let mut definitions = FontDefinitions::empty();
        definitions.font_data.insert(
            "sample".into(),
            FontData::from_owned(database.read_buffer(&font.file)?).into(),
        );
        definitions.families.values_mut().for_each(|family| family.push("sample".into()));
        let usual = Sample {
            text: "Five boxing wizards jump quickly.\n0123456789 !?&%".into(),
            size: 40.0,
        };
        let caption = format!("{} {}, {} glyphs", font.family, font.style, font.glyphs);
        Ok(FontView { sample: sample.unwrap_or(usual), caption, definitions, set: None })
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Result<()> {
        ui.horizontal(|ui| {
            ui.add(Slider::new(&mut self.sample.size, 6.0..=160.0).integer().suffix(" px"))
                .accessible_name("Font size");
            ui.weak(&self.caption);
        });
        let edit = TextEdit::multiline(&mut self.sample.text)
            .char_limit(LONGEST_SAMPLE)
            .desired_rows(2)
            .desired_width(f32::INFINITY);
        ui.add(edit).accessible_name("Sample");
        let wanted =
            (self.sample.clone(), ui.available_width() - 12.0, ui.visuals().strong_text_color());
        let kept = self.set.take().filter(|set| set.made_for == wanted);
        let set = kept.unwrap_or_else(|| self.lay_out(ui, wanted));
        if !set.lacking.is_empty() {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                format!("This font lacks {}", set.lacking),
            );
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let (rect, response) = ui.allocate_exact_size(set.size, Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Set sample"));
            let mut mesh = set.mesh.clone();
            mesh.translate(rect.min.round().to_vec2());
            ui.painter().add(mesh);
        });
        self.set = Some(set);
        Ok(())
    }

    /// With an atlas of its own, so that the font never enters the program's context.
    fn lay_out(&self, ui: &Ui, made_for: (Sample, f32, Color32)) -> SetText {
        let (Sample { text, size }, width, colour) = made_for.clone();
        let options = TextOptions {
            max_texture_side: ui.input(|input| input.max_texture_side).min(4096),
            ..TextOptions::default()
        };
        let mut fonts = Fonts::new(options, self.definitions.clone());
        let font = FontId::proportional(size);
        let lacking: std::collections::BTreeSet<char> = text
            .chars()
            .filter(|letter| !letter.is_whitespace() && !fonts.has_glyph(&font, *letter))
            .collect();
        let galley = fonts.layout_uncached(
            ui.pixels_per_point(),
            LayoutJob::simple(text, font, colour, width).into(),
        );
        let atlas = ui.ctx().load_texture("font sample", fonts.image(), TextureOptions::LINEAR);
        let mut mesh = Mesh::with_texture(atlas.id());
        for row in &galley.rows {
            let mut glyphs = Mesh { texture_id: atlas.id(), ..row.visuals.mesh.clone() };
            glyphs.translate(row.pos.to_vec2());
            // A galley counts in pixels of the atlas.
            glyphs.vertices.iter_mut().for_each(|vertex| {
                vertex.uv = (vertex.uv.to_vec2() / atlas.resolution_vec2()).to_pos2()
            });
            mesh.append(glyphs);
        }
        SetText {
            made_for,
            mesh,
            size: galley.size(),
            lacking: lacking.into_iter().collect(),
            _atlas: atlas,
        }
    }
}
