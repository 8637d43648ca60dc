//! How a pair is shown: its two sides, and what has changed in them.

use crate::audit::overlap::recheck::SideChange;
use crate::audit::overlap::{PairResolver, PairSide};
use crate::model::{
    Class, Component, Doc, Kind, Marker, Pair, Phrase, Place, Source, Surface, Tone, reworded,
};
use crate::rank;
use crate::sys::text;
use crate::tui::context::Context;

/// Most native names fit, so the arrows of a list line up.
const NATIVE_CELLS: usize = 15;

/// A pair in a list. The plugin comes last, since a narrow pane cuts from the right.
pub fn label(pair: &Pair) -> Phrase {
    let native = Tone::Native.of(&pair.native);
    let cells = native.width().max(NATIVE_CELLS);
    let id = &pair.component;
    let kind = if id.kind == Kind::Skill { String::new() } else { format!(" ({})", id.kind) };
    native.padded(cells) + Tone::Dim.of(" → ") + &id.name + Tone::Dim.of(format_args!("{kind} {}", id.plugin))
}

pub fn title(pair: &Pair) -> Phrase {
    Tone::Native.of(&pair.native) + " → " + Tone::Ours.of(pair.component.label())
}

/// A class in a word, for a list that is not grouped by it.
pub fn lane(class: Class) -> &'static str {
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

/// Both descriptions side by side, with `shared` words marked.
pub fn both_sides(resolver: &PairResolver, pair: &Pair, shared: &[String]) -> Doc {
    let theirs = their_side(pair, resolver.surface(pair), shared);
    let mut doc = Doc::new();
    doc.columns(theirs, our_side(pair, resolver.component(pair), shared));
    doc
}

/// `both_sides` for any pair, with whatever scores there are.
pub fn of(pair: &Pair, cx: &Context) -> Doc {
    let resolver = cx.workspace.resolver();
    let why = match (cx.ranking.scored(), resolver.positions(pair)) {
        (Some(scored), (Some(surface), Some(component))) => scored.why(surface, component),
        _ => rank::Why::default(),
    };
    both_sides(&resolver, pair, &why.words)
}

pub fn marked(prose: &str, shared: &[String]) -> Phrase {
    let prose = text::one_line(prose);
    Phrase::marked(&prose, &rank::highlight(&prose, shared), Tone::Shared)
}

fn their_side(pair: &Pair, surface: Option<&Surface>, shared: &[String]) -> Doc {
    let aliases = surface.iter().flat_map(|surface| &surface.aliases).map(|alias| Tone::Dim.of(alias));
    let mut doc = Doc::from(Phrase::join([Tone::Native.of(&pair.native)].into_iter().chain(aliases), ", "));
    let Some(surface) = surface else {
        doc.text(Tone::Dim.of(pair.class.noun())).text(Tone::Caution.of("Not in this inventory."));
        return doc;
    };
    let facts = [Tone::Dim.of(surface.class.noun()), Tone::Dim.of(surface.invocable_by())];
    // Who can invoke it has been said already.
    let markers = surface.markers.iter().filter(|&&marker| marker != Marker::ModelInvocationDisabled);
    let source = Tone::Dim.of(if surface.source == Source::Catalogue { " (summary)" } else { "" });
    doc.text(Phrase::join(facts.into_iter().chain(markers.map(|marker| Tone::Caution.of(marker))), " · "));
    doc.text(marked(&surface.description, shared) + source);
    doc
}

fn our_side(pair: &Pair, component: Option<&Component>, shared: &[String]) -> Doc {
    let mut doc = Doc::from(Tone::Ours.of(&pair.component));
    let Some(component) = component else {
        doc.text(Tone::Dim.of(pair.component.kind)).text(Tone::Caution.of("Not in this repository."));
        return doc;
    };
    doc.text(Tone::Dim.of(format_args!("our {} · {}", component.id.kind, component.invocable_by())));
    doc.text(marked(&component.description, shared));
    let when = component.file.document.when_to_use();
    doc.paragraphs(when.map(|when| Tone::Dim.of("When: ") + marked(&when, shared)));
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
        let whose = if *side == PairSide::Native { "Theirs" } else { "Ours" };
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
