//! What a release added, removed and changed, and which of our components that touches.

use serde_json::{Value, json};

use super::{described, integrity_json};
use crate::model::{Source, Surface, markdown};
use crate::native::{Aspect, Changed};
use crate::ops::inventory::{Release, Tie, Touch};
use crate::report::style::{self, CAUTION, DIM, HEADING, NAME, paint};
use crate::sys::text;

const CONTEXT_WORDS: usize = 6;
const CANDIDATES_SHOWN: usize = 5;

/// One surface of the report, whichever list it is in.
struct Item<'a> {
    surface: &'a Surface,
    details: Vec<String>,
    touches: Vec<&'a Touch>,
}

/// Each list is in class order, and each item names its class.
fn sections(release: &Release) -> impl Iterator<Item = (&'static str, Vec<Item<'_>>)> {
    let diff = &release.diff;
    let whole = |surface, old, new| Item {
        surface,
        details: vec![words(surface)],
        touches: release.touches(old, new).collect(),
    };
    let changed = diff.changed.iter().map(|change| Item {
        surface: &change.new,
        details: change.aspects.iter().flat_map(|&aspect| details(change, aspect)).collect(),
        touches: release.touches(Some(&change.old), Some(&change.new)).collect(),
    });
    let mut sections: [(_, Vec<Item>); 3] = [
        ("Added", diff.added.iter().map(|new| whole(new, None, Some(new))).collect()),
        ("Removed", diff.removed.iter().map(|old| whole(old, Some(old), None)).collect()),
        ("Changed", changed.collect()),
    ];
    sections.iter_mut().for_each(|(_, items)| items.sort_by_key(|item| item.surface.class));
    sections.into_iter().filter(|(_, items)| !items.is_empty())
}

fn words(surface: &Surface) -> String {
    match surface.source {
        _ if surface.description.is_empty() => "no description is known".into(),
        Source::Catalogue => format!("catalogue summary: {}", surface.description),
        _ => surface.description.clone(),
    }
}

fn details(Changed { old, new, .. }: &Changed, aspect: Aspect) -> Vec<String> {
    let list = |items: Vec<String>| if items.is_empty() { "none".into() } else { items.join(", ") };
    let both = |what: &str, show: &dyn Fn(&Surface) -> String| {
        vec![format!("{what}: {} -> {}", show(old), show(new))]
    };
    match aspect {
        Aspect::Name => vec![format!("renamed from `{}`", old.name)],
        Aspect::Class => vec![format!("was a {}", old.class.noun())],
        Aspect::Text => rewording(&old.text, &new.text).into(),
        Aspect::Aliases => both("aliases", &|surface| list(surface.aliases.clone())),
        Aspect::Markers => {
            both("markers", &|surface| list(surface.markers.iter().map(ToString::to_string).collect()))
        }
        Aspect::Invocability => both("invocable by", &|surface| surface.invocable_by().to_string()),
        Aspect::Roster => vec!["now in the captured roster, where before it was known from elsewhere".into()],
    }
}

/// Both texts, less most of what they open and close with in common: some run to 200 words.
fn rewording(old: &str, new: &str) -> [String; 2] {
    let [old, new] = [old, new].map(|text| text.split_whitespace().collect::<Vec<_>>());
    let opening = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let closing =
        old[opening..].iter().rev().zip(new[opening..].iter().rev()).take_while(|(a, b)| a == b).count();
    let [before, after] = [opening, closing].map(|common| common.saturating_sub(CONTEXT_WORDS));
    [("was", old), ("now", new)].map(|(label, words)| {
        let (lead, trail) = (if before > 0 { "... " } else { "" }, if after > 0 { " ..." } else { "" });
        format!("{label}: {lead}{}{trail}", words[before..words.len() - after].join(" "))
    })
}

/// Every ruling and the best candidates, with a line for the rest.
fn shown<'a>(touches: &[&'a Touch]) -> (Vec<&'a Touch>, Option<String>) {
    let rulings = touches.iter().filter(|touch| !matches!(touch.tie, Tie::Candidate(_))).count();
    let (shown, rest) = touches.split_at(touches.len().min(rulings + CANDIDATES_SHOWN));
    (shown.to_vec(), (!rest.is_empty()).then(|| format!("and {} more with no ruling", rest.len())))
}

fn tie(touch: &Touch) -> String {
    match touch.tie {
        Tie::Row(verdict) => format!("ruled {verdict}"),
        Tie::Dismissal => "dismissed".into(),
        Tie::Candidate(Some(score)) => format!("no ruling, score {score:.2}"),
        Tie::Candidate(None) => "no ruling".into(),
    }
}

fn opening(release: &Release) -> String {
    format!(
        "From {} to {}. Read {}; scorer: {}.",
        described(&release.old),
        described(&release.new),
        release.fleet.summary(),
        release.scorer
    )
}

fn closing(release: &Release) -> Vec<String> {
    let diff = &release.diff;
    let mut lines = vec![match release.touched().len() {
        _ if diff.is_empty() => "Nothing was seen to be added, removed or changed.".to_owned(),
        touched => format!(
            "{} added, {} removed and {} changed, touching {} of ours.{}",
            diff.added.len(),
            diff.removed.len(),
            diff.changed.len(),
            text::count(touched, "component"),
            if touched > 0 { " Once it is pinned, `skillvet review` opens what needs a ruling." } else { "" },
        ),
    }];
    if release.fleet.components.is_empty() {
        lines.push("No skill, agent or command was found, so none could be touched; check --repo.".into());
    }
    if !diff.unchecked.is_empty() {
        let unchecked = text::count(diff.unchecked.len(), "surface");
        lines.push(format!(
            "Unchecked: {unchecked} that the two did not see through the same source; --json names them."
        ));
    }
    let troubled = [("older", &release.old), ("newer", &release.new)].into_iter();
    lines.extend(troubled.filter_map(|(side, inventory)| {
        Some(format!(
            "The {side} inventory is {}: {}",
            inventory.integrity.status,
            inventory.integrity.explanation()?
        ))
    }));
    lines
}

pub fn release_text(release: &Release) -> String {
    let mut out = style::paragraph(0, &opening(release));
    for (heading, items) in sections(release) {
        out += &format!("\n{}\n", paint(HEADING, heading));
        for Item { surface, details, touches } in items {
            out += &format!(
                "  {} {}\n",
                paint(NAME, &surface.name),
                paint(DIM, format_args!("({})", surface.class.noun()))
            );
            out.extend(details.iter().map(|detail| style::paragraph(4, detail)));
            let (touches, rest) = shown(&touches);
            for touch in touches {
                out += &format!(
                    "    {}\n",
                    paint(CAUTION, format_args!("touches {}: {}", touch.pair.component.label(), tie(touch)))
                );
            }
            out.extend(rest.map(|rest| style::paragraph(4, &rest)));
        }
    }
    out + "\n" + &closing(release).iter().map(|line| style::paragraph(0, line)).collect::<String>()
}

pub fn release_markdown(release: &Release) -> String {
    let mut out = format!("# What changed in Claude Code\n\n{}\n", markdown::prose(&opening(release)));
    out.extend(closing(release).iter().map(|line| format!("\n{}\n", markdown::prose(line))));
    for (heading, items) in sections(release) {
        out += &format!("\n## {heading}\n\n");
        for Item { surface, details, touches } in items {
            out += &format!("- {} ({})\n", markdown::code(&surface.name), surface.class.noun());
            out.extend(details.iter().map(|detail| format!("  - {}\n", markdown::prose(detail))));
            let (touches, rest) = shown(&touches);
            out.extend(touches.iter().map(|touch| {
                format!("  - **touches** {}: {}\n", markdown::code(&touch.pair.component.label()), tie(touch))
            }));
            out.extend(rest.map(|rest| format!("  - {rest}\n")));
        }
    }
    out
}

pub fn release_json(release: &Release) -> Value {
    let item = |surface: &Surface, old, new| {
        let mut item = surface_json(surface);
        item["touches"] = release.touches(old, new).map(touch_json).collect();
        item
    };
    let changed = release.diff.changed.iter().map(|Changed { old, new, aspects }| {
        let mut item = item(new, Some(old), Some(new));
        (item["aspects"], item["old"]) = (json!(aspects), surface_json(old));
        item
    });
    json!({
        "schema": 1,
        "old": integrity_json(&release.old),
        "new": integrity_json(&release.new),
        "scorer": release.scorer,
        "added": release.diff.added.iter().map(|new| item(new, None, Some(new))).collect::<Value>(),
        "removed": release.diff.removed.iter().map(|old| item(old, Some(old), None)).collect::<Value>(),
        "changed": changed.collect::<Value>(),
        "unchecked": release.diff.unchecked.iter().map(surface_json).collect::<Value>(),
        "touched": release.touched(),
    })
}

fn surface_json(surface: &Surface) -> Value {
    json!({
        "name": surface.name,
        "class": surface.class,
        "aliases": surface.aliases,
        "text": surface.text,
        "source": surface.source,
        "last_seen": surface.last_seen,
        "markers": surface.markers,
        "invocable_by": surface.invocable_by(),
    })
}

fn touch_json(Touch { pair, tie }: &Touch) -> Value {
    match tie {
        Tie::Row(verdict) => json!({ "component": pair.component, "by": "row", "verdict": verdict }),
        Tie::Dismissal => json!({ "component": pair.component, "by": "dismissal" }),
        Tie::Candidate(score) => json!({ "component": pair.component, "by": "candidate", "score": score }),
    }
}
