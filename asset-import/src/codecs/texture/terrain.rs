//! TIFF, with heights and GeoTIFF placement.

use tiff::ColorType;
use tiff::decoder::DecodingResult;
use tiff::tags::Tag;

use super::source::{Source, Surface};
use super::tiff::{File, open, pages};
use super::{raster, store_source};
use crate::media::texture::{Heights, PixelFormat, Placement, Texture};
use crate::{Input, Outcome, importer};

const RASTER_TYPE: u16 = 1025;
const PIXEL_IS_POINT: u16 = 2;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const PROJECTED_SYSTEM: u16 = 3072;
const USER_DEFINED: u16 = 32_767;

/// TIFF images. One channel of more than 8 bits is a height map, and is kept as floats.
#[importer(name = "std.tiff", version = 2, extensions("tif", "tiff"), folder = "Media/Textures")]
fn read_tiff(input: &Input<'_>, texture: &mut Texture) -> Outcome {
    let bytes = input.bytes()?;
    let mut file = open(bytes)?;
    texture.placement = placement(&mut file);
    let source = match file.colortype() {
        Ok(ColorType::Gray(9..)) => read_heights(&mut file, texture)?,
        _ => super::tiff::read(bytes, texture.settings.apply_orientation)?,
    };
    store_source(input, texture, source)
}

fn read_heights(file: &mut File<'_>, texture: &mut Texture) -> Outcome<Source> {
    let (width, height) = file.dimensions()?;
    let format = PixelFormat::GreyF32;
    raster::check_size(width, height, format.size_of(width, height))?;
    let mut is_rounded = false;
    let mut narrowed = |value: f64| {
        is_rounded |= !value.is_nan() && f64::from(value as f32) != value;
        value as f32
    };
    macro_rules! as_floats {
        ($($variant:ident)*) => {
            match file.read_image()? {
                $(DecodingResult::$variant(values) => values.into_iter().map(|value| narrowed(value as f64)).collect(),)*
                DecodingResult::F16(values) => values.into_iter().map(f32::from).collect(),
                DecodingResult::F32(values) => values,
                DecodingResult::U8(_) => Vec::new(),
            }
        };
    }
    let values: Vec<f32> = as_floats!(U16 U32 U64 I8 I16 I32 I64 F64);
    if values.len() as u64 != u64::from(width) * u64::from(height) {
        return Err("its samples have no size that is supported: 16, 32 or 64 bits".into());
    }
    let no_data = file.get_tag_ascii_string(Tag::GdalNodata).ok();
    let no_data = no_data.and_then(|text| text.trim().parse().ok());
    let data = values.iter().copied().filter(|value| value.is_finite() && Some(*value) != no_data);
    let [lowest, highest] =
        [f32::min, f32::max].map(|pick| data.clone().reduce(pick).unwrap_or_default());
    texture.heights = Some(Heights { lowest, highest, no_data });
    let bytes = values.into_iter().map(f32::to_le_bytes).collect::<Vec<_>>().into_flattened();
    let mut source = Source::of(Surface { width, height, format, bytes });
    if is_rounded {
        source.warn("its heights are rounded to floats of 32 bits");
    }
    if file.get_tag_u32(Tag::Orientation).is_ok_and(|code| code > 1) {
        source.warn("its orientation is not applied, since it is a height map");
    }
    source.warn_of_further(pages(file), "pages");
    Ok(source)
}

fn placement(file: &mut File<'_>) -> Option<Placement> {
    let [matrix, scale, tie] =
        [Tag::ModelTransformationTag, Tag::ModelPixelScaleTag, Tag::ModelTiepointTag]
            .map(|tag| file.get_tag_f64_vec(tag).unwrap_or_default());
    let (origin, column_step, row_step) = match (&matrix[..], &scale[..], &tie[..]) {
        (&[a, b, _, x, c, d, _, y, ..], ..) => ([x, y], [a, c], [b, d]),
        (_, &[across, down, ..], &[column, row, _, x, y, ..]) => {
            ([x - column * across, y + row * down], [across, 0.0], [0.0, -down])
        }
        _ => return None,
    };
    // After a heading come an id, a place that is 0 for a plain number, a count and that number.
    let keys = file.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
    let key =
        |id| keys.as_chunks::<4>().0.iter().skip(1).find(|it| it[..2] == [id, 0]).map(|it| it[3]);
    let shift = if key(RASTER_TYPE) == Some(PIXEL_IS_POINT) { 0.5 } else { 0.0 };
    Some(Placement {
        origin: [0, 1].map(|axis| origin[axis] - shift * (column_step[axis] + row_step[axis])),
        column_step,
        row_step,
        epsg: key(PROJECTED_SYSTEM)
            .or(key(GEOGRAPHIC_SYSTEM))
            .filter(|it| (1..USER_DEFINED).contains(it)),
    })
}
