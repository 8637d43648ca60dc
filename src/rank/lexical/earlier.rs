//! One request against those that were made before it.

use rayon::prelude::*;

use super::vector::{Bag, Rarity};
use crate::rank::request::abridged;
use crate::rank::words::tokens;

/// Rarity is worked out as if there were this many more requests, which keeps a short history steady.
const PADDING: f64 = 20.0;
/// The least cosine of two requests that are alike.
const ALIKE: f32 = 0.4;
/// How many more times the first word counts. It is usually the action: to review changes is not to commit them.
const ACTION: f32 = 2.0;

fn bag(request: &str) -> Bag {
    let (mut bag, words) = (Bag::default(), tokens(&abridged(request)));
    bag.add_words(&words, 1.0);
    bag.add_terms(words.iter().take(1).map(|word| word.term), ACTION);
    bag.summed()
}

/// The places of the `earlier` requests that are like `request`: closest first, ties in list order.
///
/// By words only, so that nothing private is cached.
pub fn like_requests(request: &str, earlier: &[&str]) -> Vec<usize> {
    let bags: Vec<Bag> = earlier.par_iter().copied().map(bag).collect();
    let rarity = Rarity::new(&bags, |holders| ((earlier.len() as f64 + PADDING) / (holders + 1.0)).ln());
    let asked = rarity.vector(bag(request));
    let cosine = |bag| -> f32 {
        rarity.vector(bag).entries().iter().filter_map(|&(term, x)| Some(x * asked.get(term)?)).sum()
    };
    let cosines: Vec<f32> = bags.into_par_iter().map(cosine).collect();
    let mut alike: Vec<usize> = (0..earlier.len()).filter(|&at| cosines[at] >= ALIKE).collect();
    alike.sort_by(|&a, &b| cosines[b].total_cmp(&cosines[a]));
    alike
}
