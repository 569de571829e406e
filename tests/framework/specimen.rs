//! A type with a field of every supported kind, and seeded random values of it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use asset_registry::prelude::*;
use asset_registry::{Bytes, Key, Value};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

pub trait Random {
    fn random(rng: &mut Rng) -> Self;
}

pub fn any<T: Random>(rng: &mut Rng) -> T {
    T::random(rng)
}

fn several<T: Random, C: FromIterator<T>>(rng: &mut Rng) -> C {
    (0..rng.usize(..4)).map(|_| any(rng)).collect()
}

macro_rules! random {
    ($([$($generics:tt)*] $target:ty = |$rng:pat_param| $make:expr;)*) => {$(
        impl<$($generics)*> Random for $target {
            fn random($rng: &mut Rng) -> Self {
                $make
            }
        }
    )*};
}

macro_rules! integers {
    ($($integer:ident)*) => {random! {$(
        [] $integer = |rng| [0, 1, $integer::MIN, $integer::MAX, rng.$integer(..)][rng.usize(..5)];
    )*}};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

const TEXTS: [&str; 10] =
    ["", "a", "b", "$type", "$$", "$asset:x", "null", "1", "a.b[\"]", "é\n\u{1}\\"];

random! {
    [] () = |_| ();
    [] bool = |rng| rng.bool();
    [] char = |rng| rng.char(..);
    [] f32 = |rng| Some(f32::from_bits(any(rng))).filter(|float| float.is_finite()).unwrap_or(-0.0);
    [] f64 = |rng| Some(f64::from_bits(any(rng))).filter(|float| float.is_finite()).unwrap_or(0.1);
    [] String = |rng| TEXTS[rng.usize(..TEXTS.len())].into();
    [] PathBuf = |rng| any::<String>(rng).into();
    [] AssetId = |rng| any::<String>(rng).into();
    [] Bytes = |rng| any::<Vec<u8>>(rng).into();
    [] Duration = |rng| Duration::new(any(rng), rng.u32(..2));
    [] uuid::Uuid = |rng| uuid::Uuid::from_u128(any(rng));
    [] glam::Vec3 = |rng| glam::Vec3::from_array(any(rng));
    [] glam::Quat = |rng| glam::Quat::from_array(any(rng));
    [] glam::Mat4 = |rng| glam::Mat4::from_cols_array(&any(rng));
    [] std::net::Ipv4Addr = |rng| any::<u32>(rng).into();
    [T: ?Sized] AssetRef<T> = |rng| any::<AssetId>(rng).into();
    [T: Random] Option<T> = |rng| (rng.u8(..3) > 0).then(|| any(rng));
    [T: Random] Box<T> = |rng| Box::new(any(rng));
    [T: Random] Arc<T> = |rng| Arc::new(any(rng));
    [T: Random, const N: usize] [T; N] = |rng| std::array::from_fn(|_| any(rng));
    [A: Random, B: Random] (A, B) = |rng| (any(rng), any(rng));
    [T: Random] Vec<T> = |rng| several(rng);
    [T: Random] VecDeque<T> = |rng| several(rng);
    [T: Random + Ord] BTreeSet<T> = |rng| several(rng);
    [T: Random + Eq + std::hash::Hash] HashSet<T> = |rng| several(rng);
    [K: Random + Ord, V: Random] BTreeMap<K, V> = |rng| several(rng);
    [K: Random + Eq + std::hash::Hash, V: Random] HashMap<K, V> = |rng| several(rng);
    [] Marker = |_| Marker;
    [] Metres = |rng| Metres(any(rng));
    [] Pair = |rng| Pair(any(rng), any(rng));
    [] Side = |rng| [Side::Left, Side::Right][rng.usize(..2)];
    [] Named = |rng| Named { name: any(rng), size: any(rng) };
    [] Untagged = |rng| if rng.bool() { Untagged::Link { to: any(rng) } } else { Untagged::Sizes(any(rng)) };
    [T: Random] Tree<T> = |rng| match rng.u8(..6) {
        0 => Tree::Fork { left: any(rng), right: any(rng) },
        1 => Tree::Empty,
        2 => Tree::Twins(any(rng), any(rng)),
        _ => Tree::Leaf(any(rng)),
    };
    [] Value = |rng| match rng.u8(..10) {
        0 => any::<Vec<Value>>(rng).into(),
        1 => Value::Object(any::<Vec<(String, Value)>>(rng).into_iter().map(|(key, it)| (Key::new(&key), it)).collect()),
        2 => any::<i128>(rng).into(),
        3 => [f64::NAN, f64::NEG_INFINITY, any(rng)][rng.usize(..3)].into(),
        4 => AssetId::new("x").into(),
        5 => Value::Null,
        _ => any::<String>(rng).into(),
    };
    [] Box<dyn Asset> = |rng| match rng.u8(..7) {
        0 => Box::new(any::<Metres>(rng)),
        1 => Box::new(any::<Tree<u8>>(rng)),
        2 => Box::new(any::<Value>(rng)),
        3 => Box::new(any::<Untagged>(rng)),
        _ => any::<Box<dyn Figure>>(rng),
    };
    [] Box<dyn Figure> = |rng| match rng.u8(..3) {
        0 => Box::new(Marker),
        1 => Box::new(any::<Pair>(rng)),
        _ => Box::new(any::<Named>(rng)),
    };
}

#[asset_trait]
pub trait Figure {}

impl Figure for Marker {}
impl Figure for Pair {}
impl Figure for Named {}

#[derive(Asset, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[asset(implements(Figure))]
pub struct Marker;

#[derive(Asset, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Metres(pub Option<f32>);

#[derive(Asset, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[asset(implements(Figure))]
pub struct Pair(pub u8, pub String);

#[derive(Asset, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[asset(implements(Figure))]
pub struct Named {
    pub name: String,
    pub size: u8,
}

#[derive(
    Asset, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Side {
    Left,
    Right,
}

#[derive(Asset, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tree<T> {
    Fork { left: Box<Tree<T>>, right: Option<Box<Self>> },
    Leaf(T),
    Twins(T, T),
    Empty,
}

#[derive(Asset, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[asset(serde)]
#[serde(rename_all = "UPPERCASE")]
pub enum Untagged {
    Link { to: Option<AssetId> },
    Sizes(BTreeMap<i8, f32>),
}

macro_rules! random_struct {
    ($(#[$meta:meta])* $name:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty,)* }) => {
        #[derive(Asset, Clone)]
        $(#[$meta])*
        pub struct $name {
            $($(#[$attribute])* pub $field: $kind,)*
        }

        random!([] $name = |rng| $name { $($field: any(rng),)* };);
    };
}

random_struct! {
    /// What serde's derives can say too, in every format, and in one order.
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    Plain {
        signed: ((i8, i16), (i32, (i64, (i128, isize)))),
        unsigned: ((u8, u16), (u32, (u64, (u128, usize)))),
        floats: (Vec<f32>, [f64; 2]),
        scalars: ((bool, char), ((), String)),
        path: PathBuf,
        duration: Duration,
        bytes: (Bytes, Vec<u8>),
        pointers: (Box<Pair>, Arc<Named>),
        queue: VecDeque<Marker>,
        set: BTreeSet<Side>,
        by_text: BTreeMap<String, Option<Named>>,
        by_number: BTreeMap<i64, Tree<u8>>,
        by_variant: BTreeMap<Side, Metres>,
        by_id: BTreeMap<AssetId, AssetRef<dyn Figure>>,
        tree: Tree<Named>,
        #[asset(key = "name")]
        keyed: Vec<Named>,
        maths: (glam::Vec3, (glam::Quat, glam::Mat4)),
        uuid: uuid::Uuid,
    }
}

random_struct! {
    /// The rest. It has no blank value, so it is read part by part.
    Exotic {
        plain: Plain,
        hashed: (HashMap<u32, String>, HashSet<String>),
        any: Box<dyn Asset>,
        figures: (Vec<Box<dyn Figure>>, [Box<dyn Figure>; 2]),
        by_figure: BTreeMap<Side, Option<Box<dyn Figure>>>,
        value: Value,
        own_serde: Untagged,
        #[asset(serde)]
        foreign: Vec<std::net::Ipv4Addr>,
    }
}

random_struct! {
    /// With what only files and binary formats can say.
    BeyondJson {
        exotic: Exotic,
        nested_options: Option<Option<Option<u8>>>,
        optional_value: Option<Value>,
        grid: HashMap<(i8, i8), Named>,
        by_option: BTreeMap<Option<String>, u8>,
    }
}
