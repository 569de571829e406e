use std::any::TypeId;

use asset_registry::ErrorKind;
use asset_registry::metadata::TypeInfo;
use asset_registry::prelude::*;

use crate::project::{Project, assert_mentions, registry};

#[asset_trait]
trait Item {
    fn weight(&self) -> u32;
}

#[asset_trait(alias = "Arm")]
trait Weapon: Item + std::fmt::Debug {}

#[derive(Asset, Clone, Default, Debug)]
#[asset(implements(Weapon), alias = "Blade", uuid = "67E55044-10B1-426F-9247-BB680E5FE0C8")]
struct Sword {
    weight: u32,
}

impl Item for Sword {
    fn weight(&self) -> u32 {
        self.weight
    }
}

impl Weapon for Sword {}

#[derive(Asset, Clone, Default)]
#[asset(name = "game.FlameSword")]
struct FlameSword {
    heat: f32,
    #[asset(base)]
    sword: Sword,
}

#[derive(Asset, Clone, Default, PartialEq, Debug)]
#[asset(default)]
struct Curve<T, const N: usize = 2> {
    points: Vec<T>,
}

#[derive(Asset, Clone, Default)]
struct Animation {
    fade: Curve<f32>,
    frames: Option<Curve<(u8, String), 3>>,
}

fn names<'a>(types: impl Iterator<Item = &'a TypeInfo>) -> Vec<&'a str> {
    types.map(|info| &*info.name).collect()
}

#[test]
fn a_type_is_found_by_name_alias_uuid_and_type_id() {
    let registry = Registry::linked().unwrap();
    for name in ["Sword", "Blade", "67e55044-10b1-426f-9247-bb680e5fe0c8"] {
        assert_eq!(registry.find(name).unwrap().name, "Sword");
    }
    assert_eq!(registry.find_by_id(TypeId::of::<FlameSword>()).unwrap().name, "game.FlameSword");
    assert_eq!(registry.find_by_id(TypeId::of::<dyn Weapon>()), registry.find("Arm"));
    assert!(registry.find("FlameSword").is_none());
    assert!(names(registry.types()).is_sorted());
    assert_mentions(registry.require("Swrod").unwrap_err(), &["did you mean `Sword`"]);
    assert_mentions(
        registry.require("Zzzzzzzz").unwrap_err(),
        &["use its_crate as _", "Registry::register"],
    );
}

#[test]
fn subtypes_go_through_bases_traits_and_supertraits() {
    let registry = registry![FlameSword];
    assert_eq!(names(registry.subtypes("Item")), ["Sword", "Weapon", "game.FlameSword"]);
    assert_eq!(names(registry.subtypes("Blade")), ["game.FlameSword"]);
    assert_eq!(names(registry.implementors("Item")), ["Sword"]);
    assert_eq!(registry.find("game.FlameSword").unwrap().supertypes, ["Sword", "Weapon", "Item"]);
}

#[test]
fn a_value_casts_to_its_bases_and_traits() {
    let mut value: Box<dyn Asset> = Box::new(FlameSword::default());
    value.cast_mut::<Sword>().unwrap().weight = 4;
    assert_eq!(value.cast::<dyn Item>().unwrap().weight(), 4);
    assert_eq!(value.cast_mut::<dyn Weapon>().unwrap().weight(), 4);
    assert!(value.cast::<FlameSword>().is_some() && value.cast::<Animation>().is_none());

    let weapon: Box<dyn Weapon> = Box::new(Sword { weight: 2 });
    assert_eq!(Box::clone(&weapon).weight(), 2);
}

#[test]
fn instantiations_have_distinct_stable_names_as_fields_and_as_assets() {
    assert_eq!(
        names(registry![Animation].types()),
        ["Animation", "Curve<(u8, String), 3>", "Curve<f32, 2>"]
    );

    let project = Project::new(registry![]);
    let mut db = project.open();
    let floats = db.add(Curve::<f32> { points: vec![0.5] }, "Fade").unwrap();
    let words = db.add(Curve::<String> { points: vec!["a".into()] }, "Script").unwrap();
    db.save().unwrap();
    let db = project.open();
    assert_eq!(db.get::<Curve<f32>>(&floats).unwrap().points, [0.5]);
    assert_eq!(db.instantiate::<Curve<String>>(&words).unwrap().points, ["a"]);
    assert_eq!(db.get::<Curve<String>>(&floats).unwrap_err().kind(), ErrorKind::WrongType);
}

// These are generic so that they are not linked, where their clash would fail every other test.
mod before {
    #[derive(asset_registry::Asset, Clone)]
    pub struct Moved<T>(pub T);
}

mod after {
    #[derive(asset_registry::Asset, Clone)]
    pub struct Moved<T>(pub T);

    #[derive(asset_registry::Asset, Clone)]
    #[asset(alias = "Moved")]
    pub struct Renamed<T>(pub T);
}

#[test]
fn assets_load_after_their_type_moves_or_is_renamed() {
    let mut project = Project::new(registry![]);
    let mut db = project.open();
    let id = db.add(before::Moved(5_u8), "Five").unwrap();
    db.save().unwrap();
    project.registry = registry![after::Moved<u8>];
    assert_eq!(project.open().get::<after::Moved<u8>>(&id).unwrap().0, 5);
    project.registry = registry![after::Renamed<u8>];
    assert_eq!(project.open().get::<after::Renamed<u8>>(&id).unwrap().0, 5);
}

#[test]
fn two_types_with_one_name_are_an_error_with_both_places() {
    let place = |declaration: &str, nth| {
        let lines = include_str!("registry.rs").lines().zip(1..);
        let line =
            lines.filter(|(line, _)| line.trim().starts_with(declaration)).nth(nth).unwrap().1;
        format!("registry.rs:{line}")
    };
    let mut registry = registry![before::Moved<u8>];
    let error = registry.register::<after::Moved<u8>>().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Duplicate);
    assert_mentions(
        error,
        &["`Moved<u8>`", &place("pub struct Moved", 0), &place("pub struct Moved", 1)],
    );
    assert_mentions(
        registry.register::<after::Renamed<u8>>().unwrap_err(),
        &[&place("pub struct Renamed", 0)],
    );
    assert_eq!(registry.types().len(), 1);
}

#[test]
fn unregistering_affects_only_that_copy_and_that_type() {
    let original = registry![FlameSword];
    let mut copy = original.clone();
    assert!(copy.unregister::<Sword>() && !copy.unregister::<Sword>());
    assert!(copy.find("Blade").is_none() && copy.find("game.FlameSword").is_some());
    assert!(original.find("Blade").is_some());
}
