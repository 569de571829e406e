//! glam's types: lists of numbers, as in its own serde impls, whose items also have names.

use glam::*;

use crate::assemble::Parts;
use crate::describe::descriptor::{Kind, Record, Style};
use crate::describe::fit::{Colour, Numeric, fits};
use crate::describe::options::TypeOption;
use crate::describe::probe::boxed_default;
use crate::{Asset, Descriptor, Reflect};

macro_rules! flat {
    ($name:ident, $number:ty, $from:expr, [$($index:literal $label:ident $($field:ident).+),*]) => {
        impl Reflect for $name {
            fn reflect_describe() -> &'static Descriptor {
                const RECORD: Record = Record::plain(
                    Style::Tuple,
                    &[$(stringify!($label)),*],
                    &[$({ let _ = $index; <$number>::reflect_describe }),*],
                );
                const NAME: &str = concat!("glam.", stringify!($name));
                const {
                    &Descriptor {
                        default: Some(boxed_default::<Self>),
                        options: &[TypeOption::SerdeName(stringify!($name))],
                        ..Descriptor::of::<Self>(NAME, Kind::Struct(RECORD))
                    }
                }
            }

            fn reflect_into_asset(self: Box<Self>) -> Option<Box<dyn Asset>> {
                None
            }

            fn reflect_assemble(parts: &mut Parts) -> Self {
                $from(std::array::from_fn(|_| parts.take()))
            }

            fn reflect_clone(&self) -> Self {
                *self
            }

            fn reflect_field(&self, index: usize) -> Option<&dyn Reflect> {
                match index {
                    $($index => Some(&self.$($field).+),)*
                    _ => None,
                }
            }

            fn reflect_field_mut(&mut self, index: usize) -> Option<&mut dyn Reflect> {
                match index {
                    $($index => Some(&mut self.$($field).+),)*
                    _ => None,
                }
            }
        }

        fits!(Numeric: [] $name);
    };
}

macro_rules! vectors {
    ($fields:tt $($name:ident $number:ty),*) => {$(
        flat!($name, $number, $name::from_array, $fields);
    )*};
}

macro_rules! matrices {
    ($fields:tt $($name:ident $number:ty),*) => {$(
        flat!($name, $number, |numbers| $name::from_cols_array(&numbers), $fields);
    )*};
}

vectors!([0 x x, 1 y y] Vec2 f32, DVec2 f64, IVec2 i32, UVec2 u32);
vectors!([0 x x, 1 y y, 2 z z] Vec3 f32, Vec3A f32, DVec3 f64, IVec3 i32, UVec3 u32);
vectors!([0 x x, 1 y y, 2 z z, 3 w w] Vec4 f32, DVec4 f64, IVec4 i32, UVec4 u32, Quat f32, DQuat f64);
matrices!([0 xx x_axis.x, 1 xy x_axis.y, 2 yx y_axis.x, 3 yy y_axis.y] Mat2 f32, DMat2 f64);
matrices! {
    [
        0 xx x_axis.x, 1 xy x_axis.y, 2 xz x_axis.z,
        3 yx y_axis.x, 4 yy y_axis.y, 5 yz y_axis.z,
        6 zx z_axis.x, 7 zy z_axis.y, 8 zz z_axis.z
    ]
    Mat3 f32, Mat3A f32, DMat3 f64
}
matrices! {
    [
        0 xx x_axis.x, 1 xy x_axis.y, 2 xz x_axis.z, 3 xw x_axis.w,
        4 yx y_axis.x, 5 yy y_axis.y, 6 yz y_axis.z, 7 yw y_axis.w,
        8 zx z_axis.x, 9 zy z_axis.y, 10 zz z_axis.z, 11 zw z_axis.w,
        12 wx w_axis.x, 13 wy w_axis.y, 14 wz w_axis.z, 15 ww w_axis.w
    ]
    Mat4 f32, DMat4 f64
}

fits!(Colour: [] Vec3, [] Vec3A, [] Vec4);
