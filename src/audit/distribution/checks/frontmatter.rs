//! Frontmatter that costs a skill its place on the installer's list, or a component its fields.

use std::path::Path;

use super::wording::{at_field, count_of, files_of, names_of};
use crate::audit::distribution::delivery::InstallerFate;
use crate::audit::distribution::{Delivery, explain, rules};
use crate::audit::grouping::{MOST_SINGLY, group};
use crate::bake::portable;
use crate::host::claude;
use crate::host::installer::{self, Outcome, Rejection};
use crate::model::{
    Channel, Document, Facts, Finding, Flaw, FrontmatterField, Kind, Reading, Severity, Stake,
};
use crate::repo::frontmatter::Fences;
use crate::repo::{Fleet, rules as reading};
use crate::sys::text;

pub fn check(fleet: &Fleet, skills: &[&Delivery]) -> Vec<Finding> {
    // What is left of a link has no frontmatter, and a finding of its own.
    let links = fleet.findings.iter().find(|finding| *finding.rule == reading::LINK_AS_TEXT);
    let is_link = |skill: &Delivery| links.is_some_and(|links| skill.is_named_in(links));
    let refused = skills.iter().copied().filter(|skill| refusal(skill).is_some() && !is_link(skill));
    let omitted = |skill: &Delivery| match refusal(skill) {
        Some(Rejection::Missing(key)) if !skill.in_agent_folder() => Some(*key),
        _ => None,
    };
    let mut findings = Vec::new();
    for (key, refused) in group(refused, |skill| Some(omitted(skill))) {
        match key.filter(|_| refused.len() > MOST_SINGLY) {
            Some(key) => findings.push(habit(key, &refused)),
            None => {
                findings.extend(refused.iter().filter_map(|skill| Some(rejected(skill, refusal(skill)?))))
            }
        }
    }
    for skill in skills.iter().filter(|skill| refusal(skill).is_none()) {
        let document = skill.document.as_ref();
        findings.extend(document.and_then(|document| lost_fields(&skill.name, &skill.path, document)));
    }
    // Claude Code also reads what the installer has no use for: agents, commands and the project's own skills.
    let is_audited = |path: &Path| skills.binary_search_by(|skill| skill.path.as_path().cmp(path)).is_ok();
    for component in &fleet.components {
        if component.id.kind != Kind::Skill || claude::project_of(&component.file.path).is_some() {
            let mut finding =
                lost_fields(&component.id.label(), &component.file.path, &component.file.document);
            let is_loose_agent =
                component.id.kind == Kind::Agent && claude::project_of(&component.file.path).is_some();
            if let (Some(finding), Err(flaw)) = (&mut finding, &component.file.document.strict)
                && is_loose_agent
            {
                finding.detail = format!("Claude Code does not load `{}`, as {flaw}.", component.id.label());
            }
            findings.extend(finding.filter(|_| !is_audited(&component.file.path)));
        }
    }
    findings
}

fn refusal(skill: &Delivery) -> Option<&Rejection> {
    let InstallerFate::Reached(_, Outcome::Refused(refusal)) = &skill.fate else { return None };
    (*refusal != Rejection::Internal).then_some(refusal)
}

fn habit(key: &str, skills: &[&Delivery]) -> Finding {
    let (count, names) = (count_of(skills), names_of(skills));
    let detail = format!("`npx skills add` skips {count} whose frontmatter has no `{key}`: {names}.");
    let finding = Finding::new(&rules::REJECTED_FRONTMATTER, format!("no {key}"), files_of(skills), detail);
    weighed(at_field(finding.fix(format!("Add `{key}` to each.")), skills, key), skills)
}

/// Claude Code needs no `name`, and forgives some YAML. It does need the description.
fn weighed(finding: Finding, skills: &[&Delivery]) -> Finding {
    let is_described = |skill: &Delivery| {
        let document =
            skill.document.as_ref().filter(|_| refusal(skill) != Some(&Rejection::Flawed(Flaw::Utf16)));
        document.is_some_and(|document| document.fields.text("description").is_some())
    };
    let is_an_omission = match refusal(skills[0]) {
        Some(Rejection::Missing(_)) => true,
        Some(Rejection::Flawed(_)) => {
            skills[0].document.as_ref().is_some_and(|document| is_unnamed(document))
        }
        _ => false,
    };
    match skills.iter().find(|skill| !is_described(skill)) {
        Some(skill) if skill.in_agent_folder() => finding,
        Some(skill) => finding.concerning([skill.way_to_claude_code(), Channel::Installer], Stake::Mistake),
        None if is_an_omission => finding.concerning([Channel::Installer], Stake::Layout),
        None => finding.concerning([Channel::Installer], Stake::Mistake),
    }
}

/// Whether it has a description and no `name`, and so was not written with the installer in mind.
fn is_unnamed(document: &Document) -> bool {
    document.fields.text("description").is_some() && document.fields.text("name").is_none()
}

fn rejected(skill: &Delivery, refusal: &Rejection) -> Finding {
    let name = text::slashed(&skill.path);
    let Some(document) = &skill.document else {
        let detail = format!("{refusal}. Whatever it holds is missing from this run.");
        return Finding::new(&reading::UNREADABLE_FILE, name, refusal.facts(), detail)
            .severity(Severity::Error)
            .at(&skill.path, None);
    };
    let (line, fix) = match refusal {
        Rejection::Missing(key) => (1, format!("Add `{key}` to the frontmatter.")),
        Rejection::NotText(key) => (document.line_of(key), format!("Put the value of `{key}` in quotes.")),
        Rejection::Flawed(flaw) if is_unnamed(document) => {
            (flaw.line(), format!("{} Add `name` too.", flaw.remedy()))
        }
        Rejection::Flawed(flaw) => (flaw.line(), flaw.remedy().to_owned()),
        Rejection::Unreadable(_) | Rejection::Internal => (1, rules::REJECTED_FRONTMATTER.fix.to_owned()),
    };
    let fix = match portable::mended(document, Kind::Skill).filter(|it| installer::judge(it).is_ok()) {
        Some(mended) => {
            let edits = portable::rewritten_lines(document, &mended)
                .filter(|_| matches!(refusal, Rejection::Flawed(Flaw::Yaml { .. })));
            format!("{} `skillvet distribution --fix` does this for you.", edits.unwrap_or(fix))
        }
        None => fix,
    };
    let in_claude = match refusal {
        Rejection::Flawed(Flaw::Utf16) => "Claude Code loads it as garbage.",
        Rejection::Flawed(_) => explain::reading(document),
        _ => "Claude Code loads it all the same.",
    };
    let detail = format!("`npx skills add` skips `{}`: {refusal}. {in_claude}", skill.name);
    // A project's own skill needs to work in Claude Code alone.
    let is_harmless = skill.in_agent_folder() && document.reading != Reading::FieldsLost;
    let severity = if is_harmless { Severity::Note } else { Severity::Error };
    let finding = Finding::new(&rules::REJECTED_FRONTMATTER, name, refusal.facts(), detail);
    weighed(finding.at(&skill.path, line).fix(fix).severity(severity), &[skill])
}

fn lost_fields(name: &str, path: &Path, document: &Document) -> Option<Finding> {
    let (line, what, fix, facts) = match (document.reading, &document.strict) {
        // The scan reports a file past its limits.
        (_, Err(Flaw::PastLimit(_))) => return None,
        (Reading::FieldsLost, Err(flaw)) => {
            (flaw.line(), format!("with every field lost, as {flaw}"), flaw.remedy(), flaw.facts())
        }
        (Reading::NoFrontmatter, Err(flaw)) if document.text.trim_start().starts_with("---") => {
            (1, format!("with its frontmatter taken for text, as {flaw}"), flaw.remedy(), flaw.facts())
        }
        (_, Ok(fields)) => {
            let end = Fences::lenient(&document.text)?.yaml.end;
            let is_lost = |field: &&FrontmatterField| document.fields.get(&field.key) != Some(&field.value);
            let lost: Vec<&str> = fields.0.iter().filter(is_lost).map(|field| field.key.as_str()).collect();
            if lost.is_empty() || document.text[..end].ends_with('\n') {
                return None;
            }
            let what = format!(
                "with {} lost or cut short, as a `---` inside a line ends its frontmatter",
                text::quoted(lost)
            );
            (document.line_at(end), what, "Write that `---` another way.", Facts::of(["cut-short"]))
        }
        _ => return None,
    };
    let detail = format!("Claude Code loads `{name}` {what}.");
    let finding = Finding::new(&rules::LOST_FIELDS, text::slashed(path), facts, detail);
    Some(finding.at(path, line).fix(fix))
}
