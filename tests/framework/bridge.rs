use std::collections::HashMap;

use asset_registry::prelude::*;
use asset_registry::reflect;

use crate::project::assert_mentions;
use crate::specimen::{Figure, Named};

pub fn read<T: Reflect>(text: &str) -> Result<T, serde_json::Error> {
    asset_registry::deserialize(&mut serde_json::Deserializer::from_str(text))
}

pub fn written(value: &dyn Reflect) -> String {
    serde_json::to_string(value).unwrap()
}

#[derive(Asset, Clone, Debug, PartialEq)]
#[asset(opt_in, rename_all = "camelCase")]
struct Profile {
    #[asset(save, alias = "nick")]
    user_name: String,
    #[asset(save, rename = "hp", default = "full_health")]
    health: u8,
    #[asset(default = 5)]
    session: u8,
    cache: std::time::Duration,
}

fn full_health() -> u8 {
    100
}

#[derive(Asset, Clone, Debug)]
struct Chain(Option<Box<Chain>>);

#[derive(Asset, Clone, Debug)]
enum Ping {
    Pong(Box<Pong>),
    Out(Box<Out>),
}

#[derive(Asset, Clone, Debug)]
enum Pong {
    Ping(Box<Ping>),
    Out(Box<Out>),
}

#[derive(Asset, Clone, Debug)]
enum Out {
    Again(Box<Ping>),
    Point(u8),
}

#[derive(Asset, Clone)]
struct Undeclared;

impl Figure for Undeclared {}

#[test]
fn only_marked_fields_are_saved_under_opt_in() {
    let profile: Profile = read(r#"{"nick": "Ann", "session": 9}"#).unwrap();
    assert_eq!((profile.health, profile.session), (100, 5));
    assert_eq!(written(&profile), r#"{"userName":"Ann","hp":100}"#);
    assert_mentions(read::<Profile>("{}").unwrap_err(), &["missing field `userName`"]);
}

#[test]
fn a_trait_object_is_its_type_name_and_content() {
    let figure: Box<dyn Figure> = Box::new(Named::default());
    assert_eq!(written(&figure), r#"{"Named":{"name":"","size":0}}"#);
    assert_mentions(
        read::<Box<dyn Figure>>(r#"{"Nmaed": {}}"#).err().unwrap(),
        &["did you mean `Named`"],
    );
    assert_mentions(
        read::<Box<dyn Figure>>(r#"{"Chain": null}"#).err().unwrap(),
        &["expected a `Figure`"],
    );
    assert_mentions(read::<Box<dyn Asset>>(r#"{"Figure": {}}"#).unwrap_err(), &["is a trait"]);

    let undeclared: Box<dyn Figure> = Box::new(Undeclared);
    assert_mentions(reflect::to_value(&undeclared.clone()).unwrap_err(), &["implements(Figure)"]);
    assert!(serde_json::to_string(&undeclared as &dyn Reflect).is_err());
}

#[test]
fn hash_maps_are_written_in_one_order() {
    let map: HashMap<i32, ()> = [10, -3, 9, 200].map(|key| (key, ())).into();
    assert_eq!(written(&map), r#"{"-3":null,"9":null,"10":null,"200":null}"#);
}

#[test]
fn mutually_recursive_enums_are_read() {
    let text = r#"{"Pong":{"Ping":{"Out":{"Point":3}}}}"#;
    assert_eq!(written(&read::<Ping>(text).unwrap()), text);
}

#[test]
fn nesting_past_the_limit_is_refused_everywhere() {
    let chain = |depth| (0..depth).fold(Chain(None), |inner, _| Chain(Some(Box::new(inner))));
    let bytes = postcard::to_stdvec(&chain(100) as &dyn Reflect).unwrap();
    let from_bytes = |bytes| {
        asset_registry::deserialize::<Chain, _>(&mut postcard::Deserializer::from_bytes(bytes))
    };
    assert!(reflect::equal(&from_bytes(&bytes).unwrap(), &chain(100)));

    let (deep, endless) = (chain(1000), vec![1; 1_000_000]);
    assert!(from_bytes(&endless).is_err());
    // This type reads its `Some`s without consuming any input.
    assert_mentions(read::<Chain>("1").unwrap_err(), &["128 levels"]);
    assert_mentions(reflect::from_value::<Chain>(&1.into()).unwrap_err(), &["128 levels"]);
    assert_mentions(serde_json::to_string(&deep as &dyn Reflect).unwrap_err(), &["128 levels"]);
    assert_mentions(reflect::to_value(&deep).unwrap_err(), &["128 levels"]);
    assert_mentions(reflect::references(&deep).unwrap_err(), &["128 levels"]);
    assert_mentions(reflect::get(&deep, "x").unwrap_err(), &["128 levels"]);
    assert_mentions(&reflect::validate(&deep)[0], &["128 levels"]);
    assert!(reflect::equal(&deep, &chain(1000)) && !reflect::equal(&deep, &chain(999)));
}
