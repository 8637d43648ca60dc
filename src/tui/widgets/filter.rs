//! Which rows of a list fit what was typed after `/`. `reference/keys.md` gives the syntax.

/// How well each key fits `query`; `None` for one that does not.
pub fn fits(query: &str, keys: &[String]) -> Vec<Option<usize>> {
    // A backslash keeps a space inside its word. No typed text holds a NUL.
    let query = query.replace("\\ ", "\0");
    let words: Vec<_> =
        query.split_whitespace().map(QueryWord::parse).filter(|word| !word.text.is_empty()).collect();
    let fits = |bare| -> Vec<Option<usize>> {
        keys.iter().map(|key| words.iter().map(|word| word.fit(key, bare)).sum()).collect()
    };
    // Long keys hold almost any few letters in order, so fuzzy fits count only where there is no literal one.
    let literal = fits(Anchor::Anywhere);
    if literal.iter().any(Option::is_some) { literal } else { fits(Anchor::Scattered) }
}

/// Where a word must stand in a key.
#[derive(Clone, Copy)]
enum Anchor {
    Whole,
    Start,
    End,
    Anywhere,
    /// Its letters come in order, with any others between them.
    Scattered,
}

struct QueryWord {
    text: String,
    /// `None` for a word with no sign before or after it.
    place: Option<Anchor>,
    excludes: bool,
}

impl QueryWord {
    fn parse(typed: &str) -> QueryWord {
        let excludes = typed.starts_with('!');
        let signed = typed.strip_prefix('!').unwrap_or(typed);
        let rest = signed.strip_prefix(['^', '\'']).unwrap_or(signed);
        let before_end = rest.strip_suffix('$').filter(|text| !text.ends_with('\\'));
        let place = match (signed.starts_with('^'), before_end) {
            (true, Some(_)) => Some(Anchor::Whole),
            (true, None) => Some(Anchor::Start),
            (false, Some(_)) => Some(Anchor::End),
            (false, None) => (excludes || signed.starts_with('\'')).then_some(Anchor::Anywhere),
        };
        let unescape = |text: String, sign: &str| text.replace(&format!("\\{sign}"), sign);
        let text =
            ["!", "^", "'", "$"].into_iter().fold(before_end.unwrap_or(rest).replace('\0', " "), unescape);
        QueryWord { text, place, excludes }
    }

    /// Case counts only in a word with a capital. A word with no sign is looked for as `bare` says.
    fn fit(&self, key: &str, bare: Anchor) -> Option<usize> {
        let text = self.text.as_str();
        let key = if text.contains(char::is_uppercase) { key } else { &key.to_lowercase() };
        // Best at the start of the key, and next best at the start of one of its words.
        let score =
            |at: usize| usize::from(at == 0) + usize::from(!key[..at].ends_with(char::is_alphanumeric));
        let fit = match self.place.unwrap_or(bare) {
            Anchor::Whole => (key == text).then_some(0),
            Anchor::Start => key.starts_with(text).then_some(0),
            Anchor::End => key.ends_with(text).then_some(0),
            Anchor::Anywhere => key.match_indices(text).map(|(at, _)| score(at)).max(),
            Anchor::Scattered => {
                let mut letters = key.char_indices();
                let mut next =
                    |wanted| letters.by_ref().enumerate().find(|(_, (_, letter))| *letter == wanted);
                text.chars()
                    .map(|wanted| next(wanted).map(|(gap, (at, _))| score(at) + 2 * usize::from(gap == 0)))
                    .sum()
            }
        };
        if self.excludes { fit.is_none().then_some(0) } else { fit }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_sign_narrows_as_the_manual_says() {
        let keys = ["code-review", "Review $5", "Écrire 10x"].map(String::from);
        let cases = [
            ("review", "01"),
            ("Review", "1"),
            ("^review", "1"),
            ("review$", "0"),
            ("^code-review$", "0"),
            ("review !code", "1"),
            ("cdrv", "0"),
            ("'cdrv", ""),
            ("re", "012"),
            ("écr 10x", "2"),
            ("w\\ \\$", "1"),
            ("! ^", "012"),
        ];
        for (query, rows) in cases {
            let fitting = std::iter::zip('0'.., super::fits(query, &keys)).filter(|(_, fit)| fit.is_some());
            assert_eq!(fitting.map(|(row, _)| row).collect::<String>(), rows, "{query}");
        }
    }
}
