//! One ten-field struct, declared once for each library.

pub const JSON: &str = r#"{"mass":1200.5,"drag":0.31,"grip":1.15,"gears":6,"price":48500,"turbo":true,"name":"Rally Car","description":"Quick on gravel","torque":[110.0,180.5,240.0,295.5,310.0,305.25,280.0,215.0],"centre":{"x":0.0,"y":0.45,"z":-0.2}}"#;

macro_rules! workload {
    ($module:ident, $(#[$attribute:meta])*) => {
        pub mod $module {
            #[allow(unused_imports)]
            use bevy_reflect::{ReflectDeserialize, ReflectSerialize};

            #[derive(Clone, Default, PartialEq, Debug)]
            $(#[$attribute])*
            pub struct Car {
                pub mass: f32,
                pub drag: f32,
                pub grip: f32,
                pub gears: u32,
                pub price: u32,
                pub turbo: bool,
                pub name: String,
                pub description: String,
                pub torque: Vec<f32>,
                pub centre: Point,
            }

            #[derive(Clone, Default, PartialEq, Debug)]
            $(#[$attribute])*
            pub struct Point {
                pub x: f32,
                pub y: f32,
                pub z: f32,
            }

            pub fn sample() -> Car {
                Car {
                    mass: 1200.5,
                    drag: 0.31,
                    grip: 1.15,
                    gears: 6,
                    price: 48_500,
                    turbo: true,
                    name: "Rally Car".into(),
                    description: "Quick on gravel".into(),
                    torque: vec![110.0, 180.5, 240.0, 295.5, 310.0, 305.25, 280.0, 215.0],
                    centre: Point { x: 0.0, y: 0.45, z: -0.2 },
                }
            }
        }
    };
}

workload!(ours, #[derive(asset_registry::Asset)]);
workload!(plain, #[derive(serde::Serialize, serde::Deserialize)]);
workload!(bevy, #[derive(bevy_reflect::Reflect)]);
workload!(faceted, #[derive(facet::Facet)]);
workload! {
    bevy_opted_in,
    #[derive(bevy_reflect::Reflect, serde::Serialize, serde::Deserialize)]
    #[reflect(Clone, PartialEq, Serialize, Deserialize)]
}

#[typetag::serde]
pub trait Tagged {}

#[typetag::serde]
impl Tagged for plain::Car {}
