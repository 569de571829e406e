//! The JSON of Aseprite and TexturePacker, with the latter's layouts for Phaser and PixiJS.

use asset_registry::{Result, Value};

use super::{Page, marks, sheet_text_with, store_pages, whole};
use crate::codecs::json::fields::{Fields, invalid, within};
use crate::codecs::json::parse;
use crate::media::map::Properties;
use crate::media::texture::{PlayDirection, Slice, SliceKey, Sprite, SpriteAnimation, Texture};
use crate::names::UniqueNames;
use crate::{Input, Outcome, importer};

const FRAME_KEYS: &str = "anchor borders duration filename frame pivot rotated scale9Borders \
    scale9Enabled sourceSize spriteSourceSize trimmed";
const META_KEYS: &str = "app format frameTags image layers related_multi_packs scale size slices \
    smartupdate version";

/// The JSON of Aseprite and TexturePacker, with the images that it names.
#[importer(
    name = "std.sheet_json",
    extensions("json"),
    version = 2,
    accepts = is_json_sheet,
    folder = "Media/Textures"
)]
fn read_json_sheet(input: &Input<'_>, texture: &mut Texture) -> Outcome {
    let document = parse(&input.text()?)?;
    let sheet = Fields(&document);
    let meta = Fields(&document["meta"]);
    sheet.warn_of_others(input, "the sheet", "animations frames meta textures");
    meta.warn_of_others(input, "`meta`", META_KEYS);
    warn_of_companions(input, meta);
    let mut pages = Vec::new();
    if sheet.get("frames").is_some() {
        pages.push(page(input, meta, sheet)?);
    }
    for own in sheet.items("textures")? {
        own.warn_of_others(input, "a page", "format frames image scale size");
        pages.push(page(input, own, own)?);
    }
    let mut unique = UniqueNames::default();
    let sprites = pages.iter().flat_map(|page| &page.sprites);
    let names: Vec<String> = sprites.map(|sprite| unique.give(&sprite.name)).collect();
    texture.animations = tags(input, meta, &names)?;
    texture.animations.extend(listed_animations(input, &document["animations"]));
    for slice in meta.items("slices")? {
        let name = slice.text("name");
        texture.slices.push(within(format_args!("the slice `{name}`"), || read_slice(slice))?);
    }
    store_pages(input, texture, pages)
}

fn is_json_sheet(bytes: &[u8]) -> bool {
    let sheet = sheet_text_with(bytes, "\"frames\"").and_then(|text| text.parse::<Value>().ok());
    let is_page = |about: &Value, holder: &Value| {
        about["image"].as_str().is_some() && !holder["frames"].is_null()
    };
    sheet.is_some_and(|sheet| {
        let first = &sheet["textures"][0];
        // A game's own data may well have textures with an image and a number of frames.
        let has_frames = first["frames"].children().any(|frame| !frame["frame"].is_null());
        is_page(&sheet["meta"], &sheet) || (is_page(first, first) && has_frames)
    })
}

fn warn_of_companions(input: &Input<'_>, meta: Fields<'_>) {
    for other in meta.0["related_multi_packs"].children().filter_map(Value::as_str) {
        input.warn(format!("it goes on in `{other}`, which is imported by itself"));
    }
    for layer in meta.0["layers"].children().map(Fields) {
        let owner = format!("the layer `{}`", layer.text("name"));
        layer.warn_of_others(input, &owner, "blendMode color group name opacity");
    }
}

/// `about` names the image, and `holder` has the frames.
fn page(input: &Input<'_>, about: Fields<'_>, holder: Fields<'_>) -> Result<Page> {
    if let Ok(Some(scale)) = about.number::<f64>("scale")
        && scale != 1.0
    {
        input.warn(format!("its `scale` of {scale} is left out, so sizes are those in the image"));
    }
    let frames = &holder.0["frames"];
    let by_name = Fields(frames).entries();
    let in_list = frames.as_list().unwrap_or_default().iter();
    let in_list = in_list.map(|frame| (Fields(frame).text("filename"), frame));
    let read = |(name, frame): (&str, &Value)| {
        within(format_args!("the frame `{name}`"), || sprite(input, name, Fields(frame)))
    };
    Ok(Page {
        image: about.text("image").to_owned(),
        stated_size: about.part("size").and_then(|size| size.pair(["w", "h"]).ok()),
        sprites: by_name.chain(in_list).map(read).collect::<Result<_>>()?,
    })
}

fn sprite(input: &Input<'_>, name: &str, frame: Fields<'_>) -> Result<Sprite> {
    frame.warn_of_others(input, "a frame", FRAME_KEYS);
    let pair = |part: &str, [first, second]: [&str; 2]| -> Result<Option<[f64; 2]>> {
        let part = Fields(&frame.0[part]);
        Ok(part.number(first)?.zip(part.number(second)?).map(<[f64; 2]>::from))
    };
    let place = pair("frame", ["x", "y"])?.zip(pair("frame", ["w", "h"])?);
    let (position, upright) = place.ok_or_else(|| invalid("its `frame` needs x, y, w and h"))?;
    let is_rotated = frame.flag_or("rotated", false)?;
    let full_size = whole(input, name, pair("sourceSize", ["w", "h"])?.unwrap_or(upright));
    let pivot = pair("pivot", ["x", "y"])?.or(pair("anchor", ["x", "y"])?);
    Ok(Sprite {
        name: name.to_owned(),
        position: whole(input, name, position),
        size: whole(input, name, if is_rotated { [upright[1], upright[0]] } else { upright }),
        is_rotated,
        trimmed: pair("spriteSourceSize", ["x", "y"])?.unwrap_or_default().map(|cut| cut as i32),
        full_size,
        pivot: pivot.map(|pivot| pivot.map(|along| along as f32)),
        duration: frame.number::<f64>("duration")?.map(|time| (time / 1000.0) as f32),
        centre: centre(frame, full_size)?,
    })
}

/// Phaser's layout gives the centre of a nine-patch, and PixiJS's its borders.
fn centre(frame: Fields<'_>, full_size: [u32; 2]) -> Result<Option<[i32; 4]>> {
    if let Some(centre) = frame.part("scale9Borders") {
        return frame.flag_or("scale9Enabled", true)?.then(|| rectangle(centre)).transpose();
    }
    let Some(borders) = frame.part("borders") else { return Ok(None) };
    let [left, top] = borders.pair_or(["left", "top"], 0_f64)?;
    let [right, bottom] = borders.pair_or(["right", "bottom"], 0_f64)?;
    let [width, height] = full_size.map(f64::from);
    Ok(Some([left, top, width - left - right, height - top - bottom].map(|length| length as i32)))
}

fn rectangle(fields: Fields<'_>) -> Result<[i32; 4]> {
    let [left, top] = fields.pair::<f64>(["x", "y"])?;
    let [width, height] = fields.pair(["w", "h"])?;
    Ok([left, top, width, height].map(|length| length as i32))
}

/// Aseprite's tags.
fn tags(input: &Input<'_>, meta: Fields<'_>, names: &[String]) -> Outcome<Vec<SpriteAnimation>> {
    let mut animations = Vec::new();
    let mut total = 0;
    for tag in meta.items("frameTags")? {
        let name = tag.text("name");
        let place = format!("the tag `{name}`");
        let span = within(&place, || tag.pair(["from", "to"]))?;
        let direction = match tag.text_or("direction", "forward") {
            "forward" => PlayDirection::Forward,
            "reverse" => PlayDirection::Reverse,
            "pingpong" => PlayDirection::PingPong,
            "pingpong_reverse" => PlayDirection::PingPongReverse,
            other => {
                input.warn(format!("{place} plays forward, as `{other}` is no known direction"));
                PlayDirection::Forward
            }
        };
        animations.push(SpriteAnimation {
            name: name.to_owned(),
            frames: marks::tagged(input, name, span, names, &mut total)?,
            direction,
            repeats: within(&place, || tag.number("repeat"))?.filter(|count| *count != 0),
            properties: notes(tag, &["name", "from", "to", "direction", "repeat"]),
        });
    }
    Ok(animations)
}

/// PixiJS's layout lists the frames of each animation by name.
fn listed_animations(input: &Input<'_>, all: &Value) -> Vec<SpriteAnimation> {
    if all.as_list().is_some_and(|items| !items.is_empty()) {
        input.warn("`animations` of the sheet is left out, as it is a list");
    }
    let animation = |(name, frames): (&str, &Value)| {
        let names = frames.as_list().and_then(|frames| {
            frames.iter().map(|frame| Some(frame.as_str()?.to_owned())).collect()
        });
        if names.is_none() {
            input.warn(format!("the animation `{name}` is left out, as it is no list of names"));
        }
        Some(SpriteAnimation {
            name: name.to_owned(),
            frames: names?,
            ..SpriteAnimation::default()
        })
    };
    Fields(all).entries().filter_map(animation).collect()
}

fn read_slice(slice: Fields<'_>) -> Result<Slice> {
    let key = |key: Fields<'_>| {
        let bounds = key.part("bounds").ok_or_else(|| invalid("`bounds` is missing"))?;
        Ok(SliceKey {
            frame: key.number_or("frame", 0)?,
            position: bounds.pair(["x", "y"])?,
            size: bounds.pair(["w", "h"])?,
            centre: key.part("center").map(rectangle).transpose()?,
            pivot: key.part("pivot").map(|pivot| pivot.pair(["x", "y"])).transpose()?,
        })
    };
    Ok(Slice {
        name: slice.text("name").to_owned(),
        keys: slice.items("keys")?.map(key).collect::<Result<_>>()?,
        properties: notes(slice, &["name", "keys"]),
    })
}

/// All that a tag or a slice has besides the fields that are `read`.
fn notes(owner: Fields<'_>, read: &[&str]) -> Properties {
    let others = owner.entries().filter(|(key, _)| !read.contains(key));
    others.map(|(key, value)| (key.to_owned(), value.clone())).collect()
}
