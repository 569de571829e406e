//! Checks fonts, and reads their names and metrics.

#[cfg(feature = "woff")]
mod woff;

use skrifa::instance::{LocationRef, Size};
use skrifa::outline::pen::NullPen;
use skrifa::raw::{FileRef, TableProvider};
use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider};

use crate::media::{Font, FontAxis};
use crate::{Input, Outcome, importer};

/// TrueType and OpenType. A collection is described by its first font.
#[importer(name = "std.font", extensions("ttf", "otf", "ttc"), folder = "Media/Fonts")]
fn read_font(input: &Input<'_>, font: &mut Font) -> Outcome {
    let bytes = input.bytes()?;
    #[cfg(feature = "woff")]
    let unpacked = woff::unpacked(input, bytes)?;
    #[cfg(feature = "woff")]
    let bytes = unpacked.as_deref().unwrap_or(bytes);
    let file = FontRef::from_index(bytes, 0)
        .map_err(|cause| format!("it is no TTF or OTF font: {cause}"))?;
    if let Ok(FileRef::Collection(all)) = FileRef::new(bytes)
        && all.len() > 1
    {
        let count = all.len();
        input.warn(format!("only the first of its {count} fonts is described; its `file` has all"));
    }
    let tables = file.table_directory().table_records();
    if let Some(cut) = tables
        .iter()
        .find(|it| u64::from(it.offset()) + u64::from(it.length()) > bytes.len() as u64)
    {
        return Err(format!("it is cut short, in the table `{}`", cut.tag()).into());
    }
    file.head()
        .and(file.maxp())
        .and(file.cmap())
        .map_err(|cause| format!("it is damaged: {cause}"))?;
    let outlines = file.outline_glyphs();
    let broken = outlines
        .iter()
        .filter(|(_, glyph)| glyph.draw(Size::unscaled(), &mut NullPen).is_err())
        .count();
    if broken > 0 {
        input.warn(format!("{broken} of its glyphs are damaged"));
    }
    let name = |id| {
        file.localized_strings(id).english_or_first().map(|it| it.to_string()).unwrap_or_default()
    };
    let metrics = file.metrics(Size::unscaled(), LocationRef::default());
    let axis = |it: skrifa::Axis| FontAxis {
        tag: it.tag().to_string(),
        range: [it.min_value(), it.max_value()],
        usual: it.default_value(),
    };
    *font = Font {
        family: name(StringId::FAMILY_NAME),
        style: name(StringId::SUBFAMILY_NAME),
        glyphs: metrics.glyph_count,
        units_per_em: metrics.units_per_em,
        ascent: metrics.ascent,
        descent: metrics.descent,
        line_gap: metrics.leading,
        axes: file.axes().iter().map(axis).collect(),
        file: input.store(bytes)?,
    };
    input.fact("family", &*font.family);
    input.fact("glyphs", font.glyphs);
    Ok(())
}
