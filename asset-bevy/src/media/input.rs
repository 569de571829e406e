//! What a conversion reads.

use std::io::Read;

use asset_import::graph::CreationGraph;
use asset_registry::pack::Buffer;
use asset_registry::resources::Loaded;
use asset_registry::{Asset, AssetId, Described, Error, ErrorKind, Result};
use bevy_ecs::prelude::World;

use super::invalid;
use crate::Content;

pub(super) struct Input {
    pub(super) content: Content,
    id: AssetId,
    value: Option<Loaded<'static, dyn Asset>>,
    /// The blocks that the graphics card reads, if there is one.
    #[cfg(feature = "images")]
    pub(super) readable: Option<bevy_image::CompressedImageFormats>,
}

impl Input {
    #[cfg_attr(
        not(feature = "images"),
        expect(unused_variables, reason = "only images depend on the world")
    )]
    pub(super) fn new(
        world: &World,
        content: Content,
        id: AssetId,
        value: Option<Loaded<'static, dyn Asset>>,
    ) -> Input {
        Input {
            content,
            id,
            value,
            #[cfg(feature = "images")]
            readable: world
                .get_resource::<bevy_image::CompressedImageFormatSupport>()
                .map(|support| support.0),
        }
    }

    /// The asset as a `T`, or the `T` that it gives if it is a graph.
    pub(super) fn get<T: Asset>(&self) -> Result<&T> {
        result_of(&**self.value.as_ref().expect("it is made of an asset"))
    }

    pub(super) fn read(&self, buffer: &Buffer) -> Result<Vec<u8>> {
        // The game's next update waits for the database, so that is held only to open it.
        let mut reader =
            self.content.resources().with_database(|database| database.open_buffer(buffer))?;
        let mut bytes = Vec::new();
        match reader.read_to_end(&mut bytes) {
            Ok(_) => Ok(bytes),
            Err(cause) => {
                Err(Error::new(ErrorKind::Damaged, format!("cannot read its buffer: {cause}")))
            }
        }
    }

    #[cfg_attr(
        not(feature = "images"),
        expect(dead_code, reason = "sounds and fonts lose nothing")
    )]
    pub(super) fn warn(&self, text: impl Into<String>) {
        self.content.warn(&self.id, invalid(text));
    }
}

/// The asset as a `T`, or the `T` that it gives if it is a graph.
pub(crate) fn result_of<T: Asset>(asset: &dyn Asset) -> Result<&T> {
    let wanted = T::describe().name();
    let Some(graph) = asset.cast::<CreationGraph>() else {
        let found = asset.descriptor().name();
        let message = format!("expected a `{wanted}` or a graph that gives one, found a `{found}`");
        return asset.cast().ok_or_else(|| Error::new(ErrorKind::WrongType, message));
    };
    graph.result().ok_or_else(|| match graph.results.is_empty() {
        true => invalid("the graph has no results; `asset reimport` runs it"),
        false => Error::new(ErrorKind::WrongType, format!("the graph gives no `{wanted}`")),
    })
}
