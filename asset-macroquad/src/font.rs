//! Fonts.

use asset_import::media;
use asset_registry::resources::Loaded;
use asset_registry::{IdOf, Result};
use macroquad::text::{Font, load_ttf_font_from_bytes};

use crate::Content;
use crate::cache::{Context, Made};
use crate::reports::invalid;

/// In ems. macroquad's sizes overflow on a far larger glyph.
const LARGEST_GLYPH: i32 = 16;

pub(crate) struct Typeface(Font);

impl Content {
    /// A font, for macroquad's `TextParams`. It has macroquad's default filter.
    pub fn font(&mut self, id: impl IdOf<media::Font>) -> Option<Font> {
        self.with(id.as_ref(), |typeface: &mut Typeface| Ok(typeface.0.clone()))
    }
}

impl Made for Typeface {
    type Source = media::Font;

    fn make(
        font: Loaded<'static, media::Font>,
        _: Option<&Typeface>,
        context: &mut Context<'_>,
    ) -> Result<Typeface> {
        let file = context.read(&font.file)?;
        check(&file)?;
        let loaded = load_ttf_font_from_bytes(&file);
        loaded.map(Typeface).map_err(|cause| invalid(format!("macroquad cannot read it: {cause}")))
    }
}

/// Looks at the glyphs that macroquad draws as it loads a font.
fn check(file: &[u8]) -> Result<()> {
    let face = ttf_parser::Face::parse(file, 0)
        .map_err(|cause| invalid(format!("its file is no font: {cause}")))?;
    for letter in Font::ascii_character_list() {
        let glyph = face.glyph_index(letter).unwrap_or_default();
        let Some(bounds) = face.glyph_bounding_box(glyph) else { continue };
        let width = i32::from(bounds.x_max) - i32::from(bounds.x_min);
        let height = i32::from(bounds.y_max) - i32::from(bounds.y_min);
        if width.max(height) > LARGEST_GLYPH * i32::from(face.units_per_em()) {
            return Err(invalid(format!("its {letter:?} is larger than {LARGEST_GLYPH} ems")));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pixel_font() -> Vec<u8> {
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/example/content/main/sources/pixel.ttf");
        std::fs::read(file).unwrap()
    }

    #[test]
    fn a_file_that_is_cut_short_is_refused() {
        let file = pixel_font();
        assert_eq!(check(&file), Ok(()));
        assert!(check(&file[..40]).unwrap_err().message().starts_with("its file is no font"));
    }

    #[test]
    fn huge_glyphs_are_refused() {
        let mut file = pixel_font();
        let record = file.windows(4).position(|tag| tag == b"head").unwrap();
        let head = u32::from_be_bytes(*file[record + 8..].first_chunk().unwrap()) as usize;
        let units_per_em = &mut file[head + 18..][..2];
        units_per_em.copy_from_slice(&16_u16.to_be_bytes());
        assert!(check(&file).unwrap_err().message().ends_with("is larger than 16 ems"));
    }
}
