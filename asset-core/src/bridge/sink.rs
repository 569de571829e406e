//! One way to write a named field, whichever of serde's three traits takes it.

use serde::ser::{Serialize, SerializeMap, SerializeStruct, SerializeStructVariant};

pub(super) trait FieldSink {
    type Error;

    fn field<T: Serialize + ?Sized>(
        &mut self,
        name: &'static str,
        value: &T,
    ) -> Result<(), Self::Error>;
}

macro_rules! sinks {
    ($($sink:ident: $state:ident::$method:ident;)*) => {$(
        pub(super) struct $sink<S>(pub(super) S);

        impl<S: $state> FieldSink for $sink<S> {
            type Error = S::Error;

            #[inline(always)]
            fn field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<(), S::Error> {
                self.0.$method(name, value)
            }
        }
    )*};
}

sinks! {
    InStruct: SerializeStruct::serialize_field;
    InVariant: SerializeStructVariant::serialize_field;
    InMap: SerializeMap::serialize_entry;
}
