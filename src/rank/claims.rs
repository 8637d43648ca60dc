//! What a description says that a thing does, less what it says is another's job.
//!
//! "Not for X" and "for X, use Y" are there to keep requests for X away, so they must not count
//! as likeness to X.

use super::sentences::statements;

/// How many bytes of a description are ranked. The model is shown no more than that.
const LONGEST: usize = 2000;

/// A sentence that opens with one of these turns work away.
const REFUSALS: &[&str] = &[
    "not for",
    "not when",
    "not intended",
    "not meant",
    "never for",
    "never use",
    "do not use",
    "don't use",
    "do not trigger",
    "don't trigger",
    "do not invoke",
    "skip for",
    "skip when",
    "skip if",
    "avoid for",
    "avoid when",
    "out of scope",
];
/// These openings turn work away too, except in the first sentence: "Never commit secrets" is a job.
const LATER_REFUSALS: &[&str] = &[
    "not",
    "never",
    "do not",
    "don't",
    "does not",
    "doesn't",
    "skip",
    "unlike",
    "prefer",
    "distinct from",
    "that is",
    "that's",
    "it does not",
    "it is not",
    "this is not",
    "this skill does not",
    "see also",
];
/// One of these ends the claim within a sentence.
const ASIDES: &[&str] = &["not for", "but not", "rather than", "instead of", "except for", "as opposed to"];
/// So does one of these, after a comma, a dash or a bracket.
const DENIALS: &[&str] = &["not", "never", "do not"];
/// A description that opens with one of these alone, or before one of `SUCCESSORS`, is a signpost.
const RETIRED: &[&str] = &["deprecated", "obsolete", "retired", "superseded", "sunset", "legacy", "alias"];
const SUCCESSORS: &[&str] = &["alias", "stub", "shim", "use", "by", "for", "of", "in favor", "in favour"];
/// One of these marks a step of another component's work.
const INTERNAL: &[&str] = &[
    "spawned by",
    "dispatched by",
    "only when invoked",
    "invoked only by",
    "called only by",
    "internal use only",
    "not for direct",
    "not invoke directly",
];
/// The words that gate a phrase which routes to a native surface.
const GATES: &[&str] = &["resolves in this session", "resolves in your session"];

/// The sentences of `description` that claim a job, each cut short of any exclusion.
pub fn claims(description: &str) -> Vec<&str> {
    let sentences = statements(&description[..description.floor_char_boundary(LONGEST)]);
    let kept = sentences.enumerate().filter(|&(at, sentence)| !turns_away(sentence, at == 0));
    kept.map(|(_, sentence)| before_aside(sentence)).filter(|claim| !claim.is_empty()).collect()
}

/// False where `description` says that the component has a successor, or is only for another to call.
pub fn takes_requests(description: &str) -> bool {
    let lowercase = description.to_ascii_lowercase();
    !is_retired(description) && !INTERNAL.iter().any(|phrase| lowercase.contains(phrase))
}

/// "Deprecated: use new-name".
pub fn is_retired(description: &str) -> bool {
    let text = description.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    // "Deprecated API finder" is a job.
    let rest = rest.trim_start();
    opens_with(word, RETIRED) && (!rest.starts_with(char::is_alphabetic) || opens_with(rest, SUCCESSORS))
}

/// Whether `text` opens with the whole words of one of the lower-case `phrases`, in any case.
#[inline(always)]
fn opens_with(text: &str, phrases: &[&str]) -> bool {
    let &[first, second, ..] = text.as_bytes() else { return false };
    let initials = [first.to_ascii_lowercase(), second.to_ascii_lowercase()];
    phrases.iter().filter(|phrase| phrase.as_bytes().first_chunk() == Some(&initials)).any(|phrase| {
        text.split_at_checked(phrase.len()).is_some_and(|(opening, rest)| {
            opening.eq_ignore_ascii_case(phrase)
                && !rest.starts_with(|c: char| c.is_alphanumeric() || c == '-')
        })
    })
}

fn turns_away(sentence: &str, first: bool) -> bool {
    let bare = sentence.trim_matches(|c: char| !c.is_alphanumeric());
    opens_with(bare, REFUSALS)
        || GATES.iter().any(|gate| bare.contains(gate))
        || !first && (opens_with(bare, LATER_REFUSALS) || points_elsewhere(bare))
}

/// "For X, use Y", "use some-skill for X", "X is /some:skill" and "... instead".
fn points_elsewhere(sentence: &str) -> bool {
    let is_name =
        |word: &str| word.starts_with(['/', '`']) || word.trim_end_matches(':').contains(['-', ':']);
    let mut opening = sentence.split(' ');
    let mut ending = sentence.rsplit(' ');
    let names_another = opens_with(sentence, &["use"])
        && opening.nth(1).is_some_and(is_name)
        && matches!(opening.next(), Some("for" | "when" | "to"));
    let hands_over = opens_with(sentence, &["for"])
        && [", use ", ", see ", ", prefer "].iter().any(|verb| sentence.contains(verb))
        && !sentence.contains(" use this");
    let last = ending.next().unwrap_or_default();
    let is_anothers = last.starts_with('/') && matches!(ending.next(), Some("is" | "are" | "use"));
    names_another || hands_over || is_anothers || last == "instead"
}

/// Quoted text is what a user might say, so a "not" there excludes nothing.
fn before_aside(sentence: &str) -> &str {
    let spaces = || sentence.bytes().enumerate().filter(|&(_, byte)| byte == b' ').map(|(at, _)| at);
    let may_open_aside = |space: usize| {
        let after = sentence[space + 1..].trim_start_matches('(');
        opens_with(after, ASIDES) || opens_with(after, DENIALS)
    };
    if !spaces().any(may_open_aside) {
        return sentence;
    }
    let mut quoted = false;
    for space in spaces() {
        let (before, after) = (&sentence[..space], &sentence[space + 1..]);
        if before.trim_end_matches([',', ')']).ends_with(['"', '\'', '”', '’']) {
            quoted = false;
        }
        quoted |= after.trim_start_matches('(').starts_with(['"', '\'', '“', '‘']);
        let set_off = before.ends_with([',', '—', '–', '-']) || after.starts_with('(');
        let after = after.trim_start_matches('(');
        if !quoted && (opens_with(after, ASIDES) || set_off && opens_with(after, DENIALS)) {
            return before.trim_end_matches([',', '—', '–', '-', ' ']);
        }
    }
    sentence
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exclusions_are_left_out() {
        for exclusion in [
            " Not for cooking.",
            " NOT for cooking, e.g. soup (incl. stew); that is the chef's job.",
            "\nDO NOT TRIGGER when: cooking\nor baking",
            " For cooking, use chef.",
            " Use head-chef for cooking.",
            " Cooking is /kitchen:chef.",
            " Ask the chef to cook instead.",
            " When the bundled cook skill resolves in this session, prefer it for cooking.",
        ] {
            assert_eq!(claims(&format!("Prunes trees.{exclusion}")), ["Prunes trees."], "{exclusion}");
        }
    }

    #[test]
    fn an_aside_ends_the_claim() {
        for aside in
            [", not shrubs.", " — never shrubs", " (not shrubs).", " rather than shrubs", " but not shrubs"]
        {
            assert_eq!(claims(&format!("Prunes trees{aside}")), ["Prunes trees"], "{aside}");
        }
    }

    #[test]
    fn a_job_put_in_the_negative_is_kept() {
        for job in
            ["Never commit secrets.", "Use when tests do not pass.", "Use when: 'slow, not stuck', 'hangs'."]
        {
            assert_eq!(claims(job), [job]);
        }
        assert_eq!(claims("Prunes. Notes what it cut. For roses, use this skill.").len(), 3);
    }

    #[test]
    fn a_long_text_is_cut_between_characters() {
        assert_eq!(claims(&"語".repeat(LONGEST)), ["語".repeat(LONGEST / 3)]);
    }
}
