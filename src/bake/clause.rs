//! A person's words, fitted into the sentence around them.

use crate::sys::text;

/// First words that are no names, so that their capital can go. Any other word keeps what was typed.
const COMMON: &str = "a all an any anything big both broad bug bugs build changes check checks code create \
    deep different diffs each edit every everyday everything fast files final find finding fix fixes full \
    general generic how it its just large light local long manual many mine more most multi my new no \
    not one only open other our ours plain pre post pull quick real review reviews routine run same security \
    short simple single small some team test tests that the their theirs these they this those three two we \
    what whatever when where whole work writing you your yours";

/// One side's job as a clause that can follow "for". It holds no full stop, which is where a phrase
/// ends, and no `---`, which is where Claude Code ends the frontmatter.
pub fn job(typed: Option<&String>) -> Option<String> {
    let mut line = text::one_line(typed?);
    while line.contains("---") {
        line = line.replace("---", "--");
    }
    let line = line.trim_end_matches(['.', ';', ',', ':', '!', '。', ' ']);
    let leads = ["for ", "use it for ", "prefer it for ", "use this skill for ", "this skill for "];
    let after = |lead: &&str| line.split_at_checked(lead.len()).filter(|it| it.0.eq_ignore_ascii_case(lead));
    let line = leads.iter().find_map(after).map_or(line, |(_, rest)| rest);
    let (mut words, mut after_stop) = (Vec::new(), true);
    for word in line.split(' ') {
        let word = if after_stop { uncapitalised(word) } else { word.to_owned() };
        let word = match word.strip_suffix('.') {
            None => word,
            Some("vs") => "vs".to_owned(),
            Some(stem) if stem.contains('.') && stem.len() <= 4 || stem == "etc" => format!("{word},"),
            Some(stem) => format!("{stem};"),
        };
        after_stop = word.ends_with(';');
        words.push(word);
    }
    (!line.is_empty()).then(|| words.join(" "))
}

/// `words` with a capital, unless they open with one of `names` or with something that looks like code.
pub fn capitalised(words: &str, names: [&str; 2]) -> String {
    let first = words.split([' ', ',', '\'', ':']).next().unwrap_or_default().trim_end_matches('.');
    let is_word = first.chars().all(char::is_lowercase) && !names.contains(&first);
    if is_word { text::capitalised(words) } else { words.to_owned() }
}

/// `words` as they go on after a colon or a preposition.
pub fn uncapitalised(words: &str) -> String {
    let first = words.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let lower = first.to_ascii_lowercase();
    let is_inflected = lower.len() > 6 && ["ing", "ed", "ly"].iter().any(|end| lower.ends_with(end));
    let is_common = is_inflected || COMMON.split(' ').any(|word| word == lower);
    // `A/B tests` and `IT` are written so wherever they stand.
    let is_title_case = first == text::capitalised(&lower) && !words[first.len()..].starts_with(['/', '.']);
    if is_common && is_title_case { lower + &words[first.len()..] } else { words.to_owned() }
}

/// `typed` on one line, with one mark at its end.
pub fn closed(typed: &str) -> String {
    let line = text::one_line(typed);
    let line = line.trim_end_matches([';', ',', ':', ' ']);
    if ends_sentence(line) { line.to_owned() } else { format!("{line}.") }
}

/// Whether another sentence can follow `words` with only a space between.
pub fn ends_sentence(words: &str) -> bool {
    let bare = words.trim_end().trim_end_matches(['"', '\'', ')', ']', '”', '’', '*']);
    bare.ends_with(['.', '!', '?', '…', '。', '！', '？', ':', ';', ','])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_follows_for_however_it_was_typed() {
        for (typed, fitted) in [
            ("A quick bug hunt.", "a quick bug hunt"),
            ("For Reviewing one diff!", "reviewing one diff"),
            ("Use it for one file. The rest is ours.", "one file; the rest is ours"),
            ("Python files, e.g. tests", "Python files, e.g., tests"),
            ("A/B tests", "A/B tests"),
            ("IT audits", "IT audits"),
            ("Spring apps", "Spring apps"),
        ] {
            assert_eq!(job(Some(&typed.to_owned())).unwrap(), fitted);
        }
    }

    #[test]
    fn a_reason_becomes_one_closed_sentence() {
        for (typed, fitted) in [
            ("ours goes deeper", "Ours goes deeper."),
            ("prune is \"quick.\"", "prune is \"quick.\""),
            ("code-review is shallow;", "code-review is shallow."),
            ("Why not?", "Why not?"),
        ] {
            assert_eq!(capitalised(&closed(typed), ["prune", "hedge"]), fitted);
        }
    }
}
