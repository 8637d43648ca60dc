//! Words and their stems.

use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_segmentation::UnicodeSegmentation;

const STOP: &str = "a an and any are as at be by can claude do for from has have how if in into is it its not \
    of on or that the their them then this to use used user when which with you your";

fn stem(word: &str) -> Option<String> {
    let lower = word.to_lowercase();
    let telling = lower.len() > 1 && !STOP.split(' ').any(|stop| stop == lower);
    telling.then(|| Stemmer::create(Algorithm::English).stem(&lower).into_owned())
}

/// The stems of the words of `text` that carry meaning, in order.
pub fn stems(text: &str) -> Vec<String> {
    text.unicode_words().filter_map(stem).collect()
}

/// The bytes of `text` that hold one of `words`, in any form of it.
pub fn highlight(text: &str, words: &[String]) -> Vec<Range<usize>> {
    let wanted = |word: &str| stem(word).is_some_and(|stem| words.contains(&stem));
    text.unicode_word_indices()
        .filter(|(_, word)| wanted(word))
        .map(|(at, word)| at..at + word.len())
        .collect()
}
