//! The XML of Starling and Sparrow, and TexturePacker's own.

use roxmltree::Node;

use super::{Page, sheet_text_with, store_pages, whole};
use crate::codecs::xml;
use crate::media::texture::{Sprite, Texture};
use crate::{Input, Outcome, importer, limits};

/// What a layout calls the attributes of a frame.
struct Layout {
    name: &'static str,
    size: [&'static str; 2],
    full_size: [&'static str; 2],
    trimmed: [&'static str; 2],
    pivot: [&'static str; 2],
    rotated: &'static str,
    /// Starling gives the place of the untrimmed frame and a pivot in pixels.
    is_starling: bool,
}

const STARLING: Layout = Layout {
    name: "name",
    size: ["width", "height"],
    full_size: ["frameWidth", "frameHeight"],
    trimmed: ["frameX", "frameY"],
    pivot: ["pivotX", "pivotY"],
    rotated: "rotated",
    is_starling: true,
};

const GENERIC: Layout = Layout {
    name: "n",
    size: ["w", "h"],
    full_size: ["oW", "oH"],
    trimmed: ["oX", "oY"],
    pivot: ["pX", "pY"],
    rotated: "r",
    is_starling: false,
};

/// The XML of Starling, Sparrow and TexturePacker, with the image that it names.
#[importer(
    name = "std.sheet_xml",
    extensions("xml"),
    version = 2,
    accepts = is_xml_sheet,
    folder = "Media/Textures"
)]
fn read_xml_sheet(input: &Input<'_>, texture: &mut Texture) -> Outcome {
    let text = input.text()?;
    let sheet = xml::parse(&text, limits::DEPTH)?;
    let root = sheet.root_element();
    let mut sprites = Vec::new();
    for element in root.descendants().skip(1).filter(Node::is_element) {
        match element.tag_name().name() {
            "SubTexture" => sprites.push(sprite(input, element, &STARLING)?),
            "sprite" => sprites.push(sprite(input, element, &GENERIC)?),
            other => input.warn(format!("`<{other}>` is left out")),
        }
    }
    warn_of_others(input, root, &["imagePath", "width", "height"]);
    let side = |key| root.attribute(key)?.trim().parse().ok();
    let page = Page {
        image: root.attribute("imagePath").unwrap_or_default().to_owned(),
        stated_size: side("width").zip(side("height")).map(<[u32; 2]>::from),
        sprites,
    };
    store_pages(input, texture, vec![page])
}

fn is_xml_sheet(bytes: &[u8]) -> bool {
    sheet_text_with(bytes, "<TextureAtlas").is_some_and(|text| {
        text.contains("<SubTexture") || (text.contains("<sprite") && text.contains(" n="))
    })
}

fn warn_of_others(input: &Input<'_>, element: Node<'_, '_>, known: &[&str]) {
    for attribute in element.attributes().filter(|attribute| !known.contains(&attribute.name())) {
        input.warn(format!(
            "`{}` of `<{}>` is left out",
            attribute.name(),
            element.tag_name().name()
        ));
    }
}

fn sprite(input: &Input<'_>, element: Node<'_, '_>, layout: &Layout) -> Outcome<Sprite> {
    let Layout { size, full_size, trimmed, pivot, .. } = *layout;
    let known = [[layout.name, layout.rotated], ["x", "y"], size, full_size, trimmed, pivot];
    warn_of_others(input, element, known.as_flattened());
    let name = element.attribute(layout.name).unwrap_or_default();
    let number = |key: &str| {
        let text = element.attribute(key)?.trim();
        let number = text.parse::<f32>().ok();
        if number.is_none() {
            input.warn(format!(
                "`{key}` of the frame `{name}` is left out, as `{text}` is no number"
            ));
        }
        number
    };
    let pair = |keys: [&str; 2]| Some([number(keys[0])?, number(keys[1])?]);
    let lacking =
        || format!("the frame `{name}` needs numbers for x, y, {} and {}", size[0], size[1]);
    let (position, size) = pair(["x", "y"]).zip(pair(size)).ok_or_else(lacking)?;
    let is_rotated = matches!(element.attribute(layout.rotated), Some("true" | "y"));
    let upright = if is_rotated { [size[1], size[0]] } else { size };
    let full_size = pair(full_size).filter(|full| !full.contains(&0.0)).unwrap_or(upright);
    let mut trimmed = trimmed.map(|key| number(key).unwrap_or(0.0));
    let mut pivot = pair(pivot);
    if layout.is_starling {
        trimmed = trimmed.map(|offset| -offset);
        pivot = pivot.map(|pixel| [0, 1].map(|axis| pixel[axis] / full_size[axis].max(1.0)));
    }
    let whole = |pair: [f32; 2]| whole(input, name, pair.map(f64::from));
    Ok(Sprite {
        name: name.to_owned(),
        position: whole(position),
        size: whole(size),
        is_rotated,
        trimmed: trimmed.map(|cut| cut as i32),
        full_size: whole(full_size),
        pivot,
        ..Sprite::default()
    })
}
