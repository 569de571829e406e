//! Compiles the examples of the manual's page on Bevy.

#![cfg(doctest)]

#[doc = include_str!("../../docs/bevy.md")]
mod manual {}
