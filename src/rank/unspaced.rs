//! Chinese and Japanese, which put no spaces between words.
//!
//! A single character is shared by too many words to mean anything, and finding the real words takes
//! a dictionary. So each two characters in a row stand for a word, as in most search engines.

/// Characters that join two words of Chinese, and are part of neither.
const JOINERS: [char; 6] = ['的', '和', '与', '與', '或', '及'];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Script {
    Han,
    /// Mostly grammar.
    Hiragana,
    /// Loan words, spelt by their sound.
    Katakana,
}

impl Script {
    fn of(letter: char) -> Option<Script> {
        match letter {
            _ if JOINERS.contains(&letter) => Some(Script::Hiragana),
            '\u{3041}'..='\u{309f}' => Some(Script::Hiragana),
            '\u{30a1}'..='\u{30fa}' | 'ー' => Some(Script::Katakana),
            '々' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}' => {
                Some(Script::Han)
            }
            _ => None,
        }
    }
}

/// Text in other scripts, and the Chinese or Japanese that follows it. Either may be empty.
pub struct Run<'a> {
    pub spaced: &'a str,
    pub unspaced: &'a str,
}

/// All of `text`, in order.
pub fn runs(mut text: &str) -> impl Iterator<Item = Run<'_>> {
    std::iter::from_fn(move || {
        let start = if text.is_ascii() { None } else { text.find(|letter| Script::of(letter).is_some()) };
        let (spaced, rest) = text.split_at(start.unwrap_or(text.len()));
        let (unspaced, rest) =
            rest.split_at(rest.find(|letter| Script::of(letter).is_none()).unwrap_or(rest.len()));
        (!std::mem::replace(&mut text, rest).is_empty()).then_some(Run { spaced, unspaced })
    })
}

/// The pieces by which `unspaced` is compared: two Han characters, or three katakana. A lone Han
/// character is the stem of a Japanese word, and takes the first letter of its ending.
pub fn pieces(unspaced: &str) -> Vec<&str> {
    let letters = Vec::from_iter(unspaced.char_indices());
    let span = |letters: &[(usize, char)]| {
        let (first, last) = (letters[0], letters[letters.len() - 1]);
        first.0..last.0 + last.1.len_utf8()
    };
    let mut pieces = Vec::new();
    for run in letters.chunk_by(|one, next| Script::of(one.1) == Script::of(next.1)) {
        let whole = span(run);
        let width = match Script::of(run[0].1) {
            Some(Script::Han) if run.len() == 1 => {
                let ending = unspaced[whole.end..]
                    .chars()
                    .next()
                    .filter(|&next| Script::of(next) == Some(Script::Hiragana));
                pieces.extend(ending.map(|ending| &unspaced[whole.start..whole.end + ending.len_utf8()]));
                continue;
            }
            Some(Script::Han) => 2,
            Some(Script::Katakana) if run.len() > 1 => run.len().min(3),
            _ => continue,
        };
        pieces.extend(run.windows(width).map(|letters| &unspaced[span(letters)]));
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_piece_is_a_single_character_or_grammar() {
        assert_eq!(pieces("审查代码的质量"), ["审查", "查代", "代码", "质量"]);
        assert_eq!(pieces("レビューしてバグを直すときに"), ["レビュ", "ビュー", "バグ", "直す"]);
        assert_eq!(pieces("語"), [""; 0]);
    }

    #[test]
    fn runs_are_all_of_the_text() {
        let parts = Vec::from_iter(runs("用Go写, é测试").flat_map(|run| [run.spaced, run.unspaced]));
        assert_eq!(parts, ["", "用", "Go", "写", ", é", "测试"]);
    }
}
