//! What needs a graphics card. `cargo test --test window` runs it, and a plain `cargo test` does not.

use asset_import::graph::CreationGraph;
use asset_import::media::map::{LayerContent, MapLayer, Tileset};
use asset_import::media::texture::{Image as Stored, PixelFormat, Sprite};
use asset_import::media::{Bitmap, Texture, TileMap};
use asset_macroquad::{Content, SpriteParams};
use asset_registry::resources::Event;
use asset_registry::{Asset, Database, NewAsset};
use macroquad::prelude::*;
use macroquad::telemetry::textures_count;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

#[macroquad::main("Tests")]
async fn main() {
    let folder = tempfile::tempdir().unwrap();
    let mut content = Content::new(Database::open_or_create(folder.path()).unwrap()).unwrap();
    textures_are_reused_freed_and_kept_after_a_failure(&mut content).await;
    a_graph_gives_its_compressed_result(&mut content);
    a_sprite_that_is_stored_turned_stands_upright(&mut content);
    a_map_may_have_more_vertices_than_16_bits_count(&mut content);
    println!("4 passed");
}

fn stored(content: &Content, size: [u32; 2], format: PixelFormat, bytes: &[u8]) -> Stored {
    let pixels = content.resources().with_database(|base| base.add_buffer(bytes)).unwrap();
    Stored::new(size[0], size[1], format, pixels)
}

fn row(content: &Content, pixels: &[[u8; 4]]) -> Stored {
    stored(content, [pixels.len() as u32, 1], PixelFormat::Rgba8, pixels.as_flattened())
}

fn add(content: &Content, id: &str, value: impl Asset) {
    let add = |database: &mut Database| database.add(value, NewAsset::named(id).id(id));
    content.resources().with_database_mut(add).unwrap();
}

/// The screen's pixels, in rows from the top.
fn screen() -> Vec<Vec<[u8; 4]>> {
    let image = get_screen_data();
    image.get_image_data().chunks(image.width()).rev().map(<[_]>::to_vec).collect()
}

async fn textures_are_reused_freed_and_kept_after_a_failure(content: &mut Content) {
    /// Gives how many failures were told.
    async fn replace(content: &mut Content, image: Stored) -> usize {
        let edit = |base: &mut Database| base.edit("dot", |dot: &mut Texture| dot.image = image);
        content.resources().with_database_mut(edit).unwrap();
        let mut events = Vec::new();
        for _ in 0..3 {
            events.extend(content.update());
            next_frame().await;
        }
        events.iter().filter(|event| matches!(event, Event::Failed(..))).count()
    }
    let pixels = |content: &mut Content| content.texture("dot").unwrap().get_texture_data().bytes;

    let before = textures_count();
    let mut dot = Texture::default();
    dot.image = row(content, &[RED]);
    add(content, "dot", dot);
    let held = content.texture("dot").unwrap();
    assert_eq!(replace(content, row(content, &[GREEN])).await, 0);
    assert_eq!(held.get_texture_data().bytes, GREEN);
    drop(held);

    assert_eq!(replace(content, row(content, &[RED, BLUE])).await, 0);
    assert_eq!(pixels(content), [RED, BLUE].concat());
    assert_eq!(textures_count(), before + 1);

    assert_eq!(replace(content, stored(content, [9, 9], PixelFormat::Rgba8, &RED)).await, 1);
    assert_eq!(pixels(content), [RED, BLUE].concat());

    content.unload("dot");
    content.update();
    next_frame().await;
    assert_eq!(textures_count(), before);
}

fn a_graph_gives_its_compressed_result(content: &mut Content) {
    let mut bitmap = Bitmap::default();
    // Red and blue, and in each row two pixels of the first and two of the second.
    let block = [0, 0xf8, 0x1f, 0, 0x50, 0x50, 0x50, 0x50];
    bitmap.levels = vec![stored(content, [4, 4], PixelFormat::Bc1, &block)];
    bitmap.is_pixelated = true;
    let mut graph = CreationGraph::default();
    graph.results.insert("texture".into(), Box::new(bitmap));
    add(content, "graph", graph);

    let large = DrawTextureParams { dest_size: Some(vec2(40.0, 40.0)), ..Default::default() };
    draw_texture_ex(&content.texture("graph").unwrap(), 0.0, 0.0, WHITE, large);
    assert_eq!(screen()[5][19..21], [RED, BLUE]);
}

fn a_sprite_that_is_stored_turned_stands_upright(content: &mut Content) {
    let mut sprite = Sprite::default();
    sprite.name = "post".into();
    sprite.position = [1, 0];
    sprite.size = [2, 1];
    sprite.is_rotated = true;
    let mut sheet = Texture::default();
    sheet.image = row(content, &[RED, GREEN, BLUE]);
    sheet.sprites.push(sprite);
    add(content, "sheet", sheet);

    set_default_filter_mode(FilterMode::Nearest);
    content.draw_sprite("sheet", "post", vec2(50.0, 60.0), SpriteParams::default());
    let screen = screen();
    assert_eq!([screen[60][50], screen[61][50]], [BLUE, GREEN]);
}

fn a_map_may_have_more_vertices_than_16_bits_count(content: &mut Content) {
    const SIDE: usize = 200;
    let colours = [RED, GREEN, BLUE];
    let mut tileset = Tileset::default();
    tileset.tile_size = [1, 1];
    tileset.count = 3;
    tileset.columns = 3;
    tileset.image = Some(row(content, &colours));
    let cell = |place: usize| [(place % 3) as u8, 0, 0, 0, 1, 0, 0, 0];
    let bytes: Vec<u8> = (0..SIDE * SIDE).flat_map(cell).collect();
    let cells = content.resources().with_database(|base| base.add_buffer(&bytes[..])).unwrap();
    let mut layer = MapLayer::default();
    layer.tint = [1.0; 4];
    layer.parallax = [1.0; 2];
    layer.content = LayerContent::Tiles { chunks: vec![[0, 0, SIDE as i32, SIDE as i32]], cells };
    let mut map = TileMap::default();
    map.orientation = "orthogonal".into();
    map.tile_size = [1, 1];
    map.tilesets.push(tileset);
    map.layers.push(layer);
    add(content, "map", map);

    content.draw_map("map", None, Default::default());
    let screen = screen();
    for place in 0..SIDE * SIDE {
        assert_eq!(screen[place / SIDE][place % SIDE], colours[place % 3], "the cell {place}");
    }
}
