//! The bridge against serde's own derives, on generated values of every shape.

use std::collections::BTreeMap;
use std::fmt::Debug;

use asset_registry::prelude::*;
use asset_registry::{deserialize, reflect};
use fastrand::Rng;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

macro_rules! both {
    ($($item:item)*) => {$(
        #[derive(Asset, Clone, Debug, PartialEq, Serialize, Deserialize)]
        $item
    )*};
}
pub(crate) use both;

both! {
    #[derive(Default)]
    pub struct Reach { pub metres: f32, pub label: String }

    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Blow { Miss, Cut { depth: u8, bleeds: bool }, Shove(Reach), #[serde(other)] Other }

    #[serde(tag = "t", content = "c")]
    pub enum Command { Halt, Wait(u16), Go(i8, i8), Follow { whom: String, reach: Option<Reach> } }

    #[serde(untagged)]
    pub enum Amount { Nothing, Exactly(u32), Between(u8, u8), Dice { count: u8, sides: u8 }, Named(String) }

    enum PartlyTagged { Plain, Wrapped(u8), #[serde(untagged)] Loose(Reach) }

    pub struct Fighter {
        pub name: String,
        #[serde(flatten)]
        pub reach: Reach,
        #[serde(flatten)]
        pub blow: Blow,
    }

    struct WithRest { id: u8, #[serde(flatten)] reach: Option<Reach>, #[serde(flatten)] rest: BTreeMap<String, i32> }

    #[serde(deny_unknown_fields)]
    struct Archer { #[serde(flatten)] reach: Reach, arrows: u32, #[serde(flatten)] quiver: Quiver }

    struct Quiver { #[serde(alias = "room")] size: u32, spare: Option<i32>, mood: Mood }

    #[serde(tag = "kind")]
    enum Shot { Aimed { #[serde(alias = "hurt")] damage: u32, #[serde(default)] spread: f32, mood: Option<Mood> } }

    #[serde(untagged)]
    enum Guess { Wide { first: Vec<u8>, second: u8 }, Narrow { first: Vec<u8> }, Any(asset_registry::Value) }

    enum FlatVariant { Both { level: u8, #[serde(flatten)] reach: Reach }, Neither }

    #[serde(tag = "is")]
    struct TaggedStruct { size: u8 }

    #[serde(try_from = "u8", into = "u8")]
    pub struct Percent { pub share: u8 }

    #[serde(from = "(i8, i8)", into = "(i8, i8)")]
    struct Square { x: i8, y: i8 }

    #[serde(rename(serialize = "Written"), rename_all(serialize = "UPPERCASE"))]
    struct OneWay {
        #[serde(rename(serialize = "out", deserialize = "in"))]
        through: u8,
        #[serde(skip_serializing, default)]
        secret: u8,
        #[serde(skip_deserializing)]
        computed: u8,
    }

    enum Gaps {
        #[serde(skip)]
        Live(std::sync::Arc<NotSaved>),
        First,
        #[serde(skip_deserializing)]
        Retired(u8),
        #[serde(skip_serializing)]
        Legacy,
        #[serde(rename(serialize = "new", deserialize = "old"))]
        Last { value: u8 },
    }

    struct WithFunctions {
        plain: u8,
        #[serde(with = "as_text")]
        both: u32,
        #[serde(serialize_with = "plus_one")]
        written: u32,
        #[serde(deserialize_with = "halved", default)]
        read: u32,
    }

    enum VariantWith { #[serde(with = "as_text")] Code(u32), Bare }

    struct ShortTuple(u8, #[serde(default, skip_serializing_if = "Option::is_none")] Option<u8>);

    enum Mood { Calm, Angry(u8), Torn(u8, u8), Fond { of: String } }

    #[serde(tag = "kind")]
    enum Face { Shows { mood: Mood, earlier: Option<Mood> } }

    #[serde(untagged)]
    enum Feeling { Numb, Has(Mood) }

    struct Crowd { size: u8, #[serde(flatten)] face: Face, #[serde(flatten)] mood: Mood }

    #[serde(tag = "kind")]
    enum Nest<T> { Leaf { item: T }, Branch { below: Vec<Nest<T>> } }
}

#[derive(Debug, PartialEq)]
struct NotSaved;

impl TryFrom<u8> for Percent {
    type Error = String;

    fn try_from(share: u8) -> Result<Percent, String> {
        if share <= 100 { Ok(Percent { share }) } else { Err(format!("{share} is over 100")) }
    }
}

impl From<Percent> for u8 {
    fn from(percent: Percent) -> u8 {
        percent.share
    }
}

impl From<(i8, i8)> for Square {
    fn from((x, y): (i8, i8)) -> Square {
        Square { x, y }
    }
}

impl From<Square> for (i8, i8) {
    fn from(square: Square) -> (i8, i8) {
        (square.x, square.y)
    }
}

mod as_text {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(number: &u32, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

fn plus_one<S: serde::Serializer>(number: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u32(number + 1)
}

fn halved<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    u32::deserialize(deserializer).map(|number| number / 2)
}

fn word(rng: &mut Rng) -> String {
    (0..rng.usize(..4)).map(|_| rng.choice(['a', 'é', '"', ' ', '7']).unwrap()).collect()
}

fn reach(rng: &mut Rng) -> Reach {
    Reach { metres: rng.i16(..) as f32 / 8.0, label: word(rng) }
}

fn blow(rng: &mut Rng) -> Blow {
    let all = [
        Blow::Miss,
        Blow::Cut { depth: rng.u8(..), bleeds: rng.bool() },
        Blow::Shove(reach(rng)),
        Blow::Other,
    ];
    rng.choice(all).unwrap()
}

fn order(rng: &mut Rng) -> Command {
    let follow = Command::Follow { whom: word(rng), reach: rng.bool().then(|| reach(rng)) };
    let all =
        [Command::Halt, Command::Wait(rng.u16(..)), Command::Go(rng.i8(..), rng.i8(..)), follow];
    rng.choice(all).unwrap()
}

fn amount(rng: &mut Rng) -> Amount {
    let dice = Amount::Dice { count: rng.u8(..), sides: rng.u8(..) };
    let all = [
        Amount::Nothing,
        Amount::Exactly(rng.u32(..)),
        Amount::Between(rng.u8(..), rng.u8(..)),
        dice,
        Amount::Named(word(rng)),
    ];
    rng.choice(all).unwrap()
}

fn nest(rng: &mut Rng, depth: u8) -> Nest<Amount> {
    match depth == 0 || rng.bool() {
        true => Nest::Leaf { item: amount(rng) },
        false => {
            Nest::Branch { below: (0..rng.usize(..3)).map(|_| nest(rng, depth - 1)).collect() }
        }
    }
}

/// The same bytes or a refusal from both, and the same value or a refusal on reading them.
/// Returns in how many of the three formats serde itself reads the value back.
#[track_caller]
pub fn assert_same_bytes<T: Reflect + Serialize + DeserializeOwned + PartialEq + Debug>(
    value: &T,
) -> usize {
    let (reflected, mut readable) = (value as &dyn Reflect, 0);
    let mut compare = |ours: Option<T>, serdes: Option<T>| {
        readable += usize::from(serdes.is_some());
        // In postcard the bridge reads an adjacently tagged enum, which serde's derive cannot.
        assert!(
            ours == serdes || (serdes.is_none() && ours.as_ref() == Some(value)),
            "{ours:?}, {serdes:?} from {value:?}"
        );
    };
    let text = serde_json::to_string(value).ok();
    assert_eq!(serde_json::to_string(reflected).ok(), text, "{value:?}");
    if let Some(text) = text {
        compare(
            deserialize(&mut serde_json::Deserializer::from_str(&text)).ok(),
            serde_json::from_str(&text).ok(),
        );
    }
    for has_names in [false, true] {
        let style = || ron::ser::PrettyConfig::new().struct_names(has_names);
        let text = ron::ser::to_string_pretty(value, style()).ok();
        assert_eq!(ron::ser::to_string_pretty(reflected, style()).ok(), text, "{value:?}");
        if let Some(text) = text.filter(|_| !has_names) {
            compare(
                deserialize(&mut ron::Deserializer::from_str(&text).unwrap()).ok(),
                ron::from_str(&text).ok(),
            );
        }
    }
    let bytes = postcard::to_stdvec(value).ok();
    assert_eq!(postcard::to_stdvec(reflected).ok(), bytes, "{value:?}");
    if let Some(bytes) = bytes {
        compare(
            deserialize(&mut postcard::Deserializer::from_bytes(&bytes)).ok(),
            postcard::from_bytes(&bytes).ok(),
        );
    }
    readable
}

#[track_caller]
fn assert_holds_for<T: Reflect + Serialize + DeserializeOwned + PartialEq + Debug>(
    generate: impl Fn(&mut Rng) -> T,
) {
    let mut readable = 0;
    for seed in 0..150 {
        let value = generate(&mut Rng::with_seed(seed));
        readable += assert_same_bytes(&value);
        if let Ok(saved) = reflect::to_value(&value) {
            assert_eq!(reflect::from_value::<T>(&saved).unwrap(), value, "{saved}");
        }
    }
    assert!(readable > 0, "serde reads none of them");
}

#[test]
fn tagged_and_untagged_enums_give_serdes_bytes() {
    assert_holds_for(blow);
    assert_holds_for(order);
    assert_holds_for(amount);
    assert_holds_for(|rng| nest(rng, 3));
    assert_holds_for(|rng| TaggedStruct { size: rng.u8(..) });
    assert_holds_for(|rng| {
        let all = [
            PartlyTagged::Plain,
            PartlyTagged::Wrapped(rng.u8(..)),
            PartlyTagged::Loose(reach(rng)),
        ];
        rng.choice(all).unwrap()
    });
}

#[test]
fn variants_inside_them_give_serdes_bytes() {
    let mood = |rng: &mut Rng| {
        let all = [
            Mood::Calm,
            Mood::Angry(rng.u8(..)),
            Mood::Torn(rng.u8(..), rng.u8(..)),
            Mood::Fond { of: word(rng) },
        ];
        rng.choice(all).unwrap()
    };
    let face =
        |rng: &mut Rng| Face::Shows { mood: mood(rng), earlier: rng.bool().then(|| mood(rng)) };
    assert_holds_for(face);
    assert_holds_for(|rng| if rng.bool() { Feeling::Numb } else { Feeling::Has(mood(rng)) });
    assert_holds_for(|rng| Crowd { size: rng.u8(..), face: face(rng), mood: mood(rng) });
}

#[test]
fn flattened_fields_give_serdes_bytes() {
    assert_holds_for(|rng| Fighter { name: word(rng), reach: reach(rng), blow: blow(rng) });
    assert_holds_for(|rng| Archer {
        reach: reach(rng),
        arrows: rng.u32(..),
        quiver: Quiver {
            size: rng.u32(..),
            spare: rng.bool().then(|| rng.i32(..)),
            mood: Mood::Torn(1, 2),
        },
    });
    assert_holds_for(|rng| WithRest {
        id: rng.u8(..),
        reach: rng.bool().then(|| reach(rng)),
        rest: (0..rng.usize(..3)).map(|_| (word(rng), rng.i32(..))).collect(),
    });
    assert_holds_for(|rng| {
        if rng.bool() {
            FlatVariant::Neither
        } else {
            FlatVariant::Both { level: rng.u8(..), reach: reach(rng) }
        }
    });
}

#[test]
fn conversions_and_functions_give_serdes_bytes() {
    assert_holds_for(|rng| Percent { share: rng.u8(..=100) });
    assert_holds_for(|rng| vec![Square { x: rng.i8(..), y: rng.i8(..) }]);
    assert_holds_for(|rng| WithFunctions {
        plain: rng.u8(..),
        both: rng.u32(..),
        written: rng.u32(..99),
        read: rng.u32(..99),
    });
    assert_holds_for(
        |rng| if rng.bool() { VariantWith::Bare } else { VariantWith::Code(rng.u32(..)) },
    );
}

#[test]
fn one_way_names_and_skips_give_serdes_bytes() {
    assert_holds_for(|rng| OneWay {
        through: rng.u8(..),
        secret: rng.u8(..),
        computed: rng.u8(..),
    });
    assert_holds_for(|rng| ShortTuple(rng.u8(..), rng.bool().then(|| rng.u8(..))));
    assert_holds_for(|rng| {
        let all = [
            Gaps::Live(NotSaved.into()),
            Gaps::First,
            Gaps::Retired(rng.u8(..)),
            Gaps::Legacy,
            Gaps::Last { value: rng.u8(..) },
        ];
        rng.choice(all).unwrap()
    });
}

#[track_caller]
fn assert_reads_alike<T: Reflect + DeserializeOwned + PartialEq + Debug>(inputs: &[&str]) {
    let mut accepted = 0;
    for input in inputs {
        let ours = deserialize::<T, _>(&mut serde_json::Deserializer::from_str(input)).ok();
        assert_eq!(ours, serde_json::from_str::<T>(input).ok(), "{input}");
        accepted += usize::from(ours.is_some());
    }
    assert!(0 < accepted && accepted < inputs.len(), "{accepted} were accepted");
}

#[test]
fn what_no_serializer_writes_is_accepted_or_refused_as_serde_does() {
    assert_reads_alike::<Blow>(&[
        r#"{"depth": 1, "bleeds": true, "kind": "cut"}"#,
        r#"{"kind": "hug", "warmth": 1}"#,
        r#"["cut", 1, false]"#,
        r#"{"kind": "miss", "extra": 1}"#,
        r#"{"kind": "cut"}"#,
        r#"{"depth": 1}"#,
        r#"{"kind": "miss", "kind": "miss"}"#,
        "7",
    ]);
    assert_reads_alike::<Shot>(&[
        r#"{"kind": "Aimed", "damage": 1}"#,
        r#"{"kind": "Aimed", "spread": 2, "hurt": 1, "x": [{}], "mood": {"Angry": 3}}"#,
        r#"{"kind": "Aimed", "damage": 1, "hurt": 2}"#,
        r#"{"kind": "Aimed", "damage": 1, "kind": "Aimed"}"#,
        r#"{"kind": "Aimed", "damage": -1}"#,
        r#"{"kind": "Aimed", "damage": "1"}"#,
        r#"{"kind": "Aimed"}"#,
        "{}",
    ]);
    assert_reads_alike::<Archer>(&[
        r#"{"room": 3, "label": "", "mood": "Calm", "arrows": 1, "metres": 2}"#,
        r#"{"size": 3, "label": "", "mood": "Calm", "arrows": 1, "metres": 2, "metres": 2}"#,
        r#"{"size": 3, "label": "", "mood": "Calm", "arrows": 1, "metres": 2, "x": 2}"#,
        r#"{"size": 3, "label": "", "mood": "Calm", "arrows": 1}"#,
    ]);
    assert_reads_alike::<Command>(&[
        r#"{"c": 3, "t": "Wait"}"#,
        r#"{"t": "Halt", "c": null}"#,
        r#"{"t": "Wait"}"#,
        r#"["Go", [1, 2]]"#,
        r#"{"x": 0, "t": "Halt"}"#,
        r#"{"t": "Fly"}"#,
        r#"{"c": 1}"#,
    ]);
    assert_reads_alike::<Amount>(&[
        "-1",
        "1.5",
        "[1]",
        "[1, 2]",
        r#"{"count": 1}"#,
        r#"{"sides": 1, "count": 2, "x": 0}"#,
    ]);
    assert_reads_alike::<Percent>(&["100", "101", r#"{"share": 1}"#]);
    assert_reads_alike::<OneWay>(&[
        r#"{"in": 1, "secret": 2, "computed": 3}"#,
        r#"{"out": 1}"#,
        "[1]",
        "[1, 2]",
    ]);
    assert_reads_alike::<Gaps>(&[
        r#""Legacy""#,
        r#"{"Retired": 1}"#,
        r#"{"old": {"value": 1}}"#,
        r#""Live""#,
    ]);
    assert_reads_alike::<WithFunctions>(&[
        r#"{"plain": 1, "both": "2", "written": 3, "read": 4}"#,
        r#"{"plain": 1, "both": "2", "written": 3}"#,
        r#"{"plain": 1, "written": 3}"#,
    ]);
    assert_reads_alike::<WithRest>(&[
        r#"{"id": 1, "metres": 2}"#,
        r#"{"id": 1, "a": "b"}"#,
        r#"{"a": 1}"#,
    ]);
}

#[test]
fn a_variant_that_was_tried_in_vain_leaves_nothing_behind() {
    let read =
        |text| deserialize::<Guess, _>(&mut serde_json::Deserializer::from_str(text)).unwrap();
    assert_eq!(read(r#"{"first": [1, 2]}"#), Guess::Narrow { first: vec![1, 2] });
    assert!(matches!(read(r#"{"second": 1}"#), Guess::Any(_)));
}

#[test]
fn a_function_affects_only_its_own_field() {
    let value = WithFunctions { plain: 1, both: 2, written: 3, read: 4 };
    assert_eq!(
        reflect::to_value(&value).unwrap().to_string(),
        r#"{"plain":1,"both":"2","written":3,"read":4}"#
    );
    assert_eq!(reflect::get(&value, "both").unwrap().downcast::<u32>(), Some(&2));
}
