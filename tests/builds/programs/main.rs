//! Tests that run cargo on small programs.

mod footprint;
mod linking;
