//! The report for people, as text and as Markdown.

use std::fmt::Write;

use super::{basis, verdict};
use crate::audit::distribution::{self, Distribution, installer, is_curation, is_defect};
use crate::host::claude::plugin;
use crate::model::{Finding, Kind, markdown};
use crate::ops::distribution::{Audited, Trial};
use crate::report::findings;
use crate::report::style::{self, BAD, GOOD, HEADING, paint};
use crate::sys::text;

pub fn text(audited: &Audited) -> String {
    let mut out = format!("{}\n\n", paint(HEADING, title(audited)));
    for (label, value) in overview(audited) {
        let margin = label.len().max(24) + 2;
        let _ =
            write!(out, "{:margin$}{}", format!("{label}:"), style::paragraph(margin, &value).trim_start());
    }
    out.push('\n');
    for (heading, findings) in sections(audited) {
        let _ = write!(out, "{}\n\n{}", paint(HEADING, heading), findings::text(&findings));
    }
    if !audited.settled.accepted.is_empty() {
        let _ = writeln!(out, "{}\n", paint(HEADING, "Accepted"));
        out.extend(accepted(audited).map(|line| style::paragraph(2, &line)));
        out.push('\n');
    }
    let colour = if audited.defects() == 0 && !audited.is_empty() { GOOD } else { BAD };
    out + &paint(colour.bold(), last_line(audited)) + "\n"
}

pub fn markdown(audited: &Audited) -> String {
    let mut out = format!("# {}\n\n", markdown::prose(&title(audited)));
    for (label, value) in overview(audited) {
        let _ = writeln!(out, "- **{label}:** {}", markdown::prose(&value));
    }
    for (heading, findings) in sections(audited) {
        let _ = write!(out, "\n## {heading}\n\n{}", findings::markdown(&findings));
    }
    if !audited.settled.accepted.is_empty() {
        out += "\n## Accepted\n\n";
        out.extend(accepted(audited).map(|line| format!("- {}\n", markdown::prose(&line))));
    }
    format!("{out}\n{}\n", last_line(audited))
}

pub fn last_line(audited: &Audited) -> String {
    format!("Verdict ({}): {}", basis(audited), verdict(audited))
}

fn title(audited: &Audited) -> String {
    format!("Distribution audit of {}", audited.fleet.root.file_name().unwrap_or_default().to_string_lossy())
}

fn overview(audited: &Audited) -> Vec<(String, String)> {
    let found = &audited.distribution;
    let git = if found.knows_tracked { "" } else { "; not checked against git" };
    let offered = text::count(found.search.offered().len(), "skill");
    let mut lines = vec![
        ("Read".to_owned(), format!("{}{git}", text::count(found.skills.len(), "SKILL.md file"))),
        (
            "CLI (npx skills add)".to_owned(),
            format!("{offered} offered, {} with --full-depth", found.full_depth.offered().len()),
        ),
        ("Plugins (Claude Code)".to_owned(), plugins(found)),
    ];
    let aside: Vec<String> =
        found.set_aside().into_iter().map(|(aside, n)| text::count(n, aside.noun())).collect();
    lines.extend((!aside.is_empty()).then(|| ("Not meant to ship".to_owned(), aside.join(", "))));
    let modelled = format!("skills {} and Claude Code {}", installer::VERSION, plugin::VERSION);
    lines.push(("Predicted for".to_owned(), modelled));
    let trials = audited.verification.iter().flat_map(|verification| &verification.trials);
    lines.extend(trials.map(|trial| (format!("Real {}", trial.program), outcome(trial))));
    lines
}

fn plugins(found: &Distribution) -> String {
    let local = found.marketplace.local().count();
    let remote = found.marketplace.remote().count();
    let loaded = |kind: Kind| {
        let each = found.marketplace.local().map(|plugin| plugin.loaded.of_kind(kind).count());
        text::count(each.sum(), &kind.to_string())
    };
    let own = match local {
        0 if found.marketplace.refusal.is_some() => "unknown, as the marketplace is unusable".to_owned(),
        0 => "none in this repository".to_owned(),
        n => {
            let [skills, agents, commands] = [Kind::Skill, Kind::Agent, Kind::Command].map(loaded);
            format!("{skills} across {}, with {agents} and {commands}", text::count(n, "plugin"))
        }
    };
    if remote == 0 { own } else { format!("{own}; {} not read", text::count(remote, "remote plugin")) }
}

/// What came of running one real program, in a line.
pub fn outcome(trial: &Trial) -> String {
    let program = [Some(trial.program.to_string()), trial.version.clone()].into_iter().flatten();
    let program = program.collect::<Vec<_>>().join(" ");
    match &trial.differences {
        Ok(differences) if differences.is_empty() => format!("{program} agrees with the prediction"),
        Ok(_) => format!("{program} differs from the prediction"),
        Err(cause) => format!("degraded, as {program} {cause}"),
    }
}

/// The open findings under their headings. An empty section is left out.
fn sections(audited: &Audited) -> impl Iterator<Item = (&'static str, Vec<Finding>)> {
    let those = |wanted: fn(&Finding) -> bool| {
        audited.settled.open.iter().filter(|finding| wanted(finding)).cloned().collect()
    };
    let sections: [(&str, Vec<Finding>); 3] = [
        ("Defects", those(is_defect)),
        ("Notes", those(|finding| !is_defect(finding) && !is_curation(finding))),
        ("Curation: where the two channels differ", those(distribution::is_curation)),
    ];
    sections.into_iter().filter(|(_, findings)| !findings.is_empty())
}

fn accepted(audited: &Audited) -> impl Iterator<Item = String> {
    audited.settled.accepted.iter().map(|(finding, ruling)| {
        format!(
            "{} `{}`: {} on {}: {}",
            finding.rule.id, finding.name, ruling.decision, ruling.date, ruling.reason
        )
    })
}
