//! The layer of a live value as a save game has it.

use super::typed::{SeenAs, check_depth};
use super::{MAX_VALUES, Resolved, Resolver};
use crate::entity::CHILDREN;
use crate::entity::memory::Unloaded;
use crate::format::{FORMAT, check_format};
use crate::inherit::layer_paths::{Mention, Reach, put};
use crate::inherit::relative::with_relative_bases;
use crate::inherit::{
    Bases, Guide, Versions, additions, instance_links, is_partial, link, normalised, stamped,
    with_clashes_noted,
};
use crate::metadata::Shape;
use crate::store::header::put_in_order;
use crate::store::stated::{added_in, layer_in, put_added, put_layer};
use crate::{
    Asset, AssetId, Entity, Error, ErrorKind, FieldPath, Object, Problem, Result, Step, Value,
};

/// For each asset, how many of its `moved` the save has had.
pub(crate) const MOVES: &str = "moves";

/// What becomes of a child whose prototype cannot be used.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IfMissing {
    Fail,
    SetAside,
}

/// A save game's layer in today's form.
pub(crate) struct SavedLayer {
    pub(crate) layer: Value,
    #[cfg_attr(not(feature = "saves"), allow(dead_code))]
    pub(crate) bases: Bases,
    pub(crate) left_out: LeftOut,
}

/// The children that were set aside, each with its path and the reason.
#[derive(Default)]
pub(crate) struct LeftOut(Vec<(FieldPath, Unloaded, Error)>);

impl Resolver {
    /// `heading` is the key that says what was saved. `source` is the prototype of `value`, if it has one.
    pub(crate) fn save_game(
        &self,
        heading: (&str, Value),
        value: &dyn Asset,
        mut layer: Option<Value>,
        source: Option<&Resolved>,
        guide: Guide<'_>,
    ) -> Result<Value> {
        let inherited = source.map(|source| &source.data);
        let mut unloaded_versions = Object::new();
        if let Some(entity) = value.cast() {
            put_back_unloaded(entity, &FieldPath::default(), &mut layer, &mut unloaded_versions);
        }
        let mut file = Object::new();
        file.insert("format", FORMAT);
        file.insert(heading.0, heading.1);
        put_in_order(
            &mut file,
            "versions",
            stamped(&unloaded_versions.into(), layer.as_ref(), inherited, guide),
        );
        put_layer(&mut file, layer.clone())?;
        if let Some(layer) = &layer {
            put_added(&mut file, &additions(layer, inherited, guide));
            self.move_counts(layer, source).map(|counts| file.insert(MOVES, counts));
        }
        let file = file.into();
        check_depth(&file).map(|()| file)
    }

    /// `None` if the save has no layer.
    pub(crate) fn saved_layer(
        &self,
        saved: &Value,
        source: Option<&Resolved>,
        shape: &Shape,
        if_missing: IfMissing,
    ) -> Result<Option<SavedLayer>> {
        check_format(saved)?;
        check_depth(saved)?;
        let Some(mut layer) = layer_in(saved) else { return Ok(None) };
        let inherited = source.map(|source| &source.data);
        let known = source.map(|source| source.bases.clone()).unwrap_or_default();
        let bases = self.bases_for(&known, &layer, SeenAs::Data).stored;
        self.check_expansion(&layer)?;
        self.forward_since(&mut layer, source, &saved[MOVES]);
        let guide = source
            .map_or(Guide::new(&self.registry, shape), |source| source.guide(&self.registry))
            .with_bases(&bases);
        let versions = Versions::read(&saved["versions"], &self.registry)?;
        let mut layer = normalised(&layer, inherited, guide, Some(&versions))?;
        let mut left_out = LeftOut::default();
        if if_missing == IfMissing::SetAside {
            self.take_unusable(
                &mut layer,
                &FieldPath::default(),
                &saved["versions"],
                &mut left_out,
            );
        }
        // Without its prototype, a child would silently lose all that it does not override.
        instance_links(&layer).0.iter().try_for_each(|id| self.check_usable(id))?;
        let layer = with_clashes_noted(layer, &added_in(saved), inherited, guide);
        let layer = with_relative_bases(layer, inherited, guide);
        Ok(Some(SavedLayer { layer, bases, left_out }))
    }

    fn check_usable(&self, id: &AssetId) -> Result<()> {
        let usable = self.resolve(id.as_str()).and_then(|asset| self.check_may_load(asset));
        usable.map_err(|cause| {
            Error::new(
                cause.kind(),
                format!("what was saved holds an instance of `{id}`, but {cause}"),
            )
        })
    }

    /// A few bytes that instantiate a large entity many times could otherwise fill any memory.
    fn check_expansion(&self, layer: &Value) -> Result<()> {
        let (links, count) = instance_links(layer);
        let sizes = links.iter().filter_map(|link| Some(self.resolve(link.as_str()).ok()?.size));
        if count + sizes.sum::<u64>() > MAX_VALUES {
            let message = format!(
                "with its instances written out it would hold more than {MAX_VALUES} values"
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(())
    }

    fn take_unusable(
        &self,
        entity: &mut Value,
        path: &FieldPath,
        versions: &Value,
        left_out: &mut LeftOut,
    ) {
        let Some(Value::Object(children)) = entity.get_mut(CHILDREN) else { return };
        for (key, child) in children.iter_mut() {
            let Some(name) = key.text() else { continue };
            let path = path.join(CHILDREN).join(name);
            match link(child).and_then(|id| self.check_usable(&id.into()).err()) {
                // It overrides a child that the content has, whatever that once was an instance of.
                Some(_) if is_partial(child) => {
                    child
                        .as_object_mut()
                        .map(|keys| keys.remove(asset_core::__private::marker::PROTOTYPE));
                    self.take_unusable(child, &path, versions, left_out);
                }
                Some(cause) => {
                    let layer = std::mem::take(child);
                    left_out.0.push((
                        path,
                        Unloaded { name: name.to_owned(), layer, versions: versions.clone() },
                        cause,
                    ));
                }
                None => self.take_unusable(child, &path, versions, left_out),
            }
        }
        children.retain(|_, child| !child.is_null());
    }
}

impl LeftOut {
    /// Gives each child to its parent to keep, and returns a warning for each.
    pub(crate) fn keep_in(self, loaded: &mut dyn Asset) -> Vec<Problem> {
        let keep = |(path, unloaded, cause): (FieldPath, Unloaded, Error)| {
            let names = path.steps()[..path.steps().len() - 2].iter().skip(1).step_by(2);
            let root = loaded.cast_mut::<Entity>();
            let parent = names.fold(root, |entity, name: &Step| entity?.child_mut(name.text()));
            let fate = match parent {
                Some(parent) => {
                    parent.memory.get_or_insert_default().unloaded.push(unloaded);
                    "it is left out, and kept for the next save"
                }
                None => "it is left out, and its parent is gone too",
            };
            Problem::warning(cause.advising(fate).under(path.steps()))
        };
        self.0.into_iter().map(keep).collect()
    }
}

fn put_back_unloaded(
    entity: &Entity,
    path: &FieldPath,
    layer: &mut Option<Value>,
    versions: &mut Object,
) {
    for unloaded in entity.memory.iter().flat_map(|memory| &memory.unloaded) {
        let numbered = (2..).map(|number| format!("{} {number}", unloaded.name));
        let name = [unloaded.name.clone()]
            .into_iter()
            .chain(numbered)
            .find(|name| entity.child(name).is_none());
        let place = path.join(CHILDREN).join(&*name.expect("numbers do not run out"));
        let mention = Mention { layer: Some(unloaded.layer.clone()), is_removed: false };
        put(layer.get_or_insert_with(|| Object::new().into()), place.steps(), &mention, Reach::All);
        let stated = unloaded.versions.as_object().into_iter().flat_map(Object::iter);
        versions.extend(stated.map(|(name, version)| (name.clone(), version.clone())));
    }
    for (name, child) in entity.children() {
        put_back_unloaded(child, &path.join(CHILDREN).join(name), layer, versions);
    }
}
