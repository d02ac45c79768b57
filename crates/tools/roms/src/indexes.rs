//! A set of dumps, and a sort for short lists.
//!
//! The standard B-trees and sorts are compiled again for each type that they hold, which would be
//! a third of this crate's build time.

/// The indexes of some of a survey's dumps.
#[derive(Clone, Default)]
pub(crate) struct Indexes {
    is_member: Vec<bool>,
}

impl Indexes {
    pub(crate) fn insert(&mut self, index: usize) {
        if self.is_member.len() <= index {
            self.is_member.resize(index + 1, false);
        }
        self.is_member[index] = true;
    }

    pub(crate) fn insert_all(&mut self, other: &Self) {
        other.iter().for_each(|index| self.insert(index));
    }

    pub(crate) fn contains(&self, index: usize) -> bool {
        self.is_member.get(index) == Some(&true)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        (0..self.is_member.len()).filter(|&index| self.is_member[index])
    }

    pub(crate) fn len(&self) -> usize {
        self.iter().count()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.is_member.is_empty()
    }

    /// How many of these are not in `other`.
    pub(crate) fn count_beyond(&self, other: &Self) -> usize {
        self.iter().filter(|&index| !other.contains(index)).count()
    }
}

/// `items` in order of `key`. Equal ones keep their order.
pub(crate) fn sorted_by<T, K: Ord>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<T> {
    let mut sorted = Vec::new();
    for item in items {
        let own = key(&item);
        sorted.insert(sorted.partition_point(|other| key(other) <= own), item);
    }
    sorted
}

/// `items` in order, each of them once.
pub(crate) fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in items {
        if let Err(place) = distinct.binary_search(&item) {
            distinct.insert(place, item);
        }
    }
    distinct
}
