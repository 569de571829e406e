//! Gathers content from RON, which tells the names of variants only to serde's own buffer.

use serde::{Deserialize, Deserializer};

use super::Content;
use super::read::Buffer;
use crate::bridge::read::Context;
use crate::link::TypeLookup;
use crate::{Descriptor, ValueError};

/// An untagged enum is the one public way into that buffer.
#[derive(Deserialize)]
#[serde(untagged, expecting = "this value is nested too deep")]
enum Buffered<'a> {
    Any(#[serde(borrow, deserialize_with = "copied")] Content<'a>),
}

pub(super) fn gather<'de, D: Deserializer<'de>>(input: D) -> Result<Content<'de>, D::Error> {
    Buffered::deserialize(input).map(|Buffered::Any(content)| content)
}

fn copied<'de: 'a, 'a, D: Deserializer<'de>>(input: D) -> Result<Content<'a>, D::Error> {
    let types: &dyn TypeLookup = &NoTypes;
    input.deserialize_any(Buffer(Context::new(&types)))
}

struct NoTypes;

impl TypeLookup for NoTypes {
    fn descriptor(&self, _: &str) -> Result<&'static Descriptor, ValueError> {
        unreachable!("content names no type")
    }
}
