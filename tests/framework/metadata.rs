use std::fs;

use asset_registry::metadata::*;
use asset_registry::prelude::*;
use asset_registry::{Value, reflect};

use crate::project::{Project, assert_mentions, json, registry};
use crate::specimen::{BeyondJson, any};

#[derive(Asset, Clone, Debug, PartialEq)]
struct Replicated {
    hertz: u8,
}

#[derive(Asset, Clone, Default)]
struct Rgb {
    r: f32,
    g: f32,
    b: f32,
}

/// The ground,
/// in layers.
///
/// One for each level.
#[derive(Asset, Clone, Default)]
#[asset(extension = "land", create_new = "World", generic_editor = false, attr = Replicated { hertz: 1 })]
struct HeightField {
    /// Above the sea.
    #[asset(range = -0.1..=Self::HIGHEST, step = 0.1, unit = "m", section = "Shape", widget = "slider")]
    #[asset(rename = "top", attr = Replicated { hertz: 30 })]
    max_height: f32,
    #[asset(range = 1..u64::MAX, read_only, hidden, display_name = "RNG Seed")]
    seed: u64,
    #[asset(widget = "color", component = "Tint")]
    tint: Rgb,
    #[asset(component_list = "Layer", load = "queue")]
    layers: Vec<AssetRef<HeightField>>,
    climate: Climate,
}

impl HeightField {
    const HIGHEST: f32 = 8848.86;
}

#[derive(Asset, Clone, Default)]
#[asset(rename_all = "snake_case")]
enum Climate {
    /// No rain.
    #[default]
    DryDesert,
    #[asset(rename = "wet", alias = "damp", display_name = "Rain Forest")]
    Jungle {
        #[asset(default = 2000)]
        rainfall: u16,
    },
}

#[test]
fn every_annotation_is_in_the_metadata() {
    let registry = registry![HeightField];
    let info = registry.find("HeightField").unwrap();
    assert_eq!(
        (&*info.display_name, &*info.help),
        ("Height Field", "The ground, in layers.\n\nOne for each level.")
    );
    assert_eq!(
        (info.extension.as_deref(), info.default_group.as_deref()),
        (Some("land"), Some("World"))
    );
    assert!(info.create_new && info.no_generic_editor && info.has_default);
    assert_eq!(info.attribute(), Some(Replicated { hertz: 1 }));

    let [top, seed, tint, layers, _] = &info.fields[..] else { panic!() };
    assert_eq!(
        (&*top.name, &*top.display_name, &*top.help),
        ("top", "Max Height", "Above the sea.")
    );
    assert_eq!(
        (top.range.as_ref().unwrap().to_string(), &top.step),
        ("-0.1..=8848.86".into(), &Some(json("0.1")))
    );
    assert_eq!(
        (top.unit.as_deref(), top.section.as_deref(), top.widget),
        (Some("m"), Some("Shape"), Some(Widget::Slider))
    );
    assert_eq!(
        (top.attribute(), seed.attribute::<Replicated>()),
        (Some(Replicated { hertz: 30 }), None)
    );
    let range = seed.range.as_ref().unwrap();
    assert!(
        range.contains(&(u64::MAX - 1).into())
            && !range.contains(&u64::MAX.into())
            && !range.contains(&0.into())
    );
    assert!(seed.read_only && seed.hidden && seed.display_name == "RNG Seed");
    assert_eq!(seed.shape.integer_limits(), Some((0, u64::MAX.into())));
    assert_eq!((tint.widget, layers.load), (Some(Widget::Colour), Some(Load::Queue)));
    assert!(
        matches!(&tint.child_nodes, Some(ChildNodes::Component { label, .. }) if label == "Tint")
    );
    assert!(
        matches!(&layers.child_nodes, Some(ChildNodes::ComponentList { label, .. }) if label == "Layer")
    );
    assert_eq!(layers.shape.to_string(), "List<AssetRef<HeightField>>");

    let climate = registry.find("Climate").unwrap();
    let (dry, wet) = (&climate.variants[0], climate.variant("damp").unwrap());
    assert_eq!(
        (&*dry.name, &*dry.display_name, &*dry.help),
        ("dry_desert", "Dry Desert", "No rain.")
    );
    assert_eq!(
        (&*wet.display_name, &wet.default),
        ("Rain Forest", &Some(json(r#"{"$variant": "wet", "rainfall": 2000}"#)))
    );
}

#[test]
fn all_metadata_reads_back_without_the_types() {
    let linked = Registry::linked().unwrap();
    let mut bare = Registry::new();
    bare.import_types(&json(&format!("{:#}", linked.export_types().unwrap()))).unwrap();
    assert_eq!(bare.types().len(), linked.types().len());
    linked.types().for_each(|info| assert_eq!(bare.find(&info.name), Some(info)));
    assert_eq!(bare.find("Blade").unwrap().name, "Sword");
    assert_mentions(bare.create("HeightField").unwrap_err(), &["not linked"]);
}

#[test]
fn a_binary_that_lacks_a_type_uses_its_entry_and_leaves_it_alone() {
    let mut project = Project::new(registry![HeightField]);
    project.open().sync().unwrap();
    let file = project.root().join("asset-types.json");
    let from_the_future =
        fs::read_to_string(&file).unwrap().replace(r#""extension""#, r#""later": 1, "extension""#);
    fs::write(&file, &from_the_future).unwrap();
    project.write("a", r#"{"id": "a", "type": "HeightField", "data": {"climate": {"damp": {}}}}"#);

    project.registry = registry![Replicated];
    let mut db = project.open();
    assert_eq!(db.data("a").unwrap()["climate"], json(r#"{"$variant": "wet", "rainfall": 2000}"#));
    db.sync().unwrap();
    let (before, after) = (json(&from_the_future), json(&fs::read_to_string(&file).unwrap()));
    assert_eq!(
        (&after["types"][1], &after["types"][2]["name"]),
        (&before["types"][1], &"Replicated".into())
    );
}

/// A small inspector, written from the public metadata alone: the path of every value it can edit.
fn editable(
    registry: &Registry,
    shape: &Shape,
    data: &Value,
    path: asset_registry::FieldPath,
) -> Vec<asset_registry::FieldPath> {
    let items = |shape_at: &dyn Fn(usize) -> Shape| {
        let items = data.as_list().unwrap().iter().enumerate();
        items
            .flat_map(|(index, item)| editable(registry, &shape_at(index), item, path.join(index)))
            .collect()
    };
    let fields = |fields: &[FieldInfo]| {
        fields
            .iter()
            .flat_map(|it| editable(registry, &it.shape, &data[&*it.name], path.join(&*it.name)))
            .collect()
    };
    match shape {
        Shape::List { item } | Shape::Array { item, .. } | Shape::Vector { item, .. } => {
            items(&|_| (**item).clone())
        }
        Shape::Tuple { items: shapes } => items(&|index| shapes[index].clone()),
        Shape::Map { item, .. } => {
            let entries = data.as_object().unwrap().iter();
            entries
                .flat_map(|(key, value)| editable(registry, item, value, path.join(key)))
                .collect()
        }
        Shape::Named { name } => {
            let info = registry.find(name).unwrap();
            match (info.layout, data.get(&asset_registry::Key::from_written("$variant"))) {
                (Layout::Struct, _) => fields(&info.fields),
                (Layout::Tuple, _) => items(&|index| info.fields[index].shape.clone()),
                (Layout::Enum, Some(name)) => {
                    fields(&info.variant(name.as_str().unwrap()).unwrap().fields)
                }
                _ => vec![path],
            }
        }
        _ => vec![path],
    }
}

#[test]
fn an_inspector_reaches_every_value_through_saved_metadata() {
    let mut bare = Registry::new();
    bare.import_types(&registry![BeyondJson].export_types().unwrap()).unwrap();
    for seed in 0..20 {
        let original: BeyondJson = any(&mut fastrand::Rng::with_seed(seed));
        let (mut value, shape) = (original.clone(), Shape::Named { name: "BeyondJson".into() });
        let paths =
            editable(&bare, &shape, &reflect::to_value(&value).unwrap(), Default::default());
        assert!(paths.len() > 50);
        for path in paths {
            let shown = reflect::get(&value, path.to_string()).unwrap().to_value().unwrap();
            reflect::set(&mut value, &path, shown).unwrap();
        }
        assert!(reflect::equal(&value, &original));
    }
}
