//! Takes the overrides of descendants and instances along when an asset changes its structure.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use super::Workspace;
use super::edit::Spelling;
use crate::content::Placed;
use crate::inherit::is_partial;
use crate::inherit::layer_paths::{Move, Reach};
use crate::resolve::forwarding::Root;
use crate::resolve::origin::overrides_in;
use crate::resolve::resolved::ancestors;
use crate::resolve::{Resolved, Resolver};
use crate::store::stated::push_move;
use crate::{AssetId, Error, ErrorKind, FieldPath, OverrideKind, Problem, Result, Value};

/// What a user's layer undergoes at each place where the changed asset's data starts.
pub(super) type Carry<'a> = &'a dyn Fn(&Resolver, Root<'_>);

impl Workspace {
    /// Runs `change` on an asset, and `carry` on all that is made from it. The warnings name the
    /// overrides that have stopped applying.
    pub(super) fn restructure<R>(
        &mut self,
        label: &str,
        id: &str,
        change: impl FnOnce(&mut Workspace, &Resolved) -> Result<R>,
        carry: impl Fn(&R, &Resolver, Root<'_>),
    ) -> Result<(R, Vec<Problem>)> {
        let ids = self.made_from(id);
        self.transaction(label, |workspace| {
            let asset = Arc::clone(workspace.resolver.resolve(id)?);
            let mut problems = Vec::new();
            let mut users = Vec::new();
            for id in ids {
                match workspace.resolver.resolve(id.as_str()) {
                    Ok(user) => users.push(Arc::clone(user)),
                    Err(cause) => problems.push(Problem::warning(
                        cause.leading_to("its overrides are left as they are, because "),
                    )),
                }
            }
            // What an asset is made from is smaller than it, or has fewer ancestors.
            users.sort_by_key(|user| (user.size, user.ancestor_count));
            let outcome = change(workspace, &asset).map_err(|error| error.in_asset(asset.id()))?;
            for user in &users {
                workspace.carry_along(user, asset.id(), &|resolver, root| {
                    carry(&outcome, resolver, root)
                })?;
            }
            for before in [&asset].into_iter().chain(&users) {
                problems.extend(workspace.newly_stale(before)?);
            }
            Ok((outcome, problems))
        })
    }

    /// The assets that inherit from one or hold an instance of it, at any distance.
    pub(super) fn made_from(&self, id: &str) -> BTreeSet<AssetId> {
        let survey = self.survey();
        let mut users = HashMap::<AssetId, Vec<AssetId>>::default();
        for user in survey.resolver.snapshot().ids() {
            let sources =
                survey.resolver.document(user.as_str()).map(|document| document.sources());
            for source in sources.unwrap_or_default() {
                users.entry(source).or_default().push(user.clone());
            }
        }
        let mut found = BTreeSet::new();
        let mut waiting = users.remove(id).unwrap_or_default();
        while let Some(user) = waiting.pop() {
            waiting.extend(users.remove(&user).unwrap_or_default());
            found.insert(user);
        }
        found
    }

    fn carry_along(
        &mut self,
        before: &Resolved,
        changed: &AssetId,
        carry: Carry<'_>,
    ) -> Result<()> {
        let Some(mut layer) = before.layers.own.clone() else { return Ok(()) };
        let now = Arc::clone(self.resolver.resolve(before.id().as_str())?);
        let inherited = now.layers.inherited.as_ref();
        self.resolver.for_each_root(&mut layer, ancestors(&now.parents), inherited, &mut |root| {
            if root.asset.id() == changed {
                carry(&self.resolver, root);
            }
        });
        let location = self.resolver.placed(now.id().as_str())?.location;
        // One that cannot be written follows the record of the move whenever it is read.
        let may_be_written = self.snapshot().check_writable(&location).is_ok();
        if Some(&layer) == before.layers.own.as_ref() || !may_be_written {
            return Ok(());
        }
        self.rewrite(&now, Some(layer), Spelling::Kept)
    }

    fn newly_stale(&self, before: &Resolved) -> Result<Vec<Problem>> {
        let stale = |asset: &Resolved| -> Vec<FieldPath> {
            let guide = asset.guide(&self.resolver.registry);
            let all =
                overrides_in(asset.layers.own.as_ref(), asset.layers.inherited.as_ref(), guide);
            all.into_iter()
                .filter(|found| found.kind == OverrideKind::Stale)
                .map(|found| found.path)
                .collect()
        };
        let old = stale(before);
        let now = self.resolver.resolve(before.id().as_str())?;
        let message =
            "this override is kept but no longer applies, because what it overrides is gone";
        let warning = |path: FieldPath| {
            let error = Error::new(ErrorKind::Invalid, message).under(path.steps());
            Problem::warning(self.resolver.blame(error, before.id().as_str()))
        };
        Ok(stale(now).into_iter().filter(|path| !old.contains(path)).map(warning).collect())
    }

    pub(crate) fn follow_renamed_items(
        &mut self,
        id: &str,
        renamed: Vec<[FieldPath; 2]>,
    ) -> Result<Vec<Problem>> {
        let moves: Vec<Move> = renamed.into_iter().map(|[from, to]| Move { from, to }).collect();
        // A newcomer may have the old name, so the moves apply whether or not that is gone.
        let follow = |layer: &mut Value| {
            for moved in &moves {
                moved.apply(layer, Reach::Overrides, is_partial);
            }
        };
        let change = |workspace: &mut Workspace, asset: &Resolved| {
            let mut layer = asset.layers.own.clone();
            layer.iter_mut().for_each(follow);
            workspace.rewrite(asset, layer, Spelling::Kept)?;
            workspace.record_moves(asset.id(), &moves)
        };
        Ok(self.restructure("Reimport", id, change, |(), _, root| follow(root.layer))?.1)
    }

    /// Notes the moves in the asset's file, for the layers that cannot be rewritten now: save games,
    /// mods and other branches.
    pub(super) fn record_moves(&mut self, id: &AssetId, moves: &[Move]) -> Result<()> {
        let Placed { location, document } = self.resolver.placed(id.as_str())?;
        let mut document = Arc::unwrap_or_clone(document);
        moves.iter().for_each(|moved| push_move(document.keys_mut(), moved));
        self.put(id, Some(Placed { location, document: document.into() }))
    }
}

pub(super) fn follow_moves(moves: &[Move], resolver: &Resolver, root: Root<'_>) {
    // A later move may fill the place that the first has left.
    if moves.len() > 1 || moves.iter().all(|moved| resolver.has_left(&root, moved)) {
        for moved in moves {
            moved.apply(root.layer, Reach::Overrides, |_| true);
        }
    }
}
