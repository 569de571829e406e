//! Bevy's own types as fields.

use asset_bevy::prelude::*;
use asset_registry::{Database, Reflect, Registry, Value, reflect};
use bevy_color::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use bevy_transform::prelude::*;
use serde::{Deserialize, Serialize};

use crate::game::Project;

#[derive(ContentAsset, Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[bevy_component]
struct Turret {
    muzzle: Transform,
    tints: Vec<Color>,
    #[asset(widget = "colour")]
    glow: LinearRgba,
    aim: Dir3,
    view: Rect,
    cells: (IRect, URect, IVec2),
    base: (Isometry2d, Isometry3d, Dir2),
}

fn turret() -> Turret {
    let orange = Color::srgb(1.0, 0.5, 0.0);
    Turret {
        muzzle: Transform::from_xyz(1.0, 2.0, 3.0).with_rotation(Quat::from_rotation_y(1.0)),
        tints: vec![
            orange,
            orange.to_linear().into(),
            Hsla::from(orange).into(),
            Oklcha::from(orange).into(),
            Xyza::from(orange).into(),
        ],
        glow: LinearRgba::BLUE,
        aim: Dir3::new(vec3(1.0, 2.0, 3.0)).unwrap(),
        view: Rect::new(0.0, 1.0, 2.0, 3.0),
        cells: (IRect::new(-1, 0, 1, 2), URect::new(1, 2, 3, 4), IVec2::ONE),
        base: (
            Isometry2d::from_rotation(Rot2::degrees(30.0)),
            Isometry3d::from_xyz(1.0, 0.0, 0.0),
            Dir2::NEG_Y,
        ),
    }
}

#[test]
fn they_have_the_form_that_bevys_own_serde_gives_them() {
    let text = serde_json::to_string(&turret()).unwrap();
    assert_eq!(serde_json::to_string(&turret() as &dyn Reflect).unwrap(), text);
    let read: Turret =
        asset_registry::deserialize(&mut serde_json::Deserializer::from_str(&text)).unwrap();
    assert_eq!(read, turret());
    assert_eq!(reflect::from_value::<Turret>(&text.parse().unwrap()).unwrap(), turret());
}

#[test]
fn they_inherit_field_by_field_even_in_a_tool_that_lacks_them() {
    let project = Project::new();
    let mut database = Database::open(project.path()).unwrap();
    let base = database.add(turret(), "Base").unwrap();
    let derived = database.derive(&base, "Derived").unwrap();
    database.sync().unwrap();

    let mut lacking = Registry::linked().unwrap();
    lacking.unregister::<Turret>();
    let mut tool = Database::options().registry(lacking).open(project.path()).unwrap();
    tool.set(&derived, "muzzle.scale.y", 2).unwrap();
    tool.set(&derived, "glow.red", 0.5).unwrap();
    tool.set(&base, "muzzle.translation.x", 7).unwrap();
    assert!(tool.set(&derived, "glow.rde", 1).is_err());
    tool.save().unwrap();

    let database = Database::open(project.path()).unwrap();
    let turret = database.get::<Turret>(&derived).unwrap();
    assert_eq!((turret.muzzle.translation.x, turret.muzzle.scale.y), (7.0, 2.0));
    assert_eq!(turret.glow, LinearRgba::rgb(0.5, 0.0, 1.0));
    assert_eq!(database.check_asset(&derived), []);
}

#[test]
fn a_transform_needs_only_what_differs_and_a_direction_any_length_but_zero() {
    let json = |text: &str| text.parse::<Value>().unwrap();
    assert_eq!(
        reflect::from_value(&json(r#"{"translation": [1, 2, 3]}"#)),
        Ok(Transform::from_xyz(1.0, 2.0, 3.0))
    );
    assert_eq!(reflect::from_value(&json("[0, 5, 0]")), Ok(Dir3::Y));
    let error = reflect::from_value::<Dir3>(&json("[0, 0, 0]")).unwrap_err();
    assert!(error.to_string().contains("not zero"), "{error}");
}
