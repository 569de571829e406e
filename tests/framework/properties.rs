//! Seeded property tests over a field of every kind.

use asset_registry::prelude::*;
use asset_registry::{Value, reflect};
use fastrand::Rng;
use serde::Serialize;

use crate::project::{Project, registry};
use crate::specimen::{BeyondJson, Exotic, Marker, Metres, Plain, Random, any};

fn samples<T: Random>(count: u64) -> impl Iterator<Item = T> {
    (0..count).map(|seed| any(&mut Rng::with_seed(seed)))
}

#[track_caller]
fn assert_same(left: &dyn Reflect, right: &dyn Reflect) {
    assert_eq!(reflect::diff(left, right), Ok(Default::default()));
    assert!(reflect::equal(left, right), "{left:?}\n{right:?}");
}

fn ron_text(value: &(impl Serialize + ?Sized)) -> String {
    ron::ser::to_string_pretty(value, ron::ser::PrettyConfig::new().struct_names(true)).unwrap()
}

fn from_json<T: Reflect>(text: &str) -> T {
    asset_registry::deserialize(&mut serde_json::Deserializer::from_str(text)).unwrap()
}

fn from_ron<T: Reflect>(text: &str) -> T {
    asset_registry::deserialize(&mut ron::Deserializer::from_str(text).unwrap()).unwrap()
}

fn from_postcard<T: Reflect>(bytes: &[u8]) -> T {
    asset_registry::deserialize(&mut postcard::Deserializer::from_bytes(bytes)).unwrap()
}

#[test]
fn output_and_input_agree_with_serdes_derives() {
    for value in samples::<Plain>(300) {
        let erased: &dyn Reflect = &value;
        let (json, ron, bytes) = (
            serde_json::to_string(&value).unwrap(),
            ron_text(&value),
            postcard::to_stdvec(&value).unwrap(),
        );
        assert_eq!(serde_json::to_string(erased).unwrap(), json);
        assert_eq!(ron_text(erased), ron);
        assert_eq!(postcard::to_stdvec(erased).unwrap(), bytes);
        assert_eq!(from_json::<Plain>(&json), serde_json::from_str(&json).unwrap());
        assert_eq!(from_ron::<Plain>(&ron), value);
        assert_eq!(from_postcard::<Plain>(&bytes), value);
    }
}

#[test]
fn what_the_bridge_writes_reads_back() {
    for value in samples::<BeyondJson>(200) {
        assert_same(
            &from_postcard::<BeyondJson>(&postcard::to_stdvec(&value as &dyn Reflect).unwrap()),
            &value,
        );
        let exotic: &dyn Reflect = &value.exotic;
        assert_same(&from_json::<Exotic>(&serde_json::to_string(exotic).unwrap()), exotic);
        assert_same(&from_ron::<Exotic>(&ron_text(exotic)), exotic);
    }
}

#[test]
fn what_a_file_holds_reads_back() {
    for value in samples::<BeyondJson>(300) {
        let data = reflect::to_value(&value).unwrap();
        let parsed: Value = format!("{data:#}").parse().unwrap();
        assert_eq!(parsed.to_string(), data.to_string());
        assert_same(&reflect::from_value::<BeyondJson>(&parsed).unwrap(), &value);
    }
}

#[test]
fn a_patch_of_the_difference_gives_the_other_value() {
    for (from, to) in samples::<(BeyondJson, BeyondJson)>(300) {
        assert!(
            reflect::diff(&from, &from.clone()).unwrap().is_empty() && !reflect::equal(&from, &to)
        );
        let text = reflect::diff(&from, &to).unwrap().overrides().unwrap().to_string();
        let mut patched = from;
        reflect::patch(&mut patched, &text.parse::<Value>().unwrap().into()).unwrap();
        assert_same(&patched, &to);
    }
}

#[test]
fn edits_of_a_prototype_and_its_child_survive_saving() {
    let project = Project::new(registry![BeyondJson, Marker, Metres, crate::specimen::Tree<u8>]);
    let mut db = project.open();
    let root = db.add(any::<BeyondJson>(&mut Rng::with_seed(0)), "Root").unwrap();
    project.write("child", format!(r#"{{"id": "child", "prototype": "{root}"}}"#));
    for (for_root, for_child) in samples::<(BeyondJson, BeyondJson)>(40) {
        db.edit(&root, |value: &mut BeyondJson| *value = for_root.clone()).unwrap();
        db.edit("child", |value: &mut BeyondJson| *value = for_child.clone()).unwrap();
        db.save().unwrap();
        db = project.open();
        assert_same(&*db.get::<BeyondJson>(&root).unwrap(), &for_root);
        assert_same(&*db.get::<BeyondJson>("child").unwrap(), &for_child);
    }
}

#[test]
fn damaged_bytes_never_panic() {
    let mut rng = Rng::with_seed(1);
    let refused = samples::<BeyondJson>(300).filter(|value| {
        let mut bytes = postcard::to_stdvec(value as &dyn Reflect).unwrap();
        let place = rng.usize(..bytes.len());
        bytes[place] = rng.u8(..);
        asset_registry::deserialize::<BeyondJson, _>(&mut postcard::Deserializer::from_bytes(
            &bytes,
        ))
        .is_err()
    });
    assert!(refused.count() > 30);
}
