//! Reflection for the types that users do not declare themselves.

/// The methods that every built-in type has alike.
macro_rules! built_in {
    ($name:expr, $kind:expr) => {
        fn reflect_describe() -> &'static $crate::Descriptor {
            const { &$crate::Descriptor::of::<Self>($name, $kind) }
        }

        fn reflect_into_asset(self: Box<Self>) -> Option<Box<dyn $crate::Asset>> {
            None
        }
    };
}

/// The two views of a type that shows itself whole.
macro_rules! views {
    ($variant:ident) => {
        #[inline]
        fn reflect_view(&self) -> $crate::view::View<'_> {
            $crate::view::View::$variant(self)
        }

        #[inline]
        fn reflect_view_mut(&mut self) -> $crate::view::ViewMut<'_> {
            $crate::view::ViewMut::$variant(self)
        }
    };
}

#[cfg(feature = "glam")]
mod glam;
mod leaf;
mod list;
mod map;
mod pointer;
mod tuple;
