//! How a pair is shown: its two sides, and what has changed in them.

use crate::audit::overlap::recheck::SideChange;
use crate::audit::overlap::{PairSide, own_text};
use crate::audit::usage::{self, Usage};
use crate::host::LoadStatus;
use crate::model::{
    Class, Component, Doc, InvocableBy, Kind, Marker, Pair, Phrase, Place, Source, Tone, reworded,
};
use crate::sys::text;
use crate::tui::context::Context;
use crate::{bake, rank};

/// Most names fit, so the arrows of a list line up.
const NAME_CELLS: usize = 20;
/// How much of a body stands below its description.
const OPENING_BYTES: usize = 900;

/// The two sides of a line of a list. A longer name pushes only its own arrow to the right.
pub fn row(ours: Phrase, theirs: Phrase) -> Phrase {
    let cells = ours.width().max(NAME_CELLS);
    ours.padded(cells) + Tone::Dim.of(" → ") + theirs
}

pub fn title(pair: &Pair) -> Phrase {
    Tone::Ours.of(pair.component.label()) + " → " + Tone::Native.of(&pair.native)
}

/// A class in a word, for a list that is not grouped by it.
pub fn kind(class: Class) -> &'static str {
    match class {
        Class::BuiltinCommand => "command",
        Class::BundledSkill => "bundled",
        Class::BundledWorkflow => "workflow",
        Class::PluginBackedBuiltin => "plugin",
        Class::BuiltinAgent => "subagent",
        Class::BuiltinTool => "tool",
        Class::SessionSkill => "session",
        Class::MarketplacePlugin => "market",
    }
}

pub fn place(pair: &Pair, cx: &Context) -> Option<Place> {
    Some(Place { path: cx.workspace.fleet.component(&pair.component)?.file.path.clone(), line: None })
}

/// Both descriptions side by side, with the words that they share marked.
pub fn of(pair: &Pair, cx: &Context) -> Doc {
    let (shared, mut doc) = (shared_stems(pair, cx), Doc::new());
    let mut theirs = Doc::from(Tone::Heading.of("Built into Claude Code"));
    theirs.append(their_side(pair, Phrase::default(), &shared, cx));
    doc.append(use_line([pair].into_iter(), cx)).columns(our_side(pair, &shared, cx), theirs);
    doc
}

/// How often one component and the built-ins of its `pairs` have run. Nothing for a repository.
pub fn use_line<'a>(pairs: impl Iterator<Item = &'a Pair>, cx: &Context) -> Doc {
    let used =
        Vec::from_iter(pairs.filter_map(|pair| Some((pair.native.as_str(), cx.workspace.use_of(pair)?))));
    let said = match (&used[..], cx.workspace.usage.as_deref()) {
        ([], None | Some(Usage::Read(_))) => return Doc::new(),
        ([], Some(unknown)) => return Tone::Dim.of(unknown.summary()).into(),
        ([(_, only)], _) => only.sentence(),
        ([(_, first), ..], _) => {
            let theirs = used.iter().filter_map(|&(name, used)| Some((name, used.theirs?)));
            usage::compared(&Vec::from_iter([("yours", first.ours)].into_iter().chain(theirs)))
        }
    };
    (Tone::Heading.of("Use: ") + Tone::Strong.of(said)).into()
}

pub fn why(pair: &Pair, cx: &Context) -> rank::Why {
    match (cx.ranking.scored(), cx.workspace.resolver().positions(pair)) {
        (Some(scored), (Some(surface), Some(component))) => scored.why(surface, component),
        _ => rank::Why::default(),
    }
}

/// Of the words behind the pair's score, those that a person can see in both descriptions.
pub fn shared_stems(pair: &Pair, cx: &Context) -> Vec<String> {
    let resolver = cx.workspace.resolver();
    let Some((surface, component)) = resolver.surface(pair).zip(resolver.component(pair)) else {
        return Vec::new();
    };
    let ours =
        format!("{} {}", own_text(component), component.file.document.when_to_use().unwrap_or_default());
    rank::in_both(&why(pair, cx).words, &surface.description, &ours)
}

fn marked(prose: &str, shared: &[String]) -> Phrase {
    let prose = text::one_line(prose);
    Phrase::marked(&prose, &rank::highlight(&prose, shared), Tone::Shared)
}

/// `note` stands beside its name and class.
pub fn their_side(pair: &Pair, note: Phrase, shared: &[String], cx: &Context) -> Doc {
    let surface = cx.workspace.resolver().surface(pair);
    let class = Tone::Dim.of(surface.map_or(pair.class, |surface| surface.class).noun());
    let mut doc = Doc::from(Phrase::join([Tone::Native.of(&pair.native), class], " · "));
    let Some(surface) = surface else {
        doc.text(Tone::Caution.of("Not in the list of built-ins."));
        return doc;
    };
    doc.paragraphs(
        cx.workspace.absence_of_built_in(pair).map(|why| Tone::Caution.of(text::capitalised(&why) + ".")),
    );
    let summary = Tone::Dim.of(if surface.source == Source::Catalogue { " (summary)" } else { "" });
    doc.text(marked(&surface.description, shared) + summary);
    let markers = surface.markers.iter().filter_map(|marker| match marker {
        Marker::Gated => Some("not every user has it"),
        Marker::Hidden => Some("hidden from the menu"),
        Marker::ModelInvocationDisabled => None,
    });
    let aliases =
        (!surface.aliases.is_empty()).then(|| format!("also called {}", text::list(&surface.aliases)));
    let facts = who_runs(surface.invocable_by()).into_iter().chain(markers).map(str::to_owned).chain(aliases);
    let facts = Phrase::join([note].into_iter().chain(facts.map(|fact| Tone::Dim.of(fact))), " · ");
    doc.paragraphs(Some(facts).filter(|facts| !facts.is_empty()));
    doc
}

/// Nothing for the usual case, in which both can.
fn who_runs(invocable_by: InvocableBy) -> Option<&'static str> {
    match invocable_by {
        InvocableBy::UserOnly => Some("only a person can run it"),
        InvocableBy::ModelOnly => Some("only the model runs it"),
        InvocableBy::ModelAndUser | InvocableBy::Unknown => None,
    }
}

/// Why the fleet lacks the pair's component.
pub fn absence(pair: &Pair, cx: &Context) -> &'static str {
    match cx.workspace.installed.as_ref().map(|it| Some(it.component(&pair.component)?.status)) {
        None => "not in this repository",
        Some(Some(LoadStatus::SwitchedOff | LoadStatus::PluginOff)) => "turned off",
        Some(_) => "not loaded here",
    }
}

pub fn our_side(pair: &Pair, shared: &[String], cx: &Context) -> Doc {
    let id = &pair.component;
    let installed = cx.workspace.installed.as_ref().and_then(|it| it.component(id));
    let origin = installed.map(|one| Tone::Dim.of(format_args!(" · {}", one.origin))).unwrap_or_default();
    let mut doc =
        Doc::from(Tone::Heading.of(format_args!("Your {} ", id.kind)) + Tone::Ours.of(&id.name) + origin);
    let Some(component) = cx.workspace.resolver().component(pair) else {
        doc.text(Tone::Caution.of(format_args!("{id} is {}.", absence(pair, cx))));
        return doc;
    };
    doc.text(marked(&own_text(component), shared));
    let when = component.file.document.when_to_use();
    doc.paragraphs(when.map(|when| Tone::Dim.of("When: ") + marked(&when, shared)));
    let who = who_runs(component.invocable_by()).filter(|_| id.kind != Kind::Agent);
    doc.paragraphs(who.map(|who| Tone::Dim.of(who)));
    doc
}

/// The first lines of the component's own body.
pub fn opening(component: &Component) -> Doc {
    let (document, mut doc) = (bake::unbaked(&component.file.document), Doc::new());
    let body = document.body().trim();
    let shown = &body[..body.floor_char_boundary(OPENING_BYTES)];
    let cut = if shown.len() < body.len() { "…" } else { "" };
    if !body.is_empty() {
        doc.text(Tone::Strong.of("How it begins"));
        doc.paragraphs(
            format!("{shown}{cut}")
                .lines()
                .filter(|line| !line.trim().is_empty())
                .map(|line| Tone::Dim.of(line)),
        );
    }
    doc
}

/// Each change in a sentence, and for a rewording the old text against the new.
pub fn changes(changes: &[SideChange]) -> Doc {
    let mut doc = Doc::new();
    for change in changes {
        doc.hanging(Tone::Caution.of("! "), Tone::Caution.of(change));
    }
    for change in changes {
        let SideChange::Reworded { side, old, new } = change else { continue };
        let whose = if *side == PairSide::Native { "The built-in" } else { "Yours" };
        let (then, now) = match old {
            Some(old) => reworded(old, new),
            None => (Tone::Dim.of("Only a fingerprint of it was kept."), text::one_line(new).into()),
        };
        let column =
            |when: &str, words: Phrase| Doc::from(Tone::Heading.of(format_args!("{whose} {when}\n")) + words);
        doc.gap().columns(column("then", then), column("now", now));
    }
    doc
}

pub fn listed(pairs: &[Pair]) -> Doc {
    let mut doc = Doc::new();
    pairs.iter().for_each(|pair| _ = doc.bullet(title(pair)));
    doc
}
