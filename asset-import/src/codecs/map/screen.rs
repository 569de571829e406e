//! Looks over a map, a tileset or a template first, because the `tiled` crate trusts their sizes.

use std::io::{self, Read};

use base64::Engine;
use roxmltree::Node;

use crate::codecs::xml;
use crate::{Outcome, limits};

/// What the crate needs for each cell.
const CELL_BYTES: u64 = 24;
/// It keeps an infinite map in squares with this side, which a chunk may straddle.
const SQUARE: u64 = 16;

fn number(element: Node<'_, '_>, name: &str) -> u64 {
    element.attribute(name).and_then(|it| it.parse::<u32>().ok()).unwrap_or_default().into()
}

pub(super) fn check(text: &str) -> Outcome {
    let (document, mut cells) = (xml::parse(text, limits::DEPTH / 2)?, 0_u64);
    for element in document.descendants() {
        let tiles =
            |image: Node<'_, '_>, side, step| number(image, side) / number(element, step).max(1);
        match element.tag_name().name() {
            "tileset" => {
                let image = element.children().find(|it| it.has_tag_name("image"));
                let cut = image.map_or(0, |it| {
                    tiles(it, "width", "tilewidth") * tiles(it, "height", "tileheight")
                });
                limits::check(
                    number(element, "tilecount").max(cut),
                    limits::ITEMS,
                    "tiles in one tileset",
                )?;
            }
            "data" if let Some(layer) = element.parent().filter(|it| it.has_tag_name("layer")) => {
                let chunks: Vec<_> = element
                    .children()
                    .filter(|it| it.has_tag_name("chunk"))
                    .map(|it| (it, it))
                    .collect();
                let is_infinite = document.root_element().attribute("infinite") == Some("1");
                for (sized, holder) in if is_infinite { chunks } else { vec![(layer, element)] } {
                    let wanted = number(sized, "width") * number(sized, "height");
                    let [across, down] = ["width", "height"]
                        .map(|side| (number(sized, side).div_ceil(SQUARE) + 1) * SQUARE);
                    cells = cells.saturating_add(if is_infinite {
                        across.saturating_mul(down)
                    } else {
                        wanted
                    });
                    limits::check(cells, limits::DECODED / CELL_BYTES, "cells or more")?;
                    let name = layer.attribute("name").unwrap_or_default();
                    let found = count_cells(element, holder.text().unwrap_or_default(), wanted + 1);
                    if found
                        .map_err(|cause| format!("the layer `{name}` cannot be read: {cause}"))?
                        != wanted
                    {
                        return Err(format!(
                            "the layer `{name}` does not have the {wanted} cells of its size"
                        )
                        .into());
                    }
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn count_cells(data: Node<'_, '_>, text: &str, most: u64) -> Outcome<u64> {
    let bytes = match data.attribute("encoding") {
        Some("csv") => return Ok(text.split(',').filter(|it| !it.trim().is_empty()).count() as u64),
        Some("base64") => base64::engine::general_purpose::STANDARD.decode(text.trim())?,
        _ => return Err("set the map's tile layer format to CSV or Base64".into()),
    };
    let unpacked: Box<dyn Read> = match data.attribute("compression") {
        None | Some("") => Box::new(&bytes[..]),
        Some("zlib") => Box::new(flate2::bufread::ZlibDecoder::new(&bytes[..])),
        Some("gzip") => Box::new(flate2::bufread::GzDecoder::new(&bytes[..])),
        #[cfg(feature = "zstd")]
        Some("zstd") => Box::new(zstd::Decoder::with_buffer(&bytes[..])?),
        Some(other) => return Err(format!("the compression `{other}` is not supported").into()),
    };
    Ok(io::copy(&mut unpacked.take(4 * most), &mut io::sink())? / 4)
}
