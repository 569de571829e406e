//! The constant data that the macros emit for a type.

pub(crate) mod annotations;
pub(crate) mod descriptor;
pub(crate) mod facts;
pub(crate) mod fit;
pub(crate) mod options;
pub(crate) mod probe;
