//! The distribution report for people: both channels, defects first, curation apart, and a verdict.

use super::outcome::{self, Distribution};
use super::rules;
use crate::audit::Settled;
use crate::host::claude::{self, Marketplace};
use crate::host::{Channels, Loaded, installer, others};
use crate::model::{Acceptance, Counts, Doc, Finding, Hosts, Phrase};
use crate::sys::text;

/// Where an open finding is listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReportPart {
    Defects,
    Curation,
    Notes,
}

impl ReportPart {
    pub fn of(finding: &Finding) -> ReportPart {
        match finding {
            _ if outcome::is_defect(finding) => ReportPart::Defects,
            _ if *finding.rule == rules::CURATION => ReportPart::Curation,
            _ => ReportPart::Notes,
        }
    }
}

pub fn report(found: &Distribution, findings: &Settled) -> Doc {
    let Channels { search, full_depth, marketplace, tracked, .. } = &found.channels;
    let git = if tracked.is_some() { "" } else { "; not checked against git" };
    let (offered, at_full_depth) = (text::count(search.offered().len(), "skill"), full_depth.offered().len());
    let set_aside: Vec<String> =
        found.set_aside().into_iter().map(|(why, n)| text::count(n, why.noun())).collect();
    let mut doc = Doc::titled(format!("Distribution audit of {}", found.repository));
    doc.field("Read", text::count(found.skills.len(), "SKILL.md file") + git);
    doc.field("Ships through", found.shipping.summary());
    doc.field("CLI (npx skills add)", format!("{offered} offered, {at_full_depth} with --full-depth"));
    doc.field("Plugins (Claude Code)", plugins(marketplace));
    found.held_hosts().fold(&mut doc, |doc, it| doc.field(it.host.title(), found.host_summary(it)));
    let none_refused =
        || found.held.is_empty().then(|| format!("{} would refuse no skill", Hosts::all().titles()));
    doc.field("Other hosts", found.refusals_elsewhere().or_else(none_refused).unwrap_or_default());
    doc.field("Not meant to ship", set_aside.join(", "));
    let hosts = found.held.iter().map(|host| (host.title(), others::table(host).version));
    let programs =
        [("skills", installer::VERSION), ("Claude Code", claude::VERSION)].into_iter().chain(hosts);
    doc.field("Predicted for", text::list(programs.map(|(name, version)| format!("{name} {version}"))));
    doc.field("Not modelled", text::list(found.not_modelled()));
    for trial in found.trials.iter().flatten() {
        doc.field(&format!("Real {}", trial.program), trial.outcome());
    }
    let headings = [
        (ReportPart::Defects, "Defects"),
        (ReportPart::Notes, "Notes"),
        (ReportPart::Curation, "Curation: where the two channels differ"),
    ];
    for (section, heading) in headings {
        doc.section(heading, |doc| {
            doc.findings(findings.open.iter().filter(|finding| ReportPart::of(finding) == section))
        });
    }
    doc.opt_out(&findings.open);
    let accepted = findings.accepted.iter().map(|(finding, Acceptance { decision, date, reason, .. })| {
        format!("{} `{}`: {decision} on {date}: {reason}", finding.rule.id, finding.name)
    });
    doc.section("Accepted", |doc| accepted.fold(doc, Doc::bullet)).gap().text(last_line(found, findings));
    doc
}

pub fn last_line(found: &Distribution, findings: &Settled) -> Phrase {
    Phrase::from(format!("Verdict ({}): ", found.basis())) + found.verdict(outcome::defects(findings))
}

fn plugins(marketplace: &Marketplace) -> String {
    let loaded = marketplace.local().flat_map(|plugin| &plugin.contents.components);
    let Counts { skills, agents, commands } = Loaded::counts(loaded);
    let own = match marketplace.local().count() {
        0 if marketplace.refusal.is_some() => "unknown, as the marketplace is unusable".to_owned(),
        0 => "none in this repository".to_owned(),
        n => {
            let [skills, plugins, agents, commands] =
                [(skills, "skill"), (n, "plugin"), (agents, "agent"), (commands, "command")]
                    .map(|(n, noun)| text::count(n, noun));
            format!("{skills} across {plugins}, with {agents} and {commands}")
        }
    };
    match marketplace.remote().count() {
        0 => own,
        remote => format!("{own}; {} not read", text::count(remote, "remote plugin")),
    }
}
