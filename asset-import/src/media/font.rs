//! Fonts.

use asset_registry::Asset;
use asset_registry::pack::Buffer;

/// A font whose outlines have been checked. Lengths are in its own units.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std, shared)]
#[non_exhaustive]
pub struct Font {
    /// Such as `Fira Mono`.
    pub family: String,
    /// Such as `Bold`.
    pub style: String,
    /// How many glyphs it has.
    #[asset(read_only)]
    pub glyphs: u32,
    /// The size of an em.
    #[asset(read_only)]
    pub units_per_em: u16,
    /// From the baseline to the top of a line.
    pub ascent: f32,
    /// From the baseline to the bottom of a line. It is usually negative.
    pub descent: f32,
    /// Between two lines.
    pub line_gap: f32,
    /// Those of a variable font.
    #[asset(key = "tag")]
    pub axes: Vec<FontAxis>,
    /// The TTF or OTF file, for a text renderer. A WOFF or WOFF2 source is unpacked.
    #[asset(read_only)]
    pub file: Buffer,
}

/// A way in which a font varies.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct FontAxis {
    /// Such as `wght`.
    pub tag: String,
    /// Its least and its greatest value.
    pub range: [f32; 2],
    /// Its value unless another is chosen.
    pub usual: f32,
}
