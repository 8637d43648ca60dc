//! Folds an inventory's registrations into one surface for each name and class.

use std::collections::BTreeSet;

use super::Lane;
use super::data::InventoryData;
use super::entry::{LaneEntry, Registration};
use crate::model::{Class, EvidenceLine, Marker, Source, Surface};
use crate::sys::text;

/// In lane order, which is the order of precedence.
pub fn surfaces(data: &InventoryData) -> Vec<Surface> {
    let mut surfaces = Vec::new();
    let mut live = BTreeSet::new();
    let mut backed = BTreeSet::new();
    for (lane, name, entry) in data.entries() {
        let is_backed = data.plugin_backed.contains_key(name);
        if (lane == Lane::BuiltinPlugins && live.contains(name)) || (is_backed && !backed.insert(name)) {
            continue;
        }
        let class = if is_backed { Class::PluginBackedBuiltin } else { lane.class() };
        let surface = fold(data, name, class, entry);
        if !surface.internal {
            live.insert(name);
        }
        surfaces.push(surface);
    }
    let mut bare = LaneEntry::new(Source::Imported, Registration::default());
    bare.last_seen = data.integrity.cli_version;
    let textless = data.plugin_backed.keys().filter(|name| !backed.contains(name.as_str()));
    surfaces.extend(textless.map(|name| fold(data, name, Class::PluginBackedBuiltin, &bare)));
    surfaces
}

fn fold(data: &InventoryData, name: &str, class: Class, entry: &LaneEntry) -> Surface {
    let texts = |keys: &'static [&str]| {
        entry.registrations.iter().flat_map(move |each| keys.iter().filter_map(|key| each.text(key)))
    };
    let model_invocable = entry.agreed(Registration::model_invocable);
    let markers = [
        (Marker::Hidden, entry.any("hidden")),
        (Marker::Gated, entry.any("gated")),
        (Marker::ModelInvocationDisabled, model_invocable == Some(false)),
    ];
    Surface {
        name: name.to_owned(),
        class,
        aliases: text::distinct(entry.aliases().filter(|&alias| alias != name)),
        description: text::distinct(texts(&["description"])).join(" "),
        text: texts(&["description", "argument_hint", "search_hint"]).collect::<Vec<_>>().join(" "),
        source: entry.source,
        last_seen: entry.last_seen,
        shown_version: entry.last_seen.filter(|_| !is_seen_later(data, entry)),
        summary: entry.summary.clone(),
        argument_hint: entry.agreed(|each| each.text("argument_hint")).map(str::to_owned),
        markers: markers.into_iter().filter_map(|(marker, holds)| holds.then_some(marker)).collect(),
        model_invocable,
        user_invocable: entry.agreed(|each| each.flag("user_invocable")),
        internal: entry.registrations.is_empty() || entry.any("internal"),
        evidence: evidence(data, name, class, entry),
    }
}

fn is_seen_later(data: &InventoryData, entry: &LaneEntry) -> bool {
    data.integrity.cli_version.is_some_and(|build| entry.last_seen > Some(build))
}

fn evidence(data: &InventoryData, name: &str, class: Class, entry: &LaneEntry) -> Vec<EvidenceLine> {
    let mut lines = vec![EvidenceLine::generated(presence(data, name, class, entry))];
    if let [only] = &entry.registrations[..] {
        lines.extend(facts(only, entry.source));
    } else if !entry.registrations.is_empty() {
        let count = entry.registrations.len();
        lines.push(EvidenceLine::generated(format!("name collision: {count} registrations share this name")));
        for (each, number) in entry.registrations.iter().zip(1..) {
            let numbered =
                |line: EvidenceLine| EvidenceLine { text: format!("[{number}] {}", line.text), ..line };
            lines.extend(facts(each, entry.source).map(numbered));
        }
    }
    lines
}

/// Where and when it was seen, which is all that anybody knows of whether a user has it.
fn presence(data: &InventoryData, name: &str, class: Class, entry: &LaneEntry) -> String {
    let build = entry.last_seen.map_or("of an unstated version".into(), String::from);
    let seen = match entry.witness() {
        Source::Capture => format!("in the roster captured from Claude Code {build}"),
        Source::Catalogue if is_seen_later(data, entry) => "in the skillvet catalogue".to_owned(),
        Source::Catalogue => format!("in the skillvet catalogue, as of Claude Code {build}"),
        Source::Imported => format!("in an inventory extracted from Claude Code {build}"),
        Source::Docs => "on the commands page of the Claude Code docs".to_owned(),
    };
    let line = format!("`{}` is listed as a {} {seen}", text::one_line(name), class.noun());
    match data.version_of(Source::Capture) {
        Some(captured) if !entry.in_roster => {
            format!("{line}; not in the roster of {captured}, which omits interactive and gated surfaces")
        }
        _ => line,
    }
}

/// The prefixes are the Python tool's, and the store's rules look for some of them.
fn facts(registration: &Registration, source: Source) -> impl Iterator<Item = EvidenceLine> {
    let list = |items: Vec<&str>| (!items.is_empty()).then(|| items.join(", "));
    let either =
        |flag: Option<bool>, yes: &str, no: &str| flag.map(|flag| if flag { yes } else { no }.to_owned());
    let markers = ["hidden", "gated"].into_iter().filter(|marker| registration.flag(marker) == Some(true));
    let words = match source {
        Source::Capture | Source::Imported => "native description",
        Source::Catalogue => "catalogue summary",
        Source::Docs => "docs description",
    };
    let facts = [
        ("markers", list(markers.collect())),
        ("aliases", list(registration.aliases().collect())),
        (words, registration.text("description").map(str::to_owned)),
        ("agent roster", registration.text("roster").map(str::to_owned)),
        ("tool loading", either(registration.flag("deferred"), "deferred", "up front")),
        ("model invocation", either(registration.model_invocable(), "enabled", "disabled")),
        ("set by a feature flag", list(registration.list("flag_driven").collect())),
    ];
    facts.into_iter().filter_map(move |(label, fact)| {
        let line = EvidenceLine::generated(format!("{label}: {}", text::one_line(&fact?)));
        Some(EvidenceLine { withheld: label == words, ..line })
    })
}
