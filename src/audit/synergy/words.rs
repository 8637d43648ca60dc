//! Small vocabularies of English, matched in any regular inflection.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

/// Lower-case words, separated by spaces.
pub struct Words {
    listed: &'static str,
    inflected: bool,
    forms: OnceLock<FxHashSet<String>>,
}

impl Words {
    /// Each word with its plural and its verb forms.
    pub const fn any_form(listed: &'static str) -> Words {
        Words { listed, inflected: true, forms: OnceLock::new() }
    }

    pub const fn exactly(listed: &'static str) -> Words {
        Words { listed, inflected: false, forms: OnceLock::new() }
    }

    pub fn has(&self, word: &str) -> bool {
        let forms = || {
            let words = self.listed.split_whitespace();
            match self.inflected {
                true => words.flat_map(forms_of).collect(),
                false => words.map(str::to_owned).collect(),
            }
        };
        self.forms.get_or_init(forms).contains(word)
    }

    pub fn among<S: AsRef<str>>(&self, words: impl IntoIterator<Item = S>) -> bool {
        words.into_iter().any(|word| self.has(word.as_ref()))
    }
}

/// More than English has, which does no harm: nobody writes `planed` for `planned`.
fn forms_of(word: &str) -> Vec<String> {
    let doubled = format!("{word}{}", word.chars().last().unwrap_or_default());
    let mut forms = vec![word.to_owned(), format!("{word}s"), format!("{word}es")];
    for stem in [word.trim_end_matches('e'), word, &doubled] {
        forms.extend([format!("{stem}ing"), format!("{stem}ed")]);
    }
    if let Some(stem) = word.strip_suffix('y') {
        forms.extend([format!("{stem}ies"), format!("{stem}ied")]);
    }
    forms
}

pub static NEGATION: Words = Words::exactly(
    "not never no don't don dont doesn't doesn isn't won't shouldn't cannot can't without avoid nor",
);

/// The words of `text` as written. Hyphens part words; apostrophes do not.
pub fn split(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '\'' && c != '_');
    words.map(|word| word.trim_matches(['\'', '_'])).filter(|word| !word.is_empty())
}

pub fn lowered(text: &str) -> Vec<String> {
    split(text).map(str::to_lowercase).collect()
}
