//! Gathers scored pairs into tight groups, in which every member is alike to every other.
//!
//! Likeness does not carry over: a broad skill competes with two narrow ones that have nothing in
//! common. So groups may share members, and none is a chain.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::rank::Similar;

/// A pair of members that are each in this many groups starts no other, so that groups grow in step with texts.
const MOST_GROUPS: usize = 4;

/// Draws groups in rounds, and remembers which pairs have been told of.
#[derive(Default)]
pub struct Cliques {
    grouped: FxHashSet<(usize, usize)>,
    memberships: FxHashMap<usize, usize>,
}

impl Cliques {
    /// Groups `pairs`, which are best first, and gives each group's in that order.
    ///
    /// A pair that `starts` a group does so unless it is in one. A newcomer needs a pair with every member,
    /// and the group `admits` it by those.
    pub fn draw(
        &mut self,
        pairs: &[Similar],
        starts: impl Fn(&Similar) -> bool,
        admits: impl Fn(&[Similar]) -> bool,
    ) -> Vec<Vec<Similar>> {
        let mut partners = FxHashMap::<usize, Vec<usize>>::default();
        let mut places = FxHashMap::default();
        for (place, pair) in pairs.iter().enumerate() {
            places.insert(ends(pair.a, pair.b), place);
            partners.entry(pair.a).or_default().push(pair.b);
            partners.entry(pair.b).or_default().push(pair.a);
        }
        let mut groups = Vec::new();
        for (place, seed) in pairs.iter().enumerate().filter(|(_, pair)| starts(pair)) {
            if self.is_grouped(seed) || self.is_busy(seed.a) && self.is_busy(seed.b) {
                continue;
            }
            let (mut members, mut inside) = (vec![seed.a, seed.b], vec![place]);
            let fewer = std::cmp::min_by_key(&partners[&seed.a], &partners[&seed.b], |list| list.len());
            for &newcomer in fewer.iter().filter(|&&newcomer| !self.is_busy(newcomer)) {
                let links = members.iter().map(|&member| places.get(&ends(member, newcomer)).copied());
                let Some(links) = links.collect::<Option<Vec<usize>>>() else { continue };
                let linked = Vec::from_iter(links.iter().map(|&link| pairs[link]));
                if admits(&linked) && !linked.iter().all(|link| self.is_grouped(link)) {
                    members.push(newcomer);
                    inside.extend(links);
                }
            }
            inside.sort_unstable();
            let group = Vec::from_iter(inside.into_iter().map(|place| pairs[place]));
            self.grouped.extend(group.iter().map(|pair| ends(pair.a, pair.b)));
            members.into_iter().for_each(|member| *self.memberships.entry(member).or_default() += 1);
            groups.push(group);
        }
        groups
    }

    fn is_grouped(&self, pair: &Similar) -> bool {
        self.grouped.contains(&ends(pair.a, pair.b))
    }

    fn is_busy(&self, member: usize) -> bool {
        self.memberships.get(&member).is_some_and(|&groups| groups >= MOST_GROUPS)
    }
}

fn ends(one: usize, other: usize) -> (usize, usize) {
    (one.min(other), one.max(other))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::Jobs;

    fn sizes(scores: &[(usize, usize, f64)]) -> Vec<usize> {
        let pairs =
            Vec::from_iter(scores.iter().map(|&(a, b, score)| Similar { a, b, score, jobs: Jobs::Same }));
        let is_strong = |pair: &Similar| pair.score >= 0.5;
        Cliques::default()
            .draw(&pairs, is_strong, |links| links.iter().any(is_strong))
            .iter()
            .map(Vec::len)
            .collect()
    }

    #[test]
    fn a_chain_is_no_group() {
        assert_eq!(sizes(&[(0, 1, 0.6), (1, 2, 0.6)]), [1, 1]);
    }

    #[test]
    fn a_weak_pair_completes_a_group_and_never_starts_or_widens_one() {
        assert_eq!(sizes(&[(0, 1, 0.6), (1, 2, 0.6), (0, 2, 0.45)]), [3]);
        assert_eq!(sizes(&[(0, 1, 0.6), (1, 2, 0.45), (0, 2, 0.45)]), [1]);
        assert!(sizes(&[(0, 1, 0.45), (1, 2, 0.45), (0, 2, 0.45)]).is_empty());
    }
}
