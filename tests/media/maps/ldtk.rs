//! LDtk's projects.

use asset_import::media::TileMap;
use asset_import::media::map::{Cell, LayerContent, MapLayer};
use asset_registry::ErrorKind;
use serde_json::{Value, json};

use super::{objects, tiles};
use crate::samples::png;
use crate::studio::{Studio, assert_mentions};

const GROUND: u32 = 1;
const WALLS: u32 = 2;
const THINGS: u32 = 3;

fn studio() -> Studio {
    let studio = Studio::new();
    studio.write("art/tiles.png", png(4, 0));
    studio
}

fn project(levels: Value) -> Value {
    json!({"jsonVersion": "1.5.3", "bgColor": "#102030", "defaultGridSize": 2, "worldLayout": "Free", "levels": levels, "defs": {
        "tilesets": [{"uid": 9, "identifier": "Cave", "relPath": "tiles.png", "pxWid": 4, "pxHei": 4, "tileGridSize": 2,
            "enumTags": [{"enumValueId": "Wet", "tileIds": [1]}], "customData": [{"tileId": 1, "data": "drip"}]}],
        "layers": [
            {"uid": GROUND, "identifier": "Ground", "__type": "Tiles", "gridSize": 2, "parallaxFactorX": 0.25, "parallaxScaling": false},
            {"uid": WALLS, "identifier": "Walls", "__type": "IntGrid", "gridSize": 2,
                "intGridValues": [{"value": 5, "identifier": "rock", "color": "#ff0000"}]},
            {"uid": THINGS, "identifier": "Things", "__type": "Entities", "gridSize": 8}],
        "entities": [{"uid": 7, "identifier": "Door", "width": 4, "height": 2, "tileRenderMode": "Stretch"}],
    }})
}

fn level(uid: u32, layers: Value) -> Value {
    json!({"uid": uid, "identifier": format!("Level_{uid}"), "worldX": uid * 10, "worldY": 0, "pxWid": 4, "pxHei": 2, "layerInstances": layers})
}

fn layer(uid: u32, content: Value) -> Value {
    let (name, kind) =
        [("Ground", "Tiles"), ("Walls", "IntGrid"), ("Things", "Entities")][uid as usize - 1];
    let mut layer = json!({"layerDefUid": uid, "__identifier": name, "__type": kind, "__gridSize": 2, "__cWid": 2, "__cHei": 1, "__tilesetDefUid": 9});
    layer.as_object_mut().unwrap().extend(content.as_object().unwrap().clone());
    layer
}

fn door(iid: &str, fields: Value) -> Value {
    json!({"iid": iid, "defUid": 7, "__identifier": "Door", "px": [10, 6], "__pivot": [0.5, 1], "width": 4, "height": 2, "fieldInstances": fields})
}

fn of_class<'a>(map: &'a TileMap, class: &str) -> Vec<&'a MapLayer> {
    map.layers.iter().filter(|layer| layer.class == class).collect()
}

#[test]
fn a_level_is_a_group_of_layers_from_the_bottom_up() {
    let ground = json!({"gridTiles": [{"px": [2, 0], "t": 3, "f": 2}], "__opacity": 0.5, "__pxTotalOffsetX": 1, "visible": false});
    let layers = json!([layer(WALLS, json!({"intGridCsv": [5, 0]})), layer(GROUND, ground)]);
    let mut studio = studio();
    let map = studio.get::<TileMap>("a.ldtk", project(json!([level(1, layers)])).to_string());
    let [group, ground, walls] = &map.layers[..] else { panic!("{:?}", map.layers) };
    assert_eq!((&*group.name, group.offset, map.tile_size), ("Level_1", [10.0, 0.0], [2, 2]));
    assert_eq!((ground.group, ground.is_hidden, ground.tint[3]), (Some(group.id), true, 0.5));
    assert_eq!((ground.offset, ground.parallax), ([1.0, 0.0], [0.75, 1.0]));
    let LayerContent::Tiles { cells, .. } = &ground.content else { panic!() };
    let cell = Cell::read(&studio.db.read_buffer(cells).unwrap()).nth(1).flatten().unwrap();
    assert_eq!((cell.tileset, cell.tile, cell.flips), (0, 3, [false, true, false]));
    assert_eq!((&*walls.class, tiles(&studio, walls)), ("IntGrid", vec![Some(5), None]));

    let [cave, values] = &map.tilesets[..] else { panic!() };
    assert_eq!(
        (cave.count, cave.columns, &cave.tiles[0].properties["data"]),
        (4, 2, &"drip".into())
    );
    assert_eq!(cave.tiles[0].properties["tags"][0], "Wet".into());
    let rock = &values.tiles[0];
    assert_eq!((rock.id, &*rock.class), (5, "rock"));
    assert_eq!(
        studio.db.read_buffer(&rock.image.as_ref().unwrap().pixels).unwrap()[..4],
        [255, 0, 0, 255]
    );
}

#[test]
fn stacked_shifted_and_faded_tiles_keep_their_order() {
    let placed = json!([
        {"px": [0, 0], "t": 0}, {"px": [0, 0], "t": 1}, {"px": [1, 0], "t": 2, "a": 0.5}, {"px": [2, 0], "t": 3},
    ]);
    let layers = json!([layer(WALLS, json!({"intGridCsv": [5, 5], "autoLayerTiles": placed}))]);
    let mut studio = studio();
    let map = studio.get::<TileMap>("a.ldtk", project(json!([level(0, layers)])).to_string());
    let [_, walls, values, first, second, loose, last] = &map.layers[..] else {
        panic!("{:?}", map.layers)
    };
    assert_eq!((values.group, values.is_hidden, map.is_infinite), (Some(walls.id), true, false));
    assert_eq!(
        [first, second, last].map(|pass| tiles(&studio, pass)),
        [[Some(0), None], [Some(1), None], [None, Some(3)]]
    );
    let shifted = &objects(loose)[0];
    assert_eq!(
        (shifted.position, shifted.opacity, shifted.tile.unwrap().tile),
        ([1.0, 0.0], 0.5, 2)
    );
    assert_eq!(map.tilesets[0].object_alignment, "topleft");
}

#[test]
fn an_entity_is_an_object_with_its_fields_and_its_tile() {
    let field = |name, kind, value| json!({"__identifier": name, "__type": kind, "__value": value});
    let fields = json!([
        field("exits", "Array<EntityRef>", json!([{"entityIid": "far"}, null])),
        field("tint", "Color", json!("#FF8000")),
        field("key", "LocalEnum.Item", json!(null)),
    ]);
    let mut near = door("near", fields);
    near["__tile"] = json!({"tilesetUid": 9, "x": 0, "y": 2, "w": 4, "h": 2});
    let things = |door| json!([layer(THINGS, json!({"entityInstances": [door], "__gridSize": 8}))]);
    let levels = json!([level(0, things(near)), level(1, things(door("far", json!([]))))]);
    let map = studio().get::<TileMap>("a.ldtk", project(levels).to_string());
    let layers = of_class(&map, "Entities");
    let [near, far] = [0, 1].map(|place| &objects(layers[place])[0]);
    assert_eq!((&*near.class, near.position, near.size), ("Door", [8.0, 4.0], [4.0, 2.0]));
    assert_eq!(near.properties["exits"], vec![far.id.into(), asset_registry::Value::Null].into());
    assert_eq!(near.properties["tint"], "#ff8000ff".into());
    assert!(near.properties["key"].is_null());
    let cell = near.tile.unwrap();
    let part = &map.tilesets[usize::from(cell.tileset)].tiles[cell.tile as usize];
    assert_eq!((part.image_part, &part.image), (Some([0, 2, 4, 2]), &map.tilesets[0].image));
    assert_eq!(layers[0].tile_size, Some([8, 8]));
}

#[test]
fn levels_in_files_of_their_own_are_followed() {
    let whole =
        |tile| level(1, json!([layer(GROUND, json!({"gridTiles": [{"px": [0, 0], "t": tile}]}))]));
    let mut stub = level(1, json!(null));
    stub["externalRelPath"] = json!("a/Level_1.ldtkl");
    let text = project(json!([stub])).to_string();
    let mut studio = studio();
    assert_mentions(
        studio.refusal("a.ldtk", &text),
        &["`Level_1`", "`a/Level_1.ldtkl` is missing"],
    );
    studio.write("art/a/Level_1.ldtkl", whole(1).to_string());
    let id = studio.add("a.ldtk", &text);
    studio.write("art/a/Level_1.ldtkl", whole(2).to_string());
    studio.reimport();
    assert_eq!(tiles(&studio, &studio.db.get::<TileMap>(id).unwrap().layers[1]), [Some(2), None]);
    assert_eq!(studio.files("content/main/sources"), ["a.ldtk", "a/Level_1.ldtkl", "tiles.png"]);
}

#[test]
fn each_world_is_a_group_and_only_the_first_shows() {
    let world = |name, layout, first| json!({"identifier": name, "worldLayout": layout, "levels": [level(first, json!([])), level(first + 1, json!([]))]});
    let mut file = project(json!([]));
    file["worlds"] =
        json!([world("Up", "LinearHorizontal", 1), world("Down", "LinearVertical", 3)]);
    let map = studio().get::<TileMap>("a.ldtk", file.to_string());
    let worlds = of_class(&map, "World");
    assert_eq!([worlds[0].is_hidden, worlds[1].is_hidden], [false, true]);
    let levels: Vec<_> =
        of_class(&map, "Level").iter().map(|level| (level.group, level.offset)).collect();
    let [up, down] = [0, 1].map(|place| Some(worlds[place].id));
    assert_eq!(
        levels,
        [(up, [0.0, 0.0]), (up, [4.0, 0.0]), (down, [0.0, 0.0]), (down, [0.0, 2.0])]
    );
    assert_eq!(map.size, [4, 1]);
}

#[test]
fn a_background_is_cropped_and_scaled_or_repeated() {
    let mut fitted = level(0, json!([]));
    fitted["bgRelPath"] = json!("tiles.png");
    fitted["__bgPos"] = json!({"topLeftPx": [1, 0], "scale": [0.5, 1], "cropRect": [0, 1, 4, 2]});
    let mut repeated = level(1, json!([]));
    repeated["bgRelPath"] = json!("tiles.png");
    repeated["bgPos"] = json!("Repeat");
    repeated["__bgPos"] = fitted["__bgPos"].clone();
    repeated["pxWid"] = json!(9);
    let map = studio().get::<TileMap>("a.ldtk", project(json!([fitted, repeated])).to_string());
    let backgrounds = of_class(&map, "Background");
    let picture = &objects(backgrounds[0])[0];
    assert_eq!((picture.position, picture.size), ([1.0, 0.0], [2.0, 2.0]));
    assert_eq!(map.tilesets.last().unwrap().tiles[0].image_part, Some([0, 1, 4, 2]));
    assert!(
        matches!(&backgrounds[1].content, LayerContent::Image { image: Some(image), .. } if image.width == 9)
    );
}

#[test]
fn an_override_stays_on_its_entity_as_the_project_grows() {
    let things = |doors| json!([layer(THINGS, json!({"entityInstances": doors}))]);
    let mut studio = studio();
    let id = studio.add(
        "a.ldtk",
        project(json!([level(1, things(json!([door("b", json!([]))])))])).to_string(),
    );
    let before = studio.db.get::<TileMap>(&id).unwrap();
    let layer = &before.layers[1];
    let path = format!("layers.{}.content.objects.{}.name", layer.id, objects(layer)[0].id);
    studio.db.set(&id, &*path, "mine").unwrap();
    let doors = json!([door("a", json!([])), door("b", json!([]))]);
    let levels = json!([level(0, things(json!([]))), level(1, things(doors))]);
    let after = studio.get::<TileMap>("a.ldtk", project(levels).to_string());
    let names: Vec<_> = objects(&after.layers[3]).iter().map(|object| &*object.name).collect();
    assert_eq!(names, ["", "mine"]);
}

#[test]
fn a_project_that_is_wrong_is_refused_with_the_place() {
    let with = |content| project(json!([level(0, json!([layer(WALLS, content)]))])).to_string();
    let mut studio = studio();
    let error = studio.refusal("a.ldtk", with(json!({"intGridCsv": [0]})));
    assert_mentions(error, &["`Level_0`", "`Walls`", "1 values for the 2 cells"]);
    let huge = with(json!({"__cWid": 99_999, "__cHei": 99_999}));
    assert_eq!(studio.refusal("a.ldtk", huge).kind(), ErrorKind::Limit);
    assert_mentions(studio.refusal("a.ldtk", "{}"), &["no LDtk project"]);
}
