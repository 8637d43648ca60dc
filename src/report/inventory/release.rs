//! What a release added, removed and changed, and which of our components that touches.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::surfaces::{IntegrityJson, described};
use crate::audit::SCHEMA;
use crate::model::{
    Class, ComponentId, Doc, InvocableBy, Marker, Phrase, Scorer, Source, Surface, Tone, Version, reworded,
};
use crate::native::{self, Aspect, Changed};
use crate::ops::inventory::{Affected, Pinning, Relation, ReleaseImpact};
use crate::report::Report;
use crate::sys::text;

const CONTEXT_WORDS: usize = 6;
const CANDIDATES_SHOWN: usize = 5;
const RULED: &str = "Touches your rulings";
const UNRULED: &str = "May overlap with yours";

impl Report for ReleaseImpact {
    fn doc(&self) -> Doc {
        let (old, new, read) = (described(&self.old), described(&self.new), self.fleet.summary());
        let mut doc = Doc::titled("What changed in Claude Code");
        doc.text(format!("From {old} to {new}. Read {read}; scorer: {}.", self.scorer));
        doc.append(changes(self)).gap();
        if !self.touched().is_empty() {
            doc.text("Once it is pinned, `skillvet review` opens what needs a ruling.");
        }
        if self.fleet.components.is_empty() {
            doc.text("No skill, agent or command was found, so none could be touched; check --repo.");
        }
        for (side, integrity) in [("older", &self.old.integrity), ("newer", &self.new.integrity)] {
            let why = integrity.explanation();
            doc.paragraphs(why.map(|why| format!("The {side} inventory is {}: {why}", integrity.status)));
        }
        doc
    }

    fn json(&self) -> impl Serialize {
        let touching = |surface, old, new| TouchingJson {
            surface: SurfaceJson::of(surface),
            touches: self.touches(old, new),
        };
        let changed = self.diff.changed.iter().map(|Changed { old, new, aspects }| ChangedJson {
            new: touching(new, Some(old), Some(new)),
            old: SurfaceJson::of(old),
            aspects,
        });
        ReleaseJson {
            schema: SCHEMA,
            old: IntegrityJson::of(&self.old),
            new: IntegrityJson::of(&self.new),
            scorer: self.scorer,
            added: self.diff.added.iter().map(|new| touching(new, None, Some(new))).collect(),
            removed: self.diff.removed.iter().map(|old| touching(old, Some(old), None)).collect(),
            changed: changed.collect(),
            unchecked: self.diff.unchecked.iter().map(SurfaceJson::of).collect(),
            touched: self.touched(),
        }
    }
}

/// The counts, then each built-in: first those with a ruling, then those like something of the repository's.
/// The screen shows this part before it pins.
pub fn changes(release: &ReleaseImpact) -> Doc {
    let (diff, touched) = (&release.diff, text::count(release.touched().len(), "component"));
    let mut doc = Doc::from(match diff.is_empty() {
        true => "Nothing was seen to be added, removed or changed.".to_owned(),
        false => format!("{}, touching {touched} of yours.", diff.tally()),
    });
    let added = diff.added.iter().map(|new| ("Added", new, words(new), release.touches(None, Some(new))));
    let removed =
        diff.removed.iter().map(|old| ("Removed", old, words(old), release.touches(Some(old), None)));
    let changed = diff.changed.iter().map(|Changed { old, new, aspects }| {
        let details = aspects.iter().flat_map(|&aspect| details(old, new, aspect)).collect();
        ("Changed", new, details, release.touches(Some(old), Some(new)))
    });
    let mut items: Vec<_> = added.chain(removed).chain(changed).collect();
    items.sort_by_key(|(_, surface, ..)| surface.class);

    let heading_of = |change: &'static str, touches: &[Affected]| match touches {
        [] => change,
        _ if touches.iter().any(|affected| affected.relation.is_ruling()) => RULED,
        _ => UNRULED,
    };
    for heading in [RULED, UNRULED, "Added", "Removed", "Changed"] {
        let below = items.iter().filter(|(change, .., touches)| heading_of(change, touches) == heading);
        for (index, (change, Surface { name, class, .. }, details, touches)) in below.enumerate() {
            if index == 0 {
                doc.heading(heading);
            }
            let change =
                if touches.is_empty() { String::new() } else { format!(", {}", change.to_lowercase()) };
            let head = Tone::Native.of(name) + Tone::Dim.of(format_args!(" ({}{change})", class.noun()));
            doc.item(head, ours(touches).chain(details.iter().cloned()));
        }
    }
    if !diff.unchecked.is_empty() {
        let unchecked = text::count(diff.unchecked.len(), "built-in");
        doc.gap().text(format!("Unchecked: {unchecked} that the two did not see through the same source; `inventory --diff` names them with --json."));
    }
    doc
}

/// What `inventory --pin` did, in a line.
pub fn pinned(Pinning { earlier, pinned, change }: &Pinning) -> String {
    let pin = described(pinned);
    match earlier {
        _ if change.before == change.after => format!("{pin} already knows all this"),
        None => format!("wrote {pin}; commit it"),
        Some(earlier) => format!("wrote {pin}: {}; commit it", native::diff(earlier, pinned).tally()),
    }
}

fn words(surface: &Surface) -> Vec<Phrase> {
    vec![match surface.source {
        _ if surface.description.is_empty() => "no description is known".into(),
        Source::Catalogue => format!("catalogue summary: {}", surface.description).into(),
        _ => text::one_line(&surface.description).into(),
    }]
}

fn details(old: &Surface, new: &Surface, aspect: Aspect) -> Vec<Phrase> {
    let aliases = |of: &Surface| if of.aliases.is_empty() { "none".into() } else { of.aliases.join(", ") };
    vec![Phrase::from(match aspect {
        Aspect::Text => return rewording(&old.text, &new.text),
        Aspect::Name => format!("renamed from `{}`", old.name),
        Aspect::Class => format!("was a {}", old.class.noun()),
        Aspect::Aliases => format!("aliases: {} -> {}", aliases(old), aliases(new)),
        Aspect::Markers => {
            format!("markers: {} -> {}", Marker::list(&old.markers), Marker::list(&new.markers))
        }
        Aspect::Invocability => format!("invocable by: {} -> {}", old.invocable_by(), new.invocable_by()),
        Aspect::Roster => {
            "now listed by the installed Claude Code; before, it was known from elsewhere".into()
        }
    })]
}

/// Both texts, less most of what they open and close with in common: some run to 200 words.
fn rewording(old: &str, new: &str) -> Vec<Phrase> {
    let [old, new] = [old, new].map(|text| text.split_whitespace().collect::<Vec<_>>());
    let opening = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let closing =
        old[opening..].iter().rev().zip(new[opening..].iter().rev()).take_while(|(a, b)| a == b).count();
    let [before, after] = [opening, closing].map(|common| common.saturating_sub(CONTEXT_WORDS));
    let (lead, trail) = (if before > 0 { "... " } else { "" }, if after > 0 { " ..." } else { "" });
    let [old, new] =
        [old, new].map(|words| format!("{lead}{}{trail}", words[before..words.len() - after].join(" ")));
    let (was, now) = reworded(&old, &new);
    vec![Phrase::from("was: ") + was, Phrase::from("now: ") + now]
}

/// Every ruling and the best candidates, with a line for the rest.
fn ours(touches: &[Affected]) -> impl Iterator<Item = Phrase> {
    let rulings = touches.iter().filter(|affected| affected.relation.is_ruling()).count();
    let (shown, rest) = touches.split_at(touches.len().min(rulings + CANDIDATES_SHOWN));
    let lines = shown.iter().map(|Affected { component, relation }| {
        let how = match relation {
            Relation::Row { verdict } => format!("ruled {verdict}"),
            Relation::Dismissal => "dismissed".into(),
            Relation::Candidate { score: Some(score) } => format!("no ruling, score {score:.2}"),
            Relation::Candidate { score: None } => "no ruling".into(),
        };
        Tone::Strong.of("touches") + " " + Tone::Ours.of(component.label()) + ": " + Tone::Caution.of(how)
    });
    lines.chain((!rest.is_empty()).then(|| format!("and {} more with no ruling", rest.len()).into()))
}

#[derive(Serialize, JsonSchema)]
#[schemars(title = "skillvet inventory --diff")]
pub struct ReleaseJson<'a> {
    schema: u8,
    old: IntegrityJson,
    new: IntegrityJson,
    scorer: Scorer,
    added: Vec<TouchingJson<'a>>,
    removed: Vec<TouchingJson<'a>>,
    changed: Vec<ChangedJson<'a>>,
    /// Described by different sources, or out of the newer inventory's sight.
    unchecked: Vec<SurfaceJson<'a>>,
    touched: BTreeSet<&'a ComponentId>,
}

#[derive(Serialize, JsonSchema)]
struct TouchingJson<'a> {
    #[serde(flatten)]
    surface: SurfaceJson<'a>,
    touches: Vec<Affected<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct ChangedJson<'a> {
    #[serde(flatten)]
    new: TouchingJson<'a>,
    old: SurfaceJson<'a>,
    aspects: &'a [Aspect],
}

#[derive(Serialize, JsonSchema)]
struct SurfaceJson<'a> {
    name: &'a str,
    class: Class,
    aliases: &'a [String],
    text: &'a str,
    source: Source,
    last_seen: Option<Version>,
    markers: &'a [Marker],
    invocable_by: InvocableBy,
}

impl SurfaceJson<'_> {
    fn of(surface: &Surface) -> SurfaceJson<'_> {
        let Surface { ref name, class, ref aliases, ref text, source, last_seen, ref markers, .. } = *surface;
        let invocable_by = surface.invocable_by();
        SurfaceJson { name, class, aliases, text, source, last_seen, markers, invocable_by }
    }
}
