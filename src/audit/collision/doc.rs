//! The collision report for people, and its parts for the screen.

use super::answer::Answer;
use super::clusters::{Cluster, QUOTED, Rival};
use super::outcome::{self, Collisions};
use super::{health, plugin_table, rules};
use crate::audit::Settled;
use crate::model::markdown::{cell, code, prose};
use crate::model::{Counts, Doc, Finding, Phrase, Severity, Tone};
use crate::rank;
use crate::repo::FleetOrigin;
use crate::sys::text;

/// A generated fleet can put thousands in one cluster, and a pane is laid out on every frame.
const RIVALS_SHOWN: usize = 12;

/// Up to this many likely overlaps are shown like any finding. Of more, a report lists the closest, a line each.
const LIKELY_IN_FULL: usize = 3;
const LIKELY_LISTED: usize = 10;

/// Whether it only says that descriptions may compete. A large repository has hundreds of these.
pub fn is_likely_overlap(finding: &Finding) -> bool {
    *finding.rule == rules::DESCRIPTION_OVERLAP && finding.severity == Severity::Note
}

/// The findings that `check` shows of `open`, and a line in place of the likely overlaps, if those are many.
pub fn for_check(open: &[Finding], origin: FleetOrigin) -> (Vec<&Finding>, Option<String>) {
    let likely = open.iter().filter(|finding| is_likely_overlap(finding)).count();
    let notice = (likely > LIKELY_IN_FULL).then(|| {
        let flag = if origin == FleetOrigin::Repository { "--repo ." } else { "--installed" };
        format!(
            "{likely} notes on descriptions that may compete fail nothing; see `skillvet collisions {flag}`."
        )
    });
    (open.iter().filter(|finding| notice.is_none() || !is_likely_overlap(finding)).collect(), notice)
}

pub fn report(report: &Collisions, findings: &Settled) -> Doc {
    let mut doc = report.answer.as_ref().map(Answer::doc).unwrap_or_default();
    doc.gap().append(report.forecast(findings));
    let shown =
        findings.open.iter().filter(|one| report.answer.is_some() || report.is_new(one) != Some(false));
    let (likely, others): (Vec<&Finding>, Vec<&Finding>) = shown.partition(|one| is_likely_overlap(one));
    doc.gap().findings(others);
    if likely.len() <= LIKELY_IN_FULL || report.answer.is_some() {
        doc.findings(likely);
    } else {
        doc.append(report.closest(likely));
    }
    if report.answer.is_none() {
        doc.section("Plugins", |doc| doc.append(report.plugins(report.shows_assets)));
    }
    doc.gap().text(format!("Read {}. {}", report.loadout.summary, report.method()));
    doc.paragraphs(report.left_out());
    doc.paragraphs(report.emptiness().map(|warning| Tone::Caution.of(warning)))
        .text(Tone::Strong.of(findings.tally()));
    doc
}

impl Collisions {
    /// The table of installed plugins; `with_assets`, then each plugin with all that it ships.
    pub fn plugins(&self, with_assets: bool) -> Doc {
        let (rows, mut doc) = (plugin_table::rows(self), Doc::new());
        let cell = |cell: String| Phrase::from(text::one_line(&cell));
        doc.table(plugin_table::COLUMNS, 0, rows.iter().map(|row| row.cells().map(cell)));
        doc.paragraphs((!rows.is_empty()).then(|| plugin_table::drift_tally(self)));
        for row in rows.iter().filter(|_| with_assets) {
            let drift = row.drift.map(|drift| format!("{}: {}", drift.label(), health::explain_drift(drift)));
            doc.heading(&row.plugin.id).field("State", health::explain_state(row.plugin));
            doc.field("Drift", drift.unwrap_or_default())
                .field("Keywords", row.plugin.assets.keywords.join(", "));
            let assets = row.assets().into_iter().map(|cells| cells.map(cell));
            doc.table(["Kind", "Name", "Description"], 1, assets);
        }
        doc
    }

    /// For a `description-overlap`, each rival's description with the words that they share.
    pub fn rivals(&self, finding: &Finding) -> Doc {
        let Some(cluster) = self.cluster_of(finding) else { return Doc::new() };
        let members = Vec::from_iter(&cluster.members);
        // The finding itself quotes every member of a small group.
        if members.len() > QUOTED {
            cluster.descriptions(&members)
        } else {
            cluster.described(&members, |_| None)
        }
    }

    /// The score of a `description-overlap`, and 0 for any other finding.
    pub fn score_of(&self, finding: &Finding) -> f64 {
        self.cluster_of(finding).map_or(0.0, |cluster| cluster.score)
    }

    /// What each extra folder would change, and a heading for the findings that follow.
    fn forecast(&self, findings: &Settled) -> Doc {
        let mut doc = Doc::new();
        if self.forecasts.is_empty() {
            return doc;
        }
        self.forecasts.iter().for_each(|pack| _ = doc.gap().append(pack.doc()));
        doc.gap().text(Tone::Dim.of("`--json` has every name, pair, hook and server under `extra`."));
        let old = findings.open.iter().filter(|one| self.is_new(one) == Some(false));
        let old = Settled { open: old.cloned().collect(), ..Settled::default() };
        let mut tally = match findings.open.len() - old.open.len() {
            0 => "The install would bring no finding.".to_owned(),
            new => format!("The install would bring {}.", text::count(new, "finding")),
        };
        if !old.open.is_empty() {
            tally +=
                &format!(" There already: {}. Run this without `--extra` to see them alone.", old.tally());
        }
        doc.heading("Findings").text(tally);
        doc
    }

    fn closest(&self, mut likely: Vec<&Finding>) -> Doc {
        likely.sort_by(|a, b| self.score_of(b).total_cmp(&self.score_of(a)));
        let mut doc = Doc::from(
            Tone::Dim.of(likely[0].label())
                + format!(": {} groups may compete, each scored by its closest pair", likely.len()),
        );
        for finding in likely.iter().take(LIKELY_LISTED) {
            doc.hanging(Tone::Dim.of(format_args!("  {:.2}  ", self.score_of(finding))), &finding.name);
        }
        if let Some(more @ 1..) = likely.len().checked_sub(LIKELY_LISTED) {
            doc.hanging("  ", format!("and {more} more"));
        }
        let more = "`--name NAME` shows one component's in full; `--format markdown` and the Collisions tab show all.";
        doc.hanging("  ", more).gap();
        doc
    }

    /// The Markdown of `skill_collisions.py`, which its users' scripts read, with our additions below it.
    pub fn script_markdown(&self, findings: &Settled) -> Doc {
        let mut open = outcome::by_rule(findings);
        open.sort_by_cached_key(|finding| (self.is_new(finding) == Some(false), is_likely_overlap(finding)));
        let Counts { skills, agents, commands } = self.loadout.counts;
        let sources = Vec::from_iter(self.loadout.sources.iter().cloned()).join(", ");
        let mut doc = Doc::titled("Skill collisions");
        doc.text(format!(
            "{}{skills} skill(s) and {commands} command(s) read from: {}. {} finding(s). {agents} agent(s) read. {}. {}",
            if outcome::is_partial(findings) { "At least " } else { "" },
            if sources.is_empty() { "nowhere" } else { &sources },
            open.len(),
            findings.tally(),
            self.method(),
        ));
        doc.paragraphs(self.left_out()).paragraphs(self.emptiness().map(|warning| Tone::Strong.of(warning)));
        doc.append(self.answer.as_ref().map(Answer::doc).unwrap_or_default());
        doc.append(self.forecast(findings));

        let row = |finding: &&Finding| {
            let detail = prose(&format!("{}: {}", finding.severity, finding.detail)).replace('|', "\\|");
            let (name, winner) = (cell(&finding.name), cell(outcome::winner(finding)));
            format!("| {} | {name} | {winner} | {detail} |\n", finding.rule.id)
        };
        let paths = |finding: &&Finding| {
            let paths = finding.places.iter().map(|place| code(&text::slashed(&place.path)));
            let (name, paths) = (code(&finding.name), Vec::from_iter(paths).join(", "));
            let quotes: String =
                finding.quotes().iter().map(|quote| format!("  - {}\n", prose(quote))).collect();
            format!("- {} {name}: {paths}\n{quotes}  - Fix: {}\n", finding.rule.id, prose(&finding.fix))
        };
        let (rows, paths): (String, String) = match &open[..] {
            [] => ("| none | | | |".into(), "None.".into()),
            open => (open.iter().map(row).collect(), open.iter().map(paths).collect()),
        };
        doc.source(format!("| Rule | Name | Wins | Detail |\n|---|---|---|---|\n{rows}"));
        doc.heading("Paths").source(paths);
        if self.answer.is_none() {
            doc.section("Plugins", |doc| doc.append(self.plugins(self.shows_assets)));
        }
        doc
    }
}

impl Cluster {
    /// The descriptions of these members, with the words that they share and the phrases that are their own.
    pub fn descriptions(&self, members: &[&Rival]) -> Doc {
        self.described(members, |rival| match rival.quotation() {
            none if none.is_empty() => Some(Tone::Caution.of("It says nothing of its own.")),
            quotation => Some(Tone::Dim.of("Only it says: ") + Tone::Strong.of(quotation)),
        })
    }

    fn described(&self, members: &[&Rival], lead: impl Fn(&Rival) -> Option<Phrase>) -> Doc {
        let (mut doc, shown) = (Doc::new(), &members[..members.len().min(RIVALS_SHOWN)]);
        if self.identical {
            doc.heading("The description that they share");
            doc.text(&self.members[0].description);
            return doc;
        }
        for (index, rival) in shown.iter().enumerate() {
            let others = shown.iter().enumerate().filter(|&(other, _)| other != index);
            let stems = others
                .flat_map(|(_, other)| rank::in_both(&self.words, &rival.description, &other.description));
            let shared = rank::highlight(&rival.description, &Vec::from_iter(stems));
            doc.heading(&rival.name).paragraphs(lead(rival));
            doc.text(Phrase::marked(&rival.description, &shared, Tone::Shared));
        }
        if let Some(more @ 1..) = members.len().checked_sub(RIVALS_SHOWN) {
            doc.gap().text(Tone::Dim.of(format_args!("and {more} more")));
        }
        doc
    }
}
