//! A forecast for people: counts and the first few of each, so that a pack of any size fits a screen.

use super::crowding::Crowding;
use super::names::{NameEffect, NameHolder, TakenName};
use super::report::{Forecast, PackForecast};
use crate::model::{Counts, Doc, Phrase, Tone};
use crate::sys::text::{self, count, thousands};

/// How many of each kind are named.
const FEW: usize = 3;
/// How many hooks, servers and caveats get a line.
const FEW_LINES: usize = 2;
/// The characters shown of one name or command. A pack chooses their length.
const LONGEST: usize = 64;
const LONGEST_SENTENCE: usize = 200;

impl PackForecast {
    pub fn doc(&self) -> Doc {
        let mut doc = Doc::new();
        // A folder that was given no label has its level's name for one.
        let pack = if self.label == "extra" { &self.path } else { &self.label };
        if let Some(forecast) = &self.as_plugin {
            let plugins = match forecast.plugins.len() {
                0 | 1 => "a plugin".to_owned(),
                all => format!("plugins, all {all}"),
            };
            doc.heading(format!("Installing {pack} as {plugins}: {}", brought(forecast.counts)));
            doc.append(forecast.doc());
        }
        if let Some(forecast) = &self.as_copies {
            doc.heading(format!("Installing {pack} as copies: {}", brought(forecast.counts)));
            doc.append(forecast.doc());
        }
        if doc.is_empty() {
            doc.heading(format!("Installing {pack}")).text(
                "It has no plugin, and no skill that `npx skills add` would offer, so nothing would change.",
            );
        }
        doc
    }
}

impl Forecast {
    fn doc(&self) -> Doc {
        let mut doc = Doc::new();
        for sentence in self.already_there() {
            doc.bullet(sentence);
        }
        for caveat in self.caveats.iter().take(FEW_LINES) {
            doc.bullet(Tone::Caution.of(clipped(caveat, LONGEST_SENTENCE)));
        }
        if let Some(more @ 1..) = self.caveats.len().checked_sub(FEW_LINES) {
            doc.bullet(format!("`--json` has {} of this kind.", count(more, "more remark")));
        }
        self.names(&mut doc);
        self.rivals(&mut doc);
        self.listing(&mut doc);

        let hooks = self.hooks.iter().map(|hook| {
            let matcher =
                if hook.matcher.is_empty() { String::new() } else { format!(" on {}", hook.matcher) };
            (
                Phrase::from(clipped(&format!("{}{matcher}", hook.event), LONGEST)) + ": " + name(&hook.runs),
                hook.new,
            )
        });
        programs(&mut doc, "Hooks", hooks.collect());
        let servers = self.servers.iter().map(|server| match server.runs.as_str() {
            "" => (name(&server.name), server.new),
            runs => (Phrase::from(clipped(&server.name, LONGEST)) + ": " + name(runs), server.new),
        });
        programs(&mut doc, "MCP servers", servers.collect());
        doc
    }

    fn already_there(&self) -> Vec<Phrase> {
        let installed = self.plugins.iter().filter(|plugin| plugin.installed).map(|plugin| &plugin.id);
        let namesakes = self.plugins.iter().filter_map(|plugin| plugin.namesake.as_ref());
        let sentences = [
            ("Installed already, and taken as replaced: ", first_few(installed)),
            ("Installed from elsewhere under the same name, and would stay: ", first_few(namesakes)),
            ("Installed already, and the same: ", first_few(&self.unchanged)),
        ];
        let said = sentences.into_iter().filter(|(_, names)| !names.is_empty());
        said.map(|(lead, names)| Phrase::from(lead) + names).collect()
    }

    fn names(&self, doc: &mut Doc) {
        let effects = self.names_taken.chunk_by(|a, b| a.effect == b.effect);
        let tally = effects.map(|same| format!("{} {}", same.len(), same[0].effect.phrase()));
        let shown = self.names_taken.iter().filter(|one| one.effect != NameEffect::SharedInPack);
        sample(doc, "Names taken", Vec::from_iter(tally).join(", "), shown.map(TakenName::line), FEW);
    }

    fn rivals(&self, doc: &mut Doc) {
        let tally = match (self.new_rivals.len(), self.rivals_within) {
            (0, 0) => String::new(),
            (0, within) => format!("nothing that is installed; {} within the pack", count(within, "pair")),
            (pairs, within) => {
                format!("{} with what is installed, {within} within the pack", count(pairs, "pair"))
            }
        };
        let lines = self.new_rivals.iter().map(|pair| {
            name(&pair.newcomer) + " against your " + name(&pair.installed) + format!(" ({:.2})", pair.score)
        });
        sample(doc, "New rivals", tally, lines, FEW_LINES);
    }

    fn listing(&self, doc: &mut Doc) {
        let Crowding { pushed_out, name_only, listing } = &self.crowding;
        let head = match pushed_out.len() {
            0 => lead("Descriptions pushed out", ""),
            all => {
                lead("Descriptions pushed out", format!("{all} of yours: "))
                    + first_few(pushed_out.iter().map(|it| &it.name))
            }
        };
        let [budget, before, after, demand] =
            [listing.budget, listing.before, listing.after, listing.demand_after].map(thousands);
        let wanted = if listing.demand_after > listing.after {
            format!(", with {demand} wanted")
        } else {
            String::new()
        };
        let mut lines = vec![match listing.before == listing.after {
            true => format!("The listing stays at {after} of {budget} characters{wanted}."),
            false => format!("The listing goes from {before} to {after} of {budget} characters{wanted}."),
        }];
        if !name_only.is_empty() {
            let entries = count(listing.pack_entries, "entry");
            lines.push(format!("{} of the pack's {entries} would be listed by name only.", name_only.len()));
        }
        doc.item(head, lines);
    }
}

impl NameEffect {
    /// After a count of names.
    fn phrase(self) -> &'static str {
        match self {
            NameEffect::Overwrites => "overwritten",
            NameEffect::ReplacesBuiltin => "from built-ins",
            NameEffect::TakesOver => "from what is installed",
            NameEffect::Removed => "removed",
            NameEffect::Hidden => "of the pack's hidden",
            NameEffect::Contested => "contested",
            NameEffect::SharedInPack => "shared within the pack",
        }
    }
}

impl TakenName {
    fn line(&self) -> Phrase {
        let [now, afterwards] = [&self.now, &self.afterwards].map(|holder| {
            holder
                .as_ref()
                .map_or("nothing".to_owned(), |NameHolder { what, .. }| clipped(what, LONGEST_SENTENCE))
        });
        let spelling = name(&if self.agent { self.name.clone() } else { format!("/{}", self.name) });
        match self.effect {
            NameEffect::Overwrites => spelling + ": the pack's would overwrite your personal skill",
            NameEffect::Hidden => {
                spelling + format!(" would still run {afterwards}, and the pack's would not load")
            }
            NameEffect::Contested => {
                spelling + format!(" would still run {afterwards}, not ") + first_few(&self.newcomers)
            }
            _ => spelling + format!(" runs {now}, and would run {afterwards}"),
        }
    }
}

/// Each line comes with whether it is new, the new ones first.
fn programs(doc: &mut Doc, label: &str, lines: Vec<(Phrase, bool)>) {
    let new = Vec::from_iter(lines.iter().filter(|(_, is_new)| *is_new).map(|(line, _)| line.clone()));
    let tally = match (new.len(), lines.len() - new.len()) {
        (0, 0) => String::new(),
        (0, known) => format!("nothing new; {known} there already"),
        (new, 0) => new.to_string(),
        (new, known) => format!("{new} new, {known} there already"),
    };
    sample(doc, label, tally, new.into_iter(), FEW_LINES);
}

/// A tally over the first `most` of its `lines`. It says so where there are more.
fn sample(doc: &mut Doc, label: &str, tally: String, mut lines: impl Iterator<Item = Phrase>, most: usize) {
    let shown = Vec::from_iter(lines.by_ref().take(most));
    let cut = if lines.next().is_some() { format!("; the first {most}:") } else { String::new() };
    doc.item(lead(label, tally + &cut), shown);
}

/// An empty `tally` is said as "nothing".
fn lead(label: &str, tally: impl AsRef<str>) -> Phrase {
    Tone::Strong.of(format_args!("{label}:"))
        + " "
        + Some(tally.as_ref()).filter(|it| !it.is_empty()).unwrap_or("nothing")
}

fn brought(Counts { skills, agents, commands }: Counts) -> String {
    let some = text::counts([(skills, "skill"), (agents, "agent"), (commands, "command")]);
    if some.is_empty() { "no skill, agent or command".to_owned() } else { text::list(some) }
}

fn first_few<'a>(names: impl IntoIterator<Item = &'a String>) -> Phrase {
    let mut names = names.into_iter();
    let shown = Phrase::join(names.by_ref().take(FEW).map(|it| name(it)), ", ");
    match names.count() {
        0 => shown,
        more => shown + format!(" and {more} more"),
    }
}

fn name(untrusted: &str) -> Phrase {
    Tone::Ours.of(clipped(untrusted, LONGEST))
}

/// One line of at most `most` characters. The middle goes, since a command often ends in its script.
fn clipped(untrusted: &str, most: usize) -> String {
    let line: Vec<char> = text::one_line(untrusted).chars().collect();
    if line.len() <= most {
        return String::from_iter(line);
    }
    let half = (most - 1) / 2;
    format!("{}…{}", String::from_iter(&line[..half]), String::from_iter(&line[line.len() - half..]))
}
