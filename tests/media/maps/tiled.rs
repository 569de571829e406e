//! What Tiled really writes: templates, classes, unset values, stale sizes, and JSON.

use asset_import::media::TileMap;
use asset_import::media::map::LayerContent;
use asset_registry::{ErrorKind, Value};

use super::{objects, studio, tiles};
use crate::samples::{TILESET, base64, map, png};
use crate::studio::{assert_mentions, json};

const TEMPLATE: &str = r#"<template><tileset firstgid="1" source="../sets/ground.tsx"/>
<object name="pond" gid="2" width="6" height="6"><properties><property name="fish" type="int" value="1"/></properties></object></template>"#;
const JSON_TEMPLATE: &str = r#"{"type": "template", "tileset": {"firstgid": 1, "source": "../sets/ground.tsx"},
"object": {"name": "pond", "type": "", "gid": 2, "width": 6, "height": 6, "properties": [{"name": "fish", "type": "int", "value": 1}]}}"#;
const JSON_TILESET: &str = r#"{"type": "tileset", "name": "ground", "tilewidth": 2, "tileheight": 2, "tilecount": 4, "columns": 2,
"image": "tiles.png", "imagewidth": 4, "imageheight": 4, "tiles": [{"id": 1, "type": "water",
"properties": [{"name": "depth", "type": "int", "value": 3}], "animation": [{"tileid": 1, "duration": 100}, {"tileid": 2, "duration": 50}]}]}"#;
const LAYERS: &str = r#"<layer id="1" name="floor" width="2" height="2"><data encoding="csv">1,0,2147483650,4</data></layer>
<group id="2" opacity="0.5"><objectgroup id="3"><object id="1" template="../templates/pond.tx" x="1.5" y="2"/>
<object id="2"><polyline points="0,0 1,2"/></object><object id="3" width="9" height="4"><text wrap="1">Hi</text></object></objectgroup></group>
<imagelayer id="4" repeatx="1"><image source="../sets/tiles.png"/></imagelayer>"#;
const JSON_MAP: &str = r##"{"type": "map", "orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 2, "tileheight": 2,
"properties": [{"name": "sky", "type": "color", "value": "#80ff0000"}], "tilesets": [{"firstgid": 1, "source": "../sets/ground.tsx"}],
"layers": [{"type": "tilelayer", "id": 1, "name": "floor", "width": 2, "height": 2, "x": 0, "y": 0, "data": [1, 0, 2147483650, 4]},
{"type": "group", "id": 2, "opacity": 0.5, "layers": [{"type": "objectgroup", "id": 3, "objects": [
{"id": 1, "template": "../templates/pond.tx", "x": 1.5, "y": 2}, {"id": 2, "polyline": [{"x": 0, "y": 0}, {"x": 1, "y": 2}]},
{"id": 3, "width": 9, "height": 4, "text": {"text": "Hi", "wrap": true}}]}]},
{"type": "imagelayer", "id": 4, "repeatx": true, "image": "../sets/tiles.png"}]}"##;

fn object_layer(objects: &str) -> String {
    map(&format!(r#"<objectgroup id="1" name="things">{objects}</objectgroup>"#))
}

#[test]
fn xml_and_json_give_the_same_map_in_any_mix() {
    let mut results = Vec::new();
    for (name, text) in [("a.tmx", &*map(LAYERS)), ("a.tmj", JSON_MAP), ("a.json", JSON_MAP)] {
        for (set, tileset) in
            [("ground.tsx", TILESET), ("ground.tsj", JSON_TILESET), ("ground.json", JSON_TILESET)]
        {
            for (pond, template) in [("pond.tx", TEMPLATE), ("pond.tj", JSON_TEMPLATE)] {
                let named = |text: &str| text.replace("ground.tsx", set).replace("pond.tx", pond);
                let mut studio = studio();
                studio.write(&format!("art/sets/{set}"), tileset);
                studio.write(&format!("art/templates/{pond}"), named(template));
                let report = studio.try_add(&format!("maps/{name}"), named(text));
                assert_eq!((&report.error, &report.warnings), (&None, &Vec::new()));
                results.push(TileMap::clone(&studio.db.get(report.id.unwrap()).unwrap()));
            }
        }
    }
    assert_eq!((results[0].tilesets.len(), results[0].layers.len()), (1, 4));
    results.iter().for_each(|result| assert_eq!(result, &results[0]));
}

#[test]
fn an_object_inherits_from_its_template_and_then_from_its_tile() {
    let mut studio = studio();
    studio.write("art/templates/pond.tx", TEMPLATE);
    let all = r#"<object id="1" template="../templates/pond.tx"/><object id="2" gid="2"/>
        <object id="3" template="../templates/pond.tx" class="lava" name="pit" width="8" height="8" gid="1">
        <properties><property name="fish" type="int" value="0"/></properties></object>"#;
    let level = studio.get::<TileMap>("maps/a.tmx", object_layer(all));
    let [plain, bare, changed] = objects(&level.layers[0]) else { panic!() };
    assert_eq!((&*plain.name, &*plain.class, plain.size), ("pond", "water", [6.0; 2]));
    assert_eq!([&plain.properties["depth"], &plain.properties["fish"]], [&3.into(), &1.into()]);
    assert_eq!((&*bare.class, bare.size), ("water", [2.0; 2]));
    assert_eq!((&*changed.name, &*changed.class, changed.size), ("pit", "lava", [8.0; 2]));
    assert_eq!(changed.properties, [("fish".to_owned(), 0.into())].into());
    assert_eq!(level.tilesets.len(), 1);
}

#[test]
fn a_template_brings_a_tileset_that_the_map_lacks() {
    let mut studio = studio();
    studio.write("art/sets/other.tsx", TILESET);
    studio.write(
        "art/templates/pond.tx",
        TEMPLATE.replace("ground", "other").replace(r#" gid="2""#, r#" gid="2147483650""#),
    );
    let level = studio.get::<TileMap>(
        "maps/a.tmx",
        object_layer(r#"<object id="1" template="..\templates\pond.tx"/>"#),
    );
    let cell = objects(&level.layers[0])[0].tile.unwrap();
    assert_eq!((cell.tileset, cell.tile, cell.flips[0]), (1, 1, true));
    assert_eq!(level.tilesets[1].name, "ground #1");
}

#[test]
fn unset_values_do_not_stop_a_map() {
    let unset = ["color", "file", "object", "int", "bool", "string"]
        .map(|kind| format!(r#"<property name="{kind}" type="{kind}" value=""/>"#));
    let layers = format!(
        r#"<imagelayer id="1" tintcolor=""><image source=""/><properties>{}</properties></imagelayer>"#,
        unset.concat()
    );
    let level = studio().get::<TileMap>("maps/a.tmx", map(&layers));
    let values: Value = level.layers[0].properties.values().cloned().collect();
    assert_eq!(values, json(r#"[false, null, "", 0, 0, ""]"#));
    assert!(matches!(level.layers[0].content, LayerContent::Image { image: None, .. }));
}

#[test]
fn a_tileset_is_cut_by_its_image_and_not_by_stale_numbers() {
    let mut studio = studio();
    studio.write("art/sets/tiles.png", png(6, 0));
    let collection = r#"<tileset firstgid="20" tilewidth="1" tileheight="1"><tile id="5">
        <image source="../sets/tiles.png" width="1" height="1"/></tile></tileset>"#;
    let report = studio.try_add("maps/a.tmx", map(collection));
    assert_mentions(&report.warnings[0], &["`ground`", "4 tiles", "9 in 3"]);
    let level = studio.db.get::<TileMap>(report.id.unwrap()).unwrap();
    assert_eq!((level.tilesets[0].count, level.tilesets[0].columns), (9, 3));
    assert_eq!(level.tilesets[1].tiles[0].image_part, Some([0, 0, 6, 6]));
}

#[test]
fn the_forms_of_old_versions_are_read() {
    let embedded = format!(
        r#"<layer name="floor" width="2" height="2"><data><tile gid="1"/><tile/><tile gid="3"/><tile/></data></layer>
        <imagelayer x="3" y="4"><image format="png"><data encoding="base64">{}</data></image></imagelayer>"#,
        base64(&png(3, 0))
    );
    let mut studio = studio();
    studio.write(
        "art/sets/ground.tsx",
        r#"{"name": "old", "tilewidth": 2, "tileheight": 2, "image": "tiles.png", "tiles": {"2": {"type": "rock"}},
        "tileproperties": {"1": {"depth": "3"}}, "tilepropertytypes": {"1": {"depth": "int"}}}"#,
    );
    let level = studio.get::<TileMap>("maps/a.tmx", map(&embedded));
    assert_eq!(tiles(&studio, &level.layers[0]), [Some(0), None, Some(2), None]);
    assert!(
        matches!(&level.layers[1].content, LayerContent::Image { image: Some(image), .. } if image.width == 3)
    );
    assert_eq!(level.layers[1].offset, [3.0, 4.0]);
    let set = &level.tilesets[0];
    assert_eq!(
        (set.count, &set.tiles[0].properties["depth"], &*set.tiles[1].class),
        (4, &3.into(), "rock")
    );
}

#[test]
fn chunks_of_any_size_are_kept_in_squares() {
    let layers = r#"<layer id="1"><data encoding="csv"><chunk x="-1" y="0" width="2" height="1">2,3</chunk></data></layer>
        <layer id="2"><data encoding="csv"/></layer>"#;
    let mut studio = studio();
    let level =
        studio.get::<TileMap>("maps/a.tmx", map(layers).replace("<map", r#"<map infinite="1""#));
    let LayerContent::Tiles { chunks, .. } = &level.layers[0].content else { panic!() };
    assert_eq!(chunks, &[[-16, 0, 16, 16], [0, 0, 16, 16]]);
    let cells = tiles(&studio, &level.layers[0]);
    assert_eq!((cells[15], cells[256], cells.iter().flatten().count()), (Some(1), Some(2), 2));
    assert_eq!(tiles(&studio, &level.layers[1]), []);
}

#[test]
fn classes_have_the_defaults_of_the_project_that_the_settings_name() {
    let mut studio = studio();
    studio.write(
        "art/game.tiled-project",
        r##"{"propertyTypes": [{"name": "Light", "type": "class", "members": [
        {"name": "tint", "type": "color", "value": "#ff010203"}, {"name": "reach", "type": "int", "value": 5}]},
        {"name": "water", "type": "class", "members": [{"name": "depth", "type": "int", "value": 1},
        {"name": "glow", "type": "class", "propertyType": "Light", "value": {"reach": 2}}]}]}"##,
    );
    let all = r#"<object id="1" gid="2"><properties><property name="lamp" type="class" propertytype="Light">
        <properties><property name="reach" type="int" value="9"/></properties></property></properties></object>"#;
    let report = studio.try_add("maps/a.tmx", object_layer(all));
    assert_mentions(&report.warnings[0], &["`Light`", "settings.tiled_project"]);
    let level =
        studio.with::<TileMap>(&report.id.unwrap(), "tiled_project", r#""../game.tiled-project""#);
    let properties = &objects(&level.layers[0])[0].properties;
    assert_eq!(properties["lamp"], json(r##"{"reach": 9, "tint": "#010203ff"}"##));
    assert_eq!(properties["glow"], json(r##"{"reach": 2, "tint": "#010203ff"}"##));
    assert_eq!(properties["depth"], 3.into());
}

#[test]
fn what_has_no_field_is_an_attribute_or_a_warning() {
    let more = r##"<tile id="2" probability="0.5"/><wangsets><wangset name="7" type="corner" tile="-1">
        <wangcolor name="sand" color="#ff0000"/><wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/></wangset></wangsets></tileset>"##;
    let mut studio = studio();
    studio.write(
        "art/sets/ground.tsx",
        TILESET
            .replace("</tileset>", more)
            .replace("<tileset", r#"<tileset class="soil" fillmode="preserve-aspect-fit""#),
    );
    let layers = r#"<layer id="1" name="floor" glow="1" width="2" height="2"><data encoding="csv">1,2,3,99</data></layer><fog/>"#;
    let report = studio.try_add("maps/a.tmx", map(layers));
    assert_mentions(
        report.warnings.join("\n"),
        &["`fog`", "`glow`", "`floor` has tiles that the tileset `ground` lacks"],
    );
    let set = &studio.db.get::<TileMap>(report.id.unwrap()).unwrap().tilesets[0];
    assert_eq!((&*set.class, &set.attributes["fillmode"]), ("soil", &"preserve-aspect-fit".into()));
    assert_eq!(set.attributes["probability"], json(r#"{"2": 0.5}"#));
    let terrain = &set.attributes["wangsets"][0];
    assert_eq!(
        (&terrain["name"], &terrain["colors"][0]["color"]),
        (&"7".into(), &"#ff0000ff".into())
    );
    assert_eq!(terrain["wangtiles"][0]["wangid"], json("[0, 1, 0, 1, 0, 1, 0, 1]"));
}

#[test]
fn an_error_gives_the_place_and_the_cause() {
    let mut studio = studio();
    let error = studio.refusal("maps/a.tmx", object_layer(r#"<object id="7" x="1,5"/>"#));
    assert_mentions(error, &["`things`", "object 7", "`x`", "1,5"]);
    let instance = object_layer(r#"<object id="7" template="pond.tx"/>"#);
    assert_mentions(studio.refusal("maps/a.tmx", &instance), &["`pond.tx` is missing"]);
    studio.write("art/maps/pond.tx", TILESET);
    assert_mentions(
        studio.refusal("maps/a.tmx", &instance),
        &["`pond.tx`", "no template", "<tileset>"],
    );
    studio.write("art/sets/ground.tsx", "{\n\"name\": }");
    assert_mentions(studio.refusal("maps/a.tmx", map("")), &["ground.tsx", "2"]);
}

#[test]
fn json_above_the_map_is_read_only_if_it_is_tileds() {
    let mut studio = studio();
    studio.write("art/settings.json", r#"{"volume": 3}"#);
    let layer = r#"<imagelayer id="1"><image source="../settings.json"/></imagelayer>"#;
    assert_mentions(&studio.try_add("maps/a.tmx", map(layer)).warnings[0], &["is missing"]);
    assert!(!studio.files("content/main/sources").contains(&"settings.json".to_owned()));
}

#[test]
fn a_class_that_contains_itself_meets_a_limit() {
    let mut studio = studio();
    let member = r#"{"name": "next", "type": "class", "propertyType": "water", "value": {}}"#;
    studio.write(
        "art/maps/p.tiled-project",
        format!(r#"{{"propertyTypes": [{{"name": "water", "members": [{member}]}}]}}"#),
    );
    let id = studio.add("maps/a.tmx", map(""));
    studio.db.set(&id, "settings.tiled_project", "p.tiled-project").unwrap();
    assert_eq!(studio.reimport()[0].error.as_ref().unwrap().kind(), ErrorKind::Limit);
}
