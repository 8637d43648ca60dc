//! Files that are on disk, and that Claude Code passes over.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{rules, wording};
use crate::audit::grouping::group;
use crate::host::claude::{IgnoredFile, Misplacement, Repair, Stray, UNDER_OWN_NAME};
use crate::host::{Level, LoadStatus, Loaded, Loadout};
use crate::model::{Facts, Finding, Kind, Severity};
use crate::sys::text;

/// A fix with more commands than this gives the first.
const MOST_COMMANDS: usize = 5;

/// The strays that no link or copy brings into reach, each once.
pub fn unreached(loadout: &Loadout) -> Vec<&Stray> {
    use Misplacement::{AgentsFolder, Archive, LinkAsText, MainCheckout, Nested, PluginsFolder};
    let in_reach = || {
        let is_installed = |one: &&Loaded| !matches!(one.origin.level, Level::Extra | Level::Repository);
        loadout.components.iter().filter(is_installed).filter(|one| one.status != LoadStatus::InPackage)
    };
    let mut files: FxHashSet<&Path> = in_reach().map(|one| one.file.real.as_path()).collect();
    let names: FxHashSet<(bool, &str)> = in_reach().map(|one| (one.is_agent(), one.name.as_str())).collect();
    let text_links = loadout.strays.iter().filter(|stray| stray.why == LinkAsText);
    let text_links: FxHashSet<&str> = text_links.map(|stray| stray.name.as_str()).collect();
    let plugins = loadout.enabled_plugins();
    let strays = loadout.strays.iter().chain(plugins.flat_map(|plugin| &plugin.assets.strays));
    let is_copied = |stray: &Stray| match stray.why {
        _ if stray.level == Level::Plugin => false,
        AgentsFolder if text_links.contains(stray.name.as_str()) => true,
        AgentsFolder | Archive | MainCheckout | Nested => {
            names.contains(&(stray.kind == Kind::Agent, stray.name.as_str()))
        }
        PluginsFolder => loadout.plugins.iter().any(|plugin| stray.folder.ends_with(&plugin.namespace)),
        _ => false,
    };
    strays.filter(|stray| !is_copied(stray) && files.insert(&stray.real)).collect()
}

/// One finding for all that one mistake hides in one folder.
pub fn findings<'a>(loadout: &'a Loadout) -> Vec<Finding> {
    // Reading the files has reported a link, and the distribution audit reports a repository's YAML.
    let is_reported = |why| {
        why == Misplacement::LinkAsText
            || (matches!(why, Misplacement::Frontmatter | Misplacement::LateFrontmatter)
                && loadout.is_repository())
    };
    let cause = |&stray: &&'a Stray| {
        let sentence = if let Repair::Edit(sentence) = stray.repair { sentence } else { "" };
        (!is_reported(stray.why)).then_some((&stray.folder, stray.why, sentence))
    };
    let groups = group(unreached(loadout), cause);
    let mut taken = FxHashSet::default();
    let mut findings: Vec<Finding> = groups.values().map(|strays| finding(strays)).collect();
    // A second finding about one name goes by its place, and stored rulings refer to it so.
    for finding in &mut findings {
        if !taken.insert(finding.name.clone()) {
            finding.name = text::slashed(&finding.places[0].path);
            finding.subject = finding.name.clone();
        }
    }
    findings.extend(loadout.settings.ignored.iter().map(ignored_settings));
    findings
}

fn finding(strays: &[&Stray]) -> Finding {
    let first = strays[0];
    let names = wording::quoted(strays.iter().map(|stray| stray.name.as_str()));
    let (is, it) = if strays.len() == 1 { ("is", "it") } else { ("are", "them") };
    let from = if matches!(first.repair, Repair::Command(_)) { " from there" } else { "" };
    let detail = format!("{names} {is} on disk, but Claude Code does not load {it}{from}: {}.", first.why);
    let name = match strays.len() {
        1 => first.name.clone(),
        all => format!("{} +{}", first.name, all - 1),
    };
    let facts = Facts::of([first.why.as_ref()]).and(Facts::of(strays.iter().map(|stray| &stray.name)));
    let finding = Finding::new(&rules::NOT_LOADED, name, facts, detail).fix(fix(strays));
    let finding = strays.iter().fold(finding, |finding, stray| finding.at(&stray.path, None));
    // Only a plugin's author can move its files, and a worktree's branch may be meant to differ.
    let is_minor = first.level == Level::Plugin || first.why == Misplacement::MainCheckout;
    if is_minor { finding.severity(Severity::Note) } else { finding }
}

/// What to do about strays that have one cause.
pub fn fix(strays: &[&Stray]) -> String {
    let commands = strays.iter().filter_map(|stray| match &stray.repair {
        Repair::Command(command) => Some(command.as_str()),
        Repair::Edit(_) => None,
    });
    match &strays[0].repair {
        _ if strays[0].level == Level::Plugin => {
            "Tell the plugin's author, who can move it or list it under `skills` in plugin.json.".to_owned()
        }
        Repair::Edit(sentence) => (*sentence).to_owned(),
        _ if text::distinct(strays.iter().map(|stray| stray.name.as_str())).len() < strays.len() => {
            UNDER_OWN_NAME.to_owned()
        }
        Repair::Command(first) if strays.len() > MOST_COMMANDS => {
            format!("Run `{first}`, and likewise for the others.")
        }
        Repair::Command(_) => {
            let more = if strays[0].why == Misplacement::DanglingLink {
                " Link it anew if it has moved."
            } else {
                ""
            };
            format!("Run `{}`.{more}", Vec::from_iter(commands).join(" && "))
        }
    }
}

fn ignored_settings(IgnoredFile { path, line, mismatch }: &IgnoredFile) -> Finding {
    let file = text::slashed(path);
    let detail =
        format!("Claude Code ignores all of {file}, with its plugins, hooks and permissions, as {mismatch}.");
    let finding = Finding::new(&rules::IGNORED_SETTINGS, &file, Facts::of(&mismatch.path), detail);
    finding.at(path, *line).fix(mismatch.remedy(&file))
}
