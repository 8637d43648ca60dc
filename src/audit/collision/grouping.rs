//! From scored pairs to groups.

use rustc_hash::FxHashMap;

use crate::rank::Similar;

/// A pair that scores this share of the threshold is a near miss.
pub const NEAR_MISS: f64 = 0.7;
/// Each round joins groups to their neighbours. Few, so that a group cannot creep across a whole fleet.
const ROUNDS: usize = 2;

/// Splits `pairs` of `count` texts into groups, each with its pairs in their order.
///
/// A pair at the threshold makes a group. A near miss never does, but two of them join a text or
/// another group to it: the members of one family seldom all score alike.
pub fn group(pairs: &[Similar], count: usize, threshold: f64) -> Vec<Vec<Similar>> {
    let mut sets = Sets((0..count).collect());
    pairs.iter().filter(|pair| pair.score >= threshold).for_each(|pair| sets.join(pair.a, pair.b));
    for _ in 0..ROUNDS {
        let mut links: FxHashMap<(usize, usize), usize> = FxHashMap::default();
        for pair in pairs {
            let (a, b) = (sets.root(pair.a), sets.root(pair.b));
            *links.entry((a.min(b), a.max(b))).or_default() += 1;
        }
        links.into_iter().filter(|&(_, links)| links > 1).for_each(|((a, b), _)| sets.join(a, b));
    }

    let mut places = FxHashMap::default();
    let mut groups: Vec<Vec<Similar>> = Vec::new();
    for &pair in pairs {
        let root = sets.root(pair.a);
        if root == sets.root(pair.b) {
            let place = *places.entry(root).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(pair);
        }
    }
    groups
}

/// Disjoint sets, as each member's parent.
struct Sets(Vec<usize>);

impl Sets {
    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.root(one), self.root(other));
        self.0[one.max(other)] = one.min(other);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(scores: &[(usize, usize, f64)]) -> Vec<usize> {
        let pairs: Vec<Similar> = scores.iter().map(|&(a, b, score)| Similar { a, b, score }).collect();
        group(&pairs, 5, 0.5).iter().map(Vec::len).collect()
    }

    #[test]
    fn it_takes_two_near_misses_to_join_a_group_and_none_starts_one() {
        assert_eq!(sizes(&[(0, 1, 0.6), (1, 2, 0.45)]), [1]);
        assert_eq!(sizes(&[(0, 1, 0.6), (1, 2, 0.45), (0, 2, 0.45)]), [3]);
        assert!(sizes(&[(0, 1, 0.45), (1, 2, 0.45), (0, 2, 0.45)]).is_empty());
    }
}
