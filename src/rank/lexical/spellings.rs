//! The terms behind a score, as words to show.

use crate::rank::words::{Term, tokens};
use crate::sys::text::one_line;

const MOST_WORDS: usize = 8;

/// The terms that have a `weight`, as `parts` first spell them, the heaviest first.
pub fn spellings(parts: &[impl AsRef<str>], weight: impl Fn(Term) -> Option<f32>) -> Vec<String> {
    let mut found: Vec<(Term, f32, &str)> = Vec::new();
    for part in parts.iter().map(AsRef::as_ref) {
        let mut last = 0..0;
        for token in tokens(part) {
            let is_new = |_: &f32| found.iter().all(|&(term, _, _)| term != token.term);
            let Some(weight) = weight(token.term).filter(is_new) else { continue };
            // Pieces of Chinese or Japanese that overlap are shown as the one word that they make.
            if let Some((_, _, spelling)) = found.last_mut().filter(|_| token.bytes.start < last.end) {
                last.end = token.bytes.end;
                *spelling = &part[last.clone()];
                continue;
            }
            last = token.bytes;
            found.push((token.term, weight, &part[last.clone()]));
        }
    }
    found.sort_by(|a, b| b.1.total_cmp(&a.1));
    found.into_iter().take(MOST_WORDS).map(|(_, _, spelling)| one_line(&spelling.to_lowercase())).collect()
}
