//! A recheck trigger names an event. A date says nothing about whether anything has changed.

/// Words that can stand around a date without naming an event.
const LINKS: &str = "a after an around at before by each early end every from in late mid next of on the \
    until one two three six recheck review";
const TIMES: &str = "january february march april may june july august september october november december \
    jan feb mar apr jun jul aug sep sept oct nov dec q1 q2 q3 q4 h1 h2 \
    day days week weeks month months quarter year years tomorrow";

/// Fails, with the words for a person, unless a new ruling may have this trigger.
pub fn check_trigger(trigger: &str) -> Result<(), &'static str> {
    match trigger.trim() {
        "" => Err("the trigger is blank; name the event that should reopen this ruling"),
        text if is_bare_date(text) || is_worded_date(text) => Err(
            "the trigger is only a date; name an event that someone could observe, such as a release that changes the built-in",
        ),
        _ => Ok(()),
    }
}

fn is_gap(c: char) -> bool {
    !c.is_alphanumeric() && c != '_'
}

/// The forms that the Python tool refuses: `2027`, `by 2027-03`, `(2027-03-01)`.
pub(super) fn is_bare_date(trigger: &str) -> bool {
    let text = trigger.trim_matches(is_gap);
    let after = |word: &str| {
        let (start, rest) = text.split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word).then_some(rest)
    };
    let date = ["by", "after", "before", "on", "from"].into_iter().find_map(after).unwrap_or(text);
    let date = date.trim_start_matches(is_gap);
    date.chars().all(|c| c.is_ascii_digit() || c == '-')
        && [4, 2, 2].starts_with(&date.split('-').map(str::len).collect::<Vec<_>>())
}

/// Dates in other words: `March 2027`, `2027/01/01`, `in six months`.
pub(super) fn is_worded_date(trigger: &str) -> bool {
    let mut words = trigger.split(is_gap).filter(|word| !word.is_empty());
    let among = |list: &str, word: &str| list.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    let is_number = |word: &str| {
        let ending = word.trim_start_matches(|c: char| c.is_ascii_digit());
        ending != word && (ending.is_empty() || among("st nd rd th", ending))
    };
    let is_year = |word: &str| word.len() == 4 && word.parse::<u16>().is_ok_and(|year| year >= 2000);
    words.clone().all(|word| is_number(word) || among(LINKS, word) || among(TIMES, word))
        && words.any(|word| is_year(word) || among(TIMES, word))
}
