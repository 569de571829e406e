//! mint's types, which serde writes as arrays.

use mint::*;

use crate::Reflect;
use crate::assemble::Parts;
use crate::describe::descriptor::{Argument, Kind, Record, Style};
use crate::describe::fit::{Colour, Numeric, fits};
use crate::describe::options::TypeOption;

macro_rules! array {
    ($name:ident $(<$basis:ident>)?, $item:ty, [$($index:literal $label:ident $($field:ident).+),*], $make:expr) => {
        impl<T: Reflect $(, $basis: Send + Sync + 'static)?> Reflect for $name<T $(, $basis)?> {
            built_in!(
                concat!("mint.", stringify!($name)),
                Kind::Struct(Record::plain(
                    Style::Array,
                    &[$(stringify!($label)),*],
                    &[$({ stringify!($label); <$item>::reflect_describe }),*],
                )),
                options: &[TypeOption::Arguments(&[Argument::Type(T::reflect_describe)])]
            );
            fields!($($index $($field).+),*);

            fn reflect_assemble(parts: &mut Parts) -> Self {
                $(let $label: $item = parts.take();)*
                $make
            }

            fn reflect_clone(&self) -> Self {
                $(let $label = self.$($field).+.reflect_clone();)*
                $make
            }
        }

        fits!(Numeric: [T: Numeric<Lazy> $(, $basis)?] $name<T $(, $basis)?>);
    };
}

macro_rules! by_axis {
    (2: $($name:ident $item:ty),*) => {$(array!($name, $item, [0 x x, 1 y y], $name { x, y });)*};
    (3: $($name:ident $item:ty),*) => {$(array!($name, $item, [0 x x, 1 y y, 2 z z], $name { x, y, z });)*};
    (4: $($name:ident $item:ty),*) => {$(array!($name, $item, [0 x x, 1 y y, 2 z z, 3 w w], $name { x, y, z, w });)*};
}

by_axis! { 2:
    Vector2 T, Point2 T,
    RowMatrix2 Vector2<T>, RowMatrix2x3 Vector3<T>, RowMatrix2x4 Vector4<T>,
    ColumnMatrix2 Vector2<T>, ColumnMatrix3x2 Vector3<T>, ColumnMatrix4x2 Vector4<T>
}
by_axis! { 3:
    Vector3 T, Point3 T,
    RowMatrix3x2 Vector2<T>, RowMatrix3 Vector3<T>, RowMatrix3x4 Vector4<T>,
    ColumnMatrix2x3 Vector2<T>, ColumnMatrix3 Vector3<T>, ColumnMatrix4x3 Vector4<T>
}
by_axis! { 4:
    Vector4 T,
    RowMatrix4x2 Vector2<T>, RowMatrix4x3 Vector3<T>, RowMatrix4 Vector4<T>,
    ColumnMatrix2x4 Vector2<T>, ColumnMatrix3x4 Vector3<T>, ColumnMatrix4 Vector4<T>
}
array!(Quaternion, T, [0 x v.x, 1 y v.y, 2 z v.z, 3 w s], Quaternion { v: Vector3 { x, y, z }, s: w });
array!(EulerAngles<B>, T, [0 a a, 1 b b, 2 c c], EulerAngles { a, b, c, marker: std::marker::PhantomData });

fits!(Colour: [T: Numeric<Lazy>] Vector3<T>, [T: Numeric<Lazy>] Vector4<T>);
