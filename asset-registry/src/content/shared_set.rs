//! A sorted set whose copies share all that they have not changed.

use std::sync::Arc;

/// A longer chunk is split. A change to a shared set copies one chunk and the list of chunks.
const LONGEST_CHUNK: usize = 512;

pub(super) trait Keyed {
    type Key: Ord + ?Sized;

    fn key(&self) -> &Self::Key;
}

/// It is never empty.
type Chunk<T> = Arc<Vec<Arc<T>>>;

pub(super) struct SharedSet<T> {
    chunks: Arc<Vec<Chunk<T>>>,
    length: usize,
}

/// A place in a set, from which to look for the next item. Any value will do.
#[derive(Clone, Copy, Default)]
pub(crate) struct Finger {
    chunk: usize,
    index: usize,
}

impl<T: Keyed> SharedSet<T> {
    pub(super) fn len(&self) -> usize {
        self.length
    }

    /// In order of key.
    pub(super) fn iter(&self) -> impl Iterator<Item = &Arc<T>> {
        self.chunks.iter().flat_map(|chunk| chunk.iter())
    }

    pub(super) fn get(&self, key: &T::Key) -> Option<&Arc<T>> {
        self.at(self.search(key).ok()?)
    }

    /// Like `get`, and quicker when keys are asked for in order.
    #[cfg(any(feature = "resources", test))]
    pub(super) fn get_near(&self, key: &T::Key, finger: &mut Finger) -> Option<&Arc<T>> {
        let next = Finger { index: finger.index + 1, ..*finger };
        let is_next = self.at(next).is_some_and(|item| item.key() == key);
        *finger = if is_next { next } else { self.search(key).ok()? };
        self.at(*finger)
    }

    /// Returns the item that had this key.
    pub(super) fn insert(&mut self, item: Arc<T>) -> Option<Arc<T>> {
        let found = self.search(item.key());
        let chunks = Arc::make_mut(&mut self.chunks);
        if chunks.is_empty() {
            chunks.push(Arc::default());
        }
        let (Ok(place) | Err(place)) = found;
        let chunk = Arc::make_mut(&mut chunks[place.chunk]);
        if found.is_ok() {
            return Some(std::mem::replace(&mut chunk[place.index], item));
        }
        chunk.insert(place.index, item);
        self.length += 1;
        if chunk.len() > LONGEST_CHUNK {
            let upper_half = chunk.split_off(LONGEST_CHUNK / 2);
            chunk.shrink_to_fit();
            chunks.insert(place.chunk + 1, Arc::new(upper_half));
        }
        None
    }

    pub(super) fn remove(&mut self, key: &T::Key) -> Option<Arc<T>> {
        let place = self.search(key).ok()?;
        let chunks = Arc::make_mut(&mut self.chunks);
        let removed = Arc::make_mut(&mut chunks[place.chunk]).remove(place.index);
        if chunks[place.chunk].is_empty() {
            chunks.remove(place.chunk);
        }
        self.length -= 1;
        Some(removed)
    }

    fn at(&self, place: Finger) -> Option<&Arc<T>> {
        self.chunks.get(place.chunk)?.get(place.index)
    }

    /// Where the key is, or else where it belongs.
    fn search(&self, key: &T::Key) -> Result<Finger, Finger> {
        let Some(last_chunk) = self.chunks.last() else { return Err(Finger::default()) };
        let ends_before_key = |chunk: &Chunk<T>| chunk.last().is_some_and(|last| last.key() < key);
        // A manifest's rows come in order, and so need only this one comparison.
        if ends_before_key(last_chunk) {
            return Err(Finger { chunk: self.chunks.len() - 1, index: last_chunk.len() });
        }
        let chunk = self.chunks.partition_point(ends_before_key);
        let found = self.chunks[chunk].binary_search_by(|item| item.key().cmp(key));
        found.map(|index| Finger { chunk, index }).map_err(|index| Finger { chunk, index })
    }
}

impl<T> Clone for SharedSet<T> {
    fn clone(&self) -> Self {
        SharedSet { chunks: Arc::clone(&self.chunks), length: self.length }
    }
}

impl<T> Default for SharedSet<T> {
    fn default() -> Self {
        SharedSet { chunks: Arc::default(), length: 0 }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    impl Keyed for (u32, u32) {
        type Key = u32;

        fn key(&self) -> &u32 {
            &self.0
        }
    }

    #[test]
    fn it_agrees_with_a_plain_map_and_no_change_reaches_a_copy() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut ours = SharedSet::<(u32, u32)>::default();
        let mut plain = BTreeMap::new();
        let mut copies = Vec::new();
        let mut finger = Finger::default();
        for step in 0..30_000 {
            let key = random.u32(..3000);
            for near in [key, key + 1] {
                assert_eq!(ours.get_near(&near, &mut finger).map(|item| &item.1), plain.get(&near));
            }
            // It grows first, and is then nearly emptied.
            if random.u32(..20_000) < step {
                assert_eq!(ours.remove(&key).map(|item| item.1), plain.remove(&key));
            } else {
                assert_eq!(
                    ours.insert(Arc::new((key, step))).map(|item| item.1),
                    plain.insert(key, step)
                );
            }
            if step % 1000 == 0 {
                copies.push((ours.clone(), plain.clone()));
            }
        }
        assert!(copies.iter().any(|(ours, _)| ours.chunks.len() > 3));
        for (ours, plain) in copies {
            assert_eq!(ours.len(), plain.len());
            assert!(ours.iter().map(|item| **item).eq(plain));
        }
    }

    #[test]
    fn a_change_copies_only_one_chunk() {
        let mut set = SharedSet::default();
        (0..5000).for_each(|key| drop(set.insert(Arc::new((key, 0)))));
        let before = set.clone();
        set.insert(Arc::new((2500, 1)));
        let pairs = set.chunks.iter().zip(before.chunks.iter());
        assert_eq!(pairs.filter(|(new, old)| !Arc::ptr_eq(new, old)).count(), 1);
    }
}
