//! The commonest field types by plain names, which generated code resolves faster than trait calls.

macro_rules! by_name {
    ($($name:ident)*) => {
        #[allow(non_upper_case_globals)]
        pub mod describe_primitive {
            use crate::describe::descriptor::Describe;
            $(pub const $name: Describe = <$name as crate::Reflect>::reflect_describe;)*
        }

        pub mod take_primitive {
            $(
                pub fn $name(parts: &mut crate::assemble::Parts) -> $name {
                    parts.take()
                }
            )*
        }
    };
}

by_name!(bool char f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize);
