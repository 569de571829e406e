//! Renames, moves and duplicates the children of an entity, and renames keyed items.

use asset_core::__private::{key_for, marker};

use super::Workspace;
use super::carrying::follow_moves;
use super::scenes::free_name;
use crate::entity::CHILDREN;
use crate::inherit::layer_paths::{Mention, Move, Reach, descend, put};
use crate::inherit::{Route, overrides};
use crate::resolve::Resolved;
use crate::resolve::typed::SeenAs;
use crate::{Error, ErrorKind, FieldPath, Key, Object, Origin, Problem, Result, Step, Value};

/// What a change of structure came to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restructured {
    /// Where the child or the item is now, or its copy.
    pub path: FieldPath,
    /// The overrides, in any asset, that have stopped applying or have changed their kind.
    pub warnings: Vec<Problem>,
}

impl Workspace {
    pub(crate) fn rename_child(
        &mut self,
        scene: &str,
        child: &FieldPath,
        name: &str,
    ) -> Result<Restructured> {
        self.child_at(scene, child)?;
        self.relocate("Rename", scene, child, sibling(child, name))
    }

    pub(crate) fn move_child(
        &mut self,
        scene: &str,
        child: &FieldPath,
        parent: &FieldPath,
    ) -> Result<Restructured> {
        self.child_at(scene, child)?;
        self.entity_at(scene, parent)?;
        if parent.steps().starts_with(child.steps()) {
            return Err(refusal("it cannot be moved into itself", child).in_asset(&scene.into()));
        }
        self.relocate("Move", scene, child, parent.join(CHILDREN).join(last_name(child)))
    }

    fn relocate(
        &mut self,
        label: &str,
        scene: &str,
        from: &FieldPath,
        to: FieldPath,
    ) -> Result<Restructured> {
        if *from == to {
            return Ok(Restructured { path: to, warnings: Vec::new() });
        }
        let change = |workspace: &mut Workspace, asset: &Resolved| {
            if last_name(&to).is_empty() || workspace.entity_at(scene, &to).is_ok() {
                return Err(refusal("a child needs a name that no other has", &to));
            }
            let mut layer = asset.layers.own.clone().unwrap_or_default();
            let mut moves = vec![Move { from: from.clone(), to: to.clone() }];
            match name_set_aside(&mut layer, from) {
                Some(aside) => moves.push(Move { from: sibling(from, &aside), to: from.clone() }),
                None => workspace.check_is_own(scene, from)?,
            }
            for moved in &moves {
                let outcome = moved.apply(&mut layer, Reach::All, |_| true);
                if outcome.is_none() && moved.from == *from {
                    return Err(refusal(
                        "it would be nested too deeply there, or a stale override has that name",
                        &to,
                    ));
                }
            }
            workspace.store(asset, Some(layer))?;
            workspace.record_moves(asset.id(), &moves).map(|()| moves)
        };
        let relocation = self.plan_relocation(scene, from, &to);
        self.transaction(label, |workspace| {
            let mut outcome = workspace.with_moves(label, scene, to.clone(), change)?;
            outcome.warnings.extend(workspace.rewrite_entity_paths(&relocation)?);
            Ok(outcome)
        })
    }

    /// Refuses if a user has something of its own at the new place, which its overrides could not share.
    fn with_moves(
        &mut self,
        label: &str,
        id: &str,
        path: FieldPath,
        change: impl FnOnce(&mut Workspace, &Resolved) -> Result<Vec<Move>>,
    ) -> Result<Restructured> {
        let is_taken = std::cell::Cell::new(false);
        self.transaction(label, |workspace| {
            let (_, warnings) = workspace.restructure(label, id, change, |moves, resolver, root| {
                is_taken.update(|taken| taken || descend(root.layer, path.steps(), Reach::Overrides).is_some());
                follow_moves(moves, resolver, root);
            })?;
            if is_taken.get() {
                let message = "a descendant or an instance has something of that name already; choose another";
                return Err(refusal(message, &path).in_asset(&id.into()));
            }
            Ok(Restructured { path: path.clone(), warnings })
        })
    }

    pub(crate) fn duplicate_child(
        &mut self,
        scene: &str,
        child: &FieldPath,
    ) -> Result<Restructured> {
        let data = self.child_at(scene, child)?;
        let siblings = &self.entity_at(scene, &parent_of(child))?[CHILDREN];
        let name = free_name(last_name(child), siblings);
        let copy = Move { from: child.clone(), to: sibling(child, &name) };
        let change = |workspace: &mut Workspace, asset: &Resolved| {
            let mut layer = asset.layers.own.clone().unwrap_or_else(|| Object::new().into());
            let own = match workspace.check_is_own(scene, child) {
                Ok(()) => descend(&mut layer, child.steps(), Reach::All).cloned(),
                Err(_) => workspace.standalone_layer(
                    asset,
                    stored_at(asset, child).unwrap_or(&data),
                    None,
                ),
            };
            put(
                &mut layer,
                copy.to.steps(),
                &Mention { layer: own, is_removed: false },
                Reach::All,
            );
            workspace.store(asset, Some(layer))
        };
        let ((), warnings) = self.restructure("Duplicate", scene, change, |(), _, root| {
            copy.copy(root.layer);
        })?;
        Ok(Restructured { path: copy.to, warnings })
    }

    pub(crate) fn rename_item(
        &mut self,
        id: &str,
        item: &FieldPath,
        key: Value,
    ) -> Result<Restructured> {
        let asset = self.resolver.resolve(id)?;
        let registry = self.resolver.registry.clone();
        let route =
            Route::find(&asset.complete(&registry), item.steps(), asset.guide(&registry), false);
        let route = route.map_err(|error| Error::from(error).in_asset(asset.id()))?;
        let no_item =
            || refusal("this is no item of a list that has a key", item).in_asset(asset.id());
        let field = route.item_key().ok_or_else(no_item)?.to_owned();
        let from: FieldPath = route.steps.iter().cloned().collect();
        let to = sibling(&from, key_for(&key).text().unwrap_or_default());
        if from == to {
            return Ok(Restructured { path: to, warnings: Vec::new() });
        }
        let change = |workspace: &mut Workspace, asset: &Resolved| {
            workspace.check_is_own(id, &from)?;
            if Route::existing(&asset.data, to.steps(), asset.guide(&registry)).is_some() {
                return Err(refusal("another item has that key", &to));
            }
            workspace.replace(id, from.join(&*field), key)?;
            let moves = vec![Move { from: from.clone(), to: to.clone() }];
            workspace.record_moves(asset.id(), &moves).map(|()| moves)
        };
        self.with_moves("Rename", id, to.clone(), change)
    }

    /// The layer that gives `entity` where nothing is inherited. Its instances stay instances.
    pub(super) fn standalone_layer(
        &self,
        scene: &Resolved,
        entity: &Value,
        previous: Option<&Value>,
    ) -> Option<Value> {
        let bases = self.resolver.bases_for(&scene.bases, entity, SeenAs::Data).stored;
        overrides(None, entity, previous, scene.guide(&self.resolver.registry).with_bases(&bases))
    }

    pub(super) fn check_is_own(&self, id: &str, path: &FieldPath) -> Result<()> {
        let giver = match self.resolver.inherited(id, path)? {
            None => return Ok(()),
            Some((Origin::Inherited(giver), _)) => format!("`{giver}`"),
            Some((Origin::Imported, _)) => "the imported file".to_owned(),
            Some(_) => "a prototype".to_owned(),
        };
        Err(refusal(&format!("it comes from {giver}; change it there"), path))
    }

    pub(super) fn child_at(&self, scene: &str, path: &FieldPath) -> Result<Value> {
        if path.is_empty() {
            return Err(refusal("this needs the path of a child, such as `children.door`", path)
                .in_asset(&scene.into()));
        }
        self.entity_at(scene, path)
    }
}

/// A child as the files give it, without defaults.
pub(super) fn stored_at<'a>(scene: &'a Resolved, child: &FieldPath) -> Option<&'a Value> {
    child.steps().iter().try_fold(&scene.data, |value, step| value.get(&Key::new(step.text())))
}

/// What the prototype's child of this name goes by, if the layer has added one with the same.
fn name_set_aside(layer: &mut Value, child: &FieldPath) -> Option<String> {
    let (name, above) = child.steps().split_last()?;
    let aside = descend(layer, above, Reach::All)?.as_object_mut()?.get_mut(marker::live::ASIDE)?;
    Some(aside.get(&Key::new(name.text()))?.as_str()?.to_owned())
}

fn last_name(path: &FieldPath) -> &str {
    path.steps().last().map_or("", Step::text)
}

fn parent_of(child: &FieldPath) -> FieldPath {
    child.steps()[..child.steps().len() - 2].iter().cloned().collect()
}

fn sibling(path: &FieldPath, name: &str) -> FieldPath {
    let above = path.steps().split_last().map_or(&[][..], |(_, above)| above);
    above.iter().cloned().chain([name.into()]).collect()
}

pub(super) fn refusal(message: &str, path: &FieldPath) -> Error {
    Error::new(ErrorKind::Invalid, message).under(path.steps())
}
