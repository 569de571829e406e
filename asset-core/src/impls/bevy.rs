//! Bevy's transform, colours and the math types that it adds to glam's.

use bevy_color::{
    Color, Hsla, Hsva, Hwba, Laba, Lcha, LinearRgba, Okhsla, Okhsva, Okhwba, Oklaba, Oklcha, Srgba,
    Xyza,
};
use bevy_math::{
    Dir2, Dir3, Dir3A, IRect, IVec2, Isometry2d, Isometry3d, Quat, Rect, Rot2, URect, UVec2, Vec2,
    Vec3, Vec3A,
};
use bevy_transform::components::Transform;
use serde::de::Error as _;
use serde::{Deserializer, Serializer};

use crate::Reflect;
use crate::assemble::{Parts, switch};
use crate::describe::descriptor::{Kind, Record, Style, Variants};
use crate::describe::fit::{Colour, Numeric, fits};
use crate::describe::options::TypeOption;
use crate::describe::probe::boxed_default;
use crate::foreign::{Opaque, Reads, Writes, assemble_foreign};
use crate::view::View;

macro_rules! structs {
    ($($name:ident { $($index:literal $field:ident: $type:ty),* } $($option:expr)?;)*) => {$(
        impl Reflect for $name {
            built_in!(
                concat!("bevy.", stringify!($name)),
                Kind::Struct(Record::plain(
                    Style::Named,
                    &[$(stringify!($field)),*],
                    &[$(<$type>::reflect_describe),*],
                )),
                default: Some(boxed_default::<Self>),
                options: &[TypeOption::SerdeName(stringify!($name)) $(, $option)?]
            );
            fields!($($index $field),*);

            fn reflect_assemble(parts: &mut Parts) -> Self {
                $name { $($field: parts.take()),* }
            }

            fn reflect_clone(&self) -> Self {
                *self
            }
        }
    )*};
}

structs! {
    Transform { 0 translation: Vec3, 1 rotation: Quat, 2 scale: Vec3 }
        TypeOption::Fallback(boxed_default::<Self>);
    Isometry2d { 0 rotation: Rot2, 1 translation: Vec2 };
    Isometry3d { 0 rotation: Quat, 1 translation: Vec3A };
    Rot2 { 0 cos: f32, 1 sin: f32 };
    Rect { 0 min: Vec2, 1 max: Vec2 };
    IRect { 0 min: IVec2, 1 max: IVec2 };
    URect { 0 min: UVec2, 1 max: UVec2 };
}

fits!(Numeric: [] Rect, [] IRect, [] URect);
fits!(Colour: [] Srgba, [] LinearRgba);

macro_rules! colours {
    ($($variant:literal $space:ident [$first:ident $second:ident $third:ident],)*) => {
        structs!($($space { 0 $first: f32, 1 $second: f32, 2 $third: f32, 3 alpha: f32 };)*);

        impl Reflect for Color {
            built_in!(
                "bevy.Color",
                Kind::Enum(Variants {
                    names: &[$(stringify!($space)),*],
                    records: const { &[$(Record::plain(Style::Newtype, &["0"], &[$space::reflect_describe])),*] },
                    options: &[],
                    switch: switch::<Self>,
                }),
                default: Some(boxed_default::<Self>),
                options: &[TypeOption::SerdeName("Color")]
            );

            fn reflect_assemble(parts: &mut Parts) -> Self {
                match parts.variant(Self::reflect_describe()) {
                    $($variant => Color::$space(parts.take()),)*
                    _ => unreachable!("the index comes from the descriptor"),
                }
            }

            fn reflect_clone(&self) -> Self {
                *self
            }

            fn reflect_view(&self) -> View<'_> {
                View::Record(match self {
                    $(Color::$space(_) => $variant,)*
                })
            }

            fn reflect_field(&self, index: usize) -> Option<&dyn Reflect> {
                match self {
                    $(Color::$space(colour) => (index == 0).then_some(colour),)*
                }
            }

            fn reflect_field_mut(&mut self, index: usize) -> Option<&mut dyn Reflect> {
                match self {
                    $(Color::$space(colour) => (index == 0).then_some(colour),)*
                }
            }
        }
    };
}

colours! {
    0 Srgba [red green blue],
    1 LinearRgba [red green blue],
    2 Hsla [hue saturation lightness],
    3 Hsva [hue saturation value],
    4 Hwba [hue whiteness blackness],
    5 Laba [lightness a b],
    6 Lcha [lightness chroma hue],
    7 Oklaba [lightness a b],
    8 Oklcha [lightness chroma hue],
    9 Xyza [x y z],
    10 Okhsla [hue saturation lightness],
    11 Okhsva [hue saturation value],
    12 Okhwba [hue whiteness blackness],
}

/// Saves a direction as its vector. Bevy's own reader would accept one of any length.
struct AsVector;

macro_rules! directions {
    ($($name:ident $vector:ident $length:literal,)*) => {$(
        impl Writes<$name, 0> for AsVector {
            fn write<S: Serializer>(direction: &$name, serializer: S) -> Result<S::Ok, S::Error> {
                serde::Serialize::serialize(&direction.to_array(), serializer)
            }
        }

        impl Reads<$name, 0> for AsVector {
            fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<$name, D::Error> {
                let numbers: [f32; $length] = serde::Deserialize::deserialize(deserializer)?;
                let vector = $vector::from_array(numbers);
                // Dividing again could change its last bits, and so make an override of it.
                if vector.is_normalized() {
                    return Ok($name::new_unchecked(vector));
                }
                $name::new(vector).map_err(|_| {
                    D::Error::custom("a direction needs a length that is finite and not zero")
                })
            }
        }

        impl Reflect for $name {
            built_in!(
                concat!("bevy.", stringify!($name)),
                Kind::Foreign(Opaque::<Self, AsVector, AsVector>::CODEC),
                default: Some(|| Box::new($name::X))
            );
            views!(Foreign);

            fn reflect_assemble(parts: &mut Parts) -> Self {
                assemble_foreign(parts)
            }

            fn reflect_clone(&self) -> Self {
                *self
            }
        }
    )*};
}

directions! {
    Dir2 Vec2 2,
    Dir3 Vec3 3,
    Dir3A Vec3A 3,
}
