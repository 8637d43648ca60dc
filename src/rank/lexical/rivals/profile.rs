//! What one component is for, read so that it can be told from its siblings.

use rustc_hash::{FxHashMap, FxHashSet};

use super::vocabulary::{self, Pick, telling};
use crate::rank::claims::{claims, takes_requests};
use crate::rank::lexical::vector::Bag;
use crate::rank::text::Text;
use crate::rank::words::{Term, TermSpan, spaced};

/// A sentence that this many different descriptions hold is boilerplate.
const BOILERPLATE: usize = 3;
/// A description says what it is made for within this many words.
const OPENING_WORDS: usize = 8;
/// These marks part the requests that a sentence lists.
const MARKS: [char; 14] = [',', ':', ';', '"', '(', ')', '—', '“', '”', '、', '，', '：', '「', '」'];

/// How the jobs of two components stand to each other, whatever words they share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// Nothing tells them apart.
    Same,
    /// One is made for a language or a product, or dwells on a subject, and the other does not.
    Narrower,
    /// Each is named for a subject that the other never mentions.
    Specialists,
    /// They are made for different languages, vendors or targets.
    Siblings,
    Opposites,
}

/// What a whole set of descriptions shows about the words in each.
pub struct Usage<'a> {
    /// Each sentence of boilerplate, with the number of descriptions that hold it.
    repeats: FxHashMap<&'a str, usize>,
    /// The terms that are mostly capitalised within a sentence, as the name of a product is.
    proper: FxHashSet<Term>,
}

/// A sentence that claims a job, with its terms.
pub struct Claim<'a> {
    text: &'a str,
    tokens: Vec<TermSpan>,
}

impl<'a> Claim<'a> {
    /// None for a description that takes no requests. "Run it after tag-release" claims no releases,
    /// so the words of another's name among `names` are left out.
    pub fn all(text: &'a Text, names: &FxHashSet<&str>) -> Vec<Claim<'a>> {
        let read = |claim: &'a str| {
            let is_anothers = |token: &TermSpan| {
                let word = hyphenated_word(claim, token);
                word.contains('-') && word != text.name && names.contains(word)
            };
            let mut tokens = telling(claim);
            if claim.contains('-') {
                tokens.retain(|token| !is_anothers(token));
            }
            Claim { text: claim, tokens }
        };
        let kept = if takes_requests(&text.description) { claims(&text.description) } else { Vec::new() };
        kept.into_iter().map(read).collect()
    }

    /// Its clauses of two terms or more: "review a diff", "check for leaked secrets".
    fn requests(&self) -> impl Iterator<Item = Vec<Term>> {
        let is_joined = |one: &TermSpan, next: &TermSpan| {
            let gap = self.text.get(one.bytes.end..next.bytes.start).unwrap_or_default();
            !gap.contains(MARKS) && ![" or ", " and ", "' "].iter().any(|word| gap.contains(word))
        };
        let clauses =
            self.tokens.chunk_by(is_joined).map(|clause| sorted(clause.iter().map(|token| token.term)));
        clauses.filter(|terms| terms.len() > 1)
    }
}

impl<'a> Usage<'a> {
    pub fn of(texts: &[Text], claims: &[Vec<Claim<'a>>]) -> Usage<'a> {
        let (mut seen, mut repeats) = (FxHashSet::default(), FxHashMap::default());
        let mut capitals = FxHashMap::<Term, i32>::default();
        let different = std::iter::zip(texts, claims).filter(|(text, _)| seen.insert(&text.description));
        for claim in different.flat_map(|(_, claims)| claims) {
            *repeats.entry(claim.text).or_default() += 1;
            for token in &claim.tokens {
                let spelling = &claim.text[token.bytes.clone()];
                // Neither the capital that opens a sentence says anything, nor those of an abbreviation.
                let vote =
                    match (spelling.contains(char::is_uppercase), spelling.contains(char::is_lowercase)) {
                        (false, _) => -1,
                        (true, has_lowercase) => i32::from(has_lowercase && token.bytes.start > 0),
                    };
                *capitals.entry(token.term).or_default() += vote;
            }
        }
        repeats.retain(|_, holders| *holders >= BOILERPLATE);
        let proper = capitals.into_iter().filter(|&(_, votes)| votes > 0).map(|(term, _)| term);
        Usage { repeats, proper: proper.collect() }
    }
}

#[derive(Default)]
pub struct Profile {
    /// Each use of a term in its description, sorted.
    described: Vec<Term>,
    /// Sorted.
    name: Vec<Term>,
    /// The terms of its name that its description bears out.
    subjects: Vec<Term>,
    /// The subjects that are proper names.
    products: Vec<Term>,
    /// What it is made for.
    targets: Vec<Pick>,
    sides: Vec<Pick>,
    /// The words of its name, as they are spelled.
    spelled: Vec<String>,
    requests: Vec<Vec<Term>>,
}

impl Profile {
    /// With the words by which it is compared, of which a text that claims nothing has none.
    pub fn read(text: &Text, claims: &[Claim], usage: &Usage) -> (Profile, Bag) {
        let mut bag = Bag::default();
        let Some(opening) = claims.first() else { return (Profile::default(), bag) };
        let name_tokens = telling(&spaced(&text.name));
        let share =
            |claim: &Claim| usage.repeats.get(claim.text).map_or(1.0, |&holders| (holders as f32).powi(-2));
        for (tokens, count) in
            claims.iter().map(|claim| (&claim.tokens, share(claim))).chain([(&name_tokens, 1.0)])
        {
            bag.add_words(tokens, count);
            bag.add_terms(tokens.iter().filter_map(|token| vocabulary::topic(token.term)), count);
        }

        let name = sorted(name_tokens.iter().map(|token| token.term));
        let mut described =
            Vec::from_iter(claims.iter().flat_map(|claim| &claim.tokens).map(|token| token.term));
        described.sort_unstable();
        let subjects: Vec<Term> = name.iter().copied().filter(|term| described.contains(term)).collect();
        let own = claims.iter().filter(|claim| !usage.repeats.contains_key(claim.text));
        let profile = Profile {
            products: subjects.iter().copied().filter(|term| usage.proper.contains(term)).collect(),
            subjects,
            described,
            targets: made_for(text, opening.text),
            sides: name.iter().copied().filter_map(vocabulary::side).collect(),
            spelled: spaced(&text.name).split_whitespace().map(str::to_lowercase).collect(),
            name,
            requests: sorted(own.flat_map(Claim::requests)),
        };
        (profile, bag)
    }

    pub fn relation(&self, other: &Profile) -> Relation {
        let both = |is_apart: fn(&Profile, &Profile) -> bool| is_apart(self, other) && is_apart(other, self);
        let is_one_family = self.name.iter().any(|term| other.name.contains(term));
        let is_bare = self.name.len() == 1 && other.name.len() == 1;
        if (is_one_family || is_bare) && Pick::conflict(&self.sides, &other.sides)
            || are_inverse(&self.spelled, &other.spelled)
        {
            Relation::Opposites
        } else if Pick::conflict(&self.targets, &other.targets)
            || both(|one, other| !other.holds(&one.products))
        {
            Relation::Siblings
        } else if both(|one, other| !other.holds(&one.subjects)) {
            Relation::Specialists
        } else if self.is_narrower_than(other) || other.is_narrower_than(self) {
            Relation::Narrower
        } else {
            Relation::Same
        }
    }

    /// How many of the requests that it lists have all their words in `other`.
    pub fn requests_met_by(&self, other: &Profile) -> usize {
        self.requests.iter().filter(|request| other.holds(request)).count()
    }

    fn holds(&self, terms: &[Term]) -> bool {
        terms.iter().all(|term| self.described.binary_search(term).is_ok() || self.name.contains(term))
    }

    fn is_narrower_than(&self, other: &Profile) -> bool {
        let dwells_on = |&subject: &Term| self.uses(subject) > (3 * other.uses(subject)).max(1);
        self.targets.iter().any(|pick| !other.targets.contains(pick))
            || self.products.iter().any(|product| !other.name.contains(product))
            || self.subjects.iter().any(dwells_on)
    }

    fn uses(&self, term: Term) -> usize {
        self.described.partition_point(|&other| other <= term)
            - self.described.partition_point(|&other| other < term)
    }
}

/// Whether two names differ only in direction, as `csv-to-json` and `json-to-csv` do, or by an undoing prefix.
fn are_inverse(one: &[String], other: &[String]) -> bool {
    let undoes =
        |long: &str, short: &str| ["de", "un"].iter().any(|prefix| long.strip_prefix(prefix) == Some(short));
    let mut differing = std::iter::zip(one, other).filter(|(ours, theirs)| ours != theirs);
    one.len() == other.len()
        && match (differing.next(), differing.next(), differing.next()) {
            (Some((a, b)), None, _) => undoes(a, b) || undoes(b, a),
            (Some((a, b)), Some((c, d)), None) => (a, b) == (d, c) && one.iter().any(|word| word == "to"),
            _ => false,
        }
}

/// The targets in its name, else the only one of its first sentence, else those in its plugin's name.
fn made_for(text: &Text, opening: &str) -> Vec<Pick> {
    let in_name = |name: &str| {
        let picks = Vec::from_iter(spaced(name).split(' ').flat_map(vocabulary::targets).copied());
        (!picks.is_empty()).then_some(picks)
    };
    let in_opening = || {
        let first = targets_in(opening, OPENING_WORDS).next()?;
        targets_in(opening, usize::MAX).all(|picks| picks == first).then(|| first.to_vec())
    };
    in_name(&text.name).or_else(in_opening).or_else(|| in_name(&text.group)).unwrap_or_default()
}

/// The targets among the first `words` of `prose`. Only a capital tells "Go" from "go", and "Spring" from "spring".
fn targets_in(prose: &str, words: usize) -> impl Iterator<Item = &'static [Pick]> {
    let all = prose
        .split(|c: char| !c.is_ascii_alphanumeric() && !"+#".contains(c))
        .filter(|word| !word.is_empty());
    let capitalised = all.take(words).filter(|word| word.contains(char::is_uppercase));
    capitalised.map(|word| vocabulary::targets(&word.to_lowercase())).filter(|picks| !picks.is_empty())
}

/// The token, with all that hyphens join to it.
fn hyphenated_word<'a>(text: &'a str, token: &TermSpan) -> &'a str {
    let is_inside = |letter: char| letter.is_ascii_alphanumeric() || letter == '-';
    let start = text[..token.bytes.start].trim_end_matches(is_inside).len();
    &text[start..text.len() - text[token.bytes.end..].trim_start_matches(is_inside).len()]
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items.dedup();
    items
}
