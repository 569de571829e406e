//! A path prints as text that parses to the same path, and any path may be followed.

use asset_registry::{FieldPath, Step, reflect};

use crate::garage::{self, Car};
use crate::shown;

pub fn seeds() -> Vec<Vec<u8>> {
    let paths = ["hubs[\"front left\"].radius", "gears[1]", "grid[\"[1,2]\"]", "motor.power"];
    paths.into_iter().chain(["notes.a[0]", "cargo.corner", "extras.a"]).map(Vec::from).collect()
}

pub fn run(input: &[u8]) {
    thread_local!(static CAR: Car = {
        let folder = garage::create();
        Car::clone(&garage::options().open(&folder).unwrap().get::<Car>("base").unwrap())
    });
    let Ok(text) = str::from_utf8(input) else { return };
    let named = FieldPath::from_iter([Step::from(text), Step::from(text)]);
    for path in shown(text.parse::<FieldPath>()).into_iter().chain([named]) {
        assert_eq!(path.to_string().parse::<FieldPath>().as_ref(), Ok(&path));
        let mut car = CAR.with(Car::clone);
        shown(reflect::get(&car, &path));
        shown(reflect::set(&mut car, &path, 1));
        shown(reflect::move_item(&mut car, &path, 1));
        shown(reflect::switch_variant(&mut car, &path, "Twin"));
        shown(reflect::remove(&mut car, &path));
    }
}
