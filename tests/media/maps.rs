//! Maps from Tiled and LDtk.

mod ldtk;
mod tiled;

use std::io::Write;

use asset_import::media::TileMap;
use asset_import::media::map::{Cell, LayerContent, MapLayer, MapObject, ObjectShape};
use asset_registry::ErrorKind;

use crate::samples::{TILESET, base64, map, png};
use crate::studio::{Studio, assert_mentions, json};

fn studio() -> Studio {
    let studio = Studio::new();
    studio.write("art/sets/ground.tsx", TILESET);
    studio.write("art/sets/tiles.png", png(4, 0));
    studio
}

fn objects(layer: &MapLayer) -> &[MapObject] {
    let LayerContent::Objects { objects, .. } = &layer.content else { panic!("{layer:?}") };
    objects
}

/// The number of each cell's tile.
fn tiles(studio: &Studio, layer: &MapLayer) -> Vec<Option<u32>> {
    let LayerContent::Tiles { cells, .. } = &layer.content else { panic!("{layer:?}") };
    Cell::read(&studio.db.read_buffer(cells).unwrap()).map(|cell| Some(cell?.tile)).collect()
}

fn zlib_layer(bytes: &[u8]) -> String {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    let data = base64(&encoder.finish().unwrap());
    format!(
        r#"<layer id="1" name="floor" width="2" height="2"><data encoding="base64" compression="zlib">{data}</data></layer>"#
    )
}

#[test]
fn a_map_has_its_tilesets_cells_objects_and_properties() {
    let cells = zlib_layer(&[1_u32, 0, 0x8000_0002, 4].map(u32::to_le_bytes).concat());
    let objects = r#"<group id="5" opacity="0.5"><objectgroup id="2"><object id="7" name="door" x="1" y="2">
        <properties><property name="locked" type="bool" value="true"/></properties><polygon points="0,0 1,0 1,1"/></object></objectgroup></group>"#;
    let mut studio = studio();
    let report = studio.try_add("maps/a.tmx", map(&(cells + objects)));
    assert_eq!(report.facts, json(r#"{"width": 2, "height": 2, "layers": 2, "tile_layers": 1}"#));
    let level = studio.db.get::<TileMap>(report.id.unwrap()).unwrap();
    let (set, water) = (&level.tilesets[0], &level.tilesets[0].tiles[0]);
    assert_eq!(
        (set.image.as_ref().unwrap().width, set.tiles.len(), &level.properties["sky"]),
        (4, 1, &"#ff000080".into())
    );
    assert_eq!(
        (&*water.class, &water.properties["depth"], &water.animation[..]),
        ("water", &3.into(), &[(1, 100), (2, 50)][..])
    );

    let LayerContent::Tiles { cells, chunks } = &level.layers[0].content else { panic!() };
    let cells: Vec<_> = Cell::read(&studio.db.read_buffer(cells).unwrap())
        .map(|it| it.map(|it| (it.tile, it.flips[0])))
        .collect();
    assert_eq!(
        (cells, chunks),
        (vec![Some((0, false)), None, Some((1, true)), Some((3, false))], &vec![[0, 0, 2, 2]])
    );
    let LayerContent::Objects { objects, .. } = &level.layers[2].content else { panic!() };
    assert_eq!(
        (level.layers[2].group, level.layers[1].tint[3], &objects[0].properties["locked"]),
        (Some(5), 0.5, &true.into())
    );
    assert!(
        matches!(&objects[0].shape, ObjectShape::Path { points, is_closed: true } if points.len() == 3)
    );
    assert_eq!(
        studio.files("content/main/sources"),
        ["a.tmx", "sets/ground.tsx", "sets/tiles.png"]
    );
}

#[test]
fn sizes_that_lie_are_refused() {
    let mut studio = studio();
    assert_mentions(
        studio.refusal("maps/a.tmx", map(&zlib_layer(&[0; 1 << 20]))),
        &["`floor`", "4 cells"],
    );
    let huge = map(&zlib_layer(&[]))
        .replace(r#"width="2" height="2"><data"#, r#"width="99999" height="99999"><data"#);
    assert_eq!(studio.refusal("maps/a.tmx", huge).kind(), ErrorKind::Limit);
    studio.write(
        "art/sets/ground.tsx",
        TILESET.replace(r#"tilecount="4""#, r#"tilecount="4000000000""#),
    );
    assert_mentions(studio.refusal("maps/a.tmx", map("")), &["ground.tsx", "the limit is"]);
    studio.remove("art/sets");
    assert_mentions(studio.refusal("maps/a.tmx", map("")), &["ground.tsx", "is missing"]);
}

#[test]
fn a_turned_hexagon_keeps_its_tile_and_its_tileset() {
    let second = r#"<tileset firstgid="5" source="../sets/ground.tsx"/>"#;
    let cells = zlib_layer(&[0x1000_0002_u32, 0x1000_0005, 6, 0].map(u32::to_le_bytes).concat());
    let mut studio = studio();
    let level = studio.get::<TileMap>("maps/a.tmx", map(&format!("{second}{cells}")));
    let LayerContent::Tiles { cells, .. } = &level.layers[0].content else { panic!() };
    let bytes = studio.db.read_buffer(cells).unwrap();
    let cells: Vec<_> =
        Cell::read(&bytes).flatten().map(|it| (it.tileset, it.tile, it.is_turned)).collect();
    assert_eq!(cells, [(0, 1, true), (1, 0, true), (1, 1, false)]);
}
