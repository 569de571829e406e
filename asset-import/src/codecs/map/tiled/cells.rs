//! The cells of a tile layer.

use std::collections::BTreeMap;
use std::io::Read;

use asset_registry::{Result, Value};
use base64::Engine;

use super::Reader;
use crate::codecs::json::fields::{Fields, invalid, number_of};
use crate::media::map::{Cell, LayerContent};

/// An infinite layer is kept in squares with this side, whatever its chunks are in the file.
const SQUARE: i32 = 16;
/// The bits of a tile's number that are no flip or turn.
const TILE_BITS: u32 = (1 << 28) - 1;

/// Which tileset each of a file's tile numbers belongs to.
#[derive(Default)]
pub(super) struct Numbering {
    by_first_tile: BTreeMap<u32, u16>,
}

impl Numbering {
    pub(super) fn add(&mut self, first_tile: u32, tileset: u16) {
        self.by_first_tile.insert(first_tile, tileset);
    }
}

impl Reader<'_> {
    /// `None` for an empty cell. `user` is the layer or template, for warnings.
    pub(super) fn cell(&self, numbering: &Numbering, bits: u32, user: &str) -> Option<Cell> {
        let number = Some(bits & TILE_BITS).filter(|number| *number != 0)?;
        let Some((first, place)) = numbering.by_first_tile.range(..=number).next_back() else {
            self.input.warn(format!("`{user}` has tiles of no tileset, which are left out"));
            return None;
        };
        let tile = number - first;
        let tileset = &self.tilesets[usize::from(*place)];
        let is_listed = || tileset.tiles.binary_search_by_key(&tile, |tile| tile.id).is_ok();
        if tile >= tileset.count && (tileset.image.is_some() || !is_listed()) {
            let name = &tileset.name;
            self.input.warn(format!("`{user}` has tiles that the tileset `{name}` lacks"));
        }
        let is_set = |bit: u32| bits >> bit & 1 == 1;
        Some(Cell { tileset: *place, tile, flips: [31, 30, 29].map(is_set), is_turned: is_set(28) })
    }

    pub(super) fn tiles(&mut self, layer: Fields<'_>) -> Result<LayerContent> {
        if self.root.flag_or("infinite", false)? || layer.get("chunks").is_some() {
            return self.infinite_tiles(layer);
        }
        if layer.0.get("data").is_none() {
            return Ok(LayerContent::Tiles { chunks: vec![[0; 4]], cells: self.input.store(&[])? });
        }
        let side = |key| layer.number::<u32>(key)?.map_or_else(|| self.root.required(key), Ok);
        let size = [side("width")?, side("height")?];
        self.cell_count.add(size.map(|side| side.max(1).into()))?;
        let [left, top] = layer.pair_or(["x", "y"], 0)?;
        let cells = self.cells(layer, layer, size)?;
        Ok(LayerContent::Tiles {
            chunks: vec![[left, top, size[0] as i32, size[1] as i32]],
            cells: self.input.store(cells.as_flattened())?,
        })
    }

    fn infinite_tiles(&mut self, layer: Fields<'_>) -> Result<LayerContent> {
        let mut squares = BTreeMap::new();
        let unchunked = layer.get("data").map(|_| layer);
        for chunk in layer.items("chunks")?.chain(unchunked) {
            let size: [u32; 2] = chunk.pair(["width", "height"])?;
            // A chunk may straddle the squares on both sides.
            let straddled =
                |side: u32| (u64::from(side).div_ceil(SQUARE as u64) + 1) * SQUARE as u64;
            self.cell_count.add(size.map(straddled))?;
            let [left, top] = chunk.pair_or(["x", "y"], 0_i32)?;
            if left.checked_add_unsigned(size[0]).and(top.checked_add_unsigned(size[1])).is_none() {
                return Err(invalid(format!("the chunk at {left}, {top} lies too far out")));
            }
            for (place, cell) in (0_u32..).zip(self.cells(layer, chunk, size)?) {
                let x = left + (place % size[0]) as i32;
                let y = top + (place / size[0]) as i32;
                let square = squares
                    .entry([y, x].map(|along| along.div_euclid(SQUARE) * SQUARE))
                    .or_insert_with(|| vec![[0; 8]; (SQUARE * SQUARE) as usize]);
                square[(y.rem_euclid(SQUARE) * SQUARE + x.rem_euclid(SQUARE)) as usize] = cell;
            }
        }
        let chunks = squares.keys().map(|[top, left]| [*left, *top, SQUARE, SQUARE]).collect();
        let cells: Vec<[u8; 8]> = squares.into_values().flatten().collect();
        Ok(LayerContent::Tiles { chunks, cells: self.input.store(cells.as_flattened())? })
    }

    /// `holder` is the layer itself or one of its chunks.
    fn cells(&self, layer: Fields<'_>, holder: Fields<'_>, size: [u32; 2]) -> Result<Vec<[u8; 8]>> {
        let wanted = size[0] as usize * size[1] as usize;
        let wrong = |found: &str| invalid(format!("{found} is not the number of a tile"));
        let numbers: Vec<u32> = match holder.get("data") {
            Some(Value::List(items)) => {
                let number = |item: &Value| {
                    let number = item.as_integer().or_else(|| number_of(item));
                    number.ok_or_else(|| wrong(&item.summary()))
                };
                items.iter().map(number).collect::<Result<_>>()?
            }
            _ => match layer.text_or("encoding", "csv") {
                "csv" => {
                    let words = holder.text("data").split(',').map(str::trim);
                    let number =
                        |word: &str| word.parse().map_err(|_| wrong(&Value::from(word).summary()));
                    words.filter(|word| !word.is_empty()).map(number).collect::<Result<_>>()?
                }
                "base64" => unpack(holder.text("data"), layer.text("compression"), wanted + 1)?,
                other => return Err(invalid(format!("the encoding `{other}` is not supported"))),
            },
        };
        if numbers.len() != wanted {
            let amount = if numbers.len() < wanted { "fewer" } else { "more" };
            return Err(invalid(format!("it has {amount} than the {wanted} cells of its size")));
        }
        let cell = |bits| Cell::to_bytes(self.cell(&self.numbering, bits, layer.text("name")));
        Ok(numbers.into_iter().map(cell).collect())
    }
}

/// The text may be wrapped into lines.
pub(super) fn decode_base64(text: &str) -> Result<Vec<u8>> {
    let letters: String = text.split_whitespace().collect();
    let decoded = base64::engine::general_purpose::STANDARD.decode(letters);
    decoded.map_err(|cause| invalid(format!("its Base64 is damaged: {cause}")))
}

/// It stops after the `most` numbers, however many the data would unpack to.
fn unpack(text: &str, compression: &str, most: usize) -> Result<Vec<u32>> {
    let packed = decode_base64(text)?;
    let damaged = |cause| invalid(format!("its {compression} data is damaged: {cause}"));
    let stream: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
        #[cfg(feature = "zstd")]
        "zstd" => Box::new(zstd::Decoder::with_buffer(&packed[..]).map_err(damaged)?),
        #[cfg(not(feature = "zstd"))]
        "zstd" => return Err(invalid("Zstandard needs the feature `zstd` of `asset-import`")),
        other => return Err(invalid(format!("the compression `{other}` is not supported"))),
    };
    let mut bytes = Vec::new();
    stream.take(4 * most as u64).read_to_end(&mut bytes).map_err(damaged)?;
    Ok(bytes.as_chunks().0.iter().map(|number| u32::from_le_bytes(*number)).collect())
}
