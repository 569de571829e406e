//! Small maps go through the real importer, and their quads are compared with Tiled's rules.

use asset_import::Import;
use asset_import::media::map::LayerContent;
use asset_registry::Database;
use macroquad::math::vec2;

use super::*;
use crate::quad::{Quad, bounds};

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;
const TURN: u32 = 1 << 28;
const ORTHOGONAL: &str = r#"orientation="orthogonal" tilewidth="8" tileheight="8""#;
const EVERYTHING: Rect = Rect { x: -500.0, y: -500.0, w: 1000.0, h: 1000.0 };

/// The tiles 1 to 4 are 8 by 8, and the fourth is animated. 11 and 12 are 8 by 16. 21 is a part of an image.
const TILESETS: &str = r#"
    <tileset firstgid="1" name="small" tilewidth="8" tileheight="8" margin="1" spacing="2">
      <image source="20.tga"/>
      <tile id="3"><animation><frame tileid="0" duration="100"/><frame tileid="1" duration="50"/></animation></tile>
    </tileset>
    <tileset firstgid="11" name="tall" tilewidth="8" tileheight="16"><image source="16.tga"/></tileset>
    <tileset firstgid="21" name="loose" tilewidth="4" tileheight="6" objectalignment="center">
      <tileoffset x="1" y="2"/>
      <tile id="0" x="2" y="3" width="4" height="6"><image source="16.tga"/></tile>
    </tileset>"#;

struct Imported {
    map: TileMap,
    database: Database,
    _folder: tempfile::TempDir,
}

impl Imported {
    fn file(name: &str, text: &str) -> Imported {
        let folder = tempfile::tempdir().unwrap();
        for side in [16, 20] {
            let header = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, side, 0, side, 0, 8, 0];
            let grey = [&header[..], &vec![128; usize::from(side).pow(2)]].concat();
            std::fs::write(folder.path().join(format!("{side}.tga")), grey).unwrap();
        }
        std::fs::write(folder.path().join(name), text).unwrap();
        let mut database = Database::open_or_create(folder.path().join("content")).unwrap();
        let report =
            Import::files([folder.path().join(name)]).run(&mut database).unwrap().remove(0);
        assert_eq!(report.error, None);
        let map = TileMap::clone(&database.get::<TileMap>(report.id.unwrap()).unwrap());
        Imported { map, database, _folder: folder }
    }

    fn tiled(attributes: &str, layers: &str) -> Imported {
        let text = format!(r#"<map width="2" height="2" {attributes}>{TILESETS}{layers}</map>"#);
        Imported::file("map.tmx", &text)
    }

    fn try_plan(&self) -> Result<(MapPlan, Vec<String>)> {
        let mut warnings = Vec::new();
        let plan =
            MapPlan::new(&self.map, |buffer| self.database.read_buffer(buffer), &mut warnings)?;
        Ok((plan, warnings))
    }

    fn plan(&self) -> MapPlan {
        self.try_plan().unwrap().0
    }

    fn quads_with(&self, view: Rect, params: MapParams<'_>) -> Vec<Quad> {
        let mut quads = Vec::new();
        add_quads(&self.plan(), view, params, &mut quads).unwrap();
        quads
    }

    fn quads(&self) -> Vec<Quad> {
        self.quads_with(EVERYTHING, MapParams::default())
    }
}

fn layer(attributes: &str, columns: usize, cells: &[u32]) -> String {
    let rows = cells.len() / columns;
    let numbers = cells.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
    let data = format!(r#"<data encoding="csv">{numbers}</data>"#);
    format!(r#"<layer {attributes} width="{columns}" height="{rows}">{data}</layer>"#)
}

fn whole(point: Vec2) -> [i32; 2] {
    point.round().as_ivec2().into()
}

/// The top left corner of each.
fn places(quads: &[Quad]) -> Vec<[i32; 2]> {
    quads.iter().map(|quad| whole(bounds(quad.corners).point())).collect()
}

#[test]
fn tiles_are_cut_by_margin_and_spacing_and_follow_their_animation() {
    let map = Imported::tiled(ORTHOGONAL, &layer("", 2, &[2, 0, 3, 4]));
    assert_eq!(places(&map.quads()), [[0, 0], [0, 8], [8, 8]]);
    let cut = |seconds| {
        let params = MapParams { seconds: Some(seconds), ..Default::default() };
        let quads = map.quads_with(EVERYTHING, params);
        quads.iter().map(|quad| whole(quad.area.point() * 20.0)).collect::<Vec<_>>()
    };
    assert_eq!(cut(0.099), [[11, 1], [1, 11], [1, 1]]);
    assert_eq!([0.1, 0.15, 0.26].map(|seconds| cut(seconds)[2]), [[11, 1], [1, 1], [11, 1]]);
    assert!(matches!(map.plan().images(), [MapImage { is_cut: true, .. }]));
}

#[test]
fn flips_move_the_corners_and_keep_the_foot() {
    let corners = |attributes, cell| {
        Imported::tiled(attributes, &layer("", 1, &[cell])).quads()[0].corners.map(whole)
    };
    assert_eq!(corners(ORTHOGONAL, 11), [[0, -8], [8, -8], [8, 8], [0, 8]]);
    assert_eq!(corners(ORTHOGONAL, 11 | FLIP_X), [[8, -8], [0, -8], [0, 8], [8, 8]]);
    assert_eq!(corners(ORTHOGONAL, 11 | FLIP_Y), [[0, 8], [8, 8], [8, -8], [0, -8]]);
    assert_eq!(corners(ORTHOGONAL, 11 | FLIP_DIAGONAL), [[0, 0], [0, 8], [16, 8], [16, 0]]);
    let clockwise = 11 | FLIP_DIAGONAL | FLIP_X;
    assert_eq!(corners(ORTHOGONAL, clockwise), [[16, 0], [16, 8], [0, 8], [0, 0]]);

    let hexagonal = r#"orientation="hexagonal" tilewidth="8" tileheight="8" hexsidelength="4""#;
    assert_eq!(corners(hexagonal, 1 | FLIP_DIAGONAL | TURN), [[8, 8], [0, 8], [0, 0], [8, 0]]);
    assert_eq!(corners(hexagonal, 1 | FLIP_DIAGONAL)[0], [5, -1]);
}

/// Each with the tiles of a map of 2 by 2 cells, in the order of drawing.
const ORIENTATIONS: [(&str, [[i32; 2]; 4]); 7] = [
    (r#""orthogonal" renderorder="left-up""#, [[16, 0], [0, 0], [16, -8], [0, -8]]),
    (r#""oblique" skewx="4""#, [[4, -8], [20, -8], [8, 0], [24, 0]]),
    (r#""isometric""#, [[8, -8], [0, -4], [16, -4], [8, 0]]),
    (r#""staggered""#, [[0, -8], [16, -8], [8, -4], [24, -4]]),
    (r#""staggered" staggeraxis="x" staggerindex="even""#, [[8, -8], [0, -4], [8, 0], [0, 4]]),
    (r#""hexagonal" hexsidelength="4""#, [[0, -8], [16, -8], [8, -2], [24, -2]]),
    (r#""hexagonal" hexsidelength="8" staggeraxis="x""#, [[0, -8], [12, -4], [0, 0], [12, 4]]),
];

fn oriented(orientation: &str, layers: &str) -> Imported {
    Imported::tiled(&format!(r#"tilewidth="16" tileheight="8" orientation={orientation}"#), layers)
}

#[test]
fn each_orientation_places_and_orders_its_cells() {
    for (orientation, expected) in ORIENTATIONS {
        let map = oriented(orientation, &layer("", 2, &[11; 4]));
        assert_eq!(places(&map.quads()), expected, "{orientation}");
    }
}

#[test]
fn a_view_gets_exactly_the_tiles_that_meet_it() {
    let kinds = [1, 11, 21, 12 | FLIP_DIAGONAL, 0];
    let cells: Vec<u32> = (0..400).map(|place| kinds[place * 7 / 3 % 5]).collect();
    for (orientation, _) in ORIENTATIONS {
        let map = oriented(orientation, &layer(r#"offsetx="-30""#, 20, &cells));
        let all = map.quads();
        assert_eq!(all.len(), cells.iter().filter(|cell| **cell != 0).count());
        for step in 0..20_u8 {
            let view =
                Rect::new(f32::from(step) * 3.0 - 20.3, f32::from(step) * 4.0 + 0.3, 21.0, 13.0);
            let meets = |quad: &&Quad| bounds(quad.corners).overlaps(&view);
            let expected: Vec<Quad> = all.iter().filter(meets).copied().collect();
            assert_eq!(map.quads_with(view, MapParams::default()), expected, "{orientation}");
        }
    }
}

#[test]
fn a_point_finds_the_cell_that_is_drawn_there() {
    let cells = layer(r#"name="ground" offsety="100" visible="0""#, 2, &[1, 2, 3, 4]);
    let tiles = |orientation: usize, points: &[[f32; 2]]| {
        let plan = oriented(ORIENTATIONS[orientation].0, &cells).plan();
        let at = |[x, y]: &[f32; 2]| plan.cell_at("ground", [*x, y + 100.0]).unwrap();
        points.iter().map(|point| at(point).map_or(0, |cell| cell.tile + 1)).collect::<Vec<_>>()
    };
    assert_eq!(tiles(0, &[[0.0, 0.0], [16.0, 7.9], [-0.1, 0.0], [f32::NAN, 0.0]]), [1, 2, 0, 0]);
    assert_eq!(tiles(1, &[[2.0, 7.0], [18.0, 7.0], [22.0, 15.0], [1e30, 0.0]]), [0, 1, 3, 0]);
    assert_eq!(tiles(2, &[[16.0, 1.0], [9.0, 1.0], [9.0, 7.0], [23.0, 7.0]]), [1, 0, 3, 2]);
    assert_eq!(tiles(3, &[[8.0, 7.0], [15.0, 7.0], [1.0, 7.0], [31.0, 7.0]]), [1, 3, 0, 4]);
    assert_eq!(tiles(6, &[[13.0, 4.0], [15.0, 7.0], [15.0, 1.0], [8.0, 9.0]]), [1, 2, 0, 3]);
}

#[test]
fn the_chunks_of_an_infinite_map_are_drawn_as_one() {
    let chunks = r#"<layer><data encoding="csv">
        <chunk x="-1" y="-2" width="2" height="2">11,11,11,11</chunk></data></layer>"#;
    let map = Imported::tiled(&format!(r#"{ORTHOGONAL} infinite="1""#), chunks);
    assert_eq!(places(&map.quads()), [[-8, -24], [0, -24], [-8, -16], [0, -16]]);
}

#[test]
fn tiles_that_cannot_overlap_are_grouped_by_texture() {
    let attributes = r#"orientation="orthogonal" tilewidth="8" tileheight="16""#;
    let quads = Imported::tiled(attributes, &layer("", 4, &[1, 11, 2, 12])).quads();
    assert_eq!(quads.iter().map(|quad| quad.image).collect::<Vec<_>>(), [0, 0, 1, 1]);
}

#[test]
fn groups_pass_on_their_offset_tint_parallax_and_visibility() {
    let inner = layer(r##"name="far" offsetx="2" opacity="0.5" parallaxx="0.5""##, 1, &[1]);
    let layers = format!(
        r##"<group name="sky" offsetx="10" tintcolor="#ff0000" opacity="0.5" parallaxx="0.5">{inner}</group>
        <group name="off" visible="0">{inner}</group>{}"##,
        layer(r#"name="near""#, 1, &[1])
    );
    let map = Imported::tiled(&format!(r#"{ORTHOGONAL} parallaxoriginx="20""#), &layers);
    let view = Rect::new(-100.0, -100.0, 320.0, 200.0);
    let quads = |layers| map.quads_with(view, MapParams { layers, ..Default::default() });
    assert_eq!(places(&quads(&[])), [[12 + 30, 0], [0, 0]]);
    assert_eq!(quads(&[])[0].colour.to_vec().to_array(), [1.0, 0.0, 0.0, 0.25]);
    for layers in [&["sky"], &["far"], &["sky/far"]] {
        assert_eq!(places(&quads(layers)), [[42, 0]]);
    }
    assert_eq!(quads(&["off"]), []);

    let moved = MapParams { position: vec2(40.0, 5.0), ..Default::default() };
    assert_eq!(places(&map.quads_with(view, moved)), [[52, 5], [40, 5]]);
    let mut drawn = Vec::new();
    let misspelt = MapParams { layers: &["ear", "near"], ..Default::default() };
    let outcome = add_quads(&map.plan(), view, misspelt, &mut drawn);
    assert_eq!((outcome, drawn.len()), (Err("there is no layer `ear`".to_owned()), 1));
}

#[test]
fn objects_are_aligned_stretched_turned_and_sorted() {
    let objects = r#"<objectgroup>
        <object id="1" gid="1" x="10" y="50" width="16" height="8" rotation="90"/>
        <object id="2" gid="21" x="20" y="20" width="8" height="12" opacity="0.5"/>
        <object id="3" gid="1" visible="0"/><object id="4" width="5" height="5"/></objectgroup>"#;
    let quads = Imported::tiled(ORTHOGONAL, objects).quads();
    let corners: Vec<_> = quads.iter().map(|quad| quad.corners.map(whole)).collect();
    assert_eq!(corners[0], [[18, 18], [26, 18], [26, 30], [18, 30]]);
    assert_eq!(corners[1..], [[[18, 50], [18, 66], [10, 66], [10, 50]]]);
    assert_eq!((quads[0].colour.a, whole(quads[0].area.point() * 16.0)), (0.5, [2, 3]));

    let standing = r#"<objectgroup><object id="1" gid="1" x="16" y="8"/></objectgroup>"#;
    assert_eq!(places(&oriented(r#""isometric""#, standing).quads()), [[20, 4]]);
    assert_eq!(places(&oriented(r#""oblique" skewx="4""#, standing).quads()), [[20, 0]]);
}

#[test]
fn an_image_repeats_across_the_view_up_to_a_limit() {
    let sky =
        r#"<imagelayer name="sky" repeatx="1" offsety="3"><image source="20.tga"/></imagelayer>"#;
    let map = Imported::tiled(ORTHOGONAL, sky);
    let quads = map.quads_with(Rect::new(-25.0, 0.0, 30.0, 99.0), MapParams::default());
    assert_eq!(places(&quads), [[-40, 3], [-20, 3], [0, 3]]);
    assert!(matches!(map.plan().images(), [MapImage { is_cut: false, .. }]));

    let error =
        |view| add_quads(&map.plan(), view, MapParams::default(), &mut Vec::new()).unwrap_err();
    assert!(error(Rect::new(0.0, 0.0, 1e9, 9.0)).starts_with("the layer `sky`: its image is not"));
    let flat = Camera2D { zoom: Vec2::ZERO, ..Default::default() };
    assert!(error(view_of(&flat)).ends_with("is not finite"));
}

#[test]
fn a_turned_camera_sees_the_rectangle_around_its_corners() {
    let zoom = vec2(1.0 / 40.0, 1.0 / 10.0);
    let view = view_of(&Camera2D {
        target: vec2(100.0, 50.0),
        zoom,
        rotation: 90.0,
        ..Default::default()
    });
    assert_eq!([whole(view.point()), whole(view.size())], [[90, 10], [20, 80]]);
}

#[test]
fn a_level_of_ldtk_has_its_colour_its_parallax_and_fitted_entities() {
    let project = r##"{"jsonVersion": "1.5.3", "defaultGridSize": 8, "worldLayout": "Free",
      "defs": {
        "tilesets": [{"uid": 1, "identifier": "T", "relPath": "16.tga", "pxWid": 16, "pxHei": 16, "tileGridSize": 8}],
        "entities": [{"uid": 2, "width": 8, "height": 24, "tileRenderMode": "FitInside"}],
        "layers": [{"uid": 3, "__type": "Entities"},
          {"uid": 4, "__type": "Tiles", "gridSize": 8, "parallaxFactorX": 0.5, "parallaxScaling": false},
          {"uid": 5, "__type": "Tiles", "gridSize": 8, "parallaxFactorX": 0.5, "parallaxScaling": true}]},
      "levels": [{"uid": 6, "identifier": "Cave", "worldX": 100, "worldY": 0, "pxWid": 16, "pxHei": 8,
        "__bgColor": "#ff0000", "layerInstances": [
          {"__identifier": "Things", "__type": "Entities", "layerDefUid": 3, "__gridSize": 8, "__cWid": 2, "__cHei": 1,
           "entityInstances": [{"defUid": 2, "px": [4, 24], "__pivot": [0.5, 1],
             "__tile": {"tilesetUid": 1, "x": 0, "y": 0, "w": 8, "h": 8}}]},
          {"__identifier": "Near", "__type": "Tiles", "layerDefUid": 4, "__gridSize": 8, "__cWid": 2, "__cHei": 1,
           "__tilesetDefUid": 1, "gridTiles": [{"px": [8, 0], "t": 0}]},
          {"__identifier": "Far", "__type": "Tiles", "layerDefUid": 5, "__gridSize": 8, "__cWid": 2, "__cHei": 1,
           "__tilesetDefUid": 1, "gridTiles": [{"px": [8, 0], "t": 0}]}]}]}"##;
    let view = Rect::new(78.0, -50.0, 100.0, 100.0);
    let quads = Imported::file("world.ldtk", project).quads_with(view, MapParams::default());
    assert_eq!(places(&quads), [[100, 0], [118, 0], [118, 0], [100, 16]]);
    let sizes: Vec<_> = quads.iter().map(|quad| whole(bounds(quad.corners).size())).collect();
    assert_eq!(sizes, [[16, 8], [4, 4], [8, 8], [8, 8]]);
    assert_eq!(quads[0].colour.to_vec().to_array(), [1.0, 0.0, 0.0, 1.0]);
}

#[test]
fn what_is_not_drawn_as_stated_is_a_warning() {
    let layers = layer(r#"name="glow" mode="add""#, 2, &[1, 9])
        + r#"<objectgroup name="signs"><object id="1"><text>Exit</text></object></objectgroup>"#;
    let map = Imported::tiled(ORTHOGONAL, &layers);
    let expected = [
        "the layer `glow`: the blend mode `add` is drawn as `normal`",
        "the layer `signs`: its text objects are not drawn",
        "tiles of `small` that have no image are not drawn",
    ];
    assert_eq!(map.try_plan().unwrap().1, expected);
    assert_eq!(map.quads().len(), 1);
}

#[test]
fn a_map_that_was_edited_into_nonsense_is_refused() {
    let error = |change: fn(&mut TileMap)| {
        let mut imported = Imported::tiled(ORTHOGONAL, &layer(r#"name="ground""#, 1, &[1]));
        change(&mut imported.map);
        let message = imported.try_plan().err().unwrap().to_string();
        message.strip_prefix("the layer `ground`: ").unwrap().to_owned()
    };
    assert_eq!(error(|map| map.tile_size[0] = 0), "its cells of 0x8 pixels have no area");
    assert_eq!(
        error(|map| map.orientation = "round".into()),
        "the orientation `round` cannot be drawn"
    );
    let own_group = |map: &mut TileMap| map.layers[0].group = Some(map.layers[0].id);
    assert_eq!(error(own_group), "its group does not come before it");
    let grow = |map: &mut TileMap| {
        if let LayerContent::Tiles { chunks, .. } = &mut map.layers[0].content {
            chunks.push([0, 0, 2, 2]);
        }
    };
    assert_eq!(error(grow), "its buffer does not hold the 5 cells of its chunks");
}

#[test]
fn a_reload_that_loses_an_image_fails() {
    let sky = r#"<imagelayer id="1" name="sky"><image source="sky.tga"/></imagelayer>"#;
    let whole = format!("<map width='1' height='1' {ORTHOGONAL}>{TILESETS}{sky}</map>");
    let map = |text: &str| Imported::file("map.tmx", &text.replace("sky.tga", "20.tga")).map;
    let reload = |from, to| {
        let outcome = losses::check(&map(&whole), &map(&whole.replace(from, to)));
        outcome.err().map(|error| error.to_string())
    };
    assert_eq!(reload("16.tga", "20.tga"), None);
    assert_eq!(reload("20.tga", "gone.tga").unwrap(), "the tileset `small` has lost an image");
    assert_eq!(reload("sky.tga", "gone.tga").unwrap(), "the layer `sky` has lost an image");
    let tile =
        reload(r#"6"><image source="16.tga"/></tile>"#, r#"6"><image source="x.tga"/></tile>"#);
    assert_eq!(tile.unwrap(), "the tileset `loose` has lost an image");
}
