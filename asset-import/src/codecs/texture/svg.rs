//! Draws SVG.

use std::sync::Arc;

use image::RgbaImage;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{FontdbResolver, ImageHrefResolver, ImageKind, Options, Resolvers, Tree};

use super::{raster, store};
use crate::codecs::uri::unescaped;
use crate::codecs::xml;
use crate::files::text::decode_text;
use crate::media::Texture;
use crate::{Input, Outcome, importer};

/// The renderer's own limit.
const MOST_LEVELS: u64 = 1024;

/// SVG, drawn at its own size times `svg_scale`.
#[importer(name = "std.svg", version = 2, extensions("svg"), folder = "Media/Textures")]
fn read_svg(input: &Input<'_>, texture: &mut Texture) -> Outcome {
    let (text, fonts) = (input.text()?, FontdbResolver::system());
    let document = xml::parse(&text, MOST_LEVELS)?;
    if document.descendants().any(|it| it.tag_name().name() == "text") {
        input.warn("its text is drawn with this machine's fonts, if it has them; convert the text to paths");
    }
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, bytes, options, others| {
            inner_image(input, "data:", bytes, options, others)
        }),
        resolve_string: Box::new(|href, options, others| {
            let bytes = input.read(&unescaped(href)).or_else(|_| input.read(href));
            let bytes = bytes.inspect_err(|error| input.warn(error.message())).ok()?;
            inner_image(input, href, bytes.into(), options, others)
        }),
    };
    let tree = Tree::from_xmltree(
        &document,
        &Options::default(),
        &Resolvers { image_href, font: &fonts },
    )?;
    let size = [tree.size().width(), tree.size().height()];
    let [width, height] = size.map(|it| ((it * texture.settings.svg_scale).round() as u32).max(1));
    raster::check_size(width, height, 0)?;
    let mut canvas = Pixmap::new(width, height).ok_or("it is too large to draw")?;
    let scale = Transform::from_scale(width as f32 / size[0], height as f32 / size[1]);
    resvg::render(&tree, scale, &mut canvas.as_mut());
    let drawn =
        RgbaImage::from_raw(width, height, canvas.take_demultiplied()).expect("it has that size");
    store(input, texture, drawn.into())
}

/// An image inside the drawing, once it is known to be within the limits.
fn inner_image(
    input: &Input<'_>,
    name: &str,
    bytes: Arc<Vec<u8>>,
    options: &Options,
    others: &Resolvers<'_>,
) -> Option<ImageKind> {
    let is_svg = || decode_text(&bytes).is_ok_and(|it| xml::parse(&it, MOST_LEVELS).is_ok());
    let fault = raster::decoder(&bytes, "").err().filter(|_| !is_svg());
    if let Some(cause) = fault {
        input.warn(format!("the image `{name}` is left out: {cause}"));
        return None;
    }
    let kind = ImageHrefResolver::default_data_resolver()("text/plain", bytes, options, others);
    if kind.is_none() {
        input.warn(format!("the image `{name}` is left out: it is no PNG, JPEG, WebP or SVG"));
    }
    kind
}
