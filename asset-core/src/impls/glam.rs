//! glam's types: lists of numbers, as in its own serde impls, whose items also have names.

use crate::Reflect;
use crate::assemble::Parts;
use crate::describe::descriptor::{Kind, Record, Style};
use crate::describe::fit::{Colour, Numeric, fits};
use crate::describe::options::TypeOption;
use crate::describe::probe::boxed_default;
use crate::view::ViewMut;

macro_rules! listed {
    ($name:ident, $item:ty, $is_irregular:literal, $from:expr, [$($label:ident)*]) => {
        built_in!(
            concat!("glam.", stringify!($name)),
            Kind::Struct(Record {
                is_irregular: $is_irregular,
                ..Record::plain(
                    Style::Tuple,
                    &[$(stringify!($label)),*],
                    &[$({ stringify!($label); <$item>::reflect_describe }),*],
                )
            }),
            default: Some(boxed_default::<Self>),
            options: &[TypeOption::SerdeName(stringify!($name))]
        );

        fn reflect_assemble(parts: &mut Parts) -> Self {
            $from(std::array::from_fn(|_| parts.take()))
        }

        fn reflect_clone(&self) -> Self {
            *self
        }
    };
}

macro_rules! flat {
    ($name:ident, $item:ty, $from:expr, [$($index:literal $label:ident $($field:ident).+),*]) => {
        impl Reflect for $name {
            listed!($name, $item, false, $from, [$($label)*]);
            fields!($($index $($field).+),*);
        }
    };
}

macro_rules! vectors {
    ($($number:ty: $two:ident $three:ident $four:ident;)*) => {$(
        flat!($two, $number, $two::from_array, [0 x x, 1 y y]);
        flat!($three, $number, $three::from_array, [0 x x, 1 y y, 2 z z]);
        flat!($four, $number, $four::from_array, [0 x x, 1 y y, 2 z z, 3 w w]);
        fits!(Numeric: [] $two, [] $three, [] $four);
    )*};
}

macro_rules! others {
    ($from:ident $fields:tt $($name:ident $number:ty),*) => {$(
        flat!($name, $number, |numbers| $name::$from(&numbers), $fields);
        fits!(Numeric: [] $name);
    )*};
}

macro_rules! four_numbers {
    ($($name:ident $number:ty),*) => {$(
        flat!($name, $number, $name::from_array, [0 x x, 1 y y, 2 z z, 3 w w]);
        fits!(Numeric: [] $name);
    )*};
}

/// These are SIMD masks, which have no fields to lend out.
macro_rules! masks {
    ($($name:ident [$($label:ident)*] $count:literal),*) => {$(
        impl Reflect for $name {
            listed!($name, bool, true, $name::from_array, [$($label)*]);

            fn reflect_field(&self, index: usize) -> Option<&dyn Reflect> {
                (index < $count).then(|| if self.test(index) { &true as _ } else { &false as _ })
            }

            fn reflect_view_mut(&mut self) -> ViewMut<'_> {
                ViewMut::Whole
            }
        }
    )*};
}

macro_rules! affine_3d {
    ($($name:ident $number:ty),*) => {
        others! {
            from_cols_array
            [
                0 xx matrix3.x_axis.x, 1 xy matrix3.x_axis.y, 2 xz matrix3.x_axis.z,
                3 yx matrix3.y_axis.x, 4 yy matrix3.y_axis.y, 5 yz matrix3.y_axis.z,
                6 zx matrix3.z_axis.x, 7 zy matrix3.z_axis.y, 8 zz matrix3.z_axis.z,
                9 x translation.x, 10 y translation.y, 11 z translation.z
            ]
            $($name $number),*
        }
    };
}

macro_rules! in_every_version {
    () => {
        vectors! {
            f32: Vec2 Vec3 Vec4; f64: DVec2 DVec3 DVec4;
            i16: I16Vec2 I16Vec3 I16Vec4; u16: U16Vec2 U16Vec3 U16Vec4;
            i32: IVec2 IVec3 IVec4; u32: UVec2 UVec3 UVec4;
            i64: I64Vec2 I64Vec3 I64Vec4; u64: U64Vec2 U64Vec3 U64Vec4;
        }
        flat!(Vec3A, f32, Vec3A::from_array, [0 x x, 1 y y, 2 z z]);
        fits!(Numeric: [] Vec3A);
        fits!(Colour: [] Vec3, [] Vec3A, [] Vec4);
        four_numbers!(Quat f32, DQuat f64);
        flat!(BVec2, bool, BVec2::from_array, [0 x x, 1 y y]);
        flat!(BVec3, bool, BVec3::from_array, [0 x x, 1 y y, 2 z z]);
        flat!(BVec4, bool, BVec4::from_array, [0 x x, 1 y y, 2 z z, 3 w w]);
        masks!(BVec3A [x y z] 3);
        others! {
            from_cols_array [0 xx x_axis.x, 1 xy x_axis.y, 2 yx y_axis.x, 3 yy y_axis.y]
            Mat2 f32, DMat2 f64
        }
        others! {
            from_cols_array
            [
                0 xx x_axis.x, 1 xy x_axis.y, 2 xz x_axis.z,
                3 yx y_axis.x, 4 yy y_axis.y, 5 yz y_axis.z,
                6 zx z_axis.x, 7 zy z_axis.y, 8 zz z_axis.z
            ]
            Mat3 f32, Mat3A f32, DMat3 f64
        }
        others! {
            from_cols_array
            [
                0 xx x_axis.x, 1 xy x_axis.y, 2 xz x_axis.z, 3 xw x_axis.w,
                4 yx y_axis.x, 5 yy y_axis.y, 6 yz y_axis.z, 7 yw y_axis.w,
                8 zx z_axis.x, 9 zy z_axis.y, 10 zz z_axis.z, 11 zw z_axis.w,
                12 wx w_axis.x, 13 wy w_axis.y, 14 wz w_axis.z, 15 ww w_axis.w
            ]
            Mat4 f32, DMat4 f64
        }
        others! {
            from_cols_array
            [
                0 xx matrix2.x_axis.x, 1 xy matrix2.x_axis.y, 2 yx matrix2.y_axis.x, 3 yy matrix2.y_axis.y,
                4 x translation.x, 5 y translation.y
            ]
            Affine2 f32, DAffine2 f64
        }
        affine_3d!(Affine3A f32, DAffine3 f64);
    };
}

#[cfg(any(feature = "glam", feature = "glam033"))]
macro_rules! in_later_versions {
    () => {
        vectors! {
            i8: I8Vec2 I8Vec3 I8Vec4; u8: U8Vec2 U8Vec3 U8Vec4;
            isize: ISizeVec2 ISizeVec3 ISizeVec4; usize: USizeVec2 USizeVec3 USizeVec4;
        }
        affine_3d!(Affine3 f32);
        // Version 0.27 lacks it under `scalar-math`, which macroquad turns on.
        masks!(BVec4A [x y z w] 4);
    };
}

#[cfg(feature = "glam027")]
const _: () = {
    use glam027::*;
    in_every_version!();
};

#[cfg(feature = "glam033")]
const _: () = {
    use glam033::*;
    in_every_version!();
    in_later_versions!();
};

#[cfg(feature = "glam")]
const _: () = {
    use glam::*;
    in_every_version!();
    in_later_versions!();
};
