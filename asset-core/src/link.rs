//! Records that the linker gathers from every crate.

use std::any::Any;

use crate::Descriptor;
use crate::describe::descriptor::Describe;

/// Finds a type by the name under which it is stored.
pub trait TypeLookup {
    /// The type, or an error that says that it is unknown.
    fn descriptor(&self, name: &str) -> Result<&'static Descriptor, crate::ValueError>;

    /// Where the serde bridge notes the input that it passes over, if anyone wants to know.
    fn dropped(&self) -> Option<&std::cell::RefCell<Vec<Dropped>>> {
        None
    }
}

/// Input that serde's rules pass over in silence.
pub enum Dropped {
    UnknownField(String),
    UnknownVariant(String),
    RepeatedKey(String),
}

pub struct TypeRecord(pub Describe);

/// Whatever else a crate above this one gathers, such as an importer.
pub struct ExtensionRecord(pub &'static (dyn Any + Sync));

#[cfg(feature = "linkme")]
#[linkme::distributed_slice]
pub static ASSET_TYPE_RECORDS: [TypeRecord];

#[cfg(feature = "linkme")]
#[linkme::distributed_slice]
pub static ASSET_EXTENSION_RECORDS: [ExtensionRecord];

#[cfg(all(feature = "inventory", not(feature = "linkme")))]
inventory::collect!(TypeRecord);

#[cfg(all(feature = "inventory", not(feature = "linkme")))]
inventory::collect!(ExtensionRecord);

/// The derived types of this program, in an order that varies between builds.
pub fn linked_types() -> impl Iterator<Item = &'static Descriptor> {
    #[cfg(feature = "linkme")]
    let records = ASSET_TYPE_RECORDS.iter();
    #[cfg(all(feature = "inventory", not(feature = "linkme")))]
    let records = inventory::iter::<TypeRecord>.into_iter();
    #[cfg(not(any(feature = "inventory", feature = "linkme")))]
    let records = std::iter::empty::<&TypeRecord>();
    records.map(|record| record.0())
}

/// The extensions of one type, in an order that varies between builds.
pub fn linked_extensions<T: Any>() -> impl Iterator<Item = &'static T> {
    #[cfg(feature = "linkme")]
    let records = ASSET_EXTENSION_RECORDS.iter();
    #[cfg(all(feature = "inventory", not(feature = "linkme")))]
    let records = inventory::iter::<ExtensionRecord>.into_iter();
    #[cfg(not(any(feature = "inventory", feature = "linkme")))]
    let records = std::iter::empty::<&ExtensionRecord>();
    records.filter_map(|record| (record.0 as &dyn Any).downcast_ref())
}

#[doc(hidden)]
#[macro_export]
macro_rules! __asset_submit_extension {
    ($extension:expr) => {
        $crate::__asset_submit!(ASSET_EXTENSION_RECORDS: ExtensionRecord = $extension);
    };
}

#[cfg(feature = "linkme")]
#[doc(hidden)]
#[macro_export]
macro_rules! __asset_submit {
    ($slice:ident: $record:ident = $value:expr) => {
        #[$crate::__private::linkme::distributed_slice($crate::__private::$slice)]
        #[linkme(crate = $crate::__private::linkme)]
        static __ASSET_RECORD: $crate::__private::$record = $crate::__private::$record($value);
    };
    ($describe:expr) => {
        $crate::__asset_submit!(ASSET_TYPE_RECORDS: TypeRecord = $describe);
    };
}

#[cfg(all(feature = "inventory", not(feature = "linkme")))]
#[doc(hidden)]
#[macro_export]
macro_rules! __asset_submit {
    ($slice:ident: $record:ident = $value:expr) => {
        $crate::__private::inventory::submit!($crate::__private::$record($value));
    };
    ($describe:expr) => {
        $crate::__private::inventory::submit!($crate::__private::TypeRecord($describe));
    };
}

#[cfg(not(any(feature = "inventory", feature = "linkme")))]
#[doc(hidden)]
#[macro_export]
macro_rules! __asset_submit {
    ($($record:tt)*) => {};
}
