//! TIFF, with heights and GeoTIFF placement.

use std::io::Cursor;

use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::{finish, pixels, raster, store};
use crate::media::texture::{Heights, Image, PixelFormat, Placement, Texture};
use crate::{Input, Outcome, importer, limits};

type File<'a> = Decoder<Cursor<&'a [u8]>>;

const PREMULTIPLIED: u16 = 1;
const RASTER_TYPE: u16 = 1025;
const PIXEL_IS_POINT: u16 = 2;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const PROJECTED_SYSTEM: u16 = 3072;
const USER_DEFINED: u16 = 32_767;

/// TIFF images. One channel of more than 8 bits is a height map, and is kept as floats.
#[importer(name = "std.tiff", extensions("tif", "tiff"), folder = "Media/Textures")]
fn read_tiff(input: &Input<'_>, texture: &mut Texture) -> Outcome {
    let (bytes, mut most) = (input.bytes()?, Limits::default());
    (most.decoding_buffer_size, most.intermediate_buffer_size) =
        (limits::DECODED as usize, limits::FILE as usize);
    let mut file = Decoder::new(Cursor::new(bytes))?.with_limits(most);
    texture.placement = placement(&mut file);
    match file.colortype()? {
        ColorType::Gray(9..) => {}
        ColorType::Palette(_) | ColorType::YCbCr(_) | ColorType::Multiband { .. } => {
            return Err("a TIFF with a palette, YCbCr colours or further bands is not supported; save it as grey, RGB or RGBA".into());
        }
        _ => {
            let mut decoded = raster::decode(bytes, "", texture.settings.apply_orientation)?;
            let extra = file.get_tag_u16_vec(Tag::ExtraSamples).unwrap_or_default();
            if extra.first() == Some(&PREMULTIPLIED) {
                pixels::unpremultiply(&mut decoded);
            }
            return store(input, texture, decoded);
        }
    }
    let (width, height) = file.dimensions()?;
    raster::check_size(width, height, PixelFormat::GreyF32.size_of(width, height))?;
    macro_rules! as_floats {
        ($($variant:ident)*) => {
            match file.read_image()? {
                $(DecodingResult::$variant(values) => values.into_iter().map(|it| it as f32).collect(),)*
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
    let no_data =
        file.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|it| it.trim().parse().ok());
    let data = values.iter().copied().filter(|it| it.is_finite() && Some(*it) != no_data);
    let [lowest, highest] =
        [f32::min, f32::max].map(|pick| data.clone().reduce(pick).unwrap_or_default());
    texture.heights = Some(Heights { lowest, highest, no_data });
    let pixels =
        input.store(values.into_iter().map(f32::to_le_bytes).collect::<Vec<_>>().as_flattened())?;
    texture.image = Image { width, height, format: PixelFormat::GreyF32, pixels };
    finish(input, texture)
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
