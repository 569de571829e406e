//! Maps of tiles, from Tiled or LDtk. Lengths are in pixels unless they count tiles.

use std::collections::BTreeMap;

use asset_registry::pack::Buffer;
use asset_registry::{Asset, Value};

use super::texture::Image;

/// Custom properties by name. A colour is `#rrggbbaa`, or `null` if it is not set. A class is an
/// object of its members, and a reference to a map's object is that object's id.
pub type Properties = BTreeMap<String, Value>;

/// Layers of tiles, objects and images.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std, shared)]
#[non_exhaustive]
pub struct TileMap {
    /// How it is imported.
    pub settings: MapSettings,
    /// Columns and rows. For an infinite map they mean little.
    pub size: [u32; 2],
    /// The width and height of a cell.
    pub tile_size: [u32; 2],
    /// Such as `orthogonal`, `isometric`, `staggered` or `hexagonal`.
    pub orientation: String,
    /// Whether it has no edge.
    pub is_infinite: bool,
    /// Its class in Tiled.
    pub class: String,
    /// Cells name these by position.
    #[asset(key = "name")]
    pub tilesets: Vec<Tileset>,
    /// From the bottom up, with each group before its layers.
    #[asset(key = "id")]
    pub layers: Vec<MapLayer>,
    /// Its custom properties.
    pub properties: Properties,
    /// What else its editor states, such as `staggeraxis`.
    pub attributes: Properties,
}

/// How a map is imported.
#[derive(Asset, Clone, Debug, Default, PartialEq, Eq)]
#[asset(__std)]
#[non_exhaustive]
pub struct MapSettings {
    /// The `.tiled-project` file that has the defaults of its classes, from the map's folder.
    pub tiled_project: Option<String>,
}

/// Tiles, cut from one image or each with its own.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Tileset {
    /// It is unique in its map.
    pub name: String,
    /// Its class in Tiled.
    pub class: String,
    /// The width and height of a tile.
    pub tile_size: [u32; 2],
    /// How many tiles it has.
    pub count: u32,
    /// How many of them stand in a row of the image.
    pub columns: u32,
    /// Between the image's edge and the first tile.
    pub margin: u32,
    /// Between two tiles.
    pub spacing: u32,
    /// How far its tiles are drawn from their cells.
    pub offset: [i32; 2],
    /// The point of a tile that an object's position is, such as `center`, or `unspecified`.
    pub object_alignment: String,
    /// `None` for a collection of images, or if the file is missing.
    pub image: Option<Image>,
    /// The tiles about which there is more to say.
    #[asset(key = "id")]
    pub tiles: Vec<Tile>,
    /// Its custom properties.
    pub properties: Properties,
    /// What else its editor states, such as `tilerendersize` or `wangsets`.
    pub attributes: Properties,
}

/// One tile of a tileset.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Tile {
    /// Its number in the tileset.
    pub id: u32,
    /// Its class in Tiled, or the name of an IntGrid's value.
    pub class: String,
    /// Its own image, in a collection.
    pub image: Option<Image>,
    /// The part of that image that it shows: left, top, width and height.
    pub image_part: Option<[i32; 4]>,
    /// Each frame's tile, and how many milliseconds it shows.
    pub animation: Vec<(u32, u32)>,
    /// Its collision shapes.
    pub shapes: Vec<MapObject>,
    /// Its custom properties.
    pub properties: Properties,
}

/// A layer, or a group of them.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct MapLayer {
    /// It is unique in its map, and stays when layers are reordered.
    pub id: u32,
    /// Its name for people.
    pub name: String,
    /// Its class in Tiled, or what it is in LDtk, such as `Level` or `IntGrid`.
    pub class: String,
    /// The id of its group, whose visibility, tint, offset and parallax apply to it too.
    pub group: Option<u32>,
    /// Whether it is not drawn.
    pub is_hidden: bool,
    /// The colour and the opacity that it is multiplied by.
    #[asset(widget = "colour")]
    pub tint: [f32; 4],
    /// How far it is moved.
    pub offset: [f32; 2],
    /// How fast it follows the camera.
    pub parallax: [f32; 2],
    /// How it is drawn over those below, such as `normal` or `multiply`.
    pub blend_mode: String,
    /// The width and height of its cells, if they are not the map's.
    pub tile_size: Option<[u32; 2]>,
    /// What is on it.
    pub content: LayerContent,
    /// Its custom properties.
    pub properties: Properties,
    /// What else its editor states, such as a level's `size`.
    pub attributes: Properties,
}

/// What is on a layer.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub enum LayerContent {
    /// Other layers, which name this one as their group.
    #[default]
    Group,
    /// Cells.
    Tiles {
        /// The left, top, columns and rows of each part. A finite map has one.
        chunks: Vec<[i32; 4]>,
        /// The rows of each chunk in turn. [`Cell::read`] decodes them.
        cells: Buffer,
    },
    /// Objects.
    Objects {
        /// Whether they are drawn in their order, and not from the top of the map down.
        is_drawn_in_order: bool,
        /// In the editor's order.
        #[asset(key = "id")]
        objects: Vec<MapObject>,
    },
    /// One image.
    Image {
        /// `None` if the file is missing.
        image: Option<Image>,
        /// Whether it repeats along X and along Y.
        repeats: [bool; 2],
    },
}

/// A tile in its place.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Cell {
    /// A position in the map's tilesets.
    pub tileset: u16,
    /// The tile's number in that.
    pub tile: u32,
    /// Whether it is flipped horizontally, vertically and diagonally.
    pub flips: [bool; 3],
    /// Whether it is turned by 120°, on a hexagonal map. There the diagonal flip is a turn by 60°.
    pub is_turned: bool,
}

impl Cell {
    /// The cells in a layer's buffer. Each is the tile as a `u32`, the tileset from 1 as a `u16`,
    /// and a `u16` with a bit for each flip and one for the turn. An empty one is zeros.
    pub fn read(bytes: &[u8]) -> impl Iterator<Item = Option<Cell>> {
        bytes.as_chunks().0.iter().map(|cell: &[u8; 8]| {
            let bits = u64::from_le_bytes(*cell);
            let flips = [48, 49, 50].map(|place| bits >> place & 1 == 1);
            Some(Cell {
                tileset: ((bits >> 32) as u16).checked_sub(1)?,
                tile: bits as u32,
                flips,
                is_turned: bits >> 51 & 1 == 1,
            })
        })
    }

    #[cfg(feature = "maps")]
    pub(crate) fn to_bytes(cell: Option<Cell>) -> [u8; 8] {
        let bits = |Cell { tileset, tile, flips, is_turned }| {
            let flips = flips
                .iter()
                .rev()
                .fold(u64::from(is_turned), |all, flip| all << 1 | u64::from(*flip));
            flips << 48 | (u64::from(tileset) + 1) << 32 | u64::from(tile)
        };
        cell.map_or(0, bits).to_le_bytes()
    }
}

/// A thing that is placed freely.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct MapObject {
    /// It stays when the map is edited.
    pub id: u32,
    /// Its name for people.
    pub name: String,
    /// Its own class, or else its template's or its tile's. In LDtk it is the kind of entity.
    pub class: String,
    /// Its top left corner. If it shows a tile, the tileset's `object_alignment` says which point it is.
    pub position: [f32; 2],
    /// Its width and height.
    pub size: [f32; 2],
    /// Clockwise.
    #[asset(unit = "°")]
    pub rotation: f32,
    /// Whether it is not drawn.
    pub is_hidden: bool,
    /// From 0 to 1.
    pub opacity: f32,
    /// Its outline.
    pub shape: ObjectShape,
    /// The tile that it shows.
    pub tile: Option<Cell>,
    /// Its custom properties, with those of its template and its tile.
    pub properties: Properties,
    /// What else its editor states, such as an entity's `pivot`.
    pub attributes: Properties,
}

/// The outline of an object.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub enum ObjectShape {
    /// Of the object's size.
    #[default]
    Rectangle,
    /// Of the object's size.
    Ellipse,
    /// Of the object's size.
    Capsule,
    /// Its position alone.
    Point,
    /// A polygon or a polyline.
    Path {
        /// From the object's position.
        points: Vec<[f32; 2]>,
        /// Whether the last point joins the first.
        is_closed: bool,
    },
    /// Text in a box of the object's size.
    Text {
        /// What it says.
        text: String,
        /// Tiled's attributes, such as `fontfamily`.
        style: Properties,
    },
}
