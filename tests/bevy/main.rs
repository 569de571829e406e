//! `asset-bevy` without a renderer.

mod fields;
mod game;
mod live;
mod loading;
mod reloading;
mod saving;
mod spawning;
