//! A map that is read and added to without a lock, which is what makes an instance nearly as
//! cheap as a clone. Only its owner can remove from it.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use crate::AssetId;

const FEWEST_BUCKETS: usize = 1024;

type Link<V> = OnceLock<Box<Node<V>>>;

struct Node<V> {
    id: AssetId,
    value: V,
    next: Link<V>,
}

pub(super) struct OnceMap<V> {
    /// Made by the first insertion, since a game that only uses the resource manager has none.
    buckets: OnceLock<Box<[Link<V>]>>,
    /// Their number, which is a power of two.
    count: usize,
    hasher: foldhash::fast::RandomState,
}

impl<V> OnceMap<V> {
    pub(super) fn with_capacity(capacity: usize) -> OnceMap<V> {
        let count = capacity.next_power_of_two().max(FEWEST_BUCKETS);
        OnceMap { buckets: OnceLock::new(), count, hasher: Default::default() }
    }

    #[inline]
    fn bucket(&self, id: &str) -> usize {
        self.hasher.hash_one(id) as usize & (self.count - 1)
    }

    #[inline]
    pub(super) fn get(&self, id: &str) -> Option<&V> {
        chain(&self.buckets.get()?[self.bucket(id)])
            .find(|node| node.id == id)
            .map(|node| &node.value)
    }

    /// The value under `id`, which is another thread's if that was quicker.
    pub(super) fn insert(&self, id: &AssetId, value: V) -> &V {
        let buckets =
            self.buckets.get_or_init(|| (0..self.count).map(|_| OnceLock::new()).collect());
        let mut link = &buckets[self.bucket(id.as_str())];
        let mut value = Some(value);
        loop {
            let node = link.get_or_init(|| {
                let value = value.take().expect("the search ends at the node that it adds");
                Box::new(Node { id: id.clone(), value, next: OnceLock::new() })
            });
            if node.id == *id {
                return &node.value;
            }
            link = &node.next;
        }
    }

    pub(super) fn remove(&mut self, id: &str) -> Option<V> {
        let bucket = self.bucket(id);
        let mut link = &mut self.buckets.get_mut()?[bucket];
        while link.get()?.id != id {
            link = &mut link.get_mut()?.next;
        }
        let node = link.take()?;
        *link = node.next;
        Some(node.value)
    }

    /// Keeps the chains short for that many entries.
    pub(super) fn reserve(&mut self, capacity: usize) {
        if capacity > 2 * self.count {
            let old = std::mem::replace(self, OnceMap::with_capacity(capacity));
            for mut link in old.buckets.into_inner().unwrap_or_default() {
                while let Some(node) = link.take() {
                    self.insert(&node.id, node.value);
                    link = node.next;
                }
            }
        }
    }

    /// In no order.
    pub(super) fn values(&self) -> impl Iterator<Item = &V> {
        self.buckets.get().into_iter().flatten().flat_map(chain).map(|node| &node.value)
    }
}

#[inline]
fn chain<V>(first: &Link<V>) -> impl Iterator<Item = &Node<V>> {
    std::iter::successors(first.get(), |node| node.next.get()).map(|node| &**node)
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_a_plain_map() {
        let mut random = fastrand::Rng::with_seed(9);
        let mut ours = super::OnceMap::with_capacity(0);
        let mut plain = std::collections::HashMap::new();
        for step in 0..30_000 {
            let id = random.u32(..6000).to_string();
            assert_eq!(ours.get(&id), plain.get(&id));
            if random.u8(..4) == 0 {
                assert_eq!(ours.remove(&id), plain.remove(&id));
            } else {
                assert_eq!(ours.insert(&id.as_str().into(), step), plain.entry(id).or_insert(step));
            }
            ours.reserve(plain.len());
        }
        assert_eq!(ours.values().count(), plain.len());
    }
}
