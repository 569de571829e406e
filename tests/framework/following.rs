//! `reflect::follow`, with which an engine brings a change of the content into its own copies.

use std::collections::BTreeMap;

use asset_registry::prelude::*;
use asset_registry::{ErrorKind, reflect};
use glam::{Quat, Vec3};
use indexmap::IndexMap;

#[derive(Asset, Clone, Debug, Default, PartialEq)]
struct Frigate {
    place: Vec3,
    turn: Quat,
    stats: [u8; 2],
    route: Vec<u8>,
    cargo: BTreeMap<u8, Cannon>,
    crew: IndexMap<u8, Cannon>,
    #[asset(key = "slot")]
    guns: Vec<Cannon>,
    spare: Option<Box<Cannon>>,
    mode: Mode,
    #[asset(skip)]
    frames: u32,
}

#[derive(Asset, Clone, Debug, Default, PartialEq)]
struct Cannon {
    slot: u8,
    power: u8,
    shots: u8,
}

#[derive(Asset, Clone, Debug, Default, PartialEq)]
enum Mode {
    #[default]
    Idle,
    Hunt {
        range: u8,
        anger: u8,
    },
}

fn gun(slot: u8, power: u8, shots: u8) -> Cannon {
    Cannon { slot, power, shots }
}

fn followed<T: Reflect>(mut live: T, old: &T, new: &T) -> T {
    reflect::follow(&mut live, old, new).unwrap();
    live
}

#[test]
fn only_what_has_changed_is_written() {
    let old = Frigate {
        route: vec![1, 2],
        cargo: [(1, gun(0, 1, 1)), (2, gun(0, 1, 1))].into(),
        guns: vec![gun(1, 1, 1), gun(2, 1, 1), gun(3, 1, 1)],
        spare: Some(gun(0, 1, 1).into()),
        mode: Mode::Hunt { range: 1, anger: 1 },
        ..Frigate::default()
    };
    let live = Frigate {
        place: Vec3::new(9.0, 9.0, 9.0),
        turn: Quat::from_rotation_x(1.0),
        stats: [9, 9],
        route: vec![9, 2],
        cargo: [(1, gun(0, 1, 9)), (2, gun(0, 1, 9)), (9, gun(0, 9, 9))].into(),
        guns: vec![gun(9, 9, 9), gun(1, 1, 9), gun(3, 1, 9)],
        spare: Some(gun(0, 1, 9).into()),
        mode: Mode::Hunt { range: 1, anger: 9 },
        frames: 9,
        ..Frigate::default()
    };
    let new = Frigate {
        place: Vec3::new(0.0, 5.0, 0.0),
        turn: Quat::from_rotation_y(1.0),
        stats: [0, 5],
        route: vec![1, 5],
        cargo: [(1, gun(0, 5, 1)), (5, gun(0, 5, 5))].into(),
        guns: vec![gun(5, 5, 5), gun(1, 5, 1), gun(2, 5, 1)],
        spare: Some(gun(0, 5, 1).into()),
        mode: Mode::Hunt { range: 5, anger: 1 },
        ..Frigate::default()
    };
    let expected = Frigate {
        place: Vec3::new(9.0, 5.0, 9.0),
        stats: [9, 5],
        cargo: [(1, gun(0, 5, 9)), (5, gun(0, 5, 5)), (9, gun(0, 9, 9))].into(),
        guns: vec![gun(5, 5, 5), gun(1, 5, 9), gun(9, 9, 9)],
        spare: Some(gun(0, 5, 9).into()),
        mode: Mode::Hunt { range: 5, anger: 9 },
        frames: 9,
        ..new.clone()
    };
    assert_eq!(followed(live, &old, &new), expected);

    let moved_on = Frigate { spare: None, mode: Mode::Idle, ..old.clone() };
    let result = followed(moved_on, &old, &new);
    assert_eq!((result.spare, result.mode), (None, Mode::Idle));
}

#[test]
fn an_untouched_copy_becomes_the_new_value_and_no_change_touches_nothing() {
    let mut random = fastrand::Rng::with_seed(20);
    let mut ship = || {
        let mut guns = || {
            (0..random.usize(..4))
                .map(|_| gun(random.u8(..4), random.u8(..2), 0))
                .collect::<Vec<_>>()
        };
        let by_slot = |gun: Cannon| (gun.slot, gun);
        Frigate {
            cargo: guns().into_iter().map(by_slot).collect(),
            crew: guns().into_iter().map(by_slot).collect(),
            guns: guns(),
            spare: guns().pop().map(Box::new),
            mode: guns().pop().map_or(Mode::Idle, |gun| Mode::Hunt { range: gun.power, anger: 0 }),
            ..Frigate::default()
        }
    };
    for _ in 0..2000 {
        let [old, new, live] = [ship(), ship(), ship()];
        assert!(reflect::equal(&followed(old.clone(), &old, &new), &new), "{old:?} {new:?}");
        assert!(reflect::equal(&followed(live.clone(), &old, &old), &live));
    }
}

#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(on_load = "prepare")]
struct Ring {
    /// Half of it is in the file.
    width: u32,
    radius: u32,
    #[asset(skip)]
    squared: u32,
}

impl Ring {
    fn prepare(&mut self) {
        self.width *= 2;
        self.squared = self.radius * self.radius;
    }
}

#[test]
fn on_load_fills_skipped_fields_again_and_changes_no_saved_one_twice() {
    let old = Ring { width: 2, radius: 2, squared: 4 };
    let new = Ring { width: 2, radius: 3, squared: 9 };
    assert_eq!(followed(old.clone(), &old, &new), new);
}

#[test]
fn values_of_other_types_are_refused() {
    let error = reflect::follow(&mut 1_u8, &1_u8, &2_u16).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::WrongType);
}

#[test]
fn every_value_of_a_type_is_reached() {
    let mut ship = Frigate {
        cargo: [(1, gun(0, 1, 0))].into(),
        guns: vec![gun(0, 2, 0)],
        spare: Some(gun(0, 3, 0).into()),
        ..Frigate::default()
    };
    reflect::for_each_mut(&mut ship, |gun: &mut Cannon| gun.shots = gun.power);
    assert_eq!([ship.cargo[&1].shots, ship.guns[0].shots, ship.spare.unwrap().shots], [1, 2, 3]);
}
