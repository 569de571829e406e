//! `asset-bevy` without a renderer.

mod fields;
mod game;
mod loading;
mod reloading;
mod saving;
mod spawning;
