//! What takes the space in a pack, and why each asset is in it.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};

use foldhash::HashMap;

use super::selection::Selection;
use crate::AssetId;
use crate::pack::{PackedAsset, Written};
use crate::resolve::Resolver;
use crate::resolve::references::Purpose;

#[derive(Default)]
pub(super) struct Sizes {
    /// Each with the buffers that it names.
    assets: Vec<(AssetId, BTreeSet<[u8; 32]>)>,
    users_of_buffers: HashMap<[u8; 32], u64>,
}

impl Sizes {
    pub(super) fn note(&mut self, id: &AssetId, buffers: BTreeSet<[u8; 32]>) {
        for hash in &buffers {
            *self.users_of_buffers.entry(*hash).or_default() += 1;
        }
        self.assets.push((id.clone(), buffers));
    }

    pub(super) fn listed(
        self,
        written: &Written,
        content: &mut Resolver,
        selection: &Selection,
    ) -> Vec<PackedAsset> {
        let users = nearest_users(content, &selection.roots);
        let snapshot = content.snapshot();
        let share =
            |hash: &[u8; 32]| Some(written.size_of_buffer(hash)? / self.users_of_buffers[hash]);
        let describe = |(id, buffers): &(AssetId, BTreeSet<[u8; 32]>)| {
            let buffer_size = buffers.iter().filter_map(share).sum();
            Some(PackedAsset {
                id: id.clone(),
                type_name: snapshot.describe(snapshot.entry(id.as_str())?).type_name,
                size: written.size_of_asset(id.as_str())? + buffer_size,
                buffer_size,
                used_by: users.get(id).cloned().flatten(),
            })
        };
        let mut assets: Vec<PackedAsset> = self.assets.iter().filter_map(describe).collect();
        assets.sort_by_key(|asset| Reverse(asset.size));
        assets
    }
}

fn nearest_users(content: &mut Resolver, roots: &[AssetId]) -> HashMap<AssetId, Option<AssetId>> {
    let mut users: HashMap<_, _> = roots.iter().map(|root| (root.clone(), None)).collect();
    let mut waiting: VecDeque<AssetId> = roots.iter().cloned().collect();
    while let Some(user) = waiting.pop_front() {
        for used in content.uses(&user, Purpose::Pack) {
            users.entry(used).or_insert_with_key(|used| {
                waiting.push_back(used.clone());
                Some(user.clone())
            });
        }
    }
    users
}
