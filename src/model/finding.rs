//! The one type in which every audit reports.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;
use strum::VariantArray;

use super::channel::{Channel, Concern, OPT_OUT, Stake};
use super::rule::{Rule, Severity};
use super::{Deferred, Facts, shell};
use crate::sys::text;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Place {
    /// From the repository's root for a file inside it; as the user would type it otherwise.
    #[serde(serialize_with = "slashed")]
    pub path: PathBuf,
    pub line: Option<usize>,
}

fn slashed<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&text::slashed(path))
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::slashed(&self.path))?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// The repository's config chose the severity.
    pub is_tuned: bool,
    /// What it is about.
    pub subject: String,
    /// With the rule, what a ruling refers to: the subject, and more where two findings have one subject.
    pub name: String,
    /// What tells it from a namesake, unless its first place does.
    pub distinction: Option<String>,
    /// The rule and name that it had while 0.1.0 called a component by another name than the host does.
    pub formerly: Option<(&'static Rule, String)>,
    /// The name that it would have if others had the same cause.
    pub shared_name: Option<String>,
    /// The place to fix, or the winner, first.
    pub places: Vec<Place>,
    /// What is wrong, and its consequence in the user's terms.
    pub detail: String,
    /// Lines that quote the files, shown beneath the detail.
    pub quotes: Option<Deferred<Vec<String>>>,
    pub fix: String,
    /// For a collision, which side runs.
    pub winner: Option<String>,
    pub facts: Facts,
    /// The file of the component that its fix would rename.
    pub to_rename: Option<PathBuf>,
    /// The ruled group that holds every member of its own.
    pub within: Option<RuledGroup>,
    /// `None` where it matters however the repository ships.
    pub concern: Option<Concern>,
}

/// A group of rivals that has a ruling: that ruling's name and fingerprint, and the group's members.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuledGroup {
    pub name: String,
    pub fingerprint: String,
    pub members: Vec<String>,
}

impl Finding {
    /// What reports for programs give as the winner where no side wins.
    pub const NO_WINNER: &str = "n/a";

    /// A finding with its rule's severity and fix.
    pub fn new(
        rule: &'static Rule,
        subject: impl Into<String>,
        facts: Facts,
        detail: impl Into<String>,
    ) -> Finding {
        let subject = subject.into();
        Finding {
            rule,
            severity: rule.severity,
            is_tuned: false,
            name: subject.clone(),
            subject,
            distinction: None,
            formerly: None,
            shared_name: None,
            places: Vec::new(),
            facts,
            detail: detail.into(),
            fix: rule.fix.to_owned(),
            winner: None,
            to_rename: None,
            quotes: None,
            within: None,
            concern: None,
        }
    }

    /// `error[rule-id]`.
    pub fn label(&self) -> String {
        format!("{}[{}]", self.severity, self.rule.id)
    }

    /// As many of its places as a reader wants, then a count. JSON has them all.
    pub fn first_places(&self) -> impl Iterator<Item = String> {
        const SHOWN: usize = 5;
        let more = self.places.len().saturating_sub(SHOWN);
        let shown = self.places.iter().take(SHOWN).map(Place::to_string);
        shown.chain((more > 0).then(|| format!("and {more} more")))
    }

    pub fn at(mut self, path: impl Into<PathBuf>, line: impl Into<Option<usize>>) -> Finding {
        self.places.push(Place { path: path.into(), line: line.into() });
        self
    }

    pub fn quoting(self, quotes: Vec<String>) -> Finding {
        self.quoting_later(|| quotes)
    }

    /// For quotes that take work, on findings that a report may only count.
    pub fn quoting_later(self, quotes: impl FnOnce() -> Vec<String> + Send + 'static) -> Finding {
        Finding { quotes: Some(Deferred::new(quotes)), ..self }
    }

    pub fn quotes(&self) -> &[String] {
        self.quotes.as_ref().map_or(&[], |quotes| quotes)
    }

    pub fn fix(mut self, fix: impl Into<String>) -> Finding {
        self.fix = fix.into();
        self
    }

    /// Adds to its fix the command that renames the component in `file`.
    pub fn offering_rename(mut self, file: &Path) -> Finding {
        self.fix +=
            &format!(" To rename it with its references and rulings: `{}`.", shell::rename_file(file));
        self.to_rename = Some(file.to_owned());
        self
    }

    pub fn severity(mut self, severity: Severity) -> Finding {
        self.severity = severity;
        self
    }

    /// Makes it a note, and says why after its detail.
    pub fn excused(mut self, why: &str) -> Finding {
        self.detail += &format!(" {why}");
        self.severity(Severity::Note)
    }

    pub fn concerning(mut self, channels: impl IntoIterator<Item = Channel>, stake: Stake) -> Finding {
        self.concern = Some(Concern { channels: channels.into_iter().collect(), stake, opt_out: None });
        self
    }

    /// The line of config that says that the repository does not use the channel that it concerns.
    pub fn opt_out(&self) -> Option<String> {
        self.concern.as_ref()?.opt_out.as_deref().map(Channel::setting)
    }

    /// Its fix for a reader who sees no other finding. A report gives the `opt_out` once for them all.
    pub fn whole_fix(&self) -> Cow<'_, str> {
        self.opt_out()
            .map_or(self.fix.as_str().into(), |line| format!("{} {OPT_OUT} `{line}`", self.fix).into())
    }

    pub fn tune(&mut self, severity: Severity) {
        (self.severity, self.is_tuned) = (severity, true);
    }

    /// Whether it fails a gate. Once tuned, only an error does; until then its audit says what it `usually` does.
    pub fn fails(&self, usually: bool) -> bool {
        if self.is_tuned { self.severity == Severity::Error } else { usually }
    }

    pub fn winner(mut self, winner: impl Into<String>) -> Finding {
        self.winner = Some(winner.into());
        self
    }

    /// `distinction` can become part of a stored name, so it is a fact and no wording.
    pub fn told_apart_by(mut self, distinction: impl ToString) -> Finding {
        self.distinction = Some(distinction.to_string());
        self
    }

    pub fn formerly(mut self, rule: &'static Rule, name: String) -> Finding {
        self.formerly = (rule != self.rule || name != self.name).then_some((rule, name));
        self
    }

    /// Each rule and name that a ruling on it may be filed under: its own, each that it would have among
    /// fewer or more namesakes or fellows, so that one which comes or goes reopens nothing, and its former one.
    pub fn keys(&self) -> impl Iterator<Item = (&'static str, Cow<'_, str>)> {
        self.keys_up_to(Naming::Fingerprint)
    }

    /// Its `keys` that are no longer than `longest`. A fingerprint can take reading whole files.
    pub fn keys_up_to(&self, longest: Naming) -> impl Iterator<Item = (&'static str, Cow<'_, str>)> {
        let others = Naming::VARIANTS
            .iter()
            .filter(move |&&naming| naming <= longest)
            .map(|&naming| self.named(naming));
        let names =
            std::iter::once(self.name.as_str().into()).chain(others.filter(|name| *name != self.name));
        let former = self.formerly.iter().map(|(rule, name)| (rule.id, name.into()));
        names.chain(self.shared_name.as_ref().map(Cow::from)).map(|name| (self.rule.id, name)).chain(former)
    }

    fn named(&self, naming: Naming) -> Cow<'_, str> {
        let place = || self.places.first().map(|place| text::slashed(&place.path));
        let distinction = || self.distinction.clone().or_else(place).filter(|it| *it != self.subject);
        let fingerprint = || self.facts.fingerprint()[..SHORT_FINGERPRINT].to_owned();
        let added = match naming {
            Naming::Subject => None,
            Naming::Distinction => distinction(),
            Naming::Fingerprint => {
                Some(distinction().map_or_else(String::new, |it| it + ", ") + &fingerprint())
            }
        };
        added.map_or(self.subject.as_str().into(), |added| qualified(&self.subject, &added).into())
    }

    /// Gives findings that share a rule and a name longer ones, until no two do.
    pub fn name_apart<'a>(findings: impl IntoIterator<Item = &'a mut Finding>) {
        let mut findings: Vec<&mut Finding> = findings.into_iter().collect();
        for naming in [Naming::Distinction, Naming::Fingerprint] {
            for index in namesakes(&findings).into_iter().flatten() {
                findings[index].name = findings[index].named(naming).into_owned();
            }
        }
        // These have the same facts too, so nothing but their order tells them apart.
        for group in namesakes(&findings) {
            for (index, number) in group.into_iter().zip(1..).skip(1) {
                findings[index].name += &format!(" #{number}");
            }
        }
    }

    /// Worst first, then by rule and name.
    pub fn sort(findings: &mut [Finding]) {
        findings.sort_by(|a, b| {
            (a.severity, a.rule.id, &a.name, &a.places).cmp(&(b.severity, b.rule.id, &b.name, &b.places))
        });
    }
}

/// The name of a finding that shares its subject with another of its rule.
pub fn qualified(subject: &str, distinction: &str) -> String {
    format!("{subject} ({distinction})")
}

const SHORT_FINGERPRINT: usize = 8;

/// The last thing that a name holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub enum Naming {
    Subject,
    Distinction,
    Fingerprint,
}

impl Naming {
    /// The longest that can have given `name`.
    pub fn of(name: &str) -> Naming {
        match name.strip_suffix(')').map(|name| name.bytes().rev().take_while(u8::is_ascii_hexdigit).count())
        {
            None => Naming::Subject,
            Some(SHORT_FINGERPRINT) => Naming::Fingerprint,
            Some(_) => Naming::Distinction,
        }
    }
}

/// The indices of each group of findings with one rule and one name.
fn namesakes(findings: &[&mut Finding]) -> Vec<Vec<usize>> {
    let mut groups: FxHashMap<(&str, &str), Vec<usize>> = FxHashMap::default();
    for (index, finding) in findings.iter().enumerate() {
        groups.entry((finding.rule.id, &finding.name)).or_default().push(index);
    }
    groups.into_values().filter(|group| group.len() > 1).collect()
}
