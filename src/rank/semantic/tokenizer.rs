//! BERT's WordPiece tokenizer, as `tokenizer.json` describes it.
//!
//! Text is normalised and cut into words at spaces and punctuation. Each word is then spelt with the
//! longest pieces that the vocabulary has. The ids are those that Hugging Face's `tokenizers` gives.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;
use unicode_categories::UnicodeCategories;
use unicode_normalization::UnicodeNormalization;

use super::weights::ModelFault;

/// The ideographs that count as a word each.
const CHINESE: [RangeInclusive<char>; 7] = [
    '\u{3400}'..='\u{4dbf}',
    '\u{4e00}'..='\u{9fff}',
    '\u{f900}'..='\u{faff}',
    '\u{20000}'..='\u{2a6df}',
    '\u{2a700}'..='\u{2b81f}',
    '\u{2b920}'..='\u{2ceaf}',
    '\u{2f800}'..='\u{2fa1f}',
];

#[derive(Deserialize)]
pub struct Tokenizer {
    #[serde(default)]
    added_tokens: Vec<AddedToken>,
    normalizer: Normalizer,
    pre_tokenizer: Value,
    model: WordPiece,
}

/// Such as `[SEP]`: one token wherever it is written, even inside a word.
#[derive(Deserialize)]
struct AddedToken {
    id: u32,
    content: String,
    /// Whether it is looked for in the normalised text, instead of the text as written.
    normalized: bool,
    single_word: bool,
}

#[derive(Deserialize)]
struct Normalizer {
    clean_text: bool,
    handle_chinese_chars: bool,
    strip_accents: Option<bool>,
    lowercase: bool,
}

#[derive(Deserialize)]
struct WordPiece {
    vocab: FxHashMap<String, u32>,
    unk_token: String,
    continuing_subword_prefix: String,
    max_input_chars_per_word: usize,
}

impl Tokenizer {
    pub fn parse(json: &[u8]) -> Result<Tokenizer, ModelFault> {
        const OTHER_KIND: &str = "its tokenizer is not BERT's WordPiece";
        let mut tokenizer: Tokenizer =
            serde_json::from_slice(json).map_err(|error| format!("{OTHER_KIND}: {error}"))?;
        let Tokenizer { added_tokens, normalizer, pre_tokenizer, model } = &mut tokenizer;
        if pre_tokenizer["type"] != "BertPreTokenizer"
            || !model.vocab.contains_key(&model.unk_token)
            || added_tokens.iter().any(|token| token.single_word)
        {
            return Err(OTHER_KIND.into());
        }
        for token in added_tokens.iter_mut().filter(|token| token.normalized) {
            token.content = normalizer.apply(&token.content);
        }
        added_tokens.retain(|token| !token.content.is_empty());
        Ok(tokenizer)
    }

    pub fn id(&self, token: &str) -> Option<u32> {
        let added = self.added_tokens.iter().find(|added| added.content == token);
        added.map(|added| added.id).or(self.model.vocab.get(token).copied())
    }

    pub fn largest_id(&self) -> u32 {
        let added = self.added_tokens.iter().map(|token| token.id);
        added.chain(self.model.vocab.values().copied()).max().unwrap_or(0)
    }

    /// Appends the tokens of `text` until `ids` holds `most`.
    pub fn append(&self, text: &str, ids: &mut Vec<u32>, most: usize) {
        let [raw, normalized] = [false, true].map(|kind| {
            self.added_tokens.iter().filter(|token| token.normalized == kind).collect::<Vec<_>>()
        });
        for (text, added) in split_at_tokens(text, &raw) {
            for (text, added) in split_at_tokens(&self.normalizer.apply(text), &normalized) {
                for word in words(text) {
                    if ids.len() >= most {
                        return ids.truncate(most);
                    }
                    let unknown = || vec![self.model.vocab[&self.model.unk_token]];
                    ids.extend(self.model.pieces(word).unwrap_or_else(unknown));
                }
                ids.extend(added);
            }
            ids.extend(added);
        }
        ids.truncate(most);
    }
}

/// Each stretch of ordinary text, with the id of the token that follows it. The longest token wins.
fn split_at_tokens<'a>(mut text: &'a str, tokens: &[&AddedToken]) -> Vec<(&'a str, Option<u32>)> {
    let first_token = |text: &str| {
        text.char_indices().find_map(|(at, _)| {
            let here = tokens.iter().filter(|token| text[at..].starts_with(&token.content));
            Some((at, here.max_by_key(|token| token.content.len())?))
        })
    };
    let mut stretches = Vec::new();
    while let Some((at, token)) = first_token(text) {
        stretches.push((&text[..at], Some(token.id)));
        text = &text[at + token.content.len()..];
    }
    stretches.push((text, None));
    stretches
}

/// Each punctuation mark is a word of its own.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_mark = |c: char| c.is_ascii_punctuation() || c.is_punctuation();
    let runs = text.split_whitespace().flat_map(move |run| run.split_inclusive(is_mark));
    let halves =
        runs.flat_map(move |run| <[&str; 2]>::from(run.split_at(run.trim_end_matches(is_mark).len())));
    halves.filter(|word| !word.is_empty())
}

impl Normalizer {
    fn apply(&self, text: &str) -> String {
        let is_noise = |c: char| (c.is_other() && !matches!(c, '\t' | '\n' | '\r')) || c == '\u{fffd}';
        let mut clean = String::new();
        for c in text.chars().filter(|&c| !(self.clean_text && is_noise(c))) {
            if self.handle_chinese_chars && CHINESE.iter().any(|block| block.contains(&c)) {
                clean.extend([' ', c, ' ']);
            } else {
                clean.push(if self.clean_text && c.is_whitespace() { ' ' } else { c });
            }
        }
        if self.strip_accents.unwrap_or(self.lowercase) {
            clean = clean.nfd().filter(|c| !c.is_mark_nonspacing()).collect();
        }
        // `str::to_lowercase` would give a word's last sigma a form that the model was not trained on.
        if self.lowercase { clean.chars().flat_map(char::to_lowercase).collect() } else { clean }
    }
}

impl WordPiece {
    /// Nothing if the word is too long, or if any part of it cannot be spelt.
    fn pieces(&self, mut word: &str) -> Option<Vec<u32>> {
        if word.chars().count() > self.max_input_chars_per_word {
            return None;
        }
        let mut ids = Vec::new();
        while !word.is_empty() {
            let prefix = if ids.is_empty() { "" } else { &self.continuing_subword_prefix };
            let mut piece = [prefix, word].concat();
            while !self.vocab.contains_key(&piece) {
                piece.pop();
                if piece.len() == prefix.len() {
                    return None;
                }
            }
            ids.push(self.vocab[&piece]);
            word = &word[piece.len() - prefix.len()..];
        }
        Some(ids)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const PIECES: &str = "[UNK] [SEP] a b cafe Café un ##do ##d ##one - « 中 文 οδοσ ##a new";

    fn spelt(text: &str, lowercase: bool) -> String {
        let pieces: Vec<_> = PIECES.split(' ').collect();
        let added = |id, content, normalized| json!({ "id": id, "content": content, "normalized": normalized, "single_word": false });
        let json = json!({
            "added_tokens": [added(1, "[SEP]", false), added(16, "NEW", true)],
            "normalizer": { "clean_text": true, "handle_chinese_chars": true, "lowercase": lowercase },
            "pre_tokenizer": { "type": "BertPreTokenizer" },
            "model": {
                "vocab": pieces.iter().zip(0..).collect::<FxHashMap<_, u32>>(), "unk_token": "[UNK]",
                "continuing_subword_prefix": "##", "max_input_chars_per_word": 6,
            },
        });
        let mut ids = Vec::new();
        Tokenizer::parse(json.to_string().as_bytes()).unwrap().append(text, &mut ids, 8);
        ids.iter().map(|&id| pieces[id as usize]).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn text_is_cut_as_hugging_faces_tokenizer_cuts_it() {
        let cases = [
            ("Undo undone", "un ##do [UNK]"),
            ("CAFÉ cafe\u{301} ΟΔΟΣ", "cafe cafe οδοσ"),
            ("a--«b\u{a0}a中文", "a - - « b a 中 文"),
            ("c\0a\u{200b}f\u{85}e\u{fffd}\tb", "cafe b"),
            ("a[SEP]b [sep] aNewb", "a [SEP] b [UNK] [UNK] [UNK] a new"),
            ("aaaaaaa aaaaaa aa", "[UNK] a ##a ##a ##a ##a ##a a"),
        ];
        for (text, pieces) in cases {
            assert_eq!(spelt(text, true), pieces);
        }
        assert_eq!(spelt("Café café", false), "Café [UNK]");
    }
}
