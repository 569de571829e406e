//! Records that the linker gathers from every crate.

use crate::Descriptor;
use crate::describe::descriptor::Describe;

/// Finds a type by the name under which it is stored.
pub trait TypeLookup {
    /// The type, or an error that says that it is unknown.
    fn descriptor(&self, name: &str) -> Result<&'static Descriptor, crate::ValueError>;
}

pub struct TypeRecord(pub Describe);

#[cfg(feature = "linkme")]
#[linkme::distributed_slice]
pub static ASSET_TYPE_RECORDS: [TypeRecord];

#[cfg(all(feature = "inventory", not(feature = "linkme")))]
inventory::collect!(TypeRecord);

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

#[cfg(feature = "linkme")]
#[doc(hidden)]
#[macro_export]
macro_rules! __asset_submit {
    ($describe:expr) => {
        #[$crate::__private::linkme::distributed_slice($crate::__private::ASSET_TYPE_RECORDS)]
        #[linkme(crate = $crate::__private::linkme)]
        static __ASSET_RECORD: $crate::__private::TypeRecord =
            $crate::__private::TypeRecord($describe);
    };
}

#[cfg(all(feature = "inventory", not(feature = "linkme")))]
#[doc(hidden)]
#[macro_export]
macro_rules! __asset_submit {
    ($describe:expr) => {
        $crate::__private::inventory::submit!($crate::__private::TypeRecord($describe));
    };
}

#[cfg(not(any(feature = "inventory", feature = "linkme")))]
#[doc(hidden)]
#[macro_export]
macro_rules! __asset_submit {
    ($describe:expr) => {};
}
