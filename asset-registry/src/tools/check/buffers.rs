//! Buffers that are missing or damaged.

use crate::inherit::walk;
use crate::pack::{BUFFER_TYPE, Buffer};
use crate::resolve::{Resolved, Resolver};
use crate::{Error, Problem};

pub(super) fn unusable_buffers(resolver: &Resolver, asset: &Resolved) -> Vec<Problem> {
    let mut found = Vec::new();
    if resolver.registry.find(BUFFER_TYPE).is_none() {
        return found;
    }
    for layer in asset.layers.iter() {
        walk(
            layer,
            asset.layers.inherited.as_ref(),
            asset.guide(&resolver.registry),
            &mut |node| {
                if let Some(name) = node.value.as_str().filter(|name| !name.is_empty())
                    && node.guide.newtypes().any(|info| info.name == BUFFER_TYPE)
                    && let Err(cause) = resolver.snapshot().open_buffer(&Buffer::named(name))
                {
                    // The place of the problem is the asset's file, so the buffer's own goes in the message.
                    let error: Error = cause.leading_to("");
                    found.push(Problem::error(error.under(node.path)));
                }
                true
            },
        );
    }
    found
}
