//! Governance that one project has and another shows the want of.
//!
//! A transplant takes two sentences: one that states a mechanism, and one in another project that
//! admits the problem which that mechanism solves. Silence about a mechanism is never a want of it.

use std::path::PathBuf;
use std::sync::Arc;

use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Serialize;
use strum::{Display, VariantArray};

use super::prose::{self, Excerpt, Zone};
use crate::model::{Document, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, Display, VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum Mechanism {
    #[strum(to_string = "gate")]
    Gate,
    #[strum(to_string = "verdict set")]
    VerdictSet,
    #[strum(to_string = "verification axes")]
    VerificationAxes,
    #[strum(to_string = "reviewer roles")]
    ReviewerRoles,
}

const CHECK: &str = r"\b(tests?|lint\w*|checks?|ci|builds?|scripts?|validat\w+|verif\w+|audits?|reviews?)\b";
const RELEASE: &str = r"\b(merg|commit|push|releas|deploy|ship|publish)\w*";
const REVIEW: &str = r"\b(review|audit|verif|evaluat|check|assess|judg|approv|validat|scor)\w*";
const VERDICT: &str = r"(pass|fail|warn|block|approv|reject|accept|revis|hold|defer|escalat|conditional|ship|go\b|no.go|needs?.|request.changes|green|red\b|amber|confirm|refut|inconclusive)[\w-]*";

impl Mechanism {
    /// The problem that it solves.
    pub fn problem(self) -> &'static str {
        match self {
            Mechanism::Gate => "a check that nothing enforces",
            Mechanism::VerdictSet => "reviews with no fixed outcome",
            Mechanism::VerificationAxes => "checks with no agreed coverage",
            Mechanism::ReviewerRoles => "work that no second reader sees",
        }
    }

    /// Ways to state the mechanism. A sentence has to match every pattern of one way.
    fn statements(self) -> Ways {
        let verdicts = format!(r#"\b{VERDICT}[`*"]*\s*(/|\||,|or|, or)\s*[`*"]*{VERDICT}"#);
        let ways: &[&[&str]] = match self {
            Mechanism::Gate => &[
                &[
                    r"\bexit(s|ing)?( with)?( codes?| status)?[ :=`*]+([1-9]|non-?zero)|\bnon-?zero exit",
                    r"\b(gates?|block\w*|fail\w*|refus\w+|stops?|hooks?|checks?|ci)\b",
                ],
                &[
                    r"\b(gates?|hooks?|ci)\b",
                    r"\b(blocks?|refuses?|rejects?|prevents?|must pass|fails the|enforce[sd])\b",
                ],
                &[CHECK, r"\b(blocks?|blocked|refuses?|refused)\b", RELEASE],
            ],
            Mechanism::VerdictSet => &[
                &[r"\bverdicts?\b", r"\bone of\b|(?-i:\b[A-Z_]{2,}\b\W+(or )?\W*[A-Z_]{2,}\b)"],
                &[&verdicts, r"\b(verdicts?|outcomes?|one of|ends? (in|with))\b"],
                &[&verdicts, REVIEW, r"(?-i:\b[A-Z]{4,}\b)"],
            ],
            Mechanism::VerificationAxes => &[&[
                r"\b(axes|axis|dimensions|lenses|rubric|criteria)\b",
                REVIEW,
                r":|\b(two|three|four|five|six|seven|\d)\b",
            ]],
            Mechanism::ReviewerRoles => &[
                &[r"\b(personas?|roles?)\b", r"\breview\w*"],
                &[
                    r"\b(challenger|devil.s advocate|red.team|s[ck]eptic|(second|independent|adversarial|two|three) reviewers?)\b",
                ],
            ],
        };
        Ways::new(ways)
    }

    /// Ways to admit its problem.
    fn admissions(self) -> Ways {
        let ways: &[&[&str]] = match self {
            Mechanism::Gate => &[
                &[
                    r"\b(by hand|manual(ly)?|remember to|forg[eo]t\w*|honou?r system|skip(s|ped)?)\b",
                    CHECK,
                    RELEASE,
                ],
                &[
                    r"\b(nothing|no (gate|ci|check|hook))\b.{0,30}\b(stops?|blocks?|prevents?|enforces?|checks?|catches)\b",
                ],
                &[
                    r"\b(no|without an?) (\w+ )?gate\b|\bnot enforced\b|\bunenforced\b|\bslips?(ped)? (through|into)\b",
                ],
                &[
                    r"\b(broken|failing|untested|unchecked|bad)\b",
                    r"\b(gets?|got|keeps?|often|sometimes|still|anyway)\b",
                    RELEASE,
                ],
                &[
                    r"\b(even (if|when|though)|regardless of|despite|without (any |running )?)",
                    CHECK,
                    r"\b(merged|released|deployed|shipped|published|go(es)? out)\b",
                ],
            ],
            Mechanism::VerdictSet => &[
                &[
                    REVIEW,
                    r"\b(free.?(form|text)|no (clear |fixed |standard |agreed )?(verdict|outcome|decision)s?|inconsistent\w*|ambiguous|vague)\b",
                ],
                &[
                    r"\b(unclear|hard to tell|nobody knows|can.?t tell|cannot tell|never clear)\b.{0,20}\b(whether|if)\b",
                    r"\b(pass|approv|accept|block|review)\w*",
                ],
            ],
            Mechanism::VerificationAxes => &[
                &[
                    REVIEW,
                    r"\b(ad.hoc|no (\w+ )?(checklist|criteria|rubric|axes)|(often|sometimes|keeps?|tends? to) miss\w*|whatever (they|comes))\b",
                ],
                &[r"\b(we|reviews?|reviewers?) only (check|test|verif|look)\w*"],
            ],
            Mechanism::ReviewerRoles => &[
                &[
                    r"\b(self.(review|approv|merg)\w*|(review|approve|merge)s? (their|his|her|its|my|our) own|unreviewed|rubber.stamp\w*)\b",
                ],
                &[
                    r"\b(nobody|no one)( else)? reviews?\b|\bno (second |independent |code )?reviewers?\b|\b(only one|a single) reviewer\b|\bwithout (a |any )?review\b",
                ],
            ],
        };
        Ways::new(ways)
    }
}

struct Ways(Vec<Vec<Regex>>);

impl Ways {
    fn new(ways: &[&[&str]]) -> Ways {
        let compile = |pattern: &&str| {
            RegexBuilder::new(pattern).case_insensitive(true).build().expect("the patterns are fixed")
        };
        Ways(ways.iter().map(|way| way.iter().map(compile).collect()).collect())
    }

    fn fit(&self, sentence: &str) -> bool {
        self.0.iter().any(|way| way.iter().all(|pattern| pattern.is_match(sentence)))
    }
}

/// "Never merge without review" is a rule, not a confession.
const FORBIDS: &[&[&str]] =
    &[&[r"^\W*(never|do not|don't|avoid)\b|\b(must not|may not|is forbidden|not allowed)\b"]];
/// "There is no gate that blocks it" states no gate.
const LACKS: &[&[&str]] = &[
    &[r"\b(there (is|are) no|ha(s|ve) no|lacks?|todo|wish|not yet|not enforced)\b"],
    &[r"\bno (\w+ )?(gates?|ci|hooks?|verdicts?|criteria|rubric|axes|reviewers?|roles?)\b"],
    &[r"\b(nothing|does not|doesn.t|never) (\w+ )?(block|stop|prevent|enforce|refuse)"],
];

/// A sentence in a project's own words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Quotation {
    pub track: String,
    #[serde(flatten)]
    pub place: Place,
    pub quote: String,
}

/// One file of a project, read whole.
#[derive(Clone, Debug)]
pub struct ProjectDoc {
    pub path: PathBuf,
    pub document: Arc<Document>,
}

impl ProjectDoc {
    pub fn lines(&self) -> usize {
        self.document.text.lines().count()
    }
}

#[derive(Clone, Debug)]
pub struct Track {
    pub name: String,
    pub read: Vec<ProjectDoc>,
    /// What was not opened, and may hold any mechanism.
    pub unverified: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Transplant {
    pub mechanism: Mechanism,
    /// Where the mechanism is stated.
    pub from: Quotation,
    /// Where the problem is admitted.
    pub to: Quotation,
}

pub fn find(tracks: &[Track]) -> Vec<Transplant> {
    if tracks.is_empty() {
        return Vec::new();
    }
    let sentences: Vec<Vec<Quotation>> = tracks.iter().map(sentences).collect();
    let (forbids, lacks) = (Ways::new(FORBIDS), Ways::new(LACKS));
    let mut transplants = Vec::new();
    for &mechanism in Mechanism::VARIANTS {
        let (stated, admitted) = (mechanism.statements(), mechanism.admissions());
        let admits = |one: &&Quotation| admitted.fit(&one.quote) && !forbids.fit(&one.quote);
        let states = |one: &&Quotation| stated.fit(&one.quote) && !lacks.fit(&one.quote);
        let has: Vec<Option<&Quotation>> = sentences.iter().map(|own| own.iter().find(states)).collect();
        let lacking = sentences.iter().zip(&has).filter(|(_, has)| has.is_none());
        for to in lacking.filter_map(|(own, _)| own.iter().find(admits)) {
            let donors = has.iter().flatten().copied().cloned();
            transplants.extend(donors.map(|from| Transplant { mechanism, from, to: to.clone() }));
        }
    }
    transplants
}

fn sentences(track: &Track) -> Vec<Quotation> {
    let mut sentences = Vec::new();
    for file in &track.read {
        let excerpts = prose::excerpts(&file.document);
        for (index, excerpt) in excerpts.iter().enumerate().filter(|(_, one)| one.zone == Zone::Prose) {
            for (line, sentence) in excerpt.sentences() {
                // A sentence that ends in a colon goes on in the list below it.
                let introduces = |item: &&Excerpt| sentence.ends_with(':') && item.lead_in == excerpt.text;
                let items = excerpts[index + 1..].iter().take_while(introduces).take(12);
                let items: Vec<String> = items.map(|item| prose::quote(item.text)).collect();
                sentences.push(Quotation {
                    track: track.name.clone(),
                    place: Place { path: file.path.clone(), line: Some(line) },
                    quote: prose::quote(&format!("{sentence} {}", items.join(" / "))),
                });
            }
        }
    }
    sentences
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles() {
        for mechanism in Mechanism::VARIANTS {
            assert!(!mechanism.statements().fit("") && !mechanism.admissions().fit(""), "{mechanism}");
        }
        assert!(!Ways::new(FORBIDS).fit("") && !Ways::new(LACKS).fit(""));
    }
}
