//! What a game must know about an asset that its typed value does not show.

use asset_core::__private::{Mode, Reader, TypeLookup};

use crate::guard::guarded;
use crate::inherit::walk_deep;
use crate::metadata::{Load, Shape};
use crate::resolve::{Resolved, Resolver};
use crate::{Asset, AssetId, Described, Error, Result, reflect};

#[derive(Default)]
pub(crate) struct Findings {
    /// What was passed over or made up.
    pub(crate) warnings: Vec<Error>,
    /// The references inside opaque values, each with whether it must be ready first.
    pub(crate) references: Vec<(AssetId, bool)>,
}

type WithFindings = (Box<dyn Asset>, Option<Box<Findings>>);

pub(crate) fn build_for_game(resolver: &Resolver, asset: &Resolved) -> Result<WithFindings> {
    if let Some(mut value) = build_exactly(resolver, asset) {
        reflect::run_on_load(&mut *value).map_err(|error| resolver.locate(error, asset))?;
        return Ok((value, None));
    }
    resolver.check_may_load(asset)?;
    let value = resolver
        .build(asset, &asset.data, <dyn Asset>::describe())
        .map_err(|error| resolver.locate(error, asset))?;
    let warnings = resolver.flaws(asset, &asset.data).into_iter().map(|flaw| flaw.error).collect();
    Ok((value, Some(Findings { warnings, references: opaque_references(resolver, asset) }.into())))
}

/// The value, if reading it shows that there is nothing to find.
fn build_exactly(resolver: &Resolver, asset: &Resolved) -> Option<Box<dyn Asset>> {
    let descriptor =
        resolver.registry.descriptor(&asset.type_name).ok().filter(|descriptor| {
            descriptor.construct.is_some() && asset.broken_instance.is_none()
        })?;
    let read = || Reader::new(&resolver.registry, Mode::Exact).build(descriptor, &asset.data);
    guarded(descriptor, "", read).ok()?.ok()?.reflect_into_asset()
}

fn opaque_references(resolver: &Resolver, asset: &Resolved) -> Vec<(AssetId, bool)> {
    // The `load` of the fields around the place, each with the length of its path.
    let (mut marks, mut found): (Vec<(usize, Load)>, _) = (Vec::new(), Vec::new());
    walk_deep(&asset.data, None, asset.guide(&resolver.registry), &mut |node| {
        marks.retain(|(depth, _)| *depth < node.path.len());
        marks.extend(node.guide.field.and_then(|field| Some((node.path.len(), field.load?))));
        let load = marks.last().map_or(Load::Queue, |(_, load)| *load);
        let is_loaded = node.guide.is_traced
            && load != Load::None
            && matches!(node.guide.bare().shape, Shape::Reference { .. });
        found.extend(
            node.value
                .as_id()
                .filter(|id| is_loaded && !id.is_empty())
                .map(|id| (id.clone(), load == Load::Preload)),
        );
        true
    });
    found
}
