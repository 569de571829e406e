//! The parts of the demo that need more than `asset-registry`: a node for graphs, and an ECS.

#![forbid(unsafe_code)]

pub mod confetti;
pub mod scene;
