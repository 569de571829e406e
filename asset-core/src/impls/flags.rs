//! Types that the `bitflags!` macro makes, which are saved as `"A | B"`.

use crate::Reflect;
use crate::foreign::Codec;

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved as flags",
    label = "not reflected",
    note = "turn on the feature `bitflags` of asset-registry, and declare the type with `bitflags!`"
)]
pub trait FlagSet {
    /// As serde's derives write it under `transparent`.
    const BARE: &'static Codec;
    const IN_NEWTYPE: &'static Codec;

    fn list() -> Vec<(&'static str, u128)>;
    fn none() -> Box<dyn Reflect>;
}

#[cfg(feature = "bitflags")]
mod of_bitflags {
    use std::fmt;
    use std::marker::PhantomData;

    use bitflags::Flags;
    use bitflags::parser::{ParseHex, WriteHex};
    use serde::de::{DeserializeOwned, Visitor};
    use serde::{Deserializer, Serialize, Serializer};

    use super::FlagSet;
    use crate::Reflect;
    use crate::foreign::{Codec, Opaque, Reads, Writes};

    trait Saved:
        Reflect + Clone + Flags<Bits: WriteHex + ParseHex + Serialize + DeserializeOwned>
    {
    }

    impl<F: Reflect + Clone + Flags<Bits: WriteHex + ParseHex + Serialize + DeserializeOwned>> Saved
        for F
    {
    }

    #[diagnostic::do_not_recommend]
    impl<F: Saved> FlagSet for F {
        const BARE: &'static Codec = Opaque::<F, Bare<F>, Bare<F>>::CODEC;
        const IN_NEWTYPE: &'static Codec = Opaque::<F, InNewtype<F>, InNewtype<F>>::CODEC;

        fn list() -> Vec<(&'static str, u128)> {
            // Hexadecimal text is the one conversion that every type of bits has.
            let bits = |flag: &F| {
                let mut digits = String::new();
                flag.bits().write_hex(&mut digits).ok()?;
                u128::from_str_radix(&digits, 16).ok()
            };
            let named = F::FLAGS.iter().filter(|flag| flag.is_named());
            named.filter_map(|flag| Some((flag.name(), bits(flag.value())?))).collect()
        }

        fn none() -> Box<dyn Reflect> {
            F::empty().reflect_box()
        }
    }

    struct Bare<F>(F);

    impl<F: Saved> Serialize for Bare<F> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            bitflags::serde::serialize(&self.0, serializer)
        }
    }

    impl<F: Saved> Writes<F, 0> for Bare<F> {
        fn write<S: Serializer>(flags: &F, serializer: S) -> Result<S::Ok, S::Error> {
            bitflags::serde::serialize(flags, serializer)
        }
    }

    impl<F: Saved> Reads<F, 0> for Bare<F> {
        fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<F, D::Error> {
            bitflags::serde::deserialize(deserializer)
        }
    }

    struct InNewtype<F>(PhantomData<F>);

    impl<F: Saved> Writes<F, 0> for InNewtype<F> {
        fn write<S: Serializer>(flags: &F, serializer: S) -> Result<S::Ok, S::Error> {
            serializer
                .serialize_newtype_struct(F::reflect_describe().serde_name(), &Bare(flags.clone()))
        }
    }

    impl<F: Saved> Reads<F, 0> for InNewtype<F> {
        fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<F, D::Error> {
            deserializer.deserialize_newtype_struct(
                F::reflect_describe().serde_name(),
                InNewtype(PhantomData),
            )
        }
    }

    impl<'de, F: Saved> Visitor<'de> for InNewtype<F> {
        type Value = F;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("flags")
        }

        fn visit_newtype_struct<D: Deserializer<'de>>(
            self,
            deserializer: D,
        ) -> Result<F, D::Error> {
            Bare::read(deserializer)
        }
    }
}
