//! Sprite sheets that another tool has packed, and described in JSON or XML.

use asset_registry::Value;

use super::{finish, raster, store};
use crate::codecs::{json, xml};
use crate::files::text::decode_text;
use crate::media::texture::{Sprite, Texture};
use crate::names::UniqueNames;
use crate::{Input, Outcome, importer, limits};

/// The JSON of Aseprite and TexturePacker, with the image that it names.
#[importer(name = "std.sheet_json", extensions("json"), accepts = is_json_sheet, folder = "Media/Textures")]
fn read_json_sheet(input: &Input<'_>, texture: &mut Texture) -> Outcome {
    let sheet = json::parse(&input.text()?)?;
    let by_name = sheet["frames"]
        .as_object()
        .into_iter()
        .flat_map(|it| it.iter())
        .map(|(key, it)| (key.text(), it));
    let in_list = sheet["frames"]
        .as_list()
        .unwrap_or_default()
        .iter()
        .map(|it| (it["filename"].as_str(), it));
    let sprite = |(name, frame): (Option<&str>, &Value)| {
        let name = name.unwrap_or_default().to_owned();
        let pair = |part: &str, keys: [&str; 2]| {
            Some([frame[part][keys[0]].as_f64()?, frame[part][keys[1]].as_f64()?])
        };
        let whole = |pair: [f64; 2]| pair.map(|it| it as u32);
        let place = pair("frame", ["x", "y"]).zip(pair("frame", ["w", "h"]));
        let (position, upright) =
            place.ok_or_else(|| format!("the frame `{name}` needs x, y, w and h"))?;
        let is_rotated = frame["rotated"].as_bool() == Some(true);
        Ok(Sprite {
            name,
            position: whole(position),
            size: whole(if is_rotated { [upright[1], upright[0]] } else { upright }),
            is_rotated,
            trimmed: pair("spriteSourceSize", ["x", "y"]).unwrap_or_default().map(|it| it as i32),
            full_size: whole(pair("sourceSize", ["w", "h"]).unwrap_or(upright)),
            pivot: pair("pivot", ["x", "y"]).map(|pivot| pivot.map(|it| it as f32)),
            duration: frame["duration"].as_f64().map(|it| (it / 1000.0) as f32),
        })
    };
    texture.sprites = by_name.chain(in_list).map(sprite).collect::<Outcome<_>>()?;
    with_image(input, texture, sheet["meta"]["image"].as_str().unwrap_or_default())
}

fn text_with(bytes: &[u8], word: &str) -> Option<String> {
    (bytes.len() as u64 <= limits::TEXT)
        .then(|| decode_text(bytes).ok())?
        .filter(|it| it.contains(word))
}

fn is_json_sheet(bytes: &[u8]) -> bool {
    let sheet = text_with(bytes, "\"frames\"").and_then(|it| it.parse::<Value>().ok());
    sheet.is_some_and(|it| it["meta"]["image"].as_str().is_some() && !it["frames"].is_null())
}

/// The XML of Starling and Sparrow, with the image that it names.
#[importer(name = "std.sheet_xml", extensions("xml"), accepts = is_xml_sheet, folder = "Media/Textures")]
fn read_xml_sheet(input: &Input<'_>, texture: &mut Texture) -> Outcome {
    let text = input.text()?;
    let sheet = xml::parse(&text, limits::DEPTH)?;
    for part in sheet.descendants().filter(|it| it.has_tag_name("SubTexture")) {
        let name = part.attribute("name").unwrap_or_default().to_owned();
        let number = |key| part.attribute(key)?.trim().parse::<f32>().ok();
        let pair = |first, second| Some([number(first)?, number(second)?]);
        let place = pair("x", "y").zip(pair("width", "height"));
        let (position, size) =
            place.ok_or_else(|| format!("the frame `{name}` needs x, y, width and height"))?;
        let is_rotated = part.attribute("rotated") == Some("true");
        let full = pair("frameWidth", "frameHeight").unwrap_or(if is_rotated {
            [size[1], size[0]]
        } else {
            size
        });
        let [position, size, full_size] =
            [position, size, full].map(|pair| pair.map(|it| it as u32));
        let trimmed = pair("frameX", "frameY").unwrap_or_default().map(|it| -it as i32);
        let pivot = pair("pivotX", "pivotY").map(|it| [it[0] / full[0], it[1] / full[1]]);
        texture.sprites.push(Sprite {
            name,
            position,
            size,
            is_rotated,
            trimmed,
            full_size,
            pivot,
            duration: None,
        });
    }
    with_image(input, texture, sheet.root_element().attribute("imagePath").unwrap_or_default())
}

fn is_xml_sheet(bytes: &[u8]) -> bool {
    text_with(bytes, "<TextureAtlas").is_some_and(|it| it.contains("<SubTexture"))
}

fn with_image(input: &Input<'_>, texture: &mut Texture, reference: &str) -> Outcome {
    limits::check(texture.sprites.len() as u64, limits::ITEMS, "sprites")?;
    let mut names = UniqueNames::default();
    texture.sprites.iter_mut().for_each(|it| it.name = names.give(&it.name));
    let Some(decoded) = raster::decode_referred(input, reference) else {
        return finish(input, texture);
    };
    let size = [decoded.width(), decoded.height()];
    let is_outside = |it: &&Sprite| {
        (0..2).any(|axis| it.position[axis].saturating_add(it.size[axis]) > size[axis])
    };
    for sprite in texture.sprites.iter().filter(is_outside) {
        input.warn(format!("the frame `{}` reaches past the edge of `{reference}`", sprite.name));
    }
    store(input, texture, decoded)
}
