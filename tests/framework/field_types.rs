//! The standard library's rarer types, and those of other crates, as fields.

use std::borrow::Cow;
use std::net::{IpAddr, SocketAddr};
use std::num::{NonZeroI16, NonZeroU8, Saturating, Wrapping};
use std::ops::{Bound, Range, RangeFrom, RangeInclusive, RangeTo};
use std::sync::Arc;

use asset_registry::prelude::*;
use serde::{Deserialize, Serialize};

use crate::project::{Project, assert_mentions, id, json, lines, registry};
use crate::serde_shapes::{assert_same_bytes, both};

bitflags::bitflags! {
    #[derive(Asset, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    struct Layers: u8 { const GROUND = 1; const AIR = 2; const WATER = 4; }

    #[derive(Asset, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(transparent)]
    struct Sides: u32 { const LEFT = 1; const RIGHT = 2; }
}

both! {
    struct Standard {
        #[asset(range = 1..=9)]
        count: NonZeroU8,
        step: Option<NonZeroI16>,
        #[asset(range = 0.0..=10.0)]
        span: Range<f32>,
        levels: RangeInclusive<u8>,
        open: (RangeFrom<i8>, RangeTo<i8>),
        limit: Bound<u32>,
        outcome: Result<u8, String>,
        name: Cow<'static, str>,
        borrowed: Cow<'static, [u16]>,
        boxed: Box<[u8]>,
        shared: Arc<[String]>,
        counters: (Wrapping<u8>, Saturating<i32>),
        host: IpAddr,
        server: SocketAddr,
    }

    struct FromCrates {
        hashed: hashbrown::HashMap<String, u8>,
        set: hashbrown::HashSet<u8>,
        chosen: indexmap::IndexSet<u8>,
        small: smallvec::SmallVec<[u8; 2]>,
        few: arrayvec::ArrayVec<u8, 2>,
        code: arrayvec::ArrayString<3>,
        word: smol_str::SmolStr,
        point: mint::Point2<f32>,
        turn: mint::Quaternion<f32>,
        layers: Layers,
        sides: Sides,
        macroquad: glam027::Vec2,
        bevy: (glam033::Vec2, glam033::Affine2, glam033::Affine3A, glam033::BVec3),
        integers: (glam::I8Vec2, glam::U16Vec3, glam::I64Vec4, glam::USizeVec2),
    }
}

fn standard() -> Standard {
    Standard {
        count: NonZeroU8::new(3).unwrap(),
        step: NonZeroI16::new(-2),
        span: 0.5..2.0,
        levels: 1..=4,
        open: (1.., ..2),
        limit: Bound::Excluded(7),
        outcome: Err("late".into()),
        name: "axe".into(),
        borrowed: [1, 2][..].into(),
        boxed: [3, 4].into(),
        shared: ["a".to_owned()].into(),
        counters: (Wrapping(255), Saturating(-1)),
        host: "::1".parse().unwrap(),
        server: "127.0.0.1:80".parse().unwrap(),
    }
}

fn from_crates() -> FromCrates {
    FromCrates {
        hashed: [("a".to_owned(), 1)].into(),
        set: [5].into(),
        chosen: [3, 1, 2].into(),
        small: [1, 2, 3][..].into(),
        few: [1, 2].into(),
        code: "abc".try_into().unwrap(),
        word: "hi".into(),
        point: [1.0, 2.0].into(),
        turn: [0.0, 0.0, 0.6, 0.8].into(),
        layers: Layers::GROUND | Layers::WATER,
        sides: Sides::RIGHT,
        macroquad: glam027::vec2(1.0, 2.0),
        bevy: (
            glam033::vec2(3.0, 4.0),
            glam033::Affine2::from_translation(glam033::vec2(5.0, 6.0)),
            glam033::Affine3A::from_scale(glam033::vec3(1.0, 2.0, 3.0)),
            glam033::BVec3::new(true, false, true),
        ),
        integers: (
            glam::I8Vec2::new(-1, 1),
            glam::U16Vec3::ONE,
            glam::I64Vec4::MAX,
            glam::USizeVec2::Y,
        ),
    }
}

fn project() -> Project {
    let project = Project::new(registry![Standard, FromCrates]);
    let mut db = project.open();
    db.add(standard(), id("standard")).unwrap();
    db.add(from_crates(), id("crates")).unwrap();
    db.derive("standard", id("standard-2")).unwrap();
    db.derive("crates", id("crates-2")).unwrap();
    db.sync().unwrap();
    project
}

#[test]
fn they_give_serdes_bytes_and_are_saved_whole() {
    assert_eq!((assert_same_bytes(&standard()), assert_same_bytes(&from_crates())), (3, 3));
    let project = project();
    let db = project.open();
    assert_eq!(*db.get::<Standard>("standard-2").unwrap(), standard());
    assert_eq!(*db.get::<FromCrates>("crates-2").unwrap(), from_crates());
    assert!(db.get::<FromCrates>("crates").unwrap().chosen.iter().eq(&[3, 1, 2]));
    assert_eq!(lines(db.check()) + &lines(project.open_with(Registry::new()).check()), "");
}

#[test]
fn their_parts_are_edited_and_inherited_with_or_without_the_types() {
    for is_linked in [true, false] {
        let project = project();
        let mut db = if is_linked { project.open() } else { project.open_with(Registry::new()) };
        for (asset, path, value) in [
            ("standard-2", "span.end", "9"),
            ("standard", "span.start", "1"),
            ("standard-2", "levels.start", "2"),
            ("standard", "levels.end", "8"),
            ("standard-2", "outcome", r#"{"Ok": 4}"#),
            ("standard-2", "boxed[2]", "5"),
            ("standard-2", "shared[0]", r#""b""#),
            ("standard", "count", "9"),
            ("crates-2", "macroquad.y", "7"),
            ("crates-2", "layers", r#""AIR""#),
            ("crates-2", "hashed.b", "2"),
            ("crates", "hashed.a", "0"),
        ] {
            db.set(asset, path, json(value)).unwrap();
        }
        db.save().unwrap();
        let db = project.open();
        let expected = Standard {
            span: 1.0..9.0,
            levels: 2..=8,
            outcome: Ok(4),
            boxed: [3, 4, 5].into(),
            shared: ["b".to_owned()].into(),
            count: NonZeroU8::new(9).unwrap(),
            ..standard()
        };
        assert_eq!(*db.get::<Standard>("standard-2").unwrap(), expected);
        let hashed = [("a".to_owned(), 0), ("b".to_owned(), 2)].into();
        assert_eq!(
            *db.get::<FromCrates>("crates-2").unwrap(),
            FromCrates {
                macroquad: glam027::vec2(1.0, 7.0),
                layers: Layers::AIR,
                hashed,
                ..from_crates()
            }
        );
    }
}

#[test]
fn what_they_cannot_hold_is_refused_with_or_without_the_types() {
    let project = project();
    for mut db in [project.open(), project.open_with(Registry::new())] {
        for (asset, path, value, cause) in [
            ("standard", "count", "0", "other than 0"),
            ("standard", "count", "10", "1..=9"),
            ("standard", "step", "0", "other than 0"),
            ("standard", "span.end", "11", "a number in"),
            ("standard", "limit", r#""Unbound""#, "did you mean `Unbounded`"),
            ("standard", "server", r#""localhost""#, "an address such as"),
            ("crates", "few", "[1, 2, 3]", "at most 2 items"),
            ("crates", "code", r#""abcd""#, "at most 3 bytes"),
            ("crates", "layers", r#""AIR | WATR""#, "did you mean `WATER`"),
        ] {
            assert_mentions(db.set(asset, path, json(value)).unwrap_err(), &[cause]);
        }
    }
}

#[test]
fn they_are_edited_by_reflection() {
    let (mut standard, mut crates) = (standard(), from_crates());
    asset_registry::reflect::set(&mut standard, "levels.end", 6).unwrap();
    asset_registry::reflect::insert(&mut standard, "boxed", None, None).unwrap();
    asset_registry::reflect::set(&mut standard, "shared[0]", "z").unwrap();
    assert_eq!(
        (standard.levels, &*standard.boxed, &*standard.shared[0]),
        (1..=6, &[3, 4, 0][..], "z")
    );
    assert_mentions(
        asset_registry::reflect::insert(&mut crates, "few", None, None).unwrap_err(),
        &["at most 2"],
    );
}
