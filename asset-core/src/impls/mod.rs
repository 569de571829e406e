//! Reflection for the types that users do not declare themselves.

/// The methods that every built-in type has alike.
macro_rules! built_in {
    ($(@$inline:ident)? $name:expr, $kind:expr $(, $member:ident: $value:expr)*) => {
        $(#[$inline])?
        fn reflect_describe() -> &'static $crate::Descriptor {
            const { &$crate::Descriptor { $($member: $value,)* ..$crate::Descriptor::of::<Self>($name, $kind) } }
        }

        $(#[$inline])?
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

/// The access to a struct's fields, from the index of each and its way from `self`.
macro_rules! fields {
    ($($index:literal $($field:tt).+),*) => {
        fn reflect_field(&self, index: usize) -> Option<&dyn $crate::Reflect> {
            match index {
                $($index => Some(&self.$($field).+),)*
                _ => None,
            }
        }

        fn reflect_field_mut(&mut self, index: usize) -> Option<&mut dyn $crate::Reflect> {
            match index {
                $($index => Some(&mut self.$($field).+),)*
                _ => None,
            }
        }
    };
}

#[cfg(feature = "bevy020")]
mod bevy;
pub(crate) mod flags;
#[cfg(any(feature = "glam", feature = "glam027", feature = "glam033"))]
mod glam;
mod leaf;
mod list;
mod map;
#[cfg(feature = "mint")]
mod mint;
mod pointer;
mod range;
mod slice;
mod tuple;
