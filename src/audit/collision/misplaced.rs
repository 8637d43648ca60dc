//! Skills that are on disk where Claude Code does not look.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{rules, wording};
use crate::audit::grouping::group;
use crate::host::claude::{Misplacement, Stray};
use crate::host::{Level, Loadout};
use crate::model::{Facts, Finding, Severity};
use crate::sys::text;

/// The misplaced skills that no link or copy brings into reach.
pub fn unreached(loadout: &Loadout) -> Vec<&Stray> {
    let in_reach = || loadout.components.iter().filter(|one| one.origin.level != Level::Extra);
    let files: FxHashSet<&Path> = in_reach().map(|one| one.file.real.as_path()).collect();
    let names: FxHashSet<&str> =
        in_reach().filter(|one| !one.is_agent()).map(|one| one.name.as_str()).collect();
    let plugins = loadout.enabled_plugins();
    let strays = loadout.strays.iter().chain(plugins.flat_map(|plugin| &plugin.assets.strays));
    let is_reached = |stray: &&Stray| {
        let is_copied = matches!(stray.why, Misplacement::AgentsFolder | Misplacement::Nested)
            && stray.level != Level::Plugin
            && names.contains(stray.name.as_str());
        is_copied || files.contains(stray.real.as_path())
    };
    strays.filter(|stray| !is_reached(stray)).collect()
}

/// One finding for all that one mistake hides in one folder.
pub fn findings(loadout: &Loadout) -> Vec<Finding> {
    let groups = group(unreached(loadout), |&stray| Some((&stray.skills_folder, stray.why)));
    let mut taken = FxHashSet::default();
    let mut findings: Vec<Finding> = groups.values().map(|strays| finding(strays)).collect();
    // A second finding about one name goes by its place, and stored rulings refer to it so.
    for finding in &mut findings {
        if !taken.insert(finding.name.clone()) {
            finding.name = text::slashed(&finding.places[0].path);
            finding.subject = finding.name.clone();
        }
    }
    findings
}

fn finding(strays: &[&Stray]) -> Finding {
    let first = strays[0];
    let cause = match first.why {
        Misplacement::Nested => "it reads only one folder below `skills/`",
        Misplacement::LooseFile => "a skill has to be a folder that holds a SKILL.md",
        Misplacement::FileName => "the file has to be named SKILL.md, in capitals",
        Misplacement::DanglingLink => "the link leads nowhere",
        Misplacement::AgentsFolder => "it never reads `.agents/skills`",
    };
    let names = wording::quoted(strays.iter().map(|stray| stray.name.as_str()));
    let (is, it) = if strays.len() == 1 { ("is", "it") } else { ("are", "them") };
    let detail = format!("{names} {is} on disk, but Claude Code does not load {it} from there: {cause}.");
    let name = match strays.len() {
        1 => first.name.clone(),
        all => format!("{} +{}", first.name, all - 1),
    };
    let facts = Facts::of([first.why]).and(Facts::of(strays.iter().map(|stray| &stray.name)));
    let finding = Finding::new(&rules::NOT_LOADED, name, facts, detail);
    let finding = strays.iter().fold(finding, |finding, stray| finding.at(&stray.path, None));
    match first.level {
        Level::Plugin => finding
            .severity(Severity::Note)
            .fix("Tell the plugin's author, who can move it or list it under `skills` in plugin.json."),
        _ if strays.len() == 1 => finding.fix(format!("Run `{}`.", first.repair)),
        _ => finding.fix(format!("Run `{}`, and likewise for the others.", first.repair)),
    }
}
