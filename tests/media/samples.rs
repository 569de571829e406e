//! Small files of each format.

use std::io::{Cursor, Write};

use base64::Engine;
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

pub fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A square of one grey.
pub fn png(side: u32, grey: u8) -> Vec<u8> {
    encoded(RgbaImage::from_pixel(side, side, Rgba([grey, grey, grey, 255])), ImageFormat::Png)
}

pub fn wav(format: u16, channels: u16, bits: u16, samples: &[u8]) -> Vec<u8> {
    let (frame, size) = (channels * bits / 8, samples.len() as u32);
    let parts: [&[u8]; 13] = [
        b"RIFF",
        &(36 + size).to_le_bytes(),
        b"WAVEfmt ",
        &16_u32.to_le_bytes(),
        &format.to_le_bytes(),
        &channels.to_le_bytes(),
        &8000_u32.to_le_bytes(),
        &(8000 * u32::from(frame)).to_le_bytes(),
        &frame.to_le_bytes(),
        &bits.to_le_bytes(),
        b"data",
        &size.to_le_bytes(),
        samples,
    ];
    parts.concat()
}

pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn wad(lumps: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut data, mut directory) = (Vec::new(), Vec::new());
    for (name, content) in lumps {
        directory.extend(
            [12 + data.len() as u32, content.len() as u32].map(u32::to_le_bytes).as_flattened(),
        );
        directory.extend(format!("{name:\0<8}").bytes());
        data.extend(*content);
    }
    [
        &b"PWAD"[..],
        &(lumps.len() as u32).to_le_bytes(),
        &(12 + data.len() as u32).to_le_bytes(),
        &data,
        &directory,
    ]
    .concat()
}

/// A font with three glyphs and no outlines.
pub fn font(family: &str) -> Vec<u8> {
    let shorts = |all: &[u16]| all.iter().flat_map(|it| it.to_be_bytes()).collect::<Vec<u8>>();
    let text: Vec<u16> = family.encode_utf16().collect();
    let tables = [
        (b"cmap", shorts(&[0, 0])),
        (b"head", shorts(&[&[1, 0, 0, 0, 0, 0, 0x5F0F, 0x3CF5, 0, 2048][..], &[0; 17]].concat())),
        (b"hhea", shorts(&[&[1, 0, 1600, 400_u16.wrapping_neg(), 50][..], &[0; 13]].concat())),
        (b"maxp", shorts(&[0, 0x5000, 3])),
        (
            b"name",
            shorts(&[&[0, 1, 18, 3, 1, 0x409, 1, 2 * text.len() as u16, 0][..], &text].concat()),
        ),
    ];
    let (mut start, mut data) = (shorts(&[1, 0, 5, 64, 2, 16]), Vec::new());
    for (tag, table) in tables {
        start.extend(
            [
                *tag,
                [0; 4],
                (92 + data.len() as u32).to_be_bytes(),
                (table.len() as u32).to_be_bytes(),
            ]
            .as_flattened(),
        );
        data.extend(table);
    }
    [start, data].concat()
}

pub fn base64(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

/// A glTF file that is being put together.
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    pub fn of(build: impl FnOnce(&mut Gltf)) -> Gltf {
        let mut file = Gltf {
            json: json!({"asset": {"version": "2.0"}, "buffers": [{}]}),
            buffer: Vec::new(),
        };
        build(&mut file);
        file
    }

    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let items = self
            .json
            .as_object_mut()
            .unwrap()
            .entry(list)
            .or_insert(json!([]))
            .as_array_mut()
            .unwrap();
        items.push(item);
        items.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.buffer.len().next_multiple_of(4);
        self.buffer.resize(offset, 0);
        self.buffer.extend(bytes);
        self.add(
            "bufferViews",
            json!({"buffer": 0, "byteOffset": offset, "byteLength": bytes.len()}),
        )
    }

    pub fn floats(&mut self, width: usize, numbers: &[f32]) -> usize {
        let view = self.view(&numbers.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>());
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4");
        self.add("accessors", json!({"bufferView": view, "componentType": 5126, "count": numbers.len() / width, "type": shape}))
    }

    /// A mesh of one triangle whose legs are `size` long, on a node of its name.
    pub fn triangle(&mut self, name: &str, size: f32, material: Option<usize>) -> usize {
        let positions = self.floats(3, &[0.0, 0.0, 0.0, size, 0.0, 0.0, 0.0, size, 0.0]);
        let uvs = self.floats(2, &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0]);
        let primitive =
            json!({"attributes": {"POSITION": positions, "TEXCOORD_0": uvs}, "material": material});
        let mesh = self.add("meshes", json!({"name": name, "primitives": [primitive]}));
        self.add("nodes", json!({"name": name, "mesh": mesh}))
    }

    pub fn textured(&mut self, name: &str, uri: &str) -> usize {
        let image = self.add("images", json!({"uri": uri}));
        let texture = self.add("textures", json!({"source": image}));
        self.add(
            "materials",
            json!({"name": name, "pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}}),
        )
    }

    pub fn text_with(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0] = json!({"uri": uri, "byteLength": self.buffer.len()});
        json.to_string()
    }

    pub fn text(&self) -> String {
        self.text_with(&format!("data:application/octet-stream;base64,{}", base64(&self.buffer)))
    }
}

/// A triangle with the texture at `uri`.
pub fn model(uri: &str) -> Gltf {
    Gltf::of(|file| {
        let material = file.textured("Paint", uri);
        file.triangle("Body", 1.0, Some(material));
    })
}

/// In centimetres with Z up: a quad on a child that is moved, turned and animated.
pub const FBX: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension:  {
    FBXHeaderVersion: 1003
    FBXVersion: 7400
    Creator: "tests"
}
GlobalSettings:  {
    Version: 1000
    Properties70:  {
        P: "UpAxis", "int", "Integer", "",2
        P: "UpAxisSign", "int", "Integer", "",1
        P: "FrontAxis", "int", "Integer", "",1
        P: "FrontAxisSign", "int", "Integer", "",-1
        P: "CoordAxis", "int", "Integer", "",0
        P: "CoordAxisSign", "int", "Integer", "",1
        P: "UnitScaleFactor", "double", "Number", "",1
    }
}
Objects:  {
    Geometry: 1, "Geometry::Quad", "Mesh" {
        Vertices: *12 {
            a: 0,0,0,100,0,0,100,100,0,0,100,0
        }
        PolygonVertexIndex: *4 {
            a: 0,1,2,-4
        }
    }
    Model: 2, "Model::Base", "Null" {
        Properties70:  {
            P: "Lcl Translation", "Lcl Translation", "", "A",100,200,300
            P: "Lcl Rotation", "Lcl Rotation", "", "A",0,0,90
            P: "team", "KString", "", "U", "red"
        }
    }
    Model: 3, "Model::Floor", "Mesh" {
        Properties70:  {
            P: "Lcl Translation", "Lcl Translation", "", "A+",50,0,0
        }
    }
    Material: 4, "Material::Wood", "" {
        ShadingModel: "lambert"
        Properties70:  {
            P: "DiffuseColor", "Color", "", "A",0.5,0.25,0
        }
    }
    AnimationStack: 5, "AnimStack::Slide", "" {
    }
    AnimationLayer: 6, "AnimLayer::Base", "" {
    }
    AnimationCurveNode: 7, "AnimCurveNode::T", "" {
    }
    AnimationCurve: 8, "AnimCurve::", "" {
        KeyTime: *2 {
            a: 0,46186158000
        }
        KeyValueFloat: *2 {
            a: 50,150
        }
        KeyAttrFlags: *1 {
            a: 4
        }
        KeyAttrDataFloat: *4 {
            a: 0,0,0,0
        }
        KeyAttrRefCount: *1 {
            a: 2
        }
    }
}
Connections:  {
    C: "OO",2,0
    C: "OO",3,2
    C: "OO",1,3
    C: "OO",4,3
    C: "OO",6,5
    C: "OO",7,6
    C: "OP",7,3, "Lcl Translation"
    C: "OP",8,7, "d|X"
}
"#;

/// A concave face on a bone that turns, a camera and a light.
pub const COLLADA: &str = r##"<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
<library_images><image id="wood"><init_from>wood%20grain.png</init_from></image></library_images>
<library_effects><effect id="fx"><profile_COMMON>
  <newparam sid="surface"><surface type="2D"><init_from>wood</init_from></surface></newparam>
  <newparam sid="sampler"><sampler2D><source>surface</source><wrap_s>CLAMP</wrap_s></sampler2D></newparam>
  <technique sid="t"><phong><diffuse><texture texture="sampler" texcoord="uv"/></diffuse>
    <transparent><color>1 1 1 0.25</color></transparent></phong></technique>
</profile_COMMON></effect></library_effects>
<library_materials><material id="m" name="Wood"><instance_effect url="#fx"/></material></library_materials>
<library_cameras><camera id="c"><optics><technique_common><perspective>
  <xfov>90</xfov><aspect_ratio>1</aspect_ratio><znear>1</znear><zfar>9</zfar></perspective></technique_common></optics></camera></library_cameras>
<library_lights><light id="l"><technique_common><spot><color>2 1 0</color><falloff_angle>60</falloff_angle></spot></technique_common></light></library_lights>
<library_geometries><geometry id="g" name="Dart"><mesh>
  <source id="p"><float_array id="pa">0 0 0  2 1 0  0 2 0  1 1 0</float_array>
    <technique_common><accessor source="#pa" count="4" stride="3"/></technique_common></source>
  <source id="t"><float_array id="ta">0 0.25</float_array>
    <technique_common><accessor source="#ta" count="1" stride="2"/></technique_common></source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <polylist material="slot"><input semantic="VERTEX" source="#v" offset="0"/><input semantic="TEXCOORD" source="#t" offset="1"/>
    <vcount>4</vcount><p>0 0 1 0 2 0 3 0</p></polylist>
</mesh></geometry></library_geometries>
<library_controllers><controller id="k"><skin source="#g">
  <bind_shape_matrix>1 0 0 5 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>
  <source id="j"><Name_array>bone</Name_array></source>
  <source id="b"><float_array id="ba">1 0 0 -1 0 1 0 0 0 0 1 0 0 0 0 1</float_array>
    <technique_common><accessor source="#ba" count="1" stride="16"/></technique_common></source>
  <source id="w"><float_array>0.5</float_array></source>
  <joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#b"/></joints>
  <vertex_weights><input semantic="JOINT" source="#j" offset="0"/><input semantic="WEIGHT" source="#w" offset="1"/>
    <vcount>1 1 1 1</vcount><v>0 0 0 0 0 0 0 0</v></vertex_weights>
</skin></controller></library_controllers>
<library_animations><animation>
  <source id="in"><float_array>0 1</float_array></source><source id="out"><float_array>0 360</float_array></source>
  <sampler id="s"><input semantic="INPUT" source="#in"/><input semantic="OUTPUT" source="#out"/></sampler>
  <channel source="#s" target="arm/turn.ANGLE"/>
</animation></library_animations>
<library_visual_scenes><visual_scene id="scene">
  <node id="arm" sid="bone" name="Arm"><translate>1 0 0</translate><rotate sid="turn">0 0 1 0</rotate>
    <instance_camera url="#c"/><instance_light url="#l"/></node>
  <node id="skinned" name="Dart"><instance_controller url="#k"><skeleton>#arm</skeleton>
    <bind_material><technique_common><instance_material symbol="slot" target="#m"/></technique_common></bind_material>
  </instance_controller></node>
</visual_scene></library_visual_scenes>
</COLLADA>"##;

pub const STL: &str = "solid one\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid one\n";

pub const OBJ: &str = "mtllib look.mtl\no Tile\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0.25\nusemtl Red\nf 1/1 2/2 3/2 4/1\nl 1 3\n";

pub const TILESET: &str = r#"<tileset name="ground" tilewidth="2" tileheight="2" tilecount="4" columns="2">
<image source="tiles.png" width="4" height="4"/>
<tile id="1" type="water"><properties><property name="depth" type="int" value="3"/></properties>
<animation><frame tileid="1" duration="100"/><frame tileid="2" duration="50"/></animation></tile></tileset>"#;

/// A map of two by two cells around `layers`.
pub fn map(layers: &str) -> String {
    format!(
        r##"<map version="1.10" orientation="orthogonal" width="2" height="2" tilewidth="2" tileheight="2">
<properties><property name="sky" type="color" value="#80ff0000"/></properties>
<tileset firstgid="1" source="../sets/ground.tsx"/>{layers}</map>"##
    )
}
