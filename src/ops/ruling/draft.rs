//! From what a person typed to a whole row or dismissal.

use jiff::civil::Date;

use super::error::{EditError, refuse};
use crate::audit::overlap::PairResolver;
use crate::model::ObservationClass::{Extraction, LiveRoster, UpstreamSource};
use crate::model::{
    Baked, BakedText, Class, Dismissal, DismissedSurface, EvidenceLine, Fingerprints, Integration,
    Observation, Pair, Recheck, Routing, Row, RowSurface, RuledOn, Source, Surface, Verdict, Version,
};
use crate::repo::legacy;
use crate::store;
use crate::sys::text;

pub const STOCK_REASONS: [&str; 4] = [
    "They share words, not a job.",
    "They share a name, not a job.",
    "The built-in is about Claude Code; ours is about the user's project.",
    "The built-in is a general tool that ours would use, not compete with.",
];

/// A trigger for a person to start from, which names an event that anyone can observe.
fn default_trigger(pair: &Pair) -> String {
    let (name, noun) = (&pair.native, pair.class.noun());
    match pair.class {
        Class::SessionSkill => {
            format!("`{name}` appears in a Claude Code build, or leaves the hosted roster")
        }
        Class::MarketplacePlugin => format!("a release of the {noun} `{name}` changes what it does"),
        _ => format!("a Claude Code release removes, renames or changes the scope of the {noun} `{name}`"),
    }
}

/// The same for a verdict on several built-ins.
pub const SHARED_TRIGGER: &str =
    "a Claude Code release removes, renames or changes the scope of this built-in";

/// The ruling form.
#[derive(Clone, Debug, PartialEq)]
pub struct RulingDraft {
    pub pair: Pair,
    pub verdict: Verdict,
    pub reason: String,
    pub trigger: String,
    /// Unless given: the row's own if that is still legal, else the first legal one.
    pub integration: Option<Integration>,
    pub routing: Routing,
    /// Added to what the inventory says of the surface.
    pub evidence: Vec<String>,
    /// For a marketplace plugin, which no inventory lists: the commit at which it was read.
    pub upstream_commit: Option<String>,
    /// Also add the pair to the repository's seeds.
    pub seed: bool,
    /// Keeps the verdict out of the skill.
    pub no_bake: bool,
}

impl RulingDraft {
    pub fn new(pair: Pair, verdict: Verdict) -> RulingDraft {
        RulingDraft {
            trigger: default_trigger(&pair),
            pair,
            verdict,
            reason: String::new(),
            integration: None,
            routing: Routing::default(),
            evidence: Vec::new(),
            upstream_commit: None,
            seed: false,
            no_bake: false,
        }
    }

    /// The form as `row` fills it.
    pub fn of(row: &Row) -> RulingDraft {
        RulingDraft {
            reason: row.reason.clone(),
            trigger: row.recheck.trigger.clone(),
            routing: row.routing.clone(),
            no_bake: row.no_bake,
            ..RulingDraft::new(row.pair(), row.verdict)
        }
    }

    /// `earlier` is the row that this one replaces: its record of baked text and its evidence carry over.
    pub(super) fn row(
        &self,
        resolver: &PairResolver,
        earlier: Option<&Row>,
        today: Date,
    ) -> Result<Row, EditError> {
        let pair = resolver.current(&self.pair);
        let surface = resolver.surface(&pair);
        let native = match (surface, earlier) {
            (Some(surface), _) => row_surface(surface, earlier),
            (None, Some(earlier)) => earlier.native.clone(),
            (None, None) => {
                let name = pair.native.clone();
                RowSurface { name, class: pair.class, markers: Vec::new(), docs_markers: Vec::new() }
            }
        };
        let observed = |class, detail| Observation { class, detail, date: today.to_string() };
        let observation = match (surface, &self.upstream_commit, earlier) {
            (Some(surface), ..) => observed(Extraction, extracted_from(resolver, surface)),
            (None, Some(commit), _) => observed(UpstreamSource, format!("read at commit {commit}")),
            (None, None, Some(earlier)) => earlier.observation.clone(),
            (None, None, None) => observed(LiveRoster, "seen in a hosted session's roster".into()),
        };
        let legal = Integration::legal(self.verdict, native.class, &native.markers);
        let kept = earlier.map(|row| row.integration).filter(|integration| legal.contains(integration));

        let first = match (surface, earlier) {
            (Some(surface), _) => Some(surface.evidence.clone()),
            (None, Some(_)) => None,
            (None, None) => {
                Some(vec![EvidenceLine::generated(format!("`{}` {}", pair.native, observation.detail))])
            }
        };
        let mut row = Row {
            integration: self.integration.or(kept).unwrap_or(legal[0]),
            native,
            component: pair.component.clone(),
            verdict: self.verdict,
            reason: self.reason.clone(),
            evidence: Vec::new(),
            evidence_record: None,
            observation,
            recheck: Recheck { trigger: self.trigger.clone(), verified: today.to_string() },
            baked: earlier.map_or_else(Baked::default, |row| row.baked),
            budget_caveat: earlier.is_some_and(|row| row.budget_caveat),
            routing: self.routing.clone(),
            ruled_on: Some(snapshot(resolver, &pair)?),
            baked_text: earlier.map_or_else(BakedText::new, |row| row.baked_text.clone()),
            no_bake: self.no_bake,
            retired: None,
        };
        row.set_evidence(self.evidence(first, earlier));
        tidied(row)
    }

    /// Today's `generated` lines, if there are any, in place of the earlier ones; then every line of a person's.
    fn evidence(&self, generated: Option<Vec<EvidenceLine>>, earlier: Option<&Row>) -> Vec<EvidenceLine> {
        let mut kept = earlier.map(Row::evidence_lines).unwrap_or_default();
        kept.retain(|line| !line.generated || generated.is_none());
        let mut lines = generated.unwrap_or_default();
        if earlier.is_some_and(|row| row.evidence_record.is_none()) {
            kept.retain(|line| lines.iter().all(|today| today.text != line.text));
        }
        let typed = self.evidence.iter().map(|line| EvidenceLine::by_a_person(line));
        for line in kept.into_iter().chain(typed).filter(|line| !line.text.is_empty()) {
            match lines.iter_mut().find(|had| had.text == line.text) {
                Some(had) => had.generated &= line.generated,
                None => lines.push(line),
            }
        }
        lines
    }
}

/// `row`, whose evidence a person has edited since it was `earlier`, with the new lines on record as theirs.
pub(super) fn amended(mut row: Row, earlier: &Row) -> Result<Row, EditError> {
    if row.evidence != earlier.evidence {
        let known = earlier.evidence_lines();
        let line = |text: &String| {
            let same = known.iter().find(|line| line.text == *text);
            same.cloned().unwrap_or_else(|| EvidenceLine::by_a_person(text))
        };
        row.set_evidence(row.evidence.iter().map(line).collect());
    }
    tidied(row)
}

/// `row` with its text trimmed, unless the store must not hold it.
fn tidied(mut row: Row) -> Result<Row, EditError> {
    row.reason = reason(&row.reason)?;
    row.recheck.trigger = trigger(&row.recheck.trigger)?;
    for side in [&mut row.routing.theirs, &mut row.routing.ours] {
        *side = side.as_deref().map(text::one_line).filter(|words| !words.is_empty());
    }
    if row.observation.class == LiveRoster && row.verdict != Verdict::Defer {
        let name = &row.native.name;
        return refuse(format!("`{name}` was seen only in a session, so it can only be ruled `defer`"));
    }
    let legal = Integration::legal(row.verdict, row.native.class, &row.native.markers);
    if !legal.contains(&row.integration) {
        let legal = legal.iter().map(|one| format!("`{one}`")).collect::<Vec<_>>().join(" or ");
        let (verdict, noun, integration) = (row.verdict, row.native.class.noun(), row.integration);
        return refuse(format!(
            "a `{verdict}` row on this {noun} cannot take the integration `{integration}`; use {legal}"
        ));
    }
    if row.integration != Integration::Route && !store::shows_invocation_mode(&row.evidence) {
        let unknown = EvidenceLine::generated("model invocation: not known from this inventory".to_owned());
        row.set_evidence(row.evidence_lines().into_iter().chain([unknown]).collect());
    }
    if row.verdict != Verdict::Superseded {
        row.retired = None;
    }
    Ok(row)
}

#[derive(Clone, Debug, Default)]
pub struct Dismissing {
    pub pairs: Vec<Pair>,
    pub reason: String,
    /// The inventory's version, unless given.
    pub as_of: Option<Version>,
    /// Today, unless given.
    pub date: Option<Date>,
}

impl Dismissing {
    pub(super) fn dismissal(
        &self,
        resolver: &PairResolver,
        pair: &Pair,
        today: Date,
    ) -> Result<Dismissal, EditError> {
        let Some(as_of) = self.as_of.or(resolver.inventory.version()) else {
            return refuse("the inventory does not say which Claude Code it describes; pass --as-of VERSION");
        };
        let pair = resolver.current(pair);
        let ours = resolver.component(&pair).map(|component| legacy::description(&component.file.document));
        Ok(Dismissal {
            reason: reason(&self.reason)?,
            as_of,
            date: self.date.unwrap_or(today).to_string(),
            fingerprint: Fingerprints {
                native: resolver.surface(&pair).map_or_else(|| text::fingerprint(""), Surface::fingerprint),
                component: text::fingerprint(&ours.unwrap_or_default()),
            },
            ruled_on: Some(snapshot(resolver, &pair)?),
            native: DismissedSurface { name: pair.native, class: pair.class },
            component: pair.component,
        })
    }
}

pub(super) fn reason(typed: &str) -> Result<String, EditError> {
    match typed.trim() {
        "" => refuse("the reason is blank; say why"),
        words => Ok(text::printable(words).into_owned()),
    }
}

pub(super) fn trigger(typed: &str) -> Result<String, EditError> {
    store::check_trigger(typed).or_else(refuse)?;
    Ok(text::printable(typed.trim()).into_owned())
}

fn snapshot(resolver: &PairResolver, pair: &Pair) -> Result<RuledOn, EditError> {
    let gone = || {
        let label = pair.component.label();
        refuse(format!(
            "{} has no `{label}`; re-point, retire or delete the ruling",
            resolver.fleet.origin.holder()
        ))
    };
    resolver.snapshot(pair).map_or_else(gone, Ok)
}

/// Markers that a person took from the docs stay: no inventory would have told of them.
fn row_surface(surface: &Surface, earlier: Option<&Row>) -> RowSurface {
    let from_docs = earlier.iter().flat_map(|row| &row.native.docs_markers).copied();
    let docs_markers: Vec<_> = from_docs.filter(|marker| !surface.markers.contains(marker)).collect();
    let mut markers = [surface.markers.as_slice(), &docs_markers].concat();
    markers.sort();
    RowSurface { name: surface.name.clone(), class: surface.class, markers, docs_markers }
}

fn extracted_from(resolver: &PairResolver, surface: &Surface) -> String {
    let source = match surface.source {
        Source::Catalogue => "skillvet's catalogue",
        Source::Capture => "a capture",
        Source::Imported => "an imported inventory",
        Source::Docs => "the commands page",
    };
    // The first version in a detail is read as the one that the row is current for.
    let version = resolver.inventory.version();
    let build = version.map_or_else(String::new, |version| format!(" of Claude Code {version}"));
    let older = surface.last_seen.filter(|&seen| version.is_none_or(|version| seen < version));
    let age = older.map_or_else(String::new, |seen| format!(", whose entry for it dates from {seen}"));
    format!("from {source}{build}{age}")
}
