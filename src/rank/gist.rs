//! What is left of a text once case, punctuation and filler words are set aside.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// The stop words that can come and go without changing what a description promises. Negations, limits
/// ("only", "all"), order ("before") and direction ("from", "off") are not among them.
const FILLER: &str = "a about also am an and are as at be been being but by can could did do does etc for had \
    has have her here his how i if in into is it its itself just me my of on onto or our own please so some \
    such that the their them then there these they this those through to too upon us use used uses using very \
    via was we were what when whenever where whether which while who whose will with would you your";

static FILLER_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| FILLER.split(' ').collect());

/// Equal for two texts that differ only in case, spacing, punctuation and filler words.
///
/// Words are joined with nothing between them, so that `pre-landing` is `prelanding`, and a comma
/// changes nothing in a script that has no spaces.
pub fn gist(text: &str) -> String {
    let letters: Vec<char> = text.chars().flat_map(char::to_lowercase).collect();
    let spaced: String = (0..letters.len()).filter_map(|at| kept(&letters, at)).collect();
    let mut gist = String::with_capacity(spaced.len());
    for word in spaced.split(' ').map(uncontracted).filter(|word| !FILLER_WORDS.contains(word)) {
        // 1 and 2 are not 12.
        if gist.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            gist.push(' ');
        }
        gist.extend(word.chars().filter(|&letter| letter != '\''));
    }
    gist
}

/// The character at `at` if it carries meaning; a space for one that only parts words.
fn kept(letters: &[char], at: usize) -> Option<char> {
    let before = at.checked_sub(1).map_or(' ', |before| letters[before]);
    let after = letters.get(at + 1).copied().unwrap_or(' ');
    let counts = match letters[at] {
        ',' if before.is_numeric() && is_three_digits(&letters[at + 1..]) => return None,
        '\'' | '’' if before.is_alphabetic() && after.is_alphabetic() => return Some('\''),
        '.' => after.is_numeric() && !before.is_alphabetic(),
        '-' => after.is_numeric() && before.is_whitespace(),
        // C++ and C#, but not "build+test".
        '+' => (before.is_alphanumeric() || before == '+') && !after.is_alphabetic(),
        '#' => before.is_alphabetic(),
        '>' => before != '-',
        '<' | '=' | '%' | '$' => true,
        other => other.is_alphanumeric() || !is_punctuation(other),
    };
    Some(if counts { letters[at] } else { ' ' })
}

fn is_three_digits(letters: &[char]) -> bool {
    letters.iter().take(4).take_while(|letter| letter.is_numeric()).count() == 3
}

/// By list, so that an accent, a tone mark or a sign that we do not know counts as a change.
fn is_punctuation(sign: char) -> bool {
    sign.is_ascii()
        || sign.is_whitespace()
        || "¡«·»¿،؛؟।・→".contains(sign)
        || matches!(sign, '\u{2010}'..='\u{2027}' | '\u{3001}'..='\u{301f}' | '\u{ff01}'..='\u{ff65}')
}

/// `don't` is `do not`, and `it's` is `it is`, less their filler.
fn uncontracted(word: &str) -> &str {
    match word.split_once('\'') {
        _ if word == "cannot" || word.ends_with("n't") => "not",
        Some((first, "s" | "re" | "ve" | "ll" | "d" | "m")) if FILLER_WORDS.contains(first) => first,
        _ => word,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::tables;

    #[test]
    fn polish_leaves_the_gist() {
        for (old, new) in [
            ("Review code", "Review the code."),
            ("Pre-landing PR review (gstack)", "prelanding pr review: gstack!"),
            ("Use when you don't have a plan", "Use this if you do not have the plan"),
            ("It's the user’s diff, e.g. a PR", "It is the users diff — eg a `PR`"),
            ("Build & test 1,000 files", "Build and test 1000 files"),
            ("Lints C++.", "Lints \"C++\""),
            ("审查代码，提交更改。", "审查代码提交更改"),
            ("コードを確認、修正する", "「コード」を確認・修正する！"),
        ] {
            assert_eq!(gist(old), gist(new), "{new}");
        }
    }

    #[test]
    fn a_change_of_meaning_changes_it() {
        for word in ["not", "no", "never", "only", "without", "before", "after", "all", "don't", "must"] {
            assert_ne!(gist("Use to merge"), gist(&format!("Use to {word} merge")), "{word}");
        }
        for (old, new) in [
            ("Runs before a merge", "Runs after a merge"),
            ("Converts to PDF", "Converts from PDF"),
            ("Turns PDF into Word", "Turns Word into PDF"),
            ("Lints C", "Lints C++"),
            ("Lints C++", "Lints C#"),
            ("Python 3", "Python 2"),
            ("Waits 1.5 hours", "Waits 15 hours"),
            ("Steps 1, 2", "Steps 12"),
            ("Files > 5 MB", "Files < 5 MB"),
            ("Offset 5", "Offset -5"),
            ("审查代码", "不审查代码"),
            ("ไม่", "ไม้"),
        ] {
            assert_ne!(gist(old), gist(new), "{new}");
        }
    }

    #[test]
    fn no_filler_word_is_scored() {
        let stop_words: FxHashSet<&str> = tables::stop_words().collect();
        assert_eq!(Vec::from_iter(FILLER_WORDS.difference(&stop_words)), Vec::<&&str>::new());
    }
}
