//! Text in several tones.

use std::fmt::Display;
use std::ops::{Add, AddAssign, Range};

use similar::{ChangeTag, TextDiff};
use strum::{EnumString, VariantArray};

use super::rule::Severity;
use crate::sys::text;

/// What a piece of text is. Each medium decides how that looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Tone {
    Plain,
    Strong,
    Dim,
    Heading,
    Border,
    /// The border of whatever takes the keys.
    Focus,
    Selected,
    Key,
    /// The name of something that Claude Code ships.
    Native,
    /// The name of a component.
    Ours,
    /// Words that both sides use.
    Shared,
    Good,
    Caution,
    Bad,
    Added,
    Removed,
}

impl From<Severity> for Tone {
    fn from(severity: Severity) -> Tone {
        match severity {
            Severity::Error => Tone::Bad,
            Severity::Warning => Tone::Caution,
            Severity::Note => Tone::Dim,
        }
    }
}

/// Built as in `Tone::Ours.of(name) + " was " + Tone::Bad.of("removed")`. Always safe to show.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Phrase {
    text: String,
    /// The byte at which each run of one tone ends.
    runs: Vec<(usize, Tone)>,
}

impl Tone {
    pub fn of(self, content: impl Display) -> Phrase {
        let mut phrase = Phrase::default();
        phrase.push(self, &text::printable(&content.to_string()));
        phrase
    }
}

impl Phrase {
    /// `text` with the bytes in `ranges`, which are in order, in `tone`.
    pub fn marked(text: &str, ranges: &[Range<usize>], tone: Tone) -> Phrase {
        let mut phrase = Phrase::default();
        let mut done = 0;
        for range in ranges {
            if let (Some(before), Some(within)) = (text.get(done..range.start), text.get(range.clone())) {
                phrase += Phrase::from(before) + tone.of(within);
                done = range.end;
            }
        }
        phrase + &text[done..]
    }

    /// The parts that are not empty, with `separator` between them.
    pub fn join(parts: impl IntoIterator<Item = Phrase>, separator: &str) -> Phrase {
        let parts = parts.into_iter().filter(|part| !part.is_empty());
        parts.reduce(|joined, part| joined + Tone::Dim.of(separator) + part).unwrap_or_default()
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Each line that is not empty.
    pub fn lines(&self) -> impl Iterator<Item = Phrase> {
        let ranges = self.text.split('\n').scan(0, |start, line| {
            *start += line.len() + 1;
            Some(*start - line.len() - 1..*start - 1)
        });
        ranges.filter(|line| !line.is_empty()).map(|line| self.slice(line))
    }

    pub fn toned(mut self, tone: Tone) -> Phrase {
        self.runs = vec![(self.text.len(), tone)];
        self
    }

    fn push(&mut self, tone: Tone, safe: &str) {
        self.text.push_str(safe);
        self.runs.push((self.text.len(), tone));
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Range<usize>, Tone)> {
        self.runs.iter().scan(0, |start, &(end, tone)| Some((std::mem::replace(start, end)..end, tone)))
    }

    pub fn slice(&self, bytes: Range<usize>) -> Phrase {
        let mut slice = Phrase::default();
        for (piece, tone) in self.pieces() {
            let common = piece.start.max(bytes.start)..piece.end.min(bytes.end);
            if !common.is_empty() {
                slice.push(tone, &self.text[common]);
            }
        }
        slice
    }
}

impl<T: AsRef<str>> From<T> for Phrase {
    fn from(text: T) -> Phrase {
        Tone::Plain.of(text.as_ref())
    }
}

impl<T: Into<Phrase>> AddAssign<T> for Phrase {
    fn add_assign(&mut self, more: T) {
        let more: Phrase = more.into();
        more.pieces().for_each(|(bytes, tone)| self.push(tone, &more.text[bytes]));
    }
}

impl<T: Into<Phrase>> Add<T> for Phrase {
    type Output = Phrase;

    fn add(mut self, more: T) -> Phrase {
        self += more;
        self
    }
}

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
                then.push(Phrase::from(&joined));
                now.push(Phrase::from(&joined));
            }
        }
    }
    (Phrase::join(then, " "), Phrase::join(now, " "))
}
