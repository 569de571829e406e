//! The types of a small racing game. No list names them: the annotations are all there is.

#![forbid(unsafe_code)]

pub mod physics;
pub mod pickups;
pub mod track;
