//! What can be done to a value without knowing its type.

pub(crate) mod edit;
pub(crate) mod equal;
pub(crate) mod follow;
pub(crate) mod navigate;
pub(crate) mod on_load;
pub(crate) mod order;
pub(crate) mod read_back;
pub(crate) mod visit_mut;
pub(crate) mod walk;
