use similar::{ChangeTag, TextDiff};

use super::{Phrase, Tone};
use crate::sys::text;

/// Two texts with the words that differ in brackets, as `git diff --word-diff` has them.
pub fn reworded(old: &str, new: &str) -> (Phrase, Phrase) {
    let (old, new) = (text::one_line(old), text::one_line(new));
    let (old, new): (Vec<&str>, Vec<&str>) = (old.split(' ').collect(), new.split(' ').collect());
    let diff = TextDiff::from_slices(&old, &new);
    let words: Vec<(ChangeTag, &str)> =
        diff.iter_all_changes().map(|word| (word.tag(), word.value())).collect();
    let (mut then, mut now) = (Vec::new(), Vec::new());
    for run in words.chunk_by(|a, b| a.0 == b.0) {
        let joined = run.iter().map(|&(_, word)| word).collect::<Vec<_>>().join(" ");
        match run[0].0 {
            ChangeTag::Delete => then.push(Tone::Removed.of(format_args!("[-{joined}-]"))),
            ChangeTag::Insert => now.push(Tone::Added.of(format_args!("{{+{joined}+}}"))),
            ChangeTag::Equal => {
                [&mut then, &mut now].into_iter().for_each(|side| side.push((&joined).into()))
            }
        }
    }
    (Phrase::join(then, " "), Phrase::join(now, " "))
}
