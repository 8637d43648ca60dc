//! The base, ours and theirs of a three-way merge.

use std::collections::{BTreeMap, BTreeSet};

/// The three versions of something.
#[derive(Clone, Copy, Debug)]
pub struct Versions<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Versions<T> {
    pub fn as_ref(&self) -> Versions<&T> {
        Versions { base: &self.base, ours: &self.ours, theirs: &self.theirs }
    }

    pub fn map<U>(self, change: impl Fn(T) -> U) -> Versions<U> {
        Versions { base: change(self.base), ours: change(self.ours), theirs: change(self.theirs) }
    }

    pub fn try_map<U, E>(self, change: impl Fn(T) -> Result<U, E>) -> Result<Versions<U>, E> {
        Ok(Versions { base: change(self.base)?, ours: change(self.ours)?, theirs: change(self.theirs)? })
    }

    /// The side to take; `None` if each changed it in its own way.
    pub fn winner(&self, same: impl Fn(&T, &T) -> bool) -> Option<MergeSide> {
        if same(&self.base, &self.theirs) || same(&self.ours, &self.theirs) {
            Some(MergeSide::Ours)
        } else {
            same(&self.base, &self.ours).then_some(MergeSide::Theirs)
        }
    }

    pub fn take(self, side: MergeSide) -> T {
        if side == MergeSide::Ours { self.ours } else { self.theirs }
    }
}

impl<K: Ord + Clone, V: Copy> Versions<BTreeMap<K, V>> {
    /// Every key of either side, in order, with what each version has for it.
    pub fn joined(&self) -> impl Iterator<Item = (K, Versions<Option<V>>)> {
        let keys: BTreeSet<&K> = self.ours.keys().chain(self.theirs.keys()).collect();
        keys.into_iter().map(|key| (key.clone(), self.as_ref().map(|version| version.get(key).copied())))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MergeSide {
    Ours,
    Theirs,
}
