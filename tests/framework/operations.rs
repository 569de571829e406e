use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::net::Ipv4Addr;
use std::sync::Arc;

use asset_registry::prelude::*;
use asset_registry::{FieldPath, Step, Value, reflect};

use crate::project::{assert_mentions, json};
use crate::specimen::{Figure, Named, Pair, Side, Tree, Untagged};

#[derive(Asset, Clone, Default)]
#[asset(validate = "has_axles")]
struct Truck {
    #[asset(key = "name", on_change = "count_axles")]
    axles: Vec<Axle>,
    #[asset(skip)]
    recounts: u8,
    stats: HashMap<String, u8>,
    grid: BTreeMap<(i8, i8), Side>,
    owners: BTreeMap<AssetId, AssetRef<Truck>>,
    sides: BTreeSet<Side>,
    load: Option<Tree<u8>>,
    figure: Option<Box<dyn Figure>>,
    shared: Arc<Named>,
    position: glam::Vec3,
    #[asset(serde)]
    server: Option<Ipv4Addr>,
    link: Option<Untagged>,
    extra: Value,
    is_armoured: bool,
    #[asset(visible_if = "is_armoured", range = ..10)]
    plates: Vec<u8>,
}

#[derive(Asset, Clone, Default)]
struct Axle {
    #[asset(validate = "is_named")]
    name: String,
    #[asset(range = 0.1..=2.0, visible_if = "is_front", default = 1.0)]
    radius: f32,
    #[asset(skip)]
    spin: u8,
}

impl Truck {
    fn count_axles(&mut self) {
        self.recounts += 1;
    }

    fn has_axles(&self) -> Result<(), String> {
        if self.axles.is_empty() { Err("it needs an axle".into()) } else { Ok(()) }
    }
}

impl Axle {
    fn is_named(&self) -> Result<(), String> {
        if self.name.is_empty() { Err("it needs a name".into()) } else { Ok(()) }
    }

    fn is_front(&self) -> bool {
        self.name == "front"
    }
}

fn truck() -> Truck {
    let axles = ["front", "rear"].map(|name| Axle {
        name: name.into(),
        radius: 0.5,
        spin: name.len() as u8,
    });
    Truck { axles: axles.into(), load: Some(Tree::Twins(1, 2)), ..Truck::default() }
}

fn at(value: &dyn Reflect, path: &str) -> String {
    reflect::get(value, path).unwrap().to_value().unwrap().to_string()
}

#[test]
fn every_kind_of_place_is_set_and_read_by_path() {
    let mut truck = truck();
    let original = Arc::clone(&truck.shared);
    let edits = [
        ("axles[1].radius", "0.1"),
        ("axles.front.radius", "2.0"),
        (r#"stats["a.b [\"c\"]"]"#, "3"),
        ("stats.$gold", "4"),
        (r#"grid["[1,-2]"]"#, r#""Right""#),
        ("owners.depot", r#"{"$asset":"other"}"#),
        ("load[1]", "9"),
        ("figure", r#"{"$type":"Pair","$value":[1,"a"]}"#),
        ("figure.1", r#""b""#),
        ("shared.size", "5"),
        ("position.y", "1.5"),
        ("server", r#""10.0.0.1""#),
        ("extra", r#"{"list":[1]}"#),
        ("extra.list[0]", "2"),
        ("extra.new", "true"),
    ];
    for (path, new) in edits {
        reflect::set(&mut truck, path, json(new)).unwrap();
        assert_eq!(at(&truck, path), new);
    }
    assert_eq!(
        (truck.axles[0].radius, truck.stats["a.b [\"c\"]"], truck.grid[&(1, -2)]),
        (2.0, 3, Side::Right)
    );
    assert_eq!((truck.shared.size, original.size, truck.position.y), (5, 0, 1.5));
    assert_eq!((truck.figure.as_deref().unwrap() as &dyn Asset).cast(), Some(&Pair(1, "b".into())));

    let path: FieldPath = "server".parse().unwrap();
    *reflect::get_mut(&mut truck, &path).unwrap().downcast().unwrap() = Some(Ipv4Addr::LOCALHOST);
    assert_eq!(reflect::get(&truck, &path).unwrap().downcast(), Some(&Some(Ipv4Addr::LOCALHOST)));
}

#[test]
fn any_key_prints_as_a_path_that_parses_back() {
    for key in ["", "a.b", "[0]", "\"", "\\", "é\n", "007", "0", "two words"] {
        let path: FieldPath = [Step::from(key), 3.into(), key.into()].into_iter().collect();
        assert_eq!(path.to_string().parse(), Ok(path));
    }
}

#[test]
fn a_bad_path_or_value_says_why_and_changes_nothing() {
    let mistakes: [(&str, &str, &[&str]); 14] = [
        ("axels[0]", "1", &["no field `axels`", "did you mean `axles`"]),
        ("axles[2].radius", "1", &["`axles`", "below 2, found 2"]),
        ("axles.frnot.radius", "1", &["did you mean `front`"]),
        ("axles[0].radius", "true", &["`axles[0].radius`", "expected a number, found true"]),
        ("axles[0].radius", "3", &["0.1..=2.0", "found 3"]),
        ("axles[0]", r#"{"name": "x", "raduis": 1}"#, &["`axles[0]`", "did you mean `radius`"]),
        ("axles", r#"[{"name": "x", "radius": 0}]"#, &["`axles[0].radius`", "0.1..=2.0"]),
        ("plates", "[1, 10]", &["`plates[1]`", "..10"]),
        ("stats.new", "256", &["`stats.new`", "from 0 to 255"]),
        ("load", r#""Emtpy""#, &["did you mean `Empty`"]),
        ("figure", r#"{"$type": "Truck"}"#, &["expected a `Figure`"]),
        ("figure.size", "1", &["`figure`", "empty"]),
        ("server", r#""nowhere""#, &["`server`", "IPv4"]),
        ("axles[0", "1", &["column 6"]),
    ];
    let mut changed = truck();
    for (path, new, expected) in mistakes {
        assert_mentions(reflect::set(&mut changed, path, json(new)).unwrap_err(), expected);
        assert!(reflect::equal(&changed, &truck()) && changed.recounts == 0);
    }
}

#[test]
fn lists_maps_sets_and_variants_are_edited() {
    let mut truck = truck();
    reflect::insert(&mut truck, "axles", Some(1), Some(json(r#"{"name": "middle"}"#))).unwrap();
    reflect::move_item(&mut truck, "axles.rear", 0).unwrap();
    reflect::remove(&mut truck, "axles[1]").unwrap();
    assert_eq!(
        at(&truck, "axles"),
        r#"[{"name":"rear","radius":0.5},{"name":"middle","radius":1.0}]"#
    );
    assert_mentions(
        reflect::insert(&mut truck, "axles", None, Some(json(r#"{"name": "rear"}"#))).unwrap_err(),
        &["already"],
    );
    assert_mentions(reflect::move_item(&mut truck, "axles[0]", 2).unwrap_err(), &["below 2"]);
    assert_mentions(reflect::remove(&mut truck, "position.x").unwrap_err(), &["expected a list"]);

    reflect::insert(&mut truck, "sides", None, None).unwrap();
    reflect::insert(&mut truck, "sides", None, Some("Right".into())).unwrap();
    reflect::remove(&mut truck, "sides.Left").unwrap();
    reflect::set(&mut truck, "stats.speed", 1).unwrap();
    assert_mentions(
        reflect::remove(&mut truck, "stats.sped").unwrap_err(),
        &["did you mean `speed`"],
    );
    reflect::remove(&mut truck, "stats.speed").unwrap();
    assert_eq!((&truck.sides, truck.stats.len()), (&[Side::Right].into(), 0));

    reflect::switch_variant(&mut truck, "load", "Twins").unwrap();
    assert_eq!(truck.load, Some(Tree::Twins(1, 2)));
    reflect::switch_variant(&mut truck, "load", "Fork").unwrap();
    assert_eq!(truck.load, Some(Tree::Fork { left: Box::new(Tree::Leaf(0)), right: None }));
}

#[test]
fn on_change_runs_once_for_a_real_change_at_any_depth() {
    let mut truck = truck();
    reflect::set(&mut truck, "axles[0].radius", 0.5).unwrap();
    reflect::set(&mut truck, "is_armoured", true).unwrap();
    assert_eq!(truck.recounts, 0);
    reflect::set(&mut truck, "axles[0].radius", 0.6).unwrap();
    reflect::remove(&mut truck, "axles[1]").unwrap();
    assert_eq!(truck.recounts, 2);
}

#[test]
fn validation_and_visibility_follow_the_value() {
    let mut truck = truck();
    let faults = |truck: &Truck| {
        reflect::validate(truck).iter().map(ToString::to_string).collect::<Vec<_>>()
    };
    assert!(faults(&truck).is_empty() && faults(&Truck::default()) == ["it needs an axle"]);
    truck.axles[1] = Axle::default();
    assert_eq!(
        faults(&truck),
        [
            "`axles[1].name`: it needs a name",
            "`axles[1].radius`: expected a number in 0.1..=2.0, found 0.0"
        ]
    );

    let visible = |truck: &Truck| {
        ["axles[0].radius", "axles[1].radius", "plates"]
            .map(|it| reflect::is_visible(truck, it).unwrap())
    };
    assert_eq!(visible(&truck), [true, false, false]);
    truck.is_armoured = true;
    assert_eq!(visible(&truck), [true, false, true]);
}

#[test]
fn a_patch_is_sparse_and_keeps_skipped_fields_with_their_items() {
    let (mut from, mut to) = (truck(), truck());
    to.axles.reverse();
    to.axles[0].radius = 1.0;
    let patch = reflect::diff(&from, &to).unwrap();
    let expected = r#"{"axles": {"$key": "name", "$items": [{"name": "rear", "$patch": true, "radius": 1.0}], "$order": ["rear", "front"]}}"#;
    assert_eq!(patch.overrides(), Some(&json(expected)));
    reflect::patch(&mut from, &patch).unwrap();
    assert_eq!((from.axles[0].spin, from.axles[1].spin), (4, 5));

    assert!(
        reflect::patch(&mut from, &json(r#"{"is_armoured": true, "plates": 1}"#).into()).is_err()
    );
    assert!(reflect::equal(&from, &to) && reflect::diff(&from, &Named::default()).is_err());
}

#[test]
fn every_reference_is_visited() {
    let mut truck = truck();
    truck.owners = [("key".into(), "item".into()), ("unset".into(), AssetRef::default())].into();
    truck.link = Some(Untagged::Link { to: Some("foreign".into()) });
    truck.extra = json(r#"[{"$asset": "untyped"}]"#);
    let found: Vec<String> = reflect::references(&truck)
        .unwrap()
        .iter()
        .map(|(path, id)| format!("{path} {id}"))
        .collect();
    assert_eq!(
        found,
        [
            "owners.key key",
            "owners.key item",
            "owners.unset unset",
            "link.LINK.to foreign",
            "extra[0] untyped"
        ]
    );
}
