//! Numbers and keys that JSON tools tend to spoil.

use std::collections::BTreeMap;

use asset_registry::prelude::*;
use asset_registry::{Value, reflect};

use crate::project::{Project, json, registry};

#[derive(Asset, Clone, Default)]
struct Extremes {
    floats: Vec<f32>,
    #[asset(serde)]
    foreign: Vec<f64>,
    integers: (i64, i64, u64, u128),
    beside: u8,
    keys: BTreeMap<String, BTreeMap<AssetId, Option<Option<u8>>>>,
}

fn extremes() -> Extremes {
    Extremes {
        floats: vec![f32::INFINITY, f32::NEG_INFINITY, f32::NAN, -0.0],
        foreign: vec![f64::NAN],
        integers: ((1 << 53) + 1, i64::MIN, u64::MAX, u128::MAX),
        beside: 0,
        keys: [("$type".into(), [("rock".into(), Some(None))].into())].into(),
    }
}

#[test]
fn files_have_a_notation_for_what_json_cannot_say() {
    let expected = concat!(
        r#"{"floats":[{"$float":"inf"},{"$float":"-inf"},{"$float":"nan"},-0.0],"foreign":[{"$float":"nan"}],"#,
        r#""integers":[9007199254740993,-9223372036854775808,18446744073709551615,"#,
        r#"340282366920938463463374607431768211455],"beside":0,"#,
        r#""keys":{"$$type":{"$asset:rock":{"$some":null}}}}"#
    );
    assert_eq!(reflect::to_value(&extremes()).unwrap().to_string(), expected);
}

#[test]
fn they_come_back_exactly_and_an_unchanged_nan_is_no_edit() {
    let project = Project::new(registry![Extremes]);
    let mut db = project.open();
    let id = db.add(extremes(), "Extremes").unwrap();
    db.save().unwrap();
    let before = project.read(id.as_str());

    let mut db = project.open();
    let loaded = db.get::<Extremes>(&id).unwrap();
    assert!(reflect::equal(&*loaded, &extremes()) && loaded.floats[2].is_nan());
    assert_eq!(loaded.integers, extremes().integers);
    db.edit(&id, |value: &mut Extremes| value.floats[2] = -f32::NAN).unwrap();
    assert!(db.unsaved().is_empty());
    db.edit(&id, |value: &mut Extremes| value.beside = 1).unwrap();
    db.save().unwrap();
    assert_eq!(project.read(id.as_str()), before.replace(r#""beside": 0"#, r#""beside": 1"#));
}

#[test]
fn integers_stay_exact_by_path() {
    let mut value = Extremes::default();
    reflect::set(&mut value, "integers.0", json("9007199254740993")).unwrap();
    reflect::set(&mut value, "integers[2]", u64::MAX).unwrap();
    reflect::set(&mut value, "beside", 2.0).unwrap();
    assert_eq!((value.integers.0, value.integers.2, value.beside), ((1 << 53) + 1, u64::MAX, 2));
    assert_eq!(
        reflect::get(&value, "integers.2").unwrap().to_value().unwrap().as_integer(),
        Some(u64::MAX)
    );
}

#[test]
fn data_of_an_unlinked_type_is_kept_as_a_value() {
    let data = json(r#"{"$type": "FromAMod", "sound": {"$asset": "boom"}}"#);
    let boxed: Box<dyn Asset> = reflect::from_value(&data).unwrap();
    assert_eq!(boxed.cast::<Value>(), Some(&data));
    assert_eq!(reflect::to_value(&boxed).unwrap(), data);
    assert_eq!(reflect::references(&boxed).unwrap()[0].1, "boom");
}
